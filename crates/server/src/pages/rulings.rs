//! The form for one student and problem. The marking screen and the student's page both have it, and save it as one types.

use std::sync::Arc;

use askama::Template;
use axum::Json;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use judge_classroom::{AttemptId, Course, Declined, Field, Form, Overview, PersonId, Side};
use serde_json::json;

use super::history::Record;
use super::people::visible_student;
use crate::Server;
use crate::address::header_text;
use crate::refusal::Refusal;
use crate::visitor::Staff;

/// How the name of a hidden input starts that has what a field held when the page was made.
const WAS: &str = "was:";

struct Input {
    name: String,
    label: String,
    hint: &'static str,
    /// The points of a rubric's line.
    most: Option<f64>,
    value: String,
    /// Who gave it its value.
    author: String,
}

#[derive(Template)]
#[template(path = "rulings.html")]
pub(super) struct RulingsForm<'a> {
    person: PersonId,
    problem: &'a str,
    attempt: Option<AttemptId>,
    marks: Vec<Input>,
    /// Those that bend the policy. An assistant can read them, and no more.
    others: Vec<Input>,
    is_teachers: bool,
    note: Input,
    overview: Overview<'a>,
}

impl<'a> RulingsForm<'a> {
    pub(super) fn new(course: &'a Course, record: &'a Record, at: usize, staff: &Staff) -> Self {
        let column = &course.columns[at];
        let grade = &record.student.grades[at];
        let overview = course.overview(&record.book, record.student.person, at, grade.attempt);
        let input = |field: Field, label: &str, hint: &'static str| {
            let entry = overview.typed.get(&field);
            Input {
                name: field.to_string(),
                label: label.into(),
                hint,
                most: None,
                value: entry.map(|entry| entry.value.clone()).unwrap_or_default(),
                author: entry
                    .map(|entry| format!("by {}", record.book.people.name_of_author(entry.author())))
                    .unwrap_or_default(),
            }
        };
        let policy = &column.policy;
        let lines =
            policy.order_of_marking.iter().filter_map(|name| policy.rubric.iter().find(|(line, _)| line == name));
        let mark = |(line, most): &(String, f64)| Input {
            most: Some(*most),
            ..input(Field::Mark(line.clone()), &format!("{line}, of {most}"), "")
        };
        let marks = lines.map(mark);
        let strays = overview
            .stray_marks
            .iter()
            .map(|entry| input(entry.field.clone(), &format!("{}, no longer in the rubric", entry.field.title()), ""));
        let marks = marks.chain(strays).collect();
        let has_deadline = column.shown.deadline.is_some();
        let lacks_time = grade.attempt.is_some() && grade.submitted.is_none();
        let is_in_team = record.book.team_of(record.student.person, &column.shown.name).len() > 1;
        let whose = if is_in_team { format!(", for {} alone", record.student.name) } else { String::new() };
        let optional = [
            (has_deadline, input(Field::Extension, "Extension, by or to", "3 days")),
            (has_deadline && lacks_time, input(Field::Submitted, "Handed in at", "A date and time")),
            (true, input(Field::Adjustment, &format!("Adjustment{whose}"), "-10%, or +2")),
            (true, input(Field::Points, &format!("Override{whose}"), "Points, or EX")),
        ];
        let others = optional
            .into_iter()
            .filter(|(is_of_use, input)| *is_of_use && staff.is_teacher() || !input.value.is_empty());
        Self {
            person: record.student.person,
            problem: &column.shown.name,
            attempt: grade.attempt,
            marks,
            others: others.map(|(_, input)| input).collect(),
            is_teachers: staff.is_teacher(),
            note: input(Field::Note, &format!("A note that they will see{whose}"), ""),
            overview,
        }
    }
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

/// A page's script asks for JSON. It needs no page in reply, and needs to know what another marker has written.
pub(crate) async fn rule(
    State(server): State<Arc<Server>>,
    staff: Staff,
    Path((id, name)): Path<(PersonId, String)>,
    headers: HeaderMap,
    axum::Form(fields): axum::Form<Vec<(String, String)>>,
) -> Result<Response, Refusal> {
    let course = server.fresh_course()?;
    let at = course.column_of(&name).ok_or_else(Refusal::not_found)?;
    let person = visible_student(&server, &staff, id)?;
    let form = read_form(fields).map_err(Declined::Invalid)?;
    if form.typed.contains_key(&Field::Request) {
        return Err(Refusal::forbidden("Only the student asks for a second look."));
    }
    if !staff.is_teacher() && (form.keeps.is_some() || !form.typed.keys().all(Field::is_marking)) {
        return Err(Refusal::forbidden("An assistant gives marks, comments and notes. The rest is for the teacher."));
    }
    let is_for_script = header_text(&headers, "accept") == Some("application/json");
    match course.rule(staff.id, person.id, at, &form) {
        Ok(()) if is_for_script => Ok(StatusCode::NO_CONTENT.into_response()),
        Ok(()) => Ok(Redirect::to(&format!("/class/students/{id}#problem-{}", at + 1)).into_response()),
        Err(Declined::Overtaken { why, now }) if is_for_script => {
            Ok((StatusCode::CONFLICT, Json(json!({ "why": why, "now": now }))).into_response())
        }
        Err(declined) => Err(declined.into()),
    }
}
