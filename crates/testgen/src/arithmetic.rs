//! Exact arithmetic and comparison on values. A fraction is its digits and its places, and never a float.

use std::cmp::Ordering;

use crate::syntax::Operator;
use crate::value::Value;

pub(crate) const OVERFLOW: &str = "this overflows: arithmetic has 128 bits, about 38 digits";

pub(crate) fn truth(holds: bool) -> Value {
    Value::Int(holds.into())
}

/// The digits of a number, and how many follow the point.
pub(crate) fn decimal(value: &Value) -> (i128, u8) {
    if let Value::Decimal(digits, places) = value { (*digits, *places) } else { (value.number(0), 0) }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rounding {
    Down,
    Up,
}

/// The digits of the same number with `to` places.
pub(crate) fn rescale((digits, places): (i128, u8), to: u8, rounding: Rounding) -> Option<i128> {
    let factor = 10_i128.checked_pow(places.abs_diff(to).into())?;
    if to >= places {
        return digits.checked_mul(factor);
    }
    Some(digits.div_euclid(factor) + i128::from(rounding == Rounding::Up && digits.rem_euclid(factor) != 0))
}

/// The digits of two numbers with the same places.
struct Aligned {
    left: i128,
    right: i128,
    places: u8,
}

fn aligned(left: &Value, right: &Value) -> Result<Aligned, &'static str> {
    let places = decimal(left).1.max(decimal(right).1);
    let digits = |value: &Value| rescale(decimal(value), places, Rounding::Down).ok_or(OVERFLOW);
    Ok(Aligned { left: digits(left)?, right: digits(right)?, places })
}

pub(crate) fn compare(left: &Value, right: &Value) -> Result<Ordering, &'static str> {
    Ok(match (left, right) {
        (Value::Int(left), Value::Int(right)) => left.cmp(right),
        (Value::Int(_) | Value::Decimal(..), _) => aligned(left, right).map(|both| both.left.cmp(&both.right))?,
        _ => match (left.text(), right.text()) {
            (None, None) => left.cells().cmp(right.cells()),
            (left, right) => left.cmp(&right),
        },
    })
}

pub(crate) fn floor_divide(dividend: i128, divisor: i128) -> Option<i128> {
    Some(dividend.checked_div(divisor)? - i128::from(dividend % divisor != 0 && (dividend < 0) != (divisor < 0)))
}

pub(crate) fn apply(operator: Operator, left: &Value, right: &Value) -> Result<Value, &'static str> {
    let number = |digits: Option<i128>, places: u8| {
        digits
            .map(|digits| if places == 0 { Value::Int(digits) } else { Value::Decimal(digits, places) })
            .ok_or(OVERFLOW)
    };
    let ordered = |test: fn(Ordering) -> bool| compare(left, right).map(|order| truth(test(order)));
    // These are not for the comparisons, whose sides may be empty tables.
    let left_digits = || left.number(0);
    let right_digits = || right.number(0);
    match operator {
        Operator::Equal => ordered(Ordering::is_eq),
        Operator::Unequal => ordered(Ordering::is_ne),
        Operator::Less => ordered(Ordering::is_lt),
        Operator::AtMost => ordered(Ordering::is_le),
        Operator::Greater => ordered(Ordering::is_gt),
        Operator::AtLeast => ordered(Ordering::is_ge),
        Operator::And => Ok(Value::Int(left_digits() & right_digits())),
        Operator::Or => Ok(Value::Int(left_digits() | right_digits())),
        Operator::Add => aligned(left, right).and_then(|both| number(both.left.checked_add(both.right), both.places)),
        Operator::Subtract => {
            aligned(left, right).and_then(|both| number(both.left.checked_sub(both.right), both.places))
        }
        Operator::Multiply => {
            number(left_digits().checked_mul(right_digits()), decimal(left).1.saturating_add(decimal(right).1))
        }
        Operator::Divide | Operator::Remainder if right_digits() == 0 => Err("this divides by zero"),
        Operator::Divide => number(floor_divide(left_digits(), right_digits()), 0),
        Operator::Remainder => {
            let quotient = floor_divide(left_digits(), right_digits());
            number(quotient.and_then(|times| left_digits().checked_sub(times.checked_mul(right_digits())?)), 0)
        }
        Operator::Power if right_digits() < 0 => Err("a power cannot be negative. Write a fraction as 0.001 or 1e-3"),
        Operator::Power => number(right_digits().try_into().ok().and_then(|power| left_digits().checked_pow(power)), 0),
    }
}
