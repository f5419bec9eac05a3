//! A file, with whose it is and which problem it names.

use crate::intake::entries::Entry;
use crate::owner::Owner;

/// Which problem a path names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Named {
    Nothing,
    One(String),
    Several(Vec<String>),
    /// One of a site's problems that the judge does not know.
    Foreign,
}

#[derive(Clone)]
pub(super) struct Placed {
    pub(super) entry: Entry,
    pub(super) owner: Owner,
    /// The folders above the student's own.
    pub(super) above: String,
    /// Its path as its author had it.
    pub(super) inner: String,
    pub(super) named: Named,
    pub(super) late: bool,
    /// When the platform says that it was handed in.
    pub(super) time: Option<jiff::Timestamp>,
    /// The same for the first of the attempts that it lists and does not give.
    pub(super) also_tried: Vec<jiff::Timestamp>,
    /// A number that grows with each upload.
    pub(super) serial: Option<u64>,
    pub(super) layout: Option<&'static str>,
}
