//! A hand-in to the server: what it would cost, and its way into the ledger.

use jiff::Timestamp;
use judge_model::{ClassProblem, Error, Student};

use super::Course;
use crate::book::Book;
use crate::gradebook::revealing::{shown_now, time_of_revealing};
use crate::gradebook::{AttemptsLeft, Prospect, prospect};
use crate::ledger::{AttemptId, PersonId, Scope, Tables};
use crate::program::Program;

/// What a hand-in would mean for all who would own it.
pub struct Outlook {
    /// The sender first.
    pub members: Vec<(PersonId, Prospect)>,
    /// The sender's latest attempt, with the name of its program.
    latest: Option<(AttemptId, String)>,
}

impl Outlook {
    pub fn own(&self) -> &Prospect {
        &self.members[0].1
    }

    /// A team has as many as its member with the fewest.
    pub fn attempts_left(&self) -> Option<AttemptsLeft> {
        let all = self.members.iter().filter_map(|(_, prospect)| prospect.attempts_left);
        all.min_by_key(|left| (left.number, std::cmp::Reverse(left.next)))
    }

    /// The latest attempt, if it is this very file.
    pub fn repeats(&self, name: &str, content: &[u8]) -> Result<Option<AttemptId>, Error> {
        let program = Program::upload(name, content.into()).hash()?;
        Ok(self.latest.as_ref().filter(|(_, latest)| *latest == program).map(|(id, _)| *id))
    }
}

impl Course {
    /// For one student alone, whose book and grades these are.
    pub fn prospect(&self, book: &Book, student: &Student, at: usize) -> Prospect {
        let team = self.membership(&book.people).team(student.person, at).map(|team| team.members);
        prospect(book, &self.columns, at, student, &team.unwrap_or_default())
    }

    /// `book` is the sender's.
    pub fn outlook(&self, tables: &Tables<'_>, book: &Book, sender: PersonId, at: usize) -> Result<Outlook, Error> {
        let team = self.membership(&book.people).team(sender, at).map_or(vec![sender], |team| team.members);
        let of = |book: &Book, person: PersonId| {
            let student = self.class(book, Scope::One(person)).students.pop()?;
            Some((person, self.prospect(book, &student, at)))
        };
        let mut members = vec![of(book, sender).ok_or_else(|| Error::machine("the ledger lacks the sender".into()))?];
        for member in &team[1..] {
            members.extend(of(&self.book_at(tables, *member, book.now)?, *member));
        }
        // One that the team's new member does not have is no repeat.
        let latest = book.attempts_of(sender, &self.columns[at].shown.name).pop();
        let latest = latest.filter(|attempt| team.iter().all(|member| attempt.owners.contains(member)));
        Ok(Outlook { members, latest: latest.map(|attempt| (attempt.id, attempt.program.clone())) })
    }

    /// One person's book within a transaction, for something that happens at this time.
    pub fn book_at(&self, tables: &Tables<'_>, person: PersonId, now: Timestamp) -> Result<Book, Error> {
        Ok(Book { now, ..self.book_in(tables, Scope::One(person))? })
    }

    pub fn add_upload(
        &self,
        tables: &Tables<'_>,
        outlook: &Outlook,
        at: usize,
        (name, content): (&str, &[u8]),
        time: Timestamp,
    ) -> Result<AttemptId, Error> {
        let owners = Vec::from_iter(outlook.members.iter().map(|(member, _)| *member));
        tables.add_upload(&owners, &self.columns[at].shown.name, name, content, time)
    }

    /// A problem as it stands at the book's time.
    pub fn shown_now(&self, book: &Book, at: usize) -> ClassProblem {
        shown_now(book, &self.columns[at])
    }

    /// When students see all of a problem, as the extensions stand. `None` if they never do, or nobody knows.
    pub fn time_of_revealing(&self, book: &Book, at: usize) -> Option<Timestamp> {
        time_of_revealing(book, &self.columns[at])
    }
}
