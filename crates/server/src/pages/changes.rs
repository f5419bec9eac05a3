//! What has changed in a student's code since it was marked.

use std::collections::BTreeSet;
use std::time::Duration;

use similar::{ChangeTag, DiffOp, TextDiff};

use super::listing::Source;

/// After this long, the comparison settles for a coarser answer.
const PATIENCE: Duration = Duration::from_millis(50);
/// Unchanged lines that are shown around a change.
const CONTEXT: usize = 2;

/// A class of the page's style, and the line.
pub(super) type DiffLine = (&'static str, String);

fn compare<'a>(old: &'a str, new: &'a str) -> TextDiff<'a, 'a, str> {
    TextDiff::configure().timeout(PATIENCE).diff_lines(old, new)
}

/// Two programs of one file each are the same file, whatever it is called.
fn name_in_new<'a>(old: &Source, new: &'a Source, name: &'a str) -> &'a str {
    if let ([_], [(only, _)]) = (&old.files[..], &new.files[..]) { only } else { name }
}

fn text_of<'a>(source: &'a Source, name: &str) -> &'a str {
    source.files.iter().find(|(other, _)| other == name).map_or("", |(_, text)| text)
}

pub(super) fn between(old: &Source, new: &Source) -> Vec<DiffLine> {
    let renamed = Vec::from_iter(old.files.iter().map(|(name, text)| (name_in_new(old, new, name), text.as_str())));
    let names: BTreeSet<&str> =
        renamed.iter().map(|(name, _)| *name).chain(new.files.iter().map(|(name, _)| &**name)).collect();
    let mut lines = Vec::new();
    for name in names {
        let before = renamed.iter().find(|(other, _)| *other == name).map_or("", |(_, text)| text);
        let diff = compare(before, text_of(new, name));
        for group in diff.grouped_ops(CONTEXT) {
            lines.push(("note", format!("{name}, from line {}", group[0].new_range().start + 1)));
            for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
                let (kind, sign) = match change.tag() {
                    ChangeTag::Equal => ("kept", ' '),
                    ChangeTag::Delete => ("removed", '-'),
                    ChangeTag::Insert => ("added", '+'),
                };
                lines.push((kind, format!("{sign} {}", change.value().trim_end())));
            }
        }
    }
    lines
}

/// Where a line of the old program is in the new one, or what has taken its place.
pub(super) fn follow(old: &Source, new: &Source, file: &str, line: usize) -> (String, usize) {
    let name = name_in_new(old, new, file);
    let text = text_of(new, name);
    let diff = compare(text_of(old, file), text);
    let index = line.saturating_sub(1);
    let moved =
        diff.ops().iter().find(|operation| operation.old_range().contains(&index)).map(|operation| match operation {
            DiffOp::Equal { old_index, new_index, .. } => new_index + index - old_index,
            other => other.new_range().start,
        });
    (name.into(), (moved.unwrap_or(0) + 1).min(text.lines().count()).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_followed_into_a_renamed_file() {
        let source =
            |name: &str, text: &str| Source { language: String::new(), files: vec![(name.into(), text.into())] };
        let old = source("a.py", "one\ntwo\nthree\n");
        let new = source("b.py", "zero\none\nthree\n");
        assert_eq!([1, 2, 3].map(|line| follow(&old, &new, "a.py", line).1), [2, 3, 3]);
        let lines = Vec::from_iter(between(&old, &new).into_iter().map(|(_, line)| line));
        assert_eq!(lines, ["b.py, from line 1", "+ zero", "  one", "- two", "  three"]);
    }
}
