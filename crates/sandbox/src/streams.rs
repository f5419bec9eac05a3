//! A program's standard streams: sealed input, and output read from pipes and counted.

use std::collections::VecDeque;
use std::fs::{File, FileTimes};
use std::io::{self, BufRead, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant, SystemTime};

use judge_model::Cancel;
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{MemfdFlags, Mode, OFlags, SealFlags};
use rustix::io::Errno;
use rustix::pipe::PipeFlags;

use crate::Error;

/// How much is kept of each of the [`Ends`]: room for a long stack trace, and little memory for a run.
const KEPT: usize = 32 << 10;
/// Most runs end sooner than this, with output that fits in the pipe. Not watching the pipes
/// until then saves a wake-up for each write.
const QUIET_START: Duration = Duration::from_millis(6);
/// The longest wait before looking for an interrupt. Shorter means more idle wake-ups, and longer a slower Ctrl-C.
pub(crate) const PATIENCE: Duration = Duration::from_millis(50);

/// What a pipe holds by default, so that one read can empty it.
pub(crate) const READ_SIZE: usize = 64 << 10;

/// A file in memory that nobody can change, ready to be read from its start.
pub(crate) fn sealed(content: &mut dyn BufRead) -> io::Result<File> {
    let mut file = File::from(rustix::fs::memfd_create("input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    while let chunk @ [_, ..] = content.fill_buf()? {
        let length = chunk.len();
        file.write_all(chunk)?;
        content.consume(length);
    }
    rustix::fs::fcntl_add_seals(&file, SealFlags::SEAL | SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE)?;
    rustix::fs::seek(&file, rustix::fs::SeekFrom::Start(0))?;
    file.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH))?;
    Ok(file)
}

/// Whether anyone has read or mapped a [`sealed`] file. Its time of access tells even if they opened it anew.
pub(crate) fn was_read(mut sealed: &File) -> io::Result<bool> {
    Ok(sealed.stream_position()? > 0 || sealed.metadata()?.accessed()? != SystemTime::UNIX_EPOCH)
}

/// A pipe that a program running as another user can open again by name, as `/dev/stdout`.
pub(crate) struct Pipe {
    pub(crate) reader: OwnedFd,
    pub(crate) writer: OwnedFd,
}

impl Pipe {
    pub(crate) fn new() -> io::Result<Self> {
        let (reader, writer) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC)?;
        rustix::fs::fchmod(&writer, Mode::from_raw_mode(0o666))?;
        Ok(Self { reader, writer })
    }
}

/// The start and the end of a stream.
#[derive(Default)]
pub(crate) struct Ends {
    head: Vec<u8>,
    tail: VecDeque<u8>,
}

impl Ends {
    pub(crate) fn take(&mut self, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(bytes.len().min(KEPT - self.head.len()));
        self.head.extend(head);
        self.tail.extend(rest);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT));
    }

    pub(crate) fn into_bytes(mut self) -> Vec<u8> {
        self.head.extend(self.tail);
        self.head
    }
}

/// Where the output of one run goes.
pub(crate) struct Capture<'a> {
    output: &'a mut dyn Write,
    limit: u64,
    seen: u64,
    stderr: Ends,
}

impl<'a> Capture<'a> {
    pub(crate) fn new(output: &'a mut dyn Write, limit: u64) -> Self {
        Self { output, limit, seen: 0, stderr: Ends::default() }
    }

    pub(crate) fn flooded(&self) -> bool {
        self.seen > self.limit
    }

    pub(crate) fn into_stderr(self) -> Vec<u8> {
        self.stderr.into_bytes()
    }

    fn take_stdout(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.seen += bytes.len() as u64;
        if self.flooded() { Ok(()) } else { self.output.write_all(bytes).map_err(Error::Output) }
    }
}

/// Why [`Streams::pump`] returned.
#[derive(PartialEq, Eq)]
pub(crate) enum Woken {
    /// The descriptor with this index can be read.
    By(usize),
    Flooded,
    Late,
}

/// The output pipes of a box. They are emptied after each run and used again.
pub(crate) struct Streams {
    pipes: [Pipe; 2],
    buffer: Vec<u8>,
    pub(crate) cancel: Cancel,
}

