//! What makes a grade besides the tests: deadlines, which attempt counts, checks and a rubric.
//!
//! Each key may stand at the top of `judge.toml`, for the course, and in a problem's table, which wins.

mod amounts;
mod dates;
mod lateness;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;

use jiff::tz::TimeZone;
use judge_model::{CodeCheck, plain};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

pub use self::amounts::{Amount, Penalty};
pub use self::dates::{Later, Length, WrittenTime, settle_date_order};
pub use self::lateness::{Arrival, Cost, Due, Extension, LatePolicy};
use crate::scoring::some_points;

/// A file that a style command names travels with each job.
const LARGEST_STYLE_FILE: u64 = 256 << 10;

/// The `attempts` key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Attempts {
    #[default]
    Last,
    Best,
    LastOnTime,
}

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub late: LatePolicy,
    pub attempts: Attempts,
    /// Each with its points.
    pub checks: Vec<(CodeCheck, f64)>,
    pub rubric: Vec<(String, f64)>,
}

impl Policy {
    /// What the checks and the rubric add to the tests' points.
    pub fn points(&self) -> f64 {
        self.checks.iter().map(|(_, points)| points).chain(self.rubric.iter().map(|(_, points)| points)).sum()
    }
}

/// A setting that is text, a bare number or one of TOML's own dates.
#[derive(Clone, Debug)]
pub(crate) struct Parsed<T>(T);

impl<'de, T: FromStr<Err = String>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text,
            toml::Value::Datetime(time) => time.to_string(),
            other => other.to_string(),
        };
        text.parse().map(Self).map_err(D::Error::custom)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Zone(TimeZone);

impl FromStr for Zone {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        dates::zone(text).map(Self)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Cap(Amount);

impl FromStr for Cap {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse::<f64>() {
            Ok(_) => Err(format!("`{text}` is ambiguous. Write \"{text}%\" or \"{text} points\"")),
            Err(_) => Amount::deducted(text).map(Self),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Points(#[serde(deserialize_with = "some_points")] Option<f64>);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Checks {
    sanitizers: Option<Points>,
    warnings: Option<Points>,
    style: Option<Style>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { points = 2, command = \"pycodestyle {files}\" }")]
struct Style {
    points: Points,
    command: String,
}

/// Gives a table of `judge.toml` the keys of a policy. serde cannot flatten them into a table that refuses unknown keys.
macro_rules! with_policy {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident { $($fields:tt)* }) => {
        $(#[$meta])*
        $visibility struct $name {
            $($fields)*
            timezone: Option<crate::policy::Parsed<crate::policy::Zone>>,
            deadline: Option<crate::policy::Parsed<crate::WrittenTime>>,
            grace: Option<crate::policy::Parsed<crate::policy::Length>>,
            late: Option<crate::policy::Parsed<crate::Penalty>>,
            late_cap: Option<crate::policy::Parsed<crate::policy::Cap>>,
            cutoff: Option<crate::policy::Parsed<crate::Later>>,
            attempts: Option<crate::Attempts>,
            checks: Option<crate::policy::Checks>,
            rubric: Option<BTreeMap<String, crate::policy::Points>>,
        }

        impl $name {
            pub(crate) fn policy(&self) -> crate::policy::PolicySettings {
                let Self { timezone, deadline, grace, late, late_cap, cutoff, attempts, checks, rubric, .. } = self.clone();
                crate::policy::PolicySettings { timezone, deadline, grace, late, late_cap, cutoff, attempts, checks, rubric }
            }
        }
    };
}
pub(crate) use with_policy;

pub(crate) struct PolicySettings {
    pub(crate) timezone: Option<Parsed<Zone>>,
    pub(crate) deadline: Option<Parsed<WrittenTime>>,
    pub(crate) grace: Option<Parsed<Length>>,
    pub(crate) late: Option<Parsed<Penalty>>,
    pub(crate) late_cap: Option<Parsed<Cap>>,
    pub(crate) cutoff: Option<Parsed<Later>>,
    pub(crate) attempts: Option<Attempts>,
    pub(crate) checks: Option<Checks>,
    pub(crate) rubric: Option<BTreeMap<String, Points>>,
}

impl PolicySettings {
    /// `find` gives the file that a word of a command names, if it names one. The error is for a message that already
    /// names the problem's table.
    pub(crate) fn over(self, course: Self, find: &dyn Fn(&str) -> Option<PathBuf>) -> Result<Policy, String> {
        let usual = self.timezone.or(course.timezone).map(|zone| zone.0.0);
        let in_zone = |Parsed(time): Parsed<WrittenTime>| {
            let zone = usual.or_else(|| time.zone.clone()).ok_or(
                "the `deadline` has no time zone. Write it as \"2026-03-06 23:59 Asia/Seoul\", or set `timezone`",
            )?;
            Due::written(&time, &zone)
        };
        let late = LatePolicy {
            deadline: self.deadline.or(course.deadline).map(in_zone).transpose()?,
            grace: self.grace.or(course.grace).map(|length| length.0).unwrap_or_default(),
            penalty: self.late.or(course.late).map(|penalty| penalty.0),
            cap: self.late_cap.or(course.late_cap).map(|cap| cap.0.0),
            cutoff: self.cutoff.or(course.cutoff).map(|cutoff| cutoff.0),
        };
        let cutoff = late.deadline.as_ref().and_then(|deadline| late.cutoff_after(deadline)).transpose()?;
        if cutoff.zip(late.deadline.as_ref()).is_some_and(|(cutoff, deadline)| cutoff.time() < deadline.time()) {
            return Err("the `cutoff` is before the `deadline`. Move one of them".into());
        }
        let Checks { sanitizers, warnings, style } = self.checks.or(course.checks).unwrap_or_default();
        let style =
            style.map(|style| Ok::<_, String>((style_check(&style.command, find)?, Some(style.points)))).transpose()?;
        let checks = [(CodeCheck::Sanitizers, sanitizers), (CodeCheck::Warnings, warnings)].into_iter().chain(style);
        let rubric = self.rubric.or(course.rubric).unwrap_or_default();
        let mut headings = vec![String::new(), "student".into(), "id".into(), "note".into()];
        for name in rubric.keys() {
            if headings.contains(&plain(name)) {
                return Err(format!(
                    "the rubric's `{name}` cannot be told from another column of its sheet. Rename it"
                ));
            }
            headings.push(plain(name));
        }
        Ok(Policy {
            late,
            attempts: self.attempts.or(course.attempts).unwrap_or_default(),
            checks: checks.filter_map(|(check, points)| Some((check, points?.0?))).collect(),
            rubric: rubric.into_iter().filter_map(|(name, points)| Some((name, points.0?))).collect(),
        })
    }
}

/// A command, with the teacher's files that its words name.
fn style_check(command: &str, find: &dyn Fn(&str) -> Option<PathBuf>) -> Result<CodeCheck, String> {
    let command = shlex::split(command).filter(|words| !words.is_empty()).ok_or_else(|| {
        format!("the style check's `{command}` is no command. Write one such as \"pycodestyle {{files}}\"")
    })?;
    let mut files = BTreeMap::new();
    for name in command.iter().filter_map(|word| judge_files::inner_path(word.rsplit(['=', ':']).next()?)) {
        if let Some(path) = find(&name) {
            let bytes = judge_files::read_limited(&path, LARGEST_STYLE_FILE).map_err(|error| error.to_string())?;
            files.insert(name, judge_files::decode(&bytes));
        }
    }
    Ok(CodeCheck::Style { command, files })
}
