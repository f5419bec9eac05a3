//! Changes to a small input that aim at what a program does with it, for the guided search.

use crate::dice::Dice;
use crate::dictionary::Dictionary;
use crate::edit::Cell;
use crate::interval::Interval;
use crate::kind::Dependents;
use crate::space::{Purpose, Space};
use crate::value::{Entry, Input, Table, Value};

/// How many values a changed input may gain. More reaches larger cases, and makes each trial slower.
const GROWTH: u64 = 120;

struct Varier<'a> {
    space: &'a dyn Space,
    dictionary: &'a Dictionary,
    dice: Dice,
    tape: Vec<Entry>,
}

impl dyn Space + '_ {
    /// A legal input like this one. With `operands`, it tries to make a comparison that had those come out otherwise.
    pub fn vary(
        &self,
        input: &Input,
        seed: u64,
        dictionary: &Dictionary,
        operands: Option<[i128; 2]>,
    ) -> Option<Input> {
        let mut varier = Varier { space: self, dictionary, dice: Dice::new(seed), tape: input.tape.clone() };
        let changes = match operands {
            Some(operands) => match varier.close_gap(operands) {
                // Another change may undo it, so it is mostly left alone.
                Some(()) => usize::from(varier.dice.one_in(4)),
                None => 1,
            },
            // Few changes keep most of what made the input worth varying.
            None => varier.dice.pick(&[1, 1, 1, 2, 2, 3, 5]),
        };
        for _ in 0..changes {
            varier.change();
        }
        self.refit(&varier.tape, input.values + GROWTH).filter(|new| new != input)
    }

    /// The input with each element of its sequences repeated, as often as its bounds and `budget` allow. Whatever holds among
    /// its few values, such as that two add up to a third, then holds very often.
    pub fn enlarged(&self, input: &Input, budget: u64) -> Option<Input> {
        let mut tape = input.tape.clone();
        // From the last, so that one of several cases grows before their number does.
        for at in (0..input.tape.len()).rev() {
            let Some(dimension) = self.dimension_at(&tape, at) else { continue };
            let Some(most) = self.longest(&tape, dimension) else { continue };
            let values = |tape: &[Entry]| tape.iter().map(|entry| entry.value.count() as u64).sum::<u64>();
            let mut doubled = tape.clone();
            let size = dimension.size as i128;
            self.with_copies(&mut doubled, dimension, size, &|_, _| 1);
            let each = values(&doubled).saturating_sub(values(&tape)).max(1);
            let affordable = budget.saturating_sub(values(&tape)) / each;
            let copies = (most / size - 1).clamp(0, affordable.into());
            self.with_copies(&mut tape, dimension, size * copies, &|_, _| copies as usize);
            if copies as u64 == affordable {
                break;
            }
        }
        self.refit(&tape, budget.max(input.values)).filter(|new| new.values > input.values)
    }
}

