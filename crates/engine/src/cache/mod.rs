//! The cache: finished folders named by a key, and a scratch folder for each running judge.

//!
//! Anyone may delete any of it at any moment. So an entry comes with a [`Seal`], and work whose seal broke is done again.

mod seal;
mod upkeep;

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use etcetera::BaseStrategy;
use judge_model::{Blob, Error, FileError, Key, Located, lock};
use judge_sandbox::host::{self, Access};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use self::upkeep::{hashes, sweep};

pub(crate) use self::seal::Seal;

pub(crate) const REMEDY: &str = "Free some space, or set JUDGE_CACHE_DIR to a folder that can be written";
const RECORD: &str = "record.json";

/// How often work is done before a cache that keeps changing under it is given up on.
pub(crate) const TRIES: usize = 5;

pub struct Cache {
    /// How many more files may be held open.
    spare_files: AtomicU64,
    pub(crate) root: PathBuf,
    pub(crate) empty: PathBuf,
    scratch: TempDir,
    /// Locked for as long as this judge lives, which tells others to leave its scratch folder alone.
    alive: Mutex<File>,
    /// For each entry asked for so far, its seal from when it was found whole. Its lock is the turn to make it.
    checked: Mutex<HashMap<PathBuf, Turn>>,
}

type Turn = Arc<Mutex<Option<Arc<Seal>>>>;

/// A finished folder, and the facts that were kept with it.
pub(crate) struct Entry<T> {
    pub(crate) folder: PathBuf,
    pub(crate) facts: T,
    /// Covers its files, and the scratch folder that a run needs besides.
    pub(crate) seal: Arc<Seal>,
}

/// What a finished folder holds, so that damage to it is noticed.
#[derive(Serialize, Deserialize)]
struct Record<T> {
    hashes: BTreeMap<String, String>,
    facts: T,
}

/// A failure to use the cache, with the remedy.
pub(crate) fn unusable(error: FileError) -> Error {
    Error::machine(format!(
        "the cache cannot be used: cannot {} {}: {}",
        error.action,
        error.path.display(),
        remedy(&error.cause)
    ))
}

/// Why something could not be written in the cache, and what to do.
pub(crate) fn remedy(cause: &std::io::Error) -> String {
    match cause.kind() {
        std::io::ErrorKind::FileTooLarge => judge_model::explain(cause),
        _ => format!("{cause}. {REMEDY}"),
    }
}

/// The error after [`TRIES`] tries.
pub(crate) fn keeps_changing() -> Error {
    Error::machine(
        "files in the cache keep being deleted or changed while they are in use. Stop whatever does that".into(),
    )
}

fn location() -> Option<PathBuf> {
    let chosen = std::env::var_os("JUDGE_CACHE_DIR").filter(|value| !value.is_empty()).map(PathBuf::from);
    chosen.or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("judge")))
}

impl Cache {
    /// Without a folder, it is the user's usual one.
    pub fn open(folder: Option<PathBuf>) -> Result<Self, Error> {
        let folder = folder
            .or_else(location)
            .ok_or_else(|| Error::machine("there is no home folder for the cache. Set JUDGE_CACHE_DIR".into()))?;
        Self::open_at(&folder).map_err(unusable)
    }

