//! `judge backup` and `judge restore`.

use std::path::PathBuf;

use clap::Args;
use judge_classroom::links::{ACCESS_FILE, unknown_links};
use judge_classroom::{Ledger, Opener};
use judge_files::path_text;
use judge_model::{Error, count};
use serde_json::json;

use crate::Status;
use crate::flags::CourseFlag;
use crate::session::Session;

/// Copy a course, even while it is served
#[derive(Args)]
#[command(after_help = "Examples:\n  judge backup backups\n  judge backup /mnt/safe --out cs101")]
pub(crate) struct Backup {
    /// Where to keep backups. Each is a new folder within, named for its time
    shelf: PathBuf,
    #[command(flatten)]
    course: CourseFlag,
}

impl Backup {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let out = self.course.folder()?;
        let backup = path_text(&judge_classroom::back_up(&out, &self.shelf, &session.context(&session.cancel))?);
        session
            .console
            .result(json!({ "backup": backup }), || format!("{} is backed up in {backup}\n", out.display()))?;
        Ok(Status::Success)
    }
}

/// Put a backup in the place of a course
#[derive(Args)]
#[command(
    after_help = "Examples:\n  judge restore backups/2026-02-06T030000Z\n  judge restore backup.sqlite --out served"
)]
pub(crate) struct Restore {
    /// A folder that `judge backup` made, or a copy of submissions.sqlite
    backup: PathBuf,
    #[command(flatten)]
    course: CourseFlag,
}

impl Restore {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let out = self.course.out.clone().map_or_else(|| self.course.folder(), Ok)?;
        let context = session.context(&session.cancel);
        let aside = judge_classroom::restore(&self.backup, &out, &context)?.as_deref().map(path_text);
        let ledger = Ledger::open(&out, Opener::Command, &context)?;
        let unknown = ledger.read(|tables| unknown_links(&out, tables))?;
        let unknown: Vec<String> = unknown.into_iter().map(|link| link.name).collect();
        let text = || {
            let mut text = format!("{} is as it was in {}\n", out.display(), self.backup.display());
            text.extend(aside.iter().map(|aside| format!("What it held until now is in {aside}\n")));
            if !unknown.is_empty() {
                let links = count(unknown.len(), "link");
                let names = judge_model::printable(&unknown.join(", ")).into_owned();
                text += &format!("The backup does not know {links} in {ACCESS_FILE}: {names}\n");
                text +=
                    "The next `judge serve` ends the older links of those students, and puts new ones in that file\n";
            }
            text
        };
        session.console.result(json!({ "previous": aside, "unknown_links": unknown }), text)?;
        Ok(Status::Success)
    }
}
