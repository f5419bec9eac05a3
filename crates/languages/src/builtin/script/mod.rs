//! A file that starts with `#!`.

use crate::{BuiltIn, Lore};

pub(crate) const SCRIPT: BuiltIn = BuiltIn {
    lore: Lore { launchers: &["bash", "sh"], ..Lore::NONE },
    ..BuiltIn::new("script", include_str!("language.toml"))
};
