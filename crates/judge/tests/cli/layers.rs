//! The rules of the architecture that a compiler does not check.

use std::path::{Path, PathBuf};

use crate::test_dir::repository;

fn paths(folder: &str) -> Vec<PathBuf> {
    walkdir::WalkDir::new(repository(folder)).into_iter().map(|entry| entry.unwrap().into_path()).collect()
}

/// A source without its tests.
fn product_code(path: &Path) -> String {
    let is_test = path.iter().any(|part| part == "tests" || part == "tests.rs");
    let text = if is_test { String::new() } else { std::fs::read_to_string(path).unwrap() };
    text.split("#[cfg(test)]\nmod tests {").next().unwrap().into()
}

fn own_dependencies(name: &str) -> Vec<String> {
    let manifest = std::fs::read_to_string(repository(&format!("crates/{name}/Cargo.toml"))).unwrap();
    manifest.lines().filter_map(|line| Some(line.strip_prefix("judge-")?.split('.').next()?.into())).collect()
}

#[test]
fn views_depend_on_the_model_alone_and_the_model_on_nothing() {
    assert_eq!([own_dependencies("report"), own_dependencies("model")], [vec!["model"], vec![]]);
}

#[test]
fn only_the_sandbox_knows_that_this_is_linux() {
    let is_linux = |path: &PathBuf| {
        let is_source =
            path.extension().is_some_and(|extension| extension == "rs") && path.iter().any(|part| part == "src");
        let signs = ["os::unix", "os::fd", "rustix", "libc::", "signal_hook", "\"/proc/", "\"/sys/"];
        is_source && signs.iter().any(|sign| std::fs::read_to_string(path).unwrap().contains(sign))
    };
    let (inside, outside): (Vec<PathBuf>, Vec<PathBuf>) =
        paths("crates").into_iter().filter(is_linux).partition(|path| path.starts_with(repository("crates/sandbox")));
    assert!(!inside.is_empty() && outside.is_empty(), "{outside:?}");
}

#[test]
fn no_other_crate_parses_a_source_in_its_own_process() {
    let holds_tree = |path: &PathBuf| {
        let is_source = path.extension().is_some_and(|ending| ending == "rs") && path.iter().any(|part| part == "src");
        is_source && product_code(path).contains("Parsed::parse")
    };
    let (inside, outside): (Vec<PathBuf>, Vec<PathBuf>) =
        paths("crates").into_iter().filter(holds_tree).partition(|path| path.starts_with(repository("crates/syntax")));
    assert!(!inside.is_empty() && outside.is_empty(), "{outside:?}");
}

#[test]
fn only_its_own_home_names_a_language() {
    let mut words = vec!["JVM".to_owned(), "Jvm".to_owned()];
    for language in
        judge_languages::Languages::new([]).unwrap().all().filter(|language| language.extensions().next().is_some())
    {
        let mut quoted = Vec::from_iter(language.extensions().map(|extension| format!(".{extension}")));
        quoted.extend([language.name.clone()].into_iter().chain(language.settings.compiler.iter().flatten().cloned()));
        words.extend(quoted.iter().map(|word| format!("\"{word}\"")));
        // "C" and "Go" are English too.
        words.extend(Some(language.title().to_owned()).filter(|title| title.len() > 2));
    }
    let names = regex::Regex::new(&Vec::from_iter(words.iter().map(|word| regex::escape(word))).join("|")).unwrap();
    let mut found = Vec::new();
    for path in paths("crates").iter().filter(|path| path.extension() == Some("rs".as_ref())) {
        if path.iter().any(|part| part == "src") && !path.starts_with(repository("crates/languages/src/builtin")) {
            let code = product_code(path);
            let lines = code.lines().filter(|line| !line.trim_start().starts_with("//") && names.is_match(line));
            found.extend(lines.map(|line| format!("{}: {line}", path.display())));
        }
    }
    assert!(names.is_match("== \"python\"") && found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_checkout_needs_no_links() {
    let links: Vec<PathBuf> =
        ["crates", "testcases"].into_iter().flat_map(paths).filter(|path| path.is_symlink()).collect();
    assert_eq!(links, [""; 0].map(PathBuf::from));
}
