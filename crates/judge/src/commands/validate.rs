//! `judge validate`.

use std::path::PathBuf;

use clap::Args;
use judge_engine::{Inputs, Objection};
use judge_files::path_text;
use judge_model::{Blob, Error, Verdict, printable};
use judge_problem::SpecFile;
use judge_report::painted;
use serde_json::{Value, json};

use crate::Status;
use crate::flags::ProblemFlags;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge validate tests/*.in -p walls
  judge validate - --spec in.spec < pasted.txt";

/// Say whether inputs are legal, and where they are not
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Validate {
    /// Input files; - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Count untidy white space, line ends and encodings as illegal
    #[arg(long)]
    strict: bool,
    /// The problem whose spec and validators to use
    #[arg(short, long)]
    problem: Option<String>,
    /// What legal inputs look like
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
}

/// The line and column of an offset, from 1.
fn place(text: &[u8], offset: usize) -> (usize, usize) {
    let before = String::from_utf8_lossy(&text[..offset.min(text.len())]);
    (1 + before.matches('\n').count(), 1 + before.rsplit('\n').next().map_or(0, |line| line.chars().count()))
}

impl Validate {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let flags = ProblemFlags { problem: self.problem.clone(), spec: self.spec.clone(), ..ProblemFlags::default() };
        let problem =
            session.problem(&flags, self.inputs.first().filter(|_| self.spec.is_none()).map(AsRef::as_ref), false)?;

        let file = problem.spec.as_deref().filter(|file| !file.is_implied);
        let function = problem.interface.function.as_ref();
        if file.is_none() && function.is_none() && !problem.has_validators() {
            return Err(Error::usage(
                "usage",
                format!("problem `{}` has no input.spec or validator. Add one, or give --spec", problem.name),
            ));
        }
        let runs_programs = problem.has_validators() || file.is_some_and(|file| !file.spec.externals().is_empty());
        let engine = runs_programs.then(|| session.engine()).transpose()?;
        let filters = engine.as_ref().map(|engine| Inputs::without_generator(engine, &problem)).transpose()?;
        let mut reports: Vec<Value> = Vec::new();
        let mut text: String = String::new();
        for path in &self.inputs {
            session.cancel.check()?;
            let name = path_text(path);
            let (input, tidied) = session.input(path)?;
            let bytes = input.bytes()?;
            let (report, said) =
                match function.filter(|_| file.is_none()).and_then(|signature| signature.arguments(&bytes).err()) {
                    Some(why) => (json!({ "file": name, "legal": false, "message": why }), format!("{name}: {why}")),
                    None => self.check(file, filters.as_ref(), &name, &input, tidied)?,
                };
            let label =
                if report["legal"] == true { painted(Verdict::AC, "legal  ") } else { painted(Verdict::WA, "illegal") };
            text += &format!("{label}  {}\n", printable(&said));
            reports.push(report);
        }
        session.console.result(json!({ "inputs": reports }), || text)?;
        Ok(if reports.iter().all(|report| report["legal"] == true) { Status::Success } else { Status::Failure })
    }

    fn check(
        &self,
        file: Option<&SpecFile>,
        filters: Option<&Inputs>,
        name: &str,
        input: &Blob,
        mut tidied: Vec<&str>,
    ) -> Result<(Value, String), Error> {
        let bytes = input.bytes()?;
        let mut tidy = input.clone();
        let spec_line = |file: &SpecFile, offset: usize| place(file.text.as_bytes(), offset).0;
        match file.map(|file| (file, file.spec.read(&bytes))) {
            Some((file, Err(illegal))) => {
                let (line, column) = place(&bytes, illegal.span.start);
                let report = json!({ "file": name, "legal": false, "message": illegal.message, "line": line, "column": column, "spec_line": spec_line(file, illegal.rule.start) });
                return Ok((report, file.explain(name, &bytes, &illegal)));
            }
            Some((file, Ok(reading))) => {
                tidy = filters.map_or(tidy, |_| Blob::from_bytes(file.spec.write(&reading.input)));
                tidied.extend(reading.untidy);
            }
            None => {}
        }
        if let Some(Objection { at, validator, said }) =
            filters.map(|filters| filters.objection(&tidy)).transpose()?.flatten()
        {
            let named = file.and_then(|file| Some((file, file.spec.externals().get(at)?)));
            let line = named.map(|(file, external)| spec_line(file, external.span.start));
            let who = named.zip(line).map_or(validator, |((file, external), line)| {
                format!("{}:{line}: {}", file.path.display(), external.file)
            });
            return Ok((
                json!({ "file": name, "legal": false, "message": said, "spec_line": line }),
                format!("{name}: {said}\n{who} rejects it"),
            ));
        }
        let text = if tidied.is_empty() {
            name.into()
        } else {
            format!("{name}: {} {}", if self.strict { "has" } else { "after tidying" }, tidied.join(", "))
        };
        Ok((json!({ "file": name, "legal": tidied.is_empty() || !self.strict, "tidied": tidied }), text))
    }
}
