//! What a source file says, read with tree-sitter. Part of the `judge` binary, not an offered API.
//!
//! This crate knows no language. Each language describes itself in a [`Grammar`]: its parser, which of its nodes are of
//! which [`Kind`], and how it spells what an edit writes ([`Editing`]).
//!
//! The parsers are C, and the files are strangers'. So the rest of the judge never holds a tree: it puts its questions to a
//! [`Syntax`], and a child process answers them from a [`Parsed`], under a cap on time and memory (`asking`).
//! tree-sitter recovers from errors, so every question has an answer even for a file that does not compile.

mod asking;
mod edit;
mod editing;
mod edits;
mod fingerprints;
mod flips;
mod functions;
mod grammar;
mod hosts;
mod items;
mod kinds;
mod macros;
mod node;
mod parsed;
mod parsing;
mod probes;
mod schemata;

pub use asking::{PARSER_ARGUMENT, Syntax, Unreadable, serve};
pub use edit::{Edit, Rank};
pub use editing::{Choosing, Editing, FlowChecks, Layout, Numbers, Sequences, Spelling, Swap};
pub use fingerprints::Fingerprint;
pub use functions::{Declaration, Function, Statement};
pub use grammar::{Grammar, Import};
pub use items::{Item, replaced};
pub use kinds::Kind;
pub use node::Node;
pub use parsed::{Parsed, Token};
pub use probes::{Lines, Probes};
pub use schemata::Schemata;
