//! Inputs that break programs which passed every test, and so are tests that the suite lacks.

use std::collections::BTreeMap;

use judge_model::{Class, Counterexample};

use super::file_names::file_stem;

/// Enough of a hash to tell one problem's few inputs apart.
const HASH_DIGITS: usize = 8;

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
        self.found.input.as_ref()?;
        let folder = file_stem(&class.problems[self.problem].name);
        let hash = &self.found.hash;
        Some(format!("tests-to-add/{folder}/stress-{}", &hash[..hash.floor_char_boundary(HASH_DIGITS)]))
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
