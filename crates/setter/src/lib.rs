//! A problem setter's tools: verify a problem, strengthen its tests, export it. Part of the `judge` binary, not an offered API.
//!
//! A verification is a list of [`Check`]s. Those on the tests come first. Then each of the problem's own
//! submissions is judged, and held to what its folder or tag promises.

mod data;
mod expectations;
mod export;
mod margins;
mod strengthen;
mod trying;

use judge_engine::{Engine, Error, Judging, LimitsInForce};
use judge_problem::Problem;
use serde::Serialize;

pub use export::{Exported, export_kattis};
pub use strengthen::{Added, strengthen};
pub use trying::Tried;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Passed,
    Warning,
    Failed,
}

#[derive(Serialize)]
pub struct Check {
    pub check: &'static str,
    pub status: Standing,
    pub message: String,
    /// One for each thing that is amiss.
    pub details: Vec<String>,
}

impl Check {
    fn new(check: &'static str, status: Standing, message: impl Into<String>) -> Self {
        Self { check, status, message: message.into(), details: Vec::new() }
    }

    /// Passed with the first message if there are no details, and otherwise `amiss` with the second.
    fn of(check: &'static str, details: Vec<String>, amiss: Standing, [good, bad]: [String; 2]) -> Self {
        if details.is_empty() {
            Self::new(check, Standing::Passed, good)
        } else {
            Self { details, ..Self::new(check, amiss, bad) }
        }
    }

    /// A program of the problem's that breaks fails the check, rather than the command.
    fn unless_broken(check: &'static str, result: Result<Self, Error>) -> Result<Self, Error> {
        match result {
            Err(Error::Judge(why)) => {
                Ok(Self { details: vec![why], ..Self::new(check, Standing::Failed, "cannot be checked") })
            }
            other => other,
        }
    }
}

#[derive(Serialize)]
pub struct Verification {
    pub problem: String,
    pub passed: bool,
    pub tests: usize,
    pub limits: LimitsInForce,
    pub checks: Vec<Check>,
    pub submissions: Vec<Tried>,
    /// The tests that `--strengthen` added.
    pub added: Vec<Added>,
}

/// `thorough` runs a slow submission on every test, where otherwise a few timeouts are enough.
pub fn verify(engine: &Engine, problem: &Problem, thorough: bool) -> Result<Verification, Error> {
    let (mut checks, mut submissions) = (Vec::new(), Vec::new());
    let suite = match engine.suite(problem) {
        Err(Error::Judge(why)) => {
            checks.push(Check {
                details: vec![why.clone()],
                ..Check::new("tests", Standing::Failed, "cannot be made, so no submission is judged")
            });
            Err(why)
        }
        other => Ok(other?),
    };
    let tests = suite.as_ref().map_or(&problem.tests, |suite| &suite.tests);
    let judging = Judging::new(engine, problem, None);
    engine.stage(format!("checking the tests of {}", problem.name), None);
    checks.push(Check::unless_broken("inputs", data::inputs(engine, problem, tests, suite.as_ref().ok()))?);
    checks.push(Check::unless_broken("answers", data::answers(engine, problem, &judging))?);
    if suite.is_ok() {
        submissions = trying::try_all(engine, problem, &suite, &judging, thorough)?;
        checks.push(trying::check(&submissions));
        checks
            .push(Check::unless_broken("time-limit", margins::check(engine, problem, tests, &judging, &submissions))?);
    }
    checks.extend([data::duplicates(tests)?, data::bounds(problem, tests)?]);
    let passed = checks.iter().all(|check| check.status != Standing::Failed);
    Ok(Verification {
        problem: problem.name.clone(),
        passed,
        tests: tests.len(),
        limits: problem.limits.into(),
        checks,
        submissions,
        added: Vec::new(),
    })
}
