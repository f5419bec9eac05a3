//! What was handed in: the files, when, and whose they are.

use std::sync::Arc;

use jiff::Timestamp;
use judge_model::{Blob, Error};
use rusqlite::{Params, Row, params};
use serde::{Deserialize, Serialize};

use super::{Json, PersonId, Tables, to_json};
use crate::Outcome;
use crate::program::Program;

pub type AttemptId = i64;

/// Whose grades are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Everyone,
    One(PersonId),
}

#[derive(Clone)]
pub struct Attempt {
    pub id: AttemptId,
    /// One person, or the members of a team.
    pub owners: Vec<PersonId>,
    /// Which of them handed it in, if it came through the server.
    pub sender: Option<PersonId>,
    pub problem: String,
    /// That of the upload, or the main file's path in its download.
    pub name: String,
    /// When it was handed in, if anything says.
    pub time: Option<Timestamp>,
    /// When it entered the ledger.
    pub received: Timestamp,
    /// That for the problem as it is today. Only the summary, unless the whole was asked for.
    pub outcome: Option<Arc<Outcome>>,
    /// Its [`Program::hash`] and its [`Program::code`].
    pub(crate) program: String,
    pub(crate) code: String,
    /// `None` for one that came through the server.
    pub(crate) imported: Option<Imported>,
}

impl Attempt {
    /// Whether it came through the server.
    pub fn is_upload(&self) -> bool {
        self.imported.is_none()
    }
}

/// What a download says of an attempt, besides its files and its time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Imported {
    /// Where the download lay, from the course's folder; and the [revision](Tables::revision) that brought it.
    pub(crate) download: String,
    pub(crate) batch: i64,
    /// As `--student` named them. The file's path then does not say whose it is.
    pub(crate) student: Option<String>,
    /// The paths of its other files.
    pub(crate) helpers: Vec<String>,
    /// A platform's number that grows with each upload.
    pub(crate) serial: Option<u64>,
    pub(crate) is_marked_late: Option<bool>,
    /// The student's own deadline on the platform, in seconds since 1970.
    pub(crate) extension: Option<i64>,
    /// When the other attempts came that the platform lists, and the download lacks.
    pub(crate) also_tried: Vec<i64>,
    pub(crate) team: Option<String>,
    /// The name on its files, if that may be a team's whose members are not known.
    pub(crate) may_be_shared: Option<String>,
    /// What showed it to be later than the student's other attempts in that download.
    pub(crate) ordered_by: Option<String>,
    /// Why this file was taken for the program, if that was not plain.
    pub(crate) note: Option<String>,
    /// Whether it only stands for files that the judge could not sort out.
    pub(crate) is_placeholder: bool,
    /// Those whom a roster would give it to, and the teacher would not.
    pub(crate) not_for: Vec<PersonId>,
}

pub(crate) struct NewAttempt<'a> {
    /// `None` takes the next.
    pub(crate) id: Option<AttemptId>,
    pub(crate) owners: Vec<PersonId>,
    pub(crate) problem: &'a str,
    pub(crate) name: &'a str,
    pub(crate) program: &'a Program,
    pub(crate) time: Option<Timestamp>,
    pub(crate) received: Timestamp,
    pub(crate) imported: Option<Imported>,
}

impl<'a> NewAttempt<'a> {
    pub(crate) fn uploaded(
        owners: Vec<PersonId>,
        problem: &'a str,
        name: &'a str,
        program: &'a Program,
        time: Timestamp,
    ) -> Self {
        Self { id: None, owners, problem, name, program, time: Some(time), received: time, imported: None }
    }
}

fn read(row: &Row<'_>) -> rusqlite::Result<Attempt> {
    let time = |seconds: i64| Timestamp::from_second(seconds).unwrap_or_default();
    let owner = row.get(1)?;
    Ok(Attempt {
        id: row.get(0)?,
        owners: vec![owner],
        sender: row.get::<_, bool>(9)?.then_some(owner),
        problem: row.get(2)?,
        name: row.get(3)?,
        program: row.get(4)?,
        code: row.get(5)?,
        time: row.get::<_, Option<i64>>(6)?.map(time),
        received: time(row.get(7)?),
        imported: row.get::<_, Json<_>>(8)?.0,
        outcome: None,
    })
}

