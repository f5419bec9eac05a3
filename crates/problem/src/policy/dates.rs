//! Dates and lengths of time, as teachers and platforms write them. Whatever could mean two things is refused.

use std::str::FromStr;
use std::sync::LazyLock;

use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};
use regex::Regex;

const EXAMPLE: &str = "2026-03-06 23:59";
const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday at";

/// A date, a time of day, and then any zone.
static PARTS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix)^(?<date>.*?)(?:[\s,]+|(?-i:T))(?<before>오전|오후)?\s*(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})
        (?::(?<second>[0-9]{2})(?:[.,][0-9]+)?)?\s*(?:(?<after>[ap])\.?m\b\.?)?\s*(?<zone>.*)$";
    Regex::new(pattern).expect("a pattern in the source")
});

/// A time as it was written, which may lack its zone.
#[derive(Clone, Debug)]
pub struct WrittenTime {
    text: String,
    clock: DateTime,
    pub(crate) has_seconds: bool,
    pub(crate) zone: Option<TimeZone>,
    /// Such as `EST`. It is several places', so it counts only if it is what the course's zone is called then.
    abbreviation: Option<String>,
}

/// `Asia/Seoul`, `UTC` or `+09:00`. A name such as `CST` is several places', and `EST` is wrong in summer.
pub(crate) fn zone(text: &str) -> Result<TimeZone, String> {
    let bare = text.trim_matches(['[', ']', '(', ')', ' ']);
    let offset = ["UTC", "GMT", "Z"].iter().find_map(|name| bare.strip_prefix(name)).unwrap_or(bare);
    let fixed = || {
        let sign = if offset.starts_with('-') { -1 } else { 1 };
        let digits = offset.strip_prefix(['+', '-'])?;
        let (hours, minutes) = digits
            .split_once(':')
            .or_else(|| digits.split_at_checked(2).filter(|_| digits.len() == 4))
            .unwrap_or((digits, "0"));
        let [hours, minutes] = [hours, minutes].map(|part| part.parse::<u8>().ok().map(i32::from));
        Some(Offset::from_seconds(sign * (hours? * 3600 + minutes? * 60)).ok()?.to_time_zone())
    };
    let named = || TimeZone::get(bare).ok().filter(|_| bare.contains('/'));
    (offset.is_empty() && !bare.is_empty()).then_some(TimeZone::UTC).or_else(fixed).or_else(named).ok_or_else(|| {
        format!(
            "`{bare}` is not one time zone. Name your own by its city or its offset, as in America/New_York or +09:00"
        )
    })
}

/// Which part of a date stands first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Year,
    Day,
    Month,
}

/// A date as it was written: each day of the calendar that it could mean, with the order that gives it.
struct Readings {
    days: Vec<(Order, Date)>,
    has_short_year: bool,
    /// Whether its order is that of the machine which wrote it, and so that of the dates around it.
    follows_locale: bool,
}

impl Readings {
    /// `None` for what is no date at all.
    fn of(text: &str) -> Option<Self> {
        let lower = text.to_lowercase();
        let place = |list: &str, word: &str| {
            list.split(' ').position(|name| name == word || word.len() >= 3 && name.starts_with(word))
        };
        let mut numbers: Vec<&str> = Vec::new();
        let mut named_month = None;
        for word in lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
            match ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word) {
                digits if digits.parse::<i16>().is_ok() => numbers.push(digits),
                _ if place(WEEKDAYS, word).is_some() => {}
                _ => named_month = Some((place(MONTHS, word)? + 1).to_string()),
            }
        }
        let has_short_year = numbers.iter().all(|digits| digits.len() < 4);
        let layouts = match (&numbers[..], named_month.as_deref()) {
            (&[a, b], Some(month)) => vec![(Order::Day, [b, month, a]), (Order::Year, [a, month, b])],
            (&[a, b, c], None) if a.len() == 4 => vec![(Order::Year, [a, b, c])],
            (&[a, b, c], None) => vec![(Order::Day, [c, b, a]), (Order::Month, [c, a, b]), (Order::Year, [a, b, c])],
            _ => return None,
        };
        let day = |(order, [year, month, day]): (Order, [&str; 3])| {
            let century = if has_short_year { 2000 } else { 0 };
            let year = year.parse::<i16>().ok().filter(|_| year.len() == if has_short_year { 2 } else { 4 })?;
            Some((order, Date::new(century + year, month.parse().ok()?, day.parse().ok()?).ok()?))
        };
        let mut days: Vec<(Order, Date)> = layouts.into_iter().filter_map(day).collect();
        // Nobody writes the month first between dots.
        if text.contains('.') && days.iter().any(|(order, _)| *order == Order::Day) {
            days.retain(|(order, _)| *order != Order::Month);
        }
        let follows_locale = named_month.is_none() && numbers[0].len() < 4;
        Some(Self { days, has_short_year, follows_locale })
    }

    /// The day, if all of these orders that fit agree on it.
    fn only_day(&self, orders: &[Order]) -> Option<Date> {
        let mut days = self.days.iter().filter(|(order, _)| orders.contains(order)).map(|(_, day)| *day);
        let first = days.next()?;
        days.all(|day| day == first).then_some(first)
    }
}

