//! Edits of whole statements: one that is dropped, moved, guarded or added.

use super::editor::Editor;
use crate::edit::Change;
use crate::{FlowChecks, Kind, Layout, Node, Rank};

/// A statement is copied from no more than this many lines away.
const COPIED_FROM: usize = 12;
/// It is moved out of no more than this many statements around it.
const MOST_LEVELS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Before,
    After,
}

/// The statements inside a loop or an `if`.
fn body_of(statement: Option<Node<'_>>) -> Vec<Node<'_>> {
    let compound = statement.filter(|statement| statement.is_any(&[Kind::Loop, Kind::If]));
    let body = compound.and_then(|compound| compound.field("body").or(compound.field("consequence")));
    body.map(Node::parts).unwrap_or_default()
}

impl<'s> Editor<'s> {
    /// The start of a node's line, if nothing else comes before it there.
    fn indent(&self, node: Node<'_>) -> Option<&'s str> {
        let before = self.text[..node.span().start].rsplit('\n').next()?;
        before.trim().is_empty().then_some(before)
    }

    /// The change that takes a statement out, and its line if it has that to itself.
    fn removal(&self, node: Node<'_>) -> Change {
        let span = node.span();
        let has_company = node.parent().is_some_and(|parent| parent.is(Kind::Block) && parent.parts().len() > 1);
        let rest = self.text[span.end..].split_inclusive('\n').next().unwrap_or_default();
        match (self.indent(node), self.editing.layout) {
            (Some(indent), _) if has_company && rest.trim().is_empty() => {
                (span.start - indent.len()..span.end + rest.len(), String::new())
            }
            (_, Layout::Indentation(nothing)) => (span, nothing.into()),
            (_, Layout::Braces) if node.is_in(Kind::Block) => (span, String::new()),
            (_, Layout::Braces) => (span, "{}".into()),
        }
    }

    /// The change that puts a statement beside another in a block.
    fn insertion(&self, code: &str, side: Side, beside: Node<'_>) -> Option<Change> {
        if !beside.is_in(Kind::Block) {
            return None;
        }
        let gap = match (self.indent(beside), self.editing.layout) {
            (Some(indent), _) => format!("\n{indent}"),
            (None, Layout::Braces) => " ".into(),
            (None, Layout::Indentation(_)) => return None,
        };
        let span = beside.span();
        Some(match side {
            Side::Before => (span.start..span.start, format!("{code}{gap}")),
            Side::After => (span.end..span.end, format!("{gap}{code}")),
        })
    }

    fn move_to(&mut self, node: Node<'_>, side: Side, beside: Node<'_>) {
        let span = node.span();
        let is_last_within = beside.span().contains(&span.start) && span.end == beside.span().end;
        if side == Side::After
            && is_last_within
            && self.editing.layout != Layout::Braces
            && let Some((inner, outer)) = self.indent(node).zip(self.indent(beside))
        {
            self.add(node.line(), Rank::Swap, vec![(span.start - inner.len()..span.start, outer.into())]);
        } else if let Some(insertion) = self.insertion(self.code(node), side, beside) {
            self.add(node.line(), Rank::Swap, vec![self.removal(node), insertion]);
        }
    }

    fn add_after(&mut self, line: usize, code: &str, beside: Node<'_>) {
        self.add(line, Rank::Addition, Vec::from_iter(self.insertion(code, Side::After, beside)));
    }

    /// Whether the compiler insists on it: it returns, or may be what gives a variable its first value.
    fn is_needed(&self, statement: Node<'_>, inner: Node<'_>) -> bool {
        let code = self.code(statement);
        self.editing.flow_checks == FlowChecks::Returns && code.starts_with("return") && code != "return;"
            || inner.is(Kind::Assignment) && self.editing.is_needed.is_some_and(|is_needed| is_needed(inner, self.text))
    }

    pub(super) fn edit_statement(&mut self, node: Node<'s>) {
        let is_declaration = node.is(Kind::LocalDeclaration);
        if !is_declaration && (node.has_error() || !(self.editing.is_simple_statement)(node)) {
            return;
        }
        let inner = if node.is(Kind::ExpressionStatement) { node.named_child(0).unwrap_or(node) } else { node };
        if !self.is_needed(node, inner) {
            if !is_declaration {
                self.add(node.line(), Rank::Swap, vec![self.removal(node)]);
                self.guard(node);
            }
            if node.line() == node.last_line() {
                self.move_about(node);
            }
        }

        let callee = self.code(inner).split('(').next().unwrap_or_default();
        let is_output = inner.is(Kind::Call) && callee.contains("print");
        let values = if is_output { inner.parts().pop().map(Node::parts).unwrap_or_default() } else { node.parts() };
        if (is_output || node.is(Kind::Return))
            && let [value] = values[..]
        {
            self.special_case(value);
        }

        let mut jumps = self.jumps_at(node);
        if node.is(Kind::Jump) {
            self.replace(node, Rank::Swap, jumps);
        } else if node.raw.next_named_sibling().is_none() {
            if is_output {
                jumps.push(self.editing.spelling.stop.into());
            }
            jumps.iter().for_each(|jump| self.add_after(node.line(), jump, node));
        }
    }

    /// `break` and `continue`, if they may stand at a node.
    fn jumps_at(&self, node: Node<'_>) -> Vec<String> {
        let mut around = node.ancestors().take_while(|outer| !outer.is(Kind::Function));
        match around.find(|outer| outer.is(Kind::Loop)) {
            Some(inner_loop) if !self.is_endless(inner_loop) => {
                ["break", "continue"].map(|word| format!("{word}{}", self.editing.spelling.statement_end)).into()
            }
            _ => Vec::new(),
        }
    }

    /// Past its neighbours, into a loop beside it, or out of the statement around it. It is also copied out.
    fn move_about(&mut self, node: Node<'s>) {
        let Some(block) = node.parent().filter(|parent| parent.is(Kind::Block)) else { return };
        let siblings = block.parts();
        let at = siblings.iter().position(|sibling| *sibling == node).unwrap_or(0);
        let previous = at.checked_sub(1).map(|at| siblings[at]);
        let next = siblings.get(at + 1).copied();
        let has_checks = self.editing.flow_checks > FlowChecks::None;

        // A variable that should start afresh in each round is often declared above the loop.
        if let Some(first) = body_of(next).first() {
            self.move_to(node, Side::Before, *first);
        }
        if node.is(Kind::LocalDeclaration) || has_checks && node.is(Kind::Jump) {
            return;
        }
        if let Some(last) = body_of(previous).last() {
            self.move_to(node, Side::After, *last);
        }
        for (side, neighbour) in [(Side::Before, previous), (Side::After, next)] {
            let can_pass = |other: &Node<'_>| !has_checks || !other.is_any(&[Kind::Jump, Kind::Declaration]);
            if let Some(neighbour) = neighbour.filter(can_pass) {
                self.move_to(node, side, neighbour);
            }
        }

        let around = block.ancestors().take_while(|outer| !outer.is(Kind::Function));
        for (level, outer) in around.filter(|outer| outer.is_in(Kind::Block)).take(MOST_LEVELS).enumerate() {
            if level == 0 || next.is_none() {
                self.move_to(node, Side::After, outer);
            }
            if level == 0 && previous.is_none() {
                self.move_to(node, Side::Before, outer);
            }
            // What a loop does at each change, it must often do once more at its end.
            if outer.is(Kind::Loop) && outer.last_line() <= node.line() + COPIED_FROM {
                self.add_after(node.line(), self.code(node), outer);
            }
        }
    }
}
