//! C#, on Mono.

use crate::{BuiltIn, Lore, Runner};

pub(crate) const CSHARP: BuiltIn = BuiltIn {
    lore: Lore {
        launchers: &["mono"],
        runners: &[Runner { tool: "dotnet", is_given_file: false }],
        builders: &["mcs"],
        compiled_extensions: &["exe", "dll"],
        ..Lore::NONE
    },
    ..BuiltIn::new("csharp", include_str!("language.toml"))
};
