//! Sequences of numbers, whether on one line or one to a repetition.

use super::{End, Style};
use crate::dice::{Dice, mix};
use crate::interval::Interval;

macro_rules! shapes {
    ($($shape:ident $name:literal)*) => {
        #[derive(Clone, Copy, PartialEq)]
        enum Shape { $($shape),* }
        const ALL: &[Shape] = &[$(Shape::$shape),*];
        pub(crate) const SHAPES: &[&str] = &[$($name),*];
    };
}

shapes! {
    Random "random" Highest "highest" Lowest "lowest" Rising "rising" Falling "falling" Narrow "narrow"
    Extremes "extremes" NearHighest "near-highest" Equal "equal" Few "few-values" Powers "powers-of-two"
    Magnitudes "magnitudes" Widest "widest" HashKiller "hash-killer" QuicksortKiller "quicksort-killer" Peak "peak"
}

/// Strides whose multiples collide in common hash tables: libstdc++'s bucket counts, Java's
/// folding of the upper half, and any table indexed by the low bits.
const STRIDES: [i128; 7] = [107_897, 126_271, 85_229, 172_933, 65_537, 1 << 16, (1 << 32) + 1];

/// The number for the current repetition.
#[inline]
pub(crate) fn one(range: Interval, style: &mut Style<'_>) -> i128 {
    match ALL[style.shape % ALL.len()] {
        Shape::Rising | Shape::Falling | Shape::Peak | Shape::QuicksortKiller if style.place.count <= 1 => {
            style.dice.within(range)
        }
        shape => at(shape, style.place.done, style.place.count.max(1), range, style),
    }
}

pub(crate) fn many(count: usize, range: Interval, style: &mut Style<'_>) -> Vec<i128> {
    let shape = ALL[style.shape % ALL.len()];
    // Rows of one input should differ, even when all are of one shape.
    let style = &mut Style { habit: mix(style.habit, style.place.done as u64), dice: style.dice, ..*style };
    (0..count).map(|index| at(shape, index, count, range, style)).collect()
}

/// Numbers that go with a structure, and so take a shape of their own.
pub(crate) fn weights(count: usize, range: Interval, style: &mut Style<'_>) -> Vec<i128> {
    // Plain randomness twice as often as the others. The highest make sums overflow, and narrow ones make ties.
    let shape = [
        Shape::Random as usize,
        Shape::Random as usize,
        Shape::Highest as usize,
        Shape::Narrow as usize,
        (style.habit >> 20) as usize,
    ][style.dice.below(5)];
    many(count, range, &mut Style { shape, dice: style.dice, ..*style })
}

/// The point `part / whole` of the way along a range.
pub(crate) fn along(range: Interval, part: usize, whole: usize) -> i128 {
    let part = part as u128;
    let whole = whole.max(1) as u128;
    let width = range.width();
    range.hold(range.low.saturating_add_unsigned(width / whole * part + (width % whole * part + whole / 2) / whole))
}

#[inline]
fn at(shape: Shape, index: usize, count: usize, range: Interval, style: &mut Style<'_>) -> i128 {
    let dice = &mut *style.dice;
    let habit = style.habit;
    let simplest = range.hold(0);
    let near = |centre: i128, dice: &mut Dice| {
        // Mostly so few values that they must repeat.
        let reach = [1, 2, 2, 3, 4, 6, 9, 20][(habit >> 24) as usize % 8];
        dice.within(Interval::new(range.hold(centre.saturating_sub(reach)), range.hold(centre.saturating_add(reach))))
    };
    match shape {
        Shape::Highest => range.high,
        Shape::Lowest => range.low,
        Shape::Rising => along(range, index, count - 1),
        Shape::Falling => along(range, count - 1 - index, count - 1),
        Shape::Peak => along(range, index.min(count - 1 - index), (count - 1) / 2),
        Shape::Narrow => near(simplest, dice),
        Shape::NearHighest => near(range.high, dice),
        Shape::Extremes => range.hold(dice.pick(&[
            range.low,
            range.high,
            range.low,
            range.high,
            0,
            range.low.saturating_add(1),
            range.high.saturating_sub(1),
        ])),
        Shape::Equal => Dice::new(habit).within(range),
        Shape::Few => Dice::new(habit.wrapping_add(dice.below(2 + (habit >> 24) as usize % 4) as u64)).within(range),
        Shape::Powers => {
            let bits = 128 - range.high.unsigned_abs().max(range.low.unsigned_abs()).leading_zeros() as usize;
            let power = (1_i128 << dice.below(bits.min(126) + 1)) + dice.pick(&[-1, 0, 1]);
            range.hold(if range.low < 0 && dice.one_in(2) { -power } else { power })
        }
        Shape::Magnitudes => dice.around(simplest, range),
        Shape::Widest if style.end.is_some() => {
            let inset = dice.below((range.width() / 16).min(8) as usize + 1) as i128;
            if style.end == Some(End::Low) { range.low + inset } else { range.high - inset }
        }
        Shape::HashKiller => {
            let stride = STRIDES[style.shape / ALL.len() % STRIDES.len()];
            let first = range.low.max(0) / stride + 1;
            let last = range.high / stride;
            if first < last { stride * (first + index as i128 % (last - first + 1)) } else { dice.within(range) }
        }
        Shape::QuicksortKiller => along(range, median_of_three_killer(index, count), count - 1),
        Shape::Random | Shape::Widest => dice.within(range),
    }
}

/// Musser's permutation, on which the median of first, middle and last is always a poor pivot.
fn median_of_three_killer(index: usize, count: usize) -> usize {
    let half = count / 4 * 2;
    match index {
        _ if index >= 2 * half => index,
        _ if index >= half => 2 * (index - half) + 1,
        _ if index.is_multiple_of(2) => index,
        _ => half + index - 1,
    }
}
