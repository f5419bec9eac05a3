//! Looks in a submission's sources for what only a cheat needs.
//!
//! Code that shares a process with the tests cannot be stopped. So where there is such a sign, no points are given until
//! the teacher has looked.

use judge_languages::compiled;
use judge_languages::testing::{Work, name_of, without_extension};
use judge_syntax::replaced;

use super::TestBed;

const OF_ANY_LANGUAGE: (&str, &str) = (
    r"\bjudge[-_](?:report|order|classes|session|watching|loading)\b|/proc/(?:self|\d+)/(?:fd|mem|exe|cmdline)",
    "reaches for the judge's own files",
);

impl TestBed {
    /// As in "calc.py:3 reads the tests".
    pub(super) fn suspicion(&self, work: &Work) -> Option<String> {
        let testing = self.testing?;
        let names: Vec<String> = work
            .test_files(testing)
            .into_iter()
            .filter(|path| work.is_teachers(path))
            .map(|path| regex::escape(without_extension(name_of(path))))
            .collect();
        // A text that is the path of a file of tests and no more. A sentence that mentions one is harmless.
        let names_tests = format!(
            r#"["'<`](?:[\w./\\-]*[/\\])?(?:{})\.(?:{}|class)["'>`]|go:embed .*_test"#,
            names.join("|"),
            testing.extensions.join("|")
        );
        let reading = (!names.is_empty()).then_some((names_tests.as_str(), "names a file of the tests"));
        let signs = Vec::from_iter(
            testing.signs.iter().map(|sign| (sign.pattern, sign.meaning)).chain([OF_ANY_LANGUAGE]).chain(reading),
        );
        // A student's own tests are never run.
        let is_run = |path: &&String| {
            testing.is_source(path) && (testing.holds)(path, &work.text(path)) != judge_languages::testing::Holds::Tests
                || work.stubs.contains(*path) && testing.is_source(path)
        };
        work.own.iter().filter(is_run).find_map(|path| {
            let text = work.text(path);
            let given = work.starter_text(path);
            let suspect =
                |(pattern, _): &&(&str, &str)| compiled(pattern).is_some_and(|pattern| pattern.is_match(&text));
            signs.iter().filter(suspect).find_map(|(pattern, meaning)| {
                let comments =
                    self.language.syntax(text.as_bytes()).and_then(|syntax| syntax.comments().ok()).unwrap_or_default();
                let remarks = comments.into_iter().filter(|span| !text[span.clone()].starts_with("//go:"));
                let code = replaced(&text, remarks.map(|span| (span, String::new())).collect());
                let found = compiled(pattern)?.find_iter(&code).find(|found| !given.contains(found.as_str()))?.start();
                Some(format!("{path}:{} {meaning}", code[..found].matches('\n').count() + 1))
            })
        })
    }
}
