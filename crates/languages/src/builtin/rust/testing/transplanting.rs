//! Puts the teacher's tests into the sources that students complete, in the place of whatever tests those have.

use std::ops::Range;

use judge_model::{Error, Files};
use judge_syntax::{Syntax, replaced};

use super::super::grammar::GRAMMAR;
use crate::first_match;
use crate::testing::{Work, text_blob};

const FOR_TESTS: &str = r"^#\[(?:(?:\w+::)*(?:test|rstest)\b|cfg\(test\))";

/// The items at the top that are only for tests, each with its attributes.
fn test_items(text: &str) -> Result<Vec<Range<usize>>, Error> {
    let mut found = Vec::new();
    let mut attributes: Vec<Range<usize>> = Vec::new();
    for span in Syntax::of(&GRAMMAR, text.as_bytes()).items(&[])?.into_iter().map(|item| item.span) {
        if text[span.clone()].starts_with("#[") {
            attributes.push(span);
            continue;
        }
        if attributes.iter().any(|attribute| first_match(FOR_TESTS, &text[attribute.clone()]).is_some()) {
            found.push(attributes[0].start..span.end);
        }
        attributes.clear();
    }
    Ok(found)
}

pub(super) fn with_teachers_tests(work: &Work) -> Result<Files, Error> {
    let mut files = work.files.clone();
    for path in work.own.iter().filter(|path| path.ends_with(".rs")) {
        let own = work.text(path);
        let teachers = work.starter_text(path);
        let mut text = replaced(&own, test_items(&own)?.into_iter().map(|span| (span, String::new())).collect());
        for span in test_items(&teachers)? {
            text.extend(["\n", &teachers[span]]);
        }
        files.insert(path.clone(), text_blob(text));
    }
    Ok(files)
}
