//! A failure to use a file.

use std::io;
use std::path::{Path, PathBuf};

use crate::printable;

/// A failure to use a file, with its path.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {}", printable(&path.to_string_lossy()), explain(cause))]
pub struct FileError {
    pub action: &'static str,
    pub path: PathBuf,
    pub cause: io::Error,
}

/// A failure to use a file in words, with the remedy.
pub fn explain(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::NotFound => "no such file or folder. Check the path".into(),
        io::ErrorKind::PermissionDenied => "permission denied. Check who may use it, or choose another place".into(),
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "the disk is full. Free some space".into(),
        io::ErrorKind::FileTooLarge => {
            "the file is larger than the shell allows. Lift the limit that `ulimit -f` shows".into()
        }
        io::ErrorKind::IsADirectory => {
            "it is a folder. Name files in it, as in FOLDER/*.in. A whole problem is given with -p".into()
        }
        _ => cause.to_string(),
    }
}

/// Adds the action and the path to an I/O error.
pub trait Located<T> {
    fn at(self, action: &'static str, path: impl AsRef<Path>) -> Result<T, FileError>;
}

impl<T, E: Into<io::Error>> Located<T> for Result<T, E> {
    fn at(self, action: &'static str, path: impl AsRef<Path>) -> Result<T, FileError> {
        self.map_err(|cause| FileError { action, path: path.as_ref().into(), cause: cause.into() })
    }
}
