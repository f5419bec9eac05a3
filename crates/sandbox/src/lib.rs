//! Runs one program under limits and measures it. Part of the `judge` binary, not an offered API.
//!
//! # Theory of operation
//!
//! A *box* ([`Cell`]) serves one program for many runs. In it lives a small single-threaded
//! *runner*: the judge's own executable, started again with [`RUNNER_ARGUMENT`]. The runner
//! confines itself once. Then, for each run, it receives a command and descriptors over a socket,
//! does vfork, limits and exec, polls memory and CPU time until the program ends, and reports the
//! figures. When the socket closes, it kills whatever is running and exits, so nothing outlives
//! the judge.
//!
//! A program that fails gives an [`Outcome`]. A box that fails gives an [`Error`].

#![allow(unsafe_code)]

mod cell;
mod dialogue;
mod plan;
mod resident;
mod runner;
mod shell_limits;
mod streams;
mod waiting;
mod wire;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

pub use cell::{Cell, Sandbox};
pub use dialogue::{Dialogue, converse};
pub use plan::{Command, Ending, Layout, Limit, Limits, Outcome, Processes, SYSTEM_PATHS, Tier, Usage};
pub use resident::{Reply, Resident};
pub use runner::{RUNNER_ARGUMENT, no_processes_filter, serve};
pub use shell_limits::{Scarce, ShellLimit, lift_soft_limits, shell_limits};

/// A failure of the sandbox, never of the program in it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Setup(String),
    #[error("cannot start {program}: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("the box died during a run")]
    Died,
    #[error("interrupted")]
    Interrupted,
    #[error("cannot keep the program's output: {0}")]
    Output(io::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<rustix::io::Errno> for Error {
    fn from(errno: rustix::io::Errno) -> Self {
        Self::Io(errno.into())
    }
}

static INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The flag that, once set, ends every run with [`Error::Interrupted`].
pub fn interrupt_flag() -> Arc<AtomicBool> {
    Arc::clone(&INTERRUPT)
}

/// Whether [`interrupt_flag`] has been set.
pub fn interrupted() -> bool {
    INTERRUPT.load(Ordering::Relaxed)
}

/// The bytes of memory that programs could use now without swapping.
pub fn available_memory() -> Option<u64> {
    let text = std::fs::read_to_string("/proc/meminfo").ok()?;
    let machine = runner::status_field(&text, "MemAvailable:")? * 1024;
    // In a container, /proc/meminfo describes the host and the real ceiling is in one of these.
    let ceilings = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    let ceilings = ceilings.iter().filter_map(|path| std::fs::read_to_string(path).ok()?.trim().parse().ok());
    Some(ceilings.fold(machine, u64::min))
}
