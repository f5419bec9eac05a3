//! The rounds of a search.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use judge_engine::{Attempt, IGNORED_SEED};
use judge_model::{Error, Resource, Verdict, grouped, lock};
use rayon::prelude::*;

use crate::case::{Case, TELLING_SIZE, Trial};
use crate::costly::Costliest;
use crate::findings::Findings;
use crate::plan::{Lane, Plan, Ticket};
use crate::trials::Trials;
use crate::{Options, SearchResult, Worst};

const USUAL_TIME: Duration = Duration::from_secs(10);
const FEWEST_TRIALS: u64 = 500;
/// After this many hangs and nothing else, the search ends.
const HANGS: u64 = 4;
/// After this many places in a row without a new legal input, the search ends.
const DRY_SPELL: u64 = 2000;
/// A generator that has given one input this many times ignores its seed.
const SAME_INPUT: u64 = 20;
/// No enumeration gets as far as this.
const COUNTED_SIZES: u64 = 1000;
/// After this many wrong answers that may be the reference's, the search ends.
const DISPUTES: usize = 3;
/// After this many trials, a reference that has printed nothing yet is looked into.
const SILENT_TRIALS: u64 = 500;
/// A search proves nothing if the reference answered fewer inputs than this, and refused this many for each.
const FEWEST_ANSWERED: u64 = 50;
const REFUSALS_EACH: u64 = 10;
const WITNESSES: usize = 12;
const STATUS_EVERY: Duration = Duration::from_millis(100);

pub(crate) struct Search<'a> {
    trials: &'a Trials<'a>,
    findings: Findings<'a>,
    shared: Mutex<Shared<'a>>,
}

struct Shared<'a> {
    plan: Plan<'a>,
    costliest: Costliest,
    /// Failures worth a closer look, with their places among the trials. Any ends the round.
    suspects: Vec<(u64, Trial)>,
    error: Option<Error>,
    over: bool,
    done: u64,
    compared: u64,
    passed_over: u64,
    hangs: u64,
    dry: u64,
    /// How many trials had each number of values, up to [`COUNTED_SIZES`].
    sizes: BTreeMap<u64, u64>,
    /// The fewest and the most values in an enumerated trial.
    enumerated: Option<(u64, u64)>,
    generated: HashSet<String>,
    /// Some attempts with different answers, as evidence for hints.
    witnesses: Vec<Attempt>,
    /// The time spent on trials in earlier rounds, and when this round began.
    searched: Duration,
    round: Instant,
    status: Instant,
}

impl Shared<'_> {
    /// The time spent on trials, without that spent on shrinking.
    fn elapsed(&self) -> Duration {
        self.searched + self.round.elapsed()
    }

    /// `late` says that the usual time is up, for a search that was given no limit.
    fn has_done_enough(&self, options: &Options, elapsed: Duration, late: bool) -> bool {
        let issued = self.plan.issued;
        // Many tickets give no trial where a filter rejects their inputs.
        let has_tried_many = issued >= FEWEST_TRIALS && (self.done >= FEWEST_TRIALS || issued >= 4 * FEWEST_TRIALS);
        let has_run_out = options.trials.map_or(self.dry > DRY_SPELL, |trials| issued >= trials);
        has_run_out
            || options.time.is_some_and(|time| elapsed >= time)
            || late && (has_tried_many || options.maximize.is_some())
    }

    fn always_hangs(&self, findings: &Findings<'_>) -> bool {
        self.hangs >= HANGS && self.hangs == self.done && findings.has(Verdict::TLE)
    }
}

impl<'a> Search<'a> {
    pub(crate) fn new(trials: &'a Trials<'a>) -> Self {
        let shared = Shared {
            plan: Plan::new(trials),
            costliest: Costliest::default(),
            suspects: Vec::new(),
            error: None,
            over: false,
            done: 0,
            compared: 0,
            passed_over: 0,
            hangs: 0,
            dry: 0,
            sizes: BTreeMap::new(),
            enumerated: None,
            generated: HashSet::new(),
            witnesses: Vec::new(),
            searched: Duration::ZERO,
            round: Instant::now(),
            status: Instant::now(),
        };
        Self { trials, findings: Findings::new(trials), shared: Mutex::new(shared) }
    }

    pub(crate) fn run(mut self) -> Result<SearchResult, Error> {
        let ended = self.rounds();
        self.outcome(ended)
    }

    pub(crate) fn shrink_only(mut self, case: Case) -> Result<SearchResult, Error> {
        let trial = self.trials.cold(case)?;
        if trial.passed_over {
            let message = format!(
                "the reference gives no result for {}. Give an input that it accepts",
                self.trials.size(&trial.case)
            );
            return Err(Error::usage("illegal-input", message));
        }
        let mut shared = lock(&self.shared);
        (shared.done, shared.compared) = (1, trial.attempt.answer.is_some().into());
        drop(shared);
        if trial.attempt.answer.is_none() && trial.attempt.verdict == Verdict::AC && self.trials.setup.has_reference() {
            return Err(Error::problem("the reference cannot answer this input in time, so a wrong answer cannot be told. Give a faster reference".into()));
        }
        let ended = self.findings.examine(trial);
        self.outcome(ended)
    }

