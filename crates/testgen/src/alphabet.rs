//! The characters that a string or a grid may hold. Earlier ones count as simpler.

use std::collections::HashMap;
use std::sync::Arc;

use crate::cursor::{Cursor, Misread};
use crate::interval::Interval;

/// Whether an alphabet may have white space. It may not where a space is what ends the item.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spaces {
    Allowed,
    Refused,
}

pub(crate) struct Alphabet {
    pub(crate) symbols: Arc<[char]>,
    ascii: [Option<u32>; 128],
    others: HashMap<char, u32>,
}

impl Alphabet {
    pub(crate) fn new(listed: Vec<char>) -> Self {
        let mut alphabet = Self { symbols: Arc::new([]), ascii: [None; 128], others: HashMap::new() };
        let mut symbols: Vec<char> = Vec::new();
        for symbol in listed {
            if alphabet.position(symbol).is_none() {
                match alphabet.ascii.get_mut(symbol as usize) {
                    Some(place) => *place = Some(symbols.len() as u32),
                    None => drop(alphabet.others.insert(symbol, symbols.len() as u32)),
                }
                symbols.push(symbol);
            }
        }
        Self { symbols: symbols.into(), ..alphabet }
    }

    #[inline]
    pub(crate) fn position(&self, symbol: char) -> Option<i128> {
        self.ascii.get(symbol as usize).copied().unwrap_or_else(|| self.others.get(&symbol).copied()).map(i128::from)
    }

    /// Appends the run of allowed characters under the cursor, and says how long it was.
    pub(crate) fn read(&self, cursor: &mut Cursor<'_>, most: usize, cells: &mut Vec<i128>) -> Result<usize, Misread> {
        let before = cells.len();
        while let Some((symbol, length)) = cursor.character() {
            match self.position(symbol) {
                // One more than `most` is enough to know that the run is too long.
                Some(_) if cells.len() - before > most.min(crate::MOST_VALUES as usize) => return Ok(usize::MAX),
                Some(cell) => cells.push(cell),
                None if cursor.at_item_end() => break,
                None => {
                    let message = format!("`{}` is not an allowed character", symbol.escape_debug());
                    return Err(Misread { span: cursor.at..cursor.at + length, message });
                }
            }
            cursor.at += length;
        }
        Ok(cells.len() - before)
    }

    /// Refuses the item just read if it has a character that `first` rules out.
    pub(crate) fn check_range(&self, cells: &[i128], range: Interval, cursor: &Cursor<'_>) -> Result<(), Misread> {
        let is_narrowed = range.high < self.symbols.len() as i128 - 1;
        if !is_narrowed {
            return Ok(());
        }
        let Some(cell) = cells.iter().find(|cell| **cell > range.high) else { return Ok(()) };
        let symbol = self.symbols[*cell as usize].escape_debug();
        Err(cursor.reject(format!("`{symbol}` is not among the first {} characters", range.high + 1)))
    }

    pub(crate) fn write(&self, cells: &[i128], text: &mut Vec<u8>) {
        for symbol in cells.iter().map(|cell| self.symbols[*cell as usize]) {
            if symbol.is_ascii() {
                text.push(symbol as u8)
            } else {
                text.extend(symbol.encode_utf8(&mut [0; 4]).as_bytes())
            }
        }
    }
}

/// Words an error about a run of characters of the wrong length.
pub(crate) fn wrong_length(found: usize, shortest: usize, longest: usize) -> String {
    let wanted = if shortest == longest { longest.to_string() } else { format!("{shortest} to {longest}") };
    let found = if found > longest { "more".into() } else { found.to_string() };
    format!("expected {wanted} characters, but found {found}")
}
