//! One file's syntax tree, and the plainest questions about it.

use std::ops::Range;
use std::sync::Arc;

use tree_sitter::Tree;

use crate::kinds::KindTable;
use crate::{Grammar, Import, Kind, Node, parsing};

/// Code that lies deeper than this is neither edited nor probed. tree-sitter finds a node's parent from the root down, so
/// the work on a node grows with the square of its depth. A chain of `else if` gains two levels with each arm.
const DEEPEST: usize = 150;
/// A list of more values than this is data, and is passed over too.
const LONGEST_LIST: usize = 64;

/// Outside this crate, only a [`Grammar`]'s functions, tests and the fuzzer use it.
pub struct Parsed<'a> {
    pub(crate) grammar: &'static Grammar,
    pub(crate) tree: Tree,
    pub(crate) text: &'a [u8],
    pub(crate) kinds: Arc<KindTable>,
}

/// A word, a sign or a whole string of the code.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// From 1.
    pub line: usize,
    pub is_string: bool,
}

impl<'a> Parsed<'a> {
    /// The text need not be valid UTF-8. `None` for one that is too tangled to parse.
    pub fn parse(grammar: &'static Grammar, text: &'a [u8]) -> Option<Self> {
        Some(Self { grammar, tree: parsing::tree_of(grammar, text)?, text, kinds: KindTable::of(grammar) })
    }

    pub fn root(&self) -> Node<'_> {
        Node { raw: self.tree.root_node(), kinds: &self.kinds, text: self.text }
    }

    /// In the order of the text.
    pub fn all_nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes(|_| true)
    }

    /// The same, without those inside a node that `enters` turns down.
    pub(crate) fn nodes(&self, enters: impl Fn(Node<'_>) -> bool) -> impl Iterator<Item = Node<'_>> {
        self.nodes_down_to(usize::MAX, enters)
    }

    /// The same without tables of data and very deep code, for work that looks at what is around each node.
    pub(crate) fn code_nodes(&self, enters: impl Fn(Node<'_>) -> bool) -> impl Iterator<Item = Node<'_>> {
        let is_table = |node: Node<'_>| node.raw.named_child_count() > LONGEST_LIST && node.is(Kind::Collection);
        self.nodes_down_to(DEEPEST, move |node| !is_table(node) && enters(node))
    }

    fn nodes_down_to(&self, deepest: usize, enters: impl Fn(Node<'_>) -> bool) -> impl Iterator<Item = Node<'_>> {
        let root = self.root();
        let mut cursor = self.tree.walk();
        let mut depth = 0;
        let mut has_ended = false;
        std::iter::from_fn(move || {
            if has_ended {
                return None;
            }
            let node = root.at(cursor.node());
            if depth < deepest && enters(node) && cursor.goto_first_child() {
                depth += 1;
                return Some(node);
            }
            while !has_ended && !cursor.goto_next_sibling() {
                has_ended = !cursor.goto_parent();
                depth = depth.saturating_sub(1);
            }
            Some(node)
        })
    }

    /// The code, without its comments. The tokens of a file are right even where an error has spoilt its tree.
    pub fn tokens(&self) -> Vec<Token<'a>> {
        let mut tokens = Vec::new();
        for node in self.nodes(|node| !node.is_any(&[Kind::Comment, Kind::String])) {
            let is_string = node.is(Kind::String);
            if node.is(Kind::Comment) || !is_string && !node.is_leaf() {
                continue;
            }
            let text = str::from_utf8(&self.text[node.span()]).unwrap_or_default().trim();
            if !text.is_empty() {
                tokens.push(Token { text, line: node.line(), is_string });
            }
        }
        tokens
    }

    /// Every word and sign of the code, outside comments and strings.
    pub fn words(&self) -> Vec<&'a str> {
        self.tokens().iter().filter(|token| !token.is_string).map(|token| token.text).collect()
    }

    pub fn imports(&self) -> Vec<Import> {
        self.grammar.imports.map(|find| find(self)).unwrap_or_default()
    }

    /// The text with its comments, and whatever a preprocessor's `#if` may leave out, turned into spaces.
    pub fn unconditional_code(&self) -> String {
        let mut code = self.text.to_vec();
        let is_left_out = |node: Node<'_>| node.is_any(&[Kind::Comment, Kind::Directive]);
        for node in self.nodes(|node| !is_left_out(node)).filter(|node| is_left_out(*node)) {
            code[node.span()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
        String::from_utf8_lossy(&code).into_owned()
    }

    /// Where the first `#include` lines are over, so that a declaration can be added.
    pub fn first_declaration(&self) -> usize {
        let root = self.root();
        let mut cursor = root.raw.walk();
        let mut parts = root.raw.named_children(&mut cursor).map(|raw| root.at(raw));
        parts.find(|part| !part.is_any(&[Kind::Directive, Kind::Comment])).map_or(0, |part| part.span().start)
    }

    /// The first line that does not parse, from 1.
    pub fn first_error(&self) -> Option<usize> {
        let error = self.nodes(|node| node.has_error()).find(|node| node.raw.is_error() || node.raw.is_missing())?;
        Some(error.line())
    }

    /// Where the comments are, in order.
    pub fn comments(&self) -> Vec<Range<usize>> {
        self.nodes(|node| !node.is(Kind::Comment)).filter(|node| node.is(Kind::Comment)).map(Node::span).collect()
    }

    /// Whether a node lies in a function that the compiler may have to run.
    pub(crate) fn is_in_constant_function(&self, node: Node<'_>) -> bool {
        let words = self.grammar.editing.map_or(&[][..], |editing| editing.constant_words);
        let is_mark = |part: &Node<'_>| words.iter().any(|word| word.as_bytes() == part.bytes());
        let is_constant = |outer: Node<'_>| outer.is(Kind::Function) && outer.parts().iter().take(3).any(is_mark);
        !words.is_empty() && node.ancestors().any(is_constant)
    }

    pub(crate) fn has_macros(&self) -> bool {
        self.grammar.editing.is_some_and(|editing| editing.has_macros)
    }
}
