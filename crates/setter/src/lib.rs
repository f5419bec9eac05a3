//! A problem setter's tools: verify a problem, strengthen its tests, export it. Part of the `judge` binary, not an offered API.
//!
//! A verification is a list of [`Check`]s. Those on the tests come first. Then each of the problem's own
//! submissions is judged, and held to what its folder or tag promises.

mod data;
mod expectations;
mod export;
mod margins;
mod mutants;
mod probing;
mod strengthen;
mod trying;

use std::time::Duration;

use judge_engine::{Engine, Inputs, Judging, Suite};
use judge_model::{Check, Error, Standing, Verification};
use judge_problem::Problem;
use judge_search::Options;

pub use export::{Exported, export_kattis};
pub use mutants::{Mutating, mutate};
pub use probing::agreement;
pub use strengthen::strengthen;
pub use trying::Thoroughness;

/// A search for inputs that the problem does not have yet.
fn search_options(seed: u64, time: Duration) -> Options {
    Options { seed, time: Some(time), stored_tests: false, quiet: true, ..Options::default() }
}

/// Makes every check of a problem.
pub fn verify(engine: &Engine, problem: &Problem, thoroughness: Thoroughness) -> Result<Verification, Error> {
    let mut checks = Vec::new();
    let mut submissions = Vec::new();
    let mut proposed = None;
    let suite = match Suite::new(engine, problem) {
        Err(Error::Fault(why)) => {
            checks.push(Check {
                details: vec![why.message.clone()],
                ..Check::new("tests", Standing::Failed, "cannot be made, so no submission is judged")
            });
            Err(why)
        }
        other => Ok(other?),
    };
    let tests = suite.as_ref().map_or(&problem.tests, |suite| &suite.tests);
    let judging = Judging::new(engine, problem, None);
    engine.context.stage(format!("checking the tests of {}", problem.name), None);
    let inputs = judge_model::catch_fault(Inputs::for_checking(engine, problem))?;
    let inputs = || inputs.as_ref().map_err(|fault| Error::Fault(fault.clone()));
    let legal = inputs().and_then(|inputs| data::inputs(engine, problem, inputs, tests, suite.as_ref().ok()));
    checks.push(Check::unless_broken("inputs", legal)?);
    checks.push(Check::unless_broken("answers", data::answers(engine, problem, &judging))?);
    if suite.is_ok() {
        let examinations = trying::try_all(engine, problem, &suite, &judging, thoroughness)?;
        let margins = margins::check(engine, problem, tests, &judging, &examinations);
        proposed = margins.as_ref().ok().and_then(|(_, proposed)| *proposed);
        let margins = Check::unless_broken("time-limit", margins.map(|(check, _)| check))?;
        submissions.extend(examinations.into_iter().map(|examination| examination.tried));
        checks.extend([trying::check(&submissions), margins]);
    }
    checks.extend([data::duplicates(tests)?, data::bounds(problem, tests)?]);
    let probed = [
        ("checker", probing::checker(problem, tests, &judging)),
        ("validators", inputs().and_then(|inputs| probing::validators(engine, problem, inputs))),
    ];
    for (name, check) in probed {
        checks.extend(check.transpose().map(|check| Check::unless_broken(name, check)).transpose()?);
    }
    checks.extend(inputs().ok().and_then(|inputs| probing::support(problem, inputs)));
    let passed = checks.iter().all(|check| check.status != Standing::Failed);
    Ok(Verification {
        problem: problem.name.clone(),
        passed,
        tests: tests.len(),
        limits: problem.limits.into(),
        checks,
        submissions,
        proposed_time_limit_ms: proposed.map(|time| time.as_millis() as u64),
        added: Vec::new(),
        mutants: None,
    })
}
