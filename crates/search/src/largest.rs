//! The largest input of each shape, and each edge case at full size: the *sweep*.
//!
//! Time-outs and short arrays show only there, and need no answer to be seen. So the program runs first, and the filter
//! and the reference are asked only while that is cheap. What they were not asked of is compared after the sweep.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use judge_model::{Error, Verdict, lock};
use judge_testgen::{Recipe, Space};

use crate::case::{Case, Trial};
use crate::trials::{Manner, Trials};

/// The filter and the reference may take this much longer in all than the program has.
const CREDIT: Duration = Duration::from_millis(300);

/// The inputs of full size. Three in four are shapes, and the others are edge cases, and later random ones too.
pub(crate) fn recipe(space: &dyn Space, seed: u64, number: u64) -> Recipe {
    let turn = number as usize / 4;
    if number % 4 < 3 {
        space.shape_recipe(seed, number as usize - turn)
    } else if turn < space.edge_recipes(seed).len() || turn.is_multiple_of(2) {
        edge_recipe(space, seed, turn, number)
    } else {
        Recipe::random(!seed, number, 0).filling(space.full_size())
    }
}

/// Once each edge case has had its turn, they come again in other shapes.
pub(crate) fn edge_recipe(space: &dyn Space, seed: u64, turn: usize, dice: u64) -> Recipe {
    let edges = space.edge_recipes(seed);
    edges[turn % edges.len()].1.varied(dice, (turn >= edges.len()).then_some(turn / edges.len()))
}

/// The numbers of the [`recipe`]s that have each shape and each edge case once.
pub(crate) fn sweep_numbers(space: &dyn Space) -> Vec<u64> {
    let shapes = (0..space.shape_count() as u64).map(|shape| shape + shape / 3);
    let edges = (0..space.edge_recipes(0).len() as u64).map(|edge| 4 * edge + 3);
    let mut numbers: Vec<u64> = shapes.chain(edges).collect();
    numbers.sort_unstable();
    numbers
}

/// Runs the program on large inputs, and the filter and the reference too for as long as they cost no more than it does.
#[derive(Default)]
pub(crate) struct Credit(Mutex<State>);

#[derive(Default)]
struct State {
    program_time: Duration,
    others_time: Duration,
    /// The most values in an input that the filter rejected.
    most_rejected: u64,
}

impl Credit {
    /// `None` for an input that the filter rejects.
    pub(crate) fn try_case(&self, trials: &Trials<'_>, case: Case, manner: Manner) -> Result<Option<Trial>, Error> {
        let state = lock(&self.0);
        // The program, the filter and the reference may each take the whole limit.
        let has_time = trials.clock.left() > 3 * trials.setup.problem.limits.time || state.others_time < CREDIT;
        let has_credit = has_time && state.others_time <= state.program_time + CREDIT;
        // A program may hang on an illegal input, so a quick filter that has rejected one goes first from then on.
        let filters_first = has_credit && state.most_rejected > 0;
        drop(state);
        let mut is_legal = if filters_first { self.ask_filter(trials, &case, trials.filter_time())? } else { None };
        if is_legal == Some(false) {
            return Ok(None);
        }
        let started = Instant::now();
        let quick = trials.quick_run(&case, manner)?;
        lock(&self.0).program_time += started.elapsed();
        let has_failed = quick.run.failure.is_some_and(|verdict| verdict != Verdict::WA);
        if has_failed && is_legal.is_none() {
            is_legal = self.ask_filter(trials, &case, Duration::MAX)?;
        } else if has_credit && !filters_first {
            is_legal = self.ask_filter(trials, &case, trials.filter_time())?;
        }
        match is_legal {
            Some(false) => Ok(None),
            Some(true) => self.charged(|| trials.compare(case, quick, None)).map(Some),
            None => trials.uncompared(case, quick).map(Some),
        }
    }

    fn ask_filter(&self, trials: &Trials<'_>, case: &Case, time: Duration) -> Result<Option<bool>, Error> {
        let is_legal = self.charged(|| trials.setup.inputs.accepts_within(&case.text, time))?;
        if is_legal == Some(false) {
            self.note_rejected(case);
        }
        Ok(is_legal)
    }

    fn charged<T>(&self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let done = work();
        lock(&self.0).others_time += started.elapsed();
        done
    }

    pub(crate) fn note_rejected(&self, case: &Case) {
        let mut state = lock(&self.0);
        state.most_rejected = state.most_rejected.max(case.values());
    }

    pub(crate) fn most_rejected(&self) -> u64 {
        lock(&self.0).most_rejected
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_sweep_has_each_shape_and_each_edge_once() {
        let spec = judge_testgen::Spec::parse("n: int(1..50), m: int(1..50)\nints(n, 1..10^9)\nints(m, 1..10^9)", &[])
            .unwrap();
        let numbers = sweep_numbers(&spec);
        let made = numbers.iter().map(|number| spec.generate_named(&recipe(&spec, 1, *number)).unwrap());
        let (shapes, sizes): (BTreeSet<&str>, BTreeSet<u64>) =
            made.map(|(input, shape)| (shape, input.values())).unzip();
        assert_eq!(shapes.len(), spec.space().shape_count());
        assert_eq!(numbers.len(), spec.space().shape_count() + spec.space().edge_recipes(1).len());
        assert_eq!(sizes, [4, 53, 102].into());
    }
}
