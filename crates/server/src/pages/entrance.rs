//! Joining, signing in and out, and the list of problems.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};
use judge_classroom::{Course, Role, Secret};
use judge_model::{ClassProblem, Error, ProblemView};
use serde::Deserialize;

use super::history::{Record, Standing};
use super::{Frame, NewLink, Page, page};
use crate::access::{Offer, secret};
use crate::refusal::Refusal;
use crate::visitor::{Student, Visitor};
use crate::{Server, terms};

const KEEP_IT: &str = "Keep this link to come back from another browser. Whoever has it can act as you.";

#[derive(Template)]
#[template(path = "join.html")]
struct Join<'a> {
    frame: Frame,
    /// The page that they came for.
    next: &'a str,
    /// What they tried last, and why it was refused.
    name: &'a str,
    refusal: &'a str,
    token: String,
}

struct Card<'a> {
    problem: &'a ClassProblem,
    facts: Vec<String>,
    /// The staff have none.
    standing: Option<Standing>,
}

#[derive(Template)]
#[template(path = "home.html")]
struct Home<'a> {
    frame: Frame,
    cards: Vec<Card<'a>>,
    has_library: bool,
}

fn join_page(server: &Server, next: &str, name: &str, refusal: &str) -> Page {
    page(&Join { frame: Frame::new(server, &Visitor::Stranger, "Join"), next, name, refusal, token: secret()? })
}

/// What a stranger gets on an open server, in place of the page that they have asked for.
pub(crate) fn invitation(server: &Server, next: &str) -> Response {
    join_page(server, next, "", "").into_response()
}

fn cards<'a>(course: &'a Course, visitor: &Visitor) -> Result<Vec<Card<'a>>, Error> {
    let Visitor::Student(person) = visitor else {
        let book = course.whole_book()?;
        let card = |at: &usize| Card {
            problem: &course.columns[*at].shown,
            facts: super::glance::schedule(course, &book, *at),
            standing: None,
        };
        return Ok(course.current.iter().map(card).collect());
    };
    let record = Record::read(course, person.id)?;
    let card = |at: usize| {
        let column = &course.columns[at];
        let grade = &record.student.grades[at];
        let prospect = course.prospect(&record.book, &record.student, at);
        let standing = Standing::of(&ProblemView::of(&record.problems[at], grade), grade);
        Card {
            problem: &column.shown,
            facts: terms::facts(column, &prospect, prospect.attempts_left),
            standing: Some(standing),
        }
    };
    Ok(course.open_columns().map(card).collect())
}

pub(crate) async fn home(State(server): State<Arc<Server>>, visitor: Visitor) -> Page {
    match visitor {
        Visitor::Stranger if server.options.is_open => join_page(&server, "/", "", ""),
        Visitor::Stranger => Err(Refusal::unknown_visitor()),
        _ => page(&Home {
            has_library: server.options.libraries.is_some(),
            frame: Frame::new(&server, &visitor, "Problems"),
            cards: cards(&server.course(), &visitor)?,
        }),
    }
}

/// The link leaves the address bar at once, and a cookie of its own stands for it.
pub(crate) async fn sign_in(State(server): State<Arc<Server>>, Path(token): Path<String>) -> Result<Response, Refusal> {
    let visitor = server.visitor_with(&[Secret::Link(&token)])?;
    let (person, role) = visitor.id().zip(visitor.role()).ok_or_else(Refusal::unknown_visitor)?;
    server.rates.count(Some(person))?;
    Ok((server.sign_in(person, role)?, Redirect::to(if visitor.is_staff() { "/class" } else { "/" })).into_response())
}

pub(crate) async fn sign_out(State(server): State<Arc<Server>>, headers: HeaderMap) -> Result<Response, Refusal> {
    Ok((server.sign_out(&headers)?, Redirect::to("/")).into_response())
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Joining {
    name: String,
    token: Offer,
    next: String,
}

pub(crate) async fn join(State(server): State<Arc<Server>>, Form(form): Form<Joining>) -> Result<Response, Refusal> {
    if !server.options.is_open {
        return Err(Refusal::forbidden("This server is for a class. Ask the teacher for a link."));
    }
    let is_ours = ["/problems/", "/scoreboard", "/library"].iter().any(|start| form.next.starts_with(start));
    let next = if is_ours { &form.next } else { "/" };
    let (person, link) = match server.add_person(&form.name, "", &form.token, &Visitor::Stranger) {
        Err(refusal) if refusal.cause.is_none() => {
            let message = match refusal.code {
                "taken" => {
                    "That name is taken. If it is yours, open the link that you were given. If not, choose another."
                }
                _ => &refusal.message,
            };
            return Ok((refusal.status, join_page(&server, next, &form.name, message)?).into_response());
        }
        added => added?,
    };
    let cookie = server.sign_in(person.id, Role::Student)?;
    let frame = Frame::new(&server, &Visitor::Student(person.into()), "You are in");
    Ok((cookie, page(&NewLink { frame, advice: KEEP_IT, link, next: next.into() })?).into_response())
}

/// A class's students have theirs from the teacher, who can also give them another.
pub(crate) async fn own_link(State(server): State<Arc<Server>>, Student(person): Student, headers: HeaderMap) -> Page {
    if !server.options.is_open {
        return Err(Refusal::not_found());
    }
    let link = server.link_for_browser(person.id, &headers)?;
    page(&NewLink {
        frame: Frame::new(&server, &Visitor::Student(person), "Your link"),
        advice: KEEP_IT,
        link,
        next: "/".into(),
    })
}
