//! From the ledger to a [`Book`]. What costs time to read is kept, and only what has been added since is read again.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jiff::Timestamp;
use judge_model::{CheckOutcome, Error, Verdict, lock};

use super::Course;
use crate::Outcome;
use crate::book::Book;
use crate::ledger::{Attempt, AttemptId, Scope, Tables};

/// The summaries of the outcomes for today's editions, so that each is parsed once and not for every page.
#[derive(Default)]
pub(super) struct Summaries {
    /// The number of the last that was read.
    last: i64,
    /// By edition, and then by program.
    outcomes: HashMap<String, HashMap<String, Arc<Outcome>>>,
    /// The programs that have had a summary since the whole book last took theirs.
    changed: HashSet<String>,
    /// See [`Book::vouched`].
    pub(super) vouched: HashSet<(String, String)>,
    /// See [`Book::solved`].
    solved: HashSet<String>,
}

/// Everyone's book as it was last read, and how far the ledger had got by then.
pub(super) struct WholeBook {
    book: Arc<Book>,
    revision: i64,
    attempt: AttemptId,
    ruling: i64,
}

impl Course {
    fn read_summaries(&self, tables: &Tables<'_>, summaries: &mut Summaries) -> Result<(), Error> {
        let editions: Vec<&str> = self.bases.iter().map(|basis| basis.edition.as_str()).collect();
        for stored in tables.summaries_after(summaries.last, &editions)? {
            summaries.last = stored.id;
            let problems = self.columns.iter().zip(&editions).filter(|(_, edition)| **edition == stored.edition);
            for words in stored.summary.checks.iter().flatten().filter_map(CheckOutcome::vouches_for) {
                summaries.vouched.extend(problems.clone().map(|(column, _)| (column.shown.name.clone(), words.into())));
            }
            if stored.summary.judged.verdict == Verdict::AC {
                summaries.solved.extend(problems.map(|(column, _)| column.shown.name.clone()));
            }
            summaries.changed.insert(stored.program.clone());
            summaries.outcomes.entry(stored.edition).or_default().insert(stored.program, stored.summary.into());
        }
        Ok(())
    }

    fn give_summary(&self, attempt: &mut Attempt, summaries: &Summaries) {
        let edition = self.column_of(&attempt.problem).map(|at| &self.bases[at].edition);
        attempt.outcome = edition.and_then(|edition| summaries.outcomes.get(edition)?.get(&attempt.program)).cloned();
    }

    /// Adds some attempts to a book, and reads anew all else that it has but for its rulings.
    fn complete(&self, tables: &Tables<'_>, book: &mut Book, mut attempts: Vec<Attempt>) -> Result<(), Error> {
        book.now = Timestamp::now();
        book.people = tables.people()?;
        book.extensions = tables.extensions()?;
        book.extended_attempts = tables.extended_attempts()?;
        let mut summaries = lock(&self.summaries);
        self.read_summaries(tables, &mut summaries)?;
        attempts.retain(|attempt| self.column_of(&attempt.problem).is_some());
        attempts.iter_mut().for_each(|attempt| self.give_summary(attempt, &summaries));
        book.attempts.append(&mut attempts);
        book.vouched.clone_from(&summaries.vouched);
        book.solved.clone_from(&summaries.solved);
        Ok(())
    }

    pub(crate) fn book_in(&self, tables: &Tables<'_>, scope: Scope) -> Result<Book, Error> {
        let mut book = Book { rulings: tables.rulings(scope)?, ..Book::default() };
        self.complete(tables, &mut book, tables.attempts(scope)?).map(|()| book)
    }

    /// The facts that some grades rest on. Each attempt has only the summary of its outcome.
    pub fn book(&self, scope: Scope) -> Result<Book, Error> {
        let book = self.ledger.read(|tables| self.book_in(tables, scope))?;
        Ok(Book { troubles: self.troubles(), ..book })
    }

    /// The same as the [book](Self::book) of everyone, for a page that is asked for again and again.
    ///
    /// An attempt changes only with a download, which brings a new revision, or with a change to who someone is.
    pub fn whole_book(&self) -> Result<Arc<Book>, Error> {
        let troubles = self.troubles();
        let mut kept = lock(&self.whole_book);
        self.ledger.read(|tables| {
            let revision = tables.revision()?;
            let (attempt, ruling) = tables.latest_entries()?;
            let mut last = match kept.take() {
                Some(last) if last.revision == revision && !tables.have_people_changed_since(last.ruling)? => last,
                _ => WholeBook { book: Arc::default(), revision, attempt: 0, ruling: 0 },
            };
            let book = Arc::make_mut(&mut last.book);
            book.troubles = troubles;
            if last.ruling != ruling {
                book.rulings = tables.rulings(Scope::Everyone)?;
            }
            self.complete(tables, book, tables.attempts_after(last.attempt)?)?;
            let mut summaries = lock(&self.summaries);
            let changed = std::mem::take(&mut summaries.changed);
            for attempt in book.attempts.iter_mut().filter(|attempt| changed.contains(&attempt.program)) {
                self.give_summary(attempt, &summaries);
            }
            Ok(Arc::clone(&kept.insert(WholeBook { attempt, ruling, ..last }).book))
        })
    }
}
