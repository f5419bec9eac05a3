//! Notices when files in the cache are deleted or changed while they are in use.

use std::path::PathBuf;

use judge_sandbox::host::FileStamp;

/// Some files as they were at one moment. Checking it costs a `stat` for each.
#[derive(Default)]
pub(crate) struct Seal(Vec<(PathBuf, Option<FileStamp>)>);

impl Seal {
    pub(crate) fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(paths.into_iter().map(|path| (path.clone(), FileStamp::of(&path).ok())).collect())
    }

    /// Whether every file was there, and is still the same.
    pub(crate) fn holds(&self) -> bool {
        self.0.iter().all(|(path, then)| then.is_some() && FileStamp::of(path).ok() == *then)
    }
}
