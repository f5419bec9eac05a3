//! What a source file says, read with tree-sitter. Part of the `judge` binary, not an offered API.
//!
//! The parsers are C, and the files are strangers'. So the rest of the judge never holds a tree: it puts its questions to a
//! [`Syntax`], and a child process answers them from a [`Parsed`], under a cap on time and memory (`asking`).
//! tree-sitter recovers from errors, so every question has an answer even for a file that does not compile.

mod asking;
mod edits;
mod fingerprints;
mod flips;
mod functions;
mod kinds;
mod macros;
mod names;
mod parsing;
mod probes;
mod schemata;
mod unit_tests;

pub use asking::{PARSER_ARGUMENT, Syntax, Unreadable, serve};
pub use edits::{Edit, Rank};
pub use fingerprints::Fingerprint;
pub use functions::{Declaration, Function, Statement};
pub use names::Import;
pub use probes::{Lines, Probes};
pub use schemata::Schemata;
pub use unit_tests::TestPath;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tree_sitter::{Node, Tree};

/// Code that lies deeper than this is neither edited nor probed. tree-sitter finds a node's parent from the root down, so
/// the work on a node grows with the square of its depth. A chain of `else if` gains two levels with each arm.
const DEEPEST: usize = 150;
/// A list of more values than this is data, and is passed over too.
const LONGEST_LIST: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grammar {
    C,
    Cpp,
    Go,
    Java,
    JavaScript,
    Kotlin,
    Python,
    Rust,
}

impl Grammar {
    /// The grammar of a built-in language, by the judge's name for it. For Java, C and Go that is their files' extension too.
    pub fn of(language: &str) -> Option<Self> {
        Some(match language {
            "c" => Self::C,
            "cpp" => Self::Cpp,
            "go" => Self::Go,
            "java" => Self::Java,
            "javascript" => Self::JavaScript,
            "kotlin" => Self::Kotlin,
            "python" | "pypy" => Self::Python,
            "rust" => Self::Rust,
            _ => return None,
        })
    }

    fn language(self) -> tree_sitter::Language {
        match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::Kotlin => tree_sitter_kotlin_ng::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
        }
        .into()
    }
}

/// One file's syntax tree. Outside this crate, only the fuzzer uses it.
pub struct Parsed<'a> {
    grammar: Grammar,
    tree: Tree,
    text: &'a [u8],
}

/// A word, a sign or a whole string of the code.
#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    /// From 1.
    line: usize,
    is_string: bool,
}

impl<'a> Parsed<'a> {
    /// The text need not be valid UTF-8. `None` for one that is too tangled to parse.
    pub fn parse(grammar: Grammar, text: &'a [u8]) -> Option<Self> {
        Some(Self { grammar, tree: parsing::tree_of(grammar, text)?, text })
    }

    /// Every node in the order of the text, without those inside a node that `enters` turns down.
    fn nodes(&self, enters: impl Fn(Node<'_>) -> bool) -> impl Iterator<Item = Node<'_>> {
        self.nodes_down_to(usize::MAX, enters)
    }

    /// The same without tables of data and very deep code, for work that looks at what is around each node.
    fn code_nodes(&self, enters: impl Fn(Node<'_>) -> bool) -> impl Iterator<Item = Node<'_>> {
        let is_table = |node: Node<'_>| node.named_child_count() > LONGEST_LIST && kinds::is_list(node);
        self.nodes_down_to(DEEPEST, move |node| !is_table(node) && enters(node))
    }

    fn nodes_down_to(&self, deepest: usize, enters: impl Fn(Node<'_>) -> bool) -> impl Iterator<Item = Node<'_>> {
        let mut cursor = self.tree.walk();
        let mut depth = 0;
        let mut ended = false;
        std::iter::from_fn(move || {
            let node = (!ended).then(|| cursor.node())?;
            if depth < deepest && enters(node) && cursor.goto_first_child() {
                depth += 1;
                return Some(node);
            }
            while !ended && !cursor.goto_next_sibling() {
                ended = !cursor.goto_parent();
                depth = depth.saturating_sub(1);
            }
            Some(node)
        })
    }

    /// The code, without its comments. The tokens of a file are right even where an error has spoilt its tree.
    fn tokens(&self) -> Vec<Token<'a>> {
        let leaves = self.nodes(|node| !is_comment(node) && !is_string(node)).filter(|node| {
            !is_comment(*node) && !node.byte_range().is_empty() && (node.child_count() == 0 || is_string(*node))
        });
        let token = |node: Node<'_>| {
            let text = str::from_utf8(&self.text[node.byte_range()]).ok()?.trim();
            Some(Token { text, line: node.start_position().row + 1, is_string: is_string(node) })
        };
        leaves.filter_map(token).filter(|token| !token.text.is_empty()).collect()
    }

    /// The text with its comments, and whatever a preprocessor's `#if` may leave out, turned into spaces.
    pub fn unconditional_code(&self) -> String {
        let mut code = self.text.to_vec();
        let is_left_out = |node: Node<'_>| is_comment(node) || node.kind().starts_with("preproc_");
        for node in self.nodes(|node| !is_left_out(node)).filter(|node| is_left_out(*node)) {
            code[node.byte_range()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
        String::from_utf8_lossy(&code).into_owned()
    }

    /// The first line that does not parse, from 1.
    pub fn first_error(&self) -> Option<usize> {
        let error = self.nodes(|node| node.has_error()).find(|node| node.is_error() || node.is_missing())?;
        Some(error.start_position().row + 1)
    }

    /// Where the comments are, in order.
    pub fn comments(&self) -> Vec<Range<usize>> {
        self.nodes(|node| !is_comment(node)).filter(|node| is_comment(*node)).map(|node| node.byte_range()).collect()
    }
}

fn is_comment(node: Node<'_>) -> bool {
    node.kind().ends_with("comment")
}

fn is_string(node: Node<'_>) -> bool {
    let kind = node.kind();
    node.is_named() && (["string", "system_lib_string"].contains(&kind) || kind.ends_with("string_literal"))
}
