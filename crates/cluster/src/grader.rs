//! A cluster as a grading service.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use judge_engine::{Engine, Language};
use judge_grading::{Job, Machine, Service};
use judge_model::{Error, Event, Key, Provenance};

use crate::abilities::ability;
use crate::batch::{Link, Submitted};
use crate::connection::Connection;
use crate::depot::PREFIX;
use crate::messages::FRESH;
use crate::roll::Roll;

/// The time that the slower workers have to answer the first call. Every run on a cluster waits this long.
const STRAGGLERS: Duration = Duration::from_millis(100);

pub struct Cluster {
    machines: Vec<Machine>,
    /// Closing it ends the thread that talks to the server.
    inbox: Option<Sender<Submitted>>,
    dispatcher: Option<std::thread::JoinHandle<()>>,
}

impl Cluster {
    /// Connects, and waits a few seconds at most for workers with these languages. `out` tells this
    /// class from others on the cluster. A worker that is silent for `deadline` loses its job.
    pub fn join(
        engine: &Engine,
        urls: &str,
        languages: &[Arc<Language>],
        out: &Path,
        deadline: Duration,
    ) -> Result<Self, Error> {
        let connection = Connection::open(urls)?;
        connection.require_closed()?;
        let address = &connection.address;
        if connection.is_exposed() {
            return Err(Error::usage(
                "cluster",
                format!(
                    "the NATS server at {address} listens on the network and asks for no credentials, so anyone there could read the tests and forge results. Start it with --auth TOKEN, or with -a 127.0.0.1"
                ),
            ));
        }
        let roll =
            Roll::start(&connection, engine.build_id).map_err(|hiccup| Error::machine(connection.trouble(hiccup)))?;

        wait_for_workers(engine, &roll, languages)?;
        let machines: Vec<Machine> = roll.present().into_iter().map(|worker| worker.site).collect();
        if machines.is_empty() {
            let why = roll
                .mismatches()
                .into_iter()
                .next()
                .unwrap_or_else(|| format!("Start one with `judge worker --cluster {address}`"));
            return Err(Error::machine(format!("no worker that this judge can use answers at {address}. {why}")));
        }
        roll.warn_of_oddities(engine);
        let place = std::path::absolute(out).unwrap_or_else(|_| out.into());
        let owner =
            Key::default().with(judge_sandbox::host::fingerprint()).with(place.as_os_str().as_encoded_bytes()).name();
        let owner = format!("{PREFIX}{}-", &owner[..16]);
        let nobody = Provenance { worker: String::new(), ..machines[0].provenance("") };
        let link = Link { engine: engine.clone(), roll, nobody, owner, deadline, connection };
        let (inbox, submitted) = std::sync::mpsc::channel();
        let dispatcher = std::thread::spawn(move || {
            for first in &submitted {
                link.serve(first, &submitted);
            }
        });
        Ok(Self { machines, inbox: Some(inbox), dispatcher: Some(dispatcher) })
    }
}

/// Returns once each language has a worker, or it is clear that none is coming.
fn wait_for_workers(engine: &Engine, roll: &Roll, languages: &[Arc<Language>]) -> Result<(), Error> {
    engine.context.stage("waiting for workers", None);
    // A worker that has only just started answers before it knows its toolchains' versions, which stored results need.
    let started = Instant::now();
    let is_served = |language: &Arc<Language>| {
        roll.lack(&[ability(language)].into()).is_none()
            && roll.present().iter().any(|worker| worker.site.toolchains.contains_key(&language.name))
    };
    while started.elapsed() < FRESH && (roll.present().is_empty() || !languages.iter().all(is_served)) {
        engine.context.cancel.check()?;
        std::thread::sleep(Duration::from_millis(5));
    }
    std::thread::sleep(STRAGGLERS);

    Ok(())
}

impl Service for Cluster {
    fn machines(&self) -> &[Machine] {
        &self.machines
    }

    fn submit(&self, jobs: Vec<Job>, events: &Sender<Event>) {
        if let Some(inbox) = &self.inbox
            && !jobs.is_empty()
        {
            let _ = inbox.send((jobs, events.clone()));
        }
    }
}

/// Waits for the jobs that are still open, and for the depot to be deleted.
impl Drop for Cluster {
    fn drop(&mut self) {
        self.inbox = None;
        let _ = self.dispatcher.take().map(std::thread::JoinHandle::join);
    }
}
