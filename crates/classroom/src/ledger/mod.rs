//! `submissions.sqlite`, the ledger: all that is known of one course, whether it came in a download or through the server.
//!
//! It holds facts, and no grade. Attempts are never changed, rulings are only added to, and an outcome lies under the key
//! of all that it depends on. Each file here has the queries of one kind of fact, as methods of [`Tables`].

mod attempts;
mod backup;
mod locks;
mod migrations;
mod people;
mod problems;
mod results;
mod rulings;
mod secrets;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use judge_model::{Context, Error, lock};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, ErrorCode, Params, Row, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::attempts::{Attempt, AttemptId, Scope};
pub(crate) use self::attempts::{Imported, NewAttempt};
pub use self::backup::{back_up, restore};
use self::locks::Locks;
pub use self::locks::Opener;
pub(crate) use self::people::Listed;
pub use self::people::{Enrolment, People, Person, PersonId, Role, TEACHER};
pub(crate) use self::problems::StoredProblem;
pub(crate) use self::results::Item;
pub(crate) use self::rulings::{Details, LookedAt};
pub use self::rulings::{Entry, Origin};
pub use self::secrets::Secret;

/// How long to wait for another process that is writing, as when a class is imported beside a server.
const PATIENCE: Duration = Duration::from_secs(60);
/// About as many as the ledger has, so that a server seldom prepares one twice.
const CACHED_STATEMENTS: usize = 64;

pub struct Ledger {
    path: PathBuf,
    writer: Mutex<Connection>,
    /// Those that are idle. With readers of its own, a page does not wait for the disk to take someone's attempt.
    /// `None` while no other connection may exist.
    readers: Option<Mutex<Vec<Connection>>>,
    _locks: Locks,
}

/// The ledger within one transaction.
pub struct Tables<'a> {
    connection: &'a Connection,
    path: &'a Path,
    /// Who makes the rulings that are added.
    author: Option<PersonId>,
}

/// Reads a column that holds JSON.
struct Json<T>(T);

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str_or_null()?.unwrap_or("null")).map(Self).map_err(FromSqlError::other)
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data, whose maps have text for keys")
}

fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
        || matches!(
            error,
            rusqlite::Error::Utf8Error(..)
                | rusqlite::Error::InvalidColumnType(..)
                | rusqlite::Error::FromSqlConversionFailure(..)
        )
}

fn failure(path: &Path, error: &rusqlite::Error) -> Error {
    let path = path.display();
    if is_damage(error) {
        let remedy = "Put a backup in its place with `judge restore`, or move it away and grade the downloads again";
        return Error::usage("file", format!("{path} is damaged ({error}). {remedy}"));
    }
    let remedy = "Close whatever has it open, and check the disk and the shell's `ulimit -f`";
    Error::machine(format!("cannot use {path}: {error}. {remedy}"))
}

fn connect(path: &Path) -> Result<Connection, Error> {
    let connection = Connection::open(path).map_err(|error| failure(path, &error))?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    connection.busy_timeout(PATIENCE).map_err(|error| failure(path, &error))?;
    Ok(connection)
}

impl Ledger {
    pub const FILE: &str = "submissions.sqlite";

    /// Whether a folder has a ledger, or what becomes one when it is opened.
    pub fn is_in(folder: &Path) -> bool {
        [Self::FILE, migrations::OLD_RESULTS].iter().any(|file| folder.join(file).is_file())
    }

    /// Makes it if there is none, and brings an old one up to date. It waits for any other command in the folder.
    pub fn open(folder: &Path, opener: Opener, context: &Context) -> Result<Self, Error> {
        let mut locks = Locks::take(folder, opener, context)?;
        let path = folder.join(Self::FILE);
        let mut writer = connect(&path)?;
        if !locks.is_served {
            // The log then needs no shared memory, and so works on a network drive.
            writer.pragma_update(None, "locking_mode", "EXCLUSIVE").map_err(|error| failure(&path, &error))?;
        }
        migrations::bring_up_to_date(&mut writer, &path)?;
        migrations::take_in_old_results(&mut writer, folder)?;
        locks.let_commands_in(opener);
        Ok(Self { path, writer: writer.into(), readers: locks.is_served.then(Mutex::default), _locks: locks })
    }

    /// A copy of a folder's ledger in `scratch`, or a new one there. The folder is left as it is.
    pub(crate) fn stand_in(folder: Option<&Path>, scratch: &Path, context: &Context) -> Result<Self, Error> {
        if let Some(path) = folder.map(|folder| folder.join(Self::FILE)).filter(|path| path.is_file()) {
            backup::copy(&connect(&path)?, &path, &scratch.join(Self::FILE))?;
        }
        Self::open(scratch, Opener::Command, context)
    }

    /// Removes a folder that holds only a ledger, if nothing has ever been entered in that.
    pub(crate) fn remove_if_blank(folder: &Path, context: &Context) {
        let Ok(ledger) = Self::open(folder, Opener::Command, context) else { return };
        if ledger.readers.is_none() && ledger.read(|tables| tables.problems()).is_ok_and(|problems| problems.is_empty())
        {
            let Self { writer, _locks, .. } = ledger;
            drop(writer);
            for file in [Self::FILE, ".serving", ".lock"] {
                let _ = std::fs::remove_file(folder.join(file));
            }
            let _ = std::fs::remove_dir(folder);
        }
    }

