//! The characters and the length of a string.

use std::collections::BTreeSet;

use super::values::round_up;
use super::{Writer, quoted};
use crate::layout::{Item, Length};
use crate::prose::{Section, names_in};
use crate::term::Term;

fn class(ranges: &[(char, char)], others: &BTreeSet<char>) -> String {
    let is_covered = |own: &char| ranges.iter().any(|(first, last)| (first..=last).contains(&own));
    let escaped = others
        .iter()
        .filter(|own| !is_covered(own))
        .flat_map(|own| "\\]-".contains(*own).then_some('\\').into_iter().chain([*own]));
    let text: String = ranges.iter().flat_map(|(first, last)| [*first, '-', *last]).chain(escaped).collect();
    format!("[{}]", if text.is_empty() { "a-z" } else { &text })
}

/// The characters seen, where more than a few letters or digits stand for all of them.
pub(super) fn guessed_class(seen: &BTreeSet<char>) -> String {
    let ranges = [('a', 'z', 2), ('A', 'Z', 4), ('0', '9', 2)]
        .into_iter()
        .filter(|(first, last, few)| seen.range(first..=last).count() > *few);
    class(&Vec::from_iter(ranges.map(|(first, last, _)| (first, last))), seen)
}

fn literals(text: &str) -> impl Iterator<Item = &str> {
    let found =
        regex!(r#"["']?`["']?([^` ]+?)["']?`["']?|"([^" ]+)"|'([^' ]{1,12})'|\(([^\w ()])\)"#).captures_iter(text);
    found.filter_map(|own| Some(own.iter().skip(1).flatten().next()?.as_str()))
}

fn ranges_in(text: &str, seen: &BTreeSet<char>) -> Vec<(char, char)> {
    let lower = regex!(r"(?i)lower.?case|\bsmall (?:english|latin|letters)|소문자|小文字").is_match(text);
    let upper = regex!(r"(?i)upper.?case|capital|대문자|대소문자|大文字").is_match(text);
    let letters = !lower && !upper && regex!(r"(?i)letters|alphabet|알파벳|영어|영문").is_match(text);
    let has = |first: char, last: char| seen.range(first..=last).next().is_some();
    let digits = regex!(r"(?i)\bdigits\b|숫자|数字").is_match(text)
        && (lower || upper || letters || seen.range('2'..='9').next().is_some());
    let all = [
        (lower || letters && has('a', 'z'), ('a', 'z')),
        (upper || letters && has('A', 'Z'), ('A', 'Z')),
        (digits, ('0', '9')),
    ];
    all.into_iter().filter(|(is_said, _)| *is_said).map(|(_, range)| range).collect()
}

impl Writer<'_> {
    /// The sentences that may say what an item is made of, in three rings from the nearest.
    fn rings(&self, item: &Item) -> [Vec<usize>; 3] {
        let of = |is_story: bool| {
            Vec::from_iter(
                (0..self.facts.sentences.len())
                    .filter(|own| (self.facts.sentences[*own].section == Section::Story) == is_story),
            )
        };
        [self.sentences_about(item), of(false), of(true)]
    }

    fn values_of(&self, item: &Item) -> Vec<String> {
        let whole_lines = self.occurrences(&item.name).iter().map(|own| own.words.join(" "));
        if item.length == Length::Rest {
            whole_lines.collect()
        } else {
            self.words(&item.name).map(String::from).collect()
        }
    }

    pub(super) fn alphabet(&mut self, item: &Item) -> String {
        let seen: BTreeSet<char> = self
            .values_of(item)
            .concat()
            .chars()
            .filter(|own| !own.is_control())
            .chain((item.length == Length::Rest).then_some(' '))
            .collect();
        for (ring, sentences) in self.rings(item).into_iter().enumerate().filter(|_| self.doubt(&item.name) < 2) {
            let mut ranges = Vec::new();
            let mut listed = BTreeSet::new();
            let mut cited = Vec::new();
            for number in sentences {
                let text = &self.facts.sentences[number].text;
                let mut own: BTreeSet<char> = literals(text).filter_map(|own| own.parse().ok()).collect();
                // Korean needs no quotes around "0은 빈 칸".
                let bare = regex!(r"(?:^|[ (])([!-~])(?: ?(?:[은는과와로]|이[면고나 ]|또는|으로)| (?:and|or)\b)|(?:and|or) ([!-~])(?:$|[ ,)])").captures_iter(text);
                own.extend(
                    bare.filter_map(|own| own.get(1).or(own.get(2))?.as_str().parse::<char>().ok())
                        .filter(|own| seen.contains(own) && !self.is_item(&own.to_string())),
                );
                let said = ranges_in(text, &seen);
                let is_relevant = own.iter().any(|own| seen.contains(own))
                    || said.iter().any(|(first, last)| seen.range(first..=last).next().is_some());
                cited.extend(is_relevant.then_some(number));
                listed.extend(own.into_iter().filter(|_| is_relevant || ring == 0));
                ranges.extend(said.into_iter().filter(|_| is_relevant));
            }
            if cited.is_empty() {
                continue;
            }
            ranges.retain(|_| !seen.is_subset(&listed));
            ranges.sort_by_key(|(first, _)| std::cmp::Reverse(*first));
            ranges.dedup();
            let is_covered = |own: &char| {
                *own == ' ' || listed.contains(own) || ranges.iter().any(|(first, last)| (first..=last).contains(&own))
            };
            if ring > 0 || !seen.iter().all(is_covered) {
                self.guess(format!("the characters of {}", item.name));
            }
            self.line.sentences.extend(cited);
            return class(&ranges, &listed.union(&seen).copied().collect());
        }
        self.guess(format!("the characters of {}", item.name));
        guessed_class(&seen)
    }

    /// An earlier value that is the item's length in every sample. One that its sentences name is preferred.
    pub(super) fn exact_length(&self, item: &Item) -> Option<(Term, bool)> {
        let occurrences = self.occurrences(&item.name);
        let fits = |term: &Term| {
            occurrences
                .iter()
                .all(|own| own.words.iter().all(|word| term.value(&own.known) == Some(word.chars().count() as i128)))
        };
        let earlier = Vec::from_iter(occurrences.first()?.known.iter().map(|(name, _)| Term::name(name)).filter(fits));
        let texts = Vec::from_iter(
            self.sentences_about(item)
                .into_iter()
                .filter(|_| !earlier.is_empty())
                .map(|own| &self.facts.sentences[own].text),
        );
        let is_named = |term: &Term| {
            texts.iter().any(|text| names_in(text).iter().any(|(_, name, _)| Some(name.as_str()) == term.subject()))
        };
        let best = earlier
            .iter()
            .max_by_key(|term| (term.subject().is_some_and(|name| !self.is_count(name)), is_named(term)))?;
        Some((best.clone(), is_named(best)))
    }

    pub(super) fn length(&mut self, item: &Item) -> String {
        let before = self.line.clone();
        let lengths = Vec::from_iter(self.values_of(item).iter().map(|own| own.chars().count() as i128));
        let stated = self.stated_range(item, true);
        let exact = self.exact_length(item).filter(|_| item.length != Length::Rest && self.doubt(&item.name) < 2);
        let is_loose = self.line.guesses.len() > before.guesses.len();
        match (stated, exact) {
            ([Some(low), Some(high)], _) if low == high => low.to_string(),
            ([_, high], Some((term, is_named))) if high.is_none() || is_loose => {
                self.line = before;
                self.line.guesses.extend((!is_named).then(|| format!("the length of {}", item.name)));
                term.to_string()
            }
            ([low, Some(high)], _) => {
                format!("{}..{high}", low.filter(|low| *low != Term::Whole(0)).unwrap_or(Term::Whole(1)))
            }
            _ => {
                self.guess(format!("the length of {}", item.name));
                match (lengths.iter().min(), lengths.iter().max()) {
                    (Some(least), Some(most)) if least == most && lengths.len() > 2 && self.doubt(&item.name) < 2 => {
                        most.to_string()
                    }
                    (_, most) => format!(
                        "1..{}",
                        if self.doubt(&item.name) < 2 { round_up(most.copied().unwrap_or(1)) } else { "10^7".into() }
                    ),
                }
            }
        }
    }

    /// The words in quotes, if the item is always one of them.
    fn listed_words(&mut self, item: &Item) -> Option<String> {
        let seen = BTreeSet::from_iter(self.values_of(item));
        let [near, ..] = self.rings(item);
        let listed = |number: &usize| Vec::from_iter(literals(&self.facts.sentences[*number].text));
        let sentence = near.into_iter().find(|own| seen.iter().all(|word| listed(own).contains(&word.as_str())))?;
        let words = Some(BTreeSet::from_iter(listed(&sentence)))
            .filter(|_| seen.iter().any(|word| word.chars().count() > 1) && self.doubt(&item.name) == 0)?;
        self.line.sentences.insert(sentence);
        Some(format!("word({})", Vec::from_iter(words.into_iter().map(quoted)).join(", ")))
    }

    pub(super) fn text(&mut self, item: &Item, length: Option<Term>) -> String {
        if let Some(words) = self.listed_words(item).filter(|_| length.is_none()) {
            return words;
        }
        let length = length.map_or_else(|| self.length(item), |term| term.to_string());
        format!("{}({length}, {})", if item.length == Length::Rest { "line" } else { "string" }, self.alphabet(item))
    }
}
