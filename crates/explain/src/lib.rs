//! From a counterexample to the faulty line, and to a fix. Part of the `judge` binary, not an offered API.
//!
//! Both rest on *examples*: inputs near the counterexample, some of which the program fails and some of which it passes.
//! A line is suspect if the failing ones reach it and the passing ones do not (`tracing`), or if an edit there mends the
//! failing ones and spares the others (`screening`). An edit that does so for all must then survive a search (`fixing`).
//! The reference is only ever run, and never read.
//!
//! `suspects` gathers all that for one failure, `weights` says what each kind of evidence is worth, and `evidence` chooses
//! the lines to name.

mod evidence;
mod fixing;
mod inquiry;
mod screening;
mod suspects;
mod tracing;
mod weights;

use std::time::Duration;

use judge_engine::{CheckedRun, Program, Source, Variants};
use judge_model::{Error, Suspect};
use judge_problem::Test;
use judge_search::{Options, SearchSetup};

pub use self::fixing::Mended;
use self::inquiry::Inquiry;
pub use self::screening::{Example, Screen};

/// The time for one failure's suspects, and for those of all the failures together. Builds do not count.
const TIME_EACH: Duration = Duration::from_secs(3);
const TIME_IN_ALL: Duration = Duration::from_secs(4);

/// A program that a search has broken.
pub struct Explainer<'a> {
    pub setup: &'a SearchSetup,
    /// As it was handed in, and as it was built.
    pub source: &'a Source,
    pub program: &'a Program,
    /// Those of the search.
    pub options: &'a Options,
}

/// What was learnt of a program's failures.
pub struct Inquest<'a> {
    explainer: &'a Explainer<'a>,
    /// Or else why the program cannot be edited.
    variants: Result<Variants<'a>, String>,
    /// One for each failure, up to the first whose inquiry broke down.
    inquiries: Vec<Inquiry>,
}

impl Explainer<'_> {
    /// Looks for the suspects of each failure. Where that breaks down, there are none, and a warning says why.
    pub fn inquire(&self, failures: &[&CheckedRun]) -> Result<Inquest<'_>, Error> {
        let context = &self.program.engine.context;
        let problem = self.setup.problem();
        let variants = match problem.interactor {
            Some(_) => Err("the judge cannot edit an interactive program".into()),
            None => Variants::new(self.source, self.program, problem)
                .ok_or_else(|| format!("the judge cannot edit a program in {}", self.source.language.title())),
        };
        let mut inquiries = Vec::new();
        if let Ok(variants) = &variants {
            context.stage("looking for the faulty line", None);
            let screen = Screen { variants, setup: self.setup };
            let time = TIME_EACH.min(TIME_IN_ALL / failures.len().max(1) as u32);
            let inquire_into_all = || {
                rayon::join(|| variants.build_probed(), || self.program.sanitized()).0?;
                for failure in failures {
                    inquiries.push(suspects::inquire(self, &screen, failure, time)?);
                }
                Ok(())
            };
            context.extra(&format!("the suspect lines of {}", self.source.name), inquire_into_all)?;
        }
        Ok(Inquest { explainer: self, variants, inquiries })
    }
}

impl Inquest<'_> {
    /// For each failure.
    pub fn suspects(&self) -> impl Iterator<Item = &[Suspect]> {
        self.inquiries.iter().map(|inquiry| &inquiry.suspects[..])
    }

    /// Spends `time` looking for one edit that mends all the failures and passes these tests. The inner error says why
    /// there is none.
    pub fn fix(&self, tests: &[Test], time: Duration) -> Result<Result<Mended, String>, Error> {
        match &self.variants {
            Err(why) => Ok(Err(why.clone())),
            Ok(_) if self.inquiries.is_empty() => {
                Ok(Err("it takes the suspect lines, which could not be found".into()))
            }
            Ok(variants) => {
                let screen = Screen { variants, setup: self.explainer.setup };
                fixing::fix(self.explainer, &screen, &self.inquiries, tests, time)
            }
        }
    }
}
