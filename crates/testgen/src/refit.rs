//! Makes an edited tape legal again, keeping as much of it as it can.

use crate::build::build;
use crate::collection::Collection;
use crate::decider::Decider;
use crate::dice::Dice;
use crate::kind::Frame;
use crate::model::{Choice, Field, Node, Role, Spec};
use crate::quotas;
use crate::shapes::Place;
use crate::size::Room;
use crate::value::{Entry, Input, Value};

/// Among more earlier values than this, a `pick` takes the last. Seeking the simplest each time would be quadratic.
const MOST_COMPARED: usize = 64;

impl Spec {
    /// Values are moved into their ranges, missing ones are the simplest, and extra ones are dropped.
    pub(crate) fn refit(&self, tape: &[Entry], budget: u64) -> Option<Input> {
        build(self, &mut Refitter { spec: self, tape }, budget, &mut 0).ok()
    }
}

struct Refitter<'a> {
    spec: &'a Spec,
    /// What is left of the edited tape.
    tape: &'a [Entry],
}

impl<'a> Refitter<'a> {
    fn peek(&self, part: usize) -> Option<&'a Value> {
        self.tape.first().filter(|entry| entry.part == part).map(|entry| &entry.value)
    }

    fn take(&mut self, part: usize) -> &'a Value {
        let value = self.peek(part);
        self.tape = &self.tape[usize::from(value.is_some())..];
        value.unwrap_or(&Value::None)
    }
}

impl Decider for Refitter<'_> {
    fn size(&mut self, part: usize, room: Room, _: Place) -> Option<i128> {
        let size = match self.spec.field(part) {
            Some(_) => self.peek(part).map_or(0, Value::count),
            None => self.tape[..self.spec.extent(self.tape, part)].iter().filter(|entry| entry.part == part).count(),
        };
        Some(room.range.hold(size as i128))
    }

    fn value(&mut self, part: usize, field: &Field, frame: &Frame, _: Option<Room>, _: Place) -> Option<Value> {
        field.kind.fit(frame, self.take(part))
    }

    fn arm(&mut self, choice: &Choice, _: Place) -> usize {
        let arm = self.take(choice.part).number(0).clamp(0, choice.arms.len() as i128 - 1) as usize;
        // What is there may belong to another arm.
        let first = choice.arms[arm].nodes.iter().find_map(Node::part);
        let stale = self
            .tape
            .iter()
            .take_while(|entry| entry.part > choice.part && first.is_some_and(|first| entry.part < first));
        self.tape = &self.tape[stale.count()..];
        arm
    }

    fn pick(&mut self, part: usize, among: &Collection, _: Place) -> Option<Value> {
        let old = self.take(part);
        // What it was a copy of has probably just been edited, and the simplest is as good a guess as any.
        let weight =
            |value: &&Value| (value.count(), (0..value.count()).map(|at| value.number(at).unsigned_abs()).max());
        if among.number(old) > 0 {
            Some(old.clone())
        } else if among.items.len() > MOST_COMPARED {
            among.items.last().cloned()
        } else {
            among.items.iter().min_by_key(weight).cloned()
        }
    }

    fn enter(&mut self, part: usize) {
        self.take(part);
    }

    fn leave_repetition(&mut self, part: usize) {
        self.tape = &self.tape[self.spec.inner_extent(self.tape, part)..];
    }

    fn leave_statement(&mut self, part: usize) {
        let left_over = match self.spec.parts[part].role {
            Role::Repeat(_) => self.spec.extent(self.tape, part),
            Role::Field(_) | Role::Choice => self.spec.inner_extent(self.tape, part),
        };
        self.tape = &self.tape[left_over..];
    }

    fn adjust(&mut self, field: &Field, frame: &Frame, value: Value, slots: &[Value]) -> Option<Value> {
        quotas::meet(field, frame, value, slots, &mut Dice::new(0))
    }
}
