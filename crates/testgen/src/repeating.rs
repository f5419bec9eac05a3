//! One query of an input, over and over.

use crate::dice::Dice;
use crate::edit::with_numbers;
use crate::model::{Role, Spec};
use crate::value::{Input, Value};

impl Spec {
    /// The input with one repetition, such as a query, in the place of all, as often as `budget` allows.
    pub(crate) fn repeating(&self, input: &Input, seed: u64, budget: u64) -> Option<Input> {
        let mut dice = Dice::new(seed);
        let tape = &input.tape;
        let repeats: Vec<usize> =
            (0..self.parts.len()).filter(|part| matches!(self.parts[*part].role, Role::Repeat(_))).collect();
        let part = *repeats.get(dice.below(repeats.len()))?;
        let first = tape.iter().position(|entry| entry.part == part)?;
        let starts = self.repetitions(tape, first);
        let chosen = dice.below(starts.len() - 1);
        let mut one = tape[starts[chosen]..starts[chosen + 1]].to_vec();
        // The worst query is often one at the ends of its ranges, and seldom among those drawn.
        if dice.one_in(2) {
            for cell in self.space().cells_by_field(&one).concat().into_iter().take(8) {
                one = with_numbers(&one, &[cell], |old| dice.pick(&[old, i128::MIN, i128::MAX]));
            }
        }
        let Role::Repeat(count) = &self.parts[part].role else { return None };
        let each = one.iter().map(|entry| entry.value.count() as u64).sum::<u64>().max(1);
        let times = count.exact.bounds(&self.bounds).high.clamp(1, (budget / each).max(1).into());
        let mut new = tape[..first].to_vec();
        if let Some(stated) =
            new.iter_mut().rfind(|entry| self.field(entry.part).is_some_and(|field| count.exact.mentions(field.slot)))
        {
            stated.value = Value::Int(times);
        }
        for _ in 0..times {
            new.extend_from_slice(&one);
        }
        new.extend_from_slice(&tape[starts[starts.len() - 1]..]);
        self.refit(&new, budget.max(input.values)).filter(|new| new != input)
    }
}
