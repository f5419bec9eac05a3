//! Submissions in, grades out. Part of the `judge` binary, not an offered API.
//!
//! [`Download::read`] sorts a folder or a zip into a class: a grade for each student and problem, which at first holds only
//! what was handed in (`intake`, with the `roster` and the teacher's `overrides`). [`Download::grade`] fills in the results,
//! from the `store` or from a grading service (`grading`), and writes the output folder (`exports`).

mod exports;
mod grading;
mod intake;
mod output;
mod overrides;
mod owner;
mod pipeline;
mod roster;
mod store;
mod table;

pub use intake::read_submission;
use output::Output;
use overrides::Overrides;
use owner::Owner;
pub use pipeline::{Download, Graded, Problems, Request};
pub use roster::ChosenColumns;
use roster::Roster;
use store::Store;
