//! The programs that belong to a problem.

use std::path::{Path, PathBuf};

use judge_files::path_text;
use judge_languages::{Project, known};
use judge_model::Files;

/// A reference, a generator, a validator, a checker or an interactor.
#[derive(Clone, Debug)]
pub enum Tool {
    /// A source file, an executable or a folder. It is read when needed, with the headers that it names.
    Path(PathBuf),
    Code(Code),
}

impl Tool {
    /// How messages name it.
    pub fn name(&self) -> String {
        match self {
            Self::Path(path) => path_text(path),
            Self::Code(code) => code.name.clone(),
        }
    }
}

/// A program whose files are at hand.
#[derive(Clone, Debug, Default)]
pub struct Code {
    pub name: String,
    pub files: Files,
    /// The files for the compiler, the one that it starts in first. Empty leaves the choice to the engine.
    pub compiled: Vec<String>,
    /// `None` leaves that to the engine too.
    pub language: Option<String>,
    /// Flags that its package gives the compiler, after those of the rules.
    pub flags: Vec<String>,
    /// Whether its files are ready for the compiler, whatever their encoding.
    pub verbatim: bool,
    /// For verbatim files.
    pub project: Option<Project>,
    /// For others: whether a Makefile or a language's manifest among them says how they are built, as it does for a student's.
    pub may_be_project: bool,
}

impl Code {
    /// The file or the folder at a path among a problem's files.
    pub(crate) fn at(folder: &Path, files: &Files, path: &str) -> Self {
        let files = match files.get(path) {
            Some(blob) => Files::from([(path.rsplit('/').next().unwrap_or(path).into(), blob.clone())]),
            None => under(files, path),
        };
        Self { name: path_text(&folder.join(path)), files, ..Self::default() }
    }
}

/// The files in a folder, by their paths within it.
pub(crate) fn under(files: &Files, folder: &str) -> Files {
    let start = format!("{folder}/");
    files
        .range(start.clone()..)
        .map_while(|(path, blob)| Some((path.strip_prefix(&start)?.into(), blob.clone())))
        .collect()
}

/// The names of the files and folders directly in a folder.
pub(crate) fn children(files: &Files, folder: &str) -> Vec<String> {
    let mut names: Vec<String> =
        under(files, folder).keys().filter_map(|path| path.split('/').next()).map(String::from).collect();
    names.dedup();
    names
}

/// Whether a file beside programs is, by its name, a note, a header, data or something that a compiler left.
pub(crate) fn is_no_program(name: &str) -> bool {
    const ENDINGS: [&str; 12] = ["md", "txt", "pdf", "yaml", "h", "hpp", "in", "ans", "out", "spec", "bin", "bak"];
    let lower = name.to_lowercase();
    let mut endings = ENDINGS.iter().chain(known(|lore| lore.compiled_extensions));
    lower.starts_with("readme")
        || lower.ends_with('~')
        || known(|lore| lore.caches).any(|cache| *cache == lower)
        || lower.rsplit_once('.').is_some_and(|(_, ending)| endings.any(|other| *other == ending))
}
