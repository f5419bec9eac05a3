//! Twists: changes that make a shape the worst case of other programs than it was made for. Only a search uses them.

use crate::kind::{Frame, Kind};

use crate::value::{Table, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Twist {
    /// Only this part has the shape, and the others have its opposite: a large amount and a small step, or two rankings
    /// that disagree.
    Opposed(usize),
    /// A tree or a graph is not shuffled, so its edges come in the order in which it grew.
    Unshuffled,
    /// The second half of each sequence is its first, backwards. It then cancels from the middle out.
    Mirrored,
    /// Each sequence starts with a long run of its first element.
    Prefixed,
    /// Each sequence is moved along by one. A rising one is then a single cycle.
    Rotated,
}

const OPPOSITES: [[&str; 2]; 4] =
    [["highest", "lowest"], ["rising", "falling"], ["near-highest", "narrow"], ["last-letter", "one-letter"]];

/// The place of a shape's opposite among some shapes, or its own place if it has none.
pub(crate) fn opposite(shapes: &[&str], shape: usize) -> usize {
    let name = shapes[shape % shapes.len()];
    let pair = OPPOSITES.iter().find(|pair| pair.contains(&name));
    let other = pair.and_then(|pair| pair.iter().find(|other| **other != name));
    other.and_then(|other| shapes.iter().position(|listed| listed == other)).unwrap_or(shape)
}

impl Twist {
    /// A value of any kind, rearranged if it is a sequence, and still legal.
    pub(crate) fn rearranged(self, kind: &dyn Kind, frame: &Frame, value: Value) -> Value {
        let Some(table) = value.table().filter(|table| table.rows == 1 && table.columns > 2) else { return value };
        let old = &table.cells;
        let length = table.columns;
        let place: fn(usize, usize) -> usize = match self {
            Self::Mirrored => |at, length| at.min(length - 1 - at),
            Self::Prefixed => |at, length| if at < length / 3 { 0 } else { at },
            Self::Rotated => |at, length| (at + 1) % length,
            Self::Opposed(_) | Self::Unshuffled => return value,
        };
        let cells = (0..length).map(|at| old[place(at, length)]).collect();
        let twisted = Table { rows: 1, columns: length, cells, alphabet: table.alphabet.clone() };
        kind.fit(frame, &twisted.into()).unwrap_or(value)
    }
}
