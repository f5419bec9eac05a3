//! A reference is often a brute force. This learns the sizes above which it cannot answer.

use std::sync::Mutex;

use judge_model::{count, lock};
use judge_testgen::Space;

/// Measures are those of [`Space::measures`].
#[derive(Default)]
pub(crate) struct Ceiling(Mutex<State>);

#[derive(Default)]
struct State {
    /// The most of each measure in any input that was answered.
    handled: Vec<u128>,
    /// An input at or above one of these in every measure is not asked about.
    limits: Vec<Vec<u128>>,
    /// The same for where it has been seen to fail. Its answers up there are not to be trusted.
    failures: Vec<Vec<u128>>,
    lowest: Option<Unanswered>,
    /// The fewest values in any input that went without an answer, and how many did.
    unanswered: Option<u128>,
    passed_over: u64,
    /// For each input on which the two programs differ and the reference's behaviour is undefined, that in words.
    disputes: Vec<String>,
}

/// The smallest input that was not answered.
struct Unanswered {
    measures: Vec<u128>,
    /// In words.
    size: String,
    why: String,
}

/// Where a failure of the reference puts its ceiling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lowering {
    /// For an input that is known to be about the smallest that fails.
    ToTheInput,
    /// Part of the way down to what was answered, so that a few failures find the true limit.
    BelowTheInput,
}

impl State {
    fn note_unanswered(&mut self, measures: &[u128]) {
        self.passed_over += 1;
        self.unanswered = Some(self.unanswered.map_or(measures[0], |fewest| fewest.min(measures[0])));
    }
}

pub(crate) fn dominates(a: &[u128], b: &[u128]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a >= b)
}

impl Ceiling {
    pub(crate) fn note_handled(&self, measures: &[u128]) {
        let handled = &mut lock(&self.0).handled;
        handled.resize(measures.len(), 0);
        for (most, measure) in handled.iter_mut().zip(measures) {
            *most = (*most).max(*measure);
        }
    }

    pub(crate) fn excludes(&self, measures: &[u128]) -> bool {
        let mut state = lock(&self.0);
        let excluded = state.limits.iter().any(|limit| dominates(measures, limit));
        if excluded {
            state.note_unanswered(measures);
        }
        excluded
    }

    /// Every input with fewer values than this was answered.
    pub(crate) fn answered_below(&self) -> u64 {
        lock(&self.0).unanswered.map_or(u64::MAX, |fewest| fewest as u64)
    }

    /// Whether the reference has failed on an input that is no larger than this one.
    pub(crate) fn casts_doubt(&self, measures: &[u128]) -> bool {
        lock(&self.0).failures.iter().any(|failure| dominates(measures, failure))
    }

    /// Blames the numbers that are higher than ever before or, if none is, the sizes.
    pub(crate) fn lower(
        &self,
        space: Option<&dyn Space>,
        measures: &[u128],
        lowering: Lowering,
        size: String,
        why: &str,
    ) {
        let mut state = lock(&self.0);
        let handled = |at: usize| state.handled.get(at).copied().unwrap_or(0);
        let is_size = |at: usize| space.is_some_and(|space| space.is_size_measure(at));
        let all = 0..measures.len();
        let is_new = |at: usize| measures[at] > handled(at);
        let by_value = all.clone().any(|at| at > 0 && !is_size(at) && is_new(at))
            && !all.clone().any(|at| is_size(at) && is_new(at));
        let blamed = |at: usize| match (by_value, all.clone().any(is_size)) {
            (true, _) => at > 0 && is_new(at),
            (false, true) => is_size(at),
            (false, false) => true,
        };
        let failure: Vec<u128> = all.clone().map(|at| if blamed(at) { measures[at] } else { 0 }).collect();
        let lower = |at: usize| match failure[at] {
            measure if lowering == Lowering::ToTheInput || measure == 0 => measure,
            measure if is_new(at) => {
                ((handled(at) as f64 * measure as f64).sqrt() as u128).clamp(handled(at) + 1, measure)
            }
            measure => measure - measure / 4,
        };
        let limit = all.clone().map(lower).collect();
        state.limits.push(limit);
        state.failures.push(failure);
        state.note_unanswered(measures);
        if state.lowest.as_ref().is_none_or(|lowest| measures < &lowest.measures[..]) {
            let why = why.lines().next().unwrap_or_default().into();
            state.lowest = Some(Unanswered { measures: measures.into(), size, why });
        }
    }

    pub(crate) fn handled(&self) -> Vec<u128> {
        lock(&self.0).handled.clone()
    }

    pub(crate) fn note_dispute(&self, words: String) {
        lock(&self.0).disputes.push(words);
    }

    pub(crate) fn disputes(&self) -> Vec<String> {
        lock(&self.0).disputes.clone()
    }

    pub(crate) fn describe(&self) -> Option<String> {
        let state = lock(&self.0);
        let Unanswered { size, why, .. } = state.lowest.as_ref()?;
        let passed_over = count(state.passed_over, "input");
        Some(format!(
            "The reference cannot handle large inputs: it failed on {size} ({}). On {passed_over} of about that size or more, only crashes and limits were looked for. To compare outputs there too, give a reference that can answer them, or a longer --time-limit.",
            why.split(';').next().unwrap_or_default()
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_rules_out_larger_inputs_and_ends_the_proof_below_them() {
        let ceiling = Ceiling::default();
        ceiling.note_handled(&[10]);
        assert_eq!(ceiling.answered_below(), u64::MAX);
        ceiling.lower(None, &[1000], Lowering::BelowTheInput, "n = 1000".into(), "too slow");
        // The limit is put between what was answered and what was not, but only the failure itself casts doubt.
        assert_eq!([10, 99, 100, 2000].map(|size| ceiling.excludes(&[size])), [false, false, true, true]);
        assert_eq!([999, 1000].map(|size| ceiling.casts_doubt(&[size])), [false, true]);
        assert_eq!(ceiling.answered_below(), 100);
    }
}
