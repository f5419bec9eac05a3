//! One attempt: its tests as they finish, and then its feedback.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, State};
use axum::response::Response;
use judge_model::{ClassProblem, Feedback, ProblemView, Verdict};

use super::evidence::Evidence;
use super::{Frame, Page, page};
use crate::Server;
use crate::database::{Person, Stage, Stored};
use crate::gate::{Member, Visitor};
use crate::queue::Task;
use crate::refusal::Refusal;

/// An attempt as its visitor may see it. A student gets one in no other way.
pub(crate) struct Opened {
    pub(crate) id: i64,
    pub(crate) stage: Stage,
    pub(crate) file: String,
    pub(crate) submitted: String,
    pub(crate) view: ProblemView,
    author: Person,
    tests: usize,
    sources: Vec<(String, String)>,
    /// The reason for a `JE`, for the teacher.
    fault: String,
}

fn owned(server: &Server, visitor: &Visitor, id: &str) -> Result<Stored, Refusal> {
    let stored = id.parse().ok().map(|id| server.database.attempt(id)).transpose()?.flatten();
    let may_see = |own: &Stored| match visitor {
        Visitor::Teacher => true,
        Visitor::Student(person) => person.id == own.person,
        Visitor::Stranger => false,
    };
    stored.filter(may_see).ok_or_else(Refusal::not_found)
}

impl Opened {
    pub(crate) fn find(server: &Server, visitor: &Visitor, id: &str) -> Result<Self, Refusal> {
        let (Stored { person, stage, mut attempt }, course) = (owned(server, visitor, id)?, server.course());
        let problem = course.place(&attempt.problem).ok_or_else(Refusal::not_found)?;
        let author = server.database.people(Some(person))?.pop().ok_or_else(Refusal::not_found)?;
        attempt.outcome = server.database.outcome(attempt.id)?;
        let sources = attempt.outcome.as_mut().map(|own| std::mem::take(&mut own.files)).unwrap_or_default();
        let (id, file, assignment) = (attempt.id, attempt.name.clone(), &course.assignments[problem]);
        let submitted = assignment.problem.policy.late.show(attempt.arrived);
        let (grade, column) = (course.grade_of(problem, &author.name, attempt), course.columns[problem].clone());
        let (column, fault) = match visitor {
            // To the teacher, every test is as open as a sample.
            Visitor::Teacher => {
                let fault =
                    grade.judged.as_ref().filter(|own| own.verdict == Verdict::JE).map(|own| own.message.clone());
                (ClassProblem { samples: usize::MAX, feedback: Feedback::Fix, ..column }, fault.unwrap_or_default())
            }
            _ => (column, String::new()),
        };
        Ok(Self {
            id,
            stage,
            file,
            submitted,
            view: ProblemView::of(&column, &grade),
            author,
            tests: assignment.tests().len(),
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
    found: Option<Evidence>,
    failed: Vec<Evidence>,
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
    let (so_far, own) = (server.queue.verdicts(Task::Attempt(opened.id)), opened.view.submission.as_ref());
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
    let failed =
        own.iter().flat_map(|own| &own.samples).filter(|test| test.verdict != Verdict::AC).map(Evidence::of).collect();
    let found = own.and_then(|own| Some(Evidence::of(&own.counterexample.as_ref()?.shown)));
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
        found,
        failed,
        opened,
    })
}

/// As it was sent.
pub(crate) async fn file(
    State(server): State<Arc<Server>>,
    Member(visitor): Member,
    Path(id): Path<String>,
) -> Result<Response, Refusal> {
    let Stored { attempt, .. } = owned(&server, &visitor, &id)?;
    Ok(super::exports::attachment(&attempt.name, server.database.upload(attempt.id)?))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_pages_of_a_waiting_class_ask_at_a_bounded_rate() {
        assert!((1..=300).all(|waiting| waiting * 1000 / super::refresh_ms(waiting, false) <= 30));
        assert_eq!(super::refresh_ms(300, true), 500);
    }
}
