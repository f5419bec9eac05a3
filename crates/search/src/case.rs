//! An input to try, and what came of trying it.

use judge_engine::{CheckedRun, Ending};
use judge_model::{Blob, Error, Verdict};
use judge_testgen::{Input, Recipe, Space};

/// An input to try.
#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) label: String,
    /// The shape that it was made in, or that what it was shrunk or mutated from was.
    pub(crate) shape: Option<&'static str>,
    pub(crate) text: Blob,
    /// `None` where there is no space, or it cannot read the text.
    pub(crate) input: Option<Input>,
    pub(crate) recipe: Option<Recipe>,
    /// A stored test has its own.
    pub(crate) answer: Option<Blob>,
}

impl Case {
    pub(crate) fn of(space: &dyn Space, input: Input, label: &str) -> Self {
        Self::written(Blob::from_bytes(space.write(&input)), Some(input), label)
    }

    pub(crate) fn written(text: Blob, input: Option<Input>, label: &str) -> Self {
        Self { label: label.into(), shape: None, text, input, recipe: None, answer: None }
    }

    pub(crate) fn values(&self) -> u64 {
        self.input.as_ref().map_or(self.text.len(), Input::values)
    }
}

/// What tells one kind of failure from another: the verdict and, for a crash, its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Kind {
    pub(crate) verdict: Verdict,
    pub(crate) cause: String,
}

impl Kind {
    pub(crate) fn of(checked_run: &CheckedRun) -> Self {
        let by_status = checked_run.run.exception.is_none() && matches!(checked_run.run.ending, Ending::Exited(_));
        let cause =
            if checked_run.verdict == Verdict::RE && !by_status { checked_run.run.cause() } else { String::new() };
        Self { verdict: checked_run.verdict, cause }
    }

    /// Whether it rests on a measurement, which may come out otherwise the next time.
    pub(crate) fn is_measured(&self) -> bool {
        matches!(self.verdict, Verdict::TLE | Verdict::MLE)
    }
}

/// How far the outcome of a trial can be relied on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Certainty {
    /// It was warm, or cut short, and so only suggests.
    Tentative,
    Firm,
}

/// An input that a search has tried, and what came of it.
#[derive(Clone)]
pub(crate) struct Trial {
    pub(crate) case: Case,
    pub(crate) checked_run: CheckedRun,
    pub(crate) certainty: Certainty,
    /// Whether the reference refused the input, so that the program was not run. It then counts as accepted.
    pub(crate) passed_over: bool,
    /// Whether the filter and the reference have yet to see the input.
    pub(crate) is_postponed: bool,
    /// Whether nothing else was running, so that its time and memory need no confirming.
    pub(crate) was_alone: bool,
    pub(crate) reference_trace: Option<std::sync::Arc<judge_engine::Trace>>,
}

impl Trial {
    /// A checker that cannot decide ends the search.
    pub(crate) fn new(case: Case, mut checked_run: CheckedRun, certainty: Certainty) -> Result<Self, Error> {
        if checked_run.verdict == Verdict::JE {
            let input = case.text.head(400)?;
            return Err(Error::problem(format!(
                "{}\nThe input:\n{}",
                checked_run.detail(),
                String::from_utf8_lossy(&input).trim_end()
            )));
        }
        checked_run.shape = case.shape.map(String::from);
        Ok(Self {
            checked_run,
            case,
            certainty,
            passed_over: false,
            is_postponed: false,
            was_alone: false,
            reference_trace: None,
        })
    }
}

pub(crate) fn from_recipe(space: &dyn Space, recipe: Recipe) -> Option<Case> {
    let (input, shape) = space.make(&recipe)?;
    Some(Case { recipe: Some(recipe), shape: Some(shape), ..Case::of(space, input, shape) })
}

/// Smaller inputs than this cost little more than starting the program does.
pub(crate) const TELLING_SIZE: u64 = 500;
