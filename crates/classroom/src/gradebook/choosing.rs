//! Which of a student's attempts counts, and when it came. A file's own time says when it was saved or copied, and is never used.

use std::cmp::Reverse;

use jiff::Timestamp;
use judge_model::{Grade, Step, StepKind};
use judge_problem::{Arrival, Attempts, Cost, Due, Extension};

use super::bank::Leeway;
use super::ruled::Ruled;
use super::{GIVE_TIME, capping, steps};
use crate::book::Book;
use crate::column::Column;
use crate::field::Field;
use crate::ledger::{Attempt, Entry};
use crate::rulings::Value;

const EXPORT_AGAIN: &str =
    "Make the right one active there and export again, or name this one under `file` in overrides.csv";

pub(super) struct Candidate<'a> {
    pub(super) attempt: &'a Attempt,
    pub(super) arrival: Arrival,
}

impl Candidate<'_> {
    fn serial(&self) -> Option<u64> {
        self.attempt.imported.as_ref()?.serial
    }
}

pub(super) struct Choice<'a> {
    pub(super) attempt: &'a Attempt,
    pub(super) arrival: Arrival,
    pub(super) notes: Vec<String>,
    /// Why another attempt may be the one that should count.
    pub(super) question: Option<String>,
}

/// The student's own deadline on the platform that an attempt came from.
pub(super) fn granted_extension(column: &Column, attempt: &Attempt) -> Option<Due> {
    let time = Timestamp::from_second(attempt.imported.as_ref()?.extension?).ok()?;
    Some(Due::to_the_minute(time, column.policy.late.deadline.as_ref()?.zone()))
}

/// The latest of the teacher's extension and any that a platform gave.
pub(super) fn extension(column: &Column, attempts: &[&Attempt], ruled: &mut Ruled<'_>) -> Extension {
    let granted = attempts.iter().filter_map(|attempt| granted_extension(column, attempt)).max();
    match (ruled.extension(), granted) {
        (Extension::Until(ruling), Some(granted)) => Extension::Until(ruling.max(granted)),
        (_, Some(granted)) => Extension::Until(granted),
        (ruling, None) => ruling,
    }
}

/// The attempt that a ruling on time is about: the last with the code that it was made on.
fn ruled_on<'c, 'a>(candidates: &'c mut [Candidate<'a>], entry: &Entry) -> Option<&'c mut Candidate<'a>> {
    let Some(seen) = &entry.details.looked_at else { return candidates.last_mut() };
    let same = candidates.iter().rposition(|candidate| candidate.attempt.id == seen.attempt);
    let at = same.or_else(|| candidates.iter().rposition(|candidate| seen.covers(candidate.attempt)))?;
    candidates.get_mut(at)
}

/// The attempts that may count, the earliest first.
fn timeline<'a>(
    column: &Column,
    attempts: &[&'a Attempt],
    ruled: &mut Ruled<'_>,
    leeway: &Leeway,
) -> Vec<Candidate<'a>> {
    let candidate = |attempt: &&'a Attempt| {
        let is_marked_late = attempt.imported.as_ref().and_then(|imported| imported.is_marked_late);
        let at_latest = Some(attempt.received);
        let arrival = Arrival {
            time: attempt.time,
            at_latest,
            is_marked_late,
            is_ruled_late: None,
            extension: leeway.extension.clone(),
            late_days: 0,
        };
        Candidate { attempt, arrival }
    };
    let mut candidates: Vec<Candidate<'_>> = attempts.iter().map(candidate).collect();
    if let Some((Value::Text(file), entry)) = ruled.value(&Field::File) {
        if candidates.iter().any(|candidate| candidate.attempt.name == file) {
            candidates.retain(|candidate| candidate.attempt.name == file);
        } else {
            ruled.questions.push(format!("in {}, {file} is none of their programs. Take it out", entry.place()));
        }
    }
    if let Some((Value::Time(Some(time)), entry)) = ruled.value(&Field::Submitted)
        && let Some(candidate) = ruled_on(&mut candidates, entry)
    {
        candidate.arrival.time = Some(time);
    }
    if let Some((Value::Late(is_late), entry)) = ruled.value(&Field::Late)
        && let Some(candidate) = ruled_on(&mut candidates, entry)
    {
        candidate.arrival.is_ruled_late = Some(is_late);
    }
    // Without times or a platform's numbers, what entered the ledger later is later.
    if candidates.iter().all(|candidate| candidate.arrival.time.is_some()) {
        candidates.sort_by_key(|candidate| candidate.arrival.time);
    } else if candidates.iter().all(|candidate| candidate.serial().is_some()) {
        candidates.sort_by_key(Candidate::serial);
    }
    // An attempt without a time came no later than the next, and so is on time if that is.
    for at in (1..candidates.len()).rev() {
        let earlier = &candidates[at - 1].arrival;
        let is_unknown = earlier.time.is_none() && earlier.is_marked_late.is_none();
        if is_unknown && column.policy.late.is_late(&candidates[at].arrival) == Some(false) {
            candidates[at - 1].arrival.is_ruled_late.get_or_insert(false);
        }
    }
    if leeway.late_days > 0 {
        candidates.iter_mut().for_each(|candidate| leeway.apply(&mut candidate.arrival, column));
    }
    candidates
}

