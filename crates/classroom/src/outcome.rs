//! What came of judging one program on one edition of a problem.

use std::sync::Arc;

use judge_model::{CheckOutcome, Counterexample, Judged, Verdict};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub judged: Judged,
    /// One for each of the problem's checks. There is none for what could not be built or judged.
    pub(crate) checks: Vec<Option<CheckOutcome>>,
    pub(crate) counterexample: Option<Arc<Counterexample>>,
    /// Whether a search for a counterexample is over, whatever it found.
    #[serde(default)]
    pub(crate) is_searched: bool,
    /// In a summary, which has no tests: the name of the first that it fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_failure: Option<String>,
    /// For an upload, the text files of the program that was found in it, the main one first.
    pub(crate) files: Vec<(String, String)>,
}

impl Outcome {
    /// All that its points depend on, which is a small part.
    pub(crate) fn summary(&self) -> Self {
        let is_fault = self.judged.verdict == Verdict::JE;
        let message =
            if is_fault { self.judged.message.lines().next().unwrap_or_default().into() } else { String::new() };
        let judged =
            Judged { tests: Vec::new(), hints: Vec::new(), groups: Vec::new(), message, ..self.judged.clone() };
        Self {
            judged,
            checks: self.checks.clone(),
            counterexample: None,
            is_searched: self.is_searched,
            first_failure: self
                .judged
                .tests
                .iter()
                .find(|test| test.verdict != Verdict::AC)
                .map(|test| test.name.clone()),
            files: Vec::new(),
        }
    }

    /// Whether judging it again could settle something: the judge failed, or a check could not be trusted.
    pub fn is_open(&self) -> bool {
        let is_open = |check: &Option<CheckOutcome>| check.as_ref().is_none_or(CheckOutcome::is_open);
        match self.judged.verdict {
            Verdict::JE => true,
            Verdict::CE => false,
            _ => self.checks.iter().any(is_open),
        }
    }
}
