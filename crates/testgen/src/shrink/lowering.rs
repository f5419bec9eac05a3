//! The passes that bring values nearer zero.

use super::deleting::{SMALL, chunks, halvings};
use super::{Pass, Shrinker};
use crate::edit::{Cell, with_numbers};
use crate::space::Purpose;
use crate::value::Entry;

/// With more distinct values than this, they are not lowered one by one. Each costs a search of its own.
const MOST_VALUES: usize = 64;
/// Pairs are tried only among this many cells, since their number grows by the square.
const MOST_PAIRED: usize = 12;

fn number(tape: &[Entry], (at, cell): Cell) -> i128 {
    tape[at].value.number(cell)
}

fn distinct(tape: &[Entry], cells: &[Cell]) -> Vec<i128> {
    let mut numbers: Vec<i128> = cells.iter().map(|cell| number(tape, *cell)).collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

impl Shrinker<'_> {
    /// Runs a pass on all the free numbers together, then on each field's. Cells keep their places
    /// while the count of values stays the same, so the pass ends once that changes.
    fn each_group(&mut self, mut pass: impl FnMut(&mut Self, &[Cell]) -> Pass) -> Pass {
        let mut groups = self.space.cells_by_field(self.tape());
        if groups.len() > 1 {
            groups.insert(0, groups.concat());
        }
        for cells in &groups {
            if self.holds(cells) {
                pass(self, cells)?;
            }
        }
        Ok(())
    }

    /// Whether the cells are still there.
    fn holds(&self, cells: &[Cell]) -> bool {
        cells.iter().all(|(at, cell)| self.tape().get(*at).is_some_and(|entry| *cell < entry.value.count()))
    }

    /// Sets whole fields to the simplest value, which gains much in few tries.
    pub(super) fn flatten_fields(&mut self) -> Pass {
        self.each_group(|shrinker, cells| {
            shrinker.try_edits([()], |_, tape, ()| with_numbers(tape, cells, |_| 0)).map(drop)
        })
    }

    /// Sets long runs of cells to the simplest value.
    pub(super) fn flatten_chunks(&mut self) -> Pass {
        self.each_group(|shrinker, cells| {
            for length in halvings(cells.len(), (cells.len() / 64).max(2)) {
                let mut places = chunks(cells.len(), length);
                while shrinker.holds(cells)
                    && let Some(done) = shrinker
                        .try_edits(places.clone(), |_, tape, run| with_numbers(tape, &cells[run.clone()], |_| 0))?
                {
                    places.retain(|run| run.start < done.start);
                }
            }
            Ok(())
        })
    }

    pub(super) fn compress_to_ranks(&mut self) -> Pass {
        self.each_group(|shrinker, cells| {
            let known = distinct(shrinker.tape(), cells);
            let negative = known.partition_point(|number| *number < 0) as i128;
            let rank = |number: i128| known.partition_point(|other| *other < number) as i128 - negative;
            let ranked = shrinker.try_edits([0, 1], |_, tape, first| {
                with_numbers(tape, cells, |number| rank(number) + if number < 0 { 0 } else { *first })
            });
            ranked.map(drop)
        })
    }

    /// Lowers equal values together, and then shifts and scales whole fields.
    pub(super) fn lower_together(&mut self) -> Pass {
        self.each_group(|shrinker, cells| {
            for value in distinct(shrinker.tape(), cells).into_iter().take(MOST_VALUES) {
                let equal: Vec<Cell> = cells
                    .iter()
                    .copied()
                    .filter(|cell| shrinker.holds(&[*cell]) && number(shrinker.tape(), *cell) == value)
                    .collect();
                if equal.len() > 1 {
                    shrinker.descend(&equal, value)?;
                }
            }
            if cells.len() > 1 && shrinker.holds(cells) {
                let nearest =
                    cells.iter().map(|cell| number(shrinker.tape(), *cell)).min_by_key(|number| number.unsigned_abs());
                shrinker.descend(cells, nearest.unwrap_or(0))?;
                while shrinker.holds(cells)
                    && shrinker
                        .try_edits([1000, 10, 2], |_, tape, by| with_numbers(tape, cells, |number| number / by))?
                        .is_some()
                {}
            }
            Ok(())
        })
    }

    pub(super) fn lower_each(&mut self) -> Pass {
        let cells = self.space.cells_by_field(self.tape()).concat();
        let movable: Vec<Cell> = cells.into_iter().filter(|cell| number(self.tape(), *cell) != 0).collect();
        // Each try costs time in proportion to the input, so a large one gets only a sample.
        let most = (2_000_000 / self.best.values.max(1)).clamp(8, 2 * SMALL) as usize;
        for cell in movable.iter().step_by(movable.len().div_ceil(most).max(1)).copied() {
            if self.holds(&[cell]) {
                self.try_edits([()], |_, tape, ()| with_numbers(tape, &[cell], i128::saturating_abs))?;
            }
            if self.holds(&[cell]) {
                self.descend(&[cell], number(self.tape(), cell))?;
            }
        }
        Ok(())
    }

    /// Moves cells by the same amount, so that one which is now `from` comes as near zero as it can.
    fn descend(&mut self, cells: &[Cell], from: i128) -> Pass {
        let start = self.tape().to_vec();
        let sign = from.signum();
        let mut passes = -1;
        let mut fails = from.saturating_abs();
        let mut steps: Vec<i128> = (0..fails.min(4)).collect();
        while !steps.is_empty() {
            let moved = |to: &i128| with_numbers(&start, cells, |number| number.saturating_sub(from - sign * to));
            let found = self.try_edits(steps.clone(), |_, _, to| moved(to))?;
            fails = found.unwrap_or(fails);
            passes = steps.iter().copied().filter(|step| *step < fails).fold(passes, i128::max);
            let gap = fails - passes;
            // Far from zero the order of magnitude is found first. Two probes a step keep two cores busy.
            steps = if fails / 64 > passes.max(1) {
                vec![fails.isqrt() * passes.max(1).isqrt(), fails / 8]
            } else {
                vec![passes + gap / 3, fails - (gap + 2) / 3]
            };
            steps.retain(|step| passes < *step && *step < fails);
            steps.sort_unstable();
            steps.dedup();
        }
        Ok(())
    }

    /// Sorts, reverses, relabels: whatever each kind offers.
    pub(super) fn rearrange(&mut self) -> Pass {
        self.replace_each(|purpose| purpose != Purpose::Choice)
    }

    pub(super) fn take_earlier_arms(&mut self) -> Pass {
        self.replace_each(|purpose| purpose == Purpose::Choice)
    }

    fn replace_each(&mut self, is_chosen: impl Fn(Purpose) -> bool) -> Pass {
        for at in 0..self.tape().len().min(SMALL as usize) {
            let Some(entry) = self.tape().get(at).filter(|entry| is_chosen(self.space.purpose(entry.part))) else {
                continue;
            };
            self.try_edits(self.space.simpler(entry), |_, tape, simpler| {
                let mut tape = tape.to_vec();
                tape[at] = simpler.clone();
                tape
            })?;
        }
        Ok(())
    }

    /// Two values that are tied to each other, as by a fixed difference, must be lowered together.
    pub(super) fn trade_between_pairs(&mut self) -> Pass {
        let cells = self.space.cells_by_field(self.tape()).concat();
        if cells.len() > MOST_PAIRED {
            return Ok(());
        }
        let pairs = cells
            .iter()
            .flat_map(|first| cells.iter().filter(move |second| first < *second).map(move |second| [*first, *second]));
        for pair in pairs {
            if self.holds(&pair) {
                let nearer =
                    pair.map(|cell| number(self.tape(), cell)).into_iter().min_by_key(|number| number.unsigned_abs());
                self.descend(&pair, nearer.unwrap_or(0))?;
            }
        }
        Ok(())
    }
}
