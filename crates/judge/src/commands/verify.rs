//! `judge verify`.

use clap::Args;
use judge_engine::{Engine, infer_time_limit};
use judge_model::{Error, Time, Verification, catch_fault};
use judge_problem::Problem;
use judge_setter::Mutating;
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
    /// First add a test for each submission or mutant that should fail but passes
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
        let (mut problem, mut added) = (load()?, Vec::new());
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
            (mutants, problem) = (Some(mutation), load()?);
        }
        Ok(Verification { added, mutants, ..judge_setter::verify(engine, &problem, self.thorough)? })
    }
}
