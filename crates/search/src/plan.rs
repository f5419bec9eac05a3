//! Which input to try next. Inputs come in lanes, and the nth of a lane depends only on the spec and the seed.
//!
//! A timed search shares its time between the lanes. A search bounded by trials takes them in a
//! fixed pattern, so that trial k is the same at any speed.

use std::time::Duration;

use judge_model::Error;
use judge_testgen::{Enumerator, Input, Recipe, Spec};

use crate::case::{Case, TELLING_SIZE, from_recipe};
use crate::trials::Trials;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    Enumerated,
    Small,
    Stored,
    Middle,
    Full,
    Costly,
    Generator,
}

const LANES: [Lane; 7] =
    [Lane::Enumerated, Lane::Small, Lane::Stored, Lane::Middle, Lane::Full, Lane::Costly, Lane::Generator];
impl Lane {
    /// Its share of the time: in the usual search, and in one for the costliest input.
    fn shares(self) -> (f64, f64) {
        match self {
            // Most wrong answers show on tiny inputs, and only enumeration proves that none is smaller.
            Self::Enumerated => (0.2, 0.0),
            Self::Small => (0.25, 0.0),
            // They soon run out, and their time then goes to the others.
            Self::Stored => (0.1, 0.02),
            // Large enough for overflows and short arrays, and still quick to run.
            Self::Middle => (0.17, 0.1),
            // Each run is slow, so covering every shape once takes the largest share.
            Self::Full => (0.28, 0.4),
            Self::Costly => (0.1, 0.5),
            // A generator takes the place of all the lanes that need a spec.
            Self::Generator => (0.0, 0.0),
        }
    }
}
/// Most bugs show on tiny inputs, so those have the start to themselves.
const HEAD_START: (u64, Duration) = (320, Duration::from_secs(1));
const SMALL_BUDGETS: [u64; 12] = [4, 8, 12, 6, 20, 10, 32, 16, 50, 24, 100, 8];
const MIDDLE_BUDGETS: [u64; 8] = [300, 2500, 700, 150, 10_000, 1200, 400, 50_000];

/// A place in a lane. It becomes a case outside the plan's lock.
pub(crate) struct Ticket {
    pub(crate) lane: Lane,
    /// Its place among all trials.
    pub(crate) trial: u64,
    pub(crate) number: u64,
    /// The seconds that its lane was charged in advance.
    estimate: f64,
    enumerated: Option<Input>,
}

pub(crate) struct Plan<'a> {
    enumerator: Option<Enumerator<'a>>,
    shares: [f64; 7],
    by_pattern: bool,
    stored: u64,
    taken: [u64; 7],
    /// In seconds. A trial under way counts as long as the last one of its lane took.
    spent: [f64; 7],
    last: [f64; 7],
    pub(crate) issued: u64,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(trials: &Trials<'a>) -> Self {
        let (options, setup) = (trials.options, trials.setup);
        let mut shares = LANES
            .map(Lane::shares)
            .map(|(usual, maximizing)| if options.maximize.is_some() { maximizing } else { usual });
        if setup.inputs.generator.is_some() {
            shares = LANES.map(|lane| match lane {
                Lane::Generator => 1.0,
                Lane::Stored => 0.1,
                _ => 0.0,
            });
        }
        if options.maximize.is_none() && trials.spec().is_some_and(|spec| spec.full_size() < TELLING_SIZE) {
            shares[Lane::Costly as usize] /= 4.0;
        }
        let by_pattern = options.trials.is_some() && options.maximize.is_none();
        let stored = if options.stored_tests && !by_pattern { setup.problem.tests.len() as u64 } else { 0 };
        let enumerator = trials.spec().filter(|_| shares[Lane::Enumerated as usize] > 0.0).map(Spec::enumerate);
        Self { enumerator, shares, by_pattern, stored, taken: [0; 7], spent: [0.0; 7], last: [0.001; 7], issued: 0 }
    }

    /// Every input with fewer values than this has been handed out.
    pub(crate) fn complete_below(&self) -> u64 {
        self.enumerator.as_ref().map_or(0, Enumerator::complete_below)
    }

    /// With `cheap`, only small inputs are wanted. `None` once every legal input has been handed out.
    pub(crate) fn next(&mut self, elapsed: Duration, cheap: bool) -> Option<Ticket> {
        let mut lane = self.choose(elapsed, cheap);
        let enumerated = self.enumerator.as_mut().filter(|_| lane == Lane::Enumerated).and_then(Iterator::next);
        if self.complete_below() == u64::MAX && enumerated.is_none() {
            return None;
        }
        if lane == Lane::Enumerated && enumerated.is_none() {
            (self.shares[lane as usize], lane) = (0.0, Lane::Small);
        }
        let ticket = Ticket {
            lane,
            trial: self.issued,
            number: self.taken[lane as usize],
            estimate: self.last[lane as usize],
            enumerated,
        };
        self.taken[lane as usize] += 1;
        self.spent[lane as usize] += self.last[lane as usize];
        self.issued += 1;
        Some(ticket)
    }

    fn choose(&mut self, elapsed: Duration, cheap: bool) -> Lane {
        let open = |lane: &Lane| {
            self.shares[*lane as usize] > 0.0
                && (*lane != Lane::Stored || self.taken[Lane::Stored as usize] < self.stored)
        };
        let starting = self.issued < HEAD_START.0 && (self.by_pattern || elapsed < HEAD_START.1);
        if open(&Lane::Small) && (starting || cheap || self.by_pattern) {
            self.spent = [0.0; 7];
            return match self.issued {
                k if self.by_pattern && k % 128 == 63 => Lane::Full,
                k if self.by_pattern && k % 16 == 15 => Lane::Middle,
                k if k % 8 == 6 || !starting && k % 2 == 0 => Lane::Small,
                _ => Lane::Enumerated,
            };
        }
        // There is nothing costly to climb from until some large inputs have been tried.
        let ready = |lane: &Lane| *lane != Lane::Costly || self.taken[Lane::Full as usize] > 12;
        let behind = |lane: &Lane| self.spent[*lane as usize] / self.shares[*lane as usize];
        LANES
            .into_iter()
            .filter(open)
            .filter(ready)
            .min_by(|a, b| behind(a).total_cmp(&behind(b)))
            .unwrap_or(Lane::Small)
    }

    pub(crate) fn charge(&mut self, ticket: &Ticket, time: Duration) {
        let (at, time) = (ticket.lane as usize, time.as_secs_f64());
        self.spent[at] = (self.spent[at] + time - ticket.estimate).max(0.0);
        self.last[at] = time;
    }
}

