//! The staff's page for one student: their attempts at every problem, and the rulings on them.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, State};
use judge_classroom::{Entry, Origin, People, Person, PersonId};
use judge_model::ClassProblem;

use super::history::{History, Record};
use super::people::visible_student;
use super::rulings::RulingsForm;
use super::{Frame, Page, page};
use crate::Server;
use crate::visitor::{Staff, Visitor};

struct Part<'a> {
    column: &'a ClassProblem,
    history: History,
    /// Why the grade is empty.
    reason: Option<String>,
    form: RulingsForm<'a>,
}

/// A row of the list of all rulings.
struct Ruling {
    made: String,
    problem: String,
    what: String,
    /// A person, or a sheet.
    author: String,
}

#[derive(Template)]
#[template(path = "student.html")]
struct StudentPage<'a> {
    frame: Frame,
    person: Person,
    section: &'a str,
    parts: Vec<Part<'a>>,
    /// Those whom they could be merged into.
    others: Vec<&'a Person>,
    rulings: Vec<Ruling>,
    /// For a new link.
    token: String,
}

impl Ruling {
    fn of(entry: Entry, people: &People) -> Self {
        let title = entry.field.title();
        let what = match entry.line_comment() {
            Some(comment) if comment.points == 0.0 => format!("on line {}: {}", comment.line, comment.text),
            Some(comment) => format!("on line {}, {:+}: {}", comment.line, comment.points, comment.text),
            None if entry.problem.is_empty() => entry.value.clone(),
            None if entry.value.is_empty() => format!("{title} was taken back"),
            None => format!("{title}: {}", entry.value),
        };
        let author = if entry.origin == Origin::Form { people.name_of_author(entry.author()) } else { entry.place() };
        Self { made: entry.made.to_string(), author: author.into(), problem: entry.problem, what }
    }
}

pub(crate) async fn show(State(server): State<Arc<Server>>, staff: Staff, Path(id): Path<PersonId>) -> Page {
    let course = server.fresh_course()?;
    let person = visible_student(&server, &staff, id)?;
    let record = Record::read(&course, id)?;
    let people = &record.book.people;
    let mut others =
        Vec::from_iter(people.iter().filter(|other| staff.is_teacher() && other.is_student() && other.id != id));
    others.sort_by_cached_key(|other| other.name.to_lowercase());
    let reader = Visitor::Staff(staff.clone());
    let part = |at: usize| Part {
        column: &record.problems[at],
        history: History::new(&record, &course, at, &reader),
        reason: record.student.grades[at].reason().filter(|_| super::glance::is_in_doubt(&record.student.grades[at])),
        form: RulingsForm::new(&course, &record, at, &staff),
    };
    let rulings = server.ledger.read(|tables| tables.history_of_rulings(id))?;
    page(&StudentPage {
        frame: Frame::new(&server, &reader, &person.name),
        person,
        section: course.membership(people).section(id),
        parts: (0..course.columns.len()).map(part).collect(),
        others,
        rulings: rulings.into_iter().map(|entry| Ruling::of(entry, people)).collect(),
        token: crate::access::secret()?,
    })
}
