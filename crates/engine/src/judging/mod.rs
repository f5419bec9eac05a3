//! Runs one submission on tests.
//!
//! The [`test_runner`] makes a [`checked_run`] of each, by a comparison, a checker or an interactor. [`conclusion`] and
//! [`scoring`] then sum their results up.

pub(crate) mod cases;
pub(crate) mod checked_run;
pub(crate) mod checker_runner;
mod code_checks;
pub(crate) mod conclusion;
mod dialogue;
pub(crate) mod scoring;
pub(crate) mod test_runner;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use judge_model::{Context, Error, EventKind, Hint, Limits, TestResult, Tested, Verdict, catch_fault, lock};
use judge_problem::{Problem, Test};
use rayon::prelude::*;

use crate::{Built, CheckedRun, Engine, Extent, Prepared, Program, Source, TestRunner};

/// How much of what a submission prints is kept as evidence for hints, besides its first failure of each kind.
const KEPT_OUTPUT: usize = 2 << 20;

/// Finds hints for one failure of a program, given all the checked runs made with it.
pub type Adviser = fn(&Program, &Problem, &CheckedRun, &[CheckedRun]) -> Result<Vec<Hint>, Error>;

/// How submissions to one problem are run.
pub struct Judging {
    engine: Engine,
    problem: Problem,
    advise: Option<Adviser>,
    test_runner: Prepared<TestRunner>,
}

/// When the remaining tests are skipped. They always are after a `JE`.
#[derive(Clone, Copy)]
pub enum Stop {
    Never,
    AtFirstFailure,
    AfterTimeouts(usize),
    /// Once the tests have taken this long. At least one is run.
    After(Duration),
}

/// A test that has been run.
struct Finished {
    /// Its place among the tests.
    at: usize,
    checked_run: CheckedRun,
    result: TestResult,
}

impl Judging {
    /// The problem's checker is built in `engine`'s context, and outlives any one submission's.
    pub fn new(engine: &Engine, problem: &Problem, advise: Option<Adviser>) -> Self {
        Self { engine: engine.clone(), problem: problem.clone(), advise, test_runner: Prepared::default() }
    }

    pub(crate) fn problem(&self) -> &Problem {
        &self.problem
    }

    pub fn test_runner(&self) -> Result<Arc<TestRunner>, Error> {
        self.test_runner.get(|| TestRunner::new(&self.engine, &self.problem))
    }

    /// The judge's own failures come back as [`Tested::Fault`], not as errors. Each test gives `context` an event.
    /// `then` is given the program and its checked runs, if it could be built.
    pub fn test(
        &self,
        context: &Context,
        source: &Source,
        tests: &[Test],
        stop: Stop,
        then: impl FnOnce(&Program, &[CheckedRun]) -> Result<(), Error>,
    ) -> Result<Tested, Error> {
        let build_and_run = || match self.engine.in_context(context.clone()).build_for(&self.problem, source)? {
            Built::Rejected(error) => {
                for test in tests {
                    context.emit(EventKind::TestSkipped { name: test.name.clone() });
                }
                Ok(Tested::Rejected(error))
            }
            Built::Program(program) => {
                let (checked_runs, results) = self.examine(&program, tests, stop)?;
                then(&program, &checked_runs).map(|()| Tested::Ran(results))
            }
        };
        Ok(catch_fault(build_and_run())?.unwrap_or_else(Tested::Fault))
    }

