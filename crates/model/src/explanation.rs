//! Where a failure's fault may lie, and an edit that mends it. The serialised form is what `--json` prints.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A line that there is evidence against.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Suspect {
    pub file: String,
    pub line: usize,
    /// The evidence. It never says what an edit was.
    pub why: String,
    /// The line's text.
    pub code: String,
}

/// An edit with which the program passed everything that was tried.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fix {
    /// In the unified format.
    pub diff: String,
    pub line: usize,
    /// Where the whole edited source is.
    pub saved_as: Option<String>,
    /// Those of the fresh search that it survived.
    pub trials: u64,
}

/// How much a student is told. Each level adds to the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Feedback {
    Verdict,
    #[default]
    Counterexample,
    Line,
    Fix,
}
