//! Which encoding some bytes are in. chardetng decides, unless the user has.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, IBM866, UTF_8};
use oem_cp::code_table::DECODING_TABLE_CP_MAP;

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
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Standard(encoding) => f.write_str(encoding.name()),
            Self::Dos(page) => write!(f, "CP{page}"),
        }
    }
}

fn detect(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    // The detector is made for whole pages, and takes one or two Korean syllables for accented letters.
    let is_korean = || {
        let text = EUC_KR.decode_without_bom_handling(bytes).0;
        let syllables: Vec<char> = text.chars().filter(|c| !c.is_ascii()).collect();
        syllables.iter().all(|c| ('가'..='힣').contains(c))
            && bytes.iter().filter(|byte| !byte.is_ascii()).count() == 2 * syllables.len()
    };
    if guess.is_single_byte() && is_korean() { EUC_KR } else { guess }
}

impl Encoding {
    pub const UTF_8: Self = Self::Standard(UTF_8);

    /// The encoding of a whole file.
    pub fn of_text(bytes: &[u8]) -> Self {
        match str::from_utf8(bytes) {
            Ok(_) => Self::UTF_8,
            Err(_) => CHOSEN.get().and_then(|chosen| chosen.text).unwrap_or_else(|| Self::Standard(detect(bytes))),
        }
    }

    /// The encoding of those among all the names of a zip or a folder that are not UTF-8. `None` if all are.
    pub fn of_names<'a>(names: impl IntoIterator<Item = &'a [u8]>) -> Option<Self> {
        let parts = names.into_iter().flat_map(|path| path.split(|byte| *byte == b'/'));
        let legacy: Vec<&[u8]> = parts.filter(|name| str::from_utf8(name).is_err()).collect();
        let all = Some(legacy.join(&b'\n')).filter(|all| !all.is_empty())?;
        // The detector knows no code page of DOS but the Cyrillic one, so the format's own comes first where it fits.
        let is_western = |c: char| c.is_ascii() || c.is_lowercase() && c > 'Þ' || "ÄÅÇÉÑÖØÜÁÍÓÚ".contains(c);
        let usual = || match detect(&all) {
            guess if guess == EUC_KR || guess == IBM866 => Self::Standard(guess),
            _ if ZIP_DEFAULT.decode(&all).chars().all(is_western) && all.iter().all(|byte| *byte < 0xf0) => ZIP_DEFAULT,
            guess => Self::Standard(guess),
        };
        Some(CHOSEN.get().and_then(|chosen| chosen.names).unwrap_or_else(usual))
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
    use super::*;

    fn read(names: &[&[u8]]) -> Vec<String> {
        let encoding = Encoding::of_names(names.iter().copied()).unwrap();
        names.iter().map(|name| encoding.decode(name)).collect()
    }

    #[test]
    fn names_are_read_in_the_code_page_that_wrote_them() {
        assert_eq!(read(&[b"\xb1\xe8/a.c"]), ["김/a.c"]);
        assert_eq!(read(&[b"M\x81ller", b"Ren\x82e", b"Jo\xc6o"]), ["Müller", "Renée", "João"]);
        for (encoding, names) in [
            (encoding_rs::GBK, ["王伟", "李芳", "张秀英", "刘强", "陈静"]),
            (encoding_rs::SHIFT_JIS, ["田中太郎", "佐藤花子", "鈴木健", "高橋翔太", "伊藤さくら"]),
        ] {
            let raw = names.map(|name| encoding.encode(name).0.into_owned());
            assert_eq!(read(&raw.each_ref().map(Vec::as_slice)), names);
        }
    }

    #[test]
    fn an_encoding_is_named_as_people_name_it() {
        let chosen: ChosenEncodings = "CP949,names=cp850".parse().unwrap();
        assert_eq!((chosen.text, chosen.names), (Some(Encoding::Standard(EUC_KR)), Some(Encoding::Dos(850))));
        assert!("klingon".parse::<ChosenEncodings>().unwrap_err().contains("is no encoding"));
    }
}
