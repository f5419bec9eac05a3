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
    pub(crate) const OF_SEQUENCES: [Self; 3] = [Self::Mirrored, Self::Prefixed, Self::Rotated];

    /// One for each of the first few parts that hold data, if there are several.
    pub(crate) fn opposing(parts: impl Iterator<Item = usize>) -> Vec<Self> {
        let twists = Vec::from_iter(parts.take(3).map(Self::Opposed));
        if twists.len() > 1 { twists } else { Vec::new() }
    }

    /// `None` for a twist that leaves a sequence as it is.
    pub(crate) fn reordered(self, cells: &[i128]) -> Option<Vec<i128>> {
        let place: fn(usize, usize) -> usize = match self {
            Self::Mirrored => |at, length| at.min(length - 1 - at),
            Self::Prefixed => |at, length| if at < length / 3 { 0 } else { at },
            Self::Rotated => |at, length| (at + 1) % length,
            Self::Opposed(_) | Self::Unshuffled => return None,
        };
        Some((0..cells.len()).map(|at| cells[place(at, cells.len())]).collect())
    }

    /// A value of any kind, rearranged if it is a sequence, and still legal.
    pub(crate) fn rearranged(self, kind: &dyn Kind, frame: &Frame, value: Value) -> Value {
        let Some(table) = value.table().filter(|table| table.rows == 1 && table.columns > 2) else { return value };
        let Some(cells) = self.reordered(&table.cells) else { return value };
        let twisted = Table { alphabet: table.alphabet.clone(), ..Table::row(cells) };
        kind.fit(frame, &twisted.into()).unwrap_or(value)
    }
}
