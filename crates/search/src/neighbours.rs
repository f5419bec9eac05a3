//! Inputs near a counterexample, on both sides of the fault.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use judge_engine::{Answer, Attempt, Program};
use judge_model::{Error, Verdict};
use judge_testgen::Recipe;
use rayon::prelude::*;

use crate::case::{Case, Trial, from_recipe};
use crate::trials::{Manner, SMALL, Trials};
use crate::{Options, SearchSetup};

/// How many inputs are tried at most, and how many at a time.
const TRIED: u64 = 640;
const ROUND: u64 = 8;
const MOST_FAILING: usize = 10;
const MOST_PASSING: usize = 80;
/// Only this many passing inputs may have one answer, so that a rare answer is among them too.
const EACH_ANSWER: usize = 40;
/// An input of few but large numbers can use up all the time. So the first this many have none much larger than the
/// counterexample's, or than `SMALL_NUMBER`. They may take half of the places.
const MODEST: u64 = 96;
const SMALL_NUMBER: u128 = 20;

impl Trials<'_> {
    /// A quick trial that has the reference's answer even if the program crashed.
    fn answered(&self, case: Case) -> Result<Trial, Error> {
        let mut trial = self.quick(case, Manner::Warm)?;
        if let Some(solver) =
            self.setup.solver.as_ref().filter(|_| trial.attempt.answer.is_none() && trial.attempt.run.failure.is_some())
            && let Answer::Given(answer) = self.ask_reference(solver, &trial.case.text, true)?
        {
            trial.attempt.answer = Some(answer);
        }
        Ok(trial)
    }
}

impl SearchSetup {
    /// Small inputs that the program fails, and ones that it passes. Two in three are varied from a failing one.
    pub fn neighbours(
        &self,
        program: &Program,
        failure: &Attempt,
        options: &Options,
        time: Duration,
    ) -> Result<(Vec<Attempt>, Vec<Attempt>), Error> {
        let trials = Trials::new(self, program, options, false);
        let end = Instant::now() + time;
        trials.be_less_patient_than(time / 8);
        let dictionary = crate::constants::dictionary([program.source.text()].into_iter());
        let start = self.inputs.read("", &failure.input)?.ok().flatten().filter(|_| failure.input.len() <= SMALL);
        let own_measures = trials.spec().zip(start.as_ref()).map(|(spec, start)| spec.measures(start));
        let is_modest = |case: &Case| {
            let fits = |(measure, own): (u128, &u128)| measure <= own.saturating_mul(3).max(SMALL_NUMBER);
            own_measures.as_ref().is_none_or(|own| trials.measures(case).into_iter().zip(own).all(fits))
        };
        let mut starts = Vec::from_iter(start);
        let mut seen = HashSet::from([failure.input.hash()?.to_owned()]);
        let (mut failing, mut passing): (Vec<Attempt>, Vec<Attempt>) = Default::default();
        for first in (0..TRIED).step_by(ROUND as usize).take_while(|_| Instant::now() < end) {
            if failing.len() == MOST_FAILING && passing.len() >= EACH_ANSWER && first >= MODEST + TRIED / 4 {
                break;
            }
            let case = |number: u64| -> Result<Option<Case>, Error> {
                let seed = options.seed.rotate_left(20) ^ number;
                let Some(spec) = trials.spec().filter(|_| self.inputs.generator.is_none()) else {
                    let made = self.inputs.generator.as_ref().map(|own| self.inputs.generate(own, seed)).transpose()?;
                    return Ok(made.map(|(text, input)| Case::written(text, input, "")));
                };
                trials.if_legal(match starts.get(number as usize % starts.len().max(1)).filter(|_| number % 3 < 2) {
                    Some(start) => spec.vary(start, seed, &dictionary, None).map(|input| Case::of(spec, input, "")),
                    None => {
                        let recipe = Recipe::random(seed, number, spec.least_size() + 3 + number % 20);
                        from_recipe(spec, if number < MODEST { recipe.narrowed() } else { recipe })
                    }
                })
            };
            let mut cases: Vec<Case> =
                (first..first + ROUND).filter_map(|number| case(number).transpose()).collect::<Result<_, _>>()?;
            let is_early = first < MODEST && own_measures.is_some();
            let places = |all: usize| if is_early { all / 2 } else { all };
            cases.retain(|own| !is_early || is_modest(own));
            cases.retain(|own| own.text.len() <= SMALL && own.text.hash().is_ok_and(|hash| seen.insert(hash.into())));
            let in_time = cases.into_par_iter().filter(|_| Instant::now() < end);
            for trial in in_time.map(|case| trials.answered(case)).collect::<Result<Vec<_>, _>>()? {
                let answer = |own: &Attempt| {
                    own.answer.as_ref().and_then(|answer| answer.head(32).ok().map(|head| head.to_vec()))
                };
                // Every edit is run on every example.
                let is_slow =
                    trial.attempt.verdict != Verdict::TLE && trial.attempt.run.cpu > failure.run.cpu + time / 20;
                if trial.passed_over || is_slow || self.has_reference() && trial.attempt.answer.is_none() {
                    continue;
                }
                if trial.attempt.verdict == Verdict::AC {
                    let alike = passing.iter().filter(|own| answer(own) == answer(&trial.attempt)).count();
                    passing.extend(
                        (passing.len() < places(MOST_PASSING) && alike < places(EACH_ANSWER)).then_some(trial.attempt),
                    );
                } else if failing.len() < places(MOST_FAILING)
                    && (trial.attempt.verdict != Verdict::TLE || failure.verdict == Verdict::TLE)
                {
                    starts.extend(trial.case.input);
                    failing.push(trial.attempt);
                }
            }
        }
        Ok((failing, passing))
    }
}
