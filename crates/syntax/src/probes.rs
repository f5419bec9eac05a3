//! Rewrites a source to report the statements that it reaches and, in some languages, the operands that it compares.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Kind, Node, Parsed};

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
/// A site's number has twelve bits, and a longer source is no contest's.
const MOST_SITES: usize = 2000;

/// What a program is made to report.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Probes {
    All,
    /// Just enough to be stopped: each round of a loop, and each call.
    Rounds,
}

/// What a trace does not say of a source's lines. They count from 1.
#[derive(Serialize, Deserialize)]
pub struct Lines {
    /// For each line, the first line of the innermost statement that it is a part of.
    pub statements: Vec<usize>,
    /// Those of the declarations and macros outside every function, which no probe reports.
    pub outside_functions: BTreeSet<usize>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Insertion {
    place: usize,
    /// Among those at one place. What closes comes first, from the inside out.
    rank: isize,
    text: String,
}

impl Parsed<'_> {
    /// The text with calls of `at`, `left` and `right`, each after `prefix`. A site is its line times 4,096 plus its number,
    /// and no line moves.
    pub fn with_probes(&self, prefix: &str, probes: Probes) -> String {
        let mut insertions: Vec<Insertion> = Vec::new();
        let mut wrap = |node: Node<'_>, before: String, after: &str| {
            let rank = insertions.len() as isize + 1;
            insertions.push(Insertion { place: node.span().start, rank, text: before });
            insertions.push(Insertion { place: node.span().end, rank: -rank, text: after.into() });
        };
        let mut numbers = 0..MOST_SITES;
        let mut site = |node: Node<'_>| match probes {
            Probes::All => numbers.next().map(|number| node.line() << 12 | number),
            Probes::Rounds => Some(0),
        };
        let compares = probes == Probes::All && self.grammar.editing.is_some_and(|editing| editing.probes_comparisons);
        for node in self.code_nodes(|_| true).filter(|node| node.is_named() && !node.is(Kind::Comment)) {
            if let Some([open, close]) = self.braces_for(node, probes)
                && let Some(site) = site(node)
            {
                wrap(node, format!("{open}{prefix}at({site});"), close);
            }
            if compares
                && let Some([left, right]) = compared(node)
                && let Some(site) = site(node)
            {
                wrap(left, format!("{prefix}left({site},"), ")");
                wrap(right, format!("{prefix}right({site},"), ")");
            }
        }

        insertions.sort();
        let mut probed = Vec::new();
        let mut done = 0;
        for Insertion { place, text, .. } in insertions {
            probed.extend(&self.text[done..place]);
            probed.extend(text.as_bytes());
            done = place;
        }
        probed.extend(&self.text[done..]);
        String::from_utf8_lossy(&probed).into_owned()
    }

    /// What goes around a statement and its probe. `None` for a node that gets no probe.
    fn braces_for(&self, node: Node<'_>, probes: Probes) -> Option<[&'static str; 2]> {
        if !node.is_any(&[Kind::Statement, Kind::Declaration, Kind::Loop, Kind::Braces]) || node.is(Kind::Case) {
            return None;
        }
        let parent = node.parent()?;
        let is_body = parent.is(Kind::Else)
            || parent.is_any(&[Kind::Loop, Kind::If]) && ["body", "consequence", "alternative"].contains(&node.role());
        let is_listed = parent.is(Kind::Block) && parent.parent().is_some();
        let previous = node.raw.prev_named_sibling();
        let is_wanted = match probes {
            Probes::All => {
                let is_empty_loop = parent.is(Kind::Loop) && node.raw.named_child_count() == 0;
                (is_body || is_listed) && (!node.is(Kind::Block) || is_empty_loop)
            }
            Probes::Rounds => {
                is_body && parent.is(Kind::Loop) || is_listed && previous.is_none() && parent.is_in(Kind::Function)
            }
        };
        if !is_wanted {
            return None;
        }
        if !self.has_macros() {
            return Some(if is_body { ["{", "}"] } else { ["", ""] });
        }

        // What follows a macro such as `rep(i, n)` is the body of a loop, though the grammar cannot know.
        let is_macro = node.children().last().is_some_and(|last| last.raw.is_missing());
        let is_sound =
            !is_macro && !node.ancestors().any(|outer| outer.raw.is_error()) && !self.is_in_constant_function(node);
        let is_bare = node.has_error() || node.is(Kind::Declaration);
        let follows_macro = previous.is_some_and(|previous| previous.has_error());
        let is_placed = node.span().start > self.first_declaration() && !(is_bare && (is_body || follows_macro));
        (is_sound && is_placed).then_some(if is_bare { ["", ""] } else { ["{", "}"] })
    }

    pub fn lines(&self) -> Lines {
        Lines { statements: self.statement_lines(), outside_functions: self.lines_outside_functions() }
    }

    fn statement_lines(&self) -> Vec<usize> {
        let mut lines: Vec<usize> = (0..=self.root().last_line()).collect();
        for node in self.code_nodes(|_| true).filter(|node| node.is_named() && !node.is(Kind::Comment)) {
            let is_listed =
                node.parent().is_some_and(|parent| parent.is_any(&[Kind::Block, Kind::ClassBody, Kind::Unit]));
            if is_listed || ["body", "consequence"].contains(&node.role()) && !node.is(Kind::Block) {
                lines[node.line()..=node.last_line()].fill(node.line());
            }
        }
        lines
    }

    fn lines_outside_functions(&self) -> BTreeSet<usize> {
        let outside = self.code_nodes(|node| !node.is(Kind::Function));
        let declarations = outside.filter(|node| node.is_any(&[Kind::GlobalDeclaration, Kind::Macro]));
        // A macro's node holds its line end.
        let last_line = |node: Node<'_>| node.last_line() - usize::from(node.raw.end_position().column == 0);
        declarations.flat_map(|node| node.line()..=last_line(node)).collect()
    }
}

/// The operands of a comparison. One of constants is left alone, since the compiler reasons with its value.
fn compared(node: Node<'_>) -> Option<[Node<'_>; 2]> {
    if !node.is(Kind::Operation) || !COMPARISONS.contains(&node.field("operator")?.name()) {
        return None;
    }
    let operands = [node.field("left")?, node.field("right")?];
    let is_constant = operands.iter().all(|operand| operand.is(Kind::Literal));
    (!is_constant && !operands.iter().any(|operand| operand.is(Kind::Null))).then_some(operands)
}
