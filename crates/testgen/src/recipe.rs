//! What decides a generated input: its dice, its size, and how that is shared out.

use crate::dice::{Dice, mix};
use crate::twist::Twist;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sizing {
    Random,
    Least,
    /// All sizes as large as the budget allows, in equal measure.
    Largest,
    /// This part as large as can be, and the others as large as what is left allows.
    Stretch(usize),
    /// This part as small as can be, and the others large.
    Pinch(usize),
    /// This part, a number of cases, as small as can be, and the others large in equal measure.
    One(usize),
    /// This part half as large as the others.
    Half(usize),
}

/// How the cases of an input share its budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Split {
    Even,
    Uneven,
    FirstLarge,
    LastLarge,
}

/// Everything that decides one generated input.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub(crate) seed: u64,
    pub(crate) budget: u64,
    pub(crate) sizing: Sizing,
    pub(crate) split: Split,
    /// The same position in every kind's list of shapes. Without it, each field takes its own.
    pub(crate) shape: Option<usize>,
    /// Whether all numbers stay near zero together, so that sums, products and values coincide.
    pub(crate) narrow: bool,
    pub(crate) twist: Option<Twist>,
}

impl Recipe {
    /// The `number`th random recipe of a seed, for at most about `budget` values.
    pub fn random(seed: u64, number: u64, budget: u64) -> Self {
        let mut dice = Dice::new(mix(seed, number));
        // The odds trade extreme inputs against ordinary ones. To change one is to change every seed's tests.
        let sizing = if dice.one_in(3) { Sizing::Largest } else { Sizing::Random };
        let split = dice.pick(&[Split::Even, Split::Uneven, Split::Uneven, Split::FirstLarge, Split::LastLarge]);
        Self {
            seed: dice.word(),
            budget,
            sizing,
            split,
            shape: dice.one_in(4).then(|| dice.below(1 << 16)),
            narrow: false,
            twist: None,
        }
    }

    /// The same with every number near zero.
    #[must_use]
    pub fn narrowed(self) -> Self {
        Self { narrow: true, ..self }
    }

    /// The same shapes and proportions at another size.
    #[must_use]
    pub fn scaled_to(&self, budget: u64) -> Self {
        Self { budget, ..self.clone() }
    }

    /// The same proportions with other dice and, if given, another shape.
    #[must_use]
    pub fn varied(&self, seed: u64, shape: Option<usize>) -> Self {
        Self { seed: mix(self.seed, seed), shape: shape.or(self.shape), ..self.clone() }
    }

    /// The same shapes, with every size as large as `budget` allows.
    #[must_use]
    pub fn filling(&self, budget: u64) -> Self {
        Self {
            budget,
            sizing: if self.sizing == Sizing::Random { Sizing::Largest } else { self.sizing },
            ..self.clone()
        }
    }
}
