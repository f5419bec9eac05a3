//! Java's syntax, and how its edits are spelt.

use judge_syntax::{Choosing, Editing, FlowChecks, Grammar, Kind, Layout, Node, Numbers, Spelling};

use crate::builtin::c::grammar as c;
use crate::builtin::jvm;

pub(super) const GRAMMAR: Grammar =
    Grammar { editing: Some(&EDITING), ..Grammar::new("java", || tree_sitter_java::LANGUAGE.into(), NODE_NAMES) };

const NODE_NAMES: &[(Kind, &str)] = &[
    (Kind::Character, "character_literal"),
    (Kind::Number, "decimal_integer_literal decimal_floating_point_literal"),
    (Kind::Null, "null_literal"),
    (Kind::QualifiedName, "scoped_identifier"),
    (Kind::Function, "method_declaration constructor_declaration lambda_expression"),
    (Kind::Definition, "method_declaration"),
    (Kind::Naming, "variable_declarator"),
    (Kind::Class, "class_declaration"),
    (Kind::ClassBody, "class_body"),
    (Kind::LocalDeclaration, "local_variable_declaration"),
    (Kind::TypedDeclaration, "local_variable_declaration"),
    (Kind::Initializing, "variable_declarator"),
    (Kind::VariableDeclarator, "variable_declarator"),
    (Kind::NamesVariable, "variable_declarator formal_parameter enhanced_for_statement"),
    (Kind::Dimensions, "dimensions_expr"),
    (Kind::Block, "constructor_body program switch_block_statement_group"),
    (Kind::Loop, "enhanced_for_statement"),
    (Kind::Cast, "cast_expression"),
    (Kind::Call, "method_invocation"),
    (Kind::Subscript, "array_access"),
    (Kind::Member, "field_access"),
    (Kind::Collection, "array_initializer"),
];

const EDITING: Editing = Editing {
    spelling: Spelling { stop: "return;", equals: Some("equals"), library_call: jvm::library_call, ..c::SPELLING },
    numbers: Numbers {
        are_unbounded: false,
        whole_division: "/",
        casts: &["(long) #", "(double) #", "(int) #"],
        wide_suffix: Some("L"),
        needs_wide_suffix: true,
        wider: &[
            ("int", "long"),
            ("float", "double"),
            ("Integer", "Long"),
            ("nextInt", "nextLong"),
            ("parseInt", "parseLong"),
        ],
        wider_format: None,
        mix: true,
    },
    layout: Layout::Braces,
    flow_checks: FlowChecks::Returns,
    blocks_are_scopes: true,
    has_macros: false,
    probes_comparisons: true,
    constant_words: &[],
    streams: &[],
    alike_operators: "",
    alike_names: jvm::ALIKE_NAMES,
    swaps: &[],
    sequences: None,
    is_simple_statement: c::is_simple_statement,
    is_inert: Some(is_condition_that_assigns),
    is_needed: Some(may_give_first_value),
    choosing: Some(Choosing { cast_of_initial_value, ..c::CHOOSING }),
};

/// The compiler follows where variables get their values, and would object far from the edit.
fn is_condition_that_assigns(node: Node<'_>) -> bool {
    if !node.is(Kind::Operation) || !node.is_condition() {
        return false;
    }
    let mut left = vec![node];
    while let Some(inner) = left.pop() {
        if inner.is(Kind::Assignment) {
            return true;
        }
        left.extend(inner.parts());
    }
    false
}

/// Whether an assignment is to a variable that is declared without a value.
fn may_give_first_value(assignment: Node<'_>, source: &str) -> bool {
    let (Some(target), Some(sign)) = (assignment.named_child(0), assignment.child(1)) else { return false };
    let name = target.code();
    let is_declared_after = |word: &&str| [";", ","].iter().any(|end| source.contains(&format!("{word} {name}{end}")));
    sign.name() == "=" && ["int", "long", "double", "String", "boolean", ","].iter().any(is_declared_after)
}

/// A choice of two constants is no constant, so without its cast it would not fit a `byte` or a `char`.
fn cast_of_initial_value(value: Node<'_>, declaration: Node<'_>) -> Option<String> {
    let is_array = value.parent().is_some_and(|declarator| declarator.field("dimensions").is_some());
    Some(match declaration.field_code("type") {
        Some(declared) if declared != "var" && !is_array => format!("({declared})"),
        _ => String::new(),
    })
}
