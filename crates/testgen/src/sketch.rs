//! An input described without its size, so that what is found to be slow at a middle size can be made at full size.
//!
//! A sketch cuts an input into a few *stretches*, at the same fractions of each column, and says how each stretch of each
//! column is filled. It knows nothing of what the numbers mean.

use crate::dice::Dice;
use crate::interval::Interval;
use crate::recipe::Recipe;
use crate::shapes::numbers::along;
use crate::space::Space;
use crate::value::Input;

/// More can say more, and are less likely to be hit upon.
const MOST_STRETCHES: usize = 4;
/// Columns beyond these are left as the recipe makes them.
const COLUMNS: usize = 8;

/// A place in a column's range. There are few, so that two columns often agree on one.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mark {
    AboveLow(i128),
    Middle,
    High,
}

const MARKS: [Mark; 7] =
    [Mark::AboveLow(0), Mark::AboveLow(0), Mark::AboveLow(1), Mark::AboveLow(1), Mark::Middle, Mark::High, Mark::High];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stroke {
    /// As the recipe made it.
    Kept,
    Level(Mark),
    /// From a mark, in equal steps.
    Count(Mark, i128),
    /// Evenly over the whole range.
    Rising,
    Falling,
    Alternating,
}

#[derive(Clone, Debug)]
pub struct Sketch {
    recipe: Recipe,
    /// All of one length.
    stretches: Vec<[Stroke; COLUMNS]>,
}

impl Mark {
    fn within(self, range: Interval) -> i128 {
        match self {
            Self::AboveLow(steps) => range.hold(range.low.saturating_add(steps)),
            Self::Middle => along(range, 1, 2),
            Self::High => range.high,
        }
    }
}

impl Stroke {
    fn random(dice: &mut Dice) -> Self {
        let mark = dice.pick(&MARKS);
        let step = dice.pick(&[1, 1, 1, 2]) * if mark == Mark::High { -1 } else { 1 };
        // Equal values and runs of neighbours are what most programs are slow on.
        match dice.below(12) {
            0..=4 => Self::Level(mark),
            5..=7 => Self::Count(mark, step),
            8 => Self::Rising,
            9 => Self::Falling,
            10 => Self::Alternating,
            _ => Self::Kept,
        }
    }

    /// The number at one of `count` places.
    fn at(self, place: usize, count: usize, range: Interval) -> Option<i128> {
        Some(match self {
            Self::Kept => return None,
            Self::Level(mark) => mark.within(range),
            Self::Count(mark, step) => range.hold(mark.within(range).saturating_add(step * place as i128)),
            Self::Rising => along(range, place, count - 1),
            Self::Falling => along(range, count - 1 - place, count - 1),
            Self::Alternating => [range.low, range.high][place % 2],
        })
    }
}

impl Sketch {
    /// One that is just what a recipe makes.
    pub fn of(recipe: Recipe) -> Self {
        Self { recipe, stretches: vec![[Stroke::Kept; COLUMNS]] }
    }

    /// The same with a stroke or two changed, or with a stretch more or less. Only so many of the `columns` matter.
    #[must_use]
    pub fn varied(&self, seed: u64, columns: usize) -> Self {
        let mut dice = Dice::new(seed);
        let mut stretches = self.stretches.clone();
        let columns = columns.clamp(1, COLUMNS);
        let mut at = dice.below(stretches.len());
        match dice.below(8) {
            0 | 1 if stretches.len() < MOST_STRETCHES => {
                stretches.insert(at, stretches[at]);
                at += dice.below(2);
            }
            2 if stretches.len() > 1 => {
                stretches.remove(at);
                return Self { recipe: self.recipe.clone(), stretches };
            }
            _ => {}
        }
        for _ in 0..dice.pick(&[1, 1, 2, 2, 3, columns]) {
            // A stroke from elsewhere ties two stretches together, as the same vertex at an end of each does.
            let borrowed = stretches[dice.below(stretches.len())][dice.below(columns)];
            let is_borrowed = borrowed != Stroke::Kept && dice.one_in(3);
            stretches[at][dice.below(columns)] = if is_borrowed { borrowed } else { Stroke::random(&mut dice) };
        }
        Self { recipe: self.recipe.clone(), stretches }
    }
}

impl dyn Space + '_ {
    /// A sketch with about `budget` values, and how many columns it has.
    pub fn sketched(&self, sketch: &Sketch, budget: u64) -> Option<(Input, usize)> {
        let base = self.generate(&sketch.recipe.scaled_to(budget))?;
        let columns = self.columns(&base);
        let mut tape = base.tape;
        for (nth, column) in columns.iter().take(COLUMNS).enumerate() {
            let length = column.cells.len().div_ceil(sketch.stretches.len());
            for (cells, strokes) in column.cells.chunks(length.max(1)).zip(&sketch.stretches) {
                for (place, (at, cell)) in cells.iter().enumerate() {
                    if let Some(number) = strokes[nth].at(place, cells.len(), column.range) {
                        tape[*at].value.set_number(*cell, number);
                    }
                }
            }
        }
        Some((self.refit(&tape, base.values.max(budget))?, columns.len()))
    }
}
