//! Turns suspect trials into findings: one for each kind of failure, shrunk and confirmed.

use std::sync::atomic::Ordering::Relaxed;

use judge_model::{Cancel, Error, Hint, Minimal, Verdict};

use crate::case::{Case, Certainty, Kind, Trial};
use crate::clock::Deadline;
use crate::confirming::{Confirmed, Stability};
use crate::doubting::Trust;
use crate::shrinking::{Smallest, shrink};
use crate::trials::Trials;
use crate::{Finding, SearchSetup};

/// How often a kind of failure is shrunk again from a smaller start.
const RESTARTS: usize = 4;

/// On numbers up to this, a run that is cut short is nearly always a hang.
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

/// What has been found is still worth a cold run after a cancel, if the options say so. That needs programs that are
/// not cancelled.
fn with_uncancelled<T>(trials: &Trials<'_>, work: impl FnOnce(&Trials<'_>) -> Result<T, Error>) -> Result<T, Error> {
    if !trials.options.salvage || !trials.context().cancel.is_cancelled() {
        return work(trials);
    }
    let program = trials.program.in_context(trials.context().with_cancel(Cancel::default()))?;
    let setup = SearchSetup::unchecked(&program.engine, &trials.setup.problem)?;
    let afterwards = Trials::new(&setup, &program, trials.options, Deadline::None);
    afterwards.distrust_warm_runs();
    work(&afterwards)
}

