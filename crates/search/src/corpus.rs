//! The small inputs that showed something new, from which the guided lane makes its next ones.
//!
//! What a trial shows is a set of *features*. Each feature keeps the best input that had it. The next input is varied
//! from that of a feature which has seldom been seen, and seldom been followed up.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use judge_engine::{Site, Trace};
use judge_model::Blob;
use judge_testgen::Input;

use crate::case::Trial;

/// A pool with this many features takes no more, which bounds the memory of a long search.
const MOST_FEATURES: usize = 3000;
/// The rarest of this many features that are drawn is followed up.
const DRAWN: u64 = 4;

#[derive(Clone, Copy)]
enum Pool {
    /// A statement or a block, with how often it ran; or a comparison, with one way that it came out.
    Code,
    /// A comparison, with the input that brought it nearest to flipping. This is libFuzzer's value profile.
    Near,
    /// A sort of answer; or the greatest or the least one.
    Answer,
    /// The paths of both programs together, as in NEZHA: where they part, a new pair is likely to disagree.
    Paths,
}

/// How the turns are shared.
const TURNS: [Pool; 9] = {
    use Pool::{Answer, Code, Near, Paths};
    [Near, Code, Answer, Near, Code, Paths, Near, Answer, Code]
};

/// An input to vary and, to aim at a comparison, its operands.
#[derive(Clone)]
pub(crate) struct Lead {
    pub(crate) input: Arc<Input>,
    pub(crate) operands: Option<[i128; 2]>,
}

/// One feature of one trial. Of two inputs with a feature, the one with the lower `cost` is kept.
struct Sign {
    pool: Pool,
    key: u64,
    cost: i128,
    /// Whether this makes the feature less rare.
    counts: bool,
    operands: Option<[i128; 2]>,
}

/// All that a trial showed. It is worked out outside the search's lock.
pub(crate) struct Sighting {
    input: Arc<Input>,
    signs: Vec<Sign>,
    /// The steps that the program took for each value of the input.
    effort: u64,
    /// How far the answer's first number is from zero.
    magnitude: u128,
}

struct Feature {
    lead: Lead,
    cost: i128,
    seen: u64,
    followed: u64,
}

#[derive(Default)]
pub(crate) struct Corpus {
    pools: [Vec<Feature>; 4],
    places: HashMap<u64, usize>,
    hardest: Option<(u64, Arc<Input>)>,
    greatest: Option<(u128, Arc<Input>)>,
}

/// The same in every run, which a search bounded by trials needs.
fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

fn bits(number: u128) -> u32 {
    u128::BITS - number.leading_zeros()
}

impl Sighting {
    /// `None` without a spec.
    pub(crate) fn of(trial: &Trial) -> Option<Self> {
        let mut sighting = Self { input: trial.case.input.clone()?.into(), signs: Vec::new(), effort: 0, magnitude: 0 };
        let traces = [&trial.checked_run.run.trace, &trial.reference_trace];
        let paths = [0, 1].map(|side| traces[side].as_ref().map(|trace| sighting.add_trace(side, trace)));
        if paths.iter().any(Option::is_some) {
            sighting.add(Pool::Paths, paths, None);
        }
        let steps =
            traces[0].iter().flat_map(|trace| &trace.sites).fold(0, |sum: u64, site| sum.saturating_add(site.hits));
        sighting.effort = steps / sighting.input.values().max(1);
        sighting.add_answer(trial.checked_run.answer.as_ref().unwrap_or(&trial.checked_run.run.output));
        Some(sighting)
    }

    fn add(&mut self, pool: Pool, key: impl Hash, cost: Option<i128>) -> &mut Sign {
        let cost = cost.unwrap_or(self.input.values().into());
        self.signs.push_mut(Sign { pool, key: hash((pool as u8, key)), cost, counts: true, operands: None })
    }

    /// Gives a name for its path.
    fn add_trace(&mut self, side: usize, trace: &Trace) -> u64 {
        let mut path = 0;
        for Site { id, relations, hits, operands } in trace.sites.iter().copied() {
            path ^= hash((id, relations));
            // Once, twice, a few times, or many.
            let times = [1, 2, 4, 16].partition_point(|most| *most < hits) as u32;
            self.add(Pool::Code, (side, id, relations, if relations == 0 { times } else { 0 }), None);
            let [left, right] = operands.map(i128::from);
            if left != right {
                let near = self.add(Pool::Near, (side, id), Some((left - right).abs()));
                near.counts = relations & Site::EQUAL != 0;
                near.operands = Some([left, right]);
            }
        }
        path
    }

