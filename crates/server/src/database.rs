//! `submissions.sqlite`: the people, the hashes of their secrets, their attempts and the teacher's rulings.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use jiff::Timestamp;
use judge_classroom::{Attempt, Outcome, Ruling};
use judge_model::{Error, lock};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Row, Transaction, params};
use serde::de::DeserializeOwned;
use serde_json::json;

/// Kept as the database's `user_version`.
const FORMAT: u32 = 1;
/// "jdgs", kept as its `application_id`.
const APPLICATION: u32 = 0x6a64_6773;
/// What is large has tables of its own, so that a gradebook is made without reading it.
const TABLES: &str = "
    CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT NOT NULL, roster_id TEXT);
    CREATE TABLE secrets (hash TEXT PRIMARY KEY, person INTEGER NOT NULL, is_cookie INTEGER NOT NULL);
    CREATE TABLE attempts (
        id INTEGER PRIMARY KEY, person INTEGER NOT NULL, problem TEXT NOT NULL, name TEXT NOT NULL, size INTEGER NOT NULL,
        arrived INTEGER NOT NULL, stage INTEGER NOT NULL, times_judged INTEGER NOT NULL DEFAULT 0, summary TEXT
    );
    CREATE INDEX attempts_by_person ON attempts (person);
    CREATE TABLE uploads (attempt INTEGER PRIMARY KEY, content BLOB NOT NULL);
    CREATE TABLE outcomes (attempt INTEGER PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE rulings (person INTEGER NOT NULL, problem TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (person, problem));
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    INSERT INTO facts VALUES ('instance', json_quote(lower(hex(randomblob(4)))));";
/// Someone who opens their link in more browsers than this is signed out of the first.
const MOST_COOKIES: u32 = 20;

pub(crate) type PersonId = i64;
pub(crate) const TEACHER: PersonId = 0;

#[derive(Clone)]
pub(crate) struct Person {
    pub(crate) id: PersonId,
    pub(crate) name: String,
    pub(crate) roster_id: Option<String>,
}

/// What an attempt still needs, the most urgent first. The numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Verdict = 0,
    Rejudge = 1,
    Search = 2,
    Done = 3,
}

/// An attempt, with the summary of its outcome.
#[derive(Clone)]
pub(crate) struct Stored {
    pub(crate) person: PersonId,
    pub(crate) stage: Stage,
    pub(crate) attempt: Attempt,
}

struct Json<T>(T);

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

impl FromSql for Stage {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let number = value.as_i64()?;
        [Self::Verdict, Self::Rejudge, Self::Search, Self::Done]
            .into_iter()
            .find(|own| *own as i64 == number)
            .ok_or(FromSqlError::OutOfRange(number))
    }
}

/// With two connections, a page does not wait for the disk to take someone's submission.
pub(crate) struct Database {
    path: PathBuf,
    writer: Mutex<Connection>,
    reader: Mutex<Connection>,
    /// Tells this server's cookies and drafts from those of another on the same host.
    pub(crate) instance: String,
}

fn failure(path: &Path, error: &rusqlite::Error) -> Error {
    Error::machine(format!("cannot use {}: {error}. Check the disk, or put a backup in its place", path.display()))
}

fn hash(secret: &str) -> String {
    blake3::hash(secret.as_bytes()).to_string()
}

