//! Rust's syntax, and how its edits are spelt.

use judge_syntax::{Choosing, Editing, FlowChecks, Grammar, Import, Kind, Layout, Numbers, Parsed, Spelling};

pub(super) const GRAMMAR: Grammar = Grammar {
    imports: Some(modules),
    editing: Some(&EDITING),
    ..Grammar::new("rust", || tree_sitter_rust::LANGUAGE.into(), NODE_NAMES)
};

const NODE_NAMES: &[(Kind, &str)] = &[
    (Kind::Character, "char_literal"),
    (Kind::Number, "integer_literal float_literal"),
    (Kind::QualifiedName, "scoped_identifier"),
    (Kind::Function, "function_item"),
    (Kind::Definition, "function_item"),
    (Kind::Class, "impl_item"),
    (Kind::SelfParameter, "self_parameter"),
    (Kind::LocalDeclaration, "let_declaration"),
    (Kind::TypedDeclaration, "let_declaration"),
    (Kind::Binding, "let_*"),
    (Kind::Initializing, "let_declaration"),
    (Kind::NamesVariable, "const_item"),
    (Kind::Inclusion, "use_declaration"),
    (Kind::Loop, "for_expression while_expression loop_expression"),
    (Kind::Tested, "if_expression while_expression"),
    (Kind::Assignment, "compound_assignment_expr"),
    (Kind::Targets, "tuple_pattern"),
    (Kind::HoldsOperators, "token_tree range_expression"),
    (Kind::Cast, "type_cast_expression"),
    (Kind::Subscript, "index_expression"),
    (Kind::Member, "field_expression"),
    (Kind::Listing, "arguments"),
    (Kind::Collection, "array_expression token_tree"),
];

const EDITING: Editing = Editing {
    spelling: Spelling {
        not: "!",
        and: "&&",
        or: "||",
        repeats: "while",
        guard: "if @ { # }",
        conditional: None,
        statement_end: ";",
        stop: "return;",
        may_drop_else: false,
        equals: None,
        library_call: |name, first, second| format!("({first}).{name}({})", second.unwrap_or_default()),
    },
    numbers: Numbers {
        are_unbounded: false,
        whole_division: "/",
        casts: &[],
        wide_suffix: None,
        needs_wide_suffix: false,
        wider: &[("i32", "i64"), ("u32", "u64")],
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
    alike_names: "lower_bound upper_bound, push_back push_front, pop_back pop_front, permutations combinations",
    swaps: &[],
    sequences: None,
    // One without its semicolon is an `if`, a loop or a block.
    is_simple_statement: |node| node.is(Kind::ExpressionStatement) && node.bytes().ends_with(b";"),
    is_inert: None,
    is_needed: None,
    choosing: Some(Choosing {
        between_values: ["(if @ {", "} else {", "})"],
        around_condition: ["(", ")"],
        around_statement: ["{", "}"],
        copies_compound_statements: false,
        cast_of_initial_value: |_, _| Some(String::new()),
    }),
};

/// Those that are in files of their own.
fn modules(parsed: &Parsed<'_>) -> Vec<Import> {
    let words = parsed.words();
    let declarations = words.array_windows().filter(|[keyword, _, end]| *keyword == "mod" && *end == ";");
    declarations.map(|[_, name, _]| Import::Module((*name).into())).collect()
}
