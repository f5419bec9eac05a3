//! Rewrites a Java, C or C++ source to report the statements that it reaches. Java also reports the operands that it compares.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use crate::kinds::{ancestors, is_a, is_block, is_function, is_loop, line, role};
use crate::{Grammar, Parsed, is_comment};

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
const MOST_SITES: usize = 2000;

/// What a program is made to report.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Probes {
    All,
    /// Just enough to be stopped: each round of a loop, and each call.
    Rounds,
}

/// What a trace does not say of a source's lines. They count from 1.
#[derive(Serialize, Deserialize)]
pub struct Lines {
    /// For each line, the first line of the innermost statement that it is a part of.
    pub statements: Vec<usize>,
    /// Those of the declarations and macros outside every function, which no probe reports.
    pub outside_functions: BTreeSet<usize>,
}

impl Parsed<'_> {
    /// The text with calls of `at`, `left` and `right`, each after `prefix`. A site is its line times 4,096 plus its number,
    /// and no line moves.
    pub fn with_probes(&self, prefix: &str, probes: Probes) -> String {
        // Each is a place, its rank among the insertions there, and the text. What closes comes first, from the inside out.
        let mut insertions: Vec<(usize, isize, String)> = Vec::new();
        let mut wrap = |node: Node<'_>, before: String, after: &str| {
            let rank = insertions.len() as isize + 1;
            insertions.extend([(node.start_byte(), rank, before), (node.end_byte(), -rank, after.into())]);
        };
        let mut numbers = 0..MOST_SITES;
        let mut site = |node: Node<'_>| {
            if probes == Probes::All { numbers.next().map(|number| line(node) << 12 | number) } else { Some(0) }
        };
        for node in self.code_nodes(|_| true).filter(|node| node.is_named() && !is_comment(*node)) {
            if let Some([open, close]) = self.braces_for(node, probes)
                && let Some(site) = site(node)
            {
                wrap(node, format!("{open}{prefix}at({site});"), close);
            }
            if let Some([left, right]) = self.compared(node).filter(|_| probes == Probes::All)
                && let Some(site) = site(node)
            {
                wrap(left, format!("{prefix}left({site},"), ")");
                wrap(right, format!("{prefix}right({site},"), ")");
            }
        }
        insertions.sort();
        let mut text = Vec::new();
        let mut done = 0;
        for (place, _, inserted) in insertions {
            text.extend([&self.text[done..place], inserted.as_bytes()].concat());
            done = place;
        }
        String::from_utf8_lossy(&[&text, &self.text[done..]].concat()).into_owned()
    }

    /// What goes around a statement and its probe. `None` for a node that gets no probe.
    fn braces_for(&self, node: Node<'_>, probes: Probes) -> Option<[&'static str; 2]> {
        let is_statement = node.kind().ends_with("statement")
            || node.kind().ends_with("declaration")
            || is_a(node, "for_range_loop block");
        let parent = node.parent().filter(|_| is_statement && !is_a(node, "case_statement"))?;
        let is_control = is_loop(parent) || is_a(parent, "if_statement");
        let is_body =
            is_control && ["body", "consequence", "alternative"].contains(&role(node)) || is_a(parent, "else_clause");
        let is_listed = is_block(parent) && parent.parent().is_some();
        let is_wanted = match probes {
            Probes::All => {
                (is_body || is_listed) && (!is_block(node) || is_loop(parent) && node.named_child_count() == 0)
            }
            Probes::Rounds => {
                is_body && is_loop(parent)
                    || is_listed && node.prev_named_sibling().is_none() && parent.parent().is_some_and(is_function)
            }
        };
        if self.grammar == Grammar::Java {
            return is_wanted.then_some(if is_body { ["{", "}"] } else { ["", ""] });
        }
        // What follows a macro such as `rep(i, n)` is the body of a loop, though the grammar cannot know.
        let is_macro = node.child(node.child_count().saturating_sub(1)).is_some_and(|last| last.is_missing());
        let is_sound = !is_macro && !ancestors(node).any(|own| own.is_error()) && !self.is_in_constant_function(node);
        let is_bare = node.has_error() || node.kind().ends_with("declaration");
        let follows_macro = node.prev_named_sibling().is_some_and(|own| own.has_error());
        let is_placed = node.start_byte() > self.first_declaration() && !(is_bare && (is_body || follows_macro));
        (is_wanted && is_sound && is_placed).then_some(if is_bare { ["", ""] } else { ["{", "}"] })
    }

    /// The operands of a comparison. One of constants is left alone, since the compiler reasons with its value.
    fn compared<'t>(&self, node: Node<'t>) -> Option<[Node<'t>; 2]> {
        self.field(node, "operator").filter(|sign| {
            self.grammar == Grammar::Java && node.kind() == "binary_expression" && COMPARISONS.contains(&&**sign)
        })?;
        let operands = [node.child_by_field_name("left")?, node.child_by_field_name("right")?];
        let is_constant = operands.iter().all(|own| own.kind().ends_with("literal"));
        (!is_constant && operands.iter().all(|own| own.kind() != "null_literal")).then_some(operands)
    }

    pub fn lines(&self) -> Lines {
        Lines { statements: self.statement_lines(), outside_functions: self.lines_outside_functions() }
    }

    fn statement_lines(&self) -> Vec<usize> {
        let mut lines: Vec<usize> = (0..=self.tree.root_node().end_position().row + 1).collect();
        for node in self.code_nodes(|_| true).filter(|node| node.is_named() && !is_comment(*node)) {
            let is_statement =
                node.parent().is_some_and(|own| is_block(own) || is_a(own, "class_body translation_unit"));
            if is_statement || ["body", "consequence"].contains(&role(node)) && !is_block(node) {
                lines[line(node)..=node.end_position().row + 1].fill(line(node));
            }
        }
        lines
    }

    fn lines_outside_functions(&self) -> BTreeSet<usize> {
        let outside = self
            .code_nodes(|node| !is_function(node))
            .filter(|node| is_a(*node, "declaration field_declaration preproc_def preproc_function_def"));
        // A macro's node holds its line end.
        let last_line = |node: Node<'_>| node.end_position().row + usize::from(node.end_position().column > 0);
        outside.flat_map(|node| line(node)..=last_line(node)).collect()
    }
}
