//! The statements and definitions of a source, as wholes that can be cut out of it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Kind, Node, Parsed};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    /// In bytes.
    pub span: Range<usize>,
    /// That of the node which holds it. `None` at the top.
    pub container: Option<Range<usize>>,
}

impl Parsed<'_> {
    /// The children of the root, and of the nodes with these names. An item comes before those within it.
    pub fn items(&self, containers: &[String]) -> Vec<Item> {
        let root = self.root();
        let is_container = |node: &Node<'_>| *node == root || containers.iter().any(|name| name == node.name());
        let mut items: Vec<Item> = Vec::new();
        for holder in self.all_nodes().filter(is_container) {
            let container = (holder != root).then(|| holder.span());
            let mut follows_call = false;
            for part in holder.parts().into_iter().filter(|part| !part.is(Kind::Comment)) {
                match items.last_mut() {
                    // A macro that takes a block, as in `TEST("name") { … }`, is parsed as two statements.
                    Some(call) if follows_call && part.bytes().starts_with(b"{") => call.span.end = part.span().end,
                    _ => items.push(Item { span: part.span(), container: container.clone() }),
                }
                follows_call = part.bytes().trim_ascii_end().ends_with(b")");
            }
        }
        items.sort_by_key(|item| (item.span.start, std::cmp::Reverse(item.span.end)));
        items
    }
}

/// Replaces some stretches of a text, and keeps every other line where it was. Of two that overlap, the outer counts.
pub fn replaced(text: &str, mut changes: Vec<(Range<usize>, String)>) -> String {
    changes.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    let mut result = String::new();
    let mut done = 0;
    for (span, replacement) in changes {
        if span.start >= done {
            result.extend([&text[done..span.start], &replacement]);
            result.extend(text[span.clone()].matches('\n'));
            done = span.end;
        }
    }
    result + &text[done..]
}
