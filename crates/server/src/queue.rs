//! Whose turn it is. Verdicts come before rejudging, and that before searches. Within each, the student who has waited
//! longest for a turn is next, and takes one judging thread at most.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use judge_classroom::{AttemptId, PersonId, Progress};
use judge_model::{Cancel, Verdict, lock};

/// How long a task rests after the machine has failed it, so that a passing fault does not use up its tries at once.
const REST: Duration = Duration::from_secs(3);

/// Nothing wakes a waiting thread when a rest ends or the server stops, so it looks this often.
const TICK: Duration = Duration::from_millis(200);

/// What a task still needs, the most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Verdict,
    Rejudge,
    Search,
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Task {
    /// A student's own input.
    Practice(PersonId),
    Attempt(AttemptId),
}

/// Each student has a line of tasks for each stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Line {
    stage: Stage,
    person: PersonId,
}

struct Entry {
    person: PersonId,
    stage: Stage,
    /// Its place in its line.
    ticket: u64,
    /// What it was added for during a turn, which may be on problems that have been replaced since.
    again: Stage,
    not_before: Instant,
    failures: usize,
    progress: Option<Progress>,
    /// Those of its tests so far, once it has had a turn.
    verdicts: Option<Vec<Verdict>>,
}

/// A task in a judging thread's hands. It goes back with [`Queue::end_turn`].
pub(crate) struct Turn {
    pub(crate) task: Task,
    pub(crate) stage: Stage,
    pub(crate) cancel: Cancel,
    pub(crate) progress: Option<Progress>,
    /// How many of its turns have failed.
    pub(crate) failures: usize,
}

struct Running {
    task: Task,
    cancel: Cancel,
}

/// Each entry's task is either in `waiting` or in `running`.
#[derive(Default)]
struct State {
    entries: HashMap<Task, Entry>,
    /// By ticket. No line here is empty.
    waiting: BTreeMap<Line, BTreeMap<u64, Task>>,
    running: BTreeMap<Line, Running>,
    last_turns: HashMap<PersonId, u64>,
    /// Counts tickets and turns.
    clock: u64,
}

pub(crate) struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    judging_threads: usize,
    cancel: Cancel,
}

impl Entry {
    fn line(&self) -> Line {
        Line { stage: self.stage, person: self.person }
    }
}

impl State {
    /// Only the first of each line is looked at, so a turn costs the same however many attempts wait.
    fn next(&self) -> Option<Task> {
        let now = Instant::now();
        let free_lines = self.waiting.iter().filter(|(line, _)| !self.running.contains_key(line));
        let firsts = free_lines.filter_map(|(_, tasks)| tasks.values().next().copied());
        firsts.filter(|task| self.entries[task].not_before <= now).min_by_key(|task| {
            let entry = &self.entries[task];
            (entry.stage, self.last_turns.get(&entry.person), entry.ticket)
        })
    }

    fn join_line(&mut self, task: Task, mut entry: Entry) {
        self.clock += 1;
        entry.ticket = self.clock;
        self.waiting.entry(entry.line()).or_default().insert(entry.ticket, task);
        self.entries.insert(task, entry);
    }

    /// `None` unless the task is waiting.
    fn leave_line(&mut self, task: Task) -> Option<Entry> {
        let entry = self.entries.get(&task)?;
        let tasks = self.waiting.get_mut(&entry.line())?;
        tasks.remove(&entry.ticket)?;
        if tasks.is_empty() {
            self.waiting.remove(&entry.line());
        }
        self.entries.remove(&task)
    }

    /// If no thread is free, the latest search gives way, and starts again later.
    fn make_room(&self, judging_threads: usize) {
        let busy = Vec::from_iter(self.running.iter().filter(|(_, running)| !running.cancel.is_cancelled()));
        if busy.len() < judging_threads {
            return;
        }
        let searches = busy.iter().filter(|(line, _)| line.stage == Stage::Search);
        if let Some((_, latest)) = searches.max_by_key(|(line, _)| self.last_turns.get(&line.person)) {
            latest.cancel.cancel();
        }
    }
}

impl Queue {
    pub(crate) fn new(judging_threads: usize, cancel: &Cancel) -> Self {
        Self { state: Mutex::default(), changed: Condvar::new(), judging_threads, cancel: cancel.clone() }
    }

    /// Adds a task, or makes one that is here more urgent.
    pub(crate) fn add(&self, task: Task, person: PersonId, stage: Stage) {
        let mut state = lock(&self.state);
        if let Some(entry) = state.leave_line(task) {
            state.join_line(task, Entry { person, stage: stage.min(entry.stage), ..entry });
        } else if let Some(running) = state.entries.get_mut(&task) {
            running.again = running.again.min(stage);
        } else {
            let not_before = Instant::now();
            let entry = Entry {
                person,
                stage,
                ticket: 0,
                again: Stage::Done,
                not_before,
                failures: 0,
                progress: None,
                verdicts: None,
            };
            state.join_line(task, entry);
        }
        if stage == Stage::Verdict {
            state.make_room(self.judging_threads);
        }
        self.changed.notify_all();
    }

