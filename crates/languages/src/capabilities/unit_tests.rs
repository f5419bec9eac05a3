//! A language's frameworks for unit tests. Each is started with the path of a report and the name of one test, and writes
//! JUnit XML.

use judge_model::Error;
use judge_syntax::Syntax;

use crate::Kit;

/// Finds the tests among the teacher's files. The error says what is wrong with one of them.
type Discover = fn(&[TestFile<'_>]) -> Result<Discovered, String>;
/// Adds a framework to a program.
type Prepare = fn(&mut Kit) -> Result<(), Error>;

pub struct UnitTesting {
    /// Of the language, for people.
    pub title: &'static str,
    /// Of the files that may hold tests.
    pub extension: &'static str,
    pub discover: Discover,
    pub frameworks: &'static [Framework],
    /// Files that a framework takes from beside the tests without being told.
    pub fixtures: &'static [&'static str],
    /// In a submission, these could change how the tests are run.
    pub forbidden_files: &'static [&'static str],
    /// Takes out of a trace what it quotes of tests other than the one named.
    pub tidy_trace: Option<fn(trace: &str, test: &str) -> String>,
    /// The words for a failure, where a report's message has none of use.
    pub cause: Option<FindCause>,
}

type FindCause = for<'a> fn(message: Option<&str>, trace: &'a str) -> Option<&'a str>;

impl UnitTesting {
    pub fn framework(&self, id: &str) -> Option<&'static Framework> {
        self.frameworks.iter().find(|framework| framework.id == id)
    }
}

pub struct Framework {
    /// As a cluster's messages have it.
    pub id: &'static str,
    pub title: &'static str,
    /// `None` for one that a [start script](crate::Modules::add_start) runs, among the submission's files.
    pub prepare: Option<Prepare>,
    /// For one that may be missing, how to install it. Started without a test, it must then fail.
    pub install: Option<&'static str>,
}

pub struct TestFile<'a> {
    pub path: &'a str,
    pub syntax: Syntax<'a>,
}

impl TestFile<'_> {
    pub(crate) fn unreadable(&self, why: judge_syntax::Unreadable) -> String {
        format!("{} {why}. Split it", self.path)
    }
}

pub struct Discovered {
    pub framework: &'static Framework,
    pub tests: Vec<FoundTest>,
}

pub struct FoundTest {
    /// For people.
    pub name: String,
    /// What its framework calls it.
    pub id: String,
}
