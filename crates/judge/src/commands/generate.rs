//! `judge gen`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use judge_engine::{Engine, Inputs, ReferenceRunner, Suite, generate};
use judge_files::path_text;
use judge_model::{Blob, Error, Filtering, UsageError, count, printable, some_of};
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
        let stems: Vec<PathBuf> = tests.iter().map(|test| self.stem(test)).collect::<Result<_, _>>()?;
        warn_of_replaced(session, &tests, &stems);
        let write = |(test, stem): (&Test, &PathBuf)| {
            let (input, answer) = test.save(stem)?;
            Ok(json!({ "name": name_of(test), "input": path_text(&input), "answer": answer.as_deref().map(path_text) }))
        };
        let written: Vec<Value> = tests.iter().zip(&stems).map(write).collect::<Result<_, UsageError>>()?;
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
        let solver = solver?;
        let inputs = inputs?;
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

    /// Where a test's files go, but for their extensions.
    fn stem(&self, test: &Test) -> Result<PathBuf, UsageError> {
        let name = name_of(test);
        let refusal = || UsageError::new("config", format!("`{name}` cannot be a file's name. Rename its group"));
        Ok(self.out.join(judge_files::inner_path(name).ok_or_else(refusal)?))
    }
}

fn name_of(test: &Test) -> &str {
    test.name.trim_start_matches("generated/")
}

/// An answer that stays beside a new input would fail right programs.
fn warn_of_replaced(session: &Session, tests: &[Test], stems: &[PathBuf]) {
    let mut replaced = Vec::new();
    let mut stale = Vec::new();
    for (test, stem) in tests.iter().zip(stems) {
        let input = stem.with_added_extension("in");
        if Blob::from_file(&input).is_ok_and(|old| old.hash().ok() != test.input.hash().ok()) {
            replaced.push(path_text(&input));
            let kept = ["out"].into_iter().chain(test.answer.is_none().then_some("ans"));
            let kept = kept.map(|extension| stem.with_added_extension(extension));
            stale.extend(kept.filter(|answer| answer.exists()).map(|answer| path_text(&answer)));
        }
    }
    if !replaced.is_empty() {
        session.console.warn(format!("replaced with other inputs: {}", some_of(&replaced, 3)));
    }
    if !stale.is_empty() {
        let names = some_of(&stale, 3);
        session.console.warn(format!("left from the old inputs: {names}. Delete these answers, or make them again"));
    }
}
