//! When a zero for missing work would be a guess: some other work may be this student's, or the problem was never set.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use judge_model::{Step, some_of};

use super::TEACHER_WILL_LOOK;
use crate::book::Book;
use crate::column::{Column, Doubt};
use crate::ledger::{Enrolment, Person, PersonId};
use crate::spelling::are_alike;

/// What downloads have had of one person.
#[derive(Default)]
struct Presence<'a> {
    problems: BTreeSet<&'a str>,
    batches: BTreeSet<i64>,
}

pub(super) struct Doubts<'a> {
    book: &'a Book,
    presences: BTreeMap<PersonId, Presence<'a>>,
    /// For each problem, those with work whom no roster has placed.
    unplaced: BTreeMap<&'a str, BTreeSet<PersonId>>,
    /// For each problem, the names on work that may be a team's.
    shared: BTreeMap<&'a str, BTreeSet<&'a str>>,
}

/// Only Canvas's numbers prove that two are not the same.
fn may_be_same(a: &Person, b: &Person) -> bool {
    a.canvas_number().zip(b.canvas_number()).is_none_or(|(a, b)| a == b)
}

impl<'a> Doubts<'a> {
    pub(super) fn new(book: &'a Book) -> Self {
        let mut doubts = Self { book, presences: BTreeMap::new(), unplaced: BTreeMap::new(), shared: BTreeMap::new() };
        for attempt in &book.attempts {
            let Some(imported) = &attempt.imported else { continue };
            if let Some(label) = &imported.may_be_shared {
                doubts.shared.entry(&attempt.problem).or_default().insert(label);
            }
            let owners = attempt.owners.iter().filter_map(|owner| book.people.get(*owner));
            for owner in owners.filter(|owner| owner.enrolment == Enrolment::Unplaced) {
                doubts.unplaced.entry(&attempt.problem).or_default().insert(owner.id);
                let presence = doubts.presences.entry(owner.id).or_default();
                presence.problems.insert(&attempt.problem);
                presence.batches.insert(imported.batch);
            }
        }
        doubts
    }

    /// Without a roster, two who never appear together may be one person under two names: if the names are alike, or come
    /// from different platforms.
    fn may_be_one(&self, a: &Person, b: &Person) -> bool {
        let Some((first, second)) = self.presences.get(&a.id).zip(self.presences.get(&b.id)) else { return false };
        let platform = |person: &Person| person.platforms().next().map(discriminant);
        first.batches.is_disjoint(&second.batches)
            && first.problems.is_disjoint(&second.problems)
            && (platform(a) != platform(b) || are_alike(&a.name, &b.name))
    }

    /// A name says little about who is behind it: it may be a nickname, in another script, or garbled.
    pub(super) fn about_missing_work(&self, person: &Person, column: &Column) -> Option<Step> {
        let problem = column.shown.name.as_str();
        if let Some(Doubt::Unconfirmed) = column.doubt {
            let why = format!(
                "few students have a program for it. If it was set, name it with -p. If not, run `judge course drop {problem}`"
            );
            return Some(Step::question("problem", &why, TEACHER_WILL_LOOK));
        }
        let is_enrolled = person.enrolment == Enrolment::Enrolled;
        let others = self.unplaced.get(problem).into_iter().flatten().filter_map(|other| self.book.people.get(*other));
        let others =
            others.filter(|other| (is_enrolled || self.may_be_one(person, other)) && may_be_same(person, other));
        let mut labels: Vec<String> = others.map(|other| format!("`{}`", other.name)).collect();
        if is_enrolled && let Some(shared) = self.shared.get(problem) {
            labels.extend(shared.iter().map(|label| format!("`{label}`")));
        }
        if labels.is_empty() {
            return None;
        }
        let remedy = "Say whose it is in the roster, or with `judge course merge`";
        let why = format!("the work of {} may be theirs. {remedy}", some_of(&labels, 3));
        Some(Step::question("owner", &why, "some work has yet to be matched to its student"))
    }
}
