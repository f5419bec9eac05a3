//! One submission's work, as a value.

use std::sync::Arc;
use std::time::Duration;

use judge_engine::{Source, Suite};
use judge_model::{Cancel, Fault, JobId};
use judge_problem::Problem;
use serde::{Deserialize, Serialize};

/// A problem with its suite, or the reason why it has none.
pub struct Assignment {
    pub problem: Problem,
    pub suite: Result<Suite, Fault>,
}

impl Assignment {
    pub fn tests(&self) -> &[judge_problem::Test] {
        self.suite.as_ref().map_or(&[], |suite| &suite.tests)
    }
}

pub struct Job {
    pub id: JobId,
    /// Jobs that share one also share its built checker and reference.
    pub assignment: Arc<Assignment>,
    pub source: Source,
    pub order: Order,
    /// Cancels this job alone. Make it a child of the engine's, so that Ctrl-C cancels it too.
    pub cancel: Cancel,
}

impl Job {
    pub fn new(assignment: &Arc<Assignment>, source: Source, order: Order, cancel: Cancel) -> Self {
        Self { id: JobId::unique(), assignment: Arc::clone(assignment), source, order, cancel }
    }
}

/// What is to be done with a source.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Order {
    /// Places in the suite.
    pub tests: Vec<usize>,
    /// Of the other tests, those that it is known to fail.
    pub failed: Vec<usize>,
    /// How long to search for a counterexample if it fails a test, and if it fails none.
    pub search_failing: Option<Duration>,
    pub search_accepted: Option<Duration>,
    /// Whether to skip the tests after the first that fails.
    #[serde(default)]
    pub fail_fast: bool,
    /// Skips the tests that are left after this long, so that other jobs get a turn. The client asks for them again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<Duration>,
    /// Whether the result is to have the start of what it printed on its first test, on both streams.
    #[serde(default)]
    pub keep_output: bool,
    #[serde(default)]
    pub explaining: Explaining,
    /// These are made on the whole suite.
    #[serde(default)]
    pub checks: Vec<judge_model::CodeCheck>,
}

/// What is added to the counterexample of a source that fails a test.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Explaining {
    pub suspects: bool,
    /// How long to look for a fix.
    pub fix_time: Option<Duration>,
}
