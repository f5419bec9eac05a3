//! Where a student would stand if they handed in now.

use jiff::Timestamp;
use judge_model::{Step, StepKind, Student, Verdict};
use judge_problem::{Arrival, Attempts, Cost, Extension};

use super::bank::{Leeway, order_of_spending};
use super::capping::{AttemptsLeft, attempts_left};
use super::choosing::extension;
use super::ruled::Ruled;
use crate::book::Book;
use crate::column::Column;
use crate::ledger::PersonId;

pub struct Prospect {
    /// Their own.
    pub deadline: Option<Timestamp>,
    pub is_extended: bool,
    pub cutoff: Option<Timestamp>,
    /// Whether their deadline and its grace are over.
    pub is_overdue: bool,
    /// How many more they can spend on this problem. `None` if it takes none.
    pub late_days: Option<u16>,
    /// How many a hand-in now would take.
    pub days_needed: u16,
    /// The problems that were due later, and would have to give some of those back.
    pub takes_from: Vec<String>,
    /// What it would lose of the problem's points.
    pub cost: Option<Cost>,
    pub has_attempt: bool,
    /// Whether the attempt that counts passes every test.
    pub is_accepted: bool,
    /// Whether the attempt that counts has marks, which would not hold for another.
    pub is_marked: bool,
    /// Whether the policy would have an earlier attempt count in any case.
    pub would_not_count: bool,
    /// `None` without a cap.
    pub attempts_left: Option<AttemptsLeft>,
    extension: Extension,
}

impl Prospect {
    /// Whether their deadline and its grace were over at some other time.
    pub fn is_overdue_at(&self, column: &Column, time: Timestamp) -> bool {
        let arrival = Arrival { time: Some(time), extension: self.extension.clone(), ..Arrival::default() };
        column.policy.late.is_late(&arrival) == Some(true)
    }
}

/// `team` are all who would own the attempt.
pub(crate) fn prospect(book: &Book, columns: &[Column], at: usize, student: &Student, team: &[PersonId]) -> Prospect {
    let Student { person, grades, .. } = student;
    let column = &columns[at];
    let policy = &column.policy;
    let attempts = book.attempts_of(*person, &column.shown.name);
    let mates = book.team_of(*person, &column.shown.name);
    let is_theirs = |owner: &PersonId| team.contains(owner) || mates.contains(owner);
    let entries = book.extensions.iter().filter(|entry| entry.problem == column.shown.name && is_theirs(&entry.person));
    let extension = extension(column, &attempts, &mut Ruled::new(column, entries.collect()));

    let order = order_of_spending(columns);
    let (earlier, rest) = order.split_at(order.iter().position(|other| *other == at).unwrap_or(0));
    let spent_on = |places: &[usize]| places.iter().map(|at| grades[*at].late_days).sum::<u16>();
    let leeway = Leeway { late_days: policy.late.days.available(spent_on(earlier)), extension };
    let mut arrival = Arrival { time: Some(book.now), extension: leeway.extension.clone(), ..Arrival::default() };
    let is_overdue = policy.late.is_late(&arrival) == Some(true);
    leeway.apply(&mut arrival, column);

    let due = policy.late.due(&arrival);
    let cost = policy.late.cost(&arrival, column.shown.max_points);
    let has_one_on_time = grades[at].attempt.is_some() && !grades[at].late;
    let is_outranked = policy.counting() == Attempts::LastOnTime && policy.late.is_late(&arrival) == Some(true);
    let is_cut_off = matches!(cost, Some(Cost::Everything(_)));
    let mut all_days = spent_on(earlier) + arrival.late_days;
    let overdrawn = rest[1..].iter().filter(|later| {
        all_days += grades[**later].late_days;
        grades[**later].late_days > 0 && policy.late.days.bank.is_some_and(|bank| all_days > bank)
    });
    let takes_from = overdrawn.map(|later| columns[*later].shown.name.clone()).collect();
    let is_mark = |step: &Step| matches!(step.kind, StepKind::Rubric | StepKind::Comments) && step.points.is_some();
    let days = policy.late.days;
    let days_left = days.available(spent_on(&order)).min(days.available(0).saturating_sub(grades[at].late_days));
    Prospect {
        deadline: due.map(|due| due.time()),
        is_extended: due != policy.late.deadline.as_ref(),
        cutoff: due.and_then(|due| Some(policy.late.cutoff_after(due)?.ok()?.time())),
        is_overdue,
        late_days: (due.is_some() && days.available(0) > 0).then_some(days_left),
        days_needed: arrival.late_days,
        takes_from,
        is_accepted: grades[at].verdict() == Some(Verdict::AC),
        has_attempt: grades[at].attempt.is_some(),
        is_marked: grades[at].attempt.is_some() && grades[at].steps.iter().any(is_mark),
        would_not_count: is_outranked && has_one_on_time || is_cut_off && grades[at].attempt.is_some(),
        cost,
        attempts_left: policy.max_attempts.as_ref().map(|cap| attempts_left(cap, &attempts, book.now)),
        extension: leeway.extension,
    }
}
