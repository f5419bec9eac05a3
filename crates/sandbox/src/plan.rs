//! The plain values that describe a box, a run and its outcome.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What every box may read. Parts of `/usr` are named one by one because people keep their own
/// files, answers included, in places such as `/usr/src/app`.
pub const SYSTEM_PATHS: &[&str] = &[
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/bin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
];

/// Whether a program may start processes. Threads are always allowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Processes {
    #[default]
    Denied,
    /// The whole tree counts toward the limits.
    Allowed,
}

/// What a box holds. Paths are the same inside and outside.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Layout {
    /// Readable, besides [`SYSTEM_PATHS`].
    pub readable: Vec<PathBuf>,
    /// A folder that is writable, is the working folder, and keeps what is written to it.
    pub workspace: Option<PathBuf>,
    /// Whether the workspace is a compiler's. Any other is bounded, and its files cannot be linked, locked or given new modes.
    pub builds: bool,
    /// Whether `/tmp` is a small writable folder that lasts as long as the box. Only the `namespaces` tier can give that.
    pub writes_tmp: bool,
    /// An empty folder: the working folder in tiers that cannot mount a scratch folder.
    pub empty: PathBuf,
    pub processes: Processes,
    /// Whether the program needs its own `/proc/self`, which costs time in the `landlock` tier.
    pub reads_proc: bool,
}

/// The limits of one run. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Not counting [`Usage::waited`].
    pub wall: Duration,
    /// Resident memory and page tables, enforced by polling.
    pub memory: u64,
    pub output: u64,
    pub stack: u64,
    /// Writable address space: the backstop behind `memory`.
    pub data: u64,
    /// For each file and, unless the box builds, for all that the run adds to its workspace.
    pub file_size: u64,
    /// Threads and processes together.
    pub tasks: u32,
}

/// One run. The first argument is the absolute path of the program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    pub arguments: Vec<String>,
    /// `NAME=value` entries; nothing is inherited.
    pub environment: Vec<String>,
    pub limits: Limits,
}

/// A limit for which a program was killed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
    Tasks,
    /// It put too much in its working folder.
    Folder,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Killed(Limit),
}

/// What a run used. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    /// The part of `cpu` spent in the kernel.
    pub system: Duration,
    pub wall: Duration,
    /// The part of `wall` in which it waited for a core or for the judge, or the machine stood still.
    pub waited: Duration,
    /// Whether it read from standard input, by any name.
    pub read_input: bool,
    pub memory: u64,
    /// The largest main stack that a poll saw.
    pub stack: u64,
    /// The number of `write` calls that the last poll saw, and the bytes that they carried.
    pub writes: u64,
    pub written: u64,
    pub refused: Refused,
}

/// What a program tried that its box does not allow. The call failed, and the program went on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refused {
    pub process: bool,
    pub network: bool,
}

/// A finished run. Standard output went to the caller's writer.
#[derive(Clone, Debug)]
pub struct RunReport {
    pub ending: Ending,
    pub usage: Usage,
    /// The start and the end of standard error.
    pub stderr: Vec<u8>,
}
