//! Rust. `judge_driver.rs` is no module of this crate: it is added to submissions.

mod calling;
mod cargo;
mod crates;
mod grammar;
mod testing;

use judge_syntax::Import;

use crate::{Building, BuiltIn, Imports, Lore, Runner, Support, Twins, Wanted};

pub(crate) const RUST: BuiltIn = BuiltIn {
    grammar: Some(&grammar::GRAMMAR),
    calling: Some(&calling::Calls),
    unit_testing: Some(&testing::UNIT_TESTING),
    twins: Some(&Twins {
        edit_number: Some("crate::judge_edit()"),
        count: "crate::judge_count()",
        declare: Some(|_, text| Ok(text + TWIN_NAMES)),
        support: Support::ForkServer,
        probe_prefix: None,
        relies_on_probes: false,
    }),
    imports: Some(&Imports {
        keyword: Some("mod"),
        files: module_files,
        requested_file: Some(|name, _| Some(format!("{name}.rs"))),
    }),
    building: Building {
        manifest: Some(cargo::MANIFEST),
        build_package: Some(cargo::build_package),
        prepare: Some(crates::prepare),
        advice: Some(crates::advice),
        ..Building::NONE
    },
    lore: Lore {
        stack_overflows: &["stack overflow"],
        standard_exceptions: &["index out of bounds, attempt to divide by zero"],
        sanitizer_reports: &[r"(attempt to [\w ]+ with overflow)"],
        flags_against_debuggers: &["-O", "-Cstrip"],
        flags_that_fail_on_warnings: &["-Dwarnings"],
        unused_functions: &["is never used"],
        // The table names every crate `main`.
        symbol_prefix: "main::",
        runners: &[Runner { tool: "cargo", is_given_file: false }],
        builders: &["rustc"],
        build_programs: &["build.rs"],
        folder_names: &["rust"],
        leftovers: &["target"],
        includable: &["rs"],
        ..Lore::NONE
    },
    ..BuiltIn::new("rust", include_str!("language.toml"))
};

const TWIN_NAMES: &str = r#"
fn judge_edit() -> i32 { extern "C" { #[link_name = "judge_edit"] static E: i32; } unsafe { E } }
fn judge_count() -> i32 { static mut N: i32 = 0; unsafe { N += 1; N } }
"#;

fn module_files(import: Import) -> Vec<Wanted> {
    let Import::Module(path) = import else { return Vec::new() };
    [format!("{path}.rs"), format!("{path}/mod.rs")].map(Wanted::beside).into()
}
