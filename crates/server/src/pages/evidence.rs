//! One failing run: its input, and the two outputs with the difference marked. The page's script draws those that are grids.

use askama::Template;
use judge_model::{Difference, Excerpt, TestResult};

pub(super) struct Text {
    caption: &'static str,
    excerpt: Excerpt,
    /// Each in three parts, of which the second is marked.
    lines: Vec<[String; 3]>,
}

impl Text {
    pub(super) fn new(caption: &'static str, excerpt: &Excerpt, difference: Option<&Difference>) -> Self {
        let split = |(line, number): (&String, u64)| {
            let marked = difference.filter(|own| own.line == number).and_then(|own| {
                let (start, _) = line.char_indices().nth(own.column.checked_sub(excerpt.first_column)? as usize)?;
                let end = line[start..].find(char::is_whitespace).map_or(line.len(), |length| start + length);
                Some([&line[..start], &line[start..end], &line[end..]])
            });
            marked.unwrap_or([line, "", ""]).map(|part| judge_model::printable(part).into_owned())
        };
        Self {
            caption,
            excerpt: excerpt.clone(),
            lines: excerpt.lines.iter().zip(excerpt.first_line..).map(split).collect(),
        }
    }

    fn json(&self) -> String {
        serde_json::json!(self.excerpt).to_string()
    }
}

#[derive(Template)]
#[template(path = "evidence.html")]
pub(super) struct Evidence {
    pub(super) test: TestResult,
    pub(super) texts: Vec<Text>,
}

impl Evidence {
    pub(super) fn of(test: &TestResult) -> Self {
        let mut texts = Vec::from_iter(test.input.iter().map(|input| Text::new("input", input, None)));
        if let Some(mismatch) = &test.mismatch {
            let is_only_answer = mismatch.difference.is_some() || mismatch.in_words;
            let expected =
                Text::new(if is_only_answer { "expected" } else { "a right answer" }, &mismatch.expected, None);
            texts.extend((is_only_answer || !expected.lines.is_empty()).then_some(expected));
            texts.push(Text::new("yours", &mismatch.actual, mismatch.difference.as_ref()));
        }
        Self { test: test.clone(), texts }
    }
}
