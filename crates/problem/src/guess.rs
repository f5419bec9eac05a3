//! What the judge had to assume of a problem. `run` goes on with a warning, but no grade may rest on it.

use judge_model::Verdict;
use serde::{Deserialize, Serialize};

use crate::Problem;

/// Each has its reason, and how to settle it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Guess {
    /// How the tests earn points.
    Scoring(String),
    /// A test that was meant to count is not there.
    MissingTest(String),
    /// A right program may fail a test.
    Failure(String),
    /// A right program may be too slow for the time limit. The teacher's own limit settles that.
    TimeLimit(String),
    /// An answer file may be empty by mistake. A program that passes every test settles that.
    EmptyAnswer(String),
}

impl Guess {
    /// For a package whose scoring the judge cannot follow.
    pub(crate) fn scoring(why: &str) -> Self {
        Self::Scoring(format!("{why}. Say how it is scored, with `scoring` or groups in judge.toml"))
    }

    pub fn reason(&self) -> &str {
        match self {
            Self::Scoring(why)
            | Self::MissingTest(why)
            | Self::Failure(why)
            | Self::TimeLimit(why)
            | Self::EmptyAnswer(why) => why,
        }
    }

    /// Whether a program with this verdict might have other points if the guess were wrong.
    pub fn bears_on(&self, verdict: Verdict) -> bool {
        match (self, verdict) {
            (_, Verdict::CE | Verdict::JE) => false,
            (Self::Scoring(_) | Self::MissingTest(_), _) => true,
            (Self::Failure(_) | Self::TimeLimit(_) | Self::EmptyAnswer(_), _) => verdict != Verdict::AC,
        }
    }
}

impl Problem {
    /// Goes on with a warning, which is the guess's reason.
    pub(crate) fn assume(&mut self, guess: Guess) {
        self.warnings.push(guess.reason().into());
        self.guesses.push(guess);
    }

    /// The teacher's own, which holds whatever a package says or leaves open.
    pub fn set_time_limit(&mut self, time: std::time::Duration) {
        self.limits.time = time;
        self.timing.inferred = false;
        for test in self.tests.iter_mut().filter(|test| test.arguments.time_limit.is_some()) {
            std::sync::Arc::make_mut(&mut test.arguments).time_limit = None;
        }
        self.guesses.retain(|guess| !matches!(guess, Guess::TimeLimit(_)));
    }

    /// Where all tests have one limit of their own, that is the problem's.
    pub(crate) fn show_common_time_limit(&mut self) {
        let mut limits = self.tests.iter().map(|test| test.arguments.time_limit);
        if let Some(Some(first)) = limits.next()
            && limits.all(|limit| limit == Some(first))
        {
            self.set_time_limit(first);
        }
    }

    pub fn guesses(&self) -> Vec<Guess> {
        let has_only_guessed_tests = self.has_implied_spec() && self.tests.is_empty() && self.generated_tests.is_none();
        let why = "its tests are made from the signature alone, and may be ones that the statement rules out. \
            Give it an input.spec or tests of its own or, if any input will do, set `generated_tests`";
        self.guesses.iter().cloned().chain(has_only_guessed_tests.then(|| Guess::Failure(why.into()))).collect()
    }
}
