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
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge run Main.java -p walls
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
        let problem = match session.problem(&self.problem, Some(&self.files[0]), self.input.is_none()) {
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
        let sandbox = engine.boxes.tier()?;
        infer_time_limit(&engine, &mut problem)?;
        engine.context.stage("building", None);
        let tests = || {
            self.input
                .as_ref()
                .map_or_else(|| Suite::new(&engine, &problem), |path| one_test(session, &engine, &problem, path))
        };
        // Building is what judging would do first, and its result waits in the cache.
        let (suite, ()) =
            rayon::join(tests, || sources.par_iter().for_each(|source| drop(engine.build_for(&problem, source))));
        let assignment = Arc::new(Assignment { suite: catch_fault(suite)?, problem });
        let (Assignment { problem, suite }, tests) = (&*assignment, assignment.tests());
        engine.context.stage("judging", Some(sources.len() * tests.len()));
        let order = Order {
            tests: (0..tests.len()).collect(),
            fail_fast: self.fail_fast,
            keep_output: self.input.is_some(),
            ..Order::default()
        };
        let job = |source: &Source| Job::new(&assignment, source.clone(), order.clone(), engine.context.cancel.child());
        let mut results: BTreeMap<usize, (Judged, Excerpt)> = BTreeMap::new();
        run_all(
            &LocalService::new(&engine, &[])?,
            sources.iter().map(job).collect(),
            &engine.context,
            |at, result| {
                let subject = Subject { file: &sources[at].name, source: Some(&sources[at]), sandbox };
                let judged = conclude(&engine, problem, suite, &subject, result.tested)?;
                results.insert(at, (judged, result.output.unwrap_or_default()));
                Ok(())
            },
        )?;
        let (all, outputs): (Vec<Judged>, Vec<Excerpt>) = results.into_values().unzip();
        let compared = tests.iter().all(|test| test.answer.is_some());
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
