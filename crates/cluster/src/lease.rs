//! A job in a worker's hands.

use std::time::Duration;

use async_nats::jetstream::{AckKind, Message};
use tokio::task::JoinHandle;

use crate::connection::PATIENCE;
use crate::depot::Depot;

/// How long telling the server may take. A word that is lost is made up for by the next.
const TELLING: Duration = Duration::from_millis(100);

/// Tells the server that the job is alive, until it is dropped.
pub(crate) struct Lease<'a> {
    depot: Depot<'a>,
    pub(crate) message: Message,
    renewing: JoinHandle<()>,
}

impl<'a> Lease<'a> {
    pub(crate) fn new(depot: Depot<'a>, message: Message, deadline: Duration) -> Self {
        let held = message.clone();
        let renewing = depot.connection.runtime.spawn(async move {
            loop {
                // Several words to a deadline, so that a late or lost one does not cost the job.
                tokio::time::sleep(deadline / 5).await;
                let _ = tokio::time::timeout(TELLING, held.ack_with(AckKind::Progress)).await;
            }
        });
        Self { depot, message, renewing }
    }

    /// How many workers had the job before, and fell silent.
    pub(crate) fn lost_by(&self) -> i64 {
        self.message.info().map_or(0, |info| info.delivered - 1)
    }

    pub(crate) fn finish(self) {
        let _ = self.depot.connection.within(PATIENCE, async { Ok(self.message.double_ack().await?) });
    }

    /// Posts the job afresh, so that this delivery is not held against it.
    pub(crate) fn hand_back(self) {
        let connection = self.depot.connection;
        let message = &self.message;
        let posted = connection.within(PATIENCE, async {
            Ok(connection.jetstream.publish(message.subject.clone(), message.payload.clone()).await?.await?)
        });
        if posted.is_ok() {
            self.finish();
        }
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.renewing.abort();
    }
}
