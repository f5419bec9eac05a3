//! Columns, colours and wrapping, for text in which Korean is two columns wide.

use anstyle::{AnsiColor, Style};
use judge_engine::{Hint, Verdict};
pub(crate) use judge_files::count;
use judge_files::printable;
use unicode_width::UnicodeWidthStr;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const WRAP_AT: usize = 96;

/// Foreign text in a style.
pub(crate) fn styled(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

/// Text in the colour of a verdict.
pub fn painted(verdict: Verdict, text: &str) -> String {
    let style = match verdict {
        Verdict::AC => GREEN,
        Verdict::WA | Verdict::RE => RED,
        Verdict::JE => AnsiColor::Magenta.on_default().bold(),
        _ => YELLOW,
    };
    styled(style, text)
}

/// Foreign text that must stay on one line.
pub(crate) fn inline(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', " ")
}

/// The columns that text takes, not counting its colour codes.
pub(crate) fn width(text: &str) -> usize {
    let mut parts = text.split('\x1b');
    parts.next().map_or(0, UnicodeWidthStr::width)
        + parts.map(|part| part.split_once('m').map_or(0, |(_, shown)| shown.width())).sum::<usize>()
}

/// Rows in aligned columns. Those named in `right` are aligned to the right.
pub fn table(rows: &[Vec<String>], indent: usize, right: &[usize]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| width(cell)).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns).map(widest).collect();
    let mut text = String::new();
    for row in rows {
        let padded = |(column, cell): (usize, &String)| {
            let gap = " ".repeat(widths[column] - width(cell));
            if right.contains(&column) { gap + cell } else { format!("{cell}{gap}") }
        };
        let line = " ".repeat(indent) + &row.iter().enumerate().map(padded).collect::<Vec<String>>().join("  ");
        text.extend([line.trim_end(), "\n"]);
    }
    text
}

/// Foreign text of several lines, indented.
pub(crate) fn block(text: &str, indent: usize) -> String {
    printable(text).lines().map(|line| format!("{:indent$}{line}", "").trim_end().to_owned() + "\n").collect()
}

/// A paragraph, wrapped and indented, that starts with `lead`.
pub(crate) fn paragraph(lead: &str, text: &str, indent: usize) -> String {
    let mut lines = vec![format!("{:indent$}{lead}", "")];
    for word in printable(text).split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.trim().is_empty() => *line += word,
            Some(line) if width(line) + word.width() < WRAP_AT => *line += &format!(" {word}"),
            _ => lines.push(format!("{:indent$}{word}", "")),
        }
    }
    lines.join("\n") + "\n"
}

pub(crate) fn hints(hints: &[Hint], indent: usize) -> String {
    hints
        .iter()
        .map(|hint| format!("\n{}", paragraph(&styled(YELLOW, &format!("hint [{}]:", hint.code)), &hint.text, indent)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_with_wide_and_coloured_text() {
        let rows = [vec!["김철수".into(), "1".into()], vec![painted(Verdict::AC, "AC"), "100".into()]];
        assert_eq!(table(&rows, 0, &[1]).lines().map(width).collect::<Vec<_>>(), [11, 11]);
    }
}
