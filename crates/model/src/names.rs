//! Names as people write and read them.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

/// A name is offered if at least half of its letters are right. With fewer, it is another word.
const LEAST_LIKENESS: f64 = 0.5;
/// One that falls this far behind the best would only distract from it.
const BEHIND_THE_BEST: f64 = 0.15;
/// More would no longer be a suggestion, but a list.
const MOST_OFFERED: usize = 3;
/// A shorter text stands within too many names.
const SHORTEST_PART: usize = 3;

/// A name with its case, spacing and punctuation taken away.
pub fn plain(name: &str) -> String {
    name.nfkc().flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric()).collect()
}

/// A name without its accents. The marks of other scripts tell letters apart, and stay.
pub fn unaccented(name: &str) -> String {
    name.nfd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).nfc().collect()
}

/// Where a name stands in a text as whole words, whatever its case, spacing and punctuation.
pub fn find_words(text: &str, name: &str) -> Option<std::ops::Range<usize>> {
    let name = plain(name);
    if name.is_empty() || !plain(text).contains(&name) {
        return None;
    }
    let characters: Vec<(usize, char)> = text.char_indices().collect();
    let same_word = |(_, a): &(usize, char), (_, b): &(usize, char)| {
        a.is_alphanumeric()
            && b.is_alphanumeric()
            && a.is_numeric() == b.is_numeric()
            && !(a.is_lowercase() && b.is_uppercase())
    };
    let words: Vec<std::ops::Range<usize>> = characters
        .chunk_by(same_word)
        .filter(|word| word[0].1.is_alphanumeric())
        .map(|word| word[0].0..word[0].0 + word.iter().map(|(_, c)| c.len_utf8()).sum::<usize>())
        .collect();
    for (at, first) in words.iter().enumerate() {
        for last in &words[at..] {
            if plain(&text[first.start..last.end]) == name {
                return Some(first.start..last.end);
            }
        }
    }
    None
}

/// Orders names with their numbers taken as numbers: `2` before `10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn runs(name: &str) -> impl Iterator<Item = (usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| {
            let digits = &run[run.iter().take_while(|byte| **byte == b'0').count()..];
            if run[0].is_ascii_digit() { (digits.len(), digits) } else { (usize::MAX, run) }
        })
    }
    runs(a).cmp(runs(b)).then_with(|| a.cmp(b))
}

/// Up to three of `known` that `given` may have been meant as, best first.
pub fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let given = given.to_lowercase();
    let score = |name: &str| strsim::normalized_damerau_levenshtein(&given, &name.to_lowercase());
    let mut scored: Vec<(f64, &str)> = known.into_iter().map(|name| (score(name), name)).collect();
    scored.retain(|(score, name)| *score >= LEAST_LIKENESS || given.len() >= SHORTEST_PART && name.contains(&given));
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = scored.first().map_or(0.0, |(score, _)| *score);
    scored
        .into_iter()
        .filter(|(score, _)| *score > best - BEHIND_THE_BEST)
        .take(MOST_OFFERED)
        .map(|(_, name)| name)
        .collect()
}

/// A sentence that offers the nearest names, or lists them all when none is near.
pub fn did_you_mean<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match &nearest(given, known.iter().copied())[..] {
        [] if known.is_empty() => "There are none to choose from.".into(),
        [] => format!("Choose from: {}.", known.join(", ")),
        near => format!("Did you mean `{}`?", near.join("` or `")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_as_numbers() {
        let mut names = ["b", "a10", "10", "a2", "02", "1"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["1", "02", "10", "a2", "a10", "b"]);
    }

    #[test]
    fn a_near_name_is_offered() {
        assert_eq!(did_you_mean("Wals", ["pool", "walls"]), "Did you mean `walls`?");
        assert_eq!(did_you_mean("xyz", ["pool", "walls"]), "Choose from: pool, walls.");
    }
}
