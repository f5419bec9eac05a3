//! Judges one attempt in short turns, so that a server can share its cores among the students.

use std::sync::Arc;
use std::time::Duration;

use judge_grading::{Job, Keys, Service, run_all};
use judge_model::{Blob, Context, Error, Verdict};
use tempfile::TempDir;

use super::Grading;
use super::unit::Unit;
use crate::{Attempt, Course, Outcome};

/// No test starts once a turn has lasted this long. A right program is mostly done in one, and an endless loop soon gives way.
const TURN: Duration = Duration::from_secs(2);

impl Unit {
    /// Those that are known so far.
    fn verdicts(&self) -> Vec<Verdict> {
        self.results.iter().flatten().map(|result| result.verdict).collect()
    }

    fn is_done(&self) -> bool {
        let is_hopeless = self.untested.is_some() || self.verdicts().contains(&Verdict::JE);
        is_hopeless || self.results.iter().all(Option::is_some) && self.checks.iter().all(Option::is_some)
    }
}

impl Grading<'_> {
    fn perform(&self, unit: &mut Unit, job: Job) -> Result<(), Error> {
        let order = job.order.clone();
        run_all(self.service, vec![job], self.context, |_, result| self.absorb(unit, &order, result))
    }

    /// Runs some tests or, after the last of those, the checks. It says whether that was all.
    fn take_turn(&self, unit: &mut Unit) -> Result<bool, Error> {
        if unit.is_done() {
            return Ok(true);
        }
        let Some(mut job) = self.job(unit) else { return Ok(true) };
        let is_last = job.order.tests.is_empty();
        if !is_last {
            job.order.checks.clear();
        }
        job.order.turn = Some(TURN);
        job.order.search_failing = None;
        self.perform(unit, job)?;
        Ok(is_last || unit.is_done())
    }
}

/// An attempt that is being judged.
pub struct Progress {
    /// The course that started it, and that must finish it.
    pub course: Arc<Course>,
    attempt: Attempt,
    problem: usize,
    /// Or the verdict for what is no program, and why.
    unit: Result<Unit, (Verdict, String)>,
    _unpacked: Option<TempDir>,
}

impl Course {
    fn grading<'a>(&'a self, service: &'a dyn Service, context: &'a Context) -> Grading<'a> {
        Grading { course: self, service, context, names_workers: true }
    }

    /// It starts with the results that are stored for the same program and tests.
    pub fn start(self: &Arc<Self>, attempt: Attempt, problem: usize, service: &dyn Service) -> Result<Progress, Error> {
        let (source, _unpacked) = self.source_of(&attempt, problem)?;
        let unit = match source {
            Ok(source) => {
                let key = Keys::program(&self.engine, &self.assignments[problem].problem, &source)?;
                Ok(self.grading(service, &self.engine.context).recall(problem, key, &source)?)
            }
            Err(refusal) => Err(refusal),
        };
        Ok(Progress { course: Arc::clone(self), attempt, problem, unit, _unpacked })
    }

    fn keep(&self, attempt: &Attempt, problem: usize, outcome: &Outcome) -> Result<(), Error> {
        self.ledger.write_results(|tables| tables.keep_outcome(&attempt.program, &self.bases[problem].edition, outcome))
    }

    /// Stores a `JE`, for an attempt that could not be judged.
    pub fn give_up(&self, attempt: &Attempt, problem: usize, service: &dyn Service, why: &Error) -> Result<(), Error> {
        let refusal = (Verdict::JE, why.to_string());
        self.keep(
            attempt,
            problem,
            &self.grading(service, &self.engine.context).outcome(attempt, problem, Err(&refusal))?,
        )
    }

    /// The place of an attempt's problem, unless that has gone.
    pub fn judgeable(&self, attempt: &Attempt) -> Option<usize> {
        self.column_of(&attempt.problem).filter(|at| self.columns[*at].absence().is_none())
    }

    /// Whether a search might add a counterexample to an outcome.
    pub fn can_search(&self, problem: usize, outcome: &Outcome) -> bool {
        let has_failed = !matches!(outcome.judged.verdict, Verdict::AC | Verdict::CE | Verdict::JE);
        has_failed && !outcome.is_searched && self.bases[problem].search_keys.failing.is_some()
    }
}

impl Progress {
    /// Those of the tests so far.
    pub fn verdicts(&self) -> Vec<Verdict> {
        self.unit.as_ref().map(Unit::verdicts).unwrap_or_default()
    }

    /// Judges for a few seconds. The last turn stores the outcome, and gives it.
    pub fn take_turn(&mut self, service: &dyn Service, context: &Context) -> Result<Option<Outcome>, Error> {
        let grading = self.course.grading(service, context);
        if let Ok(unit) = &mut self.unit
            && !grading.take_turn(unit)?
        {
            return Ok(None);
        }
        let outcome = grading.outcome(&self.attempt, self.problem, self.unit.as_ref())?;
        if let Some(grammar) = self.unit.as_ref().ok().and_then(|unit| unit.source.language.grammar()) {
            let as_kept = |(name, text): &(String, String)| (name.clone(), Blob::from_bytes(text.clone().into_bytes()));
            crate::similarity::prepare(
                &self.course.engine,
                grammar,
                &Vec::from_iter(outcome.files.iter().map(as_kept)),
            );
        }
        self.course.keep(&self.attempt, self.problem, &outcome).map(|()| Some(outcome))
    }

    /// Adds a counterexample to the attempt's outcome, if one is found. No test is run again.
    pub fn search(self, service: &dyn Service, context: &Context) -> Result<(), Error> {
        let course = &self.course;
        let edition = &course.bases[self.problem].edition;
        let outcome = course.ledger.read(|tables| tables.outcome(&self.attempt.program, edition))?;
        let Some(mut outcome) = outcome else { return Ok(()) };
        let Ok(mut unit) = self.unit else { return Ok(()) };
        let grading = course.grading(service, context);
        unit.results = outcome.judged.tests.iter().cloned().map(Some).collect();
        if let Some(mut job) = grading.job(&unit).filter(|job| job.order.search_failing.is_some()) {
            job.order.checks.clear();
            grading.perform(&mut unit, job)?;
        }
        outcome.counterexample = unit.searches.failing.found().cloned();
        outcome.is_searched = true;
        course.keep(&self.attempt, self.problem, &outcome)
    }
}
