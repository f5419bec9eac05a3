//! Expressions with their names resolved, and their exact values.

use std::cmp::Ordering;
use std::collections::HashSet;

use crate::Span;
use crate::collection::Collection;
use crate::syntax::Operator;
use crate::value::Value;

/// The place of a named value while an input is read or built.
pub(crate) type Slot = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Int,
    Decimal,
    Condition,
    Word,
    /// A string, or a grid of characters.
    Text,
    /// A sequence or a grid of numbers.
    Numbers,
    Graph,
    /// From whole numbers or text to whole numbers.
    Map,
    /// The values that a name has had.
    Seen(&'static Type),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Not,
    Abs,
    Gcd,
    IsPrime,
    IsSquare,
    Len,
    Sum,
    Min,
    Max,
    Count,
    Element,
    Lookup,
    Put,
    Different,
    Factors,
    Number,
    If,
    /// These two take the slot of their variable, its least and greatest value, and a condition.
    All,
    Any,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) form: Op,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Constant(Value),
    Slot(Slot),
    /// What was gathered over the repetitions of an inner block.
    Gathered(Slot),
    /// The value in the repetition before, or the default.
    Previous(Slot, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Call(Function, Vec<Expr>),
}

/// Why an expression has no value, or an input cannot be completed.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) span: Span,
    pub(crate) message: &'static str,
}

pub(crate) const OVERFLOW: &str = "this overflows: arithmetic has 128 bits, about 38 digits";

impl Expr {
    pub(crate) fn int(number: i128, span: &Span) -> Self {
        Self { form: Op::Constant(Value::Int(number)), span: span.clone() }
    }

    pub(crate) fn slot(slot: Slot, span: &Span) -> Self {
        Self { form: Op::Slot(slot), span: span.clone() }
    }

    pub(crate) fn call(function: Function, arguments: Vec<Self>, span: &Span) -> Self {
        Self { form: Op::Call(function, arguments), span: span.clone() }
    }

    pub(crate) fn then(&self, operator: Operator, right: &Self) -> Self {
        Self { form: Op::Binary(operator, self.clone().into(), right.clone().into()), span: self.span.clone() }
    }

    pub(crate) fn plus(&self, number: i128) -> Self {
        self.then(Operator::Add, &Self::int(number, &self.span))
    }

    pub(crate) fn constant(&self) -> Option<i128> {
        if let Op::Constant(Value::Int(number)) = self.form { Some(number) } else { None }
    }

    /// Whether this or anything in it passes the test.
    pub(crate) fn any(&self, test: &impl Fn(&Op) -> bool) -> bool {
        test(&self.form)
            || match &self.form {
                Op::Previous(_, default) => default.any(test),
                Op::Binary(_, left, right) => left.any(test) || right.any(test),
                Op::Call(_, arguments) => arguments.iter().any(|argument| argument.any(test)),
                Op::Constant(_) | Op::Slot(_) | Op::Gathered(_) => false,
            }
    }

    pub(crate) fn mentions(&self, slot: Slot) -> bool {
        self.any(&|op| matches!(op, Op::Slot(other) if *other == slot))
    }

    /// The value of a whole number or a condition.
    #[inline]
    pub(crate) fn whole(&self, slots: &[Value]) -> Result<i128, Fault> {
        match &self.form {
            Op::Constant(Value::Int(number)) => Ok(*number),
            Op::Slot(slot) => Ok(slots[*slot].number(0)),
            _ => Ok(self.value(slots)?.number(0)),
        }
    }

    pub(crate) fn value(&self, slots: &[Value]) -> Result<Value, Fault> {
        let result = match &self.form {
            Op::Constant(value) => Ok(value.clone()),
            Op::Gathered(slot) if slots[*slot] == Value::None => Err("there are no values here to choose from"),
            Op::Previous(slot, default) if slots[*slot] == Value::None => return default.value(slots),
            Op::Slot(slot) | Op::Gathered(slot) | Op::Previous(slot, _) => Ok(slots[*slot].clone()),
            Op::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let decided = (left.whole(slots)? != 0) == (*operator == Operator::Or);
                return if decided { Ok(truth(*operator == Operator::Or)) } else { right.value(slots) };
            }
            Op::Binary(operator, left, right) => apply(*operator, &left.value(slots)?, &right.value(slots)?),
            Op::Call(Function::If, arguments) => {
                return arguments[if arguments[0].whole(slots)? != 0 { 1 } else { 2 }].value(slots);
            }
            Op::Call(function @ (Function::All | Function::Any), arguments)
                if let Op::Slot(variable) = arguments[0].form =>
            {
                let mut slots = slots.to_vec();
                let decisive = *function == Function::Any;
                for number in arguments[1].whole(&slots)?..=arguments[2].whole(&slots)? {
                    slots[variable] = Value::Int(number);
                    if (arguments[3].whole(&slots)? != 0) == decisive {
                        return Ok(truth(decisive));
                    }
                }
                Ok(truth(!decisive))
            }
            Op::Call(function, arguments) => {
                let values: Result<Vec<Value>, Fault> =
                    arguments.iter().map(|argument| argument.value(slots)).collect();
                call(*function, &values?)
            }
        };
        result.map_err(|message| Fault { span: self.span.clone(), message })
    }
}

