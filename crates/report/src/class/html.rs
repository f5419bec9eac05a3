//! `report.html`: one page that needs no network.
//!
//! The page is fixed. The class goes into it as JSON, and its script puts that on show as text, never
//! as markup. Each submission's details are a block of their own, parsed when they are opened.

use judge_model::{
    Class, ClassProblem, ComparedProgram, Grade, Judged, ShownTest, SimilarPair, Step, Student, TestResult, Verdict,
};
use serde_json::{Value, json};

use super::breakages::{Breakage, breakages};
use super::mistakes::mistakes;
use crate::failure::{Diagnosis, Failure, Text};

/// How much of one source file is shown. The page holds every student's, and a longer one was hardly written by hand.
const LONGEST_SOURCE: usize = 64 << 10;

fn data(id: &str, value: &Value) -> String {
    // Without `<`, no text can end the element or open a comment.
    format!("<script type=\"application/json\" id=\"{id}\">{}</script>\n", value.to_string().replace('<', "\\u003c"))
}

/// The input and the answer, which are there once for all who fail a test.
fn shared_texts(test: &ShownTest) -> Vec<Text> {
    let Some((input, answer)) = &test.texts else { return Vec::new() };
    let mut texts = vec![Text::input(input)];
    texts.extend(answer.as_ref().map(Text::answer));
    texts
}

/// A problem, with who fails each of its tests.
fn problem(class: &Class, at: usize) -> Value {
    let judged = class
        .students
        .iter()
        .enumerate()
        .filter_map(|(place, student)| Some((place, student.grades[at].judged.as_ref()?)));
    let ran: Vec<(usize, &Judged)> = judged.filter(|(_, judged)| !judged.tests.is_empty()).collect();
    let problem = &class.problems[at];
    let test = |(place, test): (usize, &TestResult)| {
        let fails = |judged: &Judged| {
            judged.tests.get(place).is_some_and(|result| !matches!(result.verdict, Verdict::AC | Verdict::JE))
        };
        let failing: Vec<usize> = ran.iter().filter(|(_, judged)| fails(judged)).map(|(student, _)| *student).collect();
        json!({ "name": test.name, "failing": failing, "texts": problem.tests.get(place).map(shared_texts).unwrap_or_default() })
    };
    // Tests after a `JE` are not run.
    let longest = ran.iter().map(|(_, judged)| &judged.tests).max_by_key(|tests| tests.len());
    let tests: Vec<Value> = longest.into_iter().flatten().enumerate().map(test).collect();
    json!({ "name": problem.name, "title": problem.title, "most": problem.max_points, "deadline": problem.deadline, "tests": tests, "ran": ran.len() })
}

fn source_file((name, blob): &(String, judge_model::Blob)) -> Value {
    let text = String::from_utf8_lossy(&blob.head(LONGEST_SOURCE).unwrap_or_default()).into_owned();
    json!([name, text + if blob.len() > LONGEST_SOURCE as u64 { "\n…" } else { "" }])
}

/// The sources of an attempt that counts are among its student's details already.
fn pair(pair: &SimilarPair) -> Value {
    let program = |(at, program): (usize, &ComparedProgram)| {
        let is_elsewhere = program.other_attempt.is_none() && at < pair.student_places.len();
        let sources = if is_elsewhere { Value::Null } else { program.files.iter().map(source_file).collect() };
        json!({ "attempt": program.other_attempt, "sources": sources, "starter": program.starter })
    };
    json!({
        "students": pair.student_places,
        "earlier": pair.earlier_term.then_some(&pair.b),
        "problem": pair.problem_place,
        "similarity": pair.similarity,
        "tests": pair.same_wrong_answers,
        "passages": pair.passages,
        "common": pair.shared_by_most,
        "programs": Value::from_iter(pair.programs.iter().enumerate().map(program)),
    })
}

/// An array and no object, since a class has one for every student and test.
fn test_result(test: &TestResult) -> Value {
    let outcome = match test.verdict {
        Verdict::AC => json!(test.detail),
        _ if test.input.is_some() => json!(Failure::of(test)),
        _ => json!(Failure::in_brief(test)),
    };
    json!([test.verdict, test.cpu_ms.round(), test.memory_kib, u8::from(test.borderline), outcome])
}

