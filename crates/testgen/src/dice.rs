//! Seeded random numbers. Only the raw stream comes from a crate, so a seed's inputs never drift.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;

use crate::interval::Interval;

#[derive(Clone)]
pub(crate) struct Dice(Pcg64Mcg);

/// Mixes two words so that near pairs give unrelated results.
pub(crate) fn mix(first: u64, second: u64) -> u64 {
    let mut word =
        first.rotate_left(29) ^ second.wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(0xd129_0b5c_a3e1_97f5);
    for multiplier in [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb] {
        word = (word ^ word >> 31).wrapping_mul(multiplier);
    }
    word ^ word >> 29
}

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::new(u128::from(mix(seed, 1)) << 64 | u128::from(mix(seed, 2))))
    }

    pub(crate) fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// 0 when `bound` is 0.
    #[inline]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }

    pub(crate) fn one_in(&mut self, cases: usize) -> bool {
        self.below(cases) == 0
    }

    #[inline]
    pub(crate) fn within(&mut self, range: Interval) -> i128 {
        let offset = match range.width() {
            width @ ..0xffff_ffff_ffff => self.below(width as usize + 1) as u128,
            width => (u128::from(self.word()) << 64 | u128::from(self.word())) % width.saturating_add(1),
        };
        range.low.saturating_add_unsigned(offset)
    }

    /// A member whose distance from `from` has an evenly chosen number of bits.
    pub(crate) fn around(&mut self, from: i128, range: Interval) -> i128 {
        let bits = self.below(129 - range.width().leading_zeros() as usize) as u32;
        let reach = 1_i128.checked_shl(bits.min(126)).unwrap_or(1);
        self.within(Interval::new(range.hold(from.saturating_sub(reach)), range.hold(from.saturating_add(reach))))
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
