//! Modules that stand for the students' own while the tests are listed.

use std::collections::{BTreeMap, BTreeSet};

use super::UNIT_TESTING;
use crate::first_match;
use crate::patterns::all_matches;
use crate::testing::Work;

/// A value that can be called, built and read without end. It is no promise, and is as good as a short text.
const ANYTHING: &str = "const anything = new Proxy(function () {}, { apply: () => anything, construct: () => anything, \
    get: (target, key) => key === Symbol.toPrimitive ? () => '' : key === 'prototype' ? target.prototype : \
    key === 'then' || typeof key === 'symbol' ? undefined : anything });\n";

/// The path of the file that a specifier leads to from another, whether it is there or not.
fn resolved(work: &Work, from: &str, specifier: &str) -> Option<String> {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in specifier.split('/').filter(|part| !["", "."].contains(part)) {
        if part == ".." {
            parts.pop()?;
        } else {
            parts.push(part);
        }
    }
    let path = parts.join("/");
    let bare = path.strip_suffix(".js").unwrap_or(&path);
    let spellings = UNIT_TESTING.extensions.iter().chain(&["json"]).flat_map(|extension| {
        [format!("{bare}.{extension}"), format!("{bare}/index.{extension}").trim_start_matches('/').to_owned()]
    });
    let found = [path.clone()].into_iter().chain(spellings).find(|spelling| work.files.contains_key(spelling));
    Some(
        found.unwrap_or_else(
            || if first_match(r"\.\w+$", &path).is_some() { path.clone() } else { format!("{path}.js") },
        ),
    )
}

/// For each module that the tests import and that is not the teacher's, a source that offers all that they take from it.
pub(super) fn imports(work: &Work) -> BTreeMap<String, String> {
    // `None` for one that is only ever required.
    let mut names: BTreeMap<String, Option<BTreeSet<String>>> = BTreeMap::new();
    let statement = r#"(?m)(?:^|;)\s*import\b[^'";]*['"]\.[^'"]*['"]|^[^/\n]*\brequire\(\s*['"]\.[^'"]*['"]"#;
    for file in work.test_files(&UNIT_TESTING) {
        for statement in all_matches(statement, &work.text(file)) {
            let path =
                first_match(r#"['"](\.[^'"]*)['"]$"#, statement).and_then(|specifier| resolved(work, file, specifier));
            let Some(path) = path.filter(|path| UNIT_TESTING.is_source(path) && !work.is_teachers(path)) else {
                continue;
            };
            let taken = names.entry(path).or_default();
            if statement.trim_start_matches(';').trim_start().starts_with("import") {
                let listed = first_match(r"\{([^}]*)\}", statement).unwrap_or_default().split(',');
                let listed = listed
                    .filter_map(|name| name.split_whitespace().next())
                    .filter(|name| !["default", "//"].contains(name));
                taken.get_or_insert_default().extend(listed.map(String::from));
            }
        }
    }
    let source = |names: Option<BTreeSet<String>>| match names {
        None => format!("{ANYTHING}module.exports = anything;\n"),
        Some(names) => {
            let exports: String = names.iter().map(|name| format!("export const {name} = anything;\n")).collect();
            format!("{ANYTHING}export default anything;\n{exports}")
        }
    };
    names.into_iter().map(|(path, names)| (path, source(names))).collect()
}
