//! Every route. Who may take one is said by its handler's arguments: `Student`, `Teacher` or `Member`.

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{StatusCode, header};
use axum::routing::{MethodRouter, get, post};

use crate::pages::{attempt, class, entrance, exports, people, problem, scoreboard, student};
use crate::refusal::Refusal;
use crate::{Server, api, gate};

fn asset(kind: &'static str, parts: [&'static str; 2]) -> MethodRouter<Arc<Server>> {
    get(move || async move { ([(header::CONTENT_TYPE, kind)], parts.concat()) })
}

pub(crate) fn all(server: &Arc<Server>) -> Router {
    Router::new()
        .route("/", get(entrance::home))
        .route("/in/{token}", get(entrance::sign_in))
        .route("/join", post(entrance::join))
        .route("/leave", post(entrance::sign_out))
        .route("/style.css", asset("text/css; charset=utf-8", [judge_report::THEME, include_str!("assets/style.css")]))
        .route(
            "/page.js",
            asset("text/javascript; charset=utf-8", [judge_report::PICTURES, include_str!("assets/page.js")]),
        )
        .route("/problems/{problem}", get(problem::show).post(problem::send))
        .route("/problems/{problem}/pictures/{number}", get(problem::picture))
        .route("/attempts/{attempt}", get(attempt::show))
        .route("/attempts/{attempt}/file", get(attempt::file))
        .route("/scoreboard", get(scoreboard::show))
        .route("/class", get(class::show))
        .route("/class/rejudge", post(class::rejudge))
        .route("/class/link", post(class::replace_link))
        .route("/class/report", get(exports::report))
        .route("/class/exports/{file}", get(exports::download))
        .route("/class/students", post(people::add))
        .route("/class/students/{student}", get(student::show))
        .route("/class/students/{student}/link", post(people::replace_link))
        .route("/class/students/{student}/rulings/{problem}", post(student::rule))
        .route("/class/students/{student}/name", post(people::rename))
        .route("/class/students/{student}/merge", post(people::merge))
        .route("/class/students/{student}/remove", post(people::remove))
        .route("/class/marks/{problem}", post(class::carry_marks))
        .route("/api/grades.csv", get(api::grades))
        .route("/api/submissions", post(api::submit))
        .route("/api/submissions/{attempt}", get(api::show))
        .fallback(async || Refusal::not_found())
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "usage", "This address does not take that method.")
        })
        // The gate has limits of its own.
        .layer(DefaultBodyLimit::disable())
        .layer(axum::middleware::from_fn_with_state(Arc::clone(server), gate::pass))
        .with_state(Arc::clone(server))
}
