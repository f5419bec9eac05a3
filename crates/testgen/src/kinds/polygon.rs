//! `polygon(n, -100..100)`: n lines of x and y, anticlockwise, whose sides neither cross nor touch. With `convex`, every corner turns left.

use std::collections::BTreeSet;

use crate::compile::declaration::{Declared, KindEntry};
use crate::cursor::{Cursor, Misread};
use crate::dice::Dice;
use crate::expr::{Expr, Type};
use crate::interval::Interval;
use crate::kind::{Cut, Frame, Kind, Reach};
use crate::picker::Picker;
use crate::shapes::Style;
use crate::size::Size;
use crate::value::{Table, Value};

/// Keeps every product of two differences within 128 bits.
const FARTHEST: i128 = 1_000_000_000_000_000_000;

pub(super) const ENTRY: KindEntry = KindEntry {
    name: "polygon",
    usage: "polygon(n, -100..100, convex)",
    declare: |arguments| {
        let is_convex = arguments.flag("convex");
        let size = arguments.exact_size()?;
        let term = arguments.next("the range of the coordinates")?;
        let range = arguments.range(term)?;
        let corners = size.exact.clone();
        if arguments.may_exceed(&range[1], FARTHEST) || arguments.may_fall_below(&range[0], -FARTHEST) {
            return Err(arguments.error(&term.span, "coordinates must be within 10^18 of zero"));
        }
        let mut declared = Declared::new(Polygon { is_convex }, vec![size], range);
        declared.need(arguments, &Expr::int(3, &term.span), &corners, "a polygon has at least 3 corners");
        Ok(declared)
    },
};

type Point = [i128; 2];

/// Positive if the way from `before` through `corner` to `after` turns left.
fn turn(before: Point, corner: Point, after: Point) -> i128 {
    (corner[0] - before[0]) * (after[1] - before[1]) - (corner[1] - before[1]) * (after[0] - before[0])
}

/// Each side has its lesser end first.
fn meet([start, end]: [Point; 2], [other_start, other_end]: [Point; 2]) -> bool {
    let turns = [
        turn(start, end, other_start),
        turn(start, end, other_end),
        turn(other_start, other_end, start),
        turn(other_start, other_end, end),
    ];
    let signs = turns.map(i128::signum);
    if signs == [0; 4] {
        start <= other_end && other_start <= end
    } else {
        signs[0] != signs[1] && signs[2] != signs[3]
    }
}

fn points(cells: &[i128]) -> &[Point] {
    cells.as_chunks().0
}

/// How the corners of a polygon that need not be convex are joined.
#[derive(Clone, Copy, PartialEq)]
enum Outline {
    /// Around the first corner.
    Star,
    /// Out along one side of a line, and back along the other.
    OutAndBack,
}

struct Polygon {
    is_convex: bool,
}

impl Polygon {
    fn flaw(&self, points: &[Point]) -> Option<&'static str> {
        let count = points.len();
        let corner = |at: usize| [points[(at + count - 1) % count], points[at], points[(at + 1) % count]];
        let folds = |[before, here, after]: [Point; 3]| {
            before == here || turn(before, here, after) == 0 && (before < here) != (here < after)
        };
        let [before, here, after] = (0..count).min_by_key(|at| points[*at]).map(corner)?;
        if (0..count).map(corner).any(folds) {
            return Some("a side is empty, or runs back along the one before");
        }
        if self.is_convex {
            // Left turns alone could go round twice.
            let is_round =
                (0..count).map(corner).filter(|[before, here, after]| here < before && here < after).count() == 1;
            let is_convex =
                is_round && (0..count).map(corner).all(|[before, here, after]| turn(before, here, after) > 0);
            return (!is_convex).then_some("this is not strictly convex and anticlockwise");
        }
        let mut sides = Vec::from_iter(
            (0..count).map(corner).enumerate().map(|(at, [_, here, after])| ([here.min(after), here.max(after)], at)),
        );
        sides.sort_unstable();
        let crosses = |(place, (side, at)): (usize, &([Point; 2], usize))| {
            let mut near = sides[place + 1..].iter().take_while(|(other, _)| other[0] <= side[1]);
            near.any(|(other, number)| ![1, count - 1].contains(&at.abs_diff(*number)) && meet(*side, *other))
        };
        if sides.iter().enumerate().any(crosses) {
            return Some("two sides cross or touch");
        }
        (turn(before, here, after) < 0).then_some("the corners go clockwise")
    }

    fn checked(&self, points: &[Point]) -> Option<Value> {
        (points.len() > 2 && self.flaw(points).is_none()).then(|| Table::with_columns(2, points.concat()).into())
    }

    /// With its corners about `spread` apart at most, or as near as they can be.
    fn make(&self, frame: &Frame, spread: i128, outline: Outline, dice: &mut Dice) -> Option<Value> {
        let count = frame.sizes[0];
        let width = frame.range.width() as i128;
        // One that does not fit its range is halved a few times, and then made as small as it can be.
        (0..8).find_map(|round| {
            let spread = if round < 4 { spread.min(width) >> round } else { 0 };
            let mut points =
                if self.is_convex { convex(count, spread, dice) } else { simple(count, spread, width, outline, dice)? };
            for axis in 0..2 {
                let low = points.iter().map(|point| point[axis]).min()?;
                let high = points.iter().map(|point| point[axis]).max()?;
                let room = Some(Interval::new(frame.range.low - low, frame.range.high - high))
                    .filter(|room| !room.is_empty())?;
                let shift = if spread == 0 { room.hold(-low) } else { dice.within(room) };
                for point in &mut points {
                    point[axis] += shift;
                }
            }
            points.rotate_left(dice.below(count.max(1)));
            self.checked(&points)
        })
    }
}

