//! A problem's own unit tests. Which tests there are is read from the teacher's files, never from what a submission reports.

use std::collections::BTreeMap;
use std::path::PathBuf;

use judge_languages::{BuiltIn, Discovered, FoundTest, TestFile, built_ins};
use judge_model::Files;
use judge_syntax::Syntax;
use serde::{Deserialize, Serialize};

use crate::config::OneOrMore;
use crate::{Answers, Arguments, Expected, Origin, Output, Patterns, Test};

/// What runs the tests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Framework {
    /// It writes JUnit XML to `{report}`.
    Command(Vec<String>),
    /// One of a language's, by its id.
    #[serde(untagged)]
    Known(String),
}

impl Framework {
    pub fn known(&self) -> Option<&'static judge_languages::Framework> {
        let Self::Known(id) = self else { return None };
        built_ins().find_map(|built_in| built_in.unit_testing?.framework(id))
    }
}

/// The `unit_tests` key: the files alone, or this table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UnitTests {
    pub(crate) files: OneOrMore<PathBuf>,
    command: Option<String>,
    /// For a command, the names in its report.
    tests: Vec<String>,
    /// By patterns for the tests' names. Any other test is worth 1.
    points: BTreeMap<String, f64>,
    samples: Vec<String>,
}

pub(crate) fn files_or_table<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<UnitTests>, D::Error> {
    let settings = match toml::Value::deserialize(deserializer)? {
        table @ toml::Value::Table(_) => table.try_into(),
        files => files.try_into().map(|files| UnitTests { files, ..UnitTests::default() }),
    };
    settings.map(Some).map_err(|error: toml::de::Error| serde::de::Error::custom(error.message()))
}

/// The tests that some files have in one language, with its title.
fn discover_in(language: &BuiltIn, files: &Files) -> Result<Option<(&'static str, Discovered)>, String> {
    let (Some(testing), Some(grammar)) = (language.unit_testing, language.grammar) else { return Ok(None) };
    let mut texts = Vec::new();
    for (path, file) in files.iter().filter(|(path, _)| path.ends_with(&format!(".{}", testing.extension))) {
        texts.push((path, judge_files::decode(&file.bytes().map_err(|error| error.to_string())?)));
    }
    let files = texts.iter().map(|(path, text)| TestFile { path, syntax: Syntax::of(grammar, text.as_bytes()) });
    let discovered = (testing.discover)(&Vec::from_iter(files))?;
    Ok((!discovered.tests.is_empty()).then_some((testing.title, discovered)))
}

/// The tests in some files, and the framework that they are written for.
fn discover(files: &Files) -> Result<Discovered, String> {
    let found = built_ins().filter_map(|language| discover_in(language, files).transpose());
    let mut found: Vec<(&str, Discovered)> = found.collect::<Result<_, _>>()?;
    if let [(first, _), (second, _), ..] = &found[..] {
        return Err(format!("its files have tests in both {first} and {second}. Make a problem for each"));
    }
    found.pop().map(|(_, discovered)| discovered).ok_or_else(|| {
        let frameworks =
            built_ins().filter_map(|language| language.unit_testing).flat_map(|testing| testing.frameworks);
        let titles = Vec::from_iter(frameworks.map(|framework| framework.title)).join(", ");
        format!("its files have no test for a known framework ({titles}). For another, give `command`")
    })
}

/// Whether a pattern matches a test's name, or its last parts.
fn is_named_by(pattern: &str, name: &str) -> Result<bool, String> {
    let patterns = Patterns::new(&[pattern.replace("::", "/")]).map_err(|error| error.message)?;
    Ok(pattern == name
        || [0].into_iter().chain(name.match_indices('/').map(|(at, _)| at + 1)).any(|at| patterns.matches(&name[at..])))
}

impl UnitTests {
    /// The framework and the tests. There are none yet for a command whose tests only the reference can name.
    pub(crate) fn read(&self, files: &Files, answers: Answers) -> Result<(Framework, Vec<Test>), String> {
        let Some(command) = &self.command else {
            let Discovered { framework, tests } = discover(files)?;
            return Ok((Framework::Known(framework.id.into()), self.tests_of(tests)?));
        };
        let words = shlex::split(command).filter(|words| words.iter().any(|word| word.contains("{report}")));
        let framework =
            Framework::Command(words.ok_or("its `command` must write JUnit XML to {report}. Put that in it")?);
        match &self.tests[..] {
            [] if answers == Answers::Optional => Ok((framework, Vec::new())),
            [] => {
                Err("nothing says which tests its command has. List them in `tests`, or give the problem a reference"
                    .into())
            }
            names => Ok((framework, self.named(names)?)),
        }
    }

    /// The tests of a command, by the names in its report.
    pub fn named(&self, names: &[String]) -> Result<Vec<Test>, String> {
        self.tests_of(names.iter().map(|name| FoundTest { name: name.clone(), id: name.clone() }).collect())
    }

    fn tests_of(&self, found: Vec<FoundTest>) -> Result<Vec<Test>, String> {
        for pattern in self.points.keys().chain(&self.samples) {
            if !found.iter().any(|test| is_named_by(pattern, &test.name) == Ok(true)) {
                let names = found.iter().filter_map(|test| test.name.rsplit('/').next());
                return Err(format!("`{pattern}` matches no test. {}", judge_model::did_you_mean(pattern, names)));
            }
        }
        if self.points.values().any(|points| !(0.0..=1e9).contains(points)) {
            return Err("points must be from 0 to a billion".into());
        }
        let test = |FoundTest { name, id }| {
            let matches = |pattern: &String| is_named_by(pattern, &name) == Ok(true);
            // The longest pattern is the most particular.
            let points =
                self.points.iter().filter(|(pattern, _)| matches(pattern)).max_by_key(|(pattern, _)| pattern.len());
            let expected = Expected { output: Output::Unchecked, ..Expected::default() };
            let weight = Some(points.map_or(1.0, |(_, points)| *points));
            let origin = if self.samples.iter().any(matches) { Origin::Sample } else { Origin::Stored };
            Test::case(&name, origin, "", Arguments { unit_test: Some(id), weight, expected, ..Arguments::default() })
        };
        let mut tests: Vec<Test> = found.into_iter().map(test).collect();
        tests.sort_by_key(|test| test.origin);
        Ok(tests)
    }

    /// What these tests are worth together, if the teacher has given any of them points.
    pub(crate) fn total(&self, tests: &[Test]) -> Option<f64> {
        (!self.points.is_empty() && !tests.is_empty())
            .then(|| tests.iter().filter_map(|test| test.arguments.weight).sum())
    }
}
