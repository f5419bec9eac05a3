//! Reads what a running program uses from `/proc`.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use rustix::process::Pid;

/// One look at a program. Sizes are in bytes.
#[derive(Default)]
pub(super) struct Reading {
    pub(super) cpu: Duration,
    pub(super) memory: u64,
    pub(super) stack: u64,
    pub(super) tasks: u64,
    /// Whether the main thread of any of its processes is on a core or in the queue for one.
    pub(super) is_ready: bool,
    /// The processes that have other threads too.
    threaded: Vec<Pid>,
}

impl Reading {
    /// Whether any other thread is ready to run. This reads a file for each of them.
    pub(super) fn has_ready_thread(&self) -> bool {
        self.threaded
            .iter()
            .flat_map(|pid| thread_files(*pid, "stat"))
            .any(|stat| stat.rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with('R')))
    }
}

/// Which processes count as the program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// The one that was started, which cannot start others.
    Leader,
    /// All in its process group.
    WholeTree,
}

pub(super) struct Meter {
    leader: Pid,
    extent: Extent,
    /// Each process's own CPU time when last seen, kept after its end: nobody may wait for it.
    seen: BTreeMap<i32, Duration>,
}

impl Meter {
    pub(super) fn new(leader: Pid, extent: Extent) -> Self {
        Self { leader, extent, seen: BTreeMap::new() }
    }

    pub(super) fn read(&mut self) -> Reading {
        let mut reading = Reading::default();
        if self.extent == Extent::Leader {
            add_status(self.leader, &mut reading);
            reading.cpu = own_cpu(self.leader).unwrap_or_default();
            return reading;
        }
        for pid in self.members() {
            add_status(pid, &mut reading);
            if let Some(cpu) = own_cpu(pid) {
                self.seen.insert(pid.as_raw_pid(), cpu);
                reading.cpu += cpu + waited_cpu(pid).unwrap_or_default();
            }
        }
        reading.cpu = reading.cpu.max(self.seen.values().sum());
        reading
    }

    /// The bytes that its processes have written, by a call or through a map of a file.
    pub(super) fn written(&self) -> u64 {
        let written_by = |pid: Pid| {
            let text = proc_file(pid, "io")?;
            status_field(&text, "wchar:").max(status_field(&text, "write_bytes:"))
        };
        match self.extent {
            Extent::Leader => written_by(self.leader).unwrap_or(0),
            Extent::WholeTree => self.members().filter_map(written_by).sum(),
        }
    }

    fn members(&self) -> impl Iterator<Item = Pid> + use<> {
        let group = self.leader.as_raw_pid();
        // SAFETY: `getpgid` takes no pointer. Kernel threads are in group 0, which `Pid` cannot hold.
        processes().filter(move |pid| unsafe { libc::getpgid(pid.as_raw_pid()) } == group)
    }

    /// The program's `write` calls so far, and their bytes.
    pub(super) fn writes(&self) -> Option<(u64, u64)> {
        let text = proc_file(self.leader, "io")?;
        Some((status_field(&text, "syscw:")?, status_field(&text, "wchar:")?))
    }
}

/// Every process that `/proc` shows.
pub(crate) fn processes() -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

pub(crate) fn session_of(pid: Pid) -> i32 {
    // SAFETY: `getsid` takes no pointer.
    unsafe { libc::getsid(pid.as_raw_pid()) }
}

/// The number on the line that starts with `name`.
pub(crate) fn status_field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

fn proc_file(pid: Pid, name: &str) -> Option<String> {
    // A program chooses its own name, which need not be UTF-8.
    let bytes = fs::read(format!("/proc/{}/{name}", pid.as_raw_pid())).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The file of this name for each of a process's threads.
fn thread_files(pid: Pid, name: &str) -> impl Iterator<Item = String> {
    let threads = fs::read_dir(format!("/proc/{}/task", pid.as_raw_pid())).into_iter().flatten().flatten();
    threads.filter_map(move |task| proc_file(pid, &format!("task/{}/{name}", task.file_name().display())))
}

fn add_status(pid: Pid, reading: &mut Reading) {
    let Some(mut status) = proc_file(pid, "status") else { return };
    if status_field(&status, "VmRSS:").is_none() {
        // The main thread has exited, and only the others still show the memory.
        status = thread_files(pid, "status").find(|status| status_field(status, "VmRSS:").is_some()).unwrap_or(status);
    }
    let field = |name: &str| status_field(&status, name).unwrap_or(0);
    reading.memory += (field("VmRSS:") + field("VmPTE:")) << 10;
    reading.stack = reading.stack.max(field("VmStk:") << 10);
    reading.tasks += field("Threads:");
    reading.is_ready |= status.contains("\nState:\tR");
    if field("Threads:") > 1 {
        reading.threaded.push(pid);
    }
}

fn own_cpu(pid: Pid) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: both pointers are to live locals of the right types.
    let read = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0
    };
    read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// The CPU time of the children that a process has waited for.
fn waited_cpu(pid: Pid) -> Option<Duration> {
    let stat = proc_file(pid, "stat")?;
    // After the name come the state and twelve other fields, then `cutime` and `cstime`.
    let fields = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
    let ticks: u64 = fields.filter_map(|field| field.parse::<u64>().ok()).sum();
    Some(Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()))
}
