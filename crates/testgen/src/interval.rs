//! Bounds on an expression when only bounds on its names are known.

use crate::arithmetic::floor_divide;
use crate::expr::{Expr, Op};
use crate::functions::Function;
use crate::syntax::Operator;
use crate::value::Value;

/// Both ends are included. The least and greatest `i128` stand for no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interval {
    pub(crate) low: i128,
    pub(crate) high: i128,
}

impl Interval {
    /// Also what is known of anything that is not a whole number.
    pub(crate) const ANY: Self = Self::new(i128::MIN, i128::MAX);
    pub(crate) const EMPTY: Self = Self::new(1, 0);

    pub(crate) const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub(crate) const fn point(at: i128) -> Self {
        Self::new(at, at)
    }

    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Int(number) => Self::point(*number),
            Value::None => Self::EMPTY,
            _ => Self::ANY,
        }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub(crate) fn is_bounded(self) -> bool {
        self.low > i128::MIN && self.high < i128::MAX
    }

    pub(crate) fn contains(self, number: i128) -> bool {
        self.low <= number && number <= self.high
    }

    /// The nearest member.
    pub(crate) fn hold(self, number: i128) -> i128 {
        number.min(self.high).max(self.low)
    }

    /// The distance from end to end.
    pub(crate) fn width(self) -> u128 {
        self.high.abs_diff(self.low)
    }

    fn around(numbers: [i128; 4]) -> Self {
        numbers
            .into_iter()
            .fold(Self::point(numbers[0]), |so_far, next| Self::new(so_far.low.min(next), so_far.high.max(next)))
    }
}

impl Expr {
    pub(crate) fn bounds(&self, known: &[Interval]) -> Interval {
        match &self.form {
            Op::Constant(value) => Interval::of(value),
            Op::Previous(slot, default) if known[*slot].is_empty() => default.bounds(known),
            Op::Slot(slot) | Op::Previous(slot, _) => known[*slot],
            Op::Gathered(_) => Interval::ANY,
            Op::Binary(operator, left, right) => combine(*operator, left.bounds(known), right.bounds(known)),
            Op::Call(function, arguments) => {
                let first = arguments[0].bounds(known);
                let all = arguments.iter().map(|argument| argument.bounds(known));
                match function {
                    Function::Not => Interval::new(1 - first.high.min(1), 1 - first.low.max(0)),
                    Function::IsPrime | Function::IsSquare | Function::All | Function::Any => Interval::new(0, 1),
                    Function::If => {
                        let then = arguments[1].bounds(known);
                        let otherwise = arguments[2].bounds(known);
                        Interval::new(then.low.min(otherwise.low), then.high.max(otherwise.high))
                    }
                    Function::Abs if first.low >= 0 => first,
                    Function::Abs => {
                        Interval::new(first.high.saturating_neg().max(0), first.high.max(first.low.saturating_neg()))
                    }
                    Function::Gcd | Function::Len | Function::Count | Function::Different | Function::Factors => {
                        Interval::new(0, i128::MAX)
                    }
                    Function::Min => all.fold(first, |so_far, next| {
                        Interval::new(so_far.low.min(next.low), so_far.high.min(next.high))
                    }),
                    Function::Max => all.fold(first, |so_far, next| {
                        Interval::new(so_far.low.max(next.low), so_far.high.max(next.high))
                    }),
                    Function::Sum | Function::Element | Function::Lookup | Function::Put | Function::Number => {
                        Interval::ANY
                    }
                }
            }
        }
    }
}

pub(crate) fn combine(operator: Operator, left: Interval, right: Interval) -> Interval {
    let corners = |apply: &dyn Fn(i128, i128) -> i128| {
        Interval::around([
            apply(left.low, right.low),
            apply(left.low, right.high),
            apply(left.high, right.low),
            apply(left.high, right.high),
        ])
    };
    let same = left == right && left.low == left.high;
    let overlap = left.low <= right.high && right.low <= left.high;
    match operator {
        // A condition is 0 or 1. Its low end says whether it surely holds, and its high end whether it may.
        Operator::And => {
            Interval::new((left.low > 0 && right.low > 0).into(), (left.high > 0 && right.high > 0).into())
        }
        Operator::Or => Interval::new((left.low > 0 || right.low > 0).into(), (left.high > 0 || right.high > 0).into()),
        Operator::Equal => Interval::new(same.into(), overlap.into()),
        Operator::Unequal => Interval::new((!overlap).into(), (!same).into()),
        Operator::Less => Interval::new((left.high < right.low).into(), (left.low < right.high).into()),
        Operator::AtMost => Interval::new((left.high <= right.low).into(), (left.low <= right.high).into()),
        Operator::Greater | Operator::AtLeast => combine(operator.mirrored(), right, left),
        Operator::Add => {
            let end = |first: i128, second: i128, unbounded: i128| {
                if first == unbounded || second == unbounded { unbounded } else { first.saturating_add(second) }
            };
            Interval::new(end(left.low, right.low, i128::MIN), end(left.high, right.high, i128::MAX))
        }
        Operator::Subtract => {
            let negated = |end: i128| if end == i128::MAX { i128::MIN } else { end.saturating_neg() };
            combine(Operator::Add, left, Interval::new(negated(right.high), negated(right.low)))
        }
        _ if !left.is_bounded() || !right.is_bounded() => Interval::ANY,
        Operator::Multiply => corners(&i128::saturating_mul),
        Operator::Divide if right.low > 0 || right.high < 0 => {
            corners(&|left, right| floor_divide(left, right).unwrap_or(0))
        }
        Operator::Divide => Interval::around([left.low, left.high, -left.low, -left.high]),
        Operator::Remainder if left.low == left.high && right.low == right.high && right.low > 0 => {
            Interval::point(left.low.rem_euclid(right.low))
        }
        Operator::Remainder => Interval::new(right.low.min(-1) + 1, right.high.max(1) - 1),
        Operator::Power => {
            let power = |base: i128, exponent: i128| base.saturating_pow(exponent.clamp(0, 128) as u32);
            let most = power(left.high.max(-left.low).max(1), right.high);
            if left.low >= 0 {
                Interval::new(power(left.low, right.low).min(power(left.low, right.high)), most)
            } else {
                Interval::new(-most, most)
            }
        }
    }
}
