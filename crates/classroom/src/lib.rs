//! Submissions in, grades out. Part of the `judge` binary, not an offered API.
//!
//! [`collect`] reads a download into a [`Class`]: a [`Grade`] for each student and problem, which
//! at first holds only what was handed in. [`Grading`] fills in the results, from the [`Store`] or
//! from a crew. [`Overrides`] have the last word, and [`exports`] write the whole.

mod class;
pub mod exports;
mod grading;
mod intake;
mod output;
mod overrides;
mod roster;
mod store;
mod table;

use class::Owner;
pub use class::{Class, Grade, Platform, RosterColumns, Skipped, Status, Student, Submission, Topic};
pub use grading::{Effort, Grading};
pub use intake::{Intake, collect};
pub use output::Output;
pub use overrides::Overrides;
pub use roster::{ChosenColumns, Roster};
pub use store::Store;
