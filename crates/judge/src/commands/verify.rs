//! `judge verify`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use judge_engine::{Engine, infer_time_limit};
use judge_model::{Check, Error, Standing, Time, Verification, catch_fault};
use judge_problem::{PackageFormat, Problem};
use judge_setter::{Mutating, Thoroughness};
use serde_json::json;

use crate::Status;
use crate::flags::ProblemFlags;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge verify                     every problem of the project
  judge verify -p package.zip
  judge verify -p mine --strengthen
  judge verify -p mine --mutants --strengthen";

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
        session.console.result(json!({ "problems": all }), text)?;
        Ok(if all.iter().all(|verification| verification.passed) { Status::Success } else { Status::Failure })
    }

    fn verify(&self, session: &Session, engine: &Engine, name: &str) -> Result<Verification, Error> {
        // `--max` narrows the search, and not what the problem allows.
        let flags = ProblemFlags { max: Vec::new(), ..self.problem.clone() };
        let load = || -> Result<Problem, Error> {
            let mut problem = session.load(name, &flags, true)?;
            engine.languages.rules(&problem.rules, "")?;
            infer_time_limit(engine, &mut problem).map(|()| problem)
        };
        let mut problem = load()?;
        let mut added = Vec::new();
        if self.strengthen {
            match catch_fault(judge_setter::strengthen(engine, &problem, &self.problem.max, self.time.0, self.seed))? {
                Ok(tests) => added = tests,
                Err(why) => engine.context.warn(format!("--strengthen had to stop: {why}")),
            }
            problem = load()?;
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
            problem = load()?;
        }
        let thoroughness = if self.thorough { Thoroughness::EveryTest } else { Thoroughness::Usual };
        let mut verification = judge_setter::verify(engine, &problem, thoroughness)?;
        if self.save_time_limit {
            let unknown = || {
                Error::usage(
                    "problem",
                    format!("no limit keeps the margins of `{name}`. Run `judge verify` to see why"),
                )
            };
            let time = Duration::from_millis(verification.proposed_time_limit_ms.ok_or_else(unknown)?);
            let file = save_time_limit(session, &problem, time)?;
            session.console.log(&format!("set the time limit to {} in {}", Time(time), file.display()));
            problem.set_time_limit(time);
            verification = judge_setter::verify(engine, &problem, thoroughness)?;
        }
        if self.strengthen {
            let mut narrowed = problem.clone();
            narrowed.spec = problem.spec.map(|file| file.narrowed(&self.problem.max).map(Into::into)).transpose()?;
            let check = Check::unless_broken(
                "agreement",
                judge_setter::agreement(engine, &narrowed, self.time.0 / 4, self.seed),
            )?;
            verification.passed &= check.status != Standing::Failed;
            verification.checks.push(check);
        }
        Ok(Verification { added, mutants, ..verification })
    }
}

/// Returns the file that has it.
fn save_time_limit(session: &Session, problem: &Problem, time: Duration) -> Result<PathBuf, Error> {
    let file = session.project_file();
    let mut document: toml_edit::DocumentMut =
        judge_files::read_text(&file).ok().and_then(|text| text.parse().ok()).unwrap_or_default();
    let table = document
        .as_table_mut()
        .get_mut("problems")
        .and_then(|all| all.as_table_like_mut()?.get_mut(&problem.name)?.as_table_like_mut());
    let is_listed = session.catalog.list().iter().any(|own| {
        own.name == problem.name
            && own.folder.as_ref().and_then(|own| own.canonicalize().ok())
                == problem.folder.as_ref().and_then(|own| own.canonicalize().ok())
    });
    let is_kattis =
        matches!(problem.format, PackageFormat::Kattis | PackageFormat::KattisLegacy) && problem.unpacked.is_none();
    let states_it = |folder: &&PathBuf| {
        judge_files::read_text(&folder.join("problem.yaml")).is_ok_and(|text| text.contains("time_limit:"))
    };
    let (file, text) =
        match (table.filter(|_| is_listed), problem.folder.as_ref().filter(|folder| is_kattis && !states_it(folder))) {
            (Some(table), _) => {
                let text = Time(time).to_string().replace(' ', "");
                match table.get_mut("time_limit").and_then(toml_edit::Item::as_value_mut) {
                    Some(old) => {
                        let decor = old.decor().clone();
                        *old = text.into();
                        *old.decor_mut() = decor;
                    }
                    None => drop(table.insert("time_limit", toml_edit::value(text))),
                }
                (file, document.to_string())
            }
            (_, Some(folder)) => (folder.join(".timelimit"), format!("{}\n", time.as_secs_f64())),
            _ => {
                let message = format!(
                    "the limit of `{}` is in a file that the judge does not write. Set it to {} there",
                    problem.name,
                    Time(time)
                );
                return Err(Error::usage("usage", message));
            }
        };
    Ok(judge_files::write_whole(&file, text.as_bytes()).map(|()| file).map_err(judge_model::UsageError::from)?)
}
