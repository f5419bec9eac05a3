//! The programs that belong to a problem.

use std::path::{Path, PathBuf};

use judge_files::path_text;
use judge_languages::{Project, TESTLIB_HEADER, known};
use judge_model::{Blob, Files};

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

    /// Whether its source names testlib's header.
    pub fn uses_testlib(&self) -> bool {
        let files = match self {
            Self::Path(path) if path.is_dir() => crate::read_folder(path).unwrap_or_default(),
            Self::Path(path) => Blob::from_file(path).map(|file| (path_text(path), file)).into_iter().collect(),
            Self::Code(code) => code.files.clone(),
        };
        files.iter().any(|(path, file)| names_testlib(path, file))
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

/// Whether a file is a source in a language that has testlib, and includes it.
pub(crate) fn names_testlib(path: &str, file: &Blob) -> bool {
    const LONGEST_SOURCE: usize = 1 << 20;
    let is_own = |extension: &&str| path.to_lowercase().ends_with(&format!(".{extension}"));
    let mut languages = judge_languages::built_ins().filter(|language| language.packages.testlib.is_some());
    languages.any(|language| language.packages.reference_extensions.iter().any(is_own))
        && file.head(LONGEST_SOURCE).is_ok_and(|head| judge_files::decode(&head).contains(TESTLIB_HEADER))
}
