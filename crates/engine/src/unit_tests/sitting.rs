//! Runs one build's tests in as few processes as it can, so that a hang or a crash costs only the test that has it.
//!
//! A process has the limits of one test. If it dies in a test that was not its first, that test starts the next process.
//! So a test fails at a limit only where it would have in a process of its own.

use std::collections::{BTreeSet, HashMap};

use judge_languages::first_match;
use judge_languages::testing::{ListedTest, Outcome, Progress, Report, Status, Work};
use judge_model::{Blob, Error, Limits, Verdict, catch_fault};

use super::TestBed;
use super::building::TestBuild;
use crate::Run;
use crate::running::admission::Sharing;

const TIMED_OUT: &str = r"(?i)timed out|exceeded timeout|^timeout\b";

/// Their names go on a command line, which has room for about twice this many bytes.
const MOST_BYTES_OF_NAMES: usize = 48 << 10;

/// How a test has ended. Its run has a failure only if the process died in it.
#[derive(Clone)]
pub(super) struct Ended {
    pub(super) outcome: Outcome,
    pub(super) run: Run,
}

impl Ended {
    pub(super) fn lacks_memory(&self) -> bool {
        self.run.failure == Some(Verdict::MLE)
            || self.outcome.exception.as_deref().is_some_and(|name| name.contains("Memory"))
    }
}

pub(super) struct Sitting {
    pub(super) build: TestBuild,
    /// The tests that may be asked for, in their framework's order.
    tests: Vec<ListedTest>,
    /// The places among them at which a new process must start.
    breaks: BTreeSet<usize>,
    ended: HashMap<String, Ended>,
    /// Those that `ended` is for.
    limits: Option<Limits>,
}

impl Sitting {
    pub(super) fn new(build: TestBuild) -> Self {
        let tests = build.bed.survey.counted().cloned().collect();
        Self { build, tests, breaks: BTreeSet::new(), ended: HashMap::new(), limits: None }
    }

    /// On the starter alone, if that builds and has all that the tests use.
    pub(super) fn on_starter(bed: &TestBed) -> Result<Option<Self>, Error> {
        let built = catch_fault(bed.build(Work::clone(&bed.starter)))?.ok().and_then(Result::ok);
        Ok(built.filter(|build| build.assembled.missing.is_empty()).map(Self::new))
    }

    /// No others will be asked for.
    pub(super) fn keep_only(&mut self, is_wanted: impl Fn(&ListedTest) -> bool) {
        self.tests.retain(is_wanted);
        self.breaks.clear();
    }

    pub(super) fn has_ended(&self, id: &str) -> bool {
        self.ended.contains_key(id)
    }

    pub(super) fn ended(&mut self, id: &str, limits: &Limits) -> Result<Ended, Error> {
        if self.limits.replace(*limits) != Some(*limits) {
            self.ended.clear();
        }
        let Some(place) = self.tests.iter().position(|test| test.id == id) else {
            return Err(Error::problem(format!("the unit tests have none called {id}")));
        };
        if let Some(message) = self.build.assembled.rejections.get(&self.tests[place].group) {
            let outcome = Outcome {
                status: Status::Crashed,
                message: format!("it does not compile with these tests\n{message}"),
                ..Outcome::default()
            };
            return Ok(Ended { outcome, run: Run::of_output(Blob::empty()) });
        }
        while !self.has_ended(id) {
            let batch = self.batch_around(place);
            let tests = Vec::from_iter(batch.iter().map(|at| &self.tests[*at]));
            let (mut run, mut report) = self.build.run_batch(&tests, limits, Sharing::Together)?;
            // A framework's own time-outs go by the clock, which also runs while a process waits for a core.
            if run.was_kept_waiting()
                && report.outcomes.values().any(|outcome| first_match(TIMED_OUT, &outcome.message).is_some())
            {
                (run, report) = self.build.run_batch(&tests, limits, Sharing::Alone)?;
            }
            self.absorb(&batch, &run, report)?;
        }
        Ok(self.ended[id].clone())
    }

