//! From a book to a class with its grades, and to one attempt with its files.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use judge_model::{Blob, Class, Error, Grade, SourceFiles, Student, Submission, lock, natural_order};
use judge_problem::Attempts;

use super::Course;
use super::directory::names_apart;
use crate::book::Book;
use crate::gradebook::revealing::shown_now;
use crate::gradebook::{check_steps, gradebook, of_attempt};
use crate::ledger::{Attempt, AttemptId, LookedAt, People, Person, PersonId, Scope, Tables};
use crate::rulings::recording::Counted;
use crate::{Outcome, Roster};

impl Course {
    /// For those who are on the roster, their row. One who was merged gives theirs to whoever has none.
    pub(crate) fn rows(&self, people: &People) -> HashMap<PersonId, usize> {
        let mut rows: HashMap<PersonId, usize> = self.enrolled.iter().copied().zip(0..).collect();
        for (row, person) in self.enrolled.iter().enumerate() {
            rows.entry(people.survivor(*person)).or_insert(row);
        }
        rows
    }

    /// Those who are in the gradebook. Someone who has left the roster stays for as long as they have anything to their name.
    pub fn students<'a>(&self, book: &'a Book) -> Vec<&'a Person> {
        let rows = self.rows(&book.people);
        let owners = book.attempts.iter().flat_map(|attempt| attempt.owners.iter().copied());
        let active: HashSet<PersonId> = owners.chain(book.rulings.iter().map(|entry| entry.person)).collect();
        let belongs = |person: &&Person| {
            rows.contains_key(&person.id) || active.contains(&person.id) || person.has_link || person.was_added()
        };
        book.people.iter().filter(|person| person.is_student()).filter(belongs).collect()
    }

    /// Those who are on today's roster, or whom the teacher has added, and who have no link that works.
    pub fn without_links<'a>(&self, people: &'a People) -> Vec<&'a Person> {
        let rows = self.rows(people);
        let belongs = |person: &&Person| rows.contains_key(&person.id) || person.was_added();
        people.iter().filter(|person| person.is_present() && !person.has_link).filter(belongs).collect()
    }

    /// Everyone in the gradebook, in the order of their names, without their grades.
    pub fn roll(&self, book: &Book) -> Vec<Student> {
        let rows = self.rows(&book.people);
        let student = |person: &&Person| {
            let row = rows.get(&person.id).copied();
            let listed = self.roster.as_ref().zip(row).and_then(|(roster, row)| roster.people[row].platform.as_ref());
            let canvas = person.platforms().find(|platform| Some(platform.number()) == person.canvas_number());
            let platform = listed.or(canvas).or_else(|| person.platforms().next()).cloned();
            let id = person.roster_id.clone().or_else(|| Some(platform.as_ref()?.number().into()));
            let stranger = self.roster.is_some() && row.is_none();
            Student { person: person.id, name: person.name.clone(), id, platform, row, stranger, grades: Vec::new() }
        };
        let mut students: Vec<Student> = self.students(book).iter().map(student).collect();
        names_apart(&mut students, &book.people);
        // Each name is put in lower case once, and not for every comparison.
        let mut keyed: Vec<(String, Student)> =
            students.into_iter().map(|student| (student.name.to_lowercase(), student)).collect();
        keyed.sort_by(|(a, _), (b, _)| natural_order(a, b));
        keyed.into_iter().map(|(_, student)| student).collect()
    }

    /// `scope` is that of the book.
    pub fn class(&self, book: &Book, scope: Scope) -> Class {
        let mut students = match scope {
            Scope::Everyone => self.roll(book),
            Scope::One(id) => {
                let student = |person: &Person| Student {
                    person: id,
                    name: person.name.clone(),
                    id: person.roster_id.clone(),
                    platform: None,
                    row: None,
                    stranger: false,
                    grades: Vec::new(),
                };
                Vec::from_iter(book.people.get(id).map(student))
            }
        };
        let people: Vec<&Person> = students.iter().filter_map(|student| book.people.get(student.person)).collect();
        for (student, grades) in students.iter_mut().zip(gradebook(book, &self.columns, &people)) {
            student.grades = grades;
            for judged in student.grades.iter_mut().flat_map(|grade| &mut grade.judged) {
                judged.student = Some(student.name.clone());
            }
        }
        let problems = self.columns.iter().map(|column| shown_now(book, column)).collect();
        Class { problems, students, roster: self.roster.as_ref().map(Roster::columns), ..Class::default() }
    }

    /// Takes from a class all problems but those that the command was given.
    pub fn keep_current(&self, class: &mut Class) {
        class.problems = self.only_current(std::mem::take(&mut class.problems));
        for student in &mut class.students {
            student.grades = self.only_current(std::mem::take(&mut student.grades));
        }
    }

    fn only_current<T>(&self, all: Vec<T>) -> Vec<T> {
        all.into_iter().enumerate().filter(|(at, _)| self.current.contains(at)).map(|(_, item)| item).collect()
    }

    /// The attempt that counts, for each who has one. Under `best`, all that may be known is that it is none after the latest.
    pub(crate) fn counted(&self, book: &Book, scope: Scope) -> Counted {
        let attempts: HashMap<AttemptId, &Attempt> =
            book.attempts.iter().map(|attempt| (attempt.id, attempt)).collect();
        let by_owner = book.attempts_by_owner();
        let mut counted = Counted::new();
        for student in self.class(book, scope).students {
            for (at, grade) in student.grades.iter().enumerate() {
                let Some(attempt) = grade.attempt.map(|id| attempts[&id]) else { continue };
                let mut looked_at = LookedAt::of(attempt);
                if self.columns[at].policy.counting() == Attempts::Best
                    && grade.is_waiting()
                    && let Some(latest) = by_owner[&(student.person, attempt.problem.as_str())].last()
                {
                    looked_at = LookedAt { or_earlier: true, ..LookedAt::of(latest) };
                }
                counted.insert((student.person, at), looked_at);
            }
        }
        counted
    }

    fn fill_in_outcome(&self, tables: &Tables<'_>, attempt: &mut Attempt) -> Result<(), Error> {
        if let Some(at) = self.column_of(&attempt.problem) {
            attempt.outcome = tables.outcome(&attempt.program, &self.bases[at].edition)?.map(Arc::new);
        }
        Ok(())
    }

    /// Gives the attempts that count their whole outcomes, in place of the summaries.
    pub fn fill_in_outcomes(&self, book: &mut Book, scope: Scope) -> Result<(), Error> {
        let counted: HashSet<AttemptId> =
            self.class(book, scope).grades().filter_map(|(.., grade)| grade.attempt).collect();
        self.ledger.read(|tables| {
            for attempt in
                book.attempts.iter_mut().filter(|attempt| counted.contains(&attempt.id) && attempt.outcome.is_some())
            {
                self.fill_in_outcome(tables, attempt)?;
            }
            Ok(())
        })
    }

    /// One attempt, with the whole of its outcome if it has one for today's problem.
    pub fn attempt(&self, id: AttemptId) -> Result<Option<Attempt>, Error> {
        self.ledger.read(|tables| {
            let Some(mut attempt) = tables.attempt(id)? else { return Ok(None) };
            self.fill_in_outcome(tables, &mut attempt)?;
            Ok(Some(attempt))
        })
    }

    /// An attempt's files, as a reader sees them.
    pub(crate) fn submission_of(
        &self,
        tables: &Tables<'_>,
        attempt: &Attempt,
        column: usize,
    ) -> Result<Option<Submission>, Error> {
        let mut submission = of_attempt(attempt, &self.columns[column]).submission;
        let source = match tables.program(&attempt.program)?.listing()? {
            Some(listing) => listing,
            None => {
                let today = tables.outcome(&attempt.program, &self.bases[column].edition)?;
                let outcome = today.map_or_else(|| tables.last_outcome(attempt), |outcome| Ok(Some(outcome)))?;
                let listed = |outcome: Outcome| SourceFiles {
                    language: outcome.judged.language.unwrap_or_default(),
                    files: outcome
                        .files
                        .into_iter()
                        .map(|(name, text)| (name, Blob::from_bytes(text.into_bytes())))
                        .collect(),
                };
                Ok(outcome.map(listed).unwrap_or_default())
            }
        };
        if let Some(submission) = &mut submission {
            submission.source = source;
        }
        Ok(submission)
    }

    /// Gives each grade the files of the attempt that counts, and the student's other programs.
    pub(crate) fn fill_in_sources(&self, class: &mut Class, book: &Book) -> Result<(), Error> {
        let attempts = book.attempts_by_owner();
        self.ledger.read(|tables| {
            for student in &mut class.students {
                for (at, grade) in student.grades.iter_mut().enumerate() {
                    let theirs = attempts.get(&(student.person, &self.columns[at].shown.name)).into_iter().flatten();
                    let (counted, others): (Vec<&Attempt>, Vec<&Attempt>) =
                        theirs.partition(|attempt| Some(attempt.id) == grade.attempt);
                    let mut seen: BTreeSet<&str> = counted.iter().map(|attempt| attempt.code.as_str()).collect();
                    if let Some(attempt) = counted.first() {
                        grade.submission = self.submission_of(tables, attempt, at)?;
                    }
                    for attempt in others.into_iter().filter(|attempt| seen.insert(&attempt.code)) {
                        if let Some(submission) = self.submission_of(tables, attempt, at)? {
                            grade.other_attempts.push((attempt.id, submission));
                        }
                    }
                }
            }
            Ok(())
        })
    }

    /// One attempt with its files, its tests and its checks, before any policy. While it has no outcome for today's problem,
    /// it has the verdict that it last had, if any.
    pub fn grade_of(&self, attempt: &Attempt, problem: usize) -> Result<Grade, Error> {
        let column = &self.columns[problem];
        let mut attempt = attempt.clone();
        self.ledger.read(|tables| {
            let today = tables.outcome(&attempt.program, &self.bases[problem].edition)?;
            let is_stale = today.is_none();
            let mut outcome = today.map_or_else(|| tables.last_outcome(&attempt), |outcome| Ok(Some(outcome)))?;
            // In another suite, a hidden test could pass for a sample, and what was found may since have become one.
            if is_stale {
                outcome = outcome.as_ref().map(Outcome::summary);
            }
            attempt.outcome = outcome.map(Arc::new);
            let book = Book { vouched: lock(&self.summaries).vouched.clone(), ..Book::default() };
            Ok(Grade {
                submission: self.submission_of(tables, &attempt, problem)?,
                steps: if is_stale { Vec::new() } else { check_steps(&book, column, Some(&attempt)) },
                ..of_attempt(&attempt, column)
            })
        })
    }
}
