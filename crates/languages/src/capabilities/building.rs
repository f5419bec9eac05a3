//! What a language does in a build, beyond the one command of its table.

use std::path::{Path, PathBuf};

use judge_model::{CompileError, Error, Files, Key};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::LanguageSettings;

/// Is called before the compiler is, in a build of any language. It does nothing unless a key of the table asks for it.
pub type Prepare = fn(&dyn Workshop, &LanguageSettings, &mut Build<'_>) -> Result<Compiled, Error>;
/// Builds the package in a folder. It gives the path of the executable, or the compiler's message.
pub type BuildPackage = fn(&dyn Workshop, &Path) -> Result<Result<PathBuf, String>, Error>;
/// Other flags with which files that were rejected may yet be built.
type SecondTries = fn(&Files) -> Vec<Vec<String>>;
/// What to add to a compiler's message.
type Advise = fn(&str, &LanguageSettings) -> Option<String>;

pub struct Building {
    /// Whether a submission's Makefile says how it is built.
    pub takes_makefiles: bool,
    /// The name of the file by which a submission in this language describes itself.
    pub manifest: Option<&'static str>,
    /// For a problem's own program that has that file. Unlike a submission's, it is trusted to fetch what it needs.
    pub build_package: Option<BuildPackage>,
    pub prepare: Option<Prepare>,
    pub second_tries: Option<SecondTries>,
    pub advice: Option<Advise>,
}

impl Building {
    pub(crate) const NONE: Self = Self {
        takes_makefiles: false,
        manifest: None,
        build_package: None,
        prepare: None,
        second_tries: None,
        advice: None,
    };
}

/// A submission that says itself how it is built. Its files keep their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Project {
    Make,
    /// By its language's [manifest](Building::manifest). Ledgers and a cluster's messages have it under this other name.
    #[serde(rename = "Cargo")]
    Manifest,
    /// By the teacher's project, whose unit tests it is for.
    Tested,
}

impl Project {
    pub fn is_makefile(name: &str) -> bool {
        ["GNUmakefile", "makefile", "Makefile"].contains(&name)
    }
}

/// A build that is about to start.
pub struct Build<'a> {
    pub files: &'a Files,
    /// The first of the files that the compiler is given.
    pub first: &'a str,
    /// The submission's own main file.
    pub main: &'a str,
    pub project: Option<Project>,
    /// False for a build with sanitizers or for a debugger, whose flags few other builds share.
    pub is_ordinary: bool,
    /// Where the files lie.
    pub workspace: &'a Path,
    pub flags: Vec<String>,
    /// These follow the others.
    pub driver_flags: &'a [String],
    /// What the compiler may read, besides its toolchain.
    pub readable: Vec<PathBuf>,
}

pub enum Compiled {
    Done,
    Failed(CompileError),
}

/// One run of a tool, in a box that can read the toolchain.
#[derive(Clone)]
pub struct Job<'a> {
    pub command: Vec<String>,
    /// The one folder that it can write to.
    pub workspace: &'a Path,
    pub readable: Vec<PathBuf>,
    pub environment: Vec<String>,
}

/// How a tool ended, and all that it printed: standard output, and then standard error.
pub struct Heard {
    pub is_success: bool,
    /// Paths in it start from the workspace.
    pub text: String,
}

/// A folder in the cache, and what its maker noted of it.
pub struct Kept {
    pub folder: PathBuf,
    pub notes: Vec<String>,
}

/// Fills a folder, and gives the notes to keep with it.
pub type Make<'a> = &'a dyn Fn(&Path) -> Result<Result<Vec<String>, CompileError>, Error>;

/// What the engine lends a language for a build.
pub trait Workshop {
    /// The path of the language's compiler.
    fn compiler(&self) -> String;

    /// The path of the language's runtime.
    fn runtime(&self) -> String;

    /// Fills in the placeholders of the language's table, such as `{packages}`.
    fn fill(&self, template: &str) -> String;

    /// What the toolchain says of its version.
    fn version(&self) -> &str;

    /// Looks beside the compiler, and then along the `PATH`.
    fn find_program(&self, name: &str) -> Option<PathBuf>;

    /// Runs one of the user's own tools outside any box, so it must be given nothing of a submission's.
    /// The inner error is its complaint.
    fn ask(&self, program: &Path, arguments: &[String]) -> Result<Result<String, String>, Error>;

    fn run(&self, job: Job<'_>) -> Result<Compiled, Error>;

    /// The same where what it prints is wanted.
    fn hear(&self, job: Job<'_>) -> Result<Heard, Error>;

    /// The same for a tool that runs nothing of a submission's, changes none of its files, and can stay up for the next job.
    ///
    /// With `JUDGE_SERVE` set, it writes the line `0` to descriptor 4 when it is ready. It then reads the name of a folder
    /// from descriptor 3, does its work there, and writes that line again. Without, it works once in its working folder.
    fn hear_standing(&self, job: Job<'_>) -> Result<Heard, Error>;

    /// A new workspace with these files in it, which a box may change.
    fn workspace_with(&self, files: &Files) -> Result<TempDir, Error>;

    /// Makes a name in a workspace lead to a kept file or folder.
    fn link(&self, kept: &Path, name: &Path) -> Result<(), Error>;

    /// Gives a folder of a workspace a link to each file under a kept one, so that a tool can add to them and change none.
    fn link_files(&self, kept: &Path, folder: &Path) -> Result<(), Error>;

    fn new_workspace(&self) -> Result<TempDir, Error>;

    /// Writes a file that a box can read.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error>;

    /// Copies a file that a tool has made, and lets it be run. A box may be unable to, so it can be copied onto itself.
    fn copy(&self, from: &Path, to: &Path) -> Result<(), Error>;

    /// The plain files under a folder, by their paths within it.
    fn files_in(&self, folder: &Path) -> Result<Vec<PathBuf>, Error>;

    /// The sources of a folder of the user's.
    fn read_folder(&self, folder: &Path) -> Result<Files, Error>;

    /// What is made once for each key and toolchain.
    fn kept(&self, shelf: &'static str, key: Key, make: Make<'_>) -> Result<Result<Kept, CompileError>, Error>;

    /// Tells the user what the wait is for.
    fn status(&self, text: String);
}

impl<'a> Job<'a> {
    /// One that needs nothing but its toolchain.
    pub fn new(command: impl IntoIterator<Item = impl Into<String>>, workspace: &'a Path) -> Self {
        let command = command.into_iter().map(Into::into).collect();
        Self { command, workspace, readable: Vec::new(), environment: Vec::new() }
    }
}

impl dyn Workshop + '_ {
    /// [`Workshop::kept`], for what no submission has a part in.
    pub(crate) fn made_once(
        &self,
        shelf: &'static str,
        key: Key,
        make: impl Fn(&Path) -> Result<Vec<String>, Error>,
    ) -> Result<Kept, Error> {
        self.kept(shelf, key, &|folder| make(folder).map(Ok))?.map_err(|error| Error::machine(error.message))
    }
}
