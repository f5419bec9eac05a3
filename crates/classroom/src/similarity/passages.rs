//! The lines that two programs share, for showing them side by side.

use std::collections::HashMap;

use judge_model::{Lines, Passage};

use super::Program;

const MOST_PASSAGES: usize = 20;
/// How many places of one fingerprint are tried. A generated table repeats one thousands of times.
const MOST_PLACES: usize = 8;
/// A run of fewer fingerprints is not worth a look.
const SHORTEST: usize = 3;

/// Each run of fingerprints that both have, as long as it goes, and the longest first. A run must hold one that `counts`.
pub(super) fn shared(a: &Program<'_>, b: &Program<'_>, counts: &dyn Fn(u64) -> bool) -> Vec<Passage> {
    let mut places: HashMap<u64, Vec<(usize, usize)>> = HashMap::new();
    for (file, (_, all)) in b.files.iter().enumerate() {
        all.iter().enumerate().for_each(|(at, own)| places.entry(own.hash).or_default().push((file, at)));
    }
    let mut found: Vec<(usize, Passage)> = Vec::new();
    for (name, all) in &a.files {
        let mut rest = &all[..];
        while let Some(first) = rest.first() {
            let length = |&(file, at): &(usize, usize)| {
                rest.iter().zip(&b.files[file].1[at..]).take_while(|(a, b)| a.hash == b.hash).count()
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
            let lines = |file: &str, run: &[judge_syntax::Fingerprint]| Lines {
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
