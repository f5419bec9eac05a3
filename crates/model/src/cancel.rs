//! Asking work to stop.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::Error;

/// A request to stop, which work looks at between its steps. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    parent: Option<Arc<Cancel>>,
    deadline: Option<Instant>,
}

/// Cancelled once the flag is set, as a signal handler does.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self { flag, ..Self::default() }
    }
}

impl Cancel {
    /// For a part of the work. It is cancelled along with this one, and can also be cancelled alone.
    #[must_use]
    pub fn child(&self) -> Self {
        Self { parent: Some(Arc::new(self.clone())), ..Self::default() }
    }

    /// A child that also cancels itself, this long from now.
    #[must_use]
    pub fn child_for(&self, time: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(time), ..self.child() }
    }

    pub fn cancel(&self) {
        self.flag.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.parent.as_ref().is_some_and(|parent| parent.is_cancelled())
    }

    /// Fails with [`Error::Interrupted`] once it is cancelled.
    pub fn check(&self) -> Result<(), Error> {
        if self.is_cancelled() { Err(Error::Interrupted) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_reaches_down_and_never_up_or_sideways() {
        let all = Cancel::default();
        let one = all.child();
        let other = all.child();
        one.cancel();
        assert_eq!([&all, &one, &other].map(Cancel::is_cancelled), [false, true, false]);
        assert!(all.child_for(Duration::ZERO).is_cancelled() && !all.child_for(Duration::MAX).is_cancelled());
        all.cancel();
        assert!(other.child().is_cancelled());
    }
}
