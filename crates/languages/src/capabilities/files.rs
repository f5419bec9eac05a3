//! How a language's files are named, and how they name each other.

use judge_model::Files;
use judge_syntax::{Import, Unreadable};

/// Which files a source's imports stand for. They are copied into its build.
pub struct Imports {
    /// A source without this word is not parsed for them. A class has thousands of files. `None` if none are copied.
    pub keyword: Option<&'static str>,
    /// Those that an import may mean.
    pub files: fn(Import) -> Vec<Wanted>,
    /// The file that the teacher's driver asks for by a name, if it could be the submission's main file, which is given.
    pub requested_file: Option<fn(name: &str, main: &str) -> Option<String>>,
}

pub struct Wanted {
    pub path: String,
    /// If not, it is looked for only in the folders of `--include`.
    pub may_be_beside: bool,
}

impl Wanted {
    pub(crate) fn beside(path: String) -> Self {
        Self { path, may_be_beside: true }
    }
}

/// For a language that has `#include` and a linker.
pub struct Headers {
    /// The flags by which the compiler finds the headers among some files.
    pub folders: fn(&Files) -> Vec<String>,
    /// Splits flags into those for the compiler, and those that must follow the sources.
    pub split_for_linking: fn(&[String]) -> [Vec<String>; 2],
    /// The flag that has the linker take the first of two `main`s.
    pub first_main_counts: &'static str,
}

/// For a compiler that cares what a file is called.
pub struct Naming {
    /// It holds for every table whose first extension is this.
    pub extension: &'static str,
    /// `None` leaves the file the usual name.
    pub name: fn(&Staging<'_>) -> Result<Option<StagedName>, Unreadable>,
}

/// A source that is about to be named for its build.
pub struct Staging<'a> {
    /// Its place among those that are compiled. The main file is 0.
    pub number: usize,
    /// What its author calls it.
    pub name: &'a str,
    pub text: &'a str,
}

pub enum StagedName {
    Whole(String),
    Extension(&'static str),
}
