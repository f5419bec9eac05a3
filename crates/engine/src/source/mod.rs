//! A program's files, as the compiler will see them.

mod code;
mod companions;
mod submitting;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_files::{file_name, path_text};
use judge_languages::testing::is_tested_source;
use judge_languages::{Driver, INCLUDED, Kit, Project, Staging};
use judge_model::{Blob, Error, Files, Key};
use judge_problem::Interface;

use crate::{Language, Languages};

/// A source is held in memory and parsed, so this bounds what one submission can cost.
const LARGEST_SOURCE: u64 = 4 << 20;
const LARGEST_EXECUTABLE: u64 = 256 << 20;

#[derive(Clone)]
pub struct Source {
    /// How messages name it.
    pub name: String,
    pub language: Arc<Language>,
    /// By their paths in the build folder. Text is UTF-8 with plain line ends.
    pub(crate) files: BTreeMap<String, Blob>,
    /// The files handed to the compiler. The program starts in the first.
    pub(crate) compiled: Vec<String>,
    /// The paths that they came with.
    pub(crate) originals: Vec<String>,
    /// For each file that had to be renamed, its name in the build folder and its own.
    pub(crate) renamed: Vec<(String, String)>,
    /// Whether it starts in a package's driver, which may run the submission in a process of its own.
    pub(crate) is_driven: bool,
    /// What its package tells the compiler.
    pub(crate) flags: Vec<String>,
    /// Its files as they were saved, if their strings are bytes in another encoding than UTF-8. See [`Self::in_encoding_of`].
    pub(crate) as_saved: Option<(judge_files::Encoding, Files)>,
    pub(crate) project: Option<Project>,
    /// How the problem that it is submitted to calls it.
    pub interface: Arc<Interface>,
    /// What its working folder holds in every run.
    pub data: Files,
    /// A reference may use standard input and output where submissions must use files.
    pub(crate) is_reference: bool,
    pub(crate) driver: Option<Driver>,
}

fn refuse(name: &str, why: &str) -> Error {
    Error::usage("source", format!("{name} {why}"))
}

/// Whether a project's build gets a file. Whatever an earlier build left would pass for up to date.
pub fn is_project_file(file: &Blob) -> bool {
    file.len() <= LARGEST_SOURCE && file.head(8192).is_ok_and(|head| !judge_files::is_binary(&head))
}

fn too_large(name: &str) -> Error {
    refuse(name, &format!("is larger than the {} MB that a source file may be", LARGEST_SOURCE >> 20))
}

impl Source {
    /// Reads a program with the headers or modules that it names, from beside it and from `include`.
    pub fn read(
        path: &Path,
        language: Option<&str>,
        languages: &Languages,
        include: &[PathBuf],
    ) -> Result<Self, Error> {
        let bytes = judge_files::read_limited(path, LARGEST_EXECUTABLE).map_err(judge_model::UsageError::from)?;
        let language = match language {
            Some(name) => languages.named(name)?,
            None => languages.of_program(&path_text(path), &bytes)?,
        };
        let (main, mut files) = companions::gather(path, &bytes, &language, include);
        files.insert(main.clone(), Blob::from_bytes(bytes));
        Self::of_files(&path_text(path), language, files, vec![main])
    }

    /// A program from files that are already at hand, with what it names from `include`.
    /// `compiled` is as for [`Self::of_files`].
    pub fn assemble(
        name: &str,
        language: Arc<Language>,
        mut files: BTreeMap<String, Blob>,
        compiled: Vec<String>,
        include: &[PathBuf],
    ) -> Result<Self, Error> {
        companions::complete(&mut files, &compiled[0], &language, include)?;
        Self::of_files(name, language, files, compiled)
    }

    /// A folder that a Makefile or its language's manifest at its top describes. `main` is the file that the program starts in.
    pub fn of_project(
        name: &str,
        language: Arc<Language>,
        project: Project,
        mut files: Files,
        main: &str,
    ) -> Result<Self, Error> {
        let is_tested = project == Project::Tested;
        files.retain(|_, file| is_tested || is_project_file(file));
        // A teacher's tests get the data as it was handed in.
        for (_, file) in files.iter_mut().filter(|(path, _)| !is_tested || *path == main || is_tested_source(path)) {
            *file = Blob::from_bytes(language.convert(&file.bytes()?).bytes);
        }
        if !files.contains_key(main) {
            return Err(too_large(name));
        }
        Ok(Self { project: Some(project), ..Self::unrenamed(name, language, files, vec![main.into()]) })
    }

