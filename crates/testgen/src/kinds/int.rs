//! `int(1..100)`, perhaps only every `step`th, or the primes, squares or powers of two.

use crate::compile::declaration::{Declared, KindEntry};
use crate::cursor::{Cursor, Misread};
use crate::expr::Type;
use crate::interval::Interval;
use crate::kind::{Frame, Kind};
use crate::picker::Picker;
use crate::primes::is_prime;
use crate::shapes::{Style, numbers};
use crate::syntax::Form;
use crate::value::Value;

pub(super) const ENTRY: KindEntry = KindEntry {
    name: "int",
    usage: "int(1..100)",
    declare: |arguments| {
        let flags = [("prime", Int::Prime), ("square", Int::Square), ("pow2", Int::PowerOfTwo)];
        let mut asked: Vec<Int> =
            flags.into_iter().filter(|(flag, _)| arguments.flag(flag)).map(|(_, int)| int).collect();
        asked.extend(arguments.constant_option("step", 1, i64::MAX.into())?.map(Int::Step));
        let term = arguments.next("the range")?;
        if let Some(extra) = arguments.optional_number() {
            let is_range = matches!(term.form, Form::Range(..));
            let problem = if is_range { "a number has no commas in it" } else { "a range is written with two dots" };
            return Err(arguments.error(&(term.span.start..extra.span.end), problem));
        }
        let range = arguments.range(term)?;
        match asked[..] {
            [] => Ok(Declared::new(Int::Any, Vec::new(), range)),
            [Int::Prime] if arguments.may_exceed(&range[1], u64::MAX.into()) => {
                Err(arguments.error(&term.span, "primes must be below 2^64"))
            }
            [only] => Ok(Declared::new(only, Vec::new(), range)),
            _ => Err(arguments.error(&arguments.span, "choose one of `step`, `prime`, `square` and `pow2`")),
        }
    },
};

#[derive(Clone, Copy)]
enum Int {
    Any,
    Step(i128),
    Prime,
    Square,
    PowerOfTwo,
}

impl Int {
    /// The nearest member that is not above `n`, and the nearest that is not below it.
    fn neighbours(self, number: i128, origin: i128) -> [Option<i128>; 2] {
        let either = |below: i128, next: Option<i128>| [Some(below), if below == number { Some(number) } else { next }];
        match self {
            Self::Any => [Some(number); 2],
            Self::Step(step) => {
                let below = number.saturating_sub_unsigned(number.abs_diff(origin) % step.unsigned_abs());
                either(below, below.checked_add(step))
            }
            Self::Prime => [
                (2..=number).rev().find(|number| is_prime(*number)),
                (number.max(2)..=u64::MAX.into()).find(|number| is_prime(*number)),
            ],
            Self::Square => {
                number.checked_isqrt().map_or([None, Some(0)], |root| either(root * root, (root + 1).checked_pow(2)))
            }
            Self::PowerOfTwo => {
                number.checked_ilog2().map_or([None, Some(1)], |log| either(1 << log, 2_i128.checked_pow(log + 1)))
            }
        }
    }

    fn nearest(self, frame: &Frame, wanted: i128) -> Option<i128> {
        let wanted = frame.range.hold(wanted);
        let [below, above] =
            self.neighbours(wanted, frame.origin).map(|number| number.filter(|number| frame.range.contains(*number)));
        if wanted < 0 { above.or(below) } else { below.or(above) }
    }
}

impl Kind for Int {
    fn portable(&self) -> Option<serde_json::Value> {
        let (among, step) = match self {
            Self::Any => ("any", 1),
            Self::Step(step) => ("any", *step as i64),
            Self::Prime => ("prime", 1),
            Self::Square => ("square", 1),
            Self::PowerOfTwo => ("pow2", 1),
        };
        Some(serde_json::json!({ "is": "int", "among": among, "step": step }))
    }

    fn yields(&self) -> Type {
        Type::Int
    }

    fn read(&self, frame: &Frame, cursor: &mut Cursor<'_>) -> Result<Value, Misread> {
        let number = cursor.whole_in(frame.range)?;
        let wanted = match self {
            Self::Any => return Ok(Value::Int(number)),
            _ if self.nearest(frame, number) == Some(number) => return Ok(Value::Int(number)),
            Self::Step(step) => format!("{} plus a multiple of {step}", frame.origin),
            Self::Prime => "prime".into(),
            Self::Square => "a square".into(),
            Self::PowerOfTwo => "a power of two".into(),
        };
        Err(cursor.reject(format!("{number} is not {wanted}")))
    }

    fn write(&self, value: &Value, text: &mut Vec<u8>) {
        crate::digits::number(value.number(0), text);
    }

    fn shapes(&self) -> &'static [&'static str] {
        numbers::SHAPES
    }

    fn generate(&self, frame: &Frame, style: &mut Style<'_>) -> Option<Value> {
        let mut wanted = numbers::one(frame.range, style);
        if matches!(self, Self::PowerOfTwo) && style.shape == 0 {
            wanted = style.dice.around(0, frame.range);
        }
        self.nearest(frame, wanted).map(Value::Int)
    }

    fn enumerate(&self, frame: &Frame, picker: &mut Picker) -> Option<Value> {
        let Interval { low, high } = frame.range;
        let first = self.neighbours(low, frame.origin)[1].filter(|first| *first <= high)?;
        let mut among = |low: i128, high: i128| picker.within(Interval::new(low, high));
        Some(Value::Int(match self {
            Self::Any => among(low, high),
            Self::Step(step) => {
                first.rem_euclid(*step)
                    + step * among(first.div_euclid(*step), (high - first.rem_euclid(*step)).div_euclid(*step))
            }
            Self::Square => among(first.isqrt(), high.isqrt()).pow(2),
            Self::PowerOfTwo => 1 << among(first.ilog2().into(), high.ilog2().into()),
            Self::Prime if picker.tries_all() => Some(picker.within(frame.range)).filter(|number| is_prime(*number))?,
            Self::Prime => (first..=high)
                .filter(|number| is_prime(*number))
                .nth(picker.first_of(high.abs_diff(first) + 1) as usize)?,
        }))
    }

    fn fit(&self, frame: &Frame, old: &Value) -> Option<Value> {
        self.nearest(frame, old.number(0)).map(Value::Int)
    }
}
