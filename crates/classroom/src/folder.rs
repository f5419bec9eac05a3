//! The names of the files in a course's folder that the teacher edits or hands out.

pub(crate) const OVERRIDES: &str = "overrides.csv";
pub(crate) const RUBRIC_FOLDER: &str = "rubric";
pub const ACCESS_FILE: &str = "access.csv";
pub const TEACHER_FILE: &str = "teacher-link.txt";

/// The path of a problem's sheet, from the course's folder.
pub(crate) fn rubric_sheet(problem: &str) -> String {
    format!("{RUBRIC_FOLDER}/{}.csv", judge_report::file_stem(problem))
}
