//! What every search of one problem shares.

use judge_engine::{Answer, Engine, Inputs, ReferenceRunner, TestRunner};
use judge_model::{Blob, Error};
use judge_problem::{Problem, Test};

/// A problem's reference and sources of input, built once for any number of searches.
pub struct SearchSetup {
    pub(crate) problem: Problem,
    pub(crate) solver: Option<ReferenceRunner>,
    pub(crate) inputs: Inputs,
    pub(crate) test_runner: TestRunner,
}

impl SearchSetup {
    pub fn new(engine: &Engine, problem: &Problem) -> Result<Self, Error> {
        if problem.interface.unit_tests.is_some() {
            return Err(Error::usage(
                "usage",
                format!(
                    "problem `{}` has unit tests, which take no input to search for. Use `judge run`",
                    problem.name
                ),
            ));
        }
        if !problem.makes_inputs() {
            return Err(Error::usage(
                "usage",
                "there is nothing to make inputs from. Give --statement, --spec or --generator, or add input.spec to the problem",
            ));
        }
        let setup = Self::unchecked(engine, problem)?;
        setup.inputs.check_satisfiable()?;
        // A brute force need not be right beyond what `--max` leaves of the spec.
        let fits = |test: &&judge_problem::Test| {
            problem.spec.as_ref().is_none_or(|file| {
                file.maxima.is_empty() || test.input.bytes().is_ok_and(|text| file.spec.read(&text).is_ok())
            })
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
        let (solver, inputs) = rayon::join(|| ReferenceRunner::new(engine, problem), || Inputs::new(engine, problem));
        Ok(Self {
            problem: problem.clone(),
            solver: solver?,
            inputs: inputs?,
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
        if self.inputs.read(name, input)?.is_err() || self.inputs.objection(input)?.is_some() {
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
