//! Changes as few cells of a table as it takes to meet `count(g, "S") == 1` or `sum(a) <= 100`.

use std::collections::HashSet;

use crate::dice::Dice;
use crate::expr::{Function, cell_for};
use crate::interval::Interval;
use crate::kind::Frame;
use crate::lookahead::amount;
use crate::model::{Field, Quota};
use crate::syntax::Operator;
use crate::value::{Table, Value};

pub(crate) fn meet(field: &Field, frame: &Frame, mut value: Value, slots: &[Value], dice: &mut Dice) -> Option<Value> {
    let mut pinned = Vec::new();
    for [row, column, wanted] in &field.pins {
        let at = value.table()?.position(row.whole(slots).ok()?, column.whole(slots).ok()?)?;
        let cell = cell_for(&value, &wanted.value(slots).ok()?).filter(|cell| frame.range.contains(*cell))?;
        if !field.kind.is_fixed(frame, at) {
            value.set_number(at, cell);
        }
        pinned.push(at);
    }
    if let Some(kinds) = field.quotas.iter().find(|quota| quota.measure == Function::Different) {
        value = field.kind.fit(frame, &with_different(value, kinds.range(slots)?, frame.range, dice))?;
    }
    // What is counted, or `None` for the sum, with the range that it must fall in.
    let mut targets: Vec<(Option<i128>, Interval)> = Vec::new();
    for quota in field.quotas.iter().filter(|quota| quota.measure != Function::Different) {
        let counted = match &quota.counted {
            Some(counted) => Some(cell_for(&value, &counted.value(slots).ok()?).unwrap_or(i128::MIN)),
            None => None,
        };
        let Interval { low, high } = quota.range(slots)?;
        match targets.iter_mut().find(|(other, _)| *other == counted) {
            Some((_, range)) => *range = Interval::new(range.low.max(low), range.high.min(high)),
            None => targets.push((counted, Interval::new(low, high))),
        }
    }
    let measure = |cells: &[i128], counted: Option<i128>| match counted {
        Some(counted) => cells.iter().filter(|cell| **cell == counted).count() as i128,
        None => cells.iter().copied().fold(0, i128::saturating_add),
    };
    if targets.iter().all(|(counted, range)| range.contains(measure(value.cells(), *counted))) {
        return Some(value);
    }
    let mut table: Table = value.table()?.clone();
    let mut free: Vec<usize> =
        (0..table.cells.len()).filter(|at| !field.kind.is_fixed(frame, *at) && !pinned.contains(at)).collect();
    dice.shuffle(&mut free);
    let mut counts: Vec<(i128, i128, Interval)> = targets
        .iter()
        .filter_map(|(counted, range)| Some(((*counted)?, measure(&table.cells, *counted), *range)))
        .collect();
    recount(&mut table.cells, &free, &mut counts, frame.range);
    if let Some((_, range)) = targets.iter().find(|(counted, _)| counted.is_none()) {
        let sum = measure(&table.cells, None);
        shift_sum(&mut table.cells, &free, range.hold(sum).saturating_sub(sum), frame.range);
    }
    field.kind.fit(frame, &table.into())
}

impl Quota {
    fn range(&self, slots: &[Value]) -> Option<Interval> {
        let amount = self.amount.whole(slots).ok()?;
        Some(match self.comparison {
            Operator::Equal => Interval::point(amount),
            Operator::AtMost => Interval::new(i128::MIN, amount),
            Operator::Less => Interval::new(i128::MIN, amount.saturating_sub(1)),
            Operator::AtLeast => Interval::new(amount, i128::MAX),
            Operator::Greater => Interval::new(amount.saturating_add(1), i128::MAX),
            _ => Interval::ANY,
        })
    }
}

/// Replaces repeated cells by values that are missing, or the rest by those that came first, until there are so many different ones.
fn with_different(mut value: Value, wanted: Interval, range: Interval, dice: &mut Dice) -> Value {
    let mut order = Vec::from_iter(0..value.count());
    dice.shuffle(&mut order);
    let all = HashSet::<i128>::from_iter(value.cells().iter().copied());
    let mut met = HashSet::new();
    let mut kept = Vec::new();
    let mut missing = (range.low..=range.high)
        .filter(|cell| !all.contains(cell))
        .take(amount(wanted.low.saturating_sub(all.len() as i128)) as usize);
    for at in order {
        let cell = value.number(at);
        if met.contains(&cell) {
            missing.next().into_iter().for_each(|new| value.set_number(at, new));
        } else if (kept.len() as i128) < wanted.high.max(1) {
            met.insert(cell);
            kept.push(cell);
        } else {
            value.set_number(at, dice.pick(&kept));
        }
    }
    value
}

/// `counts` holds each counted value, how many there are, and how many there should be.
fn recount(cells: &mut [i128], free: &[usize], counts: &mut [(i128, i128, Interval)], range: Interval) {
    for at in free {
        let own = counts.iter().position(|(counted, ..)| *counted == cells[*at]);
        let spare = own.is_none_or(|own| counts[own].1 > counts[own].2.low);
        let short = counts.iter().find(|(counted, have, want)| *have < want.low && range.contains(*counted));
        let has_room = |cell: &i128| counts.iter().all(|(counted, have, want)| counted != cell || *have < want.high);
        let new = match short {
            Some((counted, ..)) if spare => Some(*counted),
            _ if own.is_some_and(|own| counts[own].1 > counts[own].2.high) => (range.low..=range.high).find(has_room),
            _ => None,
        };
        if let Some(new) = new {
            let old = std::mem::replace(&mut cells[*at], new);
            counts
                .iter_mut()
                .for_each(|(counted, have, _)| *have += i128::from(*counted == new) - i128::from(*counted == old));
        }
    }
}

/// Moves the cells toward one end of their range, each in proportion to its room.
fn shift_sum(cells: &mut [i128], free: &[usize], mut by: i128, range: Interval) {
    let end = if by < 0 { range.low } else { range.high };
    let room = free.iter().map(|at| end.saturating_sub(cells[*at])).fold(0, i128::saturating_add);
    for part in [(by as f64 / room as f64).min(1.0), 1.0] {
        for at in free {
            let own = end.saturating_sub(cells[*at]);
            let step = (if part < 1.0 { (own as f64 * part) as i128 } else { own }).clamp(by.min(0), by.max(0));
            cells[*at] += step;
            by -= step;
        }
    }
}
