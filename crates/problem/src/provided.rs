//! The teacher's files that are laid over every submission: those of `provide`, and the unit tests.

use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_files::{file_name, path_text};
use judge_languages::{built_ins, known};
use judge_model::{Blob, Files};

use crate::assembly::Assembly;
use crate::{Answers, Problem, read_folder};

/// Unless the problem says otherwise. A test framework takes a good part of a second to start.
const UNIT_TEST_TIME: Duration = Duration::from_secs(5);

pub(crate) struct Provided {
    files: Files,
    unit_tests: Files,
}

impl Assembly<'_> {
    /// Reads them, and takes them out of the problem's `files`, among which they could pass for tests.
    pub(crate) fn provided(&self, folder: &Path, files: &mut Files) -> Result<Provided, String> {
        let mut gather = |key: &str, paths: &[PathBuf]| -> Result<Files, String> {
            let mut found = Files::new();
            for path in paths {
                let inner = judge_files::inner_path(&path_text(path).replace('\\', "/"))
                    .filter(|inner| folder.join(inner).exists());
                if inner.as_deref() == Some("") {
                    return Err(format!(
                        "`{key}` names the problem's own folder, which holds its answers. Name what is in it"
                    ));
                }
                let real = inner.as_ref().map(|inner| folder.join(inner));
                let real = real
                    .or_else(|| [folder.join(path), self.config.resolve(path)].into_iter().find(|path| path.exists()));
                let real = real.ok_or_else(|| {
                    format!("`{key}` names {}, which is not there. Check the path", folder.join(path).display())
                })?;
                files.retain(|file, _| inner.as_ref().is_none_or(|inner| !Path::new(file).starts_with(inner)));
                let name = inner.unwrap_or_else(|| file_name(&real));
                if real.is_file() {
                    found.insert(name, Blob::from_file(&real).map_err(|error| error.to_string())?);
                } else if real
                    .canonicalize()
                    .is_ok_and(|real| folder.canonicalize().is_ok_and(|home| home.starts_with(real)))
                {
                    return Err(format!(
                        "`{key}` names a folder that holds the problem, and so its answers. Name what is in it"
                    ));
                } else {
                    // A folder of tests keeps its name, as it has in a student's own project.
                    let prefix = if key == "provide" { String::new() } else { name + "/" };
                    let inside = read_folder(&real).map_err(|error| error.message)?.into_iter();
                    found.extend(
                        inside
                            .filter(|(path, _)| !known(|lore| lore.caches).any(|cache| path.contains(cache)))
                            .map(|(path, file)| (prefix.clone() + &path, file)),
                    );
                }
            }
            Ok(found)
        };
        let mut named = self.settings.unit_tests.as_ref().map_or(Vec::new(), |settings| settings.files.0.clone());
        let testing = built_ins().filter_map(|language| language.unit_testing);
        let fixture_names: Vec<&&str> = testing.flat_map(|testing| testing.fixtures).collect();
        let above = named.iter().filter(|path| path.is_relative()).flat_map(|path| path.ancestors().skip(1));
        let places = above.flat_map(|above| fixture_names.iter().map(|name| above.join(name)));
        let fixtures: Vec<PathBuf> = places.filter(|path| folder.join(path).is_file()).collect();
        named.extend(fixtures);
        let unit_tests = gather("unit_tests", &named)?;
        Ok(Provided { files: gather("provide", &self.settings.provide.0)?, unit_tests })
    }

    pub(crate) fn apply_provided(&self, provided: Provided, problem: &mut Problem) -> Result<(), String> {
        if let Some(settings) = &self.settings.unit_tests {
            if let Some(test) = problem.tests.first() {
                return Err(format!(
                    "it has both `unit_tests` and tests such as {}. Make a problem of each",
                    test.name
                ));
            }
            let answers = if problem.reference.is_some() { Answers::Optional } else { self.answers };
            let (framework, tests) =
                settings.read(&provided.unit_tests, answers).map_err(|why| format!("in `unit_tests`, {why}"))?;
            problem.scoring.samples = true;
            problem.scoring.points = settings.total(&tests).filter(|_| self.settings.groups.is_empty());
            problem.limits.time = self.settings.time_limit.map_or(UNIT_TEST_TIME, |time| time.0);
            problem.interface.unit_tests = Some(framework);
            problem.unit_tests = Some(settings.clone());
            problem.tests = tests;
            problem.spec = None;
            problem.generator = None;
        }
        let all: Files = provided.files.into_iter().chain(provided.unit_tests).collect();
        if !all.is_empty() {
            problem.included.entry("default".into()).or_default();
            for included in problem.included.values_mut() {
                included.extend(all.clone());
            }
        }
        Ok(())
    }
}