impl Tables<'_> {
    pub(crate) fn add_attempt(&self, new: &NewAttempt<'_>) -> Result<AttemptId, Error> {
        let hash = new.program.hash()?;
        if self.value::<i64>("SELECT 1 FROM programs WHERE hash = ?1", [&hash])?.is_none() {
            self.run("INSERT INTO programs VALUES (?1, ?2)", [&hash, &to_json(&new.program.form)])?;
            for (path, content) in &new.program.files {
                self.run("INSERT INTO files VALUES (?1, ?2, ?3)", params![hash, path, &*content.bytes()?])?;
            }
        }
        let size: u64 = new.program.files.values().map(Blob::len).sum();
        self.run(
            "INSERT INTO attempts VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 0, ?9)",
            params![
                new.id,
                new.problem,
                new.name,
                hash,
                new.program.code()?,
                size as i64,
                new.time.map(Timestamp::as_second),
                new.received.as_second(),
                new.imported.as_ref().map(to_json),
            ],
        )?;
        let id = self.connection.last_insert_rowid();
        new.owners
            .iter()
            .try_for_each(|owner| self.run("INSERT INTO owners (attempt, person) VALUES (?1, ?2)", [id, *owner]))?;
        Ok(id)
    }

    /// Stores a file that came through the server. The first of its owners has sent it.
    pub(crate) fn add_upload(
        &self,
        owners: &[PersonId],
        problem: &str,
        name: &str,
        content: &[u8],
        time: Timestamp,
    ) -> Result<AttemptId, Error> {
        if self.value::<i64>("SELECT 1 FROM problems WHERE name = ?1", [problem])?.is_none() {
            return Err(Error::machine(format!("`{problem}` was renamed just as an attempt at it came in")));
        }
        let program = Program::upload(name, content.into());
        let id = self.add_attempt(&NewAttempt::uploaded(owners.into(), problem, name, &program, time))?;
        self.run("UPDATE owners SET is_sender = 1 WHERE attempt = ?1 AND person = ?2", [id, owners[0]]).map(|()| id)
    }

    /// It stays in the ledger, and no longer counts for anything. What a download says is corrected in this way.
    pub(crate) fn withdraw(&self, attempt: AttemptId) -> Result<(), Error> {
        self.run("UPDATE attempts SET is_withdrawn = 1 WHERE id = ?1", [attempt])
    }

    pub(crate) fn move_attempts(&self, from: PersonId, to: &[PersonId]) -> Result<(), Error> {
        for person in to {
            self.run(
                "INSERT OR IGNORE INTO owners SELECT attempt, ?2, is_sender FROM owners WHERE person = ?1",
                [from, *person],
            )?;
        }
        self.run("DELETE FROM owners WHERE person = ?1", [from])
    }

    fn attempts_where(&self, condition: &str, given: impl Params) -> Result<Vec<Attempt>, Error> {
        let query = format!(
            "SELECT id, person, problem, name, program, code, time, received, imported, is_sender
            FROM attempts CROSS JOIN owners ON attempt = id WHERE NOT is_withdrawn AND {condition} ORDER BY id"
        );
        let mut attempts = self.rows(&query, given, read)?;
        // A team's has a row for each member.
        attempts.dedup_by(|next, first| {
            let is_same = next.id == first.id;
            if is_same {
                first.owners.append(&mut next.owners);
                first.sender = first.sender.or(next.sender);
            }
            is_same
        });
        Ok(attempts)
    }

    /// In the order in which they entered the ledger. With one person's come those that may turn out to be theirs.
    pub(crate) fn attempts(&self, scope: Scope) -> Result<Vec<Attempt>, Error> {
        let Scope::One(person) = scope else { return self.attempts_where("1", []) };
        let relevant = r#"id IN (
            SELECT attempt FROM owners WHERE person = ?1
            UNION SELECT attempt FROM owners WHERE person IN (SELECT id FROM people WHERE enrolment = '"unplaced"')
            UNION SELECT id FROM attempts WHERE imported ->> 'may_be_shared' IS NOT NULL
        )"#;
        self.attempts_where(relevant, [person])
    }

    /// Those that have entered the ledger since one.
    pub(crate) fn attempts_after(&self, id: AttemptId) -> Result<Vec<Attempt>, Error> {
        self.attempts_where("id > ?1", [id])
    }

    /// Those for which a platform has given an extension.
    pub(crate) fn extended_attempts(&self) -> Result<Vec<Attempt>, Error> {
        self.attempts_where("id IN (SELECT id FROM attempts WHERE imported ->> 'extension' IS NOT NULL)", [])
    }

    pub fn attempt(&self, id: AttemptId) -> Result<Option<Attempt>, Error> {
        Ok(self.attempts_where("id = ?1", [id])?.pop())
    }

    /// The bytes of all that someone has sent to the server.
    pub fn uploaded_bytes(&self, person: PersonId) -> Result<i64, Error> {
        let query =
            "SELECT total(size) FROM owners JOIN attempts ON id = attempt WHERE person = ?1 AND imported IS NULL";
        Ok(self.value::<f64>(query, [person])?.unwrap_or_default() as i64)
    }

    pub(crate) fn program(&self, hash: &str) -> Result<Program, Error> {
        let Some(Json(form)) = self.value("SELECT form FROM programs WHERE hash = ?1", [hash])? else {
            return Err(Error::machine(format!("{} lacks an attempt's files. Restore a backup", self.path.display())));
        };
        let file = |row: &Row<'_>| Ok((row.get(0)?, Blob::from_bytes(row.get::<_, Vec<u8>>(1)?)));
        let files = self.rows("SELECT path, content FROM files WHERE program = ?1", [hash], file)?;
        Ok(Program { form, files: files.into_iter().collect() })
    }

    /// An attempt's files, as they came.
    pub fn files_of(&self, attempt: &Attempt) -> Result<judge_model::Files, Error> {
        Ok(self.program(&attempt.program)?.files)
    }
}
