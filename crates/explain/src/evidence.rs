//! The evidence against each line, and which lines it is strong enough to name.

use std::collections::BTreeMap;

use judge_languages::known;

/// No more lines than this are named.
const MOST: usize = 3;
/// A line is named beside the first only if it has this part of its weight.
const RIVAL: f64 = 0.6;

/// Whether evidence points at a fault, or only goes along with one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strength {
    /// It is given only where there is no better.
    Circumstantial,
    Direct,
    /// An edit there mends every example and breaks none, or a sanitizer stops there.
    Decisive,
}

pub(crate) struct Clue {
    pub(crate) strength: Strength,
    pub(crate) weight: f64,
    pub(crate) why: String,
}

/// For each line, its best clue.
#[derive(Default)]
pub(crate) struct Evidence(BTreeMap<usize, Clue>);

/// Every run passes through the start of a program, so nothing is learnt from it.
fn is_entry(code: &str) -> bool {
    let code = code.trim_end_matches([' ', ';', '{', ':']);
    let starts_main = code.split_once('(').is_some_and(|(before, after)| {
        let is_only_words = before.chars().all(|letter| letter.is_alphanumeric() || " _".contains(letter));
        is_only_words
            && before.split_whitespace().next_back() == Some("main")
            && after.find(')') == after.len().checked_sub(1)
    });
    starts_main || known(|lore| lore.main_guards).any(|guard| code.starts_with(guard))
}

impl Evidence {
    pub(crate) fn add(&mut self, line: usize, strength: Strength, weight: f64, why: String) {
        if self.0.get(&line).is_none_or(|known| (strength, weight) > (known.strength, known.weight)) {
            self.0.insert(line, Clue { strength, weight, why });
        }
    }

    pub(crate) fn weight(&self, line: usize) -> f64 {
        self.0.get(&line).map_or(0.0, |clue| clue.weight)
    }

    pub(crate) fn is_direct(&self) -> bool {
        self.0.values().any(|clue| clue.strength >= Strength::Direct)
    }

    /// The lines to name, the best first. `bonus` adds to the weight of each line of `text`.
    pub(crate) fn strongest(self, text: &str, bonus: impl Fn(usize) -> f64) -> Vec<(usize, Clue)> {
        // The judge's own code may follow the program's, and a program can forge its trace.
        let can_name = |line: usize| text.lines().nth(line.wrapping_sub(1)).is_some_and(|code| !is_entry(code.trim()));
        let weighed = self.0.into_iter().map(|(line, clue)| (line, Clue { weight: clue.weight + bonus(line), ..clue }));
        let mut ranked: Vec<(usize, Clue)> = weighed.filter(|(line, _)| can_name(*line)).collect();
        // An edit that makes up for a mistake comes before it more often than after, so of equals the later goes first.
        ranked.reverse();
        ranked.sort_by(|(_, a), (_, b)| b.strength.cmp(&a.strength).then(b.weight.total_cmp(&a.weight)));
        if let Some((strength, weight)) = ranked.first().map(|(_, best)| (best.strength, best.weight)) {
            ranked.retain(|(_, clue)| clue.strength == strength && clue.weight >= weight * RIVAL);
        }
        ranked.truncate(MOST);
        ranked
    }
}

#[cfg(test)]
mod tests {
    use super::Strength::{Circumstantial, Direct};
    use super::*;

    fn named(clues: &[(usize, Strength, f64)]) -> Vec<usize> {
        let mut evidence = Evidence::default();
        for (line, strength, weight) in clues {
            evidence.add(*line, *strength, *weight, String::new());
        }
        let text = "a = 1\nb = 2\nc = 3\nd = 4\nmain()\n";
        evidence.strongest(text, |_| 0.0).into_iter().map(|(line, _)| line).collect()
    }

    #[test]
    fn a_line_is_named_only_if_it_rivals_the_best() {
        assert_eq!(named(&[(1, Circumstantial, 0.9), (2, Direct, 0.4), (3, Direct, 0.1)]), [2]);
        assert_eq!(named(&[(1, Circumstantial, 0.8), (2, Circumstantial, 0.9)]), [2, 1]);
        assert_eq!(named(&[1, 2, 3, 4].map(|line| (line, Direct, 1.0))), [4, 3, 2]);
    }

    #[test]
    fn the_start_of_a_program_and_a_line_that_it_lacks_are_never_named() {
        assert_eq!(named(&[(5, Direct, 1.0), (99, Direct, 1.0), (2, Circumstantial, 0.1)]), [2]);
        let entries = [
            "main()",
            "int main(void) {",
            "def main():",
            "public static void main(String[] a) {",
            "if __name__ == 'x':",
        ];
        assert!(entries.into_iter().all(is_entry));
        assert!(!["remain()", "x = main(1)", "int main() { f(); }", "main(n - 1) + g(n)"].into_iter().any(is_entry));
    }
}
