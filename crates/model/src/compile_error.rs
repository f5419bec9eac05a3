//! A source that gives no program.

use serde::{Deserialize, Serialize};

/// Why a source gives no program: `CE`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct CompileError {
    pub message: String,
    /// Whether the compiler was stopped at a limit, which it might keep on another day.
    pub at_limit: bool,
    /// Whether nothing but the source can have caused it.
    pub is_certain: bool,
}

/// In a cluster's messages, the usual kind is its text alone.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Written {
    Plain(String),
    AtLimit { at_limit: String },
}

impl From<Written> for CompileError {
    fn from(written: Written) -> Self {
        match written {
            Written::Plain(message) => Self::certain(message),
            Written::AtLimit { at_limit } => Self::at_limit(at_limit),
        }
    }
}

impl From<CompileError> for Written {
    fn from(CompileError { message, at_limit, .. }: CompileError) -> Self {
        if at_limit { Self::AtLimit { at_limit: message } } else { Self::Plain(message) }
    }
}

impl CompileError {
    pub fn certain(message: String) -> Self {
        Self { message, at_limit: false, is_certain: true }
    }

    pub fn said(message: String) -> Self {
        Self { message, at_limit: false, is_certain: false }
    }

    pub fn at_limit(message: String) -> Self {
        Self { message, at_limit: true, is_certain: true }
    }
}
