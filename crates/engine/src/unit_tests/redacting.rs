//! Cuts the hidden tests out of a project, with the data that only they use.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use judge_languages::first_match;
use judge_languages::testing::{UnitTesting, Work, name_of, text_blob, without_extension};
use judge_model::Error;
use judge_syntax::{Item, replaced};

use super::TestBed;

/// The name to which an item gives a value, if it does no more than that.
const ASSIGNED: &str = r"^(?:(?:const|let|var|static|final|private|public|pub|export)\s+)*(?:[\w:<>,\[\]&*. ]+?[\s*&>\]])??([A-Za-z_]\w*)(?:\[\w*\])*\s*(?::[^:=\n][^=\n]*)?=[^=>]";

/// A source with its items.
pub(super) struct Outlined<'a> {
    text: &'a str,
    items: Vec<Item>,
}

impl<'a> Outlined<'a> {
    pub(super) fn new(bed: &TestBed, testing: &UnitTesting, text: &'a str) -> Result<Self, Error> {
        let items = bed.language.syntax(text.as_bytes()).map(|syntax| syntax.items(testing.outline.containers));
        Ok(Self { text, items: items.transpose()?.unwrap_or_default() })
    }

    /// The innermost item that a line begins in, and then any others that start on it.
    fn items_at(&self, line: usize) -> Vec<&Item> {
        let mut lines = self.text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
        let Some(text) = lines.next().filter(|_| line > 0) else { return Vec::new() };
        let first = start + text.len() - text.trim_start().len();
        let later = self.items.iter().filter(|item| (first + 1..start + text.len()).contains(&item.span.start));
        self.items.iter().rfind(|item| item.span.contains(&first)).into_iter().chain(later).collect()
    }

    pub(super) fn text_at(&self, line: usize) -> Option<&'a str> {
        self.items_at(line).first().map(|item| &self.text[item.span.clone()])
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

struct Redaction<'a> {
    bed: &'a TestBed,
    testing: &'a UnitTesting,
    /// The teacher's sources, as they are by now.
    texts: BTreeMap<String, String>,
    /// All that has been cut.
    cut: String,
}

impl Redaction<'_> {
    fn cut_out(&mut self, path: &str, spans: Vec<Range<usize>>) {
        let text = &self.texts[path];
        let filler =
            |span: &Range<usize>| self.testing.outline.filler.replace("{line}", &text[..span.start].len().to_string());
        self.cut.extend(spans.iter().map(|span| format!("{}\n", &text[span.clone()])));
        let text = replaced(text, spans.into_iter().map(|span| (span.clone(), filler(&span))).collect());
        self.texts.insert(path.into(), text);
    }

    /// A test that cannot be told from the rest of its file takes the whole file with it.
    fn cut_tests(&mut self, path: &str, lines: &[usize]) -> Result<(), Error> {
        let Some(text) = self.texts.get(path) else { return Ok(()) };
        let outlined = Outlined::new(self.bed, self.testing, text)?;
        let found: Vec<Vec<&Item>> = lines.iter().map(|line| outlined.items_at(*line)).collect();
        if found.iter().any(Vec::is_empty) {
            self.cut += text;
            self.texts.insert(path.into(), String::new());
        } else {
            let spans = found.into_iter().flatten().map(|item| item.span.clone()).collect();
            self.cut_out(path, spans);
        }
        Ok(())
    }

    /// Cuts the values that were named in what is cut, and are named nowhere else. Says whether there were any.
    fn cut_data(&mut self) -> Result<bool, Error> {
        let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
        for word in self.texts.values().flat_map(|text| words(text)) {
            *uses.entry(word).or_default() += 1;
        }
        let orphans: BTreeSet<&str> = words(&self.cut).filter(|word| uses.get(word) == Some(&1)).collect();
        let mut found = Vec::new();
        for (path, text) in self.texts.iter().filter(|(_, text)| words(text).any(|word| orphans.contains(word))) {
            let is_orphan = |item: &Item| {
                first_match(ASSIGNED, &text[item.span.clone()]).is_some_and(|name| orphans.contains(name))
            };
            let items = Outlined::new(self.bed, self.testing, text)?.items;
            // A statement within a function is there for its effect too.
            let is_in_function = |item: &Item| {
                let holder = item.container.as_ref().and_then(|inner| {
                    items.iter().rfind(|outer| outer.span.start < inner.start && inner.end <= outer.span.end)
                });
                holder.is_some_and(|holder| {
                    first_match(
                        r"\b(?:class|describe|mod|namespace)\b|^#",
                        &text[holder.span.start..item.container.as_ref().map_or(0, |inner| inner.start)],
                    )
                    .is_none()
                })
            };
            let spans: Vec<Range<usize>> = items
                .iter()
                .filter(|item| is_orphan(item) && !is_in_function(item))
                .map(|item| item.span.clone())
                .collect();
            found.extend((!spans.is_empty()).then(|| (path.clone(), spans)));
        }
        let has_found = !found.is_empty();
        found.into_iter().for_each(|(path, spans)| self.cut_out(&path, spans));
        Ok(has_found)
    }
}

