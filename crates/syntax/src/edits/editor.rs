//! The state of one pass over a source, which each kind of edit adds to.

use std::collections::BTreeMap;

use super::variables::Variables;
use crate::edit::Change;
use crate::macros::Macro;
use crate::{Edit, Editing, FlowChecks, Grammar, Kind, Node, Rank};

/// The same slip is mended in up to this many places at once. What stands in more is an idiom.
const MOST_PLACES: usize = 6;
/// Without their spaces.
const ENDLESS_LOOPS: [&str; 4] = ["while(true)", "for(;;)", "loop{", "for{"];

pub(super) struct Editor<'s> {
    pub(super) grammar: &'static Grammar,
    pub(super) editing: &'static Editing,
    pub(super) text: &'s str,
    /// Every node of the lines that may be edited.
    pub(super) nodes: Vec<Node<'s>>,
    /// The numbers and strings among them.
    pub(super) literals: Vec<Node<'s>>,
    pub(super) variables: Variables,
    pub(super) macros: Vec<Macro>,
    /// Words that the program may have meant to print.
    pub(super) words: &'s [String],
    pub(super) most: Rank,
    pub(super) edits: Vec<Edit>,
}

/// Whether a string has expressions inside.
pub(super) fn has_code_inside(string: Node<'_>) -> bool {
    string.parts().iter().any(|part| part.is(Kind::Interpolation))
}

/// A form of [`Editing`] with its `@` and `#` filled in. The code that is put in may have those signs itself.
pub(super) fn filled(form: &str, first: &str, second: &str) -> String {
    let pieces: Vec<String> = form.split('#').map(|piece| piece.replace('@', first)).collect();
    pieces.join(second)
}

impl<'s> Editor<'s> {
    pub(super) fn code(&self, node: Node<'_>) -> &'s str {
        &self.text[node.span()]
    }

    pub(super) fn add(&mut self, line: usize, rank: Rank, mut changes: Vec<Change>) {
        changes.retain(|(span, new)| self.text[span.clone()] != **new);
        changes.sort_by_key(|(span, _)| (span.start, span.end));
        changes.dedup();
        let are_apart = changes.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start);
        if rank <= self.most && !changes.is_empty() && are_apart {
            self.edits.push(Edit::new(line, rank, changes));
        }
    }

    /// One edit for each text that may take a node's place.
    pub(super) fn replace(&mut self, node: Node<'_>, rank: Rank, texts: impl IntoIterator<Item = impl Into<String>>) {
        if rank > self.most {
            return;
        }
        for text in texts {
            self.add(node.line(), rank, vec![(node.span(), text.into())]);
        }
    }

    pub(super) fn exchange(&mut self, first: Node<'_>, second: Node<'_>) {
        let changes = vec![(first.span(), self.code(second).into()), (second.span(), self.code(first).into())];
        self.add(first.line(), Rank::Swap, changes);
    }

    /// Whether the compiler knows that a loop never ends by itself. It then wants no `return` after it.
    pub(super) fn is_endless(&self, node: Node<'_>) -> bool {
        let head: String = self.code(node).chars().take(20).filter(|letter| !letter.is_whitespace()).collect();
        self.editing.flow_checks > FlowChecks::None && ENDLESS_LOOPS.iter().any(|start| head.starts_with(start))
    }

    /// Whether an expression starts with one of these streams.
    pub(super) fn starts_with_stream(&self, node: Node<'_>, streams: &[&str]) -> bool {
        streams.iter().any(|stream| self.code(node).trim_start_matches("std::").starts_with(stream))
    }

    /// A slip is often copied. So an edit that fits several places is made in all, and in all of one line.
    pub(super) fn repeat_edits(&mut self) {
        // By the old text, the new one, and the line. Without a line, they are those of the whole source.
        let mut alike: BTreeMap<(&str, String, Option<usize>), Vec<Edit>> = BTreeMap::new();
        for edit in self.edits.iter().filter(|edit| edit.rank <= Rank::Swap) {
            let [(span, new)] = &edit.changes[..] else { continue };
            let old = &self.text[span.clone()];
            alike.entry((old, new.clone(), Some(edit.line))).or_default().push(edit.clone());
            if edit.rank == Rank::Token {
                alike.entry((old, new.clone(), None)).or_default().push(edit.clone());
            }
        }
        for edits in alike.into_values().filter(|edits| (2..=MOST_PLACES).contains(&edits.len())) {
            self.add(edits[0].line, Rank::Addition, edits.into_iter().flat_map(|edit| edit.changes).collect());
        }
    }
}
