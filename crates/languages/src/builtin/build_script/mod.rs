//! A package's folder with a `build` script, after which there is a `run`.

use crate::BuiltIn;

pub(crate) const BUILD_SCRIPT: BuiltIn = BuiltIn::new("build-script", include_str!("language.toml"));
