//! A practice run: a student's program on a sample or on their own input. It is no attempt, and is kept only in memory.

use std::sync::Arc;

use judge_classroom::{Course, PersonId, Upload};
use judge_engine::{Engine, ReferenceRunner, Suite};
use judge_grading::{Assignment, Job, Order, run_all};
use judge_model::{Blob, Context, Error, Excerpt, TestResult, Tested, Verdict, catch_fault, lock};
use judge_problem::{Checker, Origin, Problem, Reference, Test};

use crate::handing_in::{LARGEST_FILE, Sent, TOO_LARGE};
use crate::queue::{Stage, Task};
use crate::refusal::Refusal;
use crate::{Answers, Server};

/// In bytes.
const LONGEST_ARGUMENTS: usize = 4096;
const FAILED: &str = "The judge could not run this. That is not your program's fault: tell your teacher if it goes on.";
const AGAINST_THE_SPEC: &str = "This input does not keep to the statement, so a right program may fail on it.";
const NO_ANSWER: &str = "There is no answer to show for this input.";

pub(crate) struct Practice {
    pub(crate) problem: String,
    /// Until it runs.
    request: Option<Request>,
    pub(crate) result: Option<PracticeResult>,
}

struct Request {
    course: Arc<Course>,
    /// A place among the course's problems.
    problem: usize,
    sent: Sent,
    trial: Trial,
}

/// What a program is tried on.
pub(crate) enum Trial {
    /// By its place among the samples.
    Sample(usize),
    /// It has the first sample's files beside it.
    Own { input: Blob, arguments: Vec<String> },
}

impl Trial {
    pub(crate) fn own(problem: &Problem, input: &[u8], arguments: &str) -> Result<Self, Refusal> {
        if input.len() > LARGEST_FILE {
            return Err(Refusal::too_large(TOO_LARGE));
        }
        let ending: &[u8] = if input.is_empty() || input.ends_with(b"\n") { b"" } else { b"\n" };
        let (input, _) = judge_problem::read_data(&Blob::from_bytes([input, ending].concat())).map_err(Error::from)?;
        problem.clone().admit("your input", &input).map_err(|why| Refusal::invalid(why.to_string()))?;
        let arguments =
            shlex::split(arguments).filter(|_| arguments.len() <= LONGEST_ARGUMENTS && !arguments.contains('\0'));
        let unread = || Refusal::invalid("The arguments are too long, or have a quotation mark that is not closed.");
        Ok(Self::Own { input, arguments: arguments.ok_or_else(unread)? })
    }
}

pub(crate) fn samples(assignment: &Assignment) -> impl Iterator<Item = &Test> {
    assignment.tests().iter().take_while(|test| test.origin == Origin::Sample)
}

#[derive(Clone, Default)]
pub(crate) struct PracticeResult {
    /// Why it was not run, or not compared.
    pub(crate) remark: String,
    pub(crate) run: Option<(TestResult, Excerpt)>,
    pub(crate) is_compared: bool,
}

impl PracticeResult {
    fn not_run(remark: String) -> Self {
        Self { remark, ..Self::default() }
    }
}

/// Unit tests have no input, and an interactor knows things that a student must not.
pub(crate) fn takes_practice(problem: &Problem) -> bool {
    problem.interface.unit_tests.is_none() && problem.interactor.is_none()
}

/// An input as the problem's spec would write it, so that a hidden test is known in any spelling. `None` if the spec refuses it.
fn respelt(problem: &Problem, input: &Blob) -> Result<Option<Blob>, Error> {
    let Some(file) = problem.spec.as_ref().filter(|file| !file.is_implied) else { return Ok(Some(input.clone())) };
    let reading = file.spec.read(&input.bytes()?).ok();
    Ok(reading.map(|reading| Blob::from_bytes(file.spec.write(&reading.input))))
}

/// `None` for a problem without a reference.
fn answer(engine: &Engine, problem: &Problem, test: &Test) -> Result<Option<Blob>, Error> {
    ReferenceRunner::new(engine, problem)?.map(|reference| reference.require(test, &problem.limits)).transpose()
}

impl Server {
    fn shows_answers(&self, problem: &Problem) -> bool {
        let is_built_in = problem.folder.is_none() && matches!(problem.reference, Some(Reference::Builtin(_)));
        self.options.answers == Answers::All || self.options.answers == Answers::BuiltIn && is_built_in
    }

