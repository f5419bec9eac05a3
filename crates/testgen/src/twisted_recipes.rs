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

#[cfg(test)]
mod tests {
    use crate::Spec;

    /// Whether some early twisted input is this one, which no plain shape is. All must be legal.
    fn is_made(spec: &str, wanted: &str) -> bool {
        let spec = Spec::parse(spec, &[]).unwrap();
        let text = |recipe| spec.write(&spec.generate(&recipe).unwrap());
        let twisted: Vec<Vec<u8>> = (0..100).map(|number| text(spec.twisted_recipe(1, number))).collect();
        assert!(twisted.iter().all(|text| spec.read(text).is_ok()));
        let is_plain = (0..spec.shape_count()).any(|number| text(spec.shape_recipe(1, number)) == wanted.as_bytes());
        !is_plain && twisted.iter().any(|text| text == wanted.as_bytes())
    }

    #[test]
    fn twists_make_the_worst_cases_that_plain_shapes_miss() {
        assert!(is_made("ints(3, 1..999)\nint(1..999)", "999 999 999\n1\n"));
        assert!(is_made("repeat 4 {\na: int(1..4), b: int(1..4)\ndistinct a\ndistinct b\n}", "1 4\n2 3\n3 2\n4 1\n"));
        assert!(is_made("string(16, \"AB\")", "ABABABABBABABABA\n"));
        assert!(is_made("string(12, \"AB\")", "AAAAABABABAB\n"));
        assert!(is_made("permutation(7)", "2 3 4 5 6 7 1\n"));
        assert!(is_made("string(1..8, \"AB\")\nstring(1..8, \"AB\")", "AAAAAAAA\nAAAA\n"));
        assert!(is_made("tree(7)", "1 2\n1 3\n1 4\n1 5\n1 6\n1 7\n"));
    }
}
