//! The characters and the length of a string.

use std::collections::BTreeSet;

use super::values::round_up;
use super::{Writer, quoted};
use crate::facts::Measure;
use crate::layout::{Item, Length};
use crate::prose::{Section, names_in};
use crate::term::Term;

/// What some sentences say that a text is made of.
#[derive(Default)]
struct Characters {
    ranges: Vec<(char, char)>,
    listed: BTreeSet<char>,
    /// The sentences that speak of any character of the samples.
    cited: Vec<usize>,
}

/// How near to an item a sentence is.
#[derive(Clone, Copy, PartialEq)]
enum Ring {
    AboutIt,
    OutsideStory,
    Story,
}

fn is_within(ranges: &[(char, char)], symbol: char) -> bool {
    ranges.iter().any(|(first, last)| (*first..=*last).contains(&symbol))
}

fn class(ranges: &[(char, char)], others: &BTreeSet<char>) -> String {
    let mut text: String = ranges.iter().flat_map(|(first, last)| [*first, '-', *last]).collect();
    for &symbol in others.iter().filter(|symbol| !is_within(ranges, **symbol)) {
        if "\\]-".contains(symbol) {
            text.push('\\');
        }
        text.push(symbol);
    }
    format!("[{}]", if text.is_empty() { "a-z" } else { &text })
}

/// The characters seen, where more than a few letters or digits stand for all of them.
pub(super) fn guessed_class(seen: &BTreeSet<char>) -> String {
    // It takes more capitals, since a few of them are often the marks of a map.
    let ranges = [('a', 'z', 2), ('A', 'Z', 4), ('0', '9', 2)]
        .into_iter()
        .filter(|(first, last, few)| seen.range(first..=last).count() > *few);
    class(&Vec::from_iter(ranges.map(|(first, last, _)| (first, last))), seen)
}

