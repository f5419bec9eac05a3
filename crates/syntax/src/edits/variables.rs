//! Which variables a place may use, and a guess at what each holds.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::{Editing, Kind, Node, Parsed};

/// Only the nearest so many variables are offered. Each one more multiplies the edits.
const MOST: usize = 12;
// Programmers carry these words from one language to another, as the names of their own types and functions.
const NUMBER_TYPES: &str = "int long short unsigned signed double float ll ull lint Integer Long Double Int size_t int64_t \
    int64 float64 i32 i64 u32 u64 usize isize f64 const";
const NO_VARIABLES: &str = "_ self this cin cout cerr endl true false null break continue int str float list";
const TAKE_SEQUENCES: [&str; 5] = ["len", "sum", "sorted", "set", "enumerate"];
const START_NO_NUMBER: [&str; 10] = ["[", "{", "\"", "'", "list(", "set(", "input(", "sorted(", "True", "False"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    /// Also whatever there is no sign of being anything else.
    Number,
    /// With its declared type, if it has one.
    Other(String),
}

struct Mention {
    name: String,
    at: usize,
    /// The bytes within which the name is known to mean something.
    scope: Range<usize>,
}

pub(super) struct Variables {
    mentions: Vec<Mention>,
    sorts: BTreeMap<String, Sort>,
}

/// Whether a name stands for a variable, rather than for a function, a member or a type.
pub(super) fn is_variable(node: Node<'_>) -> bool {
    if !node.is(Kind::PlainName) {
        return false;
    }
    let Some(parent) = node.parent() else { return false };
    let is_first = parent.named_child(0) == Some(node);
    let is_foreign = parent.is_any(&[Kind::QualifiedName, Kind::FunctionDeclarator])
        || parent.is(Kind::Member) && !is_first
        || parent.is(Kind::Call) && is_first && node.role() != "object"
        || parent.is(Kind::InfixCall) && parent.named_child(1) == Some(node);
    match node.role() {
        "name" => parent.is(Kind::NamesVariable),
        "macro" | "type" | "label" => false,
        _ => !is_foreign,
    }
}

/// Whether something is looked up in it, or called on it.
pub(super) fn is_container(node: Node<'_>) -> bool {
    let Some(parent) = node.parent() else { return false };
    parent.is_any(&[Kind::Member, Kind::Subscript, Kind::Call]) && parent.named_child(0) == Some(node)
}

/// The type that a name is declared with here, with a `[]` for each star or bracket.
fn declared_type(name: Node<'_>) -> Option<String> {
    let mut inner = name;
    let mut brackets = String::new();
    while ["declarator", "name", "pattern"].contains(&inner.role()) {
        inner = inner.parent()?;
        if inner.is(Kind::ArrayDeclarator) || inner.field("dimensions").is_some() {
            brackets += "[]";
        }
        if let Some(declared) = inner.field_code("type") {
            return Some(declared + &brackets).filter(|whole| !["auto", "var"].contains(&whole.as_str()));
        }
    }
    None
}

/// Whether the way that a name is used shows that it is no number.
fn is_used_as_sequence(name: Node<'_>) -> bool {
    let Some(parent) = name.parent() else { return false };
    let callee = parent.parent().filter(|outer| outer.is(Kind::Call)).and_then(|call| call.named_child(0));
    let is_measured = callee.is_some_and(|callee| TAKE_SEQUENCES.contains(&callee.code().as_str()));
    let is_no_number = |value: Node<'_>| {
        value != name && START_NO_NUMBER.iter().any(|start| value.bytes().starts_with(start.as_bytes()))
    };
    is_container(name)
        || is_measured
        || name.role() == "right" && parent.is_any(&[Kind::For, Kind::ForEach])
        || parent.is(Kind::PlainAssignment) && parent.parts().pop().is_some_and(is_no_number)
}

/// The bytes within which a name, as it is mentioned here, means something.
fn scope_of(name: Node<'_>, editing: &Editing) -> Range<usize> {
    let scopes: &[Kind] = if editing.blocks_are_scopes {
        &[Kind::Function, Kind::Block, Kind::Loop, Kind::ClassBody, Kind::Fields]
    } else {
        &[Kind::Function, Kind::Comprehension]
    };
    let scope = name.ancestors().find(|outer| outer.is_any(scopes));
    let around = scope.map_or(0..usize::MAX, Node::span);
    if scope.is_some_and(|scope| scope.is_any(&[Kind::Comprehension, Kind::ClassBody])) {
        return around;
    }
    // A variable is of no use in its own initial value.
    let declarator = name.parent().filter(|parent| parent.is(Kind::VariableDeclarator) && name.role() != "value");
    declarator.map_or(name.span().start, |declarator| declarator.span().end)..around.end
}

impl Variables {
    pub(super) fn of(parsed: &Parsed<'_>, editing: &Editing) -> Self {
        let mut mentions = Vec::new();
        let mut declared = BTreeMap::new();
        let mut sequences = BTreeSet::new();
        for node in parsed.code_nodes(|node| !node.is(Kind::Import)).filter(|node| is_variable(*node)) {
            let name = node.code();
            if is_used_as_sequence(node) {
                sequences.insert(name.clone());
            }
            if let Some(written) = declared_type(node) {
                let is_number = written.split(' ').all(|word| NUMBER_TYPES.split(' ').any(|known| known == word));
                declared.insert(name.clone(), if is_number { Sort::Number } else { Sort::Other(written) });
            }
            // What is only ever called on may be a class or a module.
            let is_called_on = is_container(node) && !node.is_in(Kind::Subscript);
            if !is_called_on && !NO_VARIABLES.split(' ').any(|word| word == name) {
                mentions.push(Mention { name, at: node.span().start, scope: scope_of(node, editing) });
            }
        }
        let sort_of = |name: &String| match declared.get(name) {
            Some(sort) => sort.clone(),
            None if sequences.contains(name) => Sort::Other(String::new()),
            None => Sort::Number,
        };
        let sorts = mentions.iter().map(|mention| (mention.name.clone(), sort_of(&mention.name))).collect();
        Self { sorts, mentions }
    }

    pub(super) fn sort(&self, name: &str) -> Option<&Sort> {
        self.sorts.get(name)
    }

    /// Those that can be used at a node, the most lately mentioned first.
    pub(super) fn at(&self, node: Node<'_>, is_wanted: impl Fn(&Sort) -> bool) -> Vec<String> {
        let place = node.span().start;
        let mut known: Vec<&Mention> = self.mentions.iter().filter(|mention| mention.scope.contains(&place)).collect();
        known.sort_by_key(|mention| mention.at.abs_diff(place));
        let mut seen = BTreeSet::new();
        let names = known.into_iter().map(|mention| &mention.name);
        names.filter(|name| is_wanted(&self.sorts[*name]) && seen.insert(*name)).take(MOST).cloned().collect()
    }

    pub(super) fn numbers_at(&self, node: Node<'_>) -> Vec<String> {
        self.at(node, |sort| *sort == Sort::Number)
    }
}
