//! One item of a line, and the conditions on a line's items.

use super::bounds::spellings;
use super::{Piece, Writer};
use crate::facts::{Comparison, Unnamed, Wording};
use crate::layout::{self, Item, Length, Part, whole};
use crate::prose::Section;
use crate::term::Term;

const DISTINCT: &str = r"(?i)\b(?:distinct|different|unique)\b|no two\b.*(?:same|equal|coincide)|\) ?!= ?\(|서로 다[른르]|(?:모두|[은는]) 다르|중복[되은이].*(?:않|없)|(?:같은|두 번).*(?:없|않)|相異|異なる";
/// Words that turn a promise into its opposite.
pub(super) const PERMITS: &str =
    r"(?i)not necessarily|adjacent|consecutive|neighbou?r|\bmay\b|\bcan (?:be|contain|have)|might|수도? 있";

pub(super) fn round_up(number: i128) -> String {
    match number.max(100).saturating_sub(1).ilog10() + 1 {
        digits @ ..=3 => 10_i128.pow(digits).to_string(),
        digits => format!("10^{digits}"),
    }
}

impl Writer<'_> {
    pub(super) fn is_text(&self, name: &str) -> bool {
        let is_number = |word: &str| regex!(r"^-?(?:0|[1-9]\d{0,28})(?:\.\d{1,20})?$").is_match(word) && word != "-0";
        let Some(item) = self.items.iter().find(|item| item.name == name) else { return false };
        let is_glued = |own: &layout::Occurrence<'_>| matches!(&item.length, Length::Counted(term) if term.value(&own.known) != Some(own.words.len() as i128));
        let has_long_words = || self.words(name).any(|word| word.len() > 1);
        let is_called_text = || {
            let has_bound =
                self.relations.iter().any(|own| own.sides[0] == Term::name(name) && own.wording < Wording::Story);
            let says = regex!(r"(?i)\bstrings?\b|characters|\bdigits\b|문자열|文字列|붙어");
            !has_bound
                && self.words(name).all(|word| !word.starts_with('-'))
                && self.sentences_about(item).iter().any(|own| says.is_match(&self.facts.sentences[*own].text))
        };
        let is_long_number = || {
            let is_long = |most: &Term| most.value(&[]).is_some_and(|most| most > 30);
            let is_own = |own: &&Unnamed| {
                let is_stated = self.facts.sentences[own.sentence].section != Section::Story;
                own.is_length && is_stated && !self.is_named(own) && self.items.len() == 1
            };
            self.facts.unnamed.iter().filter(is_own).any(|own| own.range[1].as_ref().is_some_and(is_long))
        };
        self.doubt(name) > 2
            || is_long_number()
            || !self.words(name).all(is_number)
            || self.occurrences(name).iter().any(is_glued)
            || item.is_single()
                && has_long_words()
                && !self.is_count(name)
                && (is_called_text()
                    || self.words(name).all(|word| word.len() > 2)
                        && self.occurrences(name).len() > 2
                        && self.exact_length(item).is_some())
    }

    pub(super) fn is_count(&self, name: &str) -> bool {
        self.counts.iter().any(|own| own == name)
    }

    pub(super) fn is_fraction(&self, name: &str) -> bool {
        self.words(name).any(|word| word.contains('.'))
    }

    /// An item's sentence that matches, and does not merely permit.
    pub(super) fn said_of(&self, item: &Item, pattern: &regex::Regex) -> Option<usize> {
        let says = |text: &str| pattern.is_match(text) && !regex!(PERMITS).is_match(text);
        self.sentences_about(item).into_iter().find(|own| says(&self.facts.sentences[*own].text))
    }

    /// A value before this item that its values never pass, where the prose speaks of numbering things.
    fn numbered_by(&self, item: &Item) -> Option<&String> {
        let is_numbering = regex!(r"(?i)번호|번째|정점|노드|vert(?:ex|ices)|\bnodes?\b|\bindex|indices|numbered");
        let is_spoken_of =
            self.sentences_about(item).iter().any(|own| is_numbering.is_match(&self.facts.sentences[*own].text));
        let keeps = |name: &&String| {
            self.occurrences(&item.name).iter().all(|own| {
                own.words.iter().all(|word| {
                    whole(word).is_some_and(|number| number >= 1) && whole(word) <= Term::name(name).value(&own.known)
                })
            })
        };
        self.visible
            .iter()
            .skip(usize::from(self.depth > 1))
            .take(1)
            .find(keeps)
            .filter(|_| is_spoken_of && !self.is_count(&item.name))
    }

    /// The range of a number, with a guess for each end that is not stated.
    pub(super) fn range(&mut self, item: &Item) -> String {
        let [low, high] = self.stated_range(item, false);
        let numbers =
            Vec::from_iter(self.words(&item.name).filter_map(|word| word.split('.').next()?.parse::<i128>().ok()));
        let least = numbers.iter().copied().min().unwrap_or(1);
        let most = numbers.iter().copied().max().unwrap_or(1);
        let is_negative = self.words(&item.name).any(|word| word.starts_with('-'));
        let is_code =
            !self.is_count(&item.name) && least == 0 && most < 3 && numbers.len() > 5 && !self.is_fraction(&item.name);
        // "0은 빈 칸, 1은 벽".
        let texts = Vec::from_iter(self.sentences_about(item).into_iter().map(|own| &self.facts.sentences[own].text));
        let codes = texts
            .iter()
            .flat_map(|text| regex!(r"\b(\d)`?(?:[은는] |이?면 | (?:means|denotes|if|for) )").captures_iter(text));
        let code =
            codes.filter_map(|own| whole(&own[1])).max().filter(|code| *code >= most && !self.is_count(&item.name));
        let top = match self.numbered_by(item) {
            _ if let Some(code) = code.filter(|_| self.doubt(&item.name) < 2) => code.to_string(),
            _ if self.doubt(&item.name) > 1 => "10^30".into(),
            Some(name) => name.clone(),
            None if is_code => most.max(1).to_string(),
            None => round_up(most.max(-least) + i128::from(self.is_fraction(&item.name))),
        };
        match (&low, &high) {
            (None, None) => self.guess(format!("the range of {}", item.name)),
            (None, _) | (_, None) => {
                self.guess(format!("the {} of {}", if low.is_none() { "least" } else { "most" }, item.name))
            }
            _ => {}
        }
        let high = high.map_or(top, |high| high.to_string());
        let bottom = match () {
            () if is_negative || self.doubt(&item.name) > 1 => {
                format!("-{}", if high.contains(' ') { format!("({high})") } else { high.clone() })
            }
            () => if self.is_fraction(&item.name) { 0 } else { least.min(1) }.to_string(),
        };
        format!("{}..{high}", low.map_or(bottom, |low| low.to_string()))
    }

    pub(super) fn number(&mut self, item: &Item) -> String {
        let places = self.words(&item.name).filter_map(|word| Some(word.split_once('.')?.1.len())).max();
        let range = self.range(item);
        let Some(places) = places else { return format!("int({range})") };
        self.guess(format!("the decimal places of {}", item.name));
        let least = self
            .words(&item.name)
            .map(|word| word.split_once('.').map_or(0, |(_, rest)| rest.len()))
            .min()
            .unwrap_or(0);
        format!("float({range}, places = {least}..{places})")
    }

    /// A relation between an item and itself, as `a_i < a_{i+1}` is.
    fn among_itself(&mut self, item: &Item, comparison: Comparison) -> bool {
        let own = Term::name(&item.name);
        let found = self.relations.iter().enumerate().filter(|(_, relation)| {
            relation.sides.iter().all(|side| *side == own) && relation.comparison == comparison
        });
        let found = Vec::from_iter(
            found
                .filter(|(_, relation)| relation.wording != Wording::Story)
                .map(|(at, relation)| (at, relation.sentence)),
        );
        for (at, sentence) in &found {
            self.line.relations.insert(*at);
            self.explain(*sentence);
        }
        !found.is_empty()
    }

    fn promised(&mut self, item: &Item, pattern: &regex::Regex) -> bool {
        self.said_of(item, pattern).inspect(|sentence| self.explain(*sentence)).is_some()
    }

    fn sequence(&mut self, item: &Item, length: &str) -> String {
        let mut flags = String::new();
        if self.doubt(&format!("{} flags", item.name)) == 0 && self.doubt(&item.name) == 0 {
            let is_permutation = |own: &layout::Occurrence<'_>| {
                (1..=own.words.len()).all(|number| own.words.contains(&number.to_string().as_str()))
            };
            let may_be_permutation =
                self.occurrences(&item.name).iter().all(|own| own.words.len() < 2000 && is_permutation(own));
            if may_be_permutation && self.promised(item, regex!(r"(?i)permutation|순열|順列")) {
                self.range(item);
                self.promised(item, regex!(DISTINCT));
                self.line.guesses.retain(|guess| !guess.ends_with(&format!(" of {}", item.name)));
                return format!("permutation({length})");
            }
            let rises = self.among_itself(item, Comparison::Less);
            let is_distinct =
                rises | self.among_itself(item, Comparison::Unequal) | self.promised(item, regex!(DISTINCT));
            let is_sorted = rises
                | self.among_itself(item, Comparison::AtMost)
                | self
                    .promised(item, regex!(r"(?i)(?:increasing|ascending|non-?decreasing) order|오름차순|비내림차순"));
            flags = [(is_distinct, ", distinct"), (is_sorted, ", sorted")]
                .map(|(holds, flag)| if holds { flag } else { "" })
                .concat();
        }
        match (self.is_text(&item.name), self.is_fraction(&item.name)) {
            (true, _) => format!("list({length}, {}{flags})", self.text(item, None)),
            (_, true) => format!("list({length}, {}{flags})", self.number(item)),
            _ => format!("ints({length}, {}{flags})", self.range(item)),
        }
    }

    pub(super) fn item(&mut self, item: &Item) -> Piece {
        let is_text = self.is_text(&item.name);
        let occurrences = self.occurrences(&item.name);
        let kind = match &item.length {
            Length::One if is_text => self.text(item, None),
            Length::One => self.number(item),
            Length::Counted(length) if is_text && occurrences.iter().all(|own| own.words.len() < 2) => {
                self.text(item, Some(length.clone()))
            }
            Length::Counted(length) => self.sequence(item, &length.to_string()),
            Length::Rest if is_text => self.text(item, None),
            Length::Rest => {
                self.guess(format!("the length of {}", item.name));
                self.sequence(
                    item,
                    &format!(
                        "1..{}",
                        round_up(occurrences.iter().map(|own| own.words.len() as i128).max().unwrap_or(1))
                    ),
                )
            }
        };
        self.visible.extend(item.is_single().then(|| item.name.clone()));
        // The flags are the first to be taken back.
        let has_flags = kind.ends_with("distinct)") || kind.ends_with("sorted)");
        Piece {
            key: format!("{}{}", item.name, if has_flags { " flags" } else { "" }),
            text: format!("{}: {kind}", item.name),
        }
    }

    /// What no range has said of the items of a line.
    pub(super) fn conditions(&mut self, items: &[Item], in_rows: bool) {
        for (at, relation) in self.relations.clone().into_iter().enumerate() {
            let is_here =
                relation.sides.iter().flat_map(Term::names).any(|name| items.iter().any(|item| item.name == name));
            let [Some(small), Some(large)] = relation.sides.each_ref().map(|side| self.usable(side)) else { continue };
            let is_open = !self.all.relations.contains(&at) && relation.wording < Wording::Adjective;
            let is_of_itself = small == large;
            if is_here
                && is_open
                && (in_rows || !is_of_itself)
                && relation.sides.iter().flat_map(Term::names).all(|name| self.doubt(name) == 0)
            {
                let sign = match relation.comparison {
                    Comparison::AtMost => "<=",
                    Comparison::Less => "<",
                    Comparison::Unequal => "!=",
                };
                self.line.relations.insert(at);
                self.line.sentences.insert(relation.sentence);
                self.offer(match relation.comparison {
                    Comparison::Unequal if is_of_itself => format!("distinct {small}"),
                    _ if is_of_itself => format!("require index() == 1 or prev({small}, 0) {sign} {large}"),
                    _ => format!("require {small} {sign} {large}"),
                });
            }
        }
        let singles = Vec::from_iter(items.iter().filter(|item| item.is_single()));
        for item in singles.iter().filter(|_| !in_rows || items.len() == 1) {
            for (words, rest) in [("even|짝수|偶数", 0), ("odd|홀수|奇数", 1)] {
                let pattern = format!(
                    r"\b{0}\b(?:\([^()]*\))?(?: is(?: an| always)?|[은는] ?(?:항상)?| は) ?(?:{words})|(?:{words}) (?:integer |number )?{0}\b",
                    item.name
                );
                if self
                    .sentences_about(item)
                    .iter()
                    .any(|own| regex!("even|odd|[짝홀]수|[偶奇]数").is_match(&self.facts.sentences[*own].text))
                    && self.promised(item, &crate::compile(&pattern))
                {
                    self.offer(format!("require {} % 2 == {rest}", item.name));
                }
            }
        }
        let Some(sentence) = singles.iter().find_map(|item| self.said_of(item, regex!(DISTINCT))) else { return };
        let text = &self.facts.sentences[sentence].text;
        let named = Vec::from_iter(
            crate::prose::names_in(text)
                .into_iter()
                .flat_map(|(_, name, _)| super::bounds::items_called(&self.items, &name)),
        );
        let chosen =
            Vec::from_iter(singles.iter().map(|item| item.name.as_str()).filter(|name| {
                named.contains(name) || !singles.iter().any(|item| named.contains(&item.name.as_str()))
            }));
        let is_across = in_rows
            && (chosen.len() != 2 || regex!(r"(?i)pair|points|no two|\) ?!=|\ball\b|점|위치|좌표|모든").is_match(text));
        let pairs =
            chosen.iter().enumerate().flat_map(|(at, a)| chosen[at + 1..].iter().map(move |b| format!("{a} != {b}")));
        if is_across || chosen.len() > 1 {
            self.explain(sentence);
            self.guess("what it is that differs".into());
            self.offer(if is_across {
                format!("distinct {}", chosen.join(", "))
            } else {
                format!("require {}", Vec::from_iter(pairs).join(" and "))
            });
        }
    }

    /// The limits on sums over the cases that have just been written.
    pub(super) fn sums(&mut self, body: &[Part]) {
        let inner = layout::items(body);
        for (term, most, sentence) in self.facts.sums.iter().filter(|_| self.depth == 0).collect::<Vec<_>>() {
            self.visible.extend(inner.iter().map(|item| item.name.clone()));
            let summed = spellings(&self.items, term).first().and_then(|term| self.usable(term));
            self.visible.truncate(self.visible.len() - inner.len());
            if let Some(summed) = summed {
                self.explain(*sentence);
                self.offer(format!("require sum({summed}) <= {most}"));
            }
        }
    }
}
