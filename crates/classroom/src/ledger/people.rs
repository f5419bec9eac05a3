//! The people of a course. Each has a number of the ledger's own, for ever; names and ids are only what they are called.

use std::collections::BTreeMap;

use judge_model::{Error, Platform};
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use super::{Json, Tables, to_json};
use crate::Owner;

pub type PersonId = i64;
/// Whoever runs the server. They have a link, and are none of the people.
pub const TEACHER: PersonId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Enrolment {
    /// A roster has listed them, the teacher has added them, or they have joined.
    Enrolled,
    /// They are known only by the name on some files, and may be any of the others.
    Unplaced,
    /// They are in no gradebook, and their work is kept.
    Removed,
    MergedInto(PersonId),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Student,
    Assistant,
    Teacher,
}

/// How a roster has someone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Listed {
    pub(crate) name: String,
    pub(crate) id: Option<String>,
    /// Every id of theirs, such as an address or a login, in lower case.
    pub(crate) keys: Vec<String>,
    pub(crate) platform: Option<Platform>,
    #[serde(default)]
    pub(crate) role: Role,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    pub id: PersonId,
    pub name: String,
    pub roster_id: Option<String>,
    pub enrolment: Enrolment,
    pub has_link: bool,
    /// As the last roster that had them did. The teacher may have renamed them since.
    pub(crate) listed: Option<Listed>,
    /// What their files have been called in downloads.
    pub(crate) labels: Vec<Owner>,
}

impl Person {
    /// One who is not in the ledger yet, and so has no number.
    pub(crate) fn new(name: &str, roster_id: Option<String>, enrolment: Enrolment) -> Self {
        Self { id: 0, name: name.into(), roster_id, enrolment, has_link: false, listed: None, labels: Vec::new() }
    }

    pub fn is_present(&self) -> bool {
        matches!(self.enrolment, Enrolment::Enrolled | Enrolment::Unplaced)
    }

    /// As the last roster that had them said. Only today's roster gives them its rights.
    pub fn role(&self) -> Role {
        self.listed.as_ref().map(|listed| listed.role).unwrap_or_default()
    }

    /// Whether they belong in a gradebook.
    pub fn is_student(&self) -> bool {
        self.is_present() && self.role() == Role::Student
    }

    /// Whether they came by the teacher's hand or their own, and by no roster.
    pub(crate) fn was_added(&self) -> bool {
        self.enrolment == Enrolment::Enrolled && self.listed.is_none()
    }

    /// Their numbers on platforms, the latest first.
    pub(crate) fn platforms(&self) -> impl Iterator<Item = &Platform> {
        let labelled = self.labels.iter().rev().flat_map(|label| &label.platform);
        self.listed.iter().flat_map(|listed| &listed.platform).chain(labelled)
    }

    /// Unlike Moodle's, it is the same for every assignment, unless the grading is anonymous.
    pub(crate) fn canvas_number(&self) -> Option<&str> {
        let lasting =
            |platform: &&Platform| matches!(platform, Platform::Canvas(number) if !number.starts_with("anon"));
        self.platforms().find(lasting).map(Platform::number)
    }

    /// As a message names them.
    pub fn describe(&self) -> String {
        self.roster_id.as_ref().map_or_else(|| self.name.clone(), |id| format!("{} ({id})", self.name))
    }
}

/// Everyone, with those who were removed or merged.
#[derive(Clone, Default)]
pub struct People(pub(crate) BTreeMap<PersonId, Person>);

impl People {
    pub fn iter(&self) -> impl Iterator<Item = &Person> {
        self.0.values()
    }

    pub fn get(&self, id: PersonId) -> Option<&Person> {
        self.0.get(&id)
    }

    /// As a ruling names whoever made it.
    pub fn name_of_author(&self, author: Option<PersonId>) -> &str {
        author.and_then(|id| self.get(id)).map_or("the teacher", |person| &person.name)
    }

    /// Who someone is now, after any merges.
    pub(crate) fn survivor(&self, id: PersonId) -> PersonId {
        match self.get(id).map(|person| person.enrolment) {
            Some(Enrolment::MergedInto(other)) => self.survivor(other),
            _ => id,
        }
    }
}

const COLUMNS: &str = "id, name, roster_id, enrolment, listed, labels,
    EXISTS (SELECT 1 FROM secrets WHERE person = people.id AND expires IS NULL)";

fn read(row: &Row<'_>) -> rusqlite::Result<Person> {
    Ok(Person {
        id: row.get(0)?,
        name: row.get(1)?,
        roster_id: row.get(2)?,
        enrolment: row.get::<_, Json<_>>(3)?.0,
        listed: row.get::<_, Json<_>>(4)?.0,
        labels: row.get::<_, Json<_>>(5)?.0,
        has_link: row.get(6)?,
    })
}

impl Tables<'_> {
    pub fn people(&self) -> Result<People, Error> {
        let all = self.rows(&format!("SELECT {COLUMNS} FROM people"), [], read)?;
        Ok(People(all.into_iter().map(|person| (person.id, person)).collect()))
    }

    pub fn person(&self, id: PersonId) -> Result<Option<Person>, Error> {
        Ok(self.rows(&format!("SELECT {COLUMNS} FROM people WHERE id = ?1"), [id], read)?.pop())
    }

    /// Stores them, and gives one who is new their number.
    pub(crate) fn keep_person(&self, person: &mut Person) -> Result<(), Error> {
        let Person { id, name, roster_id, enrolment, listed, labels, .. } = &*person;
        let values = params![id, name, roster_id, to_json(enrolment), to_json(listed), to_json(labels)];
        self.run("INSERT OR REPLACE INTO people VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6)", values)?;
        person.id = self.connection.last_insert_rowid();
        Ok(())
    }

    /// Those who have an attempt, a ruling or a link that could go to the wrong person.
    pub(crate) fn people_with_a_stake(&self) -> Result<Vec<PersonId>, Error> {
        let query = "SELECT person FROM owners UNION SELECT person FROM rulings UNION SELECT person FROM secrets";
        self.rows(query, [], |row| row.get(0))
    }
}
