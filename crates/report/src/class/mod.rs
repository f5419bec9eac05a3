//! Views of a graded class. One file for each.

mod breakages;
mod feedback;
mod file_names;
mod gradescope;
mod html;
mod json;
mod junit;
mod mistakes;
mod similar;
mod terminal;

pub use breakages::{Breakage, breakages};
pub use feedback::{feedback, next_step};
pub use file_names::{file_stem, file_stems};
pub use gradescope::gradescope;
pub use html::html;
pub use json::ClassReport;
pub use junit::junit;
pub use similar::similar;
pub use terminal::{class_table, closing, matches_table};
