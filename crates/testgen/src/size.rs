//! The sizes of a field, and the conditions that an input must meet.

use crate::expr::{Expr, Fault, Slot};
use crate::interval::Interval;
use crate::value::Value;

#[derive(Clone)]
pub(crate) struct Size {
    pub(crate) exact: Expr,
    /// For a size that the input does not state: its range, and the slot that `exact` reads.
    pub(crate) free: Option<(Slot, [Expr; 2])>,
}

impl Size {
    pub(crate) fn range(&self, slots: &[Value]) -> Result<Interval, Fault> {
        match &self.free {
            Some((_, [low, high])) => Ok(Interval::new(low.whole(slots)?.max(0), high.whole(slots)?)),
            None => self.exact.whole(slots).map(|size| Interval::new(size.max(0), size)),
        }
    }
}

/// The sizes that are open at some point.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// Within the spec and, as far as the spec allows, within the budget.
    pub(crate) range: Interval,
    /// The greatest size that leaves as much for each size still to be chosen.
    pub(crate) fair: i128,
    /// Whether the budget is what ends the range.
    pub(crate) cut_short: bool,
}

#[derive(Clone)]
pub(crate) struct Requirement {
    pub(crate) condition: Expr,
    pub(crate) message: &'static str,
}

impl Requirement {
    pub(crate) fn check(&self, slots: &[Value]) -> Result<(), Fault> {
        match self.condition.whole(slots)? {
            0 => Err(Fault { span: self.condition.span.clone(), message: self.message }),
            _ => Ok(()),
        }
    }
}
