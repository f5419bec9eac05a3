//! What the judging threads do: verdicts, searches and rejudging.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use judge_classroom::{AttemptId, Course, Outcome};
use judge_model::{Context, Error, Event, EventKind, Verdict};

use crate::Server;
use crate::queue::{Stage, Task, Turn};

/// An attempt whose turns fail this often gets `JE`, since the fault is then no passing one. It is judged again at the next
/// start, or when the teacher rejudges.
const MOST_FAILURES: usize = 3;

/// Which attempts are judged again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Again {
    /// Those without an outcome for today's problem, and those on which the judge or a check failed.
    Unsettled,
    All,
}

/// Only students are shown a counterexample at once, so only what they can see is searched.
fn after(course: &Course, problem: usize, outcome: &Outcome) -> Stage {
    if course.current.contains(&problem) && course.can_search(problem, outcome) { Stage::Search } else { Stage::Done }
}

impl Server {
    /// The latest come first, as they are the likeliest to count.
    pub(crate) fn queue_attempts(&self, again: Again) -> Result<(), Error> {
        let course = self.course();
        let book = course.whole_book()?;
        self.ledger.read(|tables| {
            for attempt in book.attempts.iter().rev() {
                let Some(problem) = course.judgeable(attempt) else { continue };
                let stage = match &attempt.outcome {
                    None if attempt.is_upload() && !tables.was_ever_judged(attempt)? => Stage::Verdict,
                    Some(outcome) if again == Again::Unsettled && !outcome.is_open() => {
                        after(&course, problem, outcome)
                    }
                    _ => Stage::Rejudge,
                };
                if stage != Stage::Done {
                    self.queue.add(Task::Attempt(attempt.id), attempt.sender.unwrap_or(attempt.owners[0]), stage);
                }
            }
            Ok(())
        })
    }

    /// One judging thread, until the server stops.
    pub(crate) fn work(self: &Arc<Self>) {
        while let Some(mut turn) = self.queue.start_turn() {
            let course = self.course();
            let task = turn.task;
            let context = self.context_for(&turn, &course);
            let perform = AssertUnwindSafe(|| match task {
                Task::Practice(person) => self.run_practice(person, context).map(|()| Stage::Done),
                Task::Attempt(id) => self.judge(id, &course, &mut turn, &context),
            });
            let bug = |_| Err(Error::machine("the judge has a bug, described above. Please report it".into()));
            let next = match (catch_unwind(perform).unwrap_or_else(bug), task) {
                (Ok(next), _) => next,
                (Err(Error::Interrupted), Task::Attempt(_)) => turn.stage,
                (Err(Error::Interrupted), Task::Practice(_)) => Stage::Done,
                (Err(error), _) => self.after_failure(&course, &mut turn, &error),
            };
            self.queue.end_turn(turn, next);
        }
    }

    /// It notes each test's verdict for the attempt's page.
    fn context_for(self: &Arc<Self>, turn: &Turn, course: &Course) -> Context {
        let server = Arc::clone(self);
        let log = course.engine.context.clone();
        let task = turn.task;
        Context::new(None, turn.cancel.clone(), move |event: Event| match event.kind {
            EventKind::TestFinished(test) => server.queue.change_verdicts(task, |verdicts| verdicts.push(test.verdict)),
            _ => log.forward(event),
        })
    }

    /// Takes one turn, and says what the attempt needs next. An outcome is stored under its problem's edition, so one that is
    /// finished after the problems were replaced does no harm.
    fn judge(&self, id: AttemptId, course: &Arc<Course>, turn: &mut Turn, context: &Context) -> Result<Stage, Error> {
        let Some(attempt) = course.attempt(id)? else { return Ok(Stage::Done) };
        let Some(problem) = course.judgeable(&attempt) else { return Ok(Stage::Done) };
        let service = &*self.service;
        let needs = match &attempt.outcome {
            // Its problem has changed since the search was queued, and a search needs a verdict.
            None if turn.stage == Stage::Search => Stage::Rejudge,
            None => turn.stage,
            // A new attempt has an outcome if the same program was handed in before.
            Some(outcome) if turn.stage == Stage::Search || (turn.stage == Stage::Verdict && !outcome.is_open()) => {
                after(course, problem, outcome)
            }
            Some(_) => turn.stage,
        };
        if needs != turn.stage {
            return Ok(needs);
        }
        let name = attempt.problem.clone();
        let mut progress = match turn.progress.take().filter(|progress| Arc::ptr_eq(&progress.course, course)) {
            Some(progress) => progress,
            None => course.start(attempt, problem, service)?,
        };
        if turn.stage == Stage::Search {
            return progress.search(service, context).map(|()| Stage::Done);
        }
        self.queue.change_verdicts(turn.task, |verdicts| *verdicts = progress.verdicts());
        let Some(outcome) = progress.take_turn(service, context)? else {
            turn.progress = Some(progress);
            return Ok(turn.stage);
        };
        if outcome.judged.verdict == Verdict::JE {
            self.warn(format!("an attempt at `{name}` got JE: {}", outcome.judged.message));
        }
        Ok(after(course, problem, &outcome))
    }

    /// A search that fails takes nothing from the verdict.
    fn after_failure(&self, course: &Course, turn: &mut Turn, why: &Error) -> Stage {
        self.warn(why.to_string());
        turn.failures += 1;
        let Task::Attempt(id) = turn.task else { return Stage::Done };
        let give_up = || {
            let Some(attempt) = course.attempt(id)? else { return Ok(()) };
            if turn.stage == Stage::Search {
                return Ok(());
            }
            course.judgeable(&attempt).map_or(Ok(()), |problem| course.give_up(&attempt, problem, &*self.service, why))
        };
        if turn.failures >= MOST_FAILURES && give_up().is_ok() { Stage::Done } else { turn.stage }
    }
}
