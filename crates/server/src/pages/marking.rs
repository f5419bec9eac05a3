//! The marking screen: one student's code for one problem, with its results, the rubric and the comments.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::Redirect;
use judge_classroom::{AttemptId, Book, Course, Entry, Field, Person, PersonId, Scope};
use judge_model::{Error, LineComment, Student};
use serde::{Deserialize, Serialize};

use super::changes::{self, DiffLine};
use super::history::{History, Record};
use super::listing::{Listing, Source};
use super::opened::{Opened, source_of};
use super::people::visible_student;
use super::results::{Evidence, Summary};
use super::rulings::RulingsForm;
use super::{Frame, Page, page};
use crate::Server;
use crate::address::escaped;
use crate::refusal::Refusal;
use crate::visitor::{Staff, Visitor};

/// How many comments are offered for use again. The rest were written once, for one student.
const MOST_OFFERED: usize = 200;

/// A comment, for `marking.js`.
#[derive(Serialize)]
struct Card {
    field: String,
    /// As the ledger has it.
    saved: String,
    /// With its place in the attempt that counts.
    comment: LineComment,
    author: String,
    /// Whether it was made on other code.
    is_stale: bool,
}

/// A comment that has been made on this problem before.
#[derive(Serialize)]
struct Offered {
    text: String,
    points: f64,
    uses: usize,
}

/// A student's place among all whom this marker has to mark.
struct Pile {
    previous: Option<PersonId>,
    next: Option<PersonId>,
    place: usize,
    size: usize,
}

/// The attempt that counts.
struct Work<'a> {
    opened: &'a Opened,
    summary: Summary<'a>,
    evidence: Evidence<'a>,
    listing: Listing<'a>,
    /// The number of the attempt that was marked before, if it is another, and how this one differs.
    changes: Option<(usize, Vec<DiffLine>)>,
    cards: String,
    offered: String,
}

#[derive(Template)]
#[template(path = "marking.html")]
struct MarkingPage<'a> {
    frame: Frame,
    person: &'a Person,
    teammates: Vec<&'a Person>,
    problem: &'a str,
    pile: Pile,
    history: &'a History,
    reason: Option<String>,
    form: RulingsForm<'a>,
    /// Who answered the request for a second look.
    replier: &'a str,
    work: Option<Work<'a>>,
}

impl Pile {
    /// Those with an attempt, in the order of their names. A team is there once.
    fn around(person: PersonId, course: &Course, book: &Book, problem: &str, staff: &Staff) -> Self {
        let mut latest: HashMap<PersonId, AttemptId> = HashMap::new();
        for attempt in book.attempts.iter().filter(|attempt| attempt.problem == problem) {
            latest.extend(attempt.owners.iter().map(|owner| (*owner, attempt.id)));
        }
        let membership = course.membership(&book.people);
        let mut seen: HashSet<&AttemptId> = latest.get(&person).into_iter().collect();
        let mut pile = Vec::from_iter(course.roll(book).iter().map(|student| student.person));
        pile.retain(|other| {
            *other == person
                || staff.sees(&membership, *other) && latest.get(other).is_some_and(|attempt| seen.insert(attempt))
        });
        let at = pile.iter().position(|other| *other == person).unwrap_or(0);
        Self { previous: pile[..at].last().copied(), next: pile.get(at + 1).copied(), place: at + 1, size: pile.len() }
    }
}

/// The most used first.
fn offered(comments: &[Entry]) -> Vec<Offered> {
    let mut seen = HashSet::new();
    let mut offers: BTreeMap<(String, u64), Offered> = BTreeMap::new();
    for LineComment { text, points, .. } in
        comments.iter().filter(|entry| seen.insert(&entry.field)).filter_map(Entry::line_comment)
    {
        offers.entry((text.clone(), points.to_bits())).or_insert(Offered { text, points, uses: 0 }).uses += 1;
    }
    let mut offers = Vec::from_iter(offers.into_values());
    offers.sort_by_key(|offer| std::cmp::Reverse(offer.uses));
    offers.truncate(MOST_OFFERED);
    offers
}

/// The code that a mark or a comment was given to.
fn code_behind(entry: &Entry, course: &Course, opened: &Opened) -> Result<Option<Source>, Error> {
    let Some(attempt) = opened.book.attempts.iter().find(|attempt| Some(attempt.id) == entry.attempt()) else {
        return Ok(None);
    };
    source_of(course, attempt, &course.grade_of(attempt, opened.problem)?).map(Some)
}

fn cards(course: &Course, opened: &Opened) -> Result<Vec<Card>, Error> {
    let mut cards = Vec::new();
    for (entry, mut comment) in opened.book.comments_on(opened.owner, &opened.attempt.problem) {
        let is_stale = !entry.holds_for(Some(&opened.attempt));
        if is_stale && let Some(old) = code_behind(entry, course, opened)? {
            (comment.file, comment.line) = changes::follow(&old, &opened.source, &comment.file, comment.line);
        }
        let author = opened.book.people.name_of_author(entry.author()).into();
        cards.push(Card { field: entry.field.to_string(), saved: entry.value.clone(), comment, author, is_stale });
    }
    Ok(cards)
}

