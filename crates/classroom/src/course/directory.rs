//! What students are called in a gradebook, and whom a name in a sheet means.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use judge_model::{Student, nearest, plain};

use super::Course;
use crate::book::Book;
use crate::ledger::{Enrolment, People, PersonId};

/// Gives namesakes their numbers, so that no two rows look alike.
pub(super) fn names_apart(students: &mut [Student], people: &People) {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for student in students.iter() {
        *counts.entry(student.name.to_lowercase()).or_default() += 1;
    }
    let mut taken: BTreeSet<String> =
        counts.iter().filter(|(_, count)| **count == 1).map(|(name, _)| name.clone()).collect();
    for student in students.iter_mut().filter(|student| counts[&student.name.to_lowercase()] > 1) {
        let is_unplaced = people.get(student.person).is_some_and(|person| person.enrolment == Enrolment::Unplaced);
        let mark = match &student.id {
            id if !(student.stranger && is_unplaced) => id.clone(),
            Some(id) => Some(format!("unplaced {id}")),
            None => Some("unplaced".into()),
        };
        let marks = mark.into_iter().chain((student.person..).map(|number| format!("#{number}")));
        let name =
            marks.map(|mark| format!("{} ({mark})", student.name)).find(|name| taken.insert(name.to_lowercase()));
        student.name = name.unwrap_or_default();
    }
}

pub(crate) struct Directory<'a> {
    course: &'a Course,
    book: &'a Book,
    roll: Vec<Student>,
    /// By each name and id, made plain: those in the gradebook, and those who have been removed or merged.
    present: HashMap<String, BTreeSet<PersonId>>,
    former: HashMap<String, BTreeSet<PersonId>>,
}

impl<'a> Directory<'a> {
    pub(crate) fn new(course: &'a Course, book: &'a Book) -> Self {
        let mut directory =
            Self { course, book, roll: course.roll(book), present: HashMap::new(), former: HashMap::new() };
        for student in &directory.roll {
            let bare = book.people.get(student.person).map(|person| &person.name);
            for text in [&student.name].into_iter().chain(&student.id).chain(bare) {
                directory.present.entry(plain(text)).or_default().insert(student.person);
            }
        }
        for person in book.people.iter() {
            for text in [&person.name].into_iter().chain(&person.roster_id) {
                directory.former.entry(plain(text)).or_default().insert(book.people.survivor(person.id));
            }
        }
        directory
    }

    fn of_rows(&self, rows: Vec<usize>) -> impl Iterator<Item = PersonId> {
        rows.into_iter().map(|row| self.book.people.survivor(self.course.enrolled[row]))
    }

    /// The one student whom a text names.
    pub(crate) fn person(&self, text: &str) -> Result<PersonId, String> {
        let mut found = self.present.get(&plain(text)).cloned().unwrap_or_default();
        found.extend(self.of_rows(self.course.roster.as_ref().map(|roster| roster.called(text)).unwrap_or_default()));
        if found.len() > 1
            && let Some(student) = self.roll.iter().find(|student| student.name == text)
        {
            return Ok(student.person);
        }
        if found.is_empty() && self.members(text).is_empty() {
            found = self.former.get(&plain(text)).cloned().unwrap_or_default();
        }
        match Vec::from_iter(found)[..] {
            [person] => Ok(person),
            [] => {
                let near = nearest(text, self.roll.iter().map(|student| student.name.as_str()));
                let example = near.first().map_or(String::new(), |near| format!(", such as `{near}`"));
                Err(format!("the class has no student `{text}`. Write the name as grades.csv has it{example}"))
            }
            _ => Err(format!("several students are called `{text}`. Write the name as grades.csv has it")),
        }
    }

    fn members(&self, team: &str) -> Vec<PersonId> {
        self.of_rows(self.course.roster.as_ref().map(|roster| roster.members(team)).unwrap_or_default()).collect()
    }

    /// The members of a team: those who handed in for a problem under its name or, failing that, those whom it has now.
    pub(crate) fn team(&self, name: &str, problem: &str) -> Vec<PersonId> {
        let is_theirs = |team: &String| team.to_lowercase() == name.to_lowercase();
        let theirs = self.book.attempts.iter().rfind(|attempt| {
            attempt.problem == problem && attempt.imported.iter().flat_map(|imported| &imported.team).any(is_theirs)
        });
        theirs.map_or_else(|| self.members(name), |attempt| attempt.owners.clone())
    }
}
