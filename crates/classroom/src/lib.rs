//! Submissions in, grades out. Part of the `judge` binary, not an offered API.

mod collect;
mod grades;

pub use collect::{Class, Skipped, Submission, collect};
pub use grades::grades_csv;
