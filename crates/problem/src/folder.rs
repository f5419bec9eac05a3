//! Finds the tests in a folder.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;

use judge_files::path_text;
use judge_model::{Blob, FileError, Files, Located, UsageError, natural_order};
use walkdir::WalkDir;

use crate::{Answers, Guess, Origin, Problem, Test};

/// These two end the walk of a folder that was named by mistake, such as a home.
const DEEPEST: usize = 8;
const MOST_FILES: usize = 100_000;
/// The most that is read into memory in order to be tidied.
const LARGEST_UNTIDY: u64 = 1 << 30;

/// Whether verdicts might differ without a file, going by its path alone. Statements and notes change none.
fn is_needed(path: &Path) -> bool {
    const FOR_PEOPLE: [&str; 6] =
        ["problem_statement", "statement", "statements", "attachments", "solution", "problem_slide"];
    const NOTES: [&str; 9] = ["md", "pdf", "tex", "html", "png", "jpg", "svg", "desc", "hint"];
    let name = path_text(path).to_lowercase();
    let is_loose = !name.contains(['/', '.'])
        && !["data", "tests", "samples", "secret", "include", "submissions", "files"].contains(&name.as_str())
        && !name.contains("validator");
    !is_loose
        && !FOR_PEOPLE.iter().any(|folder| Path::new(&name).starts_with(folder))
        && !name.rsplit_once('.').is_some_and(|(_, extension)| NOTES.contains(&extension))
}

/// Every file under a folder, but for hidden ones and build output.
pub fn read_folder(folder: &Path) -> Result<Files, UsageError> {
    let mut files = Files::new();
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || ["__MACOSX", "target", "counterexamples"].contains(&&*name))
    };
    for entry in WalkDir::new(folder).follow_links(true).max_depth(DEEPEST).into_iter().filter_entry(wanted) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let place = error.path().unwrap_or(folder).to_path_buf();
                match place.read_link() {
                    Ok(target) if is_needed(place.strip_prefix(folder).unwrap_or(&place)) => {
                        let place = place.display();
                        let target = target.display();
                        return Err(UsageError::new(
                            "problem",
                            format!("{place} is a link to {target}, which leads nowhere. Mend or remove it"),
                        ));
                    }
                    Ok(_) => continue,
                    Err(_) => return Err(error).at("read", place).map_err(UsageError::from),
                }
            }
        };
        if entry.file_type().is_file() {
            files.insert(
                path_text(entry.path().strip_prefix(folder).unwrap_or(entry.path())),
                Blob::from_file(entry.path())?,
            );
        }
        if files.len() > MOST_FILES {
            return Err(UsageError::new(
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
    ) -> Result<Test, UsageError> {
        let (input, found) = read_data(input)?;
        if !found.is_empty() {
            self.tidied.push(format!("{} has {}", self.folder.join(path).display(), found.join(" and ")));
        }
        let (answer, changes) = answer.map(read_data).transpose()?.unzip();
        Ok(Test {
            answer_was_tidied: changes.is_some_and(|changes| !changes.is_empty()),
            shape: None,
            ..Test::new(name, origin, input, answer)
        })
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

/// What a file is to a test.
struct Role<'a> {
    /// The test's name.
    name: String,
    /// 0 for the input, then the answers in order of preference.
    part: usize,
    /// The path without the word that gives the part. An input and its own answer are alike in this.
    shape: String,
    path: &'a str,
}

fn role<'a>(path: &'a str, files: &Files) -> Option<Role<'a>> {
    let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let lower = file.to_ascii_lowercase();
    let bare = lower.strip_suffix(".txt").unwrap_or(&lower);
    let role = |name: &str, part: usize, shape: String| Role { name: format!("{folder}{name}"), part, shape, path };
    if let Some((part, ending)) =
        [".in", ".ans", ".out"].into_iter().enumerate().find(|(_, ending)| bare.ends_with(ending))
    {
        let name = &file[..bare.len() - ending.len()];
        return Some(role(name, part, format!("{folder}{name}.*{}", &file[bare.len()..])));
    }
    // Polygon's way: `01` with `01.a`.
    let number = lower.strip_suffix(".a").unwrap_or(&lower);
    if number.bytes().all(|byte| byte.is_ascii_digit()) && files.contains_key(&format!("{folder}{number}.a")) {
        return Some(role(number, usize::from(number != lower), format!("{folder}{number}")));
    }
    let (part, rest) = ["input", "answer", "output"]
        .into_iter()
        .enumerate()
        .find_map(|(part, start)| Some((part, bare.strip_prefix(start)?)))?;
    let number = rest.trim_start_matches(['_', '-', '.']);
    (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| role(number, part, format!("{folder}*{}", &file[bare.len() - rest.len()..])))
}

/// The files of each test. Where several inputs would have one name, each goes with the answers that are spelt
/// like it, and is called by its whole path.
fn sets(files: &Files) -> Vec<Vec<Role<'_>>> {
    let mut by_name: BTreeMap<String, Vec<Role<'_>>> = BTreeMap::new();
    for role in files.keys().filter(|path| !path.starts_with("submissions/")).filter_map(|path| role(path, files)) {
        by_name.entry(role.name.to_lowercase()).or_default().push(role);
    }
    let mut sets = Vec::new();
    for roles in by_name.into_values() {
        let (inputs, mut answers): (Vec<Role<'_>>, Vec<Role<'_>>) = roles.into_iter().partition(|role| role.part == 0);
        answers.sort_by_key(|role| role.part);
        if inputs.len() < 2 {
            sets.push(inputs.into_iter().chain(answers).collect());
            continue;
        }
        let shapes: Vec<String> = inputs.iter().map(|input| input.shape.clone()).collect();
        for (at, input) in inputs.into_iter().enumerate() {
            let is_last_user = !shapes[at + 1..].contains(&input.shape);
            let alike: Vec<Role<'_>> =
                answers.extract_if(.., |answer| is_last_user && answer.shape == input.shape).collect();
            sets.push([Role { name: input.path.into(), ..input }].into_iter().chain(alike).collect());
        }
        sets.extend(answers.into_iter().map(|stray| vec![stray]));
    }
    sets
}

