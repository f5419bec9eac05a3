//! `judge run`.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_engine::{Engine, Error, Excerpt, Judged, Judging, Source, Stop, Subject, Suite, Tested, Verdict};
use judge_files::{Blob, path_text};
use judge_problem::{Checker, Problem, Test};
use rayon::prelude::*;
use serde_json::json;

use super::or_judge_error;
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
    /// Source files or executables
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
        let sources: Vec<Source> = self
            .files
            .iter()
            .map(|file| session.source(&engine, file, self.language.as_deref()))
            .collect::<Result<_, _>>()?;
        let mut problem = match session.problem(&self.problem, Some(&self.files[0]), self.input.is_none()) {
            Err(Error::Usage(error)) if error.code == "usage" && self.input.is_some() => {
                session.adjusted(Problem::named("input"), &self.problem)?
            }
            other => other?,
        };
        engine.languages.rules(&problem.rules, "")?;
        let sandbox = engine.tier()?;
        engine.infer_time_limit(&mut problem)?;
        engine.stage("building", None);
        let tests = || {
            self.input
                .as_ref()
                .map_or_else(|| engine.suite(&problem), |path| one_test(session, &engine, &problem, path))
        };
        // Building is what judging would do first, and its result waits in the cache.
        let (suite, ()) =
            rayon::join(tests, || sources.par_iter().for_each(|source| drop(engine.build_for(&problem, source))));
        let suite = or_judge_error(suite)?;
        let tests = suite.as_ref().map_or(&[][..], |suite| &suite.tests);
        engine.stage("judging", Some(sources.len() * tests.len()));
        let judging = Judging::new(&engine, &problem, Some(judge_search::hints));
        let stop = if self.fail_fast { Stop::AtFirstFailure } else { Stop::Never };
        let judge = |source: &Source| {
            let mut output = Excerpt::default();
            let tested: Tested = judging.test(source, tests, stop, |_, attempts| {
                attempts
                    .iter()
                    .take(1)
                    .try_for_each(|first| Excerpt::around(&first.run.output, 1, 1).map(|shown| output = shown))
            })?;
            let subject = Subject { file: &source.name, source: Some(source), sandbox };
            Ok((engine.conclude(&problem, &suite, &subject, tested)?, output))
        };
        let (all, outputs): (Vec<Judged>, Vec<Excerpt>) =
            sources.par_iter().with_max_len(1).map(judge).collect::<Result<_, Error>>()?;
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
    let mut legal = true;
    if let Some(file) = &problem.spec {
        let bytes = input.bytes()?.into_owned();
        match file.spec.read(&bytes) {
            Ok(reading) => {
                input = Blob::from_bytes(file.spec.write(&reading.input));
                tidied.extend(reading.untidy);
            }
            Err(illegal) => {
                legal = false;
                engine.warn(format!(
                    "this input is not legal, so a right program may fail on it:\n{}",
                    file.explain(&name, &bytes, &illegal)
                ));
            }
        }
    }
    if !tidied.is_empty() {
        engine.warn(format!("{name} has {}. Programs get a tidied copy", tidied.join(" and ")));
    }
    let test = problem.test_of(&name, input, None);
    let answer = match engine.solver(problem)?.map(|solver| solver.require(&test, &problem.limits)).transpose() {
        Err(Error::Judge(_)) if !legal => {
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
        engine.warn("there is no reference or answer file, so the output is not checked. Give --reference");
    }
    engine.suite_of(&Problem::named(&problem.name), vec![Test { answer, ..test }])
}
