//! The hard resource limits that the judge inherited from its shell. No program in a box can pass them.

use std::fmt;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::Limits;
use crate::runner::OPEN_FILES;

/// The limit on processes counts all of a user's, so there is no telling how many are left. Below this it is suspect.
const FEW_PROCESSES: u64 = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scarce {
    Stack,
    Memory,
    FileSize,
    CpuTime,
    Processes,
    OpenFiles,
}

/// A limit of the shell's that is lower than a run should have. It is shown as the command that sets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShellLimit {
    pub scarce: Scarce,
    flag: char,
    /// In the units of bash's `ulimit`.
    value: u64,
}

impl fmt::Display for ShellLimit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ulimit -{} {}", self.flag, self.value)
    }
}

/// The shell's limits that leave a run less than `limits` promise it.
pub fn shell_limits(limits: &Limits) -> Vec<ShellLimit> {
    let mut too_low = Vec::new();
    let mut check = |resource: Resource, scarce: Scarce, flag: char, unit: u64, needed: u64| {
        if let Some(ceiling) = getrlimit(resource).maximum
            && ceiling < needed
        {
            too_low.push(ShellLimit { scarce, flag, value: ceiling / unit });
        }
    };
    check(Resource::Stack, Scarce::Stack, 's', 1024, limits.stack);
    check(Resource::As, Scarce::Memory, 'v', 1024, u64::MAX);
    check(Resource::Data, Scarce::Memory, 'd', 1024, limits.data);
    check(Resource::Fsize, Scarce::FileSize, 'f', 1024, limits.file_size);
    check(Resource::Cpu, Scarce::CpuTime, 't', 1, limits.cpu.as_secs() + 1);
    check(Resource::Nproc, Scarce::Processes, 'u', 1, FEW_PROCESSES);
    check(Resource::Nofile, Scarce::OpenFiles, 'n', 1, OPEN_FILES);
    too_low
}

/// Raises this process's soft limits to the hard ones, so that only those matter. Returns how many files it may open.
pub fn lift_soft_limits() -> u64 {
    for resource in [Resource::As, Resource::Data, Resource::Fsize, Resource::Cpu, Resource::Nproc, Resource::Nofile] {
        let limit = getrlimit(resource);
        let _ = setrlimit(resource, Rlimit { current: limit.maximum, ..limit });
    }
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}
