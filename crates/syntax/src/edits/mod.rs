//! Small edits of a source, of the kinds that mend small bugs. Nothing here knows what a program is for.
//!
//! An edit need not compile. Types are only guessed, to keep down the number of those that do not.

mod guards;
mod macros;
mod statements;
mod tokens;
mod values;
mod variables;
mod widening;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use self::variables::Variables;
use crate::kinds::{is_a, is_assignment, is_condition, is_number, is_operation, line, parts, place_in_loop_macro};
use crate::macros::Macro;
use crate::schemata::Host;
use crate::{Grammar, Parsed, is_comment, is_string};

/// A source that allows more edits than this is given no more.
const MOST_EDITS: usize = 120_000;
/// The same slip is mended in up to this many places at once.
const MOST_PLACES: usize = 6;

/// How much an edit changes. Those of each rank are several times as many as those before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Rank {
    /// An operator, or one more or less.
    Token,
    /// Another name, constant or type; a statement that is moved or dropped.
    Swap,
    /// One more operand, or a guard on one value.
    Addition,
    /// A guard that compares two values, or a statement that is added.
    Invention,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edit {
    /// From 1.
    pub line: usize,
    pub rank: Rank,
    /// In order, and apart from each other: the bytes to take out, and what to put in.
    pub(crate) changes: Vec<(Range<usize>, String)>,
    pub(crate) host: Option<Host>,
}

impl Edit {
    /// The source as edited.
    pub fn apply(&self, text: &str) -> String {
        self.apply_within(text, 0..text.len())
    }

    pub(crate) fn apply_within(&self, text: &str, within: Range<usize>) -> String {
        let mut edited = String::new();
        let mut done = within.start;
        for (span, new) in &self.changes {
            edited.extend([&text[done..span.start], new]);
            done = span.end;
        }
        edited + &text[done..within.end]
    }

    /// How many bytes longer it makes the source. Of two edits that mend a bug, the shorter reads better.
    pub fn growth(&self) -> usize {
        self.changes.iter().map(|(span, new)| new.len().saturating_sub(span.len())).sum()
    }

    /// The bytes that it adds to a [`Schemata`](crate::Schemata). `None` for one that needs a build of its own.
    pub fn cost(&self) -> Option<usize> {
        self.host.as_ref().map(|host| host.span.len() + 30)
    }

    pub(crate) fn span(&self) -> Range<usize> {
        self.changes[0].0.start..self.changes[self.changes.len() - 1].0.end
    }
}

struct Editor<'s> {
    syntax: &'s Parsed<'s>,
    grammar: Grammar,
    text: &'s str,
    /// Every node of the lines that may be edited. A string counts as one.
    nodes: Vec<Node<'s>>,
    /// The numbers and strings among them.
    literals: Vec<Node<'s>>,
    variables: Variables,
    macros: Vec<Macro>,
    /// Words that the program may have meant to print.
    words: &'s [String],
    most: Rank,
    edits: Vec<Edit>,
}

