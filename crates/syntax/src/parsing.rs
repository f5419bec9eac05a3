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
pub(crate) fn tree_of(grammar: Grammar, text: &[u8]) -> Option<Tree> {
    // Kotlin's scanner never ends if the text does within an annotation, so it is lent a last line end.
    let lends_line_end = grammar == Grammar::Kotlin && !text.ends_with(b"\n");
    let mut parser = Parser::new();
    let mut reports = 0;
    let pieces = Cell::new(0);
    parser.set_language(&grammar.language()).ok()?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Parsed;

    #[test]
    fn kotlin_may_end_anywhere() {
        let whole =
            "class A\n@B constructor() {\nval x: Int = 1\n@C(1, \"é\") get\n}\n@D fun main() = \"\"\"a\"\"\" // b";
        for end in 0..=whole.len() {
            let syntax = Parsed::parse(Grammar::Kotlin, &whole.as_bytes()[..end]).unwrap();
            assert!(syntax.nodes(|_| true).all(|node| node.end_byte() <= end), "{end}");
        }
        assert_eq!(Parsed::parse(Grammar::Kotlin, b"\n@D fun main() {}").unwrap().functions()[0].name, "main");
    }

    #[test]
    fn a_text_on_which_the_parser_goes_round_is_given_up() {
        // The fuzzer made this of pieces of the sample submissions.
        assert!(tree_of(Grammar::Kotlin, include_bytes!("endless.kt")).is_none());
    }

    #[test]
    fn dense_data_and_letters_across_pieces_are_read() {
        let numbers = "1,".repeat(20_000);
        for (grammar, text) in [
            (Grammar::Cpp, format!("int a[] = {{{numbers}}};")),
            (Grammar::Kotlin, format!("val a = listOf({numbers})")),
            (
                Grammar::Python,
                format!("if a:\n{}    {} = [{numbers}]", "    # a note\n".repeat(1000), "수".repeat(999)),
            ),
        ] {
            assert!(!tree_of(grammar, text.as_bytes()).unwrap().root_node().has_error(), "{grammar:?}");
        }
    }
}
