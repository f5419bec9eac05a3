//! `judge verify`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use judge_engine::{Engine, settle};
use judge_model::{Added, Check, Error, Standing, Time, UsageError, Verification, catch_fault};
use judge_problem::{Answers, PackageFormat, Problem};
use judge_setter::{Mutating, Thoroughness};
use schemars::JsonSchema;
use serde::Serialize;
use toml_edit::{DocumentMut, Item};

use crate::Status;
use crate::flags::ProblemFlags;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge verify                     every problem of the project
  judge verify -p package.zip
  judge verify -p mine --strengthen
  judge verify -p mine --mutants --strengthen";
/// The accepted submissions are searched for this fraction of `--time`. They are expected to agree, and a search that
/// finds nothing takes all the time that it is given.
const AGREEMENT_TIME_DIVISOR: u32 = 4;

/// Check a problem: its inputs, its answers, its submissions' verdicts and its time limit
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Verify {
    /// Search the accepted submissions against each other, and add a test for each submission or mutant that should fail but passes
    #[arg(long)]
    strengthen: bool,
    /// How long to search for each such test
    #[arg(long, value_name = "TIME", default_value = "20s")]
    time: Time,
    /// Measure the tests by the share of small edits of the reference that they stop
    #[arg(long)]
    mutants: bool,
    /// How long to search each mutant that passes the tests
    #[arg(long, value_name = "TIME", default_value = "1s", requires = "mutants")]
    mutant_time: Time,
    /// Decides the random inputs of that search
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Set the time limit to the one that is proposed, and check the problem with that
    #[arg(long)]
    save_time_limit: bool,
    /// Run slow submissions on every test, rather than until their third timeout
    #[arg(long)]
    thorough: bool,
    #[command(flatten)]
    problem: ProblemFlags,
}

/// What the checks of problems showed.
#[derive(Serialize, JsonSchema)]
pub(super) struct VerifyResult<'a> {
    /// The one that was named, or all of the project's.
    problems: &'a [Verification],
}

impl Verify {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let catalog = &session.catalog;
        let names = match self.problem.problem.clone().or_else(|| catalog.infer(None)) {
            Some(name) => vec![name],
            None => catalog.class_problems().into_iter().map(|listing| listing.name).collect(),
        };
        let engine = session.engine()?;
        engine.boxes.tier()?;
        let all: Vec<Verification> =
            names.iter().map(|name| self.verify(session, &engine, name)).collect::<Result<_, _>>()?;
        let text = || all.iter().map(judge_report::verification).collect::<Vec<String>>().join("\n");
        session.console.result(VerifyResult { problems: &all }, text)?;
        Ok(if all.iter().all(|verification| verification.passed) { Status::Success } else { Status::Failure })
    }

    fn verify(&self, session: &Session, engine: &Engine, name: &str) -> Result<Verification, Error> {
        // The problem is loaded again after each step that may add tests to its folder.
        let mut problem = self.load(session, engine, name)?;
        let mut added = Vec::new();
        if self.strengthen {
            added = self.add_tests(engine, &problem)?;
            problem = self.load(session, engine, name)?;
        }
        let mut mutants = None;
        if self.mutants {
            let how = Mutating {
                time: self.mutant_time.0,
                seed: self.seed,
                maxima: &self.problem.max,
                strengthen: self.strengthen,
            };
            let (mutation, tests) = judge_setter::mutate(engine, &problem, &how)?;
            added.extend(tests);
            mutants = Some(mutation);
            problem = self.load(session, engine, name)?;
        }
        let thoroughness = if self.thorough { Thoroughness::EveryTest } else { Thoroughness::Usual };
        let mut verification = judge_setter::verify(engine, &problem, thoroughness)?;
        if self.save_time_limit {
            let time = proposed_time_limit(name, &verification)?;
            let file = save_time_limit(session, &problem, time)?;
            session.console.log(&format!("set the time limit to {} in {}", Time(time), file.display()));
            problem.set_time_limit(time);
            verification = judge_setter::verify(engine, &problem, thoroughness)?;
        }
        if self.strengthen {
            let check = self.check_agreement(engine, problem)?;
            verification.passed &= check.status != Standing::Failed;
            verification.checks.push(check);
        }
        Ok(Verification { added, mutants, ..verification })
    }

    fn load(&self, session: &Session, engine: &Engine, name: &str) -> Result<Problem, Error> {
        // `--max` narrows the search, and not what the problem allows.
        let flags = ProblemFlags { max: Vec::new(), ..self.problem.clone() };
        let mut problem = session.load(name, &flags, Answers::Required)?;
        engine.languages.rules(&problem.rules, "")?;
        settle(engine, &mut problem)?;
        Ok(problem)
    }

    /// A fault only ends the adding: the checks that follow will say what is broken.
    fn add_tests(&self, engine: &Engine, problem: &Problem) -> Result<Vec<Added>, Error> {
        match catch_fault(judge_setter::strengthen(engine, problem, &self.problem.max, self.time.0, self.seed))? {
            Ok(tests) => Ok(tests),
            Err(why) => {
                engine.context.warn(format!("--strengthen had to stop: {why}"));
                Ok(Vec::new())
            }
        }
    }

    fn check_agreement(&self, engine: &Engine, mut problem: Problem) -> Result<Check, Error> {
        if let Some(file) = &problem.spec {
            problem.spec = Some(file.narrowed(&self.problem.max)?.into());
        }
        let time = self.time.0 / AGREEMENT_TIME_DIVISOR;
        Check::unless_broken("agreement", judge_setter::agreement(engine, &problem, time, self.seed))
    }
}