impl Parsed<'_> {
    /// The edits of some lines up to a rank, in the order of their ranks. `words` are those of the right answer.
    pub fn edits(&self, is_wanted: &dyn Fn(usize) -> bool, most: Rank, words: &[String]) -> Vec<Edit> {
        let Ok(text) = str::from_utf8(self.text) else { return Vec::new() };
        let is_inert = |node: Node<'_>| {
            // Java follows where variables get their values, and objects far from the edit.
            let assigns =
                || self.grammar == Grammar::Java && is_operation(node) && is_condition(node) && has_assignment(node);
            assigns()
                || is_comment(node)
                || node.kind().contains("import")
                || is_a(node, "preproc_include use_declaration using_declaration")
        };
        let has_code_inside = |node: Node<'_>| !is_string(node) || parts_hold_code(node);
        let nodes = self.code_nodes(|node| !is_inert(node) && has_code_inside(node));
        let nodes: Vec<Node<'_>> =
            nodes.filter(|node| !is_inert(*node) && !node.is_missing() && is_wanted(line(*node))).collect();
        let mut editor = Editor {
            syntax: self,
            grammar: self.grammar,
            text,
            literals: nodes.iter().copied().filter(|node| is_number(*node) || is_text(*node)).collect(),
            nodes,
            variables: Variables::of(self),
            macros: self.macros(),
            words,
            most,
            edits: Vec::new(),
        };
        editor.widen();
        for node in editor.nodes.clone() {
            if editor.edits.len() > MOST_EDITS {
                break;
            }
            if !editor.macros.is_empty() {
                // A loop's macro declares its first argument.
                if place_in_loop_macro(node) == Some(0) {
                    continue;
                }
                editor.swap_macro(node);
            }
            editor.edit_token(node);
            editor.edit_value(node);
            editor.edit_statement(node);
            if is_condition(node) {
                editor.edit_condition(node);
            }
        }
        editor.repeat_edits();
        let inside_macros = editor.edits_inside_macros();
        let mut edits = self.with_hosts(editor.edits);
        edits.extend(inside_macros.into_iter().filter(|edit| is_wanted(edit.line)));
        // Functions that read numbers are pasted from one program into the next, and are seldom wrong.
        let readers = self.lines_of_readers();
        edits.retain(|edit| edit.rank == Rank::Token || !readers.contains(&edit.line));
        edits.iter_mut().filter(|edit| readers.contains(&edit.line)).for_each(|edit| edit.rank = Rank::Invention);
        edits.retain(|edit| edit.rank <= most);
        edits.sort_by_key(|edit| edit.rank);
        let mut seen = HashSet::new();
        edits.retain(|edit| seen.insert(edit.changes.clone()));
        edits
    }
}

fn has_assignment(node: Node<'_>) -> bool {
    let mut left = vec![node];
    std::iter::from_fn(|| left.pop().inspect(|own| left.extend(parts(*own)))).any(is_assignment)
}

/// Whether it is a string or a character.
fn is_text(node: Node<'_>) -> bool {
    is_string(node) || is_a(node, "character_literal char_literal rune_literal")
}

/// Whether a string has expressions inside.
fn parts_hold_code(string: Node<'_>) -> bool {
    string.named_children(&mut string.walk()).any(|part| part.kind() == "interpolation")
}

impl<'s> Editor<'s> {
    fn code(&self, node: Node<'_>) -> &'s str {
        &self.text[node.byte_range()]
    }

    fn is_python(&self) -> bool {
        self.grammar == Grammar::Python
    }

    fn add(&mut self, line: usize, rank: Rank, mut changes: Vec<(Range<usize>, String)>) {
        changes.retain(|(span, new)| self.text[span.clone()] != **new);
        changes.sort_by_key(|(span, _)| (span.start, span.end));
        changes.dedup();
        let are_apart = changes.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start);
        if rank <= self.most && !changes.is_empty() && are_apart {
            self.edits.push(Edit { line, rank, changes, host: None });
        }
    }

    /// One edit for each text that may take a node's place.
    fn replace(&mut self, node: Node<'_>, rank: Rank, texts: impl IntoIterator<Item = impl Into<String>>) {
        for text in texts.into_iter().take(if rank <= self.most { usize::MAX } else { 0 }) {
            self.add(line(node), rank, vec![(node.byte_range(), text.into())]);
        }
    }

    /// Whether the compiler knows that a loop never ends by itself. It then wants no `return` after it.
    fn is_endless(&self, node: Node<'_>) -> bool {
        let head: String = self.code(node).chars().take(20).filter(|c| !c.is_whitespace()).collect();
        self.grammar != Grammar::Python
            && ["while(true)", "for(;;)", "loop{", "for{"].iter().any(|start| head.starts_with(start))
    }

