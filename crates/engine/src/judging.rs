//! Judges one submission on a suite.

use std::sync::atomic::{AtomicUsize, Ordering};

use judge_files::Blob;
use judge_problem::{Checker, Limits, Origin, Problem, Test};
use rayon::prelude::*;

use crate::languages::allowed;
use crate::results::milliseconds;
use crate::{
    Built, Difference, Engine, Error, Event, Excerpt, Hint, Judged, Mismatch, Program, Run, Source, TestResult,
    Variant, Verdict, check,
};

/// How much of an output is kept as evidence once it has been checked.
const KEPT_OUTPUT: usize = 256 << 10;
const KEPT_STDERR: usize = 2000;

/// One input given to a program, and what came of it.
#[derive(Clone)]
pub struct Attempt {
    pub name: String,
    pub input: Blob,
    /// `None` where the reference could not say.
    pub answer: Option<Blob>,
    pub run: Run,
    pub verdict: Verdict,
    pub difference: Option<Difference>,
}

impl Attempt {
    pub fn new(name: &str, input: &Blob, answer: Option<&Blob>, run: Run, checker: &Checker) -> Result<Self, Error> {
        let difference = answer
            .filter(|_| run.failure.is_none())
            .map(|answer| check(checker, answer, &run.output))
            .transpose()?
            .flatten();
        let verdict = run.failure.unwrap_or(if difference.is_some() { Verdict::WA } else { Verdict::AC });
        Ok(Self { name: name.into(), input: input.clone(), answer: answer.cloned(), run, verdict, difference })
    }

    /// With excerpts of the texts if `in_full`.
    pub fn result(&self, in_full: bool) -> Result<TestResult, Error> {
        let run = &self.run;
        let mismatch = self.difference.clone().zip(self.answer.as_ref()).filter(|_| in_full);
        let stderr = if in_full { run.stderr.trim_end() } else { "" };
        let (head, tail) = (
            stderr.floor_char_boundary(KEPT_STDERR / 2),
            stderr.ceil_char_boundary(stderr.len().saturating_sub(KEPT_STDERR / 2)),
        );
        Ok(TestResult {
            name: self.name.clone(),
            verdict: self.verdict,
            cpu_ms: milliseconds(run.cpu),
            wall_ms: milliseconds(run.wall),
            memory_kib: run.memory >> 10,
            borderline: run.borderline,
            detail: self.difference.as_ref().map_or_else(|| run.detail(), Difference::to_string),
            input: in_full.then(|| Excerpt::around(&self.input, 1, 1)).transpose()?,
            mismatch: mismatch
                .map(|(difference, answer)| Mismatch::new(difference, answer, &run.output))
                .transpose()?,
            stderr: if head < tail { format!("{}\n…\n{}", &stderr[..head], &stderr[tail..]) } else { stderr.into() },
        })
    }
}