fn proposed_time_limit(name: &str, verification: &Verification) -> Result<Duration, Error> {
    match verification.proposed_time_limit_ms {
        Some(milliseconds) => Ok(Duration::from_millis(milliseconds)),
        None => Err(Error::usage(
            "problem",
            format!("no limit keeps the margins of `{name}`. Run `judge verify` to see why"),
        )),
    }
}

/// Returns the file that has it.
fn save_time_limit(session: &Session, problem: &Problem, time: Duration) -> Result<PathBuf, Error> {
    let write = |file: PathBuf, text: String| {
        judge_files::write_whole(&file, text.as_bytes()).map_err(UsageError::from)?;
        Ok(file)
    };
    if is_listed(session, problem)
        && let Some(text) = config_with_time_limit(&session.project_file(), &problem.name, time)
    {
        return write(session.project_file(), text);
    }
    if let Some(file) = kattis_time_limit_file(problem) {
        return write(file, format!("{}\n", time.as_secs_f64()));
    }
    let message = format!(
        "the limit of `{}` is in a file that the judge does not write. Set it to {} there",
        problem.name,
        Time(time)
    );
    Err(Error::usage("usage", message))
}

/// Whether it is the catalog's problem of that name, rather than a folder that happens to be called the same.
fn is_listed(session: &Session, problem: &Problem) -> bool {
    let real = |folder: &Option<PathBuf>| folder.as_ref()?.canonicalize().ok();
    session
        .catalog
        .list()
        .iter()
        .any(|listing| listing.name == problem.name && real(&listing.folder) == real(&problem.folder))
}

/// The text of a `judge.toml` with the new limit, and all else as its author wrote it. `None` if it lacks the problem.
fn config_with_time_limit(config: &Path, name: &str, time: Duration) -> Option<String> {
    let mut document: DocumentMut = judge_files::read_text(config).ok()?.parse().ok()?;
    let problems = document.as_table_mut().get_mut("problems")?.as_table_like_mut()?;
    let table = problems.get_mut(name)?.as_table_like_mut()?;
    let limit = Time(time).to_string().replace(' ', "");
    if let Some(value) = table.get_mut("time_limit").and_then(Item::as_value_mut) {
        let comments_and_spacing = value.decor().clone();
        *value = limit.into();
        *value.decor_mut() = comments_and_spacing;
    } else {
        table.insert("time_limit", toml_edit::value(limit));
    }
    Some(document.to_string())
}

/// Where a Kattis package that is not zipped keeps its limit, unless its `problem.yaml` states one.
fn kattis_time_limit_file(problem: &Problem) -> Option<PathBuf> {
    let folder = problem.folder.as_ref()?;
    if !matches!(problem.format, PackageFormat::Kattis | PackageFormat::KattisLegacy) || problem.unpacked.is_some() {
        return None;
    }
    let is_stated = judge_files::read_text(&folder.join("problem.yaml")).is_ok_and(|text| text.contains("time_limit:"));
    if is_stated { None } else { Some(folder.join(".timelimit")) }
}
