//! A problem's own unit tests: what runs them, and what `judge.toml` says of their points and who may see them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use judge_languages::testing::{ListedTest, Survey, UnitTesting};
use judge_model::{Error, UsageError};
use serde::{Deserialize, Serialize};

use crate::config::OneOrMore;
use crate::{Answers, Arguments, Expected, Origin, Output, Patterns, Problem, Test};

/// With more tests skipped than this for each that runs, the skipping is taken for a part of the assignment.
const MOST_SKIPPED_FOR_EACH: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TestedBy {
    /// The teacher's own, which writes JUnit XML to `{report}`.
    Command(Vec<String>),
    Project(Arc<TestProject>),
}

/// A project into which each submission is laid. Its files are those that the problem [includes](Problem::included).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestProject {
    /// That of its folder.
    pub name: String,
    /// The language whose framework has its tests. `None` if they are all commands.
    pub language: Option<String>,
    /// The paths that a submission's files may replace.
    pub stubs: BTreeSet<String>,
    /// `None` until the framework has been asked.
    pub survey: Option<Survey>,
}

impl TestProject {
    pub fn testing(&self) -> Option<&'static UnitTesting> {
        judge_languages::built_ins().find(|built_in| Some(built_in.name) == self.language.as_deref())?.unit_testing
    }

    /// The name of the file that students write, if there is just one.
    pub fn only_source(&self) -> Option<String> {
        let testing = self.testing()?;
        let wanted = self.survey.iter().flat_map(|survey| &survey.wanted);
        let wanted = wanted.map(|stem| format!("{stem}.{}", testing.extensions[0].trim_start_matches('.')));
        let mut paths = self.stubs.iter().filter(|path| testing.is_source(path)).cloned().chain(wanted);
        let only = paths.next().filter(|_| paths.next().is_none())?;
        only.rsplit('/').next().map(String::from)
    }
}

/// The `unit_tests` key: the files alone, or this table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UnitTests {
    pub(crate) files: OneOrMore<PathBuf>,
    pub(crate) command: Option<String>,
    /// Patterns for the tests that count or, for a command, the names in its report.
    tests: Vec<String>,
    /// By patterns for the tests' names.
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

/// A pattern of `points` or `samples`. It matches a test's name, or its last parts.
struct NamePattern<'a> {
    text: &'a str,
    glob: Option<Patterns>,
}

impl<'a> NamePattern<'a> {
    fn new(text: &'a str, tests: &[ListedTest]) -> Result<Self, String> {
        let pattern = Self { text, glob: Patterns::new(&[text.replace("::", "/")]).ok() };
        if tests.iter().any(|test| pattern.matches(&test.name)) {
            return Ok(pattern);
        }
        let names = tests.iter().filter_map(|test| function_of(&test.name).rsplit('/').next());
        Err(format!("`{text}` matches no test. {}", judge_model::did_you_mean(text, names)))
    }

    fn matches(&self, name: &str) -> bool {
        let mut endings = [0].into_iter().chain(name.match_indices('/').map(|(at, _)| at + 1)).map(|at| &name[at..]);
        endings.any(|ending| ending == self.text || self.glob.as_ref().is_some_and(|glob| glob.matches(ending)))
    }
}

/// A test's name without the arguments that it is run with.
fn function_of(name: &str) -> &str {
    name.split("/[").next().unwrap_or(name)
}

impl UnitTests {
    pub(crate) fn all_visible() -> Self {
        Self { samples: vec!["*".into()], ..Self::default() }
    }

    pub(crate) fn has_points(&self) -> bool {
        !self.points.is_empty()
    }

    /// The words of its command, and its tests. There are none yet if only the reference can name them.
    pub(crate) fn read_command(&self, command: &str, answers: Answers) -> Result<(TestedBy, Vec<Test>), String> {
        let words = shlex::split(command).filter(|words| words.iter().any(|word| word.contains("{report}")));
        let tested_by =
            TestedBy::Command(words.ok_or("its `command` must write JUnit XML to {report}. Put that in it")?);
        match &self.tests[..] {
            [] if answers == Answers::Optional => Ok((tested_by, Vec::new())),
            [] => {
                Err("nothing says which tests its command has. List them in `tests`, or give the problem a reference"
                    .into())
            }
            names => Ok((tested_by, self.named(names)?)),
        }
    }

