//! Takes a student's program, from a page or from a script.

use axum::http::StatusCode;
use judge_classroom::{Attempt, Course};
use judge_model::Error;

use crate::Server;
use crate::database::{Person, Stage};
use crate::gate::Arrived;
use crate::queue::Task;
use crate::refusal::Refusal;

pub(crate) const LARGEST_FILE: usize = 1 << 20;
pub(crate) const TOO_LARGE: &str = "That is too large. A program, a zip or an input may have 1 MB.";
/// For each student.
const MOST_WAITING: i64 = 10;
const MOST_BYTES: i64 = 100 << 20;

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
    ) -> Result<i64, Refusal> {
        sent.skim(course, problem)?;
        let attempt = Attempt {
            id: 0,
            problem: course.columns[problem].name.clone(),
            name: sent.name.clone(),
            arrived,
            outcome: None,
        };
        let allows = |waiting, bytes| match () {
            () if waiting >= MOST_WAITING => Err(Refusal::busy(format!(
                "You have {MOST_WAITING} attempts waiting. Hand this one in when one of them has its verdict."
            ))),
            () if bytes + sent.content.len() as i64 > MOST_BYTES => Err(Refusal::too_large(format!(
                "Your attempts have filled your {} MB. Ask your teacher.",
                MOST_BYTES >> 20
            ))),
            () => Ok(()),
        };
        let id = self.database.add_attempt(person.id, &attempt, &sent.content, allows)??;
        self.queue.add(Task::Attempt(id), person.id, Stage::Verdict);
        Ok(id)
    }
}
