//! The terms on which a student would hand in now, in words for them.

use judge_classroom::{AttemptsLeft, Column, Outlook, People, Prospect};
use judge_model::{count, in_points, rounded};
use judge_problem::{Attempts, Cost};

fn late_days(days: u16) -> String {
    count(usize::from(days), "late day")
}

/// What a hand-in would take from one student. It follows "would".
fn loss(prospect: &Prospect) -> Option<String> {
    let days = (prospect.days_needed > 0).then(|| format!("take {} in all", late_days(prospect.days_needed)));
    let points = match &prospect.cost {
        Some(Cost::Points(points, why)) => Some(format!("lose {}: it is {why}", in_points(rounded(*points)))),
        Some(Cost::Everything(why)) => Some(format!("earn nothing: it is {why}")),
        Some(Cost::Unknown(_)) | None => None,
    };
    Some(Vec::from_iter(days.into_iter().chain(points)).join(", and ")).filter(|text| !text.is_empty())
}

/// All that its author should know before they hand in, as sentences. There are none if it costs nothing.
pub(crate) fn costs(column: &Column, outlook: &Outlook, people: &People) -> Vec<String> {
    let own = outlook.own();
    let mut costs = Vec::new();
    match loss(own) {
        Some(loss) => costs.push(format!("Your deadline has passed. A hand-in now would {loss}.")),
        None if own.is_overdue => costs.push("Your deadline has passed. A hand-in now would be marked late.".into()),
        None => {}
    }
    let is_last = outlook.attempts_left().is_some_and(|left| left.number == 1);
    if own.would_not_count {
        costs.push("It would not count, since an earlier attempt does.".into());
    } else if column.policy.counting() == Attempts::Best {
        if own.is_overdue && own.has_attempt {
            costs.push("It would count only if it then has more points than your others.".into());
        }
    } else if own.has_attempt && (own.is_overdue || own.is_accepted || own.is_marked || is_last) {
        let counted = if own.is_accepted { "your accepted one" } else { "the one that counts now" };
        costs.push(format!("A new attempt takes the place of {counted}, even if it has fewer points."));
        if own.is_marked {
            costs.push("It has no grade until it is marked too.".into());
        }
    }
    if !own.takes_from.is_empty() {
        let later = own.takes_from.join(" and ");
        costs.push(format!("It takes back late days from {later}, where you would pay the late penalty instead."));
    }
    for (member, prospect) in &outlook.members[1..] {
        if let Some((person, loss)) = people.get(*member).zip(loss(prospect)) {
            costs.push(format!("For {}, it would {loss}.", person.name));
        }
    }
    if is_last {
        let is_for_now = column.policy.max_attempts.as_ref().is_some_and(|cap| cap.has_period());
        let whose = if outlook.members.len() > 1 { "your team's" } else { "your" };
        costs.push(format!("This is {whose} last attempt{}.", if is_for_now { " for now" } else { "" }));
    }
    costs
}

/// Why nothing more is taken.
pub(crate) fn no_attempts(column: &Column, left: AttemptsLeft) -> String {
    let cap = column.policy.max_attempts.as_ref().map(ToString::to_string).unwrap_or_default();
    let next = left.next.map(|time| format!(" The next can be handed in at {}.", column.policy.late.show(time)));
    format!("No attempt is left: the limit is {cap}.{}", next.unwrap_or_default())
}

/// The few facts that stand under a problem's title. Times in them are in RFC 3339.
pub(crate) fn facts(column: &Column, prospect: &Prospect, left: Option<AttemptsLeft>) -> Vec<String> {
    let show = |time| column.policy.late.show(time);
    let due = if prospect.is_overdue { "was due" } else { "due" };
    let why = if prospect.is_extended { ", with an extension" } else { "" };
    let mut facts = Vec::from_iter(prospect.deadline.map(|time| format!("{due} {}{why}", show(time))));
    facts.extend(prospect.cutoff.map(|time| format!("no points after {}", show(time))));
    facts.extend(prospect.late_days.map(|days| format!("{} left", late_days(days))));
    let cap = column.policy.max_attempts.as_ref();
    facts.extend(left.zip(cap).map(|(left, cap)| format!("{} left, of {cap}", count(left.number, "attempt"))));
    facts
}
