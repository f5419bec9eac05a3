//! One `judge.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_languages::Layer;
use judge_model::{Bytes, Feedback, Time, UsageError};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::policy::with_policy;
use crate::{Checker, FileName, Group, JuryProgram, Method, UnitTests};
use judge_languages::{LanguageSettings, RuleSettings, Signature};

/// The version of `judge.toml`, of the spec language and of the layout of a problem's folder.
const FORMAT: u32 = 1;
/// What text picks up from a web page or a word processor, and cannot be seen or is easily missed.
const PASTED: [(&str, &str); 3] = [
    ("\u{a0}", ". The line has a no-break space: type a plain one"),
    ("“", ". The line has curly quotes: type straight ones"),
    ("```", ". Remove the Markdown fence"),
];

with_policy! {
    #[derive(Clone, Debug, Default, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Config {
        /// Checked before the rest is read, so that a newer file gets a better message than "unknown key".
        #[serde(default, rename = "format")]
        _format: u32,
        /// Folders in which to look for headers.
        #[serde(default)]
        pub include: Vec<PathBuf>,
        /// For the problems that do not say.
        pub(crate) feedback: Option<Feedback>,
        #[serde(default)]
        pub(crate) problems: BTreeMap<String, ProblemSettings>,
        #[serde(default)]
        pub languages: BTreeMap<String, LanguageSettings>,
        #[serde(default)]
        pub rules: BTreeMap<String, BTreeMap<String, RuleSettings>>,
        /// Where it was read from.
        #[serde(skip)]
        pub file: PathBuf,
    }
}

with_policy! {
    #[derive(Clone, Debug, Default, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub(crate) struct ProblemSettings {
        pub(crate) title: Option<String>,
        #[serde(default)]
        pub(crate) aliases: Vec<Alias>,
        pub(crate) dir: Option<PathBuf>,
        pub(crate) time_limit: Option<Time>,
        pub(crate) memory_limit: Option<Bytes>,
        pub(crate) output_limit: Option<Bytes>,
        pub(crate) rules: Option<String>,
        pub(crate) checker: Option<Checker>,
        pub(crate) interactor: Option<JuryProgram>,
        pub(crate) function: Option<Signature>,
        pub(crate) input_file: Option<FileName>,
        pub(crate) output_file: Option<FileName>,
        #[serde(default)]
        pub(crate) args_in_input: bool,
        #[serde(default)]
        pub(crate) provide: OneOrMore<PathBuf>,
        #[serde(default, deserialize_with = "crate::unit_tests::files_or_table")]
        pub(crate) unit_tests: Option<UnitTests>,
        pub(crate) reference: Option<String>,
        pub(crate) generator: Option<PathBuf>,
        pub(crate) generated_tests: Option<u16>,
        pub(crate) seed: Option<u64>,
        #[serde(default)]
        pub(crate) starter: OneOrMore<PathBuf>,
        pub(crate) feedback: Option<Feedback>,
        #[serde(default, deserialize_with = "crate::scoring::some_points")]
        pub(crate) points: Option<f64>,
        #[serde(default, deserialize_with = "crate::scoring::some_points")]
        pub(crate) checker_points: Option<f64>,
        pub(crate) scoring: Option<Method>,
        pub(crate) score_samples: Option<bool>,
        #[serde(default)]
        pub(crate) groups: Vec<Group>,
        /// For a submission, its verdict in each group.
        #[serde(default)]
        pub(crate) expected: BTreeMap<String, BTreeMap<String, String>>,
    }
}

impl ProblemSettings {
    /// These settings, with the gaps filled from `base`.
    pub(crate) fn over(&self, base: &Self) -> Self {
        let top = self.clone();
        let base = base.clone();
        Self {
            title: top.title.or(base.title),
            aliases: if top.aliases.is_empty() { base.aliases } else { top.aliases },
            time_limit: top.time_limit.or(base.time_limit),
            memory_limit: top.memory_limit.or(base.memory_limit),
            rules: top.rules.or(base.rules),
            reference: top.reference.or(base.reference),
            ..top
        }
    }
}

/// Text, or a problem's number without its quotes.
#[derive(Clone, Debug)]
pub(crate) struct Alias(pub(crate) String);

impl std::str::FromStr for Alias {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(Self(text.into()))
    }
}

impl<'de> Deserialize<'de> for Alias {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        judge_model::from_text(deserializer)
    }
}

/// A list, whose brackets may be left out around a single item.
#[derive(Clone, Debug, Default)]
pub(crate) struct OneOrMore<T>(pub(crate) Vec<T>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for OneOrMore<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let list = match toml::Value::deserialize(deserializer)? {
            list @ toml::Value::Array(_) => list,
            only => vec![only].into(),
        };
        list.try_into().map(Self).map_err(|error: toml::de::Error| serde::de::Error::custom(error.message()))
    }
}

/// The text of `judge.toml` or `cases.toml`, for reading it and for pointing at its mistakes.
pub(crate) struct TomlFile<'a> {
    pub(crate) path: &'a Path,
    pub(crate) text: &'a str,
}

