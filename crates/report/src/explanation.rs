//! Suspect lines and fixes, for a terminal or a student.

use judge_model::{Fix, Suspect, count};

use crate::layout::{BOLD, DIM, GREEN, RED, inline, paragraph, styled};

/// The most columns of a line of source that are shown.
const WIDEST: usize = 100;

pub(crate) fn suspects(suspects: &[Suspect], indent: usize) -> String {
    let Some(first) = suspects.first() else { return String::new() };
    let width = suspects.iter().map(|own| own.line.to_string().len()).max().unwrap_or(0);
    let title = if suspects.len() == 1 { "suspect line in" } else { "suspect lines in" };
    let entry = |own: &Suspect| {
        let code: String = own.code.chars().take(WIDEST).chain(own.code.chars().nth(WIDEST).map(|_| '…')).collect();
        let number = format!("{:width$} |", own.line);
        let why = paragraph("", &own.why, indent + width + 3);
        format!("{:indent$}{} {}\n{why}", "", styled(DIM, &number), styled(BOLD, &inline(&code)))
    };
    let name = first.file.rsplit('/').next().unwrap_or_default();
    format!("\n{:indent$}{title} {}:\n{}", "", inline(name), suspects.iter().map(entry).collect::<String>())
}

pub(crate) fn fix(fix: &Fix) -> String {
    let coloured = |line: &str| {
        let style = if line.starts_with('+') {
            GREEN
        } else if line.starts_with('-') {
            RED
        } else {
            DIM
        };
        format!("    {}\n", styled(style, line))
    };
    let words = format!(
        "With this edit of line {}, the program passes every test and counterexample, and {} of a fresh search. That is no proof, so read it first.",
        fix.line,
        count(fix.trials, "trial")
    );
    let diff: String = fix.diff.lines().skip(3).filter(|line| !line.starts_with('\\')).map(coloured).collect();
    let saved = fix.saved_as.iter().map(|path| format!("\n    saved as {}\n", inline(path))).collect::<String>();
    format!("{}\n{diff}{saved}", paragraph(&styled(GREEN, "A possible fix."), &words, 0))
}
