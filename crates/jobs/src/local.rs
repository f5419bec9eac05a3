//! This machine as a crew.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use judge_engine::{Engine, Error, Language};
use judge_files::Key;
use rayon::prelude::*;

use crate::{Assignment, Crew, Job, Receiver, Site, Station};

pub struct Local<'e> {
    engine: &'e Engine,
    site: [Site; 1],
}

impl Site {
    /// The host's name, and a name for the machine that changes with its processor.
    pub fn this_machine() -> (String, String) {
        let read = |path: &str| std::fs::read_to_string(path).unwrap_or_default();
        let (name, processors) =
            (rustix::system::uname().nodename().to_string_lossy().into_owned(), read("/proc/cpuinfo"));
        let model = processors.lines().find(|line| line.starts_with("model name"));
        let machine = Key::default().with(&name).with(read("/etc/machine-id")).with_all(model).name();
        (name, machine)
    }

    /// This machine, with those of the languages that it has.
    pub fn here(engine: &Engine, languages: &[Arc<Language>]) -> Result<Self, Error> {
        let (name, machine) = Self::this_machine();
        let version =
            |language: &Arc<Language>| Some((language.name.clone(), engine.toolchain(language).ok()?.version.clone()));
        let toolchains = languages.par_iter().filter_map(version).collect();
        Ok(Self { name, machine, sandbox: engine.tier()?, toolchains })
    }
}

impl<'e> Local<'e> {
    pub fn new(engine: &'e Engine, languages: &[Arc<Language>]) -> Result<Self, Error> {
        Ok(Self { engine, site: [Site::here(engine, languages)?] })
    }
}

/// Runs `work` once in each of some slots, which share the threads that `-j` allows.
///
/// Each slot has threads of its own. In a shared pool, a thread that waits for a test would start
/// another whole job meanwhile, and a search that is timed would lose its time to that.
pub fn in_slots(slots: usize, work: impl Fn() -> Result<(), Error> + Sync) -> Result<(), Error> {
    let threads = (rayon::current_num_threads() / slots.max(1)).max(1);
    let slot = || {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build();
        pool.map_err(|error| Error::Judge(format!("cannot start a thread: {error}. Lower -j")))?.install(&work)
    };
    std::thread::scope(|scope| {
        let running: Vec<_> = (0..slots).map(|_| scope.spawn(slot)).collect();
        running.into_iter().try_for_each(|slot| slot.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

impl Crew for Local<'_> {
    fn sites(&self) -> &[Site] {
        &self.site
    }

    fn perform(&self, assignments: &[Assignment], jobs: &[Job], receive: Receiver<'_>) -> Result<(), Error> {
        let stations: Vec<Station<'_>> = assignments
            .iter()
            .map(|assignment| Station::new(self.engine, &assignment.problem, assignment.tests()))
            .collect();
        let next = AtomicUsize::new(0);
        in_slots(rayon::current_num_threads().min(jobs.len()), || {
            loop {
                let at = next.fetch_add(1, Relaxed);
                let Some(job) = jobs.get(at) else { return Ok(()) };
                let outcome = stations[job.assignment].perform(&self.site[0], &job.source, &job.order);
                outcome.and_then(|outcome| receive(at, outcome)).inspect_err(|_| next.store(jobs.len(), Relaxed))?;
            }
        })
    }
}
