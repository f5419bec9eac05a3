//! `judge.toml`, folders of tests and packages, read into one [`Problem`] type. Part of the `judge` binary, not an offered API.

mod assembly;
mod catalog;
mod checker;
mod comparison;
mod config;
mod folder;
mod language;
mod packages;
mod problem;
mod scoring;
mod spec_file;
mod submissions;
mod tool;
mod units;
mod verdict;

pub use catalog::{Bundle, Catalog, Listing};
pub use checker::{Arbiter, Checker, Convention};
pub use comparison::{Comparison, KattisFlags};
pub use config::Config;
pub use folder::{Files, read_data, read_folder};
pub use language::{Allowance, LanguageSettings, RuleSettings, Runtime};
pub use problem::{Arguments, Limits, Origin, PackageFormat, Problem, Reference, Scripted, Test, Timing};
pub use scoring::{Group, Method, Patterns, Scoring, Tally};
pub use spec_file::SpecFile;
pub use submissions::{Expectation, Submission};
pub use tool::{Code, Tool};
pub use units::{Bytes, Time};
pub use verdict::Verdict;

/// Something that the user gave cannot be used. The message names the file, the place and the remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// For scripts: `config`, `spec`, `problem`, `file` and so on.
    pub code: &'static str,
    pub message: String,
}

impl Error {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl From<judge_files::FileError> for Error {
    fn from(error: judge_files::FileError) -> Self {
        Self::new("file", error.to_string())
    }
}
