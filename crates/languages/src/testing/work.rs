//! A teacher's project with one submission in it.

use std::collections::BTreeSet;
use std::time::Duration;

use judge_files::decode;
use judge_model::{Blob, Error, Files, Key};

use super::{Holds, TestPlace, UnitTesting};
use crate::patterns::{all_matches, compiled};
use crate::{Project, built_ins, first_match};

#[derive(Clone, Default)]
pub struct Work {
    /// That of the project's folder.
    pub name: String,
    /// The project as the teacher has it.
    pub starter: Files,
    /// The paths in it that a submission's files may replace.
    pub stubs: BTreeSet<String>,
    /// The project with the submission in it.
    pub files: Files,
    /// The submission's paths there. Those that the tests are known to use come first.
    pub own: Vec<String>,
    /// The submission's own copies of build files. They are used only to explain why it does not build.
    pub set_aside: Files,
    /// More for the compiler.
    pub flags: Vec<String>,
    /// Whether the hidden tests are cut out of it.
    pub is_redacted: bool,
}

pub fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}

pub fn text_blob(text: impl Into<String>) -> Blob {
    Blob::from_bytes(text.into().into_bytes())
}

/// Whether a file, or a folder above it, is called as tests and their data are.
pub fn is_named_as_test(path: &str) -> bool {
    let folder = r"(?i)(?:^|/)(?:(?:[\w.-]*[._-])?tests?(?:[._-]?(?:data|cases|files))?|specs?|__\w+__)/";
    let name = r"(?i)(?:^|[._-])(?:tests?|spec)(?:[._-]|\d|$)";
    first_match(folder, path).is_some() || first_match(name, without_extension(name_of(path))).is_some()
}

/// Whether a file says how tests are built or run, in any language.
pub fn is_test_setting(path: &str) -> bool {
    let mut all = built_ins().filter_map(|built_in| built_in.unit_testing);
    Project::is_makefile(name_of(path)) || all.any(|testing| first_match(testing.settings, path).is_some())
}

/// Whether a file is, by its path, code that unit tests in some language could be about.
pub fn is_tested_source(path: &str) -> bool {
    let mut all = built_ins().filter_map(|built_in| built_in.unit_testing);
    all.any(|testing| testing.is_source(path)) && !is_test_setting(path) && !is_named_as_test(path)
}

impl UnitTesting {
    /// The path under which the tests find a file.
    pub fn path_for_tests(&self, path: &str) -> String {
        match path.rsplit_once('.') {
            Some((stem, extension)) if self.documents.contains(&extension) => format!("{stem}.{}", self.extensions[0]),
            _ => path.into(),
        }
    }

    /// The most time that a text of the teacher's gives any test.
    pub fn time_given(&self, text: &str) -> Option<Duration> {
        let times = self.time_limits.iter().flat_map(|(pattern, unit)| {
            all_matches(pattern, text)
                .into_iter()
                .filter_map(|number| number.replace('_', "").parse::<u64>().ok()?.checked_mul(*unit))
        });
        times.max().map(Duration::from_millis)
    }

    /// The largest heap that it gives them, in bytes.
    pub fn heap_given(&self, text: &str) -> Option<u64> {
        let bytes = |size: &str| {
            let number: u32 = size.trim_end_matches(char::is_alphabetic).parse().ok()?;
            Some(u64::from(number) << if size.ends_with(['g', 'G']) { 30 } else { 20 })
        };
        all_matches(self.memory_limit?, text).into_iter().filter_map(bytes).max()
    }

    pub fn is_source(&self, path: &str) -> bool {
        path.rsplit_once('.').is_some_and(|(_, extension)| self.extensions.contains(&extension))
    }
}

impl Work {
    /// Empty for a file that is not there.
    pub fn text(&self, path: &str) -> String {
        self.files.get(path).and_then(|file| Some(decode(&file.bytes().ok()?))).unwrap_or_default()
    }

    /// The same for the file as the teacher has it.
    pub fn starter_text(&self, path: &str) -> String {
        self.starter.get(path).and_then(|file| Some(decode(&file.bytes().ok()?))).unwrap_or_default()
    }

    /// The paths that no submission can replace.
    pub fn teachers(&self) -> impl Iterator<Item = &String> {
        self.starter.keys().filter(|path| self.is_teachers(path))
    }

    pub fn is_teachers(&self, path: &str) -> bool {
        self.starter.contains_key(path) && !self.stubs.contains(path)
    }

    /// The starter's files that hold tests, alone or beside code.
    pub fn test_files(&self, testing: &UnitTesting) -> Vec<&String> {
        let holds_tests = |path: &&String| match (testing.holds)(path, &self.starter_text(path)) {
            Holds::NoTests => false,
            Holds::Tests => self.is_teachers(path),
            Holds::CodeAndTests => true,
        };
        self.starter.keys().filter(holds_tests).collect()
    }

    /// For a run of compiled tests, which has no need of their sources.
    pub(crate) fn without_teachers_sources(&self, testing: &UnitTesting) -> Files {
        let mut files = self.files.clone();
        files.retain(|path, _| !(self.is_teachers(path) && testing.is_source(path)));
        files
    }

    /// The lines of some of the starter's files on which a pattern matches.
    pub(crate) fn places_of<'a>(&self, pattern: &str, paths: impl IntoIterator<Item = &'a String>) -> Vec<TestPlace> {
        let Some(pattern) = compiled(pattern) else { return Vec::new() };
        let mut places = Vec::new();
        for path in paths {
            let text = self.starter_text(path);
            let line_of = |at: usize| text[..at].matches('\n').count() + 1;
            places.extend(
                pattern.find_iter(&text).map(|found| TestPlace { file: path.clone(), line: line_of(found.end()) }),
            );
        }
        places
    }

    /// A name for the starter's files that `is_wanted` picks.
    pub fn starter_key(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Key, Error> {
        let mut picked = self.starter.iter().filter(|(path, _)| is_wanted(path));
        picked.try_fold(Key::default().with(&self.name), |key, (path, file)| Ok(key.with(path).with(file.hash()?)))
    }

    /// A name for all of it.
    pub fn key(&self) -> Result<Key, Error> {
        let key = self
            .starter_key(|_| true)?
            .with_all(&self.stubs)
            .with_all(&self.own)
            .with_all(&self.flags)
            .with_value(&self.is_redacted);
        self.files
            .iter()
            .chain(&self.set_aside)
            .try_fold(key, |key, (path, file)| Ok(key.with(path).with(file.hash()?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_told_by_whole_words_of_their_paths() {
        let tests =
            ["test_a.py", "a.spec.js", "src/test/java/A.java", "unit_tests/in.txt", "testdata/1", "__tests__/a.js"];
        let others = ["contest.py", "TestScores.java", "latest/a.go", "inspect.js", "src/main/java/A.java"];
        assert!(tests.into_iter().all(is_named_as_test) && !others.into_iter().any(is_named_as_test));
    }
}
