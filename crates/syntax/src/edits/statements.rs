//! Edits of whole statements: one that is dropped, moved, guarded or added.

use std::ops::Range;

use tree_sitter::Node;

use super::{Editor, Rank};
use crate::Grammar;
use crate::kinds::{ancestors, is_a, is_assignment, is_block, is_call, is_function, is_jump, is_loop, line, parts};

/// A statement is copied from no more than this many lines away.
const COPIED_FROM: usize = 12;

impl<'s> Editor<'s> {
    /// The start of a node's line, if nothing else comes before it there.
    fn indent(&self, node: Node<'_>) -> Option<&'s str> {
        let before = self.text[..node.start_byte()].rsplit('\n').next()?;
        before.trim().is_empty().then_some(before)
    }

    /// The change that takes a statement out, and its line if it has that to itself.
    fn removal(&self, node: Node<'_>) -> (Range<usize>, String) {
        let span = node.byte_range();
        let has_company = node.parent().is_some_and(|own| is_block(own) && parts(own).len() > 1);
        let rest = self.text[span.end..].split_inclusive('\n').next().unwrap_or_default();
        match self.indent(node) {
            Some(indent) if has_company && rest.trim().is_empty() => {
                (span.start - indent.len()..span.end + rest.len(), String::new())
            }
            _ if self.is_python() => (span, "pass".into()),
            _ => (span, if node.parent().is_some_and(is_block) { "" } else { "{}" }.into()),
        }
    }

    /// The change that puts a statement beside another in a block.
    fn insertion(&self, code: &str, beside: Node<'_>, is_after: bool) -> Option<(Range<usize>, String)> {
        beside.parent().filter(|own| is_block(*own))?;
        let gap = self.indent(beside).map(|indent| format!("\n{indent}")).or((!self.is_python()).then(|| " ".into()))?;
        let (at, text) =
            if is_after { (beside.end_byte(), gap + code) } else { (beside.start_byte(), format!("{code}{gap}")) };
        Some((at..at, text))
    }

    fn move_to(&mut self, node: Node<'_>, beside: Option<Node<'_>>, is_after: bool) {
        let Some(beside) = beside else { return };
        let is_last_within = is_after && beside.byte_range().contains(&node.start_byte()) && self.is_python();
        match (self.indent(node), self.indent(beside), self.insertion(self.code(node), beside, is_after)) {
            (Some(own), Some(outer), _) if is_last_within && node.end_byte() == beside.end_byte() => {
                self.add(
                    line(node),
                    Rank::Swap,
                    vec![(node.start_byte() - own.len()..node.start_byte(), outer.into())],
                );
            }
            (.., Some(insertion)) => self.add(line(node), Rank::Swap, vec![self.removal(node), insertion]),
            _ => {}
        }
    }

    /// Whether the compiler insists on it: it returns, or may be what gives a variable its first value.
    fn is_needed(&self, statement: Node<'_>, inner: Node<'_>) -> bool {
        let is_checked = !matches!(self.grammar, Grammar::Python | Grammar::JavaScript);
        let target = inner.named_child(0).filter(|_| is_assignment(inner) && self.grammar == Grammar::Java);
        let is_bare = |name: Node<'_>| {
            [";", ","].iter().any(|end| {
                ["int", "long", "double", "String", "boolean", ","]
                    .iter()
                    .any(|kind| self.text.contains(&format!("{kind} {}{end}", self.code(name))))
            })
        };
        is_checked && self.code(statement).starts_with("return") && self.code(statement) != "return;"
            || target.is_some_and(is_bare) && inner.child(1).is_some_and(|sign| sign.kind() == "=")
    }

    pub(super) fn edit_statement(&mut self, node: Node<'s>) {
        let is_declaration = is_a(node, "declaration local_variable_declaration lexical_declaration let_declaration");
        if !self.syntax.is_simple_statement(node) && !is_declaration {
            return;
        }
        let inner = if is_a(node, "expression_statement") { node.named_child(0).unwrap_or(node) } else { node };
        let is_needed = self.is_needed(node, inner);
        if !is_needed && !is_declaration {
            self.add(line(node), Rank::Swap, vec![self.removal(node)]);
            self.guard(node);
        }
        if !is_needed && line(node) == node.end_position().row + 1 {
            self.move_about(node, is_declaration);
        }
        let is_output = is_call(inner) && self.code(inner).split('(').next().is_some_and(|name| name.contains("print"));
        let values = if is_output { parts(inner).pop().map(parts).unwrap_or_default() } else { parts(node) };
        if let (true, &[value]) = (is_output || node.kind() == "return_statement", &values[..]) {
            self.special_case(value);
        }
        let end = if matches!(self.grammar, Grammar::Python | Grammar::Go | Grammar::Kotlin) { "" } else { ";" };
        let is_in_loop = ancestors(node)
            .take_while(|own| !is_function(*own))
            .find(|own| is_loop(*own))
            .is_some_and(|own| !self.is_endless(own));
        let jumps = ["break", "continue"].into_iter().filter(|_| is_in_loop).map(|word| format!("{word}{end}"));
        if is_jump(node) {
            return self.replace(node, Rank::Swap, jumps);
        }
        let stop = match self.grammar {
            Grammar::Python => Some("exit()".into()),
            Grammar::C | Grammar::Cpp => Some("return 0;".into()),
            _ => Some(format!("return{end}")),
        };
        for jump in jumps.chain(stop.filter(|_| is_output)).filter(|_| node.next_named_sibling().is_none()) {
            self.add(line(node), Rank::Addition, Vec::from_iter(self.insertion(&jump, node, true)));
        }
    }

    /// Past its neighbours, into a loop beside it, or out of the statement around it. It is also copied out.
    fn move_about(&mut self, node: Node<'s>, is_declaration: bool) {
        let Some(block) = node.parent().filter(|own| is_block(*own)) else { return };
        let siblings = parts(block);
        let at = siblings.iter().position(|own| *own == node).unwrap_or(0);
        let before = at.checked_sub(1).map(|at| siblings[at]);
        let after = siblings.get(at + 1).copied();
        let body = |other: Option<Node<'s>>| {
            let other = other.filter(|own| is_loop(*own) || is_a(*own, "if_statement"))?;
            other.child_by_field_name("body").or(other.child_by_field_name("consequence")).map(parts)
        };
        // A variable that should start afresh in each round is often declared above the loop.
        self.move_to(node, body(after).and_then(|all| all.first().copied()), false);
        if is_declaration || is_jump(node) && !self.is_python() {
            return;
        }
        self.move_to(node, body(before).and_then(|all| all.last().copied()), true);
        let can_pass = |other: &Node<'_>| self.is_python() || !is_jump(*other) && !other.kind().contains("declaration");
        let earlier = before.filter(can_pass);
        let later = after.filter(can_pass);
        self.move_to(node, earlier, false);
        self.move_to(node, later, true);
        let around =
            ancestors(block).take_while(|own| !is_function(*own)).filter(|own| own.parent().is_some_and(is_block));
        for (depth, outer) in around.take(3).enumerate() {
            if depth == 0 || after.is_none() {
                self.move_to(node, Some(outer), true);
            }
            if depth == 0 && before.is_none() {
                self.move_to(node, Some(outer), false);
            }
            // What a loop does at each change, it must often do once more at its end.
            if is_loop(outer) && outer.end_position().row < line(node) + COPIED_FROM {
                self.add(line(node), Rank::Addition, Vec::from_iter(self.insertion(self.code(node), outer, true)));
            }
        }
    }
}
