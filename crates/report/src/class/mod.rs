//! Views of a graded class. One file for each.

mod feedback;
mod gradescope;
mod html;
mod json;
mod junit;
mod mistakes;
mod similar;
mod terminal;

use std::collections::{BTreeMap, HashSet};

use judge_model::{Class, Counterexample, Student};

pub use feedback::{feedback, next_step};
pub use gradescope::gradescope;
pub use html::html;
pub use json::ClassReport;
pub use junit::junit;
pub use similar::similar;
pub use terminal::{class_table, closing, matches_table};

/// Well within what any file system allows, in bytes.
const LONGEST_NAME: usize = 120;

/// A name that is safe as one part of a path, on Windows too.
pub fn file_stem(name: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || " -_.,()".contains(c) { c } else { '_' };
    let stem: String = name.chars().map(safe).collect();
    let stem = stem[..stem.floor_char_boundary(LONGEST_NAME)].trim_matches([' ', '.', '-']);
    if stem.is_empty() { "_".into() } else { stem.into() }
}

/// What each student's files are called. No two are alike, even where letter case is ignored.
pub fn file_stems(class: &Class) -> Vec<String> {
    let mut taken: HashSet<String> = HashSet::new();
    let stem = |student: &Student| {
        let plain = file_stem(&student.name);
        let numbered = (2..).map(|number| format!("{plain} {number}"));
        [plain.clone()].into_iter().chain(numbered).find(|stem| taken.insert(stem.to_lowercase())).unwrap_or_default()
    };
    class.students.iter().map(stem).collect()
}

/// One input, and everyone whom it breaks.
pub struct Breakage<'a> {
    /// A place among the class's problems.
    pub problem: usize,
    pub found: &'a Counterexample,
    /// Places among the class's students.
    pub students: Vec<usize>,
}

impl Breakage<'_> {
    /// Where it goes among the tests to add, without an extension. `None` if it was too long to keep.
    pub fn saved_as(&self, class: &Class) -> Option<String> {
        let folder = file_stem(&class.problems[self.problem].name);
        self.found.input.as_ref().map(|_| {
            format!("tests-to-add/{folder}/stress-{}", &self.found.hash[..self.found.hash.floor_char_boundary(8)])
        })
    }
}

/// The counterexamples to accepted submissions, with the most widely shared first.
pub fn breakages(class: &Class) -> Vec<Breakage<'_>> {
    let mut groups: BTreeMap<(usize, &str), Breakage<'_>> = BTreeMap::new();
    for (at, student) in class.students.iter().enumerate() {
        for (problem, grade) in student.grades.iter().enumerate() {
            if let Some(found) = grade.broken_by() {
                groups
                    .entry((problem, &found.hash))
                    .or_insert(Breakage { problem, found, students: Vec::new() })
                    .students
                    .push(at);
            }
        }
    }
    let mut groups: Vec<Breakage<'_>> = groups.into_values().collect();
    groups.sort_by_key(|group| (std::cmp::Reverse(group.students.len()), group.students[0]));
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_lead_anywhere() {
        assert_eq!(
            ["../a/b", "..", "-rf", "김 철수", "a\nb:c"].map(file_stem),
            ["_a_b", "_", "rf", "김 철수", "a_b_c"]
        );
    }
}
