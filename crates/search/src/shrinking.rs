//! Shrinks a failing input against the program, and then searches the sizes below the result.

use std::time::{Duration, Instant};

use judge_engine::Mode;
use judge_model::{Blob, Error, Invocation, Minimal};
use judge_testgen::{Input, Oracle, Recipe, Spec, Tried};
use rayon::prelude::*;

use crate::case::{Case, Kind, Trial};
use crate::trials::Trials;

const USUAL_TIME: Duration = Duration::from_secs(10);
/// Each try at a time or memory limit is slow, and what is gained is little.
const MEASURED_TIME: Duration = Duration::from_secs(3);
/// Without a clock, as in a search bounded by trials, values tried are the budget. A try costs at least `TRY`.
const MOST_WORK: u64 = 30_000_000;
const TRY: u64 = 1500;
/// How many inputs are tried below a result: enumerated in full, enumerated in part, and random.
const PROOF: usize = 4000;
const SAMPLE: usize = 400;
const RANDOM: u64 = 300;
/// How many heavier inputs in a row are passed over in looking for a lighter one.
const LOOK_AHEAD: usize = 30_000;
/// Above this many values, a smaller input is unlikely to turn up by chance.
const WORTH_SEARCHING: u64 = 200;

pub(crate) struct Smallest {
    pub(crate) case: Case,
    pub(crate) minimal: Minimal,
    pub(crate) simplest: bool,
}

impl Smallest {
    pub(crate) fn unshrunk(trial: &Trial) -> Self {
        Self { case: trial.case.clone(), minimal: Minimal::No, simplest: false }
    }
}

struct Against<'a> {
    trials: &'a Trials<'a>,
    spec: &'a Spec,
    kind: &'a Kind,
    deadline: Option<Instant>,
    work: u64,
    /// Whether everything of less weight than the result has been tried.
    simplest: bool,
    error: Option<Error>,
}

pub(crate) fn shrink(trials: &Trials<'_>, kind: &Kind, start: &Trial) -> Result<Smallest, Error> {
    let (Some(spec), Some(mut best)) = (trials.spec(), start.case.input.clone()) else {
        return Ok(Smallest::unshrunk(start));
    };
    let usual =
        if kind.is_measured() { Some(MEASURED_TIME) } else { trials.options.trials.is_none().then_some(USUAL_TIME) };
    let deadline = trials.options.shrink_time.or(usual).map(|time| Instant::now() + time);
    let mut oracle = Against { trials, spec, kind, deadline, work: 0, simplest: false, error: None };
    let minimal = loop {
        let shrunk = spec.shrink(best, &mut oracle);
        best = shrunk.input;
        if !shrunk.settled {
            break Minimal::No;
        }
        match oracle.search_below(&best) {
            Ok(smaller) => best = smaller,
            Err(minimal) => break minimal,
        }
    };
    match oracle.error {
        None | Some(Error::Interrupted) => Ok(Smallest {
            case: Case { shape: start.case.shape, ..Case::of(spec, best, &start.case.label) },
            minimal,
            simplest: oracle.simplest,
        }),
        Some(error) => Err(error),
    }
}

