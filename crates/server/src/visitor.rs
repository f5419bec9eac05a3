//! Who sent a request, and the arguments by which a route says whom it is for.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::request::Parts;
use judge_classroom::{Course, Person, Secret, TEACHER};
use judge_model::Error;

use crate::Server;
use crate::address::header_text;
use crate::refusal::Refusal;

#[derive(Clone)]
pub(crate) enum Visitor {
    Stranger,
    Student(Arc<Person>),
    Teacher,
}

impl Visitor {
    /// The place of a problem that they may see. The teacher also sees those that came only in a download.
    pub(crate) fn problem(&self, course: &Course, name: &str) -> Result<usize, Refusal> {
        let found = if matches!(self, Self::Teacher) { course.column_of(name) } else { course.open_column_of(name) };
        found.ok_or_else(Refusal::not_found)
    }
}

/// A route that takes one of these is for nobody else.
pub(crate) struct Student(pub(crate) Arc<Person>);
pub(crate) struct Teacher;
/// A student or the teacher.
pub(crate) struct Member(pub(crate) Visitor);

impl<S: Sync> FromRequestParts<S> for Member {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        match parts.extensions.get::<Visitor>() {
            None | Some(Visitor::Stranger) => Err(Refusal::unknown_visitor()),
            Some(visitor) => Ok(Self(visitor.clone())),
        }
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
    pub(crate) fn identify(&self, headers: &HeaderMap) -> Result<Visitor, Error> {
        let authorization = header_text(headers, "authorization").and_then(|value| value.split_once(' '));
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
}
