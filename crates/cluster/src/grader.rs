//! A cluster as a crew: posts the jobs, and collects each outcome once.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use async_nats::jetstream::consumer::PullConsumer;
use futures_util::{StreamExt, TryStreamExt};
use judge_engine::{Engine, Error, Event, Language, Tested, keep_going};
use judge_files::{Blob, Key};
use judge_jobs::{Assignment, Crew, Job, Outcome, Receiver, Site};

use crate::connection::{Connection, Hiccup, PATIENCE};
use crate::depot::{Depot, IN_FLIGHT, Missing, OUTCOMES, PREFIX};
use crate::messages::{Abilities, Call, FRESH, Parcel, Ticket, ability};
use crate::roll::Roll;
use crate::shipping::{Packed, Packer};

/// After this long without the server, or without a worker for some jobs, the wait is given up.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// How long one request for outcomes stays open.
const LISTENING: Duration = Duration::from_millis(500);
/// The time that the slower workers have to answer the first call.
const STRAGGLERS: Duration = Duration::from_millis(100);

pub struct Cluster<'e> {
    engine: &'e Engine,
    roll: Roll,
    sites: Vec<Site>,
    /// How the names of this output folder's depots start.
    owner: String,
    deadline: Duration,
    connection: Connection,
}

impl<'e> Cluster<'e> {
    /// Connects, and waits a few seconds at most for workers with these languages. `out` tells this
    /// class from others on the cluster. A worker that is silent for `deadline` loses its job.
    pub fn join(
        engine: &'e Engine,
        urls: &str,
        languages: &[Arc<Language>],
        out: &Path,
        deadline: Duration,
    ) -> Result<Self, Error> {
        let connection = Connection::open(urls)?;
        let address = &connection.address;
        let roll =
            Roll::start(&connection, engine.build_id).map_err(|hiccup| Error::Judge(connection.trouble(hiccup)))?;
        engine.stage("waiting for workers", None);
        // A worker that has only just started answers before it knows its toolchains' versions, which stored results need.
        let (started, is_served) = (Instant::now(), |language: &Arc<Language>| {
            roll.lack(&[ability(language)].into()).is_none()
                && roll.present().iter().any(|worker| worker.site.toolchains.contains_key(&language.name))
        });
        while started.elapsed() < FRESH && (roll.present().is_empty() || !languages.iter().all(is_served)) {
            keep_going()?;
            std::thread::sleep(Duration::from_millis(5));
        }
        std::thread::sleep(STRAGGLERS);
        let sites: Vec<Site> = roll.present().into_iter().map(|worker| worker.site).collect();
        if sites.is_empty() {
            let why = roll
                .mismatches()
                .into_iter()
                .next()
                .unwrap_or_else(|| format!("Start one with `judge worker --cluster {address}`"));
            return Err(Error::Judge(format!("no worker that this judge can use answers at {address}. {why}")));
        }
        roll.warn_of_oddities(engine);
        let place = std::path::absolute(out).unwrap_or_else(|_| out.into());
        let owner = Key::default().with(Site::this_machine().1).with(place.as_os_str().as_encoded_bytes()).name();
        Ok(Self { engine, roll, sites, owner: format!("{PREFIX}{}-", &owner[..16]), deadline, connection })
    }
}

/// The jobs of one run, and how far they have got.
struct Batch<'a> {
    cluster: &'a Cluster<'a>,
    depot: Depot<'a>,
    jobs: &'a [Job],
    receive: Receiver<'a>,
    /// The jobs without an outcome, by their numbers, each with its queue.
    open: BTreeMap<usize, (String, Ticket)>,
    queues: BTreeMap<String, Abilities>,
    contents: BTreeMap<String, Blob>,
    /// Since when each queue has been without a worker.
    unserved: BTreeMap<String, Instant>,
}

