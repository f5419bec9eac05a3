//! Runs one program under limits and measures it. Part of the `judge` binary, not an offered API.
//!
//! # Theory of operation
//!
//! A *box* ([`RunBox`]) serves one program for many runs. In it lives a small single-threaded
//! *runner*: the judge's own executable, started again with [`RUNNER_ARGUMENT`]. The runner
//! confines itself once. Then, for each run, it receives a command and descriptors over a socket,
//! does vfork, limits and exec, polls memory and CPU time until the program ends, and reports the
//! figures. When the socket closes, it kills whatever is running and exits, so nothing outlives
//! the judge.
//!
//! A program that fails gives a [`RunReport`]. A box that fails gives an [`Error`].
//!
//! Whatever else is Linux's alone is in [`host`], so that no other crate names a system call or a path under `/proc`.

#![allow(unsafe_code)]

mod dialogue;
pub mod host;
mod isolated;
mod plan;
mod resident;
mod run_box;
mod runner;
mod shell_limits;
pub mod signals;
mod streams;
mod waiting;
mod wire;

use std::io;

pub use dialogue::{Dialogue, converse};
pub use isolated::{Breakdown, Isolated, serve_isolated};
pub use plan::{Command, Ending, Layout, Limit, Limits, Processes, Refused, RunReport, SYSTEM_PATHS, Usage};
pub use resident::{LONGEST_REQUEST, NoteTaking, Reply, Resident};
pub use run_box::{RunBox, Sandbox};
pub use runner::{RUNNER_ARGUMENT, no_processes_filter, serve};
pub use shell_limits::{Scarce, ShellLimit, lift_soft_limits, shell_limits};

/// A failure of the sandbox, never of the program in it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Setup(String),
    #[error("cannot start {program}: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("the box died during a run")]
    Died,
    #[error("interrupted")]
    Interrupted,
    #[error("cannot keep the program's output: {0}")]
    Output(io::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<rustix::io::Errno> for Error {
    fn from(errno: rustix::io::Errno) -> Self {
        Self::Io(errno.into())
    }
}

impl From<Error> for judge_model::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Interrupted => Self::Interrupted,
            Error::Io(cause) if cause.kind() == io::ErrorKind::FileTooLarge => {
                Self::machine(format!("cannot hand a program its input: {}", judge_model::explain(&cause)))
            }
            other => Self::machine(format!("the sandbox failed: {other}. `judge doctor` may say more")),
        }
    }
}

/// Lets a crate's unit tests build boxes or, given an argument and what serves it, start an [`Isolated`] child. Both start
/// the running executable again, and a test binary's `main` belongs to the test harness, so this takes over before that is reached.
#[macro_export]
macro_rules! serve_before_tests {
    () => {
        $crate::serve_before_tests!($crate::RUNNER_ARGUMENT, $crate::serve);
    };
    ($argument:expr, $serve:path) => {
        const _: () = {
            extern "C" fn take_over() {
                if std::env::args_os().nth(1).is_some_and(|argument| argument == $argument) {
                    std::process::exit($serve().is_err().into());
                }
            }
            #[used]
            #[allow(unsafe_code)]
            // SAFETY: the C library calls each entry of this section once, before `main`, as a C function.
            #[unsafe(link_section = ".init_array")]
            static TAKE_OVER: extern "C" fn() = take_over;
        };
    };
}
