//! An ELF file, judged as it is.

use crate::BuiltIn;

pub(crate) const EXECUTABLE: BuiltIn = BuiltIn::new("executable", include_str!("language.toml"));
