//! What every request passes before its route, and every response after.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use jiff::Timestamp;
use judge_model::Error;
use serde_json::json;

use crate::Server;
use crate::address::header_text;
use crate::handing_in::{Arrived, TOO_LARGE};
use crate::refusal::Refusal;
use crate::visitor::Visitor;

/// A source and an input, with room for their escapes.
const LARGEST_BODY: usize = 4 << 20;
/// Any other form holds only names, points and a note.
const LARGEST_FORM: usize = 64 << 10;
/// A request's time is that of its last byte. This limits how long one that trickles in can hold its memory.
const BODY_TIME: Duration = Duration::from_secs(60);
/// How long the rest of a refused body is read. A client that is still sending would otherwise see a broken connection in
/// place of the reason.
const DRAINING_TIME: Duration = Duration::from_millis(500);
const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// How a refusal is put to whoever sent the request.
#[derive(Clone, Copy)]
enum Format {
    Json,
    Page,
    Text,
}

impl Format {
    fn of(request: &Parts) -> Self {
        if request.uri.path().starts_with("/api/") {
            Self::Json
        } else if header_text(&request.headers, "accept").is_some_and(|accept| accept.contains("text/html")) {
            Self::Page
        } else {
            Self::Text
        }
    }
}

/// A page says with `?as=` whom it was made for. Someone else may have signed in since, in another tab of the same browser.
fn check_sender(parts: &Parts, visitor: &Visitor) -> Result<(), Refusal> {
    let meant =
        parts.uri.query().into_iter().flat_map(|query| query.split('&')).find_map(|pair| pair.strip_prefix("as="));
    if meant.zip(visitor.id()).is_some_and(|(meant, id)| meant != id.to_string()) {
        let message = "Someone else has signed in on this browser, so nothing from this page is taken. \
            What you typed is kept: open your own link again.";
        return Err(Refusal::forbidden(message));
    }
    Ok(())
}

impl Server {
    /// The most that the request's body may hold.
    fn admit(&self, parts: &Parts, visitor: &Visitor) -> Result<usize, Refusal> {
        self.address.check_host(&parts.headers)?;
        check_sender(parts, visitor)?;
        if parts.method.is_safe() {
            return Ok(0);
        }
        self.address.check_origin(&parts.headers)?;
        match visitor {
            Visitor::Stranger if parts.uri.path() != "/join" => Err(Refusal::unknown_visitor()),
            Visitor::Stranger => self.rates.count(None).map(|()| LARGEST_FORM),
            Visitor::Student(person) => self.rates.count(Some(person.id)).map(|()| LARGEST_BODY),
            Visitor::Staff(_) => Ok(LARGEST_FORM),
        }
    }

    fn explain(&self, mut refusal: Refusal, visitor: &Visitor, format: Format, asked: &Uri) -> Response {
        if let Some(cause) = refusal.cause.take() {
            self.warn(&cause);
            if visitor.is_staff() {
                refusal.message = cause;
            }
        }
        let Refusal { status, code, message, retry_after, .. } = refusal;
        let mut response = match format {
            Format::Json => {
                let error = json!({ "format": 1, "error": { "code": code, "message": message } });
                (status, axum::Json(error)).into_response()
            }
            Format::Page if status == StatusCode::UNAUTHORIZED && self.options.is_open => {
                (status, crate::pages::entrance::invitation(self, asked.path())).into_response()
            }
            Format::Page => (status, crate::pages::message(self, visitor, status, &message)).into_response(),
            Format::Text => (status, message).into_response(),
        };
        if status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        if let Some(wait) = retry_after {
            response.headers_mut().insert(header::RETRY_AFTER, wait.as_secs().into());
        }
        response
    }
}

async fn read_body(body: Body, declared: usize, room: Result<usize, Refusal>) -> Result<Vec<u8>, Refusal> {
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    let too_large = || Refusal::too_large(TOO_LARGE);
    let read = async {
        let room = room?;
        if declared > room {
            return Err(too_large());
        }
        while let Some(chunk) = chunks.next().await {
            bytes.extend(chunk.map_err(|_| Refusal::invalid("The request broke off. Try again."))?);
            if bytes.len() > room {
                return Err(too_large());
            }
        }
        Ok(())
    };
    let slow =
        || Refusal::new(StatusCode::REQUEST_TIMEOUT, "too-slow", "That took over a minute to arrive. Try again.");
    let result = tokio::time::timeout(BODY_TIME, read).await.unwrap_or_else(|_| Err(slow()));
    if result.is_err() {
        let _ = tokio::time::timeout(DRAINING_TIME, chunks.for_each(|_| async {})).await;
    }
    result.map(|()| bytes)
}

async fn on_blocking_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Refusal> {
    Ok(tokio::task::spawn_blocking(work)
        .await
        .map_err(|_| Error::machine("the judge has a bug, described in its log. Please report it".into()))?)
}

/// A route runs only once its whole request is here, and on a thread where it may wait for the disk.
pub(crate) async fn pass(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    let mut visitor = Visitor::Stranger;
    let format = Format::of(&parts);
    let asked = parts.uri.clone();
    let answer = async {
        let shared = Arc::clone(&server);
        let headers = parts.headers.clone();
        visitor = on_blocking_thread(move || shared.identify(&headers)).await??;
        let declared =
            header_text(&parts.headers, "content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
        let body = read_body(body, declared, server.admit(&parts, &visitor)).await?;
        parts.extensions.insert(Arrived(Timestamp::now()));
        parts.extensions.insert(visitor.clone());
        let request = Request::from_parts(parts, body.into());
        let runtime = tokio::runtime::Handle::current();
        let mut response = on_blocking_thread(move || runtime.block_on(next.run(request))).await?;
        response.extensions_mut().remove::<Refusal>().map_or(Ok(response), Err)
    };
    let mut response = match answer.await {
        Ok(response) => response,
        Err(refusal) => server.explain(refusal, &visitor, format, &asked),
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
