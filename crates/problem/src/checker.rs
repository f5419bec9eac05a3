//! The ways of comparing an output with its answer.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Checker {
    #[default]
    Tokens,
    Exact,
    Lines,
    UnorderedLines,
    IgnoreCase,
    /// A number passes if it is within either tolerance.
    Floats {
        absolute: f64,
        relative: f64,
    },
}

const PLAIN: [(&str, Checker); 5] = [
    ("tokens", Checker::Tokens),
    ("exact", Checker::Exact),
    ("lines", Checker::Lines),
    ("unordered-lines", Checker::UnorderedLines),
    ("ignore-case", Checker::IgnoreCase),
];

impl FromStr for Checker {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_lowercase().replace('_', "-");
        let (name, tolerances) = lower.split_once(':').unwrap_or((&lower, "1e-6"));
        if name != "float" && name != "floats" {
            let found = PLAIN.into_iter().find(|(known, _)| *known == lower).map(|(_, checker)| checker);
            let advice = || judge_files::did_you_mean(name, PLAIN.map(|(known, _)| known).into_iter().chain(["float"]));
            return found.ok_or_else(|| format!("unknown checker `{text}`. {}", advice()));
        }
        let (mut absolute, mut relative) = (0.0, 0.0);
        for part in tolerances.split(',') {
            let (which, number) = part.split_once('=').unwrap_or(("", part));
            match (which.trim(), number.trim().parse::<f64>()) {
                ("", Ok(both @ 0.0..=f64::MAX)) => (absolute, relative) = (both, both),
                ("abs", Ok(number @ 0.0..=f64::MAX)) => absolute = number,
                ("rel", Ok(number @ 0.0..=f64::MAX)) => relative = number,
                _ => return Err(format!("`{part}` is not a tolerance. Write float:1e-6 or float:abs=1e-6,rel=1e-9")),
            }
        }
        Ok(Self::Floats { absolute, relative })
    }
}

impl fmt::Display for Checker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Floats { absolute, relative } if absolute == relative => write!(f, "float:{absolute:e}"),
            Self::Floats { absolute, relative } => write!(f, "float:abs={absolute:e},rel={relative:e}"),
            plain => f.write_str(PLAIN.iter().find(|(_, checker)| checker == plain).map_or("", |(name, _)| name)),
        }
    }
}

impl<'de> Deserialize<'de> for Checker {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        crate::units::from_text(deserializer)
    }
}
