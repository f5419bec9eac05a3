//! `judge backup` and `judge restore`.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_classroom::links::{ACCESS_FILE, unknown_links};
use judge_classroom::{Ledger, Opener};
use judge_files::path_text;
use judge_model::{Error, count, printable};
use schemars::JsonSchema;
use serde::Serialize;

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

/// The backup that was made.
#[derive(Serialize, JsonSchema)]
pub(super) struct BackupResult<'a> {
    /// Its folder.
    backup: &'a str,
}

impl Backup {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let out = self.course.folder()?;
        let backup = path_text(&judge_classroom::back_up(&out, &self.shelf, &session.context(&session.cancel))?);
        session
            .console
            .result(BackupResult { backup: &backup }, || format!("{} is backed up in {backup}\n", out.display()))?;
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

/// What came of putting a backup in place.
#[derive(Serialize, JsonSchema)]
pub(super) struct RestoreResult {
    /// Where the replaced files are. `None` if there were none.
    previous: Option<String>,
    /// The students whose links in access.csv the backup does not know.
    unknown_links: Vec<String>,
}

impl Restore {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let out = match &self.course.out {
            Some(out) => out.clone(),
            None => self.course.folder()?,
        };
        let context = session.context(&session.cancel);
        let previous = judge_classroom::restore(&self.backup, &out, &context)?.as_deref().map(path_text);
        let ledger = Ledger::open(&out, Opener::Command, &context)?;
        let unknown = ledger.read(|tables| unknown_links(&out, tables))?;
        let result = RestoreResult { previous, unknown_links: unknown.into_iter().map(|link| link.name).collect() };
        session.console.result(&result, || self.describe(&out, &result))?;
        Ok(Status::Success)
    }

    fn describe(&self, out: &Path, result: &RestoreResult) -> String {
        let mut text = format!("{} is as it was in {}\n", out.display(), self.backup.display());
        if let Some(previous) = &result.previous {
            text += &format!("What it held until now is in {previous}\n");
        }
        if !result.unknown_links.is_empty() {
            let links = count(result.unknown_links.len(), "link");
            let names = result.unknown_links.join(", ");
            text += &format!("The backup does not know {links} in {ACCESS_FILE}: {}\n", printable(&names));
            text += "The next `judge serve` ends the older links of those students, and puts new ones in that file\n";
        }
        text
    }
}
