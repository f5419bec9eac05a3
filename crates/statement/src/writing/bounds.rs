//! From the facts to the range of one value, in terms of the values before it.

use super::Writer;
use crate::facts::{Comparison, Relation, Unnamed, Wording};
use crate::layout::{Item, whole};
use crate::prose::{Section, names_in};
use crate::term::{self, Term};

/// The items that a name may stand for. `x_i` is both `x1` and `x2`.
pub(super) fn items_called<'a>(items: &[&'a Item], name: &str) -> Vec<&'a str> {
    let (base, index) = term::split(name);
    let is_general = |index: &str| index.is_empty() || index.contains(['i', 'j', 'k']);
    let stem = regex!(r"^([A-Za-z])(?:[ijk]|ij)$").replace(base, "$1");
    let tests: [&dyn Fn(&str) -> bool; 4] = [
        &|own| own == name.replace(['_', ','], ""),
        &|own| own == stem && is_general(index),
        &|own| own.trim_end_matches(|own: char| own.is_ascii_digit()) == stem && is_general(index),
        &|own| own.eq_ignore_ascii_case(&stem) && is_general(index) && stem != "a" && stem != "I",
    ];
    let names = || items.iter().map(|item| item.name.as_str());
    tests
        .iter()
        .map(|test| Vec::from_iter(names().filter(|own| test(own))))
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

/// A term once for each item that it may be about. A name that is no item's stays as it is.
pub(super) fn spellings(items: &[&Item], term: &Term) -> Vec<Term> {
    fn spelt(items: &[&Item], term: &Term, choice: usize) -> Option<Term> {
        term.map(&|own| match own {
            Term::Size(inner) => Some(Term::Size(spelt(items, inner, choice)?.into())),
            _ => match (own.subject()?, &items_called(items, own.subject()?)[..]) {
                (name, [])
                    if name.len() == 2
                        && name.chars().all(|own| items.iter().any(|item| item.name.chars().eq([own]))) =>
                {
                    Some(Term::name(&name[..1]).with('*', Term::name(&name[1..])))
                }
                (_, []) => Some(own.clone()),
                (_, names) => Some(Term::name(names[choice % names.len()])),
            },
        })
    }
    let count = term.names().iter().map(|name| items_called(items, name).len()).max().unwrap_or(1).max(1);
    (0..count).filter_map(|choice| spelt(items, term, choice)).collect()
}

pub(super) fn in_names_of(items: &[&Item], relations: &[Relation]) -> Vec<Relation> {
    let all = relations.iter().flat_map(|relation| {
        let [small, large] = relation.sides.each_ref().map(|side| spellings(items, side));
        let pair =
            |at: usize| Some([small.get(at).or(small.first())?.clone(), large.get(at).or(large.first())?.clone()]);
        Vec::from_iter(
            (0..small.len().max(large.len())).filter_map(pair).map(|sides| Relation { sides, ..relation.clone() }),
        )
    });
    all.collect()
}

/// How many stems of words two texts share.
fn overlap(a: &str, b: &str) -> usize {
    let stems = |text: &str| {
        let words = regex!(r"[a-z]{4}|[가-힣]{2}").replace_all(text, "<$0>").into_owned();
        std::collections::BTreeSet::from_iter(
            words.split(' ').filter_map(|word| Some(word.strip_prefix('<')?.split('>').next()?.to_owned())),
        )
    };
    stems(a)
        .intersection(&stems(b))
        .filter(|stem| !["주어", "줄에", "정수", "자연", "inte", "line", "cont", "numb"].contains(&stem.as_str()))
        .count()
}

