//! One attempt: its tests as they finish, and then its feedback.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, State};
use axum::response::Response;
use judge_classroom::{Attempt, Course, Person};
use judge_model::{ClassProblem, Error, Feedback, ProblemView, Verdict};
use judge_report::failure::{Diagnosis, Failure};

use super::exports::{attachment, zip_of};
use super::failure::FailureView;
use super::{Frame, Page, page};
use crate::Server;
use crate::queue::{Queue, Stage, Task};
use crate::refusal::Refusal;
use crate::visitor::{Member, Visitor};

/// Tests seem to finish one by one.
const QUICKEST_REFRESH_MS: usize = 500;
/// All the pages that wait then ask about 25 times a second between them.
const REFRESH_MS_PER_WAITING: usize = 40;
/// A page that stood still for longer would be reloaded by hand.
const SLOWEST_REFRESH_MS: usize = 10_000;

/// An attempt as its visitor may see it. A student gets one in no other way.
pub(crate) struct Opened {
    pub(crate) id: i64,
    pub(crate) stage: Stage,
    pub(crate) file: String,
    pub(crate) submitted: Option<String>,
    pub(crate) view: ProblemView,
    authors: Vec<Person>,
    tests: usize,
    sources: Vec<(String, String)>,
    /// The reason for a `JE`, for the teacher.
    fault: String,
}

fn visible_attempt(course: &Course, visitor: &Visitor, id: &str) -> Result<Attempt, Refusal> {
    let attempt = course.ledger.read(|tables| id.parse().map_or(Ok(None), |id| tables.attempt(id)))?;
    let may_see = |attempt: &Attempt| match visitor {
        Visitor::Teacher => true,
        Visitor::Student(person) => {
            attempt.owners.contains(&person.id) && course.open_column_of(&attempt.problem).is_some()
        }
        Visitor::Stranger => false,
    };
    attempt.filter(may_see).ok_or_else(Refusal::not_found)
}

impl Opened {
    pub(crate) fn find(server: &Server, visitor: &Visitor, id: &str) -> Result<Self, Refusal> {
        let course = server.course();
        let attempt = visible_attempt(&course, visitor, id)?;
        let problem = visitor.problem(&course, &attempt.problem)?;
        // Before the grade is read, so that what is called done has its outcome.
        let stage = server.queue.stage(Task::Attempt(attempt.id));
        let grade = course.grade_of(&attempt, problem)?;
        let mut column = course.columns[problem].shown.clone();
        let mut fault = String::new();
        if matches!(visitor, Visitor::Teacher) {
            // To the teacher, every test is as open as a sample.
            column = ClassProblem { samples: usize::MAX, feedback: Feedback::Fix, ..column };
            if let Some(judged) = grade.judged.as_ref().filter(|judged| judged.verdict == Verdict::JE) {
                fault.clone_from(&judged.message);
            }
        }
        let mut sources = Vec::new();
        for (name, content) in
            grade.submission.iter().flat_map(|submission| &submission.source).flat_map(|source| &source.files)
        {
            sources.push((name.clone(), judge_files::decode(&content.bytes().map_err(Error::from)?)));
        }
        let authors = course
            .ledger
            .read(|tables| attempt.owners.iter().filter_map(|owner| tables.person(*owner).transpose()).collect())?;
        Ok(Self {
            id: attempt.id,
            stage,
            submitted: attempt.time.map(|time| course.columns[problem].policy.late.show(time)),
            file: attempt.name,
            view: ProblemView::of(&column, &grade),
            authors,
            tests: course.assignments[problem].tests().len(),
            sources,
            fault,
        })
    }
}

/// One test in the row of all.
struct Square {
    label: String,
    /// `None` until it has run.
    verdict: Option<Verdict>,
}

#[derive(Template)]
#[template(path = "attempt.html")]
struct AttemptPage {
    frame: Frame,
    opened: Opened,
    squares: Vec<Square>,
    /// What goes on, unless all is done.
    activity: Option<&'static str>,
    refresh_ms: usize,
    next_step: String,
    /// Its counterexample has moved to `found`.
    diagnosis: Diagnosis,
    found: Option<FailureView>,
    failed: Vec<FailureView>,
}

impl AttemptPage {
    /// Both count from 1. Suspects are always in the main file.
    fn is_suspect(&self, file: &usize, line: &usize) -> bool {
        *file == 1
            && self.diagnosis.suspects.iter().flat_map(|suspects| &suspects.lines).any(|suspect| suspect.line == *line)
    }

