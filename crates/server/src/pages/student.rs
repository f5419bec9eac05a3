//! The teacher's page for one student: their attempts, and the rulings on them.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Redirect;
use judge_classroom::{AttemptId, Course, Declined, Entry, Field, Form, Overview, Person, PersonId, Side};
use judge_model::ClassProblem;

use super::history::{History, Record};
use super::people::person;
use super::{Frame, Page, page};
use crate::Server;
use crate::refusal::Refusal;
use crate::visitor::{Teacher, Visitor};

/// How the name of a hidden input starts that has what a field held when the page was made.
const WAS: &str = "was:";

struct Input {
    name: String,
    label: String,
    hint: &'static str,
    value: String,
}

struct Part<'a> {
    column: &'a ClassProblem,
    history: History,
    /// Why the grade is empty.
    reason: Option<String>,
    attempt: Option<AttemptId>,
    marks: Vec<Input>,
    others: Vec<Input>,
    note: Input,
    overview: Overview<'a>,
}

#[derive(Template)]
#[template(path = "student.html")]
struct StudentPage<'a> {
    frame: Frame,
    person: Person,
    parts: Vec<Part<'a>>,
    /// Those whom they could be merged into.
    others: Vec<&'a Person>,
    rulings: Vec<Entry>,
}

impl<'a> Part<'a> {
    fn new(course: &'a Course, record: &'a Record, person: PersonId, at: usize) -> Self {
        let column = &course.columns[at];
        let grade = &record.grades[at];
        let overview = course.overview(&record.book, person, at, grade.attempt);
        let input = |field: Field, label: &str, hint: &'static str| Input {
            name: field.to_string(),
            label: label.into(),
            hint,
            value: overview.typed.get(&field).map(|entry| entry.value.clone()).unwrap_or_default(),
        };
        let lines = column.policy.rubric.iter();
        let marks = lines.map(|(line, most)| input(Field::Mark(line.clone()), &format!("{line}, of {most}"), ""));
        let strays = overview
            .stray_marks
            .iter()
            .map(|entry| input(entry.field.clone(), &format!("{}, no longer in the rubric", entry.field.title()), ""));
        let marks = marks.chain(strays).collect();
        let has_deadline = column.shown.deadline.is_some();
        let lacks_time = grade.attempt.is_some() && grade.submitted.is_none();
        let optional = [
            (has_deadline, input(Field::Extension, "Extension", "3 days, or a date and time")),
            (has_deadline && lacks_time, input(Field::Submitted, "Handed in at", "A date and time")),
            (true, input(Field::Adjustment, "Adjustment", "-10%, or +2")),
            (true, input(Field::Points, "Override", "Points, or EX")),
        ];
        let others = optional.into_iter().filter(|(is_of_use, input)| *is_of_use || !input.value.is_empty());
        Self {
            column: &column.shown,
            history: History::for_teacher(record, course, at),
            reason: grade.reason(),
            attempt: grade.attempt,
            marks,
            others: others.map(|(_, input)| input).collect(),
            note: input(Field::Note, "A note, which they will see", ""),
            overview,
        }
    }
}

pub(crate) async fn show(State(server): State<Arc<Server>>, _: Teacher, Path(id): Path<PersonId>) -> Page {
    let course = server.fresh_course()?;
    let person = person(&server, id)?;
    let record = Record::read(&course, id)?;
    let mut others: Vec<&Person> =
        record.book.people.iter().filter(|other| other.is_present() && other.id != id).collect();
    others.sort_by_key(|other| other.name.to_lowercase());
    page(&StudentPage {
        frame: Frame::new(&server, &Visitor::Teacher, &person.name),
        person,
        parts: (0..course.columns.len()).map(|at| Part::new(&course, &record, id, at)).collect(),
        others,
        rulings: server.ledger.read(|tables| tables.history_of_rulings(id))?,
    })
}

fn read_form(fields: Vec<(String, String)>) -> Result<Form, String> {
    let mut form = Form::default();
    for (name, text) in fields {
        let text = text.trim().replace("\r\n", "\n");
        match (&*name, name.strip_prefix(WAS)) {
            ("attempt", _) => form.attempt = text.parse().ok(),
            ("confirm", _) => form.confirms_marks = true,
            ("keep", _) => form.keeps = Some(if text == "sheet" { Side::Sheet } else { Side::Form }),
            (_, Some(field)) => {
                form.shown.insert(field.parse()?, text);
            }
            (field, None) => {
                form.typed.insert(field.parse()?, text);
            }
        }
    }
    Ok(form)
}

pub(crate) async fn rule(
    State(server): State<Arc<Server>>,
    _: Teacher,
    Path((id, name)): Path<(PersonId, String)>,
    axum::Form(fields): axum::Form<Vec<(String, String)>>,
) -> Result<Redirect, Refusal> {
    let course = server.fresh_course()?;
    let at = Visitor::Teacher.problem(&course, &name)?;
    let person = person(&server, id)?;
    let form = read_form(fields).map_err(Declined::Invalid);
    match form.and_then(|form| course.rule(person.id, at, &form)) {
        Ok(()) => Ok(Redirect::to(&format!("/class/students/{id}#problem-{}", at + 1))),
        Err(Declined::Invalid(why)) => Err(Refusal::invalid(format!("Nothing was saved: {why}."))),
        Err(Declined::Overtaken(why)) => Err(Refusal::new(
            StatusCode::CONFLICT,
            "overtaken",
            format!("Nothing was saved: {why}. Open the page again."),
        )),
        Err(Declined::Failed(error)) => Err(error.into()),
    }
}