    /// Whether no more than some of its tests fail. It runs no more of them than it takes to tell.
    pub(super) fn fails_at_most(&mut self, most: usize, limits: &Limits) -> Result<bool, Error> {
        let mut failures = 0;
        for test in self.tests.clone() {
            let status = self.ended(&test.id, limits)?.outcome.status;
            failures += usize::from(!matches!(status, Status::Passed | Status::Skipped));
            if failures > most {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Of those that have ended.
    pub(super) fn skips_none(&self) -> bool {
        self.ended.values().all(|ended| ended.outcome.status != Status::Skipped)
    }

    /// The places of the tests that are left of one's group, between the breaks on either side of it.
    fn batch_around(&self, place: usize) -> Vec<usize> {
        let start = self.breaks.range(..=place).next_back().copied().unwrap_or(0);
        let end = self.breaks.range(place + 1..).next().copied().unwrap_or(self.tests.len());
        let is_left =
            |at: &usize| self.tests[*at].group == self.tests[place].group && !self.has_ended(&self.tests[*at].id);
        let mut size = 0;
        let fits = |at: &usize| {
            let fits = size < MOST_BYTES_OF_NAMES;
            size += self.tests[*at].id.len();
            fits
        };
        (start..end).filter(is_left).take_while(fits).collect()
    }

    /// Each call ends a test, or adds a break.
    fn absorb(&mut self, batch: &[usize], run: &Run, mut report: Report) -> Result<(), Error> {
        let share = report.outcomes.len().max(1) as u32;
        let well = Run {
            failure: None,
            exception: None,
            stderr: String::new(),
            cpu: run.cpu / share,
            wall: run.wall / share,
            ..run.clone()
        };
        let mut left = Vec::new();
        for at in batch {
            let id = &self.tests[*at].id;
            match report.outcomes.remove(id) {
                Some(outcome) => drop(self.ended.insert(id.clone(), Ended { outcome, run: well.clone() })),
                None => left.push(*at),
            }
        }
        let among_left = |is_meant: &dyn Fn(&str) -> bool| {
            Vec::from_iter(left.iter().copied().filter(|at| is_meant(&self.tests[*at].id)))
        };
        let (culprits, had_others) = match &report.progress {
            _ if left.is_empty() => return Ok(()),
            Progress::NotStarted => {
                let said = format!("{}\n{}", run.detail(), run.stderr);
                return Err(Error::problem(format!(
                    "the test framework cannot start. Check the problem's limits, and the project: {}",
                    said.trim()
                )));
            }
            Progress::Done => {
                let message = "its framework does not find this test with this submission. If which tests there are depends on the code, give the problem a reference";
                let outcome = Outcome { status: Status::Broken, message: message.into(), ..Outcome::default() };
                self.end_all(&left, &Ended { outcome, run: well });
                return Ok(());
            }
            Progress::Loading(file) => (among_left(&|id| id.starts_with(file)), report.started > 0),
            Progress::Running(running) => (among_left(&|id| id == running), report.started > 1),
        };
        match culprits[..] {
            // It died between two tests.
            [] if left.len() < batch.len() => {}
            [first, .., last] | [first @ last] if had_others && batch.len() > culprits.len() => {
                // A framework may keep an order of its own, in which the first of a batch comes late.
                let is_new = self.breaks.insert(first) && first != batch[0]
                    || left.len() < batch.len()
                    || self.breaks.insert(last + 1);
                if !is_new {
                    self.end_all(&culprits, &died(run));
                }
            }
            // Its framework does not say in which, so each half gets a process.
            [] if left.len() > 1 && matches!(report.progress, Progress::Running(_)) => {
                self.breaks.extend([left[left.len() / 2]])
            }
            [] => self.end_all(&left, &died(run)),
            _ => self.end_all(&culprits, &died(run)),
        }
        Ok(())
    }

    fn end_all(&mut self, places: &[usize], ended: &Ended) {
        self.ended.extend(places.iter().map(|at| (self.tests[*at].id.clone(), ended.clone())));
    }
}

fn died(run: &Run) -> Ended {
    let run = match run.failure {
        Some(_) => run.clone(),
        None => run.clone().failing(Verdict::RE, "it ended before the test had a result".into()),
    };
    let outcome = Outcome {
        status: Status::Crashed,
        message: run.detail(),
        trace: run.stderr.clone(),
        exception: run.exception.clone(),
        ..Outcome::default()
    };
    Ended { outcome, run }
}
