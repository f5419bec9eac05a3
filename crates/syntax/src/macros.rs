//! The macros of C and C++, of which the grammar knows only the names.

use std::collections::BTreeSet;
use std::ops::Range;

use tree_sitter::Node;

use crate::kinds::is_a;
use crate::{Grammar, Parsed, parsing};

const DEFINITIONS: &str = "preproc_def preproc_function_def";

pub(crate) struct Macro {
    pub(crate) name: String,
    /// `None` for one that is written without parentheses.
    pub(crate) parameters: Option<usize>,
    pub(crate) body: Range<usize>,
    /// Whether it is the head of a loop, as `rep(i, n)` is.
    pub(crate) is_loop: bool,
}

pub(crate) fn words_in(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

impl<'a> Parsed<'a> {
    /// A tree in which each use of a loop's macro is an `if` whose condition is the arguments. The grammar would take it for
    /// a call that lacks its semicolon, and lose track of what the loop's body is.
    pub fn parse_for_editing(grammar: Grammar, text: &'a [u8]) -> Option<Self> {
        let plain = Self::parse(grammar, text)?;
        let macros = plain.macros();
        let loops: BTreeSet<&[u8]> = macros.iter().filter(|own| own.is_loop).map(|own| own.name.as_bytes()).collect();
        if loops.is_empty() {
            return Some(plain);
        }
        let mut masked = text.to_vec();
        for node in plain.nodes(|node| !is_a(node, DEFINITIONS)).filter(|node| node.kind().ends_with("identifier")) {
            let name = &mut masked[node.byte_range()];
            if name.len() >= 2 && loops.contains(&*name) && text[node.end_byte()..].trim_ascii_start().starts_with(b"(")
            {
                name.fill(b' ');
                name[..2].copy_from_slice(b"if");
            }
        }
        Some(Self { tree: parsing::tree_of(grammar, &masked)?, ..plain })
    }

    pub(crate) fn macros(&self) -> Vec<Macro> {
        if !matches!(self.grammar, Grammar::C | Grammar::Cpp) {
            return Vec::new();
        }
        let defined = |node: Node<'_>| {
            Some(Macro {
                name: self.field(node, "name")?,
                parameters: node.child_by_field_name("parameters").map(|list| list.named_child_count()),
                body: node.child_by_field_name("value")?.byte_range(),
                is_loop: false,
            })
        };
        let mut macros: Vec<Macro> =
            self.nodes(|_| true).filter(|node| is_a(*node, DEFINITIONS)).filter_map(defined).collect();
        // One that ends by calling a loop's macro is one too, whichever is defined first.
        let mut loops: BTreeSet<String> = ["for", "while"].map(String::from).into();
        while let Some(found) = macros.iter_mut().find(|own| !own.is_loop && self.opens_loop(own, &loops)) {
            found.is_loop = true;
            loops.insert(found.name.clone());
        }
        macros
    }

    fn opens_loop(&self, definition: &Macro, loops: &BTreeSet<String>) -> bool {
        let body = String::from_utf8_lossy(&self.text[definition.body.clone()]);
        let code = body.split("//").next().unwrap_or_default().trim_end();
        let is_whole_statement = code.contains('{') || code.matches(';').count() % 2 == 1;
        definition.parameters.is_some()
            && code.ends_with(')')
            && !is_whole_statement
            && words_in(code).any(|word| loops.contains(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Probes, Rank, Schemata};

    const SOURCE: &str = "\
#define rep(i, n) for (int i = 0; i < (n); i++)
#define rep1(i, n) \\
    for (int i = 1; i < (n); i++)
#define each(...) rep(__VA_ARGS__)
#define SHOW(x) do { put(x); } while (0)
#define MOST 100
#define UNUSED 7
int main() {
    rep1(i, MOST) each(j, i) put(j);
    SHOW(1);
}
";

    #[test]
    fn the_body_of_a_loops_macro_is_probed_like_any_other() {
        let parsed = Parsed::parse_for_editing(Grammar::Cpp, SOURCE.as_bytes()).unwrap();
        let loops: Vec<String> = parsed.macros().into_iter().filter(|own| own.is_loop).map(|own| own.name).collect();
        assert_eq!(loops, ["rep", "rep1", "each"]);
        assert_eq!(parsed.first_error(), None);
        let probed = parsed.with_probes("", Probes::All);
        assert!(probed.contains("{at(36864);rep1(i, MOST) {at(36865);each(j, i) {at(36866);put(j);}}}"), "{probed}");
    }

    #[test]
    fn macros_are_edited_where_they_are_used_and_where_they_are_defined() {
        let edits =
            Parsed::parse_for_editing(Grammar::Cpp, SOURCE.as_bytes()).unwrap().edits(&|_| true, Rank::Addition, &[]);
        let line_of = |old: &str, new: &str| {
            edits.iter().find(|edit| edit.apply(SOURCE) == SOURCE.replacen(old, new, 1)).map(|edit| edit.line)
        };
        assert_eq!(line_of("rep1(i, MOST)", "rep(i, MOST)"), Some(9));
        assert_eq!(line_of("(j, i)", "(j, i + 1)"), Some(9));
        assert_eq!(line_of("i = 1", "i = 0"), Some(3));
        assert_eq!(line_of("MOST 100", "MOST 1000"), Some(6));
        assert_eq!(line_of("UNUSED 7", "UNUSED 8"), None);
        // A macro stays one definition with its edits in it.
        let inside: Vec<_> = edits.iter().filter(|edit| edit.line == 3 && edit.cost().is_some()).cloned().collect();
        let shared = Schemata::of(Grammar::Cpp, SOURCE, &inside, "E").text;
        assert!(
            inside.len() > 5 && shared.replace("\\\n", "").lines().count() == SOURCE.lines().count() - 1,
            "{shared}"
        );
    }
}