const ANY_ORDER: [Order; 3] = [Order::Year, Order::Day, Order::Month];

/// Spells out the dates of a table that only the others settle: beside `2/14/2026`, `2/6/2026` is in February.
pub fn settle_date_order(cells: &mut [&mut String]) {
    let read = |cell: &str| {
        let date = PARTS.captures(cell)?.name("date")?;
        let readings = Readings::of(date.as_str()).filter(|readings| readings.follows_locale)?;
        Some((date.range(), readings))
    };
    let dates: Vec<_> = cells.iter().map(|cell| read(cell)).collect();
    let fits_all = |order: &Order| {
        dates.iter().flatten().all(|(_, readings)| readings.days.iter().any(|(fitting, _)| fitting == order))
    };
    let orders: Vec<Order> = ANY_ORDER.into_iter().filter(fits_all).collect();
    for (cell, date) in cells.iter_mut().zip(dates) {
        if let Some((range, readings)) = date
            && readings.only_day(&ANY_ORDER).is_none()
            && let Some(day) = readings.only_day(&orders)
        {
            cell.replace_range(range, &day.to_string());
        }
    }
}

impl FromStr for WrittenTime {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refuse = |why: &str| format!("`{text}` {why}. Write it as {EXAMPLE}");
        let unreadable = || refuse("is not a date with its year and a time of day");
        let parts = PARTS.captures(text.trim()).ok_or_else(unreadable)?;
        let readings = Readings::of(&parts["date"]).ok_or_else(unreadable)?;
        let day = readings.only_day(&ANY_ORDER).ok_or_else(|| match readings {
            _ if readings.days.is_empty() => refuse("is not in the calendar"),
            Readings { has_short_year: true, .. } => {
                refuse("is ambiguous: with a two-digit year, its day, month and year cannot be told apart")
            }
            _ => refuse("is ambiguous: either the day or the month could come first"),
        })?;
        let [hour, minute, second] = ["hour", "minute", "second"]
            .map(|name| parts.name(name).and_then(|digits| digits.as_str().parse().ok()).unwrap_or(0_i8));
        let hour = match parts.name("before").or(parts.name("after")).map(|half| half.as_str()) {
            Some("p" | "P" | "오후") if hour < 12 => hour + 12,
            Some("a" | "A" | "오전") if hour == 12 => 0,
            _ => hour,
        };
        let time = jiff::civil::Time::new(hour, minute, second, 0).map_err(|_| refuse("is not in the calendar"))?;
        // In `+09:00[Asia/Seoul]`, the name says more.
        let named = parts["zone"].rsplit('[').next().filter(|name| !name.is_empty());
        let (zone, abbreviation) = match named.map(|name| (name, zone(name))) {
            Some((name, Err(_))) if name.bytes().all(|letter| letter.is_ascii_uppercase()) => (None, Some(name.into())),
            other => (other.map(|(_, zone)| zone).transpose()?, None),
        };
        let has_seconds = parts.name("second").is_some();
        Ok(Self { text: text.into(), clock: day.to_datetime(time), has_seconds, zone, abbreviation })
    }
}

impl WrittenTime {
    /// In its own zone, or else in the usual one.
    pub fn instant(&self, usual: &TimeZone) -> Result<Timestamp, String> {
        let ambiguous = self.zone.as_ref().unwrap_or(usual).to_ambiguous_timestamp(self.clock);
        if let Some(name) = &self.abbreviation {
            let is_so_called = |time: &Timestamp| usual.to_offset_info(*time).abbreviation() == name;
            let mut candidates = [ambiguous.earlier(), ambiguous.later()].into_iter().flatten();
            return candidates.find(is_so_called).ok_or_else(|| {
                format!("`{name}` is not one time zone, and is not the course's on that day. Write its offset, as in {EXAMPLE} -05:00")
            });
        }
        ambiguous.unambiguous().map_err(|_| {
            format!(
                "`{}` is ambiguous: the clocks change then. Add its offset from UTC, as in {EXAMPLE} -05:00",
                self.text
            )
        })
    }
}

/// `15m`, `2 days` or `1 week`. A day is one of the calendar, and so has 23 or 25 hours when the clocks change.
#[derive(Clone, Copy, Debug, Default)]
pub struct Length(pub(crate) Span);

impl Length {
    pub(crate) fn read(text: &str) -> Option<Self> {
        if text.contains(':') {
            return None;
        }
        let span: Span = text.trim().trim_start_matches('+').to_lowercase().parse().ok()?;
        let usual = span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
        (usual.as_hours() <= 24 * 3660 && !usual.is_negative()).then_some(Self(span))
    }

    /// While the clocks do not change.
    pub(crate) fn usual(self) -> SignedDuration {
        self.0.to_duration(SpanRelativeTo::days_are_24_hours()).unwrap_or_default()
    }
}

impl FromStr for Length {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let length = if text == "0" { Some(Self::default()) } else { Self::read(text) };
        length.ok_or_else(|| format!("`{text}` is not a length of time. Write it as \"15 minutes\" or \"1h\""))
    }
}

