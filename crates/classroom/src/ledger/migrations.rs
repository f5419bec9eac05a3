//! From each released format to the next. All the steps that a ledger needs are one transaction, so one that is cut short
//! leaves the ledger as it was.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use judge_model::{CheckOutcome, Error, Located, Step};
use rusqlite::{Connection, params};
use rusqlite_migration::{HookError, M, Migrations};
use serde::Deserialize;
use serde_json::Value;

use super::{AttemptId, Entry, Json, LookedAt, NewAttempt, Origin, PersonId, Tables, connect, failure, is_damage};
use crate::field::Field;
use crate::program::Program;

/// The newest format. It is kept as the database's `user_version`.
const FORMAT: u32 = 3;
/// "jdgs", kept as its `application_id`.
const APPLICATION: u32 = 0x6a64_6773;

/// Until format 2, results had a database of their own.
pub(super) const OLD_RESULTS: &str = "results.sqlite";
const OLD_RESULTS_APPLICATION: u32 = 0x6a75_6467;

/// Refuses a database that is not the judge's, or is of a later judge's.
pub(super) fn check_identity(connection: &Connection, path: &Path) -> Result<(), Error> {
    check_is(connection, path, APPLICATION, FORMAT)
}

fn check_is(connection: &Connection, path: &Path, application: u32, newest: u32) -> Result<(), Error> {
    let number = |query: &str| {
        connection.query_row(query, [], |row| row.get::<_, u32>(0)).map_err(|error| failure(path, &error))
    };
    let refuse = |why: String| Err(Error::usage("config", format!("{} {why}, or give another --out", path.display())));
    if number("SELECT count(*) FROM sqlite_schema")? > 0 && number("PRAGMA application_id")? != application {
        return refuse("is another program's database. Move it".into());
    }
    match number("PRAGMA user_version")? {
        format if format > newest => {
            refuse(format!("has format {format}, and this judge reads formats up to {newest}. Install a newer judge"))
        }
        _ => Ok(()),
    }
}

pub(super) fn bring_up_to_date(connection: &mut Connection, path: &Path) -> Result<(), Error> {
    check_identity(connection, path)?;
    // A backup has no log.
    connection.execute_batch("PRAGMA journal_mode = WAL").map_err(|error| failure(path, &error))?;
    let place = path.to_owned();
    let to_format_2 = M::up_with_hook(include_str!("format_2.sql"), move |transaction| {
        let tables = Tables { connection: transaction, path: &place, author: None };
        move_to_format_2(&tables).map_err(|error| HookError::Hook(error.to_string()))
    });
    let migrations =
        Migrations::new(vec![M::up(include_str!("format_1.sql")), to_format_2, M::up(include_str!("format_3.sql"))]);
    migrations.to_latest(connection).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => failure(path, &err),
        rusqlite_migration::Error::Hook(why) => Error::machine(why),
        other => Error::machine(format!("cannot bring {} up to date: {other}", path.display())),
    })
}

fn move_to_format_2(tables: &Tables<'_>) -> Result<(), Error> {
    let query = "SELECT id, person, problem, name, arrived FROM old_attempts ORDER BY id";
    let attempts: Vec<(AttemptId, PersonId, String, String, i64)> = tables.rows(query, [], |row| row.try_into())?;
    let mut latest = BTreeMap::new();
    for (id, person, problem, name, arrived) in attempts {
        let content = tables.value("SELECT content FROM old_uploads WHERE attempt = ?1", [id])?;
        let program = Program::upload(&name, content.unwrap_or_default());
        let time = Timestamp::from_second(arrived).unwrap_or_default();
        tables.add_attempt(&NewAttempt {
            id: Some(id),
            ..NewAttempt::uploaded(vec![person], &problem, &name, &program, time)
        })?;
        let outcome = tables.value::<Json<Value>>("SELECT value FROM old_outcomes WHERE attempt = ?1", [id])?;
        if let Some(Json(outcome)) = outcome {
            move_outcome(tables, &program.hash()?, outcome)?;
        }
        // Nothing says which attempt was marked, but it was none that comes later.
        latest.insert((person, problem), LookedAt { attempt: id, code: program.code()?, or_earlier: true });
    }
    let read = |row: &rusqlite::Row<'_>| Ok((row.get(0)?, row.get(1)?, row.get::<_, Json<OldRuling>>(2)?.0));
    for (person, problem, ruling) in tables.rows("SELECT person, problem, value FROM old_rulings", [], read)? {
        let looked_at = latest.get(&(person, String::clone(&problem)));
        for (field, value) in ruling.fields().filter(|(_, value)| !value.trim().is_empty()) {
            let mut entry = Entry::new(person, &problem, field, value.trim(), Origin::Form);
            entry.details.looked_at = looked_at.cloned();
            tables.add_ruling(&entry)?;
        }
    }
    ["attempts", "uploads", "outcomes", "rulings"]
        .iter()
        .try_for_each(|old| tables.run(&format!("DROP TABLE old_{old}"), []))
}

