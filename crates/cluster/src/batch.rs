//! Posts jobs to a depot, and collects the result of each once.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant, SystemTime};

use async_nats::jetstream::consumer::PullConsumer;
use futures_util::{StreamExt, TryStreamExt};
use judge_engine::Engine;
use judge_grading::{Assignment, Job};
use judge_model::{Blob, Error, Event, EventKind, Fault, JobId, JobResult, Key, Provenance, Tested};

use crate::abilities::{Abilities, ability};
use crate::connection::{Connection, Hiccup, PATIENCE};
use crate::depot::{Depot, IN_FLIGHT, Missing, OUTCOMES};
use crate::messages::{Call, Parcel, Ticket};
use crate::roll::Roll;
use crate::shipping::{Packed, Packer, Purpose};

/// After this long without the server, or without a worker for some jobs, the wait is given up.
/// It leaves time to restart either, and does not leave a teacher waiting on what will not come.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// How long one request for outcomes stays open. New jobs and a Ctrl-C are noticed only between requests.
const LISTENING: Duration = Duration::from_millis(500);

/// Jobs, and where their events go.
pub(crate) type Submitted = (Vec<Job>, Sender<Event>);

/// A grader's tie to the server and the workers.
pub(crate) struct Link {
    pub(crate) engine: Engine,
    pub(crate) roll: Roll,
    /// For results that no worker gave.
    pub(crate) nobody: Provenance,
    /// How the names of this output folder's depots start.
    pub(crate) owner: String,
    pub(crate) deadline: Duration,
    pub(crate) connection: Connection,
}

/// A job without a result.
struct Open {
    job: Job,
    events: Sender<Event>,
    /// Its queue and its ticket, once it has been packed.
    packed: Option<(String, Ticket)>,
    is_posted: bool,
}

/// The jobs that share a depot: all that are submitted from the first until none is open.
struct Batch<'a> {
    cluster: &'a Link,
    depot: Depot<'a>,
    open: BTreeMap<JobId, Open>,
    queues: BTreeMap<String, Abilities>,
    contents: BTreeMap<String, Blob>,
    /// Since when each queue has been without a worker.
    unserved: BTreeMap<String, Instant>,
}

impl Link {
    /// Sees jobs through, and with them any that arrive meanwhile.
    pub(crate) fn serve(&self, first: Submitted, more: &std::sync::mpsc::Receiver<Submitted>) {
        // A worker may still be at a job of the last batch, whose outcome must not land in this one.
        let name = format!("{}{:x}", self.owner, SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros());
        let depot = Depot { connection: &self.connection, name: &name };
        let mut batch = Batch {
            cluster: self,
            depot,
            open: BTreeMap::new(),
            queues: BTreeMap::new(),
            contents: BTreeMap::new(),
            unserved: BTreeMap::new(),
        };
        let _ = self.connection.within(4 * PATIENCE, Depot::sweep(&self.connection, &self.owner));
        batch.accept(first);
        if let Err(error) = batch.see_through(more) {
            for id in batch.those(|_| true) {
                batch.end(id, Err(error.clone()));
            }
        }
        self.roll.announce(Call::default());
        let _ = self.connection.within(PATIENCE, async {
            depot.delete().await;
            Ok(())
        });
    }
}

