//! Looks ahead in a block: can the rest be completed, and at what least cost?
//!
//! The answers come from interval arithmetic. "No" is certain and "yes" is not, which makes it
//! safe for the enumerator to skip what this rules out.

use crate::expr::Type;
use crate::interval::Interval;
use crate::model::{Block, Cost, Field, Node, Repeat, Spec};
use crate::size::{Requirement, Size};

pub(crate) fn amount(number: i128) -> u64 {
    number.clamp(0, u64::MAX.into()) as u64
}

pub(crate) struct Lookahead<'a> {
    pub(crate) spec: &'a Spec,
    pub(crate) bounds: &'a mut [Interval],
    /// Suppose that every size still to be chosen is this large, as far as its range allows, and
    /// ask only for the cost.
    pub(crate) suppose: Option<i128>,
}

impl Lookahead<'_> {
    /// The least cost of a block from one of its nodes on.
    pub(crate) fn rest(&mut self, block: &Block, from: usize) -> Option<Cost> {
        let mut total = Cost::default();
        for node in &block.nodes[from..] {
            match node {
                Node::Field(part) => total[0] = total[0].saturating_add(self.field(self.spec.field(*part)?)?),
                Node::Require(requirement) => self.may_hold(requirement)?,
                Node::Repeat(repeat) => {
                    let count = self.size(&repeat.count)?;
                    if count.low > 0 {
                        add(&mut total, self.repetition(repeat, count.high)?, amount(count.low));
                    }
                }
                Node::Choice(choice) => {
                    let holds = choice
                        .condition
                        .as_ref()
                        .map_or(Interval::new(0, 1), |condition| condition.bounds(self.bounds));
                    let open =
                        |(arm, _): &(usize, &Block)| choice.condition.is_none() || holds.contains(1 - *arm as i128);
                    let costs = choice.arms.iter().enumerate().filter(open).filter_map(|(_, arm)| self.rest(arm, 0));
                    add(
                        &mut total,
                        costs.reduce(|least, next| std::array::from_fn(|meter| least[meter].min(next[meter])))?,
                        1,
                    );
                }
                Node::Let(slot, expr) => self.bounds[*slot] = expr.bounds(self.bounds),
                Node::Gap | Node::Mark(..) | Node::EndLine(_) | Node::Distinct(_) => {}
            }
        }
        for gather in &block.gathers {
            if let Some(meter) = gather.meter {
                total[meter] = total[meter].saturating_add(amount(gather.term.bounds(self.bounds).low));
            }
        }
        Some(total)
    }

    /// The least cost of one repetition, of `most` at most.
    pub(crate) fn repetition(&mut self, repeat: &Repeat, most: i128) -> Option<Cost> {
        self.bounds[repeat.index] = Interval::new(1, most.max(1));
        for (_, keeper) in &repeat.previous {
            self.bounds[*keeper] = Interval::ANY;
        }
        self.rest(&repeat.body, 0)
    }

    fn may_hold(&self, requirement: &Requirement) -> Option<()> {
        (self.suppose.is_some() || requirement.condition.bounds(self.bounds).high > 0).then_some(())
    }

    /// `None` for an empty range, unless only the cost is asked for.
    fn possible(&self, range: Interval) -> Option<Interval> {
        if self.suppose.is_none() && range.is_empty() {
            return None;
        }
        Some(Interval::new(range.low, range.high.max(range.low)))
    }

    /// The same for a size that is still to be chosen.
    fn possible_size(&self, range: Interval) -> Option<Interval> {
        match self.suppose {
            Some(size) => Some(Interval::point(range.hold(size))),
            None => self.possible(range),
        }
    }

    fn size(&mut self, size: &Size) -> Option<Interval> {
        let Some((slot, [low, high])) = &size.free else {
            let exact = size.exact.bounds(self.bounds);
            return self.possible(Interval::new(exact.low.max(0), exact.high));
        };
        let range = Interval::new(low.bounds(self.bounds).low.max(0), high.bounds(self.bounds).high);
        self.bounds[*slot] = self.possible_size(range)?;
        Some(self.bounds[*slot])
    }

    fn field(&mut self, field: &Field) -> Option<u64> {
        for size in &field.sizes {
            self.size(size)?;
        }
        self.sized_field(field)
    }

    /// The least number of values in a field whose free size, if it has one, already has bounds.
    pub(crate) fn sized_field(&mut self, field: &Field) -> Option<u64> {
        field.needs.iter().try_for_each(|need| self.may_hold(need))?;
        self.bounds[field.slot] = match field.kind.yields() {
            Type::Int => {
                let [low, high] = &field.range;
                let range = Interval::new(low.bounds(self.bounds).low, high.bounds(self.bounds).high);
                if field.is_size { self.possible_size(range)? } else { self.possible(range)? }
            }
            _ => Interval::ANY,
        };
        let size = |axis: usize| field.sizes.get(axis).map_or(0, |size| amount(size.exact.bounds(self.bounds).low));
        Some(field.kind.values([size(0), size(1)]))
    }
}

fn add(total: &mut Cost, more: Cost, times: u64) {
    for (total, more) in total.iter_mut().zip(more) {
        *total = total.saturating_add(more.saturating_mul(times));
    }
}

/// The greatest member of `range` that passes a test which the members below it pass too.
pub(crate) fn greatest(range: Interval, mut passes: impl FnMut(i128) -> bool) -> Option<i128> {
    if passes(range.high) {
        return Some(range.high);
    }
    let mut good = passes(range.low).then_some(range.low)?;
    let mut bad = range.high;
    let mut step = 1_u128;
    // Galloping from below keeps the many small cases of a large input cheap.
    while bad.abs_diff(good) > 1 {
        let next = good.saturating_add_unsigned(step.min(bad.abs_diff(good) / 2));
        if passes(next) {
            good = next;
            step = step.saturating_mul(4);
        } else {
            bad = next;
        }
    }
    Some(good)
}

impl Spec {
    /// No input has fewer values than this.
    pub(crate) fn fewest_values(&self) -> u64 {
        Lookahead { spec: self, bounds: &mut self.bounds.clone(), suppose: None }
            .rest(&self.root, 0)
            .map_or(0, |cost| cost[0])
    }

    /// About how many values an input has when every size is as near to `size` as it can be.
    pub(crate) fn values_supposing(&self, size: i128) -> u64 {
        let mut lookahead = Lookahead { spec: self, bounds: &mut self.bounds.clone(), suppose: Some(size) };
        lookahead.rest(&self.root, 0).map_or(0, |cost| cost[0])
    }
}
