//! `date("2000-01-01".."2030-12-31", format = "%d.%m.%Y")`. Its value is the number of days since 1970 began.

use jiff::civil::Date;

use crate::compile::declaration::{Declared, KindEntry};
use crate::cursor::{Cursor, Misread};
use crate::expr::{Expr, Type};
use crate::functions::Function;
use crate::kind::{Frame, Kind};
use crate::picker::Picker;
use crate::shapes::{Style, numbers};
use crate::syntax::{Form, Term};
use crate::value::Value;

const EPOCH: Date = Date::constant(1970, 1, 1);
/// The years 1 to 9999.
const DAYS: [i128; 2] = [-719_162, 2_932_896];

pub(super) const ENTRY: KindEntry = KindEntry {
    name: "date",
    usage: "date(\"2000-01-01\"..\"2030-12-31\", format = \"%d.%m.%Y\")",
    declare: |arguments| {
        let kind = Dates { format: arguments.text_option("format")?.unwrap_or_else(|| "%Y-%m-%d".into()) };
        let is_plain = kind.format.split(' ').all(|word| !word.is_empty()) && !kind.format.contains(char::is_control);
        let has_known_fields = kind
            .format
            .split('%')
            .skip(1)
            .all(|rest| rest.strip_prefix('-').unwrap_or(rest).starts_with(['Y', 'm', 'd', 'b', 'B']));
        // Days of different centuries, months and lengths, which a format that leaves something out cannot all give back.
        let reads_back =
            || [-20_000, 0, 375, 11_262].into_iter().all(|day| kind.day_of(&kind.text_of(day)) == Some(day));
        if !is_plain || !has_known_fields || !reads_back() {
            let problem = "the format must tell dates apart, with %Y, %m, %d, %b or %B, and %-d for no leading zero";
            return Err(arguments.error(&arguments.span, problem));
        }
        let term = arguments.next("the range")?;
        let Form::Range(first, last) = &term.form else { return Err(arguments.error(&term.span, "expected a range")) };
        let mut end = |term: &Term, function: Function, most: i128| {
            let day = match &term.form {
                Form::Text(text) => text
                    .parse()
                    .map(|date| Expr::int(days(date), &term.span))
                    .map_err(|_| arguments.error(&term.span, "expected a date, year first")),
                _ => arguments.whole(term),
            };
            day.map(|day| Expr::call(function, vec![day, Expr::int(most, &term.span)], &term.span))
        };
        Ok(Declared::new(kind, Vec::new(), [end(first, Function::Max, DAYS[0])?, end(last, Function::Min, DAYS[1])?]))
    },
};

fn days(date: Date) -> i128 {
    (date.duration_since(EPOCH).as_hours() / 24).into()
}

struct Dates {
    format: String,
}

impl Dates {
    fn text_of(&self, day: i128) -> String {
        let date = EPOCH.saturating_add(jiff::SignedDuration::from_hours(24 * day.clamp(DAYS[0], DAYS[1]) as i64));
        jiff::fmt::strtime::format(&self.format, date).unwrap_or_default()
    }

    fn day_of(&self, text: &str) -> Option<i128> {
        Date::strptime(&self.format, text).ok().map(days).filter(|day| self.text_of(*day) == text)
    }
}

impl Kind for Dates {
    fn portable(&self) -> Option<serde_json::Value> {
        Some(serde_json::json!({ "is": "date", "format": self.format }))
    }

    fn yields(&self) -> Type {
        Type::Int
    }

    fn may_hold(&self, symbol: char) -> bool {
        symbol != ' ' && self.format.contains(symbol)
    }

    fn read(&self, frame: &Frame, cursor: &mut Cursor<'_>) -> Result<Value, Misread> {
        cursor.start_item("a date")?;
        let ahead = cursor.rest()[..cursor.rest().len().min(self.format.len() + 16)]
            .utf8_chunks()
            .next()
            .map_or("", |chunk| chunk.valid());
        let mut lengths = (1..=self.format.len() + 16).rev();
        let found = lengths.find_map(|length| Some((length, self.day_of(ahead.get(..length)?)?)));
        let (length, day) =
            found.ok_or_else(|| cursor.expected(&format!("a date such as {}", self.text_of(frame.range.low))))?;
        cursor.at += length;
        if frame.range.contains(day) && cursor.at_item_end() {
            return Ok(Value::Int(day));
        }
        let first = self.text_of(frame.range.low);
        let last = self.text_of(frame.range.high);
        Err(cursor.reject(format!("expected a date from {first} to {last}")))
    }

    fn write(&self, value: &Value, text: &mut Vec<u8>) {
        text.extend(self.text_of(value.number(0)).as_bytes());
    }

    fn shapes(&self) -> &'static [&'static str] {
        numbers::SHAPES
    }

    fn generate(&self, frame: &Frame, style: &mut Style<'_>) -> Option<Value> {
        let day = numbers::one(frame.range, style);
        // Mistakes with dates are at the ends of months, and February's most of all.
        let date = EPOCH.saturating_add(jiff::SignedDuration::from_hours(24 * day as i64));
        let edge = match style.dice.below(8) {
            0 => days(date.last_of_month()),
            1 => days(date.first_of_year()) + 58 + style.dice.below(3) as i128,
            2 => days(date.last_of_year()) + style.dice.below(2) as i128,
            _ => day,
        };
        Some(Value::Int(frame.range.hold(edge)))
    }

    fn enumerate(&self, frame: &Frame, picker: &mut Picker) -> Option<Value> {
        Some(Value::Int(picker.within(frame.range)))
    }

    fn fit(&self, frame: &Frame, old: &Value) -> Option<Value> {
        Some(Value::Int(frame.range.hold(old.number(0))))
    }
}
