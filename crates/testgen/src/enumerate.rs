//! Every input in order of size, for as long as there are few enough of each size.
//!
//! An odometer replays the decisions of the last input and advances the last one that can move.
//! Where a size has too many inputs, only the values nearest zero are tried.

use crate::build::{Decider, Place, Room, build};
use crate::dice::Dice;
use crate::interval::Interval;
use crate::kinds::Frame;
use crate::model::{Choice, Field, Node, Spec};
use crate::value::{Input, Value};

/// A size with more inputs than this is not tried in full.
const MOST_IN_FULL: f64 = 200_000.0;
/// What a size may cost when only some values are tried, unless there are just two of each.
const MOST_IN_PART: f64 = 4_000.0;
const WIDTHS: [u128; 8] = [1000, 60, 15, 8, 5, 4, 3, 2];
const LARGEST_SIZE: u64 = 400;
/// How many decisions may be made in vain between two inputs.
const PATIENCE: u64 = 300_000;
/// Choosing a size means looking ahead, which costs as much as this many decisions.
const SIZING_COST: u64 = 12;

/// Makes the decisions of one input.
pub(crate) struct Picker {
    /// For each decision, the option taken and the number of options.
    path: Vec<(u128, u128)>,
    depth: usize,
    /// The most options of a value that are tried.
    width: u128,
    narrowed: bool,
    /// When present, decisions are random, to estimate how many inputs there are.
    probe: Option<Dice>,
    size: u64,
    last_part: Option<usize>,
    /// Whether some input was passed over for being too large.
    larger_exist: bool,
    /// The decisions made since the last input was given.
    wasted: u64,
}

impl Picker {
    /// One of `count` options, all of which are tried.
    pub(crate) fn any_of(&mut self, count: u128) -> u128 {
        if self.depth == self.path.len() {
            let last = i128::try_from(count.saturating_sub(1)).unwrap_or(i128::MAX);
            self.path.push((self.probe.as_mut().map_or(0, |dice| dice.within(Interval::new(0, last)) as u128), count));
        }
        self.depth += 1;
        self.path[self.depth - 1].0
    }

    /// One of `count` options, of which the first are the simplest.
    pub(crate) fn first_of(&mut self, count: u128) -> u128 {
        self.narrowed |= count > self.width;
        self.any_of(count.min(self.width))
    }

    /// A member of a range that is not empty.
    pub(crate) fn within(&mut self, range: Interval) -> i128 {
        nth_simplest(range, self.first_of(range.width().saturating_add(1)))
    }

    pub(crate) fn tries_all(&self) -> bool {
        self.width == u128::MAX
    }

    fn advance(&mut self) -> bool {
        while self.path.pop_if(|(taken, count)| *taken + 1 >= *count).is_some() {}
        self.path.last_mut().map(|(taken, _)| *taken += 1).is_some()
    }

    fn sized(&mut self, room: Room) -> i128 {
        self.larger_exist |= room.cut_short;
        self.wasted += SIZING_COST;
        let count = room.range.width().saturating_add(1);
        // A size that costs no values is a number like any other, but needs enough room for the rest.
        let tried = count.min(self.width.saturating_add(self.size.into()));
        self.narrowed |= tried < count;
        room.range.low.saturating_add_unsigned(self.any_of(tried))
    }
}

/// The members of a range in the order 0, 1, -1, 2, -2, and so on.
pub(crate) fn nth_simplest(range: Interval, n: u128) -> i128 {
    let centre = range.hold(0);
    let both_sides = centre.abs_diff(range.low).min(centre.abs_diff(range.high));
    match n.checked_sub(2 * both_sides) {
        None | Some(0) if n % 2 == 1 => centre.saturating_add_unsigned(n / 2 + 1),
        None | Some(0) => centre.saturating_sub_unsigned(n / 2),
        Some(beyond) if centre.abs_diff(range.high) > both_sides => centre.saturating_add_unsigned(both_sides + beyond),
        Some(beyond) => centre.saturating_sub_unsigned(both_sides + beyond),
    }
}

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

    fn attempt(&mut self) -> Option<Input> {
        self.picker.wasted += 2 + std::mem::take(&mut self.picker.depth) as u64;
        let size = self.picker.size;
        build(self.spec, &mut self.picker, size, &mut 0).ok().filter(|input| input.values == size)
    }

    /// Knuth's estimate: the mean, over random paths, of the product of the options along them.
    fn estimate(&mut self, width: u128) -> f64 {
        const PROBES: u32 = 48;
        (self.picker.width, self.picker.probe) = (width, Some(Dice::new(self.picker.size)));
        let mut total = 0.0;
        for _ in 0..PROBES {
            self.attempt();
            total += self.picker.path.drain(..).map(|(_, count)| count as f64).product::<f64>();
        }
        self.picker.probe = None;
        total / f64::from(PROBES)
    }

    fn start_size(&mut self) {
        let in_full = self.complete_below == self.picker.size;
        self.pending = self.picker.size <= LARGEST_SIZE
            && (in_full && self.estimate(u128::MAX) <= MOST_IN_FULL
                || WIDTHS
                    .into_iter()
                    .any(|width| self.estimate(width) <= if width == 2 { MOST_IN_FULL } else { MOST_IN_PART }));
        self.stopped = !self.pending;
        (self.picker.narrowed, self.picker.larger_exist) = (false, false);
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
            let input = self.attempt();

            self.pending = self.picker.advance();
            if input.is_some() {
                return input;
            }
        }
        None
    }
}
