//! The files that `judge grade` writes, made from the class as it is now.

use std::io::{Cursor, Write};
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use judge_classroom::WriteFile;
use judge_model::{Error, count, lock};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::Server;
use crate::database::{Stage, Stored};
use crate::gate::Teacher;
use crate::records::Records;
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

/// A grade whose attempt is being judged, or was judged on other tests than the problem now has, is left empty.
fn export(server: &Server, write: &mut WriteFile<'_>) -> Result<(), Error> {
    let (_only, course, mut records) = (lock(&server.heavy), server.course(), Records::read(server, None)?);
    for Stored { stage, attempt, .. } in &mut records.attempts {
        let edition = course.place(&attempt.problem).map(|at| &course.editions[at]);
        attempt.outcome.take_if(|outcome| *stage == Stage::Rejudge || Some(&outcome.edition) != edition);
    }
    let mut class = records.class_in_full(server, &course)?;
    let open = class.grades().filter(|(.., grade)| grade.in_doubt && grade.points().is_none()).count();
    class.warnings.extend(
        (open > 0).then(|| {
            format!("{} left empty, for attempts that are still to be judged or rejudged", count(open, "grade"))
        }),
    );
    course.export(class, &server.options.title, write)
}

fn one_file(server: &Server, wanted: &str) -> Result<Vec<u8>, Refusal> {
    let mut found = None;
    export(server, &mut |name, content| {
        found = found.take().or_else(|| (name == wanted).then(|| content.to_vec()));
        Ok(())
    })?;
    found.ok_or_else(Refusal::not_found)
}

pub(crate) async fn report(State(server): State<Arc<Server>>, _: Teacher) -> Result<Response, Refusal> {
    Ok(([(header::CONTENT_SECURITY_POLICY, REPORT_POLICY)], Html(one_file(&server, "report.html")?)).into_response())
}

pub(crate) async fn download(
    State(server): State<Arc<Server>>,
    _: Teacher,
    Path(name): Path<String>,
) -> Result<Response, Refusal> {
    if name != EVERYTHING {
        return Ok(attachment(&name, one_file(&server, &name)?));
    }
    let (mut zip, failed) =
        (ZipWriter::new(Cursor::new(Vec::new())), |error| Error::machine(format!("cannot write a zip: {error}")));
    export(&server, &mut |name, content| {
        zip.start_file(name, SimpleFileOptions::default()).and_then(|()| Ok(zip.write_all(content)?)).map_err(failed)
    })?;
    Ok(attachment(&name, zip.finish().map_err(failed)?.into_inner()))
}
