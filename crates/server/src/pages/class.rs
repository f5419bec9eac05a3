//! The staff's view of the class as it is now.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::{Path, Query, State};
use axum::response::Redirect;
use judge_classroom::{Book, Course, Person, Role, Scope};
use judge_model::{Class, ClassProblem, Error, Student};
use serde::Deserialize;

use super::glance::{COUNTED, FILTERS, Row, Wish, is_in_doubt, schedule};
use super::{Frame, Page, page};
use crate::Server;
use crate::access::secret;
use crate::moves::Rejudging;
use crate::queue::Stage;
use crate::refusal::Refusal;
use crate::visitor::Staff;

/// How many students are named beside each reason for an empty grade. One broken test is the reason for a whole class.
const MOST_NAMED: usize = 5;

/// How the class is doing at one problem.
struct Progress<'a> {
    problem: &'a ClassProblem,
    schedule: Vec<String>,
    /// Each filter's name, and how many it finds.
    counts: Vec<(&'static str, usize)>,
    /// What most of those who are stuck fail, and how many do.
    hardest: Option<(String, usize)>,
}

/// Someone on the roster who is no student.
struct Colleague<'a> {
    person: &'a Person,
    role: &'static str,
    sections: &'a str,
    /// For a new link.
    token: String,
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

/// The part of the page that assistants do not have.
struct Office<'a> {
    stray_lines: Vec<StrayLine<'a>>,
    rejudgings: Vec<Rejudging>,
    exports: Vec<&'static str>,
    colleagues: Vec<Colleague<'a>>,
    /// For a new student's link, and for the teacher's own.
    tokens: [String; 2],
}

#[derive(Template)]
#[template(path = "class.html")]
struct ClassPage<'a> {
    frame: Frame,
    class: &'a Class,
    wish: Wish,
    sections: BTreeSet<&'a str>,
    progress: Vec<Progress<'a>>,
    rows: Vec<Row<'a>>,
    attempts: usize,
    /// How many attempts wait for a verdict.
    waiting: usize,
    rejudging: usize,
    /// What needs the teacher's eye.
    notices: Vec<String>,
    empties: Vec<Empty<'a>>,
    office: Option<Office<'a>>,
}

impl<'a> Progress<'a> {
    fn of(course: &Course, book: &Book, problem: (usize, &'a ClassProblem), rows: &[&Row<'_>]) -> Self {
        let (at, problem) = problem;
        let cells = || rows.iter().map(|row| &row.cells[at]).filter(|_| !problem.is_unopened);
        let mut obstacles: BTreeMap<&String, usize> = BTreeMap::new();
        for obstacle in cells().filter_map(|cell| cell.stuck_on.as_ref()) {
            *obstacles.entry(obstacle).or_default() += 1;
        }
        let counts =
            FILTERS[..COUNTED].iter().map(|(name, _, fits)| (*name, cells().filter(|cell| fits(cell)).count()));
        let hardest =
            obstacles.into_iter().max_by_key(|(_, number)| *number).map(|(what, number)| (what.clone(), number));
        Self { problem, schedule: schedule(course, book, at), counts: counts.collect(), hardest }
    }
}

impl<'a> Office<'a> {
    fn new(
        server: &Server,
        course: &'a Course,
        book: &'a Book,
        platform_file: Option<&'static str>,
    ) -> Result<Self, Error> {
        let stray_line = |(at, line): (usize, String)| {
            let column = &course.columns[at];
            StrayLine { problem: &column.shown.name, line, rubric: &column.policy.rubric }
        };
        let membership = course.membership(&book.people);
        let mut colleagues = Vec::new();
        for person in book.people.iter().filter(|person| person.role() != Role::Student) {
            let Some(role) = course.role_of(person) else { continue };
            let role = if role == Role::Teacher { "teacher" } else { "assistant" };
            colleagues.push(Colleague { person, role, sections: membership.section(person.id), token: secret()? });
        }
        let exports = ["grades.csv", "grades.xlsx"].into_iter().chain(platform_file);
        Ok(Self {
            stray_lines: course.stray_lines(book).into_iter().map(stray_line).collect(),
            rejudgings: server.rejudgings()?,
            exports: exports.chain(["grades.json", super::exports::EVERYTHING]).collect(),
            colleagues,
            tokens: [secret()?, secret()?],
        })
    }
}

/// Those that only wait for a verdict or for a marker need nothing of the teacher.
fn empties(class: &Class) -> Vec<Empty<'_>> {
    let mut students: BTreeMap<(&str, String), Vec<&Student>> = BTreeMap::new();
    for (student, problem, grade) in class.grades().filter(|(.., grade)| is_in_doubt(grade)) {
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

pub(crate) async fn show(State(server): State<Arc<Server>>, staff: Staff, Query(wish): Query<Wish>) -> Page {
    let mut notices = Vec::new();
    let course = server.fresh_course().unwrap_or_else(|why| {
        notices
            .push(format!("The course has changed, and cannot be read again. Nothing is exported until it can: {why}"));
        server.course()
    });
    let book = &*course.whole_book()?;
    let membership = course.membership(&book.people);
    let mut office = None;
    let mut class;
    if staff.is_teacher() {
        let platform_file;
        (class, platform_file) = course.class_with_warnings(book)?;
        notices.extend(class.warnings.iter().cloned().chain(faults(&course)).chain(course.unread_overrides()));
        office = Some(Office::new(&server, &course, book, platform_file)?);
    } else {
        class = course.class(book, Scope::Everyone);
        class.students.retain(|student| staff.sees(&membership, student.person));
    }
    let rows = Row::all(&class, book, &membership);
    let in_section = Vec::from_iter(rows.iter().filter(|row| wish.has_section(row)));
    let progress =
        class.problems.iter().enumerate().map(|problem| Progress::of(&course, book, problem, &in_section)).collect();
    page(&ClassPage {
        frame: Frame::of_staff(&server, &staff, if staff.is_teacher() { "The class" } else { "Your students" }),
        class: &class,
        sections: rows.iter().map(|row| row.section).filter(|section| !section.is_empty()).collect(),
        progress,
        attempts: book.attempts.len(),
        rows: wish.apply(rows, &class),
        wish,
        waiting: server.queue.count(Stage::Verdict),
        rejudging: server.queue.count(Stage::Rejudge),
        notices,
        empties: empties(&class),
        office,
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
    staff: Staff,
    Path(name): Path<String>,
    Form(Renaming { from, to }): Form<Renaming>,
) -> Result<Redirect, Refusal> {
    let course = server.course();
    let at = course.column_of(&name).ok_or_else(Refusal::not_found)?;
    let has_line = |name: &str| course.columns[at].policy.rubric.iter().any(|(line, _)| line == name);
    if has_line(&from) || !has_line(&to) {
        return Err(Refusal::invalid("Marks move only from a line that the rubric has lost, to one that it has."));
    }
    server.ledger.write(|tables| course.carry_marks(&tables.signed_by(staff.id), at, &from, &to))?;
    Ok(Redirect::to("/class"))
}

pub(crate) async fn rejudge(State(server): State<Arc<Server>>) -> Result<Redirect, Refusal> {
    let unchanged =
        |why: Error| Refusal::invalid(format!("Nothing was rejudged, and the problems stay as they were.\n{why}"));
    server.rejudge().map(|()| Redirect::to("/class#moves")).map_err(unchanged)
}
