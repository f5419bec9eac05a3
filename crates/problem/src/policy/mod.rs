//! What makes a grade besides the tests: deadlines, which attempt counts, checks and a rubric.
//!
//! Each key may stand at the top of `judge.toml`, for the course, and in a problem's table, which wins.

mod access;
mod amounts;
mod dates;
mod lateness;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use judge_model::{CodeCheck, plain};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

pub(crate) use self::access::WrittenReveal;
pub use self::access::{AttemptCap, Reveal};
pub use self::amounts::{Amount, Penalty};
pub use self::dates::{Later, Length, WrittenTime, settle_date_order};
pub use self::lateness::{Arrival, Cost, Due, Extension, LateDays, LatePolicy};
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
    /// `None` unless `judge.toml` says. [`Self::counting`] has the default.
    pub attempts: Option<Attempts>,
    pub opens: Option<Timestamp>,
    pub max_attempts: Option<AttemptCap>,
    pub reveal: Option<Reveal>,
    /// Whether the members of a roster's team hand in one by one all the same.
    pub is_individual: bool,
    /// Each with its points.
    pub checks: Vec<(CodeCheck, f64)>,
    pub rubric: Vec<(String, f64)>,
    /// The rubric's lines as the teacher wrote them. Elsewhere they are sorted.
    pub order_of_marking: Vec<String>,
}

impl Policy {
    /// Which of a student's attempts counts.
    pub fn counting(&self) -> Attempts {
        self.attempts.unwrap_or_default()
    }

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

/// Each line has its place in the file, so that markers meet them in the teacher's order.
pub(crate) type Rubric = BTreeMap<toml::Spanned<String>, Points>;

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
            late_days: Option<u16>,
            attempts: Option<crate::Attempts>,
            max_attempts: Option<crate::policy::Parsed<crate::AttemptCap>>,
            opens: Option<crate::policy::Parsed<crate::WrittenTime>>,
            reveal: Option<crate::policy::Parsed<crate::policy::WrittenReveal>>,
            teams: Option<bool>,
            checks: Option<crate::policy::Checks>,
            rubric: Option<crate::policy::Rubric>,
        }

        impl $name {
            pub(crate) fn policy(&self) -> crate::policy::PolicySettings {
                let table = self.clone();
                crate::policy::PolicySettings {
                    timezone: table.timezone,
                    deadline: table.deadline,
                    grace: table.grace,
                    late: table.late,
                    late_cap: table.late_cap,
                    cutoff: table.cutoff,
                    late_days: table.late_days,
                    attempts: table.attempts,
                    max_attempts: table.max_attempts,
                    opens: table.opens,
                    reveal: table.reveal,
                    teams: table.teams,
                    checks: table.checks,
                    rubric: table.rubric,
                }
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
    pub(crate) late_days: Option<u16>,
    pub(crate) attempts: Option<Attempts>,
    pub(crate) max_attempts: Option<Parsed<AttemptCap>>,
    pub(crate) opens: Option<Parsed<WrittenTime>>,
    pub(crate) reveal: Option<Parsed<WrittenReveal>>,
    pub(crate) teams: Option<bool>,
    pub(crate) checks: Option<Checks>,
    pub(crate) rubric: Option<Rubric>,
}

impl PolicySettings {
    /// `find` gives the file that a word of a command names, if it names one. The error is for a message that already
    /// names the problem's table.
    pub(crate) fn over(self, course: Self, find: &dyn Fn(&str) -> Option<PathBuf>) -> Result<Policy, String> {
        let usual = self.timezone.or(course.timezone).map(|zone| zone.0.0);
        let deadline = self.deadline.or(course.deadline).map(|Parsed(time)| time);
        let usual = usual.or_else(|| deadline.as_ref()?.zone.clone());
        let in_zone = |key: &str, time: &WrittenTime| {
            let zone = usual.clone().or_else(|| time.zone.clone()).ok_or_else(|| {
                format!("the `{key}` has no time zone. Write it as \"2026-03-06 23:59 Asia/Seoul\", or set `timezone`")
            })?;
            Due::written(time, &zone)
        };
        let late = LatePolicy {
            deadline: deadline.map(|time| in_zone("deadline", &time)).transpose()?,
            days: LateDays { bank: course.late_days, most: self.late_days },
            grace: self.grace.or(course.grace).map(|length| length.0).unwrap_or_default(),
            penalty: self.late.or(course.late).map(|penalty| penalty.0),
            cap: self.late_cap.or(course.late_cap).map(|cap| cap.0.0),
            cutoff: self.cutoff.or(course.cutoff).map(|cutoff| cutoff.0),
        };
        let cutoff = late.deadline.as_ref().and_then(|deadline| late.cutoff_after(deadline)).transpose()?;
        if cutoff.zip(late.deadline.as_ref()).is_some_and(|(cutoff, deadline)| cutoff.time() < deadline.time()) {
            return Err("the `cutoff` is before the `deadline`. Move one of them".into());
        }
        let opens = self.opens.or(course.opens).map(|Parsed(time)| in_zone("opens", &time)).transpose()?;
        if opens.as_ref().zip(late.deadline.as_ref()).is_some_and(|(opens, deadline)| opens >= deadline) {
            return Err("`opens` is not before the `deadline`. Move one of them".into());
        }
        let reveal = match self.reveal.or(course.reveal).map(|reveal| reveal.0) {
            None => None,
            Some(WrittenReveal::Never) => Some(Reveal::Never),
            Some(WrittenReveal::Later(Later::At(time))) => Some(Reveal::At(in_zone("reveal", &time)?.time())),
            Some(WrittenReveal::Later(Later::By(length))) => {
                let lack = "`reveal` goes by the `deadline`, and there is none. Give one, or give `reveal` a date";
                Some(Reveal::At(late.end_of_time(late.deadline.as_ref().ok_or(lack)?, length)))
            }
        };
        let Checks { sanitizers, warnings, style } = self.checks.or(course.checks).unwrap_or_default();
        let style =
            style.map(|style| Ok::<_, String>((style_check(&style.command, find)?, Some(style.points)))).transpose()?;
        let checks = [(CodeCheck::Sanitizers, sanitizers), (CodeCheck::Warnings, warnings)].into_iter().chain(style);
        let lines = self.rubric.or(course.rubric).unwrap_or_default();
        let mut names = Vec::from_iter(lines.keys());
        names.sort_by_key(|name| name.span().start);
        let order_of_marking = names.into_iter().map(|name| name.get_ref().clone()).collect();
        let rubric = Vec::from_iter(lines.into_iter().map(|(name, points)| (name.into_inner(), points)));
        let mut headings = vec![String::new(), "student".into(), "id".into(), "note".into()];
        for (name, _) in &rubric {
            if headings.contains(&plain(name)) {
                return Err(format!(
                    "the rubric's `{name}` cannot be told from another column of its sheet. Rename it"
                ));
            }
            headings.push(plain(name));
        }
        Ok(Policy {
            late,
            attempts: self.attempts.or(course.attempts),
            opens: opens.map(|opens| opens.time()),
            max_attempts: self.max_attempts.or(course.max_attempts).map(|cap| cap.0),
            reveal,
            is_individual: self.teams.or(course.teams) == Some(false),
            checks: checks.filter_map(|(check, points)| Some((check, points?.0?))).collect(),
            order_of_marking,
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
