//! A deadline, and what it costs to miss it.

use std::fmt;
use std::str::FromStr;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::dates::{Later, length, spoken};

/// Points, or a part of a problem's full points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Points(f64),
    Percent(f64),
}

impl FromStr for Amount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.replace('\u{2212}', "-").to_lowercase();
        let (number, unit) = lower.split_at(lower.find(|c: char| c.is_alphabetic() || c == '%').unwrap_or(lower.len()));
        // After a comma, three digits may be thousands.
        let number = Some(number.trim()).filter(|own| own.split_once(',').is_none_or(|(_, after)| after.len() != 3));
        match (number.and_then(|own| own.replace(',', ".").parse().ok()), unit.trim()) {
            (Some(number @ -100.0..=100.0), "%" | "percent") => Ok(Self::Percent(number)),
            (Some(number @ -1e9..=1e9), "" | "point" | "points" | "pt" | "pts") => Ok(Self::Points(number)),
            _ => Err(format!("`{text}` is neither points nor a percentage. Write it as 10% or 2 points")),
        }
    }
}

impl Amount {
    pub fn of(self, full: f64) -> f64 {
        match self {
            Self::Points(points) => points,
            Self::Percent(percent) => percent * full / 100.0,
        }
    }

    /// What is taken off, whether or not it was written with a minus.
    pub(crate) fn deducted(text: &str) -> Result<Self, String> {
        text.trim().trim_start_matches('-').parse()
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Points(points) => write!(f, "{points} point{}", if points.abs() == 1.0 { "" } else { "s" }),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

/// The `late` key.
#[derive(Clone, Debug)]
pub struct Penalty {
    amount: Amount,
    /// It is taken for each of these that has begun, or else once.
    pub(crate) period: Option<(SignedDuration, String)>,
}

impl FromStr for Penalty {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let read = || {
            let Some((amount, period)) =
                [" per ", "/", " a ", " an ", " each "].iter().find_map(|joint| lower.split_once(joint))
            else {
                // A bare 0.1 could be points or a tenth.
                let has_unit = lower.contains(|c: char| c.is_alphabetic() || c == '%');
                return Some(Self { amount: Amount::deducted(&lower).ok().filter(|_| has_unit)?, period: None });
            };
            let each =
                length(period).or_else(|| length(&format!("1 {}", period.trim()))).filter(|own| own.as_secs() > 0)?;
            let has_unit = amount.contains(|c: char| c.is_alphabetic() || c == '%');
            Some(Self {
                amount: Amount::deducted(amount).ok().filter(|_| has_unit)?,
                period: Some((each, period.trim().into())),
            })
        };
        read().ok_or_else(|| {
            format!("`{text}` is not a penalty. Write it as \"10% per day\", \"2 points per hour\" or \"50%\". `late_cap` and `cutoff` limit it")
        })
    }
}

/// When work was handed in, as far as is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arrival {
    pub time: Option<Timestamp>,
    /// Whether the platform calls it late.
    pub is_marked_late: bool,
    /// The teacher's word on that, which outweighs the rest.
    pub ruling: Option<bool>,
    /// The student's own deadline.
    pub extension: Option<Timestamp>,
}

#[derive(Clone, Debug, Default)]
pub struct LatePolicy {
    /// With the zone in which times without one are read, and all times are shown.
    pub deadline: Option<(Timestamp, TimeZone)>,
    pub(crate) grace: SignedDuration,
    pub(crate) penalty: Option<Penalty>,
    pub(crate) cap: Option<Amount>,
    pub(crate) cutoff: Option<Later>,
}

impl LatePolicy {
    /// When a [`Later`] is, from a deadline.
    pub fn after(&self, later: &Later) -> Option<Result<Timestamp, String>> {
        let (deadline, zone) = self.deadline.as_ref()?;
        Some(match later {
            Later::By(length) => deadline.checked_add(*length).map_err(|error| error.to_string()),
            Later::At(time) => time.instant(zone),
        })
    }

    /// A time in the deadline's zone.
    pub fn show(&self, time: Timestamp) -> String {
        time.display_with_offset(self.deadline.as_ref().map_or(jiff::tz::Offset::UTC, |(_, zone)| zone.to_offset(time)))
            .to_string()
    }

    /// How long after the student's deadline it came, and that deadline.
    fn delay(&self, arrival: &Arrival) -> Option<(SignedDuration, Timestamp)> {
        let due = arrival.extension.or(self.deadline.as_ref().map(|(due, _)| *due))?;
        Some((arrival.time?.duration_since(due), due))
    }

    pub fn is_late(&self, arrival: &Arrival) -> bool {
        // The platform's mark says nothing about a later deadline.
        let marked = arrival.is_marked_late && arrival.extension.is_none();
        arrival.ruling.unwrap_or_else(|| self.delay(arrival).map_or(marked, |(delay, _)| delay > self.grace))
    }

    /// What late work loses of a problem's `full` points, and why. The points are `None` if they depend on a time that is
    /// not known. `None` altogether where nothing is taken.
    pub fn cost(&self, arrival: &Arrival, full: f64) -> Option<(Option<f64>, String)> {
        if !self.is_late(arrival) || self.penalty.is_none() && self.cutoff.is_none() {
            return None;
        }
        let known = self.delay(arrival).filter(|(delay, _)| delay.is_positive());
        let is_graced = !self.grace.is_zero() && arrival.ruling.is_none();
        let needs_time =
            is_graced || self.cutoff.is_some() || self.penalty.as_ref().is_some_and(|own| own.period.is_some());
        if known.is_none() && needs_time {
            return Some((None, "it is marked late, but nothing says how late".into()));
        }
        let mut words = known.map_or("late".into(), |(delay, _)| format!("{} late", spoken(delay)));
        let is_past = |(delay, due): (SignedDuration, Timestamp)| match self.cutoff.as_ref()? {
            // It moves with an extension.
            Later::By(length) => Some(delay > *length),
            at => Some(delay > self.after(at)?.ok()?.duration_since(due)),
        };
        if known.and_then(is_past) == Some(true) {
            return Some((Some(f64::INFINITY), words + ", which is after the cut-off"));
        }
        let Penalty { amount, period } = self.penalty.as_ref()?;
        let begun = known
            .zip(period.as_ref())
            .map_or(1.0, |((delay, _), (each, _))| (delay.as_secs_f64() / each.as_secs_f64()).ceil());
        words +=
            &period.as_ref().map_or(format!(", which costs {amount}"), |(_, name)| format!(", at {amount} per {name}"));
        let cost = begun * amount.of(full);
        Some(match self.cap.filter(|cap| cap.of(full) < cost) {
            Some(cap) => (Some(cap.of(full)), format!("{words} and at most {cap}")),
            None => (Some(cost), words),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn penalties_are_read_or_refused() {
        for text in ["10% per day", "-10 %/Day", "2 points an hour", "0,5 pt per 30 minutes", "50%"] {
            assert!(text.parse::<Penalty>().is_ok(), "{text}");
        }
        for text in [
            "0.1",
            "10 per day",
            "ten percent",
            "10% per month",
            "10% per day, at most 30%",
            "150%",
            "1,000 points",
            "5% per 0 days",
        ] {
            assert!(text.parse::<Penalty>().is_err(), "{text}");
        }
    }
}
