//! A roster's roles and sections.

use judge_model::{UsageError, plain};

use super::Roster;
use crate::ledger::Role;
use crate::table::Row;

/// As `plain` leaves them. Among them are Canvas's, Moodle's and Gradescope's.
const ROLE_NAMES: [(Role, &str); 3] = [
    (Role::Student, "student studentenrollment learner 학생"),
    (Role::Assistant, "assistant ta teachingassistant taenrollment tutor grader marker reader noneditingteacher 조교"),
    (Role::Teacher, "teacher teacherenrollment editingteacher instructor lecturer professor 교수 교사"),
];
/// In an assistant's cell, it stands for every section.
const ALL: [&str; 2] = ["all", "*"];

pub(super) fn role_named(text: &str) -> Option<Role> {
    let text = plain(text);
    ROLE_NAMES.into_iter().find(|(_, names)| names.split(' ').any(|name| name == text)).map(|(role, _)| role)
}

/// The parts of a list, in lower case. Canvas puts `and` between two sections.
fn parts(cell: &str, separators: &[char]) -> Vec<String> {
    let cell = cell.to_lowercase();
    let parts = cell.split(" and ").flat_map(|part| part.split(separators)).chain([cell.as_str()]);
    parts.map(str::trim).filter(|part| !part.is_empty()).map(String::from).collect()
}

impl Roster {
    /// An empty cell is a student's.
    pub(super) fn role_in(&self, row: &Row) -> Result<Role, UsageError> {
        match row.cell(self.columns.role) {
            "" => Ok(Role::Student),
            text => role_named(text).ok_or_else(|| {
                self.table.mistake(row, &format!("`{text}` is no role. Write student, assistant or teacher"))
            }),
        }
    }

    pub(crate) fn section_of(&self, member: usize) -> &str {
        self.people[member].row.cell(self.columns.section)
    }

    /// Whether a student is in one of an assistant's sections. A student who is not on the roster has none.
    pub(crate) fn is_in_charge(&self, assistant: usize, student: Option<usize>) -> bool {
        let theirs = parts(self.section_of(assistant), &[';', ',']);
        // A comma may be part of a section's name, as in `CS 101, Lab A`.
        let students = student.map(|student| parts(self.section_of(student), &[';'])).unwrap_or_default();
        !self.has_sections || theirs.iter().any(|section| ALL.contains(&section.as_str()) || students.contains(section))
    }

    /// Notes whether students have sections, and warns of each assistant who would see nobody.
    pub(super) fn settle_sections(&mut self) {
        let with_role = |role: Role| Vec::from_iter((0..self.people.len()).filter(|at| self.people[*at].role == role));
        let students = with_role(Role::Student);
        let assistants = with_role(Role::Assistant);
        self.has_sections = students.iter().any(|student| !self.section_of(*student).is_empty());
        for assistant in assistants {
            if !students.iter().any(|student| self.is_in_charge(assistant, Some(*student))) {
                let member = &self.people[assistant];
                self.warnings.push(format!(
                    "{}:{}: the assistant {} sees no student. Give them sections, as `A; B`, or `all`",
                    self.table.path.display(),
                    member.row.line,
                    member.name
                ));
            }
        }
    }
}
