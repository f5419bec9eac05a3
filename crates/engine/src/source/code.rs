//! Sources to and from a problem's [`Code`].

use std::path::PathBuf;
use std::sync::Arc;

use judge_files::{decode, is_binary};
use judge_languages::is_header;
use judge_model::{Error, Files};
use judge_problem::{Code, Problem};

use super::{Source, refuse};
use crate::{Language, Languages};

/// How much of a file is enough to tell its language.
const TELLING: usize = 64 << 10;

/// A source file, as far as choosing where a program starts goes.
pub(super) struct Part<'a> {
    pub(super) path: &'a String,
    pub(super) is_called_main: bool,
    pub(super) has_entry_point: bool,
}

/// The sources of a language among some files, those likeliest to start the program first.
pub(super) fn parts<'a>(files: &'a Files, language: &Language, languages: &Languages) -> Result<Vec<Part<'a>>, Error> {
    // The runtimes of one family may share their files.
    let is_own = |other: Arc<Language>| {
        other.name == language.name || other.modules().is_some() && other.settings.family == language.settings.family
    };
    let mut parts = Vec::new();
    for (path, blob) in files.iter().filter(|(path, _)| languages.of_file(path).is_some_and(is_own)) {
        let is_called_main = path
            .rsplit('/')
            .next()
            .and_then(|name| name.split('.').next())
            .is_some_and(|stem| stem.trim_matches('_').eq_ignore_ascii_case("main"));
        parts.push(Part { path, is_called_main, has_entry_point: language.has_entry_point(&decode(&blob.bytes()?)) });
    }
    parts.sort_by_key(|part| (!part.is_called_main, !part.has_entry_point));
    Ok(parts)
}

/// The file that a program starts in, and those that must be linked with it.
fn to_compile(main: &String, parts: &[Part<'_>], language: &Language) -> Vec<String> {
    let linked = parts.iter().filter(|part| language.compiles_all() && !part.has_entry_point && part.path != main);
    [main].into_iter().chain(linked.map(|part| part.path)).cloned().collect()
}

impl Source {
    /// Chooses the language and the files to compile where the code leaves them open.
    pub fn of_code(code: &Code, languages: &Languages, include: &[PathBuf]) -> Result<Self, Error> {
        let name = &code.name;
        let mut files = code.files.clone();
        let told = |path: &String| languages.of_program(path, &code.files[path].head(TELLING)?);
        let scripted = ["build", "run"].into_iter().map(String::from).find(|script| files.contains_key(script));
        let only = if files.len() == 1 { files.keys().next().cloned() } else { None };
        let main = code.compiled.first().cloned().or(only).or(scripted).filter(|main| files.contains_key(main));
        let language: Arc<Language> = match (&code.language, &main) {
            (Some(named), _) => languages.named(named)?,
            (_, Some(main)) if main == "build" => languages.build_script()?,
            (_, Some(main)) => {
                languages.of_program(if name.ends_with(main) { name } else { main }, &files[main].head(TELLING)?)?
            }
            (_, None) => {
                let mut sources = files.keys().filter(|path| !is_header(path) && languages.of_file(path).is_some());
                sources
                    .find_map(|path| told(path).ok())
                    .ok_or_else(|| refuse(name, "holds no source of a known language. Add one"))?
            }
        };
        // What a compiler left beside the sources is of no use, and may be large.
        let is_text = |blob: &judge_model::Blob| blob.head(TELLING).is_ok_and(|head| !is_binary(&head));
        files.retain(|path, blob| Some(path) == main.as_ref() || is_text(blob));
        let compiled = match main {
            Some(_) if !code.compiled.is_empty() => code.compiled.clone(),
            Some(main) => vec![main],
            None => {
                let parts = parts(&files, &language, languages)?;
                parts.first().map(|main| to_compile(main.path, &parts, &language)).unwrap_or_default()
            }
        };
        if compiled.is_empty() || !compiled.iter().all(|path| files.contains_key(path)) {
            return Err(refuse(name, &format!("holds no {} source. Add one", language.title())));
        }
        let is_marked = |path: &String| language.project_marked_by(path);
        let project = if code.verbatim {
            code.project
        } else if code.may_be_project {
            files.keys().find_map(is_marked)
        } else {
            None
        };
        let source = if let Some(project) = project {
            Self::of_project(name, language, project, files, &compiled[0])
        } else if code.verbatim {
            Self::staged(name, language, files, compiled)
        } else {
            Self::assemble(name, language, files, compiled, include)
        };
        Ok(Self { flags: code.flags.clone(), ..source? })
    }

    /// With its strings in the encoding of a problem's tests. Where a string is bytes, it matches a test only in the test's
    /// own encoding. Tests in plain ASCII do not say, and there a string of one byte to a letter keeps its length.
    pub fn in_encoding_of(&self, problem: &Problem) -> Result<Self, Error> {
        let Some((encoding, files)) = &self.as_saved else { return Ok(self.clone()) };
        let mut is_utf8 = true;
        let mut is_ascii = true;
        for data in problem.tests.iter().flat_map(|test| test.answer.iter().chain([&test.input])) {
            let head = data.head(TELLING)?;
            is_utf8 &= str::from_utf8(&head)
                .err()
                .is_none_or(|error| error.error_len().is_none() && (head.len() as u64) < data.len());
            is_ascii &= head.is_ascii();
        }
        if is_utf8 && !(is_ascii && encoding.is_single_byte() && problem.reference.is_none()) {
            return Ok(self.clone());
        }
        let saved = Self::staged(&self.name, Arc::clone(&self.language), files.clone(), self.originals.clone())?;
        Ok(Self { flags: self.flags.clone(), ..saved })
    }

    /// With every choice made, so that [`Self::of_code`] gives this source again.
    pub fn code(&self) -> Code {
        let original_path = |path: &String| {
            self.compiled.iter().position(|staged| staged == path).map_or(path, |at| &self.originals[at]).clone()
        };
        Code {
            name: self.name.clone(),
            files: self.files.iter().map(|(path, blob)| (original_path(path), blob.clone())).collect(),
            compiled: self.compiled.iter().map(original_path).collect(),
            language: Some(self.language.name.clone()),
            flags: self.flags.clone(),
            verbatim: true,
            project: self.project,
            may_be_project: false,
        }
    }
}
