//! Go's syntax, and how its edits are spelt.

use judge_syntax::{Choosing, Editing, FlowChecks, Grammar, Kind, Layout, Node, Numbers, Spelling};

pub(super) const GRAMMAR: Grammar =
    Grammar { editing: Some(&EDITING), ..Grammar::new("go", || tree_sitter_go::LANGUAGE.into(), NODE_NAMES) };

const NODE_NAMES: &[(Kind, &str)] = &[
    (Kind::Character, "rune_literal"),
    (Kind::Number, "int_literal float_literal"),
    (Kind::Function, "function_declaration method_declaration func_literal"),
    (Kind::Definition, "function_declaration method_declaration"),
    (Kind::TypedDeclaration, "var_spec"),
    (Kind::NamesVariable, "var_spec parameter_declaration"),
    (Kind::Block, "statement_list"),
    (Kind::Assignment, "assignment_statement"),
    (Kind::Targets, "expression_list"),
    (Kind::Step, "inc_statement dec_statement"),
    (Kind::Subscript, "index_expression"),
    (Kind::Member, "selector_expression"),
    (Kind::Listing, "expression_list"),
    (Kind::Collection, "literal_value"),
];

const EDITING: Editing = Editing {
    spelling: Spelling {
        not: "!",
        and: "&&",
        or: "||",
        repeats: "for",
        guard: "if @ { # }",
        conditional: None,
        statement_end: "",
        stop: "return",
        may_drop_else: false,
        equals: None,
        library_call: Spelling::plain_call,
    },
    numbers: Numbers {
        are_unbounded: false,
        whole_division: "/",
        casts: &[],
        wide_suffix: None,
        needs_wide_suffix: false,
        wider: &[("int32", "int64")],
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
    alike_names: "",
    swaps: &[],
    sequences: None,
    is_simple_statement,
    is_inert: None,
    is_needed: None,
    // Go has no conditional expression, so only conditions are chosen among, and no other values.
    choosing: Some(Choosing {
        between_values: ["(@&&", "||!@&&", ")"],
        around_condition: ["(", ")"],
        around_statement: ["{", "}"],
        copies_compound_statements: true,
        cast_of_initial_value: |_, _| None,
    }),
};

/// The same nodes also stand in the head of a `for` or an `if`.
fn is_simple_statement(node: Node<'_>) -> bool {
    node.is(Kind::Jump)
        || node.is_any(&[Kind::Assignment, Kind::Step, Kind::ExpressionStatement]) && node.is_in(Kind::Block)
}
