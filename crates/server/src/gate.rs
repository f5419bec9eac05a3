//! What every request passes before its route, and every response after.

use std::collections::BTreeSet;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use jiff::Timestamp;
use judge_classroom::{Course, Person, Secret, TEACHER};
use judge_model::Error;
use serde_json::json;

use crate::Server;
use crate::refusal::Refusal;

/// A source and an input, with room for their escapes.
const LARGEST_BODY: usize = 4 << 20;
const LARGEST_FORM: usize = 64 << 10;
const BODY_TIME: Duration = Duration::from_secs(60);
const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// Where the server is.
pub(crate) struct Address {
    /// Without a slash at its end.
    pub(crate) url: String,
    authority: Authority,
    is_loopback: bool,
}

impl Address {
    pub(crate) fn new(socket: SocketAddr, given: Option<&str>) -> Result<Self, Error> {
        let own = if socket.ip().is_unspecified() {
            format!("{}:{}", judge_sandbox::host::name(), socket.port())
        } else {
            socket.to_string()
        };
        let url = given.map_or(format!("http://{own}"), |url| url.trim_end_matches('/').into());
        let is_bare = |uri: &Uri| {
            matches!(uri.scheme_str(), Some("http" | "https")) && uri.path() == "/" && uri.query().is_none()
        };
        let authority = url.parse().ok().filter(is_bare).and_then(|uri| uri.authority().cloned());
        let unfit = || {
            Error::usage(
                "usage",
                format!(
                    "links cannot start with {url}. Give --url with a host and no path, such as https://judge.example.edu"
                ),
            )
        };
        Ok(Self { authority: authority.ok_or_else(unfit)?, url, is_loopback: socket.ip().is_loopback() })
    }

    pub(crate) fn is_secure(&self) -> bool {
        self.url.starts_with("https:")
    }

    pub(crate) fn warning(&self) -> Option<&'static str> {
        (!self.is_loopback && !self.is_secure()).then_some("links and programs cross the network unencrypted. Put the server behind an HTTPS proxy, and give its address with --url")
    }

    /// Another site's name can be made to stand for loopback, and its pages would then count as ours.
    fn check_host(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let host = text(headers, "host").and_then(|host| host.parse::<Authority>().ok());
        let is_own = |name: &str| {
            name == "localhost"
                || name.eq_ignore_ascii_case(self.authority.host())
                || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        };
        match self.is_loopback && host.is_some_and(|host| !is_own(host.host())) {
            true => Err(Refusal::forbidden(
                "This server does not go by that name. Its teacher can give the name with --url.",
            )),
            false => Ok(()),
        }
    }

    /// A browser says where a request comes from in one of two headers. What has neither comes from a script.
    fn check_origin(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let is_own = match (text(headers, "sec-fetch-site"), text(headers, "origin")) {
            (Some(site), _) => matches!(site, "same-origin" | "none"),
            (None, Some(origin)) => {
                origin == self.url
                    || origin.split_once("://").is_some_and(|(_, host)| Some(host) == text(headers, "host"))
            }
            (None, None) => true,
        };
        if is_own { Ok(()) } else { Err(Refusal::forbidden("That came from another site, and was not carried out.")) }
    }
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Who sent a request.
#[derive(Clone)]
pub(crate) enum Visitor {
    Stranger,
    Student(Arc<Person>),
    Teacher,
}

impl Visitor {
    /// The place of a problem that they may see. The teacher also sees those that came only in a download.
    pub(crate) fn problem(&self, course: &Course, name: &str) -> Result<usize, Refusal> {
        let found = if matches!(self, Self::Teacher) { course.column_of(name) } else { course.place(name) };
        found.ok_or_else(Refusal::not_found)
    }
}

/// When the last byte of a request came.
#[derive(Clone, Copy)]
pub(crate) struct Arrived(pub(crate) Timestamp);

/// A route that takes one of these is for nobody else.
pub(crate) struct Student(pub(crate) Arc<Person>);
pub(crate) struct Teacher;
/// A student or the teacher.
pub(crate) struct Member(pub(crate) Visitor);

impl<S: Sync> FromRequestParts<S> for Member {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        parts
            .extensions
            .get()
            .filter(|own| !matches!(own, Visitor::Stranger))
            .cloned()
            .map(Self)
            .ok_or_else(Refusal::unknown_visitor)
    }
}

impl<S: Sync> FromRequestParts<S> for Student {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Refusal> {
        match Member::from_request_parts(parts, state).await?.0 {
            Visitor::Student(person) => Ok(Self(person)),
            _ => Err(Refusal::forbidden("Only students hand in. To try it, add yourself as one, and open that link.")),
        }
    }
}

impl<S: Sync> FromRequestParts<S> for Teacher {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Refusal> {
        match Member::from_request_parts(parts, state).await?.0 {
            Visitor::Teacher => Ok(Self),
            _ => Err(Refusal::forbidden("That is for the teacher.")),
        }
    }
}

