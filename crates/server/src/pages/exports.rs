//! The files that `judge grade` writes, made from the class as it is now.

use std::io::{Cursor, Write};
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use judge_classroom::{Wanted, WriteFile};
use judge_model::{Error, lock};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::Server;
use crate::refusal::Refusal;

pub(super) const EVERYTHING: &str = "graded.zip";
/// The report's script and style are part of it.
const REPORT_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'none'";

/// A browser saves it, and never shows it as a page.
pub(super) fn attachment(name: &str, content: Vec<u8>) -> Response {
    let name = utf8_percent_encode(name, NON_ALPHANUMERIC).to_string().replace("%2E", ".");
    ([(header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}"))], content).into_response()
}

fn export(server: &Server, wanted: Wanted<'_>, write: &mut WriteFile<'_>) -> Result<(), Error> {
    let course = server.fresh_course()?;
    let _only = wanted.compares_programs().then(|| lock(&server.heavy));
    course.export(wanted, &server.options.title, write)
}

pub(crate) fn one_file(server: &Server, name: &str) -> Result<Vec<u8>, Refusal> {
    let mut found = None;
    export(server, Wanted::Only(name), &mut |_, content| {
        found = Some(content.to_vec());
        Ok(())
    })?;
    found.ok_or_else(Refusal::not_found)
}

/// The zip of the files that `fill` writes.
pub(super) fn zip_of(fill: impl FnOnce(&mut WriteFile<'_>) -> Result<(), Error>) -> Result<Vec<u8>, Error> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let failed = |error| Error::machine(format!("cannot write a zip: {error}"));
    fill(&mut |name, content| {
        zip.start_file(name, SimpleFileOptions::default()).and_then(|()| Ok(zip.write_all(content)?)).map_err(failed)
    })?;
    Ok(zip.finish().map_err(failed)?.into_inner())
}

pub(crate) async fn report(State(server): State<Arc<Server>>) -> Result<Response, Refusal> {
    Ok(([(header::CONTENT_SECURITY_POLICY, REPORT_POLICY)], Html(one_file(&server, "report.html")?)).into_response())
}

pub(crate) async fn download(State(server): State<Arc<Server>>, Path(name): Path<String>) -> Result<Response, Refusal> {
    if name != EVERYTHING {
        return Ok(attachment(&name, one_file(&server, &name)?));
    }
    Ok(attachment(&name, zip_of(|write| export(&server, Wanted::All, write))?))
}
