//! Go.

mod calling;
mod grammar;
mod testing;

use crate::{BuiltIn, Lore, Runner, Support, Twins};

pub(crate) const GO: BuiltIn = BuiltIn {
    grammar: Some(&grammar::GRAMMAR),
    calling: Some(&calling::Calls),
    unit_testing: Some(&testing::UNIT_TESTING),
    twins: Some(&Twins {
        edit_number: Some("judgeEdit"),
        count: "judgeCount()",
        declare: None,
        support: Support::File { path: "judge_edit.go", text: TWIN_NAMES },
        probe_prefix: None,
        relies_on_probes: false,
    }),
    lore: Lore {
        shortages: &["failed to create new OS thread"],
        stack_overflows: &["stack overflow"],
        missing_files: &["no such file"],
        standard_exceptions: &["index out of range, slice bounds out of range, integer divide by zero"],
        installed_parts: &["pkg", "src/runtime/..", "go.env", "VERSION"],
        runners: &[Runner { tool: "go", is_given_file: true }],
        folder_names: &["go"],
        ..Lore::NONE
    },
    ..BuiltIn::new("go", include_str!("language.toml"))
};

const TWIN_NAMES: &str = r#"package main
import ("os"; "strconv")
var judgeEdit, _ = strconv.Atoi(os.Getenv("JUDGE_EDIT"))
var judgeCounted int
func judgeCount() int { judgeCounted++; return judgeCounted }
"#;
