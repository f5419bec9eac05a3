//! Finds the tests in a folder.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;

use judge_files::{Blob, FileError, Located, natural_order, path_text};
use walkdir::WalkDir;

use crate::{Error, Origin, Test};

const DEEPEST: usize = 8;
const MOST_FILES: usize = 100_000;
/// The most that is read into memory in order to be tidied.
const LARGEST_UNTIDY: u64 = 1 << 30;

/// The files of a problem, by their paths within it.
pub type Files = BTreeMap<String, Blob>;

/// Every file under a folder, but for hidden ones and build output.
pub fn read_folder(folder: &Path) -> Result<Files, Error> {
    let mut files = Files::new();
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || ["__MACOSX", "target", "counterexamples"].contains(&&*name))
    };
    for entry in WalkDir::new(folder).follow_links(true).max_depth(DEEPEST).into_iter().filter_entry(wanted) {
        let entry = entry.at("read", folder)?;
        if entry.file_type().is_file() {
            files.insert(
                path_text(entry.path().strip_prefix(folder).unwrap_or(entry.path())),
                Blob::from_file(entry.path())?,
            );
        }
        if files.len() > MOST_FILES {
            return Err(Error::new(
                "problem",
                format!("{} holds over {MOST_FILES} files. Name the problem's own folder", folder.display()),
            ));
        }
    }
    Ok(files)
}

/// Test data with plain encoding and line ends, and what had to be changed. Clean data stays where it is.
pub fn read_data(blob: &Blob) -> Result<(Blob, Vec<&'static str>), FileError> {
    let mut untidy = !judge_files::tidy(&blob.head(512)?).1.is_empty();
    let mut reader = blob.open()?;
    while !untidy && let chunk @ [_, ..] = reader.fill_buf().at("read", blob.place())? {
        let length = chunk.len();
        untidy = chunk.contains(&b'\r');
        reader.consume(length);
    }
    if !untidy || blob.len() > LARGEST_UNTIDY {
        return Ok((blob.clone(), Vec::new()));
    }
    let bytes = blob.bytes()?;
    let (tidied, found) = judge_files::tidy(&bytes);
    Ok((Blob::from_bytes(tidied.into_owned()), found))
}

/// Makes tests of files, and keeps track of the inputs that had to be tidied.
pub(crate) struct TestReader<'a> {
    folder: &'a Path,
    tidied: Vec<String>,
}

impl<'a> TestReader<'a> {
    pub(crate) fn new(folder: &'a Path) -> Self {
        Self { folder, tidied: Vec::new() }
    }

    pub(crate) fn read(
        &mut self,
        name: &str,
        origin: Origin,
        (path, input): (&str, &Blob),
        answer: Option<&Blob>,
    ) -> Result<Test, Error> {
        let (input, found) = read_data(input)?;
        if !found.is_empty() {
            self.tidied.push(format!("{} has {}", self.folder.join(path).display(), found.join(" and ")));
        }
        Ok(Test::new(name, origin, input, answer.map(read_data).transpose()?.map(|(answer, _)| answer)))
    }

    pub(crate) fn warning(self) -> Option<String> {
        let (first, others) = self.tidied.split_first()?;
        let more = if others.is_empty() {
            String::new()
        } else {
            format!(", and {} more inputs are untidy too", others.len())
        };
        Some(format!("{first}{more}. Programs get a tidied copy"))
    }
}

/// The name of the test that a file belongs to, and its part: 0 the input, then the answers in order of preference.
fn role(path: &str, files: &Files) -> Option<(String, usize)> {
    let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let lower = file.to_ascii_lowercase();
    let bare = lower.strip_suffix(".txt").unwrap_or(&lower);
    if let Some((part, ending)) =
        [".in", ".ans", ".out"].into_iter().enumerate().find(|(_, ending)| bare.ends_with(ending))
    {
        return Some((format!("{folder}{}", &file[..bare.len() - ending.len()]), part));
    }
    // Polygon's way: `01` with `01.a`.
    let number = lower.strip_suffix(".a").unwrap_or(&lower);
    if number.bytes().all(|byte| byte.is_ascii_digit()) && files.contains_key(&format!("{folder}{number}.a")) {
        return Some((format!("{folder}{number}"), usize::from(number != lower)));
    }
    let (part, number) = ["input", "answer", "output"]
        .into_iter()
        .enumerate()
        .find_map(|(part, start)| Some((part, bare.strip_prefix(start)?)))?;
    let number = number.trim_start_matches(['_', '-', '.']);
    (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| (format!("{folder}{number}"), part))
}

