//! A program that stays up in its box and handles one input after another.
//!
//! Its standard input is a file that is rewritten for each turn. A request on descriptor 3 starts a
//! turn, and it answers on descriptor 4 with one line: an exit status, or minus a signal's number.
//! It may leave notes on the turn in the file that is descriptor 5.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use rustix::fs::MemfdFlags;

use crate::streams::{Capture, Pipe, Woken};
use crate::wire::Request;
use crate::{Command, Ending, Error, RunBox};

/// The size of the file of notes. All of it is read after each turn that asks for them, so more costs time.
const NOTES: usize = 64 << 10;

/// A pipe holds this much.
pub const LONGEST_REQUEST: usize = 60 << 10;

/// Whether the notes that a program leaves on a turn are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NoteTaking {
    On,
    Off,
}

/// What came of one turn.
pub struct Reply {
    pub ending: Ending,
    pub wall: Duration,
    pub stderr: Vec<u8>,
    /// Empty unless they were asked for.
    pub notes: Vec<u8>,
}

/// A running program that takes turns.
pub struct Resident {
    run_box: RunBox,
    input: File,
    notes: File,
    requests: File,
    replies: File,
    output_limit: u64,
}

impl Resident {
    /// Starts the program and waits for its first line, which says that it is ready.
    pub fn start(mut run_box: RunBox, command: &Command, patience: Duration) -> Result<Option<Self>, Error> {
        let input = File::from(rustix::fs::memfd_create("input", MemfdFlags::CLOEXEC)?);
        let notes = File::from(rustix::fs::memfd_create("notes", MemfdFlags::CLOEXEC)?);
        notes.set_len(NOTES as u64)?;
        let requests = Pipe::new()?;
        let replies = Pipe::new()?;
        run_box.start(
            &Request::Run(command.clone()),
            input.as_fd(),
            None,
            &[requests.reader.as_fd(), replies.writer.as_fd(), notes.as_fd()],
        )?;
        rustix::fs::fcntl_setfl(&requests.writer, rustix::fs::OFlags::NONBLOCK)?;
        let requests = requests.writer.into();
        let replies = replies.reader.into();
        let mut resident = Self { run_box, input, notes, requests, replies, output_limit: command.limits.output };
        Ok(resident.reply(&mut std::io::sink(), patience)?.map(|_| resident))
    }

    /// Takes one turn. `None` means that the program hung, flooded or died, and must be dropped.
    pub fn turn(
        &mut self,
        request: &[u8],
        input: &[u8],
        note_taking: NoteTaking,
        output: &mut dyn Write,
        patience: Duration,
    ) -> Result<Option<Reply>, Error> {
        self.input.write_all_at(input, 0)?;
        self.input.set_len(input.len() as u64)?;
        self.input.rewind()?;
        let mut notes = vec![0; if note_taking == NoteTaking::On { NOTES } else { 0 }];
        // Notes start with their own length, so this clears those of the last turn.
        self.notes.write_all_at(&notes[..notes.len().min(8)], 0)?;
        // A program that does not read must not be able to keep the judge waiting here.
        if request.len() > LONGEST_REQUEST || self.requests.write_all(request).is_err() {
            return Ok(None);
        }
        let reply = self.reply(output, patience)?;
        self.notes.read_exact_at(&mut notes, 0)?;
        Ok(reply.map(|reply| Reply { notes, ..reply }))
    }

    fn reply(&mut self, output: &mut dyn Write, patience: Duration) -> Result<Option<Reply>, Error> {
        let start = Instant::now();
        let mut capture = Capture::new(output, self.output_limit);
        let signals = [self.replies.as_fd(), self.run_box.channel.as_fd()];
        if self.run_box.streams.pump(&mut capture, &signals, Some(start + patience))? != Woken::By(0) {
            return Ok(None);
        }
        let mut line = [0; 16];
        let length = self.replies.read(&mut line)?;
        self.run_box.streams.drain(&mut capture)?;
        if capture.flooded() {
            return Ok(None);
        }
        let status = str::from_utf8(&line[..length]).ok().and_then(|line| line.trim().parse::<i16>().ok());
        Ok(status.map(i32::from).map(|status| Reply {
            ending: if status < 0 { Ending::Signalled(-status) } else { Ending::Exited(status) },
            wall: start.elapsed(),
            stderr: capture.into_stderr(),
            notes: Vec::new(),
        }))
    }
}
