//! `grades.csv`: one row for each student and problem.

use judge_model::{Class, Error, StepKind};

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

pub(super) fn rows(class: &Class) -> impl Iterator<Item = Vec<String>> {
    class.grades().map(|(student, problem, grade)| {
        let of = |text: fn(&judge_model::Judged) -> String| grade.judged.as_ref().map(text).unwrap_or_default();
        let stranger = if student.stranger { "not on the roster" } else { "" };
        let trace = if grade.steps.iter().all(|step| step.kind == StepKind::Question) || grade.excused {
            Vec::new()
        } else {
            grade.trace(problem)
        };
        let sum = trace
            .iter()
            .filter(|step| step.kind != StepKind::Question)
            .map(|step| format!("{} {}", step.name, step.amount()))
            .collect::<Vec<String>>()
            .join(", ");
        let notes: Vec<String> = [stranger.into(), sum, grade.reason().unwrap_or_default(), grade.remarks()]
            .into_iter()
            .filter(|note: &String| !note.is_empty())
            .collect();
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
            notes.join("; "),
        ]
    })
}

pub(crate) fn grades_csv(class: &Class) -> Result<Vec<u8>, Error> {
    csv([HEADER.map(String::from).into()].into_iter().chain(rows(class)))
}
