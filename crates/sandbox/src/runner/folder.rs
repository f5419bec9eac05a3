//! Keeps a run's working folder within bounds.
//!
//! Only the `namespaces` tier could mount a folder of a fixed size, so both tiers count what the folder holds.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

/// How many files and folders a run may add. Every look at the run lists them all, so more would slow the looks.
const MOST_ENTRIES: u64 = 2000;

#[derive(Clone, Copy)]
pub(super) struct FolderBound {
    entries: u64,
    bytes: u64,
    written: u64,
}

/// The number of entries under the working folder, and their bytes. It stops counting past `most` entries.
fn survey(most: u64) -> io::Result<(u64, u64)> {
    let mut entries = 0;
    let mut bytes = 0;
    let mut folders = vec![PathBuf::from(".")];
    while let Some(folder) = folders.pop() {
        let listing = match fs::read_dir(folder) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => continue,
            other => other?,
        };
        for entry in listing.flatten() {
            entries += 1;
            match entry.metadata() {
                _ if entries > most => return Ok((entries, bytes)),
                Ok(facts) if facts.is_dir() => folders.push(entry.path()),
                Ok(facts) => bytes += facts.len(),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
        }
    }
    Ok((entries, bytes))
}

impl FolderBound {
    /// Allows `room` bytes more than the folder holds now.
    pub(super) fn new(room: u64) -> io::Result<Self> {
        let (entries, bytes) = survey(u64::MAX)?;
        // Standard output and standard error count as written too.
        Ok(Self { entries: entries + MOST_ENTRIES, bytes: bytes + room, written: room.saturating_mul(3) })
    }

    /// `written` is all that the program has written anywhere, which covers files that it holds open and has deleted.
    /// A folder that cannot be listed could hide anything.
    pub(super) fn is_passed(&self, written: u64) -> bool {
        written > self.written
            || !survey(self.entries).is_ok_and(|(entries, bytes)| entries <= self.entries && bytes < self.bytes)
    }
}
