//! An attempt's tests as they finish, and then its feedback. The attempt's page and the marking screen both have them.

use askama::Template;
use judge_classroom::Course;
use judge_model::Verdict;
use judge_report::failure::{Diagnosis, Failure};

use super::failure::FailureView;
use super::opened::Opened;
use crate::queue::{Queue, Stage, Task};

/// Tests seem to finish one by one.
const QUICKEST_REFRESH_MS: usize = 500;
/// All the pages that wait then ask about 25 times a second between them.
const REFRESH_MS_PER_WAITING: usize = 40;
/// A page that stood still for longer would be reloaded by hand.
const SLOWEST_REFRESH_MS: usize = 10_000;

/// One test in the row of all.
struct Square {
    label: String,
    /// `None` until it has run.
    verdict: Option<Verdict>,
}

/// The verdict, and the row of tests.
#[derive(Template)]
#[template(path = "verdict.html")]
pub(super) struct Summary<'a> {
    opened: &'a Opened,
    squares: Vec<Square>,
    /// What goes on, unless all is done.
    pub(super) activity: Option<&'static str>,
    pub(super) refresh_ms: usize,
}

/// What it fails, and what may be why.
#[derive(Template)]
#[template(path = "evidence.html")]
pub(super) struct Evidence<'a> {
    opened: &'a Opened,
    /// Its counterexample has moved to `found`.
    diagnosis: Diagnosis,
    found: Option<FailureView>,
    failed: Vec<FailureView>,
}

impl<'a> Summary<'a> {
    pub(super) fn new(queue: &Queue, course: &Course, opened: &'a Opened) -> Self {
        let so_far = queue.verdicts(Task::Attempt(opened.id));
        let so_far = so_far.as_deref();
        Self {
            opened,
            squares: squares(opened, course.assignments[opened.problem].tests().len(), so_far.unwrap_or_default()),
            activity: activity(opened.stage, so_far),
            refresh_ms: refresh_ms(queue, opened.stage, so_far),
        }
    }

    fn passed(&self) -> usize {
        self.squares.iter().filter(|square| square.verdict == Some(Verdict::AC)).count()
    }
}

impl<'a> Evidence<'a> {
    pub(super) fn new(opened: &'a Opened) -> Self {
        let submission = opened.view.submission.as_ref();
        let samples = submission.iter().flat_map(|submission| &submission.samples);
        let failed =
            samples.filter(|test| test.verdict != Verdict::AC).map(|test| Failure::in_brief(test).into()).collect();
        let mut diagnosis = submission.map(Diagnosis::for_student).unwrap_or_default();
        Self { opened, found: diagnosis.counterexample.take().map(FailureView::from), diagnosis, failed }
    }

    pub(super) fn suspect_lines(&self) -> Vec<usize> {
        self.diagnosis.suspects.iter().flat_map(|suspects| &suspects.lines).map(|suspect| suspect.line).collect()
    }

    fn heading_of_failed(&self) -> &'static str {
        let are_samples =
            self.opened.view.submission.as_ref().is_some_and(|view| !view.shows_all_tests && !view.has_unit_tests);
        if are_samples { "Samples that it fails" } else { "Tests that it fails" }
    }
}

/// The more attempts wait, the less often their pages ask, so that a rush does not take the machine from the judging.
fn refresh_ms_while_waiting(waiting: usize) -> usize {
    (QUICKEST_REFRESH_MS + REFRESH_MS_PER_WAITING * waiting).min(SLOWEST_REFRESH_MS)
}

/// `so_far` has the verdicts of its tests, once it has had a turn.
fn refresh_ms(queue: &Queue, stage: Stage, so_far: Option<&[Verdict]>) -> usize {
    if stage == Stage::Verdict && so_far.is_some() {
        return QUICKEST_REFRESH_MS;
    }
    refresh_ms_while_waiting(queue.count(Stage::Verdict) + queue.count(Stage::Search))
}

fn activity(stage: Stage, so_far: Option<&[Verdict]>) -> Option<&'static str> {
    match (stage, so_far) {
        (Stage::Verdict, None) => Some("Handed in. It waits for its turn."),
        (Stage::Verdict, Some([])) => Some("Building it."),
        (Stage::Verdict, _) => Some("Running the tests."),
        (Stage::Rejudge, _) => Some("It is being judged again."),
        (Stage::Search, _) => Some("Looking for the smallest input that it fails."),
        (Stage::Done, _) => None,
    }
}

fn squares(opened: &Opened, tests: usize, so_far: &[Verdict]) -> Vec<Square> {
    let Some(submission) = &opened.view.submission else {
        let square = |at: usize| Square { label: format!("test {}", at + 1), verdict: so_far.get(at).copied() };
        return (0..tests).map(square).collect();
    };
    let mut squares = Vec::new();
    for sample in &submission.samples {
        squares.push(Square { label: sample.name.clone(), verdict: Some(sample.verdict) });
    }
    for (verdict, number) in submission.hidden.iter().zip(1..) {
        squares.push(Square { label: format!("hidden test {number}"), verdict: Some(*verdict) });
    }
    squares
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pages_of_a_waiting_class_ask_at_a_bounded_rate() {
        assert!((1..=300).all(|waiting| waiting * 1000 / refresh_ms_while_waiting(waiting) <= 30));
        let queue = Queue::new(1, &judge_model::Cancel::default());
        for student in 1..=300 {
            queue.add(Task::Attempt(student), student, Stage::Verdict);
        }
        assert_eq!(refresh_ms(&queue, Stage::Verdict, Some(&[])), 500);
        assert_eq!(refresh_ms(&queue, Stage::Verdict, None), 10_000);
    }
}
