//! `judge debug`.

use std::path::PathBuf;

use clap::Args;
use judge_engine::{Built, Variant};
use judge_model::{Error, Invocation};
use judge_problem::{Answers, Problem};

use crate::Status;
use crate::flags::ProblemFlags;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge debug sol.cpp --input counterexamples/sol/wa-1.in
  judge debug sol.py --input wa-1.in --function 'search(x: int, seq: list[int]) -> int'";

/// Step through a program on one input, with gdb, pdb or jdb, outside the sandbox
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Debug {
    /// The program: a file, a folder or a zip
    file: PathBuf,
    /// What the program is to read
    #[arg(long, value_name = "FILE")]
    input: PathBuf,
    /// The language, where the file's name does not say, as for pypy
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    problem: ProblemFlags,
}

impl Debug {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let engine = session.engine()?;
        let mut problem = match session.problem(&self.problem, Some(&self.file), Answers::Optional) {
            Err(Error::Usage(error)) if error.code == "usage" => {
                session.adjusted(Problem::named("input"), &self.problem)
            }
            other => other,
        }?;
        let source = session.source(&engine, &self.file, self.language.as_deref(), Some(&problem))?;
        let input = session.input(&self.input)?;
        problem.admit(&judge_files::path_text(&self.input), &input)?;
        let submitted = source.submitted_to(&problem, &engine.languages)?;
        let program = match engine.build(&submitted, &problem.rules, Variant::Debug)? {
            Built::Program(program) => program,
            Built::Rejected(error) => {
                session.console.report_compile_error(&source.name, &error);
                return Ok(Status::Failure);
            }
        };
        let mut debugger = program.debugger(&Invocation::reading(&input), &problem.limits)?;
        let name = debugger.name;
        session.console.warn(format!(
            "{name} runs {} outside the sandbox, with all your rights. Debug only what you trust",
            source.name
        ));
        judge_sandbox::host::hand_over(&mut debugger.command)
            .map_err(|error| Error::machine(format!("cannot start {name}: {error}")))?;
        Ok(Status::Success)
    }
}
