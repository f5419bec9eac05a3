//! Whether two spellings may be one person's name.

use judge_model::{plain, unaccented};

/// Two spellings are one name if no more than this part of their letters differ. That allows one slip in `Anne`.
const MOST_SLIPS: f64 = 0.3;
/// A word with fewer than half of its letters left is another word.
const SAME_WORD: f64 = 0.5;

/// A name's words in one order, since family names come first or last.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = name.split([' ', ',']).map(plain).filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words
}

/// Whether one name may be the other with a word added or a slip mended. `student1` and `student2` are not.
pub(crate) fn are_alike(a: &str, b: &str) -> bool {
    let [a, b] = &[a, b].map(unaccented);
    let [first, second] = [a, b].map(|name| words(name));
    let is_within =
        |part: &[String], whole: &[String]| !part.is_empty() && part.iter().all(|word| whole.contains(word));
    let digits = |name: &str| name.matches(char::is_numeric).collect::<String>();
    let is_near = || 1.0 - strsim::normalized_damerau_levenshtein(&plain(a), &plain(b)) <= MOST_SLIPS;
    // `Student One` and `Student Two` have most letters in common, and still a whole word is another.
    let has_other_word = first.len() == second.len()
        && a.split_whitespace()
            .zip(b.split_whitespace())
            .any(|(a, b)| strsim::normalized_damerau_levenshtein(&plain(a), &plain(b)) < SAME_WORD);
    is_within(&first, &second) || is_within(&second, &first) || digits(a) == digits(b) && is_near() && !has_other_word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mended_or_lengthened_name_is_alike_and_another_persons_is_not() {
        for (a, b) in [("Ann", "Anne"), ("Ann Lee", "Lee, Ann M."), ("Jose Nunez", "José Núñez"), ("Ann", "Ann Smith")]
        {
            assert!(are_alike(a, b), "{a}, {b}");
        }
        for (a, b) in [("Ann", "Abe"), ("student1", "student2"), ("Student One", "Student Two"), ("Ann Lee", "Bo Lee")]
        {
            assert!(!are_alike(a, b), "{a}, {b}");
        }
    }
}
