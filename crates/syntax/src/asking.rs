//! Questions about a source, and the child processes that answer them.

use std::collections::BTreeSet;
use std::io;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use judge_model::{Error, lock};
use judge_sandbox::{Breakdown, Isolated};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Edit, Fingerprint, Function, Grammar, Import, Item, Lines, Parsed, Probes, Rank, Schemata, Statement};

/// The argument on which the judge's executable must call [`serve`].
pub const PARSER_ARGUMENT: &str = "--parser";

/// The CPU time for one question: this much, and more for each megabyte. Real sources need a small part of it.
const TIME: Duration = Duration::from_secs(3);
const TIME_EACH_MEGABYTE: Duration = Duration::from_secs(8);

/// The children that are not at work. There are never more than have been asked at once.
static IDLE: Mutex<Vec<Isolated>> = Mutex::new(Vec::new());

/// Why a question has no answer. The text follows the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Tangled,
    Broken(Breakdown),
}

impl Unreadable {
    /// Whether it is the machine's doing, so that asking again may help.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::Broken(Breakdown::NotStarted(_)))
    }
}

impl std::fmt::Display for Unreadable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Tangled => write!(f, "is too tangled for the judge's parser"),
            Self::Broken(breakdown) => write!(f, "cannot be read: the judge's parser {breakdown}"),
        }
    }
}

impl From<Unreadable> for Error {
    fn from(why: Unreadable) -> Self {
        Self::machine(format!("the source {why}"))
    }
}

#[derive(Serialize, Deserialize)]
enum Question {
    Comments,
    DefinesType(String),
    Edits { lines: BTreeSet<usize>, most: Rank, words: Vec<String> },
    Fingerprints,
    FirstDeclaration,
    FirstError,
    Flips { lines: BTreeSet<usize>, most: usize, count: String },
    Functions,
    Imports,
    Items(Vec<String>),
    Lines,
    Probed { prefix: String, probes: Probes },
    Statements,
    UnconditionalCode,
    Words,
}

#[derive(Serialize, Deserialize)]
struct Request<'a> {
    grammar: &'a str,
    text: &'a [u8],
    question: Question,
}

/// One file's text, which need not be valid UTF-8. Each method has the answer that [`Parsed`] has under the same name.
#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    grammar: &'static Grammar,
    text: &'a [u8],
}

impl<'a> Syntax<'a> {
    pub fn of(grammar: &'static Grammar, text: &'a [u8]) -> Self {
        Self { grammar, text }
    }

    fn ask<T: DeserializeOwned>(self, question: Question) -> Result<T, Unreadable> {
        let garbled = |error: postcard::Error| Unreadable::Broken(Breakdown::Crashed(error.to_string()));
        let request = Request { grammar: self.grammar.name, text: self.text, question };
        let request = postcard::to_stdvec(&request).map_err(garbled)?;
        let idle = std::iter::from_fn(|| lock(&IDLE).pop()).find_map(|mut child| child.is_alive().then_some(child));
        let mut child = idle.map_or_else(|| Isolated::start(PARSER_ARGUMENT), Ok).map_err(Unreadable::Broken)?;
        let cpu = TIME + TIME_EACH_MEGABYTE.mul_f64(self.text.len() as f64 / 1e6);
        let reply = child.ask(&request, cpu).map_err(Unreadable::Broken)?;
        lock(&IDLE).push(child);
        postcard::from_bytes::<Option<T>>(&reply).map_err(garbled)?.ok_or(Unreadable::Tangled)
    }

    pub fn comments(self) -> Result<Vec<Range<usize>>, Unreadable> {
        self.ask(Question::Comments)
    }

    pub fn defines_type(self, name: &str) -> Result<bool, Unreadable> {
        self.ask(Question::DefinesType(name.into()))
    }

    pub fn edits(self, lines: BTreeSet<usize>, most: Rank, words: &[String]) -> Result<Vec<Edit>, Unreadable> {
        self.ask(Question::Edits { lines, most, words: words.into() })
    }

    pub fn fingerprints(self) -> Result<Vec<Fingerprint>, Unreadable> {
        self.ask(Question::Fingerprints)
    }

