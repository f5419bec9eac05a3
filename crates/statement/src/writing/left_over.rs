//! The sentences about the input that a finished spec may not do justice to.

use super::Writer;
use crate::prose::Section;

/// Sentences that say nothing that a spec could.
const HARMLESS: &str = r"(?i)^(?:(?:all|each|every)\b[^<]{0,40}|[\w{}, ]+) (?:are|is) (?:all |an? )?integers?$|input is given|following format|整数(である)?$|与えられる$|정수(이다)?$|^(?:each|the|this|then|descriptions?)\b[a-z ,]*(?:test ?cases?|follows?|lines)$|^[^<]*(?:공백|빈 ?칸)[^,]*(?:구분|주어)[^,]*$|표준 입력|케이스로 (?:이루어|구성)";
/// Words that narrow the inputs down in ways that a range does not.
const QUALIFIES: &str = r"(?i)guarante|\b(?:distinct|different|unique|always|never|no|none|exactly|sorted|(?:ing|ogical|wise) order|even|odd|prime|permutation|connected|a tree|valid|at least one|pairwise|only one|(?:first|last) (?:character|letter|digit)s?)\b|처음과 마지막|보장|항상|서로|중복|없|않는?[ 다]|오름차순|내림차순|홀수|짝수|배수|유일|하나 이상|경우만";

impl Writer<'_> {
    pub(super) fn not_understood(&self) -> Vec<String> {
        let sentences = self.facts.sentences;
        let is_open = |number: &usize| match sentences[*number].section {
            Section::Story => self.is_unkept_promise(*number),
            Section::Input | Section::Constraints => {
                self.has_unused_bound(*number) || self.has_unexplained_words(*number) || self.is_passed_over(*number)
            }
        };
        (0..sentences.len()).filter(is_open).map(|number| sentences[number].text.clone()).collect()
    }

    fn is_unkept_promise(&self, number: usize) -> bool {
        let text = &self.facts.sentences[number].text;
        // Some pages repeat the input section, and the copy counts as story.
        let is_copy = self.facts.sentences[..number].iter().any(|earlier| earlier.text == *text);
        regex!(r"(?i)is guaranteed|are (?:all |pairwise )?distinct|보장|모두 다[른르]").is_match(text)
            && !self.all.explained.contains(&number)
            && !is_copy
    }

    fn has_unused_bound(&self, number: usize) -> bool {
        let has_relation = self.relations.iter().enumerate().any(|(at, relation)| {
            relation.sentence == number && !self.all.relations.contains(&at) && self.is_about_items(relation)
        });
        let has_unnamed =
            self.facts.unnamed.iter().enumerate().any(|(at, bound)| {
                bound.sentence == number && !self.all.unnamed.contains(&at) && !self.is_named(bound)
            });
        has_relation || has_unnamed || self.facts.unread.contains(&number)
    }

    fn has_unexplained_words(&self, number: usize) -> bool {
        let only_bounds = regex!(r"(?i)no (?:more|less|greater)|(?:넘지|초과하지|크지|작지) 않");
        let text = only_bounds.replace_all(&self.facts.sentences[number].text, "");
        regex!(QUALIFIES).is_match(&text) && !self.all.explained.contains(&number)
    }

    /// Whether nothing at all was made of it.
    fn is_passed_over(&self, number: usize) -> bool {
        let sentence = &self.facts.sentences[number];
        let has_bounds = self.facts.unnamed.iter().any(|bound| bound.sentence == number);
        !self.all.sentences.contains(&number)
            && !sentence.starts_clause
            && !has_bounds
            && !regex!(HARMLESS).is_match(&sentence.text)
    }
}
