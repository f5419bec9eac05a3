//! Changes as few cells of a table as it takes to meet `count(g, "S") == 1` or `sum(a) <= 100`.

use std::collections::HashSet;

use crate::dice::Dice;
use crate::functions::{Function, cell_for};
use crate::interval::Interval;
use crate::kind::Frame;
use crate::lookahead::amount;
use crate::model::{Field, Quota};
use crate::syntax::Operator;
use crate::value::{Table, Value};

/// A count or a sum, and the range that it must fall in.
struct Target {
    /// The cell that is counted, or `None` for the sum.
    counted: Option<i128>,
    wanted: Interval,
}

impl Target {
    fn measure(&self, cells: &[i128]) -> i128 {
        match self.counted {
            Some(counted) => cells.iter().filter(|cell| **cell == counted).count() as i128,
            None => cells.iter().copied().fold(0, i128::saturating_add),
        }
    }
}

/// How many cells have a value, and how many should.
struct Tally {
    cell: i128,
    present: i128,
    wanted: Interval,
}

pub(crate) fn meet(field: &Field, frame: &Frame, mut value: Value, slots: &[Value], dice: &mut Dice) -> Option<Value> {
    let pinned = pin(field, frame, &mut value, slots)?;
    if let Some(kinds) = field.quotas.iter().find(|quota| quota.measure == Function::Different) {
        value = field.kind.fit(frame, &with_different(value, kinds.range(slots)?, frame.range, dice))?;
    }
    let targets = targets(field, &value, slots)?;
    if targets.iter().all(|target| target.wanted.contains(target.measure(value.cells()))) {
        return Some(value);
    }

    let mut table: Table = value.table()?.clone();
    let mut free: Vec<usize> =
        (0..table.cells.len()).filter(|at| !field.kind.is_fixed(frame, *at) && !pinned.contains(at)).collect();
    dice.shuffle(&mut free);

    let tally = |target: &Target| {
        Some(Tally { cell: target.counted?, present: target.measure(&table.cells), wanted: target.wanted })
    };
    let mut tallies: Vec<Tally> = targets.iter().filter_map(tally).collect();
    recount(&mut table.cells, &free, &mut tallies, frame.range);
    if let Some(target) = targets.iter().find(|target| target.counted.is_none()) {
        let sum = target.measure(&table.cells);
        shift_sum(&mut table.cells, &free, target.wanted.hold(sum).saturating_sub(sum), frame.range);
    }
    field.kind.fit(frame, &table.into())
}

/// Sets the cells that a `require` fixes, and says where they are.
fn pin(field: &Field, frame: &Frame, value: &mut Value, slots: &[Value]) -> Option<Vec<usize>> {
    let mut pinned = Vec::new();
    for [row, column, wanted] in &field.pins {
        let at = value.table()?.position(row.whole(slots).ok()?, column.whole(slots).ok()?)?;
        let cell = cell_for(value, &wanted.value(slots).ok()?).filter(|cell| frame.range.contains(*cell))?;
        if !field.kind.is_fixed(frame, at) {
            value.set_number(at, cell);
        }
        pinned.push(at);
    }
    Some(pinned)
}

/// Quotas on the same thing become one target.
fn targets(field: &Field, value: &Value, slots: &[Value]) -> Option<Vec<Target>> {
    let mut targets: Vec<Target> = Vec::new();
    for quota in field.quotas.iter().filter(|quota| quota.measure != Function::Different) {
        let counted = match &quota.counted {
            Some(counted) => Some(cell_for(value, &counted.value(slots).ok()?).unwrap_or(i128::MIN)),
            None => None,
        };
        let range = quota.range(slots)?;
        match targets.iter_mut().find(|target| target.counted == counted) {
            Some(Target { wanted, .. }) => {
                *wanted = Interval::new(wanted.low.max(range.low), wanted.high.min(range.high))
            }
            None => targets.push(Target { counted, wanted: range }),
        }
    }
    Some(targets)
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
            if let Some(new) = missing.next() {
                value.set_number(at, new);
            }
        } else if (kept.len() as i128) < wanted.high.max(1) {
            met.insert(cell);
            kept.push(cell);
        } else {
            value.set_number(at, dice.pick(&kept));
        }
    }
    value
}

/// Gives free cells a value that there are too few of, and takes from them one that there are too many of.
fn recount(cells: &mut [i128], free: &[usize], tallies: &mut [Tally], range: Interval) {
    for at in free {
        let current = tallies.iter().find(|tally| tally.cell == cells[*at]);
        let is_spare = current.is_none_or(|tally| tally.present > tally.wanted.low);
        let is_excess = current.is_some_and(|tally| tally.present > tally.wanted.high);
        let short = tallies.iter().find(|tally| tally.present < tally.wanted.low && range.contains(tally.cell));
        let has_room =
            |cell: &i128| tallies.iter().all(|tally| tally.cell != *cell || tally.present < tally.wanted.high);
        let new = match short {
            Some(short) if is_spare => Some(short.cell),
            _ if is_excess => (range.low..=range.high).find(has_room),
            _ => None,
        };
        if let Some(new) = new {
            let old = std::mem::replace(&mut cells[*at], new);
            for tally in tallies.iter_mut() {
                tally.present += i128::from(tally.cell == new) - i128::from(tally.cell == old);
            }
        }
    }
}

/// Moves the cells toward one end of their range, each in proportion to its room.
fn shift_sum(cells: &mut [i128], free: &[usize], mut by: i128, range: Interval) {
    let end = if by < 0 { range.low } else { range.high };
    let room = free.iter().map(|at| end.saturating_sub(cells[*at])).fold(0, i128::saturating_add);
    for part in [(by as f64 / room as f64).min(1.0), 1.0] {
        for at in free {
            let cell_room = end.saturating_sub(cells[*at]);
            let step =
                (if part < 1.0 { (cell_room as f64 * part) as i128 } else { cell_room }).clamp(by.min(0), by.max(0));
            cells[*at] += step;
            by -= step;
        }
    }
}