    fn rounds(&mut self) -> Result<(), Error> {
        let options = self.trials.options;
        loop {
            lock(&self.shared).round = Instant::now();
            (0..options.workers).into_par_iter().with_max_len(1).for_each(|_| self.work());
            let shared = self.shared.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner);
            shared.searched += shared.round.elapsed();
            shared.suspects.sort_by_key(|(trial, _)| *trial);
            for (_, suspect) in std::mem::take(&mut shared.suspects) {
                self.findings.examine(suspect)?;
                let topped = |resource: Resource| {
                    self.findings.has(if resource == Resource::Time { Verdict::TLE } else { Verdict::MLE })
                };
                if options.first && !self.findings.is_empty()
                    || options.maximize.is_some_and(topped)
                    || self.trials.ceiling.disputes().len() >= DISPUTES
                {
                    return Ok(());
                }
            }
            if let Some(error) = shared.error.take() {
                return Err(error);
            }
            if shared.always_hangs(&self.findings) {
                self.trials.warn(format!(
                    "the program hung on each of the first {} inputs, so the search ended there",
                    shared.done
                ));
                return Ok(());
            }
            if shared.over {
                return Ok(());
            }
        }
    }

    fn work(&self) {
        while let Some(mut ticket) = self.next_ticket() {
            let (lane, place, started) = (ticket.lane, ticket.trial, Instant::now());
            let checked = if place == SILENT_TRIALS {
                self.trials.check_reference_speaks()
            } else {
                self.trials.context().cancel.check()
            };
            let tried = checked.and_then(|()| self.try_ticket(&mut ticket));
            let mut shared = lock(&self.shared);
            shared.plan.charge(&ticket, started.elapsed());
            match tried {
                Ok(Some(trial)) if trial.passed_over => (shared.passed_over, shared.dry) = (shared.passed_over + 1, 0),
                Ok(Some(trial)) => self.record(&mut shared, lane, place, trial),
                // That lane is empty until a large input has been run, which says nothing of the others.
                Ok(None) => shared.dry += u64::from(lane != Lane::Costly),
                Err(error) => shared.error = shared.error.take().or(Some(error)),
            }
        }
    }

    fn next_ticket(&self) -> Option<Ticket> {
        let (mut shared, options) = (lock(&self.shared), self.trials.options);
        if shared.over || shared.error.is_some() || !shared.suspects.is_empty() || shared.always_hangs(&self.findings) {
            return None;
        }
        let elapsed = shared.elapsed();
        let late = options.time.is_none() && options.trials.is_none() && elapsed >= USUAL_TIME;
        shared.over = shared.has_done_enough(options, elapsed, late);
        let ticket = if shared.over { None } else { shared.plan.next(elapsed, late) };
        shared.over = ticket.is_none();
        ticket
    }

    fn try_ticket(&self, ticket: &mut Ticket) -> Result<Option<Trial>, Error> {
        let (lane, options) = (ticket.lane, self.trials.options);
        let case = match (lane, self.trials.spec()) {
            (Lane::Costly, Some(spec)) => {
                let lead = lock(&self.shared).costliest.lead(ticket.number, options.maximize);
                self.trials.if_legal(lead.and_then(|lead| lead.case(spec, options.seed.wrapping_add(ticket.number))))?
            }
            _ => ticket.case(self.trials)?,
        };
        // Which of two equal inputs comes first depends on timing, so a counted search runs both.
        let is_new = |case: &Case| {
            options.trials.is_some()
                || !matches!(lane, Lane::Small | Lane::Middle)
                || self.trials.recall(case).is_none()
        };
        // Where even full size is tiny, a few cold runs show what it costs.
        let measured = |case: &Case| {
            lane == Lane::Costly || lane == Lane::Full && (case.values() >= TELLING_SIZE || ticket.number < 4)
        };
        let run = |case: Case| {
            let may_be_warm = !measured(&case) && options.maximize.is_none();
            self.trials.quick(case, may_be_warm)
        };
        case.filter(|case| is_new(case) && !self.trials.is_withheld(case)).map(run).transpose()
    }

    fn record(&self, shared: &mut Shared<'_>, lane: Lane, place: u64, trial: Trial) {
        let (attempt, values) = (&trial.attempt, trial.case.values());
        (shared.done, shared.dry) = (shared.done + 1, 0);
        shared.compared += u64::from(attempt.answer.is_some());
        shared.hangs += u64::from(attempt.verdict == Verdict::TLE);
        *shared.sizes.entry(values.min(COUNTED_SIZES)).or_default() += 1;
        if lane == Lane::Enumerated {
            let (fewest, most) = shared.enumerated.unwrap_or((values, values));
            shared.enumerated = Some((fewest.min(values), most.max(values)));
        }
        let maximizing = self.trials.options.maximize.is_some();
        if (maximizing || matches!(lane, Lane::Middle | Lane::Full | Lane::Costly)) && attempt.run.failure.is_none() {
            shared.costliest.offer(&trial, lane != Lane::Middle);
        }
        if lane == Lane::Generator && shared.generated.len() < 2 {
            shared.generated.extend(trial.case.text.hash().map(str::to_owned));
            if shared.generated.len() == 1 && shared.done == SAME_INPUT {
                self.trials.context().warn(IGNORED_SEED);
                shared.over = true;
            }
        }
        let large = lane == Lane::Full && shared.witnesses.len() < 2 * WITNESSES;
        let other_answer = |known: &Attempt| {
            known.answer.as_ref().map(|answer| answer.head(64).ok())
                != attempt.answer.as_ref().map(|answer| answer.head(64).ok())
        };
        if large
            || shared.witnesses.len() < WITNESSES
                && (shared.witnesses.len() < 3 || shared.witnesses.iter().all(other_answer))
        {
            shared.witnesses.push(attempt.clone());
        }
        if shared.status.elapsed() > STATUS_EVERY {
            shared.status = Instant::now();
            let rate = shared.done as f64 / shared.elapsed().as_secs_f64();
            let status = format!(
                "{} trials, {} a second, now {}{}",
                grouped(shared.done),
                grouped(rate as u64),
                self.trials.size(&trial.case),
                self.findings.tally()
            );
            self.trials.context().status(status);
        }
        if self.findings.is_news(&trial) {
            shared.suspects.push((place, trial));
        }
    }

    fn outcome(self, ended: Result<(), Error>) -> Result<SearchResult, Error> {
        let interrupted = matches!(ended, Err(Error::Interrupted));
        if !interrupted {
            ended?;
            if self.findings.is_empty() && lock(&self.shared).compared > 0 {
                self.trials.check_reference_speaks()?;
            }
        }
        let (trials, elapsed) = (self.trials, self.trials.started.elapsed());
        let shared = self.shared.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner);
        // After an interrupt, the last inputs handed out may not have been tried.
        let last =
            shared.enumerated.map(|(_, most)| most).filter(|_| interrupted || trials.options.first).unwrap_or(u64::MAX);
        let complete_below = shared.plan.complete_below().min(trials.ceiling.answered_below()).min(last);
        let covered = shared.enumerated.is_some_and(|(fewest, _)| fewest < complete_below);
        let larger = grouped(shared.sizes.range(complete_below..).map(|(_, count)| count).sum());
        let coverage = match trials.spec() {
            Some(_) if complete_below == u64::MAX => "every legal input".into(),
            Some(spec) if covered => {
                format!("every input up to {}, and {larger} larger ones", spec.describe_count(complete_below - 1))
            }
            _ if trials.setup.inputs.generator.is_some() => {
                format!("{} inputs from the generator", grouped(shared.done))
            }
            _ => format!("{} inputs", grouped(shared.done)),
        };
        let worst = trials.options.maximize.and_then(|resource| shared.costliest.worst(resource));
        let compared =
            (trials.setup.has_reference() || trials.setup.test_runner.is_custom()).then_some(shared.compared);
        let compared_nothing = (compared == Some(0) && trials.options.maximize.is_none()).then(|| {
            "The reference answered none of the inputs, so no output was checked. Give a faster reference or a longer --time-limit, or narrow the search with --max.".to_owned()
        });
        let mostly_refused = (shared.done < FEWEST_ANSWERED && shared.passed_over > REFUSALS_EACH * shared.done && complete_below != u64::MAX
            || shared.done == 0 && shared.passed_over > 0).then(|| {
            let (answered, all) = (shared.done, grouped(shared.done + shared.passed_over));
            format!("The reference gave a result for only {answered} of {all} inputs. Say which are legal with --spec, or check it with `judge run --input`.")
        });
        Ok(SearchResult {
            compared,
            passed_over: shared.passed_over,
            inconclusive: trials.ceiling.disputes().into_iter().next().or(mostly_refused).or(compared_nothing),
            trials: shared.done,
            warm_trials: trials.warm_runs.load(Relaxed),
            elapsed,
            findings: self.findings.finish(complete_below, &shared.witnesses),
            coverage,
            ceiling: trials.ceiling.describe(),
            filter: trials.setup.inputs.filtering(),
            worst: worst.map(|trial| Worst { attempt: trial.attempt.clone(), size: trials.size(&trial.case) }),
            interrupted,
        })
    }
}
