//! The functions of the spec language, on values that are already worked out.

use std::cmp::Ordering;
use std::collections::HashSet;

use crate::arithmetic::{OVERFLOW, apply, compare, truth};
use crate::collection::Collection;
use crate::primes::{count_factors, gcd, is_prime};
use crate::syntax::Operator;
use crate::value::Value;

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

/// How a number or a character is held in the cells of `table`.
pub(crate) fn cell_for(table: &Value, wanted: &Value) -> Option<i128> {
    let Some(alphabet) = &table.table()?.alphabet else { return Some(wanted.number(0)) };
    let text = wanted.text().unwrap_or_else(|| wanted.number(0).to_string());
    alphabet.iter().position(|symbol| text.chars().eq([*symbol])).map(|at| at as i128)
}

pub(crate) fn call(function: Function, values: &[Value]) -> Result<Value, &'static str> {
    let first = &values[0];
    let mut cells = first.cells().iter().copied();
    Ok(match (function, values) {
        (Function::Not, _) => truth(first.number(0) == 0),
        (Function::Abs, _) if first.number(0) < 0 => apply(Operator::Subtract, &Value::Int(0), first)?,
        (Function::Abs, _) => first.clone(),
        (Function::Gcd, _) => Value::Int(gcd(first.number(0), values[1].number(0)).try_into().map_err(|_| OVERFLOW)?),
        (Function::IsPrime, _) if first.number(0) > u64::MAX.into() => return Err("primes are tested below 2^64 only"),
        (Function::IsPrime, _) => truth(is_prime(first.number(0))),
        (Function::IsSquare, _) => {
            truth(first.number(0).checked_isqrt().is_some_and(|root| root * root == first.number(0)))
        }
        (Function::Factors, _) if first.number(0) > u64::MAX.into() => {
            return Err("factors are counted below 2^64 only");
        }
        (Function::Factors, _) => Value::Int(count_factors(first.number(0))),
        (Function::Number, _) => Value::Int(number_in_base(first, values[1].number(0))?),

        (Function::Len, [Value::Collection(all)]) => Value::Int(all.items.len() as i128),
        (Function::Len, [Value::Word(_, text)]) => Value::Int(text.chars().count() as i128),
        (Function::Len, _) => Value::Int(first.count() as i128),
        (Function::Sum, _) => Value::Int(cells.try_fold(0, i128::checked_add).ok_or(OVERFLOW)?),
        (Function::Min, [_]) => Value::Int(cells.min().ok_or("an empty sequence has no least value")?),
        (Function::Max, [_]) => Value::Int(cells.max().ok_or("an empty sequence has no greatest value")?),
        (Function::Min, _) => extreme(values, Ordering::Less)?,
        (Function::Max, _) => extreme(values, Ordering::Greater)?,
        (Function::Different, _) => Value::Int(different(values) as i128),
        (Function::Element, _) => element(values).ok_or("there is no such position. The first is 1")?,
        (Function::Count | Function::Lookup, [Value::Collection(all), key]) => Value::Int(all.number(key)),
        (Function::Count, _) => {
            let wanted = cell_for(first, &values[1]);
            Value::Int(cells.filter(|cell| Some(*cell) == wanted).count() as i128)
        }
        (Function::Put, [Value::Collection(map), key, number]) => {
            let mut map = Collection::clone(map);
            map.put(key, number.number(0));
            Value::Collection(map.into())
        }

        (Function::If | Function::All | Function::Any | Function::Lookup | Function::Put, _) => {
            return Err("this has no value yet");
        }
    })
}

fn number_in_base(text: &Value, base: i128) -> Result<i128, &'static str> {
    let text = text.text().unwrap_or_default();
    let digits = if base == 16 { text.strip_prefix("0x").unwrap_or(&text) } else { &text };
    i128::from_str_radix(digits, base.clamp(2, 36) as u32).map_err(|_| "this is no number in that base")
}

/// The first value that no other is `better` than.
fn extreme(values: &[Value], better: Ordering) -> Result<Value, &'static str> {
    let mut best = &values[0];
    for next in values {
        if compare(next, best)? == better {
            best = next;
        }
    }
    Ok(best.clone())
}

/// How many different values there are in one table, or in some collections.
fn different(values: &[Value]) -> usize {
    match values {
        [Value::Collection(all)] => all.numbers.size(),
        [Value::Table(table)] => HashSet::<i128>::from_iter(table.cells.iter().copied()).len(),
        _ => {
            let all = values.iter().filter_map(Value::collection).flat_map(|all| all.numbers.keys());
            HashSet::<&Value>::from_iter(all).len()
        }
    }
}

/// What the first value has at the position, or the row and column, that follow it.
fn element(values: &[Value]) -> Option<Value> {
    let whole = &values[0];
    let position = || usize::try_from(values[1].number(0).checked_sub(1)?).ok();
    let at = match values {
        [Value::Collection(all), _] => return all.items.get(position()?).cloned(),
        [_, row, column] => whole.table()?.position(row.number(0), column.number(0))?,
        _ => position()?,
    };
    let cell = *whole.cells().get(at)?;
    Some(match &whole.table()?.alphabet {
        Some(alphabet) => Value::Word(0, alphabet[cell as usize].to_string().into()),
        None => Value::Int(cell),
    })
}
