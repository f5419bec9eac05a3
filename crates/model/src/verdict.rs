//! The verdicts.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub enum Verdict {
    AC,
    WA,
    TLE,
    MLE,
    OLE,
    RE,
    CE,
    JE,
}

impl Verdict {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::AC => "accepted",
            Self::WA => "wrong answer",
            Self::TLE => "time limit exceeded",
            Self::MLE => "memory limit exceeded",
            Self::OLE => "output limit exceeded",
            Self::RE => "runtime error",
            Self::CE => "compile error",
            Self::JE => "judge error",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}