    fn open_at(folder: &Path) -> Result<Self, FileError> {
        // Private, because it holds answers.
        let root = folder.join("v1");
        host::create_private_folder(&root.join("scratch")).at("create", &root)?;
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
        // Each box holds five descriptors too, and a wide -j passes the usual soft limit.
        let spare_files = (judge_sandbox::lift_soft_limits() / 4).into();
        Ok(Self { root, empty, scratch, spare_files, alive: alive.into(), checked: Mutex::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// One of its files, held open so that deleting the cache does not take it away. Past a number of them, by its path.
    pub fn hold(&self, path: &Path) -> Result<Blob, FileError> {
        match self.spare_files.fetch_update(Relaxed, Relaxed, |spare| spare.checked_sub(1)) {
            Ok(_) => Blob::from_open_file(path),
            Err(_) => Blob::from_file(path),
        }
    }

    /// A file that `write` makes, unless it is there from before. Nothing is kept if `write` declines with an `E`.
    pub fn file<E>(
        &self,
        shelf: &str,
        key: &Key,
        mut write: impl FnMut(&Path) -> Result<Result<(), E>, Error>,
    ) -> Result<Result<Blob, E>, Error> {
        Ok(match self.try_entry(shelf, &key.name(), |folder| write(&folder.join("content")))? {
            Ok(entry) => Ok(Blob::from_file(&entry.folder.join("content"))?),
            Err(declined) => Err(declined),
        })
    }

    /// Makes the scratch folder again if it has been deleted.
    fn mend(&self) -> Result<(), FileError> {
        let mut alive = lock(&self.alive);
        if !self.empty.exists() {
            host::create_private_folder(self.scratch()).at("create", self.scratch())?;
            *alive = File::open(self.scratch()).at("read", self.scratch())?;
            alive.lock().at("lock", self.scratch())?;
            make_public_folder(&self.empty)?;
        }
        Ok(())
    }

    /// Does some work in a new folder, and again if that folder or the scratch folder was deleted meanwhile.
    pub(crate) fn in_temporary<T>(
        &self,
        mut work: impl FnMut(&Path) -> Result<T, Error>,
    ) -> Result<(TempDir, T), Error> {
        for _ in 0..TRIES {
            let folder = self.temporary()?;
            let seal = Seal::of([self.empty.clone()]);
            let result = work(folder.path());
            if matches!(result, Err(Error::Interrupted)) || seal.holds() && folder.path().exists() {
                return result.map(|made| (folder, made));
            }
        }
        Err(keeps_changing())
    }

    pub(crate) fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// A new folder that a box may read, and that is removed when dropped.
    pub fn temporary(&self) -> Result<TempDir, Error> {
        let make = || {
            self.mend()?;
            let folder =
                tempfile::Builder::new().prefix("").tempdir_in(self.scratch()).at("write in", self.scratch())?;
            make_public_folder(folder.path()).map(|()| folder)
        };
        (1..TRIES).find_map(|_| make().ok()).map_or_else(make, Ok).map_err(unusable)
    }

    /// The entry for a key. If it is missing or damaged, `make` fills a new folder.
    pub(crate) fn entry<T: Serialize + DeserializeOwned>(
        &self,
        shelf: &str,
        key: &str,
        mut make: impl FnMut(&Path) -> Result<T, Error>,
    ) -> Result<Entry<T>, Error> {
        let Ok(entry) = self.try_entry::<T, std::convert::Infallible>(shelf, key, |folder| make(folder).map(Ok))?;
        Ok(entry)
    }

    /// The same where `make` may decline with an `E`, as a compiler does. Nothing is kept then.
    pub(crate) fn try_entry<T: Serialize + DeserializeOwned, E>(
        &self,
        shelf: &str,
        key: &str,
        mut make: impl FnMut(&Path) -> Result<Result<T, E>, Error>,
    ) -> Result<Result<Entry<T>, E>, Error> {
        let place = self.root.join(shelf).join(key);
        let turn = Arc::clone(lock(&self.checked).entry(place.clone()).or_default());
        let mut checked = lock(&turn);
        for _ in 0..=TRIES {
            if let Some(entry) = self.intact(&place, checked.take()) {
                *checked = Some(Arc::clone(&entry.seal));
                return Ok(Ok(entry));
            }
            let (folder, record) = self.in_temporary(|folder| match make(folder)? {
                Ok(facts) => Ok(Ok(Record { facts, hashes: hashes(folder).map_err(unusable)? })),
                Err(declined) => Ok(Err(declined)),
            })?;
            let record = match record {
                Ok(record) => record,
                Err(declined) => return Ok(Err(declined)),
            };
            match self.install(folder.path(), &record, &place) {
                Err(error) if error.cause.kind() != std::io::ErrorKind::NotFound => return Err(unusable(error)),
                _ => {}
            }
        }
        Err(keeps_changing())
    }

    fn install<T: Serialize + DeserializeOwned>(
        &self,
        folder: &Path,
        record: &Record<T>,
        place: &Path,
    ) -> Result<(), FileError> {
        let shelf = judge_files::folder_of(place);
        fs::write(folder.join(RECORD), serde_json::to_vec(record).at("write", place)?).at("write", place)?;
        fs::create_dir_all(shelf).at("create", place)?;
        // Another judge may have got there first, and be using what it made.
        let others = File::open(shelf).at("read", place)?;
        others.lock().at("lock", place)?;
        if self.intact::<T>(place, None).is_some() {
            return Ok(());
        }
        let _ = fs::remove_dir_all(place);
        fs::rename(folder, place).at("write", place)
    }

    /// An entry that is whole. Its files are hashed unless they still have the seal from an earlier look.
    fn intact<T: DeserializeOwned>(&self, place: &Path, earlier: Option<Arc<Seal>>) -> Option<Entry<T>> {
        let record: Record<T> = serde_json::from_slice(&fs::read(place.join(RECORD)).ok()?).ok()?;
        let _ = File::open(place).and_then(|folder| folder.set_modified(SystemTime::now()));
        let afresh = || {
            self.mend().ok()?;
            let seal = Seal::of(record.hashes.keys().map(|name| place.join(name)).chain([self.empty.clone()]));
            (hashes(place).ok()? == record.hashes).then(|| Arc::new(seal))
        };
        let seal = earlier.filter(|seal| seal.holds()).or_else(afresh)?;
        Some(Entry { folder: place.into(), facts: record.facts, seal })
    }

    /// A single file's content, if it is there and whole.
    pub fn recall(&self, shelf: &str, key: &str) -> Option<Blob> {
        let bytes = fs::read(self.root.join(shelf).join(key)).ok()?;
        let (hash, content) = bytes.split_at_checked(64)?;
        Some(Blob::from_bytes(content.to_vec()))
            .filter(|blob| blob.hash().is_ok_and(|actual| actual.as_bytes() == hash))
    }

    /// Keeps a single file. Failing to loses only time.
    pub fn remember(&self, shelf: &str, key: &str, content: &Blob) {
        if let (Ok(hash), Ok(bytes)) = (content.hash(), content.bytes()) {
            let _ = judge_files::write_whole(&self.root.join(shelf).join(key), &[hash.as_bytes(), &bytes].concat());
        }
    }

    /// Whether the disk is all but full, in which case a compiler's failure may not be the source's fault.
    pub(crate) fn is_nearly_full(&self, margin: u64) -> bool {
        host::free_space(self.scratch()).is_some_and(|free| free < margin)
    }
}

/// Boxes may run as another user, so the umask must not decide this.
pub(crate) fn make_public_folder(folder: &Path) -> Result<(), FileError> {
    if !folder.exists() {
        make_missing(folder)?;
    }
    host::grant(folder, Access::ReadAndRun).at("create", folder)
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
        fs::write(path, bytes).and_then(|()| host::grant(path, Access::ReadAndRun)).at("write", path)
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
        assert_eq!((entry(1).facts, entry(2).facts), (1, 1));
        fs::write(entry(3).folder.join("a/b"), "half").unwrap();
        assert_eq!(entry(4).facts, 4);
        host::grant(entry(5).folder.join("a/b"), Access::Read).unwrap();
        assert_eq!(entry(6).facts, 6);
    }

    #[test]
    fn a_cache_that_is_deleted_breaks_its_seals_and_mends_itself() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open_at(folder.path()).unwrap();
        let entry =
            |fact: u8| cache.entry("shelf", "key", |new| write_public(&new.join("a"), b"").map(|()| fact)).unwrap();
        let first = entry(1);
        assert!(first.seal.holds());
        fs::remove_dir_all(&cache.root).unwrap();
        let second = entry(2);
        assert_eq!((first.seal.holds(), second.seal.holds(), second.facts), (false, true, 2));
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
