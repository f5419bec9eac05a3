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
    #[serde(skip)]
    pub has_unit_tests: bool,
    #[serde(skip)]
    pub tests: Vec<ShownTest>,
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
