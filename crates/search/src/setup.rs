//! What every search of one problem shares.

use judge_engine::{Accepted, Answer, Engine, Inputs, ReferenceRunner, TestRunner};
use judge_model::{Blob, Error};
use judge_problem::{Problem, Test};

/// A problem's reference and sources of input, built once for any number of searches.
pub struct SearchSetup {
    pub(crate) problem: Problem,
    pub(crate) solver: Option<ReferenceRunner>,
    pub(crate) inputs: Inputs,
    pub(crate) accepted: Accepted,
    pub(crate) test_runner: TestRunner,
}

impl SearchSetup {
    pub fn new(engine: &Engine, problem: &Problem) -> Result<Self, Error> {
        if !problem.makes_inputs() && problem.interface.unit_tests.is_none() {
            let remedy = if problem.has_validators() {
                "Only a validator that uses testlib can make them: give --generator or --spec"
            } else {
                "Give --statement, --spec, --validator or --generator, or add input.spec to the problem"
            };
            return Err(Error::usage("usage", format!("there is nothing to make inputs from. {remedy}")));
        }
        let setup = Self::for_shrinking(engine, problem)?;
        setup.inputs.check_satisfiable()?;
        if let Some(why) = &setup.inputs.undrawn {
            engine.context.warn(why);
        }
        Ok(setup)
    }

    /// The same for a problem that need only say which inputs are legal.
    pub fn for_shrinking(engine: &Engine, problem: &Problem) -> Result<Self, Error> {
        if problem.interface.unit_tests.is_some() {
            return Err(Error::usage(
                "usage",
                format!(
                    "problem `{}` has unit tests, which take no input to search for. Use `judge run`",
                    problem.name
                ),
            ));
        }
        let setup = Self::unchecked(engine, problem)?;
        // A brute force need not be right beyond what `--max` leaves of the spec.
        let fits = |test: &&judge_problem::Test| {
            let is_narrowed =
                !problem.maxima.is_empty() || problem.spec.as_ref().is_some_and(|file| !file.maxima.is_empty());
            !is_narrowed || setup.inputs.read("", &test.input).is_ok_and(|read| read.is_ok())
        };
        let check = |solver: &ReferenceRunner| {
            solver.cross_check(problem.tests.iter().filter(fits), &problem.limits, &setup.test_runner)
        };
        if let Some(solver) = &setup.solver
            && let Some(why) = check(solver)?
        {
            return Err(Error::problem(why));
        }
        Ok(setup)
    }

    /// Only builds the problem's programs.
    pub(crate) fn unchecked(engine: &Engine, problem: &Problem) -> Result<Self, Error> {
        let (inputs, solver) = rayon::join(|| Inputs::new(engine, problem), || ReferenceRunner::new(engine, problem));
        Ok(Self {
            problem: problem.clone(),
            solver: solver?,
            inputs: inputs?,
            accepted: Accepted::new(engine, problem),
            test_runner: TestRunner::new(engine, problem)?,
        })
    }

    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    pub fn test_runner(&self) -> &TestRunner {
        &self.test_runner
    }

    /// An input with the reference's answer. `None` for one that is not legal, or that has no answer.
    pub fn test_of(&self, name: &str, input: &Blob) -> Result<Option<Test>, Error> {
        let limits = &self.problem.limits;
        if self.inputs.read(name, input)?.is_err() || !self.inputs.is_surely_legal(input)? {
            return Ok(None);
        }
        let answer = match &self.solver {
            Some(solver) => solver.answer(input, limits, Some(limits.time))?,
            None => Answer::Given(Blob::empty()),
        };
        Ok(if let Answer::Given(answer) = answer {
            Some(self.problem.test_of(name, input.clone(), Some(answer)))
        } else {
            None
        })
    }

    pub fn has_reference(&self) -> bool {
        self.solver.is_some()
    }
}