impl Against<'_> {
    fn fails(&self, (input, text): &(Input, Vec<u8>)) -> Result<bool, Error> {
        let case = Case::written(Blob::from_bytes(text.clone()), Some(input.clone()), "");
        if let Some(kind) = self.trials.recall(&case).filter(|_| !self.trials.is_withheld(&case)) {
            return Ok(kind == *self.kind);
        }
        if self.trials.is_withheld(&case) || self.trials.setup.inputs.objection(&case.text)?.is_some() {
            return Ok(false);
        }
        let limits = &self.trials.setup.problem.limits;
        if self.kind.is_measured() && text.len() > 2000 && !self.trials.setup.test_runner.is_interactive() {
            // Only a clear excess counts, or the result would pass as often as it failed.
            let run = self.trials.program.run(&Invocation::reading(&case.text), limits, Mode::Fairly)?;
            return Ok(run.failure == Some(self.kind.0)
                && !run.borderline
                && matches!(run.ending, judge_engine::Ending::Killed(_) | judge_engine::Ending::Exited(1..))
                && !self.trials.is_refused(&case)?);
        }
        Ok(Kind::of(&self.trials.quick(case, self.kind.0 != judge_model::Verdict::MLE)?.attempt) == *self.kind)
    }

    /// The first of some inputs that fails. The error is for a spent budget.
    fn first_of(&mut self, mut inputs: impl Iterator<Item = Input>) -> Result<Option<Input>, ()> {
        loop {
            let mut batch: Vec<(Input, Vec<u8>)> =
                inputs.by_ref().take(4 * self.batch()).map(|input| (input.clone(), self.spec.write(&input))).collect();
            match self.first_failing(&batch) {
                Tried::Fails(at) => return Ok(Some(batch.swap_remove(at).0)),
                Tried::NoneFails if batch.is_empty() => return Ok(None),
                Tried::NoneFails => {}
                Tried::Stop => return Err(()),
            }
        }
    }

    /// A smaller failing input, or else what can be said of this one.
    fn search_below(&mut self, best: &Input) -> Result<Input, Minimal> {
        let (spec, values, seed) = (self.spec, best.values(), self.trials.options.seed);
        let hopeless = values > WORTH_SEARCHING;
        // The simplest of the same size is looked for too, so that the result does not depend on the way to it.
        let (mut enumerator, weight, mut count) = (spec.enumerate(), best.weight(), 0);
        let lighter = std::iter::from_fn(|| {
            count += 1;
            let most = if enumerator.is_exhaustive() && !hopeless { PROOF } else { SAMPLE };
            let mut ahead = enumerator.by_ref().take(if count <= most { LOOK_AHEAD } else { 0 });
            ahead
                .find(|input| input.values() > values || input.weight() < weight)
                .filter(|input| input.values() <= values)
        });
        if let Some(smaller) = self.first_of(lighter.fuse()).map_err(|()| Minimal::Local)? {
            return Ok(smaller);
        }
        let complete_below = enumerator.complete_below().min(self.trials.ceiling.answered_below());
        self.simplest = complete_below > values && count <= PROOF;
        if self.simplest {
            return Err(Minimal::Proven);
        }
        let random = |number: u64| match number % 3 {
            0 => spec.mutate(best, seed.wrapping_add(number), true),
            _ => spec
                .generate(
                    &Recipe::random(!seed, number, 0).filling(values.saturating_sub([1, 1, 2, 0][number as usize % 4])),
                )
                .ok(),
        };
        let others =
            (0..if hopeless { 0 } else { 2 * RANDOM }).filter_map(random).filter(|input| input.weight() < weight);
        self.first_of(others).ok().flatten().ok_or(if complete_below >= values {
            Minimal::Proven
        } else {
            Minimal::Local
        })
    }
}

impl Oracle for Against<'_> {
    fn batch(&self) -> usize {
        self.trials.options.workers * if self.kind.is_measured() { 1 } else { 2 }
    }

    fn first_failing(&mut self, candidates: &[(Input, Vec<u8>)]) -> Tried {
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline)
            || self.trials.context().cancel.is_cancelled()
        {
            return Tried::Stop;
        }
        if let Some((input, _)) = candidates.first() {
            self.trials.context().status(format!(
                "shrinking a {}: {} values",
                self.kind.0,
                judge_model::grouped(input.values())
            ));
        }
        let tried = |(at, candidate): (usize, &(Input, Vec<u8>))| {
            self.fails(candidate).map(|fails| fails.then_some(at)).transpose()
        };
        let found = match self.trials.options.workers {
            1 => candidates.iter().enumerate().find_map(tried),
            _ => candidates.par_iter().enumerate().with_max_len(1).find_map_first(tried),
        };
        let found = match found.transpose() {
            Ok(found) => found,
            Err(error) => {
                self.error = Some(error);
                return Tried::Stop;
            }
        };
        // Only what one worker would have tried is counted, so that the budget ends at the same place at any width.
        self.work += candidates[..found.map_or(candidates.len(), |at| at + 1)]
            .iter()
            .map(|(input, _)| input.values().max(TRY))
            .sum::<u64>();
        match found {
            _ if self.deadline.is_none() && self.work > MOST_WORK => Tried::Stop,
            Some(at) => Tried::Fails(at),
            None => Tried::NoneFails,
        }
    }
}
