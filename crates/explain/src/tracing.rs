//! What traces say of lines: which only the failing inputs reach, and where time or memory goes.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use judge_engine::{Notes, Variants};
use judge_model::Error;
use rayon::prelude::*;

use crate::Example;

/// How many of the nearest passing inputs are traced.
const NEAREST: usize = 30;
/// A run that takes longer than this is not traced.
const LONGEST_TRACE: Duration = Duration::from_millis(400);
/// How long a run is sampled.
const SAMPLED: Duration = Duration::from_millis(900);

/// How many of the traced inputs reach a line, or take one of its branches.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    pub(crate) failing: usize,
    pub(crate) passing: usize,
    pub(crate) is_branch: bool,
}

#[derive(Default)]
pub(crate) struct Spectrum {
    /// How many inputs were traced.
    pub(crate) all: Reach,
    /// For each line that the counterexample reaches, whatever there tells the two sorts of input apart best.
    pub(crate) lines: BTreeMap<usize, Reach>,
    /// The lines that any of them reaches.
    pub(crate) reached: BTreeSet<usize>,
}

impl Spectrum {
    /// The first of `failing` is the counterexample. It is empty if that cannot be traced.
    pub(crate) fn of(
        variants: &Variants<'_>,
        failing: &[Example],
        passing: &[Example],
        end: Instant,
    ) -> Result<Self, Error> {
        // A site counts once for being reached, and once for each way that its comparison came out.
        type Features = BTreeSet<(usize, u32, u32)>;
        let features = |(at, example): (usize, &Example)| -> Result<Option<Features>, Error> {
            if at > 0 && Instant::now() > end {
                return Ok(None);
            }
            let trace =
                variants.trace(&example.test.invocation(), Notes::Hits, (example.time * 4).min(LONGEST_TRACE))?;
            let ways = |site: &judge_engine::Site| [0, 1, 2, 4].map(|way| (site.line(), site.id, site.relations & way));
            Ok(trace.map(|trace| trace.sites.iter().flat_map(ways).collect()))
        };
        let traced =
            |examples: &[Example]| examples.par_iter().enumerate().map(features).collect::<Result<Vec<_>, _>>();
        let failing = traced(failing)?;
        let passing = traced(&passing[..passing.len().min(NEAREST)])?;
        let Some(Some(own)) = failing.first() else { return Ok(Self::default()) };
        let [failing, passing] = [&failing, &passing].map(|all| Vec::from_iter(all.iter().flatten()));
        let mut spectrum = Self {
            all: Reach { failing: failing.len(), passing: passing.len(), is_branch: false },
            lines: BTreeMap::new(),
            reached: failing.iter().chain(&passing).copied().flatten().map(|(line, ..)| *line).collect(),
        };
        for feature @ (line, _, way) in own {
            let [failing, passing] =
                [&failing, &passing].map(|all| all.iter().filter(|own| own.contains(feature)).count());
            let reach = Reach { failing, passing, is_branch: *way > 0 };
            if spectrum.lines.get(line).is_none_or(|best| spectrum.ochiai(reach) > spectrum.ochiai(*best)) {
                spectrum.lines.insert(*line, reach);
            }
        }
        Ok(spectrum)
    }

    /// From 0 to 1: how nearly reaching something and failing are the same thing. Both sorts of input weigh alike.
    pub(crate) fn ochiai(&self, reach: Reach) -> f64 {
        let failing = reach.failing as f64 / self.all.failing.max(1) as f64;
        let passing = reach.passing as f64 / self.all.passing.max(1) as f64;
        failing / (failing + passing).max(f64::EPSILON).sqrt()
    }

    /// Whether most failing inputs get there, and few passing ones.
    pub(crate) fn is_telling(&self, reach: Reach) -> bool {
        self.all.passing >= 3 && reach.failing * 4 >= self.all.failing * 3 && reach.passing * 3 <= self.all.passing
    }
}

/// For each line, its share of the time or of the memory.
pub(crate) fn shares(variants: &Variants<'_>, example: &Example, notes: Notes) -> Result<BTreeMap<usize, f64>, Error> {
    let mut amounts: BTreeMap<usize, f64> = BTreeMap::new();
    for site in variants.trace(&example.test.invocation(), notes, SAMPLED)?.iter().flat_map(|trace| &trace.sites) {
        *amounts.entry(site.line()).or_default() += site.hits as f64;
    }
    let total: f64 = amounts.values().sum();
    Ok(amounts.into_iter().filter(|(_, amount)| *amount > 0.0).map(|(line, amount)| (line, amount / total)).collect())
}
