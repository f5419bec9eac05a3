//! Tries small edits on the examples of one failure. An edit that mends them is evidence against its line.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use judge_engine::Mutant;
use judge_model::{Error, Suspect, lock};
use judge_syntax::{Edit, Rank};
use rayon::prelude::*;

use crate::evidence::Evidence;
use crate::evidence::Strength::Direct;
use crate::screening::{Example, Screen};
use crate::weights::{self, Effect};

/// Once an edit has mended every example, larger ones are tried for only this long. A line that they mend may be the cause,
/// and the first only where it shows.
const GRACE: Duration = Duration::from_millis(400);
/// The first mutants are always tried, as many as could take this long if each used all its time.
const SURE: Duration = Duration::from_millis(700);
/// A build that some edit has spoilt is made again for this long.
const RETRY_TIME: Duration = Duration::from_secs(8);
/// Conditions are turned round for this long, each on this many of the times that it is tested.
pub(crate) const FLIP_TIME: Duration = Duration::from_millis(250);
const FLIPS: usize = 24;
/// An edit is given up once it has broken this many passing inputs.
const BROKEN: usize = 4;
/// One that is known to be no fix is tried on only this many.
const SAMPLE: usize = 16;

/// What was learnt of one failure.
#[derive(Default)]
pub(crate) struct Inquiry {
    pub(crate) suspects: Vec<Suspect>,
    /// The counterexample comes first.
    pub(crate) failing: Vec<Example>,
    pub(crate) passing: Vec<Example>,
    /// For each line that is worth editing, the weight of the evidence against it.
    pub(crate) weights: BTreeMap<usize, f64>,
    /// The edits that passed every example, and those that failed one.
    pub(crate) promising: Vec<Edit>,
    pub(crate) refuted: Vec<Edit>,
    /// The short words of the right answer.
    pub(crate) words: Vec<String>,
    /// What the program takes on a small input that it passes.
    pub(crate) usual: Duration,
}

/// What came of one edit.
enum Screened {
    /// There was no time for it, or no more need.
    Untried,
    FailsCounterexample,
    MendsCounterexample(Effect),
}

impl Inquiry {
    /// Whether the mutant at this place is tried however late it is. A runtime that is slow to start must not decide that.
    fn is_sure(&self, place: usize) -> bool {
        self.failing[0].time * (place as u32 + 1) <= SURE
    }

    /// After `end`, it is tried on no more passing inputs than it takes to see whether it breaks most.
    fn effect(&self, screen: &Screen<'_>, mutant: &Mutant, end: Instant) -> Result<Screened, Error> {
        if !screen.passes(mutant, &self.failing[0])? {
            return Ok(Screened::FailsCounterexample);
        }
        let mut effect = Effect { failing: self.failing.len(), mended: 1, broken: 0, tried: 0 };
        for example in &self.failing[1..] {
            effect.mended += usize::from(screen.passes(mutant, example)?);
        }
        for example in &self.passing {
            let is_flawed = !effect.mends_all();
            let is_late = effect.tried >= BROKEN && Instant::now() > end;
            if effect.broken == BROKEN || is_flawed && effect.tried >= SAMPLE || is_late {
                break;
            }
            effect.tried += 1;
            effect.broken += usize::from(!screen.passes(mutant, example)?);
        }
        Ok(Screened::MendsCounterexample(effect))
    }

    fn weigh(&mut self, edit: Edit, effect: &Effect, evidence: &mut Evidence) {
        effect.add_to(evidence, edit.line, edit.rank);
        if effect.mends_all() {
            self.promising.push(edit);
        } else {
            self.refuted.push(edit);
        }
    }

