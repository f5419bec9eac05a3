//! How many requests that change something a visitor may make in any one minute.
//!
//! Each visitor has that many slots, and a request takes one for a minute. A single quota of so many a minute would
//! refill as it was spent, and so let nearly twice as many through in the first minute.

use std::num::NonZeroU32;
use std::time::Duration;

use governor::clock::{Clock, DefaultClock};
use governor::middleware::NoOpMiddleware;
use governor::state::keyed::HashMapStateStore;
use governor::{Quota, RateLimiter};
use judge_classroom::PersonId;

use crate::refusal::Refusal;

/// One every two seconds is more than someone at a keyboard needs, and stops a script in a loop.
const PERSON_RATE: usize = 30;
/// For all who are not signed in together, so it has room for a whole lecture hall to join at once.
const STRANGER_RATE: usize = 600;
/// After this long, every slot is free again.
pub(crate) const RETRY_AFTER: Duration = Duration::from_secs(60);

/// Only the ledger's people have slots of their own, so the size of the course bounds how many are ever kept.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Slot {
    /// `None` for the strangers.
    person: Option<PersonId>,
    number: usize,
}

pub(crate) struct Rates<C: Clock = DefaultClock> {
    slots: RateLimiter<Slot, HashMapStateStore<Slot>, C, NoOpMiddleware<C::Instant>>,
}

impl<C: Clock> Rates<C> {
    pub(crate) fn new(clock: C) -> Self {
        Self { slots: RateLimiter::hashmap_with_clock(Quota::per_minute(NonZeroU32::MIN), clock) }
    }

    /// A request that is refused does not count.
    pub(crate) fn count(&self, person: Option<PersonId>) -> Result<(), Refusal> {
        let most = if person.is_some() { PERSON_RATE } else { STRANGER_RATE };
        if (0..most).any(|number| self.slots.check_key(&Slot { person, number }).is_ok()) {
            return Ok(());
        }
        Err(Refusal::busy(format!("The limit is {most} a minute. Wait a little, and try again.")))
    }
}

#[cfg(test)]
mod tests {
    use governor::clock::FakeRelativeClock;

    use super::*;

    fn admitted(rates: &Rates<FakeRelativeClock>, person: Option<PersonId>, requests: usize) -> usize {
        (0..requests).filter(|_| rates.count(person).is_ok()).count()
    }

    #[test]
    fn no_minute_has_more_than_the_limit() {
        let clock = FakeRelativeClock::default();
        let rates = Rates::new(clock.clone());
        assert_eq!(admitted(&rates, Some(1), 10), 10);
        clock.advance(Duration::from_secs(59));
        assert_eq!(admitted(&rates, Some(1), 100), 20);
        clock.advance(Duration::from_secs(1));
        assert_eq!(admitted(&rates, Some(1), 100), 10);
        clock.advance(RETRY_AFTER);
        assert_eq!(admitted(&rates, Some(1), 100), 30);
    }

    #[test]
    fn each_person_has_a_limit_and_the_strangers_share_one() {
        let rates = Rates::new(FakeRelativeClock::default());
        assert_eq!([Some(1), None, Some(2)].map(|person| admitted(&rates, person, 700)), [30, 600, 30]);
        assert_eq!(rates.slots.len(), 660);
    }
}
