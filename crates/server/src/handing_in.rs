//! Takes a student's program, from a page or from a script.

use std::time::Duration;

use axum::http::StatusCode;
use jiff::Timestamp;
use judge_classroom::{AttemptId, Column, Course, Outlook, PersonId, Tables};
use judge_languages::{Ability, Language};
use judge_model::Error;
use judge_problem::Interface;

use crate::queue::{Stage, Task};
use crate::refusal::Refusal;
use crate::{Server, terms};

/// Far more than a program that someone typed, and little enough for the ledger to keep every attempt.
pub(crate) const LARGEST_FILE: usize = 1 << 20;
pub(crate) const TOO_LARGE: &str = "That is too large. A program, a zip or an input may have 1 MB.";
/// For each student. Someone who mends a slip need not wait, and a script cannot fill the queue.
const MOST_WAITING: usize = 10;
/// For each student, so that nobody can fill the disk for the others.
const MOST_BYTES: i64 = 100 << 20;

/// When the last byte of a request came.
#[derive(Clone, Copy)]
pub(crate) struct Arrived(pub(crate) Timestamp);

/// A file as it was sent.
#[derive(Clone)]
pub(crate) struct Sent {
    pub(crate) name: String,
    pub(crate) content: Vec<u8>,
}

/// Whether a program in a language could pass the problem at all.
pub(crate) fn can_solve(language: &Language, interface: &Interface) -> bool {
    match interface.project().and_then(|project| project.language.as_ref()) {
        Some(name) => language.name == *name,
        None => interface.function.is_none() || language.has(Ability::Functions),
    }
}

impl Sent {
    /// What is no program is refused, so that it cannot take the place of an earlier attempt.
    pub(crate) fn skim(&self, course: &Course, problem: usize) -> Result<(), Refusal> {
        if self.content.len() > LARGEST_FILE {
            return Err(Refusal::too_large(TOO_LARGE));
        }
        if self.content.trim_ascii().is_empty() {
            return Err(Refusal::new(
                StatusCode::BAD_REQUEST,
                "source",
                "There is no program. Paste one, or choose a file.",
            ));
        }
        let interface = &course.assignments[problem].problem.interface;
        let is_tested = interface
            .project()
            .and_then(|project| project.testing())
            .is_some_and(|testing| testing.is_source(&self.name));
        if let Some(language) = course.engine.languages.of_file(&self.name)
            && !is_tested
            && !can_solve(&language, interface)
        {
            let working = course.engine.languages.titles(|language| can_solve(language, interface), "or");
            let message = format!("This problem cannot be solved in {}. Write it in {working}.", language.title());
            return Err(Refusal::new(StatusCode::BAD_REQUEST, "source", message));
        }
        course.skim(problem, &self.name, &self.content).map_err(|error| match error {
            Error::Usage(why) => Refusal::new(StatusCode::BAD_REQUEST, "source", format!("{why}.")),
            other => other.into(),
        })
    }
}

/// How a program comes to be handed in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    /// Each is an attempt, whatever it costs.
    Script,
    /// From a page. The very file of the latest attempt is not taken again: a button was pressed twice, or a reply was lost.
    Page,
    /// The same, and one that would cost anything is not taken until its author has been asked.
    PageThatAsks,
}

pub(crate) enum HandedIn {
    New(AttemptId),
    Already(AttemptId),
}

fn check_cap(column: &Column, outlook: &Outlook, now: Timestamp) -> Result<(), Refusal> {
    let Some(left) = outlook.attempts_left().filter(|left| left.number == 0) else { return Ok(()) };
    let retry_after = left.next.map(|next| next.duration_since(now).unsigned_abs() + Duration::from_secs(1));
    Err(Refusal { retry_after, ..Refusal::busy(terms::no_attempts(column, left)) })
}

impl Server {
    fn check_room(&self, tables: &Tables<'_>, person: PersonId, sent: &Sent) -> Result<(), Refusal> {
        if self.queue.unjudged(person) >= MOST_WAITING {
            let advice = "Hand this one in when one of them has its verdict";
            return Err(Refusal::busy(format!("You have {MOST_WAITING} attempts waiting. {advice}.")));
        }
        if tables.uploaded_bytes(person)? + sent.content.len() as i64 > MOST_BYTES {
            let megabytes = MOST_BYTES >> 20;
            return Err(Refusal::too_large(format!(
                "Your attempts have filled your {megabytes} MB. Ask your teacher."
            )));
        }
        Ok(())
    }

    /// It is on the disk when this returns its number. All is checked in the transaction that stores it, so that two
    /// members of a team cannot both take its last attempt.
    pub(crate) fn hand_in(
        &self,
        person: PersonId,
        problem: (&Course, usize),
        sent: &Sent,
        Arrived(arrived): Arrived,
        manner: Manner,
    ) -> Result<HandedIn, Refusal> {
        let (course, at) = problem;
        sent.skim(course, at)?;
        let handed_in = self.ledger.write(|tables| {
            let book = course.book_at(tables, person, arrived)?;
            let outlook = course.outlook(tables, &book, person, at)?;
            if manner != Manner::Script
                && let Some(id) = outlook.repeats(&sent.name, &sent.content)?
            {
                return Ok(HandedIn::Already(id));
            }
            check_cap(&course.columns[at], &outlook, arrived)?;
            self.check_room(tables, person, sent)?;
            let costs = terms::costs(&course.columns[at], &outlook, &book.people);
            if manner == Manner::PageThatAsks && !costs.is_empty() {
                return Err(Refusal::new(StatusCode::CONFLICT, "unconfirmed", costs.join("\n")));
            }
            Ok(HandedIn::New(course.add_upload(tables, &outlook, at, (&sent.name, &sent.content), arrived)?))
        })?;
        if let HandedIn::New(id) = handed_in {
            self.queue.add(Task::Attempt(id), person, Stage::Verdict);
        }
        Ok(handed_in)
    }
}
