//! Turns suspect trials into findings: one for each kind of failure, shrunk and confirmed.

use std::sync::atomic::Ordering::Relaxed;

use judge_model::{Cancel, Error, Hint, Minimal, Verdict};
use rayon::prelude::*;

use crate::case::{Case, Kind, Trial};
use crate::doubting::Trust;
use crate::shrinking::{Smallest, shrink};
use crate::trials::{Manner, Trials};
use crate::{Finding, SearchSetup};

/// How often a kind of failure is shrunk again from a smaller start.
const RESTARTS: usize = 4;
/// How many of the steps to an input that is only slow are given the full time limit.
const STEPS_TRIED: usize = 3;
const SMALL_NUMBER: u128 = 1000;
/// A finding with more values than this comes with advice.
const LARGE: u64 = 60;

struct Known {
    kind: Kind,
    case: Case,
    finding: Finding,
    restarts: usize,
    /// Whether a smaller input failed alike and was not followed up, which rules out a proof.
    beaten: std::sync::atomic::AtomicBool,
}

pub(crate) struct Findings<'a> {
    trials: &'a Trials<'a>,
    known: Vec<Known>,
}

/// What repeated cold runs on one input show.
enum Repeated {
    Fails(Box<Trial>),
    Varies(Box<Trial>),
    Passes,
}

fn same_output(a: &Trial, b: &Trial) -> bool {
    a.attempt.run.output.hash().ok() == b.attempt.run.output.hash().ok()
}

