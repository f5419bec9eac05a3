//! What `judge_syntax` does with the built-in grammars. It has none of its own to be tested with.

mod edits;
mod fingerprints;
mod manual;
mod reading;

use judge_syntax::Grammar;

judge_sandbox::serve_before_tests!(judge_syntax::PARSER_ARGUMENT, crate::serve_parser);

fn grammar(language: &str) -> &'static Grammar {
    crate::grammars().find(|grammar| grammar.name == language).unwrap()
}

#[test]
fn every_node_that_a_grammar_names_is_one_that_its_parser_has() {
    for grammar in crate::grammars() {
        assert_eq!(grammar.unknown_node_names(), [""; 0], "{}", grammar.name);
    }
}
