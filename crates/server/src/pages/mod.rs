//! The pages. Each file has the handlers of one, and the values that its template shows. Templates escape all text.
//!
//! What a student sees of a result comes from a [`judge_model::ProblemView`], and from nothing richer.

pub(crate) mod attempt;
pub(crate) mod class;
pub(crate) mod entrance;
pub(crate) mod exports;
mod failure;
mod history;
pub(crate) mod people;
pub(crate) mod problem;
pub(crate) mod scoreboard;
pub(crate) mod student;

use askama::Template;
use axum::http::StatusCode;
use axum::response::Html;

use crate::Server;
use crate::refusal::Refusal;
use crate::visitor::Visitor;

type Page = Result<Html<String>, Refusal>;

/// What is around every page.
struct Frame {
    title: String,
    course: String,
    /// `None` for someone who is not signed in.
    who: Option<String>,
    is_teacher: bool,
    has_scoreboard: bool,
}

impl Frame {
    fn new(server: &Server, visitor: &Visitor, title: &str) -> Self {
        let who = match visitor {
            Visitor::Stranger => None,
            Visitor::Student(person) => Some(person.name.clone()),
            Visitor::Teacher => Some("Teacher".into()),
        };
        let course = server.options.title.clone();
        let is_teacher = matches!(visitor, Visitor::Teacher);
        Self { title: title.into(), course, who, is_teacher, has_scoreboard: server.options.is_open }
    }
}

fn page(template: &impl Template) -> Page {
    Ok(Html(template.render()?))
}

/// Points, or a dash for none.
fn amount(points: Option<f64>) -> String {
    points.map_or("–".into(), |points| points.to_string())
}

/// An RFC 3339 time, for a browser that runs no script. One that does shows it in its own zone.
fn readable(time: &str) -> String {
    time.replace('T', " ")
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

/// A link that is shown once.
#[derive(Template)]
#[template(path = "link.html")]
struct NewLink {
    frame: Frame,
    advice: &'static str,
    link: String,
    /// Where to go on to.
    next: String,
}
