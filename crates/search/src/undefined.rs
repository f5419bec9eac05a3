//! Sanitizers as an oracle: inputs that the program passes are run again with its language's run-time checks.

use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use judge_engine::{Program, SanitizerReport};
use judge_model::{Error, Invocation, Verdict, lock};

use crate::case::{Case, Trial};
use crate::shrinking::shrink_while;
use crate::trials::Trials;
use crate::{Sanitize, Undefined};

/// A check ends the program, so the first few hide any others.
const MOST_LISTED: usize = 3;
/// How many of the inputs that came before the sanitized build are kept for it.
const BACKLOG: usize = 24;
/// No more of them are taken up after this long.
const BACKLOG_TIME: Duration = Duration::from_millis(500);
/// For each report. It is short, since the trials wait meanwhile.
const SHRINK_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Sanitizer<'a> {
    trials: &'a Trials<'a>,
    checked: OnceLock<Option<Program>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    backlog: Vec<Case>,
    known: Vec<Sort>,
    pending: Vec<(Case, Sort)>,
    listed: Vec<Undefined>,
}

/// What tells one report from another: its line, if a quick run names it, and its words without their numbers.
type Sort = (Option<usize>, String);

fn sort_of(report: &SanitizerReport) -> Sort {
    let words = report.what.split(' ').filter(|word| word.chars().all(|c| c.is_alphabetic() || c == '-'));
    (report.line, words.collect())
}

impl<'a> Sanitizer<'a> {
    pub(crate) fn new(trials: &'a Trials<'a>) -> Self {
        let has_checks =
            trials.program.source.language.settings.sanitize.is_some() && !trials.setup.test_runner.is_interactive();
        let is_wanted = trials.options.sanitize != Sanitize::Off && has_checks;
        Self { trials, checked: if is_wanted { OnceLock::new() } else { None.into() }, state: Mutex::default() }
    }

    pub(crate) fn build(&self) -> Result<(), Error> {
        if self.checked.get().is_none() {
            let _ = self.checked.set(self.trials.program.sanitized()?);
        }
        Ok(())
    }

    pub(crate) fn is_off(&self) -> bool {
        matches!(self.checked.get(), Some(None))
    }

    fn objection(&self, checked: &Program, case: &Case) -> Result<Option<Sort>, Error> {
        let limits = &self.trials.setup.problem.limits;
        Ok(checked.quick_report_on(&case.text, limits, limits.time)?.as_ref().map(sort_of))
    }

    /// Tries an input that the program has passed, or keeps it until there is a build.
    pub(crate) fn offer(&self, case: &Case) -> Result<(), Error> {
        let Some(checked) = self.checked.get() else {
            let backlog = &mut lock(&self.state).backlog;
            if backlog.len() < BACKLOG {
                backlog.push(case.clone());
            }
            return Ok(());
        };
        if let Some(checked) = checked
            && let Some(sort) = self.objection(checked, case)?
        {
            let mut state = lock(&self.state);
            if !state.known.contains(&sort) && state.known.len() < MOST_LISTED {
                state.known.push(sort.clone());
                state.pending.push((case.clone(), sort));
            }
        }
        Ok(())
    }

    pub(crate) fn has_news(&self) -> bool {
        !lock(&self.state).pending.is_empty()
    }

    /// Shrinks and confirms what the checks have objected to. Gives the trials in which the real build fails too.
    pub(crate) fn examine(&self) -> Result<Vec<Trial>, Error> {
        let Some(Some(checked)) = self.checked.get() else { return Ok(Vec::new()) };
        let trials = self.trials;
        let mut failures = Vec::new();
        let mut backlog = std::mem::take(&mut lock(&self.state).backlog);
        backlog.sort_by_key(|case| case.input.as_ref().map(judge_testgen::Input::weight));
        // A counted search must not depend on time.
        let started = Instant::now();
        let has_time = |_: &&Case| trials.options.trials.is_some() || started.elapsed() < BACKLOG_TIME;
        backlog.iter().take_while(has_time).try_for_each(|case| self.offer(case))?;
        let pending = std::mem::take(&mut lock(&self.state).pending);
        for (case, sort) in pending {
            let objects =
                |case: Case| Ok(!trials.is_refused(&case)? && self.objection(checked, &case)?.as_ref() == Some(&sort));
            let case = shrink_while(trials, &case, SHRINK_TIME, &objects)?;
            let trial = trials.cold(case)?;
            if trial.checked_run.verdict != Verdict::AC {
                failures.push(trial);
            } else if let Some(report) =
                checked.report_on(&Invocation::reading(&trial.case.text), &trials.setup.problem.limits)?
                && trials.setup.inputs.is_surely_legal(&trial.case.text)?
            {
                lock(&self.state).listed.push(Undefined {
                    size: trials.size(&trial.case),
                    checked_run: trial.checked_run,
                    report,
                });
            }
        }
        Ok(failures)
    }

    pub(crate) fn has_listed(&self) -> bool {
        !lock(&self.state).listed.is_empty()
    }

    pub(crate) fn finish(self) -> Vec<Undefined> {
        std::mem::take(&mut lock(&self.state).listed)
    }
}
