//! `judge list`.

use clap::Args;
use judge_files::path_text;
use judge_model::{Bytes, Error, LimitsInForce, Time, printable};
use serde_json::{Value, json};

use crate::Status;
use crate::session::Session;

/// List the problems that can be named from here
#[derive(Args)]
#[command(after_help = "Examples:\n  judge list\n  judge list --json")]
pub(crate) struct List;

impl List {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let mut rows = vec![["name", "title", "limits", "rules", "aliases", "where"].map(String::from).to_vec()];
        let mut problems: Vec<Value> = Vec::new();
        for listing in session.catalog.list() {
            let problem = session
                .catalog
                .find(&listing.name, judge_problem::Answers::Optional)
                .inspect_err(|error| session.console.warn(&error.message))
                .ok();
            let folder =
                problem.as_ref().map_or(listing.folder.as_deref(), |problem| problem.folder.as_deref()).map(path_text);
            let limits = problem.as_ref().map(|problem| problem.limits);
            let rules = problem.map(|problem| problem.rules);
            let row = [
                listing.name.clone(),
                listing.title.clone().unwrap_or_default(),
                limits.map_or(String::new(), |limits| format!("{}, {}", Time(limits.time), Bytes(limits.memory))),
                rules.clone().unwrap_or_default(),
                listing.aliases.join(", "),
                folder.clone().unwrap_or_else(|| "built in".into()),
            ];
            rows.push(row.iter().map(|cell| printable(cell).into_owned()).collect());
            let limits = limits.map(LimitsInForce::from);
            problems.push(json!({ "name": listing.name, "title": listing.title, "aliases": listing.aliases, "limits": limits, "rules": rules, "dir": folder }));
        }
        session.console.result(json!({ "problems": problems }), || judge_report::table(&rows, 0, &[]))?;
        Ok(Status::Success)
    }
}
