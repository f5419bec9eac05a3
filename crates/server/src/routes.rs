//! Every route, and who may take it. Which students an assistant sees there, and which attempts a student does, is for
//! the route's own code.

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::routing::{MethodRouter, get, post};
use judge_classroom::Role;

use crate::pages::{
    attempt, class, entrance, exports, library, marking, people, problem, rulings, scoreboard, sending, student,
};
use crate::refusal::Refusal;
use crate::visitor::Visitor;
use crate::{Server, api, gate};

const STYLE: &[&str] = &[judge_report::THEME, include_str!("assets/style.css")];
const SCRIPT: &[&str] = &[
    judge_report::PICTURES,
    include_str!("assets/highlight.js"),
    include_str!("assets/page.js"),
    include_str!("assets/editor.js"),
    include_str!("assets/handing_in.js"),
    include_str!("assets/saving.js"),
    include_str!("assets/marking.js"),
];

#[derive(Clone, Copy)]
enum Who {
    Anyone,
    /// Whoever is signed in.
    Members,
    Students,
    /// Assistants and teachers.
    Staff,
    Teachers,
}

type Handler = MethodRouter<Arc<Server>>;

fn table() -> Vec<(&'static str, Who, Handler)> {
    vec![
        ("/", Who::Anyone, get(entrance::home)),
        ("/in/{token}", Who::Anyone, get(entrance::sign_in)),
        ("/join", Who::Anyone, post(entrance::join)),
        ("/style.css", Who::Anyone, asset("text/css; charset=utf-8", STYLE)),
        ("/page.js", Who::Anyone, asset("text/javascript; charset=utf-8", SCRIPT)),
        ("/leave", Who::Members, post(entrance::sign_out)),
        ("/problems/{problem}", Who::Members, get(problem::show)),
        ("/problems/{problem}/pictures/{number}", Who::Members, get(problem::picture)),
        ("/attempts/{attempt}", Who::Members, get(attempt::show)),
        ("/attempts/{attempt}/file", Who::Members, get(attempt::file)),
        ("/library", Who::Members, get(library::search)),
        ("/scoreboard", Who::Members, get(scoreboard::show)),
        ("/api/submissions/{attempt}", Who::Members, get(api::show)),
        ("/link", Who::Students, get(entrance::own_link)),
        ("/problems/{problem}", Who::Students, post(sending::send)),
        ("/problems/{problem}/second-look", Who::Students, post(sending::ask_for_second_look)),
        ("/api/submissions", Who::Students, post(api::submit)),
        ("/class", Who::Staff, get(class::show)),
        ("/class/marking/{problem}", Who::Staff, get(marking::next_to_mark)),
        ("/class/marking/{problem}/{student}", Who::Staff, get(marking::show)),
        ("/class/students/{student}", Who::Staff, get(student::show)),
        ("/class/students/{student}/rulings/{problem}", Who::Staff, post(rulings::rule)),
        ("/class/rejudge", Who::Teachers, post(class::rejudge)),
        ("/class/marks/{problem}", Who::Teachers, post(class::carry_marks)),
        ("/class/link", Who::Teachers, post(people::replace_own_link)),
        ("/class/report", Who::Teachers, get(exports::report)),
        ("/class/exports/{file}", Who::Teachers, get(exports::download)),
        ("/class/students", Who::Teachers, post(people::add)),
        ("/class/students/{student}/link", Who::Teachers, post(people::replace_link)),
        ("/class/students/{student}/name", Who::Teachers, post(people::rename)),
        ("/class/students/{student}/merge", Who::Teachers, post(people::merge)),
        ("/class/students/{student}/remove", Who::Teachers, post(people::remove)),
        ("/api/grades.csv", Who::Teachers, get(api::grades)),
    ]
}

async fn admit(State(who): State<Who>, visitor: Visitor, request: Request, next: Next) -> Result<Response, Refusal> {
    match (who, visitor.role()) {
        (Who::Anyone, _)
        | (Who::Members, Some(_))
        | (Who::Students, Some(Role::Student))
        | (Who::Staff, Some(Role::Assistant))
        | (Who::Staff | Who::Teachers, Some(Role::Teacher)) => Ok(next.run(request).await),
        (_, None) => Err(Refusal::unknown_visitor()),
        (Who::Students, _) => {
            Err(Refusal::forbidden("That is for students. To try it, add yourself as one, and open that link."))
        }
        (Who::Staff, _) => Err(Refusal::forbidden("That is for the staff.")),
        (Who::Teachers, _) => Err(Refusal::forbidden("That is for the teacher.")),
    }
}

fn asset(kind: &'static str, parts: &'static [&'static str]) -> Handler {
    get(move || async move { ([(header::CONTENT_TYPE, kind)], parts.concat()) })
}

pub(crate) fn all(server: &Arc<Server>) -> Router {
    let add = |router: Router<Arc<Server>>, (path, who, handler): (&str, Who, Handler)| {
        router.route(path, handler.route_layer(from_fn_with_state(who, admit)))
    };
    let router = table().into_iter().fold(Router::new(), add);
    router
        .fallback(async || Refusal::not_found())
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "usage", "This address does not take that method.")
        })
        // The gate has limits of its own.
        .layer(DefaultBodyLimit::disable())
        .layer(from_fn_with_state(Arc::clone(server), gate::pass))
        .with_state(Arc::clone(server))
}
