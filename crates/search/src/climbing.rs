//! Climbs towards slow inputs on counted work, which unlike time has no noise.
//!
//! It varies [sketches](Sketch) at a middle size, and keeps for each place in the program the one that ran it most often,
//! as PerfFuzz does. So a step that raises one loop is kept even if the whole run gets shorter. A sketch that sets a record
//! is also counted at a smaller size, which shows how fast its work grows. The fastest to grow are made at full size.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use judge_engine::{Notes, Trace, WARM_UP_TO};
use judge_model::{Error, Invocation, lock};
use judge_testgen::{Sketch, Space};

use crate::case::{Case, Trial};
use crate::largest::Credit;
use crate::trials::{Manner, Trials};

/// In values beyond the least. Work that grows with the square stands out from that of sorting, and a run takes a millisecond.
const SIZE: u64 = 900;
/// The smaller size is this part of that.
const SMALLER: u64 = 3;
/// The climb starts from this many of the space's own shapes. Later, one sketch in so many starts afresh.
const SHAPES: u64 = 8;
const FRESH_EACH: u64 = 12;
/// A place that runs this many times less than the busiest is not climbed on.
const MINOR: u64 = 40;
/// Growth is measured again once the work at some place has risen by this factor.
const RISE: f64 = 1.3;
/// A sketch is made at full size if it promises this many times the work of the last that was.
const PROMISE: f64 = 2.0;
/// Work is taken to grow with the size to at most this power. More is often an accident of small numbers, and a promise
/// that nothing can beat would end the climb.
const STEEPEST: f64 = 2.0;
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct Climb {
    credit: Credit,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    records: BTreeMap<u32, Record>,
    columns: usize,
    /// The most work that any sketch has promised at full size.
    promised: f64,
    waiting: Option<Arc<Sketch>>,
}

struct Record {
    hits: u64,
    sketch: Arc<Sketch>,
    /// Its hits when growth was last measured.
    measured_at: u64,
}

/// A run of a sketch, and what it did.
struct Counted {
    values: u64,
    trace: Arc<Trace>,
}

/// The steps that a program would take on so many values, if each place goes on growing as it did.
fn forecast(smaller: &Counted, larger: &Counted, values: u64) -> f64 {
    let ratio = (larger.values as f64 / smaller.values as f64).max(1.0);
    let at_full_size = |site: &judge_engine::Site| {
        let before = smaller.trace.sites.iter().find(|other| other.id == site.id).map_or(site.hits, |other| other.hits);
        let steepest = if site.hits >= larger.values { STEEPEST } else { 1.0 };
        let power =
            if ratio > 1.0 { (site.hits as f64 / before.max(1) as f64).log(ratio).clamp(0.0, steepest) } else { 0.0 };
        site.hits as f64 * (values as f64 / larger.values as f64).max(1.0).powf(power)
    };
    larger.trace.sites.iter().map(at_full_size).sum()
}

impl State {
    /// One of the sketches that hold a record, each as likely as another.
    fn parent(&self, dice: u64) -> Option<Arc<Sketch>> {
        let busiest = self.records.values().max_by_key(|record| record.hits)?;
        let mut holders: Vec<&Arc<Sketch>> = vec![&busiest.sketch];
        for record in self.records.values().filter(|record| record.hits.saturating_mul(MINOR) >= busiest.hits) {
            if !holders[1..].iter().any(|known| Arc::ptr_eq(known, &record.sketch)) {
                holders.push(&record.sketch);
            }
        }
        Some(Arc::clone(holders[dice as usize % holders.len()]))
    }

    /// Says whether the work at some place has risen enough for its growth to be measured.
    fn note(&mut self, sketch: &Arc<Sketch>, trace: &Trace) -> bool {
        let mut has_risen = false;
        let busiest = trace.sites.iter().map(|site| site.hits).max().unwrap_or(0);
        for site in &trace.sites {
            let record = self.records.entry(site.id).or_insert_with(|| Record {
                hits: 0,
                sketch: Arc::clone(sketch),
                measured_at: 0,
            });
            // One that is as good takes over, so that the climb can cross a plateau.
            if site.hits >= record.hits {
                record.hits = site.hits;
                record.sketch = Arc::clone(sketch);
            }
            if site.hits as f64 > RISE * record.measured_at as f64 && site.hits.saturating_mul(MINOR) >= busiest {
                record.measured_at = site.hits;
                has_risen = true;
            }
        }
        has_risen
    }
}

