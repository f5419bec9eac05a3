//! An input to try, and what came of trying it.

use judge_engine::{Attempt, Ending};
use judge_model::{Blob, Error, Verdict};
use judge_testgen::{Input, Recipe, Spec};

/// An input to try.
#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) label: String,
    /// The shape that it was made in, or that what it was shrunk or mutated from was.
    pub(crate) shape: Option<&'static str>,
    pub(crate) text: Blob,
    /// `None` without a spec.
    pub(crate) input: Option<Input>,
    pub(crate) recipe: Option<Recipe>,
    /// A stored test has its own.
    pub(crate) answer: Option<Blob>,
}

impl Case {
    pub(crate) fn of(spec: &Spec, input: Input, label: &str) -> Self {
        Self::written(Blob::from_bytes(spec.write(&input)), Some(input), label)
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
pub(crate) struct Kind(pub(crate) Verdict, pub(crate) String);

impl Kind {
    pub(crate) fn of(attempt: &Attempt) -> Self {
        let by_status = attempt.run.exception.is_none() && matches!(attempt.run.ending, Ending::Exited(_));
        Self(
            attempt.verdict,
            if attempt.verdict == Verdict::RE && !by_status { attempt.run.cause() } else { String::new() },
        )
    }

    /// Whether it rests on a measurement, which may come out otherwise the next time.
    pub(crate) fn is_measured(&self) -> bool {
        matches!(self.0, Verdict::TLE | Verdict::MLE)
    }
}

#[derive(Clone)]
pub(crate) struct Trial {
    pub(crate) case: Case,
    pub(crate) attempt: Attempt,
    /// Whether it was warm, or cut short, and so only suggests.
    pub(crate) tentative: bool,
    /// Whether the reference refused the input, so that the program was not run. It then counts as accepted.
    pub(crate) passed_over: bool,
    /// Whether the filter and the reference have yet to see the input.
    pub(crate) is_postponed: bool,
    /// Whether nothing else was running, so that its time and memory need no confirming.
    pub(crate) was_alone: bool,
    pub(crate) reference_trace: Option<std::sync::Arc<judge_engine::Trace>>,
}

impl Trial {
    /// A checker that cannot rule ends the search.
    pub(crate) fn new(case: Case, mut attempt: Attempt, tentative: bool) -> Result<Self, Error> {
        if attempt.verdict == Verdict::JE {
            let input = case.text.head(400)?;
            return Err(Error::problem(format!(
                "{}\nThe input:\n{}",
                attempt.detail(),
                String::from_utf8_lossy(&input).trim_end()
            )));
        }
        attempt.shape = case.shape.map(String::from);
        Ok(Self {
            attempt,
            case,
            tentative,
            passed_over: false,
            is_postponed: false,
            was_alone: false,
            reference_trace: None,
        })
    }
}

pub(crate) fn from_recipe(spec: &Spec, recipe: Recipe) -> Option<Case> {
    let (input, shape) = spec.generate_named(&recipe).ok()?;
    Some(Case { recipe: Some(recipe), shape: Some(shape), ..Case::of(spec, input, shape) })
}

/// Smaller inputs than this cost little more than starting the program does.
pub(crate) const TELLING_SIZE: u64 = 500;