    /// The tests of a command, by the names in its report.
    pub fn named(&self, names: &[String]) -> Result<Vec<Test>, String> {
        let listed = |name: &String| ListedTest { id: name.clone(), name: name.clone(), ..ListedTest::default() };
        self.tests_of(&mut Vec::from_iter(names.iter().map(listed)))
    }

    /// Settles the weight of each, and whether it is visible. The settings come before what the tests say of themselves.
    fn tests_of(&self, listed: &mut [ListedTest]) -> Result<Vec<Test>, String> {
        if self.points.values().any(|points| !(0.0..=1e9).contains(points)) {
            return Err("points must be from 0 to a billion".into());
        }
        let samples: Vec<NamePattern<'_>> =
            self.samples.iter().map(|text| NamePattern::new(text, listed)).collect::<Result<_, _>>()?;
        let points: Vec<NamePattern<'_>> =
            self.points.keys().map(|text| NamePattern::new(text, listed)).collect::<Result<_, _>>()?;
        let mut cases: BTreeMap<String, f64> = BTreeMap::new();
        for test in listed.iter().filter(|test| !test.is_skipped) {
            *cases.entry(function_of(&test.name).into()).or_default() += 1.0;
        }
        // To Gradescope, a test without a weight is worth nothing.
        let usual_weight = if listed.iter().any(|test| test.weight.is_some()) { 0.0 } else { 1.0 };
        let mut tests = Vec::new();
        for test in listed.iter_mut().filter(|test| !test.is_skipped) {
            if !samples.is_empty() {
                test.is_visible = Some(samples.iter().any(|pattern| pattern.matches(&test.name)));
            }
            // The longest pattern is the most particular. The cases of one function share what it is given.
            let function = function_of(&test.name);
            let pattern =
                points.iter().filter(|pattern| pattern.matches(&test.name)).max_by_key(|pattern| pattern.text.len());
            let given = pattern.map(|pattern| {
                self.points[pattern.text] / if pattern.matches(function) { cases[function] } else { 1.0 }
            });
            let weight = given.or(test.weight.map(|weight| weight.max(0.0))).unwrap_or(usual_weight);
            let expected = Expected { output: Output::Unchecked, ..Expected::default() };
            let arguments =
                Arguments { unit_test: Some(test.id.clone()), weight: Some(weight), expected, ..Arguments::default() };
            tests.push(Test::case(
                &test.name,
                if test.is_hidden() { Origin::Stored } else { Origin::Sample },
                "",
                arguments,
            ));
        }
        tests.sort_by_key(|test| test.origin);
        Ok(tests)
    }

    /// What these tests are worth together, if the teacher has given any of them points.
    pub(crate) fn total(&self, tests: &[Test]) -> Option<f64> {
        (self.has_points() && !tests.is_empty()).then(|| total_weight(tests))
    }
}

fn total_weight(tests: &[Test]) -> f64 {
    // The shares of a function's cases add up to a whole number again.
    (tests.iter().filter_map(|test| test.arguments.weight).sum::<f64>() * 1e6).round() / 1e6
}

