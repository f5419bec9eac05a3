//! A signature as each language would write it.

use judge_problem::{Signature, Type};
use judge_syntax::Grammar;

/// The names of `int`, `long`, `float`, `bool`, `char`, `str`, `ListNode` and `TreeNode`.
fn scalars(grammar: Grammar) -> [&'static str; 8] {
    match grammar {
        Grammar::C => ["int", "long long", "double", "bool", "char", "char*", "struct ListNode*", "struct TreeNode*"],
        Grammar::Cpp => ["int", "long long", "double", "bool", "char", "string", "ListNode*", "TreeNode*"],
        Grammar::Go => ["int", "int64", "float64", "bool", "byte", "string", "*ListNode", "*TreeNode"],
        Grammar::Kotlin => ["Int", "Long", "Double", "Boolean", "Char", "String", "ListNode?", "TreeNode?"],
        Grammar::Rust => {
            ["i32", "i64", "f64", "bool", "char", "String", "Option<Box<ListNode>>", "Option<Rc<RefCell<TreeNode>>>"]
        }
        _ => ["int", "long", "double", "boolean", "char", "String", "ListNode", "TreeNode"],
    }
}

pub(super) fn spelled(grammar: Grammar, kind: &Type) -> String {
    // Java's generics take classes only.
    let inner = |kind: &Type| match (grammar, kind) {
        (Grammar::Java, Type::Int) => "Integer".into(),
        (Grammar::Java, Type::Char) => "Character".into(),
        (Grammar::Java, Type::Long | Type::Float | Type::Bool) => spelled(Grammar::Kotlin, kind),
        _ => spelled(grammar, kind),
    };
    let all = |kinds: &[Type]| Vec::from_iter(kinds.iter().map(inner)).join(", ");
    match (kind, grammar) {
        (Type::List(item), Grammar::C) => format!("{}*", inner(item)),
        (Type::List(item), Grammar::Cpp) => format!("vector<{}>", inner(item)),
        (Type::List(item), Grammar::Go) => format!("[]{}", inner(item)),
        (Type::List(item), Grammar::Kotlin) => format!("MutableList<{}>", inner(item)),
        (Type::List(item), Grammar::Rust) => format!("Vec<{}>", inner(item)),
        (Type::List(item), _) => format!("{}[]", spelled(grammar, item)),
        (Type::Tuple(kinds), Grammar::Cpp) => format!("tuple<{}>", all(kinds)),
        (Type::Tuple(kinds), Grammar::Rust) => format!("({})", all(kinds)),
        (Type::Tuple(kinds), Grammar::Go) => {
            format!(
                "struct{{ {} }}",
                Vec::from_iter(('A'..).zip(kinds).map(|(name, own)| format!("{name} {}", inner(own)))).join("; ")
            )
        }
        (Type::Tuple(kinds), Grammar::Kotlin) if kinds.len() == 2 => format!("Pair<{}>", all(kinds)),
        (Type::Tuple(kinds), Grammar::Kotlin) if kinds.len() == 3 => format!("Triple<{}>", all(kinds)),
        (Type::Tuple(_), Grammar::Kotlin) => "List<Any>".into(),
        (Type::Tuple(_), _) => "Object[]".into(),
        (Type::Map(key, value), Grammar::Go) => format!("map[{}]{}", inner(key), inner(value)),
        (Type::Map(key, value), Grammar::Cpp) => format!("map<{}, {}>", inner(key), inner(value)),
        (Type::Map(key, value), _) => format!("HashMap<{}, {}>", inner(key), inner(value)),
        (Type::Optional(own), Grammar::Cpp) => format!("optional<{}>", inner(own)),
        (Type::Optional(own), Grammar::Go) => format!("*{}", inner(own)),
        (Type::Optional(own), Grammar::Kotlin) => format!("{}?", inner(own)),
        (Type::Optional(own), Grammar::Rust) => format!("Option<{}>", inner(own)),
        (Type::Optional(own), _) => inner(own),
        _ => {
            let order =
                [Type::Int, Type::Long, Type::Float, Type::Bool, Type::Char, Type::Text, Type::Linked, Type::Tree];
            order.iter().zip(scalars(grammar)).find(|(own, _)| *own == kind).map_or("", |(_, name)| name).into()
        }
    }
}

/// The line that starts the function.
pub(super) fn declaration(grammar: Grammar, signature: &Signature) -> String {
    let parameter = |(at, (name, kind)): (usize, &(String, Type))| {
        let own = spelled(grammar, kind);
        let is_changed = signature.changes == Some(at);
        match (grammar, super::c::depth(kind)) {
            (Grammar::Python | Grammar::JavaScript, _) => name.clone(),
            (Grammar::C, 1) => format!("{own} {name}, int {name}Size"),
            (Grammar::C, 2) => format!("{own} {name}, int {name}Size, int* {name}ColSize"),
            (Grammar::Cpp, _) if is_changed && !own.ends_with('*') => format!("{own}& {name}"),
            (Grammar::C | Grammar::Cpp | Grammar::Java, _) => format!("{own} {name}"),
            (Grammar::Go, _) => format!("{name} {own}"),
            (Grammar::Rust, _) if is_changed => format!("{name}: &mut {own}"),
            (Grammar::Rust | Grammar::Kotlin, _) => format!("{name}: {own}"),
        }
    };
    let mut parameters: Vec<String> = signature.parameters.iter().enumerate().map(parameter).collect();
    let result = signature.changes.is_none().then(|| spelled(grammar, &signature.result));
    if grammar == Grammar::C && result.is_some() {
        parameters.extend(
            ["int* returnSize", "int** returnColumnSizes"]
                .map(String::from)
                .into_iter()
                .take(super::c::depth(&signature.result)),
        );
    }
    let call = format!("{}({})", signature.spellings()[usize::from(grammar == Grammar::Rust)], parameters.join(", "));
    let after = |mark: &str| result.as_ref().map_or(String::new(), |result| format!("{mark}{result}"));
    match grammar {
        Grammar::Python => format!("def {call}:"),
        Grammar::JavaScript => format!("function {call} {{"),
        Grammar::Go => format!("func {call}{} {{", after(" ")),
        Grammar::Kotlin => format!("fun {call}{} {{", after(": ")),
        Grammar::Rust => format!("fn {call}{} {{", after(" -> ")),
        Grammar::C | Grammar::Cpp | Grammar::Java => format!("{} {call} {{", result.as_deref().unwrap_or("void")),
    }
}
