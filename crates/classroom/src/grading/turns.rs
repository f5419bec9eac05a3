//! Judges one attempt in short turns, so that a server can share its cores among the students.

use std::sync::Arc;
use std::time::Duration;

use judge_engine::Source;
use judge_grading::{Job, Keys, run_all};
use judge_model::{Counterexample, Error, Grade, TestResult, Verdict};

use super::{Entry, Grading, Setting, Unit, absorb};

/// No test starts once a turn has lasted this long.
const TURN: Duration = Duration::from_secs(2);

impl Unit {
    /// Those that are known so far.
    pub(crate) fn verdicts(&self) -> Vec<Verdict> {
        self.results.iter().flatten().map(|result| result.verdict).collect()
    }

    fn is_hopeless(&self) -> bool {
        self.untested.is_some() || self.verdicts().contains(&Verdict::JE)
    }
}

impl Grading<'_> {
    pub(crate) fn start(&self, assignment: usize, setting: &Setting, source: &Source) -> Result<Unit, Error> {
        let key = Keys::program(self.engine, &self.assignments[assignment].problem, source)?;
        self.recall(assignment, setting, key, source)
    }

    fn perform(&self, unit: &mut Unit, setting: &Setting, job: Job) -> Result<(), Error> {
        let order = job.order.clone();
        run_all(self.service, vec![job], &self.engine.context, |_, result| {
            absorb(self.store, unit, setting, &order, result)
        })
    }

    /// Runs some tests or, after the last of those, the checks. It says whether that was all.
    pub(crate) fn take_turn(&self, unit: &mut Unit, setting: &Setting) -> Result<bool, Error> {
        let is_done = |unit: &Unit| {
            unit.is_hopeless() || unit.results.iter().all(Option::is_some) && unit.checks.iter().all(Option::is_some)
        };
        let Some(mut job) = self.job(unit, setting).filter(|_| !is_done(unit)) else { return Ok(true) };
        let is_last = job.order.tests.is_empty();
        job.order.checks.retain(|_| is_last);
        (job.order.turn, job.order.search_failing) = (Some(TURN), None);
        self.perform(unit, setting, job)?;
        Ok(is_last || is_done(unit))
    }

    /// Gives a grade that has its submission the results and the checks.
    pub(crate) fn finish(&self, unit: &Unit, grade: &mut Grade) -> Result<(), Error> {
        let entry = Entry { student: "", assignment: unit.assignment, grade, unit: Some(0) };
        self.conclude(vec![entry], std::slice::from_ref(unit))
    }

    /// For a program whose `results` are settled. No test is run again.
    pub(crate) fn search(
        &self,
        mut unit: Unit,
        setting: &Setting,
        results: &[TestResult],
    ) -> Result<Option<Arc<Counterexample>>, Error> {
        unit.results = results.iter().cloned().map(Some).collect();
        if let Some(mut job) = self.job(&unit, setting).filter(|job| job.order.search_failing.is_some()) {
            job.order.checks.clear();
            self.perform(&mut unit, setting, job)?;
        }
        Ok(unit.searches[0].take().flatten())
    }
}