/// Whether the last attempt is known to be later than the others. One from a download without times may be older than
/// one that came in another way.
fn is_last_known(candidates: &[Candidate<'_>]) -> bool {
    let Some((last, others)) = candidates.split_last() else { return true };
    let batch = |candidate: &Candidate<'_>| candidate.attempt.imported.as_ref().map(|imported| imported.batch);
    let mut rivals =
        others.iter().filter(|other| batch(other) != batch(last) && other.attempt.code != last.attempt.code);
    rivals.all(|other| match (last.arrival.time, other.arrival.time) {
        (Some(time), Some(other_time)) => time >= other_time,
        _ if let Some((serial, other_serial)) = last.serial().zip(other.serial()) => serial >= other_serial,
        // A later download has the later state of the same file.
        (Some(time), None) => time >= other.attempt.received || other.attempt.name == last.attempt.name,
        (None, Some(_)) => false,
        (None, None) => true,
    })
}

/// One whose points are not settled ranks by the most that it could get, so that it leaves the grade empty unless it is beaten.
fn rank(book: &Book, column: &Column, candidate: &Candidate<'_>) -> (i64, Reverse<usize>) {
    let tests = candidate.attempt.outcome.as_ref().and_then(|outcome| outcome.judged.points);
    let mut steps = steps::checks(book, column, Some(candidate.attempt));
    steps.push(Step { max_points: Some(column.shown.test_points), ..Step::new(StepKind::Tests, "", tests, "") });
    // The rubric is filled in only for the one that counts.
    steps.push(Step::new(StepKind::Rubric, "", Some(column.policy.rubric.iter().map(|(_, most)| most).sum()), ""));
    let mut grade = Grade { steps, ..Grade::default() };
    steps::penalise(&mut grade, &candidate.arrival, column);
    let most: f64 = grade.steps.iter().filter_map(|step| step.points.or(step.max_points)).sum();
    ((most * 100.0).round() as i64, Reverse(grade.steps.iter().filter(|step| step.points.is_none()).count()))
}

/// Which of several candidates counts.
struct Pick {
    at: usize,
    /// What it is among them, unless it is simply the latest.
    why: Option<&'static str>,
    /// What would have to be known to be sure of it.
    unknown: Option<&'static str>,
}

fn by_time(column: &Column, candidates: &[Candidate<'_>]) -> Pick {
    let late = &column.policy.late;
    let last = candidates.len() - 1;
    let at;
    let why;
    let lacks_time;
    if column.policy.counting() == Attempts::LastOnTime
        && let Some(on_time) = candidates.iter().rposition(|candidate| late.is_late(&candidate.arrival) != Some(true))
    {
        at = on_time;
        why = "the last that was on time";
        lacks_time = late.is_late(&candidates[at].arrival).is_none();
    } else {
        let cost = |at: usize| late.cost(&candidates[at].arrival, 1.0);
        at = (0..=last).rfind(|at| !matches!(cost(*at), Some(Cost::Everything(_)))).unwrap_or(last);
        why = "the last before the cut-off";
        lacks_time = late.has_cutoff() && matches!(cost(at), Some(Cost::Unknown(_)));
    }
    let unknown = if lacks_time {
        Some("when it was handed in, and so whether another attempt counts")
    } else if !is_last_known(candidates) {
        Some("which of their attempts is the latest")
    } else {
        None
    };
    Pick { at, why: (at < last).then_some(why), unknown }
}

/// `None` if there is no candidate.
fn pick(book: &Book, column: &Column, candidates: &[Candidate<'_>], ruled: &Ruled<'_>) -> Option<Pick> {
    match (candidates, column.policy.counting()) {
        ([], _) => None,
        ([_], _) => Some(Pick { at: 0, why: None, unknown: None }),
        (_, Attempts::Best) => {
            // Of equals, the one that takes the fewest late days, then the one that has been marked, and else the latest.
            let merit = |at: &usize| {
                let Candidate { attempt, arrival } = &candidates[*at];
                (rank(book, column, &candidates[*at]), Reverse(arrival.late_days), ruled.has_marks_for(attempt))
            };
            Some(Pick { at: (0..candidates.len()).max_by_key(merit)?, why: Some("the best"), unknown: None })
        }
        (_, Attempts::Last | Attempts::LastOnTime) => Some(by_time(column, candidates)),
    }
}

/// What the teacher and the student are told of the choice.
fn notes(column: &Column, candidates: &[Candidate<'_>], pick: &Pick) -> Vec<String> {
    let counted = &candidates[pick.at];
    let imported = counted.attempt.imported.as_ref();
    let mut notes = Vec::from_iter(imported.and_then(|imported| imported.note.clone()));
    let number = candidates.len();
    if number > 1 {
        let are_all_timed = candidates.iter().all(|candidate| candidate.arrival.time.is_some());
        notes.push(match (pick.why, imported.and_then(|imported| imported.ordered_by.as_ref())) {
            (Some(why), _) => format!("of {number} attempts, this is {why}"),
            (None, Some(how)) if !are_all_timed => format!("the latest of {number} attempts counts, going by {how}"),
            (None, _) => format!("the latest of {number} attempts counts"),
        });
        if column.policy.counting() == Attempts::LastOnTime
            && column.policy.late.is_late(&counted.arrival) == Some(true)
        {
            notes.push("no attempt was on time".into());
        }
    }
    if let Some(team) = imported.and_then(|imported| imported.team.as_ref()) {
        notes.push(format!("handed in by {team}"));
    }
    notes
}

/// Why an attempt that the platform lists, and that its download lacks, may count in place of a late one.
fn missing_rival(column: &Column, counted: &Candidate<'_>) -> Option<String> {
    let late = &column.policy.late;
    let first = Timestamp::from_second(*counted.attempt.imported.as_ref()?.also_tried.iter().min()?).ok()?;
    let rival = Arrival { time: Some(first), is_ruled_late: None, late_days: 0, ..counted.arrival.clone() };
    let is_cut_off = |arrival: &Arrival| matches!(late.cost(arrival, 1.0), Some(Cost::Everything(_)));
    let prefers_on_time = column.policy.counting() != Attempts::Last && late.is_late(&rival) == Some(false);
    let may_count = prefers_on_time && late.is_late(&counted.arrival) == Some(true)
        || is_cut_off(&counted.arrival) && !is_cut_off(&rival);
    may_count.then(|| {
        format!(
            "Gradescope lists an attempt of {}, which may count, and the export lacks its files. {EXPORT_AGAIN}",
            late.show(first)
        )
    })
}

/// `None` if nothing was handed in.
pub(super) fn choose<'a>(
    book: &Book,
    column: &Column,
    attempts: &[&'a Attempt],
    ruled: &mut Ruled<'_>,
    leeway: &Leeway,
) -> Option<Choice<'a>> {
    let mut candidates = timeline(column, attempts, ruled, leeway);
    let is_named_by_teacher = matches!(ruled.agreed(&Field::File, |_| true), Ok(Some(_)));
    let cap = column.policy.max_attempts.as_ref().filter(|_| !is_named_by_teacher);
    let capped = cap.map(|cap| capping::apply(cap, &mut candidates)).unwrap_or_default();
    let pick = pick(book, column, &candidates, ruled)?;
    let question =
        match pick.unknown.or(capped.lacks_time.then_some("which of their attempts are within `max_attempts`")) {
            Some(what) => Some(format!("nothing says {what}. {GIVE_TIME}, or name the one that counts under `file`")),
            None if is_named_by_teacher => None,
            None if capped.lacks_files => Some(format!(
                "this attempt is past `max_attempts`, and Gradescope's export lacks the earlier ones. {EXPORT_AGAIN}"
            )),
            None => missing_rival(column, &candidates[pick.at]),
        };
    let mut notes = notes(column, &candidates, &pick);
    if let Some(cap) = cap.filter(|_| capped.dropped > 0) {
        notes.push(format!("{} past the cap of {cap}", judge_model::count(capped.dropped, "more attempt")));
    }
    let Candidate { attempt, arrival } = candidates.swap_remove(pick.at);
    Some(Choice { attempt, arrival, notes, question })
}
