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
use crate::streams::{Ends, PATIENCE, Pipe, READ_SIZE, wait};
use crate::waiting::OwnWaiting;
use crate::wire::Request;
use crate::{Command, Ending, Error, Limit, Limits, RunBox, RunReport, Usage};

/// How much may wait for a side that is not reading, before the other side has to wait too. It bounds the judge's memory.
const BACKLOG: usize = 1 << 20;
/// The places of the two sides, wherever there is one of something for each.
const PROGRAM: usize = 0;
const PARTNER: usize = 1;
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
        for ours in [&input.writer, &output.reader] {
            rustix::fs::fcntl_setfl(ours, OFlags::NONBLOCK)?;
        }
        Ok(Self {
            run_box,
            command,
            stdout: Some(output.reader),
            stdin: Some(input.writer),
            backlog: VecDeque::new(),
            printed: 0,
            waited: Duration::ZERO,
            stderr: Ends::default(),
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

    /// Hands on as much of the backlog as it will take. If it will never take more, its input is closed.
    fn feed(&mut self) {
        while let Some(stdin) = &self.stdin
            && !self.backlog.is_empty()
        {
            match rustix::io::write(stdin, self.backlog.as_slices().0) {
                Ok(length) => drop(self.backlog.drain(..length)),
                Err(Errno::AGAIN) if self.ended.is_none() => return,
                Err(_) => break,
            }
        }
        if !self.backlog.is_empty() {
            self.close_input();
        }
    }

    fn close_input(&mut self) {
        self.stdin = None;
        self.backlog.clear();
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
    let (program_box, program_command) = program;
    let (partner_box, partner_command) = partner;
    let mut clock = Clock::start(&program_command.limits, &partner_command.limits);
    let partner = Side::start(partner_box, partner_command)?;
    let program = Side::start(program_box, program_command)?;
    let mut talk = Talk {
        sides: [program, partner],
        transcript: Transcript::default(),
        buffer: vec![0; READ_SIZE],
        first_to_leave: None,
        fell_silent: false,
        partner_dismissed: false,
    };

    while talk.sides.iter().any(|side| side.ended.is_none() || side.stdout.is_some()) {
        if talk.sides.iter().any(|side| side.run_box.streams.cancel.is_cancelled()) {
            return Err(Error::Interrupted);
        }
        let news = wait_for_news(&talk.sides)?;
        clock.advance(&talk.sides);
        for who in [PROGRAM, PARTNER] {
            talk.hear(who, news[who], &mut clock)?;
        }
        if talk.first_to_leave == Some(PARTNER) && talk.sides[PARTNER].ended.is_some_and(|(ending, _)| settles(ending))
        {
            talk.sides[PROGRAM].stop(Limit::Wall)?;
        }
        talk.feed_both();
        talk.stop_if_late(&clock)?;
    }

    let [program, partner] = talk.sides.map(Side::into_outcome);
    Ok(Dialogue {
        program: program?,
        partner: partner?,
        partner_left_first: talk.first_to_leave == Some(PARTNER),
        fell_silent: talk.fell_silent,
        partner_dismissed: talk.partner_dismissed,
        transcript: talk.transcript.text.into_bytes(),
    })
}

/// The time of a dialogue, which leaves out waiting for the machine.
struct Clock {
    started: Instant,
    judge_waiting: OwnWaiting,
    now: Duration,
    /// When either side last printed or ended.
    heard: Duration,
    /// For each side, the longest silence and the longest dialogue before it is stopped.
    longest_silence: [Duration; 2],
    longest_in_all: [Duration; 2],
}

impl Clock {
    fn start(program: &Limits, partner: &Limits) -> Self {
        let longest_silence = [program.wall, program.wall.max(partner.wall)];
        let whole = program.wall * 3 + partner.cpu;
        Self {
            started: Instant::now(),
            judge_waiting: OwnWaiting::start(),
            now: Duration::ZERO,
            heard: Duration::ZERO,
            longest_silence,
            longest_in_all: [whole, whole + longest_silence[PARTNER]],
        }
    }

    fn advance(&mut self, sides: &[Side<'_>; 2]) {
        let elapsed = self.started.elapsed();
        let waited = self.judge_waiting.look() + sides[PROGRAM].waited + sides[PARTNER].waited;
        self.now = self.now.max(elapsed.saturating_sub(waited));
    }
}

/// A dialogue that is under way.
struct Talk<'a> {
    sides: [Side<'a>; 2],
    transcript: Transcript,
    buffer: Vec<u8>,
    first_to_leave: Option<usize>,
    fell_silent: bool,
    partner_dismissed: bool,
}

impl Talk<'_> {
    /// Takes in whatever one side has for the judge.
    fn hear(&mut self, who: usize, news: News, clock: &mut Clock) -> Result<(), Error> {
        let side = &mut self.sides[who];
        if news.has_complained {
            side.run_box.streams.read_stderr(&mut side.stderr)?;
        }
        if news.has_reported {
            match side.run_box.report(side.command)? {
                Report::Waited(waited) => side.waited = waited,
                Report::Finished(ending, usage) => {
                    side.ended = Some((ending, usage));
                    clock.heard = clock.now;
                }
            }
        }
        if news.has_printed || side.ended.is_some() && self.sides[1 - who].backlog.len() < BACKLOG {
            self.carry_across(who, clock)?;
        }
        if self.sides[who].stdout.is_none() {
            self.first_to_leave.get_or_insert(who);
        }
        Ok(())
    }

    /// Puts what one side has printed into the other's backlog.
    fn carry_across(&mut self, who: usize, clock: &mut Clock) -> io::Result<()> {
        let said = self.sides[who].listen(&mut self.buffer)?;
        if said.is_empty() {
            return Ok(());
        }
        clock.heard = clock.now;
        // It may have a megabyte of questions left to answer, and none of the answers can matter.
        let has_failed = self.sides[PROGRAM].ended.is_some_and(|(ending, _)| ending != Ending::Exited(0));
        if who == PARTNER && has_failed && self.sides[PARTNER].ended.is_none() {
            self.partner_dismissed = true;
            self.sides[PARTNER].stop(Limit::Wall)?;
        }
        self.transcript.note(who, said);
        self.sides[1 - who].backlog.extend(said);
        Ok(())
    }

    /// A side that has been handed all that the other will ever print reads the end of its input.
    fn feed_both(&mut self) {
        for who in [PROGRAM, PARTNER] {
            self.sides[who].feed();
            if self.sides[who].backlog.is_empty() && self.sides[1 - who].stdout.is_none() {
                self.sides[who].close_input();
            }
        }
    }

    /// The partner's limits apply only once the program has ended.
    fn stop_if_late(&mut self, clock: &Clock) -> io::Result<()> {
        let Some(who) = self.sides.iter().position(|side| side.ended.is_none()) else { return Ok(()) };
        let is_silent = clock.now - clock.heard > clock.longest_silence[who];
        self.fell_silent |= is_silent && who == PROGRAM;
        if is_silent || clock.now > clock.longest_in_all[who] {
            self.sides[who].stop(Limit::Wall)?;
        }
        Ok(())
    }
}

/// What can be read from one side.
#[derive(Clone, Copy)]
struct News {
    /// By its runner.
    has_reported: bool,
    has_printed: bool,
    /// On standard error.
    has_complained: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Descriptor {
    Runner,
    Stdout,
    Stderr,
    Stdin,
}

/// Waits until a side has something to read, or has room for its backlog.
fn wait_for_news(sides: &[Side<'_>; 2]) -> io::Result<[News; 2]> {
    let mut watched = Vec::with_capacity(8);
    let mut places = Vec::with_capacity(8);
    for (who, side) in sides.iter().enumerate() {
        let mut watch = |what: Descriptor, descriptor, flags| {
            watched.push(PollFd::from_borrowed_fd(descriptor, flags));
            places.push((who, what));
        };
        if side.ended.is_none() {
            watch(Descriptor::Runner, side.run_box.channel.as_fd(), PollFlags::IN);
        }
        if let Some(stdout) = &side.stdout
            && sides[1 - who].backlog.len() < BACKLOG
        {
            watch(Descriptor::Stdout, stdout.as_fd(), PollFlags::IN);
        }
        watch(Descriptor::Stderr, side.run_box.streams.stderr(), PollFlags::IN);
        if let Some(stdin) = &side.stdin
            && !side.backlog.is_empty()
        {
            watch(Descriptor::Stdin, stdin.as_fd(), PollFlags::OUT);
        }
    }
    wait(&mut watched, PATIENCE)?;

    let is_ready = |who: usize, what: Descriptor| {
        places.iter().zip(&watched).any(|(place, polled)| *place == (who, what) && !polled.revents().is_empty())
    };
    Ok([PROGRAM, PARTNER].map(|who| News {
        has_reported: is_ready(who, Descriptor::Runner),
        has_printed: is_ready(who, Descriptor::Stdout),
        has_complained: is_ready(who, Descriptor::Stderr),
    }))
}
