//! The rounds of a search.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use judge_engine::{Attempt, IGNORED_SEED, Warmth};
use judge_model::{Error, Resource, Verdict, grouped, lock};
use judge_testgen::Dictionary;
use rayon::prelude::*;

use crate::case::{Case, Kind, Trial};
use crate::clock::{LATEST_TRIAL, USUAL_TIME};
use crate::corpus::{Corpus, Sighting};
use crate::costly::Costliest;
use crate::findings::Findings;
use crate::largest::Credit;
use crate::memo::Memo;
use crate::plan::{BLIND, LANES, Lane, Moment, Plan, Ticket};
use crate::scouting::Scouts;
use crate::trials::Trials;
use crate::undefined::Sanitizer;
use crate::{Options, Sanitize, SearchResult};

mod outcome;
mod tickets;

/// A timed search stays blind for this long, since most bugs show sooner than the traced twins could be built.
const BLIND_TIME: Duration = Duration::from_millis(400);
/// It also tries this many of the largest inputs first, on which most slow programs show.
const BLIND_SWEEP: u64 = 4;
/// With less time left than this, the twins would not earn their builds.
const WORTH_REBUILDING: Duration = Duration::from_secs(6);
/// A search bounded by trials learns from this many at a time, in their order, so that it goes alike at any speed.
const GENERATION: u64 = 16;
/// The sanitizers get this part of the time of the small inputs, and of the large, where arrays prove too short.
const SANITIZED: [f64; 2] = [0.08, 0.25];
/// An input that reaches new code may overdraw that by this many seconds.
const OVERDRAFT: f64 = 0.2;
/// An input with more values than this, beyond the fewest, is too slow to learn from.
const LARGEST_KEPT: u64 = 400;
const FEWEST_TRIALS: u64 = 500;
/// After this many hangs and nothing else, the search ends.
const HANGS: u64 = 4;
/// After this many places in a row without a new legal input, the search ends.
const DRY_SPELL: u64 = 2000;
/// A generator that has given one input this many times ignores its seed.
const SAME_INPUT: u64 = 20;
/// After this many, only the enumeration is likely to have a new one.
const GETTING_DRY: u64 = 100;
/// No enumeration gets as far as this.
const COUNTED_SIZES: u64 = 1000;
/// After this many wrong answers that may be the reference's, the search ends.
const DISPUTES: usize = 3;
/// After this many trials, a reference that has printed nothing yet is looked into.
const SILENT_TRIALS: u64 = 500;

const WITNESSES: usize = 12;
const STATUS_EVERY: Duration = Duration::from_millis(100);

pub(crate) struct Search<'a> {
    trials: &'a Trials<'a>,
    findings: Findings<'a>,
    sanitizer: Sanitizer<'a>,
    sweep: Credit,
    scouts: Scouts,
    dictionary: Dictionary,
    /// In a search bounded by trials, the inputs of earlier generations.
    learnt: Option<Memo>,
    is_blind: bool,
    shared: Mutex<Shared<'a>>,
}

