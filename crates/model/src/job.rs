//! What a job of the grading service gives. A cluster sends these values, and a course's ledger stores parts of them.

use serde::{Deserialize, Serialize};

use crate::{CheckOutcome, Counterexample, Excerpt, Fault, Tested, Tier};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobResult {
    pub provenance: Provenance,
    pub tested: Tested,
    /// `None` if no search was made to its end.
    pub searched: Option<Searched>,
    /// The start of what it printed on its first test, if the job asked for that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<Excerpt>,
    /// One for each check that the job asked for, if the source could be built.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<CheckOutcome>,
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

impl JobResult {
    pub fn of_fault(provenance: Provenance, fault: Fault) -> Self {
        Self { provenance, tested: Tested::Fault(fault), searched: None, output: None, checks: Vec::new() }
    }
}
