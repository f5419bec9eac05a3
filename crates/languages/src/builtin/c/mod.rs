//! C. What C++ shares with it is here too.

pub(crate) mod call;
pub(crate) mod calling;
pub(crate) mod grammar;
pub(crate) mod headers;

use judge_model::Files;
use judge_syntax::{Grammar, Syntax, Unreadable};

use crate::{Building, BuiltIn, LanguageSettings, Lore, Packages, Portable, Shim, Support, Twins, first_match};

pub(crate) const C: BuiltIn = BuiltIn {
    grammar: Some(&grammar::GRAMMAR),
    calling: Some(&calling::Calls),
    twins: Some(&TWINS),
    imports: Some(&headers::IMPORTS),
    building: Building {
        takes_makefiles: true,
        second_tries: Some(with_cpp_sources),
        advice: Some(advice),
        ..Building::NONE
    },
    packages: Packages {
        kattis_variants: &["cgmp"],
        testcase_ac_tags: &[("c99", &["-std=gnu99"]), ("c11", &["-std=gnu11"])],
        portable: Some(portable),
        ..Packages::NONE
    },
    lore: Lore {
        shortages: &["Resource temporarily unavailable", "Cannot allocate memory"],
        missing_files: &["No such file"],
        // UBSan, the library's own assertions, and ASan.
        sanitizer_reports: &[
            r"runtime error: ([^\n]{1,120})",
            r"(Assertion [^\n]{1,100} failed)",
            r"AddressSanitizer: ([\w-]+)",
        ],
        flags_against_sanitizers: &["-static"],
        flags_against_debuggers: &["-static", "-O"],
        flags_that_fail_on_warnings: &["-Werror", "-pedantic"],
        flags_that_silence_warnings: &["-w"],
        remarks: &[": note: "],
        shims: &[Shim {
            tools: &["gcc", "g++", "cc", "c++", "clang", "clang++"],
            arguments: &["-v"],
            pattern: r"(?m)^(?:COLLECT_GCC=|InstalledDir: )(/.+)$",
            is_never_a_script: false,
        }],
        builders: &["gcc", "cc", "clang"],
        include_variables: &["C_INCLUDE_PATH", "CPATH"],
        folder_names: &["c"],
        leftovers: &["CMakeFiles"],
        compiled_extensions: &["o"],
        includable: &["c"],
        reads_into: &[r#"\bscanf *\( *"[^"]*"(,[^;]*)"#],
        ..Lore::NONE
    },
    ..BuiltIn::new("c", include_str!("language.toml"))
};

pub(crate) const TWINS: Twins = Twins {
    edit_number: Some("judge_edit"),
    count: "++judge_count",
    declare: Some(declare),
    support: Support::ForkServer,
    probe_prefix: Some("judge_"),
    relies_on_probes: false,
};

fn declare(grammar: &'static Grammar, mut text: String) -> Result<String, Unreadable> {
    let declarations = "static int judge_count; extern int judge_edit; void judge_at(unsigned) __asm__(\"judge_at\"); ";
    // Edits inside macros may have moved it.
    let first = Syntax::of(grammar, text.as_bytes()).first_declaration()?;
    text.insert_str(first, declarations);
    Ok(text)
}

/// As the compiler is given them.
pub(crate) fn paths_ending(files: &Files, ending: &str) -> Vec<String> {
    files.keys().filter(|path| path.ends_with(ending)).map(|path| format!("./{path}")).collect()
}

/// A program in C may call functions that are written in C++.
fn with_cpp_sources(files: &Files) -> Vec<Vec<String>> {
    let sources = paths_ending(files, ".cpp");
    if sources.is_empty() { Vec::new() } else { vec![[sources, vec!["-lstdc++".into()]].concat()] }
}

fn advice(message: &str, _: &LanguageSettings) -> Option<String> {
    // As GCC and Clang say it.
    first_match(r"\d: fatal error: .*(?:No such file or directory|file not found)", message)?;
    Some("\nIf the header is in a folder of your own, give that folder with --include.".into())
}

fn portable(main: &str, _flags: &[String]) -> Portable {
    Portable { build: format!("gcc -O2 -I. -o program {main} -lm"), run: "\"$here/program\"".into() }
}
