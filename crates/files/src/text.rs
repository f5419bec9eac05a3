//! Text in any common encoding becomes UTF-8 with plain line ends.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use judge_model::FileError;

use crate::region::Region;
use crate::{Encoding, read_limited};

/// How much of a file's start shows whether it is UTF-16, and whether it is binary. More would be surer, and slower.
const UTF_16_SAMPLE: usize = 512;
const BINARY_SAMPLE: usize = 8192;
/// Far more than anyone writes by hand, so a larger file is the wrong one.
const LARGEST_TEXT: u64 = 1 << 20;

/// The encoding that a byte order mark, or the zero bytes of UTF-16, give away.
fn marked_encoding(bytes: &[u8]) -> Option<(&'static encoding_rs::Encoding, usize)> {
    encoding_rs::Encoding::for_bom(bytes).or_else(|| {
        let pairs = bytes[..bytes.len().min(UTF_16_SAMPLE)].as_chunks::<2>().0;
        // Two thirds, so that a comment in another script does not hide it.
        let mostly = |zero: usize| {
            let plain = pairs.iter().filter(|pair| pair[zero] == 0 && matches!(pair[1 - zero], 9..=13 | 32..=126));
            bytes.len().is_multiple_of(2) && plain.count() * 3 > pairs.len() * 2
        };
        [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|(zero, _)| mostly(*zero)).map(|(_, encoding)| (encoding, 0))
    })
}

/// Whether the bytes are not text in any encoding.
pub fn is_binary(bytes: &[u8]) -> bool {
    marked_encoding(bytes).is_none() && bytes[..bytes.len().min(BINARY_SAMPLE)].contains(&0)
}

/// Test data without blanks at the ends of its lines, and with one line break at its own end.
pub fn trim_lines(bytes: &[u8]) -> Vec<u8> {
    let lines = bytes.trim_ascii_end().split(|byte| *byte == b'\n');
    lines.flat_map(|line| line.trim_ascii_end().iter().chain(b"\n")).copied().collect()
}

/// Takes a byte order mark, UTF-16 and carriage returns out of test data, and names what it found.
/// Other bytes stay as they are: a test may hold them on purpose.
pub fn tidy(bytes: &[u8]) -> (Cow<'_, [u8]>, Vec<&'static str>) {
    let mut found = Vec::new();
    let mut text = Cow::Borrowed(bytes);
    match marked_encoding(bytes) {
        Some((encoding, mark)) if encoding == UTF_8 => {
            found.push("a byte order mark");
            text = Cow::Borrowed(&bytes[mark..]);
        }
        Some((encoding, mark)) => {
            found.push("UTF-16");
            text = Cow::Owned(encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned().into_bytes());
        }
        None => {}
    }
    if memchr::memchr(b'\r', &text).is_some() {
        // A lone carriage return ends a line only in a file that has no other line ends.
        let lone = memchr::memchr(b'\n', &text).is_none();
        let mut plain: Vec<u8> = Vec::with_capacity(text.len());
        for &byte in text.iter() {
            while byte == b'\n' && plain.pop_if(|last| *last == b'\r').is_some() {}
            plain.push(if lone && byte == b'\r' { b'\n' } else { byte });
        }
        if plain != *text {
            found.push(if lone { "CR line ends" } else { "CRLF line ends" });
            text = Cow::Owned(plain);
        }
    }
    (text, found)
}

/// Text that a person saved, in whatever encoding.
pub fn decode(bytes: &[u8]) -> String {
    decode_from(bytes, Region::of_environment())
}

fn decode_from(bytes: &[u8], region: Option<Region>) -> String {
    let bytes = tidy(bytes).0;
    Encoding::of_text_from(&bytes, region).decode(&bytes)
}

/// Reads a file that a person wrote: a configuration, a spec, a statement.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    Ok(decode(&read_limited(path, LARGEST_TEXT)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_ordinary_way_of_saving_reads_the_same() {
        let text = "// 벽 부수기\nint main() {}\n";
        let windows = text.replace('\n', "\r\n");
        let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for saved in [
            windows.clone().into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.replace('\n', "\r\r\n").into_bytes(),
            format!("\u{feff}{text}").into_bytes(),
            encoding_rs::EUC_KR.encode(&windows).0.into_owned(),
            [&[0xff, 0xfe], &little[..]].concat(),
            [&[0xfe, 0xff], &big[..]].concat(),
            little,
            big,
        ] {
            assert!(!is_binary(&saved));
            assert_eq!(decode_from(&saved, None), text, "{saved:?}");
        }
        assert_eq!(decode_from(b"// r\xe9sum\xe9 du probl\xe8me\n", None), "// résumé du problème\n");
    }

    #[test]
    fn clean_data_is_left_alone() {
        assert_eq!(tidy(b"1 \xff\r2\n"), (Cow::Borrowed(&b"1 \xff\r2\n"[..]), vec![]));
    }
}
