//! What students may see of a problem by now.

use jiff::Timestamp;
use judge_model::{ClassProblem, Disclosure};
use judge_problem::{Due, Reveal};

use super::choosing::granted_extension;
use crate::book::Book;
use crate::column::Column;
use crate::ledger::PersonId;
use crate::rulings::{Value, parse};

/// The deadlines of all who have one of their own. `None` if any may be later than is known.
fn extensions(book: &Book, column: &Column) -> Option<Vec<Due>> {
    let problem = &column.shown.name;
    if book.troubles.iter().any(|trouble| trouble.problem.is_none()) {
        return None;
    }
    let is_student = |person: &PersonId| book.people.get(*person).is_some_and(|person| person.is_student());
    let mut all = Vec::new();
    for entry in book.extensions.iter().filter(|entry| entry.problem == *problem && is_student(&entry.person)) {
        if let Value::Due(due) = parse(&entry.field, &entry.value, column).ok()? {
            all.extend(due);
        }
    }
    let granted = book.extended_attempts.iter().filter(|attempt| attempt.problem == *problem);
    let granted = granted.filter(|attempt| attempt.owners.iter().any(is_student));
    all.extend(granted.filter_map(|attempt| granted_extension(column, attempt)));
    Some(all)
}

/// When the last student with an extension can no longer hand in.
fn end_of_extensions(book: &Book, column: &Column) -> Option<Timestamp> {
    let ends = extensions(book, column)?.into_iter().filter_map(|due| column.policy.late.end_of_extension(&due));
    Some(ends.max().unwrap_or(Timestamp::MIN))
}

/// What `reveal` and the late days say, before any extension.
fn planned(column: &Column) -> Option<Timestamp> {
    let Some(Reveal::At(time)) = column.policy.reveal else { return None };
    Some(time).max(column.policy.late.end_of_late_days())
}

/// When all is revealed, as things stand. `None` if it never is, or nobody knows.
pub(crate) fn time_of_revealing(book: &Book, column: &Column) -> Option<Timestamp> {
    Some(planned(column)?.max(end_of_extensions(book, column)?))
}

/// The problem as it stands at the book's time.
pub(crate) fn shown_now(book: &Book, column: &Column) -> ClassProblem {
    let disclosure = match (column.policy.reveal, time_of_revealing(book, column)) {
        (None, _) => Disclosure::Usual,
        (_, Some(time)) if time <= book.now => Disclosure::Revealed,
        _ => {
            let planned = planned(column).filter(|time| *time > book.now);
            Disclosure::Withheld(planned.map(|time| column.policy.late.show(time)))
        }
    };
    ClassProblem { is_unopened: !column.has_opened(book.now), disclosure, ..column.shown.clone() }
}
