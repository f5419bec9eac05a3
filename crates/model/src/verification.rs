//! What `verify` finds. The serialised form is what `--json` prints.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Error, LimitsInForce, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Passed,
    Warning,
    Failed,
}

#[derive(Serialize, JsonSchema)]
pub struct Check {
    pub check: &'static str,
    pub status: Standing,
    pub message: String,
    /// One for each thing that is amiss.
    pub details: Vec<String>,
}

impl Check {
    pub fn new(check: &'static str, status: Standing, message: impl Into<String>) -> Self {
        Self { check, status, message: message.into(), details: Vec::new() }
    }

    /// Passed with the first message if there are no details, and otherwise `amiss` with the second.
    pub fn of(check: &'static str, details: Vec<String>, amiss: Standing, [good, bad]: [String; 2]) -> Self {
        if details.is_empty() {
            Self::new(check, Standing::Passed, good)
        } else {
            Self { details, ..Self::new(check, amiss, bad) }
        }
    }

    /// A program of the problem's that breaks fails the check, rather than the command.
    pub fn unless_broken(check: &'static str, result: Result<Self, Error>) -> Result<Self, Error> {
        match result {
            Err(Error::Fault(why)) => {
                Ok(Self { details: vec![why.message], ..Self::new(check, Standing::Failed, "cannot be checked") })
            }
            other => other,
        }
    }
}

/// One problem, checked.
#[derive(Serialize, JsonSchema)]
pub struct Verification {
    /// Its name.
    pub problem: String,
    /// Whether no check failed.
    pub passed: bool,
    /// How many it has.
    pub tests: usize,
    pub limits: LimitsInForce,
    pub checks: Vec<Check>,
    pub submissions: Vec<TriedSubmission>,
    /// The least round limit that keeps the margins.
    pub proposed_time_limit_ms: Option<u64>,
    /// The tests that `--strengthen` added.
    pub added: Vec<Added>,
    /// Only with `--mutants`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutants: Option<Mutation>,
}

/// How many small edits of a right program the tests stop.
#[derive(Serialize, JsonSchema)]
pub struct Mutation {
    /// The program that was edited.
    pub file: String,
    pub stopped: usize,
    /// Those that pass every test, though a search shows them to be wrong.
    pub survivors: Vec<Survivor>,
    /// Those that the search could not tell from the program. They do not count.
    pub alike: usize,
    /// From 0 to 1. `None` without any mutant that counts.
    pub share: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Survivor {
    pub line: usize,
    /// The line as it was edited.
    pub code: String,
    /// What it gets on the input that was found, and that input in words.
    pub verdict: Verdict,
    pub size: String,
}

/// One of a problem's own submissions, and what came of it.
#[derive(Serialize, JsonSchema)]
pub struct TriedSubmission {
    pub file: String,
    /// Its folder or tag.
    pub expected: String,
    /// `None` if it was not judged.
    pub verdict: Option<Verdict>,
    pub status: Standing,
    /// Why it was not judged, or how it falls short.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
    pub points: Option<f64>,
    /// On its slowest test.
    pub cpu_ms: f64,
    pub caught_by: Vec<String>,
    pub tests_run: usize,
    pub groups: Vec<GroupVerdict>,
}

#[derive(Serialize, JsonSchema)]
pub struct GroupVerdict {
    pub name: String,
    /// That of its first failing test. `None` if judging stopped before any.
    pub verdict: Option<Verdict>,
    /// What `judge.toml` says that it should be.
    pub expected: Option<String>,
    pub is_as_expected: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Added {
    pub input: String,
    /// The submission that it was found for.
    pub against: String,
    pub verdict: Verdict,
    /// "a 2×3 map", or the like.
    pub size: String,
}
