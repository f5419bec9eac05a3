//! `float(0..1, places = 0..6)`: a plain decimal, held exactly.

use crate::arithmetic::{Rounding, decimal, rescale};
use crate::compile::declaration::{Declared, KindEntry};
use crate::cursor::{Cursor, Misread, Notation};
use crate::expr::{Op, Type};
use crate::interval::Interval;
use crate::kind::{Frame, Kind};
use crate::picker::Picker;
use crate::shapes::{Style, numbers};
use crate::syntax::Form;
use crate::value::Value;

/// Of the 38 digits that a number has, this leaves 18 for before the point.
const MOST_PLACES: i128 = 20;

pub(super) const ENTRY: KindEntry = KindEntry {
    name: "float",
    usage: "float(0..1, places = 0..6)",
    declare: |arguments| {
        let term = arguments.next("the range")?;
        let range = arguments.decimal_range(term)?;
        let written = range
            .iter()
            .filter_map(|end| if let Op::Constant(value) = &end.form { Some(decimal(value).1) } else { None });
        let [fewest, most] = match arguments.option("places") {
            None => [0, written.fold(6, u8::max).min(MOST_PLACES as u8)],
            Some(term) => {
                let ends = if let Form::Range(low, high) = &term.form { [&**low, &**high] } else { [term, term] };
                let fewest = arguments.constant(ends[0], 0, MOST_PLACES)?;
                [fewest as u8, arguments.constant(ends[1], fewest, MOST_PLACES)? as u8]
            }
        };
        if let [Op::Constant(low), Op::Constant(high)] = [&range[0].form, &range[1].form]
            && rescale(decimal(low), most, Rounding::Up)
                .zip(rescale(decimal(high), most, Rounding::Down))
                .is_some_and(|(low, high)| low > high)
        {
            return Err(arguments.error(&term.span, &format!("no number with {most} decimal places is in this range")));
        }
        Ok(Declared::new(Float { fewest, most }, Vec::new(), range))
    },
};

struct Float {
    fewest: u8,
    most: u8,
}

impl Float {
    /// The range in units of the last of `places`, unless no such number is in it.
    fn range_at(&self, frame: &Frame, places: u8) -> Option<Interval> {
        let end = |end: i128, rounding: Rounding| rescale((end, self.most), places, rounding);
        Some(Interval::new(end(frame.range.low, Rounding::Up)?, end(frame.range.high, Rounding::Down)?))
            .filter(|range| !range.is_empty())
    }

    /// The fewest places, from `wanted` up, at which the range holds a number.
    fn places_from(&self, frame: &Frame, wanted: u8) -> Option<(u8, Interval)> {
        (wanted.clamp(self.fewest, self.most)..=self.most)
            .find_map(|places| Some((places, self.range_at(frame, places)?)))
    }

    fn spell(&self, digits: i128) -> String {
        let mut text = Vec::new();
        self.write(&Value::Decimal(digits, self.most), &mut text);
        let text = String::from_utf8_lossy(&text);
        if self.most > 0 { text.trim_end_matches('0').trim_end_matches('.').into() } else { text.into() }
    }
}

impl Kind for Float {
    fn portable(&self) -> Option<serde_json::Value> {
        Some(serde_json::json!({ "is": "float", "places": [self.fewest, self.most] }))
    }

    fn yields(&self) -> Type {
        Type::Decimal
    }

    fn may_hold(&self, symbol: char) -> bool {
        symbol == '.'
    }

    fn places(&self) -> Option<u8> {
        Some(self.most)
    }

    fn read(&self, frame: &Frame, cursor: &mut Cursor<'_>) -> Result<Value, Misread> {
        let (digits, places) = cursor.number(Notation::Decimal)?;
        let Some(places) = u8::try_from(places).ok().filter(|places| (self.fewest..=self.most).contains(places)) else {
            return Err(cursor
                .reject(format!("this has {places} decimal places, and {}..{} are allowed", self.fewest, self.most)));
        };
        if !self.range_at(frame, places).is_some_and(|range| range.contains(digits)) {
            return Err(cursor.reject(format!(
                "this is outside {}..{}",
                self.spell(frame.range.low),
                self.spell(frame.range.high)
            )));
        }
        Ok(Value::Decimal(digits, places))
    }

    fn write(&self, value: &Value, text: &mut Vec<u8>) {
        let (digits, places) = decimal(value);
        let sign = if digits < 0 { "-" } else { "" };
        let places = usize::from(places);
        text.extend(format!("{sign}{:0width$}", digits.unsigned_abs(), width = places + 1).as_bytes());
        if places > 0 {
            text.insert(text.len() - places, b'.');
        }
    }

    fn shapes(&self) -> &'static [&'static str] {
        numbers::SHAPES
    }

    fn generate(&self, frame: &Frame, style: &mut Style<'_>) -> Option<Value> {
        let mixed = self.fewest + style.dice.below(usize::from(self.most - self.fewest) + 1) as u8;
        let wanted = [self.most, mixed, mixed, self.fewest][(style.habit >> 48) as usize % 4];
        let (places, range) = self.places_from(frame, wanted)?;
        Some(Value::Decimal(numbers::one(range, style), places))
    }

    fn enumerate(&self, frame: &Frame, picker: &mut Picker) -> Option<Value> {
        let (fewest, _) = self.places_from(frame, self.fewest)?;
        let places = fewest + picker.first_of(u128::from(self.most - fewest) + 1) as u8;
        Some(Value::Decimal(picker.within(self.range_at(frame, places)?), places))
    }

    fn fit(&self, frame: &Frame, old: &Value) -> Option<Value> {
        let (places, range) = self.places_from(frame, decimal(old).1)?;
        Some(Value::Decimal(range.hold(rescale(decimal(old), places, Rounding::Down).unwrap_or(old.number(0))), places))
    }

    fn simpler(&self, value: &Value) -> Vec<Value> {
        let rounded = |(places, rounding): (u8, Rounding)| {
            Some(Value::Decimal(rescale(decimal(value), places, rounding)?, places))
        };
        (self.fewest..decimal(value).1)
            .flat_map(|places| [(places, Rounding::Down), (places, Rounding::Up)])
            .filter_map(rounded)
            .collect()
    }
}
