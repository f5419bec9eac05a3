//! One trial: the program on one input, compared with the reference's answer.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use judge_engine::{Answer, Attempt, Mode, Program, ReferenceRunner, Run, Warm};
use judge_model::{Blob, Context, Error, Invocation, Verdict};
use judge_testgen::Spec;

use crate::case::{Case, Kind, Trial};
use crate::ceiling::Ceiling;
use crate::memo::Memo;
use crate::{Options, SearchSetup};

/// Inputs of up to this many bytes are given only a brief time at first.
const SMALL: u64 = 2000;
/// Larger inputs than this always get a cold run, which also measures time and memory.
const WARM_UP_TO: u64 = 60_000;
const BRIEF: Duration = Duration::from_millis(400);
/// Once a custom checker has accepted the reference's very output this often, it is asked only about other outputs.
const ANSWERS_CHECKED: u64 = 8;
/// The most that a warm run is waited for, and the least that a reference gets.
const REFERENCE_TIME: Duration = Duration::from_secs(1);

/// What the reference says of an input.
enum Reply {
    /// `None` above its ceiling.
    Answer(Option<Blob>),
    /// A function's reference says by raising that an input is none of the problem's.
    Refusal,
}

impl Reply {
    fn answer(self) -> Option<Blob> {
        if let Self::Answer(answer) = self { answer } else { None }
    }
}

pub(crate) struct Trials<'a> {
    pub(crate) setup: &'a SearchSetup,
    pub(crate) program: &'a Program,
    pub(crate) options: &'a Options,
    pub(crate) started: Instant,
    pub(crate) ceiling: Ceiling,
    warm: Option<Warm<'a>>,
    warm_reference: Option<Warm<'a>>,
    /// The time that a small input gets, and the least that one has taken, in microseconds.
    brief: AtomicU64,
    quickest: AtomicU64,
    answers_checked: AtomicU64,
    pub(crate) warm_runs: AtomicU64,
    pub(crate) memo: Memo,
    /// Whether the reference has printed anything for any input.
    pub(crate) reference_spoke: AtomicBool,
}

impl<'a> Trials<'a> {
    pub(crate) fn new(setup: &'a SearchSetup, program: &'a Program, options: &'a Options) -> Self {
        let limits = &setup.problem.limits;
        let warm = (!setup.test_runner.is_interactive()).then(|| Warm::new(program, limits)).flatten();
        let warm_reference = setup
            .solver
            .as_ref()
            .and_then(ReferenceRunner::program)
            .and_then(|reference| Warm::new(reference, &limits.patient()));
        Self {
            setup,
            program,
            options,
            ceiling: Ceiling::default(),
            warm,
            warm_reference,
            brief: (BRIEF.as_micros() as u64).into(),
            quickest: u64::MAX.into(),
            answers_checked: 0.into(),
            warm_runs: 0.into(),
            memo: Memo::new(),
            reference_spoke: false.into(),
            started: Instant::now(),
        }
    }

