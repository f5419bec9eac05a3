//! Looks for slow inputs where that is cheap. Only a few inputs of full size fit in a search, but hundreds of middle size
//! do, and one on which time grows with the square of the size stands out among those. It is then made at full size.

use std::sync::Mutex;
use std::time::Duration;

use judge_model::{Error, lock};
use judge_testgen::{Recipe, Space};

use crate::case::{Trial, from_recipe};
use crate::largest::Credit;
use crate::trials::{Manner, Trials};

/// The values in a scout. A pass over all pairs of them takes many times as long as reading them, and a run is still warm.
const SIZE: u64 = 6000;
/// A warm scout stands out if it takes this many times as long as most do.
const STANDS_OUT: u32 = 2;
/// Any scout must also take this much longer, which is beyond noise.
const BEYOND_NOISE: Duration = Duration::from_micros(1500);
/// Of more times than this, every other one is dropped, which keeps their median.
const MOST_TIMES: usize = 1000;
/// What most scouts take is known once there are this many.
const FEWEST: usize = 6;

#[derive(Default)]
pub(crate) struct Scouts {
    credit: Credit,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Those of the warm runs, and those of the cold, in order. The two cannot be compared.
    times: [Vec<Duration>; 2],
    /// Those that have not been made at full size.
    waiting: Vec<Scout>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Measured {
    Warm,
    Cold,
}

struct Scout {
    measured: Measured,
    time: Duration,
    recipe: Recipe,
}

impl State {
    /// The recipe that stands out furthest, if any does.
    fn take_outlier(&mut self) -> Option<Recipe> {
        let excess = |Scout { measured, time, .. }: &Scout| {
            let times = Some(&self.times[*measured as usize]).filter(|times| times.len() >= FEWEST)?;
            let usual = times[times.len() / 2];
            // Starting a program costs the same whatever its input.
            let factor = if *measured == Measured::Cold { 1 } else { STANDS_OUT };
            time.checked_sub(usual * factor + BEYOND_NOISE + usual / 4)
        };
        let (_, at) = self.waiting.iter().enumerate().filter_map(|(at, scout)| Some((excess(scout)?, at))).max()?;
        Some(self.waiting.swap_remove(at).recipe)
    }

    fn note(&mut self, measured: Measured, time: Duration, recipe: Recipe) {
        let times = &mut self.times[measured as usize];
        times.insert(times.partition_point(|other| *other < time), time);
        self.waiting.push(Scout { measured, time, recipe });
        // Only the slowest can ever stand out, and a long search must not grow.
        self.waiting.sort_by_key(|scout| std::cmp::Reverse(scout.time));
        self.waiting.truncate(4 * FEWEST);
        if times.len() > MOST_TIMES {
            *times = times.iter().copied().step_by(2).collect();
        }
    }
}

impl Scouts {
    /// Runs the next scout, or one that stood out at full size. `None` unless it failed or was compared.
    pub(crate) fn try_next(&self, trials: &Trials<'_>, space: &dyn Space, number: u64) -> Result<Option<Trial>, Error> {
        let outlier = lock(&self.state).take_outlier();
        let is_scout = outlier.is_none();
        let twisted = || space.twisted_recipe(trials.options.seed, number as usize);
        let recipe = outlier.unwrap_or_else(twisted);
        let size = if is_scout { space.full_size().min(space.least_size() + SIZE) } else { space.full_size() };
        let Some(case) = from_recipe(space, recipe.scaled_to(size)).filter(|case| !trials.is_withheld(case)) else {
            return Ok(None);
        };
        let trial = self.credit.try_case(trials, case, if is_scout { Manner::Warm } else { Manner::Cold })?;
        if is_scout
            && size < space.full_size()
            && let Some(trial) = &trial
        {
            // A warm run reports no memory.
            let measured = if trial.checked_run.run.memory > 0 { Measured::Cold } else { Measured::Warm };
            lock(&self.state).note(measured, trial.checked_run.run.cpu, recipe);
        }
        Ok(trial.filter(|trial| !trial.is_postponed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_scout_far_slower_than_its_like_is_made_at_full_size() {
        let mut state = State::default();
        let mut outlier_after = |measured: Measured, milliseconds: &[u64]| {
            for time in milliseconds {
                state.note(measured, Duration::from_millis(*time), Recipe::random(0, 0, 0));
            }
            std::iter::from_fn(|| state.take_outlier()).count()
        };
        assert_eq!(outlier_after(Measured::Warm, &[40, 4, 5]), 0);
        assert_eq!(outlier_after(Measured::Warm, &[4, 6, 9, 5]), 1);
        assert_eq!(outlier_after(Measured::Cold, &[60, 62, 70, 61, 66, 64]), 0);
        assert_eq!(outlier_after(Measured::Cold, &[99]), 1);
    }
}