impl Problem {
    /// Leaves out of a survey the tests that do not count here, and refuses one that has next to none left.
    pub fn choose_tests(&self, survey: &mut Survey) -> Result<(), Error> {
        let patterns = self.unit_tests.iter().flat_map(|settings| &settings.tests);
        let chosen: Result<Vec<NamePattern<'_>>, String> =
            patterns.map(|text| NamePattern::new(text, &survey.tests)).collect();
        let chosen =
            chosen.map_err(|why| Error::usage("config", format!("in `unit_tests` of `{}`, {why}", self.name)))?;
        let steps = self.scoring.groups.iter().filter(|group| group.only_unit_tests);
        let steps: Vec<Patterns> = steps.map(|group| Patterns::new(&group.tests)).collect::<Result<_, _>>()?;
        let mut skipped = Vec::new();
        for test in &mut survey.tests {
            let is_chosen = (chosen.is_empty() || chosen.iter().any(|pattern| pattern.matches(&test.name)))
                && (steps.is_empty() || steps.iter().any(|step| step.matches(&test.name)));
            skipped.extend((is_chosen && test.is_skipped).then(|| test.name.clone()));
            test.is_skipped |= !is_chosen;
        }
        let counted = survey.counted().count();
        let why = match skipped.first() {
            // Courses give out such tests for students to switch on one by one. The few that are on say nothing of their work.
            Some(first) if counted == 0 || skipped.len() > MOST_SKIPPED_FOR_EACH * counted => format!(
                "{} of them {} skipped, such as {first}. If students are to switch them on, name a copy of the project in which \
                they are on. If not, list those that count in `tests`",
                skipped.len(),
                if skipped.len() == 1 { "is" } else { "are" }
            ),
            None if counted == 0 => "their framework finds none. If they are commented out, name a copy of the project in which they are not".into(),
            _ => return Ok(()),
        };
        Err(Error::problem(format!("`{}` has {} to run: {why}", self.name, judge_model::count(counted, "unit test"))))
    }

    /// Whether the teacher has said which tests count.
    pub fn lists_tests(&self) -> bool {
        self.unit_tests.as_ref().is_some_and(|settings| !settings.tests.is_empty())
    }

    /// The patterns that [`Self::choose_tests`] goes by.
    pub fn choice_of_tests(&self) -> Vec<&String> {
        let steps = self.scoring.groups.iter().filter(|group| group.only_unit_tests).flat_map(|group| &group.tests);
        self.unit_tests.iter().flat_map(|settings| &settings.tests).chain(steps).collect()
    }

    /// Takes the tests that its project's framework has listed.
    pub fn adopt_survey(&mut self, mut survey: Survey) -> Result<(), UsageError> {
        let Some(project) = self.interface.project() else { return Ok(()) };
        let settings = self.unit_tests.clone().unwrap_or_default();
        let mistake = |why: String| UsageError::new("config", format!("in `unit_tests` of `{}`, {why}", self.name));
        let tests =
            if survey.tests.is_empty() { Vec::new() } else { settings.tests_of(&mut survey.tests).map_err(mistake)? };
        let has_weights = settings.has_points() || survey.counted().any(|test| test.weight.is_some());
        if has_weights && self.scoring.groups.is_empty() && self.scoring.points.is_none() {
            self.scoring.points = Some(total_weight(&tests)).filter(|total| *total > 0.0);
        }
        self.interface.unit_tests =
            Some(TestedBy::Project(TestProject { survey: Some(survey), ..project.clone() }.into()));
        self.tests.extend(tests);
        self.tests.sort_by_key(|test| test.origin);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weights(settings: &str, listed: &[(&str, Option<f64>)]) -> Vec<f64> {
        let test = |(name, weight): &(&str, Option<f64>)| ListedTest {
            name: name.to_string(),
            weight: *weight,
            ..ListedTest::default()
        };
        let tests =
            toml::from_str::<UnitTests>(settings).unwrap().tests_of(&mut Vec::from_iter(listed.iter().map(test)));
        tests.unwrap().iter().filter_map(|test| test.arguments.weight).collect()
    }

    #[test]
    fn cases_share_their_functions_points_and_a_test_without_a_weight_has_none_beside_others() {
        let cases = [("t/a/[1]", None), ("t/a/[2]", None), ("t/b", None)];
        assert_eq!(weights("", &cases), [1.0, 1.0, 1.0]);
        assert_eq!(weights("points = { a = 5 }", &cases), [2.5, 2.5, 1.0]);
        assert_eq!(weights("points = { 'a/[2]' = 5 }", &cases), [1.0, 5.0, 1.0]);
        assert_eq!(weights("points = { c = 2 }", &[("a", Some(9.0)), ("b", None), ("c", Some(1.0))]), [9.0, 0.0, 2.0]);
    }
}
