//! Jobs and their outcomes, and the doing of them. Part of the `judge` binary, not an offered API.
//!
//! A [`Job`] is one source and the tests that it has still to run. A [`Crew`] does jobs, on this
//! machine or on a cluster. Either way a [`Station`] does the work, so there is one path from a
//! source to its [`Outcome`].

mod counterexample;
mod keys;
mod local;
mod station;

use std::collections::BTreeMap;
use std::time::Duration;

use judge_engine::{Error, Source, Suite, Tested, Tier};
use judge_problem::Problem;
use serde::{Deserialize, Serialize};

pub use counterexample::Counterexample;
pub use keys::Keys;
pub use local::{Local, in_slots};
pub use station::Station;

/// A problem with its suite, or the reason why it has none.
pub struct Assignment {
    pub problem: Problem,
    pub suite: Result<Suite, String>,
}

impl Assignment {
    pub fn tests(&self) -> &[judge_problem::Test] {
        self.suite.as_ref().map_or(&[], |suite| &suite.tests)
    }
}

pub struct Job {
    /// A place among the assignments.
    pub assignment: usize,
    pub source: Source,
    pub order: Order,
}

/// What is to be done with a source.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    /// Places in the suite.
    pub tests: Vec<usize>,
    /// Of the other tests, those that it is known to fail.
    pub failed: Vec<usize>,
    /// How long to search for a counterexample if it fails a test, and if it fails none.
    pub search_failing: Option<Duration>,
    pub search_accepted: Option<Duration>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub provenance: Provenance,
    pub tested: Tested,
    /// `None` if no search was made to its end.
    pub searched: Option<Searched>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Searched {
    /// Whether the program had passed every test.
    pub accepted: bool,
    pub found: Option<Counterexample>,
}

/// Where a result was measured.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Provenance {
    pub worker: String,
    pub machine: String,
    pub toolchain: String,
    pub sandbox: Tier,
}

/// A machine that takes jobs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    pub name: String,
    /// Alike for two sites only if their timings are.
    pub machine: String,
    pub sandbox: Tier,
    /// The version for each language that it has.
    pub toolchains: BTreeMap<String, String>,
}

impl Site {
    pub fn provenance(&self, language: &str) -> Provenance {
        let toolchain = self.toolchains.get(language).cloned().unwrap_or_default();
        Provenance { worker: self.name.clone(), machine: self.machine.clone(), toolchain, sandbox: self.sandbox }
    }

    /// Whether a result would come out the same here. One that is `measured` rests on time or memory.
    pub fn would_repeat(&self, provenance: &Provenance, language: &str, measured: bool) -> bool {
        self.toolchains.get(language) == Some(&provenance.toolchain)
            && (!measured || self.machine == provenance.machine)
            // A program outside a box may have read the answers.
            && (provenance.sandbox != Tier::None || self.sandbox == Tier::None)
    }
}

/// Is told of each job's outcome, once, with the job's place in the list.
pub type Receiver<'a> = &'a (dyn Fn(usize, Outcome) -> Result<(), Error> + Sync);

/// Whatever does jobs.
pub trait Crew {
    /// There is at least one.
    fn sites(&self) -> &[Site];

    /// Does every job, and emits a step for each test.
    fn perform(&self, assignments: &[Assignment], jobs: &[Job], receive: Receiver<'_>) -> Result<(), Error>;
}
