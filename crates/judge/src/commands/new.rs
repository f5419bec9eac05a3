//! `judge new`.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_files::path_text;
use judge_model::{Blob, Error, Located, UsageError, printable};
use serde_json::json;

use crate::Status;
use crate::new_problem::{NewProblem, Written, doubts};
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge new two-sum --statement page.html --reference accepted.cpp
  judge new two-sum --statement -
  judge new two-sum --samples samples/ --reference brute.py";

/// Start a problem, with a spec drafted from its statement or its samples
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct New {
    /// Letters, digits, - and _
    name: String,
    /// The statement as text, Markdown or a saved page; - to paste it
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// A folder of NAME.in with NAME.ans or NAME.out
    #[arg(long, value_name = "DIR")]
    samples: Option<PathBuf>,
    /// A program that is known to be right. A file is copied in
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
}

impl New {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let name = path_text(Path::new(&self.name));
        if name.is_empty() || name.starts_with('-') || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
            return Err(Error::usage("usage", format!("`{name}` cannot name a problem. Use letters, digits, - and _")));
        }
        if session.has_problem(&name) {
            return Err(Error::usage(
                "usage",
                format!("there already is a problem called `{name}`. Choose another name"),
            ));
        }
        let mut problem = NewProblem { name: name.clone(), reference: self.reference.clone(), ..NewProblem::default() };
        self.samples.iter().try_for_each(|path| self.read_samples(session, path, &mut problem))?;
        self.statement.iter().try_for_each(|path| problem.read_statement(path, &session.console))?;
        let Written { folder, files, draft } = problem.write(&session.project_file())?;
        if self.statement.is_some() && !draft.is_from_statement {
            session.console.warn("the statement was not understood, so the spec is drafted from the samples alone");
        }
        let paths: Vec<String> = files.iter().map(|path| path_text(path)).collect();
        let body = json!({ "problem": name, "dir": path_text(&folder), "files": paths, "guesses": draft.guesses, "not_understood": draft.not_understood });
        session.console.result(body, || {
            let reference = self
                .reference
                .is_none()
                .then(|| format!(", add a right program as {}", folder.join("reference.EXT").display()));
            let next = format!(
                "Next, check {} against the statement{}{}. Then:\n  judge stress FILE -p {name}   to break a program\n  judge verify -p {name}        to check the problem",
                folder.join("input.spec").display(),
                doubts(&draft).map(|own| format!(" (it has {own})")).unwrap_or_default(),
                reference.unwrap_or_default()
            );
            printable(&format!("wrote {}\n\n{next}\n", paths.join("\n      "))).into_owned()
        })?;
        Ok(Status::Success)
    }

    fn read_samples(&self, session: &Session, path: &Path, problem: &mut NewProblem) -> Result<(), Error> {
        std::fs::read_dir(path).at("read", path).map_err(UsageError::from)?;
        let bytes = |blob: &Blob| blob.bytes().map(Vec::from);
        let answers =
            if self.reference.is_some() { judge_problem::Answers::Optional } else { judge_problem::Answers::Required };
        for test in session.catalog.find(&format!("{}/", path.display()), answers)?.tests {
            problem.samples.push((bytes(&test.input)?, test.answer.as_ref().map(bytes).transpose()?));
        }
        match problem.samples.is_empty() {
            true => Err(Error::usage(
                "problem",
                format!("{} holds no samples. Name them NAME.in, with NAME.ans or NAME.out", path.display()),
            )),
            false => Ok(()),
        }
    }
}
