//! The grading service: jobs in, events out. Part of the `judge` binary, not an offered API.
//!
//! A [`Job`] is one source and the tests that it has still to run. A client submits jobs to a [`Service`] at any time, and
//! hears of each through events that carry its id. The last of them has its result. [`LocalService`] does the jobs on this
//! machine. A cluster is the other service, and each of its workers is in turn a client of a `LocalService`, so there is one
//! path from a source to its result.

mod job;
mod keys;
mod local;
mod machine;
mod runner;
mod service;
#[cfg(test)]
mod tests;
mod withheld;

pub use job::{Assignment, Explaining, Job, Order};
pub use keys::{Fared, Keys};
pub use local::LocalService;
pub use machine::{Basis, Machine};
pub use service::{Service, run_all};
pub use withheld::Withheld;
