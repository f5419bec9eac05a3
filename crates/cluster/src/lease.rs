//! A job in a worker's hands.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use async_nats::jetstream::{AckKind, Message};
use tokio::task::JoinHandle;

use crate::connection::PATIENCE;
use crate::depot::Depot;

const TICK: Duration = Duration::from_millis(100);
/// A gap this long between two ticks means that the worker, or its machine, stood still.
const STALL: Duration = Duration::from_millis(900);

/// Tells the server that the job is alive, until it is dropped.
pub(crate) struct Lease<'a> {
    depot: Depot<'a>,
    pub(crate) message: Message,
    stalled: Arc<AtomicBool>,
    renewing: JoinHandle<()>,
}

impl<'a> Lease<'a> {
    pub(crate) fn new(depot: Depot<'a>, message: Message, deadline: Duration) -> Self {
        let stalled = Arc::<AtomicBool>::default();
        let (held, noticed) = (message.clone(), Arc::clone(&stalled));
        let renewing = depot.connection.runtime.spawn(async move {
            let mut renewed = Instant::now();
            loop {
                let ticked = Instant::now();
                if renewed.elapsed() > deadline / 5 {
                    renewed = ticked;
                    let _ = tokio::time::timeout(TICK, held.ack_with(AckKind::Progress)).await;
                }
                tokio::time::sleep(TICK).await;
                noticed.fetch_or(ticked.elapsed() > STALL, Relaxed);
            }
        });
        Self { depot, message, stalled, renewing }
    }

    /// How many workers had the job before, and fell silent.
    pub(crate) fn lost_by(&self) -> i64 {
        self.message.info().map_or(0, |info| info.delivered - 1)
    }

    /// Whether the worker has stood still since this was last asked, which spoils any wall time that it measured.
    pub(crate) fn has_stalled(&self) -> bool {
        // The task that notices may have woken no sooner than the caller.
        std::thread::sleep(2 * TICK);
        self.stalled.swap(false, Relaxed)
    }

    pub(crate) fn finish(self) {
        let _ = self.depot.connection.within(PATIENCE, async { Ok(self.message.double_ack().await?) });
    }

    /// Posts the job afresh, so that this delivery is not held against it.
    pub(crate) fn hand_back(self) {
        let (connection, message) = (self.depot.connection, &self.message);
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
