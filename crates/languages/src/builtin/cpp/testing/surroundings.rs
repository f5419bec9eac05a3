//! What tests expect around them when they run: the folder that they start in, and programs that they start.

use super::UNIT_TESTING;
use crate::patterns::all_matches;
use crate::testing::Work;

/// The tests' lines, without those for the preprocessor and those that are commented out.
fn code(work: &Work) -> String {
    let text: String = work.test_files(&UNIT_TESTING).iter().map(|path| work.starter_text(path)).collect();
    let is_code = |line: &&str| !line.trim_start().starts_with('#') && !line.trim_start().starts_with("//");
    Vec::from_iter(text.lines().filter(is_code)).join("\n")
}

/// The folder from which most of the paths in the tests lead to the project's files. Nothing in a project says where its
/// teacher starts the tests: at its top, beside them, or in a folder for builds.
pub(super) fn working_folder(work: &Work) -> String {
    let code = code(work);
    let paths = all_matches(r#"["\s]([\w.-]*[./][\w./-]+)"#, &code);
    let found_from = |folder: &&str| {
        let is_found = |path: &&&str| {
            let mut parts: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
            for part in path.split('/').filter(|part| !["", "."].contains(part)) {
                if part != ".." {
                    parts.push(part);
                } else if parts.pop().is_none() {
                    return false;
                }
            }
            let whole = parts.join("/");
            whole != *folder
                && work.starter.keys().any(|file| std::path::Path::new(file).starts_with(&whole) && !whole.is_empty())
        };
        paths.iter().filter(is_found).count()
    };
    let beside = work.test_files(&UNIT_TESTING).into_iter().filter_map(|path| Some(path.rsplit_once('/')?.0));
    // Of equals, the last is taken.
    beside.chain(["build", ""]).max_by_key(found_from).unwrap_or_default().into()
}

/// The paths, from that folder, of the programs that the tests start and the project does not hold.
pub(super) fn started_programs(work: &Work) -> Vec<String> {
    let code = code(work);
    if crate::first_match(r"\b(?:popen|system|exec[lv]p?)\s*\(", &code).is_none() {
        return Vec::new();
    }
    let mut paths: Vec<String> = all_matches(r#"["|;&]\s*\./((?:[\w-]+/)*[\w-]+(?:\.out|\.exe)?)[\s"]"#, &code)
        .into_iter()
        .map(String::from)
        .collect();
    // A test may compile one itself.
    paths.retain(|path| {
        !work.starter.keys().any(|file| std::path::Path::new(file).starts_with(path))
            && !code.contains(&format!("-o {path}"))
    });
    paths.sort();
    paths.dedup();
    paths
}
