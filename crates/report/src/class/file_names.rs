//! Names of students and problems as names of files.

use std::collections::HashSet;

use judge_model::{Class, Student};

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