struct Shared<'a> {
    plan: Plan<'a>,
    costliest: Costliest,
    corpus: Corpus,
    /// The trials of the current generation, with their places.
    unlearnt: Vec<(u64, Sighting, judge_model::Blob)>,
    /// The number of trials at which that generation ends.
    generation_end: u64,
    /// For each lane, the seconds that the sanitizers have in hand.
    credit: [f64; LANES.len()],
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
    /// How many of the sweep's inputs are done, and the most values in any input that is known to be legal.
    swept: u64,
    most_values: u64,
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
            || late && (has_tried_many && self.plan.swept() == self.plan.sweep_size() || options.maximize.is_some())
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
            corpus: Corpus::default(),
            unlearnt: Vec::new(),
            generation_end: GENERATION,
            credit: [0.0; LANES.len()],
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
            swept: 0,
            most_values: 0,
            generated: HashSet::new(),
            witnesses: Vec::new(),
            searched: Duration::ZERO,
            round: Instant::now(),
            status: Instant::now(),
        };
        let sources = [trials.program].into_iter().chain(trials.reference()).map(|program| program.source.text());
        Self {
            trials,
            findings: Findings::new(trials),
            sanitizer: Sanitizer::new(trials),
            sweep: Credit::default(),
            scouts: Scouts::default(),
            dictionary: crate::constants::dictionary(sources),
            learnt: trials.options.trials.map(|_| Memo::new()),
            is_blind: trials.options.maximize.is_none(),
            shared: Mutex::new(shared),
        }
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
        shared.done = 1;
        shared.compared = trial.attempt.answer.is_some().into();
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
            let suspects = std::mem::take(&mut shared.suspects);
            if self.examine(suspects.into_iter().map(|(_, suspect)| suspect))? {
                return Ok(());
            }
            let mut shared = lock(&self.shared);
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
            self.learn(&mut shared);
            let is_over = shared.over;
            let must_rebuild = self.must_rebuild(&shared);
            drop(shared);
            if must_rebuild || is_over && self.is_blind {
                self.rebuild(is_over)?;
            }
            let failures = self.sanitizer.examine()?;
            let is_undefined = options.sanitize == Sanitize::Failing && self.sanitizer.has_listed();
            if self.examine(failures)? || is_over || options.first && is_undefined {
                return Ok(());
            }
        }
    }

    /// Says whether the search has found all that it was asked for.
    fn examine(&mut self, suspects: impl IntoIterator<Item = Trial>) -> Result<bool, Error> {
        let options = self.trials.options;
        for suspect in suspects {
            self.findings.examine(suspect)?;
            let topped = |resource: Resource| {
                self.findings.has(if resource == Resource::Time { Verdict::TLE } else { Verdict::MLE })
            };
            if options.first && !self.findings.is_empty()
                || options.maximize.is_some_and(topped)
                || self.trials.ceiling.disputes().len() >= DISPUTES
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn must_rebuild(&self, shared: &Shared<'_>) -> bool {
        let has_been_blind =
            shared.elapsed() >= BLIND_TIME && shared.plan.swept() >= BLIND_SWEEP.min(shared.plan.sweep_size());
        self.is_blind
            && shared.plan.issued >= BLIND
            && self.trials.clock.left() > WORTH_REBUILDING
            && (self.learnt.is_some() || has_been_blind)
    }

    /// Makes the builds that see inside the programs. A search that `is_over` needs only the sanitizers'.
    fn rebuild(&mut self, is_over: bool) -> Result<(), Error> {
        let trials = self.trials;
        let sanitizer = &self.sanitizer;
        self.is_blind = false;
        trials.context().status("building with coverage and sanitizers".into());
        trials
            .clock
            .building(|| rayon::join(|| sanitizer.build(), || (!is_over).then(|| trials.warm_up(Warmth::Rebuilt))).0)?;
        if trials.options.sanitize == Sanitize::Failing && sanitizer.is_off() {
            trials.warn("this program cannot be built with sanitizers, so --sanitize checks nothing");
        }
        Ok(())
    }

    /// Takes in a generation, once all of it has been tried.
    fn learn(&self, shared: &mut Shared<'_>) {
        let Some(learnt) = self.learnt.as_ref().filter(|_| shared.plan.issued >= shared.generation_end) else { return };
        shared.generation_end += GENERATION;
        shared.unlearnt.sort_by_key(|(place, ..)| *place);
        for (_, sighting, text) in shared.unlearnt.drain(..) {
            shared.corpus.add(sighting);
            learnt.note(&text.bytes().unwrap_or_default(), Kind(Verdict::AC, String::new()));
        }
    }

    fn work(&self) {
        while let Some(mut ticket) = self.next_ticket() {
            let lane = ticket.lane;
            let place = ticket.trial;
            let started = Instant::now();
            let checked = if place == SILENT_TRIALS {
                self.trials.check_reference_speaks()
            } else {
                self.trials.context().cancel.check()
            };
            let tried = checked.and_then(|()| self.try_ticket(&mut ticket));
            let passed = tried
                .as_ref()
                .ok()
                .and_then(Option::as_ref)
                .filter(|trial| !trial.passed_over && !trial.is_postponed && trial.attempt.verdict == Verdict::AC);
            let largest = self.trials.spec().map_or(0, |spec| spec.least_size() + LARGEST_KEPT);
            let sighting = passed
                .filter(|trial| trial.case.values() <= largest && self.trials.options.maximize.is_none())
                .and_then(Sighting::of);
            let mut shared = lock(&self.shared);
            let time = started.elapsed();
            if let (Lane::Largest, Ok(trial)) = (lane, &tried) {
                shared.swept += 1;
                shared.plan.postponed.extend(trial.iter().filter(|trial| trial.is_postponed).map(|_| ticket.number));
            }
            shared.plan.charge(&ticket, time);
            let mut is_news = false;
            match sighting.zip(passed) {
                Some((sighting, trial)) if self.learnt.is_some() => {
                    shared.unlearnt.push((place, sighting, trial.case.text.clone()))
                }
                Some((sighting, _)) => is_news = shared.corpus.add(sighting),
                None => {}
            }
            let to_sanitize = passed
                .filter(|_| self.is_sanitized(&mut shared, &ticket, time, is_news))
                .map(|trial| trial.case.clone());
            match tried {
                Ok(Some(trial)) if trial.passed_over => (shared.passed_over, shared.dry) = (shared.passed_over + 1, 0),
                Ok(Some(trial)) => self.record(&mut shared, lane, place, trial),
                // That these lanes have no trial to show says nothing of the others.
                Ok(None) => shared.dry += u64::from(!matches!(lane, Lane::Costly | Lane::Scouting)),
                Err(error) => shared.error = shared.error.take().or(Some(error)),
            }
            drop(shared);
            if let Some(case) = to_sanitize {
                let started = Instant::now();
                let offered = self.sanitizer.offer(&case);
                let mut shared = lock(&self.shared);
                shared.credit[lane as usize] -= started.elapsed().as_secs_f64();
                shared.error = shared.error.take().or(offered.err());
            }
        }
    }

    /// Whether the sanitizers are to see an input that passed in `time`.
    fn is_sanitized(&self, shared: &mut Shared<'_>, ticket: &Ticket, time: Duration, is_news: bool) -> bool {
        let is_large = !matches!(ticket.lane, Lane::Enumerated | Lane::Small | Lane::Guided);
        let credit = &mut shared.credit[ticket.lane as usize];
        *credit += time.as_secs_f64() * SANITIZED[usize::from(is_large)];
        let is_due = match self.learnt {
            Some(_) => is_large || ticket.trial.is_multiple_of(3),
            None => *credit >= if is_news { -OVERDRAFT } else { 0.0 },
        };
        // What they object to must still be shrunk and confirmed, and they slow a run down several times.
        let has_time = self.trials.clock.left() > 2 * self.trials.setup.problem.limits.time.min(10 * time) + time;
        (is_due || self.is_blind) && !self.sanitizer.is_off() && has_time
    }

    fn next_ticket(&self) -> Option<Ticket> {
        let mut shared = lock(&self.shared);
        let options = self.trials.options;
        if shared.over || shared.error.is_some() || !shared.suspects.is_empty() || shared.always_hangs(&self.findings) {
            return None;
        }
        let elapsed = shared.elapsed();
        let clock = &self.trials.clock;
        let is_unbounded = options.time.is_none() && options.trials.is_none();
        let late = is_unbounded && clock.elapsed() >= USUAL_TIME;
        shared.over = shared.has_done_enough(options, elapsed, late) || is_unbounded && clock.elapsed() >= LATEST_TRIAL;
        let must_learn = self.learnt.is_some() && shared.plan.issued >= shared.generation_end;
        if shared.over || must_learn || self.must_rebuild(&shared) || self.sanitizer.has_news() {
            return None;
        }
        let moment = Moment { elapsed, left: clock.left(), is_late: late, is_dry: shared.dry > GETTING_DRY };
        let ticket = shared.plan.next(&moment);
        shared.over = ticket.is_none();
        ticket.map(|mut ticket| {
            ticket.lead = (ticket.lane == Lane::Guided).then(|| shared.corpus.lead(ticket.number)).flatten();
            ticket
        })
    }

    fn record(&self, shared: &mut Shared<'_>, lane: Lane, place: u64, trial: Trial) {
        let attempt = &trial.attempt;
        let values = trial.case.values();
        shared.done = shared.done + 1;
        shared.dry = 0;
        shared.compared += u64::from(attempt.answer.is_some());
        shared.hangs += u64::from(attempt.verdict == Verdict::TLE);
        *shared.sizes.entry(values.min(COUNTED_SIZES)).or_default() += 1;
        if !trial.is_postponed {
            shared.most_values = shared.most_values.max(values);
        }
        if lane == Lane::Enumerated {
            let (fewest, most) = shared.enumerated.unwrap_or((values, values));
            shared.enumerated = Some((fewest.min(values), most.max(values)));
        }
        let maximizing = self.trials.options.maximize.is_some();
        if (maximizing || matches!(lane, Lane::Middle | Lane::Largest | Lane::Full | Lane::Scouting | Lane::Costly))
            && attempt.run.failure.is_none()
        {
            shared.costliest.offer(&trial, lane != Lane::Middle);
        }
        if lane == Lane::Generator && shared.generated.len() < 2 {
            shared.generated.extend(trial.case.text.hash().map(str::to_owned));
            if shared.generated.len() == 1 && shared.done == SAME_INPUT {
                self.trials.context().warn(IGNORED_SEED);
                shared.over = true;
            }
        }
        let large = matches!(lane, Lane::Largest | Lane::Full) && shared.witnesses.len() < 2 * WITNESSES;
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
                "{}, {} a second, now {}{}",
                judge_model::count(shared.done, "trial"),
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
}
