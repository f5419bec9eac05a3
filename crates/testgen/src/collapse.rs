//! Notices a condition that holds so seldom that generated inputs come out small, or all alike.

use std::collections::HashSet;

use crate::model::Spec;
use crate::recipe::{Recipe, Sizing};
use crate::{Span, SpecError};

/// Large enough to tell, and quick.
const BUDGET: u64 = 3000;
/// How many large and small inputs are made. More would be surer, and slow down every check of a spec.
const LARGE_TRIES: u64 = 4;
const SMALL_TRIES: u64 = 24;

impl Spec {
    /// A warning about the condition that fails most often, if inputs suffer for it.
    pub fn collapse(&self) -> Option<SpecError> {
        let wanted = (self.full_size() / 2).min(BUDGET + self.least_size());
        let mut failures = Vec::<Span>::new();
        let mut largest = 0;
        for number in 0..LARGE_TRIES {
            let recipe = Recipe { sizing: Sizing::Largest, ..Recipe::random(0, number, wanted) };
            largest = largest.max(self.generate_noting(&recipe, &mut failures).map_or(0, |(input, _)| input.values));
            // With no failure, it is the spec's own bounds that keep it small.
            if failures.is_empty() || self.least_size() > BUDGET {
                return None;
            }
        }
        let small = |number| {
            self.generate(&Recipe::random(0, number, self.least_size() + 30)).ok().map(|input| self.write(&input))
        };
        let harm = if largest * 4 < wanted && wanted > 60 {
            format!("inputs have about {largest} values where {wanted} were asked for")
        } else {
            let different = HashSet::<Vec<u8>>::from_iter((0..SMALL_TRIES).filter_map(small)).len();
            // The spec itself may allow no more.
            if different >= 4 || self.enumerate().nth(8).is_none() {
                return None;
            }
            format!("{SMALL_TRIES} inputs had only {different} different ones")
        };
        failures.sort_by_key(|span| (span.start, span.end));
        let worst = failures.chunk_by(|span, next| span == next).max_by_key(|run| run.len())?;
        let advice = "Say it by a range, a kind or a count on one grid or sequence, so that it is met by construction";
        Some(SpecError::new(&worst[0], format!("this seldom holds by chance, so {harm}. {advice}")))
    }
}