    /// Waits for a task. `None` once the server stops.
    pub(crate) fn start_turn(&self) -> Option<Turn> {
        let mut state = lock(&self.state);
        let task = loop {
            self.cancel.check().ok()?;
            if let Some(task) = state.next() {
                break task;
            }
            let woken = self.changed.wait_timeout(state, TICK);
            state = woken.unwrap_or_else(PoisonError::into_inner).0;
        };
        let mut entry = state.leave_line(task)?;
        let cancel = self.cancel.child();
        state.clock += 1;
        let now = state.clock;
        state.last_turns.insert(entry.person, now);
        state.running.insert(entry.line(), Running { task, cancel: cancel.clone() });
        entry.verdicts.get_or_insert_default();
        let turn = Turn { task, stage: entry.stage, cancel, progress: entry.progress.take(), failures: entry.failures };
        state.entries.insert(task, entry);
        Some(turn)
    }

    /// `next` is what the task needs now.
    pub(crate) fn end_turn(&self, turn: Turn, next: Stage) {
        let mut state = lock(&self.state);
        let Some(mut entry) = state.entries.remove(&turn.task) else { return };
        state.running.remove(&entry.line());
        if turn.failures > entry.failures {
            entry.not_before = Instant::now() + REST;
        }
        let stage = next.min(entry.again);
        if stage != Stage::Done {
            let Turn { task, progress, failures, .. } = turn;
            state.join_line(task, Entry { stage, again: Stage::Done, progress, failures, ..entry });
        }
        self.changed.notify_all();
    }

    pub(crate) fn change_verdicts(&self, task: Task, change: impl FnOnce(&mut Vec<Verdict>)) {
        if let Some(verdicts) = lock(&self.state).entries.get_mut(&task).and_then(|entry| entry.verdicts.as_mut()) {
            change(verdicts);
        }
    }

    /// Those of a task's tests so far. `None` before its first turn.
    pub(crate) fn verdicts(&self, task: Task) -> Option<Vec<Verdict>> {
        lock(&self.state).entries.get(&task)?.verdicts.clone()
    }

    pub(crate) fn stage(&self, task: Task) -> Stage {
        lock(&self.state).entries.get(&task).map_or(Stage::Done, |entry| entry.stage.min(entry.again))
    }

    /// How many tasks are at a stage.
    pub(crate) fn count(&self, stage: Stage) -> usize {
        let state = lock(&self.state);
        let waiting =
            state.waiting.range(Line { stage, person: PersonId::MIN }..=Line { stage, person: PersonId::MAX });
        let running = state.running.values().map(|running| &state.entries[&running.task]);
        waiting.map(|(_, tasks)| tasks.len()).sum::<usize>()
            + running.filter(|entry| entry.stage.min(entry.again) == stage).count()
    }

    /// How many of someone's attempts have yet to get their first verdict.
    pub(crate) fn unjudged(&self, person: PersonId) -> usize {
        let state = lock(&self.state);
        let line = Line { stage: Stage::Verdict, person };
        let waiting = state.waiting.get(&line).into_iter().flat_map(BTreeMap::values);
        let running = state.running.get(&line).map(|running| &running.task);
        waiting.chain(running).filter(|task| matches!(task, Task::Attempt(_))).count()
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
            queue.end_turn(turn, stage);
        }
    }

    #[test]
    fn a_search_gives_way_only_when_no_thread_is_free_and_no_student_takes_two() {
        let queue = Queue::new(2, &Cancel::default());
        queue.add(Task::Attempt(1), 1, Stage::Search);
        let search = queue.start_turn().unwrap();
        queue.add(Task::Attempt(2), 2, Stage::Verdict);
        let _verdict = queue.start_turn().unwrap();
        assert!(!search.cancel.is_cancelled());
        queue.add(Task::Attempt(3), 2, Stage::Verdict);
        assert!(search.cancel.is_cancelled());
        queue.end_turn(search, Stage::Search);
        assert_eq!(queue.start_turn().unwrap().task, Task::Attempt(1));
    }

    #[test]
    fn a_task_that_is_added_during_its_turn_gets_another() {
        let queue = Queue::new(1, &Cancel::default());
        queue.add(Task::Attempt(1), 1, Stage::Search);
        let turn = queue.start_turn().unwrap();
        queue.add(Task::Attempt(1), 1, Stage::Rejudge);
        assert_eq!(queue.count(Stage::Rejudge), 1);
        queue.end_turn(turn, Stage::Done);
        let turn = queue.start_turn().unwrap();
        assert_eq!(turn.stage, Stage::Rejudge);
        queue.end_turn(turn, Stage::Done);
        assert_eq!(queue.stage(Task::Attempt(1)), Stage::Done);
    }

    #[test]
    fn a_students_attempts_wait_in_one_line_of_which_only_the_first_is_looked_at() {
        let queue = Queue::new(1, &Cancel::default());
        for stage in [Stage::Search, Stage::Rejudge] {
            for attempt in 1..=1000 {
                queue.add(Task::Attempt(attempt), 1 + attempt % 2, stage);
            }
        }
        assert_eq!(
            Vec::from_iter(lock(&queue.state).waiting.keys().copied()),
            [1, 2].map(|person| Line { stage: Stage::Rejudge, person })
        );
        for attempt in 1..=1000 {
            let turn = queue.start_turn().unwrap();
            assert_eq!(turn.task, Task::Attempt(attempt));
            queue.end_turn(turn, Stage::Done);
        }
        assert!(lock(&queue.state).waiting.is_empty());
    }
}
