//! Two programs in two boxes, each reading what the other prints.
//!
//! The judge carries the bytes across. So it has a transcript, it knows who stopped talking first, and
//! neither side ever meets a broken pipe.

use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::OFlags;
use rustix::io::Errno;

use crate::run_box::Report;
use crate::streams::{Ends, PATIENCE, Pipe, wait};
use crate::waiting::OwnWaiting;
use crate::wire::Request;
use crate::{Command, Ending, Error, Limit, RunBox, RunReport, Usage};

/// How much may wait for a side that is not reading, before the other side has to wait too.
const BACKLOG: usize = 1 << 20;
/// What starts a line of the transcript, for the program and for its partner.
const MARKS: [&[u8]; 2] = [b"> ", b"< "];

/// What came of a dialogue.
pub struct Dialogue {
    pub program: RunReport,
    pub partner: RunReport,
    /// Whether the partner stopped printing before the program did.
    pub partner_left_first: bool,
    /// Whether the program was stopped because neither side had said anything for its wall limit.
    pub fell_silent: bool,
    /// Whether the partner was stopped while it was still answering a program that had already failed.
    pub partner_dismissed: bool,
    /// The start and the end of what was said.
    pub transcript: Vec<u8>,
}

struct Side<'a> {
    run_box: &'a mut RunBox,
    command: &'a Command,
    /// Each is `None` once it is closed.
    stdout: Option<OwnedFd>,
    stdin: Option<OwnedFd>,
    /// On its way to this side.
    backlog: VecDeque<u8>,
    printed: u64,
    /// How long the machine has kept it waiting so far.
    waited: Duration,
    stderr: Ends,
    stopped_for: Option<Limit>,
    ended: Option<(Ending, Usage)>,
}

impl<'a> Side<'a> {
    fn start(run_box: &'a mut RunBox, command: &'a Command) -> Result<Self, Error> {
        let input = Pipe::new()?;
        let output = Pipe::new()?;
        run_box.start(&Request::Converse(command.clone()), input.reader.as_fd(), Some(output.writer.as_fd()), &[])?;
        [&input.writer, &output.reader]
            .into_iter()
            .try_for_each(|ours| rustix::fs::fcntl_setfl(ours, OFlags::NONBLOCK))?;
        let stdout = Some(output.reader);
        let stdin = Some(input.writer);
        let backlog = VecDeque::new();
        let stderr = Ends::default();
        Ok(Self {
            run_box,
            command,
            stdout,
            stdin,
            backlog,
            printed: 0,
            waited: Duration::ZERO,
            stderr,
            stopped_for: None,
            ended: None,
        })
    }

    fn stop(&mut self, limit: Limit) -> io::Result<()> {
        if self.ended.is_none() && self.stopped_for.is_none() {
            self.stopped_for = Some(limit);
            self.run_box.channel.send(&Request::Stop, &[])?;
        }
        Ok(())
    }

    /// What it has printed since the last look.
    fn listen<'b>(&mut self, buffer: &'b mut [u8]) -> io::Result<&'b [u8]> {
        let length = match self.stdout.as_ref().map(|stdout| rustix::io::read(stdout, &mut *buffer)) {
            None => 0,
            Some(Err(Errno::AGAIN)) if self.ended.is_none() => 0,
            Some(Ok(0) | Err(Errno::AGAIN)) => {
                self.stdout = None;
                0
            }
            Some(other) => other?,
        };
        self.printed += length as u64;
        if self.printed > self.command.limits.output {
            self.stop(Limit::Output)?;
        }
        Ok(&buffer[..length])
    }

    /// Hands on as much of the backlog as it will take, and then the end of the input if no more is coming.
    fn feed(&mut self, more_coming: bool) {
        while let Some(stdin) = self.stdin.as_ref().filter(|_| !self.backlog.is_empty()) {
            match rustix::io::write(stdin, self.backlog.as_slices().0) {
                Ok(length) => drop(self.backlog.drain(..length)),
                Err(Errno::AGAIN) if self.ended.is_none() => return,
                Err(_) => break,
            }
        }
        if !more_coming || !self.backlog.is_empty() {
            self.stdin = None;
            self.backlog.clear();
        }
    }

    fn into_outcome(mut self) -> Result<RunReport, Error> {
        while self.run_box.streams.read_stderr(&mut self.stderr)? {}
        let (ending, usage) = self.ended.ok_or(Error::Died)?;
        let ending = match (self.stopped_for, ending) {
            _ if self.printed > self.command.limits.output => Ending::Killed(Limit::Output),
            (Some(limit), Ending::Killed(Limit::Output)) => Ending::Killed(limit),
            _ => ending,
        };
        Ok(RunReport { ending, usage, stderr: self.stderr.into_bytes() })
    }
}

#[derive(Default)]
struct Transcript {
    text: Ends,
    /// Whose line is unfinished.
    speaking: Option<usize>,
}

impl Transcript {
    fn note(&mut self, who: usize, bytes: &[u8]) {
        for line in bytes.split_inclusive(|byte| *byte == b'\n') {
            if self.speaking != Some(who) {
                self.text.take(if self.speaking.is_some() { b"\n" } else { b"" });
                self.text.take(MARKS[who]);
            }
            self.text.take(line);
            self.speaking = (!line.ends_with(b"\n")).then_some(who);
        }
    }
}

