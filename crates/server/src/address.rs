//! Where the server is, and whether a request was meant for it and came from one of its pages.

use std::net::{IpAddr, SocketAddr};

use axum::http::uri::Authority;
use axum::http::{HeaderMap, Uri};
use judge_model::Error;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::refusal::Refusal;

pub(crate) struct Address {
    /// Without a slash at its end.
    pub(crate) url: String,
    authority: Authority,
    is_loopback: bool,
}

impl Address {
    pub(crate) fn new(socket: SocketAddr, given: Option<&str>) -> Result<Self, Error> {
        let local = if socket.ip().is_unspecified() {
            format!("{}:{}", judge_sandbox::host::name(), socket.port())
        } else {
            socket.to_string()
        };
        let url = given.map_or(format!("http://{local}"), |url| url.trim_end_matches('/').into());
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
    pub(crate) fn check_host(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let host = header_text(headers, "host").and_then(|host| host.parse::<Authority>().ok());
        let is_ours = |name: &str| {
            name == "localhost"
                || name.eq_ignore_ascii_case(self.authority.host())
                || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        };
        if self.is_loopback && host.is_some_and(|host| !is_ours(host.host())) {
            return Err(Refusal::forbidden(
                "This server does not go by that name. Its teacher can give the name with --url.",
            ));
        }
        Ok(())
    }

    /// A browser says where a request comes from in one of two headers. What has neither comes from a script.
    pub(crate) fn check_origin(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let is_ours = match (header_text(headers, "sec-fetch-site"), header_text(headers, "origin")) {
            (Some(site), _) => matches!(site, "same-origin" | "none"),
            (None, Some(origin)) => {
                origin == self.url
                    || origin.split_once("://").is_some_and(|(_, host)| Some(host) == header_text(headers, "host"))
            }
            (None, None) => true,
        };
        if is_ours { Ok(()) } else { Err(Refusal::forbidden("That came from another site, and was not carried out.")) }
    }
}

/// One that is not ASCII is there, and empty.
pub(crate) fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// The path of a problem's page.
pub(crate) fn problem_path(problem: &str) -> String {
    format!("/problems/{}", escaped(problem))
}

/// A text as one part of an address.
pub(crate) fn escaped(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}