/// Finds hints for a program from the attempts made with it.
type Adviser<'a> = &'a (dyn Fn(&Program<'_>, &Problem, &[Attempt]) -> Result<Vec<Hint>, Error> + Sync);

/// A problem with its tests ready.
pub struct Judging<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    /// Or why there are none, which makes every submission `JE`.
    pub suite: &'a Result<Vec<Test>, String>,
    /// Skip the tests after the first that fails.
    pub fail_fast: bool,
    pub advise: Adviser<'a>,
}

impl Judging<'_> {
    /// A result with no tests.
    pub fn untested(
        &self,
        file: &str,
        source: Option<&Source>,
        verdict: Verdict,
        message: &str,
    ) -> Result<Judged, Error> {
        let language = source.map(|source| source.language.name.clone());
        let rules = self.engine.languages.rules(&self.problem.rules, language.as_deref().unwrap_or_default())?;
        Ok(Judged {
            student: None,
            file: file.into(),
            problem: self.problem.name.clone(),
            language,
            verdict,
            score: (verdict != Verdict::JE).then_some(0.0),
            sandbox: self.engine.tier()?,
            rules: self.problem.rules.clone(),
            limits: allowed(&self.problem.limits, &rules).into(),
            message: message.into(),
            hints: Vec::new(),
            tests: Vec::new(),
        })
    }

    /// The judge's own failures come back as `JE`, not as errors. Emits a step for each test.
    pub fn judge(&self, source: &Source) -> Result<Judged, Error> {
        match self.try_judging(source) {
            Err(Error::Judge(message)) => self.untested(&source.name, Some(source), Verdict::JE, &message),
            other => other,
        }
    }

    fn try_judging(&self, source: &Source) -> Result<Judged, Error> {
        let (problem, tests) = (self.problem, self.suite.as_ref().map_err(|why| Error::Judge(why.clone()))?);
        let program = match self.engine.build(source, &problem.rules, Variant::Plain)? {
            Built::Program(program) => program,
            Built::Rejected(message) => {
                tests.iter().for_each(|_| self.engine.emit(Event::Step));
                return self.untested(&source.name, Some(source), Verdict::CE, &message);
            }
        };
        problem
            .folder
            .iter()
            .map(AsRef::as_ref)
            .chain([self.engine.cache_folder()])
            .try_for_each(|folder| self.engine.check_hidden(folder))?;
        let (attempts, mut results): (Vec<Attempt>, Vec<TestResult>) =
            self.run_tests(&program, tests)?.into_iter().unzip();
        if attempts.iter().all(|attempt| {
            attempt.run.failure.is_some() || attempt.verdict == Verdict::WA && attempt.run.output.is_empty()
        }) {
            // A runtime that cannot start looks just like this.
            let patient = Limits { time: problem.limits.time.max(Limits::default().time), ..problem.limits };
            self.engine.hello(&source.language, &problem.rules, &patient)?;
        }
        let mut shown: Vec<Verdict> = Vec::new();
        for result in &mut results {
            if shown.contains(&result.verdict) {
                (result.input, result.mismatch, result.stderr) = (None, None, String::new());
            }
            shown.push(result.verdict);
        }
        let verdict =
            results.iter().map(|result| result.verdict).find(|verdict| *verdict != Verdict::AC).unwrap_or(Verdict::AC);
        let hints = match (self.advise)(&program, problem, &attempts) {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            // A hint never changes a verdict, not even by failing.
            other => other.unwrap_or_default(),
        };
        Ok(Judged {
            score: Some(score(tests, &results)),
            hints,
            tests: results,
            ..self.untested(&source.name, Some(source), verdict, "")?
        })
    }

    fn run_tests(&self, program: &Program<'_>, tests: &[Test]) -> Result<Vec<(Attempt, TestResult)>, Error> {
        let first_failure = AtomicUsize::new(usize::MAX);
        let run_test = |(at, test): (usize, &Test)| {
            if self.fail_fast && at > first_failure.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let run = program.run_fairly(&test.input, &self.problem.limits)?;
            let mut attempt = Attempt::new(&test.name, &test.input, test.answer.as_ref(), run, &self.problem.checker)?;
            let result = attempt.result(attempt.verdict != Verdict::AC)?;
            attempt.run.output = Blob::from_bytes(attempt.run.output.head(KEPT_OUTPUT)?.into_owned());
            if attempt.verdict != Verdict::AC {
                first_failure.fetch_min(at, Ordering::Relaxed);
            }
            self.engine.emit(Event::Step);
            Ok(Some((at, (attempt, result))))
        };
        // The bridge hands the tests out in order.
        let done: Vec<_> = tests.iter().enumerate().par_bridge().map(run_test).collect::<Result<_, Error>>()?;
        let mut done: Vec<_> = done
            .into_iter()
            .flatten()
            .filter(|(at, _)| !self.fail_fast || *at <= first_failure.load(Ordering::Relaxed))
            .collect();
        done.sort_by_key(|(at, _)| *at);
        Ok(done.into_iter().map(|(_, both)| both).collect())
    }
}

/// The percentage of tests passed. Samples count only when they are all there is.
fn score(tests: &[Test], results: &[TestResult]) -> f64 {
    let only_samples = tests.iter().all(|test| test.origin == Origin::Sample);
    let counts = |test: &Test| only_samples || test.origin != Origin::Sample;
    let passed =
        tests.iter().zip(results).filter(|(test, result)| counts(test) && result.verdict == Verdict::AC).count();
    (10_000.0 * passed as f64 / tests.iter().filter(|test| counts(test)).count().max(1) as f64).floor() / 100.0
}
