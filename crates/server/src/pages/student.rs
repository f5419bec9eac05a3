//! The teacher's page for one student: their attempts, the rulings on them, and their link.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::{Path, State};
use axum::response::Redirect;
use judge_classroom::Ruling;
use judge_model::ClassProblem;

use super::entrance::Name;
use super::history::History;
use super::{Frame, NewLink, Page, page};
use crate::Server;
use crate::database::{Person, PersonId};
use crate::gate::{Teacher, Visitor};
use crate::records::Records;
use crate::refusal::Refusal;

/// How the name of a rubric's field starts.
const RUBRIC: &str = "rubric:";

struct Part<'a> {
    column: &'a ClassProblem,
    history: History,
    ruling: Ruling,
    /// Each line with its full points, and what has been typed for it.
    rubric: Vec<(&'a str, f64, String)>,
}

#[derive(Template)]
#[template(path = "student.html")]
struct StudentPage<'a> {
    frame: Frame,
    person: Person,
    parts: Vec<Part<'a>>,
}

fn person(server: &Server, id: PersonId) -> Result<Person, Refusal> {
    server.database.people(Some(id))?.pop().ok_or_else(Refusal::not_found)
}

pub(crate) async fn show(State(server): State<Arc<Server>>, _: Teacher, Path(id): Path<PersonId>) -> Page {
    let (person, course, mut records) = (person(&server, id)?, server.course(), Records::read(&server, Some(id))?);
    let class = records.class_in_full(&server, &course)?;
    let parts = course.columns.iter().zip(&class.students[0].grades).enumerate().map(|(at, (column, grade))| {
        let (ruling, lines) = (records.ruling(&column.name), &course.assignments[at].problem.policy.rubric);
        let rubric = lines
            .iter()
            .map(|(line, most)| (line.as_str(), *most, ruling.rubric.get(line).cloned().unwrap_or_default()))
            .collect();
        Part { column, history: History::new(&records, &course, at, grade), ruling, rubric }
    });
    page(&StudentPage { frame: Frame::new(&server, &Visitor::Teacher, &person.name), person, parts: parts.collect() })
}

pub(crate) async fn rule(
    State(server): State<Arc<Server>>,
    _: Teacher,
    Path((id, name)): Path<(PersonId, String)>,
    Form(fields): Form<Vec<(String, String)>>,
) -> Result<Redirect, Refusal> {
    let (course, mut ruling) = (server.course(), Ruling::default());
    let at = course.place(&name).ok_or_else(Refusal::not_found)?;
    for (field, text) in fields {
        match (&*field, field.strip_prefix(RUBRIC)) {
            ("points", _) => ruling.points = text,
            ("adjustment", _) => ruling.adjustment = text,
            ("extension", _) => ruling.extension = text,
            ("note", _) => ruling.note = text.replace("\r\n", "\n"),
            (_, Some(line)) => drop(ruling.rubric.insert(line.into(), text)),
            _ => return Err(Refusal::invalid(format!("There is no field `{field}`."))),
        }
    }
    course.check(at, &ruling).map_err(|why| Refusal::invalid(format!("Nothing was saved: {why}.")))?;
    server.database.set_ruling(person(&server, id)?.id, &name, &ruling)?;
    Ok(Redirect::to(&format!("/class/students/{id}#problem-{}", at + 1)))
}

fn new_link(server: &Server, person: &Person, link: String) -> Page {
    let frame = Frame::new(server, &Visitor::Teacher, &format!("The link for {}", person.name));
    let advice =
        "Send it to them alone: whoever has it can act as them. Any earlier link of theirs has stopped working.";
    page(&NewLink { frame, advice, link, next: format!("/class/students/{}", person.id) })
}

pub(crate) async fn add(State(server): State<Arc<Server>>, _: Teacher, Form(Name { name, id }): Form<Name>) -> Page {
    let (person, link) = server.add_person(&name, &id, true)?;
    new_link(&server, &person, link)
}

pub(crate) async fn replace_link(State(server): State<Arc<Server>>, _: Teacher, Path(id): Path<PersonId>) -> Page {
    let person = person(&server, id)?;
    new_link(&server, &person, server.replace_link(&person)?)
}
