//! Makes a source a submission to a problem: lays the teacher's files over it, and notes how it is called.

use std::sync::Arc;

use judge_files::{file_name, is_binary};
use judge_model::{Blob, Error, Files};
use judge_problem::{Code, Problem, Project, Runtime};
use judge_syntax::{Import, Syntax};

use super::code::{Part, parts};
use super::{Source, encoding, is_header};
use crate::{Language, Languages};

/// What packages call a language, where that is not the judge's name for it.
const PACKAGE_NAMES: [(&str, &str); 3] = [("python", "python3"), ("pypy", "python3"), ("cpp", "cppgmp")];
/// In a submission to unit tests, these could change how the tests are run.
const FRAMEWORK_FILES: [&str; 2] = ["conftest.py", "sitecustomize.py"];

fn last_part(path: &str) -> String {
    file_name(path.as_ref())
}

/// The modules and the quoted headers that some files ask for.
fn requested<'a>(files: impl IntoIterator<Item = &'a Blob>, language: &Language) -> Result<Vec<String>, Error> {
    let mut names = Vec::new();
    for file in files {
        let imports = language.syntax(&file.bytes()?).map(Syntax::imports).transpose()?.unwrap_or_default();
        names.extend(imports.into_iter().filter_map(|import| match import {
            Import::Header { name, quoted } => quoted.then_some(name),
            Import::Module(name) => Some(name),
        }));
    }
    Ok(names)
}

/// Gives the main file the one name that a driver asks for and nothing has, since a platform may have renamed it.
/// Says whether the driver reaches that file by name.
fn name_as_requested(code: &mut Code, driver: &Blob, language: &Language) -> Result<bool, Error> {
    let main = code.compiled[0].clone();
    let extension = language.extensions().first().cloned().unwrap_or_default();
    let folder = &main[..main.rfind('/').map_or(0, |slash| slash + 1)];
    let file = |name: &String| match name.strip_prefix("./") {
        _ if language.settings.includes == Some(true) => (is_header(name) == is_header(&main)).then(|| name.clone()),
        Some(script) => Some(format!("{}.{extension}", script.trim_end_matches(".js"))),
        None => (language.name == "rust").then(|| format!("{name}.rs")),
    };
    let wanted: Vec<String> =
        requested([driver], language)?.iter().filter_map(file).map(|name| format!("{folder}{name}")).collect();
    let absent: Vec<&String> = wanted.iter().filter(|path| !code.files.contains_key(*path)).collect();
    match (&absent[..], wanted.contains(&main)) {
        ([only], false) => {
            let moved = code.files.remove(&main).map(|file| ((*only).clone(), file));
            code.files.extend(moved);
            code.compiled[0].clone_from(only);
            Ok(true)
        }
        (_, is_wanted) => Ok(is_wanted),
    }
}

impl Source {
    /// As a submission to a problem: with the problem's own files, one of which may be where it starts.
    pub fn submitted_to(&self, problem: &Problem, languages: &Languages) -> Result<Self, Error> {
        let own = self.language.name.as_str();
        let names = PACKAGE_NAMES.iter().filter(|(ours, _)| *ours == own).map(|(_, theirs)| *theirs);
        let included = [own].into_iter().chain(names).chain(["default"]).find_map(|name| problem.included.get(name));
        let mut source = self.in_encoding_of(problem)?;
        if included.is_some() || problem.interface.unit_tests.is_some() {
            source = source.overlaid(included.unwrap_or(&Files::new()), problem, languages)?;
        }
        Ok(Self { interface: problem.interface.clone().into(), ..source })
    }

