//! Runs one submission on tests, and sums up the results.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use judge_problem::{Limits, Problem, Test};
use judge_sandbox::Tier;
use rayon::prelude::*;

use crate::{
    Attempt, Built, CompileError, Engine, Error, Event, Hint, Judged, Program, Referee, Source, Suite, TestResult,
    Verdict, lock, rounded,
};

/// How much of what a submission prints is kept as evidence for hints, besides its first failure of each kind.
const KEPT_OUTPUT: usize = 2 << 20;

/// Finds hints for one failure of a program, given all the attempts made with it.
pub type Adviser = fn(&Program<'_>, &Problem, &Attempt, &[Attempt]) -> Result<Vec<Hint>, Error>;

/// How submissions to one problem are run.
pub struct Judging<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    advise: Option<Adviser>,
    referee: OnceLock<Result<Referee<'a>, Error>>,
}

/// When the remaining tests are skipped. They always are after a `JE`.
#[derive(Clone, Copy)]
pub enum Stop {
    Never,
    AtFirstFailure,
    AfterTimeouts(usize),
}

/// What came of a submission.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Tested {
    /// A result for each test, in order.
    Ran(Vec<TestResult>),
    /// `CE`, with the compiler's message.
    Rejected(CompileError),
    /// `JE`, with the reason.
    Fault(String),
}

