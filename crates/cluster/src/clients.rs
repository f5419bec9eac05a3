//! The graders that a worker has heard from lately.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Instant;

use async_nats::jetstream::consumer::PullConsumer;
use judge_grading::Assignment;
use judge_model::lock;

use crate::messages::{Call, FRESH};

/// A depot that has called.
pub(crate) struct Client {
    pub(crate) call: Call,
    heard: Mutex<Instant>,
    pub(crate) queues: Mutex<BTreeMap<String, PullConsumer>>,
    /// By hash.
    pub(crate) assignments: Mutex<BTreeMap<String, Arc<Assignment>>>,
}

#[derive(Default)]
pub(crate) struct Clients {
    pub(crate) calling: Mutex<Vec<Arc<Client>>>,
    pub(crate) changed: Condvar,
    /// What is wrong with the graders of another version.
    pub(crate) mismatches: Mutex<Vec<String>>,
}

impl Clients {
    pub(crate) fn note(&self, call: Call) {
        let mut calling = lock(&self.calling);
        // A grader that is given more jobs may call with more queues.
        calling.retain(|known| known.call.depot != call.depot || known.call.queues == call.queues);
        match calling.iter().find(|known| known.call.depot == call.depot) {
            Some(known) => *lock(&known.heard) = Instant::now(),
            None if call.queues.is_empty() => {}
            None => {
                let heard = Mutex::new(Instant::now());
                calling.push(Arc::new(Client { call, heard, queues: Mutex::default(), assignments: Mutex::default() }));
                self.changed.notify_all();
            }
        }
    }

    pub(crate) fn alive(&self) -> Vec<Arc<Client>> {
        let mut calling = lock(&self.calling);
        calling.retain(|client| lock(&client.heard).elapsed() < FRESH);
        calling.clone()
    }
}