/// Runs both to their ends. The program is stopped once the partner has ended in a way that `settles` the matter.
///
/// Each side's wall limit applies to silence. A deadlock stops the program. The partner then reads the end of its
/// input, so it reaches its own limit only if it was not waiting for the program at all. A dialogue that never
/// falls silent is stopped after three times the program's limit, plus the partner's CPU time. Time that either
/// side, or the judge between them, spends waiting for the machine counts towards none of these.
pub fn converse(
    program: (&mut RunBox, &Command),
    partner: (&mut RunBox, &Command),
    settles: &dyn Fn(Ending) -> bool,
) -> Result<Dialogue, Error> {
    let silence = [program.1.limits.wall, program.1.limits.wall.max(partner.1.limits.wall)];
    let whole = program.1.limits.wall * 3 + partner.1.limits.cpu;
    let longest = [whole, whole + silence[1]];
    let started = Instant::now();
    let mut own = OwnWaiting::start();
    let second = Side::start(partner.0, partner.1)?;
    let mut sides = [Side::start(program.0, program.1)?, second];
    let mut transcript = Transcript::default();
    let mut buffer = vec![0; 64 << 10];
    // These two leave the waiting out.
    let mut now = Duration::ZERO;
    let mut heard = Duration::ZERO;
    let mut first_to_leave = None;
    let mut fell_silent = false;
    let mut partner_dismissed = false;
    while sides.iter().any(|side| side.ended.is_none() || side.stdout.is_some()) {
        if sides.iter().any(|side| side.run_box.streams.cancel.is_cancelled()) {
            return Err(Error::Interrupted);
        }
        let ready = ready(&sides)?;
        now = now.max(started.elapsed().saturating_sub(own.look() + sides[0].waited + sides[1].waited));
        for (who, [has_reported, has_printed, has_complained]) in ready.into_iter().enumerate() {
            if has_complained {
                sides[who].run_box.streams.read_stderr(&mut sides[who].stderr)?;
            }
            if has_reported {
                match sides[who].run_box.report(sides[who].command)? {
                    Report::Waited(waited) => sides[who].waited = waited,
                    Report::Finished(ending, usage) => (sides[who].ended, heard) = (Some((ending, usage)), now),
                }
            }
            if has_printed || sides[who].ended.is_some() && sides[1 - who].backlog.len() < BACKLOG {
                let said = sides[who].listen(&mut buffer)?;
                heard = if said.is_empty() { heard } else { now };
                // It may have a megabyte of questions left to answer, and none of the answers can matter.
                let has_failed = sides[0].ended.is_some_and(|(ending, _)| ending != Ending::Exited(0));
                if who == 1 && !said.is_empty() && has_failed && sides[1].ended.is_none() {
                    partner_dismissed = true;
                    sides[1].stop(Limit::Wall)?;
                }
                transcript.note(who, said);
                sides[1 - who].backlog.extend(said);
            }
            if sides[who].stdout.is_none() {
                first_to_leave.get_or_insert(who);
            }
        }
        if first_to_leave == Some(1) && sides[1].ended.is_some_and(|(ending, _)| settles(ending)) {
            sides[0].stop(Limit::Wall)?;
        }
        for who in 0..2 {
            let more_coming = sides[1 - who].stdout.is_some();
            sides[who].feed(more_coming);
        }
        if let Some(who) = sides.iter().position(|side| side.ended.is_none()) {
            let is_silent = now - heard > silence[who];
            fell_silent |= is_silent && who == 0;
            if is_silent || now > longest[who] {
                sides[who].stop(Limit::Wall)?;
            }
        }
    }
    let [program, partner] = sides.map(Side::into_outcome);
    Ok(Dialogue {
        program: program?,
        partner: partner?,
        partner_left_first: first_to_leave == Some(1),
        fell_silent,
        partner_dismissed,
        transcript: transcript.text.into_bytes(),
    })
}

/// Waits, and says for each side whether its runner has a report, whether it has printed, and has written to standard error.
fn ready(sides: &[Side<'_>; 2]) -> io::Result<[[bool; 3]; 2]> {
    let mut watched = Vec::with_capacity(8);
    let mut places = Vec::with_capacity(8);
    for (who, side) in sides.iter().enumerate() {
        let descriptors = [
            side.ended.is_none().then(|| side.run_box.channel.as_fd()),
            side.stdout.as_ref().filter(|_| sides[1 - who].backlog.len() < BACKLOG).map(AsFd::as_fd),
            Some(side.run_box.streams.stderr()),
            side.stdin.as_ref().filter(|_| !side.backlog.is_empty()).map(AsFd::as_fd),
        ];
        for (what, fd) in descriptors.into_iter().enumerate().filter_map(|(what, fd)| Some((what, fd?))) {
            watched.push(PollFd::from_borrowed_fd(fd, if what == 3 { PollFlags::OUT } else { PollFlags::IN }));
            places.push((who, what));
        }
    }
    wait(&mut watched, PATIENCE)?;
    let is_ready =
        |place: (usize, usize)| places.iter().zip(&watched).any(|(own, fd)| *own == place && !fd.revents().is_empty());
    Ok([0, 1].map(|who| [0, 1, 2].map(|what| is_ready((who, what)))))
}
