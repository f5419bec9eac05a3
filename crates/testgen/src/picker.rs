//! The decisions by which the enumerator steps through every value.

use crate::dice::Dice;
use crate::interval::Interval;
use crate::size::Room;

/// Choosing a size means looking ahead, which costs as much as this many decisions.
const SIZING_COST: u64 = 12;

pub(crate) struct Decision {
    taken: u128,
    pub(crate) options: u128,
}

/// Makes the decisions of one input.
pub(crate) struct Picker {
    pub(crate) path: Vec<Decision>,
    pub(crate) depth: usize,
    /// The most options of a value that are tried.
    pub(crate) width: u128,
    pub(crate) narrowed: bool,
    /// When present, decisions are random, to estimate how many inputs there are.
    pub(crate) probe: Option<Dice>,
    pub(crate) size: u64,
    pub(crate) last_part: Option<usize>,
    /// Whether some input was passed over for being too large.
    pub(crate) larger_exist: bool,
    /// The decisions made since the last input was given.
    pub(crate) wasted: u64,
}

impl Picker {
    /// One of `count` options, all of which are tried.
    pub(crate) fn any_of(&mut self, count: u128) -> u128 {
        if self.depth == self.path.len() {
            let last = i128::try_from(count.saturating_sub(1)).unwrap_or(i128::MAX);
            let taken = self.probe.as_mut().map_or(0, |dice| dice.within(Interval::new(0, last)) as u128);
            self.path.push(Decision { taken, options: count });
        }
        self.depth += 1;
        self.path[self.depth - 1].taken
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

    /// Moves on to the next sequence of decisions, and says whether there is one.
    pub(crate) fn advance(&mut self) -> bool {
        while self.path.pop_if(|decision| decision.taken + 1 >= decision.options).is_some() {}
        let Some(last) = self.path.last_mut() else { return false };
        last.taken += 1;
        true
    }

    pub(crate) fn sized(&mut self, room: Room) -> i128 {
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
pub(crate) fn nth_simplest(range: Interval, rank: u128) -> i128 {
    let centre = range.hold(0);
    let both_sides = centre.abs_diff(range.low).min(centre.abs_diff(range.high));
    match rank.checked_sub(2 * both_sides) {
        None | Some(0) if rank % 2 == 1 => centre.saturating_add_unsigned(rank / 2 + 1),
        None | Some(0) => centre.saturating_sub_unsigned(rank / 2),
        Some(beyond) if centre.abs_diff(range.high) > both_sides => centre.saturating_add_unsigned(both_sides + beyond),
        Some(beyond) => centre.saturating_sub_unsigned(both_sides + beyond),
    }
}
