//! Why a request was not carried out. The gate turns it into a page, plain text or JSON.

use std::time::Duration;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use judge_classroom::Declined;
use judge_model::Error;

use crate::rates::RETRY_AFTER;

#[derive(Clone)]
pub(crate) struct Refusal {
    pub(crate) status: StatusCode,
    /// For scripts.
    pub(crate) code: &'static str,
    pub(crate) message: String,
    /// What went wrong in the server. It may name files and tests, so it is for the staff and the log.
    pub(crate) cause: Option<String>,
    /// When the same request may succeed.
    pub(crate) retry_after: Option<Duration>,
}

impl Refusal {
    pub(crate) fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into(), cause: None, retry_after: None }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "usage", message)
    }

    pub(crate) fn busy(message: impl Into<String>) -> Self {
        Self { retry_after: Some(RETRY_AFTER), ..Self::new(StatusCode::TOO_MANY_REQUESTS, "too-many", message) }
    }

    pub(crate) fn too_large(message: impl Into<String>) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too-large", message)
    }

    pub(crate) fn forbidden(message: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", message)
    }

    /// For what the visitor has asked, where a usage error is theirs to read.
    pub(crate) fn declined(error: Error) -> Self {
        let Error::Usage(why) = error else { return error.into() };
        let mut letters = why.message.chars();
        let sentence =
            String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']));
        if why.code == "taken" { Self::new(StatusCode::CONFLICT, "taken", sentence) } else { Self::invalid(sentence) }
    }

    pub(crate) fn unknown_visitor() -> Self {
        Self::new(
            StatusCode::UNAUTHORIZED,
            "unauthorized",
            "Open your personal link. If you have lost it, or it no longer works, ask your teacher for a new one.",
        )
    }

    /// Also for what exists and is someone else's.
    pub(crate) fn not_found() -> Self {
        Self::new(StatusCode::NOT_FOUND, "not-found", "There is no such page.")
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let message = "The server could not do that. Try again, and tell your teacher if it goes on.";
        Self { cause: Some(error.to_string()), ..Self::new(StatusCode::INTERNAL_SERVER_ERROR, "judge-error", message) }
    }
}

impl From<Declined> for Refusal {
    fn from(declined: Declined) -> Self {
        match declined {
            Declined::Invalid(why) => Self::invalid(format!("Nothing was saved: {why}.")),
            Declined::Overtaken { why, .. } => {
                Self::new(StatusCode::CONFLICT, "overtaken", format!("Nothing was saved: {why}. Open the page again."))
            }
            Declined::Failed(error) => error.into(),
        }
    }
}

impl From<askama::Error> for Refusal {
    fn from(error: askama::Error) -> Self {
        Error::machine(format!("cannot write a page: {error}")).into()
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}