impl Streams {
    pub(crate) fn new(cancel: Cancel) -> io::Result<Self> {
        let pipes = [Pipe::new()?, Pipe::new()?];
        for pipe in &pipes {
            rustix::fs::fcntl_setfl(&pipe.reader, OFlags::NONBLOCK)?;
        }
        // Only a matter of speed, and refused once a user has many large pipes.
        let _ = rustix::pipe::fcntl_setpipe_size(&pipes[0].reader, 256 << 10);
        Ok(Self { cancel, pipes, buffer: vec![0; READ_SIZE] })
    }

    /// The ends for a program, without any flag that the last run left on them.
    pub(crate) fn writers(&self) -> io::Result<[BorrowedFd<'_>; 2]> {
        for pipe in &self.pipes {
            rustix::fs::fcntl_setfl(&pipe.writer, OFlags::empty())?;
        }
        Ok([self.pipes[0].writer.as_fd(), self.pipes[1].writer.as_fd()])
    }

    pub(crate) fn stderr(&self) -> BorrowedFd<'_> {
        self.pipes[1].reader.as_fd()
    }

    /// Reads standard error alone, and says whether more may be waiting.
    pub(crate) fn read_stderr(&mut self, kept: &mut Ends) -> io::Result<bool> {
        let length = match rustix::io::read(&self.pipes[1].reader, &mut self.buffer[..]) {
            Err(Errno::AGAIN) => 0,
            other => other?,
        };
        kept.take(&self.buffer[..length]);
        Ok(length == self.buffer.len())
    }

    /// Collects output until one of `signals` can be read.
    pub(crate) fn pump(
        &mut self,
        capture: &mut Capture<'_>,
        signals: &[BorrowedFd<'_>],
        deadline: Option<Instant>,
    ) -> Result<Woken, Error> {
        let mut quiet = true;
        loop {
            if self.cancel.is_cancelled() {
                return Err(Error::Interrupted);
            }
            let pipes = if quiet { &[][..] } else { &self.pipes[..] };
            let descriptors = signals.iter().copied().chain(pipes.iter().map(|pipe| pipe.reader.as_fd()));
            let mut watched: Vec<PollFd<'_>> =
                descriptors.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
            wait(&mut watched, if quiet { QUIET_START } else { PATIENCE })?;
            match watched.iter().position(|fd| !fd.revents().is_empty()) {
                Some(index) if index < signals.len() => return Ok(Woken::By(index)),
                Some(_) => drop(self.read_once(capture)?),
                None => {}
            }
            if capture.flooded() {
                return Ok(Woken::Flooded);
            }
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Ok(Woken::Late);
            }
            quiet = false;
        }
    }

    /// Collects what is left in the pipes once the program has stopped writing.
    pub(crate) fn drain(&mut self, capture: &mut Capture<'_>) -> Result<(), Error> {
        // The bound only matters for a stray process that escaped a box with no confinement.
        for _ in 0..64 {
            if !self.read_once(capture)? {
                break;
            }
        }
        Ok(())
    }

    /// Reads from each pipe, and says whether more may be waiting.
    fn read_once(&mut self, capture: &mut Capture<'_>) -> Result<bool, Error> {
        let mut more = false;
        for (index, pipe) in self.pipes.iter().enumerate() {
            let length = match rustix::io::read(&pipe.reader, &mut self.buffer[..]) {
                Ok(length) => length,
                Err(Errno::AGAIN) => continue,
                Err(errno) => return Err(errno.into()),
            };
            more |= length == self.buffer.len();
            match index {
                0 => capture.take_stdout(&self.buffer[..length])?,
                _ => capture.stderr.take(&self.buffer[..length]),
            }
        }
        Ok(more)
    }
}

/// Waits until a descriptor is ready, the time is up or a signal arrives.
pub(crate) fn wait(watched: &mut [PollFd<'_>], time: Duration) -> io::Result<()> {
    let time = Timespec::try_from(time).map_err(io::Error::other)?;
    match rustix::event::poll(watched, Some(&time)) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(errno) => Err(errno.into()),
    }
}
