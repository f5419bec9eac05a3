//! One test of a problem.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_model::{Blob, FileError, Files, Invocation};
use serde::{Deserialize, Serialize};

use crate::expected::Expected;
use crate::tool::Tool;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Origin {
    Sample,
    Stored,
    Generated,
}

/// What a package or a case says of a test besides its files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arguments {
    pub program: Vec<String>,
    pub checker: Vec<String>,
    /// Polygon's `--testset` and `--group`, for a testlib checker that asks for them.
    #[serde(default)]
    pub testlib: Vec<String>,
    /// By the name of a validator, or under the empty name for all.
    pub validators: BTreeMap<String, Vec<String>>,
    /// The points that stand for a full score when a checker gives points. With 0, its points do not count.
    pub full_points: Option<f64>,
    /// Its weight in a group that is scored per test or, where failures are deducted, the part of the score that it costs.
    pub weight: Option<f64>,
    #[serde(default)]
    pub expected: Expected,
    /// What the problem's test framework calls it.
    #[serde(default)]
    pub unit_test: Option<String>,
    /// A line for the shell, which is run in the problem's project with the submission in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// In the place of the problem's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<std::time::Duration>,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    pub origin: Origin,
    pub input: Blob,
    /// `None` until the reference has supplied it.
    pub answer: Option<Blob>,
    /// Whether the answer's file had other line ends or another encoding. An output may then have them too.
    pub answer_was_tidied: bool,
    /// For a generated test, the shape that it was made in, such as `checkerboard`.
    pub shape: Option<String>,
    pub arguments: Arc<Arguments>,
    /// What the working folder holds at the start, and what it must hold at the end.
    pub files: Files,
    pub writes: Files,
}

impl Test {
    pub fn new(name: &str, origin: Origin, input: Blob, answer: Option<Blob>) -> Self {
        Self {
            name: name.into(),
            origin,
            input,
            answer,
            answer_was_tidied: false,
            shape: None,
            arguments: Arc::default(),
            files: Files::new(),
            writes: Files::new(),
        }
    }

    /// How a submission or a reference is run on it.
    pub fn invocation(&self) -> Invocation {
        let Self { input, files, writes, arguments, .. } = self;
        Invocation { files: files.clone(), collect: writes.keys().cloned().collect(), ..Invocation::reading(input) }
            .with_arguments(arguments.program.iter().chain(&arguments.unit_test))
    }

    /// Whether it is an input and an answer, and no more. Only such a test can be searched from, or saved as two files.
    pub fn is_plain(&self) -> bool {
        let Arguments { program, expected, .. } = &*self.arguments;
        program.is_empty() && self.files.is_empty() && self.writes.is_empty() && *expected == Expected::default()
    }

    /// Writes `STEM.in` and, if it has an answer, `STEM.ans`.
    pub fn save(&self, stem: &Path) -> Result<(PathBuf, Option<PathBuf>), FileError> {
        let write = |extension: &str, content: &Blob| {
            let path = stem.with_added_extension(extension);
            judge_files::write_whole(&path, &content.bytes()?).map(|()| path)
        };
        // The answer goes first, so that no input is ever left without one.
        let answer = self.answer.as_ref().map(|answer| write("ans", answer)).transpose()?;
        Ok((write("in", &self.input)?, answer))
    }
}

/// A test whose input a generator has still to print.
#[derive(Clone, Debug)]
pub struct Scripted {
    pub test: Test,
    pub generator: Tool,
    pub arguments: Vec<String>,
}

/// An input for the validators, or with an output a case for the checker, of which a package says what they must answer.
#[derive(Clone, Debug)]
pub struct Probe {
    pub test: Test,
    pub output: Option<Blob>,
    pub is_valid: bool,
    pub may_crash: bool,
}
