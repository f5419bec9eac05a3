//! Small edits of a source, of the kinds that mend small bugs. Nothing here knows what a program is for.
//!
//! An edit need not compile. Types are only guessed, to keep down the number of those that do not.

mod editor;
mod guards;
mod macros;
mod statements;
mod tokens;
mod values;
mod variables;
mod widening;

use std::collections::{BTreeSet, HashSet};

use self::editor::{Editor, has_code_inside};
use self::variables::Variables;
use crate::{Edit, Editing, Kind, Node, Parsed, Rank};

/// A source that allows more edits than this is given no more. They could never all be tried.
const MOST_EDITS: usize = 120_000;
/// How the names of functions that read input start.
const READERS: [&str; 6] = ["read", "next", "hasNext", "skip", "input", "getchar"];

impl Parsed<'_> {
    /// The edits of some lines up to a rank, in the order of their ranks. `words` are those of the right answer.
    pub fn edits(&self, is_wanted: &dyn Fn(usize) -> bool, most: Rank, words: &[String]) -> Vec<Edit> {
        let (Some(editing), Ok(text)) = (self.grammar.editing, str::from_utf8(self.text)) else { return Vec::new() };
        let nodes = self.editable_nodes(editing, is_wanted);
        let is_literal = |node: &Node<'_>| node.is_any(&[Kind::Number, Kind::String, Kind::Character]);
        let mut editor = Editor {
            grammar: self.grammar,
            editing,
            text,
            literals: nodes.iter().copied().filter(is_literal).collect(),
            nodes: nodes.clone(),
            variables: Variables::of(self, editing),
            macros: self.macros(),
            words,
            most,
            edits: Vec::new(),
        };
        editor.widen();
        for node in nodes {
            if editor.edits.len() > MOST_EDITS {
                break;
            }
            editor.edit(node);
        }
        editor.repeat_edits();
        let inside_macros = editor.edits_inside_macros();
        let mut edits = self.with_hosts(editor.edits);
        edits.extend(inside_macros.into_iter().filter(|edit| is_wanted(edit.line)));

        // Functions that read numbers are pasted from one program into the next, and are seldom wrong.
        let readers = self.lines_of_readers();
        edits.retain(|edit| edit.rank == Rank::Token || !readers.contains(&edit.line));
        edits.iter_mut().filter(|edit| readers.contains(&edit.line)).for_each(|edit| edit.rank = Rank::Invention);

        edits.retain(|edit| edit.rank <= most);
        edits.sort_by_key(|edit| edit.rank);
        let mut seen = HashSet::new();
        edits.retain(|edit| seen.insert(edit.changes.clone()));
        edits
    }

    /// A string counts as one node, unless it has expressions inside.
    fn editable_nodes(&self, editing: &Editing, is_wanted: &dyn Fn(usize) -> bool) -> Vec<Node<'_>> {
        let is_inert = |node: Node<'_>| {
            node.is_any(&[Kind::Comment, Kind::Import, Kind::Inclusion])
                || editing.is_inert.is_some_and(|is_inert| is_inert(node))
        };
        let nodes = self.code_nodes(|node| !is_inert(node) && (!node.is(Kind::String) || has_code_inside(node)));
        nodes.filter(|node| !is_inert(*node) && !node.raw.is_missing() && is_wanted(node.line())).collect()
    }

    /// The lines of the functions that only read input, going by their names and by what they call.
    fn lines_of_readers(&self) -> BTreeSet<usize> {
        let reads = |name: &str| READERS.iter().any(|start| name.starts_with(start));
        let mut lines = BTreeSet::new();
        for call in self.code_nodes(|_| true).filter(|node| node.is(Kind::Call)) {
            let Some(function) = call.ancestors().find(|outer| outer.is(Kind::Function)) else { continue };
            let callee = call.field_code("name").or_else(|| call.field_code("function")).unwrap_or_default();
            let name = function.field_code("name").unwrap_or_default();
            // As `ni` stands for "next int".
            let is_reader = reads(&name) || name.len() <= 3 && name.starts_with('n');
            if is_reader && callee != name && callee.rsplit('.').next().is_some_and(reads) {
                lines.extend(function.line()..=function.last_line());
            }
        }
        lines
    }
}

impl<'s> Editor<'s> {
    fn edit(&mut self, node: Node<'s>) {
        if !self.macros.is_empty() {
            // A loop's macro declares its first argument.
            if node.place_in_loop_macro() == Some(0) {
                return;
            }
            self.swap_macro(node);
        }
        self.edit_token(node);
        self.edit_value(node);
        self.edit_statement(node);
        if node.is_condition() {
            self.edit_condition(node);
        }
    }
}
