//! The search for slow and hungry inputs: keep the costliest, change them a little, and scale them up.

use std::sync::Arc;

use judge_model::Resource;
use judge_testgen::{Input, Length, Recipe, Space};

use crate::case::{Case, TELLING_SIZE, Trial, from_recipe};
use crate::corpus::Corpus;
use crate::lane::Lane;

/// How many of the costliest inputs are varied. With only one, the search would stay near its first find.
const KEPT: usize = 3;

#[derive(Default)]
pub(crate) struct Costliest {
    /// Cold trials, the costliest first: by time, and by memory.
    best: [Vec<Trial>; 2],
    /// Recipes not yet tried at full size, with the time that each took for each value.
    promising: Vec<(f64, Recipe)>,
    quickest: Option<f64>,
    /// The input that was last handed out to be enlarged.
    enlarged: Option<Arc<Input>>,
}

fn cost(trial: &Trial, resource: Resource) -> u128 {
    match resource {
        Resource::Time => trial.checked_run.run.cpu.as_micros(),
        Resource::Memory => trial.checked_run.run.memory.into(),
    }
}

/// What to derive the next case from. It is worked on outside the lock.
pub(crate) enum Lead {
    ScaleUp(Recipe),
    Vary(Case),
    /// One of its queries, over and over.
    Repeat(Arc<Input>),
    /// Each of its elements, over and over.
    Enlarge(Arc<Input>),
}

impl Costliest {
    pub(crate) fn offer(&mut self, trial: &Trial, lane: Lane) {
        let time = trial.checked_run.run.cpu.as_secs_f64();
        let start_up = *self.quickest.insert(self.quickest.map_or(time, |quickest| quickest.min(time)));
        // The other lanes' inputs are at full size already.
        if lane == Lane::Middle
            && trial.case.values() >= TELLING_SIZE
            && let Some(recipe) = &trial.case.recipe
        {
            self.promising.push(((time - start_up) / trial.case.values() as f64, recipe.clone()));
            self.promising.sort_by(|a, b| a.0.total_cmp(&b.0));
            self.promising.drain(..self.promising.len().saturating_sub(4 * KEPT));
        }
        // A warm run reports no memory.
        if trial.checked_run.run.memory == 0 {
            return;
        }
        for resource in [Resource::Time, Resource::Memory] {
            let best = &mut self.best[resource as usize];
            let place = best.partition_point(|other| cost(other, resource) >= cost(trial, resource));
            if place < KEPT {
                best.insert(place, trial.clone());
                best.truncate(KEPT);
            }
        }
    }

    pub(crate) fn worst(&self, resource: Resource) -> Option<&Trial> {
        self.best[resource as usize].first()
    }

    pub(crate) fn lead(&mut self, number: u64, wanted: Option<Resource>, corpus: &Corpus) -> Option<Lead> {
        // A count that overflows needs a coincidence at full size, and only small inputs have those by chance.
        if wanted.is_none()
            && number.is_multiple_of(2)
            && let Some(input) = corpus.greatest()
            && self.enlarged.as_ref() != Some(&input)
        {
            self.enlarged = Some(Arc::clone(&input));
            return Some(Lead::Enlarge(input));
        }
        if number % 4 == 1
            && let Some(input) = corpus.hardest()
        {
            return Some(Lead::Repeat(input));
        }
        if number.is_multiple_of(3)
            && let Some((_, recipe)) = self.promising.pop()
        {
            return Some(Lead::ScaleUp(recipe));
        }
        let best = &self.best[wanted.map_or(number as usize % 2, |resource| resource as usize)];
        let rank = [0, 0, 1, 0, 2][number as usize % 5];
        best.get(rank).or(best.first()).map(|trial| Lead::Vary(trial.case.clone()))
    }
}

impl Lead {
    pub(crate) fn case(self, space: &dyn Space, seed: u64) -> Option<Case> {
        match self {
            Self::ScaleUp(recipe) => from_recipe(space, recipe.filling(space.full_size())),
            Self::Enlarge(input) => Some(Case::of(space, space.enlarged(&input, space.full_size())?, "enlarged")),
            Self::Repeat(input) => {
                Some(Case::of(space, space.repeating(&input, seed, space.full_size())?, "one query, repeated"))
            }
            Self::Vary(Case { input: Some(input), .. })
                if seed % 4 == 3
                    && let Some(case) = Self::Repeat(input.clone().into()).case(space, seed) =>
            {
                Some(case)
            }
            Self::Vary(Case { recipe: Some(recipe), .. }) if seed % 4 == 1 => {
                from_recipe(space, recipe.varied(seed, None).filling(space.full_size()))
            }
            Self::Vary(case) => Some(Case {
                recipe: case.recipe,
                shape: case.shape,
                ..Case::of(space, space.mutate(&case.input?, seed, Length::Any)?, &case.label)
            }),
        }
    }
}
