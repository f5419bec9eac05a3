//! One attempt, as far as its visitor may see it.

use judge_classroom::{Attempt, AttemptId, Book, Course, PersonId, Scope};
use judge_model::{ClassProblem, Disclosure, Error, Feedback, Grade, ProblemView, Verdict};

use super::listing::Source;
use crate::Server;
use crate::queue::{Stage, Task};
use crate::refusal::Refusal;
use crate::visitor::Visitor;

/// A student gets an attempt in no other way.
pub(crate) struct Opened {
    pub(crate) id: AttemptId,
    pub(crate) stage: Stage,
    pub(crate) file: String,
    pub(crate) submitted: Option<String>,
    pub(crate) view: ProblemView,
    pub(super) attempt: Attempt,
    /// The place of its problem.
    pub(super) problem: usize,
    /// That of one of its owners, who is the visitor if they are a student.
    pub(super) book: Book,
    pub(super) owner: PersonId,
    pub(super) source: Source,
    /// The reason for a `JE`, for the staff.
    pub(super) fault: String,
}

impl Opened {
    pub(crate) fn find(server: &Server, course: &Course, visitor: &Visitor, id: &str) -> Result<Self, Refusal> {
        let attempt = course.ledger.read(|tables| id.parse().map_or(Ok(None), |id| tables.attempt(id)))?;
        let attempt = attempt.ok_or_else(Refusal::not_found)?;
        let problem = visitor.problem(course, &attempt.problem)?;
        let owner = match visitor {
            Visitor::Staff(staff) => {
                let people = course.ledger.read(|tables| tables.people())?;
                let membership = course.membership(&people);
                attempt.owners.iter().copied().find(|owner| staff.sees(&membership, *owner))
            }
            _ => visitor.id().filter(|id| attempt.owners.contains(id)),
        };
        let owner = owner.ok_or_else(Refusal::not_found)?;
        // Before the grade is read, so that what is called done has its outcome.
        let stage = server.queue.stage(Task::Attempt(attempt.id));
        let book = course.book(Scope::One(owner))?;
        let mut grade = course.grade_of(&attempt, problem)?;
        let comments = book.comments_on(owner, &attempt.problem).into_iter();
        grade
            .line_comments
            .extend(comments.filter(|(entry, _)| entry.holds_for(Some(&attempt))).map(|(_, comment)| comment));
        let mut column = course.shown_now(&book, problem);
        let mut fault = String::new();
        if visitor.is_staff() {
            column = ClassProblem { disclosure: Disclosure::Revealed, feedback: Feedback::Fix, ..column };
            if let Some(judged) = grade.judged.as_ref().filter(|judged| judged.verdict == Verdict::JE) {
                fault.clone_from(&judged.message);
            }
        }
        Ok(Self {
            id: attempt.id,
            stage,
            submitted: attempt.time.map(|time| course.columns[problem].policy.late.show(time)),
            file: attempt.name.clone(),
            view: ProblemView::of(&column, &grade),
            source: source_of(course, &attempt, &grade)?,
            attempt,
            problem,
            book,
            owner,
            fault,
        })
    }
}

/// An upload has a listing only once it is judged. Until then, a single file of text stands for itself.
pub(super) fn source_of(course: &Course, attempt: &Attempt, grade: &Grade) -> Result<Source, Error> {
    let listed = grade.submission.as_ref().and_then(|submission| submission.source.as_ref().ok());
    let mut files = listed.map(|source| source.files.clone()).unwrap_or_default();
    if files.is_empty() && attempt.is_upload() {
        files.extend(course.ledger.read(|tables| tables.files_of(attempt))?);
    }
    let mut source =
        Source { language: listed.map(|source| source.language.clone()).unwrap_or_default(), files: Vec::new() };
    for (name, content) in files {
        let bytes = content.bytes()?;
        if !judge_files::is_binary(&bytes) {
            source.files.push((name, judge_files::decode(&bytes)));
        }
    }
    Ok(source)
}
