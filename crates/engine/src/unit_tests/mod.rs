//! Judges a submission by the teacher's unit tests.
//!
//! A problem's project and toolchain make a [`TestBed`]. Its framework lists the tests once ([`surveying`]). Each submission
//! is laid into the project ([`placing`]) and built, and a [`sitting`] runs its tests in as few processes as it can.
//! An [`Examination`] decides what each outcome counts as, and what a student may be shown of it: for that, the visible
//! tests run again in a project that has the hidden ones cut out ([`redacting`]).
//!
//! [`command`] stands apart. It is for a framework that the judge does not know.

mod building;
pub(crate) mod command;
mod examination;
mod explaining;
mod placing;
mod redacting;
mod signs;
mod sitting;
mod surveying;

use std::sync::Arc;

use judge_languages::RuleSettings;
use judge_languages::testing::{Survey, UnitTesting, Work, is_test_setting, text_blob};
use judge_model::{Blob, Error, Files};
use judge_problem::TestProject;

pub(crate) use self::examination::Examination;
pub(crate) use self::surveying::{settled, survey};
use crate::build::Bench;
use crate::{Engine, Language, Toolchain};

/// A problem's project on this machine.
#[derive(Clone)]
struct TestBed {
    engine: Engine,
    /// That of its framework or, if its tests are all commands, of the submission.
    language: Arc<Language>,
    tools: Arc<Toolchain>,
    /// Those of a submission in another language, which the tests must build themselves.
    other_tools: Option<Arc<Toolchain>>,
    testing: Option<&'static UnitTesting>,
    rules: RuleSettings,
    survey: Arc<Survey>,
    /// The project without a submission.
    starter: Arc<Work>,
}

impl TestBed {
    fn new(
        engine: &Engine,
        project: &TestProject,
        files: &Files,
        submitted_in: Option<&Arc<Language>>,
        rules: &str,
    ) -> Result<Self, Error> {
        let language = match (&project.language, submitted_in) {
            (None, Some(language)) => Arc::clone(language),
            (name, _) => engine.languages.named(name.as_deref().unwrap_or_default())?,
        };
        let other = submitted_in.filter(|other| other.name != language.name && other.settings.compiler.is_some());
        let mut bed = Self {
            engine: engine.clone(),
            tools: engine.toolchains.of(&language)?,
            other_tools: other.and_then(|other| engine.toolchains.of(other).ok()),
            testing: project.testing(),
            rules: engine.languages.rules(rules, &language.name)?,
            language,
            survey: project.survey.clone().unwrap_or_default().into(),
            starter: Arc::default(),
        };
        let files = bed.converted(files)?;
        let stubs = project.stubs.iter().map(|path| bed.path_for_tests(path)).collect();
        bed.starter =
            Work { name: project.name.clone(), starter: files.clone(), stubs, files, ..Work::default() }.into();
        Ok(bed)
    }

    fn bench(&self) -> Bench<'_> {
        Bench { compiler: &self.engine.compiler, language: &self.language, tools: &self.tools }
    }

    fn is_source(&self, path: &str) -> bool {
        match self.testing {
            Some(testing) => testing.is_source(path),
            None => self.engine.languages.of_file(path).is_some() || judge_languages::is_header(path),
        }
    }

    fn path_for_tests(&self, path: &str) -> String {
        self.testing.map_or(path.into(), |testing| testing.path_for_tests(path))
    }

    /// With sources and settings in UTF-8 and with plain line ends. Data stays as it is.
    fn converted(&self, files: &Files) -> Result<Files, Error> {
        let mut converted = Files::new();
        for (path, file) in files {
            let is_text_setting =
                is_test_setting(path) && !judge_files::is_binary(&judge_files::tidy(&file.head(8192)?).0);
            let file = if self.is_source(path) {
                Blob::from_bytes(self.language.convert(&file.bytes()?).bytes)
            } else if is_text_setting || path.ends_with(".sh") {
                text_blob(judge_files::decode(&file.bytes()?))
            } else {
                file.clone()
            };
            // A source comes before a document of the same name.
            if self.path_for_tests(path) == *path || !files.contains_key(&self.path_for_tests(path)) {
                converted.insert(self.path_for_tests(path), file);
            }
        }
        Ok(converted)
    }
}
