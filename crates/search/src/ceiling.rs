//! A reference is often a brute force. This learns the sizes above which it cannot answer.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use judge_engine::{Answer, Error, Solver, Verdict, lock};
use judge_files::Blob;
use judge_testgen::{Input, Oracle, Recipe, Tried};

use crate::grouped;
use crate::trials::{Case, Trials};

/// A crash on an input with no more values than this, and no larger numbers, may be a plain bug.
const FEW_VALUES: u128 = 40;
const SMALL_NUMBER: u128 = 1000;
const SHRINK_TIME: Duration = Duration::from_secs(2);

/// Measures are those of [`Spec::measures`](judge_testgen::Spec::measures).
#[derive(Default)]
pub(crate) struct Ceiling(Mutex<State>);

#[derive(Default)]
struct State {
    /// The most of each measure in any input that was answered.
    handled: Vec<u128>,
    /// An input at or above one of these in every measure is not asked about.
    limits: Vec<Vec<u128>>,
    /// The smallest input that was not answered: its number of values, its size in words, and why.
    lowest: Option<(u128, String, String)>,
    /// The fewest values in any input that went without an answer.
    unanswered: Option<u128>,
}

fn dominates(a: &[u128], b: &[u128]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a >= b)
}

impl Ceiling {
    pub(crate) fn note_handled(&self, measures: &[u128]) {
        let handled = &mut lock(&self.0).handled;
        handled.resize(measures.len(), 0);
        handled.iter_mut().zip(measures).for_each(|(most, measure)| *most = (*most).max(*measure));
    }

    pub(crate) fn excludes(&self, measures: &[u128]) -> bool {
        let mut state = lock(&self.0);
        let excluded = state.limits.iter().any(|limit| dominates(measures, limit));
        if excluded {
            state.unanswered = Some(state.unanswered.map_or(measures[0], |fewest| fewest.min(measures[0])));
        }
        excluded
    }

    /// Every input with fewer values than this was answered.
    pub(crate) fn answered_below(&self) -> u64 {
        lock(&self.0).unanswered.map_or(u64::MAX, |fewest| fewest as u64)
    }

    /// Blames the measures that are higher than ever before. The limit is put half-way down to what
    /// was handled, so that a few failures find the true one.
    fn lower(&self, measures: &[u128], exact: bool, size: String, why: &str) {
        let mut state = lock(&self.0);
        let handled = |at: usize| state.handled.get(at).copied().unwrap_or(0);
        let between = |at: usize| {
            if exact {
                measures[at]
            } else {
                ((handled(at) as f64 * measures[at] as f64).sqrt() as u128).clamp(handled(at) + 1, measures[at])
            }
        };
        let mut limit: Vec<u128> =
            (0..measures.len()).map(|at| if measures[at] > handled(at) { between(at) } else { 0 }).collect();
        if limit.iter().all(|measure| *measure == 0) {
            limit = measures.iter().map(|measure| if exact { *measure } else { measure - measure / 4 }).collect();
        }
        state.limits.push(limit);
        state.unanswered = Some(state.unanswered.map_or(measures[0], |fewest| fewest.min(measures[0])));
        if state.lowest.as_ref().is_none_or(|(values, ..)| measures[0] < *values) {
            state.lowest = Some((measures[0], size, why.lines().next().unwrap_or_default().into()));
        }
    }

    pub(crate) fn describe(&self) -> Option<String> {
        let state = lock(&self.0);
        let ((_, size, why), most) = (state.lowest.as_ref()?, state.handled.first()?);
        Some(format!(
            "The reference has a ceiling: it answered inputs of up to {} values, but on {size} it {}. Above that, only crashes and limits were looked for.",
            grouped(*most as u64),
            why.replace("stopped after", "was stopped after")
                .split(';')
                .next()
                .unwrap_or_default()
                .trim_start_matches("it ")
        ))
    }
}

/// Shrinks an input on which the reference crashes.
struct Crashes<'a> {
    trials: &'a Trials<'a>,
    solver: &'a Solver<'a>,
    deadline: Instant,
    why: String,
}