    /// That of the program under test.
    pub(crate) fn context(&self) -> &'a Context {
        &self.program.engine.context
    }

    pub(crate) fn spec(&self) -> Option<&'a Spec> {
        self.setup.inputs.spec.as_ref().map(|file| &file.spec)
    }

    pub(crate) fn size(&self, case: &Case) -> String {
        if let Some(signature) = &self.setup.problem.interface.function {
            return signature.call(&case.text.bytes().unwrap_or_default());
        }
        self.spec()
            .zip(case.input.as_ref())
            .map_or_else(|| format!("an input of {} bytes", case.text.len()), |(spec, input)| spec.describe(input))
    }

    pub(crate) fn warn(&self, warning: impl Into<String>) {
        if !self.options.quiet {
            self.context().warn(warning);
        }
    }

    pub(crate) fn is_withheld(&self, case: &Case) -> bool {
        let withheld = &self.options.withheld;
        !withheld.is_empty() && case.text.hash().is_ok_and(|hash| withheld.contains(hash))
    }

    pub(crate) fn recall(&self, case: &Case) -> Option<Kind> {
        self.memo.recall(&(case.text.len() <= SMALL).then(|| case.text.bytes())?.ok()?)
    }

    /// Stops using warm runtimes, and forgets what they said. Says whether any was in use.
    pub(crate) fn distrust_warm_runs(&self) -> bool {
        let used: Vec<&Warm<'_>> =
            self.warm.iter().chain(&self.warm_reference).filter(|warm| warm.is_usable()).collect();
        used.iter().for_each(|warm| warm.give_up());
        self.memo.clear();
        !used.is_empty()
    }

    /// A small input that was cut short has turned out to finish after all.
    pub(crate) fn be_more_patient(&self) {
        self.brief.store(self.brief.load(Relaxed).saturating_mul(4).max(BRIEF.as_micros() as u64), Relaxed);
        self.memo.clear();
    }

    /// A hang on a small input is known, so further ones need not be waited for.
    pub(crate) fn be_less_patient(&self) {
        self.brief.fetch_min(self.quickest.load(Relaxed).saturating_mul(10).max(40_000), Relaxed);
    }

    /// The quickest trial that can suggest a failure.
    pub(crate) fn quick(&self, case: Case, may_be_warm: bool) -> Result<Trial, Error> {
        if self.setup.test_runner.is_interactive() {
            return self.cold(case);
        }
        let early = match self.early_reply(&case, true)? {
            Some(Reply::Refusal) => return self.passed_over(case),
            other => other,
        };
        let limits = &self.setup.problem.limits;
        let full = self.program.allowed(limits).time;
        let time =
            if case.text.len() <= SMALL { Duration::from_micros(self.brief.load(Relaxed)).min(full) } else { full };
        let warm = self.warm.as_ref().filter(|_| may_be_warm && case.text.len() <= WARM_UP_TO);
        let warm_run = warm.map(|warm| warm.run(&case.text, time.min(REFERENCE_TIME))).transpose()?.flatten();
        let was_warm = warm_run.is_some();
        self.warm_runs.fetch_add(was_warm.into(), Relaxed);
        let run = match warm_run {
            Some(run) => run,
            None if time < full => self.program.run(&Invocation::reading(&case.text), limits, Mode::Briefly(time))?,
            None => self.program.run(&Invocation::reading(&case.text), limits, Mode::Once)?,
        };
        if run.failure.is_none() {
            self.quickest.fetch_min(run.wall.as_micros() as u64, Relaxed);
        }
        let tentative = was_warm
            || time < full && run.failure == Some(Verdict::TLE)
            || run.failure.is_none() && self.warm_reference.is_some();
        let answer = match early {
            None if run.failure.is_none() || run.failure == Some(Verdict::WA) => self.reply(&case, true)?.answer(),
            early => early.and_then(Reply::answer),
        };
        self.remember(self.checked(case, run, answer, tentative)?)
    }

    /// A trial on which a finding may rest.
    pub(crate) fn cold(&self, case: Case) -> Result<Trial, Error> {
        let SearchSetup { problem, test_runner, .. } = self.setup;
        if test_runner.is_interactive() {
            let test = problem.test_of(&case.label, case.text.clone(), self.reply(&case, false)?.answer());
            return Trial::new(case, test_runner.try_fairly(self.program, &test, &problem.limits)?, false);
        }
        let Reply::Answer(answer) = self.reply(&case, false)? else { return self.passed_over(case) };
        let run = self.program.run(&Invocation::reading(&case.text), &problem.limits, Mode::Once)?;
        self.checked(case, run, answer, false)
    }

    /// A reference that may refuse an input is asked before the program is run on it.
    fn early_reply(&self, case: &Case, may_be_warm: bool) -> Result<Option<Reply>, Error> {
        self.setup.problem.interface.function.as_ref().map(|_| self.reply(case, may_be_warm)).transpose()
    }

    pub(crate) fn is_refused(&self, case: &Case) -> Result<bool, Error> {
        Ok(matches!(self.early_reply(case, true)?, Some(Reply::Refusal)))
    }

    fn passed_over(&self, case: Case) -> Result<Trial, Error> {
        let test = self.setup.problem.test_of(&case.label, case.text.clone(), None);
        let trial = Trial::new(case, Attempt::unchecked(&test, Run::of_output(Blob::empty())), false)?;
        self.remember(Trial { passed_over: true, ..trial })
    }

    fn remember(&self, trial: Trial) -> Result<Trial, Error> {
        if trial.case.text.len() <= SMALL {
            self.memo.note(&trial.case.text.bytes()?, Kind::of(&trial.attempt));
        }
        Ok(trial)
    }

    fn checked(&self, case: Case, run: Run, answer: Option<Blob>, tentative: bool) -> Result<Trial, Error> {
        let SearchSetup { problem, test_runner, solver, .. } = self.setup;
        // A custom checker may need no answer.
        let answer = answer.or_else(|| (solver.is_none() && test_runner.is_custom()).then(Blob::empty));
        let is_the_answer = solver.is_some()
            && run.failure.is_none()
            && test_runner.is_custom()
            && answer.as_ref().is_some_and(|answer| answer.hash().ok() == run.output.hash().ok());
        let test = problem.test_of(&case.label, case.text.clone(), answer);
        let is_plain = is_the_answer && self.answers_checked.fetch_add(1, Relaxed) >= ANSWERS_CHECKED;
        let attempt = if is_plain { Attempt::unchecked(&test, run) } else { test_runner.attempt(&test, run)? };
        Trial::new(case, attempt, tentative)
    }

    fn reply(&self, case: &Case, may_be_warm: bool) -> Result<Reply, Error> {
        let Some(solver) = self.setup.solver.as_ref().filter(|_| case.answer.is_none()) else {
            return Ok(Reply::Answer(case.answer.clone()));
        };
        let measures = self.measures(case);
        if may_be_warm && self.ceiling.excludes(&measures) {
            return Ok(Reply::Answer(None));
        }
        match self.ask_reference(solver, &case.text, may_be_warm)? {
            Answer::Given(answer) => {
                self.ceiling.note_handled(&measures);
                self.reference_spoke.fetch_or(!answer.is_blank(), Relaxed);
                Ok(Reply::Answer(Some(answer)))
            }
            Answer::Failed(verdict, _) if self.setup.problem.is_refusal(verdict) => Ok(Reply::Refusal),
            Answer::Failed(verdict, why) => self.reference_failed(solver, case, verdict, &why).map(Reply::Answer),
        }
    }

    pub(crate) fn measures(&self, case: &Case) -> Vec<u128> {
        self.spec()
            .zip(case.input.as_ref())
            .map_or_else(|| vec![case.text.len().into()], |(spec, input)| spec.measures(input))
    }

    pub(crate) fn ask_reference(
        &self,
        solver: &ReferenceRunner,
        text: &Blob,
        may_be_warm: bool,
    ) -> Result<Answer, Error> {
        let warm = self.warm_reference.as_ref().filter(|_| may_be_warm && text.len() <= SMALL);
        match warm.map(|warm| warm.run(text, BRIEF / 2)).transpose()?.flatten() {
            Some(run) if run.failure.is_none() => Ok(Answer::Given(run.output)),
            Some(run) if run.failure.is_some_and(|verdict| self.setup.problem.is_refusal(verdict)) => {
                Ok(Answer::of(run))
            }
            // Many inputs of a bare signature may make it hang.
            _ if may_be_warm && text.len() <= SMALL && self.setup.problem.has_implied_spec() => {
                solver.answer(text, &self.setup.problem.limits, Some(BRIEF))
            }
            _ => {
                let time =
                    solver.program().map_or(REFERENCE_TIME, |program| program.allowed(&self.setup.problem.limits).time);
                solver.answer(text, &self.setup.problem.limits, Some(time.max(REFERENCE_TIME)))
            }
        }
    }
}
