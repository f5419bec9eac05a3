//! Which variables a place may use, and a guess at what each holds.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tree_sitter::Node;

use crate::kinds::{ancestors, is_a, is_block, is_call, is_function, is_loop, is_member, is_subscript, parts, role};
use crate::{Grammar, Parsed};

/// Only the nearest so many variables are offered.
const MOST: usize = 12;
const NUMBER_TYPES: &str = "int long short unsigned signed double float ll ull lint Integer Long Double Int size_t int64_t \
    int64 float64 i32 i64 u32 u64 usize isize f64 const";
const NO_VARIABLES: &str = "_ self this cin cout cerr endl true false null break continue int str float list";
const COMPREHENSIONS: &str = "list_comprehension set_comprehension dictionary_comprehension generator_expression";
const DECLARATORS: &str = "variable_declarator formal_parameter enhanced_for_statement default_parameter var_spec \
    parameter_declaration const_item";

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
    let Some(parent) = node.parent().filter(|_| node.kind() == "identifier") else { return false };
    let is_first = parent.named_child(0) == Some(node);
    let is_foreign = is_a(parent, "scoped_identifier qualified_identifier function_declarator user_type dotted_name")
        || is_member(parent) && !is_first
        || is_call(parent) && is_first && role(node) != "object"
        || parent.kind() == "infix_expression" && parent.named_child(1) == Some(node);
    match role(node) {
        "name" => is_a(parent, DECLARATORS),
        "macro" | "type" | "label" => false,
        _ => !is_foreign,
    }
}

/// Whether something is looked up in it, or called on it.
pub(super) fn is_container(node: Node<'_>) -> bool {
    node.parent()
        .is_some_and(|own| (is_member(own) || is_subscript(own) || is_call(own)) && own.named_child(0) == Some(node))
}

impl Parsed<'_> {
    /// The type that a name is declared with here, with a `[]` for each star or bracket.
    fn declared_type(&self, name: Node<'_>) -> Option<String> {
        let mut inner = name;
        let mut brackets = String::new();
        while ["declarator", "name", "pattern"].contains(&role(inner)) {
            inner = inner.parent()?;
            let is_array =
                is_a(inner, "array_declarator pointer_declarator") || inner.child_by_field_name("dimensions").is_some();
            brackets += if is_array { "[]" } else { "" };
            if let Some(declared) = self.field(inner, "type") {
                return Some(declared + &brackets).filter(|own| !["auto", "var"].contains(&own.as_str()));
            }
        }
        None
    }

    /// Whether the way that a name is used shows that it is no number.
    fn is_used_as_sequence(&self, name: Node<'_>) -> bool {
        let Some(parent) = name.parent() else { return false };
        let callee = parent.parent().filter(|own| is_call(*own)).and_then(|call| call.named_child(0));
        let is_measured =
            callee.is_some_and(|own| ["len", "sum", "sorted", "set", "enumerate"].contains(&&*self.text_of(own)));
        let given = parts(parent)
            .pop()
            .filter(|value| parent.kind() == "assignment" && *value != name)
            .map(|own| self.text_of(own));
        let starts = ["[", "{", "\"", "'", "list(", "set(", "input(", "sorted(", "True", "False"];
        is_container(name)
            || is_measured
            || role(name) == "right" && is_a(parent, "for_statement for_in_clause")
            || given.is_some_and(|value| starts.iter().any(|start| value.starts_with(start)))
    }
}

impl Variables {
    pub(super) fn of(syntax: &Parsed<'_>) -> Self {
        let mut mentions = Vec::new();
        let mut declared = BTreeMap::new();
        let mut sequences = BTreeSet::new();
        let is_scope = |node: &Node<'_>| match syntax.grammar {
            Grammar::Python => is_function(*node) || is_a(*node, COMPREHENSIONS),
            _ => {
                is_function(*node)
                    || is_block(*node)
                    || is_loop(*node)
                    || is_a(*node, "class_body field_declaration_list")
            }
        };
        for node in syntax.code_nodes(|node| !node.kind().contains("import")).filter(|node| is_variable(*node)) {
            let name = syntax.text_of(node);
            if syntax.is_used_as_sequence(node) {
                sequences.insert(name.clone());
            }
            if let Some(own) = syntax.declared_type(node) {
                let is_number = own.split(' ').all(|word| NUMBER_TYPES.split(' ').any(|known| known == word));
                declared.insert(name.clone(), if is_number { Sort::Number } else { Sort::Other(own) });
            }
            // What is only ever called on may be a class or a module.
            let is_called_on = is_container(node) && !node.parent().is_some_and(is_subscript);
            if !is_called_on && !NO_VARIABLES.split(' ').any(|word| word == name) {
                let scope = ancestors(node).find(is_scope);
                let is_whole = scope.is_some_and(|own| is_a(own, COMPREHENSIONS) || own.kind() == "class_body");
                let around = scope.map_or(0..usize::MAX, |own| own.byte_range());
                let declarator = node
                    .parent()
                    .filter(|own| is_a(*own, "variable_declarator init_declarator") && role(node) != "value");
                let start =
                    if is_whole { around.start } else { declarator.map_or(node.start_byte(), |own| own.end_byte()) };
                mentions.push(Mention { name, at: node.start_byte(), scope: start..around.end });
            }
        }
        let guessed = |name: &String| if sequences.contains(name) { Sort::Other(String::new()) } else { Sort::Number };
        let sorts = mentions
            .iter()
            .map(|Mention { name, .. }| (name.clone(), declared.get(name).cloned().unwrap_or_else(|| guessed(name))));
        Self { sorts: sorts.collect(), mentions }
    }

    pub(super) fn sort(&self, name: &str) -> Option<&Sort> {
        self.sorts.get(name)
    }

    /// Those that can be used at a node, the most lately mentioned first.
    pub(super) fn at(&self, node: Node<'_>, is_wanted: impl Fn(&Sort) -> bool) -> Vec<String> {
        let place = node.start_byte();
        let mut known: Vec<&Mention> = self.mentions.iter().filter(|own| own.scope.contains(&place)).collect();
        known.sort_by_key(|own| own.at.abs_diff(place));
        let mut seen = BTreeSet::new();
        let names =
            known.into_iter().map(|own| &own.name).filter(|name| is_wanted(&self.sorts[*name]) && seen.insert(*name));
        names.take(MOST).cloned().collect()
    }
}