impl<'a> Findings<'a> {
    pub(crate) fn new(trials: &'a Trials<'a>) -> Self {
        Self { trials, known: Vec::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    pub(crate) fn has(&self, verdict: Verdict) -> bool {
        self.known.iter().any(|known| known.kind.verdict == verdict)
    }

    /// For the live line.
    pub(crate) fn tally(&self) -> String {
        let verdicts: Vec<String> = self.known.iter().map(|known| known.kind.verdict.to_string()).collect();
        if verdicts.is_empty() { String::new() } else { format!("; found {}", verdicts.join(", ")) }
    }

    /// Whether a trial fails in a new way, or in a known way with fewer values.
    pub(crate) fn is_news(&self, trial: &Trial) -> bool {
        let kind = Kind::of(&trial.checked_run);
        let Some(known) = self.known.iter().find(|known| known.kind == kind) else {
            return kind.verdict != Verdict::AC;
        };
        let new = trial.case.values();
        let old = known.case.values();
        let worth_it = if kind.is_measured() { new < old / 4 || new < old && old < LARGE } else { new < old };
        let news = worth_it
            && !known.finding.unstable
            && (known.restarts < RESTARTS || !self.trials.setup.inputs.can_validate());
        known.beaten.fetch_or(new < old && !news, Relaxed);
        news
    }

    pub(crate) fn examine(&mut self, trial: Trial) -> Result<(), Error> {
        if !self.is_news(&trial) {
            return Ok(());
        }
        let Some(trial) = self.with_full_time(trial)? else { return Ok(()) };
        let trials = self.trials;
        let kind = Kind::of(&trial.checked_run);
        let found_after = self.trials.clock.elapsed();
        if kind.verdict == Verdict::WA {
            trials.check_stored_answer(&trial.case)?;
            trials.check_reference_speaks()?;
        }
        let each = trial.checked_run.run.wall;
        let is_stable = |case: &Case, wanted: usize| {
            // These runs may take a quarter of the time that is left.
            let runs = trials.clock.affordable(wanted, 4 * each);
            kind.is_measured() || runs < 2 || trials.seems_stable(&kind, case, runs).unwrap_or(true)
        };
        let stable = is_stable(&trial.case, 2);
        let maximizing = kind.is_measured() && trials.options.maximize.is_some();
        let Some(Smallest { case, minimal, simplest, steps }) =
            self.legal_smallest(&kind, &trial, stable && !maximizing)?
        else {
            return Ok(());
        };
        let rests_on_reference = kind.verdict == Verdict::WA && !trials.context().cancel.is_cancelled();
        let trust = if rests_on_reference { trials.trust_in_reference(&case)? } else { Trust::Full };
        let caution = match trust {
            Trust::Full => None,
            Trust::Despite(caution) => Some(caution),
            Trust::None => {
                trials.memo.clear();
                return Ok(());
            }
        };
        let stable = stable && is_stable(&case, if case.values() <= LARGE { 10 } else { 2 });
        let stability = if stable { Stability::Stable } else { Stability::Unstable };
        trials.context().status(format!("confirming {} on {}", kind.verdict, trials.size(&case)));
        let confirmed =
            with_uncancelled(trials, |trials| trials.confirm_fairly(&kind, trial, case, &steps, minimal, stability));
        if let Some(Confirmed { trial, minimal, stability }) = confirmed? {
            if trial.checked_run.verdict == Verdict::TLE && trial.case.values() < LARGE {
                trials.be_less_patient();
            }
            let advice = self.advice(&trial, stability).into_iter().chain(caution);
            let finding = Finding {
                size: trials.size(&trial.case),
                advice: advice.reduce(|all, more| format!("{all} {more}")),
                checked_run: trial.checked_run,
                minimal,
                simplest: simplest && minimal == Minimal::Proven,
                unstable: stability == Stability::Unstable,
                found_after,
                confirmed_after: trials.clock.elapsed(),
                hints: Vec::new(),
            };
            self.keep(trial.case, finding);
        }
        self.trials.context().cancel.check()
    }

    /// The input to show for a failure, which cold runs of the validators have passed. `None` if its own input is illegal.
    fn legal_smallest(&self, kind: &Kind, trial: &Trial, may_shrink: bool) -> Result<Option<Smallest>, Error> {
        let trials = self.trials;
        let is_legal = |case: &Case| -> Result<bool, Error> {
            Ok(trials.context().cancel.is_cancelled() || trials.setup.inputs.is_surely_legal(&case.text)?)
        };
        // Once a validator has refused a result, it is asked about every step, so a second try may end elsewhere.
        for _ in 0..2 {
            let smallest = if may_shrink { shrink(trials, kind, trial)? } else { Smallest::unshrunk(trial) };
            if is_legal(&smallest.case)? {
                return Ok(Some(smallest));
            }
            trials.distrust_warm_runs();
            if !is_legal(&trial.case)? {
                return Ok(None);
            }
        }
        Ok(Some(Smallest::unshrunk(trial)))
    }

    /// A run that was cut short on large numbers may only have been slow. It gets the whole limit before any time goes
    /// into shrinking it. `None` if that shows nothing new. On small numbers, it is nearly always a hang.
    fn with_full_time(&self, trial: Trial) -> Result<Option<Trial>, Error> {
        let has_large_numbers = || self.trials.measures(&trial.case).iter().any(|measure| *measure > SMALL_NUMBER);
        if trial.checked_run.verdict != Verdict::TLE || trial.certainty == Certainty::Firm || !has_large_numbers() {
            return Ok(Some(trial));
        }
        let full = self.trials.cold(trial.case)?;
        if full.checked_run.verdict != Verdict::TLE {
            self.trials.be_more_patient();
        }
        Ok(Some(Trial { was_alone: true, ..full }).filter(|full| self.is_news(full)))
    }

    /// It takes the place of a larger finding of its kind.
    fn keep(&mut self, case: Case, finding: Finding) {
        let mut new = Known { kind: Kind::of(&finding.checked_run), case, finding, restarts: 0, beaten: false.into() };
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

    fn advice(&self, trial: &Trial, stability: Stability) -> Option<String> {
        let Some(space) = self.trials.space() else {
            let advice = "A spec would shrink it: give --spec as well.";
            return (!self.trials.setup.inputs.can_validate()).then(|| advice.into());
        };
        if stability == Stability::Unstable
            || trial.case.input.as_ref().is_none_or(|input| input.values() <= LARGE && space.largest_size(input) < 20)
            || trial.checked_run.verdict != Verdict::WA
        {
            return None;
        }
        if self.trials.setup.problem.is_reference_accepted() {
            return None;
        }
        let sizes =
            self.trials.measures(&trial.case).into_iter().enumerate().filter_map(|(at, measure)| {
                Some((measure, space.measure_name(at).filter(|named| named.is_size)?.name))
            });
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
            if finding.checked_run.verdict == Verdict::WA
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
        findings.sort_by_key(|finding| finding.checked_run.verdict);
        findings
    }
}
