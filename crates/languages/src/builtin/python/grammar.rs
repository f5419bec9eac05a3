//! Python's syntax, and how its edits are spelt.

use judge_syntax::{
    Editing, FlowChecks, Grammar, Import, Kind, Layout, Node, Numbers, Parsed, Rank, Sequences, Spelling, Swap,
};

pub(super) const GRAMMAR: Grammar = Grammar {
    imports: Some(imports),
    editing: Some(&EDITING),
    ..Grammar::new("python", || tree_sitter_python::LANGUAGE.into(), NODE_NAMES)
};

const NODE_NAMES: &[(Kind, &str)] = &[
    (Kind::String, "string"),
    (Kind::Interpolation, "interpolation"),
    (Kind::Number, "integer float"),
    (Kind::QualifiedName, "dotted_name"),
    (Kind::Function, "function_definition lambda"),
    (Kind::Definition, "function_definition"),
    (Kind::Class, "class_definition"),
    (Kind::NamesVariable, "default_parameter"),
    (Kind::DeclaresNames, "global_statement nonlocal_statement"),
    (Kind::Block, "module"),
    (Kind::ForEach, "for_in_clause"),
    (Kind::ElseIf, "elif_clause"),
    (Kind::Assignment, "assignment augmented_assignment"),
    (Kind::PlainAssignment, "assignment"),
    (Kind::Targets, "pattern_list tuple_pattern expression_list"),
    (Kind::Operation, "binary_operator boolean_operator comparison_operator"),
    (Kind::Prefix, "unary_operator not_operator"),
    (Kind::Call, "call"),
    (Kind::Subscript, "subscript"),
    (Kind::ConditionalValue, "conditional_expression"),
    (Kind::Filter, "if_clause"),
    (Kind::Comprehension, "list_comprehension set_comprehension dictionary_comprehension generator_expression"),
    (Kind::List, "list"),
    (Kind::Listing, "tuple expression_list pattern_list list"),
    (Kind::Collection, "list tuple set dictionary"),
];

const EDITING: Editing = Editing {
    spelling: Spelling {
        not: "not ",
        and: "and",
        or: "or",
        repeats: "while",
        guard: "if @: #",
        conditional: Some(|test, then, otherwise| format!("{then} if {test} else {otherwise}")),
        statement_end: "",
        stop: "exit()",
        may_drop_else: false,
        equals: None,
        library_call: Spelling::plain_call,
    },
    numbers: Numbers {
        are_unbounded: true,
        whole_division: "//",
        casts: &["int(@)"],
        wide_suffix: None,
        needs_wide_suffix: false,
        wider: &[],
        wider_format: None,
        mix: true,
    },
    layout: Layout::Indentation("pass"),
    flow_checks: FlowChecks::None,
    blocks_are_scopes: false,
    has_macros: false,
    probes_comparisons: false,
    constant_words: &[],
    streams: &[],
    alike_operators: "+ - * / % // **, /= //= %=",
    alike_names: "True False, pop popleft, append appendleft, bisect_left bisect_right, startswith endswith, \
        remove discard, permutations combinations, strip rstrip lstrip, isupper islower, isdigit isalpha",
    swaps: &[
        Swap { word: "in", within: &[Kind::Operation], rank: Rank::Token, others: &["not in"] },
        Swap { word: "int", within: &[], rank: Rank::Swap, others: &["float", "round"] },
        Swap { word: "float", within: &[], rank: Rank::Swap, others: &["int"] },
        Swap { word: "list", within: &[], rank: Rank::Swap, others: &["sorted"] },
        Swap { word: "if", within: &[Kind::If], rank: Rank::Swap, others: &["elif", "while"] },
        Swap { word: "elif", within: &[Kind::ElseIf], rank: Rank::Swap, others: &["if", "while"] },
    ],
    sequences: Some(Sequences {
        forms: &["@[1:]", "@[:-1]", "@[::-1]", "sorted(@)", "sorted(set(@))", "@[:]", "len(@)"],
        slices: &["@[#:]", "@[:#]"],
        length: "len(@)",
        empty: "[]",
        single: "[@]",
    }),
    is_simple_statement: |node| node.is_any(&[Kind::Jump, Kind::ExpressionStatement]),
    is_inert: None,
    is_needed: None,
    choosing: None,
};

/// `from a import b` gives both `a` and `a/b`, since `b` may be a module.
fn imports(parsed: &Parsed<'_>) -> Vec<Import> {
    let path = |node: Node<'_>| node.field("name").unwrap_or(node).code().trim_matches('.').replace('.', "/");
    let mut modules = Vec::new();
    for statement in
        parsed.all_nodes().filter(|node| ["import_statement", "import_from_statement"].contains(&node.name()))
    {
        let package = statement.field("module_name").map(path).filter(|package| !package.is_empty());
        let prefix = package.as_ref().map_or(String::new(), |package| format!("{package}/"));
        modules.extend(package);
        modules.extend(statement.fields("name").into_iter().map(|name| format!("{prefix}{}", path(name))));
    }
    modules.into_iter().map(Import::Module).collect()
}
