//! Problems in other judges' formats, read where they lie.
//!
//! What cannot be honoured is named: with an error if verdicts would be wrong without it, and otherwise with a warning.

pub(crate) mod autograding;
mod kattis;
mod kattis_data;
mod kattis_scoring;
mod kattis_submissions;
mod polygon;
pub(crate) mod testcase_ac;
pub(crate) mod vpl;
mod yaml;

use std::path::Path;

use judge_model::{Blob, Files, UsageError};

use crate::Problem;
use crate::config::ProblemSettings;
use crate::submissions::find_submissions;

/// The largest `problem.xml` or YAML file.
const LARGEST_SETTINGS: u64 = 16 << 20;

/// A package's files, and where they are.
#[derive(Clone, Copy)]
struct Package<'a> {
    folder: &'a Path,
    files: &'a Files,
}

impl Package<'_> {
    /// A message that starts with the path of one of its files.
    fn about(&self, path: &str, message: &str) -> String {
        format!("{}{message}", self.folder.join(path).display())
    }

    fn mistake(&self, path: &str, message: &str) -> UsageError {
        UsageError::new("problem", self.about(path, message))
    }

    fn text(&self, path: &str) -> Result<Option<String>, UsageError> {
        let read = |blob: &Blob| match blob.len() {
            ..=LARGEST_SETTINGS => Ok(judge_files::decode(&blob.bytes()?)),
            _ => Err(self.mistake(path, &format!(" is larger than the limit of {} MB", LARGEST_SETTINGS >> 20))),
        };
        self.files.get(path).map(read).transpose()
    }
}

/// `None` for a folder that is no package.
pub(crate) fn read(
    name: &str,
    folder: &Path,
    files: &Files,
    settings: &ProblemSettings,
) -> Result<Option<Problem>, UsageError> {
    let package = Package { folder, files };
    let named = |name: &str| files.keys().find(|path| path.eq_ignore_ascii_case(name));
    // A package's tests are the ones that it has, whatever else a spec beside them could make.
    let problem = Problem { generated_tests: Some(0), ..Problem::named(name) };
    let with_submissions = |mut problem: Problem| {
        problem.submissions = find_submissions(folder, files, &mut problem.warnings);
        problem
    };
    match (named("problem.yaml").or_else(|| named("problem.yml")), named("problem.xml")) {
        (Some(path), _) => kattis::read(package, path, problem).map(Some),
        (_, Some(path)) => polygon::read(package, path, problem).map(Some),
        _ if testcase_ac::is_its_folder(files.keys().map(String::as_str)) => testcase_ac::read(package, name).map(Some),
        // A course that has moved on to the judge's own kinds of test may still have the files below lying about.
        _ if settings.unit_tests.is_some()
            || named(crate::cases::FILE).is_some()
            || crate::folder::has_tests(files) =>
        {
            Ok(None)
        }
        _ if let Some(path) = named(vpl::FILE) => {
            vpl::read(package, path, settings.points, with_submissions(problem)).map(Some)
        }
        _ => {
            let path = autograding::file_in(folder);
            path.map(|path| autograding::read(folder, &path, with_submissions(problem))).transpose()
        }
    }
}

/// Whether a folder is a package, or one of testcase.ac's, by the names of its files.
pub(crate) fn is_in(folder: &Path) -> bool {
    ["problem.yaml", "problem.xml"].iter().any(|name| folder.join(name).is_file()) || testcase_ac::is_in(folder)
}

/// The title of the package in a folder, without reading the rest of it.
pub(crate) fn title_in(folder: &Path) -> Option<String> {
    let titled = |(name, key): (&str, &str)| {
        let files = Files::from([(name.to_owned(), Blob::from_file(&folder.join(name)).ok()?)]);
        let settings = yaml::Yaml::read(Package { folder, files: &files }, name).ok()?;
        settings.text(key).or_else(|| settings.section(key).ok()?.map.values().find_map(yaml::scalar))
    };
    let of_polygon = || {
        let text = judge_files::read_text(&folder.join("problem.xml")).ok()?;
        let document = roxmltree::Document::parse(&text).ok()?;
        document.descendants().find(|node| node.has_tag_name("name"))?.attribute("value").map(String::from)
    };
    [(testcase_ac::METADATA, "title"), ("problem.yaml", "name")].into_iter().find_map(titled).or_else(of_polygon)
}
