//! Shows an input beside the expected and the actual output.

use judge_model::{Difference, Excerpt, Mismatch, TestResult};
use similar::{ChangeTag, TextDiff};

use crate::layout::{DIM, GREEN, RED, block, inline, paragraph, styled, table, width};

/// Texts wider than this together are shown one under another.
const WIDEST: usize = 100;
const LONGEST_DIFF: usize = 12;
/// How much of a long input is shown.
const GLIMPSE: (usize, usize) = (6, 72);

fn lines(excerpt: &Excerpt) -> Vec<String> {
    excerpt.lines.iter().map(|line| inline(line)).collect()
}

/// An input alone.
pub(crate) fn input(excerpt: &Excerpt, indent: usize) -> String {
    column("input", excerpt, indent)
}

fn column(title: &str, excerpt: &Excerpt, indent: usize) -> String {
    table(&glimpse(title, excerpt).into_iter().map(|line| vec![line]).collect::<Vec<_>>(), indent, &[])
}

/// A title, and then all of a text or its start.
fn glimpse(title: &str, excerpt: &Excerpt) -> Vec<String> {
    let mut shown = lines(excerpt);
    if !excerpt.whole {
        let cut =
            |line: &String| line.chars().take(GLIMPSE.1).chain(line.chars().nth(GLIMPSE.1).map(|_| '…')).collect();
        shown = shown
            .iter()
            .take(GLIMPSE.0)
            .map(cut)
            .chain((excerpt.lines.len() > GLIMPSE.0).then(|| "…".into()))
            .collect();
    }
    [styled(DIM, title)].into_iter().chain(shown).collect()
}

/// What there is to show of a failure besides its words: the input, with the outputs or the transcript.
pub(crate) fn evidence(test: &TestResult, as_diff: bool, indent: usize) -> String {
    let given = test.input.as_ref();
    let nonempty = given.filter(|given| !given.lines.is_empty());
    match (test.mismatch.as_deref(), &test.transcript) {
        (Some(mismatch @ Mismatch { difference: Some(difference), .. }), _) => {
            wrong_answer(given, mismatch, difference, as_diff, indent)
        }
        (Some(Mismatch { expected, actual, in_words: true, .. }), _) => {
            let texts =
                nonempty.map(|given| ("input", given)).into_iter().chain([("expected", expected), ("yours", actual)]);
            abreast(&Vec::from_iter(texts), indent)
        }
        (Some(Mismatch { expected, actual, .. }), _) => {
            let answer = Some(("a right answer", expected)).filter(|_| !expected.lines.is_empty());
            let texts: Vec<(&str, &Excerpt)> =
                given.map(|given| ("input", given)).into_iter().chain(answer).chain([("yours", actual)]).collect();
            format!("{}\n{}", abreast(&texts, indent), paragraph("checker:", &test.detail, indent))
        }
        (None, Some(transcript)) => format!(
            "{}\n{:indent$}{}\n{}",
            given.map_or(String::new(), |given| input(given, indent)),
            "",
            styled(DIM, "transcript: < to the program, > from it"),
            block(if transcript.is_empty() { "(nothing was said)" } else { transcript }, indent)
        ),
        (None, None) => nonempty.map_or(String::new(), |given| input(given, indent)),
    }
}

/// Texts under their titles: in columns if they fit, and otherwise one after another.
fn abreast(texts: &[(&str, &Excerpt)], indent: usize) -> String {
    let columns: Vec<Vec<String>> = texts.iter().map(|(title, excerpt)| glimpse(title, excerpt)).collect();
    if columns.iter().map(|column| column.iter().map(|line| width(line) + 4).max().unwrap_or(0)).sum::<usize>() > WIDEST
    {
        return texts.iter().map(|text| column(text.0, text.1, indent)).collect::<Vec<String>>().join("\n");
    }
    let row = |at: usize| columns.iter().map(|column| column.get(at).cloned().unwrap_or_default() + "  ").collect();
    table(&(0..columns.iter().map(Vec::len).max().unwrap_or(0)).map(row).collect::<Vec<_>>(), indent, &[])
}

