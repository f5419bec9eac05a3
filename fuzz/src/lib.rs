//! What the fuzz targets share. One input holds several texts, each after a line that starts with `=== `.

use judge_problem::{Bundle, Catalog};
use tempfile::TempDir;

// A target that reads a source starts itself again as the parser.
judge_sandbox::serve_before_tests!(judge_syntax::PARSER_ARGUMENT, judge_languages::serve_parser);

/// The rest of each such line, and the text below it.
pub fn parts(input: &str) -> impl Iterator<Item = (&str, &str)> {
    input.split("=== ").skip(1).filter_map(|part| part.split_once('\n'))
}

/// A folder with a file for each part. A name that leads outside it, or that cannot be made, is passed over.
pub fn folder(input: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in parts(input) {
        if let Some(name) = judge_files::inner_path(name) {
            judge_files::write_whole(&folder.path().join(name), text.as_bytes()).ok();
        }
    }
    folder
}

/// One without built-in problems.
pub fn catalog() -> Catalog {
    Catalog::open(Bundle { config: "", files: |_| judge_model::Files::new() }).unwrap()
}
