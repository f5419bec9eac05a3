//! The service on this machine.
//!
//! Each running job has threads of its own, out of the number that `-j` allows. In a shared pool, a thread that waits for
//! a test would start another whole job meanwhile, and a search that is timed would lose its time to that.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, Weak};

use judge_engine::{Engine, Language};
use judge_model::{Context, Error, Event, EventKind, JobId, JobResult, lock};

use crate::runner::JobRunner;
use crate::{Assignment, Job, Machine, Service};

/// The stack of a job's threads. A built-in reference runs on them, and may recurse deeply.
const STACK: usize = 16 << 20;

pub struct LocalService(Arc<Shared>);

struct Shared {
    engine: Engine,
    machine: [Machine; 1],
    /// The most threads that one job gets.
    widest: usize,
    queue: Mutex<Queue>,
    /// One for each assignment that a client still holds.
    runners: Mutex<Vec<(Weak<Assignment>, Arc<JobRunner>)>>,
}

struct Queue {
    waiting: VecDeque<(Job, Sender<Event>)>,
    free_threads: usize,
}

fn end(job: JobId, events: &Sender<Event>, result: Result<JobResult, Error>) {
    // A client that has stopped listening loses nothing that it wants.
    let _ = events.send(Event { job: Some(job), kind: EventKind::JobEnded(result.map(Box::new)) });
}

impl LocalService {
    /// With as many threads as `-j` allows, of which one job may have all. Its [`Machine`] lists the toolchains of `languages`.
    pub fn new(engine: &Engine, languages: &[Arc<Language>]) -> Result<Self, Error> {
        let threads = rayon::current_num_threads();
        Ok(Self::with_threads(engine, Machine::here(engine, languages)?, threads, threads))
    }

    /// A client whose jobs come one by one keeps `widest` low, so that the first leaves threads for the next.
    pub fn with_threads(engine: &Engine, machine: Machine, threads: usize, widest: usize) -> Self {
        let queue = Mutex::new(Queue { waiting: VecDeque::new(), free_threads: threads });
        Self(Arc::new(Shared { engine: engine.clone(), machine: [machine], widest, queue, runners: Mutex::default() }))
    }
}

impl Service for LocalService {
    fn machines(&self) -> &[Machine] {
        &self.0.machine
    }

    fn submit(&self, jobs: Vec<Job>, events: &Sender<Event>) {
        lock(&self.0.queue).waiting.extend(jobs.into_iter().map(|job| (job, events.clone())));
        self.0.start_jobs();
    }
}

impl Shared {
    /// Shares the free threads among the jobs that wait.
    fn start_jobs(self: &Arc<Self>) {
        let mut queue = lock(&self.queue);
        while queue.free_threads > 0
            && let Some((job, events)) = queue.waiting.pop_front()
        {
            let threads = (queue.free_threads / (queue.waiting.len() + 1)).min(self.widest).max(1);
            let pool = job.cancel.check().and_then(|()| {
                let built = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK).build();
                built.map_err(|error| Error::machine(format!("cannot start a thread: {error}. Lower -j")))
            });
            match pool {
                Ok(pool) => {
                    queue.free_threads -= threads;
                    let shared = Arc::clone(self);
                    pool.spawn(move || shared.work(job, &events, threads));
                }
                Err(error) => {
                    let id = job.id;
                    drop(job);
                    end(id, &events, Err(error));
                }
            }
        }
    }

    fn work(self: Arc<Self>, job: Job, events: &Sender<Event>, threads: usize) {
        let id = job.id;
        let sender = events.clone();
        let context = Context::new(Some(id), job.cancel.clone(), move |event| drop(sender.send(event)));
        let perform = || self.runner(&job.assignment).perform(&self.machine[0], &job, &context);
        let result = catch_unwind(AssertUnwindSafe(perform)).unwrap_or_else(|_| {
            Err(Error::machine("the judge has a bug, described in its log. Please report it".into()))
        });
        lock(&self.queue).free_threads += threads;
        self.start_jobs();
        // The process may end as soon as the client hears of this, and temporary files go only with their last owner.
        drop((self, job));
        end(id, events, result);
    }

    fn runner(&self, assignment: &Arc<Assignment>) -> Arc<JobRunner> {
        let mut runners = lock(&self.runners);
        runners.retain(|(served, _)| served.strong_count() > 0);
        if let Some((_, runner)) = runners.iter().find(|(served, _)| served.as_ptr() == Arc::as_ptr(assignment)) {
            return Arc::clone(runner);
        }
        let runner = Arc::new(JobRunner::new(&self.engine, &assignment.problem));
        runners.push((Arc::downgrade(assignment), Arc::clone(&runner)));
        runner
    }
}
