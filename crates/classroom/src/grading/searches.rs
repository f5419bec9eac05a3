//! The two searches that a program may get: for a small input if it fails a test, and for any input at all if it fails none.

use std::sync::Arc;
use std::time::Duration;

use judge_model::Counterexample;

/// How long to look for counterexamples and fixes. `None` for a search that is not wanted.
#[derive(Clone, Copy, Default)]
pub struct Searching {
    /// For a program that fails a test, and for one that fails none.
    pub failing: Option<Duration>,
    pub accepted: Option<Duration>,
    pub fix_time: Duration,
}

/// One value for each of the two searches.
#[derive(Default)]
pub(super) struct Searches<T> {
    pub(super) failing: T,
    pub(super) accepted: T,
}

/// What is known of one search.
#[derive(Clone, Default)]
pub(super) enum Search {
    #[default]
    NotMade,
    FoundNothing,
    Found(Arc<Counterexample>),
}

impl Search {
    /// One that was made to its end.
    pub(super) fn ended_with(found: Option<Arc<Counterexample>>) -> Self {
        found.map_or(Self::FoundNothing, Self::Found)
    }

    pub(super) fn is_made(&self) -> bool {
        !matches!(self, Self::NotMade)
    }

    pub(super) fn found(&self) -> Option<&Arc<Counterexample>> {
        if let Self::Found(found) = self { Some(found) } else { None }
    }
}
