//! Submissions in, grades out. Part of the `judge` binary, not an offered API.
//!
//! [`Download::read`] sorts a folder or a zip into a class: a grade for each student and problem, which at first holds only
//! what was handed in (`intake`, with the `roster` and the teacher's `overrides`). [`Download::grade`] fills in the results,
//! from the `store` or from a grading service (`grading`), applies the `policy`, looks for copies (`similarity`), and writes
//! the output folder (`exports`).
//!
//! A [`Course`] is the same for work that comes in one attempt at a time, as it does to a server.

mod course;
mod exports;
mod grading;
mod intake;
mod output;
mod overrides;
mod owner;
mod pipeline;
mod policy;
mod remembered;
mod roster;
mod similarity;
mod store;
mod table;
mod work;

pub use course::{Attempt, Classroom, Course, Outcome, Progress, Record, Ruling, Upload};
pub use exports::{WriteFile, csv};
pub use intake::read_submission;
use output::Output;
use overrides::Overrides;
use owner::Owner;
pub use pipeline::{Download, Graded, Problems, Request, compare};
pub use remembered::ClassSettings;
pub use roster::ChosenColumns;
use roster::Roster;
pub use similarity::THRESHOLD;
use store::Store;
