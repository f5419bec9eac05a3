//! The tests that a spec gives a problem: the smallest, the largest, each edge and shape, and random ones.

use crate::SpecError;
use crate::dice::mix;
use crate::model::{Role, Spec};
use crate::recipe::{Recipe, Sizing, Split};
use crate::value::Input;

/// How many of the smallest inputs, and of random ones, a suite has. Each is one more run of every submission.
const SMALLEST: usize = 4;
const RANDOM: usize = 16;
/// How many of the sizes, from the first, are each taken to their ends.
const SIZES_VARIED: usize = 4;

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

impl Spec {
    /// How many shapes it takes for each field to have had all of its own.
    pub fn shape_count(&self) -> usize {
        self.fields().filter(|(_, field)| !field.is_size).map(|(_, field)| field.kind.shapes().len()).max().unwrap_or(1)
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
        let sizers = self.sizers();
        let varied = if sizers.len() > 1 { SIZES_VARIED } else { 0 };
        for part in sizers.iter().copied().take(varied) {
            let name = self.field(part).and_then(|field| field.name.clone()).unwrap_or_else(|| "count".into());
            recipes.push((format!("least-{name}"), recipe(3 * part + 1, Sizing::Pinch(part), Split::Even, 0)));
            recipes.push((format!("most-{name}"), recipe(3 * part + 2, Sizing::Stretch(part), Split::Even, 0)));
        }
        if sizers.len() > 1 && self.parts.iter().any(|part| matches!(part.role, Role::Repeat(_))) {
            recipes.push(("large-then-small".into(), recipe(3, Sizing::Largest, Split::FirstLarge, 0)));
        }
        recipes
    }

    /// The `number`th shape at full size. After every shape has come once, variations follow.
    pub fn shape_recipe(&self, seed: u64, number: usize) -> Recipe {
        // Where there are many cases, a shape does most harm in one case that has the whole budget.
        let cases = self.sizers().first().copied().filter(|part| self.counts_cases(*part));
        // One in four keeps its many cases, and which those are moves on with each round of the shapes.
        let keeps_many = number > 0 && (number / self.shape_count() + number).is_multiple_of(4);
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

    /// Whether a size counts repetitions that hold sizes of their own, and nothing else has a size.
    pub(crate) fn counts_cases(&self, sizer: usize) -> bool {
        let repeat = (sizer..self.parts.len()).find(|part| matches!(self.parts[*part].role, Role::Repeat(_)));
        let others = &self.sizers()[1..];
        repeat.is_some_and(|repeat| {
            !others.is_empty() && others.iter().all(|part| (repeat + 1..=self.parts[repeat].last).contains(part))
        })
    }

    /// How many tests it takes to cover everything once.
    pub fn suite_size(&self) -> usize {
        SMALLEST + self.edge_recipes(0).len() + self.shape_count() + RANDOM
    }

    /// Test `number` of a seed. The kinds of test take turns, so any first few are varied.
    pub fn suite_test(&self, seed: u64, number: usize) -> Result<SuiteTest, SpecError> {
        let edges = self.edge_recipes(seed);
        let (kind, round) = self.turn_of(number, edges.len());
        match kind {
            TestKind::Smallest if let Some(input) = self.enumerate().nth(round) => {
                Ok(SuiteTest::labelled("smallest", input))
            }
            TestKind::Shape => {
                let (input, shape) = self.generate_named(&self.shape_recipe(seed, round))?;
                Ok(SuiteTest { label: format!("largest-{shape}"), shape: Some(shape), input })
            }
            TestKind::Edge => {
                let (label, recipe) = &edges[round];
                Ok(SuiteTest::labelled(label, self.generate(recipe)?))
            }
            TestKind::Random | TestKind::Smallest => {
                let budget = self.least_size() + RANDOM_BUDGETS[round % RANDOM_BUDGETS.len()];
                let random = Recipe::random(seed, number as u64, budget);
                let recipe = if round % 4 == 3 { random } else { random.filling(budget) };
                Ok(SuiteTest::labelled("random", self.generate(&recipe)?))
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
