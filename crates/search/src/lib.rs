//! Counterexample search, shrinking against a program, and hints. Part of the `judge` binary, not an offered API.
//!
//! A search goes in rounds. Workers take cases from the [`plan`] until one fails in a new way.
//! Then all of them shrink it, a cold run confirms it, and the next round begins.

mod case;
mod ceiling;
mod costly;
mod doubting;
mod findings;
mod hints;
mod memo;
mod options;
mod plan;
mod result;
mod rounds;
mod setup;
mod shrinking;
mod trials;

pub use options::Options;
pub use result::{Finding, SearchResult, Worst};
pub use setup::SearchSetup;

use judge_engine::Program;
use judge_model::{Blob, Error};

use self::rounds::Search;
use self::trials::Trials;
use crate::case::Case;

pub use hints::hints;

impl SearchSetup {
    pub fn stress(&self, program: &Program, options: &Options) -> Result<SearchResult, Error> {
        Search::new(&Trials::new(self, program, options)).run()
    }

    /// Shrinks one input. There is no finding if the program does not fail on it.
    pub fn shrink(&self, program: &Program, name: &str, text: &Blob, options: &Options) -> Result<SearchResult, Error> {
        let input = self.inputs.read(name, text)?.map_err(|why| Error::usage("illegal-input", why))?;
        let (file, input) = self
            .inputs
            .spec
            .as_ref()
            .zip(input)
            .ok_or_else(|| Error::usage("usage", "shrinking needs a spec. Give --spec"))?;
        Search::new(&Trials::new(self, program, options)).shrink_only(Case::of(&file.spec, input, name))
    }
}
