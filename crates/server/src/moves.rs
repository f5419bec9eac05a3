//! Which grades a rejudging has moved. Final grades are compared once it is over, and the list is kept.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use judge_classroom::{AttemptId, PersonId, Scope};
use judge_model::Error;
use serde::{Deserialize, Serialize};

use crate::Server;
use crate::queue::Stage;

/// The names of the ledger's facts.
const BASELINE: &str = "rejudging";
const REJUDGINGS: &str = "rejudgings";
/// The teacher's page lists them all, and they are stored as one value.
const MOST_KEPT: usize = 10;

/// The grades as they were when the teacher pressed the button.
#[derive(Serialize, Deserialize)]
pub(crate) struct Baseline {
    /// In seconds since 1970.
    began: i64,
    /// The latest attempt and ruling then. A grade that a later one has touched says nothing of the rejudging.
    latest: (AttemptId, i64),
    /// By the name of the problem. Those that waited for a verdict are not here.
    points: BTreeMap<String, BTreeMap<PersonId, Option<f64>>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Move {
    pub(crate) person: PersonId,
    pub(crate) name: String,
    pub(crate) problem: String,
    pub(crate) before: Option<f64>,
    pub(crate) after: Option<f64>,
    /// Why it went empty.
    pub(crate) reason: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Rejudging {
    /// In RFC 3339.
    pub(crate) began: String,
    pub(crate) moves: Vec<Move>,
}

impl Server {
    fn open_baseline(&self) -> Result<Option<Baseline>, Error> {
        Ok(self.ledger.read(|tables| tables.fact::<Option<Baseline>>(BASELINE))?.flatten())
    }

    /// Grades that are half way through a rejudging are nothing to compare with, so that one's baseline then stays.
    pub(crate) fn baseline(&self) -> Result<Baseline, Error> {
        self.finish_comparing()?;
        if let Some(baseline) = self.open_baseline()? {
            return Ok(baseline);
        }
        let latest = self.ledger.read(|tables| tables.latest_entries())?;
        let mut baseline = Baseline { began: Timestamp::now().as_second(), latest, points: BTreeMap::new() };
        let course = self.course();
        let class = course.class(&*course.whole_book()?, Scope::Everyone);
        for (student, problem, grade) in class.grades().filter(|(.., grade)| !grade.is_waiting()) {
            baseline.points.entry(problem.name.clone()).or_default().insert(student.person, grade.points());
        }
        Ok(baseline)
    }

    pub(crate) fn start_comparing(&self, baseline: Baseline) -> Result<(), Error> {
        self.ledger.write(|tables| tables.set_fact(BASELINE, &baseline))
    }

    /// Does nothing unless a rejudging has just ended.
    pub(crate) fn finish_comparing(&self) -> Result<(), Error> {
        if self.queue.count(Stage::Rejudge) > 0 {
            return Ok(());
        }
        let Some(baseline) = self.open_baseline()? else { return Ok(()) };
        let course = self.course();
        let class = course.class(&*course.whole_book()?, Scope::Everyone);
        let touched: HashSet<(PersonId, String)> =
            self.ledger.read(|tables| tables.touched_since(baseline.latest))?.into_iter().collect();
        let mut moves = Vec::new();
        for (student, problem, grade) in class.grades() {
            let before = baseline.points.get(&problem.name).and_then(|points| points.get(&student.person));
            if let Some(before) = before.filter(|before| **before != grade.points())
                && !touched.contains(&(student.person, problem.name.clone()))
            {
                moves.push(Move {
                    person: student.person,
                    name: student.name.clone(),
                    problem: problem.name.clone(),
                    before: *before,
                    after: grade.points(),
                    reason: grade.reason(),
                });
            }
        }
        let mut all = self.rejudgings()?;
        // One that moved nothing is worth a line only while it is the last.
        all.retain(|rejudging| !rejudging.moves.is_empty());
        all.insert(
            0,
            Rejudging { began: Timestamp::from_second(baseline.began).unwrap_or_default().to_string(), moves },
        );
        all.truncate(MOST_KEPT);
        self.ledger.write(|tables| {
            tables.set_fact(REJUDGINGS, &all)?;
            tables.set_fact(BASELINE, &None::<Baseline>)
        })
    }

    /// Those that are over, the latest first.
    pub(crate) fn rejudgings(&self) -> Result<Vec<Rejudging>, Error> {
        Ok(self.ledger.read(|tables| tables.fact(REJUDGINGS))?.unwrap_or_default())
    }
}
