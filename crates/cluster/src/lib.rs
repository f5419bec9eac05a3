//! Jobs and outcomes over NATS JetStream. Part of the `judge` binary, not an offered API.
//!
//! # Theory of operation
//!
//! Each run of `grade` has a *depot* on the server: a work queue for its jobs and their outcomes, and
//! an object store for content, named by hash. It makes the depot, and deletes it when it is done.
//!
//! While it runs, it *calls* once a second, naming its queues and the languages that each needs. Every
//! worker answers with what it has. So a grader knows who is there, and a worker knows which depots
//! are alive, and takes from them in turn.
//!
//! A worker tells the server that it is still at a job. If it falls silent, the server hands the job to
//! another. A job may thus be done twice: the grader counts the first outcome. Everything else is
//! [`judge_jobs`], exactly as on one machine.
//!
//! The threads that judge are plain ones. They wait on a small tokio runtime, which stays in this crate.

mod connection;
mod depot;
mod grader;
mod lease;
mod messages;
mod roll;
mod shipping;
mod worker;

pub use grader::Cluster;
pub use worker::{Served, Worker};
