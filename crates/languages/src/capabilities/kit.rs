//! How the judge's own code is added to a program.

use judge_model::{Blob, Files};

/// Code of the judge's own that is built once, for all programs.
pub struct OwnCode {
    pub language: &'static str,
    /// Each with its name and its text.
    pub files: &'static [(&'static str, &'static str)],
    /// In the place of the rules' flags, which may be too strict for it.
    pub flags: &'static [&'static str],
}

/// What changes in a build and a run when the judge's own code starts first. That code is among the program's files.
#[derive(Clone, Default)]
pub struct Driver {
    /// The files for the compiler, in place of the program's own. Without any, nothing is compiled.
    pub compiled: Vec<String>,
    pub flags: Vec<String>,
    /// What `{main}` stands for when it is run, in place of the main file.
    pub start: Option<String>,
    /// What `{entry}` stands for.
    pub entry: Option<&'static str>,
    /// Files to add to those that the compiler makes.
    pub built: Files,
    /// For a driver that runs a script piece by piece, the bytes of the top-level statements to run.
    pub statements: Vec<[usize; 2]>,
}

/// A program's files, while a language adds a driver to them.
///
/// Whatever is added to the submission's own file goes on its first line or after its last, so its lines keep their numbers.
pub struct Kit {
    pub files: Files,
    /// The path of the submission's main file.
    pub main: String,
    pub driver: Driver,
}

impl Kit {
    /// Adds a file at the top, and gives its path.
    pub(crate) fn add(&mut self, path: &str, text: &str) -> String {
        self.files.insert(path.into(), Blob::from_bytes(text.as_bytes().to_vec()));
        path.into()
    }

    /// Adds a file beside the main one, and gives its path.
    pub(crate) fn add_beside_main(&mut self, name: &str, text: &str) -> String {
        match self.main.rsplit_once('/') {
            Some((folder, _)) => self.add(&format!("{folder}/{name}"), text),
            None => self.add(name, text),
        }
    }

    pub(crate) fn replace_main(&mut self, text: String) {
        self.files.insert(self.main.clone(), Blob::from_bytes(text.into_bytes()));
    }
}
