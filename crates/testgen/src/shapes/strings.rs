//! Strings, as positions in an alphabet.

use super::{Style, numbers};
use crate::interval::Interval;

pub(crate) const SHAPES: &[&str] = &[
    "random",
    "last-letter",
    "one-letter",
    "rising",
    "falling",
    "narrow",
    "periodic",
    "fibonacci",
    "thue-morse",
    "palindrome",
    "one-odd",
    "runs",
    "balanced",
];

pub(crate) fn make(length: usize, range: Interval, style: &mut Style<'_>) -> Vec<i128> {
    let shape = style.named(SHAPES);
    let varied = style.shape >= SHAPES.len();
    let dice = &mut *style.dice;
    let few = Interval::new(range.low, range.hold(range.low + 1 + (style.habit >> 24 & 1) as i128));
    let pair = if varied && dice.one_in(2) {
        [dice.within(range), dice.within(range)]
    } else {
        [range.low, range.hold(range.low + 1)]
    };
    let each = |letter: &mut dyn FnMut(usize) -> i128| (0..length).map(letter).collect::<Vec<i128>>();
    match shape {
        "last-letter" => vec![range.high; length],
        "one-letter" => vec![pair[0]; length],
        "rising" => each(&mut |at| numbers::along(range, at, length - 1)),
        "falling" => each(&mut |at| numbers::along(range, length - 1 - at, length - 1)),
        "narrow" => each(&mut |_| dice.within(few)),
        "periodic" => {
            let period = if varied { 2 + dice.below(length.isqrt() + 1) } else { 2 };
            let unit: Vec<i128> =
                (0..period).map(|at| pair.get(at).copied().unwrap_or_else(|| dice.within(few))).collect();
            each(&mut |at| unit[at % period])
        }
        "fibonacci" => {
            let mut word = pair.to_vec();
            let mut before = 1;
            while word.len() < length {
                let grown = word.len();
                word.extend_from_within(..before);
                before = grown;
            }
            word[..length].to_vec()
        }
        "thue-morse" => each(&mut |at| pair[at.count_ones() as usize % 2]),
        "palindrome" => {
            let letters = if dice.one_in(2) { few } else { range };
            let half = each(&mut |_| dice.within(letters));
            each(&mut |at| half[at.min(length - 1 - at)])
        }
        "one-odd" => {
            let odd = if varied { dice.below(length) } else { length.saturating_sub(1) };
            each(&mut |at| pair[usize::from(at == odd)])
        }
        "runs" => {
            let mut letter = pair[0];
            each(&mut |_| {
                letter = if dice.one_in(length.isqrt().max(3)) { dice.within(range) } else { letter };
                letter
            })
        }
        // The first two letters nest as brackets do.
        "balanced" => {
            let mut depth = 0;
            each(&mut |at| {
                let opens = depth == 0 || depth + 1 < length - at && dice.one_in(2);
                depth = if opens { depth + 1 } else { depth - 1 };
                range.hold(range.low + i128::from(!opens))
            })
        }
        _ => each(&mut |_| dice.within(range)),
    }
}
