//! What a search has added to a submission: hints, a counterexample, suspect lines and a fix.

use judge_model::{Counterexample, Fix, Hint, Judged, SubmissionView, Suspect, count};
use serde::Serialize;

use super::Failure;

/// The lines of a unified diff before its first change or context: two that name the file, and one that gives the place.
const DIFF_HEADER_LINES: usize = 3;

#[derive(Debug, Default, Serialize)]
pub struct Diagnosis {
    pub hints: Vec<Remark>,
    pub counterexample: Option<Failure>,
    pub suspects: Option<Suspects>,
    pub fix: Option<Edit>,
}

/// A sentence or a few.
#[derive(Debug, PartialEq, Serialize)]
pub struct Remark {
    /// The words before it that say what it is, such as `checker:`. They may be empty.
    pub lead: String,
    pub text: String,
}

#[derive(Debug, Serialize)]
pub struct Suspects {
    pub title: String,
    /// The likeliest first.
    pub lines: Vec<Suspect>,
}

/// A fix as it is shown.
#[derive(Debug, Serialize)]
pub struct Edit {
    pub title: &'static str,
    /// What the edit is known to do.
    pub claim: String,
    pub diff: Vec<DiffLine>,
    /// A path on the judge's machine, which is of no use in a page.
    #[serde(skip)]
    pub(crate) saved_as: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct DiffLine {
    pub kind: LineKind,
    /// With its sign.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LineKind {
    /// It says something about the file, and is no line of it.
    Note,
    Added,
    Removed,
    Kept,
}

impl Diagnosis {
    pub fn for_student(view: &SubmissionView) -> Self {
        Self {
            hints: view.hints.iter().map(Remark::hint).collect(),
            counterexample: view.counterexample.as_ref().map(Failure::of_counterexample),
            suspects: Suspects::of(&view.suspects),
            fix: view.fix.as_ref().map(Edit::of),
        }
    }

    /// It has one hint of each kind. The counterexample's is preferred, since that input is shown beside it.
    pub(crate) fn for_teacher(judged: &Judged, found: Option<&Counterexample>) -> Self {
        let mut hints: Vec<&Hint> = Vec::new();
        for hint in judged.hints.iter().chain(found.iter().flat_map(|found| &found.hints)) {
            match hints.iter_mut().find(|known| known.code == hint.code) {
                Some(known) => *known = hint,
                None => hints.push(hint),
            }
        }
        Self {
            hints: hints.into_iter().map(Remark::hint).collect(),
            counterexample: found.map(|found| Failure::of(&found.shown)),
            suspects: found.and_then(|found| Suspects::of(&found.suspects)),
            fix: found.and_then(|found| found.fix.as_ref()).map(Edit::of),
        }
    }
}

impl Remark {
    pub(crate) fn hint(hint: &Hint) -> Self {
        Self { lead: format!("hint [{}]:", hint.code), text: hint.text.clone() }
    }
}

impl Suspects {
    /// `None` if there are none.
    pub(crate) fn of(suspects: &[Suspect]) -> Option<Self> {
        let file = suspects.first()?.file.rsplit('/').next().unwrap_or_default();
        let noun = if suspects.len() == 1 { "line" } else { "lines" };
        Some(Self { title: format!("suspect {noun} in {file}"), lines: suspects.to_vec() })
    }
}

impl Edit {
    pub(crate) fn of(fix: &Fix) -> Self {
        let line = |(at, text): (usize, &str)| {
            let kind = match text.chars().next() {
                _ if at < DIFF_HEADER_LINES => LineKind::Note,
                Some('\\') => LineKind::Note,
                Some('+') => LineKind::Added,
                Some('-') => LineKind::Removed,
                _ => LineKind::Kept,
            };
            DiffLine { kind, text: text.into() }
        };
        let claim = format!(
            "With this edit of line {}, the program passes every test and counterexample, and {} of a fresh search. That is no proof, so read it first.",
            fix.line,
            count(fix.trials, "trial")
        );
        Self {
            title: "A possible fix",
            claim,
            diff: fix.diff.lines().enumerate().map(line).collect(),
            saved_as: fix.saved_as.clone(),
        }
    }
}

impl LineKind {
    /// As it is serialised. The pages' style has a class of each name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Kept => "kept",
        }
    }
}
