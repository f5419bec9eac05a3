//! What is shown of a failure: parts of its texts, and where they differ.

use std::io::{self, BufRead, Read};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Blob, Error, Located, visible};

/// How much of a text an [`Excerpt`] keeps: about one screen.
const LINES: usize = 24;
const COLUMNS: usize = 100;
/// Of the output of a program that its author runs in order to read that.
const MOST_BYTES: usize = 64 << 10;
/// How much it keeps before a place that lies further in. What follows a difference says more than what was still right.
const LINES_BEFORE: u64 = 4;
const COLUMNS_BEFORE: u64 = 20;
/// The most bytes of one character in UTF-8.
const WIDEST_CHARACTER: u64 = 4;

/// A window on a text that may be huge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Excerpt {
    pub first_line: u64,
    pub first_column: u64,
    pub lines: Vec<String>,
    /// Whether this is all of the text.
    pub whole: bool,
}

impl Excerpt {
    /// The lines around a place. The window starts at the top left unless that would leave the place out.
    pub fn around(text: &Blob, line: u64, column: u64) -> Result<Self, Error> {
        let first_line = if line <= LINES as u64 { 1 } else { line - LINES_BEFORE };
        let first_column = if column < COLUMNS as u64 { 1 } else { column - COLUMNS_BEFORE };
        Ok(Self::read(&mut text.open()?, first_line, first_column).at("read", text.place())?)
    }

    /// As much of a text's start as anyone would scroll through.
    pub fn at_length(text: &Blob) -> Result<Self, Error> {
        let lines = String::from_utf8_lossy(&text.head(MOST_BYTES)?).lines().map(String::from).collect();
        Ok(Self { first_line: 1, first_column: 1, lines, whole: text.len() <= MOST_BYTES as u64 })
    }

    fn read(reader: &mut impl BufRead, first_line: u64, first_column: u64) -> io::Result<Self> {
        for _ in 1..first_line {
            reader.skip_until(b'\n')?;
        }
        let mut lines = Vec::new();
        let mut whole = first_line == 1 && first_column == 1;
        while lines.len() < LINES && !reader.fill_buf()?.is_empty() {
            let start = start_of_line(reader, first_column + COLUMNS as u64 + 1)?;
            let mut characters = start.trim_end_matches('\r').chars().skip(first_column as usize - 1);
            let mut shown: String = characters.by_ref().take(COLUMNS).collect();
            if characters.next().is_some() {
                shown.push('…');
                whole = false;
            }
            lines.push(shown);
        }
        whole &= reader.fill_buf()?.is_empty();
        Ok(Self { first_line, first_column, lines, whole })
    }
}

/// Reads past a line that may be huge, and returns at least this many of its characters, if it has them.
fn start_of_line(reader: &mut impl BufRead, characters: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    reader.by_ref().take(WIDEST_CHARACTER * characters).read_until(b'\n', &mut bytes)?;
    if bytes.pop_if(|last| *last == b'\n').is_none() {
        reader.skip_until(b'\n')?;
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A wrong answer, with enough of each text to show it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mismatch {
    /// `None` where a custom checker decided.
    pub difference: Option<Difference>,
    pub expected: Excerpt,
    pub actual: Excerpt,
    /// A `--checker` that would accept the output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted_by: Option<String>,
    /// Whether the test's detail says what is wrong, as it does for a file, a pattern or a function's result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_words: bool,
}

/// The first place at which an output is wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    /// In the output, from 1. The column counts characters.
    pub line: u64,
    pub column: u64,
    /// The line of the answer that was being read.
    pub answer_line: u64,
    /// `None` where the answer, or the output, has ended.
    pub expected: Option<String>,
    pub actual: Option<String>,
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let plain = |text: &str| {
            if !text.is_empty() && !text.contains(char::is_whitespace) { visible(text) } else { format!("{text:?}") }
        };
        let Self { line, column, .. } = self;
        match (self.expected.as_deref().map(plain), self.actual.as_deref().map(plain)) {
            (Some(expected), Some(actual)) => {
                write!(f, "line {line}, column {column}: expected {expected}, got {actual}")?;
                // A letter of another alphabet may look just like the one that was wanted.
                match expected.chars().zip(actual.chars()).find(|(a, b)| a != b) {
                    Some((a, b)) if a.is_ascii() != b.is_ascii() && a.is_alphanumeric() && b.is_alphanumeric() => {
                        write!(f, " (U+{:04X} where U+{:04X} should be)", u32::from(b), u32::from(a))
                    }
                    _ => Ok(()),
                }
            }
            (Some(expected), None) => {
                write!(f, "line {}: expected {expected}, but the output has no more", self.answer_line)
            }
            (None, actual) => write!(
                f,
                "line {line}, column {column}: got {}, where no more was expected",
                actual.unwrap_or_default()
            ),
        }
    }
}
