//! The files that grading writes in a course's folder, with none left over from an earlier run.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use judge_files::write_whole;
use judge_model::{Context, Error, UsageError};

use crate::Ledger;
use crate::folder::OVERRIDES;
use crate::rulings::sheets::BLANK_OVERRIDES;

/// The files and folders that the judge may write at the top. A later run passes over them if they lie among a class's files.
const WRITTEN: &str = "feedback gradescope tests-to-add grades.csv grades.xlsx grades.json junit.xml report.html canvas.csv \
    moodle.csv results.json submissions.sqlite submissions.sqlite-wal submissions.sqlite-shm results.sqlite overrides.csv \
    rubric settings.json access.csv teacher-link.txt grades-before-upgrade.csv";

/// Nothing is written further down than `gradescope/NAME/results.json`.
const DEEPEST: usize = 3;

fn is_written(path: &Path) -> bool {
    WRITTEN.split(' ').any(|name| path.ends_with(name))
}

pub(crate) struct Output {
    folder: PathBuf,
    written: BTreeSet<String>,
}

impl Output {
    /// Whether a path is one of the things that the judge writes, in a folder that it has graded into.
    pub(crate) fn is_own(path: &Path) -> bool {
        is_written(path) && path.parent().is_some_and(Ledger::is_in)
    }

    /// For a folder whose ledger is open.
    pub(crate) fn open(folder: &Path) -> Result<Self, Error> {
        // A judge that was killed while writing leaves one of these.
        for file in walkdir::WalkDir::new(folder).max_depth(DEEPEST).into_iter().flatten() {
            if file.file_name().to_string_lossy().starts_with(judge_files::UNFINISHED) {
                let _ = fs::remove_file(file.path());
            }
        }
        if folder.join(OVERRIDES).symlink_metadata().is_err() {
            write_whole(&folder.join(OVERRIDES), BLANK_OVERRIDES.as_bytes()).map_err(UsageError::from)?;
        }
        Ok(Self { folder: folder.into(), written: BTreeSet::new() })
    }

    /// Replaces a file whole, unless it is already so.
    pub(crate) fn write(&mut self, name: &str, content: &[u8]) -> Result<(), Error> {
        debug_assert!(Path::new(name).ancestors().any(is_written), "add {name} to WRITTEN");
        let path = self.folder.join(name);
        let same = path.metadata().is_ok_and(|old| old.len() == content.len() as u64)
            && fs::read(&path).is_ok_and(|old| old == content);
        if !same {
            write_whole(&path, content)?;
        }
        self.written.insert(name.into());
        Ok(())
    }

    /// Removes what an earlier run wrote and this one did not, and returns what this one did.
    pub(crate) fn finish(self, ledger: &Ledger, context: &Context) -> Result<BTreeSet<String>, Error> {
        let stale = ledger.write_results(|tables| tables.replace_written(&self.written))?;
        for stale in stale.iter().filter_map(|name| judge_files::inner_path(name)) {
            if fs::remove_file(self.folder.join(&stale)).is_ok() && ["canvas.csv", "moodle.csv"].contains(&&*stale) {
                let remedy = "To have it again, give that platform's list as --roster";
                context.warn(format!("{stale} is removed, since it would be out of date. {remedy}"));
            }
            let folders = Path::new(&stale).ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
            for folder in folders {
                // It stays if anything is left in it.
                let _ = fs::remove_dir(self.folder.join(folder));
            }
        }
        Ok(self.written)
    }
}
