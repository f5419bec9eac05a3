//! Inputs near a counterexample, on both sides of the fault.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use judge_engine::{Answer, CheckedRun, Program, Start};
use judge_model::{Error, Verdict};
use judge_testgen::{Dictionary, Input, Recipe};
use rayon::prelude::*;

use crate::case::{Case, Trial, from_recipe};
use crate::clock::Deadline;
use crate::trials::{Manner, SMALL, Trials};
use crate::{Options, SearchSetup};

/// How many inputs are tried at most, and how many at a time.
const TRIED: u64 = 640;
const ROUND: u64 = 8;
/// More examples tell lines apart better, and cost a run each for every edit that is tried.
const MOST_FAILING: usize = 10;
const MOST_PASSING: usize = 80;
/// Only this many passing inputs may have one answer, so that a rare answer is among them too.
const EACH_ANSWER: usize = 40;
/// An input of few but large numbers can use up all the time. So the first this many have none much larger than the
/// counterexample's, or than `SMALL_NUMBER`. They may take half of the places.
const MODEST: u64 = 96;
const SMALL_NUMBER: u128 = 20;

/// Small inputs near a counterexample, as the program fared on them.
#[derive(Default)]
pub struct Neighbours {
    pub failing: Vec<CheckedRun>,
    pub passing: Vec<CheckedRun>,
}

impl Trials<'_> {
    /// The input with this number: from the generator, varied from one of the failing `starts`, or made afresh.
    fn neighbour(&self, number: u64, starts: &[Input], dictionary: &Dictionary) -> Result<Option<Case>, Error> {
        let inputs = &self.setup.inputs;
        let seed = self.options.seed.rotate_left(20) ^ number;
        if inputs.is_only_generated() {
            return Ok(inputs.generate(seed)?.map(|(text, input)| Case::written(text, input, "")));
        }
        let Some(space) = self.space() else { return Ok(None) };
        let case = if number % 3 < 2 && !starts.is_empty() {
            let start = &starts[number as usize % starts.len()];
            space.vary(start, seed, dictionary, None).map(|input| Case::of(space, input, ""))
        } else {
            let recipe = Recipe::random(seed, number, space.least_size() + 3 + number % 20);
            from_recipe(space, if number < MODEST { recipe.narrowed() } else { recipe })
        };
        self.if_legal(case)
    }

    /// A quick trial that has the reference's answer even if the program crashed.
    fn answered(&self, case: Case) -> Result<Trial, Error> {
        let mut trial = self.quick(case, Manner::Warm)?;
        if trial.checked_run.answer.is_none()
            && trial.checked_run.run.failure.is_some()
            && let Some(solver) = &self.setup.solver
            && let Answer::Given(answer) = self.ask_reference(solver, &trial.case.text, Start::MayBeWarm)?
        {
            trial.checked_run.answer = Some(answer);
        }
        Ok(trial)
    }
}

impl SearchSetup {
    /// Small inputs that the program fails, and ones that it passes. Two in three are varied from a failing one.
    pub fn neighbours(
        &self,
        program: &Program,
        failure: &CheckedRun,
        options: &Options,
        time: Duration,
    ) -> Result<Neighbours, Error> {
        let trials = Trials::new(self, program, options, Deadline::None);
        let end = Instant::now() + time;
        trials.be_less_patient_than(time / 8);
        let dictionary = Dictionary::of_sources([program.source.text()]);
        let start = self.inputs.read("", &failure.input)?.ok().flatten().filter(|_| failure.input.len() <= SMALL);
        let failure_measures = trials.space().zip(start.as_ref()).map(|(space, start)| space.measures(start));
        let is_modest = |case: &Case| {
            let fits = |(measure, of_failure): (u128, &u128)| measure <= of_failure.saturating_mul(3).max(SMALL_NUMBER);
            failure_measures
                .as_ref()
                .is_none_or(|of_failure| trials.measures(case).into_iter().zip(of_failure).all(fits))
        };
        let mut starts = Vec::from_iter(start);
        let mut seen = HashSet::from([failure.input.hash()?.to_owned()]);
        let Neighbours { mut failing, mut passing } = Neighbours::default();
        for first in (0..TRIED).step_by(ROUND as usize).take_while(|_| Instant::now() < end) {
            if failing.len() == MOST_FAILING && passing.len() >= EACH_ANSWER && first >= MODEST + TRIED / 4 {
                break;
            }
            let case = |number: u64| trials.neighbour(number, &starts, &dictionary);
            let mut cases: Vec<Case> =
                (first..first + ROUND).filter_map(|number| case(number).transpose()).collect::<Result<_, _>>()?;
            let is_early = first < MODEST && failure_measures.is_some();
            let places = |all: usize| if is_early { all / 2 } else { all };
            cases.retain(|case| !is_early || is_modest(case));
            cases
                .retain(|case| case.text.len() <= SMALL && case.text.hash().is_ok_and(|hash| seen.insert(hash.into())));
            let in_time = cases.into_par_iter().filter(|_| Instant::now() < end);
            for trial in in_time.map(|case| trials.answered(case)).collect::<Result<Vec<_>, _>>()? {
                let answer = |other: &CheckedRun| {
                    other.answer.as_ref().and_then(|answer| answer.head(32).ok().map(|head| head.to_vec()))
                };
                // Every edit is run on every example.
                let is_slow = trial.checked_run.verdict != Verdict::TLE
                    && trial.checked_run.run.cpu > failure.run.cpu + time / 20;
                if trial.passed_over || is_slow || self.has_reference() && trial.checked_run.answer.is_none() {
                    continue;
                }
                if trial.checked_run.verdict == Verdict::AC {
                    let alike = passing.iter().filter(|other| answer(other) == answer(&trial.checked_run)).count();
                    if passing.len() < places(MOST_PASSING) && alike < places(EACH_ANSWER) {
                        passing.push(trial.checked_run);
                    }
                } else if failing.len() < places(MOST_FAILING)
                    && (trial.checked_run.verdict != Verdict::TLE || failure.verdict == Verdict::TLE)
                {
                    starts.extend(trial.case.input);
                    failing.push(trial.checked_run);
                }
            }
        }
        Ok(Neighbours { failing, passing })
    }
}
