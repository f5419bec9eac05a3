//! The shapes that break programs. They belong to kinds of data, never to a problem.

pub(crate) mod grids;
pub(crate) mod numbers;
pub(crate) mod strings;
pub(crate) mod trees;

use crate::dice::Dice;

/// How one field of one input is to be generated.
pub(crate) struct Style<'a> {
    pub(crate) dice: &'a mut Dice,
    /// A position in the kind's list of shapes. Each time round the list gives a variation.
    pub(crate) shape: usize,
    /// A random word that is the same in every repetition of the field.
    pub(crate) habit: u64,
    pub(crate) place: Place,
    pub(crate) end: Option<End>,
    /// Whether a tree or a graph may be [disguised](trees::disguise).
    pub(crate) shuffles: bool,
}

/// An end of an interval that two fields make.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum End {
    Low,
    High,
}

impl Style<'_> {
    #[inline]
    pub(crate) fn named(&self, shapes: &[&'static str]) -> &'static str {
        shapes[self.shape % shapes.len()]
    }
}

/// Where the walk is, for a decider that cares.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    /// The number of repetitions done, and wanted, in the innermost `repeat`.
    pub(crate) done: usize,
    pub(crate) count: usize,
    /// How often the current block has failed.
    pub(crate) failures: usize,
    /// The values in the input so far.
    pub(crate) values: u64,
}
