//! `judge list`.

use clap::Args;
use judge_files::path_text;
use judge_model::{Bytes, Error, LimitsInForce, Time, printable};
use judge_problem::{Answers, Listing};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Status;
use crate::session::Session;

/// List the problems that can be named from here
#[derive(Args)]
#[command(after_help = "Examples:\n  judge list\n  judge list --json")]
pub(crate) struct List;

/// The problems that can be named from here.
#[derive(Serialize, JsonSchema)]
pub(super) struct ListResult {
    /// The project's, and the built-in ones.
    problems: Vec<ListedProblem>,
}

#[derive(Serialize, JsonSchema)]
struct ListedProblem {
    /// What `-p` takes.
    name: String,
    /// What people call it.
    title: Option<String>,
    /// Other names that `-p` takes.
    aliases: Vec<String>,
    /// Before any language's allowances. `None` if the problem cannot be read.
    limits: Option<LimitsInForce>,
    /// The name of its compiler flags and allowances. `None` if the problem cannot be read.
    rules: Option<String>,
    /// Its folder. `None` for a built-in problem.
    dir: Option<String>,
    /// The limits as the table shows them.
    #[serde(skip)]
    limits_text: String,
}

impl ListedProblem {
    /// A problem that cannot be read is still listed, with a warning.
    fn read(session: &Session, listing: Listing) -> Self {
        let mut listed = Self {
            name: listing.name,
            title: listing.title,
            aliases: listing.aliases,
            limits: None,
            rules: None,
            dir: listing.folder.as_deref().map(path_text),
            limits_text: String::new(),
        };
        match session.catalog.find(&listed.name, Answers::Optional) {
            Ok(problem) => {
                listed.limits = Some(problem.limits.into());
                listed.limits_text = format!("{}, {}", Time(problem.limits.time), Bytes(problem.limits.memory));
                listed.dir = problem.folder.as_deref().map(path_text);
                listed.rules = Some(problem.rules);
            }
            Err(error) => session.console.warn(error.message),
        }
        listed
    }

    fn row(&self) -> Vec<String> {
        let cells: [&str; 6] = [
            &self.name,
            self.title.as_deref().unwrap_or_default(),
            &self.limits_text,
            self.rules.as_deref().unwrap_or_default(),
            &self.aliases.join(", "),
            self.dir.as_deref().unwrap_or("built in"),
        ];
        cells.iter().map(|cell| printable(cell).into_owned()).collect()
    }
}

impl List {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let problems = session.catalog.list().into_iter().map(|listing| ListedProblem::read(session, listing));
        let result = ListResult { problems: problems.collect() };
        session.console.result(&result, || {
            let mut rows = vec![["name", "title", "limits", "rules", "aliases", "where"].map(String::from).to_vec()];
            rows.extend(result.problems.iter().map(ListedProblem::row));
            judge_report::table(&rows, 0, &[])
        })?;
        Ok(Status::Success)
    }
}
