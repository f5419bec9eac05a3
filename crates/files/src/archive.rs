//! Unpacks a zip that nobody has vouched for.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use judge_model::{FileError, Located};
use zip::result::ZipError;
use zip::{DateTime, ZipArchive};

use crate::region::Region;
use crate::{Encoding, folder_of, name_text};

/// In bytes. With the folder that it is unpacked in, a path must stay within what the system takes.
const LONGEST_PATH: usize = 2000;

/// How much may be unpacked.
#[derive(Clone, Copy)]
pub struct Room {
    pub files: usize,
    pub bytes: u64,
}

/// A file in an archive.
pub struct Member {
    /// Relative, in composed Unicode, with `/` between its parts.
    pub path: String,
    /// In seconds since 1970, by the clock of whoever packed it.
    pub modified: Option<i64>,
    pub size: u64,
    /// `None` if it was not wanted.
    pub unpacked: Option<PathBuf>,
    /// How many members have this path. Only one is unpacked.
    pub copies: usize,
    /// Whether they differ in content.
    pub is_ambiguous: bool,
}

pub struct Contents {
    pub members: Vec<Member>,
    /// What the names that are not UTF-8 were taken to be in, if there are any.
    pub encoding: Option<Encoding>,
}

/// Why an archive was not unpacked. The text follows the archive's name.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// No tool could unpack it safely.
    #[error("{0}")]
    Unsound(String),
    /// Another tool might.
    #[error("{0}")]
    Unsupported(String),
    #[error("cannot be unpacked: {0}")]
    Disk(#[from] FileError),
}

impl From<ZipError> for Refusal {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(_) | ZipError::InvalidArchive(_) => damaged(error),
            other => Self::Unsupported(format!("cannot be read ({other}). Pack it again as a plain zip")),
        }
    }
}

impl Refusal {
    pub(crate) fn link(path: &str) -> Self {
        Self::Unsupported(format!("holds a link, {path}. Pack it again with plain files"))
    }
}

impl Room {
    /// What is left of `whole` after one more file.
    pub(crate) fn without(self, size: u64, whole: Self) -> Result<Self, Refusal> {
        let over =
            |limit: String| Refusal::Unsupported(format!("holds more than the limit of {limit}. Pack less in it"));
        Ok(Self {
            files: self.files.checked_sub(1).ok_or_else(|| over(format!("{} files", whole.files)))?,
            bytes: self.bytes.checked_sub(size).ok_or_else(|| over(format!("{} MB", whole.bytes >> 20)))?,
        })
    }
}

/// The path for a name in an archive, if that is safe to use.
pub(crate) fn member_path(name: &str) -> Result<String, Refusal> {
    let outside = || Refusal::Unsound(format!("names a path outside itself, {name}. Pack it again"));
    let path = inner_path(name).ok_or_else(outside)?;
    if path.len() > LONGEST_PATH {
        let start = &path[..path.floor_char_boundary(40)];
        return Err(Refusal::Unsupported(format!("holds a path of over {LONGEST_PATH} bytes, {start}…. Shorten it")));
    }
    Ok(path)
}

fn damaged(why: impl std::fmt::Display) -> Refusal {
    Refusal::Unsound(format!("is damaged or is not a zip ({why}). Download or pack it again"))
}

/// A path without `.` and doubled slashes, unless it could lead out of the folder that it is joined to.
pub fn inner_path(name: &str) -> Option<String> {
    let parts: Vec<&str> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
    let rooted = name.starts_with('/') || matches!(name.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..]);
    (!rooted && !parts.contains(&"..") && !name.contains('\0')).then(|| parts.join("/"))
}

fn seconds(time: DateTime) -> Option<i64> {
    let civil = jiff::civil::DateTime::new(
        time.year().cast_signed(),
        time.month().cast_signed(),
        time.day().cast_signed(),
        time.hour().cast_signed(),
        time.minute().cast_signed(),
        time.second().cast_signed(),
        0,
    )
    .ok()?;
    Some(jiff::tz::Offset::UTC.to_timestamp(civil).ok()?.as_second())
}

/// The checksums of the entries of each name. The zip crate keeps only the last entry of a name, and does not say so.
fn checksums(archive: &Path, directory: u64) -> io::Result<HashMap<Vec<u8>, Vec<u32>>> {
    let mut file = BufReader::new(File::open(archive)?);
    let mut found = HashMap::<Vec<u8>, Vec<u32>>::new();
    file.seek(SeekFrom::Start(directory))?;
    // A central directory header, as section 4.3.12 of PKWARE's APPNOTE lays it out.
    let mut header = [0; 46];
    while file.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        let number = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        let checksum = u32::from(number(16)) | u32::from(number(18)) << 16;
        let name_length = number(28);
        let extra_length = number(30);
        let comment_length = number(32);

        let mut name = vec![0; name_length.into()];
        file.read_exact(&mut name)?;
        file.seek_relative(i64::from(extra_length) + i64::from(comment_length))?;
        found.entry(name).or_default().push(checksum);
    }
    Ok(found)
}

