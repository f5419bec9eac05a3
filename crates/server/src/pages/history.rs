//! One student's attempts at one problem, and the grade that they add up to.

use askama::Template;
use judge_classroom::{Attempt, Book, Course, PersonId, Scope};
use judge_model::{ClassProblem, Error, Grade, ProblemView, Student, Verdict};

use super::amount;

/// A grade in a word and a number.
pub(super) struct Standing {
    pub(super) attempt: Option<i64>,
    pub(super) verdict: Option<Verdict>,
    pub(super) points: String,
    pub(super) tags: Vec<&'static str>,
}

impl Standing {
    /// One for each problem.
    pub(super) fn row(problems: &[ClassProblem], student: &Student) -> Vec<Self> {
        problems.iter().zip(&student.grades).map(|(problem, grade)| Self::of(problem, grade)).collect()
    }

    pub(super) fn of(problem: &ClassProblem, grade: &Grade) -> Self {
        let view = ProblemView::of(problem, grade);
        let is_waiting = view.is_waiting;
        let tags = [
            (is_waiting, "being judged"),
            (view.late, "late"),
            (view.excused, "excused"),
            (view.set_by_teacher, "set by the teacher"),
            (view.points.is_none() && !view.excused && !is_waiting, "needs the teacher"),
        ];
        Self {
            attempt: grade.attempt,
            verdict: view.submission.map(|submission| submission.verdict),
            points: amount(
                view.points.filter(|points| grade.attempt.is_some() || view.set_by_teacher || *points > 0.0),
            ),
            tags: tags.into_iter().filter_map(|(holds, tag)| holds.then_some(tag)).collect(),
        }
    }
}

struct Row {
    id: i64,
    time: Option<String>,
    name: String,
    /// With the tests' points. `None` while it waits.
    result: Option<(Verdict, String)>,
}

#[derive(Template)]
#[template(path = "history.html")]
pub(super) struct History {
    standing: Standing,
    view: ProblemView,
    notes: Vec<String>,
    /// The latest first.
    rows: Vec<Row>,
}

/// One student's grades, and the facts that they rest on.
pub(super) struct Record {
    person: PersonId,
    pub(super) book: Book,
    /// One for each problem.
    pub(super) grades: Vec<Grade>,
}

impl Record {
    pub(super) fn read(course: &Course, person: PersonId) -> Result<Self, Error> {
        let scope = Scope::One(person);
        let mut book = course.book(scope)?;
        course.fill_in_outcomes(&mut book, scope)?;
        let grades = course.class(&book, scope).students.into_iter().flat_map(|student| student.grades).collect();
        Ok(Self { person, book, grades })
    }
}

impl History {
    pub(super) fn new(record: &Record, course: &Course, problem: usize) -> Self {
        let column = &course.columns[problem];
        let grade = &record.grades[problem];
        let is_theirs =
            |attempt: &&Attempt| attempt.problem == column.shown.name && attempt.owners.contains(&record.person);
        let mut attempts: Vec<&Attempt> = record.book.attempts.iter().filter(is_theirs).collect();
        attempts.sort_by_key(|attempt| (attempt.time.unwrap_or(attempt.received), attempt.id));
        let row = |attempt: &Attempt| Row {
            id: attempt.id,
            time: attempt.time.map(|time| column.policy.late.show(time)),
            name: attempt.name.clone(),
            result: attempt.outcome.as_ref().map(|outcome| (outcome.judged.verdict, amount(outcome.judged.points))),
        };
        Self {
            standing: Standing::of(&column.shown, grade),
            view: ProblemView::of(&column.shown, grade),
            notes: grade.notes.clone(),
            rows: attempts.into_iter().rev().map(row).collect(),
        }
    }

    /// With the reasons that a student is spared.
    pub(super) fn for_teacher(record: &Record, course: &Course, problem: usize) -> Self {
        let mut history = Self::new(record, course, problem);
        history.view.trace = record.grades[problem].trace(&course.columns[problem].shown);
        history
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.rows.iter().any(|row| row.result.is_none())
    }
}
