//! Lua 5.3 and later.

mod calling;

use judge_syntax::{Grammar, Import, Kind, Parsed};

use crate::{BuiltIn, Imports, Lore, Wanted};

pub(crate) const LUA: BuiltIn = BuiltIn {
    grammar: Some(&Grammar {
        imports: Some(required),
        ..Grammar::new("lua", || tree_sitter_lua::LANGUAGE.into(), NODE_NAMES)
    }),
    calling: Some(&calling::Calls),
    imports: Some(&Imports {
        keyword: Some("require"),
        files: module_file,
        requested_file: Some(|name, _| Some(format!("{name}.lua"))),
    }),
    lore: Lore {
        stack_overflows: &["stack overflow"],
        standard_exceptions: &[
            "attempt to call, attempt to compare, attempt to concatenate, attempt to index",
            "attempt to perform arithmetic, bad argument",
        ],
        launchers: &["lua"],
        folder_names: &["lua"],
        includable: &["lua"],
        ..Lore::NONE
    },
    ..BuiltIn::new("lua", include_str!("language.toml"))
};

const NODE_NAMES: &[(Kind, &str)] = &[
    (Kind::String, "string"),
    (Kind::Function, "function_declaration function_definition"),
    (Kind::Definition, "function_declaration"),
];

/// The modules of `require "a.b"` and `require("a.b")`.
fn required(parsed: &Parsed<'_>) -> Vec<Import> {
    let mut tokens = parsed.tokens();
    tokens.retain(|token| token.text != "(");
    let calls = tokens.array_windows().filter(|[word, name]| word.text == "require" && name.is_string);
    calls.map(|[_, name]| Import::Module(name.text.trim_matches(['"', '\'']).replace('.', "/"))).collect()
}

fn module_file(import: Import) -> Vec<Wanted> {
    let Import::Module(path) = import else { return Vec::new() };
    vec![Wanted::beside(format!("{path}.lua"))]
}
