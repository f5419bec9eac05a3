//! Walks a spec and builds a legal input, leaving each free decision to a [`Decider`].

use crate::cursor::Cursor;
use crate::decider::Decider;
use crate::expr::{Fault, Op, Slot, Type};
use crate::interval::Interval;
use crate::kind::Frame;
use crate::lookahead::{Lookahead, amount, greatest};
use crate::model::{Block, Choice, Cost, Field, Gather, METERS, Node, Repeat, Role, Spec};
use crate::shapes::Place;
use crate::size::{Room, Size};
use crate::state::{REPEATED, State};
use crate::syntax::Until;
use crate::value::{Entry, Input, Value};
use crate::{MOST_VALUES, Span};

/// How often a block is tried before the block around it is tried again.
/// More would meet rarer conditions, and waste more on a block that the values before it have made impossible.
const TRIES: usize = 24;

/// Builds an input of about `budget` values at most. `fuel` bounds the values thrown away in retries.
pub(crate) fn build<D: Decider>(spec: &Spec, decider: &mut D, budget: u64, fuel: &mut u64) -> Result<Input, Fault> {
    let mut caps = [u64::MAX; METERS];
    caps[0] = budget;
    let mut builder = Builder { state: State::new(spec), decider, caps, place: Place::default(), fuel };
    builder.retried(&spec.root, None)?;
    Ok(builder.state.finish())
}

fn starved(span: &Span, message: &'static str) -> Fault {
    Fault { span: span.clone(), message }
}

const TOO_LARGE: &str = "an input may hold 20000000 values at most, and this needs more";

struct Builder<'a, D> {
    state: State<'a>,
    decider: &'a mut D,
    /// What each meter may read when the current block ends.
    caps: Cost,
    place: Place,
    fuel: &'a mut u64,
}

/// The node being built.
#[derive(Clone, Copy)]
struct Spot<'a> {
    block: &'a Block,
    at: usize,
}