    /// Where no one edit mends a program, a wrong decision may still show. With only two answers, any decision would.
    pub(crate) fn try_flips(&self, screen: &Screen<'_>, evidence: &mut Evidence) -> Result<(), Error> {
        let answers =
            self.failing.iter().chain(&self.passing).filter_map(|example| example.test.answer.as_ref()?.hash().ok());
        if !self.promising.is_empty() || BTreeSet::from_iter(answers).len() <= 2 {
            return Ok(());
        }
        let mut flips = VecDeque::from(screen.variants.flips(self.weights.keys().copied().collect(), FLIPS)?);
        let mutants = screen.build_next(&mut flips, Some(Instant::now() + RETRY_TIME))?;
        let end = Instant::now() + FLIP_TIME;
        let mends = |mutant: &Mutant| {
            screen.passes(mutant, &self.failing[0]).map(|passes| passes.then_some(mutant.edit.line)).transpose()
        };
        let in_time =
            mutants.iter().enumerate().par_bridge().filter(|(at, _)| self.is_sure(*at) || Instant::now() < end);
        let lines: BTreeSet<usize> = in_time.filter_map(|(_, mutant)| mends(mutant)).collect::<Result<_, _>>()?;
        for line in &lines {
            let why = "if this condition goes the other way just once, the answer is right";
            evidence.add(*line, Direct, weights::FLIP / lines.len() as f64, why.into());
        }
        Ok(())
    }

    /// The edits to try, the likeliest first.
    pub(crate) fn edits(&self, screen: &Screen<'_>) -> Result<VecDeque<Edit>, Error> {
        let lines = self.weights.keys().copied().collect();
        let mut edits = screen.variants.syntax().edits(lines, Rank::Addition, &self.words)?;
        // An edit of several places may start on a line that has no weight.
        let weight = |edit: &Edit| self.weights.get(&edit.line).copied().unwrap_or_default();
        edits.sort_by(|a, b| {
            a.rank.cmp(&b.rank).then(weight(b).total_cmp(&weight(a))).then(a.growth().cmp(&b.growth()))
        });
        Ok(edits.into())
    }

    /// Tries some of the edits, and takes what that costs from `time`, builds aside. Where they need builds, it makes one
    /// round of those.
    pub(crate) fn try_edits(
        &mut self,
        screen: &Screen<'_>,
        edits: &mut VecDeque<Edit>,
        time: &mut Duration,
        evidence: &mut Evidence,
    ) -> Result<(), Error> {
        let mut end = Instant::now() + *time;
        // When an edit first mended every example, and the smallest rank that has.
        let answer: Mutex<Option<(Instant, Rank)>> = Mutex::default();
        let is_wanted =
            |edit: &Edit| lock(&answer).is_none_or(|(found, rank)| edit.rank <= rank || found.elapsed() < GRACE);
        while edits.front().is_some_and(is_wanted) && Instant::now() < end {
            let started = Instant::now();
            let mutants = screen.build_next(edits, Some(started + RETRY_TIME))?;
            end += started.elapsed();
            let is_first_round = self.refuted.is_empty();
            let try_one = |at: usize, mutant: &Mutant| -> Result<Screened, Error> {
                let is_in_time = Instant::now() < end || is_first_round && self.is_sure(at);
                if !is_in_time || !is_wanted(&mutant.edit) {
                    return Ok(Screened::Untried);
                }
                let screened = self.effect(screen, mutant, end)?;
                if matches!(&screened, Screened::MendsCounterexample(effect) if effect.mends_all()) {
                    let mut answer = lock(&answer);
                    let (_, rank) = answer.get_or_insert((Instant::now(), mutant.edit.rank));
                    *rank = mutant.edit.rank.min(*rank);
                }
                Ok(screened)
            };
            let in_order = mutants.iter().enumerate().par_bridge();
            let mut outcomes: Vec<_> =
                in_order.map(|(at, mutant)| Ok((at, try_one(at, mutant)?))).collect::<Result<_, Error>>()?;
            outcomes.sort_by_key(|(at, _)| *at);
            for (Mutant { edit, .. }, (_, screened)) in mutants.into_iter().zip(outcomes) {
                match screened {
                    Screened::MendsCounterexample(effect) => self.weigh(edit, &effect, evidence),
                    Screened::FailsCounterexample => self.refuted.push(edit),
                    Screened::Untried => {}
                }
            }
            if !screen.variants.are_free() {
                break;
            }
        }
        *time = end.saturating_duration_since(Instant::now());
        Ok(())
    }
}
