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
use crate::gate::{Member, Visitor};
use crate::queue::{Stage, Task};
use crate::refusal::Refusal;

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

fn owned(course: &Course, visitor: &Visitor, id: &str) -> Result<Attempt, Refusal> {
    let attempt = course.ledger.read(|tables| id.parse().map_or(Ok(None), |id| tables.attempt(id)))?;
    let may_see = |attempt: &Attempt| match visitor {
        Visitor::Teacher => true,
        Visitor::Student(person) => attempt.owners.contains(&person.id) && course.place(&attempt.problem).is_some(),
        Visitor::Stranger => false,
    };
    attempt.filter(may_see).ok_or_else(Refusal::not_found)
}

impl Opened {
    pub(crate) fn find(server: &Server, visitor: &Visitor, id: &str) -> Result<Self, Refusal> {
        let course = server.course();
        let attempt = owned(&course, visitor, id)?;
        let problem = visitor.problem(&course, &attempt.problem)?;
        // Before the grade is read, so that what is called done has its outcome.
        let stage = server.queue.stage(Task::Attempt(attempt.id));
        let grade = course.grade_of(&attempt, problem)?;
        let mut column = course.columns[problem].shown.clone();
        let mut fault = String::new();
        if matches!(visitor, Visitor::Teacher) {
            // To the teacher, every test is as open as a sample.
            column = ClassProblem { samples: usize::MAX, feedback: Feedback::Fix, ..column };
            fault.extend(
                grade.judged.iter().filter(|judged| judged.verdict == Verdict::JE).map(|judged| &*judged.message),
            );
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

#[derive(Template)]
#[template(path = "attempt.html")]
struct AttemptPage {
    frame: Frame,
    opened: Opened,
    /// For each test: its label, and its verdict if it has one yet.
    squares: Vec<(String, Option<Verdict>)>,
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
    fn is_suspect(&self, file: &usize, line: &usize) -> bool {
        *file == 1 && self.opened.view.submission.iter().flat_map(|own| &own.suspects).any(|own| own.line == *line)
    }

    fn passed(&self) -> usize {
        self.squares.iter().filter(|(_, verdict)| *verdict == Some(Verdict::AC)).count()
    }
}

/// The more attempts wait, the less often their pages ask, so that a rush does not take the machine from the judging.
fn refresh_ms(waiting: usize, is_begun: bool) -> usize {
    if is_begun { 500 } else { (500 + 40 * waiting).min(10_000) }
}

pub(crate) async fn show(State(server): State<Arc<Server>>, Member(visitor): Member, Path(id): Path<String>) -> Page {
    let opened = Opened::find(&server, &visitor, &id)?;
    let so_far = server.queue.verdicts(Task::Attempt(opened.id));
    let own = opened.view.submission.as_ref();
    let activity = match (opened.stage, &so_far) {
        (Stage::Verdict, None) => Some("Handed in. It waits for its turn."),
        (Stage::Verdict, Some(verdicts)) if verdicts.is_empty() => Some("Building it."),
        (Stage::Verdict, _) => Some("Running the tests."),
        (Stage::Rejudge, _) => Some("It is being judged again."),
        (Stage::Search, _) => Some("Looking for the smallest input that it fails."),
        (Stage::Done, _) => None,
    };
    let squares = match own {
        Some(own) => {
            let hidden =
                own.hidden.iter().zip(1..).map(|(verdict, number)| (format!("hidden test {number}"), Some(*verdict)));
            own.samples.iter().map(|test| (test.name.clone(), Some(test.verdict))).chain(hidden).collect()
        }
        None => (0..opened.tests)
            .map(|at| (format!("test {}", at + 1), so_far.as_ref().and_then(|all| all.get(at).copied())))
            .collect(),
    };
    let failed = own.iter().flat_map(|submission| &submission.samples).filter(|test| test.verdict != Verdict::AC);
    let failed = failed.map(|test| Failure::of(test).into()).collect();
    let mut diagnosis = own.map(Diagnosis::for_student).unwrap_or_default();
    let found = diagnosis.counterexample.take().map(FailureView::from);
    let frame = Frame::new(&server, &visitor, opened.view.title.as_ref().unwrap_or(&opened.view.name));
    page(&AttemptPage {
        frame,
        squares,
        activity,
        refresh_ms: refresh_ms(
            server.queue.count(Stage::Verdict) + server.queue.count(Stage::Search),
            opened.stage == Stage::Verdict && so_far.is_some(),
        ),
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
    let attempt = owned(&server.course(), &visitor, &id)?;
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
    #[test]
    fn the_pages_of_a_waiting_class_ask_at_a_bounded_rate() {
        assert!((1..=300).all(|waiting| waiting * 1000 / super::refresh_ms(waiting, false) <= 30));
        assert_eq!(super::refresh_ms(300, true), 500);
    }
}
