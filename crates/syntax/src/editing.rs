//! What a language must say of itself for its sources to be edited and probed.
//!
//! In the forms here, `@` stands for an expression, and `#` for a second one.

use crate::{Kind, Node, Rank};

pub struct Editing {
    pub spelling: Spelling,
    pub numbers: Numbers,
    pub layout: Layout,
    pub flow_checks: FlowChecks,
    /// Whether a variable that is declared in a block or a loop is unknown outside it.
    pub blocks_are_scopes: bool,
    /// Whether it has a preprocessor, whose macros its grammar knows only by name.
    pub has_macros: bool,
    /// Whether probes also report the operands of each comparison.
    pub probes_comparisons: bool,
    /// The words that mark a function which the compiler may have to run.
    pub constant_words: &'static [&'static str],
    /// The objects beside which `<<` and `>>` are no shifts. The first one is the input.
    pub streams: &'static [&'static str],
    /// Groups of operators beyond the usual ones, with commas between the groups. Any may have been meant for another.
    pub alike_operators: &'static str,
    /// The same for the names in its library.
    pub alike_names: &'static str,
    pub swaps: &'static [Swap],
    /// For a language in which no declaration says whether a variable is a number or a sequence.
    pub sequences: Option<Sequences>,
    /// Whether a statement declares nothing, and has no statements inside.
    pub is_simple_statement: fn(Node<'_>) -> bool,
    /// Whether the compiler would object far from an edit in this node, so that it is better left alone.
    pub is_inert: Option<fn(Node<'_>) -> bool>,
    /// Whether the compiler insists on this assignment. It is given the whole source too.
    pub is_needed: Option<fn(Node<'_>, &str) -> bool>,
    /// `None` for a language whose edits need no build, and so share none.
    pub choosing: Option<Choosing>,
}

/// How it writes what edits add.
pub struct Spelling {
    pub not: &'static str,
    pub and: &'static str,
    pub or: &'static str,
    /// The word that starts a loop on a condition.
    pub repeats: &'static str,
    /// The statement `#`, run only if `@` holds.
    pub guard: &'static str,
    /// One of two values, chosen by a test.
    pub conditional: Option<fn(test: &str, then: &str, otherwise: &str) -> String>,
    pub statement_end: &'static str,
    /// A statement that ends the program, in its main function at least.
    pub stop: &'static str,
    /// Whether `else if` is still legal without its `else`.
    pub may_drop_else: bool,
    /// The method that compares two objects, where `==` asks whether they are one.
    pub equals: Option<&'static str>,
    /// A call of `abs`, `min` or `max`.
    pub library_call: fn(name: &str, first: &str, second: Option<&str>) -> String,
}

impl Spelling {
    /// A [`library_call`](Self::library_call) for a language that has these as plain functions.
    pub fn plain_call(name: &str, first: &str, second: Option<&str>) -> String {
        match second {
            Some(second) => format!("{name}({first}, {second})"),
            None => format!("{name}({first})"),
        }
    }
}

pub struct Numbers {
    /// Whether whole numbers have no bounds, and a remainder is never negative.
    pub are_unbounded: bool,
    pub whole_division: &'static str,
    /// Conversions of `@`, or of `#`, which is the same in any parentheses that it needs.
    pub casts: &'static [&'static str],
    /// What gives a literal 64 bits.
    pub wide_suffix: Option<&'static str>,
    /// Whether a literal past 32 bits is an error without that.
    pub needs_wide_suffix: bool,
    /// Each narrow type, or reader of one, with the wide one.
    pub wider: &'static [(&'static str, &'static str)],
    /// The same for the formats of reading and printing.
    pub wider_format: Option<(&'static str, &'static str)>,
    /// Whether an operation takes a narrow number beside a wide one.
    pub mix: bool,
}

/// What marks the end of a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Braces,
    /// With the statement that does nothing.
    Indentation(&'static str),
}

/// How far the language objects to the order of statements. An edit that it would reject is not made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FlowChecks {
    None,
    /// A name must be declared before it is used.
    Declarations,
    /// A function with a result must also return one on every path.
    Returns,
}

/// Words of the language that may have been meant for another.
pub struct Swap {
    pub word: &'static str,
    /// The kinds of node that it must stand in. Without any, it may stand anywhere.
    pub within: &'static [Kind],
    pub rank: Rank,
    pub others: &'static [&'static str],
}

pub struct Sequences {
    /// What may have been meant for `@`.
    pub forms: &'static [&'static str],
    /// Parts of `@` that start or end at `#`.
    pub slices: &'static [&'static str],
    pub length: &'static str,
    pub empty: &'static str,
    /// One that holds only `@`.
    pub single: &'static str,
}

/// How a [`Schemata`](crate::Schemata) chooses among edits when the program runs.
pub struct Choosing {
    /// What goes before, between and after two values, of which the test `@` chooses the first.
    pub between_values: [&'static str; 3],
    /// What goes around a condition, so that what is no truth value is an error on its own line.
    pub around_condition: [&'static str; 2],
    /// What goes around a choice of statements, so that it stands as one.
    pub around_statement: [&'static str; 2],
    /// Whether a loop or an `if` can be copied whole. Where those have values, it cannot.
    pub copies_compound_statements: bool,
    /// The cast that keeps the type of a declaration's initial value. `None` if the compiler must know that value.
    pub cast_of_initial_value: fn(value: Node<'_>, declaration: Node<'_>) -> Option<String>,
}
