//! What is known of one student's work on one problem, beyond what its [`Grade`] shows.

use judge_engine::Source;
use judge_model::Grade;
use judge_problem::{Amount, Arrival};

/// One program that was handed in.
#[derive(Default)]
pub(crate) struct HandIn {
    pub(crate) source: Option<Source>,
    pub(crate) arrival: Arrival,
    /// Whether it came from a platform that marks all late work, so that no mark means on time.
    pub(crate) would_be_marked: bool,
}

#[derive(Default)]
pub(crate) struct Work {
    /// The one that the class's grade is for. At first that is the latest.
    pub(crate) counted: HandIn,
    /// The other attempts that may yet count, the latest first.
    pub(crate) others: Vec<(Grade, HandIn)>,
    pub(crate) adjustment: Option<Amount>,
    /// The points for each line of the problem's rubric, as far as they are filled in.
    pub(crate) rubric: Vec<Option<f64>>,
}

/// For each student and problem.
pub(crate) type Works = Vec<Vec<Work>>;

impl Work {
    pub(crate) fn hand_ins(&self) -> impl Iterator<Item = &HandIn> {
        [&self.counted].into_iter().chain(self.others.iter().map(|(_, other)| other))
    }
}
