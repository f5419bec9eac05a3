//! A problem as a column of the gradebook.

use judge_model::{ClassProblem, first_sentence};
use judge_problem::{Guess, Policy};

use crate::field::Field;

/// Why a problem's grades cannot be taken at their face.
#[derive(Clone)]
pub(crate) enum Doubt {
    /// So few have work for it that it may not have been set.
    Unconfirmed,
    /// It cannot be read any more, for this reason.
    Gone(String),
}

/// A problem, as far as grades go.
#[derive(Clone)]
pub struct Column {
    pub shown: ClassProblem,
    pub policy: Policy,
    pub(crate) doubt: Option<Doubt>,
    pub(crate) guesses: Vec<Guess>,
}

impl Column {
    pub(crate) fn new(shown: ClassProblem, policy: Policy) -> Self {
        Self { shown, policy, doubt: None, guesses: Vec::new() }
    }

    pub fn has_opened(&self, now: jiff::Timestamp) -> bool {
        self.policy.opens.is_none_or(|opens| opens <= now)
    }

    /// Whether a field is a line of its rubric.
    pub(crate) fn has_line(&self, field: &Field) -> bool {
        matches!(field, Field::Mark(line) if self.policy.rubric.iter().any(|(name, _)| name == line))
    }

    /// If it has gone, what the teacher can do about that.
    pub fn absence(&self) -> Option<String> {
        let Some(Doubt::Gone(why)) = &self.doubt else { return None };
        let name = &self.shown.name;
        let why = first_sentence(why);
        Some(format!(
            "there is work for `{name}`, which cannot be read now ({why}). If it has a new name, give that aliases = [\"{name}\"]. To leave it out, run `judge course drop {name}`"
        ))
    }
}
