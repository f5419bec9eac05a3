//! Takes jobs from every depot that calls, and does them as a local run would.

use std::panic::AssertUnwindSafe;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::StreamExt;
use judge_engine::{Engine, Language, Suite};
use judge_grading::{Assignment, Job, LocalService, Machine, run_all};
use judge_model::{Blame, Blob, Bytes, Cancel, Error, Fault, JobResult, Limits, Tested, count, lock};
use serde::Serialize;

use crate::abilities::{Abilities, ability, covers};
use crate::clients::{Client, Clients};
use crate::connection::{Connection, Hiccup, PATIENCE};
use crate::depot::{Depot, Missing, OUTCOMES};
use crate::lease::Lease;
use crate::messages::{self, CALLS, Parcel, Presence, Ticket};
use crate::shipping::Unpacker;

/// A job that this many workers have fallen silent at is not tried again: it may be what kills them.
const MOST_LOSSES: i64 = 3;
/// How long a slot with nothing to do waits before it asks again. Shorter starts a job sooner, and asks more of the server.
const IDLE: Duration = Duration::from_millis(250);
/// How often something that needs the server is tried, with a pause between, before the job is left to another.
const TRIES: usize = 8;
/// A fetch of this much gets a line in the log.
const NOTABLE: u64 = 1 << 20;

/// What a worker has done.
#[derive(Default, Serialize)]
pub struct Served {
    pub worker: String,
    pub jobs: AtomicU64,
    pub fetched_bytes: AtomicU64,
}

pub struct Worker<'a> {
    engine: &'a Engine,
    service: LocalService,
    /// It gains each toolchain's version as that is found, which for some takes a minute on a busy machine.
    site: Arc<Mutex<Machine>>,
    languages: Vec<Arc<Language>>,
    /// A language leaves it when its toolchain turns out to be broken.
    abilities: Arc<Mutex<Abilities>>,
    log: &'a (dyn Fn(&str) + Sync),
    clients: Arc<Clients>,
    /// Whose turn it is, among the queues.
    turn: AtomicUsize,
    served: Served,
    connection: Connection,
}

impl<'a> Worker<'a> {
    /// Connects, and looks which of the languages this machine has.
    pub fn join(
        engine: &'a Engine,
        urls: &str,
        name: Option<String>,
        languages: &[Arc<Language>],
        log: &'a (dyn Fn(&str) + Sync),
    ) -> Result<Self, Error> {
        let connection = Connection::open(urls)?;
        let site = Machine::here(engine, &[])?;
        let site = Machine { name: name.unwrap_or_else(|| format!("{}-{}", site.name, std::process::id())), ..site };
        let languages: Vec<Arc<Language>> =
            languages.iter().filter(|language| engine.toolchains.seems_installed(language)).cloned().collect();
        let abilities = languages.iter().map(|language| ability(language)).collect();
        let served = Served { worker: site.name.clone(), ..Served::default() };
        Ok(Self {
            engine,
            // Each slot submits one job at a time.
            service: LocalService::with_threads(engine, site.clone(), rayon::current_num_threads(), 1),
            site: Arc::new(site.into()),
            languages,
            abilities: Arc::new(Mutex::new(abilities)),
            log,
            clients: Arc::default(),
            turn: 0.into(),
            served,
            connection,
        })
    }

