//! Who is who. People are the ledger's own: a roster is matched to them (`pairing`, `enrolling`), and so are the names on a
//! download's files (`placing`). Where that could go two ways, nothing moves until the teacher has said which (`changing`).

mod changing;
pub(crate) mod enrolling;
mod looks;
mod pairing;
pub(crate) mod placing;

pub use self::changing::{admit, find, join_by_name, merge, remove, rename};
pub use self::pairing::MatchBy;
