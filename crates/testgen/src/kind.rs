//! What every kind of field must be able to do. The kinds themselves are in [`kinds`](crate::kinds).

use std::ops::Range;

use crate::cursor::{Cursor, Misread};
use crate::expr::Type;
use crate::interval::Interval;
use crate::picker::Picker;
use crate::shapes::Style;
use crate::size::Size;
use crate::value::{Table, Value};

/// The sizes and the range of one field in one input.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) sizes: [usize; 2],
    /// In reading, a length may be anything from this to `sizes[0]`.
    pub(crate) shortest: usize,
    /// The range of a cell, as far as it leaves the rest of the input possible.
    pub(crate) range: Interval,
    /// Where the range starts in the spec.
    pub(crate) origin: i128,
}

impl Frame {
    pub(crate) fn new(range: Interval) -> Self {
        Self { sizes: [0; 2], shortest: 0, range, origin: range.low }
    }

    /// The old cells within the range, cut or padded with the simplest to `length`.
    pub(crate) fn fitted(&self, old: &[i128], length: usize) -> Vec<i128> {
        old.iter().copied().chain(std::iter::repeat(0)).take(length).map(|cell| self.range.hold(cell)).collect()
    }
}

/// How much of the text a field takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Item,
    RestOfLine,
    /// Whole lines, with their ends.
    Lines,
}

/// Positions to delete from one of a field's sizes.
pub(crate) struct Cut {
    pub(crate) axis: usize,
    /// The size before the cut.
    pub(crate) size: usize,
    pub(crate) positions: Range<usize>,
    pub(crate) dependents: Dependents,
}

/// What becomes of whatever hung on a deleted position.
#[derive(Clone, Copy, PartialEq)]
pub enum Dependents {
    /// Later indices follow what they pointed at, and the edges of a deleted vertex go to a neighbour.
    Mended,
    /// Indices keep their numbers, and the edges go with their vertex.
    Ignored,
}

/// A way of writing values. Whatever `generate`, `enumerate` and `fit` return, `read` must accept.
pub(crate) trait Kind: Send + Sync {
    fn yields(&self) -> Type;
    fn read(&self, frame: &Frame, cursor: &mut Cursor<'_>) -> Result<Value, Misread>;
    fn write(&self, value: &Value, text: &mut Vec<u8>);
    fn generate(&self, frame: &Frame, style: &mut Style<'_>) -> Option<Value>;
    /// Each legal value for one sequence of the picker's decisions, simplest first.
    fn enumerate(&self, frame: &Frame, picker: &mut Picker) -> Option<Value>;
    /// The legal value nearest to `old`; the simplest if `old` is [`Value::None`].
    fn fit(&self, frame: &Frame, old: &Value) -> Option<Value>;

    /// Its name and its options, as the exported validator takes them.
    fn portable(&self) -> Option<serde_json::Value> {
        None
    }

    /// What [`Style::shape`] chooses from. The first is plain randomness.
    fn shapes(&self) -> &'static [&'static str] {
        &["random"]
    }

    /// The number of values at these sizes.
    fn values(&self, _sizes: [u64; 2]) -> u64 {
        1
    }

    fn reach(&self, _sizes: &[Size]) -> Reach {
        Reach::Item
    }

    /// Whether it has quotes or brackets of its own, and so can be seen even when it is empty.
    fn is_enclosed(&self) -> bool {
        false
    }

    /// For fractions, the decimal places to which the range is scaled.
    fn places(&self) -> Option<u8> {
        None
    }

    /// The text, if it is always the same.
    fn fixed_text(&self) -> Option<&str> {
        None
    }

    /// Whether reading would take this symbol as part of the value.
    fn may_hold(&self, _symbol: char) -> bool {
        false
    }

    /// False if no value has this length, though the range allows it.
    fn allows_length(&self, _length: usize) -> bool {
        true
    }

    /// Whether a cell is not free to change.
    fn is_fixed(&self, _frame: &Frame, _cell: usize) -> bool {
        false
    }

    /// The value with some positions deleted and, if that changes it, its other size.
    fn cut(&self, value: &Value, cut: &Cut) -> (Value, Option<usize>) {
        let mut cells = value.cells().to_vec();
        cells.drain(cut.positions.clone());
        (Table::row(cells).into(), None)
    }

    /// Values that may be simpler in ways that lowering and cutting do not find.
    fn simpler(&self, _value: &Value) -> Vec<Value> {
        Vec::new()
    }
}

/// The sequence in rising order, and backwards.
pub(crate) fn rearranged(value: &Value) -> Vec<Value> {
    let mut sorted = value.cells().to_vec();
    let mut turned = value.cells().to_vec();
    sorted.sort_unstable();
    turned.reverse();
    vec![Table::row(sorted).into(), Table::row(turned).into()]
}
