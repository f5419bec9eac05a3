//! A class as `--json` prints it, and as `grades.json` holds it.

use judge_model::{Class, ClassProblem, Effort, Grade, Judged, SimilarPair, Skipped, Status, Step, Student, Verdict};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::breakages::breakages;

#[derive(Serialize)]
pub struct ClassReport<'a> {
    generator_version: u32,
    submissions: Submissions<'a>,
    missing: Vec<Value>,
    students: Vec<Value>,
    problems: &'a [ClassProblem],
    skipped: &'a [Skipped],
    layouts: &'a [&'a str],
    #[serde(skip_serializing_if = "Option::is_none")]
    roster: Option<&'a judge_model::RosterColumns>,
    tests_to_add: Vec<Value>,
    similar: &'a [SimilarPair],
    #[serde(skip_serializing_if = "Option::is_none")]
    effort: Option<&'a Effort>,
}

/// Serialised one by one, since a large class would not fit in memory twice.
struct Submissions<'a> {
    class: &'a Class,
    is_dry_run: bool,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    judged: Option<Judged>,
    /// What is known before it is judged.
    #[serde(flatten)]
    matched: Option<Value>,
    helpers: &'a [String],
    late: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    submitted: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<Vec<Step>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    /// Why it has no points.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attempt: Option<i64>,
    notes: Vec<&'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<Value>,
}

fn entry<'a>(student: &'a Student, problem: &'a ClassProblem, grade: &'a Grade) -> Option<Entry<'a>> {
    let submission = grade.submission.as_ref()?;
    let with_override = |judged: &Judged| Judged {
        score: if judged.verdict == Verdict::JE { None } else { grade.score(problem) },
        points: grade.points(),
        max_points: problem.max_points,
        ..judged.clone()
    };
    let language = submission.source.as_ref().ok().map(|source| &source.language);
    let message = submission.source.as_ref().err().map(|(_, why)| why);
    let counterexample = grade.counterexample.as_deref().map(|found| {
        // An input that breaks an accepted program is among the tests to add, once for all whom it breaks.
let input = if grade.broken_by().is_some() { None } else { found.input.as_ref() };
        json!({ "verdict": found.verdict, "size": found.size, "input": input, "expected": input.and(found.expected.as_ref()), "detail": found.shown.detail, "hints": found.hints, "suspects": found.suspects, "fix": found.fix })
    });
    let matched = || json!({ "student": student.name, "file": submission.file, "problem": problem.name, "language": language, "message": message, "points": grade.points() });
    Some(Entry {
        judged: grade.judged.as_ref().map(with_override),
        matched: grade.judged.is_none().then(matched),
        helpers: &submission.helpers,
        late: grade.late,
        submitted: grade.submitted.as_deref(),
        trace: Some(grade.trace(problem)),
        status: Some(grade.status()),
        reason: grade.reason(),
        attempt: grade.attempt,
        notes: grade.notes.iter().chain([&grade.comment]).filter(|note| !note.is_empty()).collect(),
        counterexample,
    })
}

impl Serialize for Submissions<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = self.class.grades().filter_map(|(student, problem, grade)| entry(student, problem, grade));
        serializer.collect_seq(entries.map(|entry| {
            if self.is_dry_run {
                Entry { trace: None, status: None, reason: None, attempt: None, ..entry }
            } else {
                entry
            }
        }))
    }
}

impl<'a> ClassReport<'a> {
    /// There is no effort for a dry run.
    pub fn new(class: &'a Class, effort: Option<&'a Effort>, generator_version: u32) -> Self {
        let missing = class.grades().filter(|(.., grade)| grade.submission.is_none()).map(|(student, problem, grade)| {
            json!({ "student": student.name, "problem": problem.name, "points": grade.points(), "status": grade.status(), "reason": grade.reason(), "note": grade.remarks() })
        });
        let students = class.students.iter().map(|student| {
            json!({ "name": student.name, "id": student.id, "stranger": student.stranger, "late": student.is_late(), "points": effort.and(student.total()), "max_points": class.max_points_of(student) })
        });
        let tests_to_add = breakages(class).into_iter().map(|breakage| {
            let names: Vec<&String> = breakage.students.iter().map(|at| &class.students[*at].name).collect();
            let input = breakage.saved_as(class).map(|name| name + ".in");
            json!({ "problem": class.problems[breakage.problem].name, "verdict": breakage.found.verdict, "students": names, "input": input })
        });
        Self {
            generator_version,
            submissions: Submissions { class, is_dry_run: effort.is_none() },
            missing: missing.collect(),
            students: students.collect(),
            problems: &class.problems,
            skipped: &class.skipped,
            layouts: &class.layouts,
            roster: class.roster.as_ref(),
            tests_to_add: tests_to_add.collect(),
            similar: &class.similar,
            effort,
        }
    }
}
