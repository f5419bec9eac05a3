//! Takes the problems that the Competitive Companion browser extension posts to loopback.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderMap, StatusCode};
use judge_model::{Cancel, Error};
use serde::Deserialize;

/// The extension posts to each of these. That of the most widely used tool comes last.
const PORTS: [u16; 7] = [10043, 10042, 6174, 4244, 1327, 10045, 27121];
/// A problem comes with its samples, and some sites give whole tests as those.
const LARGEST_BODY: usize = 16 << 20;

/// How often it looks whether it is cancelled, so that Ctrl-C seems to work at once.
const TICK: Duration = Duration::from_millis(100);
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension", "moz-extension", "safari-web-extension"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Posted {
    pub name: String,
    /// In milliseconds.
    pub time_limit: Option<f64>,
    /// In megabytes.
    pub memory_limit: Option<f64>,
    pub tests: Vec<Sample>,
    #[serde(default)]
    pub interactive: bool,
    #[serde(default)]
    pub input: Stream,
    #[serde(default)]
    pub output: Stream,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stream {
    #[serde(rename = "type")]
    pub kind: String,
    pub file_name: Option<String>,
}

/// A browser names the origin of every POST, and a page cannot pass for an extension. What has no origin is no browser.
fn read(headers: &HeaderMap, body: &[u8]) -> Result<Posted, (StatusCode, String)> {
    let scheme =
        headers.get("origin").map(|origin| origin.to_str().unwrap_or_default().split("://").next().unwrap_or_default());
    if scheme.is_some_and(|scheme| !EXTENSION_SCHEMES.contains(&scheme)) {
        return Err((StatusCode::FORBIDDEN, "a web page may not post here".into()));
    }
    if !headers.get("content-type").is_some_and(|kind| kind.as_bytes().starts_with(b"application/json")) {
        return Err((StatusCode::UNSUPPORTED_MEDIA_TYPE, "send application/json".into()));
    }
    serde_json::from_slice(body).map_err(|error| (StatusCode::BAD_REQUEST, format!("this is no problem: {error}")))
}

/// Until it is cancelled. `take` is given one problem at a time, and says what became of it.
pub fn listen(
    port: Option<u16>,
    cancel: &Cancel,
    announce: impl FnOnce(u16) -> Result<(), Error>,
    mut take: impl FnMut(Posted) -> Result<String, String>,
) -> Result<(), Error> {
    let addresses = Vec::from_iter(
        port.map_or(PORTS.to_vec(), |port| vec![port]).into_iter().map(|port| (Ipv4Addr::LOCALHOST, port).into()),
    );
    let unusable = |error| Error::usage("usage", format!("cannot listen: {error}. Choose another --port"));
    let socket = TcpListener::bind(&addresses[..]).map_err(unusable)?;
    socket.set_nonblocking(true).map_err(unusable)?;
    let port = socket.local_addr().map_err(unusable)?.port();
    let (sender, problems) = mpsc::channel();
    let handle = move |headers: HeaderMap, body: Bytes| async move {
        let (reply, said) = tokio::sync::oneshot::channel::<Result<String, String>>();
        let _ = sender.send((read(&headers, &body)?, reply));
        said.await.unwrap_or_else(|_| Err("it has stopped".into())).map_err(|why| (StatusCode::BAD_REQUEST, why))
    };
    let routes = axum::Router::new().route("/", axum::routing::post(handle)).layer(DefaultBodyLimit::max(LARGEST_BODY));
    let _runtime = crate::start(socket, routes)?;
    announce(port)?;
    while !cancel.is_cancelled() {
        if let Ok((posted, reply)) = problems.recv_timeout(TICK) {
            let _ = reply.send(take(posted));
        }
    }
    Ok(())
}