/// Different directions and their opposites, walked in the order of their angles, close up. Leaving corners out keeps it convex.
fn convex(count: usize, spread: i128, dice: &mut Dice) -> Vec<Point> {
    let half = if spread > 8 * count as i128 { count } else { count.div_ceil(2) };
    let mut reach = (spread / half.max(1) as i128).max(1);
    let mut steps = BTreeSet::new();
    let mut misses = 0;
    while steps.len() < half {
        let x = dice.within(Interval::new(-reach, reach));
        let y = dice.within(Interval::new(0, reach));
        let is_reduced = crate::primes::gcd(x, y) == 1 && (y > 0 || x > 0);
        misses = if is_reduced && steps.insert([x, y]) { 0 } else { misses + 1 };
        reach += i128::from(misses % 32 == 31);
    }
    let mut steps = Vec::from_iter(steps);
    steps.sort_by(|one, other| 0.cmp(&turn([0, 0], *one, *other)));
    let all = steps.iter().copied().chain(steps.iter().map(|step| step.map(|coordinate| -coordinate)));
    let corners = all.scan([0, 0], |at: &mut Point, [x, y]| Some(std::mem::replace(at, [at[0] + x, at[1] + y])));
    let mut kept = Vec::from_iter((0..2 * half).map(|at| at < count));
    dice.shuffle(&mut kept);
    corners.zip(kept).filter_map(|(corner, is_kept)| is_kept.then_some(corner)).collect()
}

/// Random points, joined so that no sides cross.
fn simple(count: usize, spread: i128, width: i128, outline: Outline, dice: &mut Dice) -> Option<Vec<Point>> {
    let side =
        Some(spread.max((2 * count).isqrt() as i128).min(width)).filter(|side| (side + 1).pow(2) >= count as i128)?;
    let mut chosen = BTreeSet::new();
    while chosen.len() < count {
        chosen.insert([(); 2].map(|()| dice.within(Interval::new(0, side))));
    }
    let first = *chosen.first()?;
    let last = *chosen.last()?;
    let mut all = Vec::from_iter(chosen);
    // Checking a star takes time by the square of its corners.
    if outline == Outline::Star && count < 2000 {
        all[1..].sort_by(|one, other| 0.cmp(&turn(first, *one, *other)));
        return Some(all);
    }
    let has_upper = all.iter().any(|point| turn(first, last, *point) > 0);
    let is_lower =
        |point: &Point| turn(first, last, *point) < i128::from(has_upper) || *point == first || *point == last;
    let (lower, upper): (Vec<Point>, Vec<Point>) = all.into_iter().partition(is_lower);
    Some(lower.into_iter().chain(upper.into_iter().rev()).collect())
}

impl Kind for Polygon {
    fn portable(&self) -> Option<serde_json::Value> {
        Some(serde_json::json!({ "is": "polygon", "is_convex": self.is_convex }))
    }

    fn yields(&self) -> Type {
        Type::Numbers
    }

    fn values(&self, [corners, _]: [u64; 2]) -> u64 {
        corners.saturating_mul(2)
    }

    fn reach(&self, _: &[Size]) -> Reach {
        Reach::Lines
    }

    fn read(&self, frame: &Frame, cursor: &mut Cursor<'_>) -> Result<Value, Misread> {
        let start = cursor.at;
        let mut cells = Vec::new();
        for _ in 0..frame.sizes[0] {
            cells.push(cursor.whole_in(frame.range)?);
            cursor.gap();
            cells.push(cursor.whole_in(frame.range)?);
            cursor.end_line()?;
        }
        match self.flaw(points(&cells)) {
            Some(flaw) => Err(Misread { span: start..cursor.at, message: flaw.into() }),
            None => Ok(Table::with_columns(2, cells).into()),
        }
    }

    fn write(&self, value: &Value, text: &mut Vec<u8>) {
        for point in points(value.cells()) {
            crate::digits::numbers(point, text);
            text.push(b'\n');
        }
    }

    fn shapes(&self) -> &'static [&'static str] {
        &["random", "narrow", "star"]
    }

    fn generate(&self, frame: &Frame, style: &mut Style<'_>) -> Option<Value> {
        let spread = if style.shape % 3 == 1 { 2 * frame.sizes[0] as i128 } else { i128::MAX };
        let outline = if style.shape % 3 == 2 { Outline::Star } else { Outline::OutAndBack };
        self.make(frame, spread, outline, style.dice)
    }

    fn enumerate(&self, frame: &Frame, picker: &mut Picker) -> Option<Value> {
        self.checked(&Vec::from_iter((0..frame.sizes[0]).map(|_| [(); 2].map(|()| picker.within(frame.range)))))
    }

    fn fit(&self, frame: &Frame, old: &Value) -> Option<Value> {
        self.checked(points(&frame.fitted(old.cells(), 2 * frame.sizes[0])))
            .or_else(|| self.make(frame, 0, Outline::OutAndBack, &mut Dice::new(0)))
    }

    fn cut(&self, value: &Value, cut: &Cut) -> (Value, Option<usize>) {
        let mut cells = value.cells().to_vec();
        cells.drain(2 * cut.positions.start..2 * cut.positions.end);
        (Table::with_columns(2, cells).into(), None)
    }

    /// Moved to the origin, and at half the size.
    fn simpler(&self, value: &Value) -> Vec<Value> {
        let all = points(value.cells());
        let corner = [0, 1].map(|axis| all.iter().map(|point| point[axis]).min().unwrap_or(0));
        let moved = |divisor: i128| {
            all.iter().flat_map(|point| [0, 1].map(|axis| (point[axis] - corner[axis]) / divisor)).collect()
        };
        [1, 2].map(|divisor| Table::with_columns(2, moved(divisor)).into()).into()
    }
}
