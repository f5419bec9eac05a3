//! Dates and lengths of time, as teachers and platforms write them. Whatever could mean two things is refused.

use std::str::FromStr;
use std::sync::LazyLock;

use jiff::civil::DateTime;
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
    pub(crate) zone: Option<TimeZone>,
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

/// The year, the month and the day.
fn date(text: &str) -> Option<Result<[i16; 3], ()>> {
    let (lower, mut numbers, mut month) = (text.to_lowercase(), Vec::<&str>::new(), None);
    let place = |list: &str, word: &str| {
        list.split(' ').position(|name| name == word || word.len() >= 3 && name.starts_with(word))
    };
    for word in lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        match ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word) {
            digits if digits.parse::<i16>().is_ok() => numbers.push(digits),
            _ if place(WEEKDAYS, word).is_some() => {}
            _ => month = Some(place(MONTHS, word)? as i16 + 1),
        }
    }
    let year = numbers.iter().position(|digits| digits.len() == 4)?;
    let values: Vec<i16> = numbers.iter().filter_map(|digits| digits.parse().ok()).collect();
    Some(Ok(match (&values[..], year, month) {
        (&[day, year], 1, Some(month)) | (&[year, day], 0, Some(month)) | (&[year, month, day], 0, None) => {
            [year, month, day]
        }
        (&[a, b, year], 2, None) if a == b || a.max(b) > 12 => [year, a.min(b), a.max(b)],
        ([_, _, _], 2, None) => return Some(Err(())),
        _ => return None,
    }))
}

impl FromStr for WrittenTime {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refuse = |why: &str| format!("`{text}` {why}. Write it as {EXAMPLE}");
        let unreadable = || refuse("is not a date with its year and a time of day");
        let parts = PARTS.captures(text.trim()).ok_or_else(unreadable)?;
        let [year, month, day] = date(&parts["date"])
            .ok_or_else(unreadable)?
            .map_err(|()| refuse("is ambiguous: either the day or the month could come first"))?;
        let [hour, minute, second] = ["hour", "minute", "second"]
            .map(|name| parts.name(name).and_then(|own| own.as_str().parse().ok()).unwrap_or(0_i8));
        let hour = match parts.name("before").or(parts.name("after")).map(|half| half.as_str()) {
            Some("p" | "P" | "오후") if hour < 12 => hour + 12,
            Some("a" | "A" | "오전") if hour == 12 => 0,
            _ => hour,
        };
        let clock = i8::try_from(month)
            .ok()
            .zip(i8::try_from(day).ok())
            .and_then(|(month, day)| DateTime::new(year, month, day, hour, minute, second, 0).ok())
            .ok_or_else(|| refuse("is not in the calendar"))?;
        // In `+09:00[Asia/Seoul]`, the name says more.
        let named = parts["zone"].rsplit('[').next().filter(|name| !name.is_empty());
        Ok(Self { text: text.into(), clock, zone: named.map(zone).transpose()? })
    }
}

impl WrittenTime {
    /// In its own zone, or else in the usual one.
    pub fn instant(&self, usual: &TimeZone) -> Result<Timestamp, String> {
        self.zone.as_ref().unwrap_or(usual).to_ambiguous_timestamp(self.clock).unambiguous().map_err(|_| {
            format!(
                "`{}` is ambiguous: the clocks change then. Add its offset from UTC, as in {EXAMPLE} -05:00",
                self.text
            )
        })
    }
}

/// `15m`, `2 days` or `1 week`. A day is 24 hours.
pub(crate) fn length(text: &str) -> Option<SignedDuration> {
    let span: Span = text.trim().trim_start_matches('+').to_lowercase().parse().ok().filter(|_| !text.contains(':'))?;
    span.to_duration(SpanRelativeTo::days_are_24_hours())
        .ok()
        .filter(|own| (0..=24 * 3660).contains(&own.as_hours()) && !own.is_negative())
}

/// A time after the deadline: how long after, or when.
#[derive(Clone, Debug)]
pub enum Later {
    By(SignedDuration),
    At(WrittenTime),
}

impl FromStr for Later {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        length(text).map_or_else(
            || text.parse().map(Self::At).map_err(|why| format!("{why}, or give a length such as 2 days")),
            |length| Ok(Self::By(length)),
        )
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
            ("3/16/26 23:59", "with its year"),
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
    fn lengths_are_read_and_spoken() {
        let lengths = ["15m", "+2 Days", "36h", "1 week", "2", "-1h", "1 month", "23:59"]
            .map(|text| length(text).map(spoken).unwrap_or_default());
        assert_eq!(lengths, ["15 min", "2 days", "1 day 12 h", "7 days", "", "", "", ""]);
    }
}
