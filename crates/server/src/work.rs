//! What the lanes do: verdicts, searches and rejudging.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};

use judge_classroom::{Course, Outcome};
use judge_model::{Context, Error, Event, EventKind, Verdict, lock};

use crate::database::{Stage, Stored};
use crate::queue::{Task, Turn};
use crate::records::{BEFORE, Before};
use crate::{Loaded, Server};

/// An attempt whose turns fail this often gets `JE`. It is judged again at the next start, or when the teacher rejudges.
const MOST_FAILURES: usize = 3;

impl Server {
    /// Queues all that is unfinished, and gives each `JE` another try.
    pub(crate) fn resume(&self) -> Result<(), Error> {
        let is_failed =
            |own: &Stored| own.attempt.outcome.as_ref().is_some_and(|outcome| outcome.judged.verdict == Verdict::JE);
        let failed: Vec<i64> =
            self.database.attempts(None)?.into_iter().filter(is_failed).map(|own| own.attempt.id).collect();
        self.database.reopen(&failed, None)?;
        self.queue_unfinished()
    }

    fn queue_unfinished(&self) -> Result<(), Error> {
        let course = self.course();
        for Stored { person, stage, attempt } in self.database.attempts(None)? {
            if stage != Stage::Done && course.place(&attempt.problem).is_some() {
                self.queue.add(Task::Attempt(attempt.id), person, stage);
            }
        }
        Ok(())
    }

    /// Loads the problems again, and judges every attempt on them. Tests that have not changed are not run again.
    pub(crate) fn rejudge(&self) -> Result<(), Error> {
        let (_only, old, (reply, problems)) = (lock(&self.heavy), self.course(), mpsc::channel());
        self.loader.send(reply).map_err(|_| Error::Interrupted)?;
        let new = Loaded::new(&old.classroom, problems.recv().map_err(|_| Error::Interrupted)??)?;
        if let Some(fault) = new.course.assignments.iter().find_map(|own| own.suite.as_ref().err()) {
            return Err(Error::Fault(fault.clone()));
        }
        let storing = lock(&self.storing);
        let attempts =
            self.database.attempts(None)?.into_iter().filter(|own| new.course.place(&own.attempt.problem).is_some());
        let ids: Vec<i64> = attempts.map(|own| own.attempt.id).collect();
        // Grades that are half way through a rejudging are no base to compare with.
        let before = (self.queue.count(Stage::Rejudge) == 0).then(|| Before::now(self, &old)).transpose()?;
        self.database.reopen(&ids, before.map(|before| (BEFORE, serde_json::json!(before))))?;
        *lock(&self.loaded) = new;
        drop(storing);
        self.queue_unfinished()
    }

    /// One lane, until the server stops.
    pub(crate) fn work(self: &Arc<Self>) {
        while let Some(mut turn) = self.queue.start_turn() {
            let (server, task, course) = (Arc::clone(self), turn.task, self.course());
            let log = course.classroom.engine.context.clone();
            let context = Context::new(None, turn.cancel.clone(), move |event: Event| match event.kind {
                EventKind::TestFinished(test) => {
                    server.queue.change_verdicts(task, |verdicts| verdicts.push(test.verdict))
                }
                _ => log.forward(event),
            });
            let perform = AssertUnwindSafe(|| match task {
                Task::Trial(person) => self.run_trial(person, context),
                Task::Attempt(id) => self.judge(id, &course, &mut turn, context),
            });
            let result = catch_unwind(perform).unwrap_or_else(|_| {
                Err(Error::machine("the judge has a bug, described above. Please report it".into()))
            });
            if let Err(error @ (Error::Fault(_) | Error::Usage(_))) = result {
                course.classroom.engine.context.warn(error.to_string());
                turn.failures += 1;
                if let (Task::Attempt(id), MOST_FAILURES..) = (task, turn.failures) {
                    turn.failures = self.give_up(id, &course, &error).map_or(turn.failures, |()| 0);
                }
            }
            let stage = || match task {
                Task::Trial(_) => Stage::Done,
                Task::Attempt(id) => match self.database.attempt(id) {
                    Ok(own) => own
                        .filter(|own| course.place(&own.attempt.problem).is_some())
                        .map_or(Stage::Done, |own| own.stage),
                    Err(_) => Stage::Rejudge,
                },
            };
            self.queue.end_turn(turn, stage);
        }
    }

    /// The attempt with its problem's place, if there is anything to do for it.
    fn unfinished(&self, id: i64, course: &Course) -> Result<Option<(usize, Stored)>, Error> {
        let stored = self.database.attempt(id)?.filter(|own| own.stage != Stage::Done);
        Ok(stored.and_then(|own| Some((course.place(&own.attempt.problem)?, own))))
    }

    fn judge(&self, id: i64, course: &Arc<Course>, turn: &mut Turn, context: Context) -> Result<(), Error> {
        let Some((problem, Stored { stage, attempt, .. })) = self.unfinished(id, course)? else { return Ok(()) };
        let mut progress = match turn.progress.take().filter(|own| Arc::ptr_eq(&own.course, course)) {
            Some(progress) => progress,
            None => course.start(problem, course.read(problem, &attempt.name, &self.database.upload(id)?)?)?,
        };
        if stage == Stage::Search
            && let Some(mut outcome) = self.database.outcome(id)?
        {
            progress.search(&mut outcome, context)?;
            return self.store(id, course, (stage, Stage::Done), &outcome);
        }
        self.queue.change_verdicts(turn.task, |verdicts| *verdicts = progress.verdicts());
        let Some(outcome) = progress.take_turn(context)? else {
            turn.progress = Some(progress);
            return Ok(());
        };
        if outcome.judged.verdict == Verdict::JE {
            course
                .classroom
                .engine
                .context
                .warn(format!("an attempt at `{}` got JE: {}", attempt.problem, outcome.judged.message));
        }
        self.store(
            id,
            course,
            (stage, if course.can_search(problem, &outcome) { Stage::Search } else { Stage::Done }),
            &outcome,
        )
    }

    /// A search that fails takes nothing from the verdict.
    fn give_up(&self, id: i64, course: &Arc<Course>, why: &Error) -> Result<(), Error> {
        let Some((problem, Stored { stage, attempt, .. })) = self.unfinished(id, course)? else { return Ok(()) };
        let kept = self.database.outcome(id)?.filter(|_| stage == Stage::Search);
        self.store(
            id,
            course,
            (stage, Stage::Done),
            &kept.map_or_else(|| course.failure(problem, &attempt.name, why), Ok)?,
        )
    }

    /// If the problems were loaded again meanwhile, the attempt stays as it is, and starts over.
    fn store(&self, id: i64, course: &Arc<Course>, stages: (Stage, Stage), outcome: &Outcome) -> Result<(), Error> {
        let _still = lock(&self.storing);
        if Arc::ptr_eq(&self.course(), course) { self.database.advance(id, stages, outcome) } else { Ok(()) }
    }
}
