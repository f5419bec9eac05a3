//! Notices when files in the cache are deleted or changed while they are in use.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Which file a path led to, and when anything about it last changed.
type Stamp = (u64, i64, i64);

/// Some files as they were at one moment. Checking it costs a `stat` for each.
#[derive(Default)]
pub(crate) struct Seal(Vec<(PathBuf, Option<Stamp>)>);

fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().ok().map(|file| (file.ino(), file.ctime(), file.ctime_nsec()))
}

impl Seal {
    pub(crate) fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(paths.into_iter().map(|path| (path.clone(), stamp(&path))).collect())
    }

    /// Whether every file was there, and is still the same.
    pub(crate) fn holds(&self) -> bool {
        self.0.iter().all(|(path, then)| then.is_some() && stamp(path) == *then)
    }
}
