//! `report.html`: one page that needs no network.
//!
//! The page is fixed. The class goes into it as JSON, and its script puts that on show as text, never
//! as markup. Each submission's details are a block of their own, parsed when they are opened.

use judge_model::{Class, Grade, Verdict};
use serde_json::{Value, json};

use super::{Breakage, breakages};

/// How much of one source file is shown.
const LONGEST_SOURCE: usize = 64 << 10;

fn data(id: &str, value: &Value) -> String {
    // Without `<`, no text can end the element or open a comment.
    format!("<script type=\"application/json\" id=\"{id}\">{}</script>\n", value.to_string().replace('<', "\\u003c"))
}

/// For each problem, its tests' names and how many submissions fail each.
fn problem(class: &Class, at: usize) -> Value {
    let ran = || {
        class
            .students
            .iter()
            .filter_map(|student| student.grades[at].judged.as_ref())
            .filter(|judged| !judged.tests.is_empty())
    };
    let names: Vec<&String> = ran().take(1).flat_map(|judged| &judged.tests).map(|test| &test.name).collect();
    let failing = |test: usize| {
        ran().filter(|judged| judged.tests.get(test).is_some_and(|test| test.verdict != Verdict::AC)).count()
    };
    let problem = &class.problems[at];
    json!({ "name": problem.name, "title": problem.title, "most": problem.max_points, "tests": names, "failing": (0..names.len()).map(failing).collect::<Vec<usize>>(), "ran": ran().count() })
}

fn details(grade: &Grade) -> Option<Value> {
    let (judged, submission) = (grade.judged.as_ref()?, grade.submission.as_ref()?);
    let file = |(name, blob): &(String, judge_model::Blob)| {
        let text = String::from_utf8_lossy(&blob.head(LONGEST_SOURCE).unwrap_or_default()).into_owned();
        json!([name, text + if blob.len() > LONGEST_SOURCE as u64 { "\n…" } else { "" }])
    };
    let tests = judged.tests.iter().map(|test| {
        json!([test.verdict, test.cpu_ms.round(), test.memory_kib, test.detail, u8::from(test.borderline)])
    });
    Some(json!({
        "file": judged.file,
        "facts": judged.language.iter().cloned().chain([judged.limits.to_string()]).chain(judged.worker.clone()).collect::<Vec<String>>().join(" · "),
        "message": judged.message,
        "hints": judged.hints.iter().chain(grade.counterexample.iter().flat_map(|found| &found.hints)).collect::<Vec<_>>(),
        "groups": judged.groups,
        "tests": tests.collect::<Vec<Value>>(),
        "failures": judged.tests.iter().filter(|test| test.input.is_some()).collect::<Vec<_>>(),
        "found": grade.counterexample.as_ref().map(|found| &found.shown),
        "suspects": grade.counterexample.iter().flat_map(|found| &found.suspects).collect::<Vec<_>>(),
        "fix": grade.counterexample.as_ref().and_then(|found| Some(&found.fix.as_ref()?.diff)),
    "sources": submission.source.iter().flat_map(|source| &source.files).map(file).collect::<Vec<Value>>(),
    }))
}

pub fn html(class: &Class, title: &str) -> String {
    let cell = |grade: &Grade| json!({ "verdict": grade.verdict(), "points": grade.points(), "status": grade.status(), "late": grade.late, "note": grade.remarks(), "broken": grade.broken_by().is_some() });
    let students = class.students.iter().map(|student| {
        json!({ "name": student.name, "id": student.id, "stranger": student.stranger, "total": student.total(), "grades": student.grades.iter().map(cell).collect::<Vec<Value>>() })
    });
    let groups = |accepted: bool| -> Vec<Value> {
        let group = |breakage: Breakage<'_>| json!({ "problem": breakage.problem, "students": breakage.students, "size": breakage.found.size, "input": breakage.found.shown.input, "file": breakage.saved_as(class).filter(|_| accepted) });
        breakages(class, accepted).into_iter().map(group).collect()
    };
    let index = json!({
        "title": title,
        "most": class.max_points(),
        "problems": (0..class.problems.len()).map(|at| problem(class, at)).collect::<Vec<Value>>(),
        "students": students.collect::<Vec<Value>>(),
        "shared": groups(false),
        "broken": groups(true),
        "skipped": class.skipped,
        "warnings": class.warnings,
    });
    let mut page = include_str!("page/report.html").replace("/* style */", include_str!("page/report.css"))
        + &data("class", &index);
    for (student, grades) in class.students.iter().map(|student| &student.grades).enumerate() {
        page.extend(
            grades
                .iter()
                .enumerate()
                .filter_map(|(problem, grade)| Some(data(&format!("s{student}-{problem}"), &details(grade)?))),
        );
    }
    page + "<script>\n"
        + include_str!("page/pictures.js")
        + include_str!("page/details.js")
        + include_str!("page/overview.js")
        + "</script>\n"
}
