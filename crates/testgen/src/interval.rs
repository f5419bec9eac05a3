//! Bounds on an expression when only bounds on its names are known.

use crate::expr::{Expr, Function, Op, floor_divide};
use crate::syntax::Operator;
use crate::value::Value;

/// Both ends are included. The least and greatest `i128` stand for no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interval {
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
        numbers.into_iter().fold(Self::point(numbers[0]), |so_far, n| Self::new(so_far.low.min(n), so_far.high.max(n)))
    }

    fn truth(surely: bool, possibly: bool) -> Self {
        Self::new(surely.into(), possibly.into())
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
                        let [a, b] = [1, 2].map(|at| arguments[at].bounds(known));
                        Interval::new(a.low.min(b.low), a.high.max(b.high))
                    }
                    Function::Abs if first.low >= 0 => first,
                    Function::Abs => {
                        Interval::new(first.high.saturating_neg().max(0), first.high.max(first.low.saturating_neg()))
                    }
                    Function::Gcd | Function::Len | Function::Count | Function::Different | Function::Factors => {
                        Interval::new(0, i128::MAX)
                    }
                    Function::Min => all.fold(first, |a, b| Interval::new(a.low.min(b.low), a.high.min(b.high))),
                    Function::Max => all.fold(first, |a, b| Interval::new(a.low.max(b.low), a.high.max(b.high))),
                    Function::Sum | Function::Element | Function::Lookup | Function::Put | Function::Number => {
                        Interval::ANY
                    }
                }
            }
        }
    }
}

pub(crate) fn combine(operator: Operator, a: Interval, b: Interval) -> Interval {
    let corners = |f: &dyn Fn(i128, i128) -> i128| {
        Interval::around([f(a.low, b.low), f(a.low, b.high), f(a.high, b.low), f(a.high, b.high)])
    };
    let same = a == b && a.low == a.high;
    let overlap = a.low <= b.high && b.low <= a.high;
    match operator {
        Operator::And => Interval::truth(a.low > 0 && b.low > 0, a.high > 0 && b.high > 0),
        Operator::Or => Interval::truth(a.low > 0 || b.low > 0, a.high > 0 || b.high > 0),
        Operator::Equal => Interval::truth(same, overlap),
        Operator::Unequal => Interval::truth(!overlap, !same),
        Operator::Less => Interval::truth(a.high < b.low, a.low < b.high),
        Operator::AtMost => Interval::truth(a.high <= b.low, a.low <= b.high),
        Operator::Greater | Operator::AtLeast => combine(operator.mirrored(), b, a),
        Operator::Add => {
            let end = |x: i128, y: i128, none: i128| if x == none || y == none { none } else { x.saturating_add(y) };
            Interval::new(end(a.low, b.low, i128::MIN), end(a.high, b.high, i128::MAX))
        }
        Operator::Subtract => {
            let negated = |x: i128| if x == i128::MAX { i128::MIN } else { x.saturating_neg() };
            combine(Operator::Add, a, Interval::new(negated(b.high), negated(b.low)))
        }
        _ if !a.is_bounded() || !b.is_bounded() => Interval::ANY,
        Operator::Multiply => corners(&i128::saturating_mul),
        Operator::Divide if b.low > 0 || b.high < 0 => corners(&|a, b| floor_divide(a, b).unwrap_or(0)),
        Operator::Divide => Interval::around([a.low, a.high, -a.low, -a.high]),
        Operator::Remainder if a.low == a.high && b.low == b.high && b.low > 0 => {
            Interval::point(a.low.rem_euclid(b.low))
        }
        Operator::Remainder => Interval::new(b.low.min(-1) + 1, b.high.max(1) - 1),
        Operator::Power => {
            let power = |base: i128, exponent: i128| base.saturating_pow(exponent.clamp(0, 128) as u32);
            let most = power(a.high.max(-a.low).max(1), b.high);
            if a.low >= 0 {
                Interval::new(power(a.low, b.low).min(power(a.low, b.high)), most)
            } else {
                Interval::new(-most, most)
            }
        }
    }
}
