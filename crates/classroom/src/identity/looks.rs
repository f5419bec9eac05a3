//! Whether a reader could take one name for another, by Unicode's table of confusable characters.

use unicode_normalization::UnicodeNormalization;
use unicode_security::{MixedScript, skeleton};

/// Hangul's fillers are letters that show as nothing.
const UNSEEN: [char; 5] = ['\u{115f}', '\u{1160}', '\u{3164}', '\u{ffa0}', '\u{2800}'];

pub(super) fn has_unseen(name: &str) -> bool {
    name.contains(UNSEEN)
}

/// Letter case and spaces make no difference. Signs do, as in `C` and `C++`.
pub(super) fn look_alike(a: &str, b: &str) -> bool {
    let bare = |name: &str| String::from_iter(name.nfkc().filter(|letter| !letter.is_whitespace()));
    let look = |name: &str| String::from_iter(skeleton(name)).to_lowercase();
    let [a, b] = [a, b].map(bare);
    // A capital I passes for a small l, and no longer does once it is small itself.
    look(&a) == look(&b) || look(&a.to_lowercase()) == look(&b.to_lowercase())
}

/// Whether a word looks like plain Latin, and has letters of another alphabet among its Latin ones.
pub(super) fn is_disguised(name: &str) -> bool {
    name.split_whitespace().any(|word| !word.is_single_script() && skeleton(word).all(|letter| letter.is_ascii()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_alike_if_they_look_it() {
        for (a, b) in [("Mina", "Min\u{430}"), ("Ann Lee", "annlee"), ("Ian", "lan"), ("Ｂo", "bo")] {
            assert!(look_alike(a, b), "{a}");
        }
        for (a, b) in [("C", "C++"), ("Núñez", "Nunez"), ("철수", "영희")] {
            assert!(!look_alike(a, b), "{a}");
        }
        assert_eq!(["Min\u{430}", "Kim철수", "Мина", "Zoë"].map(is_disguised), [true, false, false, false]);
    }
}
