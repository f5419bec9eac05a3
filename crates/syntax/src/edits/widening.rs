//! Edits that give variables a wider type, with the formats and the readers that go with it.

use std::collections::BTreeSet;
use std::ops::Range;

use tree_sitter::Node;

use super::{Editor, Rank};
use crate::kinds::{ancestors, is_a, is_call, is_subscript, line, parts};
use crate::{Grammar, is_string};

const DECLARATIONS: &str =
    "declaration local_variable_declaration field_declaration let_declaration var_spec property_declaration";

/// Each narrow word of a language, and its wide one.
fn wider(grammar: Grammar, word: &str) -> Option<&'static str> {
    Some(match (grammar, word) {
        (Grammar::C | Grammar::Cpp, "int") => "long long",
        (Grammar::C | Grammar::Cpp | Grammar::Java, "float") => "double",
        (Grammar::Java, "int") => "long",
        (Grammar::Java, "Integer") | (Grammar::Kotlin, "Int") => "Long",
        (Grammar::Java | Grammar::Kotlin, "nextInt") => "nextLong",
        (Grammar::Java, "parseInt") => "parseLong",
        (Grammar::Kotlin, "toInt") => "toLong",
        (Grammar::Rust, "i32") => "i64",
        (Grammar::Rust, "u32") => "u64",
        (Grammar::Go, "int32") => "int64",
        _ => return None,
    })
}

impl<'s> Editor<'s> {
    /// The tokens within a node.
    fn leaves(&self, node: Node<'_>) -> Vec<Node<'s>> {
        let is_within = |own: &Node<'_>| node.byte_range().contains(&own.start_byte()) && own.child_count() == 0;
        self.nodes.iter().copied().filter(is_within).collect()
    }

    fn declared_names(&self, declaration: Node<'_>) -> Vec<&'s str> {
        let first_name = |part: Node<'_>| self.leaves(part).into_iter().find(|own| own.kind() == "identifier");
        let declarators = declaration.children_by_field_name("declarator", &mut declaration.walk()).collect::<Vec<_>>();
        declarators.into_iter().filter_map(first_name).map(|own| self.code(own)).collect()
    }

    /// The changes to `scanf` and `printf` once some variables are wide.
    fn formats(&self, names: &BTreeSet<&str>) -> Vec<(Range<usize>, String)> {
        let mut changes = Vec::new();
        for call in self.nodes.iter().filter(|own| is_call(**own) && matches!(self.grammar, Grammar::C | Grammar::Cpp))
        {
            let arguments = parts(*call).pop().map(parts).unwrap_or_default();
            let Some((format, values)) = arguments.split_first().filter(|(first, _)| is_string(**first)) else {
                continue;
            };
            let text = self.code(*format).replace("%%", "  ");
            for ((at, _), value) in text.match_indices('%').zip(values) {
                let is_index = |own: &Node<'_>| self.text[..own.start_byte()].ends_with('[');
                if text[at..].starts_with("%d")
                    && self.leaves(*value).iter().any(|own| names.contains(self.code(*own)) && !is_index(own))
                {
                    changes.push((format.start_byte() + at..format.start_byte() + at + 2, "%lld".into()));
                }
            }
        }
        changes
    }

    fn widen_all(&mut self, declarations: &[Node<'_>]) {
        let leaves = declarations.iter().flat_map(|own| self.leaves(*own));
        let mut changes: Vec<_> =
            leaves.filter_map(|own| Some((own.byte_range(), wider(self.grammar, self.code(own))?.into()))).collect();
        if let Some(first) = declarations.first() {
            changes.extend(self.formats(&declarations.iter().flat_map(|own| self.declared_names(*own)).collect()));
            self.add(line(*first), Rank::Swap, changes);
        }
    }

    /// Each declaration alone; then all but those of indices, which Java wants narrow; and then all. Where types
    /// never mix, every mention of one.
    pub(super) fn widen(&mut self) {
        let is_narrow = |own: &Node<'_>| {
            let is_short = own.byte_range().len() < 200 && !self.code(*own).contains("long");
            is_a(*own, DECLARATIONS)
                && is_short
                && self.leaves(*own).iter().any(|leaf| wider(self.grammar, self.code(*leaf)).is_some())
        };
        let all: Vec<Node<'s>> = self.nodes.iter().copied().filter(is_narrow).collect();
        all.iter().for_each(|own| self.widen_all(&[*own]));
        let is_index = |own: &&Node<'_>| {
            let is_within = |outer: Node<'_>| {
                is_subscript(outer) && outer.start_byte() < own.start_byte() || outer.kind() == "dimensions_expr"
            };
            own.kind() == "identifier" && ancestors(**own).take(3).any(is_within)
        };
        let indices: BTreeSet<&str> = self.nodes.iter().filter(is_index).map(|own| self.code(*own)).collect();
        let counts = |own: &Node<'_>| self.declared_names(*own).iter().any(|name| indices.contains(name));
        let others: Vec<Node<'s>> = all.iter().copied().filter(|own| !counts(own)).collect();
        self.widen_all(&others);
        self.widen_all(&all);
        if let Some(first) = all.first().filter(|_| !matches!(self.grammar, Grammar::C | Grammar::Cpp | Grammar::Java))
        {
            let changes = self
                .nodes
                .iter()
                .filter_map(|own| Some((own.byte_range(), wider(self.grammar, self.code(*own))?.into())));
            self.add(line(*first), Rank::Swap, changes.collect());
        }
    }
}