impl<D: Decider> Builder<'_, D> {
    fn retried(&mut self, block: &Block, repeat: Option<&Repeat>) -> Result<(), Fault> {
        let mark = self.state.mark();
        let place = self.place;
        let caps = self.caps;
        let tries = if std::ptr::eq(block, &self.state.spec.root) {
            // A requirement that seldom holds has only the outermost block to retry it.
            8 * TRIES
        } else if repeat.is_some_and(|repeat| !repeat.distinct_sets.is_empty()) {
            // The last of many distinct values takes many tries.
            TRIES + 8 * place.done
        } else {
            TRIES
        };
        let mut failures = 0;
        loop {
            let built = self.block(block).and_then(|()| self.avoid_sentinel(repeat, mark.entries));
            self.place = place;
            self.caps = caps;
            let Err(fault) = built else { return Ok(()) };
            failures += 1;
            self.decider.failed(&fault);
            let wasted = self.state.values - mark.values + (self.state.tape.len() - mark.entries) as u64;
            *self.fuel = self.fuel.saturating_sub(1 + wasted);
            if !D::RANDOM || failures == tries || *self.fuel == 0 {
                // Each retry looked ahead, which costs more than the values that it made.
                *self.fuel = self.fuel.saturating_sub(10 * failures as u64);
                return Err(fault);
            }
            self.state.rewind(&mark);
            self.place.failures = place.failures.max(failures);
        }
    }

    fn avoid_sentinel(&self, repeat: Option<&Repeat>, start: usize) -> Result<(), Fault> {
        let Some(repeat @ Repeat { until: Some(Until::Line(line)), .. }) = repeat else { return Ok(()) };
        let text = self.state.spec.write_block(&repeat.body, &self.state.tape[start..]);
        if Cursor::new(&text).take_line(line) {
            return Err(starved(&repeat.span, "a repetition would read as the closing line"));
        }
        Ok(())
    }

    fn block(&mut self, block: &Block) -> Result<(), Fault> {
        self.state.enter(block);
        for (at, node) in block.nodes.iter().enumerate() {
            for limit in &block.limits {
                let known = if at >= limit.known_from { &self.state.bounds } else { &self.state.spec.bounds };
                self.caps[limit.meter] = amount(limit.most.bounds(known).high);
            }
            let spot = Spot { block, at };
            match node {
                Node::Field(part) => {
                    if let Some(field) = self.state.spec.field(*part) {
                        self.field(*part, field, spot)?;
                    }
                }
                Node::Repeat(repeat) => self.repeat(repeat, spot)?,
                Node::Choice(choice) => self.choice(choice)?,
                Node::Require(requirement) => requirement.check(&self.state.slots)?,
                Node::Distinct(distinct) => self.state.check_distinct(distinct)?,
                Node::Let(slot, expr) => self.state.assign(*slot, expr.value(&self.state.slots)?),
                Node::Gap | Node::Mark(..) | Node::EndLine(_) => {}
            }
        }
        self.state.leave(block)?;
        // Looking ahead cannot tell what a term of earlier values will add to its sum.
        let is_over = |gather: &&Gather| {
            gather.meter.is_some_and(|meter| amount(self.state.slots[gather.slot].number(0)) > self.caps[meter])
                && gather.term.any(&|op| matches!(op, Op::Gathered(_)))
        };
        match block.gathers.iter().find(is_over) {
            Some(gather) => Err(starved(&gather.term.span, "this takes its sum past the limit")),
            None => Ok(()),
        }
    }

    fn here(&self) -> Place {
        Place { values: self.state.values, ..self.place }
    }

    /// What is left under each cap.
    fn left(&self) -> Cost {
        let mut left = self.caps;
        left[0] = left[0].saturating_sub(self.state.values);
        for (left, slot) in left[1..].iter_mut().zip(&self.state.spec.metered) {
            *left = left.saturating_sub(amount(self.state.slots[*slot].number(0)));
        }
        left
    }

    fn lookahead(&mut self, suppose: Option<i128>) -> Lookahead<'_> {
        Lookahead { spec: self.state.spec, bounds: &mut self.state.bounds, suppose }
    }

    /// Narrows the range of the number about to go in `slot`. `node_cost` gives the cost of its own node.
    fn room(
        &mut self,
        slot: Slot,
        range: Interval,
        spot: Spot<'_>,
        node_cost: impl Fn(&mut Lookahead<'_>) -> Option<Cost>,
    ) -> Room {
        let left = self.left();
        let mut cost = |within: Interval, suppose: Option<i128>| -> Option<Cost> {
            let mut lookahead = self.lookahead(suppose);
            lookahead.bounds[slot] = within;
            let of_node = node_cost(&mut lookahead)?;
            let of_rest = lookahead.rest(spot.block, spot.at + 1)?;
            Some(std::array::from_fn(|meter| of_node[meter].saturating_add(of_rest[meter])))
        };
        // The first meter counts values. The budget on that may give way, where the spec's limits on sums may not.
        let fits_from = |cost: Option<Cost>, first: usize| {
            cost.is_some_and(|cost| (first..METERS).all(|meter| cost[meter] <= left[meter]))
        };
        let is_legal = |cost: Option<Cost>| fits_from(cost, 1);
        let is_affordable = |cost: Option<Cost>| fits_from(cost, 0);

        // `!` turns the order of numbers round, so the greatest of the mirrored range is the least.
        let mirrored = Interval::new(!range.high, !range.low);
        let Some(mirrored_low) = greatest(mirrored, |end| is_legal(cost(Interval::new(range.low, !end), None))) else {
            // Hopeless. Going on with the least value finds the line that is to blame.
            return Room { range: Interval::point(range.low), fair: range.low, cut_short: false };
        };
        let low = !mirrored_low;
        let high = greatest(Interval::new(low, range.high), |start| {
            is_affordable(cost(Interval::new(start, range.high), None))
        });
        let cut_short =
            high.is_none_or(|high| high < range.high && is_legal(cost(Interval::new(high + 1, range.high), None)));
        let range = Interval::new(low, high.unwrap_or(low));

        let is_fair = |size: i128| is_affordable(cost(Interval::point(size), Some(size)).map(only_values));
        let fair = if D::RANDOM { greatest(range, is_fair) } else { None };
        Room { range, fair: fair.unwrap_or(low), cut_short }
    }

    fn size(
        &mut self,
        part: usize,
        size: &Size,
        spot: Spot<'_>,
        node_cost: impl Fn(&mut Lookahead<'_>) -> Option<Cost>,
    ) -> Result<usize, Fault> {
        let range = size.range(&self.state.slots)?;
        let none = || starved(&size.exact.span, "the values before this leave it no legal size");
        if range.is_empty() {
            return Err(none());
        }
        let mut chosen = range.low;
        if let Some((slot, _)) = size.free {
            let room = self.room(slot, range, spot, node_cost);
            chosen = self.decider.size(part, room, self.here()).ok_or_else(none)?;
            self.state.set(slot, Value::Int(chosen));
        }
        // A graph's vertices take no room in the input.
        let unlisted = self.state.spec.field(part).is_some_and(|field| field.kind.yields() == Type::Graph);
        if amount(chosen) > MOST_VALUES && !unlisted {
            Err(starved(&size.exact.span, TOO_LARGE))
        } else {
            Ok(amount(chosen) as usize)
        }
    }

    fn pick(&mut self, part: usize, field: &Field, among: Slot) -> Result<(), Fault> {
        let place = self.here();
        let frame = field.open_frame(&self.state.slots)?;
        let among = self.state.slots[among].collection().filter(|all| !all.items.is_empty());
        let value = among.and_then(|all| self.decider.pick(part, all, place)).and_then(|earlier| {
            let mut text = Vec::new();
            field.kind.write(&earlier, &mut text);
            field.kind.read(&frame, &mut Cursor::new(&text)).ok()
        });
        let value = value.ok_or_else(|| starved(&field.span, "there is no earlier value to pick"))?;
        if let Some(slot) = field.free_length() {
            self.state.set(slot, Value::Int(value.count() as i128));
        }
        self.state.record(part, field.slot, value);
        Ok(())
    }

    fn field(&mut self, part: usize, field: &Field, spot: Spot<'_>) -> Result<(), Fault> {
        if let Some(among) = field.among {
            return self.pick(part, field, among);
        }
        let failures = self.place.failures;
        let caps = self.caps;
        let mut value = self.value(part, field, spot)?;
        while field.must_avoid(&value, &self.state.slots) {
            self.place.failures += 1;
            if !D::RANDOM || self.place.failures > 8 * TRIES {
                return Err(starved(&field.span, REPEATED));
            }
            // The short values may all be taken.
            self.caps[0] = if self.place.failures > TRIES / 3 { u64::MAX } else { caps[0] };
            value = self.value(part, field, spot)?;
        }
        self.place.failures = failures;
        self.caps = caps;
        self.state.record(part, field.slot, value);
        Ok(())
    }

    fn value(&mut self, part: usize, field: &Field, spot: Spot<'_>) -> Result<Value, Fault> {
        let mut frame = Frame::new(field.cell_range(&self.state.slots)?);
        let mut room = None;
        if !field.sizes.is_empty() {
            self.choose_sizes(part, field, spot, &mut frame)?;
        } else if (field.is_steered || self.place.failures > 0)
            && field.kind.yields() == Type::Int
            && !frame.range.is_empty()
        {
            let narrowed = self.room(field.slot, frame.range, spot, |_| Some(values(1)));
            frame.range = narrowed.range;
            room = field.is_size.then_some(narrowed);
        }
        if frame.range.is_empty()
            && (field.sizes.is_empty() || field.kind.values(frame.sizes.map(|size| size as u64)) > 0)
        {
            return Err(starved(&field.span, "the values before this leave its range empty"));
        }
        let mut value = self.decider.value(part, field, &frame, room, self.here());
        if !field.quotas.is_empty() || !field.pins.is_empty() {
            value = value.and_then(|value| self.decider.adjust(field, &frame, value, &self.state.slots));
        }
        value.ok_or_else(|| starved(&field.span, "no value meets all that is asked of this"))
    }

    fn choose_sizes(&mut self, part: usize, field: &Field, spot: Spot<'_>, frame: &mut Frame) -> Result<(), Fault> {
        for (axis, size) in field.sizes.iter().enumerate() {
            frame.sizes[axis] = self.size(part, size, spot, |lookahead| lookahead.sized_field(field).map(values))?;
        }
        if let Some(slot) = field.free_length()
            && D::RANDOM
            && !field.kind.allows_length(frame.sizes[0])
        {
            frame.sizes[0] = self.nearest_legal_length(field, frame.sizes[0])?;
            self.state.set(slot, Value::Int(frame.sizes[0] as i128));
        }
        for need in &field.needs {
            need.check(&self.state.slots)?;
        }
        if field.kind.values(frame.sizes.map(|size| size as u64)).saturating_add(self.state.values) > MOST_VALUES {
            return Err(starved(&field.span, TOO_LARGE));
        }
        Ok(())
    }

    /// A grammar may have only some lengths, such as the even ones. Those repeat with a period of 64 at most.
    fn nearest_legal_length(&self, field: &Field, wanted: usize) -> Result<usize, Fault> {
        let open = field.open_frame(&self.state.slots)?;
        let is_legal =
            |length: &usize| (open.shortest..=open.sizes[0]).contains(length) && field.kind.allows_length(*length);
        Ok((1..64).flat_map(|step| [wanted.saturating_sub(step), wanted + step]).find(is_legal).unwrap_or(wanted))
    }

    fn repeat(&mut self, repeat: &Repeat, spot: Spot<'_>) -> Result<(), Fault> {
        let count = self.size(repeat.part, &repeat.count, spot, |lookahead| {
            let count = repeat.count.exact.bounds(lookahead.bounds);
            let each = if count.low > 0 { lookahead.repetition(repeat, count.high)? } else { Cost::default() };
            Some(each.map(|cost| cost.saturating_mul(amount(count.low))))
        })?;
        let each = self.lookahead(None).repetition(repeat, count as i128).unwrap_or_default();
        if each[0].saturating_mul(count as u64).saturating_add(self.state.values) > MOST_VALUES {
            return Err(starved(&repeat.span, TOO_LARGE));
        }
        let after = self.lookahead(None).rest(spot.block, spot.at + 1).unwrap_or_default();
        let caps = self.caps;
        let place = self.place;
        let elastic = self.state.spec.is_elastic(repeat);
        self.state.start_repeating(repeat);
        for done in 0..count {
            // Failures out there are seldom the fault of what is in here.
            self.place = Place { done, count, failures: place.failures.saturating_sub(3), values: 0 };
            if elastic {
                self.caps = caps;
                self.share_out(repeat.part, &each, &after);
            }
            self.state.start_repetition(repeat, done);
            self.state.set_is_last(repeat.is_last, done + 1 == count);
            self.decider.enter(repeat.part);
            self.retried(&repeat.body, Some(repeat))?;
            self.decider.leave_repetition(repeat.part);
            if self.state.tape.len() as u64 > 2 * MOST_VALUES {
                return Err(starved(&repeat.span, TOO_LARGE));
            }
        }
        self.decider.leave_statement(repeat.part);
        self.caps = caps;
        self.place = place;
        Ok(())
    }

    /// Lowers the caps so that the repetitions to come, and what follows them, still fit.
    fn share_out(&mut self, part: usize, each: &Cost, after: &Cost) {
        let left = self.left();
        let to_come = (self.place.count - self.place.done) as u64;
        for meter in 0..=self.state.spec.metered.len() {
            if self.caps[meter] == u64::MAX {
                continue;
            }
            let spare = left[meter].saturating_sub(after[meter]).saturating_sub(each[meter].saturating_mul(to_come));
            let share = self.decider.share(part, spare, self.place);
            self.caps[meter] = (self.caps[meter] - left[meter]).saturating_add(each[meter]).saturating_add(share);
        }
    }

    fn choice(&mut self, choice: &Choice) -> Result<(), Fault> {
        let arm = match &choice.condition {
            Some(condition) => {
                self.decider.enter(choice.part);
                usize::from(condition.whole(&self.state.slots)? == 0)
            }
            None => self.decider.arm(choice, self.place),
        };
        self.state.tape.push(Entry { part: choice.part, value: Value::Int(arm as i128) });
        self.retried(&choice.arms[arm], None)?;
        self.decider.leave_statement(choice.part);
        Ok(())
    }
}

fn values(count: u64) -> Cost {
    std::array::from_fn(|meter| if meter == 0 { count } else { 0 })
}

fn only_values(cost: Cost) -> Cost {
    values(cost[0])
}

impl Spec {
    /// Whether one repetition can cost more than another.
    fn is_elastic(&self, repeat: &Repeat) -> bool {
        (repeat.part + 1..=self.parts[repeat.part].last).any(|part| match &self.parts[part].role {
            Role::Field(field) => field.is_steered || field.sizes.iter().any(|size| size.free.is_some()),
            Role::Repeat(count) => count.free.is_some(),
            Role::Choice => false,
        })
    }
}
