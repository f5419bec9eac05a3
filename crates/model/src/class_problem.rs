//! A problem as a gradebook and a report know it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Excerpt, Feedback};

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct ClassProblem {
    pub name: String,
    pub title: Option<String>,
    pub max_points: f64,
    /// The part of those that the tests earn.
    pub test_points: f64,
    /// The samples come first among its tests.
    pub samples: usize,
    pub feedback: Feedback,
    /// In RFC 3339.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<String>,
    /// Whether it has yet to open. Students are then shown nothing of it.
    #[serde(skip)]
    pub is_unopened: bool,
    #[serde(skip)]
    pub disclosure: Disclosure,
    #[serde(skip)]
    pub has_unit_tests: bool,
    #[serde(skip)]
    pub tests: Vec<ShownTest>,
}

/// What students are shown just now of the hidden tests, their marks and the comments.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Disclosure {
    /// The problem has no `reveal`. They see marks and comments at once, and no hidden test.
    #[default]
    Usual,
    /// They see none of these. The time is when they will, in RFC 3339, unless it is unknown or would tell of another's extension.
    Withheld(Option<String>),
    Revealed,
}

/// A test as the teacher's report shows it.
#[derive(Clone)]
pub struct ShownTest {
    /// The input's length and hash.
    pub size: u64,
    pub hash: String,
    /// The starts of the input and the answer. `None` for a test that nobody fails.
    pub texts: Option<(Excerpt, Option<Excerpt>)>,
}
