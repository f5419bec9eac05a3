//! A validator's inputs from the smallest up.
//!
//! Each size is gone through with the two simplest values of each number, and then with more and more, while that stays
//! cheap. It is never said that all the inputs below some size were given, since which reads are sizes is only inferred.
//! It is said that all were given, if no choice was left out.

use super::Recorded;
use super::request::{Aim, Request, Rules, Task};
use super::sites::Relation;
use crate::space::Enumeration;
use crate::value::Input;

/// In one turn, which the other workers of a search wait for.
const BATCH: usize = 24;
const ATTEMPTS: usize = 400;
/// A size is not gone through with more values once it has taken this many attempts, if there are larger ones.
const WIDENED_UP_TO: usize = 150;
/// It is given up after this many.
const MOST_FOR_A_SIZE: usize = 6000;
/// The enumeration ends after this many attempts in a row that gave no input.
const PATIENCE: usize = 4000;
/// In values beyond the least.
const LARGEST_SIZE: u64 = 60;

pub(super) struct Counter<'a> {
    validator: &'a Recorded,
    /// The last first.
    ready: Vec<Input>,
    size: u64,
    width: usize,
    former_width: usize,
    path: Vec<u8>,
    attempts: usize,
    wasted: usize,
    /// Whether this width has left a choice out, and whether any input was too large for this size.
    is_narrowed: bool,
    larger_exist: bool,
    is_over: bool,
}

impl<'a> Counter<'a> {
    pub(super) fn new(validator: &'a Recorded) -> Self {
        Self {
            validator,
            ready: Vec::new(),
            size: validator.least_size,
            width: 2,
            former_width: 0,
            path: Vec::new(),
            attempts: 0,
            wasted: 0,
            is_narrowed: false,
            larger_exist: false,
            is_over: validator.machine.is_none(),
        }
    }

    fn is_first_size(&self) -> bool {
        self.size == self.validator.least_size
    }

    fn take_turn(&mut self) {
        let sites = &self.validator.sites;
        let task = Task::Enumerate { path: &self.path, width: self.width, former_width: self.former_width };
        let request = Request {
            wanted: BATCH,
            attempts: ATTEMPTS,
            enough_values: if self.is_first_size() { 0 } else { self.size },
            // Few of the simplest inputs of a larger size are legal by chance.
            rules: if sites.iter().any(|site| site.is_size) { Rules::All } else { Rules::Fewest },
            aims: sites.iter().filter(|site| site.is_size).map(|site| (site.key(), Aim::Timid)).collect(),
            ..Request::new(task, self.size)
        };
        let Some(reply) = self.validator.ask(&request) else {
            self.is_narrowed = true;
            self.is_over = true;
            return;
        };
        let is_bound_by_guess =
            sites.iter().any(|site| site.is_size || !site.report.is_stated || site.has(Relation::Equals));
        self.is_narrowed |= reply.is_narrowed || is_bound_by_guess;
        self.larger_exist |= reply.overflows > 0;
        self.attempts += reply.attempts.max(1);
        self.wasted = if reply.inputs.is_empty() { self.wasted + reply.attempts.max(1) } else { 0 };
        self.ready = reply.inputs.into_iter().rev().collect();
        self.path = reply.path;
        if self.wasted > PATIENCE {
            self.is_narrowed = true;
            self.is_over = true;
        } else if reply.is_exhausted || self.larger_exist && self.attempts > MOST_FOR_A_SIZE {
            self.move_on(reply.is_narrowed);
        }
    }

    fn move_on(&mut self, may_widen: bool) {
        self.path.clear();
        let is_worth_widening = !self.larger_exist || self.attempts <= WIDENED_UP_TO;
        if may_widen
            && is_worth_widening
            && let Some(wider) = self.width.checked_mul(2).filter(|wider| *wider < 1 << 30)
        {
            self.former_width = std::mem::replace(&mut self.width, wider);
            self.is_narrowed = false;
        } else if self.larger_exist && self.size < self.validator.least_size + LARGEST_SIZE {
            *self = Self {
                size: self.size + 1,
                ready: std::mem::take(&mut self.ready),
                wasted: self.wasted,
                ..Self::new(self.validator)
            };
        } else {
            self.is_over = true;
        }
    }
}

impl Iterator for Counter<'_> {
    type Item = Input;

    fn next(&mut self) -> Option<Input> {
        while self.ready.is_empty() && !self.is_over {
            self.take_turn();
        }
        self.ready.pop()
    }
}

impl Enumeration for Counter<'_> {
    fn complete_below(&self) -> u64 {
        let has_given_all = self.is_over && self.ready.is_empty() && self.attempts > 0 && self.is_first_size();
        if has_given_all && !self.is_narrowed && !self.larger_exist { u64::MAX } else { 0 }
    }

    fn is_exhaustive(&self) -> bool {
        !self.is_over && self.is_first_size() && !self.larger_exist
    }
}
