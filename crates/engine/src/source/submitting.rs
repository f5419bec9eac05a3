//! Makes a source a submission to a problem: lays the teacher's files over it, and notes how it is called.

use std::sync::Arc;

use judge_files::{file_name, is_binary};
use judge_languages::{Project, is_header, known};
use judge_model::{Blob, Error, Files};
use judge_problem::{Code, Interface, Problem};
use judge_syntax::{Import, Syntax};

use super::Source;
use super::code::{Part, parts};
use crate::{Language, Languages};

fn last_part(path: &str) -> String {
    file_name(path.as_ref())
}

/// With its final slash, unless it is the top.
fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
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
    let Some(requested_file) = language.imports().and_then(|imports| imports.requested_file) else { return Ok(false) };
    let main = code.compiled[0].clone();
    let names = requested([driver], language)?;
    let files = names.iter().filter_map(|name| requested_file(name, &main));
    let wanted: Vec<String> = files.map(|name| format!("{}{name}", folder_of(&main))).collect();
    if wanted.contains(&main) {
        return Ok(true);
    }
    let absent: Vec<&String> = wanted.iter().filter(|path| !code.files.contains_key(*path)).collect();
    let [only] = absent[..] else { return Ok(false) };
    if let Some(file) = code.files.remove(&main) {
        code.files.insert(only.clone(), file);
    }
    code.compiled[0].clone_from(only);
    Ok(true)
}

/// The teacher's files, ready to be laid over a submission.
#[derive(Default)]
struct Overlay {
    /// By their paths in the build.
    added: Files,
    /// Those that each run's working folder has too.
    data: Files,
}

impl Overlay {
    fn new(included: &Files, folder: &str, language: &Language, languages: &Languages) -> Result<Self, Error> {
        let mut overlay = Self::default();
        for (path, file) in included {
            let is_code = languages.of_file(path).is_some() || is_header(path) || Project::is_makefile(path);
            let file = if is_code {
                Blob::from_bytes(language.convert(&file.bytes()?).bytes)
            } else if is_binary(&file.head(8192)?) {
                file.clone()
            } else {
                judge_problem::read_data(file)?.0
            };
            let is_library = known(|lore| lore.libraries).any(|extension| path.ends_with(&format!(".{extension}")));
            if !is_code && !is_library {
                overlay.data.insert(path.clone(), file.clone());
            }
            overlay.added.insert(format!("{folder}{path}"), file);
        }
        Ok(overlay)
    }
}

/// Takes out the student's copies of the teacher's files, wherever they lie, and what could change how unit tests are run.
fn make_way(code: &mut Code, included: &Files, language: &Language, interface: &Interface) {
    let mut replaced: Vec<String> = included.keys().map(|path| last_part(path)).collect();
    replaced.retain(|name| language.modules().is_none_or(|modules| name != modules.package_marker));
    let is_setting = |path: &str| {
        interface.unit_tests.is_some() && judge_languages::testing::is_test_setting(path) && !Project::is_makefile(path)
    };
    code.files.retain(|path, _| !replaced.contains(&last_part(path)) && !is_setting(path) || *path == code.compiled[0]);
    code.compiled.retain(|path| code.files.contains_key(path));
}

/// The teacher's file that the program starts in, if there is one.
fn driver_among<'a>(teachers: &[Part<'a>], language: &Language, interface: &Interface) -> Option<&'a String> {
    if interface.function.is_some() {
        return None;
    }
    let is_driver = |part: &&Part<'_>| {
        part.is_called_main
            || last_part(part.path).to_lowercase().starts_with("driver.")
            || part.has_entry_point && language.compiles_all()
    };
    teachers.iter().find(is_driver).map(|part| part.path)
}

impl Source {
    /// As a submission to a problem: with the problem's own files, one of which may be where it starts.
    pub fn submitted_to(&self, problem: &Problem, languages: &Languages) -> Result<Self, Error> {
        let in_packages = self.language.built_in().and_then(|built_in| built_in.packages.include_folder);
        let folders = [Some(self.language.name.as_str()), in_packages, Some("default")];
        let included = folders.into_iter().flatten().find_map(|name| problem.included.get(name));
        // Its files are laid into a project when it is built.
        if problem.interface.project().is_some() {
            let data = problem.included.get("default").cloned().unwrap_or_default();
            return Ok(Self { data, interface: problem.interface.clone().into(), ..self.clone() });
        }
        let mut source = self.in_encoding_of(problem)?;
        if included.is_some() || problem.interface.unit_tests.is_some() {
            source = source.overlaid(included.unwrap_or(&Files::new()), &problem.interface, languages)?;
        }
        Ok(Self { interface: problem.interface.clone().into(), ..source })
    }

