//! What passes between a marker and a student, besides the marks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A marker's words on one line of a program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LineComment {
    /// The file, as the program's listing names it.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// What the marker says.
    pub text: String,
    /// What it adds to the grade, or takes if it is negative.
    #[serde(default)]
    pub points: f64,
}

/// A student's latest request that the marking be looked at again.
#[derive(Clone, Debug)]
pub struct SecondLook {
    pub request: String,
    /// `None` while it is open.
    pub reply: Option<String>,
}
