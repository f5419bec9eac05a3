//! C++'s syntax, and where its edits are spelt otherwise than C's.

use judge_syntax::{Editing, Grammar, Kind, Spelling};

use crate::builtin::c::grammar as c;

pub(super) const GRAMMAR: Grammar = Grammar {
    imports: Some(c::includes),
    editing: Some(&EDITING),
    ..Grammar::new("cpp", || tree_sitter_cpp::LANGUAGE.into(), NODE_NAMES)
};

const NODE_NAMES: &[(Kind, &str)] = &[
    (Kind::String, "system_lib_string"),
    (Kind::Character, "char_literal"),
    (Kind::Number, "number_literal"),
    (Kind::QualifiedName, "qualified_identifier"),
    (Kind::Function, "function_definition lambda_expression"),
    (Kind::Definition, "function_definition"),
    (Kind::Class, "class_specifier struct_specifier"),
    (Kind::LocalDeclaration, "declaration"),
    (Kind::GlobalDeclaration, "declaration"),
    (Kind::TypedDeclaration, "declaration"),
    (Kind::Initializing, "init_declarator"),
    (Kind::VariableDeclarator, "init_declarator"),
    (Kind::NamesVariable, "parameter_declaration"),
    (Kind::FunctionDeclarator, "function_declarator"),
    (Kind::ReferenceDeclarator, "reference_declarator"),
    (Kind::ArrayDeclarator, "array_declarator pointer_declarator"),
    (Kind::Inclusion, "preproc_include using_declaration"),
    (Kind::Unit, "translation_unit"),
    (Kind::Block, "compound_statement case_statement"),
    (Kind::Braces, "compound_statement"),
    (Kind::Loop, "for_range_loop"),
    (Kind::Case, "case_statement"),
    (Kind::Cast, "cast_expression"),
    (Kind::Subscript, "subscript_expression"),
    (Kind::Member, "field_expression"),
    (Kind::Parentheses, "condition_clause"),
    (Kind::Comma, "comma_expression"),
    (Kind::ConditionalValue, "conditional_expression"),
    (Kind::Listing, "initializer_list"),
    (Kind::Collection, "initializer_list"),
    (Kind::Directive, "preproc*"),
    (Kind::Macro, "preproc_def preproc_function_def"),
    (Kind::MacroBody, "preproc_arg"),
];

const EDITING: Editing = Editing {
    spelling: Spelling { library_call, ..c::SPELLING },
    constant_words: &["constexpr", "consteval"],
    streams: &["cin", "cout", "cerr"],
    alike_names: "lower_bound upper_bound, push_back push_front, pop_back pop_front, INT_MAX INT_MIN LLONG_MAX LLONG_MIN, \
        min_element max_element, isupper islower, isdigit isalpha",
    ..c::EDITING
};

/// `std::min` and `std::max` want both arguments of one type.
fn library_call(name: &str, first: &str, second: Option<&str>) -> String {
    if second.is_some() { c::library_call(name, first, second) } else { format!("{name}({first})") }
}
