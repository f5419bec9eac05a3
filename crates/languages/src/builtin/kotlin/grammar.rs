//! Kotlin's syntax, and how its edits are spelt.

use judge_syntax::{Choosing, Editing, FlowChecks, Grammar, Kind, Layout, Node, Numbers, Rank, Spelling, Swap};

use crate::builtin::c::grammar as c;
use crate::builtin::jvm;

pub(super) const GRAMMAR: Grammar = Grammar {
    // Its scanner never ends if the text does within an annotation.
    needs_last_line_end: true,
    editing: Some(&EDITING),
    ..Grammar::new("kotlin", || tree_sitter_kotlin_ng::LANGUAGE.into(), NODE_NAMES)
};

const NODE_NAMES: &[(Kind, &str)] = &[
    (Kind::Character, "character_literal"),
    (Kind::Interpolation, "interpolation"),
    (Kind::Number, "number_literal float_literal"),
    (Kind::QualifiedName, "qualified_identifier user_type"),
    (Kind::Function, "function_declaration"),
    (Kind::Definition, "function_declaration"),
    (Kind::Class, "class_declaration object_declaration"),
    (Kind::ClassBody, "class_body"),
    (Kind::TypedDeclaration, "property_declaration"),
    (Kind::Initializing, "property_declaration"),
    (Kind::DeclaresNames, "variable_declaration"),
    (Kind::Loop, "do_while_statement"),
    (Kind::Tested, "if_expression"),
    (Kind::Assignment, "assignment"),
    (Kind::PlainAssignment, "assignment"),
    (Kind::HoldsOperators, "range_expression"),
    (Kind::InfixCall, "infix_expression"),
    (Kind::Subscript, "index_expression"),
    (Kind::Member, "navigation_expression"),
    (Kind::Listing, "value_arguments"),
    (Kind::Collection, "value_arguments"),
];

const EDITING: Editing = Editing {
    spelling: Spelling {
        conditional: None,
        statement_end: "",
        stop: "return",
        library_call: jvm::library_call,
        ..c::SPELLING
    },
    numbers: Numbers {
        are_unbounded: false,
        whole_division: "/",
        casts: &["#.toLong()"],
        wide_suffix: Some("L"),
        needs_wide_suffix: false,
        wider: &[("Int", "Long"), ("nextInt", "nextLong"), ("toInt", "toLong")],
        wider_format: None,
        mix: false,
    },
    layout: Layout::Braces,
    flow_checks: FlowChecks::Returns,
    blocks_are_scopes: true,
    has_macros: false,
    probes_comparisons: false,
    constant_words: &[],
    streams: &[],
    alike_operators: "",
    alike_names: jvm::ALIKE_NAMES,
    swaps: &[
        Swap { word: "until", within: &[], rank: Rank::Token, others: &[".."] },
        Swap { word: "..", within: &[], rank: Rank::Token, others: &[" until "] },
    ],
    sequences: None,
    is_simple_statement,
    is_inert: None,
    is_needed: None,
    choosing: Some(Choosing {
        between_values: ["(if @ {", "} else {", "})"],
        around_condition: ["(", ")"],
        // Braces on their own would be a lambda.
        around_statement: ["", ""],
        copies_compound_statements: true,
        cast_of_initial_value: |_, _| Some(String::new()),
    }),
};

/// The grammar has no node for a statement. `break` and `continue` are plain names to it.
fn is_simple_statement(node: Node<'_>) -> bool {
    let is_simple = node.is_any(&[Kind::Assignment, Kind::Call, Kind::Prefix, Kind::PlainName]);
    (is_simple || node.name() == "return_expression") && node.is_in(Kind::Block)
}

#[cfg(test)]
mod tests {
    use judge_syntax::{Parsed, Syntax, Unreadable};

    use super::GRAMMAR;

    #[test]
    fn a_source_may_end_anywhere() {
        let whole =
            "class A\n@B constructor() {\nval x: Int = 1\n@C(1, \"é\") get\n}\n@D fun main() = \"\"\"a\"\"\" // b";
        for end in 0..=whole.len() {
            let parsed = Parsed::parse(&GRAMMAR, &whole.as_bytes()[..end]).unwrap();
            assert!(parsed.all_nodes().all(|node| node.span().end <= end), "{end}");
        }
        assert_eq!(Parsed::parse(&GRAMMAR, b"\n@D fun main() {}").unwrap().functions()[0].name, "main");
    }

    #[test]
    fn a_text_on_which_the_parser_goes_round_is_given_up() {
        // The fuzzer made this of pieces of the sample submissions.
        let endless = include_bytes!("endless.kt");
        assert!(Parsed::parse(&GRAMMAR, endless).is_none());
        assert_eq!(Syntax::of(&GRAMMAR, endless).words(), Err(Unreadable::Tangled));
    }
}
