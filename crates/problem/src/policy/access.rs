//! How often students may hand in, and when they see what was held back.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;

use super::dates::{Later, Length, split_period};

/// The `max_attempts` key.
#[derive(Clone, Debug)]
pub struct AttemptCap {
    pub most: usize,
    /// With its name. The cap holds for any stretch of this length, or else for ever.
    period: Option<(Length, String)>,
}

impl FromStr for AttemptCap {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let read = || {
            let (number, period) = split_period(&lower)?;
            let number = number.trim().trim_end_matches("attempts").trim_end_matches("attempt");
            Some(Self { most: number.trim().parse().ok().filter(|most| *most > 0)?, period })
        };
        read().ok_or_else(|| format!("`{text}` is no cap on attempts. Write a number from 1, or \"5 per day\""))
    }
}

impl fmt::Display for AttemptCap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.period {
            Some((_, name)) => write!(f, "{} per {name}", self.most),
            None => write!(f, "{}", self.most),
        }
    }
}

impl AttemptCap {
    pub fn has_period(&self) -> bool {
        self.period.is_some()
    }

    /// When an attempt of this time stops counting against the cap. `None` if it never does.
    pub fn end_of(&self, time: Timestamp) -> Option<Timestamp> {
        time.checked_add(self.period.as_ref()?.0.usual()).ok()
    }

    /// Whether an attempt of one time counts against the cap at another.
    pub fn weighs(&self, time: Timestamp, now: Timestamp) -> bool {
        self.end_of(time).is_none_or(|end| end > now)
    }
}

/// The `reveal` key.
#[derive(Clone, Debug)]
pub(crate) enum WrittenReveal {
    Never,
    Later(Later),
}

impl FromStr for WrittenReveal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "never" => Ok(Self::Never),
            "deadline" => Ok(Self::Later(Later::By(Length::default()))),
            _ => text.parse().map(Self::Later).map_err(|why| format!("{why}, or \"deadline\" or \"never\"")),
        }
    }
}

/// When students are shown the hidden tests, their marks and the comments, unless an extension puts that off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reveal {
    At(Timestamp),
    Never,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_is_read_or_refused() {
        let read = |text: &str| text.parse::<AttemptCap>().map(|cap| cap.to_string());
        for (text, wanted) in [("3", "3"), ("5 Per Day", "5 per day"), ("2 attempts/30 minutes", "2 per 30 minutes")] {
            assert_eq!(read(text).as_deref(), Ok(wanted));
        }
        assert!(["0", "-1", "2.5", "five", "5 per month", "5 per 0 days"].map(read).iter().all(Result::is_err));
    }
}