impl<'a> Findings<'a> {
    pub(crate) fn new(trials: &'a Trials<'a>) -> Self {
        Self { trials, known: Vec::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    pub(crate) fn has(&self, verdict: Verdict) -> bool {
        self.known.iter().any(|known| known.kind.0 == verdict)
    }

    /// For the live line.
    pub(crate) fn tally(&self) -> String {
        let verdicts: Vec<String> = self.known.iter().map(|known| known.kind.0.to_string()).collect();
        if verdicts.is_empty() { String::new() } else { format!("; found {}", verdicts.join(", ")) }
    }

    /// Whether a trial fails in a new way, or in a known way with fewer values.
    pub(crate) fn is_news(&self, trial: &Trial) -> bool {
        let kind = Kind::of(&trial.attempt);
        let Some(known) = self.known.iter().find(|known| known.kind == kind) else { return kind.0 != Verdict::AC };
        let new = trial.case.values();
        let old = known.case.values();
        let worth_it = if kind.is_measured() { new < old / 4 || new < old && old < LARGE } else { new < old };
        let news = worth_it && !known.finding.unstable && (known.restarts < RESTARTS || trial.case.input.is_none());
        known.beaten.fetch_or(new < old && !news, Relaxed);
        news
    }

    pub(crate) fn examine(&mut self, trial: Trial) -> Result<(), Error> {
        if !self.is_news(&trial) {
            return Ok(());
        }
        let Some(trial) = self.with_full_time(trial)? else { return Ok(()) };
        let trials = self.trials;
        let kind = Kind::of(&trial.attempt);
        let found_after = self.trials.clock.elapsed();
        if kind.0 == Verdict::WA {
            trials.check_stored_answer(&trial.case)?;
            trials.check_reference_speaks()?;
        }
        let each = trial.attempt.run.wall;
        let is_stable = |case: &Case, wanted: usize| {
            // These runs may take a quarter of the time that is left.
            let runs = trials.clock.affordable(wanted, 4 * each);
            kind.is_measured() || runs < 2 || self.seems_stable(&kind, case, runs).unwrap_or(true)
        };
        let stable = is_stable(&trial.case, 2);
        let maximizing = kind.is_measured() && trials.options.maximize.is_some();
        let Smallest { case, minimal, simplest, steps } = match stable && !maximizing {
            true => shrink(trials, &kind, &trial)?,
            false => Smallest::unshrunk(&trial),
        };
        let rests_on_reference = kind.0 == Verdict::WA && !trials.context().cancel.is_cancelled();
        let trust = if rests_on_reference { trials.trust_in_reference(&case)? } else { Trust::Full };
        let caution = match trust {
            Trust::Full => None,
            Trust::Despite(caution) => Some(caution),
            Trust::None => {
                trials.memo.clear();
                return Ok(());
            }
        };
        if !trials.context().cancel.is_cancelled() && !trials.setup.inputs.is_surely_legal(&case.text)? {
            trials.distrust_warm_runs();
            return Ok(());
        }
        let stable = stable && is_stable(&case, if case.values() <= LARGE { 10 } else { 2 });
        trials.context().status(format!("confirming {} on {}", kind.0, trials.size(&case)));
        let confirmed = if trials.options.salvage && trials.context().cancel.is_cancelled() {
            // What has been found is still worth a cold run, which needs programs that are not cancelled.
            let program = trials.program.in_context(trials.context().with_cancel(Cancel::default()))?;
            let setup = SearchSetup::unchecked(&program.engine, &trials.setup.problem)?;
            let afterwards = Trials::new(&setup, &program, trials.options, false);
            afterwards.distrust_warm_runs();
            Findings::new(&afterwards).confirm(&kind, trial, case, &steps, minimal, stable)
        } else {
            self.confirm(&kind, trial, case, &steps, minimal, stable)
        };
        if let Some((trial, minimal, unstable)) = confirmed? {
            if trial.attempt.verdict == Verdict::TLE && trial.case.values() < LARGE {
                trials.be_less_patient();
            }
            self.keep(trial, minimal, simplest && minimal == Minimal::Proven, unstable, found_after, caution);
        }
        self.trials.context().cancel.check()
    }

    /// A run that was cut short on large numbers may only have been slow. It gets the whole limit before any time goes
    /// into shrinking it. `None` if that shows nothing new. On small numbers, it is nearly always a hang.
    fn with_full_time(&self, trial: Trial) -> Result<Option<Trial>, Error> {
        let has_large_numbers = || self.trials.measures(&trial.case).iter().any(|measure| *measure > SMALL_NUMBER);
        if trial.attempt.verdict != Verdict::TLE || !trial.tentative || !has_large_numbers() {
            return Ok(Some(trial));
        }
        let full = self.trials.cold(trial.case)?;
        if full.attempt.verdict != Verdict::TLE {
            self.trials.be_more_patient();
        }
        Ok(Some(Trial { was_alone: true, ..full }).filter(|full| self.is_news(full)))
    }

    /// A quick look, since an input that fails only now and then cannot be shrunk.
    fn seems_stable(&self, kind: &Kind, case: &Case, runs: usize) -> Result<bool, Error> {
        let again: Vec<Trial> = (0..runs)
            .into_par_iter()
            .map(|_| self.trials.quick(case.clone(), Manner::Warm))
            .collect::<Result<_, _>>()?;
        Ok(again
            .iter()
            .all(|other| Kind::of(&other.attempt) == *kind && (kind.0 != Verdict::WA || same_output(other, &again[0]))))
    }

    fn repeat(&self, kind: &Kind, case: &Case, runs: usize) -> Result<Repeated, Error> {
        // Time and memory are measured with nothing else running.
        let runs = if kind.is_measured() { 1 } else { runs };
        let all: Vec<Trial> =
            (0..runs).into_par_iter().map(|_| self.trials.cold(case.clone())).collect::<Result<_, _>>()?;
        let Some(failing) = all.iter().find(|trial| trial.attempt.verdict != Verdict::AC) else {
            return Ok(Repeated::Passes);
        };
        let alike = |other: &Trial| {
            other.attempt.verdict == failing.attempt.verdict
                && (other.attempt.verdict != Verdict::WA || same_output(other, failing))
        };
        Ok(if all.iter().all(alike) {
            Repeated::Fails(failing.clone().into())
        } else {
            Repeated::Varies(failing.clone().into())
        })
    }

    /// About the last of the shrinker's steps that fails when it has the full limit.
    fn last_failing(&self, kind: &Kind, mut steps: &[Case]) -> Result<Option<Trial>, Error> {
        let mut found = None;
        let mut slow_runs = 0;
        while !steps.is_empty()
            && slow_runs < STEPS_TRIED
            && self.trials.clock.left() > self.trials.setup.problem.limits.time
        {
            let middle = steps.len() / 2;
            let trial = self.trials.cold(steps[middle].clone())?;
            if Kind::of(&trial.attempt) == *kind {
                found = Some(trial);
                steps = &steps[middle + 1..];
                slow_runs = slow_runs + 1;
            } else {
                steps = &steps[..middle];
            }
        }
        Ok(found)
    }

    /// A cold trial that fails, how small it is, and whether runs on it disagree.
    fn confirm(
        &self,
        kind: &Kind,
        first: Trial,
        shrunk: Case,
        steps: &[Case],
        minimal: Minimal,
        stable: bool,
    ) -> Result<Option<(Trial, Minimal, bool)>, Error> {
        let changed = shrunk.text.hash()? != first.case.text.hash()?;
        if first.was_alone && kind.is_measured() && (!changed || self.trials.clock.left() < first.attempt.run.wall) {
            return Ok(Some((first, if changed { Minimal::No } else { minimal }, false)));
        }
        let affordable = |runs: usize| self.trials.clock.affordable(runs, first.attempt.run.wall).max(2);
        let mut repeated = self.repeat(kind, &shrunk, if stable { 1 } else { affordable(12) })?;
        let mut minimal = minimal;
        if matches!(repeated, Repeated::Passes) {
            if kind.is_measured() {
                if let Some(trial) = self.last_failing(kind, &steps[..steps.len().saturating_sub(1)])? {
                    return Ok(Some((trial, Minimal::No, false)));
                }
                if first.was_alone {
                    return Ok(Some((first, Minimal::No, false)));
                }
                self.trials.be_more_patient();
            } else if self.trials.distrust_warm_runs() {
                self.trials.warn("a warm run disagreed with a cold one, so the search goes on with cold runs only");
                let cold = self.trials.cold(first.case.clone())?;
                if cold.attempt.verdict == Verdict::AC {
                    return Ok(None);
                }
                let kind = Kind::of(&cold.attempt);
                let stable = self.seems_stable(&kind, &cold.case, 4)?;
                let smallest = if stable { shrink(self.trials, &kind, &cold)? } else { Smallest::unshrunk(&cold) };
                return self.confirm(&kind, cold, smallest.case, &smallest.steps, smallest.minimal, stable);
            }
            if changed {
                repeated = self.repeat(kind, &first.case, affordable(6))?;
                minimal = Minimal::No;
            }
        }
        Ok(match repeated {
            Repeated::Fails(trial) => {
                Some((*trial.clone(), if Kind::of(&trial.attempt).0 == kind.0 { minimal } else { Minimal::No }, false))
            }
            Repeated::Varies(trial) => Some((*trial, Minimal::No, true)),
            Repeated::Passes if first.tentative || kind.is_measured() => None,
            Repeated::Passes => Some((first, Minimal::No, true)),
        })
    }

    fn keep(
        &mut self,
        trial: Trial,
        minimal: Minimal,
        simplest: bool,
        unstable: bool,
        found_after: std::time::Duration,
        caution: Option<String>,
    ) {
        let kind = Kind::of(&trial.attempt);
        let size = self.trials.size(&trial.case);
        let advice =
            self.advice(&trial, unstable).into_iter().chain(caution).reduce(|all, more| format!("{all} {more}"));
        let finding = Finding {
            attempt: trial.attempt,
            minimal,
            simplest,
            unstable,
            size,
            advice,
            found_after,
            confirmed_after: self.trials.clock.elapsed(),
            hints: Vec::new(),
        };
        let mut new = Known { kind, case: trial.case, finding, restarts: 0, beaten: false.into() };
        match self.known.iter_mut().find(|known| known.kind == new.kind) {
            None => self.known.push(new),
            Some(old) if new.case.values() >= old.case.values() => old.restarts += 1,
            Some(old) => {
                new.restarts = old.restarts + 1;
                new.finding.found_after = old.finding.found_after;
                *old = new;
            }
        }
    }

    fn advice(&self, trial: &Trial, unstable: bool) -> Option<String> {
        let Some(spec) = self.trials.spec() else { return Some("A spec would shrink it: give --spec as well.".into()) };
        if unstable
            || trial.case.input.as_ref().is_none_or(|input| input.values() <= LARGE && spec.largest_size(input) < 20)
            || trial.attempt.verdict != Verdict::WA
        {
            return None;
        }
        let sizes = self
            .trials
            .measures(&trial.case)
            .into_iter()
            .enumerate()
            .filter_map(|(at, measure)| Some((measure, spec.measure_name(at).filter(|(_, is_size)| *is_size)?.0)));
        let (size, name) = sizes.max()?;
        Some(format!(
            "This is still large, as it is for an overflow or a short array. If it is the reference that holds only for small inputs, search with --max {name}={}.",
            (size / 2).clamp(1, 8)
        ))
    }

    /// The findings, wrong answers first, with what the whole search has proved of them.
    pub(crate) fn finish(self, complete_below: u64) -> Vec<Finding> {
        let trials = self.trials;
        let mut findings = Vec::new();
        for Known { case, mut finding, beaten, .. } in self.known {
            // The ceiling may have come down since.
            if finding.attempt.verdict == Verdict::WA
                && case.answer.is_none()
                && trials.ceiling.casts_doubt(&trials.measures(&case))
            {
                continue;
            }
            if finding.minimal == Minimal::Local && case.values() <= complete_below && !beaten.into_inner() {
                finding.minimal = Minimal::Proven;
            }
            if finding.unstable {
                let text = "Runs on this same input gave different results. Look for a variable that is read before it is set, or for randomness, addresses or the clock.";
                finding.hints.push(Hint { code: "unstable".into(), text: text.into(), public_text: String::new() });
            }
            findings.push(finding);
        }
        findings.sort_by_key(|finding| finding.attempt.verdict);
        findings
    }
}
