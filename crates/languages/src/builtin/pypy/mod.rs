//! PyPy. Its table joins Python's family, and so it has all that Python offers.

use crate::{BuiltIn, Lore, Packages};

pub(crate) const PYPY: BuiltIn = BuiltIn {
    packages: Packages {
        include_folder: Some("python3"),
        polygon_type: Some("pypy3"),
        testcase_ac_tags: &[("pypy3", &[])],
        ..Packages::NONE
    },
    lore: Lore {
        library_folders: &["/lib/pypy"],
        installed_parts: &["lib-python", "lib_pypy"],
        launchers: &["pypy"],
        folder_names: &["pypy"],
        ..Lore::NONE
    },
    ..BuiltIn::new("pypy", include_str!("language.toml"))
};
