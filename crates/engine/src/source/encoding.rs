//! Brings a source file to UTF-8 without changing what its strings say.

use judge_files::{Encoding, tidy};
use judge_problem::Runtime;

use crate::Language;
use crate::languages::first_match;

/// Python's declaration of an encoding, in a comment on one of the first two lines.
const DECLARATION: &str = r"\A(?:[ \t\f]*(?:#.*)?\n)?[ \t\f]*#.*?(coding[:=][ \t]*[-\w.]+)";

pub(super) struct Converted {
    pub(super) bytes: Vec<u8>,
    /// The encoding of its code, outside comments, if that is not UTF-8.
    pub(super) legacy: Option<Encoding>,
}

/// The lines of a file, cut again where comments start and end. Each says whether it is code.
fn pieces<'a>(language: &Language, bytes: &'a [u8]) -> Vec<(&'a [u8], bool)> {
    let comments = language.syntax(bytes).and_then(|syntax| syntax.comments().ok());
    let mut stretches = Vec::new();
    let mut start = 0;
    for comment in comments.unwrap_or_default() {
        stretches.extend([(&bytes[start..comment.start], true), (&bytes[comment.clone()], false)]);
        start = comment.end;
    }
    stretches.push((&bytes[start..], true));
    let lines = |(text, is_code): (&'a [u8], bool)| {
        text.split_inclusive(|byte| *byte == b'\n').map(move |line| (line, is_code))
    };
    stretches.into_iter().flat_map(lines).collect()
}

fn decoded(language: &Language, bytes: &[u8]) -> (String, Option<Encoding>) {
    if let Ok(text) = str::from_utf8(bytes) {
        return (text.into(), None);
    }
    let pieces = pieces(language, bytes);
    let (utf8, other): (Vec<_>, Vec<_>) = pieces.iter().copied().partition(|(text, _)| str::from_utf8(text).is_ok());
    let encoding = Encoding::of_text(&other.iter().map(|(text, _)| *text).collect::<Vec<&[u8]>>().join(&b'\n'));
    let legacy = other.iter().any(|(_, is_code)| *is_code).then_some(encoding);
    // A UTF-8 file may have had a comment pasted in from another. But a syllable of CP949 or GBK can pass
    // for an accented letter of UTF-8, so beside those it takes a character of three bytes to show that.
    let lowest_lead = if encoding.is_single_byte() { 0xc2 } else { 0xe0 };
    if !utf8.iter().any(|(text, _)| text.iter().any(|byte| *byte >= lowest_lead)) {
        return (encoding.decode(bytes), legacy);
    }
    let piece = |(text, _): &(&[u8], bool)| str::from_utf8(text).map_or_else(|_| encoding.decode(text), String::from);
    (pieces.iter().map(piece).collect(), legacy)
}

pub(super) fn convert(language: &Language, bytes: &[u8]) -> Converted {
    let bytes = tidy(bytes).0;
    let (mut text, legacy) = decoded(language, &bytes);
    let is_python = language.settings.family == Some(Runtime::Python)
        || super::interpreter(&text).is_some_and(|words| words[0].contains("python"));
    if let Some(declared) = first_match(Some(DECLARATION).filter(|_| is_python), &text).map(str::to_owned) {
        // Python reads the file as it says it is. One that an editor saved in another encoding needs the line mended.
        if str::from_utf8(&bytes).is_err() && !declared.to_lowercase().contains("utf") {
            return Converted { bytes: bytes.into_owned(), legacy: None };
        }
        text = text.replacen(&declared, "coding: utf-8", 1);
    }
    Converted { bytes: text.into_bytes(), legacy: legacy.filter(|_| !is_python) }
}
