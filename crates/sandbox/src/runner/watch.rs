//! Waits for a program, kills it at a limit, and adds up what it used.

use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::process::Signal;

use super::folder::FolderBound;
use super::meter::{Extent, Meter};
use super::refusals::Refusals;
use super::spawn::Child;
use crate::waiting::{Activity, Waiting};
use crate::wire::{Channel, Response};
use crate::{Ending, Limit, Limits, Usage, streams};

/// Looking more often would catch a limit sooner, and take more CPU time from the programs.
const POLL: Duration = Duration::from_millis(4);
/// A look at a whole tree costs more.
const TREE_POLL: Duration = Duration::from_millis(8);
/// A program with this much time is a server, whose figures decide no verdict.
const SERVER_TIME: Duration = Duration::from_secs(20 * 3600);
const SERVER_POLL: Duration = Duration::from_millis(40);
/// The number of writes is only evidence for a hint, so it is read less often.
const POLLS_PER_WRITE_COUNT: u32 = 8;

/// In a dialogue, the judge hears of waiting in steps of this much. Smaller steps would mean more messages.
const WORTH_MENTIONING: Duration = Duration::from_millis(100);

/// Who reads what the program prints.
#[derive(Clone, Copy)]
pub(super) enum Listener<'a> {
    /// The judge, from these pipes. While one is full, the program is not to blame for standing still.
    Judge(&'a [OwnedFd]),
    /// Another program. The judge carries the bytes across, and applies the wall limit.
    Partner,
}

/// What a program is doing when none of its threads is ready to run.
fn idle_activity(listener: Listener<'_>) -> Activity {
    let is_full = |pipe: &OwnedFd| {
        let mut watched = [PollFd::new(pipe, PollFlags::OUT)];
        streams::wait(&mut watched, Duration::ZERO).is_ok() && watched[0].revents().is_empty()
    };
    match listener {
        Listener::Judge(pipes) if pipes.iter().any(is_full) => Activity::Held,
        _ => Activity::Asleep,
    }
}

fn poll_interval(limits: &Limits, extent: Extent) -> Duration {
    match extent {
        _ if limits.cpu > SERVER_TIME => SERVER_POLL,
        Extent::WholeTree => TREE_POLL,
        Extent::Leader => POLL,
    }
}

/// Returns once the program and everything that it started are gone.
pub(super) fn watch(
    child: &Child,
    limits: &Limits,
    extent: Extent,
    folder: Option<FolderBound>,
    judge: &Channel,
    listener: Listener<'_>,
    refusals: Option<&Refusals>,
) -> (Ending, Usage) {
    let mut meter = Meter::new(child.pid, extent);
    let mut waiting = Waiting::default();
    let mut usage = Usage::default();
    let mut mentioned = Duration::ZERO;
    let mut polls = 0_u32;
    let keeps_time = matches!(listener, Listener::Judge(_));
    let poll = poll_interval(limits, extent);
    let mut watched = vec![PollFd::new(&child.pidfd, PollFlags::IN), PollFd::new(judge, PollFlags::IN)];
    watched.extend(refusals.map(|refusals| PollFd::new(refusals, PollFlags::IN)));
    let passed = loop {
        let before = usage;
        watched.iter_mut().for_each(PollFd::clear_revents);
        let _ = streams::wait(&mut watched, poll);
        usage.wall = child.started.elapsed();
        if !watched[0].revents().is_empty() {
            break None;
        }
        if !watched[1].revents().is_empty() {
            // The judge has had enough output, or is gone and will not hear the reason.
            break Some(Limit::Output);
        }
        if let Some(refusals) = refusals
            && watched[2].revents().contains(PollFlags::IN)
        {
            refusals.refuse_one(&mut usage.refused);
        }
        let reading = meter.read();
        usage.cpu = usage.cpu.max(reading.cpu);
        usage.memory = usage.memory.max(reading.memory);
        usage.stack = usage.stack.max(reading.stack);
        // Much CPU time since the last look saves asking each of its threads.
        let is_busy = (usage.cpu - before.cpu) * 2 > usage.wall - before.wall;
        let is_ready = reading.is_ready || is_busy || reading.has_ready_thread();
        let activity = if is_ready { Activity::Ready } else { idle_activity(listener) };
        usage.waited = waiting.look(usage.wall, usage.cpu, activity);
        if !keeps_time && usage.waited > mentioned + WORTH_MENTIONING {
            mentioned = usage.waited;
            judge.mention(&Response::Waited(mentioned));
        }
        polls += 1;
        if polls.is_multiple_of(POLLS_PER_WRITE_COUNT)
            && let Some((writes, written)) = meter.writes()
        {
            usage.writes = writes;
            usage.written = written;
        }
        let checks = [
            (usage.memory > limits.memory, Limit::Memory),
            (usage.cpu > limits.cpu, Limit::Cpu),
            (reading.tasks > limits.tasks.into(), Limit::Tasks),
            (folder.is_some_and(|folder| folder.is_passed(meter.written())), Limit::Folder),
            (keeps_time && usage.wall > limits.wall + usage.waited, Limit::Wall),
        ];
        if let Some((_, limit)) = checks.into_iter().find(|(passed, _)| *passed) {
            break Some(limit);
        }
    };
    if passed.is_some() || extent == Extent::WholeTree {
        // The leader has not been waited for, so the group's number is still its own.
        let _ = rustix::process::kill_process_group(child.pid, Signal::KILL);
        let _ = rustix::process::kill_process(child.pid, Signal::KILL);
    }
    let ending = reap(child, extent, &mut usage);
    // The verdict must not depend on when the last look fell.
    let passed = passed.or_else(|| folder.filter(|folder| folder.is_passed(0)).map(|_| Limit::Folder));
    (passed.map_or(ending, Ending::Killed), usage)
}

fn reap(child: &Child, extent: Extent, usage: &mut Usage) -> Ending {
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let mut cpu = Duration::ZERO;
    let mut wait_for = |whom: i32| {
        let mut status = 0;
        // SAFETY: `rusage` is plain numbers, and both pointers are to live locals.
        let (pid, used) = unsafe {
            let mut used: libc::rusage = std::mem::zeroed();
            (libc::wait4(whom, &mut status, libc::__WALL, &mut used), used)
        };
        cpu += time(used.ru_utime) + time(used.ru_stime);
        usage.system += time(used.ru_stime);
        usage.memory = usage.memory.max((used.ru_maxrss as u64) << 10);
        (pid > 0).then_some(status)
    };
    let status = wait_for(child.pid.as_raw_pid()).unwrap_or(libc::SIGKILL);
    while extent == Extent::WholeTree && wait_for(-child.pid.as_raw_pid()).is_some() {}
    usage.cpu = usage.cpu.max(cpu);
    if libc::WIFEXITED(status) {
        Ending::Exited(libc::WEXITSTATUS(status))
    } else {
        Ending::Signalled(libc::WTERMSIG(status))
    }
}