impl Varier<'_> {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.dice.below(choices.len())).cloned()
    }

    /// Every number, sizes too, in the order of the text.
    fn cells(&self) -> Vec<Cell> {
        let is_free = |entry: &Entry| !matches!(self.space.purpose(entry.part), Purpose::Structure | Purpose::Choice);
        let entries = self.tape.iter().enumerate().filter(|(_, entry)| is_free(entry));
        entries.flat_map(|(at, entry)| (0..entry.value.count()).map(move |cell| (at, cell))).collect()
    }

    /// Each field is as likely as another, however many cells it has. Sizes are left to [`Self::resize`], mostly.
    fn field_cells(&mut self) -> Option<Vec<Cell>> {
        let fields = self.space.cells_by_field(&self.tape);
        if fields.is_empty() || self.dice.one_in(8) {
            self.pick(&self.cells()).map(|cell| vec![cell])
        } else {
            self.pick(&fields)
        }
    }

    fn cell(&mut self) -> Option<Cell> {
        let cells = self.field_cells()?;
        self.pick(&cells)
    }

    fn alphabet(&self, at: usize) -> Option<&[char]> {
        self.tape[at].value.table()?.alphabet.as_deref()
    }

    /// A cell as a program sees it: a character is its code.
    fn get(&self, (at, cell): Cell) -> i128 {
        let number = self.tape[at].value.number(cell);
        self.alphabet(at)
            .and_then(|symbols| symbols.get(usize::try_from(number).ok()?))
            .map_or(number, |symbol| u32::from(*symbol).into())
    }

    fn set(&mut self, (at, cell): Cell, to: i128) {
        let nearest =
            |symbols: &[char]| (0..symbols.len()).min_by_key(|place| to.abs_diff(u32::from(symbols[*place]).into()));
        let number = self.alphabet(at).and_then(nearest).map_or(to, |place| place as i128);
        self.tape[at].value.set_number(cell, number);
    }

    fn range(&self, (at, _): Cell) -> Interval {
        if let Some(symbols) = self.alphabet(at) {
            let codes = || symbols.iter().map(|symbol| i128::from(u32::from(*symbol)));
            return Interval::new(codes().min().unwrap_or(0), codes().max().unwrap_or(0));
        }
        self.space.range(self.tape[at].part)
    }

    fn off_by_one(&mut self) -> i128 {
        self.dice.pick(&[0, 0, 0, 1, -1])
    }

    /// A cell that is one operand becomes the other. Failing that, some cell moves by their difference, or a part of it.
    fn close_gap(&mut self, operands: [i128; 2]) -> Option<()> {
        let [from, to] = if self.dice.one_in(2) { operands } else { [operands[1], operands[0]] };
        let equal: Vec<Cell> = self.cells().into_iter().filter(|cell| self.get(*cell) == from).collect();
        let (cell, step) = match self.pick(&equal) {
            Some(cell) if !self.dice.one_in(4) => (cell, to - from),
            _ => {
                let other = self.cell()?;
                let divisor = self.dice.pick(&[1, 1, 1, 1, 2, self.get(other).max(1)]);
                (self.cell()?, (to - from) / divisor)
            }
        };
        let to = self.get(cell).saturating_add(step).saturating_add(self.off_by_one());
        self.set(cell, to);
        Some(())
    }

    fn change(&mut self) -> Option<()> {
        // Half are of one number, which disturbs least. The others reach what no single number can.
        match self.dice.below(16) {
            0..=7 => self.change_one(),
            8 | 9 => self.copy_run(),
            10 | 11 => self.change_together(),
            12 => self.write_text().or_else(|| self.take_another_arm()).or_else(|| self.copy_run()),
            _ => self.resize().or_else(|| self.change_one()),
        }
    }

    fn change_one(&mut self) -> Option<()> {
        let cell = self.cell()?;
        let first = self.cell().map(|other| self.get(other))?;
        let second = self.cell().map(|other| self.get(other))?;
        let old = self.get(cell);
        let range = self.range(cell);
        let to = match self.dice.below(12) {
            0 | 1 => old.saturating_add(self.dice.pick(&[1, -1, 1, -1, 2, -2])),
            2 => self.dice.around(old, range),
            3 => self.dice.within(range),
            4 => self.dice.around(0, range),
            5 => self
                .dice
                .pick(&[range.low, range.high, range.high, old.saturating_neg()])
                .saturating_add(self.dice.pick(&[0, 0, 1, -1, 2, -2])),
            6 | 7 => self.pick(&self.dictionary.numbers).unwrap_or(first).saturating_add(self.off_by_one()),
            8 | 9 => first.saturating_add(self.off_by_one()),
            _ => {
                let total = self
                    .field_cells()?
                    .into_iter()
                    .filter(|other| *other != cell)
                    .map(|other| self.get(other))
                    .fold(0, i128::saturating_add);
                let made = [
                    first.saturating_add(second),
                    first.saturating_sub(second),
                    first.saturating_mul(second),
                    first.saturating_mul(2),
                    first / 2,
                    total,
                ];
                self.dice.pick(&made).saturating_add(self.off_by_one())
            }
        };
        self.set(cell, to);
        Some(())
    }

    /// Makes one stretch of the input like another, as a repeated point is, or its mirror.
    fn copy_run(&mut self) -> Option<()> {
        let mut cells = self.space.cells_by_field(&self.tape).concat();
        cells.sort_unstable();
        let length = self.dice.pick(&[2, 2, 3, 3, 4, cells.len() / 2, cells.len() / 2]).min(cells.len() / 2).max(1);
        // Counted from the end, rows of one length line up whatever comes before them.
        let rows: Vec<&[Cell]> = cells.rchunks_exact(length).collect();
        let at = self.dice.below(rows.len());
        let to = *rows.get(at)?;
        let from = rows[(at + 1 + self.dice.below(rows.len() - 1)) % rows.len()];
        let mut numbers: Vec<i128> = from.iter().map(|cell| self.get(*cell)).collect();
        match self.dice.below(8) {
            0 => numbers.reverse(),
            1 => numbers.swap(0, length - 1),
            _ => {}
        }
        for (cell, number) in to.iter().zip(numbers) {
            self.set(*cell, number);
        }
        Some(())
    }

    /// Moves many numbers and keeps how they relate, so that a coincidence among small ones reaches large ones.
    fn change_together(&mut self) -> Option<()> {
        let mut cells =
            if self.dice.one_in(2) { self.field_cells()? } else { self.space.cells_by_field(&self.tape).concat() };
        let sample = self.pick(&cells)?;
        let old = self.get(sample);
        let range = self.range(sample);
        let largest = cells.iter().map(|cell| self.get(*cell)).max()?;
        let target = if self.dice.one_in(2) { range.high } else { self.dice.around(0, range) };
        let (factor, shift) = match self.dice.below(5) {
            0 => (target / largest.max(1), 0),
            1 => (1, target.saturating_sub(largest)),
            2 => (1, self.dice.pick(&[1, -1])),
            3 => (0, old),
            _ => {
                cells.retain(|cell| self.get(*cell) == old);
                (0, target)
            }
        };
        for cell in cells {
            self.set(cell, self.get(cell).saturating_mul(factor).saturating_add(shift));
        }
        Some(())
    }

    /// Writes one of the programs' strings into one of the input's.
    fn write_text(&mut self) -> Option<()> {
        let strings: Vec<usize> = (0..self.tape.len()).filter(|at| self.alphabet(*at).is_some()).collect();
        let at = self.pick(&strings)?;
        let text = self.pick(&self.dictionary.texts)?;
        let symbols = self.alphabet(at)?;
        let table = self.tape[at].value.table()?;
        let position = |letter: char| symbols.iter().position(|symbol| *symbol == letter).map(|place| place as i128);
        let written = text.chars().map(position).collect::<Option<Vec<i128>>>()?;
        let mut cells = table.cells.clone();
        let rows = table.rows;
        let alphabet = table.alphabet.clone();
        let last = cells.len().saturating_sub(written.len());
        let anywhere = self.dice.below(last + 1);
        let start = self.dice.pick(&[0, last, anywhere]);
        if rows != 1 {
            for (number, cell) in written.into_iter().zip(start..cells.len()) {
                self.tape[at].value.set_number(cell, number);
            }
            return Some(());
        }
        cells.splice(start..(start + written.len()).min(cells.len()), written);
        self.tape[at].value = Table { alphabet, ..Table::row(cells) }.into();
        Some(())
    }

    fn take_another_arm(&mut self) -> Option<()> {
        let choices: Vec<usize> =
            (0..self.tape.len()).filter(|at| self.space.purpose(self.tape[*at].part) == Purpose::Choice).collect();
        let at = self.pick(&choices)?;
        self.tape[at].value = Value::Int(self.dice.below(4) as i128);
        Some(())
    }

    /// Drops one position of a size, or doubles it.
    fn resize(&mut self) -> Option<()> {
        let all: Vec<_> = self.space.dimensions(&self.tape).collect();
        let dimension = self.pick(&all)?;
        let position = self.dice.below(dimension.size);
        if self.dice.one_in(3) {
            self.tape = self.space.without(&self.tape, dimension, position..position + 1, Dependents::Mended);
            return Some(());
        }
        self.space.with_copies(&mut self.tape, dimension, 1, &|nth, count| usize::from(nth == position.min(count - 1)));
        Some(())
    }
}
