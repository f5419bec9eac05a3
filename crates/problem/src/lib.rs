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

pub use catalog::{Bundle, Catalog, Listing};
pub use checker::{Checker, Convention, JuryProgram};
pub use comparison::{Comparison, KattisFlags};
pub use config::Config;
pub use folder::{read_data, read_folder};
pub use language::{Allowance, LanguageSettings, RuleSettings, Runtime};
pub use problem::{Arguments, Origin, PackageFormat, Problem, Reference, Scripted, Test, Timing};
pub use scoring::{Group, Method, Patterns, Scoring, Tally};
pub use spec_file::SpecFile;
pub use submissions::{Expectation, Submission};
pub use tool::{Code, Tool};
