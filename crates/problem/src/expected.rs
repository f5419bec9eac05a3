//! What a case asks of a run, where that is more than an output like the answer.

use regex::Regex;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Expected {
    pub exit: Exit,
    pub output: Output,
    /// What standard error must hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Pattern>,
    /// Whether standard error counts as output, as it does on a terminal.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_on_terminal: bool,
    /// The teacher's words for a failure.
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Is(i32),
    Any,
    /// This status passes the case whatever is printed, and any other is no failure in itself. That is VPL's rule.
    Suffices(i32),
}

impl Default for Exit {
    fn default() -> Self {
        Self::Is(0)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Output {
    /// The problem's checker compares it with the answer.
    #[default]
    Answer,
    Unchecked,
    AnyOf(Vec<Pattern>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pattern {
    Contains(String),
    /// Found anywhere in the output.
    Regex(String),
    /// The same in the output without the white space around it. It may look around, and refer back, as in JavaScript.
    TrimmedRegex(String),
    /// All of the output, but for the white space around it.
    Trimmed(String),
    /// All of the output or its end, but for a final line end.
    Exact {
        text: String,
        at_end: bool,
    },
    /// The last words of the output, whatever their case and punctuation.
    LastWords(String),
    /// All the numbers of the output, or its last ones.
    Numbers {
        text: String,
        at_end: bool,
    },
}

/// VPL's relative tolerance for a number with a point.
const NEAR: f64 = 1e-4;

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_ascii_lowercase)
        .collect()
}

/// The numbers in a text, as VPL finds them.
pub(crate) fn numbers(text: &str) -> Vec<&str> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c));
    runs.map(|run| run.trim_start_matches(['e', 'E'])).filter(|run| run.parse::<f64>().is_ok()).collect()
}

fn is_same_number(expected: &str, actual: &str) -> bool {
    match (expected.parse::<i64>(), expected.parse::<f64>(), actual.parse::<f64>()) {
        (Ok(whole), ..) => actual.parse() == Ok(whole),
        (_, Ok(expected), Ok(actual)) => {
            (expected - actual).abs() < NEAR * if expected == 0.0 { 1.0 } else { expected.abs() }
        }
        _ => false,
    }
}

impl Pattern {
    /// Refuses a regular expression that does not compile.
    pub(crate) fn checked(self) -> Result<Self, String> {
        let error = match &self {
            Self::Regex(text) => Regex::new(text).err().map(|error| error.to_string()),
            Self::TrimmedRegex(text) => fancy_regex::Regex::new(text).err().map(|error| error.to_string()),
            _ => None,
        };
        if let Some(error) = error {
            let why = error.rsplit_once("error: ").map_or(error.as_str(), |(_, why)| why);
            return Err(format!("the regular expression cannot be used: {why}. Correct it"));
        }
        Ok(self)
    }

    pub fn accepts(&self, output: &str) -> bool {
        match self {
            Self::Contains(text) => output.contains(text),
            Self::Regex(pattern) => Regex::new(pattern).is_ok_and(|regex| regex.is_match(output)),
            Self::TrimmedRegex(pattern) => {
                fancy_regex::Regex::new(pattern).is_ok_and(|regex| regex.is_match(output.trim()).unwrap_or(false))
            }
            Self::Trimmed(text) => output.trim() == text,
            Self::Exact { text, at_end } => {
                let output =
                    output.strip_suffix('\n').filter(|_| !text.ends_with('\n') && !text.is_empty()).unwrap_or(output);
                output == text || *at_end && output.ends_with(text)
            }
            Self::LastWords(text) => words(output).ends_with(&words(text)),
            Self::Numbers { text, at_end } => {
                let expected = numbers(text);
                let actual = numbers(output);
                (actual.len() == expected.len() || *at_end && actual.len() > expected.len())
                    && expected
                        .iter()
                        .rev()
                        .zip(actual.iter().rev())
                        .all(|(expected, actual)| is_same_number(expected, actual))
            }
        }
    }

    /// Its text, and the words that go between "the output should" and that.
    pub fn parts(&self) -> (&str, &'static str) {
        match self {
            Self::Contains(text) => (text, "contain"),
            // The flags in front are the judge's own.
            Self::Regex(text) => (text.split_once(')').map_or(text, |(_, written)| written), "match"),
            Self::TrimmedRegex(text) => (text, "match"),
            Self::Trimmed(text) | Self::Exact { text, at_end: false } => (text, "be exactly"),
            Self::Exact { text, at_end: true } => (text, "end with exactly"),
            Self::LastWords(text) => (text, "end with the words"),
            Self::Numbers { text, at_end } => {
                (text, if *at_end { "end with the numbers" } else { "have only the numbers" })
            }
        }
    }
}
