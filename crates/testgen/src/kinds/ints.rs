//! `ints(n, 1..9, distinct, sorted)` and `permutation(n)`: numbers on one line.

use crate::compile::declaration::{Declared, KindEntry};
use crate::cursor::{Cursor, Misread};
use crate::expr::{Expr, Type};
use crate::functions::Function;
use crate::interval::Interval;
use crate::kind::{Frame, Kind, Reach, rearranged};
use crate::picker::{Picker, nth_simplest};
use crate::shapes::{Style, numbers};
use crate::size::Size;
use crate::syntax::Operator;
use crate::value::{Table, Value};

pub(super) const ENTRY: KindEntry = KindEntry {
    name: "ints",
    usage: "ints(n, 1..10^9)",
    declare: |arguments| {
        let distinct = arguments.flag("distinct");
        let sorted = arguments.flag("sorted");
        let size = arguments.size()?;
        let term = arguments.next("the range of the numbers")?;
        let range = arguments.range(term)?;
        let room = vec![range[1].then(Operator::Subtract, &range[0]).plus(1), Expr::int(0, &term.span)];
        let length = size.exact.clone();
        let mut declared = Declared::new(Ints { distinct, sorted, base: None }, vec![size], range);
        if distinct {
            let room = Expr::call(Function::Max, room, &term.span);
            declared.need(arguments, &length, &room, "there are more numbers than the range has distinct values");
        }
        Ok(declared)
    },
};

pub(super) const PERMUTATION: KindEntry = KindEntry {
    name: "permutation",
    usage: "permutation(n)",
    declare: |arguments| {
        let base = arguments.constant_option("base", 0, 1)?.unwrap_or(1);
        let size = arguments.exact_size()?;
        let range = [Expr::int(base, &arguments.span), size.exact.plus(base - 1)];
        Ok(Declared::new(Ints { distinct: true, sorted: false, base: Some(base) }, vec![size], range))
    },
};

struct Ints {
    distinct: bool,
    sorted: bool,
    /// Present for a permutation.
    base: Option<i128>,
}

impl Ints {
    /// Moves equal cells apart by the least that will do, keeping their order. `order` breaks ties.
    fn settle(&self, mut cells: Vec<i128>, mut order: Vec<usize>, range: Interval) -> Value {
        if self.distinct {
            order.sort_by_key(|at| cells[*at]);
            let mut floor = range.low;
            for (rank, at) in order.iter().enumerate() {
                cells[*at] = cells[*at].max(floor).min(range.high - (order.len() - 1 - rank) as i128);
                floor = cells[*at].saturating_add(1);
            }
        }
        if self.sorted {
            cells.sort_unstable();
        }
        Table::row(cells).into()
    }

    fn positions(&self, length: usize) -> Vec<usize> {
        if self.distinct { (0..length).collect() } else { Vec::new() }
    }
}

impl Kind for Ints {
    fn portable(&self) -> Option<serde_json::Value> {
        Some(serde_json::json!({ "is": "ints", "distinct": self.distinct, "sorted": self.sorted }))
    }

    fn yields(&self) -> Type {
        Type::Numbers
    }

    fn values(&self, [length, _]: [u64; 2]) -> u64 {
        length
    }

    fn reach(&self, sizes: &[Size]) -> Reach {
        if sizes[0].free.is_some() { Reach::RestOfLine } else { Reach::Item }
    }

    fn read(&self, frame: &Frame, cursor: &mut Cursor<'_>) -> Result<Value, Misread> {
        let mut cells: Vec<i128> = Vec::with_capacity(frame.shortest.min(cursor.rest().len()));
        let start = cursor.clone();
        while cells.len() < frame.shortest || cells.len() < frame.sizes[0] && !cursor.at_line_end() {
            if !cells.is_empty() {
                if cursor.at_line_end() {
                    return Err(cursor.expected(&format!("number {} of {}", cells.len() + 1, frame.shortest)));
                }
                cursor.gap();
            }
            let number = cursor.whole_in(frame.range)?;
            if let Some(before) = cells.last().filter(|before| self.sorted && **before > number) {
                return Err(cursor.reject(format!("{number} comes after {before}, and the numbers must be sorted")));
            }
            cells.push(number);
        }
        if self.distinct
            && let Some(at) = first_repeat(&cells)
        {
            *cursor = start;
            for _ in 0..=at {
                cursor.whole_in(frame.range)?;
            }
            let rule =
                if self.base.is_some() { "a permutation has each number once" } else { "the numbers must be distinct" };
            return Err(cursor.reject(format!("{} appears twice, and {rule}", cells[at])));
        }
        Ok(Table::row(cells).into())
    }

    fn write(&self, value: &Value, text: &mut Vec<u8>) {
        crate::digits::numbers(value.cells(), text);
    }

    fn shapes(&self) -> &'static [&'static str] {
        numbers::SHAPES
    }

    fn generate(&self, frame: &Frame, style: &mut Style<'_>) -> Option<Value> {
        let cells = numbers::many(frame.sizes[0], frame.range, style);
        let mut order = self.positions(cells.len());
        match style.named(numbers::SHAPES) {
            "falling" => order.reverse(),
            "rising" | "quicksort-killer" => {}
            _ => style.dice.shuffle(&mut order),
        }
        Some(self.settle(cells, order, frame.range))
    }

    fn enumerate(&self, frame: &Frame, picker: &mut Picker) -> Option<Value> {
        let mut cells: Vec<i128> = Vec::new();
        for to_come in (0..frame.sizes[0] as i128).rev() {
            let Interval { low, high } = frame.range;
            cells.push(match (self.sorted, self.distinct) {
                (true, distinct) => {
                    let low = cells.last().map_or(low, |last| last + i128::from(distinct));
                    picker.within(Interval::new(low, high - to_come * i128::from(distinct)))
                }
                (false, true) => {
                    let rank = picker.first_of(frame.range.width().saturating_add(1) - cells.len() as u128);
                    if rank > 1 << 20 {
                        // Only the estimate of how many there are gets this far.
                        return None;
                    }
                    (0..)
                        .map(|rank| nth_simplest(frame.range, rank))
                        .filter(|cell| !cells.contains(cell))
                        .nth(rank as usize)?
                }
                (false, false) => picker.within(frame.range),
            });
        }
        Some(Table::row(cells).into())
    }

    fn fit(&self, frame: &Frame, old: &Value) -> Option<Value> {
        let mut cells = frame.fitted(old.cells(), frame.sizes[0]);
        let mut order = self.positions(cells.len());
        // Ties made by the range keep the order that the cells had before.
        order.sort_by_key(|at| old.cells().get(*at).copied().unwrap_or(i128::MAX));
        if self.base.is_some() {
            cells.fill(frame.range.low);
        }
        Some(self.settle(cells, order, frame.range))
    }

    fn simpler(&self, value: &Value) -> Vec<Value> {
        rearranged(value)
    }
}

fn first_repeat(cells: &[i128]) -> Option<usize> {
    let mut sorted = cells.to_vec();
    sorted.sort_unstable();
    let repeated = sorted.windows(2).find(|pair| pair[0] == pair[1])?[0];
    (0..cells.len()).filter(|at| cells[*at] == repeated).nth(1)
}
