//! The output folder: one judge at a time, and no file left over from another class.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_engine::Engine;
use judge_files::write_whole;
use judge_model::{Error, FileError, Located};

use crate::{Overrides, Store};

/// The files and folders that the judge may write at the top. A later run passes over them if they lie among a class's files.
const WRITTEN: &str = "feedback gradescope tests-to-add grades.csv grades.xlsx grades.json junit.xml report.html canvas.csv \
    moodle.csv results.json results.sqlite results.sqlite-wal overrides.csv rubric settings.json";

fn is_written(path: &Path) -> bool {
    WRITTEN.split(' ').any(|name| path.ends_with(name))
}

pub(crate) struct Output {
    pub(crate) folder: PathBuf,
    written: BTreeSet<String>,
    _lock: File,
}

/// The user chose the folder, so what goes wrong with it is theirs to mend.
fn usage(error: FileError) -> Error {
    judge_model::UsageError::from(error).into()
}

impl Output {
    pub(crate) const OVERRIDES: &str = "overrides.csv";

    /// Whether a path is one of the things that the judge writes, in a folder that it has graded into.
    pub(crate) fn is_own(path: &Path) -> bool {
        is_written(path) && [".lock", Store::FILE].iter().all(|mark| path.with_file_name(mark).is_file())
    }

    /// Waits for any other judge that is using the folder.
    pub(crate) fn open(folder: &Path, engine: &Engine) -> Result<Self, Error> {
        let path = folder.join(".lock");
        fs::create_dir_all(folder).at("create", folder).map_err(usage)?;
        let lock = File::options().append(true).create(true).open(&path).at("write in", folder).map_err(usage)?;
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(cause)) => return Err(cause).at("lock", &path).map_err(usage),
                Err(TryLockError::WouldBlock) => {
                    engine.context.warn(format!("another judge is grading into {}. Waiting for it", folder.display()))
                }
            }
            engine.context.cancel.check()?;
            std::thread::sleep(Duration::from_millis(50));
        }
        // A judge that was killed while writing leaves one of these.
        let files = walkdir::WalkDir::new(folder).max_depth(3).into_iter().flatten();
        files
            .filter(|file| file.file_name().to_string_lossy().starts_with(judge_files::UNFINISHED))
            .for_each(|file| drop(fs::remove_file(file.path())));
        if folder.join(Self::OVERRIDES).symlink_metadata().is_err() {
            write_whole(&folder.join(Self::OVERRIDES), Overrides::BLANK.as_bytes()).map_err(usage)?;
        }
        Ok(Self { folder: folder.into(), written: BTreeSet::new(), _lock: lock })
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
    pub(crate) fn finish(self, store: &Store) -> Result<BTreeSet<String>, Error> {
        for stale in store.replace_written(&self.written)?.iter().filter_map(|name| judge_files::inner_path(name)) {
            let _ = fs::remove_file(self.folder.join(&stale));
            let folders = Path::new(&stale).ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
            folders.for_each(|folder| drop(fs::remove_dir(self.folder.join(folder))));
        }
        Ok(self.written)
    }
}
