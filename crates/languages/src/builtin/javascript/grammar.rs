//! JavaScript's syntax, and how its edits are spelt.

use judge_syntax::{Choosing, Editing, FlowChecks, Grammar, Import, Kind, Layout, Numbers, Parsed, Spelling};

use crate::builtin::c::grammar as c;

pub(super) const GRAMMAR: Grammar = Grammar {
    imports: Some(imports),
    editing: Some(&EDITING),
    ..Grammar::new("javascript", || tree_sitter_javascript::LANGUAGE.into(), NODE_NAMES)
};

const NODE_NAMES: &[(Kind, &str)] = &[
    (Kind::String, "string"),
    (Kind::Number, "number"),
    (Kind::Function, "function_declaration method_definition arrow_function function_expression"),
    (Kind::Definition, "function_declaration generator_function_declaration method_definition"),
    (Kind::Naming, "variable_declarator"),
    (Kind::Class, "class_declaration"),
    (Kind::ClassBody, "class_body"),
    (Kind::LocalDeclaration, "lexical_declaration"),
    (Kind::Initializing, "variable_declarator"),
    (Kind::VariableDeclarator, "variable_declarator"),
    (Kind::NamesVariable, "variable_declarator"),
    (Kind::DeclaresNames, "variable_declaration"),
    (Kind::Inclusion, "using_declaration"),
    (Kind::Block, "statement_block program"),
    (Kind::Braces, "statement_block"),
    (Kind::Loop, "for_in_statement"),
    (Kind::Assignment, "augmented_assignment_expression"),
    (Kind::Subscript, "subscript_expression"),
    (Kind::Member, "member_expression"),
    (Kind::Listing, "arguments"),
    (Kind::Collection, "array"),
];

const EDITING: Editing = Editing {
    spelling: Spelling {
        stop: "return;",
        library_call: |name, first, second| format!("Math.{}", Spelling::plain_call(name, first, second)),
        ..c::SPELLING
    },
    numbers: Numbers {
        are_unbounded: false,
        whole_division: "/",
        casts: &[],
        wide_suffix: None,
        needs_wide_suffix: false,
        wider: &[],
        wider_format: None,
        mix: true,
    },
    layout: Layout::Braces,
    flow_checks: FlowChecks::Declarations,
    blocks_are_scopes: true,
    has_macros: false,
    probes_comparisons: false,
    constant_words: &[],
    streams: &[],
    alike_operators: "< <= > >= === !==, == ===, != !==",
    alike_names: "MAX_VALUE MIN_VALUE, startsWith endsWith, indexOf lastIndexOf, shift pop, push unshift",
    swaps: &[],
    sequences: None,
    is_simple_statement: c::is_simple_statement,
    is_inert: None,
    is_needed: None,
    choosing: Some(Choosing {
        around_condition: ["(", ")"],
        cast_of_initial_value: |_, _| Some(String::new()),
        ..c::CHOOSING
    }),
};

fn imports(parsed: &Parsed<'_>) -> Vec<Import> {
    let tokens = parsed.tokens();
    let mut modules = Vec::new();
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| !token.is_string) {
        if let ("require", [_, name, ..]) | ("from" | "import", [name, ..]) = (token.text, &tokens[at + 1..])
            && name.is_string
            && name.line == token.line
        {
            modules.push(Import::Module(name.text.trim_matches(['"', '\'']).into()));
        }
    }
    modules
}
