//! The `landlock` tier: rules that each program puts on itself just before it starts.

use std::collections::BTreeSet;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
};
use rustix::fs::{Mode, OFlags};
use seccompiler::BpfProgram;

use super::errors::{checked, doing};
use super::filter;
use super::namespaces::DEVICES;
use super::pass::Pass;
use crate::{Layout, SYSTEM_PATHS};

/// Before this version, Landlock let a program truncate any file.
const OLDEST_ABI: i32 = 3;
/// From this version on, Landlock keeps signals inside the box.
const SCOPED_ABI: i32 = 6;

/// The rules of one box.
pub(super) struct Fence {
    abi: ABI,
    rules: Vec<(PathFd, BitFlags<AccessFs>)>,
    ruleset: Option<OwnedFd>,
    reads_proc: bool,
    own_signals: Option<BpfProgram>,
}

impl Fence {
    pub(super) fn new(layout: &Layout, newest: Option<i32>) -> io::Result<Self> {
        // SAFETY: with a null pointer and this flag, the call only returns the version.
        let version = checked(unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, 1usize) });
        let version = (doing("use Landlock", version)? as i32).min(newest.unwrap_or(SCOPED_ABI)).min(SCOPED_ABI);
        if version < OLDEST_ABI {
            let why = format!("this kernel has Landlock {version}, and {OLDEST_ABI} (Linux 6.2) is needed");
            return Err(io::Error::other(why));
        }
        let abi = ABI::from(version);
        let mut rules = Vec::new();
        let mut grant = |path: &Path, access: BitFlags<AccessFs>| -> io::Result<()> {
            let opened = doing(format_args!("open {}", path.display()), PathFd::new(path).map_err(io::Error::other))?;
            rules.push((opened, if path.is_dir() { access } else { access & AccessFs::from_file(abi) }));
            Ok(())
        };
        // Every run pays for every rule, and /bin and /lib are usually links into /usr.
        let system: BTreeSet<PathBuf> =
            SYSTEM_PATHS.iter().filter_map(|path| Path::new(path).canonicalize().ok()).collect();
        for path in system.iter().chain(&layout.readable).chain([&layout.empty]) {
            grant(path, AccessFs::from_read(abi))?;
        }
        for device in DEVICES {
            grant(Path::new(device), AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate)?;
        }
        if let Some(workspace) = &layout.workspace {
            grant(workspace, AccessFs::from_all(abi))?;
        }
        let own_signals = (version < SCOPED_ABI).then(filter::own_signals).transpose()?;
        let mut fence = Self { abi, rules, ruleset: None, reads_proc: layout.reads_proc, own_signals };
        fence.prepare()?;
        Ok(fence)
    }

    /// Makes the ruleset for the next run. One that gains a rule for `/proc/self` serves only once.
    pub(super) fn prepare(&mut self) -> io::Result<()> {
        if self.ruleset.is_none() || self.reads_proc {
            self.ruleset = doing("make Landlock rules", self.build().map_err(io::Error::other))?;
        }
        self.ruleset.as_ref().map(drop).ok_or_else(|| io::Error::other("Landlock is not enabled"))
    }

    fn build(&self) -> Result<Option<OwnedFd>, RulesetError> {
        let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(self.abi))?;
        if self.own_signals.is_none() {
            ruleset = ruleset.scope(Scope::from_all(self.abi))?;
        }
        let rules = self.rules.iter().map(|(path, access)| Ok::<_, RulesetError>(PathBeneath::new(path, *access)));
        Ok(ruleset.create()?.add_rules(rules)?.into())
    }

    /// Confines the calling process. It allocates nothing, so a vfork child may call it.
    pub(super) fn close(&mut self, pass: Pass) -> io::Result<()> {
        let ruleset = self.ruleset.as_ref().map_or(-1, AsRawFd::as_raw_fd) as usize;
        if self.reads_proc {
            #[repr(C, packed)]
            struct Beneath(u64, i32);
            let proc_self = rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
            let rule = Beneath((AccessFs::ReadFile | AccessFs::ReadDir).bits(), proc_self.as_raw_fd());
            // SAFETY: `rule` has the layout of `landlock_path_beneath_attr`, rule type 1, and outlives the call.
            unsafe { pass.call(libc::SYS_landlock_add_rule, [ruleset, 1, &raw const rule as usize, 0, 0]) }?;
        }
        // SAFETY: no argument is a pointer.
        unsafe { pass.call(libc::SYS_landlock_restrict_self, [ruleset, 0, 0, 0, 0]) }?;
        self.own_signals.as_mut().map_or(Ok(()), |program| filter::install_own_signals(program))
    }
}
