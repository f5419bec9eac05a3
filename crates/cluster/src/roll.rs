//! A grader's calls, and the workers who answer them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use futures_util::StreamExt;
use judge_engine::Engine;
use judge_model::{Tier, lock};
use tokio::sync::watch;

use crate::abilities::{Abilities, covers};
use crate::connection::{Connection, Hiccup, PATIENCE};
use crate::messages::{self, CALL_EVERY, CALLS, Call, FRESH, Presence};

#[derive(Default)]
struct Answers {
    /// By name and machine, with the time of the last answer.
    workers: BTreeMap<(String, String), (Presence, Instant)>,
    /// What is wrong with each worker of another version.
    mismatches: Vec<String>,
}

impl Answers {
    fn present(&self) -> impl Iterator<Item = &Presence> {
        self.workers.values().filter(|(_, heard)| heard.elapsed() < FRESH).map(|(worker, _)| worker)
    }

    fn note(&mut self, answer: Result<Presence, String>) {
        match answer {
            Ok(worker) => {
                let key = (worker.site.name.clone(), worker.site.machine.clone());
                self.workers.insert(key, (worker, Instant::now()));
            }
            Err(why) if self.mismatches.contains(&why) => {}
            Err(why) => self.mismatches.push(why),
        }
    }
}

/// Calls for as long as it lives.
pub(crate) struct Roll {
    call: watch::Sender<Call>,
    answers: Arc<Mutex<Answers>>,
}

impl Roll {
    pub(crate) fn start(connection: &Connection, build_id: &'static str) -> Result<Self, Hiccup> {
        let client = connection.client.clone();
        let inbox = connection.client.new_inbox();
        let mut replies = connection.within(PATIENCE, async { Ok(client.subscribe(inbox.clone()).await?) })?;
        let (call, mut current) = watch::channel(Call::default());
        let answers = Arc::<Mutex<Answers>>::default();
        let heard = Arc::clone(&answers);
        connection.runtime.spawn(async move {
            while let Some(reply) = replies.next().await {
                if let Some(answer) = messages::read(build_id, &reply.payload) {
                    lock(&heard).note(answer);
                }
            }
        });
        connection.runtime.spawn(async move {
            loop {
                let call = messages::write(build_id, "a grader", &*current.borrow_and_update());
                let _ = client.publish_with_reply(CALLS, inbox.clone(), call.into()).await;
                if let Ok(Err(_)) = tokio::time::timeout(CALL_EVERY, current.changed()).await {
                    break;
                }
            }
        });
        Ok(Self { call, answers })
    }

    /// Changes the call, and makes it at once.
    pub(crate) fn announce(&self, call: Call) {
        self.call.send_replace(call);
    }

    /// The workers who have answered lately.
    pub(crate) fn present(&self) -> Vec<Presence> {
        lock(&self.answers).present().cloned().collect()
    }

    pub(crate) fn mismatches(&self) -> Vec<String> {
        lock(&self.answers).mismatches.clone()
    }

    pub(crate) fn warn_of_oddities(&self, engine: &Engine) {
        for why in self.mismatches() {
            engine.context.warn(format!("a worker takes no part: {why}"));
        }
        for worker in self.present().iter().filter(|worker| worker.site.sandbox == Tier::None) {
            engine
                .context
                .warn(format!("worker {} has no sandbox: programs run there with limits only", worker.site.name));
        }
    }

    /// Why nobody can take jobs with these needs, if nobody can.
    pub(crate) fn lack(&self, needs: &Abilities) -> Option<String> {
        let answers = lock(&self.answers);
        if answers.present().any(|worker| covers(&worker.abilities, needs)) {
            return None;
        }
        let languages = Vec::from_iter(needs.keys().map(String::as_str)).join(" and ");
        let unlike =
            answers.present().find(|worker| needs.keys().all(|language| worker.abilities.contains_key(language)));
        Some(match unlike {
            Some(worker) => format!(
                "worker {} has other settings for {languages}. Give the workers the [languages] tables of this judge.toml",
                worker.site.name
            ),
            None => format!("no worker has {languages}. Start one that has, with `judge worker`"),
        })
    }
}