    fn overlaid(&self, included: &Files, interface: &Interface, languages: &Languages) -> Result<Self, Error> {
        let mut code = self.code();
        let mut language = Arc::clone(&self.language);
        if is_header(&code.compiled[0]) {
            // A header does not say which language it is in. The teacher's code does.
            let mut teachers = included.keys().filter_map(|path| languages.of_file(path));
            language = teachers.find(|other| other.headers().is_some()).unwrap_or(language);
        }
        // A `#!` line may have chosen a language whose files are named like another's.
        let of_files = languages.of_file(&code.compiled[0]).unwrap_or_else(|| Arc::clone(&language));
        let project = self.project.or_else(|| included.keys().find_map(|path| language.project_marked_by(path)));

        // The teacher's files go beside the main one, so that it finds them as its author's own. Tests of a script
        // name it by its path from the top.
        let is_named_by_path =
            language.modules().is_some() || interface.unit_tests.is_some() && language.settings.compiler.is_none();
        let folder =
            if self.project.is_some() || is_named_by_path { "" } else { folder_of(&code.compiled[0]) }.to_owned();
        let Overlay { added, data } = Overlay::new(included, &folder, &language, languages)?;

        let source = if let Some(project) = project {
            code.files.extend(added);
            let inside = |(path, file): (String, Blob)| Some((path.strip_prefix(&folder)?.to_owned(), file));
            let files = code.files.into_iter().filter_map(inside).collect();
            let main = code.compiled[0][folder.len()..].to_owned();
            Self { project: Some(project), ..Self::unrenamed(&self.name, language, files, vec![main]) }
        } else {
            // A lone file is the student's own work, even if it is called what the teacher's driver is.
            let main = &code.compiled[0];
            if code.files.len() == 1 && added.contains_key(main) && !is_header(main) && interface.unit_tests.is_none() {
                let name = format!("{folder}own_{}", last_part(main));
                code.files = code.files.into_values().map(|file| (name.clone(), file)).collect();
                code.compiled = vec![name];
            }
            make_way(&mut code, included, &language, interface);
            code.files.extend(added.clone());
            Self { language, ..self.clone() }.with_teachers_code(code, &added, &of_files, interface, languages)?
        };
        Ok(Self { data, flags: [self.flags.clone(), source.flags.clone()].concat(), ..source })
    }

    /// Chooses where the program starts and what is compiled. `code` has the `added` files already.
    fn with_teachers_code(
        &self,
        mut code: Code,
        added: &Files,
        language: &Language,
        interface: &Interface,
        languages: &Languages,
    ) -> Result<Self, Error> {
        let teachers = parts(added, language, languages)?;
        let driver = driver_among(&teachers, language, interface);
        let is_driven = driver.is_some();
        let is_included = match driver {
            Some(path) => name_as_requested(&mut code, &added[path], language)?,
            None => false,
        };
        let main = code.compiled[0].clone();
        let of_source = Arc::clone(&self.language);

        // Where the teacher's code imports the submission, every file keeps its name.
        if (is_driven || interface.unit_tests.is_some())
            && let Some(modules) = language.modules()
        {
            let source = Self { is_driven, ..Self::unrenamed(&self.name, of_source, code.files, vec![main]) };
            let Some(start) = driver else { return Ok(source) };
            let mut kit = source.kit();
            (modules.add_start)(&mut kit, start, &requested(teachers.iter().map(|part| &added[part.path]), language)?);
            return Ok(source.with_kit(kit));
        }

        let start = driver.unwrap_or(&main);
        let is_linked = |part: &Part<'_>| {
            let is_main = *part.path == main;
            let is_wanted = added.contains_key(part.path) || code.compiled.contains(part.path);
            // A `main` that its author left in for trying the code out is harmless among classes. A linker takes the first.
            let may_have_main = language.classes().is_some() || is_main && language.headers().is_some();
            let is_reached = part.path == start || is_main && is_included;
            language.compiles_all() && is_wanted && !is_reached && (!part.has_entry_point || may_have_main)
        };
        let mut linked = parts(&code.files, language, languages)?;
        linked.retain(is_linked);
        let has_two_mains = linked.iter().any(|part| part.has_entry_point);
        let flags = language.headers().filter(|_| has_two_mains).map(|headers| headers.first_main_counts.into());
        let compiled: Vec<String> = [start].into_iter().chain(linked.iter().map(|part| part.path)).cloned().collect();
        let source =
            if interface.unit_tests.is_some() && !language.compiles_all() && language.settings.compiler.is_none() {
                Self::unrenamed(&self.name, of_source, code.files.clone(), compiled)
            } else {
                Self::staged(&self.name, of_source, code.files.clone(), compiled)?
            };
        Ok(Self { is_driven, flags: Vec::from_iter(flags), ..source })
    }
}
