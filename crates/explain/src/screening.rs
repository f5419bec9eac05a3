//! Tries edits on examples, many in one build.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use judge_engine::{CheckedRun, Mutant, Start, Variants};
use judge_model::{Error, Verdict};
use judge_problem::Test;
use judge_search::SearchSetup;
use judge_syntax::Edit;
use rayon::prelude::*;

/// An edit may take this many times as long as the program did, and this much longer still.
const SLOWER: u32 = 4;
const SPARE: Duration = Duration::from_millis(15);
/// An input of up to this many bytes needs little time, whatever the program took on it.
const SMALL: u64 = 2000;

/// More builds at once would end sooner, but make more edits that nobody has time to try.
const MOST_BUILDS_AT_ONCE: usize = 8;

/// An input with its answer, and the time that an edit gets for it.
#[derive(Clone)]
pub struct Example {
    pub test: Test,
    pub time: Duration,
}

impl Example {
    /// `usual` is what the program takes on a small input that it passes.
    pub(crate) fn of(checked_run: &CheckedRun, usual: Duration) -> Self {
        let run = &checked_run.run;
        let is_small = checked_run.input.len() <= SMALL;
        let time = match checked_run.verdict {
            Verdict::TLE | Verdict::MLE | Verdict::OLE if is_small => usual * SLOWER + SPARE,
            _ => (run.cpu * SLOWER + SPARE).min(run.limits.time),
        };
        Self { test: Test { answer: checked_run.answer.clone(), ..checked_run.test.clone() }, time }
    }
}

pub struct Screen<'a> {
    pub variants: &'a Variants<'a>,
    pub setup: &'a SearchSetup,
}

impl Screen<'_> {
    pub fn passes(&self, mutant: &Mutant, Example { test, time }: &Example) -> Result<bool, Error> {
        let run = self.variants.run(mutant, &test.invocation(), *time)?;
        Ok(self.setup.test_runner().check_with(test, run, Start::MayBeWarm)?.verdict == Verdict::AC)
    }

    /// The place of the first example that it fails.
    pub fn first_failure(&self, mutant: &Mutant, examples: &[Example]) -> Result<Option<usize>, Error> {
        let failure = |(at, example)| self.passes(mutant, example).map(|passes| (!passes).then_some(at)).transpose();
        examples.iter().enumerate().find_map(failure).transpose()
    }

    /// Builds the next of some edits, a batch on each core. Those that do not compile are dropped, and so are those
    /// that could not be parted from them by `end`.
    pub fn build_next(&self, edits: &mut VecDeque<Edit>, end: Option<Instant>) -> Result<Vec<Mutant>, Error> {
        let batches: Vec<Vec<Edit>> = (0..rayon::current_num_threads().min(MOST_BUILDS_AT_ONCE))
            .map(|_| self.variants.take_batch(edits))
            .collect();
        let built = batches.into_par_iter().with_max_len(1).map(|batch| self.variants.build(batch, end));
        Ok(built.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }
}
