//! Results as plain values. Their serialised form is what `--json` prints.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{CompileError, Excerpt, Fault, LimitsInForce, Mismatch, Tier, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hint {
    pub code: String,
    pub text: String,
    /// What may be said instead to someone who must not see the input. Nothing in it is of the program's choosing.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub public_text: String,
}

/// One test, run and checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// Whether it came near a limit beside other runs or on a busy machine, and was run again alone.
    #[serde(default)]
    pub borderline: bool,
    /// The part of its points that it earns, where a checker gives points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// The failure in words, or what a custom checker said.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// The start of a wrong output.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// The talk with an interactor. This, `input`, `mismatch`, `stderr` and `hints` are given for the first test that
    /// has each verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<Excerpt>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Box<Mismatch>>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<Hint>,
}

impl TestResult {
    pub(crate) fn drop_evidence(&mut self) {
        self.transcript = None;
        self.input = None;
        self.mismatch = None;
        self.stderr.clear();
        self.hints.clear();
    }

    /// Drops the excerpts and hints of all but the first test with each verdict.
    pub fn keep_first_evidence(results: &mut [Self]) {
        let mut shown: Vec<Verdict> = Vec::new();
        for result in results {
            if shown.contains(&result.verdict) {
                result.drop_evidence();
            } else {
                shown.push(result.verdict);
            }
        }
    }
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// One submission, judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Judged {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    pub file: String,
    pub problem: String,
    /// `None` for a file that is no program.
    pub language: Option<String>,
    pub verdict: Verdict,
    /// From 0 to 100; `None` for `JE`.
    pub score: Option<f64>,
    /// The score on the problem's own scale.
    pub points: Option<f64>,
    pub max_points: f64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupScore>,
    pub sandbox: Tier,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
    pub rules: String,
    /// The problem's interactor or checker, unless tokens are compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checker: Option<String>,
    pub limits: LimitsInForce,
    /// The compiler's message for `CE`, and what went wrong for `JE`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    pub hints: Vec<Hint>,
    pub tests: Vec<TestResult>,
}

impl Judged {
    pub fn passed(&self) -> usize {
        self.tests.iter().filter(|test| test.verdict == Verdict::AC).count()
    }

    /// The most CPU time, in milliseconds, and the most memory, in bytes, that any test took.
    pub fn peaks(&self) -> (f64, u64) {
        let cpu = self.tests.iter().map(|test| test.cpu_ms).fold(0.0, f64::max);
        (cpu, self.tests.iter().map(|test| test.memory_kib << 10).max().unwrap_or(0))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GroupScore {
    pub name: String,
    pub points: f64,
    pub max_points: f64,
    pub passed: usize,
    pub tests: usize,
    /// A group that this one requires, and that was not passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<String>,
}

/// To the two decimal places that a gradebook shows.
pub fn rounded(points: f64) -> f64 {
    // Adding zero turns the negative zero of an empty sum into a plain one.
    (points * 100.0).round() / 100.0 + 0.0
}

/// A share from 0 to 1 as a score, rounded as points are. Only a full one shows as 100.
pub fn percent(share: f64) -> f64 {
    if share > 1.0 - 1e-10 { 100.0 } else { rounded(100.0 * share).min(99.99) }
}

/// What came of a submission.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Tested {
    /// A result for each test, in order.
    Ran(Vec<TestResult>),
    /// `CE`, with the compiler's message.
    Rejected(CompileError),
    /// `JE`, with the reason.
    Fault(Fault),
}
