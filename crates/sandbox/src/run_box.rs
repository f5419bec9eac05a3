//! The judge's side of a box.

use std::io::{self, BufRead, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use judge_model::{Cancel, Tier};
use rustix::net::{AddressFamily, SocketFlags, SocketType};
use rustix::process::Signal;

use crate::runner::{self, RUNNER_ARGUMENT};
use crate::streams::{self, Streams, Woken};
use crate::wire::{Channel, Request, Response, Setup};
use crate::{Command, Ending, Error, Layout, Limit, RunReport, Usage};

/// Builds boxes of one tier.
#[derive(Clone, Debug)]
pub struct Sandbox {
    pub tier: Tier,
    /// An executable that calls [`serve`](crate::serve) when given [`RUNNER_ARGUMENT`].
    pub runner: PathBuf,
    /// Use Landlock as a kernel with this older version of it would.
    pub landlock_abi: Option<i32>,
}

impl Sandbox {
    /// Builds a box. Once `cancel` is cancelled, its runs end with [`Error::Interrupted`].
    pub fn open(&self, layout: &Layout, cancel: &Cancel) -> Result<RunBox, Error> {
        let (ours, theirs) =
            rustix::net::socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        let runner = std::process::Command::new(&self.runner)
            .arg(RUNNER_ARGUMENT)
            .env_clear()
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|cause| Error::Setup(format!("cannot start the runner {}: {cause}", self.runner.display())))?;
        let mut run_box =
            RunBox { runner, channel: Channel::new(ours), streams: Streams::new(cancel.clone())?, died: false };
        let setup = Setup { tier: self.tier, layout: layout.clone(), landlock_abi: self.landlock_abi };
        run_box.channel.send(&setup, &[]).map_err(|_| run_box.death())?;
        match run_box.channel.receive()? {
            Some((Response::Ready, _)) => Ok(run_box),
            Some((Response::Broken(why), _)) => Err(Error::Setup(why)),
            _ => Err(run_box.death()),
        }
    }
}

pub(crate) enum Report {
    /// Only in a dialogue.
    Waited(std::time::Duration),
    Finished(Ending, Usage),
}

/// A box. It serves one program; after an [`Error`] it must be dropped.
pub struct RunBox {
    runner: Child,
    pub(crate) channel: Channel,
    pub(crate) streams: Streams,
    died: bool,
}

impl RunBox {
    /// Runs a command to its end.
    pub fn run(
        &mut self,
        command: &Command,
        input: &mut dyn BufRead,
        output: &mut dyn Write,
    ) -> Result<RunReport, Error> {
        let input = streams::sealed(input)?;
        self.start(&Request::Run(command.clone()), input.as_fd(), None, &[])?;
        let mut capture = streams::Capture::new(output, command.limits.output);
        let flooded = self.streams.pump(&mut capture, &[self.channel.as_fd()], None)? == Woken::Flooded;
        if flooded {
            self.channel.send(&Request::Stop, &[]).map_err(|_| self.death())?;
        }
        let Report::Finished(ending, mut usage) = self.report(command)? else { return Err(self.death()) };
        usage.read_input = streams::was_read(&input)?;
        self.streams.drain(&mut capture)?;
        let ending = if capture.flooded() { Ending::Killed(Limit::Output) } else { ending };
        Ok(RunReport { ending, usage, stderr: capture.into_stderr() })
    }

    /// Without `output`, it prints into the box's own pipe.
    pub(crate) fn start(
        &mut self,
        request: &Request,
        input: BorrowedFd<'_>,
        output: Option<BorrowedFd<'_>>,
        extra: &[BorrowedFd<'_>],
    ) -> Result<(), Error> {
        let [stdout, stderr] = self.streams.writers()?;
        let descriptors = [&[input, output.unwrap_or(stdout), stderr], extra].concat();
        match self.channel.send(request, &descriptors) {
            Ok(()) => Ok(()),
            Err(error) if matches!(error.kind(), io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset) => {
                Err(self.death())
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Waits for the runner's next word on a run.
    pub(crate) fn report(&mut self, command: &Command) -> Result<Report, Error> {
        match self.channel.receive()? {
            Some((Response::Finished(ending, usage), _)) => Ok(Report::Finished(ending, usage)),
            Some((Response::Waited(waited), _)) => Ok(Report::Waited(waited)),
            Some((Response::NotStarted { errno }, _)) => {
                let program = command.arguments.first().cloned().unwrap_or_default();
                Err(Error::Start { program, cause: io::Error::from_raw_os_error(errno) })
            }
            Some((Response::Broken(why), _)) => Err(Error::Setup(why)),
            _ => Err(self.death()),
        }
    }

    fn death(&mut self) -> Error {
        self.died = true;
        if self.streams.cancel.is_cancelled() { Error::Interrupted } else { Error::Died }
    }
}

impl Drop for RunBox {
    fn drop(&mut self) {
        if self.died {
            // A dead runner cannot clean up. It led a session of its own, and its number cannot
            // be reused before the `wait` below, so these are its processes and nobody else's.
            let session = self.runner.id().cast_signed();
            for pid in runner::processes().filter(|pid| runner::session_of(*pid) == session) {
                let _ = rustix::process::kill_process_group(pid, Signal::KILL);
                let _ = rustix::process::kill_process(pid, Signal::KILL);
            }
        }
        if let Ok(socket) = self.channel.as_fd().try_clone_to_owned() {
            let _ = UnixStream::from(socket).shutdown(Shutdown::Both);
        } else {
            let _ = self.runner.kill();
        }
        let _ = self.runner.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    crate::serve_before_tests!();

    fn run(script: &str, cancel: &Cancel) -> Result<(RunReport, Vec<u8>), Error> {
        let sandbox = Sandbox { tier: Tier::None, runner: crate::host::own_executable(), landlock_abi: None };
        let mut run_box = sandbox.open(&Layout { empty: std::env::temp_dir(), ..Layout::default() }, cancel)?;
        let minute = std::time::Duration::from_secs(60);
        let room = 1 << 30;
        let limits = crate::Limits {
            cpu: minute,
            wall: minute,
            memory: room,
            output: 100,
            stack: 8 << 20,
            data: room,
            file_size: 0,
            tasks: 8,
        };
        let command =
            Command { arguments: ["/bin/sh", "-c", script].map(String::from).into(), environment: Vec::new(), limits };
        let mut output = Vec::new();
        run_box.run(&command, &mut &b"word\n"[..], &mut output).map(|report| (report, output))
    }

    #[test]
    fn a_run_reports_its_streams_and_how_it_ended() {
        let (report, output) = run("read a; echo $a; echo b >&2; exit 3", &Cancel::default()).unwrap();
        assert_eq!(
            (report.ending, report.usage.read_input, &*output, &*report.stderr),
            (Ending::Exited(3), true, &b"word\n"[..], &b"b\n"[..])
        );
        let (report, _) = run("while :; do echo y; done", &Cancel::default()).unwrap();
        assert_eq!((report.ending, report.usage.read_input), (Ending::Killed(Limit::Output), false));
    }

    #[test]
    fn a_cancelled_box_gives_no_result() {
        let cancel = Cancel::default();
        cancel.cancel();
        assert!(matches!(run("while :; do :; done", &cancel), Err(Error::Interrupted)));
    }
}
