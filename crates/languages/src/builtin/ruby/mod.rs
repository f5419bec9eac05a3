//! Ruby.

use crate::{BuiltIn, Lore};

pub(crate) const RUBY: BuiltIn = BuiltIn {
    lore: Lore { library_folders: &["/lib/ruby/"], launchers: &["ruby"], folder_names: &["ruby"], ..Lore::NONE },
    ..BuiltIn::new("ruby", include_str!("language.toml"))
};
