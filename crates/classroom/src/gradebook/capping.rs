//! The cap on attempts. One that the judge has failed on takes none of it.

use jiff::Timestamp;
use judge_model::Verdict;
use judge_problem::AttemptCap;

use super::choosing::Candidate;
use crate::ledger::Attempt;

/// How far a student is from the cap, at one moment.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct AttemptsLeft {
    pub number: usize,
    /// If there are none, when there is one again.
    pub next: Option<Timestamp>,
}

fn is_failed_by_judge(attempt: &Attempt) -> bool {
    attempt.outcome.as_ref().is_some_and(|outcome| outcome.judged.verdict == Verdict::JE)
}

pub(super) fn attempts_left(cap: &AttemptCap, attempts: &[&Attempt], now: Timestamp) -> AttemptsLeft {
    let used = attempts.iter().filter(|attempt| !is_failed_by_judge(attempt));
    let mut times = Vec::from_iter(used.map(|attempt| attempt.time.unwrap_or(attempt.received)));
    times.retain(|time| cap.weighs(*time, now));
    times.sort_unstable();
    let next = times.len().checked_sub(cap.most).and_then(|at| cap.end_of(times[at]));
    AttemptsLeft { number: cap.most.saturating_sub(times.len()), next }
}

/// What came of applying the cap.
#[derive(Default)]
pub(super) struct Capped {
    /// How many attempts were passed over.
    pub(super) dropped: usize,
    /// Whether the attempts within the cap include one that the platform lists, and its download lacks.
    pub(super) lacks_files: bool,
    pub(super) lacks_time: bool,
}

/// Passes over a download's attempts that are past the cap. The server has refused its own, so those that it took all stay.
pub(super) fn apply(cap: &AttemptCap, candidates: &mut Vec<Candidate<'_>>) -> Capped {
    let mut capped = Capped::default();
    let imported = candidates.iter().filter_map(|candidate| candidate.attempt.imported.as_ref());
    let mut absent = Vec::from_iter(imported.flat_map(|imported| imported.also_tried.iter().copied()));
    absent.retain(|second| {
        candidates.iter().all(|known| known.arrival.time.map(|time| time.as_second()) != Some(*second))
    });
    absent.sort_unstable();
    absent.dedup();
    if cap.has_period() && candidates.iter().any(|candidate| candidate.arrival.time.is_none()) {
        capped.lacks_time = candidates.len() + absent.len() > cap.most;
        return capped;
    }
    let mut absent = absent.into_iter().filter_map(|second| Timestamp::from_second(second).ok()).peekable();
    let mut taken: Vec<Timestamp> = Vec::new();
    let has_room = |taken: &[Timestamp], now| taken.iter().filter(|time| cap.weighs(**time, now)).count() < cap.most;
    let mut is_last_absent = false;
    let mut is_within = Vec::new();
    for Candidate { attempt, arrival } in candidates.iter() {
        let time = arrival.time.unwrap_or(attempt.received);
        while let Some(earlier) = absent.next_if(|earlier| *earlier < time) {
            if has_room(&taken, earlier) {
                taken.push(earlier);
                is_last_absent = true;
            }
        }
        let stays = attempt.is_upload() || has_room(&taken, time);
        if stays && !is_failed_by_judge(attempt) {
            taken.push(time);
        }
        is_last_absent &= !stays;
        is_within.push(stays);
    }
    capped.lacks_files = is_last_absent;
    if !is_last_absent {
        capped.dropped = is_within.iter().filter(|stays| !**stays).count();
        let mut is_within = is_within.into_iter();
        candidates.retain(|_| is_within.next().unwrap_or(true));
    }
    capped
}
