//! Signing in and out, and the list of problems.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::{Extension, Path, State};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};
use judge_classroom::{Scope, Secret, TEACHER};
use judge_model::ClassProblem;
use serde::Deserialize;

use super::history::Standing;
use super::{Frame, NewLink, page};
use crate::Server;
use crate::refusal::Refusal;
use crate::visitor::{Member, Visitor};

#[derive(Template)]
#[template(path = "join.html")]
struct Join {
    frame: Frame,
}

#[derive(Template)]
#[template(path = "home.html")]
struct Home {
    frame: Frame,
    /// The teacher has no standing.
    problems: Vec<(ClassProblem, Option<Standing>)>,
}

pub(crate) async fn home(
    State(server): State<Arc<Server>>,
    Extension(visitor): Extension<Visitor>,
) -> Result<Response, Refusal> {
    let course = server.course();
    let class = match &visitor {
        Visitor::Stranger if server.options.is_open => {
            return Ok(page(&Join { frame: Frame::new(&server, &visitor, "Join") })?.into_response());
        }
        Visitor::Stranger => return Err(Refusal::unknown_visitor()),
        Visitor::Student(person) => Some(course.class(&course.book(Scope::One(person.id))?, Scope::One(person.id))),
        Visitor::Teacher => None,
    };
    let student = class.as_ref().and_then(|class| class.students.first());
    let card = |at: &usize| {
        let problem = &course.columns[*at].shown;
        (problem.clone(), student.map(|student| Standing::of(problem, &student.grades[*at])))
    };
    let problems = course.current.iter().map(card).collect();
    Ok(page(&Home { frame: Frame::new(&server, &visitor, "Problems"), problems })?.into_response())
}

/// The link leaves the address bar at once, and a cookie of its own stands for it.
pub(crate) async fn sign_in(State(server): State<Arc<Server>>, Path(token): Path<String>) -> Result<Response, Refusal> {
    let person =
        server.ledger.read(|tables| tables.owner_of(Secret::Link(&token)))?.ok_or_else(Refusal::unknown_visitor)?;
    server.rates.count(Some(person))?;
    Ok((server.sign_in(person)?, Redirect::to(if person == TEACHER { "/class" } else { "/" })).into_response())
}

pub(crate) async fn sign_out(
    State(server): State<Arc<Server>>,
    _: Member,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    Ok((server.sign_out(&headers)?, Redirect::to("/")).into_response())
}

#[derive(Deserialize)]
pub(crate) struct Name {
    pub(super) name: String,
    #[serde(default)]
    pub(super) id: String,
}

pub(crate) async fn join(
    State(server): State<Arc<Server>>,
    Form(Name { name, .. }): Form<Name>,
) -> Result<Response, Refusal> {
    if !server.options.is_open {
        return Err(Refusal::forbidden("This server is for a class. Ask the teacher for a link."));
    }
    let (person, link) = server.add_person(&name, "", &Visitor::Stranger)?;
    let cookie = server.sign_in(person.id)?;
    let frame = Frame::new(&server, &Visitor::Student(person.into()), "You are in");
    let advice = "Keep this link to come back from another browser. Whoever has it can act as you.";
    Ok((cookie, page(&NewLink { frame, advice, link, next: "/".into() })?).into_response())
}