    fn examine(
        &self,
        program: &Program,
        tests: &[Test],
        stop: Stop,
    ) -> Result<(Vec<CheckedRun>, Vec<TestResult>), Error> {
        let problem = &self.problem;
        let mut secret = problem.folder.iter().map(AsRef::as_ref).chain([self.engine.cache.root()]);
        secret.try_for_each(|folder| self.engine.toolchains.check_hidden(folder))?;
        let (checked_runs, mut results): (Vec<CheckedRun>, Vec<TestResult>) =
            self.run_tests(program, tests, stop)?.into_iter().map(|test| (test.checked_run, test.result)).unzip();
        let silent = |checked_run: &CheckedRun| checked_run.verdict == Verdict::WA && checked_run.run.output.is_empty();
        if !checked_runs.is_empty()
            && program.examination.is_none()
            && checked_runs.iter().all(|checked_run| checked_run.run.failure.is_some() || silent(checked_run))
        {
            // A runtime that cannot start looks just like this.
            let patient = Limits { time: problem.limits.time.max(Limits::default().time), ..problem.limits };
            program.engine.hello(&program.source.language, &problem.rules, &patient)?;
        }
        TestResult::keep_first_evidence(&mut results);
        for (checked_run, result) in checked_runs.iter().zip(&mut results).filter(|(_, result)| result.input.is_some())
        {
            if let Some(examination) = &program.examination {
                result.hints = examination.hints(checked_run);
                continue;
            }
            let Some(advise) = self.advise else { break };
            let what = format!("the hints for {}", program.source.name);
            let hints = program.engine.context.extra(&what, || advise(program, problem, checked_run, &checked_runs))?;
            result.hints = hints.unwrap_or_default();
        }
        Ok((checked_runs, results))
    }

    fn run_tests(&self, program: &Program, tests: &[Test], stop: Stop) -> Result<Vec<Finished>, Error> {
        let test_runner = self.test_runner()?;
        let last = AtomicUsize::new(usize::MAX);
        let timeouts = AtomicUsize::new(0);
        let kept = AtomicUsize::new(0);
        let firsts = Mutex::new(BTreeMap::<Verdict, usize>::new());
        let started = Instant::now();
        let run_test = |(at, test): (usize, &Test)| {
            if at > last.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let usual = self.problem.limits;
            let limits = Limits { time: test.arguments.time_limit.unwrap_or(usual.time), ..usual };
            let mut checked_run = test_runner.try_fairly(program, test, &limits)?;
            let is_next_known = || {
                program
                    .examination
                    .as_ref()
                    .zip(tests.get(at + 1))
                    .is_some_and(|(examination, next)| examination.has_run(next))
            };
            // Of those with its verdict that have ended so far. One that is displaced has had its evidence kept in vain.
            let is_first =
                *lock(&firsts).entry(checked_run.verdict).and_modify(|first| *first = at.min(*first)).or_insert(at)
                    == at;
            let extent = if checked_run.verdict != Verdict::AC && is_first { Extent::Full } else { Extent::Brief };
            let result = checked_run.result(extent)?;
            let size = checked_run.run.output.len() as usize + checked_run.run.stderr.len();
            if !is_first && kept.fetch_add(size, Ordering::Relaxed) + size > KEPT_OUTPUT {
                checked_run.run.output = checked_run.run.output.forgotten()?;
                checked_run.run.stderr = String::new();
            }
            let is_last = match (checked_run.verdict, stop) {
                (Verdict::TLE, Stop::AfterTimeouts(most)) => timeouts.fetch_add(1, Ordering::Relaxed) + 1 >= most,
                (verdict, Stop::AtFirstFailure) => verdict != Verdict::AC,
                (_, Stop::After(time)) if started.elapsed() >= time && !is_next_known() => true,
                (verdict, _) => verdict == Verdict::JE,
            };
            if is_last {
                last.fetch_min(at, Ordering::Relaxed);
            }
            program.engine.context.emit(EventKind::TestFinished(result.clone().into()));
            Ok(Some(Finished { at, checked_run, result }))
        };
        let done: Result<Vec<_>, Error> = match &program.examination {
            // One process runs many of its tests, so other threads would only wait for that.
            Some(examination) if tests.iter().any(|test| test.arguments.unit_test.is_some()) => {
                examination.keep_only(tests);
                tests.iter().enumerate().map(run_test).collect()
            }
            // The bridge hands the tests out in order.
            _ => tests.iter().enumerate().par_bridge().map(run_test).collect(),
        };
        let mut done: Vec<_> =
            done?.into_iter().flatten().filter(|test| test.at <= last.load(Ordering::Relaxed)).collect();
        done.sort_by_key(|test| test.at);
        Ok(done)
    }
}
