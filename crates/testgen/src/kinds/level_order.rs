//! `level_order(0..50, -9..9)`: a binary tree as LeetCode writes it, level by level, with `null` for a missing child.

use crate::compile::declaration::{Declared, KindEntry};
use crate::cursor::{Cursor, Misread};
use crate::expr::Type;
use crate::kind::{Frame, Kind};
use crate::picker::Picker;
use crate::shapes::{Style, numbers};
use crate::value::{Table, Value};

const SHAPES: &[&str] = &["random", "complete", "path", "sparse"];

pub(super) const ENTRY: KindEntry = KindEntry {
    name: "level_order",
    usage: "level_order(0..50, -100..100)",
    declare: |arguments| {
        let size = arguments.size()?;
        let term = arguments.next("the range of the values")?;
        let range = arguments.range(term)?;
        let null = range[1].constant().and_then(|high| high.checked_add(1));
        let null = null.ok_or_else(|| arguments.error(&term.span, "this range must end at a fixed number"))?;
        Ok(Declared::new(LevelOrder { null }, vec![size], range))
    },
};

struct LevelOrder {
    /// The cell that stands for `null`: one past the range.
    null: i128,
}

impl LevelOrder {
    /// A tree of the frame's length. `cell` is given each position, and whether `null` may stand there.
    fn make(&self, frame: &Frame, mut cell: impl FnMut(usize, bool) -> i128) -> Value {
        let length = frame.sizes[0];
        let mut vacancies = 1_usize;
        let next = |at: usize| {
            let cell = cell(at, vacancies > 1 && at + 1 < length);
            vacancies = if cell == self.null { vacancies - 1 } else { vacancies + 1 };
            cell
        };
        Table::row((0..length).map(next).collect()).into()
    }
}

impl Kind for LevelOrder {
    fn yields(&self) -> Type {
        Type::Graph
    }

    fn is_enclosed(&self) -> bool {
        true
    }

    fn values(&self, [length, _]: [u64; 2]) -> u64 {
        length
    }

    fn read(&self, frame: &Frame, cursor: &mut Cursor<'_>) -> Result<Value, Misread> {
        let was_punctuated = cursor.punctuated;
        let mut cells = Vec::new();
        let mut vacancies = 1_usize;
        cursor.punctuated = true;
        cursor.mark("[")?;
        while !cursor.sees("]") && cells.len() <= crate::MOST_VALUES as usize {
            if !cells.is_empty() {
                cursor.mark(",")?;
            }
            if cursor.sees("null") {
                cursor.mark("null")?;
                cells.push(self.null);
                vacancies = vacancies.saturating_sub(1);
            } else {
                cells.push(cursor.whole_in(frame.range)?);
                if vacancies == 0 {
                    return Err(cursor.reject("this node has no parent"));
                }
                vacancies += 1;
            }
        }
        cursor.mark("]")?;
        cursor.punctuated = was_punctuated;
        while cells.pop_if(|last| *last == self.null).is_some() {}
        if !(frame.shortest..=frame.sizes[0]).contains(&cells.len()) {
            let allowed = format!("{}..{}", frame.shortest, frame.sizes[0]);
            return Err(cursor.reject(format!("the tree has {} entries, and the spec allows {allowed}", cells.len())));
        }
        Ok(Table::row(cells).into())
    }

    fn write(&self, value: &Value, text: &mut Vec<u8>) {
        text.push(b'[');
        for (at, cell) in value.cells().iter().enumerate() {
            if at > 0 {
                text.push(b',');
            }
            if *cell == self.null { text.extend(b"null") } else { crate::digits::number(*cell, text) }
        }
        text.push(b']');
    }

    fn shapes(&self) -> &'static [&'static str] {
        SHAPES
    }

    fn generate(&self, frame: &Frame, style: &mut Style<'_>) -> Option<Value> {
        let shape = style.named(SHAPES);
        let values = numbers::weights(frame.sizes[0], frame.range, style);
        let mut is_gap = || match shape {
            "complete" => false,
            "path" => true,
            "sparse" => style.dice.one_in(2),
            _ => style.dice.one_in(4),
        };
        Some(self.make(frame, |at, may_be_null| if may_be_null && is_gap() { self.null } else { values[at] }))
    }

    fn enumerate(&self, frame: &Frame, picker: &mut Picker) -> Option<Value> {
        Some(self.make(frame, |_, may_be_null| {
            if may_be_null && picker.any_of(2) == 1 { self.null } else { picker.within(frame.range) }
        }))
    }

    fn fit(&self, frame: &Frame, old: &Value) -> Option<Value> {
        Some(self.make(frame, |at, may_be_null| match old.cells().get(at).copied().unwrap_or(0) {
            cell if cell != self.null => frame.range.hold(cell),
            null if may_be_null => null,
            _ => frame.range.hold(0),
        }))
    }
}
