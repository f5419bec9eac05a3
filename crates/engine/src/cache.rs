//! The cache: finished folders named by a key, and a scratch folder for each running judge.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use judge_files::{Blob, FileError, Located};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::{Error, lock};

pub(crate) const REMEDY: &str = "Free some space, or set JUDGE_CACHE_DIR to a folder that can be written";
const RECORD: &str = "record.json";
const DAY: Duration = Duration::from_secs(86_400);
const KEPT_DAYS: u32 = 30;
const LARGEST_HASHED: u64 = 32 << 20;

pub(crate) struct Cache {
    pub(crate) root: PathBuf,
    pub(crate) empty: PathBuf,
    scratch: TempDir,
    /// Held for as long as this judge lives, which tells others to leave its scratch folder alone.
    _alive: File,
    /// For each entry asked for so far, whether it has been found whole. Its lock is the turn to make it.
    checked: Mutex<HashMap<PathBuf, Arc<Mutex<bool>>>>,
}

/// What a finished folder holds, so that damage to it is noticed.
#[derive(Serialize, Deserialize)]
struct Record<T> {
    hashes: BTreeMap<String, String>,
    facts: T,
}

/// A failure to use the cache, with the remedy.
pub(crate) fn unusable(error: FileError) -> Error {
    Error::Judge(format!(
        "the cache cannot be used: cannot {} {}: {}. {REMEDY}",
        error.action,
        error.path.display(),
        error.cause
    ))
}

fn location() -> Option<PathBuf> {
    let variable = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = || variable("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    variable("JUDGE_CACHE_DIR").or_else(|| Some(shared()?.join("judge")))
}

impl Cache {
    pub(crate) fn open() -> Result<Self, Error> {
        let folder = location()
            .ok_or_else(|| Error::Judge("there is no home folder for the cache. Set JUDGE_CACHE_DIR".into()))?;
        Self::open_at(&folder).map_err(unusable)
    }

    fn open_at(folder: &Path) -> Result<Self, FileError> {
        // Private, because it holds answers.
        let root = folder.join("v1");
        fs::DirBuilder::new().recursive(true).mode(0o700).create(root.join("scratch")).at("create", &root)?;
        let root = root.canonicalize().at("read", &root)?;
        // Nobody sweeps between the making of a scratch folder and its locking.
        let sweeping = File::open(root.join("scratch")).at("read", &root)?;
        sweeping.lock().at("lock", &root)?;
        sweep(&root);
        let scratch = tempfile::Builder::new().prefix("").tempdir_in(root.join("scratch")).at("write in", &root)?;
        let alive = File::open(&scratch).at("read", &scratch)?;
        alive.lock().at("lock", &scratch)?;
        let empty = scratch.path().join("empty");
        make_public_folder(&empty)?;
        Ok(Self { root, empty, scratch, _alive: alive, checked: Mutex::default() })
    }

    pub(crate) fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// A new folder that a box may read, and that is removed when dropped.
    pub(crate) fn temporary(&self) -> Result<TempDir, Error> {
        let folder = tempfile::Builder::new()
            .prefix("")
            .tempdir_in(self.scratch())
            .at("write in", self.scratch())
            .map_err(unusable)?;
        make_public_folder(folder.path()).map_err(unusable)?;
        Ok(folder)
    }

    /// The folder for a key and the facts kept with it. If it is missing or damaged, `make` fills a new one.
    pub(crate) fn entry<T: Serialize + DeserializeOwned>(
        &self,
        shelf: &str,
        key: &str,
        make: impl FnOnce(&Path) -> Result<T, Error>,
    ) -> Result<(PathBuf, T), Error> {
        let place = self.root.join(shelf).join(key);
        let turn = Arc::clone(lock(&self.checked).entry(place.clone()).or_default());
        let mut checked = lock(&turn);
        if let Some(facts) = intact(&place, std::mem::replace(&mut *checked, true)) {
            return Ok((place, facts));
        }
        let folder = self.temporary()?;
        let record = Record { facts: make(folder.path())?, hashes: hashes(folder.path()).map_err(unusable)? };
        let install = || -> Result<(), FileError> {
            fs::write(folder.path().join(RECORD), serde_json::to_vec(&record).at("write", &place)?)
                .at("write", &place)?;
            fs::create_dir_all(self.root.join(shelf)).at("create", &place)?;
            // Another judge may have got there first, and be using what it made.
            let others = File::open(self.root.join(shelf)).at("read", &place)?;
            others.lock().at("lock", &place)?;
            if intact::<T>(&place, false).is_some() {
                return Ok(());
            }
            let _ = fs::remove_dir_all(&place);
            fs::rename(&folder, &place).at("write", &place)
        };
        install().map_err(unusable)?;
        Ok((place, record.facts))
    }

    /// A single file's content, if it is there and whole.
    pub(crate) fn recall(&self, shelf: &str, key: &str) -> Option<Blob> {
        let bytes = fs::read(self.root.join(shelf).join(key)).ok()?;
        let (hash, content) = bytes.split_at_checked(64)?;
        Some(Blob::from_bytes(content.to_vec())).filter(|blob| blob.hash().is_ok_and(|own| own.as_bytes() == hash))
    }

    /// Keeps a single file. Failing to loses only time.
    pub(crate) fn remember(&self, shelf: &str, key: &str, content: &Blob) {
        if let (Ok(hash), Ok(bytes)) = (content.hash(), content.bytes()) {
            let _ = judge_files::write_whole(&self.root.join(shelf).join(key), &[hash.as_bytes(), &bytes].concat());
        }
    }

    /// Whether the disk is all but full, in which case a compiler's failure may not be the source's fault.
    pub(crate) fn is_nearly_full(&self, margin: u64) -> bool {
        rustix::fs::statvfs(self.scratch())
            .is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < margin)
    }
}

