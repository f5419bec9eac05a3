//! Builds, runs and checks programs. Part of the `judge` binary, not an offered API.
//!
//! Data flows one way. A [`Source`] is built into a [`Program`], and a problem gives a [`Suite`] of tests. A
//! [`TestRunner`] runs the program on each test and rules on it, and [`conclude`] sums the results up.
//!
//! All of that rests on five parts, each of which can be made alone: the [`Languages`] that are known, the
//! [`Toolchains`] that they have on this machine, the [`Cache`], the [`Boxes`] that programs run in, and the [`Compiler`].
//! An [`Engine`] holds one of each. It never prints: progress and warnings go to its [`Context`].

mod admission;
mod attempt;
mod boxes;
mod build;
mod cache;
mod calling;
mod cases;
mod check;
mod checker_runner;
mod code_checks;
mod conclusion;
mod debugging;
mod function;
mod generating;
mod inputs;
mod judging;
mod placeholders;
mod prepared;
mod program;
mod reference;
mod refusal;
mod run;
mod running;
mod sanitizing;
mod scoring;
mod shortage;
mod source;
mod suite;
mod test_runner;
#[cfg(test)]
mod tests;
mod timing;
mod toolchain;
mod unit_tests;
mod warm;

use std::path::PathBuf;
use std::sync::Arc;

use judge_model::{Context, Error, Tier};
use judge_problem::Config;

pub use attempt::Attempt;
pub use boxes::Boxes;
pub use build::{Built, Compiler, Variant};
pub use cache::Cache;
pub use cases::shown_input;
pub use check::{check, lenient_checker};
pub use checker_runner::{Ruling, convention_of};
pub use conclusion::{Subject, conclude};
pub use debugging::Debugger;
pub use generating::{Generated, generate};
pub use inputs::{IGNORED_SEED, Inputs, Objection, externals};
pub use judge_languages::{Language, Languages};
pub use judge_sandbox::{Ending, Limit};
pub use judge_testgen::GENERATOR_VERSION;
pub use judging::{Adviser, Judging, Stop};
pub use prepared::Prepared;
pub use program::Program;
pub use reference::{Answer, ReferenceRunner, SolverFn};
pub use run::Run;
pub use running::Mode;
pub use sanitizing::{SanitizerReport, Undefined};
pub use scoring::Scheme;
pub use source::{Source, is_project_file};
pub use suite::Suite;
pub use test_runner::TestRunner;
pub use timing::infer_time_limit;
pub use toolchain::{Toolchain, Toolchains};
pub use warm::{Mutant, Notes, Site, Trace, Variants, WARM_UP_TO, Warmth};

/// What the binary hands the engine.
#[derive(Default)]
pub struct Setup<'a> {
    /// Tells this build of the judge from every other. It is part of the key of whatever is kept.
    pub build_id: &'static str,
    pub configs: &'a [Config],
    /// `None` takes the user's usual cache.
    pub cache: Option<PathBuf>,
    /// `None` takes the best tier that works.
    pub tier: Option<Tier>,
    pub builtins: &'static [(&'static str, SolverFn)],
    /// Folders in which to look for headers, besides those that the configs name.
    pub include: Vec<PathBuf>,
    pub context: Context,
}

/// The parts, and the job that they are working for. Clones share the parts.
#[derive(Clone)]
pub struct Engine {
    pub languages: Arc<Languages>,
    pub toolchains: Arc<Toolchains>,
    pub cache: Arc<Cache>,
    pub boxes: Arc<Boxes>,
    compiler: Compiler,
    pub build_id: &'static str,
    pub include: Vec<PathBuf>,
    builtins: &'static [(&'static str, SolverFn)],
    pub context: Context,
}

impl Engine {
    pub fn new(Setup { build_id, configs, cache, tier, builtins, include, context }: Setup<'_>) -> Result<Self, Error> {
        let configured = configs.iter().rev().flat_map(|config| config.include.iter().cloned());
        let languages = Arc::new(Languages::new(configs.iter().map(Config::layer))?);
        let cache = Arc::new(Cache::open(cache)?);
        let boxes = Arc::new(Boxes::new(tier, Arc::clone(&cache), context.clone()));
        Ok(Self {
            languages,
            toolchains: Arc::new(Toolchains::new(Arc::clone(&cache), context.cancel.clone())),
            compiler: Compiler::new(build_id, Arc::clone(&cache), Arc::clone(&boxes), context.clone()),
            cache,
            boxes,
            build_id,
            include: include.into_iter().chain(configured).collect(),
            builtins,
            context,
        })
    }

    /// A problem's limits with a language's allowances.
    pub fn allowed(&self, problem: &judge_problem::Problem, language: &str) -> Result<judge_model::Limits, Error> {
        Ok(self.languages.rules(&problem.rules, language)?.allowed(&problem.limits))
    }

    /// The same parts at work for another job. Whatever is built through it reports there, and is cancelled with it.
    #[must_use]
    pub fn in_context(&self, context: Context) -> Self {
        Self { compiler: self.compiler.in_context(context.clone()), context, ..self.clone() }
    }
}
