//! The time that a search has used, and has left.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// A search that was given no limit makes trials for this long, or a little longer if they are slow.
pub(crate) const USUAL_TIME: Duration = Duration::from_secs(10);
pub(crate) const LATEST_TRIAL: Duration = Duration::from_secs(12);
/// By then it has also shrunk and confirmed what it found.
const END: Duration = Duration::from_secs(14);

/// Builds during a search take at most this much of its time. On a busy machine they would leave none for trials.
const CHARGED_BUILDING: Duration = Duration::from_secs(3);

pub(crate) struct Clock {
    started: Instant,
    has_end: bool,
    /// In microseconds: the time spent on builds, and the longest that a trial has taken.
    building: AtomicU64,
    slowest: AtomicU64,
}

impl Clock {
    pub(crate) fn start(has_end: bool) -> Self {
        Self { started: Instant::now(), has_end, building: 0.into(), slowest: 0.into() }
    }

    /// The time that counts towards the search's end.
    pub(crate) fn waited(&self) -> Duration {
        self.elapsed() + Duration::from_micros(self.building.load(Relaxed)).min(CHARGED_BUILDING)
    }

    /// The time since it started, without the builds.
    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed().saturating_sub(Duration::from_micros(self.building.load(Relaxed)))
    }

    pub(crate) fn building<T>(&self, build: impl FnOnce() -> T) -> T {
        let (started, built) = (Instant::now(), build());
        self.building.fetch_add(started.elapsed().as_micros() as u64, Relaxed);
        built
    }

    pub(crate) fn note_trial(&self, time: Duration) {
        self.slowest.fetch_max(time.as_micros() as u64, Relaxed);
    }

    /// What is left once there has been time for this many of the slowest trials.
    pub(crate) fn left_after(&self, trials: u32) -> Duration {
        let reserve = Duration::from_micros(self.slowest.load(Relaxed)) * trials;
        if self.has_end { END.saturating_sub(self.waited() + reserve) } else { Duration::MAX }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_builds_leave_time_for_trials() {
        let building = END;
        let clock = Clock { started: Instant::now() - building, ..Clock::start(true) };
        assert!(clock.left_after(0).is_zero());
        clock.building.store(building.as_micros() as u64, Relaxed);
        assert!((CHARGED_BUILDING..USUAL_TIME).contains(&clock.waited()));
    }
}
