//! Keeps hidden tests out of the counterexamples that students are shown.

use std::collections::HashSet;

use judge_model::{Blob, Error, Minimal};
use judge_problem::{Origin, Problem, Test};
use judge_search::Finding;

/// The most of a hidden test that may be left in what is shrunk from it, unless that is proven to be the smallest of all.
const LONGEST_REMNANT: u64 = 200;

/// A longer hidden test is not one that a search would come upon in another spelling.
const LONGEST_RESPELT: u64 = 64 << 10;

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

/// Whether what was shrunk from a hidden test tells nothing of it. What is only partly shrunk would give the test away,
/// and a program can choose to resist shrinking.
pub(crate) fn hides(finding: &Finding, test: &Blob) -> bool {
    match finding.minimal {
        Minimal::Proven if finding.simplest => true,
        Minimal::Proven | Minimal::Local => finding.attempt.input.len() <= LONGEST_REMNANT,
        Minimal::No => finding.attempt.input.len() < (test.len() / 20).min(LONGEST_REMNANT),
    }
}