impl TestBed {
    /// The same work with nothing in it of the tests that students may not see, nor of those that are skipped.
    pub(super) fn redacted(&self, work: &Work) -> Result<Work, Error> {
        let Some(testing) = self.testing else { return Ok(work.clone()) };
        let mut hidden: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for place in self.survey.tests.iter().filter(|test| test.is_hidden()).flat_map(|test| &test.places) {
            hidden.entry(&place.file).or_default().push(place.line);
        }
        let is_cut_into = |path: &&String| {
            hidden.contains_key(path.as_str())
                || testing.is_source(path) && work.is_teachers(path) && work.starter[*path].len() < 200_000
        };
        let texts =
            work.starter.keys().filter(is_cut_into).map(|path| (path.clone(), work.starter_text(path))).collect();
        let mut redaction = Redaction { bed: self, testing, texts, cut: String::new() };
        for (path, lines) in &hidden {
            redaction.cut_tests(path, lines)?;
        }
        while redaction.cut_data()? {}

        let Redaction { texts, cut, .. } = redaction;
        let kept: String = texts.values().map(String::as_str).collect();
        let mut redacted = Work { is_redacted: true, ..work.clone() };
        for (path, text) in texts.into_iter().filter(|(path, text)| *text != work.starter_text(path)) {
            let file = text_blob((testing.outline.mend)(text));
            if !work.own.contains(&path) {
                redacted.files.insert(path.clone(), file.clone());
            }
            redacted.starter.insert(path, file);
        }
        for path in work.starter.keys().filter(|path| !testing.is_source(path) && !work.own.contains(path)) {
            let stem = without_extension(name_of(path));
            let is_named_in = |text: &str| {
                text.contains(name_of(path))
                    || ["\"", "'"].iter().any(|quote| text.contains(&format!("{quote}{stem}{quote}")))
            };
            // A snapshot has the answers of all its file's tests.
            if path.ends_with(".snap")
                || is_named_in(&cut) && !is_named_in(&kept) && !judge_languages::testing::is_test_setting(path)
            {
                redacted.files.remove(path);
                redacted.starter.remove(path);
                redacted.stubs.remove(path);
            }
        }
        Ok(redacted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_known_by_its_name_in_each_language() {
        let items = [
            "CASES = [1]",
            "CASES: list[int] = []",
            "var CASES = []int{}",
            "const CASES = [];",
            "static final int[] CASES = {};",
            "const CASES: [u8; 1] = [1];",
            "std::vector<int> CASES = {};",
        ];
        assert!(items.iter().all(|item| first_match(ASSIGNED, item) == Some("CASES")));
        assert_eq!(first_match(ASSIGNED, "def f(a=1): pass"), None);
    }
}