    /// False for a [stand-in](Self::stand_in).
    pub(crate) fn lies_in(&self, folder: &Path) -> bool {
        self.path.parent() == Some(folder)
    }

    /// `work` sees the ledger as it was at one moment.
    pub fn read<T>(&self, work: impl FnOnce(&Tables<'_>) -> Result<T, Error>) -> Result<T, Error> {
        let Some(readers) = &self.readers else {
            return self.transact(&mut lock(&self.writer), TransactionBehavior::Deferred, work);
        };
        let idle = lock(readers).pop();
        let mut reader = idle.map_or_else(|| connect(&self.path), Ok)?;
        let result = self.transact(&mut reader, TransactionBehavior::Deferred, work);
        lock(readers).push(reader);
        result
    }

    /// All that `work` writes is on the disk when this returns, or none of it.
    pub fn write<T, E: From<Error>>(&self, work: impl FnOnce(&Tables<'_>) -> Result<T, E>) -> Result<T, E> {
        self.write_with("FULL", work)
    }

    /// The same for what can be worked out again, and so may be lost with the power.
    pub(crate) fn write_results<T>(&self, work: impl FnOnce(&Tables<'_>) -> Result<T, Error>) -> Result<T, Error> {
        self.write_with("NORMAL", work)
    }

    fn write_with<T, E: From<Error>>(
        &self,
        synchronous: &str,
        work: impl FnOnce(&Tables<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut writer = lock(&self.writer);
        writer.pragma_update(None, "synchronous", synchronous).map_err(|error| failure(&self.path, &error))?;
        self.transact(&mut writer, TransactionBehavior::Immediate, work)
    }

    fn transact<T, E: From<Error>>(
        &self,
        connection: &mut Connection,
        behaviour: TransactionBehavior,
        work: impl FnOnce(&Tables<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let failed = |error: rusqlite::Error| failure(&self.path, &error);
        let transaction = connection.transaction_with_behavior(behaviour).map_err(failed)?;
        let result = work(&Tables { connection: &transaction, path: &self.path, author: None })?;
        transaction.commit().map_err(failed)?;
        Ok(result)
    }
}

impl Tables<'_> {
    /// The same, where each ruling that is added says who made it.
    #[must_use]
    pub fn signed_by(&self, author: PersonId) -> Self {
        Self { author: Some(author), ..*self }
    }

    fn rows<T>(
        &self,
        query: &str,
        given: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, Error> {
        let rows = self.connection.prepare_cached(query).and_then(|mut query| query.query_map(given, read)?.collect());
        rows.map_err(|error| failure(self.path, &error))
    }

    /// The first column of a query that gives one row at most.
    fn value<T: FromSql>(&self, query: &str, given: impl Params) -> Result<Option<T>, Error> {
        Ok(self.rows(query, given, |row| row.get(0))?.pop())
    }

    fn run(&self, statement: &str, given: impl Params) -> Result<(), Error> {
        let done = self.connection.prepare_cached(statement).and_then(|mut statement| statement.execute(given));
        done.map(drop).map_err(|error| failure(self.path, &error))
    }

    /// If `work` fails, what it has written is undone, and the rest of the transaction stands.
    pub(crate) fn all_or_nothing<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.run("SAVEPOINT part", [])?;
        let result = work();
        if result.is_err() && self.connection.is_autocommit() {
            // SQLite has undone the whole transaction, as it may on a full disk.
            return result;
        }
        if result.is_err() {
            self.run("ROLLBACK TO part", [])?;
        }
        self.run("RELEASE part", [])?;
        result
    }

    /// A single value that is kept under a name.
    pub fn fact<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Error> {
        Ok(self.value("SELECT value FROM facts WHERE name = ?1", [name])?.map(|Json(value)| value))
    }

    pub fn set_fact(&self, name: &str, value: &impl Serialize) -> Result<(), Error> {
        self.run("INSERT OR REPLACE INTO facts VALUES (?1, ?2)", [name, &to_json(value)])
    }

    /// A number that grows whenever a command changes the course. By it, a running server knows to look again.
    pub fn revision(&self) -> Result<i64, Error> {
        Ok(self.fact("revision")?.unwrap_or_default())
    }

    pub fn next_revision(&self) -> Result<i64, Error> {
        let revision = self.revision()? + 1;
        self.set_fact("revision", &revision).map(|()| revision)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_that_fails_is_undone_and_the_rest_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let ledger = Ledger::open(folder.path(), Opener::Command, &Context::default()).unwrap();
        let write = |tables: &Tables<'_>| {
            tables.all_or_nothing(|| tables.set_fact("first", &1))?;
            let refused = tables.all_or_nothing(|| {
                tables.set_fact("second", &2)?;
                Err::<(), _>(Error::usage("file", "unreadable"))
            });
            assert!(matches!(refused, Err(Error::Usage(_))));
            tables.all_or_nothing(|| tables.set_fact("third", &3))
        };
        ledger.write(write).unwrap();
        let facts = ["first", "second", "third"].map(|name| ledger.read(|tables| tables.fact::<u8>(name)).unwrap());
        assert_eq!(facts, [Some(1), None, Some(3)]);
    }
}