/// Unpacks each file for which `place` gives a path. Names, links and sizes are checked before anything is written.
pub fn unpack(archive: &Path, room: Room, place: &mut dyn FnMut(&str) -> Option<PathBuf>) -> Result<Contents, Refusal> {
    let mut zip = ZipArchive::new(BufReader::new(File::open(archive).at("read", archive)?))?;
    let checksums = checksums(archive, zip.central_directory_start()).map_err(damaged)?;
    let encoding = Encoding::of_zip_names(zip.file_names_raw(), Region::of_environment());
    let members = checked_members(&mut zip, &checksums, encoding, room, place)?;
    for (index, member) in &members {
        if let Some(target) = &member.unpacked {
            extract(&mut zip.by_index(*index)?, member, target)?;
        }
    }
    Ok(Contents { members: members.into_iter().map(|(_, member)| member).collect(), encoding })
}

/// Each file with its index in the zip. Nothing is written yet.
fn checked_members(
    zip: &mut ZipArchive<BufReader<File>>,
    checksums: &HashMap<Vec<u8>, Vec<u32>>,
    encoding: Option<Encoding>,
    room: Room,
    place: &mut dyn FnMut(&str) -> Option<PathBuf>,
) -> Result<Vec<(usize, Member)>, Refusal> {
    let mut members: Vec<(usize, Member)> = Vec::new();
    // For each path, its place among the members and its checksum.
    let mut seen: HashMap<String, (usize, u32)> = HashMap::new();
    let mut left = room;
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        // Windows sometimes writes backslashes.
        let name = name_text(entry.name_raw(), encoding).replace('\\', "/");
        if name == "/" {
            continue;
        }
        let path = member_path(&name)?;
        if entry.is_symlink() {
            return Err(Refusal::link(&path));
        }
        if name.ends_with('/') || path.is_empty() {
            continue;
        }

        let checksums_of_name = checksums.get(entry.name_raw()).map_or(&[][..], Vec::as_slice);
        let copies = checksums_of_name.len().max(1);
        let is_ambiguous = checksums_of_name.iter().any(|checksum| *checksum != entry.crc32());
        if let Some((at, checksum)) = seen.get(&path) {
            let first = &mut members[*at].1;
            first.copies += copies;
            first.is_ambiguous |= is_ambiguous || *checksum != entry.crc32();
            continue;
        }
        seen.insert(path.clone(), (members.len(), entry.crc32()));
        let unpacked = place(&path);
        if unpacked.is_some() {
            if entry.encrypted() {
                return Err(Refusal::Unsupported("needs a password. Pack it again without one".into()));
            }
            left = left.without(entry.size(), room)?;
        }
        let modified = entry.last_modified().and_then(seconds);
        members.push((index, Member { path, modified, size: entry.size(), unpacked, copies, is_ambiguous }));
    }
    Ok(members)
}

/// Copies no more than the size that was checked, whatever the compressed data holds.
pub(crate) fn extract(content: &mut dyn Read, member: &Member, target: &Path) -> Result<(), Refusal> {
    use io::ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory};
    let mut file = match std::fs::create_dir_all(folder_of(target)).and_then(|()| File::create(target)) {
        Err(error) if [AlreadyExists, InvalidFilename, IsADirectory, NotADirectory].contains(&error.kind()) => {
            let why = "a name in it is too long, or is both a file's and a folder's";
            return Err(Refusal::Unsupported(format!("holds {}, but {why}. Rename it", member.path)));
        }
        created => created.at("write", target)?,
    };
    let mut buffer = vec![0; 64 << 10];
    let mut written = 0;
    loop {
        let length = content.read(&mut buffer).map_err(|error| damaged(format!("{}: {error}", member.path)))?;
        written += length as u64;
        match length {
            0 => return Ok(()),
            _ if written > member.size => return Err(damaged(format!("{} is larger than it claims", member.path))),
            _ => io::Write::write_all(&mut file, &buffer[..length]).at("write", target)?,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_that_stay_inside_are_taken() {
        assert_eq!(inner_path("./a//b..c").as_deref(), Some("a/b..c"));
        assert_eq!(["/a", "a/../../b", "C:/a", "a\0"].map(inner_path), [None, None, None, None]);
    }

    #[test]
    fn a_time_counts_from_1970() {
        assert_eq!(seconds(DateTime::from_date_and_time(2024, 2, 29, 1, 2, 4).unwrap()), Some(1_709_168_524));
    }
}
