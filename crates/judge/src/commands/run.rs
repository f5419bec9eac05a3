//! `judge run`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use judge_engine::{Engine, ReferenceRunner, Source, Subject, Suite, conclude, infer_time_limit};
use judge_files::path_text;
use judge_grading::{Assignment, Job, LocalService, Order, run_all};
use judge_model::{Blob, Error, Excerpt, Judged, Verdict, catch_fault};
use judge_problem::{Checker, Problem, Test};
use rayon::prelude::*;
use serde_json::json;

use crate::Status;
use crate::flags::ProblemFlags;
use crate::new_problem::drafted;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge run Main.java -p walls
  judge run sol.py --statement page.html
  judge run a.cpp b.py -p tests/ --time-limit 1s
  judge run sol.py -p walls --input counterexamples/walls/wa-1.in";

/// Judge programs on a problem's tests
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Run {
    /// Source files, executables, or folders or zips that each hold one program
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Try this one input against the reference; - for standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Take the samples and the limits from this text, Markdown or saved page; - to paste it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["problem", "spec", "generator", "function"])]
    statement: Option<PathBuf>,
    /// Also try the inputs that `stress` has saved
    #[arg(long, value_name = "DIR", num_args = 0..=1, require_equals = true, default_missing_value = "counterexamples", conflicts_with = "input")]
    counterexamples: Option<PathBuf>,
    /// Skip the tests after the first that fails
    #[arg(long)]
    fail_fast: bool,
    /// The language, where the file's name does not say, as for pypy
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    problem: ProblemFlags,
}

impl Run {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let engine = session.engine()?;
        let problem = match &self.statement {
            Some(path) => drafted(session, path, &self.files[0], &self.problem).map(|(problem, _)| problem),
            None => session.problem(&self.problem, Some(&self.files[0]), self.input.is_none()),
        };
        let problem = match problem {
            Err(Error::Usage(error)) if error.code == "usage" && self.input.is_some() => {
                session.adjusted(Problem::named("input"), &self.problem)
            }
            other => other,
        };
        // A mistake in a file's name comes first, since the problem may have been inferred from it.
        let source = |file: &PathBuf| session.source(&engine, file, self.language.as_deref(), problem.as_ref().ok());
        let sources: Vec<Source> = self.files.iter().map(source).collect::<Result<_, _>>()?;
        let mut problem = problem?;
        engine.languages.rules(&problem.rules, "")?;
        engine.boxes.tier()?;
        infer_time_limit(&engine, &mut problem)?;
        engine.context.stage("building", None);
        let tests = || match (&self.input, &self.counterexamples) {
            (Some(path), _) => one_test(session, &engine, &problem, path),
            (_, Some(folder)) => {
                let saved = saved_tests(session, &problem, folder)?;
                let own = if problem.tests.is_empty() && problem.folder.is_none() && !saved.is_empty() {
                    Vec::new()
                } else {
                    Suite::new(&engine, &problem)?.tests
                };
                Suite::of_tests(&engine, &Problem::named(&problem.name), [own, saved].concat())
            }
            _ => Suite::new(&engine, &problem),
        };
        // Building is what judging would do first, and its result waits in the cache.
        let (suite, ()) =
            rayon::join(tests, || sources.par_iter().for_each(|source| drop(engine.build_for(&problem, source))));
        let compared = suite.iter().flat_map(|own| &own.tests).all(|test| test.answer.is_some());
        let results = judge_all(&engine, problem, suite, &sources, (self.fail_fast, self.input.is_some()))?;
        let (all, outputs): (Vec<Judged>, Vec<Excerpt>) = results.into_iter().unzip();
        session.console.result(
            json!({ "generator_version": judge_testgen::GENERATOR_VERSION, "submissions": all }),
            || {
                let view = |(judged, output): (&Judged, &Excerpt)| match self.input {
                    Some(_) => judge_report::one_input(judged, output, compared),
                    None => judge_report::submission(judged),
                };
                all.iter().zip(&outputs).map(view).collect::<Vec<String>>().join("\n")
            },
        )?;
        let status = |judged: &Judged| match judged.verdict {
            Verdict::AC => Status::Success,
            Verdict::JE => Status::JudgeFault,
            _ => Status::Failure,
        };
        Ok(all.iter().map(status).max().unwrap_or(Status::Success))
    }
}

