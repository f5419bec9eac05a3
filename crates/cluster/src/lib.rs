//! Jobs and outcomes over NATS JetStream. Part of the `judge` binary, not an offered API.
//!
//! # Theory of operation
//!
//! A grader is a [`Cluster`], which is a grading service like any other. While it has jobs, it has a *depot* on the
//! server: a work queue for the jobs and their results, and an object store for content, named by hash.
//!
//! While it runs, it *calls* once a second, naming its queues and the languages that each needs. Every
//! worker answers with what it has. So a grader knows who is there, and a worker knows which depots
//! are alive, and takes from them in turn.
//!
//! A worker tells the server that it is still at a job. If it falls silent, the server hands the job to
//! another. A job may thus be done twice: the grader counts the first outcome. Everything else is
//! [`judge_grading`], exactly as on one machine.
//!
//! The threads that judge are plain ones. They wait on a small tokio runtime, which stays in this crate.

mod abilities;
mod batch;
mod clients;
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
