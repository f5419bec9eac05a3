//! What a language tells this crate of itself.

use serde::{Deserialize, Serialize};

use crate::kinds::{fits, node_names};
use crate::{Editing, Kind, Parsed};

/// Its functions run in the parser's child process.
pub struct Grammar {
    /// By this the child process finds it.
    pub name: &'static str,
    pub parser: fn() -> tree_sitter::Language,
    /// The names of its nodes, with spaces between them, beyond those that most grammars share.
    pub node_names: &'static [(Kind, &'static str)],
    /// Whether its scanner may never end on a text without a last line end.
    pub needs_last_line_end: bool,
    /// The other files that a source asks for.
    pub imports: Option<fn(&Parsed<'_>) -> Vec<Import>>,
    /// Without this, its sources have no edits and no probes.
    pub editing: Option<&'static Editing>,
}

impl Grammar {
    /// Enough to find functions, comments and copies. A copy is seen through its disguise only if the nodes of
    /// [`Kind::Name`], [`Kind::String`], [`Kind::Comment`] and [`Kind::Function`] are known, so list any with unusual names.
    pub const fn new(
        name: &'static str,
        parser: fn() -> tree_sitter::Language,
        node_names: &'static [(Kind, &'static str)],
    ) -> Self {
        Self { name, parser, node_names, needs_last_line_end: false, imports: None, editing: None }
    }

    /// The words that its parser knows. Nothing is parsed for this.
    pub fn keywords(&self) -> Vec<String> {
        let parser = (self.parser)();
        let numbers = 0..parser.node_kind_count() as u16;
        let tokens =
            numbers.filter(|number| parser.node_kind_is_visible(*number) && !parser.node_kind_is_named(*number));
        let words = tokens.filter_map(|number| parser.node_kind_for_id(number));
        words
            .filter(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase()))
            .map(String::from)
            .collect()
    }

    /// The names in [`Self::node_names`] that its parser does not have.
    pub fn unknown_node_names(&self) -> Vec<&'static str> {
        let parser = (self.parser)();
        let names = self.node_names.iter().flat_map(|(_, names)| names.split_whitespace());
        names.filter(|pattern| !node_names(&parser).flatten().any(|name| fits(pattern, name))).collect()
    }
}

/// Another file that a source asks for.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Import {
    /// `#include "name"` or, if not `quoted`, `#include <name>`.
    Header { name: String, quoted: bool },
    /// With `/` between the parts of its name.
    Module(String),
}
