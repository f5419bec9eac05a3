//! Tells a program's own wall time from the time that the machine kept it waiting.

use std::time::{Duration, Instant};

/// A longer gap between two looks means that the one who looks stood still: it was suspended, or its machine was.
pub(crate) const STALL: Duration = Duration::from_millis(250);

/// What a program was doing when it was looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Activity {
    /// On a core, or in the queue for one.
    Ready,
    /// Stuck behind output that the judge has not read yet.
    Held,
    Asleep,
}

/// Adds up, look by look, how long a program could have run and was not let.
#[derive(Default)]
pub(crate) struct Waiting {
    wall: Duration,
    ready: Duration,
    held: Duration,
}

impl Waiting {
    /// Takes the time since the last look to have been spent as `activity` says. `wall` and `cpu` are totals.
    pub(crate) fn look(&mut self, wall: Duration, cpu: Duration, activity: Activity) -> Duration {
        let interval = wall.saturating_sub(std::mem::replace(&mut self.wall, wall));
        match activity {
            Activity::Ready => self.ready += interval,
            Activity::Asleep if interval <= STALL => {}
            Activity::Held | Activity::Asleep => self.held += interval,
        }
        self.held + self.ready.saturating_sub(cpu)
    }
}

/// The same for the calling thread of the judge, on which a dialogue waits at every turn.
pub(crate) struct OwnWaiting {
    looked: Instant,
    stalled: Duration,
    queued_before: Duration,
    queued: Duration,
    asked: Instant,
}

/// How long this thread has spent in the queue for a core. Zero on a kernel that does not keep count.
fn queued() -> Duration {
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    Duration::from_nanos(figures.split(' ').nth(1).and_then(|waited| waited.parse().ok()).unwrap_or(0))
}

impl OwnWaiting {
    pub(crate) fn start() -> Self {
        let now = Instant::now();
        Self { looked: now, stalled: Duration::ZERO, queued_before: queued(), queued: Duration::ZERO, asked: now }
    }

    /// The total so far. It must be called more often than every [`STALL`].
    pub(crate) fn look(&mut self) -> Duration {
        let now = Instant::now();
        let interval = now - std::mem::replace(&mut self.looked, now);
        if interval > STALL {
            self.stalled += interval;
        }
        if now - self.asked > STALL {
            self.asked = now;
            self.queued = queued().saturating_sub(self.queued_before);
        }
        self.stalled + self.queued
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The waiting after a second of looks, each `step` ms apart, at a program that gets `share` percent of a core.
    fn after_a_second(activity: Activity, step: u64, share: u32) -> u128 {
        let mut waiting = Waiting::default();
        let look = |at: u64| waiting.look(Duration::from_millis(at), Duration::from_millis(at) * share / 100, activity);
        (step..=1000).step_by(step as usize).map(look).last().unwrap().as_millis()
    }

    #[test]
    fn only_time_that_the_program_wanted_counts_as_waiting() {
        assert_eq!(after_a_second(Activity::Ready, 4, 100), 0);
        assert_eq!(after_a_second(Activity::Ready, 4, 10), 900);
        assert_eq!(after_a_second(Activity::Asleep, 4, 0), 0);
        assert_eq!(after_a_second(Activity::Held, 4, 0), 1000);
        assert_eq!(after_a_second(Activity::Asleep, 500, 0), 1000);
    }
}