impl Database {
    pub(crate) fn open(folder: &Path) -> Result<Self, Error> {
        let path = folder.join("submissions.sqlite");
        let connect = || {
            let writer = Connection::open(&path)?;
            writer.execute_batch("PRAGMA synchronous = FULL")?;
            if writer.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))? {
                writer.execute_batch(&format!("PRAGMA journal_mode = WAL; BEGIN; {TABLES} PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}; COMMIT;"))?;
            }
            let [application, format] = ["application_id", "user_version"]
                .map(|name| writer.pragma_query_value(None, name, |row| row.get::<_, u32>(0)));
            Ok((writer, Connection::open(&path)?, application?, format?))
        };
        let (writer, reader, application, format) = connect().map_err(|error| failure(&path, &error))?;
        let refuse =
            |why: String| Err(Error::usage("config", format!("{} {why}, or give another --out", path.display())));
        if application != APPLICATION {
            return refuse("is another program's database. Move it".into());
        }
        if format > FORMAT {
            return refuse(format!(
                "has format {format}, and this judge reads formats up to {FORMAT}. Install a newer judge"
            ));
        }
        // A backup may have been made without the log.
        writer.execute_batch("PRAGMA journal_mode = WAL").map_err(|error| failure(&path, &error))?;
        let database = Self { path, writer: writer.into(), reader: reader.into(), instance: String::new() };
        Ok(Self { instance: database.fact("instance")?.unwrap_or_default(), ..database })
    }

    /// All of it is on the disk when this returns, or none.
    fn write<T>(&self, work: impl FnOnce(&Transaction<'_>) -> rusqlite::Result<T>) -> Result<T, Error> {
        let mut connection = lock(&self.writer);
        let done = connection.transaction().and_then(|transaction| {
            let result = work(&transaction)?;
            transaction.commit().map(|()| result)
        });
        done.map_err(|error| failure(&self.path, &error))
    }

    fn rows<T>(
        &self,
        query: &str,
        given: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, Error> {
        let connection = lock(&self.reader);
        let rows = connection.prepare_cached(query).and_then(|mut query| query.query_map(given, read)?.collect());
        rows.map_err(|error| failure(&self.path, &error))
    }

    fn value<T: FromSql>(&self, query: &str, given: impl Params) -> Result<Option<T>, Error> {
        Ok(self.rows(query, given, |row| row.get(0))?.pop())
    }

    pub(crate) fn fact<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Error> {
        Ok(self.value("SELECT value FROM facts WHERE name = ?1", [name])?.map(|Json(value)| value))
    }

    /// Everyone, or one person.
    pub(crate) fn people(&self, only: Option<PersonId>) -> Result<Vec<Person>, Error> {
        let read = |row: &Row<'_>| Ok(Person { id: row.get(0)?, name: row.get(1)?, roster_id: row.get(2)? });
        self.rows("SELECT id, name, roster_id FROM people WHERE id BETWEEN ?1 AND ?2", range(only), read)
    }

    /// Adds or changes people. Each that comes with a link loses any other, and their cookies.
    pub(crate) fn set_people(&self, people: &[(Person, Option<String>)]) -> Result<(), Error> {
        self.write(|database| {
            for (Person { id, name, roster_id }, link) in people {
                database.execute("INSERT OR REPLACE INTO people VALUES (?1, ?2, ?3)", params![id, name, roster_id])?;
                if let Some(link) = link {
                    database.execute("DELETE FROM secrets WHERE person = ?1", [id])?;
                    database.execute("INSERT INTO secrets VALUES (?1, ?2, 0)", params![hash(link), id])?;
                }
            }
            Ok(())
        })
    }

    /// With `alone`, the person's other links and their cookies end.
    pub(crate) fn add_secret(&self, person: PersonId, secret: &str, is_cookie: bool, alone: bool) -> Result<(), Error> {
        self.write(|database| {
            database.execute("DELETE FROM secrets WHERE person = ?1 AND ?2", params![person, alone])?;
            database.execute("INSERT INTO secrets VALUES (?1, ?2, ?3)", params![hash(secret), person, is_cookie])?;
            let oldest =
                "SELECT rowid FROM secrets WHERE person = ?1 AND is_cookie ORDER BY rowid DESC LIMIT -1 OFFSET ?2";
            database
                .execute(&format!("DELETE FROM secrets WHERE rowid IN ({oldest})"), params![person, MOST_COOKIES])
                .map(drop)
        })
    }

    pub(crate) fn remove_cookie(&self, secret: &str) -> Result<(), Error> {
        self.write(|database| {
            database.execute("DELETE FROM secrets WHERE hash = ?1 AND is_cookie", [hash(secret)]).map(drop)
        })
    }

    pub(crate) fn owner_of(&self, secret: &str, is_cookie: bool) -> Result<Option<PersonId>, Error> {
        self.value("SELECT person FROM secrets WHERE hash = ?1 AND is_cookie = ?2", params![hash(secret), is_cookie])
    }

    /// `allows` is given how many of the person's attempts wait for a verdict, and the bytes of all. It may refuse this one.
    pub(crate) fn add_attempt<E>(
        &self,
        person: PersonId,
        attempt: &Attempt,
        content: &[u8],
        allows: impl FnOnce(i64, i64) -> Result<(), E>,
    ) -> Result<Result<i64, E>, Error> {
        self.write(|database| {
            let query = "SELECT coalesce(sum(stage = 0), 0), coalesce(sum(size), 0) FROM attempts WHERE person = ?1";
            let (waiting, bytes) = database.query_row(query, [person], |row| row.try_into())?;
            if let Err(refusal) = allows(waiting, bytes) {
                return Ok(Err(refusal));
            }
            let values =
                params![person, attempt.problem, attempt.name, content.len() as i64, attempt.arrived.as_second()];
            database.execute(
                "INSERT INTO attempts (person, problem, name, size, arrived, stage) VALUES (?1, ?2, ?3, ?4, ?5, 0)",
                values,
            )?;
            let id = database.last_insert_rowid();
            database.execute("INSERT INTO uploads VALUES (?1, ?2)", params![id, content]).map(|_| Ok(id))
        })
    }

    fn attempts_where(&self, condition: &str, given: impl Params) -> Result<Vec<Stored>, Error> {
        let query = format!(
            "SELECT id, problem, name, arrived, summary, person, stage FROM attempts WHERE {condition} ORDER BY arrived, id"
        );
        self.rows(&query, given, |row| {
            let (arrived, summary) =
                (Timestamp::from_second(row.get(3)?).unwrap_or_default(), row.get::<_, Option<Json<Outcome>>>(4)?);
            let attempt = Attempt {
                id: row.get(0)?,
                problem: row.get(1)?,
                name: row.get(2)?,
                arrived,
                outcome: summary.map(|own| own.0),
            };
            Ok(Stored { attempt, person: row.get(5)?, stage: row.get(6)? })
        })
    }

    /// Everyone's or one person's, the earliest first.
    pub(crate) fn attempts(&self, only: Option<PersonId>) -> Result<Vec<Stored>, Error> {
        self.attempts_where("person BETWEEN ?1 AND ?2", range(only))
    }

    pub(crate) fn attempt(&self, id: i64) -> Result<Option<Stored>, Error> {
        Ok(self.attempts_where("id = ?1", [id])?.pop())
    }

    pub(crate) fn upload(&self, attempt: i64) -> Result<Vec<u8>, Error> {
        Ok(self.value("SELECT content FROM uploads WHERE attempt = ?1", [attempt])?.unwrap_or_default())
    }

    pub(crate) fn outcome(&self, attempt: i64) -> Result<Option<Outcome>, Error> {
        Ok(self.value("SELECT value FROM outcomes WHERE attempt = ?1", [attempt])?.map(|Json(outcome)| outcome))
    }

    /// Moves an attempt from one stage to another. If it has left the first meanwhile, nothing is stored.
    pub(crate) fn advance(&self, attempt: i64, (from, to): (Stage, Stage), outcome: &Outcome) -> Result<(), Error> {
        self.write(|database| {
            let update = "UPDATE attempts SET stage = ?3, summary = ?4, times_judged = times_judged + (stage < 2) WHERE id = ?1 AND stage = ?2 RETURNING id";
            let values = params![attempt, from as i64, to as i64, json!(outcome.summary()).to_string()];
            match database.query_row(update, values, |_| Ok(())).optional()? {
                Some(()) => database.execute("INSERT OR REPLACE INTO outcomes VALUES (?1, ?2)", params![attempt, json!(outcome).to_string()]).map(drop),
                None => Ok(()),
            }
        })
    }

    /// Has some attempts judged again, and notes a fact along with that.
    pub(crate) fn reopen(&self, attempts: &[i64], fact: Option<(&str, serde_json::Value)>) -> Result<(), Error> {
        self.write(|database| {
            for id in attempts {
                database.prepare_cached("UPDATE attempts SET stage = min(stage, 1) WHERE id = ?1")?.execute([id])?;
            }
            fact.into_iter().try_for_each(|(name, value)| {
                database
                    .execute("INSERT OR REPLACE INTO facts VALUES (?1, ?2)", params![name, value.to_string()])
                    .map(drop)
            })
        })
    }

    /// Everyone's or one person's, each with its problem.
    pub(crate) fn rulings(&self, only: Option<PersonId>) -> Result<Vec<(PersonId, String, Ruling)>, Error> {
        let read = |row: &Row<'_>| Ok((row.get(0)?, row.get(1)?, row.get::<_, Json<Ruling>>(2)?.0));
        self.rows("SELECT person, problem, value FROM rulings WHERE person BETWEEN ?1 AND ?2", range(only), read)
    }

    pub(crate) fn set_ruling(&self, person: PersonId, problem: &str, ruling: &Ruling) -> Result<(), Error> {
        self.write(|database| {
            database
                .execute(
                    "INSERT OR REPLACE INTO rulings VALUES (?1, ?2, ?3)",
                    params![person, problem, json!(ruling).to_string()],
                )
                .map(drop)
        })
    }
}

fn range(only: Option<PersonId>) -> [PersonId; 2] {
    only.map_or([0, PersonId::MAX], |id| [id, id])
}
