//! Brings a source file to UTF-8 without changing what its strings say.

use judge_files::{Encoding, tidy};

use crate::builtin::families;
use crate::{Language, Modules, first_match, interpreter};

pub struct Converted {
    pub bytes: Vec<u8>,
    /// The encoding of its code, outside comments, if that is not UTF-8.
    pub legacy: Option<Encoding>,
}

/// A line, or the part of one that lies inside or outside a comment.
struct Piece<'a> {
    bytes: &'a [u8],
    is_code: bool,
}

impl Language {
    fn pieces<'a>(&self, bytes: &'a [u8]) -> Vec<Piece<'a>> {
        let comments = self.syntax(bytes).and_then(|syntax| syntax.comments().ok());
        let mut stretches = Vec::new();
        let mut start = 0;
        for comment in comments.unwrap_or_default() {
            stretches.push(Piece { bytes: &bytes[start..comment.start], is_code: true });
            start = comment.end;
            stretches.push(Piece { bytes: &bytes[comment], is_code: false });
        }
        stretches.push(Piece { bytes: &bytes[start..], is_code: true });
        let lines = |Piece { bytes, is_code }: Piece<'a>| {
            bytes.split_inclusive(|byte| *byte == b'\n').map(move |bytes| Piece { bytes, is_code })
        };
        stretches.into_iter().flat_map(lines).collect()
    }

    /// The text, and the encoding of its code if that is not UTF-8.
    fn decoded(&self, bytes: &[u8]) -> (String, Option<Encoding>) {
        if let Ok(text) = str::from_utf8(bytes) {
            return (text.into(), None);
        }
        let pieces = self.pieces(bytes);
        let (utf8, others): (Vec<&Piece<'_>>, Vec<&Piece<'_>>) =
            pieces.iter().partition(|piece| str::from_utf8(piece.bytes).is_ok());
        let encoding = Encoding::of_text(&Vec::from_iter(others.iter().map(|piece| piece.bytes)).join(&b'\n'));
        let legacy = others.iter().any(|piece| piece.is_code).then_some(encoding);
        // A UTF-8 file may have had a comment pasted in from another. But a syllable of CP949 or GBK can pass
        // for an accented letter of UTF-8, so beside those it takes a character of three bytes to show that.
        let lowest_lead = if encoding.is_single_byte() { 0xc2 } else { 0xe0 };
        if !utf8.iter().any(|piece| piece.bytes.iter().any(|byte| *byte >= lowest_lead)) {
            return (encoding.decode(bytes), legacy);
        }
        let decode = |piece: &Piece<'_>| match str::from_utf8(piece.bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => encoding.decode(piece.bytes),
        };
        (pieces.iter().map(decode).collect(), legacy)
    }

    /// Its own, or those of the runtime that a text's `#!` line names.
    fn modules_for(&self, text: &str) -> Option<&'static Modules> {
        let named = || {
            let program = interpreter(text)?[0];
            families().find(|family| program.contains(family.name))?.modules.as_ref()
        };
        self.modules().or_else(named)
    }

    pub fn convert(&self, bytes: &[u8]) -> Converted {
        let bytes = tidy(bytes).0;
        let (mut text, legacy) = self.decoded(&bytes);
        text = self.unwrapped(&text).unwrap_or(text);
        let Some(modules) = self.modules_for(&text) else { return Converted { bytes: text.into_bytes(), legacy } };
        if let Some(declared) = first_match(modules.encoding_declaration, &text) {
            // The runtime reads the file as it says it is. One that an editor saved in another encoding needs the line mended.
            if str::from_utf8(&bytes).is_err() && !declared.to_lowercase().contains("utf") {
                return Converted { bytes: bytes.into_owned(), legacy: None };
            }
            text = text.replacen(declared, modules.utf8_declaration, 1);
        }
        Converted { bytes: text.into_bytes(), legacy: None }
    }
}