impl Climb {
    /// Counts the next sketch, or runs one at full size. `None` unless it failed or was compared.
    pub(crate) fn try_next(&self, trials: &Trials<'_>, space: &dyn Space, number: u64) -> Result<Option<Trial>, Error> {
        let waiting = lock(&self.state).waiting.take();
        if let Some(sketch) = waiting {
            let case = space.sketched(&sketch, space.full_size()).map(|(input, _)| Case::of(space, input, "climbed"));
            return self.try_cold(trials, case);
        }
        let sketch = self.next_sketch(space, trials.options.seed, number);
        let size = space.full_size().min(space.least_size() + SIZE);
        let larger = match self.count(trials, space, &sketch, size)? {
            Ok(counted) => counted,
            Err(case) => return self.try_cold(trials, case),
        };
        if !lock(&self.state).note(&sketch, &larger.trace) {
            return Ok(None);
        }
        let smaller = self.count(trials, space, &sketch, size / SMALLER)?.ok();
        let promise = forecast(smaller.as_ref().unwrap_or(&larger), &larger, space.full_size());
        let mut state = lock(&self.state);
        // A run that was cut short has done more than was counted.
        if promise > PROMISE * state.promised || larger.trace.is_cut {
            state.promised = state.promised.max(promise);
            state.waiting = Some(sketch);
        }
        Ok(None)
    }

    fn next_sketch(&self, space: &dyn Space, seed: u64, number: u64) -> Arc<Sketch> {
        let dice = (seed.rotate_left(32) ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let shape = |nth: u64| Sketch::of(space.shape_recipe(seed, (nth % SHAPES) as usize));
        let state = lock(&self.state);
        match state.parent(dice >> 40) {
            _ if number < SHAPES => shape(number),
            Some(parent) if !number.is_multiple_of(FRESH_EACH) => parent.varied(dice, state.columns),
            _ => shape(0).varied(dice, state.columns).varied(!dice, state.columns),
        }
        .into()
    }

    /// The error has the input, if the program did not end well on it.
    fn count(
        &self,
        trials: &Trials<'_>,
        space: &dyn Space,
        sketch: &Sketch,
        size: u64,
    ) -> Result<Result<Counted, Option<Case>>, Error> {
        let Some((input, columns)) = space.sketched(sketch, size) else { return Ok(Err(None)) };
        lock(&self.state).columns = columns;
        let case = Case::of(space, input, "climbed");
        if case.text.len() > WARM_UP_TO || trials.if_legal(Some(case.clone()))?.is_none() {
            return Ok(Err(None));
        }
        Ok(match trials.program.run_warm(&Invocation::reading(&case.text), PATIENCE, Notes::Hits)? {
            Some(run) if run.failure.is_none() => {
                run.trace.map(|trace| Counted { values: case.values().max(1), trace }).ok_or(None)
            }
            _ => Err(Some(case)),
        })
    }

    fn try_cold(&self, trials: &Trials<'_>, case: Option<Case>) -> Result<Option<Trial>, Error> {
        let Some(case) = case.filter(|case| !trials.is_withheld(case)) else { return Ok(None) };
        Ok(self.credit.try_case(trials, case, Manner::Cold)?.filter(|trial| !trial.is_postponed))
    }
}

#[cfg(test)]
mod tests {
    use judge_engine::Site;

    use super::*;

    fn counted(values: u64, hits: [u64; 2]) -> Counted {
        let site = |(id, hits)| Site { id, relations: 0, hits, operands: [0; 2] };
        Counted { values, trace: Trace { sites: (0..).zip(hits).map(site).collect(), is_cut: false }.into() }
    }

    #[test]
    fn a_small_loop_that_grows_fast_promises_more_than_a_large_one_that_does_not() {
        let square = forecast(&counted(100, [100, 100]), &counted(300, [300, 900]), 300_000);
        let linear = forecast(&counted(100, [100, 10_000]), &counted(300, [300, 30_000]), 300_000);
        assert_eq!([square, linear].map(|steps| (steps / 1e5).round()), [9003.0, 303.0]);
    }
}
