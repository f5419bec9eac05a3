//! What a layout pays in the [search](crate::fitting) for each way in which it departs from the clauses.
//!
//! Only their proportions matter. Each trades trust in the prose against trust in the samples: the dearer a departure is,
//! the more other oddities the search accepts before it makes that one.

/// A layout that costs more than this is marked as a guess. It allows about two small departures.
pub(crate) const SURE: u32 = 16;
/// For each guide before this one. An earlier guide has the statement's own names, and so wins unless it fits badly.
pub(crate) const LATER_GUIDE: u32 = 40;

/// A clause that describes no line. One without names or a count may well be only talk.
pub(crate) const IDLE_CLAUSE: u32 = 15;
pub(crate) const IDLE_BARE_CLAUSE: u32 = 2;
/// A line that has no clause while some are left.
pub(crate) const UNDESCRIBED: u32 = 8;
/// A count that the clause does not give, and ignoring one that it does. Prose leaves out more than it gets wrong.
pub(crate) const UNSTATED: u32 = 9;
pub(crate) const IGNORED: u32 = 22;
/// An item that is a number in one place and text in another, which real inputs seldom have.
pub(crate) const MIXED: u32 = 30;

/// Counts that are made from earlier values, from the commonest: `n - 1`, `n + 1`, `2*n`, `n + m` and `2^n`.
pub(crate) const ONE_FEWER: u32 = 7;
pub(crate) const ONE_MORE: u32 = 18;
pub(crate) const DOUBLE: u32 = 18;
pub(crate) const SUM_OF_TWO: u32 = 20;
pub(crate) const POWER_OF_TWO: u32 = 24;

/// These fit nearly any sample, and so are last resorts: as many words or rows as it happens to have, a line taken
/// as text, and cases up to the end of the input.
pub(crate) const FIXED_LENGTH: u32 = 24;
pub(crate) const FIXED_ROWS: u32 = 30;
pub(crate) const UNSTATED_TEXT: u32 = 32;
pub(crate) const UNSTATED_EOF: u32 = 40;
/// A last line that looks like a closing one, where the prose speaks of none.
pub(crate) const UNSTATED_CLOSING_LINE: u32 = 20;

/// Cases that the prose does not plainly give. It is some evidence that a clause has as many rows.
pub(crate) const ROWS_AS_CASES: u32 = 4;
pub(crate) const UNSTATED_CASES: u32 = 13;
/// Cases up to the end are not free even if the prose hints at them, since "several lines" may have a count.
pub(crate) const STATED_EOF: u32 = 8;
