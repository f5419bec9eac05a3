//! Who has which fingerprints, what each weighs, and which programs are worth comparing in full.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::Program;

/// Fewer shared fingerprints than this, about three statements, prove nothing.
const FEWEST_SHARED: usize = 12;
/// In a small class, this many alike may be copies rather than "most of the class".
const NEVER_COMMON: usize = 4;
/// Of those who have a fingerprint, each is paired with this many. That keeps the work linear in the size of the class.
const NEIGHBOURS: usize = 24;
/// How many of a program's likeliest partners are compared with it in full. A copy is among the first, and that is the costly step.
const PARTNERS: usize = 8;
/// An idiom that most of a class shares is a small part of each program. One that is made of such code to this degree may
/// be of a *ring*: a single program that most of the class has handed in.
const MOSTLY_COMMON: f64 = 0.7;
/// Two of those are listed if they have this part of all their fingerprints in common. Honest programs for an easy problem
/// come close to each other, so it is high.
const ALIKE_IN_RING: f64 = 0.85;

pub(super) struct Index {
    /// The number of each fingerprint that counts, by its hash.
    places: HashMap<u64, usize>,
    /// For each of those, one program of each student who has it, in order.
    holders: Vec<Vec<usize>>,
    /// For each program, the numbers of its own, in order; and its student.
    sets: Vec<Vec<usize>>,
    students: Vec<usize>,
    class_size: usize,
    /// For each program that may be of a ring, all its hashes but the starter's, in order.
    ring: BTreeMap<usize, Vec<u64>>,
}

fn shared<T: Ord + Copy>(a: &[T], b: &[T]) -> Vec<T> {
    a.iter().copied().filter(|item| b.binary_search(item).is_ok()).collect()
}

impl Index {
    pub(super) fn new(programs: &[Program<'_>], starter: &HashSet<u64>) -> Self {
        let hashes_of = |program: &Program<'_>| {
            let all =
                program.files.iter().flat_map(|(_, fingerprints)| fingerprints).map(|fingerprint| fingerprint.hash);
            let mut hashes: Vec<u64> = all.filter(|hash| !starter.contains(hash)).collect();
            hashes.sort_unstable();
            hashes.dedup();
            hashes
        };
        let hashes: Vec<Vec<u64>> = programs.iter().map(hashes_of).collect();
        let mut all: Vec<(u64, usize)> =
            hashes.iter().zip(0..).flat_map(|(hashes, at)| hashes.iter().map(move |hash| (*hash, at))).collect();
        all.sort_unstable();
        let students: Vec<usize> = programs.iter().map(|program| program.student).collect();
        let class_size = students.chunk_by(|a, b| a == b).count();
        let sets = vec![Vec::new(); programs.len()];
        let mut index =
            Self { places: HashMap::new(), holders: Vec::new(), sets, students, class_size, ring: BTreeMap::new() };
        for group in all.chunk_by(|a, b| a.0 == b.0) {
            let mut holders: Vec<usize> = group.iter().map(|(_, program)| *program).collect();
            holders.dedup_by_key(|program| index.students[*program]);
            if holders.len() <= NEVER_COMMON.max(class_size / 2) {
                for (_, program) in group {
                    index.sets[*program].push(index.holders.len());
                }
                index.places.insert(group[0].0, index.holders.len());
                index.holders.push(holders);
            }
        }
        for (program, hashes) in hashes.into_iter().enumerate() {
            let common = hashes.len() - index.sets[program].len();
            if common >= FEWEST_SHARED && common as f64 >= MOSTLY_COMMON * hashes.len() as f64 {
                index.ring.insert(program, hashes);
            }
        }
        index
    }

    pub(super) fn counts(&self, hash: u64) -> bool {
        self.places.contains_key(&hash)
    }

    /// One that only a pair has weighs as much as one that only one student has.
    fn weight(&self, number: usize) -> f64 {
        (self.class_size.max(2 * NEVER_COMMON) as f64 / (self.holders[number].len() - 1).max(1) as f64).ln()
    }

    /// A program's likeliest pairs, each with the lower place first.
    pub(super) fn partners(&self, program: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let mut weights: HashMap<usize, f64> = HashMap::new();
        for number in &self.sets[program] {
            let holders = &self.holders[*number];
            let (before, after) =
                holders.split_at(holders.partition_point(|other| self.students[*other] < self.students[program]));
            for other in after[1..].iter().chain(before).take(NEIGHBOURS) {
                *weights.entry(*other).or_default() += self.weight(*number);
            }
        }
        // A long program shares more with everyone.
        let likeness = |(other, weight): (usize, f64)| {
            (Reverse((1e6 * weight / (self.sets[other].len() as f64).sqrt()) as u64), other)
        };
        let mut ranked: Vec<(Reverse<u64>, usize)> = weights.into_iter().map(likeness).collect();
        ranked.sort_unstable();
        ranked.into_iter().take(PARTNERS).map(move |(_, other)| (program.min(other), program.max(other)))
    }

    pub(super) fn similarity(&self, a: usize, b: usize) -> f64 {
        let shared = shared(&self.sets[a], &self.sets[b]);
        let total = |numbers: &[usize]| numbers.iter().map(|number| self.weight(*number)).sum::<f64>();
        if shared.len() < FEWEST_SHARED {
            0.0
        } else {
            total(&shared) / (total(&self.sets[a]) * total(&self.sets[b])).sqrt()
        }
    }

    /// All the pairs of a small ring. In a large one each member is paired with the next two, which is enough to name them all.
    pub(super) fn ring_pairs(&self) -> Vec<(usize, usize)> {
        let mut members: Vec<usize> = self.ring.keys().copied().collect();
        members.dedup_by_key(|program| self.students[*program]);
        members.sort_by_key(|program| &self.ring[program]);
        let each = if members.len() <= PARTNERS + 1 { PARTNERS } else { 2 };
        let pairs = members
            .iter()
            .enumerate()
            .flat_map(|(at, a)| members[at + 1..].iter().take(each).map(move |b| (*a.min(b), *a.max(b))));
        pairs.collect()
    }

    /// With every fingerprint weighing the same. It is 0 unless the two are of one ring.
    pub(super) fn similarity_in_ring(&self, a: usize, b: usize) -> f64 {
        let Some((a, b)) = self.ring.get(&a).zip(self.ring.get(&b)) else { return 0.0 };
        let similarity = shared(a, b).len() as f64 / (a.len() as f64 * b.len() as f64).sqrt();
        if similarity >= ALIKE_IN_RING { similarity } else { 0.0 }
    }
}
