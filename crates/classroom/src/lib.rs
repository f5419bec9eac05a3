//! Submissions in, grades out. Part of the `judge` binary, not an offered API.
//!
//! ```text
//! download ── intake, importing ──┐                        ┌── exports
//!                                 ├──▶ ledger ──▶ gradebook ┤
//! browser ── the server ──────────┘      ▲                  └── the server's pages
//!                         rulings, identity, grading
//! ```
//!
//! One folder is one course, and its [`Ledger`] has all the facts: people, attempts, rulings and outcomes. A [`Course`] is
//! that ledger with the problems as they are today. Its grades are worked out by the `gradebook` whenever they are asked
//! for, and are never stored. [`grade`] is all of that for one download; a server drives the same parts itself.

mod book;
mod column;
mod course;
mod delivery;
mod exports;
mod field;
mod folder;
mod gradebook;
mod grading;
pub mod identity;
mod importing;
mod intake;
mod ledger;
pub mod links;
mod outcome;
mod output;
mod owner;
mod pipeline;
mod program;
mod recipe;
mod remembered;
mod request;
mod roster;
mod rulings;
mod similarity;
mod spelling;
mod table;

pub use book::Book;
pub use column::Column;
pub use course::{Course, Faults, Membership, Opening, Outlook, Team, Upload, drop_problem};
pub use exports::{Wanted, WriteFile, csv};
pub use field::Field;
pub use gradebook::{AttemptsLeft, NOT_MARKED, Prospect};
pub use grading::{Progress, Searching};
pub use importing::Owners;
pub use intake::read_submission;
pub use ledger::{
    Attempt, AttemptId, Enrolment, Entry, Ledger, Opener, Origin, People, Person, PersonId, Role, Scope, Secret,
    TEACHER, Tables, back_up, restore,
};
pub use outcome::Outcome;
use owner::Owner;
pub use pipeline::{Graded, compare, grade, rehearse};
pub use recipe::{Flag, Place, Recall, Recipe};
pub use remembered::{ClassSettings, holds_a_class};
pub use request::{Problems, Request};
pub use roster::ChosenColumns;
use roster::Roster;
pub use rulings::form::{Declined, Form, Overview, Side};
pub use similarity::THRESHOLD;
