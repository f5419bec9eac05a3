//! How a language's test frameworks are run on a teacher's project.
//!
//! The framework lists its own tests, once, on the teacher's files: that is the [`Survey`]. Each submission is then laid
//! into the project, which gives a [`Work`]. The language's [`Harness`] builds that, says how some of its tests are
//! started, and reads a [`Report`] of what they did. The engine does the rest, alike for every language.

mod report;
mod survey;
mod work;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_model::{CompileError, Error, Files};
use serde::{Deserialize, Serialize};

pub(crate) use self::report::{ORDER, heard_survey};
pub use self::report::{Outcome, Progress, REPORT, Report, Status};
pub use self::survey::{ListedTest, Survey, TestPlace};
pub use self::work::{
    Work, is_named_as_test, is_test_setting, is_tested_source, name_of, text_blob, without_extension,
};
use crate::Workshop;

pub struct UnitTesting {
    /// For people, as in "GoogleTest, Catch2".
    pub frameworks: &'static str,
    /// Of its sources.
    pub extensions: &'static [&'static str],
    /// Those of them that are documents with a source inside. They are laid into a project under the first extension.
    pub documents: &'static [&'static str],
    /// A folder with one of these at its top is a whole project.
    pub manifests: &'static [&'static str],
    /// A pattern for the paths of files that say how tests are built or run. The teacher's count, and never a student's.
    pub settings: &'static str,
    /// Tells whose a file of the teacher's project is, from its path and its text. It finds no tests: the framework does.
    pub holds: fn(&str, &str) -> Holds,
    /// Whether tests reach a source only by its name. Otherwise any may have what they use.
    pub finds_files_by_name: bool,
    /// Whether a build heeds [`Work::flags`].
    pub takes_flags: bool,
    pub signs: &'static [Sign],
    /// A pattern for the text of a test whose first statement skips it.
    pub skips_at_once: &'static str,
    /// Patterns for a time that a project gives its tests, each with the milliseconds in its unit.
    pub time_limits: &'static [(&'static str, u64)],
    /// A pattern for the heap that it gives them: in megabytes, or with a `g` after it.
    pub memory_limit: Option<&'static str>,
    pub outline: Outline,
    /// For the words of a command that runs a framework, patterns for the names of the tests that it runs.
    pub selection: fn(&[&str]) -> Option<Vec<String>>,
    pub harness: &'static dyn Harness,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    NoTests,
    Tests,
    /// A file that students complete, with the teacher's tests in it.
    CodeAndTests,
}

/// What honest code has no use for. A submission that has it earns nothing until the teacher has looked.
pub struct Sign {
    pub pattern: &'static str,
    /// It follows a file's name and line.
    pub meaning: &'static str,
}

/// How a test is cut out of a source.
pub struct Outline {
    /// The names of the nodes, besides the root, whose children may be tests.
    pub containers: &'static [&'static str],
    /// What stands in its place. `{line}` is its first line.
    pub filler: &'static str,
    /// Lets a source build again once tests are cut out of it.
    pub mend: fn(String) -> String,
}

/// What a build has made of a submission. Its files lie in a folder of the cache.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Assembled {
    /// By [group](ListedTest::group), the file that runs its tests.
    pub programs: BTreeMap<String, String>,
    /// By group, why there is none.
    pub rejections: BTreeMap<String, String>,
    /// Names that the tests use, and that the submission lacks.
    pub missing: Vec<String>,
    /// For the student, of their own files.
    pub remarks: Vec<String>,
    /// As a [`Sign`] would say it, with the place in front.
    pub suspicion: Option<String>,
    /// The folder that it was built in, if its programs may have that path in them.
    pub built_in: String,
}

impl Assembled {
    /// A submission is rejected only if nothing of it can be tested.
    pub(crate) fn unless_all_rejected(self) -> Result<Self, CompileError> {
        match self.rejections.values().next() {
            Some(message) if self.programs.is_empty() => Err(CompileError::said(message.clone())),
            _ => Ok(self),
        }
    }
}

/// Some tests of one group, to be run in one process.
pub struct Batch<'a> {
    pub work: &'a Work,
    pub survey: &'a Survey,
    pub assembled: &'a Assembled,
    /// Where the build's files lie.
    pub built: &'a Path,
    /// The run's working folder.
    pub folder: &'a Path,
    pub tests: &'a [&'a ListedTest],
    /// A line of a report counts only if it starts with this.
    pub token: &'a str,
    /// In bytes.
    pub memory: u64,
}

impl Batch<'_> {
    pub(crate) fn group(&self) -> &str {
        self.tests.first().map_or("", |test| &test.group)
    }

    pub(crate) fn ids(&self) -> Vec<&str> {
        self.tests.iter().map(|test| test.id.as_str()).collect()
    }

    /// Whether it has every test of its group, so that the framework needs no filter.
    pub(crate) fn is_whole_group(&self) -> bool {
        self.survey.tests.iter().filter(|test| test.group == self.group()).count() == self.tests.len()
    }

    /// The file that runs its tests, within the build.
    pub(crate) fn program(&self) -> &str {
        self.assembled.programs.get(self.group()).map_or("", String::as_str)
    }
}

/// What a box needs in order to use the packages that a project declares.
#[derive(Default)]
pub struct Installed {
    pub readable: Vec<PathBuf>,
    pub environment: Vec<String>,
    /// Folders of programs, for the `PATH`.
    pub programs: Vec<PathBuf>,
    /// Names in the working folder, and what each leads to.
    pub links: Vec<(String, PathBuf)>,
}

/// How a batch is started.
#[derive(Default)]
pub struct Launching {
    pub command: Vec<String>,
    /// What the working folder holds.
    pub files: Files,
    /// Where in that folder it starts.
    pub folder: String,
    pub installed: Installed,
    /// The CPU time that the framework may need before it gets to a test.
    pub start_up: Duration,
    /// Whether it runs a compiler.
    pub builds: bool,
}

pub trait Harness: Sync {
    /// Has the framework list its tests. The work is the starter alone, or the starter with a reference in it.
    fn survey(&self, workshop: &dyn Workshop, work: &Work) -> Result<Survey, Error>;

    /// Fills a folder with what runs need. Whatever may be the teacher's fault, or the machine's, is an [`Error`].
    fn build(
        &self,
        workshop: &dyn Workshop,
        work: &Work,
        survey: &Survey,
        folder: &Path,
    ) -> Result<Result<Assembled, CompileError>, Error>;

    /// Installs, once, what the teacher's files declare.
    fn install(&self, _workshop: &dyn Workshop, _work: &Work) -> Result<Installed, Error> {
        Ok(Installed::default())
    }

    fn launch(&self, workshop: &dyn Workshop, batch: &Batch<'_>) -> Result<Launching, Error>;

    /// `output` is the run's standard output, and `report` is what it wrote to [`REPORT`]. Either may be cut short.
    fn read(&self, batch: &Batch<'_>, _output: &str, report: &str) -> Report {
        Report::of_events(report, batch.token)
    }
}
