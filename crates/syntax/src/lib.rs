//! What a source file says, read with tree-sitter. Part of the `judge` binary, not an offered API.
//!
//! A [`Syntax`] is one file's syntax tree. tree-sitter recovers from errors, so every question has an
//! answer even for a file that does not compile.

use std::ops::{ControlFlow, Range};

use tree_sitter::{Node, ParseOptions, Parser, Tree};

/// How often the parser may report progress, which it does every hundred steps, before a file is given up.
/// An ordinary source of 4 MB needs a fifth of this. A hostile one must not hold up a class.
const MOST_PROGRESS: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The grammar of a built-in language, by the judge's name for it.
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

pub struct Syntax {
    tree: Tree,
}

impl Syntax {
    /// The text need not be valid UTF-8. `None` for one that is too tangled to parse.
    pub fn parse(grammar: Grammar, text: &[u8]) -> Option<Self> {
        let (mut parser, mut reports) = (Parser::new(), 0);
        parser.set_language(&grammar.language()).ok()?;
        let mut progress = |_: &tree_sitter::ParseState| {
            reports += 1;
            if reports > MOST_PROGRESS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut progress);
        let tree = parser.parse_with_options(&mut |at, _| &text[at.min(text.len())..], None, Some(options))?;
        Some(Self { tree })
    }

    /// Every node in the order of the text, without those inside a node that `enters` turns down.
    fn nodes(&self, enters: impl Fn(Node<'_>) -> bool) -> impl Iterator<Item = Node<'_>> {
        let (mut cursor, mut ended) = (self.tree.walk(), false);
        std::iter::from_fn(move || {
            let node = (!ended).then(|| cursor.node())?;
            if !(enters(node) && cursor.goto_first_child()) {
                while !ended && !cursor.goto_next_sibling() {
                    ended = !cursor.goto_parent();
                }
            }
            Some(node)
        })
    }

    /// Where the comments are, in order.
    pub fn comments(&self) -> Vec<Range<usize>> {
        self.nodes(|node| !is_comment(node)).filter(|node| is_comment(*node)).map(|node| node.byte_range()).collect()
    }
}

fn is_comment(node: Node<'_>) -> bool {
    node.kind().ends_with("comment")
}
