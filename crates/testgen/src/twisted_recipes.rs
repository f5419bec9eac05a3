//! The order in which a search meets the [twists](crate::twist).

use crate::recipe::{Recipe, Sizing};
use crate::space::{Outline, Space};

impl dyn Space + '_ {
    /// The `number`th twisted shape at full size. Each shape comes with each twist that suits the space, and then
    /// variations follow.
    pub fn twisted_recipe(&self, seed: u64, number: usize) -> Recipe {
        let Outline { twists, sizers, cases, .. } = self.outline();
        let mut changes = Vec::from_iter(twists.into_iter().map(|twist| (Some(twist), None)));
        // A window or a pattern costs most at half the length of what it is in.
        changes.extend(sizers.into_iter().skip(1).take(2).map(|(part, _)| (None, Some(Sizing::Half(part)))));
        let (twist, sizing) = changes.get(number % changes.len().max(1)).copied().unwrap_or_default();
        let plain = self.shape_recipe(seed, number / changes.len().max(1)).varied(number as u64, None);
        // Of many cases, each is too small to show anything.
        Recipe { twist, sizing: cases.map(Sizing::One).or(sizing).unwrap_or(plain.sizing), ..plain }
    }
}
