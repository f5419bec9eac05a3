//! Rewrites a Java source to report the statements that it reaches, and the operands that it compares.

use tree_sitter::Node;

use crate::{Syntax, is_comment};

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
/// The nodes that hold a list of statements.
const LISTS: [&str; 3] = ["block", "constructor_body", "switch_block_statement_group"];
const CONTROLS: [&str; 5] =
    ["if_statement", "for_statement", "enhanced_for_statement", "while_statement", "do_statement"];
const MOST_SITES: usize = 2000;

impl Syntax<'_> {
    /// The text with calls of `at`, `left` and `right` in a class. Each site is its line times 4,096 plus its number, and no line moves.
    pub fn with_probes(&self, class: &str) -> String {
        // Each is a place, its rank among the insertions there, and the text. What closes comes first, from the inside out.
        let mut insertions: Vec<(usize, isize, String)> = Vec::new();
        let mut wrap = |node: Node<'_>, before: String, after: &str| {
            let rank = insertions.len() as isize + 1;
            insertions.extend([(node.start_byte(), rank, before), (node.end_byte(), -rank, after.into())]);
        };
        let mut numbers = 0..MOST_SITES;
        let mut site = |node: Node<'_>| numbers.next().map(|number| (node.start_position().row + 1) << 12 | number);
        for node in self.nodes(|_| true).filter(|node| node.is_named() && !is_comment(*node)) {
            let Some(parent) = node.parent() else { continue };
            let is_body = CONTROLS.contains(&parent.kind())
                && ["body", "consequence", "alternative"]
                    .iter()
                    .any(|field| parent.child_by_field_name(field) == Some(node));
            let is_listed = LISTS.contains(&parent.kind())
                && !["switch_label", "explicit_constructor_invocation"].contains(&node.kind());
            if (is_body || is_listed)
                && node.kind() != "block"
                && let Some(site) = site(node)
            {
                let [open, close] = if is_body { ["{", "}"] } else { ["", ""] };
                wrap(node, format!("{open}{class}.at({site});"), close);
            }

            if let Some([left, right]) = self.compared(node)
                && let Some(site) = site(node)
            {
                wrap(left, format!("{class}.left({site},"), ")");
                wrap(right, format!("{class}.right({site},"), ")");
            }
        }
        insertions.sort();
        let (mut text, mut done) = (Vec::new(), 0);
        for (place, _, inserted) in insertions {
            text.extend([&self.text[done..place], inserted.as_bytes()].concat());
            done = place;
        }
        String::from_utf8_lossy(&[&text, &self.text[done..]].concat()).into_owned()
    }

    /// The operands of a comparison. One of constants is left alone, since the compiler reasons with its value.
    fn compared<'t>(&self, node: Node<'t>) -> Option<[Node<'t>; 2]> {
        self.field(node, "operator")
            .filter(|sign| node.kind() == "binary_expression" && COMPARISONS.contains(&&**sign))?;
        let operands = [node.child_by_field_name("left")?, node.child_by_field_name("right")?];
        let is_constant = operands.iter().all(|own| own.kind().ends_with("literal"));
        (!is_constant && operands.iter().all(|own| own.kind() != "null_literal")).then_some(operands)
    }
}
