//! What traces say of lines: which only the failing inputs reach, and where time or memory goes.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use judge_engine::{Notes, Variants};
use judge_model::Error;
use rayon::prelude::*;

use crate::screening::Example;

/// How many of the nearest passing inputs are traced.
const NEAREST: usize = 30;
/// A run that takes longer than this is not traced.
const LONGEST_TRACE: Duration = Duration::from_millis(400);
/// How long a run is sampled.
const SAMPLED: Duration = Duration::from_millis(900);

/// Something that a run did. A site counts once for being reached, and once for each way that its comparison came out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Feature {
    line: usize,
    site: u32,
    /// The bit for less, equal or greater, or 0 for being reached at all.
    way: u32,
}

type Features = BTreeSet<Feature>;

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
        let features = |(at, example): (usize, &Example)| -> Result<Option<Features>, Error> {
            if at > 0 && Instant::now() > end {
                return Ok(None);
            }
            let trace =
                variants.trace(&example.test.invocation(), Notes::Hits, (example.time * 4).min(LONGEST_TRACE))?;
            let ways = |site: &judge_engine::Site| {
                [0, 1, 2, 4].map(|way| Feature { line: site.line(), site: site.id, way: site.relations & way })
            };
            Ok(trace.map(|trace| trace.sites.iter().flat_map(ways).collect()))
        };
        let traced =
            |examples: &[Example]| examples.par_iter().enumerate().map(features).collect::<Result<Vec<_>, _>>();
        let failing = traced(failing)?;
        let passing = traced(&passing[..passing.len().min(NEAREST)])?;
        if !failing.first().is_some_and(Option::is_some) {
            return Ok(Self::default());
        }
        let failing = Vec::from_iter(failing.into_iter().flatten());
        let passing = Vec::from_iter(passing.into_iter().flatten());
        Ok(Self::of_features(&failing, &passing))
    }

    /// The first of `failing` is the counterexample's.
    fn of_features(failing: &[Features], passing: &[Features]) -> Self {
        let mut spectrum = Self {
            all: Reach { failing: failing.len(), passing: passing.len(), is_branch: false },
            lines: BTreeMap::new(),
            reached: failing.iter().chain(passing).flatten().map(|feature| feature.line).collect(),
        };
        for feature in &failing[0] {
            let having = |runs: &[Features]| runs.iter().filter(|run| run.contains(feature)).count();
            let reach = Reach { failing: having(failing), passing: having(passing), is_branch: feature.way > 0 };
            if spectrum.lines.get(&feature.line).is_none_or(|best| spectrum.ochiai(reach) > spectrum.ochiai(*best)) {
                spectrum.lines.insert(feature.line, reach);
            }
        }
        spectrum
    }

    /// From 0 to 1: how nearly reaching something and failing are the same thing. Both sorts of input weigh alike.
    pub(crate) fn ochiai(&self, reach: Reach) -> f64 {
        let failing = reach.failing as f64 / self.all.failing.max(1) as f64;
        let passing = reach.passing as f64 / self.all.passing.max(1) as f64;
        failing / (failing + passing).max(f64::EPSILON).sqrt()
    }

    /// Whether three in four failing inputs get there, and at most one in three passing ones, of which there are enough to tell.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn run_through(lines: &[usize]) -> Features {
        lines.iter().map(|line| Feature { line: *line, site: 0, way: 0 }).collect()
    }

    fn telling_lines(spectrum: &Spectrum) -> Vec<usize> {
        spectrum.lines.iter().filter(|(_, reach)| spectrum.is_telling(**reach)).map(|(line, _)| *line).collect()
    }

    #[test]
    fn a_line_that_only_failing_runs_reach_ranks_first() {
        let failing = [run_through(&[1, 2, 3]), run_through(&[1, 2, 3])];
        let passing = [run_through(&[1, 3]), run_through(&[1, 3]), run_through(&[1, 4])];
        let spectrum = Spectrum::of_features(&failing, &passing);
        let score = |line: usize| spectrum.ochiai(spectrum.lines[&line]);
        assert!(score(2) > score(3) && score(3) > score(1));
        assert_eq!(telling_lines(&spectrum), [2]);
        assert!(spectrum.reached.contains(&4) && !spectrum.lines.contains_key(&4));
    }

    #[test]
    fn a_line_that_all_reach_is_suspect_if_only_failing_runs_compare_equal_there() {
        let comparing = |way: u32| Features::from([0, way].map(|way| Feature { line: 1, site: 0, way }));
        let spectrum = Spectrum::of_features(&[comparing(2)], &[comparing(1), comparing(4), comparing(4)]);
        assert_eq!(telling_lines(&spectrum), [1]);
        assert!(spectrum.lines[&1].is_branch);
    }

    #[test]
    fn too_few_passing_runs_tell_nothing() {
        let spectrum = Spectrum::of_features(&[run_through(&[1, 2])], &[run_through(&[1]), run_through(&[1])]);
        assert!(telling_lines(&spectrum).is_empty());
    }
}
