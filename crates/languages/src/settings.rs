//! The `[languages.NAME]` and `[rules.NAME.LANGUAGE]` tables. Every key is optional, so that a
//! later file can change one key of an earlier file's table.

use std::collections::BTreeMap;

use judge_model::{Bytes, Limits, Time};
use serde::{Deserialize, Serialize};

/// Defines a table of optional keys, and the laying of one such table over another.
macro_rules! settings {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $key:ident: $kind:ty,)* }) => {
        $(#[$about])*
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$doc])* pub $key: Option<$kind>,)*
        }

        impl $name {
            pub fn overlay(&mut self, later: &Self) {
                $(if later.$key.is_some() {
                    self.$key.clone_from(&later.$key);
                })*
            }
        }
    };
}

settings! {
    /// How one language is built and run. The manual's page on languages explains each key.
    LanguageSettings {
        title: String,
        extensions: Vec<String>,
        main: String,
        compiler: Vec<String>,
        runtime: Vec<String>,
        locate: Vec<String>,
        version: Vec<String>,
        library: Vec<String>,
        install: String,
        build: Vec<String>,
        run: Vec<String>,
        extra_flags: Vec<String>,
        /// Flags for the standards of the language. A source that the first rejects is given the second.
        standards: [String; 2],
        env: BTreeMap<String, String>,
        build_env: BTreeMap<String, String>,
        readable: Vec<String>,
        family: String,
        processes: bool,
        stack: Bytes,
        reserve: Bytes,
        build_time: Time,
        build_memory: Bytes,
        includes: bool,
        header: String,
        /// Each is a version, or a table as under `[dependencies]` in `Cargo.toml`.
        crates: BTreeMap<String, toml::Value>,
        build_cache: String,
        warm_up: String,
        entry: String,
        out_of_memory: String,
        exception: String,
        thread_exception: String,
        place: String,
        sanitize: Vec<String>,
        trace: Vec<String>,
        strict: Vec<String>,
        leaks: Vec<String>,
        many_edits: Vec<String>,
        warnings: Vec<String>,
        debug: Vec<String>,
        define: String,
        small_heap: Vec<String>,
        hello: String,
        comment: String,
    }
}

settings! {
    /// What a rule set says of one language.
    RuleSettings {
        build_flags: Vec<String>,
        run_flags: Vec<String>,
        time: Allowance<Time>,
        memory: Allowance<Bytes>,
    }
}

impl RuleSettings {
    /// A problem's limits with these allowances.
    pub fn allowed(&self, limits: &Limits) -> Limits {
        let time = self.time.map_or(limits.time, |more| limits.time.mul_f64(more.times) + more.plus.0);
        let memory = self.memory.map_or(limits.memory, |more| (limits.memory as f64 * more.times) as u64 + more.plus.0);
        Limits { time, memory, ..*limits }
    }
}

/// A limit is multiplied by `times`, and then `plus` is added.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Allowance<T> {
    #[serde(default = "once", deserialize_with = "factor")]
    pub times: f64,
    #[serde(default)]
    pub plus: T,
}

fn once() -> f64 {
    1.0
}

fn factor<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    match f64::deserialize(deserializer)? {
        factor @ 0.01..=100.0 => Ok(factor),
        _ => Err(serde::de::Error::custom("`times` must be from 0.01 to 100")),
    }
}
