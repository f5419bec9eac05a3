//! A node of a syntax tree, which knows its kinds and its text.

use std::ops::Range;

use crate::Kind;
use crate::kinds::KindTable;

#[derive(Clone, Copy)]
pub struct Node<'t> {
    pub(crate) raw: tree_sitter::Node<'t>,
    pub(crate) kinds: &'t KindTable,
    /// That of the whole file.
    pub(crate) text: &'t [u8],
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

impl<'t> Node<'t> {
    pub(crate) fn at(self, raw: tree_sitter::Node<'t>) -> Self {
        Self { raw, ..self }
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kinds.has(self.raw.kind_id(), kind)
    }

    pub fn is_any(self, kinds: &[Kind]) -> bool {
        kinds.iter().any(|kind| self.is(*kind))
    }

    /// Whether its parent is of a kind.
    pub fn is_in(self, kind: Kind) -> bool {
        self.parent().is_some_and(|parent| parent.is(kind))
    }

    /// What its grammar calls it. For a keyword or a sign, that is its text.
    pub fn name(self) -> &'t str {
        self.raw.kind()
    }

    /// False for a keyword or a sign.
    pub fn is_named(self) -> bool {
        self.raw.is_named()
    }

    pub(crate) fn is_leaf(self) -> bool {
        self.raw.child_count() == 0
    }

    pub fn has_error(self) -> bool {
        self.raw.has_error()
    }

    /// In bytes.
    pub fn span(self) -> Range<usize> {
        self.raw.byte_range()
    }

    pub fn bytes(self) -> &'t [u8] {
        &self.text[self.span()]
    }

    pub fn code(self) -> String {
        String::from_utf8_lossy(self.bytes()).into_owned()
    }

    /// From 1.
    pub fn line(self) -> usize {
        self.raw.start_position().row + 1
    }

    pub fn last_line(self) -> usize {
        self.raw.end_position().row + 1
    }

    pub fn parent(self) -> Option<Self> {
        self.raw.parent().map(|raw| self.at(raw))
    }

    /// From its parent outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// Keywords and signs count too.
    pub fn child(self, place: u32) -> Option<Self> {
        self.raw.child(place).map(|raw| self.at(raw))
    }

    pub fn children(self) -> Vec<Self> {
        self.raw.children(&mut self.raw.walk()).map(|raw| self.at(raw)).collect()
    }

    pub fn named_child(self, place: u32) -> Option<Self> {
        self.raw.named_child(place).map(|raw| self.at(raw))
    }

    /// Its named children, without comments.
    pub fn parts(self) -> Vec<Self> {
        let mut parts = self.children();
        parts.retain(|part| part.is_named() && !part.is(Kind::Comment));
        parts
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.raw.child_by_field_name(name).map(|raw| self.at(raw))
    }

    pub fn field_code(self, name: &str) -> Option<String> {
        self.field(name).map(Self::code)
    }

    /// For a field that it may have several times.
    pub fn fields(self, name: &str) -> Vec<Self> {
        self.raw.children_by_field_name(name, &mut self.raw.walk()).map(|raw| self.at(raw)).collect()
    }

    /// The name of the field of its parent that it fills, or else nothing.
    pub fn role(self) -> &'t str {
        let within = |parent: Self| {
            let mut cursor = parent.raw.walk();
            cursor.goto_first_child_for_byte(self.span().start)?;
            cursor.field_name().filter(|_| cursor.node() == self.raw)
        };
        self.parent().and_then(within).unwrap_or_default()
    }

    pub(crate) fn previous(self) -> Option<Self> {
        self.raw.prev_sibling().map(|raw| self.at(raw))
    }

    pub(crate) fn next(self) -> Option<Self> {
        self.raw.next_sibling().map(|raw| self.at(raw))
    }

    /// Whether a keyword or a sign stands right before it.
    pub(crate) fn follows(self, word: &str) -> bool {
        self.previous().is_some_and(|previous| previous.name() == word)
    }

    /// Whether it is the whole test of an `if`, a loop or a conditional expression, without any parentheses.
    pub fn is_condition(self) -> bool {
        use Kind::{Binding, Comma, Comment, Declaration, Directive, Parentheses, Statement};
        // A list with commas is nearly always the arguments of a loop's macro.
        if !self.is_named() || self.is_any(&[Parentheses, Comment, Declaration, Statement, Binding, Comma, Directive]) {
            return false;
        }
        let Some(parent) = self.parent() else { return false };
        let is_unmarked_test = parent.is(Kind::Filter)
            || parent.is(Kind::ConditionalValue) && self.follows("if")
            || parent.is(Kind::For) && self.is(Kind::Operation) && self.role().is_empty();
        let whole = if parent.is(Parentheses) { parent } else { self };
        is_unmarked_test || whole.role() == "condition"
    }

    /// Whether it is the value that a declaration starts its variable with.
    pub(crate) fn is_initial_value(self) -> bool {
        self.is_in(Kind::Initializing) && (self.role() == "value" || self.follows("="))
    }

    /// Its place among the arguments of a loop's macro, which are parsed for editing as one condition.
    pub(crate) fn place_in_loop_macro(self) -> Option<usize> {
        let lists: Vec<Self> = self.ancestors().take_while(|outer| outer.is(Kind::Comma)).collect();
        let is_argument = self.is_named() && !self.is_any(&[Kind::Comma, Kind::Comment]);
        let is_in_head = is_argument && lists.last()?.is_in(Kind::Parentheses);
        is_in_head.then(|| lists.len() - usize::from(self.role() == "left"))
    }
}
