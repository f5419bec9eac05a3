//! What a program may use, and how it is confined.

use std::fmt;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Bytes, Time};

/// Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 256 << 20, output: 128 << 20 }
    }
}

impl Limits {
    /// A program may wait for a core on a busy machine, and needs time to start however short its limit is.
    pub fn wall(&self) -> Duration {
        self.time * 3 + Duration::from_secs(1)
    }

    /// The problem's own programs are not being judged, so they get more than a submission does.
    pub fn patient(&self) -> Self {
        Self {
            time: (self.time * 5).max(Duration::from_secs(10)),
            memory: self.memory.max(1 << 30),
            output: self.output.max(Self::default().output),
        }
    }
}

/// The limits with a language's allowances.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LimitsInForce {
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory_kib: u64,
    pub output_kib: u64,
}

impl From<Limits> for LimitsInForce {
    fn from(limits: Limits) -> Self {
        let [cpu_ms, wall_ms] = [limits.time, limits.wall()].map(|time| time.as_millis() as u64);
        Self { cpu_ms, wall_ms, memory_kib: limits.memory >> 10, output_kib: limits.output >> 10 }
    }
}

impl fmt::Display for LimitsInForce {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [cpu, wall] = [self.cpu_ms, self.wall_ms].map(|time| Time(Duration::from_millis(time)));
        write!(
            f,
            "{cpu} CPU, {wall} wall, {} memory, {} output",
            Bytes(self.memory_kib << 10),
            Bytes(self.output_kib << 10)
        )
    }
}

/// How a box is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Namespaces,
    Landlock,
    /// Limits only.
    None,
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        })
    }
}
