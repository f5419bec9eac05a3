//! What is shown of a failure, as plain data. This is the one place that chooses its parts, titles them and marks the difference.
//!
//! A [`Failure`] is one failing run, and a [`Diagnosis`] is what a search has added to a submission. Three views lay them out,
//! and decide nothing else: `terminal` here, which the feedback files use too; `details.js` in `report.html`, which gets
//! them as JSON; and the server's template `failure.html`.
//!
//! Nothing here withholds anything. For a student, build them from a [`judge_model::SubmissionView`].

mod diagnosis;
pub(crate) mod terminal;
mod text;

use judge_model::{Counterexample, Difference, Excerpt, Mismatch, TestResult, Verdict};
use serde::Serialize;

pub use self::diagnosis::{Diagnosis, DiffLine, Edit, LineKind, Remark, Suspects};
pub use self::text::{Mark, Role, Text};

/// One failing run.
#[derive(Debug, Serialize)]
pub struct Failure {
    pub name: String,
    pub verdict: Verdict,
    /// What went wrong, in words. Its text may be empty.
    pub reason: Remark,
    #[serde(skip)]
    pub(crate) basis: Basis,
    /// The input, the answer and the output, in that order, as far as there are any.
    pub texts: Vec<Text>,
    /// How the output could be accepted after all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Section>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Section>,
    /// For a counterexample whose input is cut short among the texts.
    #[serde(skip)]
    pub whole_input: Option<Section>,
}

/// What shows a run to be wrong.
#[derive(Debug, PartialEq)]
pub(crate) enum Basis {
    /// Only the reason says it, as for a crash, a limit, a file or a function's result.
    Words,
    /// The problem's checker has refused the output, and the reason is its message.
    Checker,
    /// The output is not the answer, from this place on.
    Difference(Difference),
}

/// A text under a title, in which nothing is marked.
#[derive(Debug, PartialEq, Serialize)]
pub struct Section {
    pub title: &'static str,
    pub text: String,
}

impl Section {
    fn new(title: &'static str, text: &str) -> Self {
        Self { title, text: text.into() }
    }

    fn transcript(text: &str) -> Self {
        Self::new("transcript: < to the program, > from it", if text.is_empty() { "(nothing was said)" } else { text })
    }

    /// `None` if the program wrote nothing there.
    pub(crate) fn stderr(text: &str) -> Option<Self> {
        (!text.is_empty()).then(|| Self::new("standard error", text))
    }
}

impl Basis {
    fn of(mismatch: Option<&Mismatch>) -> Self {
        match mismatch {
            Some(Mismatch { difference: Some(difference), .. }) => Self::Difference(difference.clone()),
            Some(Mismatch { in_words: false, .. }) => Self::Checker,
            _ => Self::Words,
        }
    }
}

/// The answer and the output.
fn outputs(mismatch: &Mismatch, basis: &Basis) -> Vec<Text> {
    let Mismatch { expected, actual, .. } = mismatch;
    match basis {
        Basis::Checker if expected.lines.is_empty() => vec![Text::output(actual)],
        Basis::Checker => vec![Text::one_of_many_answers(expected), Text::output(actual)],
        Basis::Words => vec![Text::answer(expected), Text::output_against(actual, expected)],
        Basis::Difference(difference) => vec![Text::answer(expected), Text::wrong_output(actual, expected, difference)],
    }
}

fn advice_to_accept(checker: &str) -> String {
    let how = if checker.starts_with("float") { "rounding" } else { "letter case" };
    format!("The outputs differ only in {how}. To accept them, add --checker {checker}")
}

impl Failure {
    pub fn of(test: &TestResult) -> Self {
        let mismatch = test.mismatch.as_deref();
        let basis = Basis::of(mismatch);
        let mut texts = Vec::new();
        if let Some(input) = &test.input {
            texts.push(Text::input(input));
        }
        if let Some(mismatch) = mismatch {
            texts.extend(outputs(mismatch, &basis));
        }
        let lead = if basis == Basis::Checker { "checker:" } else { "" };
        Self {
            name: test.name.clone(),
            verdict: test.verdict,
            reason: Remark { lead: lead.into(), text: test.detail.clone() },
            basis,
            texts,
            advice: mismatch.and_then(|mismatch| mismatch.accepted_by.as_deref()).map(advice_to_accept),
            transcript: test.transcript.as_deref().map(Section::transcript),
            stderr: Section::stderr(&test.stderr),
            whole_input: None,
        }
    }

    /// Its author will want to run the input, so all of that is there.
    pub(crate) fn of_counterexample(found: &Counterexample) -> Self {
        let mut failure = Self::of(&found.shown);
        let is_cut_short = found.shown.input.as_ref().is_some_and(|input| !input.whole);
        if is_cut_short {
            failure.whole_input = found.input.as_deref().map(|input| Section::new("The whole input", input));
        }
        failure
    }

    /// For a test that is not the first with its verdict. Of that, only the reason and the start of the output are kept.
    pub fn in_brief(test: &TestResult) -> Self {
        let failure = Self::of(test);
        if test.output.is_empty() || test.input.is_some() {
            return failure;
        }
        let lines = test.output.lines().map(String::from).collect();
        failure.with_output(&Excerpt { first_line: 1, first_column: 1, lines, whole: !test.output.ends_with('…') })
    }

    /// Adds what the program printed, unless that is among the texts already.
    #[must_use]
    pub fn with_output(mut self, output: &Excerpt) -> Self {
        if self.text(Role::Output).is_none() {
            self.texts.push(Text::output(output));
        }
        self
    }

    pub(crate) fn text(&self, role: Role) -> Option<&Text> {
        self.texts.iter().find(|text| text.role == role)
    }
}

#[cfg(test)]
mod tests;
