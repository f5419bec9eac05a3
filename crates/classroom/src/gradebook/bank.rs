//! One student's late days, as they are spent on one problem after another.

use judge_model::{Grade, Step, count};
use judge_problem::{Arrival, Extension};

use super::choosing::Choice;
use super::{GIVE_TIME, TEACHER_WILL_LOOK};
use crate::column::Column;

/// The places of the problems, by their deadlines. So no grade depends on work that was due after it.
pub(super) fn order_of_spending(columns: &[Column]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..columns.len());
    order.sort_by_key(|at| columns[*at].policy.late.deadline.as_ref().map(|due| due.time()));
    order
}

#[derive(Default)]
pub(super) struct Bank {
    spent: u16,
    /// How many more may have gone on work whose time is not known.
    in_doubt: u16,
}

/// What a student has, to put off one problem's deadline.
pub(super) struct Leeway {
    pub(super) extension: Extension,
    pub(super) late_days: u16,
}

impl Leeway {
    /// Gives an arrival the late days that it would take.
    pub(super) fn apply(&self, arrival: &mut Arrival, column: &Column) {
        let days = column.policy.late.days_to_spend(arrival, self.late_days, column.shown.max_points);
        arrival.late_days = days.unwrap_or(0);
    }
}

impl Bank {
    pub(super) fn on_offer(&self, column: &Column, extension: Extension) -> Leeway {
        Leeway { extension, late_days: column.policy.late.days.available(self.spent) }
    }

    /// Takes what the attempt that counts needs. Where that is not known, or the days may not be there, its grade is empty.
    pub(super) fn spend(&mut self, grade: &mut Grade, choice: &Choice<'_>, column: &Column) {
        let late = &column.policy.late;
        let available = late.days.available(self.spent);
        let certain = late.days.available(self.spent.saturating_add(self.in_doubt));
        let needed = late.days_to_spend(&choice.arrival, available, column.shown.max_points);
        let ask = |why: &str| Step::question("late days", &format!("{why}. {GIVE_TIME}"), TEACHER_WILL_LOOK);
        let (spent, in_doubt) = match needed {
            Some(days) if days > certain => {
                grade.steps.push(ask("nothing says how many are left, since earlier work has no time"));
                (0, days)
            }
            Some(days) if choice.question.is_none() => (days, 0),
            Some(_) => (0, available),
            None => {
                if late.penalty.is_some() && late.is_late(&choice.arrival) == Some(true) {
                    grade.steps.push(ask("nothing says how many it needs"));
                }
                (0, available)
            }
        };
        if spent > 0 {
            grade.late_days = spent;
            grade.notes.push(format!("it takes {}", count(usize::from(spent), "late day")));
        }
        if late.days.bank.is_some() {
            self.spent += spent;
            self.in_doubt = self.in_doubt.saturating_add(in_doubt);
        }
    }
}