    /// For files that are ready for the compiler, and must keep their names.
    pub(crate) fn unrenamed(name: &str, language: Arc<Language>, files: Files, compiled: Vec<String>) -> Self {
        Self {
            name: name.into(),
            language,
            files,
            originals: compiled.clone(),
            renamed: compiled.iter().map(|path| [file_name(path.as_ref()), file_name(path.as_ref())].into()).collect(),
            compiled,
            is_driven: false,
            flags: Vec::new(),
            as_saved: None,
            project: None,
            interface: Arc::default(),
            data: Files::new(),
            is_reference: false,
            driver: None,
        }
    }

    /// A program of one file, from text.
    pub fn of_text(name: &str, language: Arc<Language>, text: &str) -> Result<Self, Error> {
        Self::of_files(
            name,
            language,
            BTreeMap::from([(name.into(), Blob::from_bytes(text.as_bytes().to_vec()))]),
            vec![name.into()],
        )
    }

    /// `compiled` names the files to hand to the compiler, the one with the entry point first.
    pub fn of_files(
        name: &str,
        language: Arc<Language>,
        mut files: BTreeMap<String, Blob>,
        compiled: Vec<String>,
    ) -> Result<Self, Error> {
        let saved = files.clone();
        let mut legacy = None;
        if language.has_sources() {
            for blob in files.values_mut() {
                if blob.len() > LARGEST_SOURCE {
                    return Err(too_large(name));
                }
                let converted = language.convert(&blob.bytes()?);
                *blob = Blob::from_bytes(converted.bytes);
                legacy = legacy.or(converted.legacy);
            }
        }
        let takes_bytes = language.headers().is_some() || language.is_script();
        let tidied = |(path, blob): (String, Blob)| Ok((path, judge_problem::read_data(&blob)?.0));
        let as_saved = match legacy {
            Some(encoding) if takes_bytes => {
                Some((encoding, saved.into_iter().map(tidied).collect::<Result<_, Error>>()?))
            }
            _ => None,
        };
        Ok(Self { as_saved, ..Self::staged(name, language, files, compiled)? })
    }

    /// The same for files that are ready for the compiler.
    pub(crate) fn staged(
        name: &str,
        language: Arc<Language>,
        mut files: BTreeMap<String, Blob>,
        mut compiled: Vec<String>,
    ) -> Result<Self, Error> {
        let mut renamed = Vec::new();
        let originals = compiled.clone();
        // All are taken out first, so that none is renamed onto another that has yet to make way.
        let taken_out: Vec<Option<Blob>> = compiled.iter().map(|path| files.remove(path)).collect();
        for (number, (path, blob)) in compiled.iter_mut().zip(taken_out).enumerate() {
            let Some(blob) = blob else { continue };
            let (folder, original) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
            let head = blob.head(LARGEST_SOURCE as usize)?;
            let mut staged = language
                .staged_name(&Staging { number, name: original, text: &String::from_utf8_lossy(&head) })
                .map_err(|why| Error::machine(format!("{name} {why}. It must be graded by hand")))?;
            while files.contains_key(&format!("{folder}{staged}")) {
                staged.insert(0, 'x');
            }
            renamed.push((file_name(Path::new(&staged)), original.to_owned()));
            *path = format!("{folder}{staged}");
            files.insert(path.clone(), blob);
        }
        Ok(Self { originals, renamed, ..Self::unrenamed(name, language, files, compiled) })
    }

    /// A name for its content and for what messages call its files.
    pub fn key(&self) -> Result<Key, Error> {
        let original_names = self.renamed.iter().map(|(_, original)| original);
        let key = Key::default()
            .with(&self.language.name)
            .with_all(&self.compiled)
            .with_all(original_names)
            .with_all(&self.flags);
        self.files
            .iter()
            .try_fold(key.with(self.calling_key()?), |key, (path, blob)| Ok(key.with(path).with(blob.hash()?)))
    }

    /// A name for how it is built and called, beyond what its files say.
    pub(crate) fn calling_key(&self) -> Result<String, Error> {
        let key = Key::default().with_value(&(self.project, &self.interface, self.is_reference));
        Ok(self
            .data
            .iter()
            .try_fold(key, |key, (path, blob)| blob.hash().map(|hash| key.with(path).with(hash)))?
            .name())
    }

    /// The files that the compiler is given.
    pub(crate) fn to_compile(&self) -> &[String] {
        self.driver.as_ref().map_or(&self.compiled, |driver| &driver.compiled)
    }

