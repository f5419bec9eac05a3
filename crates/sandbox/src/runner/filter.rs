//! The system calls that a box allows. Every other call fails with `ENOSYS`, and a call made for
//! another architecture kills the program.
//!
//! The runner installs one filter, which programs inherit: a filter per run would cost a tenth
//! of a run. The few calls that only the runner may make must carry its [`Pass`].
//!
//! Starting a process and opening a network socket go to the runner, which fails them just the same, but takes note.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use judge_model::Tier;
use libc::c_long;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

use super::errors::checked;
use super::pass::Pass;
use super::refusals::Refusals;
use crate::{Layout, Processes};

macro_rules! calls {
    ($($name:ident)*) => { &[$(libc::$name),*] };
}

const ALWAYS: &[c_long] = calls![
    SYS_read SYS_readv SYS_pread64 SYS_preadv SYS_write SYS_writev SYS_pwrite64 SYS_lseek SYS_close SYS_close_range
    SYS_dup SYS_dup3 SYS_pipe2 SYS_openat SYS_fstat SYS_newfstatat SYS_statx SYS_statfs SYS_fstatfs SYS_faccessat
    SYS_faccessat2 SYS_readlinkat SYS_getdents64 SYS_getcwd SYS_chdir SYS_fchdir SYS_umask SYS_ftruncate SYS_fsync
    SYS_fdatasync SYS_mkdirat SYS_unlinkat SYS_renameat2 SYS_brk SYS_munmap SYS_mremap SYS_mprotect SYS_madvise
    SYS_mincore SYS_msync SYS_membarrier SYS_rt_sigaction SYS_rt_sigprocmask SYS_rt_sigreturn SYS_rt_sigsuspend
    SYS_rt_sigtimedwait SYS_rt_sigpending SYS_sigaltstack SYS_restart_syscall SYS_kill SYS_tgkill SYS_futex
    SYS_set_tid_address SYS_set_robust_list SYS_rseq SYS_sched_yield SYS_sched_getaffinity SYS_sched_getparam
    SYS_sched_getscheduler SYS_getcpu SYS_clock_gettime SYS_clock_getres SYS_clock_nanosleep SYS_nanosleep
    SYS_gettimeofday SYS_times SYS_getrusage SYS_setitimer SYS_getitimer SYS_getpid SYS_getppid SYS_gettid
    SYS_getpgid SYS_getuid SYS_geteuid SYS_getgid SYS_getegid SYS_getresuid SYS_getresgid SYS_getgroups SYS_capget
    SYS_uname SYS_sysinfo SYS_getrandom SYS_ppoll SYS_pselect6 SYS_epoll_create1 SYS_epoll_ctl SYS_epoll_pwait
    SYS_eventfd2 SYS_sendto SYS_recvfrom SYS_recvmsg SYS_getsockname SYS_getsockopt SYS_shutdown SYS_execve
    SYS_wait4 SYS_waitid SYS_exit SYS_exit_group
];

/// Older forms of calls above, which AArch64 never had.
#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: &[c_long] = calls![
    SYS_arch_prctl SYS_open SYS_creat SYS_stat SYS_lstat SYS_access SYS_readlink SYS_getdents SYS_mkdir SYS_rmdir
    SYS_unlink SYS_rename SYS_renameat SYS_dup2 SYS_pipe SYS_poll SYS_select SYS_epoll_create SYS_epoll_wait
    SYS_time SYS_alarm SYS_pause SYS_getpgrp SYS_getrlimit SYS_setrlimit
];
/// `renameat`, `getrlimit` and `setrlimit`, which the libc crate does not name for every AArch64 target.
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: &[c_long] = &[38, 163, 164];

/// What compilers need besides.
const BUILDING: &[c_long] = calls![SYS_flock SYS_linkat SYS_fallocate SYS_copy_file_range];

/// The C library names a semaphore with a hard link. None can cross a mount, so they stay in the scratch folder.
#[cfg(target_arch = "x86_64")]
const LINKING: &[c_long] = calls![SYS_link SYS_linkat];
#[cfg(target_arch = "aarch64")]
const LINKING: &[c_long] = calls![SYS_linkat];

/// Calls that change a file without opening it for writing, which Landlock does not govern.
#[cfg(target_arch = "x86_64")]
const METADATA: &[c_long] = calls![SYS_fchmod SYS_fchmodat SYS_utimensat SYS_chmod];
#[cfg(target_arch = "aarch64")]
const METADATA: &[c_long] = calls![SYS_fchmod SYS_fchmodat SYS_utimensat];

#[cfg(target_arch = "x86_64")]
const FORKS: &[c_long] = calls![SYS_fork SYS_vfork];
#[cfg(target_arch = "aarch64")]
const FORKS: &[c_long] = &[];

/// `posix_spawn` makes these for `make`, to set the user and the group that it has already.
const IDENTITY: &[c_long] = calls![SYS_setresuid SYS_setresgid];

const RUNNER_ONLY: &[c_long] =
    calls![SYS_setpgid SYS_prctl SYS_ioctl SYS_mount SYS_umount2 SYS_landlock_add_rule SYS_landlock_restrict_self];

