//! What work says of itself while it runs. The terminal and the stored results follow this one stream.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use crate::{Cancel, Error, JobResult, TestResult};

/// Tells a job from every other of this process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JobId(u64);

impl JobId {
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug)]
pub struct Event {
    /// `None` for work that is part of no job, such as making a problem's tests.
    pub job: Option<JobId>,
    pub kind: EventKind,
}

#[derive(Debug)]
pub enum EventKind {
    /// Work begins that has this many steps, or an unknown number. Each event about a test is one step.
    Stage {
        label: String,
        steps: Option<usize>,
    },
    /// A test's input or its answer has been made, or it has been timed.
    TestPrepared {
        name: String,
    },
    TestFinished(Box<TestResult>),
    /// The test is not run, because the source did not compile.
    TestSkipped {
        name: String,
    },
    /// What is going on just now, for a person to read.
    Status(String),
    Warning(String),
    /// The last event of every job. A job that was cancelled ends with [`Error::Interrupted`].
    JobEnded(Result<Box<JobResult>, Error>),
}

/// The job that some work belongs to: where its events go, and whether it should stop.
#[derive(Clone)]
pub struct Context {
    pub job: Option<JobId>,
    pub cancel: Cancel,
    listener: Arc<dyn Fn(Event) + Send + Sync>,
}

/// Work that nobody watches or cancels.
impl Default for Context {
    fn default() -> Self {
        Self::new(None, Cancel::default(), drop)
    }
}

impl Context {
    pub fn new(job: Option<JobId>, cancel: Cancel, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { job, cancel, listener: Arc::new(listener) }
    }

    /// With the same job and listener, under another request to stop.
    #[must_use]
    pub fn with_cancel(&self, cancel: Cancel) -> Self {
        Self { cancel, ..self.clone() }
    }

    /// Passes on an event of any job.
    pub fn forward(&self, event: Event) {
        (self.listener)(event);
    }

    pub fn emit(&self, kind: EventKind) {
        self.forward(Event { job: self.job, kind });
    }

    pub fn stage(&self, label: impl Into<String>, steps: Option<usize>) {
        self.emit(EventKind::Stage { label: label.into(), steps });
    }

    pub fn status(&self, status: String) {
        self.emit(EventKind::Status(status));
    }

    pub fn warn(&self, warning: impl Into<String>) {
        self.emit(EventKind::Warning(warning.into()));
    }

    /// Does work that only adds to a result, such as hints. If it fails, or even panics, that costs one warning, which
    /// starts with `what`. The only error is that this context was cancelled.
    pub fn extra<T>(&self, what: &str, work: impl FnOnce() -> Result<T, Error>) -> Result<Option<T>, Error> {
        let why = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)) {
            Ok(Ok(done)) => return Ok(Some(done)),
            // Its own time may be up, and that is no failure.
            Ok(Err(Error::Interrupted)) => return self.cancel.check().map(|()| None),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "the judge has a bug, described above. Please report it".into(),
        };
        self.warn(format!("{what} had to be left out: {}", why.lines().next().unwrap_or_default()));
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn an_extra_that_fails_or_panics_costs_one_line() {
        let warnings = Arc::new(Mutex::new(Vec::new()));
        let heard = Arc::clone(&warnings);
        let context = Context::new(None, Cancel::default(), move |event| {
            if let EventKind::Warning(warning) = event.kind {
                crate::lock(&heard).push(warning);
            }
        });
        let extra = |work: fn() -> Result<u8, Error>| context.extra("the hints for a.py", work);
        assert_eq!(extra(|| Ok(7)).unwrap(), Some(7));
        assert_eq!(extra(|| Err(Error::machine("no room\nat all".into()))).unwrap(), None);
        assert_eq!(extra(|| panic!("on purpose")).unwrap(), None);
        assert_eq!(extra(|| Err(Error::Interrupted)).unwrap(), None);
        let warnings = crate::lock(&warnings).clone();
        assert_eq!(warnings[0], "the hints for a.py had to be left out: no room");
        assert!(warnings.len() == 2 && warnings[1].contains("has a bug"), "{warnings:?}");
        context.cancel.cancel();
        assert!(extra(|| Err(Error::Interrupted)).is_err());
    }
}
