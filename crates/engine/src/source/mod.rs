//! A program's files, as the compiler will see them.

mod code;
mod companions;
mod encoding;
mod submitting;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_files::{decode, file_name, path_text};
use judge_model::{Blob, Error, Files, Key};
use judge_problem::{Interface, Project};
use judge_syntax::{Grammar, Syntax, Unreadable};

use crate::languages::first_match;
use crate::{Language, Languages};

pub(crate) use self::companions::INCLUDED;
pub use self::companions::is_header;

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
    pub(crate) as_saved: Option<(judge_files::Encoding, BTreeMap<String, Blob>)>,
    pub(crate) project: Option<Project>,
    /// How the problem that it is submitted to calls it.
    pub interface: Arc<Interface>,
    /// What its working folder holds in every run.
    pub data: Files,
    /// A reference may use standard input and output where submissions must use files.
    pub(crate) is_reference: bool,
    pub(crate) driver: Option<Driver>,
}

/// What changes in a build and a run when the judge's own code starts first. That code is among the source's files.
#[derive(Clone, Default)]
pub(crate) struct Driver {
    /// The files for the compiler, in place of the source's own. Without any, nothing is compiled.
    pub(crate) compiled: Vec<String>,
    pub(crate) flags: Vec<String>,
    /// The script to run, in place of the main file.
    pub(crate) start: Option<String>,
    /// The class that a JVM starts in, the files to add to those that the compiler makes, and the archives to use.
    pub(crate) class: Option<&'static str>,
    pub(crate) classes: Files,
    pub(crate) jars: Vec<String>,
    /// For JavaScript, the bytes of the top-level statements to run.
    pub(crate) statements: Vec<[usize; 2]>,
}

fn refuse(name: &str, why: &str) -> Error {
    Error::usage("source", format!("{name} {why}"))
}

/// Whether a project's build gets a file. Whatever an earlier build left would pass for up to date.
pub fn is_project_file(file: &Blob) -> bool {
    file.len() <= LARGEST_SOURCE && file.head(8192).is_ok_and(|head| !judge_files::is_binary(&head))
}

