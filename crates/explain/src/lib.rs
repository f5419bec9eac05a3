//! From a counterexample to the faulty line, and to a fix. Part of the `judge` binary, not an offered API.
//!
//! Both rest on *examples*: inputs near the counterexample, some of which the program fails and some of which it passes.
//! A line is suspect if the failing ones reach it and the passing ones do not (`tracing`), or if an edit there mends the
//! failing ones and spares the others (`screening`). An edit that does so for all must then survive a search (`fixing`).
//! The reference is only ever run, and never read.

mod fixing;
mod screening;
mod suspects;
mod tracing;

use std::time::Duration;

use judge_engine::{Attempt, Program, Source, Variants};
use judge_model::{Error, Suspect};
use judge_problem::Test;
use judge_search::{Options, SearchSetup};

pub use self::fixing::Mended;
pub use self::screening::{Example, Screen};

/// A program that a search has broken.
pub struct Explainer<'a> {
    pub setup: &'a SearchSetup,
    /// As it was handed in, and as it was built.
    pub source: &'a Source,
    pub program: &'a Program,
    /// Those of the search.
    pub options: &'a Options,
}

#[derive(Default)]
pub struct Explanation {
    /// For each failure.
    pub suspects: Vec<Vec<Suspect>>,
    /// If a fix was wanted: that, or why there is none.
    pub mended: Option<Result<Mended, String>>,
}

impl Explainer<'_> {
    /// With `fix`, it also spends that long looking for one edit that mends all the failures and passes those tests.
    /// When it is cancelled, it gives what it has.
    pub fn explain(&self, failures: &[&Attempt], fix: Option<(Duration, &[Test])>) -> Result<Explanation, Error> {
        let (text, problem) = (self.source.text(), self.setup.problem());
        let syntax = self.source.language.parse(text.as_bytes()).filter(|_| problem.interactor.is_none());
        let Some(syntax) = syntax else {
            let what = if problem.interactor.is_some() {
                "an interactive program".into()
            } else {
                format!("a program in {}", self.source.language.title())
            };
            return Ok(Explanation {
                mended: fix.map(|_| Err(format!("the judge cannot edit {what}"))),
                ..Explanation::default()
            });
        };
        let variants = Variants::new(self.source, &syntax, self.program, problem);
        let (screen, mut explanation) = (Screen { variants: &variants, setup: self.setup }, Explanation::default());
        let mut work = || {
            let mut inquiries = Vec::new();
            for failure in failures {
                self.program.engine.context.stage("looking for the faulty line", None);
                let inquiry = suspects::inquire(self, &screen, &syntax, failure, inquiries.is_empty())?;
                explanation.suspects.push(inquiry.suspects.clone());
                inquiries.push(inquiry);
            }
            if let Some((time, tests)) = fix {
                explanation.mended = Some(fixing::fix(self, &screen, &syntax, inquiries, tests, time)?);
            }
            Ok(())
        };
        match work() {
            Ok(()) | Err(Error::Interrupted) => Ok(explanation),
            Err(error) => Err(error),
        }
    }
}
