//! `judge gen`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use judge_engine::{Engine, Inputs, ReferenceRunner, Suite, generate};
use judge_files::path_text;
use judge_model::{Blob, Error, Filtering, count, printable};
use judge_problem::{Problem, Test};
use serde_json::{Value, json};

use crate::Status;
use crate::flags::ProblemFlags;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge gen -p walls --out tests
  judge gen --spec in.spec --reference sol.cpp --count 50 --seed 7
  judge gen -p walls --format kattis --out walls";

/// Write tests: NAME.in, and NAME.ans where there is a reference
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Gen {
    /// Where to write them
    #[arg(long, value_name = "DIR", default_value = "generated")]
    out: PathBuf,
    /// How many, besides those that groups make for themselves [default: enough for every edge case and shape]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: Option<u32>,
    /// Decides the random inputs [default: the problem's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "plain")]
    format: Format,
    #[command(flatten)]
    problem: ProblemFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// The generated tests alone
    Plain,
    /// A whole package: every test, the checker and the submissions
    Kattis,
}

impl Gen {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let mut problem = session.problem(&self.problem, None, self.format == Format::Kattis)?;
        problem.generated_tests = self.count.map(|count| count as usize).or(problem.generated_tests);
        problem.seed = self.seed.unwrap_or(problem.seed);
        session.check_spec(&problem);
        let engine = session.engine()?;
        engine.context.stage("building", None);
        if self.format == Format::Kattis {
            let exported = judge_setter::export_kattis(&engine, &problem, &self.out)?;
            let text = || {
                format!(
                    "wrote a Kattis package in {}: {} and {}\n",
                    printable(&path_text(&self.out)),
                    count(exported.tests.len(), "test"),
                    count(exported.submissions.len(), "submission")
                )
            };
            return session.console.result(&exported, text).map(|()| Status::Success);
        }
        let staging = engine.cache.temporary()?;
        let (tests, filter) = self.make(&engine, &mut problem, staging.path())?;
        let written: Vec<Value> = tests.iter().map(|test| self.write(test)).collect::<Result<_, _>>()?;
        let body = json!({ "seed": problem.seed, "generator_version": judge_testgen::GENERATOR_VERSION, "tests": written, "filter": filter });
        session.console.result(body, || {
            let answers = if tests[0].answer.is_some() {
                "with their answers"
            } else {
                "without answers, as there is no reference"
            };
            format!(
                "wrote {} to {}, {answers} (seed {})\n",
                count(tests.len(), "test"),
                printable(&path_text(&self.out)),
                problem.seed
            )
        })?;
        Ok(Status::Success)
    }

    /// At least one test, and what the validators said.
    fn make(
        &self,
        engine: &Engine,
        problem: &mut Problem,
        staging: &Path,
    ) -> Result<(Vec<Test>, Option<Filtering>), Error> {
        if !problem.scripted.is_empty() || problem.scoring.groups.iter().any(judge_problem::Group::narrows) {
            let is_made = |test: &Test| problem.tests.iter().all(|stored| stored.name != test.name);
            let made: Vec<Test> = Suite::new(engine, problem)?.tests.into_iter().filter(is_made).collect();
            return if made.is_empty() {
                Err(Error::usage("problem", "the groups' tests need answers. Give --reference"))
            } else {
                Ok((made, None))
            };
        }
        if !problem.makes_inputs() {
            return Err(Error::usage(
                "usage",
                format!("problem `{}` has no input.spec. Add one, or give --spec or --generator", problem.name),
            ));
        }
        problem.generated_tests = problem.generated_tests.filter(|count| *count > 0);
        let (solver, inputs) = rayon::join(|| ReferenceRunner::new(engine, problem), || Inputs::new(engine, problem));
        let (solver, inputs) = (solver?, inputs?);
        let generated = generate(engine, problem, &inputs, solver.as_ref(), staging)?;
        if generated.names.is_empty() {
            return Err(Error::usage("spec", format!("no test could be made: {}", generated.warnings.join("; "))));
        }
        generated.warnings.iter().for_each(|warning| engine.context.warn(warning));
        let test = |name: &String| {
            let file = |extension: &str| Blob::from_file(&staging.join(format!("{name}.{extension}")));
            Ok(problem.test_of(name, file("in")?, solver.as_ref().map(|_| file("ans")).transpose()?))
        };
        Ok((generated.names.iter().map(test).collect::<Result<_, Error>>()?, inputs.filtering()))
    }

    fn write(&self, test: &Test) -> Result<Value, judge_model::UsageError> {
        let name = test.name.trim_start_matches("generated/");
        let stem = judge_files::inner_path(name).ok_or_else(|| {
            judge_model::UsageError::new("config", format!("`{name}` cannot be a file's name. Rename its group"))
        })?;
        let (input, answer) = test.save(&self.out.join(stem))?;
        Ok(json!({ "name": name, "input": path_text(&input), "answer": answer.as_deref().map(path_text) }))
    }
}
