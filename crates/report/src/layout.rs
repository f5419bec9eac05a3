//! Columns, colours and wrapping, for text in which Korean is two columns wide.

use std::time::Duration;

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, Table, presets};
use judge_model::{Time, Verdict, printable};
use textwrap::{Options, WordSeparator, WordSplitter};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default().bold();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
/// Prose ends a little short of the 100 columns that texts side by side may take.
const WRAP_AT: usize = 96;
/// How far what belongs to a heading is set in.
pub(crate) const INDENT: usize = 4;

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

/// A verdict's letters, in its colour.
pub(crate) fn badge(verdict: Verdict) -> String {
    painted(verdict, &verdict.to_string())
}

/// At most this many characters of a text, and an ellipsis if it has more.
pub(crate) fn cut(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// Foreign text that must stay on one line.
pub(crate) fn inline(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', " ")
}

/// The columns that text takes, not counting its colour codes.
pub(crate) fn width(text: &str) -> usize {
    textwrap::core::display_width(text)
}

pub(crate) fn time(milliseconds: f64) -> String {
    Time(Duration::from_secs_f64(milliseconds / 1000.0)).to_string()
}

/// The first row of a table.
pub(crate) fn header(titles: &[&str]) -> Vec<String> {
    titles.iter().map(|title| styled(DIM, title)).collect()
}

/// Rows in aligned columns. Those named in `right` are aligned to the right.
pub fn table(rows: &[Vec<String>], indent: usize, right: &[usize]) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).force_no_tty().add_rows(rows);
    for (at, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if at == 0 { indent as u16 } else { 0 }, 2));
        column.set_cell_alignment(if right.contains(&at) { CellAlignment::Right } else { CellAlignment::Left });
    }
    table.lines().take(rows.len()).map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// Foreign text of several lines, indented.
pub(crate) fn block(text: &str, indent: usize) -> String {
    printable(text).lines().map(|line| format!("{:indent$}{line}", "").trim_end().to_owned() + "\n").collect()
}

/// A paragraph, wrapped and indented, that starts with `lead`.
pub(crate) fn paragraph(lead: &str, text: &str, indent: usize) -> String {
    let margin = " ".repeat(indent);
    let text = printable(text);
    let words: Vec<&str> = [lead].into_iter().filter(|lead| !lead.is_empty()).chain(text.split_whitespace()).collect();
    // Paths, flags and quoted code must stay whole.
    let whole_words = Options::new(WRAP_AT)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::fill(&words.join(" "), whole_words.initial_indent(&margin).subsequent_indent(&margin)) + "\n"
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