    fn passed(&self) -> usize {
        self.squares.iter().filter(|square| square.verdict == Some(Verdict::AC)).count()
    }
}

/// The more attempts wait, the less often their pages ask, so that a rush does not take the machine from the judging.
fn refresh_ms_while_waiting(waiting: usize) -> usize {
    (QUICKEST_REFRESH_MS + REFRESH_MS_PER_WAITING * waiting).min(SLOWEST_REFRESH_MS)
}

/// `so_far` has the verdicts of its tests, once it has had a turn.
fn refresh_ms(queue: &Queue, stage: Stage, so_far: Option<&[Verdict]>) -> usize {
    if stage == Stage::Verdict && so_far.is_some() {
        return QUICKEST_REFRESH_MS;
    }
    refresh_ms_while_waiting(queue.count(Stage::Verdict) + queue.count(Stage::Search))
}

fn activity(stage: Stage, so_far: Option<&[Verdict]>) -> Option<&'static str> {
    match (stage, so_far) {
        (Stage::Verdict, None) => Some("Handed in. It waits for its turn."),
        (Stage::Verdict, Some([])) => Some("Building it."),
        (Stage::Verdict, _) => Some("Running the tests."),
        (Stage::Rejudge, _) => Some("It is being judged again."),
        (Stage::Search, _) => Some("Looking for the smallest input that it fails."),
        (Stage::Done, _) => None,
    }
}

fn squares(opened: &Opened, so_far: &[Verdict]) -> Vec<Square> {
    let Some(submission) = &opened.view.submission else {
        let square = |at: usize| Square { label: format!("test {}", at + 1), verdict: so_far.get(at).copied() };
        return (0..opened.tests).map(square).collect();
    };
    let mut squares = Vec::new();
    for sample in &submission.samples {
        squares.push(Square { label: sample.name.clone(), verdict: Some(sample.verdict) });
    }
    for (verdict, number) in submission.hidden.iter().zip(1..) {
        squares.push(Square { label: format!("hidden test {number}"), verdict: Some(*verdict) });
    }
    squares
}

pub(crate) async fn show(State(server): State<Arc<Server>>, Member(visitor): Member, Path(id): Path<String>) -> Page {
    let opened = Opened::find(&server, &visitor, &id)?;
    let so_far = server.queue.verdicts(Task::Attempt(opened.id));
    let so_far = so_far.as_deref();
    let submission = opened.view.submission.as_ref();
    let samples = submission.iter().flat_map(|submission| &submission.samples);
    let failed = samples.filter(|test| test.verdict != Verdict::AC).map(|test| Failure::of(test).into()).collect();
    let mut diagnosis = submission.map(Diagnosis::for_student).unwrap_or_default();
    let found = diagnosis.counterexample.take().map(FailureView::from);
    page(&AttemptPage {
        frame: Frame::new(&server, &visitor, opened.view.title.as_ref().unwrap_or(&opened.view.name)),
        squares: squares(&opened, so_far.unwrap_or_default()),
        activity: activity(opened.stage, so_far),
        refresh_ms: refresh_ms(&server.queue, opened.stage, so_far),
        next_step: judge_report::next_step(&opened.view),
        diagnosis,
        found,
        failed,
        opened,
    })
}

/// As it was sent. Several files from a download come as a zip.
pub(crate) async fn file(
    State(server): State<Arc<Server>>,
    Member(visitor): Member,
    Path(id): Path<String>,
) -> Result<Response, Refusal> {
    let attempt = visible_attempt(&server.course(), &visitor, &id)?;
    let files = server.ledger.read(|tables| tables.files_of(&attempt))?;
    let name = judge_files::file_name(std::path::Path::new(&attempt.name));
    if let [content] = Vec::from_iter(files.values())[..] {
        return Ok(attachment(&name, content.bytes().map_err(Error::from)?.to_vec()));
    }
    let zip = zip_of(|write| files.iter().try_for_each(|(path, content)| write(path, &content.bytes()?)))?;
    Ok(attachment(&format!("attempt-{}.zip", attempt.id), zip))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pages_of_a_waiting_class_ask_at_a_bounded_rate() {
        assert!((1..=300).all(|waiting| waiting * 1000 / refresh_ms_while_waiting(waiting) <= 30));
        let queue = Queue::new(1, &judge_model::Cancel::default());
        for student in 1..=300 {
            queue.add(Task::Attempt(student), student, Stage::Verdict);
        }
        assert_eq!(refresh_ms(&queue, Stage::Verdict, Some(&[])), 500);
        assert_eq!(refresh_ms(&queue, Stage::Verdict, None), 10_000);
    }
}
