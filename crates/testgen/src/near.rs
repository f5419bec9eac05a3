//! Texts that are one small step from legal inputs, for trying a validator on.

use std::collections::BTreeSet;

use crate::model::Spec;

/// How many words of an input are changed, from its start and from its end. Each costs three runs of a validator.
const WORDS: usize = 5;

/// A text, and what a validator must say of it.
pub struct Specimen {
    pub text: String,
    /// A legal one is tidy too.
    pub is_legal: bool,
}

fn neighbours(text: &str) -> Vec<String> {
    let words = Vec::from_iter(text.split_ascii_whitespace());
    let mut all = vec![
        format!("{text}1\n"),
        text.trim_end().rsplit_once('\n').map_or(String::new(), |(start, _)| format!("{start}\n")),
    ];
    for (at, word) in words.iter().enumerate().filter(|(at, _)| *at < WORDS || at + WORDS >= words.len()) {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let shorter = &word[..word.floor_char_boundary(word.len() - 1)];
        let others = match word.parse::<i128>() {
            Ok(number) => [number.saturating_sub(1), number.saturating_add(1)].map(|near| near.to_string()),
            Err(_) => [format!("{shorter}~"), format!("{word}{}", &word[shorter.len()..])],
        };
        // The word before makes a repeat or a loop.
        let new = others.into_iter().chain([words[at.saturating_sub(1)].to_owned()]);
        all.extend(new.map(|new| format!("{}{new}{}", &text[..start], &text[start + word.len()..])));
    }
    all
}

impl Spec {
    /// Small inputs at the ends of the ranges, and each with a number one off, a word changed, or a line more or less.
    pub fn inputs_and_near_misses(&self, seed: u64) -> Vec<Specimen> {
        let edges = self.space().edge_recipes(seed).into_iter().map(|(_, recipe)| recipe);
        let recipes = edges
            .chain((0..6).map(|number| self.space().shape_recipe(seed, number)))
            .map(|recipe| recipe.scaled_to(self.least_size() + 8));
        let inputs = BTreeSet::from_iter(
            recipes.filter_map(|recipe| String::from_utf8(self.write(&self.generate(&recipe).ok()?)).ok()),
        );
        let all = BTreeSet::from_iter(inputs.iter().flat_map(|text| neighbours(text)).chain(inputs.iter().cloned()));
        let with_legality = |text: String| match self.read(text.as_bytes()) {
            Err(_) => Some(Specimen { text, is_legal: false }),
            Ok(reading) if reading.untidy.is_empty() => Some(Specimen { text, is_legal: true }),
            // What is only untidy is legal to some and not to others.
            Ok(_) => None,
        };
        all.into_iter().filter_map(with_legality).collect()
    }

    /// A spec's text with the least value or length of a name raised. `None` if it has no such name.
    pub fn raised(&self, text: &str, name: &str, least: i64) -> Option<String> {
        let low = |field: &crate::model::Field| {
            let lengths = field.sizes.first().and_then(|size| size.free.as_ref());
            let [low, _] = lengths.map_or(&field.range, |(_, range)| range);
            low.span.clone()
        };
        let named = self.fields().filter(|(_, field)| field.name.as_deref() == Some(name)).map(|(_, field)| low(field));
        let spans = Vec::from_iter(named.filter(|span| text[span.end..].trim_start().starts_with("..")));
        let raise = |text: String, span: &crate::Span| {
            format!("{}max({}, {least}){}", &text[..span.start], &text[span.clone()], &text[span.end..])
        };
        (!spans.is_empty()).then(|| spans.iter().rev().fold(text.to_owned(), raise))
    }
}
