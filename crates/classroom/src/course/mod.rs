//! A course: its ledger, with the problems and the roster as they are today.
//!
//! It is made anew whenever those may have changed (`syllabus`, `loading`). It reads the ledger into `books` and those into
//! a class (`reading`), finds whom a name means (`directory`) and what the roster makes of them (`membership`), and takes in
//! the teacher's `sheets`. For a server, it finds the program in an `upload`, and does the `handing_in`.

mod books;
mod directory;
mod handing_in;
mod loading;
mod membership;
mod opening;
mod reading;
mod sheets;
mod syllabus;
mod upload;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use judge_engine::Engine;
use judge_grading::Assignment;
use judge_model::{Blob, Error, did_you_mean};
use judge_problem::Listing;
use tempfile::TempDir;

use self::books::{Summaries, WholeBook};
pub(crate) use self::directory::Directory;
pub use self::handing_in::Outlook;
pub use self::membership::{Membership, Team};
pub use self::opening::{Faults, Opening};
pub(crate) use self::opening::{Purpose, refuse_draft};
use self::sheets::SheetState;
pub use self::upload::Upload;
use crate::column::Column;
use crate::grading::Basis;
use crate::ledger::{Ledger, PersonId, StoredProblem, Tables};
use crate::{ClassSettings, Roster};

/// `columns`, `assignments`, `bases` and `stored` have an entry for each problem, in one order.
pub struct Course {
    pub engine: Engine,
    pub ledger: Arc<Ledger>,
    pub columns: Vec<Column>,
    pub assignments: Vec<Arc<Assignment>>,
    /// The places of the problems that this command was given. The others are there for the work that the ledger has.
    pub current: Vec<usize>,
    /// The ledger's [revision](Tables::revision) when it was loaded.
    pub revision: i64,
    /// For each problem, what its programs share.
    pub(crate) bases: Vec<Basis>,
    pub(crate) stored: Vec<StoredProblem>,
    pub(crate) out: PathBuf,
    pub(crate) class_settings: ClassSettings,
    pub(crate) roster: Option<Roster>,
    /// A person for each row of the roster.
    pub(crate) enrolled: Vec<PersonId>,
    /// The places of the problems that a worksheet's grade is for.
    pub(crate) on_worksheet: Vec<usize>,
    /// The problems that sheets may name, and those of the ledger's that are in no gradebook.
    pub(crate) known: Vec<Listing>,
    pub(crate) left_out: BTreeSet<String>,
    /// Each name in the ledger that is now an alias, with its problem's name.
    renamed: Vec<(String, String)>,
    summaries: Mutex<Summaries>,
    whole_book: Mutex<Option<WholeBook>>,
    sheets: Mutex<SheetState>,
    _copies: TempDir,
}

impl Course {
    /// A problem's place in the lists.
    pub fn column_of(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.shown.name == name)
    }

    /// The same, if students may see it and hand in.
    pub fn open_column_of(&self, name: &str) -> Option<usize> {
        self.open_columns().find(|at| self.columns[*at].shown.name == name)
    }

    /// The places of all such problems.
    pub fn open_columns(&self) -> impl Iterator<Item = usize> {
        let now = jiff::Timestamp::now();
        self.current.iter().copied().filter(move |at| self.columns[*at].has_opened(now))
    }

    pub fn has_roster(&self) -> bool {
        self.roster.is_some()
    }

    /// Whether the answer to an input could be that to a hidden test.
    pub fn may_give_away(&self, problem: usize, input: &Blob) -> Result<bool, Error> {
        self.bases[problem].withheld.may_give_away(input)
    }
}

/// Takes a problem out of the gradebook. Its attempts stay in the ledger, and come back if it is graded or served again.
pub fn drop_problem(tables: &Tables<'_>, name: &str) -> Result<(), Error> {
    let problems = tables.problems()?;
    let Some((_, stored)) = problems.iter().find(|(other, _)| other == name) else {
        let advice = did_you_mean(name, problems.iter().map(|(name, _)| name.as_str()));
        return Err(Error::usage("unknown-problem", format!("the course has no problem `{name}`. {advice}")));
    };
    tables.keep_problem(name, &StoredProblem { is_dropped: true, ..stored.clone() })
}
