//! `results.sqlite`: every result so far, under a key for all that it depends on.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use judge_model::{Counterexample, Error, Provenance, TestResult, lock};
use rusqlite::{Connection, ErrorCode, params};
use serde::{Deserialize, Serialize};

/// Kept as the database's `user_version`.
const FORMAT: u32 = 1;
/// "judg", kept as its `application_id`.
const APPLICATION: u32 = 0x6a75_6467;
const TABLES: &str = "
    CREATE TABLE results (
        program TEXT NOT NULL, item TEXT NOT NULL, provenance TEXT NOT NULL, value TEXT NOT NULL,
        PRIMARY KEY (program, item)
    );
    CREATE TABLE written (path TEXT PRIMARY KEY);";

/// One thing that is known of a program.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Item {
    /// The compiler's message.
    Rejected(String),
    Test(TestResult),
    Search(Option<Arc<Counterexample>>),
    Check(judge_model::CheckOutcome),
}

pub(crate) struct Store {
    path: PathBuf,
    connection: Mutex<Connection>,
}

impl Store {
    pub(crate) const FILE: &str = "results.sqlite";

    /// With `afresh`, its results are forgotten, and a damaged file is replaced.
    pub(crate) fn open(folder: &Path, afresh: bool) -> Result<Self, Error> {
        let path = folder.join(Self::FILE);
        // Damage deep in the file would otherwise show only once something is read from there.
        let sound =
            || connect(&path).and_then(|opened| if afresh { check(&opened.0).map(|()| opened) } else { Ok(opened) });
        let connection = match sound() {
            Err(error) if afresh && is_damage(&error) => {
                for ending in ["", "-wal"] {
                    let _ = std::fs::remove_file(folder.join(format!("{}{ending}", Self::FILE)));
                }
                connect(&path)
            }
            other => other,
        };
        let (connection, application, format) = connection.map_err(|error| failure(&path, &error))?;
        let refuse = |why: String| {
            Err(Error::usage("config", format!("{} {why}, or grade into another folder with --out", path.display())))
        };
        if application != APPLICATION {
            return refuse("is another program's database. Move it".into());
        }
        if format > FORMAT {
            return refuse(format!(
                "has format {format}, and this judge reads formats up to {FORMAT}. Install a newer judge"
            ));
        }
        let store = Self { path, connection: Mutex::new(connection) };
        if afresh {
            store.with(|connection| connection.execute("DELETE FROM results", []))?;
        }
        Ok(store)
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T, Error> {
        work(&mut lock(&self.connection)).map_err(|error| failure(&self.path, &error))
    }

    /// A row that cannot be read is as good as none.
    pub(crate) fn recall(&self, program: &str) -> Result<HashMap<String, (Provenance, Item)>, Error> {
        let rows: Vec<(String, String, String)> = self.with(|connection| {
            let mut query =
                connection.prepare_cached("SELECT item, provenance, value FROM results WHERE program = ?1")?;
            query.query_map([program], |row| row.try_into())?.collect()
        })?;
        let parse = |(item, provenance, value): (String, String, String)| {
            Some((item, (serde_json::from_str(&provenance).ok()?, serde_json::from_str(&value).ok()?)))
        };
        Ok(rows.into_iter().filter_map(parse).collect())
    }

    /// Keeps all of the items or none.
    pub(crate) fn keep(&self, program: &str, provenance: &Provenance, items: &[(String, Item)]) -> Result<(), Error> {
        let provenance = serde_json::json!(provenance).to_string();
        self.with(|connection| {
            let transaction = connection.transaction()?;
            for (key, item) in items {
                let value = serde_json::to_string(item)
                    .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
                transaction
                    .prepare_cached("INSERT OR REPLACE INTO results VALUES (?1, ?2, ?3, ?4)")?
                    .execute(params![program, key, provenance, value])?;
            }
            transaction.commit()
        })
    }

    /// Notes the files that this run wrote, and returns those that only an earlier one did.
    pub(crate) fn replace_written(&self, paths: &BTreeSet<String>) -> Result<Vec<String>, Error> {
        self.with(|connection| {
            let transaction = connection.transaction()?;
            let old: BTreeSet<String> = transaction
                .prepare("SELECT path FROM written")?
                .query_map([], |row| row.get(0))?
                .collect::<Result<_, _>>()?;
            for (sql, these, those) in
                [("DELETE FROM written WHERE path = ?1", &old, paths), ("INSERT INTO written VALUES (?1)", paths, &old)]
            {
                these
                    .difference(those)
                    .try_for_each(|path| transaction.prepare_cached(sql)?.execute([path]).map(drop))?;
            }
            transaction.commit().map(|()| old.difference(paths).cloned().collect())
        })
    }
}

/// The connection, with the application and the format that the file says it has.
fn connect(path: &Path) -> rusqlite::Result<(Connection, u32, u32)> {
    let connection = Connection::open(path)?;
    // With an exclusive lock, the log needs no shared memory, and so works on a network drive.
    connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = NORMAL;")?;
    if connection.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))? {
        connection.execute_batch(&format!(
            "PRAGMA journal_mode = WAL; BEGIN; {TABLES} PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}; COMMIT;"
        ))?;
    }
    let [application, format] =
        ["application_id", "user_version"].map(|name| connection.pragma_query_value(None, name, |row| row.get(0)));
    Ok((connection, application?, format?))
}

fn check(connection: &Connection) -> rusqlite::Result<()> {
    match connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0))? {
        verdict if verdict == "ok" => Ok(()),
        what => {
            Err(rusqlite::Error::SqliteFailure(rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CORRUPT), Some(what)))
        }
    }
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
    match is_damage(error) {
        true => Error::usage("file", format!("{} is damaged ({error}). Delete it, or give --rejudge", path.display())),
        false => Error::machine(format!(
            "cannot use {}: {error}. Close whatever has it open, and check the disk and the shell's `ulimit -f`",
            path.display()
        )),
    }
}
