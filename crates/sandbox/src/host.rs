//! What the rest of the judge needs of the operating system, besides boxes and what the standard library has everywhere.
//!
//! A port to another system rewrites this crate, and no other.

use std::fs::{self, DirBuilder, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use judge_model::{Cancel, Key};
use serde::Serialize;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

/// What other users may do with a file or a folder. A box may run as another user, so the umask must not decide it.
#[derive(Clone, Copy)]
pub enum Access {
    Read = 0o644,
    /// Run a file, or enter a folder.
    ReadAndRun = 0o755,
    Write = 0o777,
}

pub fn grant(path: impl AsRef<Path>, access: Access) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(access as u32))
}

/// Gives this user back the right to read and delete everything under a folder, whatever modes a program made it with.
pub fn reclaim(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        match entry.metadata() {
            Ok(facts) if facts.is_dir() => {
                let _ = grant(entry.path(), Access::Write);
                reclaim(&entry.path());
            }
            Ok(facts) if facts.is_file() && facts.mode() & 0o400 == 0 => drop(grant(entry.path(), Access::Read)),
            _ => {}
        }
    }
}

/// A file's permissions, as a number that changes when they do.
pub fn permissions(file: &Metadata) -> u32 {
    file.mode()
}

/// Makes a folder, and any above it, that only this user may enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Closes a folder that exists to everyone but its owner.
pub fn make_private(folder: &Path) -> io::Result<()> {
    std::fs::set_permissions(folder, std::fs::Permissions::from_mode(0o700))
}

/// Makes `link` another name for `target`.
pub fn link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Changes whenever a path comes to lead to another file, or anything about that file changes.
/// It holds the inode, and the seconds and nanoseconds of the last change.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub struct FileStamp(u64, i64, i64);

impl FileStamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        path.metadata().map(|file| Self(file.ino(), file.ctime(), file.ctime_nsec()))
    }
}

/// The bytes that may still be written on the disk that holds a path. `None` where the disk does not say.
pub fn free_space(path: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(path).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

pub fn name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

/// A name for this machine that changes with its processor, and so with its timings.
pub fn fingerprint() -> String {
    let read = |path: &str| fs::read_to_string(path).unwrap_or_default();
    let processors = read("/proc/cpuinfo");
    let model = processors.lines().find(|line| line.starts_with("model name"));
    Key::default().with(name()).with(read("/etc/machine-id")).with_all(model).name()
}

/// What `rustc` calls this system.
pub fn rust_target() -> String {
    format!("{}-unknown-linux-gnu", std::env::consts::ARCH)
}

/// A path to the running executable that keeps working even if its file is replaced.
pub fn own_executable() -> PathBuf {
    "/proc/self/exe".into()
}

/// Cancelled by Ctrl-C or another request to stop. A second request ends the process at once, with `exit_code`.
pub fn cancel_on_signal(exit_code: i32) -> Cancel {
    let flag = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let _ = signal_hook::flag::register_conditional_shutdown(signal, exit_code, Arc::clone(&flag));
        let _ = signal_hook::flag::register(signal, Arc::clone(&flag));
    }
    // With a handler, a write past `ulimit -f` is an error that can be explained, where otherwise it kills.
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
    flag.into()
}

/// Runs a command that takes over the terminal. From then on, Ctrl-C is for it alone.
pub fn hand_over(command: &mut std::process::Command) -> io::Result<()> {
    let mut child = command.spawn()?;
    // SAFETY: ignoring a signal runs no code of ours.
    unsafe { libc::signal(SIGINT, libc::SIG_IGN) };
    child.wait().map(drop)
}

/// The bytes of memory that programs could use now without swapping.
pub fn available_memory() -> Option<u64> {
    let text = std::fs::read_to_string("/proc/meminfo").ok()?;
    let machine = crate::runner::status_field(&text, "MemAvailable:")? * 1024;
    // In a container, /proc/meminfo describes the host and the real ceiling is in one of these.
    let ceilings = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    let ceilings = ceilings.iter().filter_map(|path| std::fs::read_to_string(path).ok()?.trim().parse().ok());
    Some(ceilings.fold(machine, u64::min))
}