/// Each source's result, and the start of its output if that is to be kept.
pub(super) fn judge_all(
    engine: &Engine,
    problem: Problem,
    suite: Result<Suite, Error>,
    sources: &[Source],
    (fail_fast, keep_output): (bool, bool),
) -> Result<Vec<(Judged, Excerpt)>, Error> {
    let assignment = Arc::new(Assignment { suite: catch_fault(suite)?, problem });
    let sandbox = engine.boxes.tier()?;
    let Assignment { problem, suite } = &*assignment;
    let tests = assignment.tests();
    engine.context.stage("judging", Some(sources.len() * tests.len()));
    let order = Order { tests: (0..tests.len()).collect(), fail_fast, keep_output, ..Order::default() };
    let job = |source: &Source| Job::new(&assignment, source.clone(), order.clone(), engine.context.cancel.child());
    let mut results = BTreeMap::new();
    run_all(&LocalService::new(engine, &[])?, sources.iter().map(job).collect(), &engine.context, |at, result| {
        let subject = Subject { file: &sources[at].name, source: Some(&sources[at]), sandbox };
        results.insert(
            at,
            (conclude(engine, problem, suite, &subject, result.tested)?, result.output.unwrap_or_default()),
        );
        Ok(())
    })?;
    Ok(results.into_values().collect())
}

/// The counterexamples to a problem under `out` that its spec still allows, each with the answer that was saved with it.
pub(super) fn saved_tests(session: &Session, problem: &Problem, out: &Path) -> Result<Vec<Test>, Error> {
    let entries = std::fs::read_dir(out.join(&problem.name)).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(
        entries.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|own| own == "in")),
    );
    paths.sort_by(|a, b| judge_model::natural_order(&path_text(a), &path_text(b)));
    let mut tests = Vec::new();
    for path in paths {
        let (input, bytes) = session.input(&path).and_then(|(own, _)| Ok((own.clone(), own.bytes()?.into_owned())))?;
        if problem
            .spec
            .as_ref()
            .is_some_and(|file| !file.is_implied && file.maxima.is_empty() && file.spec.read(&bytes).is_err())
        {
            session.console.warn(format!("{} is left out, since the spec no longer allows it", path.display()));
            continue;
        }
        let answer =
            Some(path.with_extension("ans")).filter(|own| own.is_file()).map(|own| session.input(&own)).transpose()?;
        tests.push(problem.test_of(&path_text(&path), input, answer.map(|(own, _)| own)));
    }
    Ok(tests)
}

fn one_test(session: &Session, engine: &Engine, problem: &Problem, path: &Path) -> Result<Suite, Error> {
    let name = if path == Path::new("-") { "standard input".into() } else { path_text(path) };
    let (mut input, mut tidied) = session.input(path)?;
    problem.clone().admit(&name, &input)?;
    let mut legal = true;
    if let Some(file) = problem.spec.as_ref().filter(|file| !file.is_implied) {
        let bytes = input.bytes()?.into_owned();
        match file.spec.read(&bytes) {
            Ok(reading) => {
                input = Blob::from_bytes(file.spec.write(&reading.input));
                tidied.extend(reading.untidy);
            }
            Err(illegal) => {
                legal = false;
                engine.context.warn(format!(
                    "this input is not legal, so a right program may fail on it:\n{}",
                    file.explain(&name, &bytes, &illegal)
                ));
            }
        }
    }
    if !tidied.is_empty() {
        engine.context.warn(format!("{name} has {}. Programs get a tidied copy", tidied.join(" and ")));
    }
    let test = problem.test_of(&name, input, None);
    let answer =
        match ReferenceRunner::new(engine, problem)?.map(|solver| solver.require(&test, &problem.limits)).transpose() {
            Err(Error::Fault(_)) if !legal => {
                return Err(Error::usage(
                    "illegal-input",
                    format!("the reference cannot answer {name}, which is not legal. Correct the input"),
                ));
            }
            other => other?,
        };
    let beside = || {
        [path.with_extension("ans"), path.with_extension("out")].into_iter().find(|file| file.is_file() && file != path)
    };
    let answer = match answer {
        None => beside().map(|file| session.input(&file)).transpose()?.map(|(answer, _)| answer),
        known => known,
    };
    let answer = answer.or_else(|| matches!(problem.checker, Checker::Custom(_)).then(Blob::empty));
    if answer.is_none() {
        engine.context.warn("there is no reference or answer file, so the output is not checked. Give --reference");
    }
    Suite::of_tests(engine, &Problem::named(&problem.name), vec![Test { answer, ..test }])
}
