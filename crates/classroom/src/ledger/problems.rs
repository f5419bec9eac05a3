//! The problems that a course has had, by name.

use judge_model::Error;
use serde::{Deserialize, Serialize};

use super::{Json, Tables, to_json};
use crate::recipe::Recipe;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredProblem {
    pub(crate) recipe: Recipe,
    /// The [revision](Tables::revision) at which a download first had it.
    pub(crate) batch: Option<i64>,
    /// The Canvas assignment that its points go to, if the teacher has said.
    pub(crate) assignment: Option<String>,
    /// Whether it was graded with a Canvas gradebook, which knows its column, its points and the grades given by hand.
    pub(crate) had_gradebook: bool,
    /// As they last were, for when it has gone.
    pub(crate) max_points: f64,
    /// Whether so few students had a program for it that it may never have been set.
    pub(crate) is_unconfirmed: bool,
    /// Whether the teacher has taken it out of the gradebook.
    pub(crate) is_dropped: bool,
}

impl Tables<'_> {
    /// In the order in which they came.
    pub(crate) fn problems(&self) -> Result<Vec<(String, StoredProblem)>, Error> {
        self.rows("SELECT name, facts FROM problems ORDER BY rowid", [], |row| {
            Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0))
        })
    }

    /// Those that someone has an attempt at, or points for.
    pub fn problems_with_work(&self) -> Result<Vec<String>, Error> {
        let query = "SELECT problem FROM attempts WHERE NOT is_withdrawn UNION SELECT problem FROM rulings WHERE field = 'points'";
        self.rows(query, [], |row| row.get(0))
    }

    pub(crate) fn keep_problem(&self, name: &str, problem: &StoredProblem) -> Result<(), Error> {
        let upsert = "INSERT INTO problems VALUES (?1, ?2) ON CONFLICT DO UPDATE SET facts = excluded.facts";
        self.run(upsert, [name, &to_json(problem)])
    }

    /// Its attempts and rulings go with it.
    pub(crate) fn rename_problem(&self, old: &str, new: &str) -> Result<(), Error> {
        self.run("UPDATE OR IGNORE problems SET name = ?2 WHERE name = ?1", [old, new])?;
        self.run("DELETE FROM problems WHERE name = ?1", [old])?;
        self.run("UPDATE attempts SET problem = ?2 WHERE problem = ?1", [old, new])?;
        self.run("UPDATE rulings SET problem = ?2 WHERE problem = ?1", [old, new])
    }
}
