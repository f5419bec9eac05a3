//! A problem in the folder `p`, in any format, perhaps with a `judge.toml` above it.
#![no_main]

use std::sync::LazyLock;

use judge_problem::Catalog;

static CATALOG: LazyLock<Catalog> = LazyLock::new(judge_fuzz::catalog);

libfuzzer_sys::fuzz_target!(|input: &str| {
    // Settings name files, and must not name this machine's.
    if !["\"/", "'/", "../", "..\"", "~", "\\u", "\\x"].iter().any(|outside| input.contains(outside)) {
        drop(CATALOG.find(
            &judge_files::path_text(&judge_fuzz::folder(input).path().join("p")),
            judge_problem::Answers::Required,
        ));
    }
});
