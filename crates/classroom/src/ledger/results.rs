//! What judging has shown. A *result* is one test's, check's or search's, and spares running it again. An *outcome* sums
//! them up for one program and one edition of a problem.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use judge_model::{CheckOutcome, Counterexample, Error, Provenance, TestResult};
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{Attempt, Json, Tables, to_json};
use crate::Outcome;

/// One thing that is known of a program.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Item {
    /// The compiler's message.
    Rejected(String),
    Test(TestResult),
    Search(Option<Arc<Counterexample>>),
    Check(CheckOutcome),
}

/// The summary of an outcome, with its key.
pub(crate) struct StoredSummary {
    /// It grows with each that is stored.
    pub(crate) id: i64,
    pub(crate) edition: String,
    pub(crate) program: String,
    pub(crate) summary: Outcome,
}

impl Tables<'_> {
    /// A row that cannot be read is as good as none.
    pub(crate) fn results(&self, program: &str) -> Result<HashMap<String, (Provenance, Item)>, Error> {
        let query = "SELECT item, provenance, value FROM results WHERE program = ?1";
        let rows: Vec<(String, String, String)> = self.rows(query, [program], |row| row.try_into())?;
        let parse = |(item, provenance, value): (String, String, String)| {
            Some((item, (serde_json::from_str(&provenance).ok()?, serde_json::from_str(&value).ok()?)))
        };
        Ok(rows.into_iter().filter_map(parse).collect())
    }

    pub(crate) fn keep_results(
        &self,
        program: &str,
        provenance: &Provenance,
        items: &[(String, Item)],
    ) -> Result<(), Error> {
        let provenance = to_json(provenance);
        let insert = "INSERT OR REPLACE INTO results VALUES (?1, ?2, ?3, ?4)";
        items.iter().try_for_each(|(key, item)| self.run(insert, params![program, key, provenance, to_json(item)]))
    }

    pub(crate) fn forget_results(&self, program: &str) -> Result<(), Error> {
        self.run("DELETE FROM results WHERE program = ?1", [program])
    }

    /// It takes the place of any other for the same program and edition. Adding a search to one is no new judging.
    pub(crate) fn keep_outcome(&self, program: &str, edition: &str, outcome: &Outcome) -> Result<(), Error> {
        let before = "SELECT times_judged FROM outcomes WHERE program = ?1 AND edition = ?2";
        let times_judged =
            self.value::<i64>(before, [program, edition])?.unwrap_or(0) + i64::from(!outcome.is_searched);
        let values = params![program, edition, times_judged.max(1), to_json(&outcome.summary()), to_json(outcome)];
        self.run("INSERT OR REPLACE INTO outcomes VALUES (NULL, ?1, ?2, ?3, ?4, ?5)", values)
    }

    pub(crate) fn outcome(&self, program: &str, edition: &str) -> Result<Option<Outcome>, Error> {
        let query = "SELECT value FROM outcomes WHERE program = ?1 AND edition = ?2";
        Ok(self.value(query, [program, edition])?.map(|Json(outcome)| outcome))
    }

    /// The last that an attempt had, on whichever edition of its problem.
    pub(crate) fn last_outcome(&self, attempt: &Attempt) -> Result<Option<Outcome>, Error> {
        let query = "SELECT value FROM outcomes WHERE program = ?1 AND summary ->> '$.judged.problem' = ?2 ORDER BY id DESC LIMIT 1";
        Ok(self.value(query, [&attempt.program, &attempt.problem])?.map(|Json(outcome)| outcome))
    }

    pub fn was_ever_judged(&self, attempt: &Attempt) -> Result<bool, Error> {
        Ok(self.value::<i64>("SELECT 1 FROM outcomes WHERE program = ?1 LIMIT 1", [&attempt.program])?.is_some())
    }

    /// Those for some editions that were stored after one, in that order.
    pub(crate) fn summaries_after(&self, id: i64, editions: &[&str]) -> Result<Vec<StoredSummary>, Error> {
        let query = "SELECT id, edition, program, summary FROM outcomes
            WHERE id > ?1 AND edition IN (SELECT value FROM json_each(?2)) ORDER BY id";
        self.rows(query, params![id, to_json(&editions)], |row| {
            let Json(summary) = row.get(3)?;
            Ok(StoredSummary { id: row.get(0)?, edition: row.get(1)?, program: row.get(2)?, summary })
        })
    }

    /// Notes the files that this run wrote, and returns those that only an earlier one did.
    pub(crate) fn replace_written(&self, paths: &BTreeSet<String>) -> Result<Vec<String>, Error> {
        let old = BTreeSet::from_iter(self.rows("SELECT path FROM written", [], |row| row.get::<_, String>(0))?);
        paths.difference(&old).try_for_each(|path| self.run("INSERT INTO written VALUES (?1)", [path]))?;
        let stale: Vec<String> = old.difference(paths).cloned().collect();
        stale.iter().try_for_each(|path| self.run("DELETE FROM written WHERE path = ?1", [path]))?;
        Ok(stale)
    }
}
