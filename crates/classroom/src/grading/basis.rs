//! All that a problem's outcomes depend on, as keys, and what is to be done for each of its programs.

use std::path::PathBuf;
use std::time::Duration;

use judge_engine::Engine;
use judge_grading::{Assignment, Explaining, Fared, Keys, Withheld};
use judge_model::{CodeCheck, Error, Feedback};

use super::searches::{Searches, Searching};

/// What the programs for one problem share.
pub(crate) struct Basis {
    pub(super) keys: Keys,
    /// A name for all that an outcome depends on, but for its program. An outcome under any other is not today's.
    pub(crate) edition: String,
    pub(super) searching: Searching,
    /// `None` for one that is not wanted.
    pub(super) search_keys: Searches<Option<String>>,
    pub(crate) withheld: Withheld,
    pub(super) explaining: Explaining,
    /// Each with its key.
    pub(super) checks: Vec<(CodeCheck, String)>,
    pub(crate) include: Vec<PathBuf>,
}

impl Basis {
    pub(crate) fn new(engine: &Engine, assignment: &Assignment, searching: Searching) -> Result<Self, Error> {
        let problem = &assignment.problem;
        let keys = Keys::new(engine, problem, assignment.tests())?;
        let explaining = Explaining {
            suspects: problem.feedback >= Feedback::Line,
            fix_time: (problem.feedback == Feedback::Fix).then_some(searching.fix_time),
        };
        let search_keys = Searches {
            failing: searching.failing.and_then(|time| keys.search(Fared::Failing, time, explaining)),
            accepted: searching.accepted.and_then(|time| keys.search(Fared::Accepted, time, explaining)),
        };
        // A counterexample is part of an outcome. How long it was looked for is not what makes it true.
        let search = keys.search(Fared::Failing, Duration::ZERO, Explaining::default());
        Ok(Self {
            edition: keys.edition(engine, assignment)?.with_all(search).with_value(&problem.feedback).name(),
            searching,
            search_keys,
            withheld: Withheld::new(problem, assignment.tests())?,
            explaining,
            checks: problem.policy.checks.iter().map(|(check, _)| (check.clone(), keys.check(check))).collect(),
            include: engine.include.clone(),
            keys,
        })
    }
}
