//! Checks of a submission's code, which earn points of their own.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CodeCheck {
    /// No leak and no undefined behaviour on any test.
    Sanitizers,
    Warnings,
    /// The command exits with 0. It runs in a box, with the submission's files and these.
    Style {
        command: Vec<String>,
        files: BTreeMap<String, String>,
    },
}

impl CodeCheck {
    /// Its key in `judge.toml`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Sanitizers => "sanitizers",
            Self::Warnings => "warnings",
            Self::Style { .. } => "style",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckOutcome {
    Passed,
    /// What was found, and what its author may be told of it.
    Failed {
        detail: String,
        public: String,
    },
    /// What a style command said against the program, and against a blank file. `None` is a pass.
    ///
    /// A broken command says the same of everything. See [`Self::may_be_broken`].
    Linted {
        complaint: Option<String>,
        of_blank_file: Option<String>,
    },
    /// The check could not be made, through no fault of the program's.
    Unknown(String),
}

impl CheckOutcome {
    /// The words of a style command that refused the program just as it refuses a blank file. Its module may not be
    /// installed; or it may ask for a line that both lack. Only another program, which it treats otherwise, shows which.
    pub fn may_be_broken(&self) -> Option<&str> {
        let Self::Linted { complaint: Some(words), of_blank_file: Some(same) } = self else { return None };
        (words == same && !words.is_empty()).then_some(words)
    }

    /// The words that a style command has for a blank file, if this shows that it does not have them for everything.
    pub fn vouches_for(&self) -> Option<&str> {
        let Self::Linted { complaint, of_blank_file } = self else { return None };
        if complaint == of_blank_file { None } else { of_blank_file.as_deref() }
    }

    /// Whether making the check again could show more.
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Unknown(_)) || self.may_be_broken().is_some()
    }
}
