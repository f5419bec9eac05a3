//! Edits that turn a condition round on just one of the times that it is tested. They mend nothing, but where one gives the
//! right answer, the condition has decided wrongly. The technique is known as *predicate switching*.

use crate::kinds::{is_condition, line};
use crate::{Edit, Grammar, Parsed, Rank};

impl Parsed<'_> {
    /// For each condition on some lines, and each of its first `most` times, the earliest times first. `count` is an
    /// expression that gives 1, 2, 3 and so on.
    pub fn flips(&self, is_wanted: &dyn Fn(usize) -> bool, most: usize, count: &str) -> Vec<Edit> {
        // A compiler knows that `while (true)` never ends, and code after it may rely on that.
        let is_constant = |code: &str| ["true", "True", "1"].contains(&code);
        let conditions = self.code_nodes(|_| true).filter(|node| is_condition(*node) && is_wanted(line(*node)));
        let conditions: Vec<_> = conditions.filter(|node| !is_constant(&self.text_of(*node))).collect();
        let not = if self.grammar == Grammar::Python { "not " } else { "!" };
        let flip = |time: usize| {
            conditions.iter().map(move |node| {
                let flipped = format!("(({not}({})) == ({count} == {time}))", self.text_of(*node));
                Edit { line: line(*node), rank: Rank::Token, changes: vec![(node.byte_range(), flipped)], host: None }
            })
        };
        self.with_hosts((1..=most).flat_map(flip).collect())
    }
}