/// The two parts of `10% per day`, with the period's name. `None` if there is a period, and it is no length of time.
pub(super) fn split_period(text: &str) -> Option<(&str, Option<(Length, String)>)> {
    let Some((start, period)) = [" per ", "/", " a ", " an ", " each "].iter().find_map(|joint| text.split_once(joint))
    else {
        return Some((text, None));
    };
    let each = Length::read(period).or_else(|| Length::read(&format!("1 {}", period.trim())));
    Some((start, Some((each.filter(|each| each.usual().as_secs() > 0)?, period.trim().into()))))
}

/// A time after the deadline: how long after, or when.
#[derive(Clone, Debug)]
pub enum Later {
    By(Length),
    At(WrittenTime),
}

impl FromStr for Later {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Length::read(text) {
            Some(length) => Ok(Self::By(length)),
            None => text.parse().map(Self::At).map_err(|why| format!("{why}, or give a length such as 2 days")),
        }
    }
}

/// "1 day 3 h", "5 min" or "20 s": its two largest units.
pub(crate) fn spoken(length: SignedDuration) -> String {
    let seconds = length.as_secs();
    let days = seconds / 86_400;
    let units = [
        (days, if days == 1 { "day" } else { "days" }),
        (seconds / 3600 % 24, "h"),
        (seconds / 60 % 60, "min"),
        (seconds % 60, "s"),
    ];
    let parts: Vec<String> = units
        .iter()
        .filter(|(number, _)| *number > 0)
        .take(2)
        .map(|(number, unit)| format!("{number} {unit}"))
        .collect();
    parts.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        Ok(text.parse::<WrittenTime>()?.instant(&zone("America/New_York")?)?.to_string())
    }

    #[test]
    fn one_time_has_many_spellings() {
        for text in [
            "2026-03-16 23:59",
            "2026-03-17T03:59:00Z",
            "2026-03-17 03:59:00.861687000 Z",
            "2026-03-17 03:59:00 UTC",
            "2026-03-16 20:59:00 -0700",
            "2026-03-17T12:59:00+09:00[Asia/Seoul]",
            "2026/3/17 12:59 Asia/Seoul",
            "2026. 3. 16. 오후 11:59",
            "Monday, 16 March 2026, 11:59\u{202f}PM",
            "Mar 16th, 2026 at 11:59pm",
            "16.03.2026 23:59",
            "3/16/2026 11:59:00 p.m.",
            "3/16/26 23:59",
            "2026-03-16 23:59 EDT",
        ] {
            assert_eq!(read(text).as_deref(), Ok("2026-03-17T03:59:00Z"), "{text}");
        }
        assert_eq!(read("2026-08-01 12:05 AM America/Lima").as_deref(), Ok("2026-08-01T05:05:00Z"));
        assert_eq!(read("1 August 2026 12:05 America/Lima").as_deref(), Ok("2026-08-01T17:05:00Z"));
    }

    #[test]
    fn what_could_mean_two_things_is_refused() {
        for (text, words) in [
            ("03/04/2026 23:59", "either the day or the month"),
            ("3/4/26 23:59", "two-digit year"),
            ("March 16 23:59", "with its year"),
            ("2026-03-16", "a time of day"),
            ("2026-02-30 10:00", "not in the calendar"),
            ("2026-11-01 01:30", "the clocks change"),
            ("2026-03-08 02:30", "the clocks change"),
            ("2026-07-01 10:00 EST", "not one time zone"),
        ] {
            assert!(read(text).unwrap_err().contains(words), "{text}: {:?}", read(text));
        }
    }

    #[test]
    fn dots_the_zones_own_name_and_the_other_rows_settle_what_would_be_ambiguous() {
        assert_eq!(read("06.02.2026 20:00").as_deref(), Ok("2026-02-07T01:00:00Z"));
        assert_eq!(read("2026-11-01 01:30 EST").as_deref(), Ok("2026-11-01T06:30:00Z"));
        let settled = |cells: [&str; 3]| {
            let mut cells = cells.map(String::from);
            settle_date_order(&mut cells.each_mut());
            cells[0].clone()
        };
        assert_eq!(settled(["2/6/2026 20:00", "2/14/2026 9:00", "3 days"]), "2026-02-06 20:00");
        assert_eq!(settled(["2/6/26 8:00 PM", "", "14/2/2026 9:00"]), "2026-06-02 8:00 PM");
        for others in [["3/4/2026 9:00", "2026-02-14 9:00"], ["2/14/2026 9:00", "14/2/2026 9:00"]] {
            assert_eq!(settled(["2/6/2026 20:00", others[0], others[1]]), "2/6/2026 20:00");
        }
    }

    #[test]
    fn lengths_are_read_and_spoken() {
        let lengths = ["15m", "+2 Days", "36h", "1 week", "2", "-1h", "1 month", "23:59"]
            .map(|text| Length::read(text).map(|length| spoken(length.usual())).unwrap_or_default());
        assert_eq!(lengths, ["15 min", "2 days", "1 day 12 h", "7 days", "", "", "", ""]);
    }
}
