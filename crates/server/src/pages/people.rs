//! The teacher's changes to who is in the class: add, rename, merge, remove, and a new link.

use std::sync::Arc;

use axum::Form;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect, Response};
use judge_classroom::{Person, PersonId, Tables, identity};
use judge_model::Error;
use serde::Deserialize;

use super::{Frame, NewLink, Page, page};
use crate::Server;
use crate::access::Offer;
use crate::refusal::Refusal;
use crate::visitor::{Staff, Visitor};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct PersonForm {
    name: String,
    id: String,
    token: Offer,
}

/// One of another section is not found, just as one who does not exist.
pub(super) fn visible_student(server: &Server, staff: &Staff, id: PersonId) -> Result<Person, Refusal> {
    let people = server.ledger.read(|tables| tables.people())?;
    let course = server.course();
    let is_visible = |person: &&Person| person.is_student() && staff.sees(&course.membership(&people), id);
    people.get(id).filter(is_visible).cloned().ok_or_else(Refusal::not_found)
}

fn new_link(server: &Server, staff: &Staff, person: &Person, link: String) -> Page {
    let frame = Frame::of_staff(server, staff, &format!("The link for {}", person.name));
    let advice =
        "Send it to them alone: whoever has it can act as them. Any earlier link of theirs has stopped working.";
    let next = if person.is_student() { format!("/class/students/{}", person.id) } else { "/class".into() };
    page(&NewLink { frame, advice, link, next })
}

pub(crate) async fn add(State(server): State<Arc<Server>>, staff: Staff, Form(form): Form<PersonForm>) -> Page {
    let (person, link) = server.add_person(&form.name, &form.id, &form.token, &Visitor::Staff(staff.clone()))?;
    new_link(&server, &staff, &person, link)
}

pub(crate) async fn replace_link(
    State(server): State<Arc<Server>>,
    staff: Staff,
    Path(id): Path<PersonId>,
    Form(form): Form<PersonForm>,
) -> Page {
    let person = server.ledger.read(|tables| tables.person(id))?.filter(Person::is_present);
    let person = person.ok_or_else(Refusal::not_found)?;
    new_link(&server, &staff, &person, server.replace_link(id, &form.token)?)
}

pub(crate) async fn replace_own_link(
    State(server): State<Arc<Server>>,
    staff: Staff,
    Form(form): Form<PersonForm>,
) -> Result<Response, Refusal> {
    let link = server.replace_link(staff.id, &form.token)?;
    let frame = Frame::of_staff(&server, &staff, "Your new link");
    let advice = "Every earlier link of yours has stopped working, and every other browser is signed out.";
    Ok((server.sign_in(staff.id, staff.role)?, page(&NewLink { frame, advice, link, next: "/class".into() })?)
        .into_response())
}

/// The list of links has names, and the sheets name people, so both follow.
fn change(
    server: &Server,
    staff: &Staff,
    id: PersonId,
    change: impl FnOnce(&Tables<'_>, &Person) -> Result<(), Error>,
) -> Result<(), Refusal> {
    server.ledger.write(|tables| {
        let person = tables.person(id)?.filter(Person::is_student).ok_or_else(Refusal::not_found)?;
        change(&tables.signed_by(staff.id), &person).map_err(Refusal::declined)?;
        Ok::<_, Refusal>(server.list_links(tables, Default::default())?)
    })?;
    server.course().forget_sheets();
    Ok(())
}

pub(crate) async fn rename(
    State(server): State<Arc<Server>>,
    staff: Staff,
    Path(id): Path<PersonId>,
    Form(new): Form<PersonForm>,
) -> Result<Redirect, Refusal> {
    change(&server, &staff, id, |tables, person| identity::rename(tables, person, &new.name, &new.id).map(drop))?;
    Ok(Redirect::to(&format!("/class/students/{id}")))
}

#[derive(Deserialize)]
pub(crate) struct Merge {
    into: PersonId,
}

pub(crate) async fn merge(
    State(server): State<Arc<Server>>,
    staff: Staff,
    Path(id): Path<PersonId>,
    Form(Merge { into }): Form<Merge>,
) -> Result<Redirect, Refusal> {
    let survivor = visible_student(&server, &staff, into)?;
    change(&server, &staff, id, |tables, person| identity::merge(tables, person, &survivor))?;
    Ok(Redirect::to(&format!("/class/students/{into}")))
}

pub(crate) async fn remove(
    State(server): State<Arc<Server>>,
    staff: Staff,
    Path(id): Path<PersonId>,
) -> Result<Redirect, Refusal> {
    change(&server, &staff, id, identity::remove)?;
    Ok(Redirect::to("/class"))
}
