//! The machines that do jobs, and when a result from one holds on another.

use std::collections::BTreeMap;
use std::sync::Arc;

use judge_engine::{Engine, Language};
use judge_model::{Error, Provenance, Tier};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// A machine that takes jobs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    pub name: String,
    /// Alike for two machines only if their timings are.
    pub machine: String,
    pub sandbox: Tier,
    /// The version for each language that it has.
    pub toolchains: BTreeMap<String, String>,
}

/// What a result rests on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// What the program printed, or how it ended.
    Behaviour,
    /// Its time or its memory, which differ from one machine to another.
    Measurement,
}

impl Machine {
    /// This machine, with those of the languages that it has.
    pub fn here(engine: &Engine, languages: &[Arc<Language>]) -> Result<Self, Error> {
        let name = judge_sandbox::host::name();
        let machine = judge_sandbox::host::fingerprint();
        let version = |language: &Arc<Language>| {
            Some((language.name.clone(), engine.toolchains.of(language).ok()?.version.clone()))
        };
        let toolchains = languages.par_iter().filter_map(version).collect();
        Ok(Self { name, machine, sandbox: engine.boxes.tier()?, toolchains })
    }

    pub fn provenance(&self, language: &str) -> Provenance {
        let toolchain = self.toolchains.get(language).cloned().unwrap_or_default();
        Provenance { worker: self.name.clone(), machine: self.machine.clone(), toolchain, sandbox: self.sandbox }
    }

    /// Whether a result would come out the same here.
    pub fn would_repeat(&self, provenance: &Provenance, language: &str, basis: Basis) -> bool {
        self.toolchains.get(language) == Some(&provenance.toolchain)
            && (basis == Basis::Behaviour || self.machine == provenance.machine)
            // A program outside a box may have read the answers.
            && (provenance.sandbox != Tier::None || self.sandbox == Tier::None)
    }
}
