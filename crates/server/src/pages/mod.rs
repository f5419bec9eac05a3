//! The pages. Each file has the handlers of one, and the values that its template shows. Templates escape all text.
//!
//! What a student sees of a result comes from a [`judge_model::ProblemView`], and from nothing richer.

pub(crate) mod attempt;
mod changes;
pub(crate) mod class;
pub(crate) mod entrance;
pub(crate) mod exports;
mod failure;
mod glance;
mod history;
pub(crate) mod library;
mod listing;
pub(crate) mod marking;
pub(crate) mod opened;
pub(crate) mod people;
pub(crate) mod problem;
mod results;
pub(crate) mod rulings;
pub(crate) mod scoreboard;
pub(crate) mod sending;
pub(crate) mod student;

use std::sync::LazyLock;

use askama::Template;
use askama::filters::{Safe, escape};
use axum::http::StatusCode;
use axum::response::Html;
use judge_classroom::{PersonId, Role};
use regex::Regex;

use crate::Server;
use crate::refusal::Refusal;
use crate::visitor::{Staff, Visitor};

type Page = Result<Html<String>, Refusal>;

/// What is around every page.
struct Frame {
    title: String,
    course: String,
    /// `None` for someone who is not signed in.
    who: Option<String>,
    /// Their number in the ledger.
    id: PersonId,
    is_staff: bool,
    is_teacher: bool,
    is_open: bool,
    /// Tells what this server keeps in a browser from another's.
    instance: String,
}

impl Frame {
    fn new(server: &Server, visitor: &Visitor, title: &str) -> Self {
        let who = match visitor {
            Visitor::Stranger => None,
            Visitor::Student(person) => Some(person.name.clone()),
            Visitor::Staff(staff) => Some(staff.name.clone()),
        };
        Self {
            title: title.into(),
            course: server.options.title.clone(),
            who,
            id: visitor.id().unwrap_or_default(),
            is_staff: visitor.is_staff(),
            is_teacher: visitor.role() == Some(Role::Teacher),
            is_open: server.options.is_open,
            instance: server.instance.clone(),
        }
    }

    fn of_staff(server: &Server, staff: &Staff, title: &str) -> Self {
        Self::new(server, &Visitor::Staff(staff.clone()), title)
    }
}

fn page(template: &impl Template) -> Page {
    Ok(Html(template.render()?))
}

/// Points, or a dash for none.
fn amount(points: Option<f64>) -> String {
    points.map_or("–".into(), |points| points.to_string())
}

/// The judge's own words as markup, in which each RFC 3339 time is one that the page's script puts in the reader's zone.
fn timed(text: &str) -> Safe<String> {
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"([0-9]{4}-[0-9]{2}-[0-9]{2})T([0-9:]{8})(?:\.[0-9]+)?(Z|[+-][0-9]{2}:[0-9]{2})")
            .expect("a fixed pattern")
    });
    let Ok(escaped) = escape(text, askama::filters::Html);
    Safe(TIME.replace_all(&escaped.to_string(), r#"<time datetime="${1}T$2$3">$1 $2$3</time>"#).into())
}

#[derive(Template)]
#[template(path = "message.html")]
struct Message<'a> {
    frame: Frame,
    message: &'a str,
}

pub(crate) fn message(server: &Server, visitor: &Visitor, status: StatusCode, message: &str) -> Html<String> {
    let title = match status {
        StatusCode::UNAUTHORIZED => "You are not signed in",
        StatusCode::NOT_FOUND => "Not found",
        _ => "That did not work",
    };
    Html(Message { frame: Frame::new(server, visitor, title), message }.render().unwrap_or_default())
}

/// A link, for its owner or for the teacher to pass on.
#[derive(Template)]
#[template(path = "link.html")]
struct NewLink {
    frame: Frame,
    advice: &'static str,
    link: String,
    /// Where to go on to.
    next: String,
}