/// Whether there is an input with an answer among some files.
pub(crate) fn has_tests(files: &Files) -> bool {
    sets(files).iter().any(|roles| roles.len() > 1 && roles[0].part == 0)
}

/// Whether a test's name marks it as one that students may see: `samples/1` or `example-2`, but not `sampled_large`.
fn is_sample(name: &str) -> bool {
    const WORDS: [&str; 9] = ["", "in", "input", "inputs", "test", "tests", "case", "cases", "data"];
    let marks = |part: &str| {
        let lower = part.to_ascii_lowercase();
        let Some(rest) = lower.strip_prefix("sample").or_else(|| lower.strip_prefix("example")) else { return false };
        let word = rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let starts_a_word =
            part[part.len() - rest.len()..].starts_with(char::is_uppercase) && part != part.to_uppercase();
        starts_a_word || WORDS.contains(&word.strip_prefix('s').unwrap_or(word)) || word == "testcases"
    };
    let hides = |part: &str| ["secret", "hidden", "private"].contains(&&*part.to_lowercase());
    name.split('/').any(marks) && !name.split('/').any(hides)
}

/// Pairs inputs with answers.
pub(crate) fn add_tests(
    problem: &mut Problem,
    folder: &Path,
    files: &Files,
    answers: Answers,
) -> Result<(), UsageError> {
    let mut tests = Vec::new();
    let mut reader = TestReader::new(folder);
    let mut paired_answers = Vec::new();
    let mut lone_answers = Vec::new();
    for roles in sets(files) {
        let answer = roles.iter().find(|role| role.part > 0).map(|role| role.path);
        let Some(Role { name, path, .. }) = roles.iter().find(|role| role.part == 0) else {
            // `a.out` is a compiler's doing.
            lone_answers.extend(answer.filter(|path| Path::new(path).file_name() != Some("a.out".as_ref())));
            continue;
        };
        if answer.is_none() && answers == Answers::Required {
            let message = format!(
                "{} has no answer. Add {name}.ans or {name}.out, or give a reference",
                folder.join(path).display()
            );
            return Err(UsageError::new("problem", message));
        }
        paired_answers.extend(answer);
        let origin = if is_sample(name) { Origin::Sample } else { Origin::Stored };
        tests.push(reader.read(name, origin, (path, &files[*path]), answer.map(|answer| &files[answer]))?);
    }
    for lone in lone_answers {
        let warning = format!("{} has no input beside it, so it is not a test", folder.join(lone).display());
        if paired_answers.iter().any(|paired| Path::new(paired).extension() == Path::new(lone).extension()) {
            problem.assume(Guess::MissingTest(format!("{warning}. Add its input, or move it away")));
        } else {
            problem.warnings.push(warning);
        }
    }
    problem.warnings.extend(reader.warning());
    let empty = Vec::from_iter(paired_answers.iter().filter(|path| files[**path].is_empty()));
    if empty.len() < tests.len()
        && let Some(first) = empty.first()
    {
        problem.assume(Guess::EmptyAnswer(format!(
            "the answer {} is an empty file. If nothing is to be printed, put a line break in it",
            folder.join(first).display()
        )));
    }
    tests.sort_by(|a, b| a.origin.cmp(&b.origin).then_with(|| natural_order(&a.name, &b.name)));
    problem.tests.extend(tests);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(files: &[(&str, &'static [u8])]) -> Result<(Vec<Test>, Vec<String>), UsageError> {
        let files = files.iter().map(|(name, bytes)| (name.to_string(), Blob::from_bytes(*bytes))).collect();
        let mut problem = Problem::named("p");
        add_tests(&mut problem, Path::new("p"), &files, Answers::Required)?;
        Ok((problem.tests, problem.warnings))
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
    fn tests_that_would_share_a_name_are_both_kept_each_with_its_own_answer() {
        let (tests, _) = found(&[
            ("1.in", b"a"),
            ("1.ans", b"a"),
            ("input1.txt", b"b"),
            ("output1.txt", b"b"),
            ("A.in", b"c"),
            ("A.out", b"c"),
            ("a.in", b"d"),
            ("a.ans", b"d"),
        ])
        .unwrap();
        assert_eq!(
            tests.iter().map(|test| test.name.as_str()).collect::<Vec<_>>(),
            ["1.in", "A.in", "a.in", "input1.txt"]
        );
        assert!(tests.iter().all(|test| test.input.hash().ok() == test.answer.as_ref().unwrap().hash().ok()));
    }

    #[test]
    fn only_the_word_itself_marks_a_sample() {
        let samples = ["samples/1", "Sample-2", "tests/example_a", "sample3", "sampleA", "SAMPLES/x", "sampletests/1"];
        let hidden = ["secret/sampled_large", "sampled", "SAMPLED", "sampler/1", "secret/sample_large", "examplesque"];
        assert_eq!((samples.map(is_sample), hidden.map(is_sample)), ([true; 7], [false; 6]));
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
        assert!(warnings[0].starts_with("the answer p/2.ans is an empty file"));
    }

    #[test]
    fn a_missing_answer_is_named() {
        assert!(found(&[("t/1.in", b"")]).unwrap_err().message.starts_with("p/t/1.in has no answer"));
    }
}