/// A wrong answer: side by side if it is small, and otherwise with a diff.
fn wrong_answer(
    given: Option<&Excerpt>,
    mismatch: &Mismatch,
    difference: &Difference,
    as_diff: bool,
    indent: usize,
) -> String {
    let shown = given.filter(|_| !as_diff).and_then(|given| side_by_side(given, mismatch, difference, indent));
    let shown = shown.unwrap_or_else(|| {
        format!(
            "{}{}",
            given.map_or(String::new(), |given| input(given, indent) + "\n"),
            diff(mismatch, difference, indent)
        )
    });
    let flag = |checker: &String| {
        let how = if checker.starts_with("float") { "rounding" } else { "letter case" };
        format!(
            "\n{}",
            paragraph(
                "",
                &format!("The outputs differ only in {how}. To accept them, add --checker {checker}"),
                indent
            )
        )
    };
    shown + &mismatch.accepted_by.as_ref().map_or(String::new(), flag)
}

fn side_by_side(
    given: &Excerpt,
    Mismatch { expected, actual, .. }: &Mismatch,
    difference: &Difference,
    indent: usize,
) -> Option<String> {
    let mut columns = [given, expected, actual].map(lines);
    let widths = columns.each_ref().map(|column| column.iter().map(|line| width(line)).max().unwrap_or(0));
    if ![given, expected, actual].iter().all(|excerpt| excerpt.whole) || widths.iter().sum::<usize>() > WIDEST {
        return None;
    }
    // An answer with a row for each row of a grid is shown level with it.
    let offset = usize::from(
        columns[0].len() == columns[1].len() + 1
            && columns[0].last().map(String::len) == columns[1].last().map(String::len),
    );
    let row = difference.line as usize - 1;
    let column = difference.column as usize - 1;
    let before: String = actual.lines.get(row).map_or(String::new(), |line| line.chars().take(column).collect());
    let caret =
        format!("{}{} {}", " ".repeat(width(&inline(&before))), styled(RED, "^"), inline(&difference.to_string()));
    if let (Some(line), Some(wrong)) = (columns[2].get_mut(row), &difference.actual) {
        let (start, rest) = line.split_at(line.floor_char_boundary(inline(&before).len()));
        *line = rest
            .strip_prefix(wrong.as_str())
            .map_or(line.clone(), |after| format!("{start}{}{after}", styled(RED, wrong)));
    }
    // The caret takes a row of the outputs alone, so that the input can be copied as it stands.
    let below = (row + 1).min(columns[2].len());
    columns[2].insert(below, caret);
    if below < columns[1].len() && below + 1 < columns[2].len() {
        columns[1].insert(below, String::new());
    }
    let cell = |column: usize, row: usize| {
        row.checked_sub(if column == 0 { 0 } else { offset })
            .and_then(|row| columns[column].get(row))
            .cloned()
            .unwrap_or_default()
    };
    let height = columns[0].len().max(offset + columns[1].len().max(columns[2].len()));
    let mut rows: Vec<Vec<String>> =
        (0..height).map(|row| vec![cell(0, row) + "  ", cell(1, row) + "  ", cell(2, row)]).collect();

    rows.insert(0, ["input  ", "expected  ", "yours"].map(|title| styled(DIM, title)).into());
    Some(table(&rows, indent, &[]))
}

fn diff(Mismatch { expected, actual, .. }: &Mismatch, difference: &Difference, indent: usize) -> String {
    let [old, new] = [expected, actual]
        .map(|excerpt| lines(excerpt).iter().map(|line| format!("{}\n", line.trim_end())).collect::<String>());
    let diff = TextDiff::from_lines(&old, &new);
    let from = if actual.first_column > 1 { format!(", from column {}", actual.first_column) } else { String::new() };
    let mut rows = vec![vec![String::new(), styled(DIM, &format!("- expected, + yours{from}"))]];
    for change in diff
        .grouped_ops(2)
        .iter()
        .flatten()
        .flat_map(|op| diff.iter_changes(op).take(LONGEST_DIFF / 3))
        .take(LONGEST_DIFF)
    {
        let text = change.value().trim_end();
        let (number, line) = match change.tag() {
            ChangeTag::Delete => {
                (expected.first_line + change.old_index().unwrap_or(0) as u64, styled(GREEN, &format!("- {text}")))
            }
            ChangeTag::Insert => {
                (actual.first_line + change.new_index().unwrap_or(0) as u64, styled(RED, &format!("+ {text}")))
            }
            ChangeTag::Equal => (actual.first_line + change.new_index().unwrap_or(0) as u64, format!("  {text}")),
        };
        rows.push(vec![styled(DIM, &number.to_string()), line]);
    }
    let shown = if rows.len() > 1 { table(&rows, indent, &[0]) } else { String::new() };
    format!("{:indent$}{}\n{shown}", "", inline(&difference.to_string()))
}