impl<'a> Judging<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem, advise: Option<Adviser>) -> Self {
        Self { engine, problem, advise, referee: OnceLock::new() }
    }

    pub fn referee(&self) -> Result<&Referee<'a>, Error> {
        self.referee.get_or_init(|| self.engine.referee(self.problem)).as_ref().map_err(Error::clone)
    }

    /// The judge's own failures come back as [`Tested::Fault`], not as errors. Emits a step for each test.
    /// `then` is given the program and its attempts, if it could be built.
    pub fn test(
        &self,
        source: &Source,
        tests: &[Test],
        stop: Stop,
        then: impl FnOnce(&Program<'a>, &[Attempt]) -> Result<(), Error>,
    ) -> Result<Tested, Error> {
        let attempt = || match self.engine.build_for(self.problem, source)? {
            Built::Rejected(error) => {
                tests.iter().for_each(|_| self.engine.emit(Event::Step));
                Ok(Tested::Rejected(error))
            }
            Built::Program(program) => {
                let (attempts, results) = self.examine(&program, tests, stop)?;
                then(&program, &attempts).map(|()| Tested::Ran(results))
            }
        };
        match attempt() {
            Err(Error::Judge(message)) => Ok(Tested::Fault(message)),
            other => other,
        }
    }

    fn examine(
        &self,
        program: &Program<'_>,
        tests: &[Test],
        stop: Stop,
    ) -> Result<(Vec<Attempt>, Vec<TestResult>), Error> {
        let problem = self.problem;
        let mut secret = problem.folder.iter().map(AsRef::as_ref).chain([self.engine.cache_folder()]);
        secret.try_for_each(|folder| self.engine.check_hidden(folder))?;
        let (attempts, mut results): (Vec<Attempt>, Vec<TestResult>) =
            self.run_tests(program, tests, stop)?.into_iter().unzip();
        let silent = |attempt: &Attempt| attempt.verdict == Verdict::WA && attempt.run.output.is_empty();
        if !attempts.is_empty() && attempts.iter().all(|attempt| attempt.run.failure.is_some() || silent(attempt)) {
            // A runtime that cannot start looks just like this.
            let patient = Limits { time: problem.limits.time.max(Limits::default().time), ..problem.limits };
            self.engine.hello(&program.source.language, &problem.rules, &patient)?;
        }
        TestResult::keep_first_evidence(&mut results);
        for (attempt, result) in attempts.iter().zip(&mut results).filter(|(_, result)| result.input.is_some()) {
            result.hints = match self.advise.map(|advise| advise(program, problem, attempt, &attempts)) {
                Some(Err(Error::Interrupted)) => return Err(Error::Interrupted),
                Some(Ok(hints)) => hints,
                // A hint never changes a verdict, not even by failing.
                _ => Vec::new(),
            };
        }
        Ok((attempts, results))
    }

    fn run_tests(
        &self,
        program: &Program<'_>,
        tests: &[Test],
        stop: Stop,
    ) -> Result<Vec<(Attempt, TestResult)>, Error> {
        let (referee, last, timeouts) = (self.referee()?, AtomicUsize::new(usize::MAX), AtomicUsize::new(0));
        let (kept, firsts) = (AtomicUsize::new(0), Mutex::new(BTreeMap::<Verdict, usize>::new()));
        let run_test = |(at, test): (usize, &Test)| {
            if at > last.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let mut attempt = referee.try_fairly(program, test, &self.problem.limits)?;
            // Of those with its verdict that have ended so far. One that is displaced has had its evidence kept in vain.
            let is_first =
                *lock(&firsts).entry(attempt.verdict).and_modify(|first| *first = at.min(*first)).or_insert(at) == at;
            let result = attempt.result(attempt.verdict != Verdict::AC && is_first)?;
            let size = attempt.run.output.len() as usize + attempt.run.stderr.len();
            if !is_first && kept.fetch_add(size, Ordering::Relaxed) + size > KEPT_OUTPUT {
                (attempt.run.output, attempt.run.stderr) = (attempt.run.output.forgotten()?, String::new());
            }
            let is_last = match (attempt.verdict, stop) {
                (Verdict::TLE, Stop::AfterTimeouts(most)) => timeouts.fetch_add(1, Ordering::Relaxed) + 1 >= most,
                (verdict, Stop::AtFirstFailure) => verdict != Verdict::AC,
                (verdict, _) => verdict == Verdict::JE,
            };
            if is_last {
                last.fetch_min(at, Ordering::Relaxed);
            }
            self.engine.emit(Event::Step);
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

/// Who and what was judged, and where.
pub struct Subject<'a> {
    pub file: &'a str,
    /// `None` for a file that is no program.
    pub source: Option<&'a Source>,
    pub sandbox: Tier,
}

impl Engine {
    /// The verdict and the score. A suite that could not be made makes every submission `JE`.
    pub fn conclude(
        &self,
        problem: &Problem,
        suite: &Result<Suite, String>,
        subject: &Subject<'_>,
        tested: Tested,
    ) -> Result<Judged, Error> {
        let language = subject.source.map(|source| source.language.name.clone());
        let limits = self.languages.allowed(problem, language.as_deref().unwrap_or_default())?.into();
        let (verdict, message, mut tests) = match (suite, tested) {
            (Err(why), _) => (Verdict::JE, why.clone(), Vec::new()),
            (_, Tested::Fault(why)) => (Verdict::JE, why, Vec::new()),
            (_, Tested::Rejected(error)) => (Verdict::CE, error.message, Vec::new()),
            (_, Tested::Ran(tests)) => match tests.iter().find(|test| test.verdict == Verdict::JE) {
                Some(broken) => (Verdict::JE, format!("on {}, {}", broken.name, broken.detail), tests),
                None => {
                    let failing = tests.iter().map(|test| test.verdict).find(|verdict| *verdict != Verdict::AC);
                    (failing.unwrap_or(Verdict::AC), String::new(), tests)
                }
            },
        };
        TestResult::keep_first_evidence(&mut tests);
        let mut hints: Vec<Hint> = Vec::new();
        for hint in tests.iter().flat_map(|test| &test.hints) {
            hints.extend(hints.iter().all(|known| known.code != hint.code).then(|| hint.clone()));
        }
        let scored = suite.as_ref().ok().filter(|_| verdict != Verdict::JE).map(|suite| suite.scheme.score(&tests));
        let (share, max_points) = (scored.as_ref().map(|(share, _)| *share), problem.scoring.full_points());
        Ok(Judged {
            student: None,
            file: subject.file.into(),
            problem: problem.name.clone(),
            language,
            verdict,
            // Rounded down, so that only a full score shows as 100.
            score: share.map(|share| (share * 10_000.0 + 1e-6).floor() / 100.0),
            points: share.map(|share| rounded(share * max_points)),
            max_points,
            groups: scored.map(|(_, groups)| groups).unwrap_or_default(),
            sandbox: subject.sandbox,
            worker: None,
            rules: problem.rules.clone(),
            checker: problem
                .interactor
                .as_ref()
                .map(ToString::to_string)
                .or_else(|| Some(problem.checker.to_string()).filter(|name| name != "tokens")),
            limits,
            message,
            hints,
            tests,
        })
    }
}
