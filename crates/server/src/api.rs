//! The routes for scripts.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Extension, Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use judge_model::{ProblemView, SubmissionView, did_you_mean};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Server;
use crate::handing_in::{Arrived, HandedIn, Manner, Sent};
use crate::pages::opened::Opened;
use crate::queue::{Stage, Task};
use crate::refusal::Refusal;
use crate::visitor::{Student, Visitor};

#[derive(Deserialize)]
struct Submitted {
    problem: String,
    name: String,
    source: String,
}

pub(crate) async fn submit(
    State(server): State<Arc<Server>>,
    Student(person): Student,
    Extension(arrived): Extension<Arrived>,
    body: Bytes,
) -> Result<impl IntoResponse, Refusal> {
    let unread =
        |error| Refusal::invalid(format!("Send a JSON object with the strings problem, name and source: {error}"));
    let Submitted { problem, name, source } = serde_json::from_slice(&body).map_err(unread)?;
    server.bring_in(&problem)?;
    let course = server.course();
    let unknown = || {
        let advice = did_you_mean(&problem, course.open_columns().map(|at| course.columns[at].shown.name.as_str()));
        Refusal::new(StatusCode::NOT_FOUND, "unknown-problem", format!("There is no such problem. {advice}"))
    };
    let problem = course.open_column_of(&problem).ok_or_else(unknown)?;
    let sent = Sent { name, content: source.into() };
    let (HandedIn::New(id) | HandedIn::Already(id)) =
        server.hand_in(person.id, (&course, problem), &sent, arrived, Manner::Script)?;
    Ok((
        StatusCode::ACCEPTED,
        [(header::LOCATION, format!("/api/submissions/{id}"))],
        Json(json!({ "format": 1, "id": id })),
    ))
}

fn add_result(fields: &mut Value, view: SubmissionView) {
    let samples = view.samples.iter().map(|test| json!(test));
    let hidden = view.hidden.iter().map(|verdict| json!({ "verdict": verdict }));
    let found = view.counterexample.map(|found| {
        json!({
            "verdict": found.verdict,
            "size": found.size,
            "input": found.input,
            "expected": found.expected,
            "detail": found.shown.detail,
        })
    });
    fields["verdict"] = json!(view.verdict);
    fields["score"] = json!(view.score);
    fields["points"] = json!(view.points);
    fields["max_points"] = json!(view.max_points);
    fields["message"] = json!(view.compiler_message);
    fields["groups"] = json!(view.groups);
    fields["tests"] = samples.chain(hidden).collect();
    fields["hints"] = json!(view.hints);
    fields["counterexample"] = json!(found);
    fields["suspects"] = json!(view.suspects);
    fields["fix"] = json!(view.fix);
}

pub(crate) async fn show(
    State(server): State<Arc<Server>>,
    visitor: Visitor,
    Path(id): Path<String>,
) -> Result<Json<Value>, Refusal> {
    let Opened { id, stage, view, submitted, file, .. } = Opened::find(&server, &server.course(), &visitor, &id)?;
    let state = match stage {
        Stage::Search | Stage::Done => "done",
        _ if server.queue.verdicts(Task::Attempt(id)).is_some() => "running",
        _ => "queued",
    };
    let ProblemView { name: problem, submission, .. } = view;
    let mut fields =
        json!({ "problem": problem, "file": file, "submitted": submitted, "verdict": null, "score": null });
    if let Some(submission) = submission
        && state == "done"
    {
        add_result(&mut fields, submission);
    }
    Ok(Json(
        json!({ "format": 1, "id": id, "state": state, "searching": stage == Stage::Search, "submission": fields }),
    ))
}

pub(crate) async fn grades(State(server): State<Arc<Server>>) -> Result<impl IntoResponse, Refusal> {
    Ok(([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], crate::pages::exports::one_file(&server, "grades.csv")?))
}
