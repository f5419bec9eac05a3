//! Notices damage to an entry, and clears out what is no longer used.

use std::collections::BTreeMap;
use std::fs;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use judge_model::{Blob, FileError, Located};
use judge_sandbox::host;

use super::{RECORD, regular_files};

const DAY: Duration = Duration::from_secs(86_400);

/// Longer keeps more on disk, and shorter builds more again when a teacher comes back to an assignment.
const KEPT_DAYS: u32 = 30;

/// See [`fingerprint`].
const LARGEST_HASHED: u64 = 32 << 20;

pub(super) fn hashes(folder: &Path) -> Result<BTreeMap<String, String>, FileError> {
    let hash = |name: PathBuf| Ok((name.to_string_lossy().into_owned(), fingerprint(&folder.join(name))?));
    regular_files(folder)?.into_iter().filter(|name| name != Path::new(RECORD)).map(hash).collect()
}

/// A file's permissions with its hash or, for a file that would take longer to hash than it saves, with its size and
/// time once it is safely on disk.
fn fingerprint(path: &Path) -> Result<String, FileError> {
    let file = File::open(path).at("read", path)?;
    let facts = file.metadata().at("read", path)?;
    let content = if facts.len() <= LARGEST_HASHED {
        Blob::from_file(path)?.hash()?.to_owned()
    } else {
        file.sync_data().at("read", path)?;
        let modified = facts.modified().at("read", path)?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        format!("{} bytes at {}", facts.len(), modified.as_nanos())
    };
    Ok(format!("{:o} {content}", host::permissions(&facts)))
}

/// Removes the scratch folders of judges that have died and, once a day, whatever has long gone unused.
pub(super) fn sweep(root: &Path) {
    let within = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let older = |path: &Path, age: Duration| {
        fs::metadata(path)
            .and_then(|file| file.modified())
            .is_ok_and(|time| time.elapsed().is_ok_and(|elapsed| elapsed > age))
    };
    for folder in
        within(root.join("scratch")).filter(|folder| File::open(folder).is_ok_and(|folder| folder.try_lock().is_ok()))
    {
        let _ = fs::remove_dir_all(folder);
    }
    let stamp = root.join("swept");
    if !stamp.exists() || older(&stamp, DAY) {
        let _ = fs::write(stamp, "\n");
        let shelves = within(root.into()).filter(|shelf| !shelf.ends_with("scratch"));
        for old in shelves.flat_map(within).filter(|entry| older(entry, DAY * KEPT_DAYS)) {
            let _ = fs::remove_dir_all(&old).or_else(|_| fs::remove_file(&old));
        }
    }
}
