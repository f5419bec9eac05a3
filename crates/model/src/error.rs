//! Why the judge could not do something. A program that fails is no error: it gets a verdict.

use serde::{Deserialize, Serialize};

use crate::FileError;

/// Something that the user gave cannot be used. The message names the file, the place and the remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct UsageError {
    /// For scripts: `config`, `spec`, `problem`, `file` and so on.
    pub code: &'static str,
    pub message: String,
}

impl UsageError {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl From<FileError> for UsageError {
    fn from(error: FileError) -> Self {
        Self::new("file", error.to_string())
    }
}

/// Whose fault it is that a program could not be judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// The problem's reference, checker, generator or validator is broken. It will be on every machine.
    Problem,
    /// A toolchain, the disk, the sandbox, the network or the judge itself. Another try may work.
    Machine,
}

/// The reason for a `JE`. It is never a verdict on a program, and is never stored.
///
/// A cluster's messages carry only the text, so a fault that comes from a worker counts as a machine's.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{message}")]
#[serde(from = "String", into = "String")]
pub struct Fault {
    pub blame: Blame,
    pub message: String,
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self { blame: Blame::Machine, message }
    }
}

impl From<Fault> for String {
    fn from(fault: Fault) -> Self {
        fault.message
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Usage(#[from] UsageError),
    #[error(transparent)]
    Fault(Fault),
    /// The work was cancelled, as by Ctrl-C.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub fn usage(code: &'static str, message: impl Into<String>) -> Self {
        Self::Usage(UsageError::new(code, message))
    }

    pub fn problem(message: String) -> Self {
        Self::Fault(Fault { blame: Blame::Problem, message })
    }

    pub fn machine(message: String) -> Self {
        Self::Fault(Fault { blame: Blame::Machine, message })
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self::machine(error.to_string())
    }
}

/// Sets a fault apart from the other errors, for a caller to whom it means `JE` rather than the end of the command.
pub fn catch_fault<T>(result: Result<T, Error>) -> Result<Result<T, Fault>, Error> {
    match result {
        Err(Error::Fault(fault)) => Ok(Err(fault)),
        other => other.map(Ok),
    }
}
