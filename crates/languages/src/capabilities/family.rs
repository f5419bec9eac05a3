//! A runtime that the judge knows more about than a command line can say. Several languages may share one.

use std::path::Path;
use std::time::Duration;

use judge_model::Error;

use crate::{Kit, OwnCode, Signature, StartDebugger};

pub struct Family {
    /// As a table's key `family` has it.
    pub name: &'static str,
    /// The CPU time that a cold run may need before it gets to the program's own work.
    pub start_up: Duration,
    pub server: Server,
    pub debugger: StartDebugger,
    pub classes: Option<Classes>,
    pub modules: Option<Modules>,
}

/// What stays up between the trials of a search, and runs the program once for each request.
pub struct Server {
    /// If it must be built.
    pub code: Option<&'static OwnCode>,
    /// Whether it runs the program's own text. It can then trace that, or run another text, without a build.
    pub interprets: bool,
    /// Whether it runs the program in a fork. Its box must then allow processes, and it denies them to the program itself.
    pub forks: bool,
    pub command: fn(&Launch<'_>) -> Option<Vec<String>>,
}

/// Takes a command and the runtime's flags, and fills in their placeholders.
type Fill<'a> = &'a dyn Fn(&[String], &[String]) -> Vec<String>;

/// What a server's command is made from.
pub struct Launch<'a> {
    /// The command of a cold run, with its placeholders.
    pub template: &'a [String],
    /// The rules' flags for the runtime.
    pub flags: &'a [String],
    pub fill: Fill<'a>,
    /// The folder of the server's build, if it has one.
    pub server: Option<&'a Path>,
    /// The folder of the build that is run when a trace is wanted.
    pub traced: &'a Path,
    /// For a server that forks, the seccomp filter that its children must put on. It may be empty.
    pub filter: &'a [u8],
}

/// For a runtime whose programs are classes. Files find each other by the names that they declare, and any number of them
/// may have an entry point.
pub struct Classes {
    /// The names that a file declares, from its words.
    pub declared: fn(&[String]) -> Vec<String>,
    /// A file with this word in it is a unit test.
    pub test_word: &'static str,
    /// What to call a pasted program's file, without its extension.
    pub usual_stem: &'static str,
    /// An entry point, for a language that has no [example](crate::Lore::entry_point) of its own.
    pub usual_entry_point: &'static str,
    /// The class to start in, from a build's folder and the path of its main file.
    pub entry_point: fn(&Path, &str) -> Result<Option<String>, Error>,
    /// The class that has a function.
    pub holder: fn(&Path, &Signature) -> Result<Option<String>, Error>,
    /// Readies the command that runs a program for a teacher's test command.
    pub for_unit_tests: fn(&mut Vec<String>),
}

/// For a runtime whose files import each other by their paths, and are read as text when they are run.
pub struct Modules {
    /// The file that makes a folder a package. It has its use even if it is empty.
    pub package_marker: &'static str,
    /// A pattern whose group is a file's declaration of its encoding.
    pub encoding_declaration: &'static str,
    pub utf8_declaration: &'static str,
    /// Adds the script that starts the teacher's driver. It is given the driver's path, and the modules that the
    /// teacher's files ask for.
    pub add_start: fn(&mut Kit, &str, &[String]),
}
