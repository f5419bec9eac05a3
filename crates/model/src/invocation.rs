//! The one description of a run. Tests, checkers, validators, generators and the search all use it.

use std::collections::BTreeMap;

use crate::Blob;

/// Files by their paths, which have `/` between their parts.
pub type Files = BTreeMap<String, Blob>;

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Text(String),
    /// A name in the working folder, which the program gets as an absolute path. The empty name is the folder itself.
    Path(String),
}

/// What a program is given, and what is taken from it afterwards besides its output.
#[derive(Clone, Debug)]
pub struct Invocation {
    /// Its standard input.
    pub input: Blob,
    pub arguments: Vec<Argument>,
    /// Put in its working folder before it starts.
    pub files: Files,
    /// The files to read from that folder once it has ended.
    pub collect: Vec<String>,
}

impl Invocation {
    /// Standard input and nothing else.
    pub fn reading(input: &Blob) -> Self {
        Self { input: input.clone(), arguments: Vec::new(), files: Files::new(), collect: Vec::new() }
    }

    /// Adds arguments after those that it has.
    #[must_use]
    pub fn with_arguments(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(|text| Argument::Text(text.into())));
        self
    }

    /// Whether it needs a working folder that the judge can write to and read from.
    pub fn uses_folder(&self) -> bool {
        let names_a_path = self.arguments.iter().any(|argument| matches!(argument, Argument::Path(_)));
        names_a_path || !self.files.is_empty() || !self.collect.is_empty()
    }
}
