//! Runs one submission on tests.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use judge_model::{Context, Error, EventKind, Hint, Limits, TestResult, Tested, Verdict, catch_fault, lock};
use judge_problem::{Problem, Test};
use rayon::prelude::*;

use crate::{Attempt, Built, Engine, Prepared, Program, Source, TestRunner};

/// How much of what a submission prints is kept as evidence for hints, besides its first failure of each kind.
const KEPT_OUTPUT: usize = 2 << 20;

/// Finds hints for one failure of a program, given all the attempts made with it.
pub type Adviser = fn(&Program, &Problem, &Attempt, &[Attempt]) -> Result<Vec<Hint>, Error>;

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
    /// `then` is given the program and its attempts, if it could be built.
    pub fn test(
        &self,
        context: &Context,
        source: &Source,
        tests: &[Test],
        stop: Stop,
        then: impl FnOnce(&Program, &[Attempt]) -> Result<(), Error>,
    ) -> Result<Tested, Error> {
        let attempt = || match self.engine.in_context(context.clone()).build_for(&self.problem, source)? {
            Built::Rejected(error) => {
                tests.iter().for_each(|test| context.emit(EventKind::TestSkipped { name: test.name.clone() }));
                Ok(Tested::Rejected(error))
            }
            Built::Program(program) => {
                let (attempts, results) = self.examine(&program, tests, stop)?;
                then(&program, &attempts).map(|()| Tested::Ran(results))
            }
        };
        Ok(catch_fault(attempt())?.unwrap_or_else(Tested::Fault))
    }

    fn examine(&self, program: &Program, tests: &[Test], stop: Stop) -> Result<(Vec<Attempt>, Vec<TestResult>), Error> {
        let problem = &self.problem;
        let mut secret = problem.folder.iter().map(AsRef::as_ref).chain([self.engine.cache.root()]);
        secret.try_for_each(|folder| self.engine.toolchains.check_hidden(folder))?;
        let (attempts, mut results): (Vec<Attempt>, Vec<TestResult>) =
            self.run_tests(program, tests, stop)?.into_iter().unzip();
        let silent = |attempt: &Attempt| attempt.verdict == Verdict::WA && attempt.run.output.is_empty();
        if !attempts.is_empty() && attempts.iter().all(|attempt| attempt.run.failure.is_some() || silent(attempt)) {
            // A runtime that cannot start looks just like this.
            let patient = Limits { time: problem.limits.time.max(Limits::default().time), ..problem.limits };
            program.engine.hello(&program.source.language, &problem.rules, &patient)?;
        }
        TestResult::keep_first_evidence(&mut results);
        for (attempt, result) in attempts.iter().zip(&mut results).filter(|(_, result)| result.input.is_some()) {
            let Some(advise) = self.advise else { break };
            let what = format!("the hints for {}", program.source.name);
            let hints = program.engine.context.extra(&what, || advise(program, problem, attempt, &attempts))?;
            result.hints = hints.unwrap_or_default();
        }
        Ok((attempts, results))
    }

    fn run_tests(&self, program: &Program, tests: &[Test], stop: Stop) -> Result<Vec<(Attempt, TestResult)>, Error> {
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
            let mut attempt = test_runner.try_fairly(program, test, &self.problem.limits)?;
            // Of those with its verdict that have ended so far. One that is displaced has had its evidence kept in vain.
            let is_first =
                *lock(&firsts).entry(attempt.verdict).and_modify(|first| *first = at.min(*first)).or_insert(at) == at;
            let result = attempt.result(attempt.verdict != Verdict::AC && is_first)?;
            let size = attempt.run.output.len() as usize + attempt.run.stderr.len();
            if !is_first && kept.fetch_add(size, Ordering::Relaxed) + size > KEPT_OUTPUT {
                attempt.run.output = attempt.run.output.forgotten()?;
                attempt.run.stderr = String::new();
            }
            let is_last = match (attempt.verdict, stop) {
                (Verdict::TLE, Stop::AfterTimeouts(most)) => timeouts.fetch_add(1, Ordering::Relaxed) + 1 >= most,
                (verdict, Stop::AtFirstFailure) => verdict != Verdict::AC,
                (_, Stop::After(time)) if started.elapsed() >= time => true,
                (verdict, _) => verdict == Verdict::JE,
            };
            if is_last {
                last.fetch_min(at, Ordering::Relaxed);
            }
            program.engine.context.emit(EventKind::TestFinished(result.clone().into()));
            Ok(Some((at, (attempt, result))))
        };
        // The bridge hands the tests out in order.
        let done: Vec<_> = tests.iter().enumerate().par_bridge().map(run_test).collect::<Result<_, Error>>()?;
        let mut done: Vec<_> =
            done.into_iter().flatten().filter(|(at, _)| *at <= last.load(Ordering::Relaxed)).collect();
        done.sort_by_key(|(at, _)| *at);
        Ok(done.into_iter().map(|(_, both)| both).collect())
    }
}
