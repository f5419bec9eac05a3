//! C++. It builds on C's folder.

mod calling;
mod grammar;
mod precompiling;
mod testing;
mod testlib;

use judge_model::Files;

pub use self::testlib::TESTLIB_HEADER;
use super::c;
use crate::{Building, BuiltIn, Lore, Meaning, Packages, Portable};

pub(crate) const CPP: BuiltIn = BuiltIn {
    grammar: Some(&grammar::GRAMMAR),
    calling: Some(&calling::Calls),
    unit_testing: Some(&testing::UNIT_TESTING),
    twins: Some(&c::TWINS),
    imports: Some(&c::headers::IMPORTS),
    adopts: Some(|table| table.includes == Some(true)),
    // To compilers a capital `.C` is C++, but people also get it by accident.
    claims: Some(|name, text| name.ends_with(".C") && text.contains("std") && !text.contains("stdio.h")),
    building: Building {
        takes_makefiles: true,
        prepare: Some(precompiling::add_header),
        second_tries: Some(with_c_sources),
        ..Building::NONE
    },
    packages: Packages {
        include_folder: Some("cppgmp"),
        kattis_variants: &["cppgmp"],
        polygon_flag: Some(polygon_standard),
        reference_extensions: &["cpp", "cc"],
        testcase_ac_tags: &[
            ("cpp14", &["-std=gnu++14"]),
            ("cpp17", &["-std=gnu++17"]),
            ("cpp20", &[]),
            ("cpp23", &["-std=gnu++2b"]),
        ],
        testlib: Some(&testlib::TESTLIB),
        portable: Some(portable),
        ..Packages::NONE
    },
    lore: Lore {
        meanings: &[
            Meaning::new("out_of_range", "what():  sto", "a number too large for its type"),
            Meaning::new("out_of_range", "map::at", "a key that is not in the map"),
            Meaning::new("out_of_range", "which is", "an index outside a container"),
            Meaning::new("invalid_argument", "what():  sto", "text that is not a number"),
        ],
        standard_exceptions: &[
            "std::bad_array_new_length, std::invalid_argument, std::length_error, std::logic_error, std::out_of_range",
        ],
        remarks: &["   required from "],
        builders: &["g++", "clang++"],
        include_variables: &["CPLUS_INCLUDE_PATH"],
        folder_names: &["cpp"],
        includable: &["cc", "cpp"],
        reads_into: &[r"\bcin *(>>[^;]*)"],
        ..Lore::NONE
    },
    ..BuiltIn::new("cpp", include_str!("language.toml"))
};

/// What Polygon calls a checker. Any other file called `check` is likelier to be a script of the setter's.
pub const TESTLIB_CHECKER: &str = "check.cpp";

/// Sources in C may be meant to be compiled as C, or as C++, which is what `g++` does with them.
fn with_c_sources(files: &Files) -> Vec<Vec<String>> {
    let sources = c::paths_ending(files, ".c");
    if sources.is_empty() {
        return Vec::new();
    }
    let as_language = |name: &str| vec!["-x".to_owned(), name.to_owned()];
    vec![[as_language("c"), sources.clone(), as_language("none")].concat(), sources]
}

/// The flag for the standard in a source's type, such as `cpp.g++17` or `cpp.gcc14-64-msys2-g++23`.
fn polygon_standard(kind: &str) -> Option<String> {
    let (_, rest) = kind.strip_prefix("cpp.")?.rsplit_once("++")?;
    // Every compiler that has C++23 knows it by its working name.
    let year = ["11", "14", "17", "20", "23"].into_iter().find(|year| rest.starts_with(year))?.replace("23", "2b");
    Some(format!("-std=gnu++{year}"))
}

fn portable(main: &str, flags: &[String]) -> Portable {
    let standard = flags.first().map_or("-std=gnu++20", String::as_str);
    Portable { build: format!("g++ {standard} -O2 -I. -o program {main}"), run: "\"$here/program\"".into() }
}
