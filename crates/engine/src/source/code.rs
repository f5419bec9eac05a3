//! Sources to and from a problem's [`Code`], and the files that a package adds to every submission.

use std::path::PathBuf;
use std::sync::Arc;

use judge_files::{decode, is_binary};
use judge_problem::{Code, Files, Problem};

use super::{Source, is_header, refuse};
use crate::{Error, Language, Languages};

/// What packages call a language, where that is not the judge's name for it.
const PACKAGE_NAMES: [(&str, &str); 3] = [("python", "python3"), ("pypy", "python3"), ("cpp", "cppgmp")];
/// How much of a file is enough to tell its language.
const TELLING: usize = 64 << 10;

/// The files for the compiler: the one that the program starts in, and those that must be linked with it.
fn to_compile(
    files: &Files,
    language: &Language,
    languages: &Languages,
    preferred: &[&String],
) -> Result<Vec<String>, Error> {
    let mut own: Vec<(bool, bool, bool, &String)> = Vec::new();
    for (path, blob) in files.iter().filter(|(path, _)| {
        languages.of_file(path).is_some_and(|its| {
            its.settings.main == language.settings.main && its.settings.build == language.settings.build
                || its.name == language.name
        })
    }) {
        let is_main =
            path.rsplit('/').next().is_some_and(|name| name.to_lowercase().trim_start_matches('_').starts_with("main"));
        let starts = language.has_entry_point(&decode(&blob.bytes()?));
        own.push((!(starts || is_main), !preferred.contains(&path), !is_main, path));
    }
    own.sort();
    let linked = own.iter().skip(1).filter(|(is_helper, ..)| *is_helper && language.compiles_all());
    Ok(own.first().into_iter().chain(linked).map(|(.., path)| (*path).clone()).collect())
}

impl Source {
    /// Chooses the language and the files to compile where the code leaves them open.
    pub fn of_code(code: &Code, languages: &Languages, include: &[PathBuf]) -> Result<Self, Error> {
        let (name, mut files) = (&code.name, code.files.clone());
        let told = |path: &String| Self::language_of(path, &code.files[path].head(TELLING)?, languages);
        let scripted = ["build", "run"].into_iter().map(String::from).find(|script| files.contains_key(script));
        let only = files.keys().next().filter(|_| files.len() == 1).cloned();
        let main = code.compiled.first().cloned().or(only).or(scripted).filter(|main| files.contains_key(main));
        let language: Arc<Language> = match (&code.language, &main) {
            (Some(named), _) => languages.named(named)?,
            (_, Some(main)) if main == "build" => languages.named("build-script")?,
            (_, Some(main)) => Self::language_of(
                if name.ends_with(main) { name } else { main },
                &files[main].head(TELLING)?,
                languages,
            )?,
            (_, None) => {
                let mut sources = files.keys().filter(|path| !is_header(path) && languages.of_file(path).is_some());
                sources
                    .find_map(|path| told(path).ok())
                    .ok_or_else(|| refuse(name, "holds no source of a known language. Add one"))?
            }
        };
        // What a compiler left beside the sources is of no use, and may be large.
        let is_text = |blob: &judge_files::Blob| blob.head(TELLING).is_ok_and(|head| !is_binary(&head));
        files.retain(|path, blob| Some(path) == main.as_ref() || is_text(blob));
        let compiled = match main {
            Some(_) if !code.compiled.is_empty() => code.compiled.clone(),
            Some(main) => vec![main],
            None => to_compile(&files, &language, languages, &[])?,
        };
        if compiled.is_empty() || !compiled.iter().all(|path| files.contains_key(path)) {
            return Err(refuse(name, &format!("holds no {} source. Add one", language.title())));
        }
        Self::assemble(name, language, files, compiled, include)
    }

    /// With every choice made, so that [`Self::of_code`] gives this source again.
    pub fn code(&self) -> Code {
        let own = |path: &String| {
            self.compiled.iter().position(|staged| staged == path).map_or(path, |at| &self.originals[at]).clone()
        };
        Code {
            name: self.name.clone(),
            files: self.files.iter().map(|(path, blob)| (own(path), blob.clone())).collect(),
            compiled: self.compiled.iter().map(own).collect(),
            language: Some(self.language.name.clone()),
        }
    }

    /// As a submission to a problem: with the problem's included files, one of which may be where it starts.
    pub fn submitted_to(&self, problem: &Problem, languages: &Languages) -> Result<Self, Error> {
        let own = self.language.name.as_str();
        let names = PACKAGE_NAMES.iter().filter(|(ours, _)| *ours == own).map(|(_, theirs)| *theirs);
        let Some(included) =
            [own].into_iter().chain(names).chain(["default"]).find_map(|name| problem.included.get(name))
        else {
            return Ok(self.clone());
        };
        let mut code = self.code();
        let folder = code.compiled[0].rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
        let added: Files = included.iter().map(|(path, blob)| (format!("{folder}{path}"), blob.clone())).collect();
        code.files.extend(added.clone());
        if added.keys().any(|path| languages.of_file(path).is_some()) {
            let chosen = to_compile(&code.files, &self.language, languages, &added.keys().collect::<Vec<&String>>())?;
            code.compiled = if chosen.is_empty() { code.compiled } else { chosen };
        }
        Self::of_files(&self.name, Arc::clone(&self.language), code.files, code.compiled)
    }
}
