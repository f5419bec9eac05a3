//! Reads files as people save them, and writes them whole. Part of the `judge` binary, not an offered API.

mod archive;
mod blob;
mod encoding;
mod names;
mod place;
mod text;
mod words;

use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub use archive::{Contents, Member, Refusal, Room, inner_path, unpack};
pub use blob::{Blob, Key, Spool};
pub use encoding::{ChosenEncodings, Encoding};
pub use names::{did_you_mean, file_name, find_words, name_text, natural_order, nearest, path_text, plain};
pub use place::point_at;
pub use text::{decode, is_binary, printable, read_text, tidy, visible};
pub use words::{count, grouped, some_of};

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
            "it is a folder. Name files in it or, for a folder of tests, give it with -p".into()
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

/// Reads a whole file, refusing one of more than `limit` bytes without reading the rest.
pub fn read_limited(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let file = std::fs::File::open(path).at("read", path)?;
    let known = file.metadata().at("read", path)?.len();
    let mut bytes = Vec::new();
    if known <= limit {
        bytes.reserve(known as usize + 1);
        io::Read::read_to_end(&mut io::Read::take(file, limit + 1), &mut bytes).at("read", path)?;
    }
    if known.max(bytes.len() as u64) > limit {
        return Err(io::Error::other(format!("it is larger than the limit of {} MB", limit >> 20))).at("read", path);
    }
    Ok(bytes)
}

/// How the name of a file starts until it is whole.
pub const UNFINISHED: &str = ".unfinished-";

/// Replaces a file whole or not at all, making its folder if need be.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let folder = folder_of(path);
    std::fs::create_dir_all(folder).at("create", folder)?;
    let mut builder = tempfile::Builder::new();
    let mut file =
        builder.prefix(UNFINISHED).permissions(Permissions::from_mode(0o666)).tempfile_in(folder).at("write", path)?;
    file.as_file_mut().write_all(bytes).at("write", path)?;
    file.persist(path).map(drop).at("write", path)
}

/// The folder that holds a path: `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_file_replaces_the_old_one_and_leaves_nothing_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/file");
        write_whole(&path, b"one").unwrap();
        write_whole(&path, b"two").unwrap();
        assert_eq!(read_limited(&path, 3).unwrap(), b"two");
        assert_eq!(std::fs::read_dir(folder_of(&path)).unwrap().count(), 1);
    }

    #[test]
    fn an_endless_file_is_refused() {
        let error = read_limited(Path::new("/dev/zero"), 1 << 20).unwrap_err();
        assert_eq!(error.to_string(), "cannot read /dev/zero: it is larger than the limit of 1 MB");
    }
}