impl Crew for Cluster<'_> {
    fn sites(&self) -> &[Site] {
        &self.sites
    }

    fn perform(&self, assignments: &[Assignment], jobs: &[Job], receive: Receiver<'_>) -> Result<(), Error> {
        // A worker may still be at a job of the last run, whose outcome must not land in this one.
        let name = format!("{}{:x}", self.owner, SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros());
        let depot = Depot { connection: &self.connection, name: &name };
        let (open, queues, contents, unserved) = Default::default();
        let mut batch = Batch { cluster: self, depot, jobs, receive, open, queues, contents, unserved };
        let _ = self.connection.within(4 * PATIENCE, Depot::sweep(&self.connection, &self.owner));
        let done = batch.pack(assignments).and_then(|()| batch.see_through());
        self.roll.announce(Call::default());
        let _ = self.connection.within(PATIENCE, async {
            depot.delete().await;
            Ok(())
        });
        done
    }
}

impl Batch<'_> {
    fn pack(&mut self, assignments: &[Assignment]) -> Result<(), Error> {
        let mut packer = Packer { engine: self.cluster.engine, contents: BTreeMap::new() };
        let mut problems: BTreeMap<usize, Result<Packed, Error>> = BTreeMap::new();
        let searched = self.jobs.iter().any(|job| job.order.search_failing.or(job.order.search_accepted).is_some());
        for (number, job) in self.jobs.iter().enumerate() {
            let own = &assignments[job.assignment];
            let Packed { hash: problem, mut needs, mut search_needs } = match problems
                .entry(job.assignment)
                .or_insert_with(|| packer.problem(&own.problem, own.tests(), searched))
                .clone()
            {
                Err(Error::Judge(why)) => {
                    self.fail(number, &why)?;
                    continue;
                }
                other => other?,
            };
            needs.extend([ability(&job.source.language)]);
            search_needs.extend(needs.clone());
            match (self.cluster.roll.lack(&search_needs), self.cluster.roll.lack(&needs)) {
                (None, _) => needs = search_needs,
                (Some(why), None) => self
                    .cluster
                    .engine
                    .warn(format!("some feedback on `{}` will have no counterexample: {why}", own.problem.name)),
                _ => {}
            }
            let queue = Key::default().with_all(needs.keys()).name();
            self.open.insert(
                number,
                (
                    queue.clone(),
                    Ticket {
                        problem,
                        source: packer.source(&job.source.in_encoding_of(&own.problem)?)?,
                        order: job.order.clone(),
                    },
                ),
            );
            self.queues.insert(queue, needs);
        }
        self.contents = packer.contents;
        self.give_up_unserved(Duration::ZERO)
    }

    fn fail(&mut self, number: usize, why: &str) -> Result<(), Error> {
        let provenance = judge_jobs::Provenance { worker: String::new(), ..self.cluster.sites[0].provenance("") };
        self.conclude(number, Outcome { provenance, tested: Tested::Fault(why.into()), searched: None })
    }

    fn conclude(&mut self, number: usize, outcome: Outcome) -> Result<(), Error> {
        self.open.remove(&number);
        self.jobs[number].order.tests.iter().for_each(|_| self.cluster.engine.emit(Event::Step));
        (self.receive)(number, outcome)
    }

    /// Jobs that have had no worker for `patience` end as `JE`, as they would on a machine without the compiler.
    fn give_up_unserved(&mut self, patience: Duration) -> Result<(), Error> {
        for (queue, needs) in self.queues.clone() {
            let own: Vec<usize> =
                self.open.iter().filter(|(_, (its, _))| *its == queue).map(|(number, _)| *number).collect();
            let Some(why) = self.cluster.roll.lack(&needs).filter(|_| !own.is_empty()) else {
                self.unserved.remove(&queue);
                continue;
            };
            let wait = if patience.is_zero() {
                String::new()
            } else {
                format!(". Its jobs wait for {} s", patience.as_secs())
            };
            self.cluster.engine.warn(format!("{why}{wait}"));
            if self.unserved.entry(queue.clone()).or_insert_with(Instant::now).elapsed() >= patience {
                own.into_iter().try_for_each(|number| self.fail(number, &why))?;
                self.queues.remove(&queue);
            }
        }
        Ok(())
    }

    /// Makes sure that the server has every open job. It has not at the start, nor if it came back without its store.
    fn post(&self, has_all: bool) -> Result<PullConsumer, Hiccup> {
        let (depot, deadline) = (self.depot, self.cluster.deadline);
        depot.connection.runtime.block_on(async {
            let was_there = depot.load().await.is_ok_and(|load| load > 0);
            depot.create(self.queues.keys().map(String::as_str), deadline).await?;
            if !(has_all && was_there) {
                depot.upload(self.contents.values()).await?;
                let sent = futures_util::stream::iter(&self.open)
                    .map(|(number, (queue, ticket))| depot.send(queue, *number, ticket));
                sent.buffered(IN_FLIGHT).try_collect::<()>().await?;
            }
            self.cluster.roll.announce(Call { depot: depot.name.into(), queues: self.queues.clone(), deadline });
            depot.queue(OUTCOMES).await
        })
    }

    fn see_through(&mut self) -> Result<(), Error> {
        let (Cluster { engine, connection, roll, .. }, mut has_all) = (self.cluster, false);
        let (mut outcomes, mut in_touch): (Option<PullConsumer>, Instant) = (None, Instant::now());
        while !self.open.is_empty() {
            keep_going()?;
            let queue = match outcomes.take() {
                _ if !connection.is_up() => Err(Hiccup("the connection is lost".into())),
                Some(queue) => Ok(queue),
                None => self.post(has_all).inspect(|_| has_all = true),
            };
            match queue.map(|queue| (self.collect(&queue), queue)) {
                Ok((Err(Missing::ForGood(error)), _)) => return Err(error),
                Ok((Ok(is_sound), queue)) => {
                    (outcomes, in_touch) = (is_sound.then_some(queue), Instant::now());
                    roll.warn_of_oddities(engine);
                    self.give_up_unserved(LONGEST_WAIT)?;
                }
                Err(hiccup) | Ok((Err(Missing::ForNow(hiccup)), _)) => {
                    let trouble = connection.trouble(hiccup);
                    if in_touch.elapsed() > LONGEST_WAIT {
                        return Err(Error::Judge(format!(
                            "{trouble}. The results so far are kept: grade again when it works"
                        )));
                    }
                    engine.warn(format!("{trouble}. Trying again for {} s", LONGEST_WAIT.as_secs()));
                    std::thread::sleep(LISTENING);
                }
            }
        }
        Ok(())
    }

    /// Takes outcomes for a moment, and says whether the depot still holds anything.
    fn collect(&mut self, queue: &PullConsumer) -> Result<bool, Missing> {
        let (connection, mut taken) = (self.depot.connection, 0);
        let request = queue.batch().max_messages(256).expires(LISTENING).messages();
        let mut messages = connection.within(PATIENCE, async { Ok(request.await?) }).map_err(Missing::ForNow)?;
        while !self.open.is_empty() {
            let next = connection.within(PATIENCE, async { Ok(messages.next().await.transpose()?) });
            let Some(message) = next.map_err(Missing::ForNow)? else { break };
            // A job that was delivered twice has two outcomes. The first counts.
            if let Ok(Parcel { job, content }) = serde_json::from_slice(&message.payload)
                && self.open.contains_key(&job)
            {
                match self.depot.open(self.cluster.engine, &content) {
                    Err(Missing::ForGood(why)) => self.fail(job, &why.to_string())?,
                    outcome => self.conclude(job, outcome?)?,
                }
            }
            taken += 1;
            let _ = connection.within(PATIENCE, async { Ok(message.ack().await?) });
        }
        Ok(taken > 0 || connection.within(PATIENCE, self.depot.load()).map_err(Missing::ForNow)? > 0)
    }
}