const NEW_NAMESPACES: i32 = libc::CLONE_NEWUSER
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS
    | libc::CLONE_NEWCGROUP;

/// A test of one argument.
struct Test {
    /// Its place in the call, from 0.
    argument: u8,
    width: SeccompCmpArgLen,
    comparison: SeccompCmpOp,
    value: u64,
}

impl Test {
    fn of_low_half(argument: u8, comparison: SeccompCmpOp, value: u32) -> Self {
        Self { argument, width: SeccompCmpArgLen::Dword, comparison, value: value.into() }
    }

    fn against_pass(argument: u8, comparison: SeccompCmpOp, pass: Pass) -> Self {
        Self { argument, width: SeccompCmpArgLen::Qword, comparison, value: pass.0 as u64 }
    }
}

fn is(argument: u8, value: impl Into<i64>) -> Test {
    Test::of_low_half(argument, SeccompCmpOp::Eq, value.into() as u32)
}

fn bits(argument: u8, mask: i32, value: i32) -> Test {
    Test::of_low_half(argument, SeccompCmpOp::MaskedEq(u64::from(mask as u32)), value as u32)
}

/// For each call, the cases that match. No cases means always.
#[derive(Default)]
struct Cases(BTreeMap<i64, Vec<Vec<Test>>>);

impl Cases {
    fn always(&mut self, calls: &[c_long]) {
        self.0.extend(calls.iter().map(|call| (*call, Vec::new())));
    }

    fn when(&mut self, call: c_long, tests: impl IntoIterator<Item = Test>) {
        self.0.entry(call).or_default().push(tests.into_iter().collect());
    }

    /// Takes in cases of calls that it does not have, or has only in some cases.
    fn add(&mut self, other: Self) {
        for (call, cases) in other.0 {
            self.0.entry(call).or_default().extend(cases);
        }
    }

    fn compile(self, matched: SeccompAction, otherwise: SeccompAction) -> io::Result<BpfProgram> {
        let rule = |tests: Vec<Test>| {
            let conditions = tests
                .into_iter()
                .map(|test| SeccompCondition::new(test.argument, test.width, test.comparison, test.value));
            SeccompRule::new(conditions.collect::<Result<_, _>>()?)
        };
        let compile = || -> Result<BpfProgram, seccompiler::BackendError> {
            let mut rules = BTreeMap::new();
            for (call, cases) in self.0 {
                rules.insert(call, cases.into_iter().map(rule).collect::<Result<_, _>>()?);
            }
            SeccompFilter::new(rules, otherwise, matched, std::env::consts::ARCH.try_into()?)?.try_into()
        };
        compile().map_err(io::Error::other)
    }
}

fn refuse(errno: i32) -> SeccompAction {
    SeccompAction::Errno(errno.cast_unsigned())
}

fn allowed(tier: Tier, layout: &Layout, pass: Pass) -> Cases {
    let mut cases = Cases::default();
    cases.always(ALWAYS);
    cases.always(ARCHITECTURE);
    let passed = |argument: u8| Test::against_pass(argument, SeccompCmpOp::Eq, pass);
    for call in RUNNER_ONLY {
        cases.when(*call, [passed(5)]);
    }
    cases.when(libc::SYS_clone, [passed(3)]);
    cases.when(libc::SYS_clone, [bits(0, libc::CLONE_THREAD | NEW_NAMESPACES, libc::CLONE_THREAD)]);
    // Shared anonymous memory can be held without counting as resident.
    cases.when(libc::SYS_mmap, [bits(3, libc::MAP_SHARED | libc::MAP_HUGETLB, 0)]);
    cases.when(libc::SYS_mmap, [bits(3, libc::MAP_ANONYMOUS, 0)]);
    cases.when(libc::SYS_prlimit64, [is(0, 0)]);
    // A datagram socket, even one of a pair, can send to any address.
    for kind in [libc::SOCK_STREAM, libc::SOCK_SEQPACKET] {
        cases.when(libc::SYS_socketpair, [is(0, libc::AF_UNIX), bits(1, 0xf, kind)]);
    }
    // Not locks, which other boxes would see, nor F_SETOWN, which sends signals.
    for command in [libc::F_DUPFD, libc::F_DUPFD_CLOEXEC, libc::F_GETFD, libc::F_SETFD, libc::F_GETFL, libc::F_SETFL] {
        cases.when(libc::SYS_fcntl, [is(1, command)]);
    }
    for request in [libc::TCGETS, libc::TIOCGWINSZ, libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX] {
        cases.when(libc::SYS_ioctl, [is(1, request as u32)]);
    }
    for option in [libc::PR_SET_NAME, libc::PR_GET_NAME, libc::PR_SET_SECCOMP] {
        cases.when(libc::SYS_prctl, [is(0, option)]);
    }
    if tier == Tier::Landlock {
        // The runner makes rulesets through a crate. They do nothing without `landlock_restrict_self`.
        cases.always(calls![SYS_landlock_create_ruleset SYS_landlock_add_rule]);
    }
    if layout.processes == Processes::Allowed {
        cases.always(IDENTITY);
        cases.always(FORKS);
        cases.when(libc::SYS_clone, [bits(0, NEW_NAMESPACES | libc::CLONE_PARENT, 0)]);
    }
    if layout.builds {
        cases.always(BUILDING);
    }
    if layout.workspace.is_some() {
        cases.always(METADATA);
    } else if tier == Tier::Namespaces {
        cases.always(LINKING);
    }
    cases
}

