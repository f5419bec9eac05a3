//! The tests that a spec or a validator gives a problem: the smallest, the largest, each edge and shape, and random ones.

use crate::dice::mix;
use crate::recipe::{Recipe, Sizing, Split};
use crate::space::{Outline, Space};
use crate::value::Input;

/// How many of the smallest inputs, and of random ones, a suite has. Each is one more run of every submission.
const SMALLEST: usize = 4;
const RANDOM: usize = 16;
/// How many of the sizes, from the first, are each taken to their ends.
pub(crate) const SIZES_VARIED: usize = 4;
/// The values beyond the least in a test that takes one number to an end of its range.
const PINNED_BUDGET: u64 = 40;

/// The values of random tests beyond the least, in turn. Most are small enough to read.
const RANDOM_BUDGETS: [u64; 8] = [12, 40, 150, 25, 600, 80, 4000, 30_000];

#[derive(Clone, Copy)]
enum TestKind {
    Smallest,
    Shape,
    Random,
    Edge,
}

/// One test of a suite.
pub struct SuiteTest {
    /// For its file's name: `smallest`, `largest-checkerboard` and so on.
    pub label: String,
    /// The shape that it has at full size, if it is one of those tests.
    pub shape: Option<&'static str>,
    pub input: Input,
}

impl SuiteTest {
    pub fn labelled(label: &str, input: Input) -> Self {
        Self { label: label.into(), shape: None, input }
    }
}

impl dyn Space + '_ {
    /// How many shapes it takes for each field to have had all of its own.
    pub fn shape_count(&self) -> usize {
        self.outline().shapes
    }

    /// One size at an end of its range and the others opposite: one row, one column, many tiny cases, one huge one.
    pub fn edge_recipes(&self, seed: u64) -> Vec<(String, Recipe)> {
        let recipe = |number: usize, sizing: Sizing, split: Split, shape: usize| Recipe {
            narrow: false,
            twist: None,
            seed: mix(seed, !(number as u64)),
            budget: self.full_size(),
            sizing,
            split,
            shape: Some(shape),
        };
        let mut recipes = vec![("least-highest".to_owned(), recipe(0, Sizing::Least, Split::Even, 1))];
        let Outline { sizers, has_repetitions, pinned, .. } = self.outline();
        let varied = if sizers.len() > 1 { SIZES_VARIED } else { 0 };
        for (part, name) in sizers.iter().take(varied) {
            recipes.push((format!("least-{name}"), recipe(3 * part + 1, Sizing::Pinch(*part), Split::Even, 0)));
            recipes.push((format!("most-{name}"), recipe(3 * part + 2, Sizing::Stretch(*part), Split::Even, 0)));
        }
        if sizers.len() > 1 && has_repetitions {
            recipes.push(("large-then-small".into(), recipe(3, Sizing::Largest, Split::FirstLarge, 0)));
        }
        let small = self.least_size() + PINNED_BUDGET;
        for (part, name) in pinned {
            for (end, sizing) in [("least", Sizing::Pinch(part)), ("most", Sizing::Stretch(part))] {
                recipes.push((format!("{end}-{name}"), recipe(part, sizing, Split::Even, 0).scaled_to(small)));
            }
        }
        recipes
    }

    /// The `number`th shape at full size. After every shape has come once, variations follow.
    pub fn shape_recipe(&self, seed: u64, number: usize) -> Recipe {
        // Where there are many cases, a shape does most harm in one case that has the whole budget.
        let Outline { cases, shapes, .. } = self.outline();
        // One in four keeps its many cases, and which those are moves on with each round of the shapes.
        let keeps_many = number > 0 && (number / shapes + number).is_multiple_of(4);
        let sizing = match cases {
            Some(part) if !keeps_many => Sizing::One(part),
            _ => Sizing::Largest,
        };
        Recipe {
            narrow: false,
            twist: None,
            seed: mix(seed, number as u64),
            budget: self.full_size(),
            sizing,
            split: Split::Even,
            shape: Some(number),
        }
    }

    /// How many tests it takes to cover everything once.
    pub fn suite_size(&self) -> usize {
        SMALLEST + self.edge_recipes(0).len() + self.shape_count() + RANDOM
    }

    /// Test `number` of a seed. The kinds of test take turns, so any first few are varied.
    pub fn suite_test(&self, seed: u64, number: usize) -> Option<SuiteTest> {
        let edges = self.edge_recipes(seed);
        let (kind, round) = self.turn_of(number, edges.len());
        match kind {
            TestKind::Smallest if let Some(input) = self.enumerate().nth(round) => {
                Some(SuiteTest::labelled("smallest", input))
            }
            TestKind::Shape => {
                let (input, shape) = self.make(&self.shape_recipe(seed, round))?;
                Some(SuiteTest { label: format!("largest-{shape}"), shape: Some(shape), input })
            }
            TestKind::Edge => {
                let (label, recipe) = &edges[round];
                Some(SuiteTest::labelled(label, self.generate(recipe)?))
            }
            TestKind::Random | TestKind::Smallest => {
                let budget = self.least_size() + RANDOM_BUDGETS[round % RANDOM_BUDGETS.len()];
                let random = Recipe::random(seed, number as u64, budget);
                let recipe = if round % 4 == 3 { random } else { random.filling(budget) };
                Some(SuiteTest::labelled("random", self.generate(&recipe)?))
            }
        }
    }

    /// The kind of test `number`, and how many of that kind come before it. Once each kind has had its count, all are random.
    fn turn_of(&self, number: usize, edges: usize) -> (TestKind, usize) {
        let shapes = self.shape_count();
        let counts = [
            (TestKind::Smallest, SMALLEST),
            (TestKind::Shape, shapes),
            (TestKind::Random, RANDOM),
            (TestKind::Edge, edges),
        ];
        let mut turns = Vec::new();
        for round in 0..RANDOM.max(shapes) {
            turns.extend(counts.iter().filter(|(_, count)| round < *count).map(|(kind, _)| (*kind, round)));
        }
        turns.get(number).copied().unwrap_or_else(|| (TestKind::Random, RANDOM + number - turns.len()))
    }
}