impl Server {
    fn identify(&self, headers: &HeaderMap) -> Result<Visitor, Error> {
        let authorization = text(headers, "authorization").and_then(|value| value.split_once(' '));
        let bearer = authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let cookies = self.cookies_in(headers);
        let secrets: Vec<Secret<'_>> = match bearer {
            Some((_, token)) => vec![Secret::Link(token.trim())],
            None => cookies.iter().map(|cookie| Secret::Cookie(cookie)).collect(),
        };
        self.ledger.read(|tables| {
            let mut owners = BTreeSet::new();
            for secret in secrets {
                owners.extend(tables.owner_of(secret)?);
            }
            // Of two people's cookies, one was planted, and nothing says which.
            Ok(match Vec::from_iter(owners)[..] {
                [TEACHER] => Visitor::Teacher,
                [id] => tables
                    .person(id)?
                    .filter(Person::is_present)
                    .map_or(Visitor::Stranger, |person| Visitor::Student(person.into())),
                _ => Visitor::Stranger,
            })
        })
    }

    /// The most that the request's body may hold.
    fn admit(&self, parts: &Parts, visitor: &Visitor) -> Result<usize, Refusal> {
        self.address.check_host(&parts.headers)?;
        if parts.method.is_safe() {
            return Ok(0);
        }
        self.address.check_origin(&parts.headers)?;
        match visitor {
            Visitor::Stranger if parts.uri.path() != "/join" => Err(Refusal::unknown_visitor()),
            Visitor::Stranger => self.rates.count(None).map(|()| LARGEST_FORM),
            Visitor::Student(person) => self.rates.count(Some(person.id)).map(|()| LARGEST_BODY),
            Visitor::Teacher => Ok(LARGEST_FORM),
        }
    }

    fn explain(&self, mut refusal: Refusal, visitor: &Visitor, (path, accept): (&str, &str)) -> Response {
        if let Some(cause) = refusal.cause.take() {
            self.warn(&cause);
            refusal.message = if matches!(visitor, Visitor::Teacher) { cause } else { refusal.message };
        }
        let Refusal { status, code, message, .. } = refusal;
        let mut response = match () {
            () if path.starts_with("/api/") => {
                (status, axum::Json(json!({ "format": 1, "error": { "code": code, "message": message } })))
                    .into_response()
            }
            () if accept.contains("text/html") => {
                (status, crate::pages::message(self, visitor, status, &message)).into_response()
            }
            () => (status, message).into_response(),
        };
        match status {
            StatusCode::UNAUTHORIZED => {
                response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))
            }
            StatusCode::TOO_MANY_REQUESTS => {
                response.headers_mut().insert(header::RETRY_AFTER, crate::rates::RETRY_AFTER.as_secs().into())
            }
            _ => None,
        };
        response
    }
}

async fn read_body(body: Body, declared: usize, room: Result<usize, Refusal>) -> Result<Vec<u8>, Refusal> {
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    let too_large = || Refusal::too_large(crate::handing_in::TOO_LARGE);
    let read = async {
        let room = room.and_then(|room| if declared > room { Err(too_large()) } else { Ok(room) })?;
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
        // A client that is still sending would see a broken connection in place of the reason.
        let _ = tokio::time::timeout(Duration::from_millis(500), chunks.for_each(|_| async {})).await;
    }
    result.map(|()| bytes)
}

async fn on_own_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Refusal> {
    Ok(tokio::task::spawn_blocking(work)
        .await
        .map_err(|_| Error::machine("the judge has a bug, described in its log. Please report it".into()))?)
}

/// A route runs only once its whole request is here, and on a thread where it may wait for the disk.
pub(crate) async fn pass(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    let mut visitor = Visitor::Stranger;
    let path = parts.uri.path().to_owned();
    let accept = text(&parts.headers, "accept").unwrap_or_default().to_owned();
    let answer = async {
        let own = Arc::clone(&server);
        let headers = parts.headers.clone();
        visitor = on_own_thread(move || own.identify(&headers)).await??;
        let declared = text(&parts.headers, "content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
        let body = read_body(body, declared, server.admit(&parts, &visitor)).await?;
        parts.extensions.insert(Arrived(Timestamp::now()));
        parts.extensions.insert(visitor.clone());
        let request = Request::from_parts(parts, body.into());
        let runtime = tokio::runtime::Handle::current();
        let mut response = on_own_thread(move || runtime.block_on(next.run(request))).await?;
        response.extensions_mut().remove::<Refusal>().map_or(Ok(response), Err)
    };
    let mut response = match answer.await {
        Ok(response) => response,
        Err(refusal) => server.explain(refusal, &visitor, (&path, &accept)),
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
