//! Runs tree-sitter within bounds. They count work and not time, so that a file gets the same answer on every machine.

use std::cell::Cell;
use std::ops::ControlFlow;

use tree_sitter::{InputEdit, ParseOptions, Parser, Point, Tree};

use crate::Grammar;

/// A grammar's scanner may look as far as the end of the file in each step, so the steps alone do not bound the work.
/// The text is handed out in pieces, and those are counted too.
const PIECE: usize = 256;
const MOST_PIECES: usize = 1_000_000;

/// How often the parser may report progress, which it does every hundred steps. An ordinary source needs one report for
/// every hundred bytes.
fn most_reports(text: &[u8]) -> usize {
    (500 + text.len() / 5).min(200_000)
}

/// `None` for a text that is too tangled.
pub(crate) fn tree_of(grammar: &Grammar, text: &[u8]) -> Option<Tree> {
    let lends_line_end = grammar.needs_last_line_end && !text.ends_with(b"\n");
    let mut parser = Parser::new();
    let mut reports = 0;
    let pieces = Cell::new(0);
    parser.set_language(&(grammar.parser)()).ok()?;
    let mut read = |at: usize, _| {
        pieces.set(pieces.get() + 1);
        match text.get(at..).unwrap_or_default() {
            [] if lends_line_end && at == text.len() => b"\n",
            rest => &rest[..rest.len().min(PIECE)],
        }
    };
    let mut progress = |_: &tree_sitter::ParseState| {
        reports += 1;
        let is_spent = reports > most_reports(text) || pieces.get() > MOST_PIECES;
        if is_spent { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let mut tree = parser.parse_with_options(&mut read, None, Some(options))?;
    if lends_line_end {
        tree.edit(&removal_after(text));
    }
    Some(tree)
}

/// Takes a line end that follows the text out of a tree, so that no node reaches past the text.
fn removal_after(text: &[u8]) -> InputEdit {
    let row = text.iter().filter(|byte| **byte == b'\n').count();
    let end = Point::new(row, text.iter().rev().take_while(|byte| **byte != b'\n').count());
    InputEdit {
        start_byte: text.len(),
        old_end_byte: text.len() + 1,
        new_end_byte: text.len(),
        start_position: end,
        old_end_position: Point::new(row + 1, 0),
        new_end_position: end,
    }
}
