//! `judge worker`.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use clap::Args;
use judge_cluster::Worker as ClusterWorker;
use judge_engine::{Engine, Language};
use judge_model::{Error, count, printable};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Status;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge worker --cluster nats://server:4222
  judge worker --cluster tls://server:4222 --name lab-3 -j 4 --languages c,cpp

Credentials and TLS come from the address, or from NATS_USER, NATS_PASSWORD, NATS_TOKEN, NATS_NKEY, NATS_CREDS, NATS_CA, NATS_CERT and NATS_KEY.";

/// Judge for a cluster, until stopped
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Worker {
    /// The NATS server, started with -js
    #[arg(long, value_name = "URL")]
    cluster: String,
    /// What results call this worker [default: the host's name and the process's number]
    #[arg(long)]
    name: Option<String>,
    /// Take only these languages [default: all that this machine has]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    languages: Vec<String>,
}

/// What a worker has done, printed when it stops.
#[derive(Serialize, JsonSchema)]
pub(super) struct WorkerResult<'a> {
    /// Its name.
    worker: &'a str,
    /// How many jobs it did.
    jobs: u64,
    /// How much content it fetched from the cluster.
    fetched_bytes: u64,
}

impl Worker {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let engine = session.engine()?;
        let languages = self.chosen_languages(&engine)?;
        let log = |line: &str| session.console.log(line);
        let served = ClusterWorker::join(&engine, &self.cluster, self.name, &languages, &log)?.serve()?;
        let jobs = served.jobs.load(Relaxed);
        let result = WorkerResult { worker: &served.worker, jobs, fetched_bytes: served.fetched_bytes.load(Relaxed) };
        let text = || format!("{} stopped after {}\n", printable(&served.worker), count(jobs, "job"));
        session.console.result(result, text)?;
        Ok(Status::Success)
    }

    fn chosen_languages(&self, engine: &Engine) -> Result<Vec<Arc<Language>>, Error> {
        if self.languages.is_empty() {
            return Ok(engine.languages.all().cloned().collect());
        }
        let languages: Vec<_> =
            self.languages.iter().map(|name| engine.languages.named(name)).collect::<Result<_, _>>()?;
        for language in &languages {
            if !engine.toolchains.seems_installed(language) {
                // Asking for a toolchain that is not there fails at once, with the remedy.
                engine.toolchains.of(language)?;
            }
        }
        Ok(languages)
    }
}
