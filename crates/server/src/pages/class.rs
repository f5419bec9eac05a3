//! The teacher's view of the class as it is now.

use std::collections::BTreeMap;
use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect, Response};
use judge_classroom::{Course, Scope, TEACHER};
use judge_model::{Class, ClassProblem, Error, Student};
use serde::Deserialize;

use super::history::Standing;
use super::{Frame, NewLink, Page, amount, page};
use crate::Server;
use crate::moves::Rejudging;
use crate::queue::Stage;
use crate::refusal::Refusal;
use crate::visitor::{Teacher, Visitor};

/// How many students are named beside each reason for an empty grade. An unmarked rubric is the reason for a whole class.
const MOST_NAMED: usize = 5;

struct Row<'a> {
    student: &'a Student,
    total: String,
    cells: Vec<Standing>,
}

/// The grades of one problem that are empty for one reason.
struct Empty<'a> {
    problem: &'a str,
    reason: String,
    named: Vec<&'a Student>,
    more: usize,
}

/// A line that has marks, and that its problem's rubric no longer has.
struct StrayLine<'a> {
    problem: &'a str,
    line: String,
    rubric: &'a [(String, f64)],
}

#[derive(Template)]
#[template(path = "class.html")]
struct ClassPage<'a> {
    frame: Frame,
    problems: &'a [ClassProblem],
    rows: Vec<Row<'a>>,
    attempts: usize,
    /// How many attempts wait for a verdict.
    waiting: usize,
    rejudging: usize,
    /// What needs the teacher's eye.
    notices: Vec<String>,
    empties: Vec<Empty<'a>>,
    stray_lines: Vec<StrayLine<'a>>,
    rejudgings: Vec<Rejudging>,
    exports: Vec<&'static str>,
}

/// Those that only wait for a verdict need nothing of the teacher.
fn empties(class: &Class) -> Vec<Empty<'_>> {
    let mut students: BTreeMap<(&str, String), Vec<&Student>> = BTreeMap::new();
    for (student, problem, grade) in class.grades().filter(|(.., grade)| !grade.is_waiting()) {
        if let Some(reason) = grade.reason() {
            students.entry((&problem.name, reason)).or_default().push(student);
        }
    }
    let mut empties = Vec::new();
    for ((problem, reason), mut named) in students {
        let more = named.len().saturating_sub(MOST_NAMED);
        named.truncate(MOST_NAMED);
        empties.push(Empty { problem, reason, named, more });
    }
    empties
}

fn faults(course: &Course) -> impl Iterator<Item = String> {
    let present = course.columns.iter().zip(&course.assignments).filter(|(column, _)| column.absence().is_none());
    present.filter_map(|(column, assignment)| {
        Some(format!("{} cannot be judged: {}", column.shown.name, assignment.suite.as_ref().err()?))
    })
}

pub(crate) async fn show(State(server): State<Arc<Server>>, _: Teacher) -> Page {
    let mut notices = Vec::new();
    let course = server.fresh_course().unwrap_or_else(|why| {
        notices
            .push(format!("The course has changed, and cannot be read again. Nothing is exported until it can: {why}"));
        server.course()
    });
    let rejudgings = server.rejudgings()?;
    let book = course.book(Scope::Everyone)?;
    let (class, platform_file) = course.class_with_warnings(&book)?;
    notices.extend(class.warnings.iter().cloned().chain(faults(&course)).chain(course.unread_overrides()));
    let rows = class.students.iter().map(|student| Row {
        student,
        total: amount(student.total()),
        cells: Standing::row(&class.problems, student),
    });
    let stray_lines = course.stray_lines(&book).into_iter().map(|(at, line)| {
        let column = &course.columns[at];
        StrayLine { problem: &column.shown.name, line, rubric: &column.policy.rubric }
    });
    page(&ClassPage {
        frame: Frame::new(&server, &Visitor::Teacher, "The class"),
        problems: &class.problems,
        rows: rows.collect(),
        attempts: book.attempts.len(),
        waiting: server.queue.count(Stage::Verdict),
        rejudging: server.queue.count(Stage::Rejudge),
        notices,
        empties: empties(&class),
        stray_lines: stray_lines.collect(),
        rejudgings,
        exports: ["grades.csv", "grades.xlsx"]
            .into_iter()
            .chain(platform_file)
            .chain(["grades.json", super::exports::EVERYTHING])
            .collect(),
    })
}

#[derive(Deserialize)]
pub(crate) struct Renaming {
    from: String,
    to: String,
}

/// For a line of the rubric that was renamed.
pub(crate) async fn carry_marks(
    State(server): State<Arc<Server>>,
    _: Teacher,
    Path(name): Path<String>,
    Form(Renaming { from, to }): Form<Renaming>,
) -> Result<Redirect, Refusal> {
    let course = server.course();
    let at = Visitor::Teacher.problem(&course, &name)?;
    let has_line = |name: &str| course.columns[at].policy.rubric.iter().any(|(line, _)| line == name);
    if has_line(&from) || !has_line(&to) {
        return Err(Refusal::invalid("Marks move only from a line that the rubric has lost, to one that it has."));
    }
    server.ledger.write(|tables| course.carry_marks(tables, at, &from, &to))?;
    Ok(Redirect::to("/class"))
}

pub(crate) async fn rejudge(State(server): State<Arc<Server>>, _: Teacher) -> Result<Redirect, Refusal> {
    let unchanged =
        |why: Error| Refusal::invalid(format!("Nothing was rejudged, and the problems stay as they were.\n{why}"));
    server.rejudge().map(|()| Redirect::to("/class#moves")).map_err(unchanged)
}

pub(crate) async fn replace_link(State(server): State<Arc<Server>>, _: Teacher) -> Result<Response, Refusal> {
    let link = server.replace_teacher_link()?;
    let frame = Frame::new(&server, &Visitor::Teacher, "Your new link");
    let advice = "Every earlier link of the teacher has stopped working, and every other browser is signed out.";
    Ok((server.sign_in(TEACHER)?, page(&NewLink { frame, advice, link, next: "/class".into() })?).into_response())
}
