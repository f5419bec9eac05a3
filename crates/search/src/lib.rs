//! Counterexample search, shrinking against a program, and hints. Part of the `judge` binary, not an offered API.
//!
//! A search goes in rounds. Workers take cases from the [`plan`] until one fails in a new way.
//! Then all of them shrink it, a cold run confirms it, and the next round begins.

mod ceiling;
mod costly;
mod findings;
mod hints;
mod hunt;
mod memo;
mod plan;
mod shrinking;
mod trials;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use judge_engine::{Attempt, Engine, Error, Filtering, Hint, Inputs, Program, Referee, Solver};
use judge_files::{Blob, grouped};
use judge_problem::Problem;
use serde::{Deserialize, Serialize};

pub use hints::hints;

use self::hunt::Hunt;
use self::trials::{Case, Trials};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Resource {
    Time,
    Memory,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub seed: u64,
    /// With neither limit, the search takes ten seconds or 500 trials, whichever ends later.
    pub time: Option<Duration>,
    pub trials: Option<u64>,
    pub first: bool,
    pub maximize: Option<Resource>,
    /// For each finding. Without it, a search bounded by trials shrinks by a count of tries.
    pub shrink_time: Option<Duration>,
    pub workers: usize,
    pub hints: bool,
    /// Whether the problem's own tests may be tried, and so shown.
    pub stored_tests: bool,
    /// The hashes of inputs that must not be found. They are passed over.
    pub withheld: Arc<HashSet<String>>,
    /// Leave out the warnings about one program, which mean nothing amid many.
    pub quiet: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: 1,
            time: None,
            trials: None,
            first: false,
            maximize: None,
            shrink_time: None,
            workers: rayon::current_num_threads(),
            hints: true,
            stored_tests: true,
            withheld: Arc::default(),
            quiet: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Minimal {
    /// Every legal input with fewer values was tried.
    Proven,
    /// No shrink pass helps.
    Local,
    No,
}

/// One kind of failure, with its smallest known input. The attempt is a cold run.
pub struct Finding {
    pub attempt: Attempt,
    pub minimal: Minimal,
    /// Whether every input with as many values, but nearer zero, was tried too.
    pub simplest: bool,
    /// Whether runs on this input disagree with each other.
    pub unstable: bool,
    /// "a 2×3 map", or the like.
    pub size: String,
    /// Advice on making it smaller still.
    pub advice: Option<String>,
    pub found_after: Duration,
    /// When it had been shrunk and confirmed.
    pub confirmed_after: Duration,
    pub hints: Vec<Hint>,
}

/// The input on which a program used the most of what `--maximize` named.
pub struct Worst {
    pub attempt: Attempt,
    pub size: String,
}

#[derive(Default)]
pub struct Outcome {
    pub trials: u64,
    pub warm_trials: u64,
    /// How many of the trials had their output checked. `None` if nothing was given to check them with.
    pub compared: Option<u64>,
    /// Why finding nothing would prove nothing, with the remedy.
    pub inconclusive: Option<String>,
    pub elapsed: Duration,
    pub findings: Vec<Finding>,
    /// "every input up to 14 cells, and 31,000 larger ones", or the like.
    pub coverage: String,
    /// What the reference could not answer, in a sentence.
    pub ceiling: Option<String>,
    pub filter: Option<Filtering>,
    pub worst: Option<Worst>,
    pub interrupted: bool,
}

/// A problem's reference and sources of input, built once for any number of searches.
pub struct Bench<'e> {
    engine: &'e Engine,
    problem: &'e Problem,
    solver: Option<Solver<'e>>,
    inputs: Inputs<'e>,
    referee: Referee<'e>,
}

impl<'e> Bench<'e> {
    pub fn new(engine: &'e Engine, problem: &'e Problem) -> Result<Self, Error> {
        if !problem.makes_inputs() {
            return Err(Error::usage(
                "usage",
                "there is nothing to make inputs from. Give --spec or --generator, or add input.spec to the problem",
            ));
        }
        let (solver, inputs) = rayon::join(|| engine.solver(problem), || engine.inputs(problem));
        let bench = Self { engine, problem, solver: solver?, inputs: inputs?, referee: engine.referee(problem)? };
        bench.inputs.check_satisfiable()?;
        // A brute force need not be right beyond what `--max` leaves of the spec.
        let fits = |test: &&judge_problem::Test| {
            problem.spec.as_ref().is_none_or(|file| {
                file.maxima.is_empty() || test.input.bytes().is_ok_and(|text| file.spec.read(&text).is_ok())
            })
        };
        let check = |solver: &Solver<'_>| {
            solver.cross_check(problem.tests.iter().filter(fits), &problem.limits, &bench.referee)
        };
        if let Some(why) = bench.solver.as_ref().map(check).transpose()?.flatten() {
            return Err(Error::Judge(why));
        }
        Ok(bench)
    }

    pub fn has_reference(&self) -> bool {
        self.solver.is_some()
    }

    pub fn stress(&self, program: &Program<'_>, options: &Options) -> Result<Outcome, Error> {
        Hunt::new(&Trials::new(self, program, options)).run()
    }

    /// Shrinks one input. There is no finding if the program does not fail on it.
    pub fn shrink(&self, program: &Program<'_>, name: &str, text: &Blob, options: &Options) -> Result<Outcome, Error> {
        let input = self.inputs.read(name, text)?.map_err(|why| Error::usage("illegal-input", why))?;
        let (file, input) = self
            .inputs
            .spec
            .as_ref()
            .zip(input)
            .ok_or_else(|| Error::usage("usage", "shrinking needs a spec. Give --spec"))?;
        Hunt::new(&Trials::new(self, program, options)).shrink_only(Case::of(&file.spec, input, name))
    }
}
