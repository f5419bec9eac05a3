//! Starting a debugger on a program and an input.

use std::path::Path;
use std::process::Command;

use judge_model::Error;
use judge_syntax::Function;

pub type StartDebugger = fn(&Debugging<'_>) -> Result<Debugger, Error>;
/// Takes a tool's name and how to install it.
type Find<'a> = &'a dyn Fn(&str, &str) -> Result<Command, Error>;

/// It stops at the start of the program, or of the function that is called. Its commands come from the terminal.
pub struct Debugger {
    pub name: &'static str,
    pub command: Command,
}

pub struct Debugging<'a> {
    /// The whole command that runs the program.
    pub run: &'a [String],
    /// Its last words, which are the test's arguments.
    pub arguments: &'a [String],
    /// The path of the program's input.
    pub input: &'a str,
    /// The program's working folder.
    pub place: &'a Path,
    /// The folder of its build.
    pub folder: &'a Path,
    /// Its main file in there.
    pub main: &'a Path,
    /// The class that it starts in, if it has [classes](crate::Classes).
    pub entry: &'a str,
    pub function: Option<&'a Function>,
    /// See [`Lore::symbol_prefix`](crate::Lore::symbol_prefix).
    pub symbol_prefix: &'a str,
    pub find: Find<'a>,
}

impl Debugging<'_> {
    pub(crate) fn function_name(&self) -> &str {
        self.function.map_or("main", |function| &function.name)
    }
}

/// For a shell.
pub(crate) fn quoted(words: &[impl AsRef<str>]) -> String {
    shlex::try_join(words.iter().map(AsRef::as_ref)).unwrap_or_default()
}
