//! Finds each edit's [`Host`].

use std::collections::HashMap;
use std::ops::Range;

use crate::edit::{Form, Host};
use crate::{Choosing, Edit, Editing, Kind, Node, Parsed};

/// How a node can be written out twice, if it can.
fn form_of(node: Node<'_>, editing: &Editing, choosing: &Choosing) -> Option<Form> {
    if editing.has_macros && node.place_in_loop_macro().is_some_and(|place| place > 0) {
        return Some(Form::Value(String::new()));
    }
    if node.is_initial_value()
        && let Some(declaration) = node.ancestors().nth(1)
    {
        if node.is(Kind::TypedByContext) {
            return None;
        }
        return (choosing.cast_of_initial_value)(node, declaration).map(Form::Value);
    }
    if node.is_condition() {
        return Some(Form::Condition);
    }
    if node.is(Kind::Braces) {
        // The parser supplies a brace that the text lacks, as where a macro holds it.
        let has_both_braces = node.children().iter().all(|child| !child.raw.is_missing());
        return has_both_braces.then_some(Form::Inside);
    }
    let parent = node.parent()?;
    let is_in_loop_head = parent.is(Kind::Loop) && parent.span().end != node.span().end;
    let is_compound = choosing.copies_compound_statements && node.is_any(&[Kind::Loop, Kind::If]);
    let is_simple = !node.has_error() && (editing.is_simple_statement)(node);
    (!parent.is(Kind::Labeled) && !is_in_loop_head && (is_compound || is_simple)).then_some(Form::Statement)
}

impl Parsed<'_> {
    fn host(&self, span: Range<usize>, editing: &Editing, choosing: &Choosing) -> Option<Host> {
        let root = self.root();
        let smallest = root.at(root.raw.descendant_for_byte_range(span.start, span.end)?);
        if self.is_in_constant_function(smallest) || span.start < self.first_declaration() {
            return None;
        }
        let hosted_by = |node: Node<'_>| {
            let form = form_of(node, editing, choosing)?;
            let whole = node.span();
            let copied = if form == Form::Inside { whole.start + 1..whole.end - 1 } else { whole };
            let holds_edit = copied.start <= span.start && span.end <= copied.end && !copied.is_empty();
            holds_edit.then_some(Host { span: copied, form, is_in_macro: false })
        };
        [smallest].into_iter().chain(smallest.ancestors()).find_map(hosted_by)
    }

    /// Gives each edit its host, if edits share builds in this language.
    pub(crate) fn with_hosts(&self, mut edits: Vec<Edit>) -> Vec<Edit> {
        let Some(editing @ Editing { choosing: Some(choosing), .. }) = self.grammar.editing else { return edits };
        let mut known: HashMap<Range<usize>, Option<Host>> = HashMap::new();
        for edit in &mut edits {
            edit.host = known.entry(edit.span()).or_insert_with(|| self.host(edit.span(), editing, choosing)).clone();
        }
        edits
    }
}