    fn exchange(&mut self, [a, b]: [Node<'_>; 2]) {
        self.add(
            line(a),
            Rank::Swap,
            vec![(a.byte_range(), self.code(b).into()), (b.byte_range(), self.code(a).into())],
        );
    }

    /// A slip is often copied. So an edit that fits several places is made in all, and in all of one line.
    fn repeat_edits(&mut self) {
        let mut alike: BTreeMap<(&str, String, usize), Vec<Edit>> = BTreeMap::new();
        for edit in self.edits.iter().filter(|edit| edit.rank <= Rank::Swap) {
            if let [(span, new)] = &edit.changes[..] {
                for line in [edit.line, 0].into_iter().filter(|line| *line > 0 || edit.rank == Rank::Token) {
                    alike.entry((&self.text[span.clone()], new.clone(), line)).or_default().push(edit.clone());
                }
            }
        }
        for edits in alike.into_values().filter(|edits| (2..=MOST_PLACES).contains(&edits.len())) {
            self.add(edits[0].line, Rank::Addition, edits.into_iter().flat_map(|edit| edit.changes).collect());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_mends(grammar: Grammar, wrong: &str, mended: &[(&str, &str)]) {
        let syntax = Parsed::parse(grammar, wrong.as_bytes()).unwrap();
        let all: HashSet<String> =
            syntax.edits(&|_| true, Rank::Invention, &["YES".into()]).iter().map(|edit| edit.apply(wrong)).collect();
        assert!(!all.contains(wrong));
        let missing: Vec<_> = mended.iter().filter(|(old, new)| !all.contains(&wrong.replacen(old, new, 1))).collect();
        assert!(missing.is_empty(), "{grammar:?}: {missing:?}");
    }

    #[test]
    fn python_is_given_each_kind_of_edit() {
        let wrong = "n, k = read()\nbest = 0\nfor i in range(n):\n    if a[i] < k:\n        best = f(i, k) * 2\n    print('Yes')\n";
        let mended = [
            ("] < k", "] <= k"),
            ("range(n)", "range(n + 1)"),
            ("* 2", "* 3"),
            ("a[i]", "a[k]"),
            ("f(i, k)", "f(k, i)"),
            ("f(i, k) * 2", "f(i, k)"),
            ("f(i, k) * 2", "max(best, f(i, k) * 2)"),
            ("    print", "print"),
            ("'Yes'", "'YES'"),
            ("if a[i]", "if i > 0 and a[i]"),
            ("best = 0\n", ""),
        ];
        assert_mends(Grammar::Python, wrong, &mended);
    }

    #[test]
    fn tables_and_long_chains_add_no_edits_as_they_grow() {
        let edits = |size: usize| {
            let text = format!("t = [{}]\nprint(a - b{})\n", "7, ".repeat(size), " + 0".repeat(size));
            Parsed::parse(Grammar::Python, text.as_bytes()).unwrap().edits(&|_| true, Rank::Token, &[]).len()
        };
        assert_eq!(edits(200), edits(2000));
    }

    #[test]
    fn the_largest_numbers_can_be_edited() {
        let wrong = "mask = 18446744073709551615\nfar = 1e2147483647\nnear = 1e-9\n";
        assert_mends(Grammar::Python, wrong, &[("615", "616"), ("1e-9", "1e-10")]);
    }

    #[test]
    fn a_wider_type_takes_its_formats_and_readers_along() {
        let c = "int main() { int s; scanf(\"%d\", &s); printf(\"%d %d\", 1, s * s); }";
        assert_mends(
            Grammar::C,
            c,
            &[("int s; scanf(\"%d\", &s); printf(\"%d %d", "long long s; scanf(\"%lld\", &s); printf(\"%d %lld")],
        );
        let java = "class A { void f() { int n = in.nextInt(); g(n * n); } }";
        assert_mends(Grammar::Java, java, &[("int n = in.nextInt", "long n = in.nextLong"), ("n * n", "(long) n * n")]);
    }

    #[test]
    fn every_grammar_has_operators_bounds_and_guards() {
        for (grammar, wrong) in [
            (Grammar::Cpp, "int f(int n, int k) { if (n < k) { g(n); } return 0; }"),
            (Grammar::Go, "func f(n int, k int) { if n < k { g(n) } }"),
            (Grammar::Java, "class A { void f(int n, int k) { if (n < k) { g(n); } } }"),
            (Grammar::JavaScript, "function f(n, k) { if (n < k) { g(n); } }"),
            (Grammar::Kotlin, "fun f(n: Int, k: Int) {\n if (n < k) {\n g(n)\n }\n}\n"),
            (Grammar::Rust, "fn f(n: i32, k: i32) { if n < k { g(n); } }"),
        ] {
            let mended = [("n < k", "n <= k"), ("g(n)", "g(n - 1)"), ("g(n)", "g(k)"), ("n < k", "n > 0 && n < k")];
            assert_mends(grammar, wrong, &mended);
        }
    }
}
