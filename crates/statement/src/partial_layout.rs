//! A layout that the [search](crate::fitting) has begun, and how far it has got in the samples and the clauses.

use crate::costs;
use crate::layout::{self, Count, Cursor, Part};
use crate::prose::Clause;
use crate::term::Term;

/// Counts are made from this many of the earlier values. Their sums grow by the square.
const MOST_COUNTING: usize = 10;

#[derive(Clone)]
pub(crate) struct State<'a> {
    pub(crate) parts: Vec<Part>,
    /// Where the parts of one case start, and how many cases there are. The cursors go through the first case only.
    pub(crate) cases: Option<(usize, Count)>,
    pub(crate) cursors: Vec<Cursor<'a>>,
    pub(crate) clauses: &'a [Clause],
    /// The place of the next among them.
    pub(crate) clause: usize,
    /// Whether that clause has described a line already.
    pub(crate) is_begun: bool,
    pub(crate) is_whole: bool,
}

impl State<'_> {
    pub(crate) fn is_taken(&self, name: &str) -> bool {
        layout::items(&self.parts).iter().any(|item| item.name == name)
    }

    /// A clause's count, in the names of this layout.
    pub(crate) fn stated(&self, count: Option<&Term>) -> Option<Term> {
        count?.map(&|term| {
            let Some(subject) = term.subject() else { return Some(term.clone()) };
            let names = || self.cursors[0].known.iter().map(|(name, _)| name);
            let alike = || names().find(|name| name.eq_ignore_ascii_case(&subject.replace('_', "")));
            Some(names().find(|name| *name == subject).or_else(alike).map_or(term.clone(), |name| Term::name(name)))
        })
    }

    /// A term's value here in the first sample.
    pub(crate) fn value(&self, term: &Term) -> Option<i128> {
        term.value(&self.cursors[0].known)
    }

    /// Its parts, with those of a case inside their repetition.
    pub(crate) fn layout(&self) -> Vec<Part> {
        match &self.cases {
            Some((start, count)) => {
                [&self.parts[..*start], &[Part::Repeat(count.clone(), self.parts[*start..].to_vec())]].concat()
            }
            None => self.parts.clone(),
        }
    }

    /// What a count may be if no clause gives it, with its cost.
    pub(crate) fn counts(&self) -> Vec<(Term, u32)> {
        let known = &self.cursors[0].known;
        let is_used = |name: &Term| {
            layout::items(&self.parts).iter().any(|item| item.count() == Some(name))
                || self.parts.iter().any(|part| matches!(part, Part::Repeat(Count::Given(term), _) if term == name))
        };
        let counts_cases =
            |name: &String| matches!(&self.cases, Some((_, Count::Given(Term::Name(cases)))) if cases == name);
        let mut all = Vec::new();
        for (at, (name, _)) in known.iter().filter(|(name, _)| !counts_cases(name)).enumerate().take(MOST_COUNTING) {
            let name = Term::name(name);
            all.extend([
                (name.clone(), u32::from(is_used(&name))),
                (name.clone().plus(-1), costs::ONE_FEWER),
                (name.clone().plus(1), costs::ONE_MORE),
                (Term::Whole(2).with('*', name.clone()), costs::DOUBLE),
                (Term::Whole(2).with('^', name.clone()), costs::POWER_OF_TWO),
            ]);
            for (other, _) in &known[..at] {
                all.push((Term::name(other).with('+', name.clone()), costs::SUM_OF_TWO));
            }
        }
        all
    }
}
