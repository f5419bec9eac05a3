//! The teacher's files that are laid over every submission: those of `provide`, and the unit tests.

use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_files::{file_name, path_text};
use judge_languages::known;
use judge_model::{Blob, Files};

use crate::assembly::Assembly;
use crate::packages::autograding;
use crate::starter::{self, Starter, read_project};
use crate::{Answers, Problem, TestedBy, UnitTests, read_folder};

/// For each unit test, unless the problem says otherwise. The teacher's own command has no limits, so these are wide.
const UNIT_TEST_TIME: Duration = Duration::from_secs(10);
const UNIT_TEST_MEMORY: u64 = 1 << 30;
/// A project may give its tests more, up to these.
const MOST_GIVEN_TIME: Duration = Duration::from_secs(120);
const MOST_GIVEN_MEMORY: u64 = 4 << 30;
/// What a runtime needs beside its heap.
const BESIDE_HEAP: u64 = 512 << 20;

#[derive(Default)]
pub(crate) struct Provided {
    files: Files,
    /// The files of a command.
    for_command: Files,
    starter: Option<Starter>,
    /// The tests for GitHub Classroom that the starter has.
    classroom_file: Option<PathBuf>,
}

/// A file or a folder that a key names.
struct Named {
    real: PathBuf,
    /// Its path within the problem's folder, or else its name.
    name: String,
}

impl Named {
    /// A folder's files have `prefix` in front.
    fn read(&self, prefix: &str) -> Result<Files, String> {
        if self.real.is_file() {
            return Ok([(self.name.clone(), Blob::from_file(&self.real).map_err(|error| error.to_string())?)].into());
        }
        let inside = read_folder(&self.real).map_err(|error| error.message)?.into_iter();
        let wanted = inside.filter(|(path, _)| !known(|lore| lore.caches).any(|cache| path.contains(cache)));
        Ok(wanted.map(|(path, file)| (format!("{prefix}{path}"), file)).collect())
    }
}

