//! Works out a time limit that a package leaves to its accepted submissions.

use std::path::Path;
use std::time::Duration;

use judge_model::{Error, EventKind, Limits, Time, Verdict};
use judge_problem::{Guess, Problem, Test};
use rayon::prelude::*;

use crate::{Built, Engine, Program, Source, TestRunner};

/// How long an accepted submission may take on a test while the limit is unknown.
const LONGEST: Duration = Duration::from_secs(60);

/// Sets the time limit, if it is to be inferred. It is measured once for each set of programs and tests.
pub(super) fn infer_time_limit(engine: &Engine, problem: &mut Problem) -> Result<(), Error> {
    if !problem.timing.inferred {
        return Ok(());
    }
    let accepted = problem.submissions.iter().filter(|submission| submission.must_be_fast());
    let sources =
        accepted.filter_map(|submission| Source::of_code(&submission.code, &engine.languages, &engine.include).ok());
    let sources: Vec<Source> = sources.filter(|source| engine.toolchains.of(&source.language).is_ok()).collect();
    let slowest = match slowest(engine, problem, &sources) {
        // A broken checker is reported by whatever is judged next.
        Err(Error::Fault(_)) => None,
        other => Some(other?),
    };
    let is_measured = slowest.is_some();
    let reason = match slowest {
        None => "it has no accepted submission that runs here".into(),
        Some((time, name)) => {
            let timing = problem.timing;
            let limits = &mut problem.limits;
            limits.time = timing
                .resolution
                .mul_f64((time.div_duration_f64(timing.resolution) * timing.fast_margin).ceil().max(1.0));
            format!("{} × the {} of {name}, rounded up", timing.fast_margin, Time(time))
        }
    };
    let warning = format!(
        "`{}` states no time limit, so it is {}: {reason}. Set one with --time-limit, or in a file called .timelimit",
        problem.name,
        Time(problem.limits.time)
    );
    engine.context.warn(&warning);
    // One that was measured is the limit that the package's format defines.
    if !is_measured {
        problem.guesses.push(Guess::TimeLimit(warning));
    }
    Ok(())
}

/// The longest time that any of the programs needs for a test, and that program's name.
fn slowest(engine: &Engine, problem: &Problem, sources: &[Source]) -> Result<(Duration, String), Error> {
    let test_runner = TestRunner::new(engine, problem)?;
    let mut key = test_runner.key().with(engine.build_id).with(format!("{} {}", problem.rules, problem.limits.memory));
    for source in sources {
        key = key
            .with(source.submitted_to(problem, &engine.languages)?.key()?.name())
            .with(&engine.toolchains.of(&source.language)?.version);
    }
    key = problem
        .tests
        .iter()
        .try_fold(key, |key, test| test.input.hash().map(|hash| key.with(hash).with_all(&test.arguments.program)))?;
    for (name, file) in problem.tests.iter().flat_map(|test| &test.files) {
        key = key.with(name).with(file.hash()?);
    }
    let measure = |_: &Path| {
        measure(engine, problem, &test_runner, sources)?.ok_or_else(|| Error::problem("nothing could be timed".into()))
    };
    Ok(engine.cache.entry("timings", &key.name(), measure)?.facts)
}

/// Whether an output is right does not matter here, so the result does not depend on the answers.
fn measure(
    engine: &Engine,
    problem: &Problem,
    test_runner: &TestRunner,
    sources: &[Source],
) -> Result<Option<(Duration, String)>, Error> {
    engine
        .context
        .stage(format!("timing the submissions of {}", problem.name), Some(sources.len() * problem.tests.len()));
    let limits = Limits { time: LONGEST, ..problem.limits };
    let built: Vec<Result<Built, Error>> = sources.par_iter().map(|source| engine.build_for(problem, source)).collect();
    let mut slowest: Option<(Duration, String)> = None;
    for built in built {
        let Ok(Built::Program(program)) = built else { continue };
        let time = |program: &Program, test: &Test| {
            let checked_run = test_runner
                .try_fairly(program, test, &limits)
                .ok()
                .filter(|checked_run| !matches!(checked_run.verdict, Verdict::TLE | Verdict::JE));
            engine.context.emit(EventKind::TestPrepared { name: test.name.clone() });
            checked_run.map(|checked_run| checked_run.run.cpu)
        };
        let times: Option<Vec<Duration>> = problem.tests.par_iter().map(|test| time(&program, test)).collect();
        slowest =
            slowest.max(times.and_then(|times| {
                Some((times.into_iter().max()?, judge_files::file_name(program.source.name.as_ref())))
            }));
    }
    engine.context.cancel.check().map(|()| slowest)
}
