//! `judge worker`.

use std::sync::atomic::Ordering::Relaxed;

use clap::Args;
use judge_cluster::Worker as ClusterWorker;
use judge_model::{Error, count, printable};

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

impl Worker {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let engine = session.engine()?;
        let mut languages: Vec<_> =
            self.languages.iter().map(|name| engine.languages.named(name)).collect::<Result<_, _>>()?;
        // Asking for a toolchain that is not there fails at once, with the remedy.
        languages
            .iter()
            .filter(|language| !engine.toolchains.seems_installed(language))
            .try_for_each(|language| engine.toolchains.of(language).map(drop))?;
        if languages.is_empty() {
            languages.extend(engine.languages.all().cloned());
        }
        let log = |line: &str| session.console.log(line);
        let served = ClusterWorker::join(&engine, &self.cluster, self.name, &languages, &log)?.serve()?;
        let text =
            || format!("{} stopped after {}\n", printable(&served.worker), count(served.jobs.load(Relaxed), "job"));
        session.console.result(&served, text).map(|()| Status::Success)
    }
}
