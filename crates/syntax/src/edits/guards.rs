//! Edits that add a test: to a condition, before a statement, or to an answer.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::variables::{Sort, is_variable};
use super::{Editor, Rank};
use crate::kinds::{is_condition, line};
use crate::{Grammar, is_string};

/// Tests are made of this many variables at most, and of as many expressions from the lines around.
const TERMS: usize = 7;
const LINES_AROUND: usize = 2;
const WITH_CONSTANTS: [&str; 8] = ["== 0", "!= 0", "> 0", "< 0", ">= 0", "== 1", "!= 1", "> 1"];

impl Editor<'_> {
    /// The numbers that a test at a node could be about.
    fn terms(&self, node: Node<'_>) -> Vec<String> {
        let is_near =
            |other: &Node<'_>| line(*other).abs_diff(line(node)) <= LINES_AROUND && other.byte_range().len() < 30;
        let mut near: Vec<Node<'_>> = self
            .nodes
            .iter()
            .copied()
            .filter(is_near)
            .filter(|own| !is_variable(*own) && self.is_numeric(*own))
            .collect();
        near.sort_by_key(|other| other.start_byte().abs_diff(node.start_byte()));
        let names = self.variables.at(node, |sort| *sort == Sort::Number);
        let mut seen = BTreeSet::new();
        let sequences = self.variables.at(node, |sort| self.is_python() && *sort != Sort::Number);
        let lengths = sequences.into_iter().take(3).map(|name| format!("len({name})"));
        let expressions = near.into_iter().map(|own| self.code(own).to_owned()).take(TERMS - 2).chain(lengths);
        names.into_iter().take(TERMS).chain(expressions).filter(|term| seen.insert(term.clone())).collect()
    }

    /// Tests that could be made at a node: of one value, and of two.
    pub(super) fn tests(&self, node: Node<'_>) -> [Vec<String>; 2] {
        if self.most < Rank::Addition {
            return Default::default();
        }
        let terms = self.terms(node);
        let single = terms.iter().flat_map(|term| WITH_CONSTANTS.map(|test| format!("{term} {test}")));
        let is_copied = |other: &&Node<'_>| {
            line(**other).abs_diff(line(node)) <= 4 * LINES_AROUND && **other != node && is_condition(**other)
        };
        let copied = self.nodes.iter().filter(is_copied).flat_map(|own| [self.grouped(*own), self.negated(*own)]);
        let pairs = terms.iter().enumerate().flat_map(|(at, a)| terms[at + 1..].iter().map(move |b| (a, b)));
        let pairs = pairs.filter(|_| self.most == Rank::Invention);
        let double = pairs.flat_map(|(a, b)| ["<", "<=", ">", ">=", "==", "!="].map(|sign| format!("{a} {sign} {b}")));
        [single.chain(copied).collect(), double.collect()]
    }

    /// A condition, in parentheses if `and` would take it apart.
    fn grouped(&self, node: Node<'_>) -> String {
        if matches!(self.sign(node), Some("||" | "or")) { self.operand(node) } else { self.code(node).into() }
    }

    fn negated(&self, node: Node<'_>) -> String {
        format!("{}{}", if self.is_python() { "not " } else { "!" }, self.operand(node))
    }

    pub(super) fn edit_condition(&mut self, node: Node<'_>) {
        let code = self.code(node);
        let grouped = self.grouped(node);
        // Java reasons about what follows a loop that never ends.
        if code == "true" {
            return;
        }
        self.replace(node, Rank::Token, [self.negated(node)]);
        let [and, or] = if self.is_python() { ["and", "or"] } else { ["&&", "||"] };
        for (rank, tests) in [Rank::Addition, Rank::Invention].into_iter().zip(self.tests(node)) {
            self.replace(
                node,
                rank,
                tests.iter().flat_map(|test| [format!("{test} {and} {grouped}"), format!("{test} {or} {code}")]),
            );
        }
    }

    /// Has a simple statement run only if some test holds.
    pub(super) fn guard(&mut self, statement: Node<'_>) {
        let code = self.code(statement);
        let [tests, _] = self.tests(statement);
        let form = match self.grammar {
            Grammar::Python => "if @: #",
            Grammar::Go | Grammar::Rust => "if @ { # }",
            _ => "if (@) #",
        };
        let (before, after) = form.split_once('#').unwrap_or_default();
        self.replace(
            statement,
            Rank::Invention,
            tests.iter().map(|test| format!("{}{code}{after}", before.replace('@', test))),
        );
    }

    /// Gives what is printed or returned another value in one special case.
    pub(super) fn special_case(&mut self, value: Node<'_>) {
        let code = self.code(value);
        let [tests, _] = self.tests(value);
        if ["true", "false"].contains(&&*code.to_lowercase()) {
            return self.replace(value, Rank::Addition, tests);
        }
        let is_text = is_string(value) || code.contains('"');
        let word =
            |word: &String| if word.parse::<i64>().is_ok() && !is_text { word.clone() } else { format!("\"{word}\"") };
        let Some(other) = self.words.first().filter(|_| self.words.len() == 1).map(word) else { return };
        let texts: Vec<String> = (tests.iter().filter(|test| test.contains("==")))
            .filter_map(|test| match self.grammar {
                Grammar::Python => Some(format!("{other} if {test} else {code}")),
                Grammar::C | Grammar::Cpp | Grammar::Java | Grammar::JavaScript => {
                    Some(format!("{test} ? {other} : {code}"))
                }
                _ => None,
            })
            .collect();
        self.replace(value, Rank::Invention, texts);
    }
}
