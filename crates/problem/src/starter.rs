//! Reads the teacher's project for unit tests, and tells which of its files students write.

use std::path::{Path, PathBuf};

use judge_files::{decode, file_name, path_text};
use judge_languages::testing::{
    Holds, UnitTesting, is_named_as_test, is_test_setting, is_tested_source, name_of, without_extension,
};
use judge_languages::{BuiltIn, Project, built_ins, known};
use judge_model::{Blob, Files};
use walkdir::WalkDir;

use crate::TestProject;

/// These end the walk of a folder that was named by mistake.
const MOST_FILES: usize = 5000;
const LARGEST: u64 = 256 << 20;
/// No test is looked for in a larger file.
const LARGEST_SOURCE: u64 = 4 << 20;
/// Folders and files that may hold a solution. They are left out unless the tests name them.
const ANSWERS: [&str; 6] = ["solution", "solutions", "reference", "submissions", "submission", "answers"];
/// What shows a folder to be a tool's output.
const MARKS_OF_OUTPUT: [&str; 3] = ["CMakeCache.txt", "CACHEDIR.TAG", "pyvenv.cfg"];
/// These are too, if they have a folder of classes.
const BUILD_FOLDERS: [&str; 3] = ["target", "build", "out"];

pub(crate) struct Starter {
    pub(crate) project: TestProject,
    pub(crate) files: Files,
}

/// A project's files. Unlike a problem's, they may be hidden ones and lie deep, but nothing that a tool made is among them.
pub fn read_project(folder: &Path) -> Result<Files, String> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let mut litter =
            known(|lore| lore.caches).chain(known(|lore| lore.leftovers)).chain(&["__MACOSX", ".DS_Store"]);
        let has = |mark: &&str| entry.path().join(mark).exists();
        let is_output = || {
            name.starts_with('.')
                || MARKS_OF_OUTPUT.iter().any(has)
                || BUILD_FOLDERS.contains(&&*name) && has(&"classes")
        };
        entry.depth() == 0 || !(litter.any(|other| *other == name) || entry.file_type().is_dir() && is_output())
    };
    let mut files = Files::new();
    let mut size = 0;
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted) {
        let entry = match entry {
            Ok(entry) => entry,
            // A link to a course's own machine.
            Err(error) if error.path().is_some_and(|path| path.is_symlink() && !path.exists()) => continue,
            Err(error) => return Err(format!("{} cannot be read: {error}", folder.display())),
        };
        let path = path_text(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
        let is_compiled = known(|lore| lore.compiled_extensions).any(|ending| path.ends_with(&format!(".{ending}")))
            && !is_test_setting(&path);
        if entry.file_type().is_file() && !is_compiled {
            let file = Blob::from_file(entry.path()).map_err(|error| error.to_string())?;
            size += file.len();
            files.insert(path, file);
        }
        if files.len() > MOST_FILES || size > LARGEST {
            let limits = format!("{MOST_FILES} files or {} MB", LARGEST >> 20);
            return Err(format!("{} holds over {limits}. Name the project's own folder", folder.display()));
        }
    }
    Ok(files)
}

pub(crate) fn text_of(file: &Blob) -> String {
    file.bytes().ok().filter(|_| file.len() <= LARGEST_SOURCE).map(|bytes| decode(&bytes)).unwrap_or_default()
}

fn holds(testing: &UnitTesting, path: &str, file: &Blob) -> Holds {
    let may_hold = testing.is_source(path) || is_named_as_test(path) && file.len() < 1 << 16;
    if may_hold { (testing.holds)(path, &text_of(file)) } else { Holds::NoTests }
}

/// The one language whose framework has tests among some files.
fn language_of(files: &Files) -> Result<Option<&'static BuiltIn>, String> {
    for wanted in [Holds::Tests, Holds::CodeAndTests] {
        let example = |language: &'static BuiltIn| {
            let testing = language.unit_testing?;
            Some((language, files.iter().find(|(path, file)| holds(testing, path, file) == wanted)?.0))
        };
        match Vec::from_iter(built_ins().filter_map(example))[..] {
            [] => {}
            [(language, _)] => return Ok(Some(language)),
            [(_, first), (_, second), ..] => {
                return Err(format!("{first} and {second} are tests in different languages. Make a problem for each"));
            }
        }
    }
    Ok(None)
}

pub(crate) fn no_known_framework() -> String {
    let all = built_ins().filter_map(|language| language.unit_testing).map(|testing| testing.frameworks);
    format!(
        "its files have no test for a known framework ({}). For another, give `command`",
        Vec::from_iter(all).join(", ")
    )
}

/// The text of the files that hold tests, or are called as if they did.
fn text_of_tests(files: &Files) -> String {
    let is_source =
        |path: &str| built_ins().filter_map(|language| language.unit_testing).any(|testing| testing.is_source(path));
    files
        .iter()
        .filter(|(path, _)| is_source(path) && (path.to_lowercase().contains("test") || is_named_as_test(path)))
        .map(|(_, file)| text_of(file))
        .collect()
}

/// Whether a folder is a whole project, and not a folder of tests that lies in one.
pub(crate) fn is_project(name: &str, files: &Files) -> bool {
    let manifests = || built_ins().filter_map(|language| language.unit_testing).flat_map(|testing| testing.manifests);
    let has_manifest = files.keys().any(|path| Project::is_makefile(path) || manifests().any(|name| name == path));
    let is_test = |path: &str, file: &Blob| {
        built_ins()
            .filter_map(|language| language.unit_testing)
            .any(|testing| holds(testing, path, file) == Holds::Tests)
    };
    if is_named_as_test(&format!("{name}/")) {
        return has_manifest && files.iter().any(|(path, file)| is_tested_source(path) && !is_test(path, file));
    }
    has_manifest || files.iter().any(|(path, file)| path.contains('/') || !is_test(path, file))
}

