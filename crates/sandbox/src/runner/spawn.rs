//! Starts a program: vfork, descriptors, limits, exec.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::time::Instant;

use judge_model::Tier;
use rustix::process::{Pid, Resource, Rlimit, WaitOptions};

use super::errors::{checked, doing};
use super::landlock::Fence;
use super::pass::Pass;
use crate::{Command, Limits};

/// The child only makes a few system calls before exec, so this is ample.
const CHILD_STACK: usize = 64 << 10;
/// Received descriptors must lie above the numbers that they will be given.
const RESERVED_DESCRIPTORS: i32 = 8;
/// Few, since each may be a pipe or socket that holds memory which is not counted.
pub(crate) const OPEN_FILES: u64 = 256;

/// A program that has started. It leads a process group.
pub(super) struct Child {
    pub(super) pid: Pid,
    pub(super) pidfd: OwnedFd,
    pub(super) started: Instant,
}

pub(super) enum Started {
    Running(Child),
    Failed { errno: i32 },
}

pub(super) struct Spawner {
    pass: Pass,
    fence: Option<Fence>,
    /// Whether the kernel counts this box's tasks apart from the user's others.
    own_task_count: bool,
    stack: Vec<u8>,
    _reserved: Vec<OwnedFd>,
}

/// What the vfork child needs. It shares the runner's memory, and leaves its failure here.
struct Launch<'a> {
    pass: Pass,
    fence: Option<&'a mut Fence>,
    descriptors: &'a [OwnedFd],
    limits: &'a [(Resource, Rlimit)],
    arguments: &'a [*const c_char],
    environment: &'a [*const c_char],
    confined: bool,
    errno: Option<i32>,
}

impl Spawner {
    pub(super) fn new(pass: Pass, fence: Option<Fence>, tier: Tier) -> io::Result<Self> {
        let mut reserved: Vec<OwnedFd> = Vec::new();
        while reserved.last().is_none_or(|fd| fd.as_raw_fd() < RESERVED_DESCRIPTORS) {
            reserved.push(rustix::io::fcntl_dupfd_cloexec(io::stderr(), 0)?);
        }
        // Not 0: a limit of one byte is the only one that also stops a dump through a pipe.
        let _ = rustix::process::setrlimit(Resource::Core, Rlimit { current: Some(1), maximum: Some(1) });
        // From this version on, the count is kept for each user namespace.
        let own_task_count = tier == Tier::Namespaces && kernel_version() >= (5, 14);
        Ok(Self { pass, fence, own_task_count, stack: vec![0; CHILD_STACK], _reserved: reserved })
    }

    pub(super) fn spawn(&mut self, command: &Command, descriptors: &[OwnedFd]) -> io::Result<Started> {
        let arguments = c_strings(&command.arguments)?;
        let environment = c_strings(&command.environment)?;
        let limits = self.resource_limits(&command.limits);
        if let Some(fence) = &mut self.fence {
            fence.prepare()?;
        }
        let mut launch = Launch {
            pass: self.pass,
            fence: self.fence.as_mut(),
            descriptors,
            limits: &limits,
            arguments: &pointers(&arguments),
            environment: &pointers(&environment),
            confined: false,
            errno: None,
        };
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
        let top = self.stack.as_mut_ptr_range().end.map_addr(|address| address & !15);
        let mut pidfd: c_int = -1;
        let pass: usize = self.pass.0;
        let started = Instant::now();
        // SAFETY: the runner has one thread and sleeps until the child has called exec or exited, so
        // the child has `launch` and the stack to itself. The flags leave the last two arguments unused.
        let pid =
            unsafe { libc::clone(child, top.cast(), flags, (&raw mut launch).cast(), &raw mut pidfd, pass, pass) };
        let pid = Pid::from_raw(doing("start a process", checked(pid))? as i32).ok_or(io::ErrorKind::InvalidData)?;
        // SAFETY: the clone succeeded, so the kernel made this descriptor, and nothing else owns it.
        let pidfd = unsafe { OwnedFd::from_raw_fd(pidfd) };
        let Some(errno) = launch.errno else { return Ok(Started::Running(Child { pid, pidfd, started })) };
        rustix::process::waitpid(Some(pid), WaitOptions::empty())?;
        if !launch.confined {
            return doing("confine the program", Err(io::Error::from_raw_os_error(errno)));
        }
        Ok(Started::Failed { errno })
    }

