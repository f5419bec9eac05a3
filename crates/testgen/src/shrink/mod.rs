//! Makes a failing input smaller: named passes, run until none helps, under one ordering.

mod deleting;
mod lowering;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use crate::space::Space;
use crate::value::{Entry, Input};

/// In values.
const SLOW_TO_REFIT: u64 = 2000;

/// What came of trying a batch of candidates.
pub enum Tried {
    /// This is the first that fails in the same way.
    Fails(usize),
    NoneFails,
    /// The budget is spent.
    Stop,
}

/// Says which inputs still fail.
pub trait Oracle {
    /// How many candidates it likes at a time. The result does not depend on this.
    fn batch(&self) -> usize;
    /// Whether a candidate that fails costs far more than one that does not, as one that runs out of time does.
    fn is_slow_to_fail(&self) -> bool {
        false
    }

    /// Tries candidates, each given with its text. Only the first that fails counts.
    fn first_failing(&mut self, candidates: &[(Input, Vec<u8>)]) -> Tried;
}

pub struct Shrunk {
    pub input: Input,
    /// Whether it ended because no pass helps.
    pub settled: bool,
}

struct Stopped;
type Pass = Result<(), Stopped>;
type NamedPass<'a> = fn(&mut Shrinker<'a>) -> Pass;

struct Shrinker<'a> {
    space: &'a dyn Space,
    oracle: &'a mut dyn Oracle,
    best: Input,
    best_text: Vec<u8>,
    best_weight: (u64, u128),
    /// Hashes of the texts known not to fail.
    passing: HashSet<u64>,
    hasher: RandomState,
    improvements: usize,
}

impl dyn Space + '_ {
    /// Every candidate that the oracle sees is legal, and smaller than the last that failed.
    pub fn shrink(&self, input: Input, oracle: &mut dyn Oracle) -> Shrunk {
        let best_text = self.write(&input);
        let best_weight = input.weight();
        let passing = HashSet::new();
        let hasher = RandomState::new();
        let mut shrinker =
            Shrinker { space: self, oracle, best: input, best_text, best_weight, passing, hasher, improvements: 0 };
        let settled = shrinker.run().is_ok();
        Shrunk { input: shrinker.best, settled }
    }
}

impl<'a> Shrinker<'a> {
    /// Each stage is cheaper or gains more than the next, which is reached only when it is stuck.
    fn run(&mut self) -> Pass {
        let stages: [&[NamedPass<'a>]; 5] = [
            &[Self::cap_all_sizes, Self::isolate_one, Self::delete_large_chunks],
            &[Self::delete_chunks, Self::flatten_chunks],
            &[Self::delete_and_raise_others, Self::delete_from_two],
            &[
                Self::compress_to_ranks,
                Self::lower_together,
                Self::rearrange,
                Self::take_earlier_arms,
                Self::lower_each,
            ],
            &[Self::trade_between_pairs],
        ];
        if self.oracle.is_slow_to_fail() {
            self.flatten_fields()?;
        }
        let mut stage = 0;
        while let Some(passes) = stages.get(stage) {
            let before = self.improvements;
            passes.iter().try_for_each(|pass| pass(self))?;
            stage = if self.improvements > before { 0 } else { stage + 1 };
        }
        Ok(())
    }

    fn tape(&self) -> &[Entry] {
        &self.best.tape
    }

    /// Tries edits of the best input in order, takes the first that still fails, and says which it was.
    fn try_edits<T>(
        &mut self,
        edits: impl IntoIterator<Item = T>,
        apply: impl Fn(&dyn Space, &[Entry], &T) -> Vec<Entry>,
    ) -> Result<Option<T>, Stopped> {
        let mut edits = edits.into_iter().peekable();
        while edits.peek().is_some() {
            let mut batch: Vec<(Input, Vec<u8>)> = Vec::new();
            let mut made: Vec<(T, u64)> = Vec::new();
            while batch.len() < self.oracle.batch()
                && let Some(edit) = edits.next()
            {
                let Some(input) = self.space.refit(&apply(self.space, self.tape(), &edit), self.best.values) else {
                    // The oracle keeps the time, and to refit a large input takes some.
                    if self.best.values > SLOW_TO_REFIT {
                        break;
                    }
                    continue;
                };
                let weight = input.weight();
                if weight > self.best_weight {
                    continue;
                }
                let text = self.space.write(&input);
                let hash = self.hasher.hash_one(&text);
                let smaller = weight < self.best_weight || text < self.best_text;
                if smaller && !self.passing.contains(&hash) && made.iter().all(|(_, other)| *other != hash) {
                    batch.push((input, text));
                    made.push((edit, hash));
                }
            }
            let failing = match self.oracle.first_failing(&batch) {
                Tried::Stop => return Err(Stopped),
                Tried::NoneFails => batch.len(),
                Tried::Fails(at) => at,
            };
            self.passing.extend(made[..failing].iter().map(|(_, hash)| *hash));
            if failing < batch.len() {
                let (input, text) = batch.swap_remove(failing);
                self.best = input;
                self.best_text = text;
                self.best_weight = self.best.weight();
                self.improvements += 1;
                return Ok(Some(made.swap_remove(failing).0));
            }
        }
        Ok(None)
    }
}
