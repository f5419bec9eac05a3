//! One attempt: its results, what it means for the grade, and its code with the markers' comments.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use judge_classroom::Person;
use judge_model::{Disclosure, Error, Step, Verdict};
use serde::Deserialize;

use super::exports::{attachment, zip_of};
use super::history::{History, Record};
use super::listing::Listing;
use super::opened::Opened;
use super::results::{Evidence, Summary};
use super::{Frame, Page, page};
use crate::Server;
use crate::refusal::Refusal;
use crate::visitor::Visitor;

#[derive(Deserialize)]
pub(crate) struct Arrival {
    /// It is there if the same file was just sent again.
    again: Option<String>,
}

#[derive(Template)]
#[template(path = "attempt.html")]
struct AttemptPage<'a> {
    frame: Frame,
    opened: &'a Opened,
    /// The other owners for a student, and all of them for the staff.
    authors: Vec<&'a Person>,
    is_repeat: bool,
    history: History,
    next_step: String,
    summary: Summary<'a>,
    evidence: Evidence<'a>,
    listing: Listing<'a>,
}

impl AttemptPage<'_> {
    fn counts(&self) -> bool {
        self.history.standing.attempt == Some(self.opened.id)
    }

    /// "Next: nothing" would be wrong beside a grade that lateness or a marker has lowered.
    fn has_nothing_to_mend(&self) -> bool {
        let is_whole = |step: &Step| step.points == step.max_points;
        let is_accepted = self.opened.view.submission.as_ref().is_some_and(|view| view.verdict == Verdict::AC);
        is_accepted && self.opened.view.trace.iter().all(is_whole)
    }

    fn offers_second_look(&self) -> bool {
        let view = &self.history.view;
        let is_shown = view.points.is_some() && !matches!(view.disclosure, Disclosure::Withheld(_));
        let is_open = view.second_look.as_ref().is_some_and(|look| look.reply.is_none());
        self.counts() && is_shown && !is_open && !self.frame.is_staff && !self.frame.is_open
    }
}

pub(crate) async fn show(
    State(server): State<Arc<Server>>,
    visitor: Visitor,
    Path(id): Path<String>,
    Query(arrival): Query<Arrival>,
) -> Page {
    let course = server.course();
    let opened = &Opened::find(&server, &course, &visitor, &id)?;
    let record = Record::of(&course, opened.book.clone(), opened.owner)?;
    let evidence = Evidence::new(opened);
    let others = opened.attempt.owners.iter().filter(|owner| Some(**owner) != visitor.id());
    page(&AttemptPage {
        frame: Frame::new(&server, &visitor, opened.view.title.as_ref().unwrap_or(&opened.view.name)),
        authors: others.filter_map(|owner| opened.book.people.get(*owner)).collect(),
        is_repeat: arrival.again.is_some(),
        history: History::new(&record, &course, opened.problem, &visitor),
        next_step: judge_report::next_step(&opened.view),
        summary: Summary::new(&server.queue, &course, opened),
        listing: Listing::new(&course, &opened.source, evidence.suspect_lines(), &opened.view.line_comments),
        evidence,
        opened,
    })
}

/// As it was sent. Several files from a download come as a zip.
pub(crate) async fn file(
    State(server): State<Arc<Server>>,
    visitor: Visitor,
    Path(id): Path<String>,
) -> Result<Response, Refusal> {
    let attempt = Opened::find(&server, &server.course(), &visitor, &id)?.attempt;
    let files = server.ledger.read(|tables| tables.files_of(&attempt))?;
    let name = judge_files::file_name(std::path::Path::new(&attempt.name));
    if let [content] = Vec::from_iter(files.values())[..] {
        return Ok(attachment(&name, content.bytes().map_err(Error::from)?.to_vec()));
    }
    let zip = zip_of(|write| files.iter().try_for_each(|(path, content)| write(path, &content.bytes()?)))?;
    Ok(attachment(&format!("attempt-{}.zip", attempt.id), zip))
}
