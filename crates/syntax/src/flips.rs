//! Edits that turn a condition round on just one of the times that it is tested. They mend nothing, but where one gives the
//! right answer, the condition has decided wrongly. The technique is known as *predicate switching*.

use crate::{Edit, Node, Parsed, Rank};

impl Parsed<'_> {
    /// For each condition on some lines, and each of its first `most` times, the earliest times first. `count` is an
    /// expression that gives 1, 2, 3 and so on.
    pub fn flips(&self, is_wanted: &dyn Fn(usize) -> bool, most: usize, count: &str) -> Vec<Edit> {
        let Some(editing) = self.grammar.editing else { return Vec::new() };
        // A compiler knows that `while (true)` never ends, and code after it may rely on that.
        let is_constant = |node: Node<'_>| ["true", "True", "1"].contains(&node.code().as_str());
        let conditions = self.code_nodes(|_| true).filter(|node| node.is_condition() && is_wanted(node.line()));
        let conditions: Vec<Node<'_>> = conditions.filter(|node| !is_constant(*node)).collect();

        let mut flips = Vec::new();
        for time in 1..=most {
            for node in &conditions {
                let flipped = format!("(({}({})) == ({count} == {time}))", editing.spelling.not, node.code());
                flips.push(Edit::new(node.line(), Rank::Token, vec![(node.span(), flipped)]));
            }
        }
        self.with_hosts(flips)
    }
}
