//! Which [twists](crate::twist) suit a spec, and the order in which a search meets them.

use crate::model::Spec;
use crate::recipe::{Recipe, Sizing};
use crate::twist::Twist;

impl Spec {
    /// The `number`th twisted shape at full size. Each shape comes with each twist that suits the spec, and then
    /// variations follow.
    pub fn twisted_recipe(&self, seed: u64, number: usize) -> Recipe {
        let data = || self.fields().filter(|(_, field)| !field.is_size);
        let has_shape = |name: &str| data().any(|(_, field)| field.kind.shapes().contains(&name));
        let mut changes: Vec<(Option<Twist>, Option<Sizing>)> = Vec::new();
        let mut add_twists = |twists: &[Twist]| changes.extend(twists.iter().map(|twist| (Some(*twist), None)));
        let parts: Vec<Twist> = data().take(3).map(|(part, _)| Twist::Opposed(part)).collect();
        if parts.len() > 1 {
            add_twists(&parts);
        }
        if has_shape("star") || has_shape("hub") {
            add_twists(&[Twist::Unshuffled]);
        }
        if data().any(|(_, field)| field.sizes.len() == 1) {
            add_twists(&[Twist::Mirrored, Twist::Prefixed, Twist::Rotated]);
        }
        // A window or a pattern costs most at half the length of what it is in.
        changes.extend(self.sizers().into_iter().skip(1).take(2).map(|part| (None, Some(Sizing::Half(part)))));
        let (twist, sizing) = changes.get(number % changes.len().max(1)).copied().unwrap_or_default();
        let plain = self.shape_recipe(seed, number / changes.len().max(1)).varied(number as u64, None);
        // Of many cases, each is too small to show anything.
        let one_case = self.sizers().first().copied().filter(|part| self.counts_cases(*part)).map(Sizing::One);
        Recipe { twist, sizing: one_case.or(sizing).unwrap_or(plain.sizing), ..plain }
    }
}
