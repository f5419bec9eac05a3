//! The search of the libraries.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Query, State};
use judge_model::Error;
use judge_problem::Indexed;
use serde::Deserialize;

use super::{Frame, Page, page};
use crate::Server;
use crate::refusal::Refusal;
use crate::visitor::Visitor;

const MOST_SHOWN: usize = 50;
/// In bytes. Each word is looked for in every title.
const LONGEST_QUERY: usize = 200;

#[derive(Deserialize)]
pub(crate) struct Search {
    #[serde(default)]
    q: String,
}

#[derive(Template)]
#[template(path = "library.html")]
struct Found<'a> {
    frame: Frame,
    words: &'a str,
    problems: Vec<&'a Indexed>,
    more: usize,
}

pub(crate) async fn search(State(server): State<Arc<Server>>, visitor: Visitor, Query(search): Query<Search>) -> Page {
    let libraries = server.options.libraries.as_ref().ok_or_else(Refusal::not_found)?;
    let words = &search.q[..search.q.floor_char_boundary(LONGEST_QUERY)];
    let found = libraries.search(words).map_err(Error::from)?;
    page(&Found {
        frame: Frame::new(&server, &visitor, "Library"),
        words,
        more: found.len().saturating_sub(MOST_SHOWN),
        problems: found.into_iter().take(MOST_SHOWN).map(|(_, problem)| problem).collect(),
    })
}