/// One line on how and when it was judged.
fn facts(grade: &Grade, judged: &Judged, problem: &ClassProblem) -> String {
    let mut facts = Vec::from_iter(judged.language.clone());
    facts.push(judged.limits.to_string());
    facts.extend(judged.worker.clone());
    for (what, time) in [("handed in", &grade.submitted), ("due", &problem.deadline)] {
        if let Some(time) = time {
            facts.push(format!("{what} {}", time.replace('T', " ")));
        }
    }
    facts.join(" · ")
}

fn details(grade: &Grade, problem: &ClassProblem) -> Value {
    let (Some(judged), Some(submission)) = (&grade.judged, &grade.submission) else {
        return json!({ "trace": grade.trace(problem) });
    };
    json!({
        "trace": grade.trace(problem),
        "file": judged.file,
        "facts": facts(grade, judged, problem),
        "message": judged.message,
        "diagnosis": Diagnosis::for_teacher(judged, grade.counterexample.as_deref()),
        "groups": judged.groups,
        "tests": judged.tests.iter().map(test_result).collect::<Vec<Value>>(),
    "sources": submission.source.iter().flat_map(|source| &source.files).map(source_file).collect::<Vec<Value>>(),
    })
}

/// While a grade is empty, its settled steps tell.
fn has_lost_marks(grade: &Grade, problem: &ClassProblem) -> bool {
    let is_short = |step: &Step| step.points.is_some_and(|points| points < step.max_points.unwrap_or(0.0));
    let so_far = || !grade.excused && grade.trace(problem).iter().any(is_short);
    grade.points().map_or_else(so_far, |points| points < problem.max_points)
}

/// A row of the table of students.
fn student(class: &Class, student: &Student) -> Value {
    let cell = |(grade, problem): (&Grade, &ClassProblem)| {
        json!({
            "verdict": grade.verdict(),
            "points": grade.points(),
            "status": grade.status(),
            "late": grade.late,
            "lost": has_lost_marks(grade, problem),
            "note": grade.remarks(),
            "broken": grade.broken_by().is_some(),
        })
    };
    json!({
        "name": student.name,
        "id": student.id,
        "stranger": student.stranger,
        "total": student.total(),
        "most": class.max_points_of(student),
        "grades": Value::from_iter(student.grades.iter().zip(&class.problems).map(cell)),
    })
}

fn breakage(class: &Class, breakage: &Breakage<'_>) -> Value {
    let found = breakage.found;
    json!({
        "problem": breakage.problem,
        "students": breakage.students,
        "verdict": found.verdict,
        "detail": found.shown.detail,
        "input": found.shown.input.as_ref().map(Text::input),
        "file": breakage.saved_as(class),
    })
}

/// All that the page needs before anything is opened.
fn index(class: &Class, title: &str) -> Value {
    let verdicts =
        [Verdict::AC, Verdict::WA, Verdict::TLE, Verdict::MLE, Verdict::OLE, Verdict::RE, Verdict::CE, Verdict::JE];
    json!({
        "title": title,
        "most": class.max_points(),
        "problems": Value::from_iter((0..class.problems.len()).map(|at| problem(class, at))),
        "students": Value::from_iter(class.students.iter().map(|member| student(class, member))),
        "verdicts": Value::from_iter(verdicts.map(|verdict| (verdict.to_string(), verdict.meaning()))),
        "mistakes": mistakes(class),
        "broken": Value::from_iter(breakages(class).iter().map(|group| breakage(class, group))),
        "similar": Value::from_iter(class.similar.iter().map(pair)),
        "skipped": class.skipped,
        "warnings": class.warnings,
    })
}

pub fn html(class: &Class, title: &str) -> String {
    let style = [crate::THEME, include_str!("page/report.css")].concat();
    let script = [
        include_str!("page/course.js"),
        include_str!("page/address.js"),
        crate::PICTURES,
        include_str!("page/students.js"),
        include_str!("page/details.js"),
        include_str!("page/overview.js"),
    ];
    let mut page = include_str!("page/report.html").replace("/* style */", &style);
    page += &data("class", &index(class, title));
    for (place, student) in class.students.iter().enumerate() {
        for (at, grade) in student.grades.iter().enumerate() {
            page += &data(&format!("s{place}-{at}"), &details(grade, &class.problems[at]));
        }
    }
    page + "<script>\n" + &script.concat() + "</script>\n"
}
