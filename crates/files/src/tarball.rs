//! Unpacks a tar file, compressed or not, that nobody has vouched for.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::bufread::GzDecoder;
use judge_model::Located;

use crate::archive::{extract, member_path};
use crate::{Contents, Encoding, Member, Refusal, Room, name_text};

/// A member's header and long name take less than this many bytes.
const HEADER_ROOM: u64 = 4096;

/// How the files of an archive are packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    Zip,
    Tar,
}

impl Packing {
    /// For an archive's name: the name without its ending, and what that ending says.
    pub fn of(name: &str) -> Option<(&str, Self)> {
        let endings = [(".zip", Self::Zip), (".tar", Self::Tar), (".tar.gz", Self::Tar), (".tgz", Self::Tar)];
        endings.into_iter().find_map(|(ending, packing)| {
            let (stem, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
            rest.eq_ignore_ascii_case(ending).then_some((stem, packing))
        })
    }
}

/// People give other kinds of archive these names too, so another tool might read it.
fn unreadable(why: io::Error) -> Refusal {
    Refusal::Unsupported(format!("is damaged or is not a tar file ({why}). Pack it again as a zip"))
}

/// Unpacks each file for which `place` gives a path. The others take room too, since they must be read to be passed.
pub fn unpack_tar(
    archive: &Path,
    room: Room,
    place: &mut dyn FnMut(&str) -> Option<PathBuf>,
) -> Result<Contents, Refusal> {
    let mut file = BufReader::new(File::open(archive).at("read", archive)?);
    // The name does not say: `tar cf work.tar.gz` compresses nothing.
    let is_compressed = file.fill_buf().at("read", archive)?.starts_with(b"\x1f\x8b");
    let bytes: Box<dyn Read> = if is_compressed { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
    let mut tar = tar::Archive::new(bytes.take(room.bytes + room.files as u64 * HEADER_ROOM));
    let mut members: Vec<Member> = Vec::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    let mut left = room;
    for entry in tar.entries().map_err(unreadable)? {
        let mut entry = entry.map_err(unreadable)?;
        left = left.without(entry.size(), room)?;
        let kind = entry.header().entry_type();
        if kind.is_dir() || kind.is_pax_global_extensions() {
            continue;
        }
        let raw = entry.path_bytes().into_owned();
        let path = member_path(&name_text(&raw, Encoding::of_names([&raw[..]])))?;
        let modified = entry.header().mtime().ok().map(u64::cast_signed);
        let unpacked = place(&path);
        let member = Member { path, modified, size: entry.size(), unpacked, copies: 1, is_ambiguous: false };
        match &member.unpacked {
            Some(_) if !kind.is_file() => return Err(Refusal::link(&member.path)),
            Some(target) => extract(&mut entry, &member, target)?,
            None => {}
        }
        // In a tar file, a later member of the same name is an update.
        match places.get(&member.path) {
            Some(at) => members[*at] = member,
            None => {
                places.insert(member.path.clone(), members.len());
                members.push(member);
            }
        }
    }
    Ok(Contents { members, encoding: None })
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOM: Room = Room { files: 3, bytes: 100 };

    /// The names are written as they are, where the crate would refuse them.
    fn unpacked(members: &[(&str, tar::EntryType, &str)]) -> Result<Vec<String>, String> {
        let mut builder = tar::Builder::new(Vec::new());
        for (name, kind, text) in members {
            let mut header = tar::Header::new_old();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.set_entry_type(*kind);
            header.set_size(text.len() as u64);
            header.set_cksum();
            builder.append(&header, text.as_bytes()).unwrap();
        }
        let folder = tempfile::tempdir().unwrap();
        let archive = folder.path().join("all.tar");
        std::fs::write(&archive, builder.into_inner().unwrap()).unwrap();
        let contents = unpack_tar(&archive, ROOM, &mut |path| Some(folder.path().join("out").join(path)));
        let show =
            |member: Member| format!("{}={}", member.path, std::fs::read_to_string(member.unpacked.unwrap()).unwrap());
        Ok(contents.map_err(|refusal| refusal.to_string())?.members.into_iter().map(show).collect())
    }

    #[test]
    fn only_plain_files_within_the_limits_are_unpacked() {
        use tar::EntryType::{Directory, Regular, Symlink};
        let updated = [("./d/", Directory, ""), ("./d/a.c", Regular, "old"), ("d/a.c", Regular, "new")];
        assert_eq!(unpacked(&updated).unwrap(), ["d/a.c=new"]);
        assert!(unpacked(&[("../a.c", Regular, "")]).unwrap_err().contains("outside itself"));
        assert!(unpacked(&[("a.c", Symlink, "")]).unwrap_err().contains("holds a link"));
        assert!(unpacked(&[("a.c", Regular, &"x".repeat(101))]).unwrap_err().contains("the limit"));
        assert!(unpacked(&[("a", Regular, ""); 4]).unwrap_err().contains("3 files"));
    }

    #[test]
    fn an_ending_says_how_an_archive_is_packed() {
        let found = ["a.ZIP", "a.tar.gz", "벽.tgz", "a.gz", "벽"].map(Packing::of);
        assert_eq!(
            found,
            [Some(("a", Packing::Zip)), Some(("a", Packing::Tar)), Some(("벽", Packing::Tar)), None, None]
        );
    }
}
