//! The tests of a Kattis package, with the settings that they inherit from their folders.

use std::collections::BTreeMap;
use std::sync::Arc;

use judge_model::{Files, UsageError};

use super::Package;
use super::yaml::Yaml;
use crate::folder::TestReader;
use crate::tool::under;
use crate::{Arguments, Checker, Gravity, KattisFlags, Origin, Probe, Problem, Test};

const KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags accept_score reject_score range scoring max_score score_aggregation require_pass args input_validator_args output_validator_args input_visualizer_args output_visualizer_args static_validator_args static_validation_score full_feedback hint description";

/// The settings of each folder under `data/` that has any, by its path from there.
pub(super) struct Data(pub(super) BTreeMap<String, Yaml>);

/// A name and the folders above it, from the nearest to the top.
fn upwards(name: &str) -> impl Iterator<Item = &str> {
    [name].into_iter().chain(name.rmatch_indices('/').map(|(at, _)| &name[..at])).chain([""])
}

impl Data {
    /// The nearest settings that have one of some keys, and that key.
    pub(super) fn inherited<'k>(&self, name: &str, keys: &[&'k str]) -> Option<(&Yaml, &'k str)> {
        let mut all = upwards(name).filter_map(|folder| self.0.get(folder));
        all.find_map(|settings| Some((settings, *keys.iter().find(|key| settings.get(key).is_some())?)))
    }

    pub(super) fn words(&self, name: &str, keys: &[&str]) -> Result<Vec<String>, UsageError> {
        Ok(self
            .inherited(name, keys)
            .map(|(settings, key)| settings.words(key))
            .transpose()?
            .flatten()
            .unwrap_or_default())
    }

    fn arguments(&self, name: &str, flags: &[String], problem: &Problem) -> Result<Arc<Arguments>, UsageError> {
        const CHECKER: [&str; 2] = ["output_validator_args", "output_validator_flags"];
        let checker = [flags, &self.words(name, &CHECKER)?].concat();
        if let (Checker::Builtin(_), None, Some((settings, key))) =
            (&problem.checker, &problem.interactor, self.inherited(name, &CHECKER))
        {
            KattisFlags::default().with(&checker).map_err(|why| settings.mistake(key, &format!("is wrong: {why}")))?;
        }
        let mut validators = BTreeMap::new();
        if let Some((settings, key)) = self.inherited(name, &["input_validator_args", "input_validator_flags"]) {
            match settings.section(key) {
                Ok(each) if each.get("flags").is_some() => {
                    validators.extend(each.words("flags")?.map(|words| (each.text("name").unwrap_or_default(), words)))
                }
                Ok(each) => {
                    for validator in each.map.keys() {
                        validators.insert(validator.clone(), each.words(validator)?.unwrap_or_default());
                    }
                }
                Err(_) => validators.extend(settings.words(key)?.map(|words| (String::new(), words))),
            }
        }
        Ok(Arguments {
            program: self.words(name, &["args"])?,
            checker,
            validators,
            full_points: Some(0.0),
            ..Arguments::default()
        }
        .into())
    }
}

/// An input outside `sample/` and `secret/` is a probe for the validators or the checker, or else is named in a warning.
fn read_unjudged(
    package: Package<'_>,
    files: &Files,
    name: &str,
    data: &Data,
    flags: &[String],
    problem: &mut Problem,
) -> Result<(), UsageError> {
    let whole = format!("data/{name}.in");
    let is_valid = name.starts_with("valid_");
    let is_output = name.split('/').next().is_some_and(|top| top.contains("_output"));
    let misplaced = !name.starts_with("invalid_") && !is_valid;
    let file = |ending: &str| files.get(&format!("{name}.{ending}")).cloned();
    let output = if is_output { file("out") } else { None };
    if name.starts_with("invalid_input") || output.is_some() && problem.interactor.is_none() {
        let input = files[&format!("{name}.in")].clone();
        let test = Test {
            arguments: data.arguments(name, flags, problem)?,
            ..Test::new(&whole, Origin::Stored, input, file("ans"))
        };
        problem.probes.push(Probe { test, output, is_valid, may_crash: false });
    } else if !misplaced {
        problem.leave_out(package.about(&whole, " is not supported: nothing is tried on it"), Gravity::Slight);
    }
    if misplaced {
        problem.warnings.push(package.about(&whole, " is not a test. Move it under data/sample or data/secret"));
    }
    Ok(())
}

pub(super) fn read(package: Package<'_>, flags: &[String], problem: &mut Problem) -> Result<Data, UsageError> {
    let mut files = under(package.files, "data");
    let mut data = Data(BTreeMap::new());
    files.retain(|path, _| !path.contains(".files/"));
    let is_judged = |path: &str| path.starts_with("sample/") || path.starts_with("secret/");
    for path in files.keys().filter(|path| is_judged(path) || !path.contains('/')) {
        let Some(name) = path.strip_suffix(".yaml") else { continue };
        let (folder, stem) = name.rsplit_once('/').unwrap_or(("", name));
        let settings = Yaml::read(package, &format!("data/{path}"))?;
        problem.warnings.extend(settings.unknown_keys(KEYS));
        data.0.insert(if ["testdata", "test_group"].contains(&stem) { folder } else { name }.into(), settings);
    }
    let mut reader = TestReader::new(package.folder);
    for (path, input) in &files {
        let whole = format!("data/{path}");
        let Some(name) = path.strip_suffix(".in") else {
            if path
                .strip_suffix(".ans")
                .is_some_and(|name| is_judged(name) && !files.contains_key(&format!("{name}.in")))
            {
                problem.warnings.push(package.about(&whole, " has no input beside it, so it is not a test"));
            }
            continue;
        };
        if !is_judged(name) {
            read_unjudged(package, &files, name, &data, flags, problem)?;
            continue;
        }
        let answer = files.get(&format!("{name}.ans"));
        if answer.is_none() && problem.interactor.is_none() {
            return Err(package.mistake(&whole, &format!(" has no answer. Add {name}.ans")));
        }
        let origin = if name.starts_with("sample/") { Origin::Sample } else { Origin::Stored };
        let mut test = reader.read(name, origin, (&whole, input), answer)?;
        test.arguments = data.arguments(name, flags, problem)?;
        test.files = under(package.files, &format!("data/{name}.files"));
        problem.tests.push(test);
    }
    problem.warnings.extend(reader.warning());
    // A package orders tests by name, letter by letter.
    problem.tests.sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
    let is_empty = |folder: &&str| !problem.tests.iter().any(|test| upwards(&test.name).any(|above| above == *folder));
    if let Some(folder) =
        data.0.keys().map(String::as_str).filter(|folder| folder.starts_with("secret/")).find(is_empty)
    {
        return Err(package.mistake(&format!("data/{folder}"), " has settings but no tests. Add NAME.in with NAME.ans"));
    } else if problem.tests.is_empty() {
        return Err(package.mistake("data/secret", " has no tests. Add NAME.in with NAME.ans"));
    } else if is_empty(&"secret") {
        let message = " has no tests, so only the samples are judged. Add some, or copy the samples there";
        problem.assume(crate::Guess::MissingTest(package.about("data/secret", message)));
    }
    problem.arguments = data.arguments(problem.last_secret_folder(), flags, problem)?;
    Ok(data)
}
