//! The steps from a program's tests to its grade: checks, the penalty and the teacher's adjustment.

use judge_model::{CheckOutcome, CodeCheck, Grade, Step, StepKind, Verdict};
use judge_problem::{Amount, Arrival, Cost};

use super::{GIVE_TIME, TEACHER_WILL_LOOK};
use crate::book::Book;
use crate::column::Column;
use crate::ledger::Attempt;

/// One for each of the problem's checks, and none if nothing was handed in.
pub(crate) fn checks(book: &Book, column: &Column, attempt: Option<&Attempt>) -> Vec<Step> {
    let Some(attempt) = attempt else { return Vec::new() };
    let of_check = |(at, (check, most)): (usize, &(CodeCheck, f64))| {
        let step = |points: Option<f64>, detail: &str| Step {
            max_points: Some(*most),
            ..Step::new(StepKind::Check, check.name(), points, detail)
        };
        let open = |why: &str| Step {
            public: TEACHER_WILL_LOOK.into(),
            ..step(None, &format!("it could not be checked: {why}"))
        };
        let Some(outcome) = &attempt.outcome else { return step(None, "") };
        let is_vouched = |words: &str| book.vouched.contains(&(column.shown.name.clone(), words.into()));
        match outcome.checks.get(at).and_then(Option::as_ref) {
            _ if outcome.judged.verdict == Verdict::CE => step(Some(0.0), "it does not compile"),
            Some(check) if let Some(words) = check.may_be_broken().filter(|words| !is_vouched(words)) => {
                open(&format!(
                    "the command refuses every program in the same words, even a blank one, so it may be broken: {words}"
                ))
            }
            Some(CheckOutcome::Passed | CheckOutcome::Linted { complaint: None, .. }) => step(Some(*most), ""),
            Some(CheckOutcome::Linted { complaint: Some(complaint), .. }) => step(Some(0.0), complaint),
            Some(CheckOutcome::Failed { detail, public }) => Step { public: public.clone(), ..step(Some(0.0), detail) },
            Some(CheckOutcome::Unknown(why)) => open(why),
            None if outcome.judged.verdict == Verdict::JE => step(None, ""),
            None => open("the judge failed on it"),
        }
    };
    column.policy.checks.iter().enumerate().map(of_check).collect()
}

/// A penalty never takes more than was earned.
pub(super) fn penalise(grade: &mut Grade, arrival: &Arrival, column: &Column) {
    let full = column.shown.max_points;
    let Some(cost) = column.policy.late.cost(arrival, full) else { return };
    if matches!(cost, Cost::Everything(_)) {
        for step in grade.steps.iter_mut().filter(|step| step.points.is_none()) {
            *step = Step { max_points: step.max_points, ..Step::new(step.kind, &step.name, Some(0.0), "") };
        }
    }
    let earned = grade.earned().unwrap_or(full);
    let step = |taken: Option<f64>, why: &str| Step::new(StepKind::Penalty, "late", taken.map(|taken| -taken), why);
    grade.steps.push(match cost {
        Cost::Points(points, why) => step(Some(points.min(earned)), &why),
        Cost::Everything(why) => step(Some(earned), &why),
        Cost::Unknown(why) if earned == 0.0 => step(Some(0.0), &why),
        Cost::Unknown(why) => {
            Step { detail: format!("{why}. {GIVE_TIME}, or say there whether it is `late`"), ..step(None, &why) }
        }
    });
}

pub(super) fn adjust(grade: &mut Grade, amount: Amount, column: &Column) {
    let full = column.shown.max_points;
    let points = amount.of(full).max(-grade.earned().unwrap_or(full));
    grade.steps.push(Step::new(StepKind::Adjustment, "adjustment", Some(points), &format!("{amount}, by the teacher")));
}
