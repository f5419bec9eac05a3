//! A preprocessor's macros, of which the grammar knows only the names.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::{Grammar, Kind, Node, Parsed, parsing};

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
    pub fn parse_for_editing(grammar: &'static Grammar, text: &'a [u8]) -> Option<Self> {
        let plain = Self::parse(grammar, text)?;
        let loops: BTreeSet<Vec<u8>> = plain.loop_macros().into_iter().map(String::into_bytes).collect();
        if loops.is_empty() {
            return Some(plain);
        }
        let mut masked = text.to_vec();
        for node in plain.nodes(|node| !node.is(Kind::Macro)).filter(|node| node.is(Kind::Name)) {
            let name = &mut masked[node.span()];
            if name.len() >= 2 && loops.contains(&*name) && text[node.span().end..].trim_ascii_start().starts_with(b"(")
            {
                name.fill(b' ');
                name[..2].copy_from_slice(b"if");
            }
        }
        Some(Self { tree: parsing::tree_of(grammar, &masked)?, ..plain })
    }

    /// The names of those that are the head of a loop.
    pub fn loop_macros(&self) -> Vec<String> {
        self.macros().into_iter().filter(|found| found.is_loop).map(|found| found.name).collect()
    }

    pub(crate) fn macros(&self) -> Vec<Macro> {
        if !self.has_macros() {
            return Vec::new();
        }
        let defined = |node: Node<'_>| {
            Some(Macro {
                name: node.field_code("name")?,
                parameters: node.field("parameters").map(|list| list.raw.named_child_count()),
                body: node.field("value")?.span(),
                is_loop: false,
            })
        };
        let mut macros: Vec<Macro> = self.all_nodes().filter(|node| node.is(Kind::Macro)).filter_map(defined).collect();
        // One that ends by calling a loop's macro is one too, whichever is defined first.
        let mut loops: BTreeSet<String> = ["for", "while"].map(String::from).into();
        while let Some(found) = macros.iter_mut().find(|other| !other.is_loop && self.opens_loop(other, &loops)) {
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
