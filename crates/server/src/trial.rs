//! A student's program on their own input. It is no attempt, and is kept only in memory.

use std::sync::Arc;

use judge_classroom::{Course, PersonId, Upload};
use judge_engine::{ReferenceRunner, Suite};
use judge_grading::{Assignment, Job, Order, run_all};
use judge_model::{Blob, Context, Error, Excerpt, TestResult, Tested, Verdict, catch_fault, lock};
use judge_problem::{Checker, Problem, Reference, Test};

use crate::handing_in::{LARGEST_FILE, Sent, TOO_LARGE};
use crate::queue::{Stage, Task};
use crate::refusal::Refusal;
use crate::{Answers, Server};

const FAILED: &str = "The judge could not run this. That is not your program's fault: tell your teacher if it goes on.";

pub(crate) struct Trial {
    pub(crate) problem: String,
    /// Until it runs.
    request: Option<(Arc<Course>, usize, Sent, Blob)>,
    pub(crate) result: Option<Tried>,
}

#[derive(Clone, Default)]
pub(crate) struct Tried {
    /// Why it was not run, or not compared.
    pub(crate) remark: String,
    pub(crate) run: Option<(TestResult, Excerpt)>,
    pub(crate) is_compared: bool,
}

/// Unit tests have no input, and an interactor knows things that a student must not.
pub(crate) fn takes_trials(problem: &Problem) -> bool {
    problem.interface.unit_tests.is_none() && problem.interactor.is_none()
}

impl Server {
    fn shows_answers(&self, problem: &Problem) -> bool {
        let is_built_in = problem.folder.is_none() && matches!(problem.reference, Some(Reference::Builtin(_)));
        self.options.answers == Answers::All || self.options.answers == Answers::BuiltIn && is_built_in
    }

    pub(crate) fn start_trial(
        &self,
        person: PersonId,
        course: &Arc<Course>,
        at: usize,
        sent: &Sent,
        input: &[u8],
    ) -> Result<(), Refusal> {
        let problem = &course.assignments[at].problem;
        if !takes_trials(problem) {
            return Err(Refusal::invalid("This problem takes no input of your own."));
        }
        if input.len() > LARGEST_FILE {
            return Err(Refusal::too_large(TOO_LARGE));
        }
        let ending: &[u8] = if input.is_empty() || input.ends_with(b"\n") { b"" } else { b"\n" };
        let (input, _) = judge_problem::read_data(&Blob::from_bytes([input, ending].concat())).map_err(Error::from)?;
        problem.clone().admit("your input", &input).map_err(|why| Refusal::invalid(why.to_string()))?;
        sent.skim(course, at)?;
        let request = Some((Arc::clone(course), at, sent.clone(), input));
        let mut trials = lock(&self.trials);
        if self.queue.stage(Task::Trial(person)) != Stage::Done {
            return Err(Refusal::busy("Your last input is still running. Wait for it."));
        }
        trials.insert(person, Trial { problem: problem.name.clone(), request, result: None });
        self.queue.add(Task::Trial(person), person, Stage::Verdict);
        Ok(())
    }

    pub(crate) fn run_trial(&self, person: PersonId, context: Context) -> Result<(), Error> {
        let request = lock(&self.trials).get_mut(&person).and_then(|trial| trial.request.take());
        let Some((course, problem, sent, input)) = request else { return Ok(()) };
        let result = match course.read(problem, &sent.name, &sent.content) {
            Ok(upload) => self.try_input(&course, problem, &upload, input, context),
            Err(Error::Usage(why)) => Ok(Tried { remark: format!("{why}."), ..Tried::default() }),
            Err(other) => Err(other),
        };
        let shown = result.clone().unwrap_or_else(|_| Tried { remark: FAILED.into(), ..Tried::default() });
        lock(&self.trials).entry(person).and_modify(|trial| trial.result = Some(shown));
        result.map(drop)
    }

    fn try_input(
        &self,
        course: &Course,
        at: usize,
        upload: &Upload,
        mut input: Blob,
        context: Context,
    ) -> Result<Tried, Error> {
        let engine = course.engine_for(at).in_context(context);
        let mut problem = course.assignments[at].problem.clone();
        let mut tried = Tried::default();
        if let Some(file) = problem.spec.as_ref().filter(|file| !file.is_implied) {
            match file.spec.read(&input.clone().bytes()?) {
                Ok(reading) => input = Blob::from_bytes(file.spec.write(&reading.input)),
                Err(_) => {
                    tried.remark =
                        "This input does not keep to the statement, so a right program may fail on it.".into()
                }
            }
        }
        let mut test: Test = problem.test_of("your input", input, None);
        if self.shows_answers(&problem) && tried.remark.is_empty() {
            let answer =
                || ReferenceRunner::new(&engine, &problem)?.map(|own| own.require(&test, &problem.limits)).transpose();
            test.answer =
                if course.may_give_away(at, &test.input)? { None } else { catch_fault(answer())?.unwrap_or_default() };
            tried.remark = if test.answer.is_some() { "" } else { "There is no answer to show for this input." }.into();
        }
        tried.is_compared = test.answer.is_some();
        if !tried.is_compared {
            problem.checker = Checker::default();
        }
        let suite = Ok(Suite::of_tests(&engine, &Problem::named(&problem.name), vec![test])?);
        let order = Order { tests: vec![0], keep_output: true, ..Order::default() };
        let job = Job::new(
            &Arc::new(Assignment { problem, suite }),
            upload.source.clone(),
            order,
            engine.context.cancel.child(),
        );
        run_all(&*self.service, vec![job], &engine.context, |_, result| {
            match result.tested {
                Tested::Rejected(error) => tried = Tried { remark: error.message, ..Tried::default() },
                Tested::Fault(fault) => return Err(Error::Fault(fault)),
                Tested::Ran(mut results) => match results.pop() {
                    Some(run) if run.verdict == Verdict::JE => return Err(Error::problem(run.detail)),
                    run => tried.run = run.zip(result.output),
                },
            }
            Ok(())
        })?;
        Ok(tried)
    }
}
