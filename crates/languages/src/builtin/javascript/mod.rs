//! JavaScript, on Node.

mod calling;
mod grammar;
mod testing;

use judge_syntax::Unreadable;

use crate::{BuiltIn, Imports, Lore, Naming, StagedName, Staging, Support, Twins, first_match};

pub(crate) const JAVASCRIPT: BuiltIn = BuiltIn {
    grammar: Some(&grammar::GRAMMAR),
    calling: Some(&calling::Calls),
    unit_testing: Some(&testing::UNIT_TESTING),
    twins: Some(&Twins {
        edit_number: Some("(globalThis.judgeEdit??=+process.env.JUDGE_EDIT)"),
        count: "(globalThis.judgeCount=(globalThis.judgeCount??0)+1)",
        declare: None,
        support: Support::None,
        probe_prefix: None,
        relies_on_probes: false,
    }),
    imports: Some(&Imports { keyword: None, files: |_| Vec::new(), requested_file: Some(requested_file) }),
    naming: Some(Naming { extension: "js", name: staged_name }),
    lore: Lore {
        stack_overflows: &["Maximum call stack size exceeded"],
        missing_files: &["ENOENT"],
        standard_exceptions: &["RangeError, ReferenceError, SyntaxError, TypeError"],
        launchers: &["node"],
        folder_names: &["javascript", "nodejs"],
        leftovers: &["node_modules"],
        ..Lore::NONE
    },
    ..BuiltIn::new("javascript", include_str!("language.toml"))
};

fn requested_file(name: &str, _main: &str) -> Option<String> {
    Some(format!("{}.js", name.strip_prefix("./")?.trim_end_matches(".js")))
}

/// Node takes a file for a module only by its extension.
fn staged_name(file: &Staging<'_>) -> Result<Option<StagedName>, Unreadable> {
    let is_module =
        file.name.ends_with(".mjs") || first_match(r"(?m)^\s*import\s.*\bfrom\b|^export\s", file.text).is_some();
    Ok(is_module.then_some(StagedName::Extension("mjs")))
}
