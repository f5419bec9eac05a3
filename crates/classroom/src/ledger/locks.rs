//! Who may be in a course's folder at once: one command, and beside it one server.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use judge_model::{Context, Error, Located, UsageError};

/// How often a lock is asked for again. Waiting on it in the kernel could not be cancelled.
const TICK: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opener {
    Command,
    Server,
}

pub(super) struct Locks {
    /// Held by a command for as long as it runs, and by a server while it opens the ledger.
    turn: Option<File>,
    _serving: Option<File>,
    /// Whether a server has the ledger open, be it this process or another.
    pub(super) is_served: bool,
}

/// `None` while another process holds it. The user chose the folder, so what goes wrong with it is theirs to mend.
fn try_lock(folder: &Path, name: &str) -> Result<Option<File>, UsageError> {
    let path = folder.join(name);
    let file = File::options().append(true).create(true).open(&path).at("write in", folder)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Ok(Err(cause).at("lock", &path)?),
    }
}

impl Locks {
    pub(super) fn take(folder: &Path, opener: Opener, context: &Context) -> Result<Self, Error> {
        std::fs::create_dir_all(folder).at("create", folder).map_err(UsageError::from)?;
        let mut turn = try_lock(folder, ".lock")?;
        while turn.is_none() {
            context.warn(format!("another judge is grading into {}. Waiting for it", folder.display()));
            context.cancel.check()?;
            std::thread::sleep(TICK);
            turn = try_lock(folder, ".lock")?;
        }
        let serving = try_lock(folder, ".serving")?;
        match opener {
            Opener::Command => Ok(Self { turn, is_served: serving.is_none(), _serving: None }),
            Opener::Server if serving.is_some() => Ok(Self { turn, is_served: true, _serving: serving }),
            Opener::Server => Err(Error::usage(
                "usage",
                format!("another judge is using {}. Stop it, or give another --out", folder.display()),
            )),
        }
    }

    pub(super) fn let_commands_in(&mut self, opener: Opener) {
        if opener == Opener::Server {
            self.turn = None;
        }
    }
}