    /// Serves until the judge is interrupted. Jobs in hand then go back to their queues.
    pub fn serve(self) -> Result<Served, Error> {
        let site = self.site();
        let address = &self.connection.address;
        let slots = rayon::current_num_threads();
        self.answer_calls().map_err(|hiccup| Error::machine(self.connection.trouble(hiccup)))?;
        let languages = Vec::from_iter(lock(&self.abilities).keys().map(String::as_str)).join(", ");
        (self.log)(&format!(
            "{} is ready at {address}, with {} and the {} sandbox, for {languages}",
            site.name,
            count(slots, "slot"),
            site.sandbox
        ));
        let take_jobs = || {
            while !self.engine.context.cancel.is_cancelled() {
                for why in lock(&self.clients.mismatches).drain(..) {
                    self.engine.context.warn(why);
                }
                if !self.take_a_job()? {
                    drop(self.clients.changed.wait_timeout(lock(&self.clients.calling), IDLE));
                }
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            for language in &self.languages {
                scope.spawn(|| self.probe(language));
            }
            let running: Vec<_> = (0..slots).map(|_| scope.spawn(take_jobs)).collect();
            running.into_iter().try_for_each(|slot| -> Result<(), Error> {
                slot.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })?;
        Ok(self.served)
    }

    fn site(&self) -> Machine {
        lock(&self.site).clone()
    }

    /// Notes a toolchain's version, or stops offering its language.
    fn probe(&self, language: &Language) {
        match self.engine.toolchains.of(language) {
            Ok(tools) => drop(lock(&self.site).toolchains.insert(language.name.clone(), tools.version.clone())),
            Err(Error::Interrupted) => {}
            Err(why) => {
                self.engine.context.warn(format!("no {} jobs are taken: {why}", language.name));
                lock(&self.abilities).remove(&language.name);
            }
        }
    }

    fn answer_calls(&self) -> Result<(), Hiccup> {
        let client = self.connection.client.clone();
        let clients = Arc::clone(&self.clients);
        let mut calls = self.connection.within(PATIENCE, async { Ok(client.subscribe(CALLS).await?) })?;
        let site = Arc::clone(&self.site);
        let abilities = Arc::clone(&self.abilities);
        let build_id = self.engine.build_id;
        self.connection.runtime.spawn(async move {
            while let Some(message) = calls.next().await {
                match messages::read(build_id, &message.payload) {
                    Some(Ok(call)) => clients.note(call),
                    Some(Err(why)) => *lock(&clients.mismatches) = vec![why],
                    None => {}
                }
                if let Some(reply) = message.reply {
                    let site = lock(&site).clone();
                    let answer = messages::write(
                        build_id,
                        &site.name,
                        &Presence { site: site.clone(), abilities: lock(&abilities).clone() },
                    );
                    let _ = client.publish(reply, answer.into()).await;
                }
            }
        });
        Ok(())
    }

    /// Asks each queue that it can serve, from where it left off, so that classes share the cluster evenly.
    fn take_a_job(&self) -> Result<bool, Error> {
        let clients = if self.connection.is_up() { self.clients.alive() } else { Vec::new() };
        let all = clients
            .iter()
            .flat_map(|client| client.call.queues.iter().map(move |(queue, needs)| (client, queue, needs)));
        let queues: Vec<_> = all.filter(|(.., needs)| covers(&lock(&self.abilities), needs)).collect();
        let first = self.turn.fetch_add(1, Relaxed);
        for (client, name, needs) in (0..queues.len()).map(|at| queues[(first + at) % queues.len()]) {
            let depot = Depot { connection: &self.connection, name: &client.call.depot };
            let known = lock(&client.queues).get(name).cloned();
            let asked = self.connection.within(PATIENCE, async {
                let queue = if let Some(known) = known { known } else { depot.queue(name).await? };
                lock(&client.queues).insert(name.clone(), queue.clone());
                Ok(queue.fetch().max_messages(1).messages().await?.next().await.transpose()?)
            });
            match asked {
                Ok(Some(message)) => {
                    self.work(client, depot, needs, Lease::new(depot, message, client.call.deadline))?;
                    return Ok(true);
                }
                Ok(None) => {}
                // Its next call, if there is one, brings it back.
                Err(_) => lock(&self.clients.calling).retain(|other| !Arc::ptr_eq(other, client)),
            }
        }
        Ok(false)
    }

    /// Fails, having handed the job back, if this machine can judge no more.
    fn work(&self, client: &Client, depot: Depot<'_>, needs: &Abilities, lease: Lease<'_>) -> Result<(), Error> {
        let Ok(parcel) = serde_json::from_slice::<Parcel>(&lease.message.payload) else {
            lease.finish();
            return Ok(());
        };
        let Some(outcome) = self.outcome(client, depot, &parcel, &lease) else { return Ok(()) };

        // A sick worker fails fast, and would turn a whole queue into `JE` before the others got to it.
        let cancel = &self.engine.context.cancel;
        let blames_machine = matches!(outcome.tested, Tested::Fault(Fault { blame: Blame::Machine, .. }));
        let is_fit = if blames_machine && !cancel.is_cancelled() { self.check_fitness(needs) } else { Ok(true) };

        let send =
            || self.connection.runtime.block_on(depot.send(OUTCOMES, parcel.job, &outcome)).map_err(Missing::ForNow);
        if cancel.is_cancelled() || !matches!(is_fit, Ok(true)) {
            lease.hand_back();
        } else if persist(cancel, send).is_ok() {
            self.served.jobs.fetch_add(1, Relaxed);
            lease.finish();
        }
        is_fit.map(drop)
    }

    /// What to report of a job. `None` if it is left to another worker.
    fn outcome(&self, client: &Client, depot: Depot<'_>, parcel: &Parcel, lease: &Lease<'_>) -> Option<JobResult> {
        let fault = |why: String| Some(JobResult::of_fault(self.site().provenance(""), why.into()));
        let losses = lease.lost_by();
        if losses >= MOST_LOSSES {
            return fault(format!(
                "workers died or fell silent at this job {losses} times, so it is not tried again. See their logs"
            ));
        }

        let perform = || {
            let done = std::panic::catch_unwind(AssertUnwindSafe(|| self.perform(client, depot, parcel)));
            let bug = "the judge has a bug, described in the worker's log. Please report it";
            done.unwrap_or_else(|_| Err(Error::machine(bug.into()).into()))
        };
        match persist(&self.engine.context.cancel, perform) {
            Ok(outcome) => Some(outcome),
            Err(Missing::ForGood(why)) => fault(format!("on worker {}, {why}", self.served.worker)),
            Err(Missing::ForNow(Hiccup(why))) => {
                (self.log)(&format!("left job {} to another worker: {why}", parcel.job));
                None
            }
        }
    }

    /// Whether each of these languages works here. One that does not is no longer offered.
    fn check_fitness(&self, needs: &Abilities) -> Result<bool, Error> {
        self.engine.boxes.check_health()?;
        for name in needs.keys() {
            if let Err(Error::Fault(why)) =
                self.engine.hello(&self.engine.languages.named(name)?, "standard", &Limits::default().patient())
            {
                self.engine.context.warn(format!("no more {name} jobs are taken: {why}"));
                lock(&self.abilities).remove(name);
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn perform(&self, client: &Client, depot: Depot<'_>, parcel: &Parcel) -> Result<JobResult, Missing> {
        let fetch = |hash: &str| -> Result<Blob, Missing> {
            let (content, is_new) = depot.fetch(self.engine, hash)?;
            if is_new {
                self.served.fetched_bytes.fetch_add(content.len(), Relaxed);
                if content.len() >= NOTABLE {
                    (self.log)(&format!("fetched {}", Bytes(content.len())));
                }
            }
            Ok(content)
        };
        let ticket: Ticket = depot.open(self.engine, &parcel.content)?;
        let unpacker = Unpacker { engine: self.engine, fetch: &fetch };
        let engine = self.engine;
        let known = lock(&client.assignments).get(&ticket.problem).cloned();
        let unpack = || -> Result<Arc<Assignment>, Missing> {
            let problem = unpacker.problem(&ticket.problem)?;
            Ok(Assignment { suite: Ok(Suite::of_tests(engine, &problem, problem.tests.clone())?), problem }.into())
        };
        let assignment = known.map_or_else(unpack, Ok)?;
        lock(&client.assignments).insert(ticket.problem, Arc::clone(&assignment));
        let job = Job::new(&assignment, unpacker.source(&ticket.source)?, ticket.order, engine.context.cancel.child());
        (self.log)(&format!("judging {} on {}", job.source.name, assignment.problem.name));
        let mut ended = None;
        run_all(&self.service, vec![job], &engine.context, |_, result| {
            ended = Some(result);
            Ok(())
        })?;
        Ok(ended.ok_or(Error::Interrupted)?)
    }
}

/// Tries again what may work the next time, a few times, and not after an interrupt.
fn persist<T>(cancel: &Cancel, work: impl Fn() -> Result<T, Missing>) -> Result<T, Missing> {
    for _ in 1..TRIES {
        match work() {
            Err(Missing::ForNow(_)) if !cancel.is_cancelled() => std::thread::sleep(IDLE),
            other => return other,
        }
    }
    work()
}
