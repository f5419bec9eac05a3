//! The lines that two programs share, for showing them side by side.

use std::collections::{BTreeSet, HashMap, HashSet};

use judge_model::{Lines, Passage};
use judge_syntax::Fingerprint;

use super::Program;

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

/// Each run of fingerprints that both have, as long as it goes, and the longest first. A run must hold one that `counts`,
/// and lies on no line of starter code.
pub(super) fn shared(
    a: &Program<'_>,
    b: &Program<'_>,
    starter: &HashSet<u64>,
    counts: &dyn Fn(u64) -> bool,
) -> Vec<Passage> {
    let mut places: HashMap<u64, Vec<(usize, usize)>> = HashMap::new();
    for (file, (_, all)) in b.files.iter().enumerate() {
        all.iter().enumerate().for_each(|(at, own)| places.entry(own.hash).or_default().push((file, at)));
    }
    let mut found: Vec<(usize, Passage)> = Vec::new();
    for (name, all) in &a.files {
        let given = starter_lines(all, starter);
        let is_own = |fingerprint: &Fingerprint| {
            !starter.contains(&fingerprint.hash)
                && !given.contains(&fingerprint.first_line)
                && !given.contains(&fingerprint.last_line)
        };
        let mut rest = &all[..];
        while let Some(first) = rest.first() {
            let length = |&(file, at): &(usize, usize)| {
                rest.iter().zip(&b.files[file].1[at..]).take_while(|(a, b)| a.hash == b.hash && is_own(a)).count()
            };
            let best = places
                .get(&first.hash)
                .into_iter()
                .flatten()
                .take(MOST_PLACES)
                .map(|place| (length(place), *place))
                .max();
            let Some((length, (file, at))) = best.filter(|(length, _)| *length >= SHORTEST) else {
                rest = &rest[1..];
                continue;
            };
            let lines = |file: &str, run: &[Fingerprint]| Lines {
                file: file.into(),
                first: run[0].first_line as usize,
                last: run[length - 1].last_line as usize,
            };
            if rest[..length].iter().any(|own| counts(own.hash)) {
                found.push((
                    length,
                    Passage { a: lines(name, rest), b: lines(b.files[file].0, &b.files[file].1[at..]) },
                ));
            }
            rest = &rest[length..];
        }
    }
    found.sort_by_key(|(length, _)| std::cmp::Reverse(*length));
    found.into_iter().take(MOST_PASSAGES).map(|(_, passage)| passage).collect()
}
