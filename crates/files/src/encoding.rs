//! Which encoding some bytes are in. chardetng decides, with the locale's region as its hint, unless the user has.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, WINDOWS_1252};
use oem_cp::code_table::DECODING_TABLE_CP_MAP;

use crate::region::Region;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Standard(&'static encoding_rs::Encoding),
    /// A code page of DOS, in which Windows still writes the names in a zip.
    Dos(u16),
}

/// Code page 437, which the zip format prescribes, with more accented letters in place of its box drawings.
const ZIP_DEFAULT: Encoding = Encoding::Dos(850);
/// Windows's names for encodings that the Encoding Standard knows by others.
const ALIASES: [(&str, &str); 5] =
    [("cp949", "euc-kr"), ("cp932", "shift_jis"), ("cp936", "gbk"), ("cp950", "big5"), ("latin-1", "latin1")];

/// What `--encoding` says of whatever is not UTF-8.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChosenEncodings {
    pub names: Option<Encoding>,
    pub text: Option<Encoding>,
}

static CHOSEN: OnceLock<ChosenEncodings> = OnceLock::new();

impl ChosenEncodings {
    /// Holds for the rest of the process.
    pub fn apply(self) {
        let _ = CHOSEN.set(self);
    }
}

impl FromStr for ChosenEncodings {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split(',').try_fold(Self::default(), |chosen, part| match part.split_once('=') {
            Some(("names", name)) => Ok(Self { names: Some(name.parse()?), ..chosen }),
            Some(("text", name)) => Ok(Self { text: Some(name.parse()?), ..chosen }),
            _ => part.parse().map(|both| Self { names: Some(both), text: Some(both) }),
        })
    }
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase();
        let label = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name.as_str(), |(_, label)| label);
        let page = name.trim_start_matches("cp").trim_start_matches("ibm").parse().ok();
        let standard = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self::Standard);
        standard.or(page.filter(|page| DECODING_TABLE_CP_MAP.contains_key(page)).map(Self::Dos)).ok_or_else(|| {
            format!("`{text}` is no encoding. Write one such as cp949, gbk, shift_jis, big5, cp850 or windows-1252")
        })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Standard(encoding) => formatter.write_str(encoding.name()),
            Self::Dos(page) => write!(formatter, "CP{page}"),
        }
    }
}

fn guess(bytes: &[u8], region: Option<Region>) -> Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    Encoding::Standard(detector.guess(region.as_ref().map(Region::top_level_domain), Utf8Detection::Deny))
}

/// chardetng knows no Western code page of DOS, and takes one for that of Windows.
fn guess_in_zip(names: &[u8], region: Option<Region>) -> Encoding {
    let guessed = guess(names, region);
    if guessed == Encoding::Standard(WINDOWS_1252) { ZIP_DEFAULT } else { guessed }
}

/// The parts of some paths that are not UTF-8, one to a line, so that they are guessed together. `None` if all are.
fn legacy_names<'a>(paths: impl IntoIterator<Item = &'a [u8]>) -> Option<Vec<u8>> {
    let parts = paths.into_iter().flat_map(|path| path.split(|byte| *byte == b'/'));
    let legacy: Vec<&[u8]> = parts.filter(|name| str::from_utf8(name).is_err()).collect();
    if legacy.is_empty() { None } else { Some(legacy.join(&b'\n')) }
}

fn chosen() -> ChosenEncodings {
    CHOSEN.get().copied().unwrap_or_default()
}

impl Encoding {
    pub const UTF_8: Self = Self::Standard(UTF_8);

    /// The encoding of a whole file.
    pub fn of_text(bytes: &[u8]) -> Self {
        Self::of_text_from(bytes, Region::of_environment())
    }

    pub(crate) fn of_text_from(bytes: &[u8], region: Option<Region>) -> Self {
        match str::from_utf8(bytes) {
            Ok(_) => Self::UTF_8,
            Err(_) => chosen().text.unwrap_or_else(|| guess(bytes, region)),
        }
    }

    /// The encoding of those among all the names of a folder that are not UTF-8. `None` if all are.
    pub fn of_names<'a>(names: impl IntoIterator<Item = &'a [u8]>) -> Option<Self> {
        let legacy = legacy_names(names)?;
        Some(chosen().names.unwrap_or_else(|| guess(&legacy, Region::of_environment())))
    }

    /// The same for the names in a zip.
    pub(crate) fn of_zip_names<'a>(names: impl IntoIterator<Item = &'a [u8]>, region: Option<Region>) -> Option<Self> {
        let legacy = legacy_names(names)?;
        Some(chosen().names.unwrap_or_else(|| guess_in_zip(&legacy, region)))
    }

    /// Bytes that mean nothing in it become U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> String {
        match self {
            Self::Standard(encoding) => encoding.decode_without_bom_handling(bytes).0.into_owned(),
            Self::Dos(page) => {
                DECODING_TABLE_CP_MAP.get(&page).map(|table| table.decode_string_lossy(bytes)).unwrap_or_default()
            }
        }
    }

    pub fn is_single_byte(self) -> bool {
        !matches!(self, Self::Standard(encoding) if !encoding.is_single_byte())
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::EUC_KR;

    use super::*;

    fn read(names: &[&[u8]], locale: &str) -> Vec<String> {
        let encoding = Encoding::of_zip_names(names.iter().copied(), Region::of_locale(locale)).unwrap();
        names.iter().map(|name| encoding.decode(name)).collect()
    }

    #[test]
    fn names_are_read_in_the_code_page_that_wrote_them() {
        assert_eq!(read(&[b"\xb1\xe8/a.c"], "ko_KR"), ["김/a.c"]);
        assert_eq!(read(&[b"M\x81ller", b"Ren\x82e", b"Jo\xc6o"], "C"), ["Müller", "Renée", "João"]);
        for (encoding, names) in [
            (encoding_rs::GBK, ["王伟", "李芳", "张秀英", "刘强", "陈静"]),
            (encoding_rs::SHIFT_JIS, ["田中太郎", "佐藤花子", "鈴木健", "高橋翔太", "伊藤さくら"]),
        ] {
            let raw = names.map(|name| encoding.encode(name).0.into_owned());
            assert_eq!(read(&raw.each_ref().map(Vec::as_slice), "C"), names);
        }
    }

    #[test]
    fn the_region_settles_what_a_few_bytes_leave_open() {
        let read = |bytes: &[u8], locale: &str| Encoding::of_text_from(bytes, Region::of_locale(locale)).decode(bytes);
        assert_eq!(read(b"\xb1\xe8", "ko_KR.UTF-8"), "김");
        assert_eq!(read(b"\xb1\xe8", "fr_FR.UTF-8"), "±è");
        assert_eq!(read(b"Ren\xe9e", "ko_KR.UTF-8"), "Renée");
    }

    #[test]
    fn an_encoding_is_named_as_people_name_it() {
        let chosen: ChosenEncodings = "CP949,names=cp850".parse().unwrap();
        assert_eq!((chosen.text, chosen.names), (Some(Encoding::Standard(EUC_KR)), Some(Encoding::Dos(850))));
        assert!("klingon".parse::<ChosenEncodings>().unwrap_err().contains("is no encoding"));
    }
}
