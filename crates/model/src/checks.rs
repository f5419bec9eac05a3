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
    /// The check could not be made, through no fault of the program's. This is never stored.
    Unknown(String),
}
