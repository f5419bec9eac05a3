//! A reference is often a brute force. This learns the sizes above which it cannot answer.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use judge_engine::{Answer, Error, Solver, Undefined, Verdict, lock};
use judge_files::Blob;
use judge_testgen::{Input, Oracle, Recipe, Spec, Tried};

use crate::grouped;

use crate::trials::{Case, Trials};

/// A crash on an input with no more values than this, and no larger numbers, may be a plain bug.
const FEW_VALUES: u128 = 40;
const SMALL_NUMBER: u128 = 1000;
/// A brute force's arrays are seldom shorter than this.
const FIXED_SIZE: usize = 10;
/// A reference that prints nothing for this many more inputs never does.
const SILENT_PROBES: u64 = 40;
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
    /// The same for where it has been seen to fail. Its answers up there are not to be trusted.
    failures: Vec<Vec<u128>>,
    /// The smallest input that was not answered: its measures, its size in words, and why.
    lowest: Option<(Vec<u128>, String, String)>,
    /// The fewest values in any input that went without an answer, and how many did.
    unanswered: Option<u128>,
    passed_over: u64,
    /// For each input on which the two programs differ and the reference's behaviour is undefined, that in words.
    disputes: Vec<String>,
}

impl State {
    fn note_unanswered(&mut self, measures: &[u128]) {
        self.passed_over += 1;
        self.unanswered = Some(self.unanswered.map_or(measures[0], |fewest| fewest.min(measures[0])));
    }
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
            state.note_unanswered(measures);
        }
        excluded
    }

    /// Every input with fewer values than this was answered.
    pub(crate) fn answered_below(&self) -> u64 {
        lock(&self.0).unanswered.map_or(u64::MAX, |fewest| fewest as u64)
    }

    /// Whether the reference has failed on an input that is no larger than this one.
    pub(crate) fn casts_doubt(&self, measures: &[u128]) -> bool {
        lock(&self.0).failures.iter().any(|failure| dominates(measures, failure))
    }

    /// Blames the numbers that are higher than ever before or, if none is, the sizes. Unless the
    /// input is `minimal`, the limit is put part of the way down, so that a few failures find the true one.
    fn lower(&self, spec: Option<&Spec>, measures: &[u128], minimal: bool, size: String, why: &str) {
        let mut state = lock(&self.0);
        let handled = |at: usize| state.handled.get(at).copied().unwrap_or(0);
        let is_size = |at: usize| spec.is_some_and(|spec| spec.is_size_measure(at));
        let (all, is_new) = (0..measures.len(), |at: usize| measures[at] > handled(at));
        let by_value = all.clone().any(|at| at > 0 && !is_size(at) && is_new(at))
            && !all.clone().any(|at| is_size(at) && is_new(at));
        let blamed = |at: usize| match (by_value, all.clone().any(is_size)) {
            (true, _) => at > 0 && is_new(at),
            (false, true) => is_size(at),
            (false, false) => true,
        };
        let failure: Vec<u128> = all.clone().map(|at| if blamed(at) { measures[at] } else { 0 }).collect();
        let lower = |at: usize| match failure[at] {
            measure if minimal || measure == 0 => measure,
            measure if is_new(at) => {
                ((handled(at) as f64 * measure as f64).sqrt() as u128).clamp(handled(at) + 1, measure)
            }
            measure => measure - measure / 4,
        };
        let limit = all.clone().map(lower).collect();
        state.limits.push(limit);
        state.failures.push(failure);
        state.note_unanswered(measures);
        if state.lowest.as_ref().is_none_or(|(lowest, ..)| measures < lowest) {
            state.lowest = Some((measures.into(), size, why.lines().next().unwrap_or_default().into()));
        }
    }

    pub(crate) fn disputes(&self) -> Vec<String> {
        lock(&self.0).disputes.clone()
    }

    pub(crate) fn describe(&self) -> Option<String> {
        let state = lock(&self.0);
        let (_, size, why) = state.lowest.as_ref()?;
        let passed_over = grouped(state.passed_over);
        Some(format!(
            "The reference cannot handle large inputs: it failed on {size} ({}). On {passed_over} inputs of about that size or more, only crashes and limits were looked for. To compare outputs there too, give a reference that can answer them, or a longer --time-limit.",
            why.split(';').next().unwrap_or_default()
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
        self.ceiling.lower(self.spec(), &measures, verdict == Verdict::RE, self.size(&case), &why);
        Ok(None)
    }

    /// Whether a wrong answer may be the reference's own: it has failed on less, or a build of it
    /// with sanitizers overflows or overruns an array here. That then becomes its ceiling.
    pub(crate) fn doubts_reference(&self, case: &Case) -> Result<bool, Error> {
        let measures = self.measures(case);
        if case.answer.is_some() || self.ceiling.casts_doubt(&measures) {
            return Ok(case.answer.is_none());
        }
        let Some(reference) = self.bench.solver.as_ref().and_then(Solver::program) else { return Ok(false) };
        let report = reference.sanitizer_report(&case.text, &self.bench.problem.limits)?;
        let Some(report) = report.filter(|report| report.kind != Undefined::Other) else { return Ok(false) };
        self.ceiling.lower(self.spec(), &measures, true, self.size(case), &format!("sanitizers report {report}"));
        // A brute force with short arrays is right below their size. Anything else is a bug of unknown reach.
        let large =
            self.spec().zip(case.input.as_ref()).is_some_and(|(spec, input)| spec.largest_size(input) >= FIXED_SIZE);
        if report.kind == Undefined::Overflow || !large {
            let does = if report.kind == Undefined::Overflow { "overflows" } else { "overruns an array or a shift" };
            let (name, input) =
                (&reference.source.name, String::from_utf8_lossy(&case.text.head(300)?).trim_end().to_owned());
            lock(&self.ceiling.0).disputes.push(format!(
                "The two programs differ on an input where the reference {name} {does}: {report}. There is no telling which is right. Fix the reference, or keep the search below that with --max. The input:\n{input}"
            ));
        }
        Ok(true)
    }

    /// Fails if a stored answer that the program missed is not the reference's either.
    pub(crate) fn check_stored_answer(&self, case: &Case) -> Result<(), Error> {
        let (Some(solver), Some(_)) = (&self.bench.solver, &case.answer) else { return Ok(()) };
        let test = self.bench.problem.test_of(&case.label, case.text.clone(), case.answer.clone());
        solver
            .disagreement(&test, &self.bench.problem.limits, &self.bench.referee)?
            .map_or(Ok(()), |why| Err(Error::Judge(why)))
    }

    /// Fails if the reference has printed nothing so far, and prints nothing for some more inputs either.
    pub(crate) fn check_reference_speaks(&self) -> Result<(), Error> {
        let Some(solver) = self.bench.solver.as_ref().filter(|_| !self.bench.referee.is_custom()) else {
            return Ok(());
        };
        let has_stored_answer =
            self.bench.problem.tests.iter().any(|test| test.answer.as_ref().is_some_and(|answer| !answer.is_blank()));
        for number in (0..SILENT_PROBES).take_while(|_| !self.reference_spoke.load(Relaxed) && !has_stored_answer) {
            let text = match (&self.bench.inputs.generator, self.spec()) {
                (Some(generator), _) => Some(self.bench.inputs.generate(generator, number)?.0),
                (None, Some(spec)) => spec
                    .generate(&Recipe::random(0, number, spec.least_size() + number))
                    .ok()
                    .map(|input| Case::of(spec, input, "").text),
                (None, None) => None,
            };
            let answer = text.map(|text| self.ask_reference(solver, &text, true)).transpose()?;
            self.reference_spoke.fetch_or(matches!(answer, Some(Answer::Given(answer)) if !answer.is_blank()), Relaxed);
        }
        if self.reference_spoke.load(Relaxed) || has_stored_answer { Ok(()) } else { Err(solver.silence()) }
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