impl TomlFile<'_> {
    pub(crate) fn error(&self, span: std::ops::Range<usize>, message: &str) -> UsageError {
        UsageError::new("config", judge_model::point_at(&self.path.to_string_lossy(), self.text, span, message))
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T, UsageError> {
        #[derive(Deserialize)]
        struct Version {
            format: Option<toml::Spanned<u32>>,
        }
        let text = self.text;
        let mistake = |error: toml::de::Error| {
            let span = error.span().unwrap_or(0..0);
            let line = text
                .split_inclusive('\n')
                .nth(text[..text.floor_char_boundary(span.start)].matches('\n').count())
                .unwrap_or_default();
            let pasted = PASTED.iter().find(|(mark, _)| line.contains(mark)).map_or("", |(_, advice)| advice);
            self.error(span, &(explain(error.message()) + pasted))
        };
        match toml::from_str::<Version>(text).map_err(mistake)?.format.filter(|format| *format.get_ref() > FORMAT) {
            Some(format) => {
                Err(self
                    .error(format.span(), &format!("this judge reads formats up to {FORMAT}. Install a newer judge")))
            }
            None => toml::from_str(text).map_err(mistake),
        }
    }
}

impl Config {
    /// What it says of languages and rules.
    pub fn layer(&self) -> Layer<'_> {
        Layer { file: &self.file, languages: &self.languages, rules: &self.rules }
    }

    pub fn read(file: &Path) -> Result<Self, UsageError> {
        Self::parse(&judge_files::read_text(file)?, file)
    }

    pub fn parse(text: &str, file: &Path) -> Result<Self, UsageError> {
        let mut config = Self { file: file.into(), ..TomlFile { path: file, text }.parse()? };
        config.include = config.include.iter().map(|folder| config.resolve(folder)).collect();
        Ok(config)
    }

    /// A path as the file means it: from its own folder, with `~` for home and either kind of slash.
    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        let path = PathBuf::from(path.to_string_lossy().replace('\\', "/"));
        match (path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.file.parent().unwrap_or(Path::new("")).join(path).components().collect(),
        }
    }
}

/// What other judges call a key, and the key.
const OTHER_WORDS: [(&str, &str); 7] = [
    ("subtasks", "groups"),
    ("subtask", "groups"),
    ("score", "points"),
    ("due", "deadline"),
    ("solution", "reference"),
    ("timeout", "time_limit"),
    ("dependencies", "requires"),
];

/// Turns serde's list of every key into a suggestion.
fn explain(message: &str) -> String {
    let Some(rest) = message.strip_prefix("unknown field ") else { return message.trim_end().into() };
    let mut quoted = rest.split('`').skip(1).step_by(2);
    let key = quoted.next().unwrap_or_default();
    let keys = Vec::from_iter(quoted);
    let meant = OTHER_WORDS.iter().find(|(other, ours)| *other == key && keys.contains(ours));
    let advice =
        meant.map_or_else(|| judge_model::did_you_mean(key, keys), |(_, ours)| format!("Did you mean `{ours}`?"));
    format!("unknown key `{key}`. {advice}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mistake(text: &str) -> String {
        Config::parse(text, Path::new("judge.toml")).unwrap_err().message
    }

    #[test]
    fn a_policy_that_is_unclear_is_refused_with_its_place() {
        for (setting, words) in [
            ("deadline = \"03/04/2026 23:59 UTC\"", "judge.toml:2:12: `03/04/2026 23:59 UTC` is ambiguous"),
            ("deadline = 2026-03-04", "judge.toml:2:12: `2026-03-04` is not a date with its year and a time of day"),
            ("late = \"a tenth daily\"", "judge.toml:2:8: `a tenth daily` is not a penalty"),
            ("late_cap = 30", "judge.toml:2:12: `30` is ambiguous"),
            ("attempts = \"first\"", "judge.toml:2:12:"),
            ("checks = { leaks = 1 }", "unknown key `leaks`"),
        ] {
            let said = mistake(&format!("[problems.a]\n{setting}"));
            assert!(said.contains(words), "{said}");
        }
    }

    #[test]
    fn mistakes_are_located() {
        assert!(
            mistake("[problems.a]\ntime_limt = \"1s\"")
                .starts_with("judge.toml:2:1: unknown key `time_limt`. Did you mean `time_limit`")
        );
        assert!(mistake("[problems.a]\ntime_limit = \"soon\"").starts_with("judge.toml:2:14: `soon` is not a time"));
        assert!(mistake("[problems.a]\nchecker = \"token\"").contains("Did you mean `tokens`"));
        assert!(mistake("[[problems.a.subtasks]]").contains("Did you mean `groups`"));
        assert!(mistake("[problem.a]").starts_with("judge.toml:1:2: unknown key `problem`. Did you mean `problems`"));
        assert!(mistake("[problems.a]\ntitle\u{a0}= \"x\"").contains("no-break space"));
        assert!(mistake("format = 2\nnovelty = true").contains("Install a newer judge"));
    }
}
