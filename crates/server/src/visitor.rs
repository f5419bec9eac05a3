//! Who sent a request, and what of the course they may see.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::request::Parts;
use judge_classroom::{Course, Membership, Person, PersonId, Role, Secret, TEACHER};
use judge_model::Error;

use crate::Server;
use crate::address::header_text;
use crate::refusal::Refusal;

#[derive(Clone)]
pub(crate) enum Visitor {
    Stranger,
    Student(Arc<Person>),
    Staff(Staff),
}

/// A teacher or an assistant.
#[derive(Clone)]
pub(crate) struct Staff {
    pub(crate) id: PersonId,
    pub(crate) name: String,
    pub(crate) role: Role,
}

pub(crate) struct Student(pub(crate) Arc<Person>);

impl Staff {
    pub(crate) fn is_teacher(&self) -> bool {
        self.role == Role::Teacher
    }

    pub(crate) fn sees(&self, membership: &Membership<'_>, student: PersonId) -> bool {
        self.is_teacher() || membership.is_in_charge(self.id, student)
    }
}

impl Visitor {
    pub(crate) fn id(&self) -> Option<PersonId> {
        match self {
            Self::Stranger => None,
            Self::Student(person) => Some(person.id),
            Self::Staff(staff) => Some(staff.id),
        }
    }

    pub(crate) fn role(&self) -> Option<Role> {
        match self {
            Self::Stranger => None,
            Self::Student(_) => Some(Role::Student),
            Self::Staff(staff) => Some(staff.role),
        }
    }

    pub(crate) fn is_staff(&self) -> bool {
        matches!(self, Self::Staff(_))
    }

    /// The place of a problem that they may see. The staff also see those that have not opened, or came only in a download.
    pub(crate) fn problem(&self, course: &Course, name: &str) -> Result<usize, Refusal> {
        let found = if self.is_staff() { course.column_of(name) } else { course.open_column_of(name) };
        found.ok_or_else(Refusal::not_found)
    }
}

impl<S: Sync> FromRequestParts<S> for Visitor {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        Ok(parts.extensions.get().cloned().unwrap_or(Self::Stranger))
    }
}

impl<S: Sync> FromRequestParts<S> for Student {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let Some(Visitor::Student(person)) = parts.extensions.get() else { return Err(Refusal::unknown_visitor()) };
        Ok(Self(Arc::clone(person)))
    }
}

impl<S: Sync> FromRequestParts<S> for Staff {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let Some(Visitor::Staff(staff)) = parts.extensions.get() else { return Err(Refusal::unknown_visitor()) };
        Ok(staff.clone())
    }
}

pub(crate) fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header_text(headers, "authorization")?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

impl Server {
    /// Whom some secrets stand for.
    pub(crate) fn visitor_with(&self, secrets: &[Secret<'_>]) -> Result<Visitor, Error> {
        let course = self.course();
        self.ledger.read(|tables| {
            let mut owners = BTreeSet::new();
            for secret in secrets {
                owners.extend(tables.owner_of(*secret)?);
            }
            // Of two people's cookies, one was planted, and nothing says which.
            let person = match Vec::from_iter(owners)[..] {
                [TEACHER] => {
                    return Ok(Visitor::Staff(Staff { id: TEACHER, name: "Teacher".into(), role: Role::Teacher }));
                }
                [id] => tables.person(id)?,
                _ => None,
            };
            Ok(match person.and_then(|person| Some((course.role_of(&person)?, person))) {
                None => Visitor::Stranger,
                Some((Role::Student, person)) => Visitor::Student(person.into()),
                Some((role, Person { id, name, .. })) => Visitor::Staff(Staff { id, name, role }),
            })
        })
    }

    pub(crate) fn identify(&self, headers: &HeaderMap) -> Result<Visitor, Error> {
        let cookies = self.cookies_in(headers);
        match bearer_token(headers) {
            Some(token) => self.visitor_with(&[Secret::Link(token)]),
            None => self.visitor_with(&Vec::from_iter(cookies.iter().map(|cookie| Secret::Cookie(cookie)))),
        }
    }
}