    fn add_answer(&mut self, answer: &Blob) {
        let head = answer.head(200).unwrap_or_default();
        let words = || head.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let number = |word: &[u8]| str::from_utf8(word).ok()?.split('.').next()?.parse::<i128>().ok();
        let sort = |word: &[u8]| match number(word) {
            Some(number) => hash((number.signum(), bits(number.unsigned_abs()))),
            None => hash((&word[..word.len().min(2)], bits(word.len() as u128))),
        };
        // The same answer is news among larger numbers, or in a longer input.
        let (values, weight) = self.input.weight();
        let key = (words().next().map(sort), words().next_back().map(sort), bits(words().count() as u128));
        self.add(Pool::Answer, (key, bits(weight) / 8, bits(values.into()) / 2), None);
        if let Some(first) = words().next().and_then(number) {
            self.magnitude = first.unsigned_abs();
            for (end, cost) in [first, first.saturating_neg()].into_iter().enumerate() {
                self.add(Pool::Answer, end, Some(cost)).counts = false;
            }
        }
    }
}

impl Corpus {
    /// Says whether the input reached new code.
    pub(crate) fn add(&mut self, Sighting { input, signs, effort, magnitude }: Sighting) -> bool {
        let known = self.pools[Pool::Code as usize].len();
        for Sign { pool, key, cost, counts, operands } in signs {
            let pool = &mut self.pools[pool as usize];
            let lead = || Lead { input: Arc::clone(&input), operands };
            if let Some(feature) = self.places.get(&key).and_then(|at| pool.get_mut(*at)) {
                feature.seen += u64::from(counts);
                // An input that is as good takes over now and then, so that the search does not stay at one.
                if cost < feature.cost || cost == feature.cost && feature.followed % 4 == 3 {
                    if cost < feature.cost {
                        feature.followed /= 2;
                    }
                    feature.lead = lead();
                    feature.cost = cost;
                }
            } else if pool.len() < MOST_FEATURES {
                self.places.insert(key, pool.len());
                pool.push(Feature { lead: lead(), cost, seen: counts.into(), followed: 0 });
            }
        }
        if magnitude > self.greatest.as_ref().map_or(0, |(most, _)| *most) {
            self.greatest = Some((magnitude, Arc::clone(&input)));
        }
        if effort > self.hardest.as_ref().map_or(0, |(most, _)| *most) {
            self.hardest = Some((effort, input));
        }
        self.pools[Pool::Code as usize].len() > known
    }

    pub(crate) fn lead(&mut self, turn: u64) -> Option<Lead> {
        let wanted = TURNS[turn as usize % TURNS.len()];
        let pool = [wanted, Pool::Answer].into_iter().find(|pool| !self.pools[*pool as usize].is_empty())?;
        let pool = &mut self.pools[pool as usize];
        let drawn = (0..DRAWN).map(|draw| hash((turn, draw)) as usize % pool.len());
        let at = drawn.min_by_key(|at| (pool[*at].seen + 1).saturating_mul(pool[*at].followed + 1))?;
        pool[at].followed += 1;
        Some(pool[at].lead.clone())
    }

    /// The best input for each piece of code, and for each sort of answer.
    pub(crate) fn kept(&self) -> impl Iterator<Item = &Input> {
        [Pool::Code, Pool::Answer]
            .into_iter()
            .flat_map(|pool| &self.pools[pool as usize])
            .map(|feature| &*feature.lead.input)
    }

    /// The input with the answer that is farthest from zero.
    pub(crate) fn greatest(&self) -> Option<Arc<Input>> {
        self.greatest.as_ref().map(|(_, input)| Arc::clone(input))
    }

    /// The input on which the program works hardest for its size.
    pub(crate) fn hardest(&self) -> Option<Arc<Input>> {
        self.hardest.as_ref().map(|(_, input)| Arc::clone(input))
    }
}