impl Ticket {
    /// `None` where this place in the lane holds no legal input.
    pub(crate) fn case(&mut self, trials: &Trials<'_>) -> Result<Option<Case>, Error> {
        let (inputs, seed) = (&trials.setup.inputs, trials.options.seed);
        if self.lane == Lane::Stored {
            let test = &trials.setup.problem.tests[self.number as usize];
            // One with more than an input, or that `--max` or the spec rules out, is left to `judge run`.
            if !test.is_plain() || test.arguments.checker != trials.setup.problem.arguments.checker {
                return Ok(None);
            }
            let Ok(input) = inputs.read(&test.name, &test.input)? else { return Ok(None) };
            return Ok(Some(Case {
                answer: test.answer.clone(),
                ..Case::written(test.input.clone(), input, &test.name)
            }));
        }
        if let Some(generator) = &inputs.generator {
            let seed = seed.wrapping_add(self.number);
            let (text, input) = inputs.generate(generator, seed)?;
            return Ok(Some(Case::written(text, input, &format!("seed {seed}"))));
        }
        let Some(spec) = trials.spec() else { return Ok(None) };
        let case = match self.enumerated.take() {
            Some(input) => Some(Case::of(spec, input, "smallest")),
            None => from_recipe(spec, recipe(spec, self.lane, seed, self.number)),
        };
        trials.if_legal(case)
    }
}

impl Trials<'_> {
    pub(crate) fn if_legal(&self, case: Option<Case>) -> Result<Option<Case>, Error> {
        let Some(case) = case else { return Ok(None) };
        Ok(self.setup.inputs.accepts(&case.text)?.then_some(case))
    }
}

fn recipe(spec: &Spec, lane: Lane, seed: u64, number: u64) -> Recipe {
    let (least, n) = (spec.least_size(), number as usize);
    if lane == Lane::Small {
        let recipe = Recipe::random(seed, number, least + SMALL_BUDGETS[n % SMALL_BUDGETS.len()]);
        // Left to themselves, the fields of a spec with wide ranges are seldom all small at once.
        return if (n / SMALL_BUDGETS.len() + n % SMALL_BUDGETS.len()) % 3 == 2 { recipe.narrowed() } else { recipe };
    }
    let edges = spec.edge_recipes(seed);
    let edge =
        |turn: usize| edges[turn % edges.len()].1.varied(number, (turn >= edges.len()).then_some(turn / edges.len()));
    let (turn, budget) = (n / 4, least + MIDDLE_BUDGETS[n / 4 % MIDDLE_BUDGETS.len()]);
    match (lane, n % 4) {
        (Lane::Full, 3) if turn < edges.len() || turn % 2 == 0 => edge(turn),
        (Lane::Full, 3) => Recipe::random(!seed, number, 0).filling(spec.full_size()),
        (Lane::Full, _) => spec.shape_recipe(seed, n - turn),
        // A budget of a few thousand holds a full row of most grids.
        (_, 0) => edge(turn).scaled_to(least + 5000),
        (_, 1 | 2) => {
            spec.shape_recipe(seed, n / 2).varied(number, None).scaled_to(if n < 80 { least + 2500 } else { budget })
        }
        _ => Recipe::random(seed, !number, budget),
    }
}