fn literals(text: &str) -> impl Iterator<Item = &str> {
    let found =
        regex!(r#"["']?`["']?([^` ]+?)["']?`["']?|"([^" ]+)"|'([^' ]{1,12})'|\(([^\w ()])\)"#).captures_iter(text);
    found.filter_map(|literal| Some(literal.iter().skip(1).flatten().next()?.as_str()))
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
    fn sentences_in(&self, ring: Ring, item: &Item) -> Vec<usize> {
        let is_story = |number: &usize| self.facts.sentences[*number].section == Section::Story;
        let all = 0..self.facts.sentences.len();
        match ring {
            Ring::AboutIt => self.sentences_about(item),
            Ring::OutsideStory => all.filter(|number| !is_story(number)).collect(),
            Ring::Story => all.filter(is_story).collect(),
        }
    }

    fn values_of(&self, item: &Item) -> Vec<String> {
        let whole_lines = self.occurrences(&item.name).iter().map(|occurrence| occurrence.words.join(" "));
        if item.length == Length::Rest {
            whole_lines.collect()
        } else {
            self.words(&item.name).map(String::from).collect()
        }
    }

    /// The characters that a sentence names one by one. Those without quotes count only if they have been `seen`.
    fn listed_characters(&self, text: &str, seen: &BTreeSet<char>) -> BTreeSet<char> {
        let in_quotes = literals(text).filter_map(|literal| literal.parse().ok());
        // Korean needs no quotes around "0은 빈 칸".
        let pattern = regex!(
            r"(?:^|[ (])([!-~])(?: ?(?:[은는과와로]|이[면고나 ]|또는|으로)| (?:and|or)\b)|(?:and|or) ([!-~])(?:$|[ ,)])"
        );
        let bare = pattern
            .captures_iter(text)
            .filter_map(|found| found.get(1).or(found.get(2))?.as_str().parse::<char>().ok());
        in_quotes.chain(bare.filter(|symbol| seen.contains(symbol) && !self.is_item(&symbol.to_string()))).collect()
    }

    fn stated_characters(&self, ring: Ring, item: &Item, seen: &BTreeSet<char>) -> Characters {
        let mut stated = Characters::default();
        for number in self.sentences_in(ring, item) {
            let text = &self.facts.sentences[number].text;
            let listed = self.listed_characters(text, seen);
            let ranges = ranges_in(text, seen);
            let is_relevant = seen.iter().any(|symbol| listed.contains(symbol) || is_within(&ranges, *symbol));
            if is_relevant {
                stated.cited.push(number);
                stated.ranges.extend(ranges);
            }
            if is_relevant || ring == Ring::AboutIt {
                stated.listed.extend(listed);
            }
        }
        // "The letters `a` and `b`" are those two, and not all.
        if seen.is_subset(&stated.listed) {
            stated.ranges.clear();
        }
        stated.ranges.sort_by_key(|(first, _)| std::cmp::Reverse(*first));
        stated.ranges.dedup();
        stated
    }

    /// The nearest sentences that say anything of an item's characters decide.
    pub(super) fn alphabet(&mut self, item: &Item) -> String {
        let mut seen: BTreeSet<char> =
            self.values_of(item).concat().chars().filter(|symbol| !symbol.is_control()).collect();
        if item.length == Length::Rest {
            seen.insert(' ');
        }
        let rings: &[Ring] =
            if self.doubt(&item.name) < 2 { &[Ring::AboutIt, Ring::OutsideStory, Ring::Story] } else { &[] };
        for &ring in rings {
            let Characters { ranges, listed, cited } = self.stated_characters(ring, item, &seen);
            if cited.is_empty() {
                continue;
            }
            let is_covered = |symbol: &char| *symbol == ' ' || listed.contains(symbol) || is_within(&ranges, *symbol);
            if ring != Ring::AboutIt || !seen.iter().all(is_covered) {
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
            occurrences.iter().all(|occurrence| {
                occurrence.words.iter().all(|word| term.value(&occurrence.known) == Some(word.chars().count() as i128))
            })
        };
        let earlier = Vec::from_iter(occurrences.first()?.known.iter().map(|(name, _)| Term::name(name)).filter(fits));
        if earlier.is_empty() {
            return None;
        }
        let texts =
            Vec::from_iter(self.sentences_about(item).into_iter().map(|number| &self.facts.sentences[number].text));
        let is_named = |term: &Term| {
            texts.iter().any(|text| names_in(text).iter().any(|mention| Some(mention.name.as_str()) == term.subject()))
        };
        let best = earlier
            .iter()
            .max_by_key(|term| (term.subject().is_some_and(|name| !self.is_count(name)), is_named(term)))?;
        Some((best.clone(), is_named(best)))
    }

    pub(super) fn length(&mut self, item: &Item) -> String {
        let before = self.line.clone();
        let lengths = Vec::from_iter(self.values_of(item).iter().map(|value| value.chars().count() as i128));
        let stated = self.stated_range(item, Measure::Length);
        let is_trusted = self.doubt(&item.name) < 2;
        let exact = if item.length != Length::Rest && is_trusted { self.exact_length(item) } else { None };
        let is_loose = self.line.guesses.len() > before.guesses.len();
        match (stated, exact) {
            ([Some(low), Some(high)], _) if low == high => low.to_string(),
            ([_, high], Some((term, is_named))) if high.is_none() || is_loose => {
                self.line = before;
                if !is_named {
                    self.line.guesses.push(format!("the length of {}", item.name));
                }
                term.to_string()
            }
            ([low, Some(high)], _) => {
                format!("{}..{high}", low.filter(|low| *low != Term::Whole(0)).unwrap_or(Term::Whole(1)))
            }
            _ => {
                self.guess(format!("the length of {}", item.name));
                match (lengths.iter().min(), lengths.iter().max()) {
                    _ if !is_trusted => "1..10^7".into(),
                    (Some(least), Some(most)) if least == most && lengths.len() > 2 => most.to_string(),
                    (_, most) => format!("1..{}", round_up(most.copied().unwrap_or(1))),
                }
            }
        }
    }

    /// The words in quotes, if the item is always one of them.
    fn listed_words(&mut self, item: &Item) -> Option<String> {
        let seen = BTreeSet::from_iter(self.values_of(item));
        if self.doubt(&item.name) > 0 || seen.iter().all(|word| word.chars().count() <= 1) {
            return None;
        }
        let near = self.sentences_about(item);
        let listed = |number: &usize| Vec::from_iter(literals(&self.facts.sentences[*number].text));
        let sentence =
            near.into_iter().find(|number| seen.iter().all(|word| listed(number).contains(&word.as_str())))?;
        let words = BTreeSet::from_iter(listed(&sentence));
        self.line.sentences.insert(sentence);
        Some(format!("word({})", Vec::from_iter(words.into_iter().map(quoted)).join(", ")))
    }

    pub(super) fn text(&mut self, item: &Item, length: Option<Term>) -> String {
        if let Some(words) = self.listed_words(item)
            && length.is_none()
        {
            return words;
        }
        let length = length.map_or_else(|| self.length(item), |term| term.to_string());
        format!("{}({length}, {})", if item.length == Length::Rest { "line" } else { "string" }, self.alphabet(item))
    }
}
