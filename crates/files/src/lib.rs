//! Reads files as people save them, and writes them whole. Part of the `judge` binary, not an offered API.

mod archive;
mod encoding;
mod names;
mod region;
mod tarball;
mod text;

use std::io::{self, Write};
use std::path::Path;

use judge_model::{FileError, Located};

pub use archive::{Contents, Member, Refusal, Room, inner_path, unpack};
pub use encoding::{ChosenEncodings, Encoding};
pub use names::{file_name, name_text, path_text};
pub use tarball::{Packing, unpack_tar};
pub use text::{decode, is_binary, read_text, tidy, trim_lines};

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
    // Made as any new file is, since a temporary one would be private.
    let made = tempfile::Builder::new().prefix(UNFINISHED).make_in(folder, |path| std::fs::File::create_new(path));
    let mut file = made.at("write", path)?;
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
