//! The names by which source files find each other.

use serde::{Deserialize, Serialize};

use crate::{Parsed, Token};

/// Another file that a source asks for.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Import {
    /// `#include "name"` or, if not `quoted`, `#include <name>`.
    Header { name: String, quoted: bool },
    /// A module of Python, Rust or JavaScript, with `/` between the parts of its name.
    Module(String),
}

/// The words of Java and Kotlin after which a name is declared.
const DECLARING: [&str; 7] = ["class", "interface", "enum", "record", "object", "fun", "typealias"];

fn unquoted(token: &Token<'_>) -> String {
    token.text.trim_matches(['"', '\'', '<', '>']).into()
}

impl<'a> Parsed<'a> {
    /// In Python, `from a import b` gives both `a` and `a/b`, since `b` may be a module.
    pub fn imports(&self) -> Vec<Import> {
        let tokens = self.tokens();
        let mut found = Vec::new();
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| !token.is_string) {
            found.extend(match (token.text, &tokens[at + 1..]) {
                (word, [name, ..]) if name.is_string && word.starts_with('#') && word.ends_with("include") => {
                    Some(Import::Header { name: unquoted(name), quoted: name.text.starts_with('"') })
                }
                ("mod", [name, end, ..]) if end.text == ";" => Some(Import::Module(name.text.into())),
                ("require", [_, name, ..]) | ("from" | "import", [name, ..])
                    if name.is_string && name.line == token.line =>
                {
                    Some(Import::Module(unquoted(name)))
                }
                _ => None,
            });
        }
        let path = |node: tree_sitter::Node<'_>| {
            let name = node.child_by_field_name("name").unwrap_or(node);
            name.utf8_text(self.text).unwrap_or_default().trim_matches('.').replace('.', "/")
        };
        for statement in
            self.nodes(|_| true).filter(|node| ["import_statement", "import_from_statement"].contains(&node.kind()))
        {
            let package = statement.child_by_field_name("module_name").map(path).filter(|package| !package.is_empty());
            let prefix = package.as_ref().map_or(String::new(), |package| format!("{package}/"));
            let mut cursor = statement.walk();
            let names = statement.children_by_field_name("name", &mut cursor).map(|name| prefix.clone() + &path(name));
            found.extend(package.into_iter().chain(names).map(Import::Module));
        }
        found
    }

    /// Every word and sign of the code, outside comments and strings.
    pub fn words(&self) -> Vec<&'a str> {
        self.tokens().iter().filter(|token| !token.is_string).map(|token| token.text).collect()
    }

    /// The types and functions that a Java or Kotlin file declares.
    pub fn declared(&self) -> Vec<&'a str> {
        let is_name =
            |word: &str| word.starts_with(|c: char| c.is_alphabetic() || c == '_') && !DECLARING.contains(&word);
        self.words()
            .windows(2)
            .filter(|pair| DECLARING.contains(&pair[0]) && is_name(pair[1]))
            .map(|pair| pair[1])
            .collect()
    }

    /// The name of a Java file's public type at the top level, if it has one.
    pub fn public_type(&self) -> Option<&'a str> {
        let words = self.words();
        let mut depth = 0_usize;
        let mut is_public = false;
        words.windows(2).find_map(|pair| {
            match pair[0] {
                "{" | "(" => depth += 1,
                "}" | ")" => depth = depth.saturating_sub(1),
                "public" if depth == 0 => is_public = true,
                "class" | "interface" | "enum" | "record" | "@interface" if depth == 0 && is_public => {
                    return Some(pair[1]);
                }
                _ => {}
            }
            is_public &= depth > 0 || ![";", "}"].contains(&pair[0]);
            None
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grammar;

    fn parse(grammar: Grammar, text: &str) -> Parsed<'_> {
        Parsed::parse(grammar, text.as_bytes()).unwrap()
    }

    #[test]
    fn only_a_top_level_public_type_names_the_file() {
        let decoys = "// public class A\n/* public class B { */ class C { char c = '{'; String s = \"\\\"} public class D\"; public class E {} }";
        assert_eq!(parse(Grammar::Java, decoys).public_type(), None);
        assert_eq!(
            parse(Grammar::Java, &format!("{decoys} public final\nclass 벽_16946 {{}}")).public_type(),
            Some("벽_16946")
        );
        assert_eq!(parse(Grammar::Java, "public void main() {} class A {}").public_type(), None);
        assert_eq!(parse(Grammar::Java, "public class A { void f() { int x = }").public_type(), Some("A"));
    }

    #[test]
    fn imports_are_found_in_code_and_not_in_comments_or_strings() {
        let header = |name: &str, quoted| Import::Header { name: name.into(), quoted };
        let c = "#include <a.h>\n/*\n#include \"no.h\"\n*/\n#ifdef X\n#  include \"b/c.h\"\n#endif\nint main( {";
        assert_eq!(parse(Grammar::Cpp, c).imports(), [header("a.h", false), header("b/c.h", true)]);
        for (grammar, text, modules) in [
            (
                Grammar::Python,
                "'''\nimport no\n'''\nimport a.b as x, c\nif 1: from d import (\n  e)\nfrom . import f",
                "a/b c d d/e f",
            ),
            (Grammar::Rust, "// mod no;\npub(crate) mod a; mod inline {}", "a"),
            (
                Grammar::JavaScript,
                "import x from './a.mjs';\nconst y = require(\"./b\"); // require('no')",
                "./a.mjs ./b",
            ),
        ] {
            assert_eq!(
                parse(grammar, text).imports(),
                Vec::from_iter(modules.split(' ').map(|name| Import::Module(name.into())))
            );
        }
    }

    #[test]
    fn declarations_and_conditional_code_are_told_from_the_rest() {
        assert_eq!(
            parse(Grammar::Kotlin, "// class No\nenum class A { X }\nfun f() = \"object No\"\n").declared(),
            ["A", "f"]
        );
        let code = parse(Grammar::C, "int main() {\n#ifdef L\nno();\n#endif\nyes(); /* no */\n}").unconditional_code();
        assert!(!code.contains("no") && code.lines().nth(4).unwrap().starts_with("yes();"), "{code}");
    }
}
