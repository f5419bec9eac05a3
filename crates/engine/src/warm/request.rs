//! What a server is asked to do in one turn.
//!
//! Every server reads it alike: the first four fields and the length of the text, as 32 bits each in the machine's byte
//! order, and then the text.

use std::time::Duration;

/// What a run reports of the sites that it reaches.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Notes {
    #[default]
    None,
    /// How often each was reached.
    Hits,
    /// The microseconds that were spent at each, or the kilobytes that were taken there, from a sample every few milliseconds.
    Time,
    Memory,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Request<'a> {
    pub(crate) notes: Notes,
    /// The number of the edit that a schemata is to choose.
    pub(crate) edit: u32,
    /// Unless it is zero, the server itself stops the run after this time, and lives on.
    pub(crate) time: Duration,
    /// With [`Notes::Memory`], it is also stopped once it has taken this many bytes.
    pub(crate) memory: u64,
    /// For a server that interprets, a source to run in place of the program's.
    pub(crate) text: &'a str,
}

impl Request<'_> {
    pub(super) fn bytes(&self) -> Vec<u8> {
        let kilobytes = u32::try_from(self.memory >> 10).unwrap_or(u32::MAX);
        let words = [self.notes as u32, self.edit, self.time.as_millis() as u32, kilobytes, self.text.len() as u32];
        words.into_iter().flat_map(u32::to_ne_bytes).chain(self.text.bytes()).collect()
    }
}
