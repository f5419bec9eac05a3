//! From the database to a class with its grades.

use std::collections::{BTreeMap, HashMap, HashSet};

use judge_classroom::{Course, Record};
use judge_model::{Class, Error, Grade, natural_order};
use serde::{Deserialize, Serialize};

use crate::Server;
use crate::database::{Person, PersonId, Stored};

/// The name under which [`Before`] is stored.
pub(crate) const BEFORE: &str = "before";

/// People in the order of their names, with their attempts.
pub(crate) struct Records {
    pub(crate) people: Vec<Person>,
    /// The earliest first. Each has only the summary of its outcome.
    pub(crate) attempts: Vec<Stored>,
    rulings: Vec<(PersonId, String, judge_classroom::Ruling)>,
}

impl Records {
    /// Everyone's, or one person's.
    pub(crate) fn read(server: &Server, only: Option<PersonId>) -> Result<Self, Error> {
        let (attempts, rulings, mut people) =
            (server.database.attempts(only)?, server.database.rulings(only)?, server.database.people(only)?);
        people.sort_by(|a, b| natural_order(&a.name.to_lowercase(), &b.name.to_lowercase()));
        Ok(Self { people, attempts, rulings })
    }

    /// Its students are in the order of `people`. It has only the attempts that pass a test.
    pub(crate) fn class_of(&self, course: &Course, test: impl Fn(&Stored) -> bool) -> Class {
        let record =
            |own: &Person| (own.id, Record { name: own.name.clone(), id: own.roster_id.clone(), ..Record::default() });
        let mut records: HashMap<PersonId, Record> = self.people.iter().map(record).collect();
        for Stored { person, attempt, .. } in self.attempts.iter().filter(|own| test(own)) {
            records.entry(*person).or_default().attempts.push(attempt.clone());
        }
        for (person, problem, ruling) in &self.rulings {
            records.entry(*person).or_default().rulings.insert(problem.clone(), ruling.clone());
        }
        course.class(self.people.iter().filter_map(|own| records.remove(&own.id)).collect())
    }

    pub(crate) fn class(&self, course: &Course) -> Class {
        self.class_of(course, |_| true)
    }

    /// The same, with the whole outcome of each attempt that counts.
    pub(crate) fn class_in_full(&mut self, server: &Server, course: &Course) -> Result<Class, Error> {
        let counted: HashSet<i64> = self.class(course).grades().filter_map(|(.., grade)| grade.attempt).collect();
        for Stored { attempt, .. } in
            self.attempts.iter_mut().filter(|own| counted.contains(&own.attempt.id) && own.attempt.outcome.is_some())
        {
            attempt.outcome = server.database.outcome(attempt.id)?;
        }
        Ok(self.class(course))
    }

    pub(crate) fn ruling(&self, problem: &str) -> judge_classroom::Ruling {
        self.rulings.iter().find(|(_, name, _)| name == problem).map(|(.., ruling)| ruling.clone()).unwrap_or_default()
    }
}

/// The grades as they were when the teacher last rejudged.
#[derive(Serialize, Deserialize)]
pub(crate) struct Before {
    /// Those that had a verdict then. No other is part of the comparison.
    attempts: HashSet<i64>,
    /// By the name of the problem.
    points: BTreeMap<String, BTreeMap<PersonId, Option<f64>>>,
}

pub(crate) struct Move {
    pub(crate) person: Person,
    pub(crate) problem: String,
    pub(crate) before: Option<f64>,
    pub(crate) now: Option<f64>,
}

/// What a grade has earned, even while the teacher has yet to fill in a part.
fn settled_points(grade: &Grade) -> Option<f64> {
    let steps = grade.steps.iter().filter_map(|step| step.points);
    grade.points().or_else(|| Some(judge_model::rounded(grade.judged.as_ref()?.points? + steps.sum::<f64>())))
}

impl Before {
    pub(crate) fn now(server: &Server, course: &Course) -> Result<Self, Error> {
        let records = Records::read(server, None)?;
        let attempts =
            records.attempts.iter().filter(|own| own.attempt.outcome.is_some()).map(|own| own.attempt.id).collect();
        let mut before = Self { attempts, points: BTreeMap::new() };
        for (person, problem, points) in before.grades(&records, course) {
            before.points.entry(problem).or_default().insert(person.id, points);
        }
        Ok(before)
    }

    fn grades(&self, records: &Records, course: &Course) -> Vec<(Person, String, Option<f64>)> {
        let class = records.class_of(course, |own| self.attempts.contains(&own.attempt.id));
        let people = records.people.iter().flat_map(|person| std::iter::repeat_n(person, class.problems.len()));
        people
            .zip(class.grades())
            .map(|(person, (_, problem, grade))| (person.clone(), problem.name.clone(), settled_points(grade)))
            .collect()
    }

    pub(crate) fn moves(&self, records: &Records, course: &Course) -> Vec<Move> {
        let compare = |(person, problem, now): (Person, String, Option<f64>)| {
            let before = *self.points.get(&problem)?.get(&person.id)?;
            (before != now).then_some(Move { person, problem, before, now })
        };
        self.grades(records, course).into_iter().filter_map(compare).collect()
    }
}
