//! One small change to a source.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// About how many bytes the test that chooses an edit takes in a schemata.
const BYTES_TO_CHOOSE: usize = 30;

/// How much an edit changes. Those of each rank are several times as many as those before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Rank {
    /// An operator, or one more or less.
    Token,
    /// Another name, constant or type; a statement that is moved or dropped.
    Swap,
    /// One more operand, or a guard on one value.
    Addition,
    /// A guard that compares two values, or a statement that is added.
    Invention,
}

/// The bytes to take out, and what to put in.
pub(crate) type Change = (Range<usize>, String);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edit {
    /// From 1.
    pub line: usize,
    pub rank: Rank,
    /// In order, and apart from each other.
    pub(crate) changes: Vec<Change>,
    pub(crate) host: Option<Host>,
}

/// The smallest condition, initial value, statement or block that holds an edit, and can be written out twice.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Host {
    pub(crate) span: Range<usize>,
    pub(crate) form: Form,
    /// A line in a macro's definition must end with a backslash.
    pub(crate) is_in_macro: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Form {
    Condition,
    /// With any cast that keeps its type.
    Value(String),
    Statement,
    /// What lies between a block's braces.
    Inside,
}

impl Edit {
    pub(crate) fn new(line: usize, rank: Rank, changes: Vec<Change>) -> Self {
        Self { line, rank, changes, host: None }
    }

    /// The source as edited.
    pub fn apply(&self, text: &str) -> String {
        self.apply_within(text, 0..text.len())
    }

    pub(crate) fn apply_within(&self, text: &str, within: Range<usize>) -> String {
        let mut edited = String::new();
        let mut done = within.start;
        for (span, new) in &self.changes {
            edited.extend([&text[done..span.start], new]);
            done = span.end;
        }
        edited + &text[done..within.end]
    }

    /// How many bytes longer it makes the source. Of two edits that mend a bug, the shorter reads better.
    pub fn growth(&self) -> usize {
        self.changes.iter().map(|(span, new)| new.len().saturating_sub(span.len())).sum()
    }

    /// The bytes that it adds to a [`Schemata`](crate::Schemata). `None` for one that needs a build of its own.
    pub fn cost(&self) -> Option<usize> {
        self.host.as_ref().map(|host| host.span.len() + BYTES_TO_CHOOSE)
    }

    pub(crate) fn span(&self) -> Range<usize> {
        self.changes[0].0.start..self.changes[self.changes.len() - 1].0.end
    }
}
