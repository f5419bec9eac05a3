//! `judge.toml`, folders of tests and packages, read into one [`Problem`] type. Part of the `judge` binary, not an offered API.

mod assembly;
mod beside;
mod cases;
mod catalog;
mod checker;
mod comparison;
mod config;
mod expected;
mod folder;
mod guess;
mod implied_spec;
mod interface;
mod packages;
mod policy;
mod problem;
mod provided;
mod scoring;
mod spec_file;
mod submissions;
mod tool;
mod unit_tests;

pub use catalog::{Bundle, Catalog, HandedIn, Listing};
pub use checker::{Checker, Convention, JuryProgram};
pub use comparison::{Comparison, KattisFlags};
pub use config::Config;
pub use expected::{Exit, Expected, Output, Pattern};
pub use folder::{read_data, read_folder};
pub use guess::Guess;
pub use interface::{FileName, Interface};
pub use policy::{
    Amount, Arrival, Attempts, Cost, Due, Extension, LatePolicy, Later, Length, Penalty, Policy, WrittenTime,
    settle_date_order,
};
pub use problem::{Arguments, Origin, PackageFormat, Probe, Problem, Reference, Scripted, Test, Timing};
pub use scoring::{Group, Method, Patterns, Scoring, Tally};
pub use spec_file::SpecFile;
pub use submissions::{Expectation, Submission};
pub use tool::{Code, Tool};
pub use unit_tests::{Framework, UnitTests};
