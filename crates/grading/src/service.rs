//! What a client of the service sees.

use std::collections::HashMap;
use std::sync::mpsc::{self, Sender};

use judge_model::{Cancel, Context, Error, Event, EventKind, JobId, JobResult};

use crate::{Job, Machine};

/// Whatever does jobs.
pub trait Service: Send + Sync {
    /// There is at least one.
    fn machines(&self) -> &[Machine];

    /// Queues jobs behind those that it has, and returns at once. Their events go to `events`, and each job's last is
    /// [`EventKind::JobEnded`]. A job that is cancelled before it starts may not end until another does.
    fn submit(&self, jobs: Vec<Job>, events: &Sender<Event>);
}

/// Submits jobs and waits for them all. Their events are passed on to `context`, and each result goes to `receive` with
/// its job's place in the list. The first error cancels the rest, and results that still arrive are received.
pub fn run_all(
    service: &dyn Service,
    jobs: Vec<Job>,
    context: &Context,
    mut receive: impl FnMut(usize, JobResult) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut open: HashMap<JobId, (usize, Cancel)> =
        jobs.iter().enumerate().map(|(at, job)| (job.id, (at, job.cancel.clone()))).collect();
    let (sender, events) = mpsc::channel();
    let mut failure = None;
    service.submit(jobs, &sender);
    drop(sender);
    while !open.is_empty() {
        let stopped = |_| Error::machine("the grading service stopped. That is a bug: please report it".into());
        match events.recv().map_err(stopped)? {
            Event { job: Some(id), kind: EventKind::JobEnded(result) } => {
                let Some((at, _)) = open.remove(&id) else { continue };
                if let Err(error) = result.and_then(|result| receive(at, *result))
                    && failure.is_none()
                {
                    failure = Some(error);
                    for (_, cancel) in open.values() {
                        cancel.cancel();
                    }
                }
            }
            other => context.forward(other),
        }
    }
    failure.map_or(Ok(()), Err)
}
