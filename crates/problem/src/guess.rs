//! What the judge had to assume of a problem. `run` goes on with a warning, but no grade may rest on it.

use judge_model::Verdict;

use crate::Problem;

/// Each has its reason, and how to settle it.
#[derive(Clone)]
pub enum Guess {
    /// How the tests earn points.
    Scoring(String),
    /// A right program may fail a test.
    Failure(String),
}

impl Guess {
    /// For a package whose scoring the judge cannot follow.
    pub(crate) fn scoring(why: &str) -> Self {
        Self::Scoring(format!("{why}. Say how it is scored, with `scoring` or groups in judge.toml"))
    }

    /// `None` if a program with this verdict has its points either way.
    pub fn reason_for(&self, verdict: Verdict) -> Option<&str> {
        match (self, verdict) {
            (_, Verdict::CE | Verdict::JE) | (Self::Failure(_), Verdict::AC) => None,
            (Self::Scoring(why) | Self::Failure(why), _) => Some(why),
        }
    }
}

impl Problem {
    pub fn guesses(&self) -> Vec<Guess> {
        let has_only_guessed_tests = self.has_implied_spec() && self.tests.is_empty() && self.generated_tests.is_none();
        let why = "its tests are made from the signature alone, and may be ones that the statement rules out. \
            Give it an input.spec or tests of its own or, if any input will do, set `generated_tests`";
        self.guesses.iter().cloned().chain(has_only_guessed_tests.then(|| Guess::Failure(why.into()))).collect()
    }
}
