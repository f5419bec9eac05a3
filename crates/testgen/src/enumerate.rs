//! Every input in order of size, for as long as there are few enough of each size.
//!
//! An odometer replays the decisions of the last input and advances the last one that can move.
//! Where a size has too many inputs, only the values nearest zero are tried.

use crate::build::build;
use crate::collection::Collection;
use crate::decider::Decider;
use crate::dice::Dice;
use crate::kind::Frame;
use crate::model::{Choice, Field, Node, Spec};
use crate::picker::Picker;
use crate::shapes::Place;
use crate::size::Room;
use crate::value::{Input, Value};

/// A size with more inputs than this is not tried in full. More would prove more, and leave a search less time.
const MOST_IN_FULL: f64 = 200_000.0;
/// What a size may cost when only some values are tried, unless there are just two of each.
const MOST_IN_PART: f64 = 4_000.0;
/// How many values of each field are tried, where not all can be. The widest that is cheap enough is taken.
const WIDTHS: [u128; 8] = [1000, 60, 15, 8, 5, 4, 3, 2];
/// In values. Past this the enumerator stops, and leaves the rest to random inputs.
const LARGEST_SIZE: u64 = 400;
/// How many decisions may be made in vain between two inputs. It bounds the wait on a spec that has no more.
const PATIENCE: u64 = 300_000;

impl Decider for Picker {
    fn size(&mut self, _: usize, room: Room, _: Place) -> Option<i128> {
        Some(self.sized(room))
    }

    fn value(&mut self, part: usize, field: &Field, frame: &Frame, room: Option<Room>, place: Place) -> Option<Value> {
        let values = place.values.saturating_add(field.kind.values(frame.sizes.map(|size| size as u64)));
        self.larger_exist |= values > self.size;
        if values > self.size || values < self.size && self.last_part == Some(part) {
            return None;
        }
        let Some(room) = room else { return field.kind.enumerate(frame, self) };
        let wanted = Value::Int(self.sized(room));
        field.kind.fit(frame, &wanted).filter(|legal| *legal == wanted)
    }

    fn pick(&mut self, _: usize, among: &Collection, place: Place) -> Option<Value> {
        let at = self.first_of(among.items.len() as u128) as usize;
        let value = among
            .items
            .get(at)
            .filter(|value| among.items.iter().take(at).all(|other| other.canonical() != value.canonical()))?;
        self.larger_exist |= place.values + value.count() as u64 > self.size;
        Some(value.clone())
    }

    fn arm(&mut self, choice: &Choice, _: Place) -> usize {
        self.any_of(choice.arms.len() as u128) as usize
    }
}

/// The inputs of a spec from the smallest up.
pub struct Enumerator<'a> {
    spec: &'a Spec,
    picker: Picker,
    /// Whether the odometer stands at an input of the current size that is still to be built.
    pending: bool,
    stopped: bool,
    /// Every input of fewer values than this has been given.
    complete_below: u64,
}

impl Spec {
    pub fn enumerate(&self) -> Enumerator<'_> {
        let last = self
            .root
            .nodes
            .iter()
            .rev()
            .find(|node| matches!(node, Node::Field(_) | Node::Repeat(_) | Node::Choice(_)));
        let last_part = if let Some(Node::Field(part)) = last { Some(*part) } else { None };
        let size = self.fewest_values();
        let picker = Picker {
            path: Vec::new(),
            depth: 0,
            width: u128::MAX,
            narrowed: false,
            probe: None,
            size,
            last_part,
            larger_exist: false,
            wasted: 0,
        };
        let mut enumerator = Enumerator { spec: self, picker, pending: false, stopped: false, complete_below: size };
        enumerator.start_size();
        enumerator
    }
}

impl Enumerator<'_> {
    /// Every legal input with fewer values than this has been given. `u64::MAX` once all have.
    pub fn complete_below(&self) -> u64 {
        self.complete_below
    }

    /// Whether going on can still raise [`Self::complete_below`].
    pub fn is_exhaustive(&self) -> bool {
        !self.stopped && self.complete_below == self.picker.size && self.picker.tries_all()
    }

    fn build_current(&mut self) -> Option<Input> {
        self.picker.wasted += 2 + std::mem::take(&mut self.picker.depth) as u64;
        let size = self.picker.size;
        build(self.spec, &mut self.picker, size, &mut 0).ok().filter(|input| input.values == size)
    }

    /// Knuth's estimate: the mean, over random paths, of the product of the options along them.
    fn estimate(&mut self, width: u128) -> f64 {
        // The estimate need only be of the right order.
        const PROBES: u32 = 48;
        self.picker.width = width;
        self.picker.probe = Some(Dice::new(self.picker.size));
        let mut total = 0.0;
        for _ in 0..PROBES {
            self.build_current();
            total += self.picker.path.drain(..).map(|decision| decision.options as f64).product::<f64>();
        }
        self.picker.probe = None;
        total / f64::from(PROBES)
    }

    fn start_size(&mut self) {
        let in_full = self.complete_below == self.picker.size;
        let affordable = |width: u128| if width == 2 { MOST_IN_FULL } else { MOST_IN_PART };
        // An estimate leaves the picker at the width that it was made for.
        self.pending = self.picker.size <= LARGEST_SIZE
            && (in_full && self.estimate(u128::MAX) <= MOST_IN_FULL
                || WIDTHS.into_iter().any(|width| self.estimate(width) <= affordable(width)));
        self.stopped = !self.pending;
        self.picker.narrowed = false;
        self.picker.larger_exist = false;
    }

    fn finish_size(&mut self) {
        let complete = self.complete_below == self.picker.size && !self.picker.narrowed;
        self.picker.size += 1;
        if complete {
            self.complete_below = if self.picker.larger_exist { self.picker.size } else { u64::MAX };
        }
        if self.picker.larger_exist { self.start_size() } else { self.stopped = true }
    }
}

impl Iterator for Enumerator<'_> {
    type Item = Input;

    fn next(&mut self) -> Option<Input> {
        self.picker.wasted = 0;
        while !self.stopped {
            if self.picker.wasted > PATIENCE {
                self.stopped = true;
                break;
            }
            if !self.pending {
                self.finish_size();
                continue;
            }
            let input = self.build_current();

            self.pending = self.picker.advance();
            if input.is_some() {
                return input;
            }
        }
        None
    }
}