impl Starter {
    /// A whole project. Its tests and build files are the teacher's, and students may replace the rest.
    pub(crate) fn of_project(folder: &Path, mut files: Files) -> Result<Self, String> {
        // A file called `solution` is as likely to be the one that students complete, and so is a package of that name.
        let is_answer = |path: &str| {
            let lower = path.to_lowercase();
            let mut folders = lower.rsplit('/').skip(1).filter(|_| !lower.starts_with("src/"));
            let name = folders
                .find(|folder| ANSWERS.contains(folder))
                .or(Some(without_extension(&lower)).filter(|stem| *stem == "reference"));
            ANSWERS.into_iter().find(|answer| Some(*answer) == name)
        };
        let others: Files = files.clone().into_iter().filter(|(path, _)| is_answer(path).is_none()).collect();
        let tests = text_of_tests(&others);
        let is_imported = |name: &str| {
            judge_languages::first_match(&format!(r#"(?im)^\s*(?:import|from)\b.*\b{name}\b|["'/]{name}[/"']"#), &tests)
                .is_some()
        };
        files.retain(|path, _| is_answer(path).is_none_or(is_imported));
        let language = language_of(&files)?;
        let testing = language.and_then(|language| language.unit_testing);
        let is_stub = |(path, file): &(&String, &Blob)| {
            !is_test_setting(path)
                && !is_named_as_test(path)
                && testing.is_none_or(|testing| holds(testing, path, file) != Holds::Tests)
        };
        let stubs = files.iter().filter(is_stub).map(|(path, _)| path.clone()).collect();
        let name = file_name(&folder.canonicalize().unwrap_or_else(|_| folder.into()));
        Ok(Self {
            project: TestProject { name, language: language.map(|language| language.name.into()), stubs, survey: None },
            files,
        })
    }

    /// Files of tests that were named one by one. `beside` is the rest of the problem's folder, from which they take
    /// their settings and the data that they name.
    pub(crate) fn of_tests(mut files: Files, beside: &mut Files) -> Result<Self, String> {
        let language = language_of(&files)?;
        let testing = language.and_then(|language| language.unit_testing);
        let has_code = |(path, file): &(&String, &Blob)| {
            !is_named_as_test(path) && testing.is_some_and(|testing| holds(testing, path, file) == Holds::CodeAndTests)
        };
        let stubs = files.iter().filter(has_code).map(|(path, _)| path.clone()).collect();
        let tests = text_of_tests(&files);
        let folders: Vec<PathBuf> = files
            .keys()
            .flat_map(|path| Path::new(path).ancestors().skip(1))
            .chain([Path::new("lib")])
            .map(PathBuf::from)
            .collect();
        let is_needed = |path: &String, file: &mut Blob| {
            let is_test = testing.is_some_and(|testing| holds(testing, path, file) != Holds::NoTests);
            let is_near = folders.iter().any(|folder| Path::new(path).parent() == Some(folder));
            let is_data = !testing.is_some_and(|testing| testing.is_source(path))
                && tests.contains(name_of(path))
                && name_of(path).contains('.');
            !path.starts_with("submissions/") && (is_near && is_test_setting(path) && !is_test || is_data)
        };
        files.extend(beside.extract_if(.., is_needed));
        let language = language.map(|language| language.name.into());
        Ok(Self { project: TestProject { name: "project".into(), language, stubs, survey: None }, files })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(all: &[(&str, &str)]) -> Files {
        all.iter().map(|(path, text)| (path.to_string(), crate::cases::text(*text))).collect()
    }

    const TEST: (&str, &str) = ("test_calc.py", "from calc import f\ndef test_f(): pass");

    #[test]
    fn students_write_what_is_neither_a_test_nor_a_setting_and_no_solution_comes_along() {
        let all = files(&[
            TEST,
            ("calc.py", ""),
            ("pytest.ini", ""),
            ("tests/in.txt", ""),
            ("solution/calc.py", ""),
            ("part/solution/test_it.py", TEST.1),
            ("reference.py", ""),
        ]);
        let starter = Starter::of_project("hw".as_ref(), all).unwrap();
        assert_eq!(Vec::from_iter(&starter.project.stubs), ["calc.py"]);
        assert_eq!(Vec::from_iter(starter.files.keys()), ["calc.py", "pytest.ini", "test_calc.py", "tests/in.txt"]);
    }

    #[test]
    fn only_a_build_folder_is_left_out_for_having_classes() {
        let folder = tempfile::tempdir().unwrap();
        for path in ["lib/classes", "target/classes"] {
            std::fs::create_dir_all(folder.path().join(path)).unwrap();
            std::fs::write(folder.path().join(path).join("a.txt"), "").unwrap();
        }
        assert_eq!(Vec::from_iter(read_project(folder.path()).unwrap().keys()), ["lib/classes/a.txt"]);
    }

    #[test]
    fn a_folder_of_tests_alone_keeps_its_name() {
        assert!(!is_project("checks", &files(&[TEST])) && !is_project("tests", &files(&[TEST, ("helper.py", "")])));
        assert!(is_project("hw1", &files(&[TEST, ("calc.py", "")])));
    }
}
