//! C's syntax, and how its edits are spelt.

use judge_syntax::{Choosing, Editing, FlowChecks, Grammar, Import, Kind, Layout, Node, Numbers, Parsed, Spelling};

pub(super) const GRAMMAR: Grammar = Grammar {
    imports: Some(includes),
    editing: Some(&EDITING),
    ..Grammar::new("c", || tree_sitter_c::LANGUAGE.into(), NODE_NAMES)
};

const NODE_NAMES: &[(Kind, &str)] = &[
    (Kind::String, "system_lib_string"),
    (Kind::Character, "char_literal"),
    (Kind::Number, "number_literal"),
    (Kind::Function, "function_definition"),
    (Kind::Definition, "function_definition"),
    (Kind::Class, "struct_specifier"),
    (Kind::LocalDeclaration, "declaration"),
    (Kind::GlobalDeclaration, "declaration"),
    (Kind::TypedDeclaration, "declaration"),
    (Kind::Initializing, "init_declarator"),
    (Kind::VariableDeclarator, "init_declarator"),
    (Kind::NamesVariable, "parameter_declaration"),
    (Kind::FunctionDeclarator, "function_declarator"),
    (Kind::ArrayDeclarator, "array_declarator pointer_declarator"),
    (Kind::Inclusion, "preproc_include"),
    (Kind::Unit, "translation_unit"),
    (Kind::Block, "compound_statement case_statement"),
    (Kind::Braces, "compound_statement"),
    (Kind::Case, "case_statement"),
    (Kind::Cast, "cast_expression"),
    (Kind::Subscript, "subscript_expression"),
    (Kind::Member, "field_expression"),
    (Kind::Comma, "comma_expression"),
    (Kind::ConditionalValue, "conditional_expression"),
    (Kind::Listing, "initializer_list"),
    (Kind::Collection, "initializer_list"),
    (Kind::Directive, "preproc*"),
    (Kind::Macro, "preproc_def preproc_function_def"),
    (Kind::MacroBody, "preproc_arg"),
];

pub(crate) const SPELLING: Spelling = Spelling {
    not: "!",
    and: "&&",
    or: "||",
    repeats: "while",
    guard: "if (@) #",
    conditional: Some(|test, then, otherwise| format!("{test} ? {then} : {otherwise}")),
    statement_end: ";",
    stop: "return 0;",
    may_drop_else: true,
    equals: None,
    library_call,
};

pub(crate) const CHOOSING: Choosing = Choosing {
    between_values: ["(@?", ":", ")"],
    around_condition: ["!!(", ")"],
    around_statement: ["{", "}"],
    copies_compound_statements: true,
    cast_of_initial_value,
};

pub(crate) const EDITING: Editing = Editing {
    spelling: SPELLING,
    numbers: Numbers {
        are_unbounded: false,
        whole_division: "/",
        casts: &["(long long) #", "(double) #"],
        wide_suffix: Some("LL"),
        needs_wide_suffix: false,
        wider: &[("int", "long long"), ("float", "double")],
        wider_format: Some(("%d", "%lld")),
        mix: true,
    },
    layout: Layout::Braces,
    flow_checks: FlowChecks::Returns,
    blocks_are_scopes: true,
    has_macros: true,
    probes_comparisons: false,
    constant_words: &[],
    streams: &[],
    alike_operators: "",
    alike_names: "INT_MAX INT_MIN LLONG_MAX LLONG_MIN, isupper islower, isdigit isalpha",
    swaps: &[],
    sequences: None,
    is_simple_statement,
    is_inert: None,
    is_needed: None,
    choosing: Some(CHOOSING),
};

pub(crate) fn is_simple_statement(node: Node<'_>) -> bool {
    node.is_any(&[Kind::Jump, Kind::ExpressionStatement])
}

/// The library has none of these for all types of number.
pub(crate) fn library_call(name: &str, first: &str, second: Option<&str>) -> String {
    match second {
        Some(second) => format!("({first} {} {second} ? {first} : {second})", if name == "min" { '<' } else { '>' }),
        None => format!("({first} < 0 ? -({first}) : {first})"),
    }
}

fn cast_of_initial_value(value: Node<'_>, declaration: Node<'_>) -> Option<String> {
    let is_constant = ["const", "static"].iter().any(|word| declaration.bytes().starts_with(word.as_bytes()));
    (!is_constant && value.ancestors().any(|outer| outer.is(Kind::Function))).then(String::new)
}

pub(crate) fn includes(parsed: &Parsed<'_>) -> Vec<Import> {
    let mut headers = Vec::new();
    for [word, name] in parsed.tokens().array_windows() {
        if !word.is_string && word.text.starts_with('#') && word.text.ends_with("include") && name.is_string {
            let quoted = name.text.starts_with('"');
            headers.push(Import::Header { name: name.text.trim_matches(['"', '<', '>']).into(), quoted });
        }
    }
    headers
}
