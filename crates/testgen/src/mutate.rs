//! Small random changes to an input, for searches that climb.

use crate::dice::Dice;
use crate::edit::{Cell, with_numbers};
use crate::interval::Interval;
use crate::kind::Dependents;
use crate::space::Space;
use crate::value::{Entry, Input};

/// How many values a mutated input has, beside the one that it came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Any,
    Shorter,
}

impl dyn Space + '_ {
    /// The largest of an input's sizes.
    pub fn largest_size(&self, input: &Input) -> usize {
        self.dimensions(&input.tape).map(|dimension| dimension.size).max().unwrap_or(0)
    }

    /// The start of an input, with no size above `most`: the top left corner of a grid, say.
    pub fn capped(&self, input: &Input, most: usize) -> Option<Input> {
        let mut tape = input.tape.clone();
        // Each cut copies the tape, so an input of very many cases is cut only in its first ones.
        for _ in 0..16 {
            let Some(large) = self.dimensions(&tape).find(|dimension| dimension.size > most) else {
                break;
            };
            tape = self.without(&tape, large, most..large.size, Dependents::Mended);
        }
        self.refit(&tape, input.values)
    }

    /// A legal input like this one.
    pub fn mutate(&self, input: &Input, seed: u64, length: Length) -> Option<Input> {
        let shorter = length == Length::Shorter;
        let mut dice = Dice::new(seed);
        let mut tape = input.tape.clone();
        if shorter {
            let dimensions: Vec<_> = self.dimensions(&tape).collect();
            let dimension = *dimensions.get(dice.below(dimensions.len()))?;
            let gone = dice.below(dimension.size);
            let dependents = if dice.one_in(2) { Dependents::Mended } else { Dependents::Ignored };
            tape = self.without(&tape, dimension, gone..gone + 1, dependents);
        }
        for _ in 0..=dice.below(3) {
            let groups = self.cells_by_field(&tape);
            let Some(cells) = groups.get(dice.below(groups.len())) else { break };
            tape = with_a_run_changed(&tape, cells, &mut dice);
        }
        self.refit(&tape, input.values).filter(|new| new != input && (!shorter || new.values < input.values))
    }
}

/// Overwrites a run of one field's cells: with an end of their range, with another run, or with themselves rearranged.
fn with_a_run_changed(tape: &[Entry], cells: &[Cell], dice: &mut Dice) -> Vec<Entry> {
    let numbers: Vec<i128> = cells.iter().map(|(at, cell)| tape[*at].value.number(*cell)).collect();
    let length = if dice.one_in(2) { 1 } else { dice.around(1, Interval::new(1, cells.len() as i128)) as usize };
    let to = dice.below(cells.len() - length + 1);
    let from = dice.below(cells.len() - length + 1);
    let run: &[Cell] = &cells[to..to + length];
    let mut source = numbers[from..from + length].to_vec();
    match dice.below(6) {
        0 => source.fill(dice.pick(&[i128::MIN, i128::MAX])),
        1 => source.fill(numbers[from]),
        2 => source = numbers[to..to + length].iter().rev().copied().collect(),
        3 => {
            source = numbers[to..to + length].iter().map(|number| number.saturating_add(dice.pick(&[-1, 1]))).collect()
        }
        4 => source.sort_unstable(),
        _ => {}
    }
    let mut source = source.into_iter();
    with_numbers(tape, run, |old| source.next().unwrap_or(old))
}