impl Crashes<'_> {
    fn crashes(&mut self, text: &Blob) -> Result<bool, Error> {
        if self.trials.bench.inputs.objection(text)?.is_some() {
            return Ok(false);
        }
        let Answer::Failed(Verdict::RE, why) = self.trials.ask_reference(self.solver, text, true)? else {
            return Ok(false);
        };
        self.why = why;
        Ok(true)
    }
}

impl Oracle for Crashes<'_> {
    fn batch(&self) -> usize {
        1
    }

    fn first_failing(&mut self, candidates: &[(Input, Vec<u8>)]) -> Tried {
        match candidates.first().map(|(_, text)| self.crashes(&Blob::from_bytes(text.clone()))) {
            Some(Ok(true)) => Tried::Fails(0),
            None | Some(Ok(false)) if Instant::now() < self.deadline => Tried::NoneFails,
            _ => Tried::Stop,
        }
    }
}

impl Trials<'_> {
    /// Decides between a ceiling and a broken reference, which is `JE`.
    pub(crate) fn reference_failed(
        &self,
        solver: &Solver<'_>,
        case: &Case,
        verdict: Verdict,
        why: &str,
    ) -> Result<Option<Blob>, Error> {
        let (mut case, mut why) = (case.clone(), why.to_owned());
        if let (Verdict::RE, Some(spec), Some(input)) = (verdict, self.spec(), &case.input) {
            let mut oracle = Crashes { trials: self, solver, deadline: Instant::now() + SHRINK_TIME, why };
            case = Case::of(spec, spec.shrink(input.clone(), &mut oracle).input, "");
            why = oracle.why;
        }
        let measures = self.measures(&case);
        let broken = match verdict {
            Verdict::RE => self.handles_as_much(solver, &case, &measures)?,
            _ => false,
        };
        if broken || !self.handles_less(solver, &measures)? {
            // It may only be slow to start.
            return match solver.answer(&case.text, &self.bench.problem.limits, None)? {
                Answer::Given(answer) if verdict != Verdict::RE => Ok(Some(answer)),
                _ => Err(solver.failure(&self.size(&case), &case.text, &why)),
            };
        }
        self.ceiling.lower(&measures, verdict == Verdict::RE, self.size(&case), &why);
        Ok(None)
    }

    /// Whether the reference answers some smaller input: one so far, or else the smallest of all.
    fn handles_less(&self, solver: &Solver<'_>, measures: &[u128]) -> Result<bool, Error> {
        let Some((spec, smallest)) = self.spec().and_then(|spec| Some((spec, spec.enumerate().next()?))) else {
            return Ok(lock(&self.ceiling.0).handled.first().is_some_and(|most| *most < measures[0]));
        };
        let smallest = Case::of(spec, smallest, "");
        if dominates(&self.measures(&smallest), measures) {
            return Ok(false);
        }
        if lock(&self.ceiling.0).handled.is_empty()
            && matches!(self.ask_reference(solver, &smallest.text, false)?, Answer::Given(_))
        {
            self.ceiling.note_handled(&self.measures(&smallest));
        }
        Ok(!lock(&self.ceiling.0).handled.is_empty())
    }

    /// Whether a small input's crash cannot be put down to its size, because as large a one is answered.
    fn handles_as_much(&self, solver: &Solver<'_>, case: &Case, measures: &[u128]) -> Result<bool, Error> {
        let (Some(spec), Some(input)) = (self.spec(), &case.input) else {
            return Ok(dominates(&lock(&self.ceiling.0).handled, measures));
        };
        if measures[0] > FEW_VALUES || measures.iter().any(|measure| *measure > SMALL_NUMBER) {
            return Ok(false);
        }
        let siblings = (0..20).filter_map(|seed| spec.mutate(input, seed, false));
        let larger = (0..20).filter_map(|number| {
            spec.generate(&Recipe::random(0, number, 0).filling(input.values() + 1 + number / 4)).ok()
        });
        for other in siblings
            .chain(larger)
            .map(|input| Case::of(spec, input, ""))
            .filter(|other| dominates(&self.measures(other), measures))
        {
            if self.bench.inputs.objection(&other.text)?.is_none()
                && matches!(self.ask_reference(solver, &other.text, true)?, Answer::Given(_))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