/// The refused calls that the runner is told of.
fn noted(layout: &Layout, pass: Pass) -> Cases {
    let mut cases = Cases::default();
    for family in [libc::AF_INET, libc::AF_INET6] {
        cases.when(libc::SYS_socket, [is(0, family)]);
    }
    if layout.processes == Processes::Denied {
        cases.always(FORKS);
        let lacks_pass = Test::against_pass(3, SeccompCmpOp::Ne, pass);
        cases.when(libc::SYS_clone, [bits(0, libc::CLONE_THREAD, 0), lacks_pass]);
    }
    cases
}

/// Has the kernel hand some calls to the runner. It fails where a container has a listener of its own.
fn listen_to(cases: Cases) -> io::Result<OwnedFd> {
    // seccompiler has no word for this action, so another stands in for it.
    let mut program = cases.compile(SeccompAction::Log, SeccompAction::Allow)?;
    let returns = (libc::BPF_RET | libc::BPF_K) as u16;
    for step in program.iter_mut().filter(|step| step.code == returns && step.k == libc::SECCOMP_RET_LOG) {
        step.k = libc::SECCOMP_RET_USER_NOTIF;
    }
    let header = libc::sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr().cast() };
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // SAFETY: the two `sock_filter` types have the kernel's layout, and the kernel only copies the program.
    let listener = checked(unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &header) })?;
    // SAFETY: the kernel made this descriptor, and nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) })
}

/// Without [`Refusals`], the same calls fail, but nobody is told.
pub(super) fn install(tier: Tier, layout: &Layout, pass: Pass) -> io::Result<Option<Refusals>> {
    rustix::thread::set_no_new_privs(true)?;
    let mut allowed = allowed(tier, layout, pass);
    let refusals = listen_to(noted(layout, pass)).ok().map(|listener| Refusals { listener, pass });
    if refusals.is_some() {
        // Of all the filters' answers the strictest counts, and an error is stricter than a word to the runner.
        allowed.add(noted(layout, pass));
    }
    // Compilers, `make` and routines that copy a file stop when these fail, so they succeed and do nothing.
    let mut ignored = Cases::default();
    if layout.workspace.is_some() && (tier == Tier::Landlock || !layout.builds) {
        ignored.always(METADATA);
    }
    if layout.processes == Processes::Allowed {
        ignored.always(IDENTITY);
    }
    if !ignored.0.is_empty() {
        apply(&ignored.compile(refuse(0), SeccompAction::Allow)?)?;
    }
    apply(&allowed.compile(SeccompAction::Allow, refuse(libc::ENOSYS))?)?;
    Ok(refusals)
}

fn apply(program: &[sock_filter]) -> io::Result<()> {
    let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_ptr().cast_mut().cast() };
    // SAFETY: the two `sock_filter` types have the kernel's layout, and the kernel only copies the program.
    checked(unsafe { libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER as usize, &program) }).map(drop)
}

/// Stands for the program's own number until that is known. No process can have it.
const OWN_PID: u32 = 0x7fff_fff1;

/// Keeps a program's signals to itself and its group, for a Landlock that is too old to do so.
pub(super) fn own_signals() -> io::Result<BpfProgram> {
    let not = |pid: u32| Test::of_low_half(0, SeccompCmpOp::Ne, pid);
    let mut cases = Cases::default();
    cases.when(libc::SYS_kill, [not(OWN_PID), not(0)]);
    cases.when(libc::SYS_tgkill, [not(OWN_PID)]);
    cases.compile(refuse(libc::EPERM), SeccompAction::Allow)
}

/// Installs [`own_signals`] for the calling process, without allocating.
pub(super) fn install_own_signals(template: &[sock_filter]) -> io::Result<()> {
    let pid = rustix::process::getpid().as_raw_pid().cast_unsigned();
    let mut program = [const { sock_filter { code: 0, jt: 0, jf: 0, k: 0 } }; 64];
    for (slot, step) in program.iter_mut().zip(template) {
        *slot = sock_filter { k: if step.k == OWN_PID { pid } else { step.k }, ..*step };
    }
    apply(&program[..template.len()])
}

/// The filter that a forking server's children add, to have what a program without processes has.
pub fn no_processes_filter() -> io::Result<Vec<u8>> {
    let mut cases = Cases::default();
    cases.always(FORKS);
    cases.when(libc::SYS_clone, [bits(0, libc::CLONE_THREAD, 0)]);
    let program = cases.compile(refuse(libc::ENOSYS), SeccompAction::Allow)?;
    let encode =
        |step: &sock_filter| [&step.code.to_ne_bytes()[..], &[step.jt, step.jf], &step.k.to_ne_bytes()].concat();
    Ok(program.iter().flat_map(encode).collect())
}
