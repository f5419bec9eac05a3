//! The teacher's view of the class as it is now.

use std::sync::Arc;

use askama::Template;
use axum::extract::State;
use axum::response::{IntoResponse, Redirect, Response};
use judge_model::{ClassProblem, Error, Platform, Student};

use super::history::Standing;
use super::{Frame, NewLink, Page, amount, page};
use crate::Server;
use crate::database::{PersonId, Stage, TEACHER};
use crate::gate::{Teacher, Visitor};
use crate::records::{BEFORE, Before, Move, Records};
use crate::refusal::Refusal;

struct Row<'a> {
    id: PersonId,
    student: &'a Student,
    total: String,
    cells: Vec<Standing>,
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
    /// `None` until something has been rejudged.
    moves: Option<Vec<Move>>,
    exports: Vec<&'static str>,
}

pub(crate) async fn show(State(server): State<Arc<Server>>, _: Teacher) -> Page {
    let (course, records) = (server.course(), Records::read(&server, None)?);
    let (class, mut notices) = (records.class(&course), Vec::new());
    for (assignment, edition) in course.assignments.iter().zip(&course.editions) {
        let name = &assignment.problem.name;
        let settled = records.attempts.iter().filter(|own| own.stage > Stage::Rejudge && own.attempt.problem == *name);
        let stale =
            settled.filter(|own| own.attempt.outcome.as_ref().is_some_and(|own| own.edition != *edition)).count();
        notices.extend((stale > 0).then(|| {
            format!(
                "{name} has changed since {} at it. Rejudge, so that everyone has the same tests.",
                judge_model::count(stale, "attempt")
            )
        }));
        notices.extend(assignment.suite.as_ref().err().map(|fault| format!("{name} cannot be judged: {fault}")));
    }
    let rows = records.people.iter().zip(&class.students).map(|(person, student)| Row {
        id: person.id,
        student,
        total: amount(student.total()),
        cells: Standing::row(&class.problems, student),
    });
    let platform = class.students.iter().find_map(|student| student.platform.as_ref());
    let gradebook = platform.map(|own| if matches!(own, Platform::Moodle(_)) { "moodle.csv" } else { "canvas.csv" });
    page(&ClassPage {
        frame: Frame::new(&server, &Visitor::Teacher, "The class"),
        problems: &class.problems,
        rows: rows.collect(),
        attempts: records.attempts.len(),
        waiting: server.queue.count(Stage::Verdict),
        rejudging: server.queue.count(Stage::Rejudge),
        notices,
        moves: server.database.fact::<Before>(BEFORE)?.map(|before| before.moves(&records, &course)),
        exports: ["grades.csv", "grades.xlsx"]
            .into_iter()
            .chain(gradebook)
            .chain(["grades.json", super::exports::EVERYTHING])
            .collect(),
    })
}

pub(crate) async fn rejudge(State(server): State<Arc<Server>>, _: Teacher) -> Result<Redirect, Refusal> {
    let unchanged =
        |why: Error| Refusal::invalid(format!("Nothing was rejudged, and the problems stay as they were.\n{why}"));
    server.rejudge().map(|()| Redirect::to("/class#moves")).map_err(unchanged)
}

pub(crate) async fn replace_link(State(server): State<Arc<Server>>, _: Teacher) -> Result<Response, Refusal> {
    let (link, frame) = (server.replace_teacher_link()?, Frame::new(&server, &Visitor::Teacher, "Your new link"));
    let advice = "Every earlier link of the teacher has stopped working, and every other browser is signed out.";
    Ok((server.cookie_for(Some(TEACHER))?, page(&NewLink { frame, advice, link, next: "/class".into() })?)
        .into_response())
}
