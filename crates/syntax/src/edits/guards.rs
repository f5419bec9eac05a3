//! Edits that add a test: to a condition, before a statement, or to an answer.

use std::collections::BTreeSet;

use super::editor::{Editor, filled};
use super::variables::{Sort, is_variable};
use crate::{Kind, Node, Rank};

// The tests of two values grow with the square of the terms, so those are few and near.
const MOST_VARIABLES: usize = 7;
const MOST_EXPRESSIONS: usize = 5;
const MOST_LENGTHS: usize = 3;
const LINES_AROUND: usize = 2;
/// In bytes.
const LONGEST_TERM: usize = 30;
/// A whole condition is copied from no more than this many lines away.
const COPIED_FROM: usize = 8;
const WITH_CONSTANTS: [&str; 8] = ["== 0", "!= 0", "> 0", "< 0", ">= 0", "== 1", "!= 1", "> 1"];

/// Tests that could be made at a node.
#[derive(Default)]
struct Tests {
    of_one_value: Vec<String>,
    of_two_values: Vec<String>,
}

impl Editor<'_> {
    /// The numbers that a test at a node could be about.
    fn terms(&self, node: Node<'_>) -> Vec<String> {
        let is_near =
            |other: &Node<'_>| other.line().abs_diff(node.line()) <= LINES_AROUND && other.span().len() < LONGEST_TERM;
        let near = self.nodes.iter().copied().filter(is_near);
        let mut expressions: Vec<Node<'_>> =
            near.filter(|other| !is_variable(*other) && self.is_numeric(*other)).collect();
        expressions.sort_by_key(|other| other.span().start.abs_diff(node.span().start));

        let mut terms: Vec<String> = self.variables.numbers_at(node).into_iter().take(MOST_VARIABLES).collect();
        terms.extend(expressions.into_iter().take(MOST_EXPRESSIONS).map(|other| self.code(other).to_owned()));
        if let Some(sequences) = &self.editing.sequences {
            let names = self.variables.at(node, |sort| *sort != Sort::Number);
            terms.extend(names.iter().take(MOST_LENGTHS).map(|name| filled(sequences.length, name, "")));
        }
        let mut seen = BTreeSet::new();
        terms.retain(|term| seen.insert(term.clone()));
        terms
    }

    fn tests(&self, node: Node<'_>) -> Tests {
        let mut tests = Tests::default();
        if self.most < Rank::Addition {
            return tests;
        }
        let terms = self.terms(node);
        tests.of_one_value.extend(terms.iter().flat_map(|term| WITH_CONSTANTS.map(|test| format!("{term} {test}"))));
        for other in &self.nodes {
            if other.line().abs_diff(node.line()) <= COPIED_FROM && *other != node && other.is_condition() {
                tests.of_one_value.extend([self.grouped(*other), self.negated(*other)]);
            }
        }
        if self.most == Rank::Invention {
            for (at, first) in terms.iter().enumerate() {
                for second in &terms[at + 1..] {
                    let signs = ["<", "<=", ">", ">=", "==", "!="];
                    tests.of_two_values.extend(signs.map(|sign| format!("{first} {sign} {second}")));
                }
            }
        }
        tests
    }

    /// A condition, in parentheses if `and` would take it apart.
    fn grouped(&self, node: Node<'_>) -> String {
        if matches!(self.sign(node), Some("||" | "or")) { self.operand(node) } else { self.code(node).into() }
    }

    fn negated(&self, node: Node<'_>) -> String {
        format!("{}{}", self.editing.spelling.not, self.operand(node))
    }

    pub(super) fn edit_condition(&mut self, node: Node<'_>) {
        let code = self.code(node);
        // A compiler reasons about what follows a loop that never ends.
        if code == "true" {
            return;
        }
        self.replace(node, Rank::Token, [self.negated(node)]);
        let grouped = self.grouped(node);
        let spelling = &self.editing.spelling;
        let joined =
            |test: &String| [format!("{test} {} {grouped}", spelling.and), format!("{test} {} {code}", spelling.or)];
        let tests = self.tests(node);
        self.replace(node, Rank::Addition, tests.of_one_value.iter().flat_map(joined));
        self.replace(node, Rank::Invention, tests.of_two_values.iter().flat_map(joined));
    }

    /// Has a simple statement run only if some test holds.
    pub(super) fn guard(&mut self, statement: Node<'_>) {
        let code = self.code(statement);
        let form = self.editing.spelling.guard;
        let tests = self.tests(statement).of_one_value;
        self.replace(statement, Rank::Invention, tests.iter().map(|test| filled(form, test, code)));
    }

    /// Gives what is printed or returned another value in one special case.
    pub(super) fn special_case(&mut self, value: Node<'_>) {
        let code = self.code(value);
        let tests = self.tests(value).of_one_value;
        if ["true", "false"].contains(&&*code.to_lowercase()) {
            return self.replace(value, Rank::Addition, tests);
        }
        let ([word], Some(conditional)) = (self.words, self.editing.spelling.conditional) else { return };
        let is_text = value.is(Kind::String) || code.contains('"');
        let answer = if word.parse::<i64>().is_ok() && !is_text { word.clone() } else { format!("\"{word}\"") };
        let equalities = tests.iter().filter(|test| test.contains("=="));
        self.replace(value, Rank::Invention, equalities.map(|test| conditional(test, &answer, code)));
    }
}