fn truth(holds: bool) -> Value {
    Value::Int(holds.into())
}

/// The digits of a number, and how many follow the point.
pub(crate) fn decimal(value: &Value) -> (i128, u8) {
    if let Value::Decimal(digits, places) = value { (*digits, *places) } else { (value.number(0), 0) }
}

/// The same number with `to` places, rounded down or up.
pub(crate) fn rescale((digits, places): (i128, u8), to: u8, up: bool) -> Option<i128> {
    let factor = 10_i128.checked_pow(places.abs_diff(to).into())?;
    if to >= places {
        return digits.checked_mul(factor);
    }
    Some(digits.div_euclid(factor) + i128::from(up && digits.rem_euclid(factor) != 0))
}

fn aligned(a: &Value, b: &Value) -> Result<(i128, i128, u8), &'static str> {
    let a = decimal(a);
    let b = decimal(b);
    let places = a.1.max(b.1);
    rescale(a, places, false).zip(rescale(b, places, false)).map(|(a, b)| (a, b, places)).ok_or(OVERFLOW)
}

pub(crate) fn compare(a: &Value, b: &Value) -> Result<Ordering, &'static str> {
    Ok(match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::Int(_) | Value::Decimal(..), _) => aligned(a, b).map(|(a, b, _)| a.cmp(&b))?,
        _ => a
            .text()
            .cmp(&b.text())
            .then_with(|| if a.text().is_none() { a.cells().cmp(b.cells()) } else { Ordering::Equal }),
    })
}

pub(crate) fn floor_divide(a: i128, b: i128) -> Option<i128> {
    Some(a.checked_div(b)? - i128::from(a % b != 0 && (a < 0) != (b < 0)))
}

pub(crate) fn apply(operator: Operator, a: &Value, b: &Value) -> Result<Value, &'static str> {
    let number = |digits: Option<i128>, places: u8| {
        digits
            .map(|digits| if places == 0 { Value::Int(digits) } else { Value::Decimal(digits, places) })
            .ok_or(OVERFLOW)
    };
    let ordered = |test: fn(Ordering) -> bool| compare(a, b).map(|order| truth(test(order)));
    let whole = || (a.number(0), b.number(0));
    match operator {
        Operator::Equal => ordered(Ordering::is_eq),
        Operator::Unequal => ordered(Ordering::is_ne),
        Operator::Less => ordered(Ordering::is_lt),
        Operator::AtMost => ordered(Ordering::is_le),
        Operator::Greater => ordered(Ordering::is_gt),
        Operator::AtLeast => ordered(Ordering::is_ge),
        Operator::And => Ok(Value::Int(whole().0 & whole().1)),
        Operator::Or => Ok(Value::Int(whole().0 | whole().1)),
        Operator::Add => aligned(a, b).and_then(|(a, b, places)| number(a.checked_add(b), places)),
        Operator::Subtract => aligned(a, b).and_then(|(a, b, places)| number(a.checked_sub(b), places)),
        Operator::Multiply => number(whole().0.checked_mul(whole().1), decimal(a).1.saturating_add(decimal(b).1)),
        Operator::Divide | Operator::Remainder if whole().1 == 0 => Err("this divides by zero"),
        Operator::Divide => number(floor_divide(whole().0, whole().1), 0),
        Operator::Remainder => {
            let (a, b) = whole();
            number(floor_divide(a, b).and_then(|times| a.checked_sub(times.checked_mul(b)?)), 0)
        }
        Operator::Power if whole().1 < 0 => Err("a power cannot be negative. Write a fraction as 0.001 or 1e-3"),
        Operator::Power => number(whole().1.try_into().ok().and_then(|power| whole().0.checked_pow(power)), 0),
    }
}