impl Assembly<'_> {
    /// Finds what a key names, and takes it out of the problem's `files`, among which it could pass for tests.
    fn find_named(&self, key: &str, path: &Path, folder: &Path, files: &mut Files) -> Result<Named, String> {
        let inner =
            judge_files::inner_path(&path_text(path).replace('\\', "/")).filter(|inner| folder.join(inner).exists());
        let real = inner.as_ref().map(|inner| folder.join(inner));
        let real =
            real.or_else(|| [folder.join(path), self.config.resolve(path)].into_iter().find(|path| path.exists()));
        let real = real.ok_or_else(|| {
            format!("`{key}` names {}, which is not there. Check the path", folder.join(path).display())
        })?;
        let holds = |other: &Path| {
            real.canonicalize().is_ok_and(|real| other.canonicalize().is_ok_and(|other| other.starts_with(real)))
        };
        let is_for_framework =
            key == "unit_tests" && self.settings.unit_tests.as_ref().is_some_and(|tests| tests.command.is_none());
        if is_for_framework && holds(&self.config.file) {
            return Err(format!(
                "`{key}` names a folder that holds {}, and may hold the class's work and grades. Put the project in a folder beside that file, and name it",
                file_name(&self.config.file)
            ));
        } else if !is_for_framework && holds(folder) {
            return Err(format!(
                "`{key}` names the problem's own folder or one above it, which holds its answers. Name what is in it"
            ));
        }
        let is_kept = |file: &str| {
            inner.as_deref() == Some("")
                && (file.starts_with("submissions/") || file.starts_with("reference") || file == "statement.md")
        };
        files.retain(|file, _| is_kept(file) || inner.as_ref().is_none_or(|inner| !Path::new(file).starts_with(inner)));
        Ok(Named { name: inner.filter(|inner| !inner.is_empty()).unwrap_or_else(|| file_name(&real)), real })
    }

    pub(crate) fn provided(&self, folder: &Path, files: &mut Files) -> Result<Provided, String> {
        let mut provided = Provided::default();
        for path in &self.settings.provide.0 {
            provided.files.extend(self.find_named("provide", path, folder, files)?.read("")?);
        }
        let Some(settings) = &self.settings.unit_tests else { return Ok(provided) };
        let about = |why: String| format!("in `unit_tests`, {why}");
        let mut tests = Files::new();
        for path in &settings.files.0 {
            let named = self.find_named("unit_tests", path, folder, files)?;
            if settings.files.0.len() == 1 && named.real.is_dir() && settings.command.is_none() {
                let whole = read_project(&named.real).map_err(about)?;
                if starter::is_project(&file_name(&named.real), &whole) {
                    provided.starter = Some(Starter::of_project(&named.real, whole).map_err(about)?);
                    provided.classroom_file = autograding::file_in(&named.real);
                    return Ok(provided);
                }
            }
            // A folder of tests keeps its name, as it has in a student's own project.
            tests.extend(named.read(&format!("{}/", named.name))?);
        }
        match settings.command {
            Some(_) => provided.for_command = tests,
            None => provided.starter = Some(Starter::of_tests(tests, files).map_err(about)?),
        }
        Ok(provided)
    }

    fn apply_unit_tests(
        &self,
        settings: &UnitTests,
        starter: Option<Starter>,
        problem: &mut Problem,
    ) -> Result<(), String> {
        if let Some(test) = problem.tests.first() {
            return Err(format!("it has both `unit_tests` and tests such as {}. Make a problem of each", test.name));
        }
        let about = |why: String| format!("in `unit_tests`, {why}");
        if let Some(command) = &settings.command {
            let answers = if problem.reference.is_some() { Answers::Optional } else { self.answers };
            let (tested_by, tests) = settings.read_command(command, answers).map_err(about)?;
            problem.scoring.points = settings.total(&tests).filter(|_| self.settings.groups.is_empty());
            problem.interface.unit_tests = Some(tested_by);
            problem.tests = tests;
        } else if let Some(starter) = starter.filter(|starter| starter.project.language.is_some()) {
            problem.take_starter(starter);
        } else {
            return Err(about(starter::no_known_framework()));
        }
        problem.unit_tests = Some(settings.clone());
        Ok(())
    }

    pub(crate) fn apply_provided(&self, provided: Provided, problem: &mut Problem) -> Result<(), String> {
        if let Some(settings) = &self.settings.unit_tests {
            self.apply_unit_tests(settings, provided.starter, problem)?;
            if let Some(file) = provided.classroom_file.filter(|_| !settings.has_points()) {
                problem.warnings.push(format!(
                    "`unit_tests` goes by the tests, and not by the steps and points in {}. For those, name the project as `dir`",
                    file.display()
                ));
            }
        }
        if problem.interface.unit_tests.is_some() {
            problem.scoring.samples = true;
            let (time, memory) = problem.limits_of_project();
            problem.limits.time = self.settings.time_limit.map_or(time, |time| time.0);
            problem.limits.memory = self.settings.memory_limit.map_or(memory, |memory| memory.0);
            problem.spec = None;
            problem.generators.clear();
        }
        if let Some(TestedBy::Project(project)) = &mut problem.interface.unit_tests {
            std::sync::Arc::make_mut(project).stubs.retain(|path| !provided.files.contains_key(path));
        }
        let all: Files = provided.files.into_iter().chain(provided.for_command).collect();
        if !all.is_empty() {
            problem.included.entry("default".into()).or_default();
            for included in problem.included.values_mut() {
                included.extend(all.clone());
            }
        }
        Ok(())
    }
}

impl Problem {
    /// The time and the memory for each unit test.
    fn limits_of_project(&self) -> (Duration, u64) {
        let (mut time, mut memory) = (UNIT_TEST_TIME, UNIT_TEST_MEMORY);
        if let Some(project) = self.interface.project()
            && let Some(testing) = project.testing()
        {
            let teachers = self.included.values().flatten().filter(|(path, _)| !project.stubs.contains(*path));
            for text in teachers.filter(|(path, _)| !path.contains("-lock.")).map(|(_, file)| starter::text_of(file)) {
                time = time.max(testing.time_given(&text).unwrap_or_default());
                memory = memory.max(testing.heap_given(&text).map_or(0, |heap| heap + BESIDE_HEAP));
            }
        }
        (time.min(MOST_GIVEN_TIME), memory.min(MOST_GIVEN_MEMORY))
    }

    pub(crate) fn take_starter(&mut self, Starter { project, files }: Starter) {
        self.interface.unit_tests = Some(TestedBy::Project(project.into()));
        self.included = [("default".into(), files)].into();
    }
}