/// An outcome had its edition within it, and a step with points for each check.
fn move_outcome(tables: &Tables<'_>, program: &str, mut old: Value) -> Result<(), Error> {
    let unreadable =
        |error: serde_json::Error| failure(tables.path, &rusqlite::Error::ToSqlConversionFailure(error.into()));
    let checks: Vec<(Step, String)> = serde_json::from_value(old["checks"].take()).map_err(unreadable)?;
    let check = |(step, public): (Step, String)| match step.points {
        None => CheckOutcome::Unknown(step.detail),
        points if points == step.max_points => CheckOutcome::Passed,
        Some(_) => CheckOutcome::Failed { detail: step.detail, public },
    };
    old["checks"] = serde_json::json!(Vec::from_iter(checks.into_iter().map(check)));
    let edition = old["edition"].as_str().unwrap_or_default().to_owned();
    tables.keep_outcome(program, &edition, &serde_json::from_value(old).map_err(unreadable)?)
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldRuling {
    points: String,
    adjustment: String,
    extension: String,
    note: String,
    rubric: BTreeMap<String, String>,
}

impl OldRuling {
    fn fields(self) -> impl Iterator<Item = (Field, String)> {
        let marks = self.rubric.into_iter().map(|(line, value)| (Field::Mark(line), value));
        let others = [
            (Field::Points, self.points),
            (Field::Adjustment, self.adjustment),
            (Field::Extension, self.extension),
            (Field::Note, self.note),
        ];
        others.into_iter().chain(marks)
    }
}

/// Copies the rows of `results.sqlite`, and only then deletes it. If that is cut short, it is simply done again.
pub(super) fn take_in_old_results(ledger: &mut Connection, folder: &Path) -> Result<(), Error> {
    let path = folder.join(OLD_RESULTS);
    if !path.is_file() {
        return Ok(());
    }
    let old = connect(&path)?;
    let failed = |error: rusqlite::Error| {
        if !is_damage(&error) {
            return failure(&path, &error);
        }
        let remedy = "Delete it: it holds only results, which are worked out again";
        Error::usage("file", format!("{} is damaged ({error}). {remedy}", path.display()))
    };
    old.execute_batch("PRAGMA locking_mode = EXCLUSIVE").map_err(failed)?;
    let tables: u32 = old.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0)).map_err(failed)?;
    check_is(&old, &path, OLD_RESULTS_APPLICATION, 1)?;
    if tables > 0 {
        copy_results(&old, ledger).map_err(failed)?;
    }
    drop(old);
    Ok(std::fs::remove_file(&path).at("remove", &path)?)
}

fn copy_results(old: &Connection, ledger: &mut Connection) -> rusqlite::Result<()> {
    let transaction = ledger.transaction()?;
    let mut results = old.prepare("SELECT program, item, provenance, value FROM results")?;
    for row in results.query_map([], |row| row.try_into())? {
        let (program, item, provenance, value): (String, String, String, String) = row?;
        let mut insert = transaction.prepare_cached("INSERT OR IGNORE INTO results VALUES (?1, ?2, ?3, ?4)")?;
        insert.execute(params![program, item, provenance, value])?;
    }
    for path in old.prepare("SELECT path FROM written")?.query_map([], |row| row.get::<_, String>(0))? {
        transaction.prepare_cached("INSERT OR IGNORE INTO written VALUES (?1)")?.execute([path?])?;
    }
    transaction.commit()
}