impl Writer<'_> {
    pub(super) fn is_item(&self, name: &str) -> bool {
        self.items.iter().any(|item| item.name == name)
    }

    pub(super) fn is_about_items(&self, relation: &Relation) -> bool {
        let names = relation.sides.iter().flat_map(Term::names);
        relation.wording < Wording::Adjective
            && relation.sides.iter().flat_map(Term::names).all(|name| !["i", "j"].contains(&name))
            || relation.wording == Wording::Symbols && { names }.any(|name| self.is_item(name) && !self.is_count(name))
    }

    pub(super) fn is_named(&self, own: &Unnamed) -> bool {
        own.subjects.iter().any(|name| !items_called(&self.items, name).is_empty()) || own.range[1].is_none()
    }

    /// The term as the spec has it, if all its names can be seen from here.
    pub(super) fn usable(&self, term: &Term) -> Option<Term> {
        term.map(&|own| match (own, own.subject().filter(|name| self.is_text(name))) {
            (Term::Size(inner), Some(name)) => {
                self.visible.iter().any(|own| own == name).then(|| Term::Call("len", vec![(**inner).clone()]))
            }
            (Term::Size(inner), None) => Some(Term::Size(self.usable(inner)?.into())),
            (_, text) => self
                .visible
                .iter()
                .any(|name| Some(name.as_str()) == own.subject() && text.is_none())
                .then(|| own.clone()),
        })
    }

    /// The bounds on one side of a subject, each with its relation. They may come by way of values that are read later.
    fn limits(&self, subject: &Term, side: usize, wording: Wording, passed: &[&Term]) -> Vec<(Term, usize)> {
        let mut all = Vec::new();
        for (at, Relation { sides, comparison, wording: own, .. }) in self.relations.iter().enumerate() {
            let other = &sides[side];
            if sides[1 - side] != *subject
                || other == subject
                || *comparison == Comparison::Unequal
                || *own > wording
                || passed.contains(&other)
            {
                continue;
            }
            let is_strict =
                *comparison == Comparison::Less && subject.subject().is_some_and(|name| !self.is_fraction(name));
            let found = match self.usable(other) {
                Some(term) => vec![term],
                None if other.subject().is_some() && passed.len() < 4 => {
                    let further =
                        self.limits(other, side, wording.max(Wording::Adjective), &[passed, &[subject]].concat());
                    further.into_iter().map(|(term, _)| term).collect()
                }
                None => Vec::new(),
            };
            all.extend(found.into_iter().map(|term| (term.plus(i128::from(is_strict) * (1 - 2 * side as i128)), at)));
        }
        all
    }

    /// The least (side 0) or the greatest value of a subject, by the statement.
    fn named_end(&mut self, subject: &Term, side: usize) -> Option<Term> {
        let wordings = [Wording::Symbols, Wording::Words, Wording::Adjective, Wording::Story];
        let (wording, limits) = wordings
            .map(|own| (own, self.limits(subject, side, own, &[])))
            .into_iter()
            .find(|(_, own)| !own.is_empty())?;
        let (mut fixed, mut terms): (Option<Term>, Vec<Term>) = Default::default();
        for (term, at) in limits {
            let Relation { sides, sentence, .. } = &self.relations[at];
            self.line.sentences.insert(*sentence);
            // One that came by way of a later value has yet to be met in full.
            self.line.relations.extend(self.usable(&sides[side]).map(|_| at));
            match (term.value(&[]), fixed.as_ref().and_then(|own| own.value(&[]))) {
                (Some(new), Some(old)) if (new > old) == (side == 1) || new == old => {}
                (Some(_), _) => fixed = Some(term),
                _ => terms.extend(Some(term).filter(|term| !terms.contains(term))),
            }
        }
        let is_doubtful = wording == Wording::Story
            || self.line.sentences.iter().any(|own| self.facts.sentences[*own].has_lost_power);
        self.line.guesses.extend(is_doubtful.then(|| {
            format!("that this is the {} of {}", ["least", "most"][side], subject.subject().unwrap_or_default())
        }));
        terms.extend(fixed);
        if terms.len() == 1 { terms.pop() } else { Some(Term::Call(["max", "min"][side], terms)) }
    }

    /// The sentences that are about an item: those that name it, and those of its clause that name no other.
    pub(super) fn sentences_about(&self, item: &Item) -> Vec<usize> {
        let is_about = |number: &usize| {
            let own = &self.facts.sentences[*number];
            let names = Vec::from_iter(
                names_in(&regex!(r"_1, ?(?:\w_2, ?)?…").replace_all(&own.text, "_i, …"))
                    .into_iter()
                    .filter(|(.., counts)| !counts)
                    .flat_map(|(_, name, _)| items_called(&self.items, &name)),
            );
            own.section != Section::Story
                && (names.contains(&item.name.as_str())
                    || item.clause.is_some()
                        && own.clause == item.clause
                        && (own.starts_clause || names.iter().all(|name| self.is_count(name))))
        };
        (0..self.facts.sentences.len()).filter(is_about).collect()
    }

    /// The bounds without a name that are likeliest to be this item's. The samples must keep them.
    fn unnamed_range(&mut self, item: &Item, is_length: bool) -> [Option<Term>; 2] {
        let own_words: String = self
            .facts
            .sentences
            .iter()
            .filter(|own| own.starts_clause && own.clause == item.clause)
            .map(|own| own.text.as_str())
            .collect();
        let range_of =
            |own: &Unnamed| own.range.each_ref().map(|end| self.usable(spellings(&self.items, end.as_ref()?).first()?));
        let holds = |range: &[Option<Term>; 2]| {
            self.occurrences(&item.name).iter().all(|own| {
                let [low, high] = range.each_ref().map(|end| end.as_ref()?.value(&own.known));
                let mut values = own
                    .words
                    .iter()
                    .filter_map(|word| if is_length { Some(word.chars().count() as i128) } else { whole(word) });
                values.all(|value| low.is_none_or(|low| low <= value) && high.is_none_or(|high| value <= high))
            })
        };
        let candidates = self.facts.unnamed.iter().enumerate().filter(|(_, own)| {
            let is_another_name = own.subjects.iter().any(|name| !items_called(&self.items, name).is_empty());
            own.is_length == is_length && !is_another_name && range_of(own) != [None, None] && holds(&range_of(own))
        });
        let score = |(at, own): &(usize, &Unnamed)| {
            let sentence = &self.facts.sentences[own.sentence];
            let is_near = item.clause.is_some() && sentence.clause == item.clause;
            let is_unused = !self.line.unnamed.contains(at) && !self.all.unnamed.contains(at);
            let merit = 4 * usize::from(is_near) + 2 * overlap(&own.words, &own_words).min(2) + usize::from(is_unused);
            (own.range[1].is_some(), sentence.section != Section::Story, merit, usize::MAX - at)
        };
        let ranked = Vec::from_iter(candidates.map(|own| (score(&own), own)));
        let Some(&((has_most, is_stated, merit, _), (at, best))) = ranked.iter().max_by_key(|(score, _)| *score) else {
            return [None, None];
        };
        if merit < 2 && (!is_stated || !has_most) {
            return [None, None];
        }
        let range = range_of(best);
        let is_alone = self.items.iter().filter(|own| own.clause == item.clause).count() == 1;
        if merit < 4 || !is_alone || ranked.iter().filter(|(score, _)| score.0 && score.2 >= 4).count() > 1 {
            self.guess(format!("that these bounds are of {}", item.name));
        }
        self.line.unnamed.insert(at);
        self.line.sentences.insert(best.sentence);
        range
    }

    /// The range of an item's values or of its length, as far as it is stated and has not been contradicted.
    pub(super) fn stated_range(&mut self, item: &Item, is_length: bool) -> [Option<Term>; 2] {
        if self.doubt(&item.name) > 0 {
            return [None, None];
        }
        let name = Term::name(&item.name);
        let size = Term::Size(Term::name(&item.name).into());
        let mut range = [0, 1].map(|side| self.named_end(if is_length { &size } else { &name }, side));
        if !is_length
            && range[1].is_none()
            && let Some(most) = self.named_end(&size, 1)
        {
            self.named_end(&size, 0)
                .take_if(|least| *least != Term::Whole(0))
                .into_iter()
                .for_each(|_| self.guess(format!("that {} may be 0", item.name)));
            range = [range[0].take().or(Some(most.clone().negated())), Some(most)];
        }
        if range[1].is_none() {
            let [low, high] = self.unnamed_range(item, is_length);
            range = [range[0].take().or(low), high];
        }
        range
    }
}
