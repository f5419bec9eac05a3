//! Building *twins*: other forms of a program, with probes or with many edits in them. Suspect lines, fixes and mutants
//! rest on these. The language's grammar must have its [`Editing`](judge_syntax::Editing) too.

use judge_syntax::{Grammar, Unreadable};

/// Adds to a twin's text the declarations that its expressions need.
pub type Declare = fn(&'static Grammar, String) -> Result<String, Unreadable>;

pub struct Twins {
    /// An expression for the number of the chosen edit. `None` if edits share no build.
    pub edit_number: Option<&'static str>,
    /// An expression that gives 1, 2, 3 and so on.
    pub count: &'static str,
    pub declare: Option<Declare>,
    pub support: Support,
    /// What goes before the names of the probes. `None` if it has none.
    pub probe_prefix: Option<&'static str>,
    /// Whether nothing but probes can trace a run, or stop one that goes on too long.
    pub relies_on_probes: bool,
}

/// What defines the names that a twin uses.
#[derive(Clone, Copy)]
pub enum Support {
    /// It needs none.
    None,
    ForkServer,
    /// One more file to compile.
    File {
        path: &'static str,
        text: &'static str,
    },
}
