//! The teacher's changes to who is in the class: add, rename, merge, remove, and a new link.

use std::sync::Arc;

use axum::Form;
use axum::extract::{Path, State};
use axum::response::Redirect;
use judge_classroom::{Person, PersonId, Tables, identity};
use judge_model::Error;
use serde::Deserialize;

use super::entrance::Name;
use super::{Frame, NewLink, Page, page};
use crate::Server;
use crate::refusal::Refusal;
use crate::visitor::{Teacher, Visitor};

fn present(tables: &Tables<'_>, id: PersonId) -> Result<Person, Refusal> {
    tables.person(id)?.filter(Person::is_present).ok_or_else(Refusal::not_found)
}

pub(super) fn person(server: &Server, id: PersonId) -> Result<Person, Refusal> {
    server.ledger.read(|tables| Ok(present(tables, id)))?
}

fn new_link(server: &Server, person: &Person, link: String) -> Page {
    let frame = Frame::new(server, &Visitor::Teacher, &format!("The link for {}", person.name));
    let advice =
        "Send it to them alone: whoever has it can act as them. Any earlier link of theirs has stopped working.";
    page(&NewLink { frame, advice, link, next: format!("/class/students/{}", person.id) })
}

pub(crate) async fn add(State(server): State<Arc<Server>>, _: Teacher, Form(Name { name, id }): Form<Name>) -> Page {
    let (person, link) = server.add_person(&name, &id, &Visitor::Teacher)?;
    new_link(&server, &person, link)
}

pub(crate) async fn replace_link(State(server): State<Arc<Server>>, _: Teacher, Path(id): Path<PersonId>) -> Page {
    let person = person(&server, id)?;
    new_link(&server, &person, server.replace_link(&person)?)
}

/// The list of links has names, and the sheets name people, so both follow.
fn change(
    server: &Server,
    id: PersonId,
    change: impl FnOnce(&Tables<'_>, &Person) -> Result<(), Error>,
) -> Result<(), Refusal> {
    server.ledger.write(|tables| {
        change(tables, &present(tables, id)?).map_err(Refusal::declined)?;
        Ok::<_, Refusal>(server.list_links(tables, Default::default())?)
    })?;
    server.course().forget_sheets();
    Ok(())
}

pub(crate) async fn rename(
    State(server): State<Arc<Server>>,
    _: Teacher,
    Path(id): Path<PersonId>,
    Form(new): Form<Name>,
) -> Result<Redirect, Refusal> {
    change(&server, id, |tables, person| identity::rename(tables, person, &new.name, &new.id).map(drop))?;
    Ok(Redirect::to(&format!("/class/students/{id}")))
}

#[derive(Deserialize)]
pub(crate) struct Merge {
    into: PersonId,
}

pub(crate) async fn merge(
    State(server): State<Arc<Server>>,
    _: Teacher,
    Path(id): Path<PersonId>,
    Form(Merge { into }): Form<Merge>,
) -> Result<Redirect, Refusal> {
    let survivor = person(&server, into)?;
    change(&server, id, |tables, person| identity::merge(tables, person, &survivor))?;
    Ok(Redirect::to(&format!("/class/students/{into}")))
}

pub(crate) async fn remove(
    State(server): State<Arc<Server>>,
    _: Teacher,
    Path(id): Path<PersonId>,
) -> Result<Redirect, Refusal> {
    change(&server, id, identity::remove)?;
    Ok(Redirect::to("/class"))
}
