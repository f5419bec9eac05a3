//! A problem's own unit tests. Which tests there are is read from the teacher's files, never from what a submission reports.

use std::collections::BTreeMap;
use std::path::PathBuf;

use judge_model::Files;
use judge_syntax::{Grammar, Import, Syntax, Unreadable};
use serde::{Deserialize, Serialize};

use crate::config::OneOrMore;
use crate::{Arguments, Expected, Origin, Output, Patterns, Test};

/// What runs the tests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Framework {
    Pytest,
    Unittest,
    Junit,
    /// It writes JUnit XML to `{report}`.
    Command(Vec<String>),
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

/// A test's name, and what its framework calls it.
type Found = (String, String);

/// The tests in Python and Java files, and the framework that they are written for.
fn discover(files: &Files) -> Result<(Framework, Vec<Found>), String> {
    let mut python = Vec::new();
    let mut java = Vec::new();
    let mut needs_pytest = false;
    for (path, blob) in files {
        let Some((stem, extension @ ("py" | "java"))) = path.rsplit_once('.') else { continue };
        let text = judge_files::decode(&blob.bytes().map_err(|error| error.to_string())?);
        let syntax = Syntax::of(if extension == "py" { Grammar::Python } else { Grammar::Java }, text.as_bytes());
        let unreadable = |why: Unreadable| format!("{path} {why}. Split it");
        if let Some(line) = syntax.first_error().map_err(unreadable)?.filter(|_| extension == "py") {
            return Err(format!("{path}:{line} has a syntax error. Correct it"));
        }
        let names_junit_4 = |words: &[String]| {
            words[..4] == ["org", ".", "junit", "."] && ["Test", "Assert", "*"].contains(&words[4].as_str())
        };
        if syntax.words().map_err(unreadable)?.windows(5).any(names_junit_4) {
            return Err(format!(
                "{path} is for JUnit 4. Move it to JUnit 5 (org.junit.jupiter.api), or give a `command`"
            ));
        }
        let tests = syntax.unit_tests().map_err(unreadable)?;
        let imports = syntax.imports().map_err(unreadable)?;
        let package = syntax.package().map_err(unreadable)?.map_or(String::new(), |package| package + ".");
        let uses = |module: &str| imports.contains(&Import::Module(module.into()));
        needs_pytest |= uses("pytest") || tests.iter().any(|test| test.len() != 2 || !uses("unittest"));
        for test in tests {
            match test.split_last().filter(|_| extension == "java") {
                Some((method, classes)) => {
                    java.push((test.join("/"), format!("{package}{}#{method}", classes.join("$"))));
                }
                None => python.push((format!("{stem}/{}", test.join("/")), format!("{path}::{}", test.join("::")))),
            }
        }
    }
    match (python.is_empty(), java.is_empty()) {
        (false, true) => Ok((if needs_pytest { Framework::Pytest } else { Framework::Unittest }, python)),
        (true, false) => Ok((Framework::Junit, java)),
        (false, false) => Err("its files have tests in both Python and Java. Make a problem for each".into()),
        (true, true) => {
            Err("its files have no test for pytest, unittest or JUnit 5. For another framework, give `command`".into())
        }
    }
}

/// Whether a pattern matches a test's name, or its last parts.
fn is_named_by(pattern: &str, name: &str) -> Result<bool, String> {
    let patterns = Patterns::new(&[pattern.replace("::", "/")]).map_err(|error| error.message)?;
    Ok(pattern == name
        || [0].into_iter().chain(name.match_indices('/').map(|(at, _)| at + 1)).any(|at| patterns.matches(&name[at..])))
}

impl UnitTests {
    /// The framework and the tests. There are none yet for a command whose tests only the reference can name.
    pub(crate) fn read(&self, files: &Files, has_reference: bool) -> Result<(Framework, Vec<Test>), String> {
        let Some(command) = &self.command else {
            let (framework, found) = discover(files)?;
            return Ok((framework, self.tests_of(found)?));
        };
        let words = shlex::split(command).filter(|words| words.iter().any(|word| word.contains("{report}")));
        let framework =
            Framework::Command(words.ok_or("its `command` must write JUnit XML to {report}. Put that in it")?);
        match &self.tests[..] {
            [] if has_reference => Ok((framework, Vec::new())),
            [] => {
                Err("nothing says which tests its command has. List them in `tests`, or give the problem a reference"
                    .into())
            }
            names => Ok((framework, self.named(names)?)),
        }
    }

    /// The tests of a command, by the names in its report.
    pub fn named(&self, names: &[String]) -> Result<Vec<Test>, String> {
        self.tests_of(names.iter().map(|name| (name.clone(), name.clone())).collect())
    }

    fn tests_of(&self, found: Vec<Found>) -> Result<Vec<Test>, String> {
        for pattern in self.points.keys().chain(&self.samples) {
            if !found.iter().any(|(name, _)| is_named_by(pattern, name) == Ok(true)) {
                let names = found.iter().filter_map(|(name, _)| name.rsplit('/').next());
                return Err(format!("`{pattern}` matches no test. {}", judge_model::did_you_mean(pattern, names)));
            }
        }
        if self.points.values().any(|points| !(0.0..=1e9).contains(points)) {
            return Err("points must be from 0 to a billion".into());
        }
        let test = |(name, id): Found| {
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