    pub fn first_declaration(self) -> Result<usize, Unreadable> {
        self.ask(Question::FirstDeclaration)
    }

    pub fn first_error(self) -> Result<Option<usize>, Unreadable> {
        self.ask(Question::FirstError)
    }

    pub fn flips(self, lines: BTreeSet<usize>, most: usize, count: &str) -> Result<Vec<Edit>, Unreadable> {
        self.ask(Question::Flips { lines, most, count: count.into() })
    }

    pub fn functions(self) -> Result<Vec<Function>, Unreadable> {
        self.ask(Question::Functions)
    }

    pub fn imports(self) -> Result<Vec<Import>, Unreadable> {
        self.ask(Question::Imports)
    }

    pub fn lines(self) -> Result<Lines, Unreadable> {
        self.ask(Question::Lines)
    }

    pub fn with_probes(self, prefix: &str, probes: Probes) -> Result<String, Unreadable> {
        self.ask(Question::Probed { prefix: prefix.into(), probes })
    }

    pub fn statements(self) -> Result<Vec<Statement>, Unreadable> {
        self.ask(Question::Statements)
    }

    pub fn unconditional_code(self) -> Result<String, Unreadable> {
        self.ask(Question::UnconditionalCode)
    }

    pub fn items(self, containers: &[&str]) -> Result<Vec<Item>, Unreadable> {
        self.ask(Question::Items(containers.iter().map(|name| name.to_string()).collect()))
    }

    pub fn words(self) -> Result<Vec<String>, Unreadable> {
        self.ask(Question::Words)
    }

    /// The text with some of its own edits in it. Each knows its place, so this takes no parsing.
    pub fn schemata(self, edits: &[Edit], number: &str) -> Schemata {
        Schemata::of(self.grammar, str::from_utf8(self.text).unwrap_or_default(), edits, number)
    }
}

fn encoded(answer: impl Serialize) -> postcard::Result<Vec<u8>> {
    postcard::to_stdvec(&Some(answer))
}

fn answer(grammar: &'static Grammar, text: &[u8], question: Question) -> postcard::Result<Vec<u8>> {
    let parsed = match question {
        Question::Edits { .. } | Question::Flips { .. } | Question::Lines | Question::Probed { .. } => {
            Parsed::parse_for_editing(grammar, text)
        }
        _ => Parsed::parse(grammar, text),
    };
    let Some(parsed) = parsed else { return postcard::to_stdvec(&None::<()>) };
    match question {
        Question::Comments => encoded(parsed.comments()),
        Question::DefinesType(name) => encoded(parsed.defines_type(&name)),
        Question::Edits { lines, most, words } => encoded(parsed.edits(&|line| lines.contains(&line), most, &words)),
        Question::Fingerprints => encoded(parsed.fingerprints()),
        Question::FirstDeclaration => encoded(parsed.first_declaration()),
        Question::FirstError => encoded(parsed.first_error()),
        Question::Flips { lines, most, count } => encoded(parsed.flips(&|line| lines.contains(&line), most, &count)),
        Question::Functions => encoded(parsed.functions()),
        Question::Imports => encoded(parsed.imports()),
        Question::Lines => encoded(parsed.lines()),
        Question::Probed { prefix, probes } => encoded(parsed.with_probes(&prefix, probes)),
        Question::Statements => encoded(parsed.statements()),
        Question::UnconditionalCode => encoded(parsed.unconditional_code()),
        Question::Items(containers) => encoded(parsed.items(&containers)),
        Question::Words => encoded(parsed.words()),
    }
}

/// The child's side: answers questions on standard input, until that closes.
pub fn serve(find_grammar: fn(&str) -> Option<&'static Grammar>) -> io::Result<()> {
    judge_sandbox::serve_isolated(|request| {
        let Request { grammar, text, question } = postcard::from_bytes(request).map_err(io::Error::other)?;
        let grammar =
            find_grammar(grammar).ok_or_else(|| io::Error::other(format!("there is no grammar `{grammar}`")))?;
        answer(grammar, text, question).map_err(io::Error::other)
    })
}
