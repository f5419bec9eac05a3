//! One student's attempts at one problem, and the grade that they add up to.

use askama::Template;
use judge_classroom::Course;
use judge_model::{ClassProblem, Grade, ProblemView, Student, Verdict};

use super::amount;
use crate::records::Records;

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
        let is_waiting = grade.attempt.is_some() && view.submission.is_none();
        let tags = [
            (is_waiting, "being judged"),
            (view.late, "late"),
            (view.excused, "excused"),
            (view.set_by_teacher, "set by the teacher"),
            (view.points.is_none() && !view.excused && !is_waiting, "needs the teacher"),
        ];
        Self {
            attempt: grade.attempt,
            verdict: view.submission.map(|own| own.verdict),
            points: amount(
                view.points.filter(|points| grade.attempt.is_some() || view.set_by_teacher || *points > 0.0),
            ),
            tags: tags.into_iter().filter_map(|(holds, tag)| holds.then_some(tag)).collect(),
        }
    }
}

struct Row {
    id: i64,
    time: String,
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

impl History {
    /// `records` are one student's.
    pub(super) fn new(records: &Records, course: &Course, problem: usize, grade: &Grade) -> Self {
        let (column, late) = (&course.columns[problem], &course.assignments[problem].problem.policy.late);
        let attempts = records.attempts.iter().rev().map(|own| &own.attempt).filter(|own| own.problem == column.name);
        let row = |own: &judge_classroom::Attempt| Row {
            id: own.id,
            time: late.show(own.arrived),
            name: own.name.clone(),
            result: own.outcome.as_ref().map(|outcome| (outcome.judged.verdict, amount(outcome.judged.points))),
        };
        Self {
            standing: Standing::of(column, grade),
            view: ProblemView::of(column, grade),
            notes: grade.notes.clone(),
            rows: attempts.map(row).collect(),
        }
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.rows.iter().any(|row| row.result.is_none())
    }
}
