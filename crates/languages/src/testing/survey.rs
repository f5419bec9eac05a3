//! What a framework says of the teacher's tests, before any submission is seen.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Survey {
    /// Which of its language's frameworks they are for.
    pub framework: String,
    /// In the order in which they are run.
    pub tests: Vec<ListedTest>,
    /// Why they could not be listed.
    pub failure: Option<String>,
    /// What the tests ask for and nothing provides, as paths without an extension. Each is either a file that students
    /// are to write, or a package that is not installed.
    pub wanted: Vec<String>,
    /// The names of installed modules that the tests use. A stray file must not stand in for one.
    pub reserved: Vec<String>,
    /// Whether the tests have been seen to build as they are. If so, only a submission can keep them from it.
    pub has_built: bool,
    /// Whether a reference has provided all that is `wanted`, and has settled which tests are skipped.
    pub has_reference: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListedTest {
    /// What its harness calls it.
    pub id: String,
    /// For people. Its parts have `/` between them.
    pub name: String,
    /// Only tests of one group can share a process.
    pub group: String,
    pub places: Vec<TestPlace>,
    /// Whether the teacher skips it.
    pub is_skipped: bool,
    pub weight: Option<f64>,
    /// Whether students may see it, if anything says.
    pub is_visible: Option<bool>,
}

/// Where a test is written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestPlace {
    pub file: String,
    /// From 1, or 0 if it is not known.
    pub line: usize,
}

impl Survey {
    pub(crate) fn failed(why: String) -> Self {
        Self { failure: Some(why), ..Self::default() }
    }

    pub fn counted(&self) -> impl Iterator<Item = &ListedTest> {
        self.tests.iter().filter(|test| !test.is_skipped)
    }

    /// Without repeats.
    pub(crate) fn groups(&self) -> Vec<&str> {
        let mut groups: Vec<&str> = self.counted().map(|test| test.group.as_str()).collect();
        groups.sort_unstable();
        groups.dedup();
        groups
    }
}

impl ListedTest {
    pub fn is_hidden(&self) -> bool {
        self.is_visible != Some(true)
    }
}