fn call(function: Function, values: &[Value]) -> Result<Value, &'static str> {
    let first = &values[0];
    let cells = first.cells().iter().copied();
    const NO_POSITION: &str = "there is no such position. The first is 1";
    let position = || values[1].number(0).checked_sub(1).and_then(|at| usize::try_from(at).ok());
    Ok(match (function, values) {
        (Function::Len, [Value::Collection(all)]) => Value::Int(all.items.len() as i128),
        (Function::Count | Function::Lookup, [Value::Collection(all), key]) => Value::Int(all.number(key)),
        (Function::Element, [Value::Collection(all), _]) => {
            position().and_then(|at| all.items.get(at)).ok_or(NO_POSITION)?.clone()
        }
        (Function::Put, [Value::Collection(map), key, number]) => {
            let mut map = Collection::clone(map);
            map.put(key, number.number(0));
            Value::Collection(map.into())
        }
        (Function::Different, [Value::Collection(all)]) => Value::Int(all.numbers.size() as i128),
        (Function::Different, [Value::Table(_)]) => Value::Int(HashSet::<i128>::from_iter(cells).len() as i128),
        (Function::Different, _) => {
            let all = values.iter().filter_map(Value::collection).flat_map(|all| all.numbers.keys());
            Value::Int(HashSet::<&Value>::from_iter(all).len() as i128)
        }
        (Function::Factors, _) if first.number(0) > u64::MAX.into() => {
            return Err("factors are counted below 2^64 only");
        }
        (Function::Factors, _) => Value::Int(crate::primes::count_factors(first.number(0))),
        (Function::Number, _) => {
            let text = first.text().unwrap_or_default();
            let base = values[1].number(0);
            let digits = text.strip_prefix("0x").filter(|_| base == 16).unwrap_or(&text);
            Value::Int(
                i128::from_str_radix(digits, base.clamp(2, 36) as u32).map_err(|_| "this is no number in that base")?,
            )
        }
        (Function::If | Function::All | Function::Any | Function::Lookup | Function::Put, _) => {
            return Err("this has no value yet");
        }
        (Function::Not, _) => truth(first.number(0) == 0),
        (Function::Abs, _) if first.number(0) < 0 => apply(Operator::Subtract, &Value::Int(0), first)?,
        (Function::Abs, _) => first.clone(),
        (Function::Gcd, _) => {
            Value::Int(crate::primes::gcd(first.number(0), values[1].number(0)).try_into().map_err(|_| OVERFLOW)?)
        }
        (Function::IsPrime, _) if first.number(0) > u64::MAX.into() => return Err("primes are tested below 2^64 only"),
        (Function::IsPrime, _) => truth(crate::primes::is_prime(first.number(0))),
        (Function::IsSquare, _) => {
            truth(first.number(0).checked_isqrt().is_some_and(|root| root * root == first.number(0)))
        }
        (Function::Len, [Value::Word(_, text)]) => Value::Int(text.chars().count() as i128),
        (Function::Len, _) => Value::Int(first.count() as i128),
        (Function::Sum, _) => Value::Int({ cells }.try_fold(0, i128::checked_add).ok_or(OVERFLOW)?),
        (Function::Min, [_]) => Value::Int(cells.min().ok_or("an empty sequence has no least value")?),
        (Function::Max, [_]) => Value::Int(cells.max().ok_or("an empty sequence has no greatest value")?),
        (Function::Min | Function::Max, _) => {
            let better = if function == Function::Min { Ordering::Less } else { Ordering::Greater };
            values
                .iter()
                .try_fold(first, |best, next| Ok(if compare(next, best)? == better { next } else { best }))?
                .clone()
        }
        (Function::Count, _) => {
            let wanted = cell_for(first, &values[1]);
            Value::Int(cells.filter(|cell| Some(*cell) == wanted).count() as i128)
        }
        (Function::Element, _) => {
            let at = match values {
                [_, row, column] => first.table().and_then(|table| table.position(row.number(0), column.number(0))),
                _ => position(),
            };
            let cell = *at.and_then(|at| first.cells().get(at)).ok_or(NO_POSITION)?;
            match first.table().and_then(|table| table.alphabet.as_ref()) {
                Some(alphabet) => Value::Word(0, alphabet[cell as usize].to_string().into()),
                None => Value::Int(cell),
            }
        }
    })
}

/// How a number or a character is held in the cells of `table`.
pub(crate) fn cell_for(table: &Value, wanted: &Value) -> Option<i128> {
    let Some(alphabet) = &table.table()?.alphabet else { return Some(wanted.number(0)) };
    let text = wanted.text().unwrap_or_else(|| wanted.number(0).to_string());
    alphabet.iter().position(|symbol| text.chars().eq([*symbol])).map(|at| at as i128)
}