    pub(crate) fn start_practice(
        &self,
        person: PersonId,
        course: &Arc<Course>,
        at: usize,
        sent: &Sent,
        trial: Trial,
    ) -> Result<(), Refusal> {
        let problem = &course.assignments[at].problem;
        if !takes_practice(problem) {
            return Err(Refusal::invalid("This problem takes no input of your own."));
        }
        if matches!(trial, Trial::Sample(place) if place >= samples(&course.assignments[at]).count()) {
            return Err(Refusal::invalid("The samples have changed. Reload the page."));
        }
        sent.skim(course, at)?;
        let request = Some(Request { course: Arc::clone(course), problem: at, sent: sent.clone(), trial });
        let mut practices = lock(&self.practices);
        if self.queue.stage(Task::Practice(person)) != Stage::Done {
            return Err(Refusal::busy("Your last input is still running. Wait for it."));
        }
        practices.insert(person, Practice { problem: problem.name.clone(), request, result: None });
        self.queue.add(Task::Practice(person), person, Stage::Verdict);
        Ok(())
    }

    pub(crate) fn run_practice(&self, person: PersonId, context: Context) -> Result<(), Error> {
        let request = lock(&self.practices).get_mut(&person).and_then(|practice| practice.request.take());
        let Some(Request { course, problem, sent, trial }) = request else { return Ok(()) };
        let result = match course.read_upload(problem, &sent.name, &sent.content) {
            Ok(upload) => self.try_input(&course, problem, &upload, trial, context),
            Err(Error::Usage(why)) => Ok(PracticeResult::not_run(format!("{why}."))),
            Err(other) => Err(other),
        };
        let shown = result.clone().unwrap_or_else(|_| PracticeResult::not_run(FAILED.into()));
        lock(&self.practices).entry(person).and_modify(|practice| practice.result = Some(shown));
        result.map(drop)
    }

    /// The test for a trial, and why it has no answer, if the student might expect one.
    fn test_for(
        &self,
        course: &Course,
        at: usize,
        engine: &Engine,
        trial: Trial,
    ) -> Result<(Test, &'static str), Error> {
        let assignment = &course.assignments[at];
        let problem = &assignment.problem;
        let (input, arguments) = match trial {
            Trial::Sample(place) => return Ok((assignment.tests()[place].clone(), "")),
            Trial::Own { input, arguments } => (input, arguments),
        };
        let legal = respelt(problem, &input)?;
        let is_legal = legal.is_some();
        let mut test = problem.test_of("your input", legal.unwrap_or(input), None);
        test.files = samples(assignment).next().map(|sample| sample.files.clone()).unwrap_or_default();
        if !arguments.is_empty() {
            Arc::make_mut(&mut test.arguments).program = arguments;
        }
        if !is_legal || !self.shows_answers(problem) {
            return Ok((test, if is_legal { "" } else { AGAINST_THE_SPEC }));
        }
        // Only an input can be told from a hidden test's.
        let is_input_alone = test.arguments.program == problem.arguments.program && test.files.is_empty();
        if is_input_alone && !course.may_give_away(at, &test.input)? {
            test.answer = catch_fault(answer(engine, problem, &test))?.unwrap_or_default();
        }
        let remark = if test.answer.is_none() { NO_ANSWER } else { "" };
        Ok((test, remark))
    }

    fn try_input(
        &self,
        course: &Course,
        at: usize,
        upload: &Upload,
        trial: Trial,
        context: Context,
    ) -> Result<PracticeResult, Error> {
        let engine = course.engine_for(at).in_context(context);
        let mut problem = course.assignments[at].problem.clone();
        let is_sample = matches!(trial, Trial::Sample(_));
        let (test, remark) = self.test_for(course, at, &engine, trial)?;
        let mut practised = PracticeResult { remark: remark.into(), ..PracticeResult::default() };
        practised.is_compared = is_sample || test.answer.is_some();
        if !practised.is_compared {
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
                Tested::Rejected(error) => practised = PracticeResult::not_run(error.message),
                Tested::Fault(fault) => return Err(Error::Fault(fault)),
                Tested::Ran(mut results) => match results.pop() {
                    Some(run) if run.verdict == Verdict::JE => return Err(Error::problem(run.detail)),
                    run => practised.run = run.zip(result.output),
                },
            }
            Ok(())
        })?;
        Ok(practised)
    }
}
