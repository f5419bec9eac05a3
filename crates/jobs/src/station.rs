//! Does the jobs of one assignment.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use judge_engine::{Engine, Error, Judging, Program, Source, Stop, Verdict};
use judge_files::Blob;
use judge_problem::{Origin, Problem, Test};
use judge_search::{Bench, Finding, Minimal, Options};

use crate::{Counterexample, Order, Outcome, Searched, Site};

/// The longest input that is kept whole: for a student to read, and for a teacher to add as a test.
const LONGEST_FOR_STUDENT: u64 = 16 << 10;
const LONGEST_FOR_TEACHER: u64 = 8 << 20;
/// The most of a hidden test that may be left in what is shrunk from it, unless that is proven to be the smallest of all.
const LONGEST_REMNANT: u64 = 200;
/// A longer hidden test is not one that a search would come upon in another spelling.
const LONGEST_RESPELT: u64 = 64 << 10;

pub struct Station<'e> {
    engine: &'e Engine,
    problem: &'e Problem,
    tests: &'e [Test],
    judging: Judging<'e>,
    searcher: OnceLock<Result<Searcher<'e>, Error>>,
}

struct Searcher<'e> {
    bench: Bench<'e>,
    withheld: Arc<HashSet<String>>,
}

impl<'e> Station<'e> {
    pub fn new(engine: &'e Engine, problem: &'e Problem, tests: &'e [Test]) -> Self {
        Self {
            engine,
            problem,
            tests,
            judging: Judging::new(engine, problem, Some(judge_search::hints)),
            searcher: OnceLock::new(),
        }
    }

    /// The hashes of the inputs that a student must not be shown: each hidden test as it is, and as the spec writes it.
    pub fn withheld(problem: &Problem, tests: &[Test]) -> Result<HashSet<String>, Error> {
        let mut hashes = HashSet::new();
        for input in tests.iter().filter(|test| test.origin != Origin::Sample).map(|test| &test.input) {
            hashes.insert(input.hash()?.to_owned());
            if let Some(file) = problem.spec.as_ref().filter(|_| input.len() <= LONGEST_RESPELT)
                && let Ok(reading) = file.spec.read(&input.bytes()?)
            {
                hashes.insert(Blob::from_bytes(file.spec.write(&reading.input)).hash()?.to_owned());
            }
        }
        for sample in tests.iter().filter(|test| test.origin == Origin::Sample) {
            hashes.remove(sample.input.hash()?);
        }
        Ok(hashes)
    }

    pub fn perform(&self, site: &Site, source: &Source, order: &Order) -> Result<Outcome, Error> {
        let (engine, problem) = (self.engine, self.problem);
        let tests: Vec<Test> = order.tests.iter().filter_map(|at| self.tests.get(*at)).cloned().collect();

        let mut searched = None;
        let tested = self.judging.test(source, &tests, Stop::Never, |program, attempts| {
            let newly = attempts.iter().filter(|attempt| attempt.verdict != Verdict::AC).map(|attempt| &attempt.input);
            let known = order.failed.iter().filter_map(|at| self.tests.get(*at)).map(|test| &test.input);
            let failing = newly.chain(known).min_by_key(|input| input.len());
            let time = if failing.is_some() { order.search_failing } else { order.search_accepted };
            let Some(time) = time.filter(|_| attempts.iter().all(|attempt| attempt.verdict != Verdict::JE)) else {
                return Ok(());
            };
            match self.search(program, failing, time) {
                Ok(found) => searched = Some(Searched { accepted: failing.is_none(), found }),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                // A search never changes a grade, not even by failing.
                Err(error) => {
                    engine.warn(format!("a search for a counterexample to `{}` failed: {error}", problem.name))
                }
            }
            Ok(())
        })?;
        // A worker may take a job before it has asked every toolchain for its version.
        let toolchain = engine.toolchain(&source.language).map_or(String::new(), |tools| tools.version.clone());
        Ok(Outcome { provenance: crate::Provenance { toolchain, ..site.provenance("") }, tested, searched })
    }

    /// Half the time is for finding an input, and the rest for shrinking it.
    fn search(
        &self,
        program: &Program<'_>,
        failing: Option<&Blob>,
        time: Duration,
    ) -> Result<Option<Counterexample>, Error> {
        let prepare = || {
            let withheld = Self::withheld(self.problem, self.tests)?.into();
            Ok(Searcher { bench: Bench::new(self.engine, self.problem)?, withheld })
        };
        let Searcher { bench, withheld } = self.searcher.get_or_init(prepare).as_ref().map_err(Error::clone)?;
        let (started, half) = (Instant::now(), Some(time / 2));
        let options = Options {
            // Not the suite's seed, whose inputs are the hidden tests.
            seed: !self.problem.seed,
            time: half,
            first: true,
            shrink_time: half,
            stored_tests: false,
            withheld: Arc::clone(withheld),
            quiet: true,
            ..Options::default()
        };
        let mut found = bench.stress(program, &options)?.findings.into_iter().next();
        if let Some(input) = failing.filter(|_| found.is_none() && self.problem.spec.is_some()) {
            let options = Options { shrink_time: Some(time.saturating_sub(started.elapsed())), ..options };
            let findings = match bench.shrink(program, "a test", input, &options) {
                // A stored test need not fit the spec.
                Err(Error::Usage(_)) => Vec::new(),
                other => other?.findings,
            };
            // What is only partly shrunk would give the hidden test away, and a program can choose to resist shrinking.
            let is_new = |finding: &Finding| match finding.minimal {
                Minimal::Proven if finding.simplest => true,
                Minimal::Proven | Minimal::Local => finding.attempt.input.len() <= LONGEST_REMNANT,
                Minimal::No => finding.attempt.input.len() < (input.len() / 20).min(LONGEST_REMNANT),
            };
            found = findings.into_iter().find(is_new);
        }
        judge_engine::keep_going()?;
        let longest = if failing.is_some() { LONGEST_FOR_STUDENT } else { LONGEST_FOR_TEACHER };
        let found = found.map(|finding| Counterexample::new(&finding, longest)).transpose()?;
        Ok(found.filter(|found| !withheld.contains(&found.hash)))
    }
}