/// The program that a `#!` line names, and its arguments.
pub(crate) fn interpreter(text: &str) -> Option<Vec<&str>> {
    let words: Vec<&str> = text.lines().next()?.strip_prefix("#!")?.split_whitespace().collect();
    let wrapped = words.first()?.ends_with("/env");
    Some(words.into_iter().skip(wrapped.into()).skip_while(|word| wrapped && word.starts_with('-')).collect())
        .filter(|words: &Vec<&str>| !words.is_empty())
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
            None => Self::language_of(&path_text(path), &bytes, languages)?,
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

    /// A folder that a Makefile or a `Cargo.toml` at its top describes. `main` is the file that the program starts in.
    pub fn of_project(
        name: &str,
        language: Arc<Language>,
        project: Project,
        mut files: Files,
        main: &str,
    ) -> Result<Self, Error> {
        files.retain(|_, file| is_project_file(file));
        for file in files.values_mut() {
            *file = Blob::from_bytes(encoding::convert(&language, &file.bytes()?).bytes);
        }
        if !files.contains_key(main) {
            return Err(refuse(
                name,
                &format!("is larger than the {} MB that a source file may be", LARGEST_SOURCE >> 20),
            ));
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

    /// The language of a file, or why it is not a program.
    pub fn language_of(name: &str, bytes: &[u8], languages: &Languages) -> Result<Arc<Language>, Error> {
        if bytes.starts_with(b"\x7fELF") {
            return languages.named("executable");
        }
        if judge_files::is_binary(bytes) || bytes.starts_with(b"%PDF") {
            let what = match bytes {
                [b'M', b'Z', ..] => "a Windows program",
                [0xca, 0xfe, 0xba, 0xbe, ..] => "a compiled Java class",
                [b'P', b'K', ..] => "an archive or an office document",
                [b'%', b'P', ..] => "a PDF document",
                _ => "a binary file",
            };
            return Err(refuse(
                name,
                &format!("is {what}, not source code or a Linux executable. Give the source instead"),
            ));
        }
        let text = decode(&bytes[..bytes.len().min(64 << 10)]);
        if text.trim().is_empty() {
            return Err(refuse(name, "is empty. Save the program in it, and try again"));
        }
        let named = interpreter(&text).map(|words| file_name(Path::new(words[0])));
        // Editors on Windows add `.txt` unasked.
        let by_name = languages.of_file(name).or_else(|| languages.of_file(name.strip_suffix(".txt")?));
        match (by_name, named) {
            (Some(language), _) if name.ends_with(".C") && text.contains("std") && !text.contains("stdio.h") => {
                Ok(languages.named("cpp").unwrap_or(language))
            }
            // Python 3 would blame the program for being Python 2.
            (Some(_), Some(named)) if named.starts_with("python2") => {
                languages.run_by(&named).map_or_else(|| languages.named("script"), Ok)
            }
            (Some(language), Some(named)) => Ok(languages
                .run_by(&named)
                .filter(|other| other.settings.family == language.settings.family)
                .unwrap_or(language)),
            (Some(language), None) => Ok(language),
            (None, Some(_)) => languages.named("script"),
            (None, None) => {
                let known: Vec<&str> =
                    languages.all().filter_map(|language| language.extensions().first()).map(String::as_str).collect();
                Err(refuse(
                    name,
                    &format!(
                        "is in no known language. A program's name ends with one of .{}, or it starts with a #! line",
                        known.join(" .")
                    ),
                ))
            }
        }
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
        for blob in files.values_mut().filter(|_| language.name != "executable") {
            if blob.len() > LARGEST_SOURCE {
                return Err(refuse(
                    name,
                    &format!("is larger than the {} MB that a source file may be", LARGEST_SOURCE >> 20),
                ));
            }
            let converted = encoding::convert(&language, &blob.bytes()?);
            *blob = Blob::from_bytes(converted.bytes);
            legacy = legacy.or(converted.legacy);
        }
        let takes_bytes = language.settings.includes == Some(true) || language.name == "script";
        let tidied = |(path, blob): (String, Blob)| Ok((path, judge_problem::read_data(&blob)?.0));
        let as_saved = match legacy.filter(|_| takes_bytes) {
            Some(encoding) => Some((encoding, saved.into_iter().map(tidied).collect::<Result<_, Error>>()?)),
            None => None,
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
            let (folder, own) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
            let mut staged =
                staged_name(&language, number, own, &String::from_utf8_lossy(&blob.head(LARGEST_SOURCE as usize)?))
                    .map_err(|why| Error::machine(format!("{name} {why}. It must be graded by hand")))?;
            while files.contains_key(&format!("{folder}{staged}")) {
                staged.insert(0, 'x');
            }
            renamed.push((file_name(Path::new(&staged)), own.to_owned()));
            *path = format!("{folder}{staged}");
            files.insert(path.clone(), blob);
        }
        Ok(Self { originals, renamed, ..Self::unrenamed(name, language, files, compiled) })
    }

    /// A name for its content and for what messages call its files.
    pub fn key(&self) -> Result<Key, Error> {
        let own_names = self.renamed.iter().map(|(_, own)| own);
        let key =
            Key::default().with(&self.language.name).with_all(&self.compiled).with_all(own_names).with_all(&self.flags);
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
        let renamed = self
            .compiled
            .iter()
            .zip(&self.renamed)
            .filter_map(|(path, (_, own))| Some((own.as_str(), self.files.get(path)?)));
        let others = self.files.iter().filter(|(path, _)| !self.compiled.contains(path) && !path.starts_with(INCLUDED));
        renamed
            .chain(others.map(|(path, blob)| (path.as_str(), blob)))
            .filter(|_| self.language.name != "executable")
            .collect()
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
        let main = self.files.get(self.main()).filter(|_| self.language.name != "executable");
        main.and_then(|blob| blob.bytes().ok())
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
            .unwrap_or_default()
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
    pub(crate) fn in_own_terms(&self, message: &str) -> String {
        let spellings = self.renamed.iter().zip(&self.compiled).flat_map(|((staged, own), path)| {
            [format!("./{path}"), path.clone(), staged.clone()].map(|spelling| (spelling, own.as_str()))
        });
        let spellings: Vec<(String, &str)> = spellings.collect();
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        // One pass, since a file may have been given the name that another came with.
        let mut text = String::new();
        let mut rest = message;
        while let Some(next) = rest.chars().next() {
            let found = spellings.iter().filter(|_| !text.ends_with(is_in_word)).find_map(|(spelling, own)| {
                Some((*own, rest.strip_prefix(spelling.as_str()).filter(|after| !after.starts_with(is_in_word))?))
            });
            let (shown, after) = found.unwrap_or_else(|| rest.split_at(next.len_utf8()));
            text = text + shown;
            rest = after;
        }
        text
    }
}

/// A name that the compiler will accept, whatever the author called the file.
fn staged_name(language: &Language, number: usize, own: &str, text: &str) -> Result<String, Unreadable> {
    let mut extension = language
        .extensions()
        .first()
        .map_or(String::new(), |extension| format!(".{}", extension.trim_start_matches('.')));
    if extension == ".java" {
        let public = Syntax::of(Grammar::Java, text.as_bytes()).public_type()?;
        // `javac` insists that a file be named after its public class. Two files without a public class may be alike in name, so each has a folder.
        return Ok(format!("source{number}/{}.java", public.as_deref().unwrap_or("Main")));
    }
    if extension == ".js"
        && (own.ends_with(".mjs") || first_match(Some(r"(?m)^\s*import\s.*\bfrom\b|^export\s"), text).is_some())
    {
        extension = ".mjs".into();
    }
    Ok(match (&language.settings.main, number) {
        (Some(main), 0) => main.clone(),
        (_, 0) => format!("main{extension}"),
        _ => format!("part{number}{extension}"),
    })
}
