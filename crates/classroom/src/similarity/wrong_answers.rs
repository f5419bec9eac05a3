//! Programs that give the same wrong answers where hardly anyone else does. Copies share their bugs, however they are rewritten.

use std::collections::{BTreeMap, BTreeSet};

use judge_model::Verdict;

use super::Program;

/// A wrong answer is rare if at most this many give it, and they are at most a third of the class. More make it a common mistake.
const RARE: usize = 3;
/// With this many in common and no others, two programs are listed whatever their code.
const TELLING: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Answer<'a> {
    test: &'a str,
    output: &'a str,
    /// Where it goes wrong.
    detail: &'a str,
}

pub(super) struct WrongAnswers<'a> {
    /// Each program's.
    given: Vec<BTreeSet<Answer<'a>>>,
    /// The rare ones, with who gives each.
    rare: BTreeMap<Answer<'a>, Vec<usize>>,
}

pub(super) struct Shared {
    pub(super) tests: Vec<String>,
    /// How far this takes their similarity towards 1: up to half of the way.
    pub(super) weight: f64,
}

impl<'a> WrongAnswers<'a> {
    pub(super) fn new(programs: &[Program<'a>]) -> Self {
        let of = |program: &Program<'a>| -> BTreeSet<Answer<'a>> {
            let wrong =
                program.judged.iter().flat_map(|judged| &judged.tests).filter(|test| test.verdict == Verdict::WA);
            wrong
                .filter(|test| !test.output.trim().is_empty())
                .map(|test| Answer { test: &test.name, output: &test.output, detail: &test.detail })
                .collect()
        };
        let given = Vec::from_iter(programs.iter().map(of));
        let mut rare = BTreeMap::<Answer<'a>, Vec<usize>>::new();
        for (at, answers) in given.iter().enumerate() {
            for answer in answers {
                rare.entry(*answer).or_default().push(at);
            }
        }
        let class_size = programs.iter().filter(|program| program.counts).count();
        rare.retain(|_, who| (2..=RARE.min(class_size / 3)).contains(&who.len()));
        Self { given, rare }
    }

    /// Each with the lower place first.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.rare
            .values()
            .flat_map(|who| who.iter().flat_map(move |a| who.iter().filter(move |b| a < *b).map(move |b| (*a, *b))))
    }

    pub(super) fn shared(&self, a: usize, b: usize) -> Shared {
        let a = &self.given[a];
        let b = &self.given[b];
        let both: Vec<&Answer<'_>> = a.intersection(b).filter(|answer| self.rare.contains_key(*answer)).collect();
        // One answer that is given to every input is one coincidence.
        let different = both.iter().map(|answer| answer.output).collect::<BTreeSet<_>>().len();
        let agreement = a.intersection(b).count() as f64 / a.union(b).count().max(1) as f64;
        Shared {
            tests: both.iter().map(|answer| answer.test.into()).collect(),
            weight: 0.5 * agreement * different.min(TELLING) as f64 / TELLING as f64,
        }
    }
}
