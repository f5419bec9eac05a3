//! Whose turn it is. Verdicts come before rejudging, and that before searches. Within each, the student who has waited
//! longest for a turn is next, and no student has two lanes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use judge_classroom::Progress;
use judge_model::{Cancel, Verdict, lock};

use crate::database::{PersonId, Stage};

/// How long a task rests after the machine has failed it.
const REST: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Task {
    /// A student's own input.
    Trial(PersonId),
    Attempt(i64),
}

struct Entry {
    person: PersonId,
    stage: Stage,
    /// Set during a turn.
    running: Option<Cancel>,
    last_turn: u64,
    not_before: Instant,
    failures: usize,
    progress: Option<Progress>,
    /// Those of its tests so far, once it has had a turn.
    verdicts: Option<Vec<Verdict>>,
}

/// A task in a lane's hands. It goes back with [`Queue::end_turn`].
pub(crate) struct Turn {
    pub(crate) task: Task,
    pub(crate) cancel: Cancel,
    pub(crate) progress: Option<Progress>,
    /// How many of its turns have failed.
    pub(crate) failures: usize,
}

#[derive(Default)]
struct State {
    entries: BTreeMap<Task, Entry>,
    last_turns: HashMap<PersonId, u64>,
    turns: u64,
}

pub(crate) struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    lanes: usize,
    cancel: Cancel,
}

impl State {
    fn next(&self) -> Option<Task> {
        let running = self.entries.values().filter(|own| own.running.is_some());
        let (busy, now): (HashSet<(PersonId, u8)>, _) =
            (running.map(|own| (own.person, own.stage as u8)).collect(), Instant::now());
        let is_ready = |own: &Entry| {
            own.running.is_none() && own.not_before <= now && !busy.contains(&(own.person, own.stage as u8))
        };
        let ready = self.entries.iter().filter(|(_, own)| is_ready(own));
        ready.min_by_key(|(_, own)| (own.stage, self.last_turns.get(&own.person), own.last_turn)).map(|(task, _)| *task)
    }
}

impl Queue {
    pub(crate) fn new(lanes: usize, cancel: &Cancel) -> Self {
        Self { state: Mutex::default(), changed: Condvar::new(), lanes, cancel: cancel.clone() }
    }

    /// Adds a task, or makes one that waits more urgent. If no lane is free for it, a search gives way and starts again later.
    pub(crate) fn add(&self, task: Task, person: PersonId, stage: Stage) {
        let mut state = lock(&self.state);
        let new = Entry {
            person,
            stage,
            running: None,
            last_turn: 0,
            not_before: Instant::now(),
            failures: 0,
            progress: None,
            verdicts: None,
        };
        let entry = state.entries.entry(task).or_insert(new);
        entry.stage = entry.stage.min(stage);
        if stage == Stage::Verdict {
            let running = Vec::from_iter(
                state.entries.values().filter(|own| own.running.as_ref().is_some_and(|cancel| !cancel.is_cancelled())),
            );
            let search = running.iter().filter(|own| own.stage == Stage::Search).max_by_key(|own| own.last_turn);
            search
                .filter(|_| running.len() >= self.lanes)
                .and_then(|own| own.running.as_ref())
                .inspect(|cancel| cancel.cancel());
        }
        self.changed.notify_all();
    }

    /// Waits for a task. `None` once the server stops.
    pub(crate) fn start_turn(&self) -> Option<Turn> {
        let mut state = lock(&self.state);
        let task = loop {
            self.cancel.check().ok()?;
            match state.next() {
                Some(task) => break task,
                None => {
                    state = self
                        .changed
                        .wait_timeout(state, Duration::from_millis(200))
                        .unwrap_or_else(PoisonError::into_inner)
                        .0
                }
            }
        };
        let (State { entries, last_turns, turns }, cancel) = (&mut *state, self.cancel.child());
        let entry = entries.get_mut(&task)?;
        *turns += 1;
        last_turns.insert(entry.person, *turns);
        (entry.running, entry.last_turn) = (Some(cancel.clone()), *turns);
        entry.verdicts.get_or_insert_default();
        Some(Turn { task, cancel, progress: entry.progress.take(), failures: entry.failures })
    }

    /// `stage` says what the task needs now. It is asked while nothing can be added, so that no rejudging is missed.
    pub(crate) fn end_turn(&self, turn: Turn, stage: impl FnOnce() -> Stage) {
        let mut state = lock(&self.state);
        match (stage(), state.entries.get_mut(&turn.task)) {
            (Stage::Done, _) | (_, None) => drop(state.entries.remove(&turn.task)),
            (stage, Some(entry)) => {
                if turn.failures > entry.failures {
                    entry.not_before = Instant::now() + REST;
                }
                (entry.stage, entry.running, entry.progress, entry.failures) =
                    (stage, None, turn.progress, turn.failures);
            }
        }
        self.changed.notify_all();
    }

    pub(crate) fn change_verdicts(&self, task: Task, change: impl FnOnce(&mut Vec<Verdict>)) {
        lock(&self.state).entries.get_mut(&task).and_then(|own| own.verdicts.as_mut()).map(change);
    }

    /// Those of a task's tests so far. `None` before its first turn.
    pub(crate) fn verdicts(&self, task: Task) -> Option<Vec<Verdict>> {
        lock(&self.state).entries.get(&task)?.verdicts.clone()
    }

    pub(crate) fn has(&self, task: Task) -> bool {
        lock(&self.state).entries.contains_key(&task)
    }

    /// How many tasks are at a stage.
    pub(crate) fn count(&self, stage: Stage) -> usize {
        lock(&self.state).entries.values().filter(|own| own.stage == stage).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_take_turns_and_searches_come_last() {
        let queue = Queue::new(1, &Cancel::default());
        for (attempt, person, stage) in
            [(1, 3, Stage::Search), (2, 1, Stage::Verdict), (3, 1, Stage::Verdict), (4, 2, Stage::Verdict)]
        {
            queue.add(Task::Attempt(attempt), person, stage);
        }
        let steps = [
            (2, Stage::Verdict),
            (4, Stage::Verdict),
            (3, Stage::Done),
            (4, Stage::Done),
            (2, Stage::Done),
            (1, Stage::Done),
        ];
        for (attempt, stage) in steps {
            let turn = queue.start_turn().unwrap();
            assert_eq!(turn.task, Task::Attempt(attempt));
            queue.end_turn(turn, || stage);
        }
    }

    #[test]
    fn a_search_gives_way_only_when_no_lane_is_free_and_no_student_takes_two() {
        let queue = Queue::new(2, &Cancel::default());
        queue.add(Task::Attempt(1), 1, Stage::Search);
        let search = queue.start_turn().unwrap();
        queue.add(Task::Attempt(2), 2, Stage::Verdict);
        let _verdict = queue.start_turn().unwrap();
        assert!(!search.cancel.is_cancelled());
        queue.add(Task::Attempt(3), 2, Stage::Verdict);
        assert!(search.cancel.is_cancelled());
        queue.end_turn(search, || Stage::Search);
        assert_eq!(queue.start_turn().unwrap().task, Task::Attempt(1));
    }
}