/// Pairs inputs with answers. A missing answer is an error unless a reference can supply it.
pub(crate) fn find_tests(
    folder: &Path,
    files: &Files,
    has_reference: bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<Test>, Error> {
    let mut parts: BTreeMap<String, [Option<(&str, &Blob)>; 3]> = BTreeMap::new();
    for (path, blob) in files.iter().filter(|(path, _)| !path.starts_with("submissions/")) {
        if let Some((name, part)) = role(path, files) {
            parts.entry(name.to_lowercase()).or_default()[part] = Some((path, blob));
        }
    }
    let (mut tests, mut reader): (Vec<Test>, TestReader<'_>) = (Vec::new(), TestReader::new(folder));
    for [input, answer, output] in parts.into_values() {
        let answer = answer.or(output);
        let Some((path, input)) = input else {
            // `a.out` is a compiler's doing.
            let stray = answer.filter(|(path, _)| !path.ends_with("a.out"));
            warnings.extend(stray.map(|(path, _)| {
                format!("{} has no input beside it, so it is not a test", folder.join(path).display())
            }));
            continue;
        };
        let name = role(path, files).map(|(name, _)| name).unwrap_or_default();
        if answer.is_none() && !has_reference {
            let message = format!(
                "{} has no answer. Add {name}.ans or {name}.out, or give a reference",
                folder.join(path).display()
            );
            return Err(Error::new("problem", message));
        }
        let is_sample =
            name.to_lowercase().split('/').any(|part| part.starts_with("sample") || part.starts_with("example"));
        let origin = if is_sample { Origin::Sample } else { Origin::Stored };
        tests.push(reader.read(&name, origin, (path, input), answer.map(|(_, answer)| answer))?);
    }
    warnings.extend(reader.warning());
    let empty: Vec<&str> = tests
        .iter()
        .filter(|test| test.answer.as_ref().is_some_and(Blob::is_empty))
        .map(|test| test.name.as_str())
        .collect();
    if let Some(first) = empty.first().filter(|_| empty.len() < tests.len()) {
        warnings.push(format!(
            "the answer to {} is an empty file. Check that it is meant to be",
            folder.join(first).display()
        ));
    }
    tests.sort_by(|a, b| a.origin.cmp(&b.origin).then_with(|| natural_order(&a.name, &b.name)));
    Ok(tests)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(files: &[(&str, &'static [u8])]) -> Result<(Vec<Test>, Vec<String>), Error> {
        let files = files.iter().map(|(name, bytes)| (name.to_string(), Blob::from_bytes(*bytes))).collect();
        let mut warnings = Vec::new();
        Ok((find_tests(Path::new("p"), &files, false, &mut warnings)?, warnings))
    }

    #[test]
    fn tests_are_paired_however_they_are_named() {
        let names = [
            "10.in",
            "10.ans",
            "2.IN",
            "2.Out",
            "samples/A.in.txt",
            "samples/a.ans.txt",
            "input3.txt",
            "output3.txt",
            "notes.txt",
            "04",
            "04.a",
            "2024",
        ];
        let (tests, warnings) = found(&names.map(|name| (name, &b"1\n"[..]))).unwrap();
        assert_eq!(
            tests.iter().map(|test| test.name.as_str()).collect::<Vec<_>>(),
            ["samples/A", "2", "3", "04", "10"]
        );
        assert!(warnings.is_empty());
    }

    #[test]
    fn untidy_inputs_get_one_warning() {
        let (tests, warnings) = found(&[
            ("1.in", b"\xef\xbb\xbf1\r\n"),
            ("1.ans", b"\xff\xfe2\0\r\0\n\0"),
            ("2.in", b"3\r\n"),
            ("2.ans", b"4"),
        ])
        .unwrap();
        assert_eq!(
            [&*tests[0].input.bytes().unwrap(), &*tests[0].answer.as_ref().unwrap().bytes().unwrap()],
            [b"1\n", b"2\n"]
        );
        assert_eq!(warnings.len(), 1);
    }

    #[test]
    fn an_empty_answer_among_others_gets_a_warning() {
        let (_, warnings) = found(&[("1.in", b"1"), ("1.ans", b"1"), ("2.in", b"2"), ("2.ans", b"")]).unwrap();
        assert!(warnings[0].starts_with("the answer to p/2 is an empty file"));
    }

    #[test]
    fn a_missing_answer_is_named() {
        assert!(found(&[("t/1.in", b"")]).unwrap_err().message.starts_with("p/t/1.in has no answer"));
    }
}
