//! The manual's table of what works in each language is made from the languages themselves.

use crate::{Ability, Language, Languages};

fn row(language: &Language) -> String {
    let extensions: Vec<String> = language.extensions().map(|extension| format!("`.{extension}`")).collect();
    let settings = &language.settings;
    let tools = settings.compiler.iter().chain(&settings.runtime).map(|names| format!("`{}`", names[0]));
    let marks = Ability::ALL.map(|ability| if language.has(ability) { "yes" } else { "" });
    let tools = Vec::from_iter(tools).join(", ");
    format!("| `{}` | {} | {tools} | {} |\n", language.name, extensions.join(" "), marks.join(" | "))
}

/// `SNAPSHOTS=overwrite` writes it anew.
#[test]
fn the_manual_says_what_works_in_each_language() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/languages.md");
    let page = std::fs::read_to_string(path).unwrap();
    let mut table = format!("| Name | Files | Needs | {} |\n", Ability::ALL.map(Ability::name).join(" | "));
    table += &format!("{}|\n", "|---".repeat(3 + Ability::ALL.len()));
    let languages = Languages::new([]).unwrap();
    table.extend(
        languages.all().filter(|language| language.extensions().next().is_some()).map(|language| row(language)),
    );

    let start = page.find("| Name | Files |").unwrap();
    let end = start + page[start..].find("\n\n").unwrap() + 1;
    if std::env::var("SNAPSHOTS").as_deref() == Ok("overwrite") {
        std::fs::write(path, [&page[..start], &table, &page[end..]].concat()).unwrap();
    } else {
        assert_eq!(page[start..end], table);
    }
}
