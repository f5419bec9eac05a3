//! The lines that two programs share, for showing them side by side.

use std::collections::{BTreeSet, HashMap, HashSet};

use judge_model::{Lines, Passage};
use judge_syntax::Fingerprint;

use super::Program;

/// The longest are kept. Nobody weighs more than these, and the report holds them for every pair.
const MOST_PASSAGES: usize = 20;
/// How many places of one fingerprint are tried. A generated table repeats one thousands of times.
const MOST_PLACES: usize = 8;
/// A run of fewer fingerprints is not worth a look.
const SHORTEST: usize = 3;

/// The lines of a file that lie in a run of the starter's fingerprints. A short run is only an idiom that the starter has too.
fn starter_lines(fingerprints: &[Fingerprint], starter: &HashSet<u64>) -> BTreeSet<u32> {
    let runs =
        fingerprints.split(|fingerprint| !starter.contains(&fingerprint.hash)).filter(|run| run.len() >= SHORTEST);
    runs.flatten().flat_map(|fingerprint| fingerprint.first_line..=fingerprint.last_line).collect()
}

/// A program's stretches of starter code.
pub(super) fn starter(program: &Program<'_>, starter: &HashSet<u64>) -> Vec<Lines> {
    let mut stretches = Vec::new();
    for (name, fingerprints) in &program.files {
        let lines = Vec::from_iter(starter_lines(fingerprints, starter));
        let stretch = |lines: &[u32]| Lines {
            file: (*name).into(),
            first: lines[0] as usize,
            last: lines[lines.len() - 1] as usize,
        };
        stretches.extend(lines.chunk_by(|a, b| a + 1 == *b).map(stretch));
    }
    stretches
}

/// Where a run of fingerprints lies in a program. The longer is the greater.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    length: usize,
    file: usize,
    start: usize,
}

/// A program, with the places of each of its fingerprints: a file's, and one within that.
struct Indexed<'a> {
    program: &'a Program<'a>,
    places: HashMap<u64, Vec<(usize, usize)>>,
}

impl<'a> Indexed<'a> {
    fn new(program: &'a Program<'a>) -> Self {
        let mut places: HashMap<u64, Vec<(usize, usize)>> = HashMap::new();
        for (file, (_, fingerprints)) in program.files.iter().enumerate() {
            for (at, fingerprint) in fingerprints.iter().enumerate() {
                places.entry(fingerprint.hash).or_default().push((file, at));
            }
        }
        Self { program, places }
    }

    /// Its longest run that `wanted` starts with, and in which each of those is `allowed`.
    fn longest_run(&self, wanted: &[Fingerprint], allowed: impl Fn(&Fingerprint) -> bool) -> Option<Run> {
        let run_at = |&(file, start): &(usize, usize)| {
            let pairs = wanted.iter().zip(&self.program.files[file].1[start..]);
            Run { length: pairs.take_while(|(a, b)| a.hash == b.hash && allowed(a)).count(), file, start }
        };
        self.places.get(&wanted.first()?.hash)?.iter().take(MOST_PLACES).map(run_at).max()
    }
}

fn lines_of(file: &str, run: &[Fingerprint]) -> Lines {
    Lines { file: file.into(), first: run[0].first_line as usize, last: run[run.len() - 1].last_line as usize }
}

/// Each run of fingerprints that both have, as long as it goes, and the longest first. A run must hold one that `counts`,
/// and lies on no line of starter code.
pub(super) fn shared(
    a: &Program<'_>,
    b: &Program<'_>,
    starter: &HashSet<u64>,
    counts: &dyn Fn(u64) -> bool,
) -> Vec<Passage> {
    let other = Indexed::new(b);
    let mut found: Vec<(usize, Passage)> = Vec::new();
    for (name, fingerprints) in &a.files {
        let given = starter_lines(fingerprints, starter);
        let is_the_students = |fingerprint: &Fingerprint| {
            !starter.contains(&fingerprint.hash)
                && !given.contains(&fingerprint.first_line)
                && !given.contains(&fingerprint.last_line)
        };
        let mut rest = &fingerprints[..];
        while !rest.is_empty() {
            let Some(run) = other.longest_run(rest, is_the_students).filter(|run| run.length >= SHORTEST) else {
                rest = &rest[1..];
                continue;
            };
            let (here, after) = rest.split_at(run.length);
            if here.iter().any(|fingerprint| counts(fingerprint.hash)) {
                let (other_name, other_fingerprints) = &b.files[run.file];
                let there = &other_fingerprints[run.start..run.start + run.length];
                found.push((run.length, Passage { a: lines_of(name, here), b: lines_of(other_name, there) }));
            }
            rest = after;
        }
    }
    found.sort_by_key(|(length, _)| std::cmp::Reverse(*length));
    found.into_iter().take(MOST_PASSAGES).map(|(_, passage)| passage).collect()
}
