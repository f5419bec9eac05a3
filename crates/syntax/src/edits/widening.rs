//! Edits that give variables a wider type, with the formats and the readers that go with it.

use std::collections::BTreeSet;

use super::editor::Editor;
use crate::edit::Change;
use crate::{Kind, Node, Rank};

/// A longer declaration, in bytes, holds a table or a function.
const LONGEST_DECLARATION: usize = 200;

/// Whether a name stands between the brackets of a subscript, or of an array that is made.
fn is_index(name: Node<'_>) -> bool {
    let is_within = |outer: Node<'_>| {
        outer.is(Kind::Subscript) && outer.span().start < name.span().start || outer.is(Kind::Dimensions)
    };
    name.is(Kind::PlainName) && name.ancestors().take(3).any(is_within)
}

impl<'s> Editor<'s> {
    /// The change of a narrow word to its wide one.
    fn wider(&self, word: Node<'_>) -> Option<Change> {
        let (_, wide) = self.editing.numbers.wider.iter().find(|(narrow, _)| *narrow == self.code(word))?;
        Some((word.span(), (*wide).into()))
    }

    /// The tokens within a node.
    fn leaves(&self, node: Node<'_>) -> Vec<Node<'s>> {
        self.nodes
            .iter()
            .copied()
            .filter(|other| node.span().contains(&other.span().start) && other.is_leaf())
            .collect()
    }

    fn declared_names(&self, declaration: Node<'_>) -> Vec<&'s str> {
        let first_name = |part: Node<'_>| self.leaves(part).into_iter().find(|leaf| leaf.is(Kind::PlainName));
        declaration.fields("declarator").into_iter().filter_map(first_name).map(|name| self.code(name)).collect()
    }

    /// The changes to the formats of reading and printing once some variables are wide.
    fn formats(&self, names: &BTreeSet<&str>) -> Vec<Change> {
        let Some((narrow, wide)) = self.editing.numbers.wider_format else { return Vec::new() };
        let is_widened =
            |leaf: &Node<'_>| names.contains(self.code(*leaf)) && !self.text[..leaf.span().start].ends_with('[');
        let mut changes = Vec::new();
        for call in self.nodes.iter().filter(|node| node.is(Kind::Call)) {
            let arguments = call.parts().pop().map(Node::parts).unwrap_or_default();
            let Some((format, values)) = arguments.split_first().filter(|(first, _)| first.is(Kind::String)) else {
                continue;
            };
            let text = self.code(*format).replace("%%", "  ");
            for ((at, _), value) in text.match_indices('%').zip(values) {
                if text[at..].starts_with(narrow) && self.leaves(*value).iter().any(is_widened) {
                    let start = format.span().start + at;
                    changes.push((start..start + narrow.len(), wide.into()));
                }
            }
        }
        changes
    }

    fn widen_together(&mut self, declarations: &[Node<'_>]) {
        let Some(first) = declarations.first() else { return };
        let leaves = declarations.iter().flat_map(|declaration| self.leaves(*declaration));
        let mut changes: Vec<Change> = leaves.filter_map(|leaf| self.wider(leaf)).collect();
        let names = declarations.iter().flat_map(|declaration| self.declared_names(*declaration)).collect();
        changes.extend(self.formats(&names));
        self.add(first.line(), Rank::Swap, changes);
    }

    /// Each declaration alone; then all but those of indices, which some languages want narrow; and then all. Where
    /// types never mix, every mention of one.
    pub(super) fn widen(&mut self) {
        let is_narrow = |node: &Node<'_>| {
            node.is(Kind::TypedDeclaration)
                && node.span().len() < LONGEST_DECLARATION
                && !self.code(*node).contains("long")
                && self.leaves(*node).into_iter().any(|leaf| self.wider(leaf).is_some())
        };
        let narrow: Vec<Node<'s>> = self.nodes.iter().copied().filter(is_narrow).collect();
        let Some(first) = narrow.first() else { return };
        for declaration in &narrow {
            self.widen_together(&[*declaration]);
        }

        let indices: BTreeSet<&str> =
            self.nodes.iter().filter(|node| is_index(**node)).map(|node| self.code(*node)).collect();
        let mut without_indices = narrow.clone();
        without_indices
            .retain(|declaration| !self.declared_names(*declaration).iter().any(|name| indices.contains(name)));
        self.widen_together(&without_indices);
        self.widen_together(&narrow);
        if !self.editing.numbers.mix {
            let changes = self.nodes.iter().filter_map(|node| self.wider(*node)).collect();
            self.add(first.line(), Rank::Swap, changes);
        }
    }
}