    /// What its author calls the main file.
    pub(crate) fn own_name(&self) -> &str {
        &self.renamed[0].1
    }

    /// Each text file with its author's name for it, the main one first.
    pub fn listing(&self) -> Vec<(&str, &Blob)> {
        if !self.language.has_sources() {
            return Vec::new();
        }
        let renamed = self
            .compiled
            .iter()
            .zip(&self.renamed)
            .filter_map(|(path, (_, original))| Some((original.as_str(), self.files.get(path)?)));
        let is_shown = |path: &str| {
            !path.starts_with(INCLUDED) && (self.project != Some(Project::Tested) || is_tested_source(path))
        };
        let others = self.files.iter().filter(|(path, _)| !self.compiled.contains(path) && is_shown(path));
        renamed.chain(others.map(|(path, blob)| (path.as_str(), blob))).collect()
    }

    /// The same with only the main file compiled, if there are others.
    pub(crate) fn without_helpers(&self) -> Option<Self> {
        (self.compiled.len() > 1 && self.interface.unit_tests.is_none())
            .then(|| Self { compiled: self.compiled[..1].into(), ..self.clone() })
    }

    pub(crate) fn main(&self) -> &str {
        &self.compiled[0]
    }

    /// The text of the file that the program starts in.
    pub fn text(&self) -> String {
        if self.language.has_sources()
            && let Some(Ok(bytes)) = self.files.get(self.main()).map(Blob::bytes)
        {
            return String::from_utf8_lossy(&bytes).into_owned();
        }
        String::new()
    }

    /// The same with another text in that file.
    #[must_use]
    pub fn with_text(&self, text: &str) -> Self {
        let mut source = Self { as_saved: None, ..self.clone() };
        source.files.insert(self.main().into(), Blob::from_bytes(text.as_bytes().to_vec()));
        source
    }

    /// Has the compiler define a name, as in `DEBUG` or `N=5`. Says whether its language can.
    pub fn define(&mut self, name: &str) -> bool {
        let flag = self.language.settings.define.as_ref().map(|flag| flag.replace("{name}", name));
        self.flags.extend(flag.clone());
        flag.is_some()
    }

    /// Its files, for a language to add a driver to.
    pub(crate) fn kit(&self) -> Kit {
        let driver = Driver { compiled: self.compiled.clone(), ..Driver::default() };
        Kit { files: self.files.clone(), main: self.main().into(), driver }
    }

    pub(crate) fn with_kit(&self, Kit { files, driver, .. }: Kit) -> Self {
        Self { files, driver: Some(driver), ..self.clone() }
    }

    /// Adds flags of the judge's own. Unlike a package's, they leave the precompiled header in use.
    pub(crate) fn add_flags<'a>(&mut self, flags: impl IntoIterator<Item = &'a String>) {
        let driver = self.driver.get_or_insert_with(|| Driver { compiled: self.compiled.clone(), ..Driver::default() });
        driver.flags.extend(flags.into_iter().cloned());
    }

    /// The lines of the main file that a compiler's message names, each with the rest of what it says there.
    pub(crate) fn lines_in<'m>(&self, message: &'m str) -> impl Iterator<Item = (usize, &'m str)> {
        let place = format!("{}:", self.own_name());
        let is_aside = |line: &str| line.contains(": note: ") && !line.contains("in expansion of macro");
        message.lines().filter(move |line| !is_aside(line)).filter_map(move |line| {
            let rest = line.split_once(&place)?.1;
            Some((rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?, rest))
        })
    }

    /// A compiler's or a runtime's message, with the files called what their author calls them.
    pub(crate) fn in_own_terms<'a>(&'a self, message: &str) -> String {
        let spellings = self.renamed.iter().zip(&self.compiled).flat_map(|((staged, original), path)| {
            [format!("./{path}"), path.clone(), staged.clone()].map(|spelling| (spelling, original.as_str()))
        });
        let spellings: Vec<(String, &str)> = spellings.collect();
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        // One pass, since a file may have been given the name that another came with.
        let mut text = String::new();
        let mut rest = message;
        while let Some(next) = rest.chars().next() {
            let spelled_here = |(spelling, original): &(String, &'a str)| {
                let after = rest.strip_prefix(spelling.as_str())?;
                (!after.starts_with(is_in_word)).then_some((*original, after))
            };
            let found = if text.ends_with(is_in_word) { None } else { spellings.iter().find_map(spelled_here) };
            let (shown, after) = found.unwrap_or_else(|| rest.split_at(next.len_utf8()));
            text += shown;
            rest = after;
        }
        text
    }
}
