//! What `judge grade` is asked to do.

use std::path::Path;

use judge_model::Error;
use judge_problem::Problem;

use crate::importing::Owners;
use crate::remembered::ClassSettings;

/// What a teacher has given. Each field is one of the flags of `judge grade`.
#[derive(Default)]
pub struct Request<'a> {
    pub settings: ClassSettings,
    /// Whether to take none of those from the last run.
    pub forget: bool,
    /// Whose every file is, if they are one person's.
    pub student: Option<&'a str>,
    pub owners: Option<Owners>,
    pub replace: bool,
    pub rejudge: bool,
    /// Whether results say which worker gave them.
    pub name_workers: bool,
}

/// A download, and the problems that it may be about.
pub struct Problems<'a> {
    /// A folder or a zip.
    pub path: &'a Path,
    /// Those that the teacher named. Without any, its problems are those that its files name.
    pub given: Vec<Problem>,
    /// The problem for files that name none.
    pub usual: Option<String>,
    /// Reads a problem that files name.
    pub load: &'a dyn Fn(&str) -> Result<Problem, Error>,
}
