//! The decisions that a spec leaves open. [`build`](crate::build) asks, and dice, an odometer or an edited tape answers.

use crate::collection::Collection;
use crate::expr::Fault;
use crate::kind::Frame;
use crate::model::{Choice, Field};
use crate::shapes::Place;
use crate::size::Room;
use crate::value::Value;

pub(crate) trait Decider {
    /// Whether a second try could go differently. Only such a decider has to share out a budget.
    const RANDOM: bool = false;

    /// A size that the input does not state: a length, or a number of repetitions.
    fn size(&mut self, part: usize, room: Room, place: Place) -> Option<i128>;
    /// `room` is given for a number that sizes depend on.
    fn value(&mut self, part: usize, field: &Field, frame: &Frame, room: Option<Room>, place: Place) -> Option<Value>;
    fn arm(&mut self, choice: &Choice, place: Place) -> usize;
    /// One of some earlier values, of which there is at least one.
    fn pick(&mut self, part: usize, among: &Collection, place: Place) -> Option<Value>;
    /// A block is given up, or tried again, for this reason.
    fn failed(&mut self, _fault: &Fault) {}
    /// The walk enters a repetition, or the arm of an `if`.
    fn enter(&mut self, _part: usize) {}
    /// The walk leaves one repetition.
    fn leave_repetition(&mut self, _part: usize) {}
    /// The walk leaves a whole `repeat`, or a choice.
    fn leave_statement(&mut self, _part: usize) {}
    /// What part of `spare` the next repetition may use.
    fn share(&mut self, _part: usize, spare: u64, _place: Place) -> u64 {
        spare
    }
    /// Makes a table meet its field's quotas, where that is this decider's business.
    fn adjust(&mut self, _field: &Field, _frame: &Frame, value: Value, _slots: &[Value]) -> Option<Value> {
        Some(value)
    }
}
