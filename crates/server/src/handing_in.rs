//! Takes a student's program, from a page or from a script.

use axum::http::StatusCode;
use jiff::Timestamp;
use judge_classroom::{AttemptId, Course, Person};
use judge_model::Error;

use crate::Server;

use crate::queue::{Stage, Task};
use crate::refusal::Refusal;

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
        course.skim(problem, &self.name, &self.content).map_err(|error| match error {
            Error::Usage(why) => Refusal::new(StatusCode::BAD_REQUEST, "source", format!("{why}.")),
            other => other.into(),
        })
    }
}

impl Server {
    /// It is on the disk when this returns its number.
    pub(crate) fn hand_in(
        &self,
        person: &Person,
        course: &Course,
        problem: usize,
        sent: &Sent,
        Arrived(arrived): Arrived,
    ) -> Result<AttemptId, Refusal> {
        sent.skim(course, problem)?;
        let id = self.ledger.write(|tables| {
            if self.queue.unjudged(person.id) >= MOST_WAITING {
                let advice = "Hand this one in when one of them has its verdict";
                return Err(Refusal::busy(format!("You have {MOST_WAITING} attempts waiting. {advice}.")));
            }
            if tables.uploaded_bytes(person.id)? + sent.content.len() as i64 > MOST_BYTES {
                let megabytes = MOST_BYTES >> 20;
                return Err(Refusal::too_large(format!(
                    "Your attempts have filled your {megabytes} MB. Ask your teacher."
                )));
            }
            Ok(tables.add_upload(person.id, &course.columns[problem].shown.name, &sent.name, &sent.content, arrived)?)
        })?;
        self.queue.add(Task::Attempt(id), person.id, Stage::Verdict);
        Ok(id)
    }
}