/// Boxes may run as another user, so the umask must not decide this.
pub(crate) fn make_public_folder(folder: &Path) -> Result<(), FileError> {
    if !folder.exists() {
        make_missing(folder)?;
    }
    fs::set_permissions(folder, Permissions::from_mode(0o755)).at("create", folder)
}

fn make_missing(folder: &Path) -> Result<(), FileError> {
    if let Some(parent) = folder.parent().filter(|parent| !parent.exists()) {
        make_public_folder(parent)?;
    }
    fs::create_dir(folder).at("create", folder)
}

/// Writes a file that a box may read and run.
pub(crate) fn write_public(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || -> Result<(), FileError> {
        make_public_folder(judge_files::folder_of(path))?;
        fs::write(path, bytes).and_then(|()| fs::set_permissions(path, Permissions::from_mode(0o755))).at("write", path)
    };
    write().map_err(unusable)
}

/// The regular files under a folder. Links are never followed: a box may have left them.
pub(crate) fn regular_files(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.at("read", folder)?;
        if entry.file_type().is_file() {
            files.extend(entry.path().strip_prefix(folder).map(Path::to_path_buf));
        }
    }
    Ok(files)
}

fn hashes(folder: &Path) -> Result<BTreeMap<String, String>, FileError> {
    let hash = |name: PathBuf| Ok((name.to_string_lossy().into_owned(), fingerprint(&folder.join(name))?));
    regular_files(folder)?.into_iter().filter(|name| name != Path::new(RECORD)).map(hash).collect()
}

/// A hash or, for a file that would take longer to hash than it saves, its size and time once it is safely on disk.
fn fingerprint(path: &Path) -> Result<String, FileError> {
    let blob = Blob::from_file(path)?;
    if blob.len() <= LARGEST_HASHED {
        return Ok(blob.hash()?.to_owned());
    }
    let modified =
        File::open(path).and_then(|file| file.sync_data().and(file.metadata())?.modified()).at("read", path)?;
    Ok(format!("{} bytes at {modified:?}", blob.len()))
}

fn intact<T: DeserializeOwned>(place: &Path, checked: bool) -> Option<T> {
    let record: Record<T> = serde_json::from_slice(&fs::read(place.join(RECORD)).ok()?).ok()?;
    let _ = File::open(place).and_then(|folder| folder.set_modified(SystemTime::now()));
    (checked || hashes(place).ok()? == record.hashes).then_some(record.facts)
}

/// Removes the scratch folders of judges that have died and, once a day, whatever has long gone unused.
fn sweep(root: &Path) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_made_once_and_again_when_damaged() {
        let folder = tempfile::tempdir().unwrap();
        let entry = |fact: u8| {
            Cache::open_at(folder.path())
                .unwrap()
                .entry("shelf", "key", |new| write_public(&new.join("a/b"), b"whole").map(|()| fact))
                .unwrap()
        };
        assert_eq!((entry(1).1, entry(2).1), (1, 1));
        fs::write(entry(3).0.join("a/b"), "half").unwrap();
        assert_eq!(entry(4).1, 4);
    }

    #[test]
    fn only_the_scratch_folders_of_dead_judges_are_swept() {
        let folder = tempfile::tempdir().unwrap();
        let living = Cache::open_at(folder.path()).unwrap();
        let dead = living.root.join("scratch/dead");
        fs::create_dir(&dead).unwrap();
        Cache::open_at(folder.path()).unwrap();
        assert!(living.empty.exists() && !dead.exists());
    }
}
