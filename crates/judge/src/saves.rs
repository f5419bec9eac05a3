//! Notices when a program's files are saved.
//!
//! Many editors save by putting a new file in the old one's place, so it is the files' folders that are watched. A notice
//! from there only prompts a look at the files themselves: it may be of any file, such as one that the judge wrote.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant, SystemTime};

use judge_files::folder_of;
use judge_model::Cancel;
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

/// A save may take several writes, so the files must stand still this long. It is too short for a person to notice.
const SETTLE: Duration = Duration::from_millis(30);
/// Ctrl-C sets a flag and wakes nobody, so this is how long it may take to be seen.
const CANCEL_CHECK: Duration = Duration::from_millis(50);
/// Some drives send no notices, such as those that Windows shares with WSL. A look this often keeps them usable.
const LOOK_UNPROMPTED: Duration = Duration::from_secs(1);

/// What a save changes.
#[derive(PartialEq)]
struct Stamp {
    modified: SystemTime,
    length: u64,
}

/// `None` for a file that is missing, as it may be while an editor replaces it.
fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some(Stamp { modified: metadata.modified().ok()?, length: metadata.len() })
}

fn stamps(paths: &[PathBuf]) -> Vec<Option<Stamp>> {
    paths.iter().map(|path| stamp(path)).collect()
}

/// Where a change to these files or folders would show. For a link, that is also where it leads.
fn folders_of(paths: &[PathBuf]) -> BTreeSet<PathBuf> {
    let mut folders = BTreeSet::new();
    for path in paths {
        if let Ok(folder) = folder_of(path).canonicalize() {
            folders.insert(folder);
        }
        if let Ok(real) = path.canonicalize() {
            folders.insert(if real.is_dir() { real } else { folder_of(&real).into() });
        }
    }
    folders
}

/// Notices are sent until the result is dropped. What the system refuses to watch is left to the unprompted looks.
fn subscribe(paths: &[PathBuf], sender: SyncSender<()>) -> Option<RecommendedWatcher> {
    let pass_on = move |_: notify::Result<notify::Event>| {
        // If the channel is full, a look is due already.
        let _ = sender.try_send(());
    };
    let changes_only = Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(pass_on, changes_only).ok()?;
    for folder in folders_of(paths) {
        let _ = watcher.watch(&folder, RecursiveMode::NonRecursive);
    }
    Some(watcher)
}

/// Waits for one save.
pub(crate) struct SaveWatcher {
    program: PathBuf,
    /// The program, and the files that it is built from.
    paths: Vec<PathBuf>,
    at_start: Vec<Option<Stamp>>,
    notices: Receiver<()>,
    /// Keeps the channel open even without a subscription, so that waiting on it does wait.
    _sender: SyncSender<()>,
    _subscription: Option<RecommendedWatcher>,
}

impl SaveWatcher {
    /// Any change from now on counts, even one before [`Self::cancel_on_save`] is called.
    pub(crate) fn start(program: &Path, mut paths: Vec<PathBuf>) -> Self {
        paths.push(program.into());
        let (sender, notices) = mpsc::sync_channel(1);
        let subscription = subscribe(&paths, sender.clone());
        let at_start = stamps(&paths);
        Self { program: program.into(), paths, at_start, notices, _sender: sender, _subscription: subscription }
    }

    /// Cancels once the files have changed and then stood still. Returns then, or when anything else cancels.
    pub(crate) fn cancel_on_save(self, cancel: &Cancel) {
        let mut last_look = Instant::now();
        while !cancel.is_cancelled() {
            let has_notice = self.notices.recv_timeout(CANCEL_CHECK).is_ok();
            if has_notice || last_look.elapsed() >= LOOK_UNPROMPTED {
                last_look = Instant::now();
                if self.is_saved(cancel) {
                    cancel.cancel();
                }
            }
        }
    }

    /// If the files have changed, waits for them to stand still. A save is not over while the program is missing.
    fn is_saved(&self, cancel: &Cancel) -> bool {
        let mut latest = stamps(&self.paths);
        while latest != self.at_start && !cancel.is_cancelled() {
            std::thread::sleep(SETTLE);
            let now = stamps(&self.paths);
            if now == latest {
                return self.program.exists();
            }
            latest = now;
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replaced_file_sends_a_notice_and_is_saved_once_it_is_back() {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("program");
        let replacement = folder.path().join("replacement");
        std::fs::write(&program, "old").unwrap();
        let watcher = SaveWatcher::start(&program, Vec::new());
        let cancel = Cancel::default();

        std::fs::write(&replacement, "and new").unwrap();
        watcher.notices.recv_timeout(Duration::from_secs(60)).unwrap();
        assert!(!watcher.is_saved(&cancel), "another file is no save");
        std::fs::remove_file(&program).unwrap();
        assert!(!watcher.is_saved(&cancel), "half a save is none");
        std::fs::rename(&replacement, &program).unwrap();
        assert!(watcher.is_saved(&cancel));
    }
}
