//! Cuts a stream into tokens, lines or bytes, in bounded memory, and keeps count of the place.

use std::io::{self, BufRead};

/// A longer token or line comes in several pieces.
pub(super) const LONGEST: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Byte,
    Token,
    /// A token, or the white space between two.
    Stretch,
    /// Without the white space at its end.
    Line,
}

/// What becomes of the bytes that are taken from the stream.
#[derive(Clone, Copy, PartialEq)]
enum Taken {
    Kept,
    Skipped,
}

pub(super) struct Pieces<R> {
    reader: R,
    unit: Unit,
    pub(super) piece: Vec<u8>,
    /// Whether the next piece is more of the same token or line.
    pub(super) continues: bool,
    /// The line and column of the piece.
    pub(super) start: (u64, u64),
    place: (u64, u64),
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn characters(bytes: &[u8]) -> u64 {
    bytes.iter().filter(|byte| **byte & 0xc0 != 0x80).count() as u64
}

fn after((line, column): (u64, u64), bytes: &[u8]) -> (u64, u64) {
    match bytes.iter().rposition(|byte| *byte == b'\n') {
        Some(last) => {
            (line + bytes.iter().filter(|byte| **byte == b'\n').count() as u64, 1 + characters(&bytes[last + 1..]))
        }
        None => (line, column + characters(bytes)),
    }
}

/// Where the whole tokens end that two texts have alike from `start` on, whatever white space lies between them.
fn equal_tokens(ours: &[u8], theirs: &[u8], start: usize) -> (usize, usize) {
    let past_space = |text: &[u8], at: usize| at + text[at..].iter().take_while(|byte| is_space(**byte)).count();
    let mut ends = (start, start);
    loop {
        let a = past_space(ours, ends.0);
        let b = past_space(theirs, ends.1);
        let length = ours[a..].iter().zip(&theirs[b..]).take_while(|(x, y)| x == y && !is_space(**x)).count();
        match (ours.get(a + length), theirs.get(b + length)) {
            (Some(x), Some(y)) if is_space(*x) && is_space(*y) => ends = (a + length, b + length),
            _ => return ends,
        }
    }
}

impl<R: BufRead> Pieces<R> {
    pub(super) fn new(reader: R, unit: Unit) -> Self {
        Self { reader, unit, piece: Vec::new(), continues: false, start: (1, 1), place: (1, 1) }
    }

    /// Passes quickly over whole pieces that both streams have alike.
    pub(super) fn skip_shared(&mut self, other: &mut Pieces<impl BufRead>) -> io::Result<()> {
        const BLOCK: usize = 64;
        let ours = self.reader.fill_buf()?;
        let theirs = other.reader.fill_buf()?;
        let blocks =
            ours.as_chunks::<BLOCK>().0.iter().zip(theirs.as_chunks::<BLOCK>().0).take_while(|(a, b)| a == b).count();
        let shared = &ours[..if self.continues { 0 } else { blocks * BLOCK }];
        let length = match self.unit {
            Unit::Byte => shared.len(),
            Unit::Stretch => 0,
            Unit::Token => shared.iter().rposition(|byte| is_space(*byte)).unwrap_or(0),
            Unit::Line => shared.iter().rposition(|byte| *byte == b'\n').map_or(0, |last| last + 1),
        };
        let by_tokens = self.unit == Unit::Token && !self.continues;
        let (our_end, their_end) = if by_tokens { equal_tokens(ours, theirs, length) } else { (length, length) };
        self.place = after(self.place, &ours[..our_end]);
        other.place = after(other.place, &theirs[..their_end]);
        self.reader.consume(our_end);
        other.reader.consume(their_end);
        Ok(())
    }

    /// Takes bytes while they pass the test, up to `most`, and returns the byte that it stopped at.
    #[inline]
    fn take_while(&mut self, mut most: usize, taken: Taken, test: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            let buffer = self.reader.fill_buf()?;
            let length = buffer.iter().take(most).take_while(|byte| test(**byte)).count();
            let next = buffer.get(length).copied();
            let ended = buffer.is_empty();
            if taken == Taken::Kept {
                self.piece.extend_from_slice(&buffer[..length]);
            }
            self.place = after(self.place, &buffer[..length]);
            self.reader.consume(length);
            most -= length;
            if ended || next.is_some() {
                return Ok(next);
            }
        }
    }

    /// Moves to the next piece, and says whether there is one.
    pub(super) fn advance(&mut self) -> io::Result<bool> {
        self.piece.clear();
        let skips = self.unit == Unit::Token;
        let first = self.take_while(usize::MAX, Taken::Skipped, |byte| skips && is_space(byte))?;
        let is_alike = |byte: u8| is_space(byte) == first.is_some_and(is_space);
        self.start = self.place;
        self.continues = match self.unit {
            Unit::Byte => self.take_while(1, Taken::Kept, |_| true).map(|_| false)?,
            Unit::Token | Unit::Stretch => self.take_while(LONGEST, Taken::Kept, is_alike)?.is_some_and(is_alike),
            Unit::Line => {
                self.take_while(LONGEST, Taken::Kept, |byte| byte != b'\n')?.is_some_and(|next| next != b'\n')
            }
        };
        if self.unit == Unit::Line && !self.continues {
            self.take_while(1, Taken::Skipped, |_| true)?;
            self.piece.truncate(self.piece.trim_ascii_end().len());
        }
        Ok(first.is_some())
    }
}
