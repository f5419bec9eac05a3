//! Each page with a `console` block is a test: its files are written and its commands run, in order, and must print what
//! it shows. Those are the pages of the manual, and the README in any language's folder.
//!
//! A block whose first line has `file=NAME` is a file. A comment `<!-- needs: TOOL … -->` names what the page needs.

use std::path::Path;

use libtest_mimic::Trial;

use crate::test_dir::{TestDir, has, repository};

/// An ellipsis stands for any text, and the width of a table's columns depends on the times in it.
fn assert_shows(command: &str, printed: &str, shown: &str) {
    let squeezed = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let text = squeezed(printed);
    let mut from = 0;
    for piece in shown.split('…').map(squeezed) {
        let at = text[from..].find(&piece);
        from += at.unwrap_or_else(|| panic!("{command} did not print {piece:?}:\n{printed}")) + piece.len();
    }
}

fn follow(page: &str) {
    let needs = page.split_once("<!-- needs:").and_then(|(_, rest)| rest.split_once("-->"));
    if !needs.iter().flat_map(|(tools, _)| tools.split_whitespace()).all(has) {
        return;
    }
    let dir = TestDir::new();
    let mut commands = 0;
    for (info, body) in page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        if let Some((_, name)) = info.split_once(" file=") {
            dir.write(name, body);
        }
        if info != "console" {
            continue;
        }
        for (command, shown) in
            format!("\n{body}").split("\n$ ").skip(1).map(|step| step.split_once('\n').unwrap_or((step, "")))
        {
            let printed = match command.split_once(' ').unwrap() {
                ("cat", file) => dir.read(file),
                ("judge", arguments) => {
                    let said = dir.run(arguments);
                    // A command that shows nothing must at least not be refused.
                    assert!(!shown.trim().is_empty() || said.code != 2, "{command}: {}", said.err);
                    said.err + &said.out
                }
                _ => panic!("only `judge` and `cat` are run: {command}"),
            };
            assert_shows(command, &printed, shown);
            commands += 1;
        }
    }
    assert!(commands > 0);
}

pub(crate) fn pages() -> Vec<Trial> {
    let root = repository("");
    let files =
        ["docs", "crates/languages/src"].into_iter().flat_map(|folder| walkdir::WalkDir::new(root.join(folder)));
    let test_of = |path: &Path| {
        let page = std::fs::read_to_string(path).unwrap();
        let name = format!("guides::{}", path.strip_prefix(&root).unwrap().display());
        page.contains("```console").then(|| crate::harness::case(name, move || follow(&page)))
    };
    let pages = files.map(|entry| entry.unwrap().into_path()).filter(|path| path.extension() == Some("md".as_ref()));
    pages.filter_map(|path| test_of(&path)).collect()
}