    fn resource_limits(&self, limits: &Limits) -> Vec<(Resource, Rlimit)> {
        let mut wanted = vec![
            (Resource::Stack, limits.stack),
            (Resource::Data, limits.data),
            (Resource::Fsize, limits.file_size),
            // The kernel's limits on time and tasks are backstops, and lie beyond those that the runner watches.
            (Resource::Cpu, limits.cpu.as_secs() + 2),
            (Resource::Nofile, OPEN_FILES),
        ];
        if self.own_task_count {
            wanted.push((Resource::Nproc, 2 * u64::from(limits.tasks)));
        }
        let within_reach = |(resource, value): (Resource, u64)| {
            let ceiling = rustix::process::getrlimit(resource).maximum;
            let current = Some(ceiling.map_or(value, |ceiling| ceiling.min(value)));
            // Programs often raise their own stack limit, and what they touch is counted anyway.
            (resource, Rlimit { current, maximum: if resource == Resource::Stack { ceiling } else { current } })
        };
        wanted.into_iter().map(within_reach).collect()
    }
}

extern "C" fn child(launch: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Launch`, and does not touch it until this process has left it.
    let launch = unsafe { &mut *launch.cast::<Launch<'_>>() };
    let Err(error) = launch.exec();
    launch.errno = Some(error.raw_os_error().unwrap_or(libc::EINVAL));
    127
}

impl Launch<'_> {
    fn exec(&mut self) -> io::Result<Infallible> {
        // SAFETY: neither call takes a pointer.
        unsafe {
            self.pass.call(libc::SYS_setpgid, [0; 5])?;
            self.pass.call(libc::SYS_prctl, [libc::PR_SET_PDEATHSIG as usize, libc::SIGKILL as usize, 0, 0, 0])?;
        }
        if let Some(fence) = &mut self.fence {
            fence.close(self.pass)?;
        }
        for (number, descriptor) in (0..).zip(self.descriptors) {
            // SAFETY: this process has its own table of descriptors, and uses none of it after exec.
            checked(unsafe { libc::dup2(descriptor.as_raw_fd(), number) })?;
        }
        for (resource, limit) in self.limits {
            rustix::process::setrlimit(*resource, *limit)?;
        }
        self.confined = true;
        // SAFETY: both arrays end with a null pointer, and point to strings that `spawn` keeps alive.
        unsafe { libc::execve(self.arguments[0], self.arguments.as_ptr(), self.environment.as_ptr()) };
        Err(io::Error::last_os_error())
    }
}

fn c_strings(strings: &[String]) -> io::Result<Vec<CString>> {
    strings.iter().map(|string| Ok(CString::new(string.as_str())?)).collect()
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}

fn kernel_version() -> (u32, u32) {
    let name = rustix::system::uname();
    let release = name.release().to_string_lossy();
    let mut numbers = release.split(['.', '-']).map(|part| part.parse().unwrap_or(0));
    (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}

/// Programs inherit ignored signals, and PID 1 receives the ones that it handles.
pub(super) fn reset_signals() {
    for signal in 1..32 {
        // SAFETY: the default action involves no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

/// Keeps from programs whatever descriptors the judge's own parent left open.
pub(super) fn hide_inherited_descriptors() {
    let entries = std::fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    for number in entries.filter_map(|entry| entry.file_name().to_str()?.parse::<c_int>().ok()) {
        // SAFETY: setting a flag closes nothing in this process.
        unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}
