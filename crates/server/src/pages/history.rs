//! One student's attempts at one problem, and the grade that they add up to.

use askama::Template;
use judge_classroom::{Attempt, AttemptId, Book, Course, PersonId, Scope};
use judge_model::{ClassProblem, Disclosure, Error, Grade, ProblemView, Student, Verdict};

use super::amount;
use crate::visitor::Visitor;

/// A grade in a word and a number.
pub(super) struct Standing {
    pub(super) attempt: Option<AttemptId>,
    pub(super) verdict: Option<Verdict>,
    pub(super) points: String,
    pub(super) tags: Vec<String>,
}

impl Standing {
    /// It says no more than the view does.
    pub(super) fn of(view: &ProblemView, grade: &Grade) -> Self {
        let is_open = view.points.is_none() && !view.excused && !view.is_waiting && !view.has_withheld_marks;
        let tags = [
            (view.is_waiting, "being judged"),
            (view.late, "late"),
            (grade.late_days > 0, &format!("{} spent", judge_model::count(usize::from(grade.late_days), "late day"))),
            (view.excused, "excused"),
            (view.set_by_teacher, "set by the teacher"),
            (view.has_withheld_marks, "marks not shown yet"),
            (is_open && grade.is_unmarked(), "not marked yet"),
            (is_open && !grade.is_unmarked(), "needs the teacher"),
            (view.second_look.as_ref().is_some_and(|look| look.reply.is_none()), "second look asked for"),
        ];
        Self {
            attempt: grade.attempt,
            verdict: view.submission.as_ref().map(|submission| submission.verdict),
            points: amount(view.points),
            tags: tags.into_iter().filter(|(holds, _)| *holds).map(|(_, tag)| tag.into()).collect(),
        }
    }
}

/// With the marks, whether or not students see them yet, and with the reasons that a student is spared.
pub(super) fn view_for_staff(problem: &ClassProblem, grade: &Grade) -> ProblemView {
    let mut view = ProblemView::of(&ClassProblem { disclosure: Disclosure::Usual, ..problem.clone() }, grade);
    view.trace = grade.trace(problem);
    view.disclosure = problem.disclosure.clone();
    view
}

pub(super) struct Row {
    pub(super) id: AttemptId,
    /// Among the student's own, from 1.
    pub(super) number: usize,
    time: Option<String>,
    name: String,
    /// Who handed it in, if it is a team's.
    sender: Option<String>,
    is_after_deadline: bool,
    /// With the tests' points. `None` while it waits.
    result: Option<(Verdict, String)>,
}

/// The grade, and how it came about.
#[derive(Template)]
#[template(path = "grade.html")]
pub(super) struct GradeView<'a> {
    history: &'a History,
}

#[derive(Template)]
#[template(path = "history.html")]
pub(super) struct History {
    pub(super) standing: Standing,
    pub(super) view: ProblemView,
    /// Why the attempt that counts does, and the like.
    pub(super) notes: Vec<String>,
    /// The latest first.
    pub(super) rows: Vec<Row>,
    is_for_staff: bool,
}

/// One student's grades, and the facts that they rest on.
pub(super) struct Record {
    pub(super) book: Book,
    /// As they stand now.
    pub(super) problems: Vec<ClassProblem>,
    pub(super) student: Student,
}

impl Record {
    pub(super) fn read(course: &Course, person: PersonId) -> Result<Self, Error> {
        Self::of(course, course.book(Scope::One(person))?, person)
    }

    pub(super) fn of(course: &Course, mut book: Book, person: PersonId) -> Result<Self, Error> {
        course.fill_in_outcomes(&mut book, Scope::One(person))?;
        let mut class = course.class(&book, Scope::One(person));
        let student = class.students.pop().ok_or_else(|| Error::machine("the ledger lacks that student".into()))?;
        Ok(Self { book, problems: class.problems, student })
    }

    /// The earliest first.
    pub(super) fn attempts(&self, problem: usize) -> Vec<&Attempt> {
        let mut attempts = self.book.attempts_of(self.student.person, &self.problems[problem].name);
        attempts.sort_by_key(|attempt| (attempt.time.unwrap_or(attempt.received), attempt.id));
        attempts
    }
}

impl History {
    pub(super) fn new(record: &Record, course: &Course, at: usize, reader: &Visitor) -> Self {
        let grade = &record.student.grades[at];
        let prospect = course.prospect(&record.book, &record.student, at);
        let row = |(attempt, number): (&Attempt, usize)| {
            let sender = attempt.sender.filter(|_| attempt.owners.len() > 1).and_then(|id| record.book.people.get(id));
            Row {
                id: attempt.id,
                number,
                time: attempt.time.map(|time| course.columns[at].policy.late.show(time)),
                name: attempt.name.clone(),
                sender: sender.map(|person| person.name.clone()),
                is_after_deadline: attempt.time.is_some_and(|time| prospect.is_overdue_at(&course.columns[at], time)),
                result: attempt.outcome.as_ref().map(|outcome| (outcome.judged.verdict, amount(outcome.judged.points))),
            }
        };
        let mut rows = Vec::from_iter(record.attempts(at).into_iter().zip(1..).map(row));
        rows.reverse();
        let view = if reader.is_staff() { view_for_staff } else { ProblemView::of }(&record.problems[at], grade);
        Self {
            standing: Standing::of(&view, grade),
            view,
            notes: grade.notes.clone(),
            rows,
            is_for_staff: reader.is_staff(),
        }
    }

    pub(super) fn grade(&self) -> GradeView<'_> {
        GradeView { history: self }
    }

    pub(super) fn number_of(&self, attempt: &AttemptId) -> usize {
        self.rows.iter().find(|row| row.id == *attempt).map_or(0, |row| row.number)
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.rows.iter().any(|row| row.result.is_none())
    }
}
