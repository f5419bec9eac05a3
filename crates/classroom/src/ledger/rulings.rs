//! What the teacher has said. An entry is never changed: a later one for the same field takes its place.

use jiff::Timestamp;
use judge_model::{Error, LineComment};
use rusqlite::{Params, Row, params};
use serde::{Deserialize, Serialize};

use super::{Attempt, AttemptId, Json, PersonId, Scope, Tables, to_json};
use crate::field::Field;

/// Where a ruling was made. Each origin has its own word on a field, and the gradebook sees whether they agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    Overrides,
    RubricSheet,
    Form,
}

impl Origin {
    fn name(self) -> &'static str {
        match self {
            Self::Overrides => "overrides",
            Self::RubricSheet => "rubric",
            Self::Form => "form",
        }
    }
}

/// The attempt that a ruling was made on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LookedAt {
    pub(crate) attempt: AttemptId,
    pub(crate) code: String,
    /// Whether all that is known is that it was this attempt or one before it.
    pub(crate) or_earlier: bool,
}

impl LookedAt {
    pub(crate) fn of(attempt: &Attempt) -> Self {
        Self { attempt: attempt.id, code: attempt.code.clone(), or_earlier: false }
    }

    /// The same code is the same work, however often it is handed in.
    pub(crate) fn covers(&self, attempt: &Attempt) -> bool {
        attempt.code == self.code || self.or_earlier && attempt.id <= self.attempt
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Details {
    pub(crate) looked_at: Option<LookedAt>,
    /// The problem's full points at the time.
    pub(crate) out_of: Option<f64>,
    /// For one from a sheet: its path from the course's folder, and what its row calls the student.
    pub(crate) sheet: String,
    pub(crate) student: String,
    /// For one from a form: the sheet's value that the teacher was shown, and chose this one over.
    pub(crate) overrules: Option<String>,
    /// For one from a form: who made it.
    pub(crate) by: Option<PersonId>,
}

/// One field of one student's ruling on one problem, as it was typed.
#[derive(Clone, Debug)]
pub struct Entry {
    pub id: i64,
    pub person: PersonId,
    pub problem: String,
    pub field: Field,
    /// An empty one takes back the one before.
    pub value: String,
    pub origin: Origin,
    pub made: Timestamp,
    pub(crate) details: Details,
}

impl Entry {
    pub(crate) fn new(person: PersonId, problem: &str, field: Field, value: &str, origin: Origin) -> Self {
        let made = Timestamp::now();
        Self {
            id: 0,
            person,
            problem: problem.into(),
            field,
            value: value.into(),
            origin,
            made,
            details: Details::default(),
        }
    }

    /// Whether it was made on this attempt's code. `None` stands for nothing having been handed in.
    pub fn holds_for(&self, attempt: Option<&Attempt>) -> bool {
        attempt.is_none_or(|attempt| self.details.looked_at.as_ref().is_some_and(|seen| seen.covers(attempt)))
    }

    /// Whether it was made on just this code.
    pub(crate) fn was_made_on(&self, seen: Option<&LookedAt>) -> bool {
        self.details.looked_at.as_ref().map(|own| &own.code) == seen.map(|seen| &seen.code)
    }

    pub fn author(&self) -> Option<PersonId> {
        self.details.by
    }

    /// The attempt that it was made on.
    pub fn attempt(&self) -> Option<AttemptId> {
        self.details.looked_at.as_ref().map(|seen| seen.attempt)
    }

    /// `None` unless it is one.
    pub fn line_comment(&self) -> Option<LineComment> {
        matches!(self.field, Field::Comment(_)).then(|| serde_json::from_str(&self.value).ok())?
    }

    /// Where it was made, as a message says it.
    pub fn place(&self) -> &str {
        if self.origin == Origin::Form { "the student's page" } else { self.details.sheet.trim_start_matches("../") }
    }
}

fn read(row: &Row<'_>) -> rusqlite::Result<Entry> {
    let origin = row.get_ref(5)?.as_str()?;
    let origin = [Origin::Overrides, Origin::RubricSheet].into_iter().find(|known| known.name() == origin);
    Ok(Entry {
        id: row.get(0)?,
        person: row.get(1)?,
        problem: row.get(2)?,
        field: row.get_ref(3)?.as_str()?.parse().map_err(|_| rusqlite::types::FromSqlError::InvalidType)?,
        value: row.get(4)?,
        origin: origin.unwrap_or(Origin::Form),
        made: Timestamp::from_second(row.get(6)?).unwrap_or_default(),
        details: row.get::<_, Json<_>>(7)?.0,
    })
}

impl Tables<'_> {
    pub(crate) fn add_ruling(&self, entry: &Entry) -> Result<(), Error> {
        let Entry { person, problem, field, value, origin, details, .. } = entry;
        let details = Details { by: details.by.or(self.author), ..details.clone() };
        let values = params![person, problem, field.to_string(), value, origin.name(), to_json(&details)];
        self.run("INSERT INTO rulings VALUES (NULL, ?1, ?2, ?3, ?4, ?5, unixepoch(), ?6)", values)
    }

    /// Takes one back.
    pub(crate) fn retract(&self, entry: &Entry) -> Result<(), Error> {
        let details = Details { by: None, ..entry.details.clone() };
        self.add_ruling(&Entry { value: String::new(), details, ..entry.clone() })
    }

    /// Notes a change to who someone is, or to whose some work is. It is kept among the rulings, under no problem.
    pub(crate) fn note_change_to_person(&self, person: PersonId, what: &str) -> Result<(), Error> {
        self.add_ruling(&Entry::new(person, "", Field::Note, what, Origin::Form))
    }

    fn rulings_where(&self, condition: &str, given: impl Params) -> Result<Vec<Entry>, Error> {
        let latest = format!("SELECT max(id) FROM rulings WHERE {condition} GROUP BY person, problem, field, origin");
        self.rows(
            &format!("SELECT * FROM rulings WHERE id IN ({latest}) AND value != '' AND problem != ''"),
            given,
            read,
        )
    }

    /// Those in force. With one person's come those of their teammates.
    pub(crate) fn rulings(&self, scope: Scope) -> Result<Vec<Entry>, Error> {
        let Scope::One(person) = scope else { return self.rulings_where("1", []) };
        let team = "SELECT other.person FROM owners JOIN owners other USING (attempt) WHERE owners.person = ?1";
        self.rulings_where(&format!("person IN (SELECT ?1 UNION {team})"), [person])
    }

    /// Everyone's that are in force.
    pub(crate) fn extensions(&self) -> Result<Vec<Entry>, Error> {
        self.rulings_where("field = 'extension'", [])
    }

    /// Everyone's that are in force, on the lines of one problem's programs.
    pub fn comments(&self, problem: &str) -> Result<Vec<Entry>, Error> {
        self.rulings_where("problem = ?1 AND field GLOB 'comment:*'", [problem])
    }

    /// Whether a person, or whose some work is, has changed since a ruling.
    pub(crate) fn have_people_changed_since(&self, ruling: i64) -> Result<bool, Error> {
        Ok(self.value::<i64>("SELECT 1 FROM rulings WHERE id > ?1 AND problem = '' LIMIT 1", [ruling])?.is_some())
    }

    /// All that has ever been ruled on someone, the latest first.
    pub fn history_of_rulings(&self, person: PersonId) -> Result<Vec<Entry>, Error> {
        self.rows("SELECT * FROM rulings WHERE person = ?1 ORDER BY id DESC", [person], read)
    }

    /// The numbers of the latest attempt and of the latest ruling.
    pub fn latest_entries(&self) -> Result<(AttemptId, i64), Error> {
        let latest = |table: &str| self.value::<i64>(&format!("SELECT coalesce(max(id), 0) FROM {table}"), []);
        Ok((latest("attempts")?.unwrap_or_default(), latest("rulings")?.unwrap_or_default()))
    }

    /// Each person and problem that has had an attempt or a ruling since [`Self::latest_entries`] gave these.
    pub fn touched_since(&self, (attempt, ruling): (AttemptId, i64)) -> Result<Vec<(PersonId, String)>, Error> {
        let query = "SELECT person, problem FROM attempts JOIN owners ON attempt = id WHERE id > ?1
            UNION SELECT person, problem FROM rulings WHERE id > ?2";
        self.rows(query, [attempt, ruling], |row| row.try_into())
    }

    /// Format 1 did not keep what an override was out of. It is taken to be what the problem has when it is next seen.
    pub(crate) fn fill_in_full_points(&self, problem: &str, full: f64) -> Result<(), Error> {
        let update = "UPDATE rulings SET details = json_set(details, '$.out_of', ?2)
            WHERE problem = ?1 AND field = 'points' AND details ->> 'out_of' IS NULL";
        self.run(update, params![problem, full])
    }
}