impl<'a> Work<'a> {
    fn new(server: &Server, course: &Course, opened: &'a Opened, history: &History) -> Result<Self, Error> {
        let problem = &opened.attempt.problem;
        // The history has marks that have been replaced too, so the changes stay in view while they are marked anew.
        let rulings = server.ledger.read(|tables| tables.history_of_rulings(opened.owner))?;
        let is_on_other_code = |entry: &&Entry| {
            let is_marking = matches!(entry.field, Field::Mark(_) | Field::Comment(_));
            is_marking
                && entry.problem == *problem
                && entry.attempt().is_some()
                && !entry.holds_for(Some(&opened.attempt))
        };
        let mut changes = None;
        if let Some(entry) = rulings.iter().find(is_on_other_code)
            && let Some((old, id)) = code_behind(entry, course, opened)?.zip(entry.attempt())
        {
            changes = Some((history.number_of(&id), changes::between(&old, &opened.source)));
        }
        let evidence = Evidence::new(opened);
        Ok(Self {
            opened,
            summary: Summary::new(&server.queue, course, opened),
            listing: Listing::new(course, &opened.source, evidence.suspect_lines(), &[]),
            evidence,
            changes,
            cards: serde_json::json!(cards(course, opened)?).to_string(),
            offered: serde_json::json!(offered(&server.ledger.read(|tables| tables.comments(problem))?)).to_string(),
        })
    }
}

pub(crate) async fn show(
    State(server): State<Arc<Server>>,
    staff: Staff,
    Path((name, id)): Path<(String, PersonId)>,
) -> Page {
    let course = server.fresh_course()?;
    let at = course.column_of(&name).ok_or_else(Refusal::not_found)?;
    let person = &visible_student(&server, &staff, id)?;
    let reader = Visitor::Staff(staff.clone());
    let record = Record::read(&course, id)?;
    let grade = &record.student.grades[at];
    let history = &History::new(&record, &course, at, &reader);
    let opened =
        grade.attempt.map(|attempt| Opened::find(&server, &course, &reader, &attempt.to_string())).transpose()?;
    let people = &record.book.people;
    let owners = opened.iter().flat_map(|opened| &opened.attempt.owners);
    let reply = record.book.rulings.iter().rfind(|entry| entry.field == Field::Reply && entry.problem == name);
    page(&MarkingPage {
        frame: Frame::new(&server, &reader, &format!("{}, {name}", person.name)),
        person,
        teammates: owners.filter(|owner| **owner != id).filter_map(|owner| people.get(*owner)).collect(),
        problem: &name,
        pile: Pile::around(id, &course, &*course.whole_book()?, &name, &staff),
        history,
        // A table of several steps has the reasons in it.
        reason: grade.reason().filter(|_| super::glance::is_in_doubt(grade) && history.view.trace.len() <= 1),
        form: RulingsForm::new(&course, &record, at, &staff),
        replier: people.name_of_author(reply.and_then(Entry::author)),
        work: opened.as_ref().map(|opened| Work::new(&server, &course, opened, history)).transpose()?,
    })
}

#[derive(Deserialize)]
pub(crate) struct Start {
    after: Option<PersonId>,
}

/// Leads to the next student who is unmarked or has asked for a second look. At the start, with none such, it leads to the first.
pub(crate) async fn next_to_mark(
    State(server): State<Arc<Server>>,
    staff: Staff,
    Path(name): Path<String>,
    Query(Start { after }): Query<Start>,
) -> Result<Redirect, Refusal> {
    let course = server.fresh_course()?;
    let at = course.column_of(&name).ok_or_else(Refusal::not_found)?;
    let book = course.whole_book()?;
    let membership = course.membership(&book.people);
    let mut students = course.class(&book, Scope::Everyone).students;
    let start = students.iter().position(|student| Some(student.person) == after);
    let left = start.and_then(|start| students[start].grades[at].attempt);
    students.rotate_left(start.map_or(0, |start| start + 1));
    students.retain(|student| {
        let attempt = student.grades[at].attempt;
        attempt.is_some() && attempt != left && staff.sees(&membership, student.person)
    });
    let needs_marker = |student: &&Student| student.grades[at].is_unmarked() || student.grades[at].wants_second_look();
    let problem = escaped(&name);
    Ok(Redirect::to(&match students.iter().find(needs_marker).or(students.first().filter(|_| after.is_none())) {
        Some(student) => format!("/class/marking/{problem}/{}", student.person),
        None => format!("/class?problem={problem}"),
    }))
}
