//! `grades.csv`: one row for each student and problem.

use judge_model::{Class, ClassProblem, Error, Grade, StepKind, Student};

use super::{amount, csv};

pub(super) const HEADER: [&str; 14] = [
    "student",
    "problem",
    "verdict",
    "score",
    "passed",
    "tests",
    "language",
    "file",
    "points",
    "max_points",
    "late",
    "status",
    "id",
    "note",
];
/// The columns that hold numbers.
pub(super) const NUMBERS: [usize; 5] = [3, 4, 5, 8, 9];

/// "tests 7 of 10, late -1". It is empty where the tests are all there is.
fn sum(problem: &ClassProblem, grade: &Grade) -> String {
    if grade.excused || grade.steps.iter().all(|step| step.kind == StepKind::Question) {
        return String::new();
    }
    let steps = grade.trace(problem).into_iter().filter(|step| step.kind != StepKind::Question);
    steps.map(|step| format!("{} {}", step.name, step.amount())).collect::<Vec<String>>().join(", ")
}

fn note(student: &Student, problem: &ClassProblem, grade: &Grade) -> String {
    let stranger = if student.stranger { "not on the roster" } else { "" };
    let mut notes = vec![stranger.into(), sum(problem, grade), grade.reason().unwrap_or_default(), grade.remarks()];
    notes.retain(|note| !note.is_empty());
    notes.join("; ")
}

pub(super) fn rows(class: &Class) -> impl Iterator<Item = Vec<String>> {
    class.grades().map(|(student, problem, grade)| {
        let of = |text: fn(&judge_model::Judged) -> String| grade.judged.as_ref().map(text).unwrap_or_default();
        vec![
            student.name.clone(),
            problem.name.clone(),
            of(|judged| judged.verdict.to_string()),
            amount(grade.score(problem)),
            of(|judged| judged.passed().to_string()),
            of(|judged| judged.tests.len().to_string()),
            of(|judged| judged.language.clone().unwrap_or_default()),
            of(|judged| judged.file.clone()),
            amount(grade.points()),
            problem.max_points.to_string(),
            if grade.late { "late".into() } else { String::new() },
            grade.status().word().into(),
            student.id.clone().unwrap_or_default(),
            note(student, problem, grade),
        ]
    })
}

pub(crate) fn grades_csv(class: &Class) -> Result<Vec<u8>, Error> {
    csv([HEADER.map(String::from).into()].into_iter().chain(rows(class)))
}
