//! The rules of the architecture that a compiler does not check.

use std::path::PathBuf;

use crate::test_dir::repository;

fn paths(folder: &str) -> Vec<PathBuf> {
    walkdir::WalkDir::new(repository(folder)).into_iter().map(|entry| entry.unwrap().into_path()).collect()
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
        is_source && std::fs::read_to_string(path).unwrap().contains("Parsed::parse")
    };
    let (inside, outside): (Vec<PathBuf>, Vec<PathBuf>) =
        paths("crates").into_iter().filter(holds_tree).partition(|path| path.starts_with(repository("crates/syntax")));
    assert!(!inside.is_empty() && outside.is_empty(), "{outside:?}");
}

#[test]
fn a_checkout_needs_no_links() {
    let links: Vec<PathBuf> =
        ["crates", "testcases"].into_iter().flat_map(paths).filter(|path| path.is_symlink()).collect();
    assert_eq!(links, [""; 0].map(PathBuf::from));
}
