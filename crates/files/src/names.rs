//! The names of files, as text.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::Encoding;

/// A path as text in composed Unicode, even when it is in a legacy encoding.
pub fn path_text(path: &Path) -> String {
    let raw = path.as_os_str().as_encoded_bytes();
    name_text(raw, Encoding::of_names(raw.split(|byte| *byte == b'/')))
}

/// The same with the encoding of any part that is not UTF-8.
pub fn name_text(raw: &[u8], legacy: Option<Encoding>) -> String {
    let text = |part: &[u8]| match legacy {
        Some(legacy) if str::from_utf8(part).is_err() => legacy.decode(part),
        _ => Encoding::UTF_8.decode(part),
    };
    raw.split(|byte| *byte == b'/').map(|part| text(part).nfc().collect()).collect::<Vec<String>>().join("/")
}

/// The last part of [`path_text`].
pub fn file_name(path: &Path) -> String {
    path_text(path.file_name().map_or(path, Path::new))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::region::Region;

    #[test]
    fn decomposed_and_legacy_names_read_alike() {
        assert_eq!(path_text(Path::new("\u{1100}\u{1175}\u{11b7}/a.c")), "김/a.c");
        let legacy = Encoding::of_zip_names([&b"\xb1\xe8"[..]], Region::of_locale("ko_KR"));
        assert_eq!(name_text(b"\xb1\xe8/a.c", legacy), "김/a.c");
    }
}
