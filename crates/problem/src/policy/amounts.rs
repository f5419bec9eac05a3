//! Points and percentages, as a penalty or an adjustment gives them.

use std::fmt;
use std::str::FromStr;

use super::dates::{Length, split_period};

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
        let number =
            Some(number.trim()).filter(|digits| digits.split_once(',').is_none_or(|(_, after)| after.len() != 3));
        match (number.and_then(|digits| digits.replace(',', ".").parse().ok()), unit.trim()) {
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

    /// A bare 0.1 could be points or a tenth.
    fn deducted_with_unit(text: &str) -> Option<Self> {
        let has_unit = text.contains(|c: char| c.is_alphabetic() || c == '%');
        if has_unit { Self::deducted(text).ok() } else { None }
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
    pub(crate) amount: Amount,
    /// It is taken for each of these that has begun, or else once.
    pub(crate) period: Option<(Length, String)>,
}

impl FromStr for Penalty {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let read = || {
            let (amount, period) = split_period(&lower)?;
            Some(Self { amount: Amount::deducted_with_unit(amount)?, period })
        };
        read().ok_or_else(|| {
            format!("`{text}` is not a penalty. Write it as \"10% per day\", \"2 points per hour\" or \"50%\". `late_cap` and `cutoff` limit it")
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
