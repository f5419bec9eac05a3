//! Kotlin. What it shares with Java is in `jvm`.

mod calling;
mod grammar;

use super::jvm;
use crate::{BuiltIn, Lore, Shim};

pub(crate) const KOTLIN: BuiltIn = BuiltIn {
    grammar: Some(&grammar::GRAMMAR),
    calling: Some(&calling::Calls),
    twins: Some(&jvm::TWINS),
    lore: Lore {
        entry_point: Some("fun main()"),
        shims: &[Shim {
            tools: &["kotlinc"],
            arguments: &["-J-XshowSettings:properties", "-version"],
            pattern: r"(?m)^\s*kotlin\.home = (.+)$",
            is_never_a_script: false,
        }],
        installed_parts: &["build.txt"],
        launchers: &["kotlin"],
        builders: &["kotlinc"],
        folder_names: &["kotlin"],
        ..Lore::NONE
    },
    ..BuiltIn::new("kotlin", include_str!("language.toml"))
};
