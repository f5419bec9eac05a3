//! `judge gen`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use judge_engine::{Engine, Inputs, ReferenceRunner, Suite, generate};
use judge_files::path_text;
use judge_model::{Blob, Error, Filtering, UsageError, count, printable, some_of};
use judge_problem::{Answers, Problem, Test};
use judge_setter::Exported;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Status;
use crate::flags::ProblemFlags;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge gen -p walls --out tests
  judge gen --spec in.spec --reference sol.cpp --count 50 --seed 7
  judge gen --validator validator.cpp --reference sol.cpp
  judge gen -p walls --format kattis --out walls";
/// How many files a warning names: enough to show what is meant, on one line.
const NAMED_IN_WARNINGS: usize = 3;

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

/// The tests that `gen` wrote.
#[derive(Serialize, JsonSchema)]
pub(super) struct GenResult<'a> {
    /// What decided the random inputs.
    seed: u64,
    /// A seed gives the same tests as long as this stays the same.
    generator_version: u32,
    /// At least one.
    tests: Vec<WrittenTest<'a>>,
    /// What the external filters said of the inputs, if any were asked.
    filter: Option<Filtering>,
}

#[derive(Serialize, JsonSchema)]
struct WrittenTest<'a> {
    /// The test's name.
    name: &'a str,
    /// The file of its input.
    input: String,
    /// The file of its answer. `None` without a reference.
    answer: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct PackageResult<'a>(#[schemars(with = "Package<'a>")] &'a Exported);

/// The package that `gen --format kattis` wrote.
#[derive(JsonSchema)]
#[schemars(inline)]
#[allow(dead_code, reason = "it only describes how `Exported` is serialised")]
struct Package<'a> {
    /// Its folder.
    dir: String,
    /// All its tests.
    tests: Vec<WrittenTest<'a>>,
    /// The paths of its submissions within it.
    submissions: Vec<String>,
}

struct Made {
    /// At least one.
    tests: Vec<Test>,
    filter: Option<Filtering>,
}

impl Gen {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let answers = match self.format {
            Format::Plain => Answers::Optional,
            Format::Kattis => Answers::Required,
        };
        let mut problem = session.problem(&self.problem, None, answers)?;
        if let Some(count) = self.count {
            problem.generated_tests = Some(count as usize);
        }
        if let Some(seed) = self.seed {
            problem.seed = seed;
        }
        session.check_spec(&problem);
        let engine = session.engine()?;
        engine.context.stage("building", None);
        match self.format {
            Format::Plain => self.write_tests(session, &engine, problem)?,
            Format::Kattis => self.write_package(session, &engine, &problem)?,
        }
        Ok(Status::Success)
    }

    fn write_package(&self, session: &Session, engine: &Engine, problem: &Problem) -> Result<(), Error> {
        let exported = judge_setter::export_kattis(engine, problem, &self.out)?;
        session.console.result(PackageResult(&exported), || {
            format!(
                "wrote a Kattis package in {}: {} and {}\n",
                printable(&path_text(&self.out)),
                count(exported.tests.len(), "test"),
                count(exported.submissions.len(), "submission")
            )
        })
    }

    fn write_tests(&self, session: &Session, engine: &Engine, mut problem: Problem) -> Result<(), Error> {
        let staging = engine.cache.temporary()?;
        let has_group_tests =
            !problem.scripted.is_empty() || problem.scoring.groups.iter().any(judge_problem::Group::narrows);
        let Made { tests, filter } = if has_group_tests {
            make_with_groups(engine, &problem)?
        } else {
            make_without_groups(engine, &mut problem, staging.path())?
        };
        let stems: Vec<PathBuf> = tests.iter().map(|test| self.stem(test)).collect::<Result<_, _>>()?;
        warn_of_replaced(session, &tests, &stems);
        let mut written = Vec::new();
        for (test, stem) in tests.iter().zip(&stems) {
            let (input, answer) = test.save(stem).map_err(UsageError::from)?;
            written.push(WrittenTest {
                name: name_of(test),
                input: path_text(&input),
                answer: answer.as_deref().map(path_text),
            });
        }
        let seed = problem.seed;
        let result = GenResult { seed, generator_version: judge_testgen::GENERATOR_VERSION, tests: written, filter };
        session.console.result(result, || {
            let answers = match tests[0].answer {
                Some(_) => "with their answers",
                None => "without answers, as there is no reference",
            };
            let out = path_text(&self.out);
            format!("wrote {} to {}, {answers} (seed {seed})\n", count(tests.len(), "test"), printable(&out))
        })
    }

    /// Where a test's files go, but for their extensions.
    fn stem(&self, test: &Test) -> Result<PathBuf, UsageError> {
        let name = name_of(test);
        let refusal = || UsageError::new("config", format!("`{name}` cannot be a file's name. Rename its group"));
        Ok(self.out.join(judge_files::inner_path(name).ok_or_else(refusal)?))
    }
}

/// The tests of the problem's suite that are not stored.
fn make_with_groups(engine: &Engine, problem: &Problem) -> Result<Made, Error> {
    let mut tests = Suite::new(engine, problem)?.tests;
    tests.retain(|test| problem.tests.iter().all(|stored| stored.name != test.name));
    if tests.is_empty() {
        return Err(Error::usage("problem", "the groups' tests need answers. Give --reference"));
    }
    Ok(Made { tests, filter: None })
}

/// Tests from the spec, the validator or the generators, whose files lie in `staging`.
fn make_without_groups(engine: &Engine, problem: &mut Problem, staging: &Path) -> Result<Made, Error> {
    if !problem.makes_inputs() {
        let message = format!(
            "problem `{}` has no input.spec. Add one, or give --spec, --validator or --generator",
            problem.name
        );
        return Err(Error::usage("usage", message));
    }
    // A problem may want none in its suite, but here some were asked for.
    if problem.generated_tests == Some(0) {
        problem.generated_tests = None;
    }
    // A problem's own generator gives the tests that its suite has.
    let open = if problem.draws_tests || problem.generators.is_empty() { Inputs::new } else { Inputs::without_drawing };
    let (inputs, solver) = rayon::join(|| open(engine, problem), || ReferenceRunner::new(engine, problem));
    let solver = solver?;
    let inputs = inputs?;
    let generated = generate(engine, problem, &inputs, solver.as_ref(), staging)?;
    if generated.names.is_empty() {
        return Err(Error::usage("spec", format!("no test could be made: {}", generated.warnings.join("; "))));
    }
    for warning in &generated.warnings {
        engine.context.warn(warning);
    }
    let mut tests = Vec::new();
    for name in &generated.names {
        let file = |extension: &str| Blob::from_file(&staging.join(format!("{name}.{extension}")));
        let input = file("in")?;
        let answer = if solver.is_some() { Some(file("ans")?) } else { None };
        tests.push(problem.test_of(name, input, answer));
    }
    Ok(Made { tests, filter: inputs.filtering() })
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
            let not_rewritten: &[&str] = if test.answer.is_some() { &["out"] } else { &["out", "ans"] };
            for extension in not_rewritten {
                let answer = stem.with_added_extension(extension);
                if answer.exists() {
                    stale.push(path_text(&answer));
                }
            }
        }
    }
    if !replaced.is_empty() {
        session.console.warn(format!("replaced with other inputs: {}", some_of(&replaced, NAMED_IN_WARNINGS)));
    }
    if !stale.is_empty() {
        let names = some_of(&stale, NAMED_IN_WARNINGS);
        session.console.warn(format!("left from the old inputs: {names}. Delete these answers, or make them again"));
    }
}