impl Batch<'_> {
    fn accept(&mut self, (jobs, events): Submitted) {
        let mut packer = Packer { engine: &self.cluster.engine, contents: BTreeMap::new() };
        let mut problems: Vec<(Arc<Assignment>, Result<Packed, Error>)> = Vec::new();
        let is_searched = jobs.iter().any(|job| job.order.search_failing.or(job.order.search_accepted).is_some());
        let purpose = if is_searched { Purpose::JudgingAndSearching } else { Purpose::Judging };
        for job in jobs {
            let assignment = &job.assignment;
            let at = problems.iter().position(|(known, _)| Arc::ptr_eq(known, assignment)).unwrap_or(problems.len());
            if at == problems.len() {
                problems
                    .push((Arc::clone(assignment), packer.problem(&assignment.problem, assignment.tests(), purpose)));
            }
            let packed = problems[at].1.clone().and_then(|problem| self.pack(&job, problem, &mut packer));
            let id = job.id;
            let failure = packed.as_ref().err().cloned();
            self.open.insert(id, Open { job, events: events.clone(), packed: packed.ok(), is_posted: false });
            match failure {
                Some(Error::Fault(fault)) => self.fail(id, fault),
                Some(error) => self.end(id, Err(error)),
                None => {}
            }
        }
        self.contents.extend(packer.contents);
        self.give_up_unserved(Duration::ZERO);
    }

    /// A job's queue and its ticket. It goes to a worker that can also search it, if there is one.
    fn pack(&mut self, job: &Job, packed: Packed, packer: &mut Packer<'_>) -> Result<(String, Ticket), Error> {
        let Link { engine, roll, .. } = self.cluster;
        let problem = &job.assignment.problem;
        let Packed { hash, mut needs, mut search_needs } = packed;
        needs.extend([ability(&job.source.language)]);
        search_needs.extend(needs.clone());
        match (roll.lack(&search_needs), roll.lack(&needs)) {
            (None, _) => needs = search_needs,
            (Some(why), None) => {
                engine.context.warn(format!("some feedback on `{}` will have no counterexample: {why}", problem.name))
            }
            _ => {}
        }

        let queue = Key::default().with_all(needs.keys()).name();
        let source = packer.source(&job.source.in_encoding_of(problem)?)?;
        self.queues.insert(queue.clone(), needs);
        Ok((queue, Ticket { problem: hash, source, order: job.order.clone() }))
    }

    fn those(&self, test: impl Fn(&Open) -> bool) -> Vec<JobId> {
        self.open.iter().filter(|(_, open)| test(open)).map(|(id, _)| *id).collect()
    }

    fn fail(&mut self, id: JobId, fault: Fault) {
        self.end(id, Ok(JobResult::of_fault(self.cluster.nobody.clone(), fault)));
    }

    /// A worker reports only when it has finished, so the events of a job's tests all come now.
    fn end(&mut self, id: JobId, result: Result<JobResult, Error>) {
        let Some(Open { job, events, .. }) = self.open.remove(&id) else { return };
        let tests: Vec<EventKind> = match result.as_ref().map(|result| &result.tested) {
            Ok(Tested::Ran(results)) => {
                results.iter().map(|result| EventKind::TestFinished(result.clone().into())).collect()
            }
            Ok(Tested::Rejected(_)) => {
                let tests = job.order.tests.iter().filter_map(|at| job.assignment.tests().get(*at));
                tests.map(|test| EventKind::TestSkipped { name: test.name.clone() }).collect()
            }
            _ => Vec::new(),
        };
        for kind in tests.into_iter().chain([EventKind::JobEnded(result.map(Box::new))]) {
            let _ = events.send(Event { job: Some(id), kind });
        }
    }

    /// Jobs that have had no worker for `patience` end as `JE`, as they would on a machine without the compiler.
    fn give_up_unserved(&mut self, patience: Duration) {
        for (queue, needs) in self.queues.clone() {
            let waiting = self.those(|open| open.packed.as_ref().is_some_and(|(its_queue, _)| *its_queue == queue));
            let lack = if waiting.is_empty() { None } else { self.cluster.roll.lack(&needs) };
            let Some(why) = lack else {
                self.unserved.remove(&queue);
                continue;
            };
            let wait = if patience.is_zero() {
                String::new()
            } else {
                format!(". Its jobs wait for {} s", patience.as_secs())
            };
            self.cluster.engine.context.warn(format!("{why}{wait}"));
            if self.unserved.entry(queue.clone()).or_insert_with(Instant::now).elapsed() >= patience {
                for id in waiting {
                    self.fail(id, why.clone().into());
                }
                self.queues.remove(&queue);
            }
        }
    }

    /// Makes sure that the server has every open job. It has not at the start, nor if it came back without its store.
    fn post(&mut self) -> Result<PullConsumer, Hiccup> {
        let depot = self.depot;
        let deadline = self.cluster.deadline;
        depot.connection.runtime.block_on(async {
            let was_there = depot.load().await.is_ok_and(|load| load > 0);
            depot.create(self.queues.keys().map(String::as_str), deadline).await?;
            let unposted = || self.open.iter().filter(|(_, open)| !(open.is_posted && was_there));
            if unposted().next().is_some() {
                depot.upload(self.contents.values()).await?;
                let tickets = unposted().filter_map(|(id, open)| Some((*id, open.packed.as_ref()?)));
                let sent =
                    futures_util::stream::iter(tickets).map(|(id, (queue, ticket))| depot.send(queue, id, ticket));
                sent.buffered(IN_FLIGHT).try_collect::<()>().await?;
            }
            for open in self.open.values_mut() {
                open.is_posted = true;
            }
            self.cluster.roll.announce(Call { depot: depot.name.into(), queues: self.queues.clone(), deadline });
            depot.queue(OUTCOMES).await
        })
    }

    fn see_through(&mut self, more: &std::sync::mpsc::Receiver<Submitted>) -> Result<(), Error> {
        let Link { engine, connection, roll, .. } = self.cluster;
        let mut outcomes: Option<PullConsumer> = None;
        let mut in_touch: Instant = Instant::now();
        loop {
            engine.context.cancel.check()?;
            for submitted in more.try_iter() {
                self.accept(submitted);
                outcomes = None;
            }
            // A worker that has a cancelled job finishes it, and its result is passed over.
            for id in self.those(|open| open.job.cancel.is_cancelled()) {
                self.end(id, Err(Error::Interrupted));
            }
            if self.open.is_empty() {
                return Ok(());
            }
            let queue = match outcomes.take() {
                _ if !connection.is_up() => Err(Hiccup("the connection is lost".into())),
                Some(queue) => Ok(queue),
                None => self.post(),
            };
            match queue.map_err(Missing::ForNow).and_then(|queue| Ok((self.collect(&queue)?, queue))) {
                Err(Missing::ForGood(error)) => return Err(error),
                Ok((is_sound, queue)) => {
                    outcomes = is_sound.then_some(queue);
                    in_touch = Instant::now();
                    roll.warn_of_oddities(engine);
                    self.give_up_unserved(LONGEST_WAIT);
                }
                Err(Missing::ForNow(hiccup)) => {
                    let trouble = connection.trouble(hiccup);
                    if in_touch.elapsed() > LONGEST_WAIT {
                        return Err(Error::machine(format!(
                            "{trouble}. The results so far are kept: grade again when it works"
                        )));
                    }
                    engine.context.warn(format!("{trouble}. Trying again for {} s", LONGEST_WAIT.as_secs()));
                    std::thread::sleep(LISTENING);
                }
            }
        }
    }

    /// Takes outcomes for a moment, and says whether the depot still holds anything.
    fn collect(&mut self, queue: &PullConsumer) -> Result<bool, Missing> {
        let connection = self.depot.connection;
        let mut taken = 0;
        let request = queue.batch().max_messages(256).expires(LISTENING).messages();
        let mut messages = connection.within(PATIENCE, async { Ok(request.await?) }).map_err(Missing::ForNow)?;
        while !self.open.is_empty() {
            let next = connection.within(PATIENCE, async { Ok(messages.next().await.transpose()?) });
            let Some(message) = next.map_err(Missing::ForNow)? else { break };
            // A job that was delivered twice has two outcomes. The first counts.
            if let Ok(Parcel { job, content }) = serde_json::from_slice(&message.payload)
                && self.open.contains_key(&job)
            {
                match self.depot.open(&self.cluster.engine, &content) {
                    Err(Missing::ForGood(why)) => self.fail(job, why.to_string().into()),
                    outcome => self.end(job, Ok(outcome?)),
                }
            }
            taken += 1;
            let _ = connection.within(PATIENCE, async { Ok(message.ack().await?) });
        }
        Ok(taken > 0 || connection.within(PATIENCE, self.depot.load()).map_err(Missing::ForNow)? > 0)
    }
}
