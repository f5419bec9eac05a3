//! A problem's own submissions, and what is expected of each.

use std::path::Path;

use judge_model::{Files, Verdict};

use crate::Code;
use crate::tool::{children, is_no_program};
use judge_model::Verdict::{AC, CE, MLE, OLE, RE, TLE, WA};

/// What Kattis calls a run-time error.
pub(crate) const CRASHES: &[Verdict] = &[RE, MLE, OLE];
pub(crate) const FAILURES: &[Verdict] = &[WA, TLE, RE, MLE, OLE];

#[derive(Clone, Debug)]
pub struct Submission {
    /// Its path within the problem.
    pub name: String,
    /// The folder or the tag that says what is expected.
    pub label: String,
    pub code: Code,
    /// All of them must hold.
    pub expectations: Vec<Expectation>,
    /// What must hold of a group's tests, by the group's name, each with the word that said so.
    pub by_group: std::collections::BTreeMap<String, (String, Expectation)>,
}

#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// A pattern for the tests that this is about. `None` for all.
    pub tests: Option<String>,
    /// Unless it is empty, every test has one of these verdicts.
    pub permitted: Vec<Verdict>,
    /// Unless it is empty, some test has one of these.
    pub required: Vec<Verdict>,
    /// The least and the most points.
    pub points: Option<[f64; 2]>,
    /// Whether it earns some points but not all.
    pub partial: bool,
    /// What the checker says on some test.
    pub message: Option<String>,
    /// Whether it is kept out of setting and checking the time limit.
    pub untimed: bool,
}

impl Expectation {
    pub(crate) fn new(permitted: &[Verdict], required: &[Verdict]) -> Self {
        Self { permitted: permitted.into(), required: required.into(), ..Self::default() }
    }

    /// What the name of a folder under `submissions/` promises.
    pub(crate) fn of_folder(name: &str) -> Option<Self> {
        let fails = |required: &[Verdict]| Self::new(&[], required);
        Some(match &*judge_model::plain(name) {
            "ac" | "ok" | "accepted" | "correct" => Self::new(&[AC], &[]),
            "wa" | "wrong" | "wronganswer" => fails(&[WA]),
            "tle" | "slow" | "timelimitexceeded" => fails(&[TLE]),
            "mle" | "memorylimitexceeded" => fails(&[MLE]),
            "ole" | "outputlimitexceeded" => fails(&[OLE]),
            "re" => fails(&[RE]),
            "rte" | "runtimeerror" => fails(CRASHES),
            "ce" | "compileerror" => fails(&[CE]),
            "rejected" => fails(FAILURES),
            "bruteforce" => Self::new(&[AC, TLE, RE, MLE, OLE], &[TLE, RE, MLE, OLE]),
            "partial" | "partiallyaccepted" => Self { partial: true, ..Self::default() },
            _ => return None,
        })
    }
}

impl Submission {
    fn whole(&self) -> impl Iterator<Item = &Expectation> {
        self.expectations.iter().filter(|expectation| expectation.tests.is_none())
    }

    pub fn is_accepted(&self) -> bool {
        self.whole().any(|expectation| expectation.permitted == [AC])
            && self.whole().all(|expectation| !expectation.partial && expectation.points.is_none())
    }

    /// Whether the time limit must leave it room.
    pub fn must_be_fast(&self) -> bool {
        self.whole().any(|expectation| !expectation.permitted.is_empty() && !expectation.permitted.contains(&TLE))
            && self.whole().all(|expectation| !expectation.untimed)
    }

    /// Whether the time limit must stop it.
    pub fn must_be_slow(&self) -> bool {
        self.expectations.iter().any(|expectation| expectation.required == [TLE] && !expectation.untimed)
    }
}

/// Each file or folder in each folder of `submissions/`. One of whose folder nothing is known has no expectations.
pub(crate) fn find_submissions(folder: &Path, files: &Files, warnings: &mut Vec<String>) -> Vec<Submission> {
    let mut found = Vec::new();
    for label in children(files, "submissions") {
        let programs = children(files, &format!("submissions/{label}"));
        if programs.is_empty() && !is_no_program(&label) {
            let path = folder.join("submissions").join(&label);
            warnings.push(format!("{} is not used. Move it into a folder named after its verdict", path.display()));
        }
        for name in
            programs.iter().filter(|name| !is_no_program(name)).map(|name| format!("submissions/{label}/{name}"))
        {
            let expectations = Expectation::of_folder(&label).into_iter().collect();
            let code = Code { may_be_project: true, ..Code::at(folder, files, &name) };
            found.push(Submission { code, name, label: label.clone(), expectations, by_group: Default::default() });
        }
    }
    found
}