    fn overlaid(&self, included: &Files, problem: &Problem, languages: &Languages) -> Result<Self, Error> {
        // A header does not say whether it is C or C++. The teacher's code does.
        let theirs = || {
            included.keys().filter_map(|path| languages.of_file(path)).find(|own| own.settings.includes == Some(true))
        };
        let mut code = self.code();
        let own = &is_header(&code.compiled[0]).then(theirs).flatten().unwrap_or_else(|| Arc::clone(&self.language));
        let is_python = own.settings.family == Some(Runtime::Python);
        let is_code = |path: &str| {
            languages.of_file(path).is_some() || is_header(path) || Project::marked_by(path, "c").is_some()
        };
        // A `#!` line may have chosen a language whose files are named like another's.
        let language = &languages.of_file(&code.compiled[0]).unwrap_or_else(|| Arc::clone(own));
        let project = self.project.or_else(|| included.keys().find_map(|path| Project::marked_by(path, &own.name)));
        // The teacher's files go beside the main one, so that it finds them as its author's own. Tests of a script
        // name it by its path from the top.
        let is_named_by_path = is_python || problem.interface.unit_tests.is_some() && own.settings.compiler.is_none();
        let folder = code.compiled[0].rsplit_once('/').filter(|_| self.project.is_none() && !is_named_by_path);
        let folder = folder.map_or(String::new(), |(folder, _)| format!("{folder}/"));
        let mut added = Files::new();
        let mut data = Files::new();
        for (path, file) in included {
            let file = match is_code(path) {
                true => Blob::from_bytes(encoding::convert(own, &file.bytes()?).bytes),
                false if is_binary(&file.head(8192)?) => file.clone(),
                false => judge_problem::read_data(file)?.0,
            };
            data.extend((!is_code(path) && !path.ends_with(".jar")).then(|| (path.clone(), file.clone())));
            added.insert(format!("{folder}{path}"), file);
        }
        // A lone file is the student's own work, even if it is called what the teacher's driver is.
        if code.files.len() == 1
            && project.is_none()
            && added.contains_key(&code.compiled[0])
            && !is_header(&code.compiled[0])
            && problem.interface.unit_tests.is_none()
        {
            let name = format!("{folder}own_{}", last_part(&code.compiled[0]));
            code.files = code.files.into_values().map(|file| (name.clone(), file)).collect();
            code.compiled = vec![name];
        }
        // A student's copy of one of them gives way, wherever it lies.
        let replaced: Vec<String> =
            included.keys().map(|path| last_part(path)).filter(|name| name != "__init__.py").collect();
        let gives_way = |path: &String| {
            replaced.contains(&last_part(path))
                || problem.interface.unit_tests.is_some() && FRAMEWORK_FILES.contains(&&*last_part(path))
        };
        code.files.retain(|path, _| !gives_way(path) || *path == code.compiled[0] || project.is_some());
        code.compiled.retain(|path| code.files.contains_key(path));
        code.files.extend(added.clone());
        let source = match project {
            Some(project) => {
                let inside = |(path, file): (String, Blob)| Some((path.strip_prefix(&folder)?.to_owned(), file));
                let files = code.files.into_iter().filter_map(inside).collect();
                let main = &code.compiled[0][folder.len()..];
                Self {
                    project: Some(project),
                    ..Self::unrenamed(&self.name, Arc::clone(own), files, vec![main.into()])
                }
            }
            None => Self { language: Arc::clone(own), ..self.clone() }
                .with_teachers_code(code, &added, language, problem, languages)?,
        };
        Ok(Self { data, flags: [self.flags.clone(), source.flags.clone()].concat(), ..source })
    }

    /// Chooses where the program starts and what is compiled. `code` has the `added` files already.
    fn with_teachers_code(
        &self,
        mut code: Code,
        added: &Files,
        language: &Language,
        problem: &Problem,
        languages: &Languages,
    ) -> Result<Self, Error> {
        let theirs = parts(added, language, languages)?;
        let interface = &problem.interface;
        let is_driver = |part: &&Part<'_>| {
            part.is_called_main
                || last_part(part.path).to_lowercase().starts_with("driver.")
                || part.has_entry_point && language.compiles_all()
        };
        let has_own_runner = matches!(&interface.unit_tests, Some(framework) if !matches!(framework, judge_problem::Framework::Command(_)));
        let driver = theirs
            .iter()
            .find(is_driver)
            .filter(|_| interface.function.is_none() && !has_own_runner)
            .map(|part| part.path);
        let is_included =
            driver.map(|path| name_as_requested(&mut code, &added[path], language)).transpose()?.unwrap_or(false);
        let main = code.compiled[0].clone();
        let family = language.settings.family;
        let start = driver.unwrap_or(&main);
        let all = parts(&code.files, language, languages)?;
        // A `main` that its author left in for trying the code out is harmless on the JVM. In C, the linker takes the first.
        let is_linked = |part: &&Part<'_>| match part.has_entry_point {
            _ if !language.compiles_all() || part.path == start || is_included && *part.path == main => false,
            _ if !added.contains_key(part.path) && !code.compiled.contains(part.path) => false,
            true => family == Some(Runtime::Jvm) || *part.path == main && language.settings.includes == Some(true),
            false => true,
        };
        let linked: Vec<&Part<'_>> = all.iter().filter(is_linked).collect();
        let has_two_mains = family.is_none() && linked.iter().any(|part| part.has_entry_point);
        let compiled: Vec<String> = [start].into_iter().chain(linked.iter().map(|part| part.path)).cloned().collect();
        let flags = Vec::from_iter(has_two_mains.then(|| "-Wl,--allow-multiple-definition".into()));
        let name = &self.name;
        let own = Arc::clone(&self.language);
        // Where the teacher's code imports the submission, every file keeps its name.
        if family == Some(Runtime::Python) && (driver.is_some() || interface.unit_tests.is_some()) {
            let imports = requested(theirs.iter().map(|part| &added[part.path]), language)?;
            let source = Self { is_driven: driver.is_some(), ..Self::unrenamed(name, own, code.files, vec![main]) };
            return Ok(crate::unit_tests::with_python_start(source, interface, &imports, driver));
        }
        let source =
            match interface.unit_tests.is_some() && !language.compiles_all() && language.settings.compiler.is_none() {
                true => Self::unrenamed(name, own, code.files.clone(), compiled),
                false => Self::staged(name, own, code.files.clone(), compiled)?,
            };
        Ok(Self { is_driven: driver.is_some(), flags, ..source })
    }
}
