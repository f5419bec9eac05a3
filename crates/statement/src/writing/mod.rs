//! Writes a layout as a spec, with the facts as its bounds. Each line cites its sentences, and says what it guesses.

mod bounds;
mod conditions;
mod left_over;
mod structures;
mod texts;
mod values;

use std::collections::{BTreeSet, HashMap};

use judge_testgen::{Span, Spec};

use crate::Draft;
use crate::facts::{Facts, Relation};
use crate::layout::{self, Count, Item, Occurrence, Occurrences, Part, Placement, Proposal, Sample};
use crate::prose::{Section, Sentence};

/// How often a spec is written before its layout is given up, and how often one piece may be doubted.
/// Each retreat checks a whole spec against the samples again.
const MOST_RETREATS: usize = 40;
const MOST_DOUBTS: u8 = 3;
/// In characters. Enough to find the sentence by, and short enough for a comment.
const LONGEST_CITATION: usize = 150;

/// How often each piece of the spec has been contradicted by a sample, or has left no input possible.
type Doubts = HashMap<String, u8>;

/// A part of a line that can be taken back by itself.
struct Piece {
    key: String,
    text: String,
}

/// What the line that is being written rests on.
#[derive(Clone, Default)]
struct Grounds {
    sentences: BTreeSet<usize>,
    /// Those of them whose words of qualification it accounts for.
    explained: BTreeSet<usize>,
    relations: BTreeSet<usize>,
    unnamed: BTreeSet<usize>,
    guesses: Vec<String>,
}

struct Writer<'a> {
    facts: &'a Facts<'a>,
    items: Vec<&'a Item>,
    found: &'a Occurrences<'a>,
    doubts: &'a Doubts,
    /// Whether there is nothing else to go by.
    is_from_samples: bool,
    /// In the names of the items.
    relations: Vec<Relation>,
    /// The items that say how many there are of something.
    counts: Vec<String>,
    /// The items of one value that a bound here may use.
    visible: Vec<String>,
    depth: usize,
    line: Grounds,
    /// Those of all the lines so far.
    all: Grounds,
    text: String,
    pieces: Vec<(Span, String)>,
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// The flags that hold, each with its comma, to follow a kind's other arguments.
fn flags_text(flags: &[(&str, bool)]) -> String {
    flags.iter().filter(|(_, holds)| *holds).map(|(flag, _)| format!(", {flag}")).collect()
}

fn citation(text: &str) -> String {
    let end = text.char_indices().nth(LONGEST_CITATION).map_or(text.len(), |(at, _)| at);
    format!("\"{}{}\"", judge_model::printable(&text[..end]), if end < text.len() { "…" } else { "" })
}

impl<'a> Writer<'a> {
    fn occurrences(&self, name: &str) -> &'a [Occurrence<'a>] {
        self.found.get(name).map_or(&[], Vec::as_slice)
    }

    fn words(&self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.occurrences(name).iter().flat_map(|occurrence| occurrence.words).copied()
    }

    fn doubt(&self, key: &str) -> u8 {
        self.doubts.get(key).copied().unwrap_or(0)
    }

    fn guess(&mut self, what: String) {
        if !self.line.guesses.contains(&what) {
            self.line.guesses.push(what);
        }
    }

    fn explain(&mut self, sentence: usize) {
        self.line.sentences.insert(sentence);
        self.line.explained.insert(sentence);
    }

    /// Writes a line, with its grounds as comments.
    fn put(&mut self, pieces: Vec<Piece>) {
        let line = std::mem::take(&mut self.line);
        let indent = "  ".repeat(self.depth);
        for sentence in line.sentences.difference(&self.all.sentences) {
            self.text += &format!("{indent}# {}\n", citation(&self.facts.sentences[*sentence].text));
        }
        self.text += &indent;
        for (at, Piece { key, text }) in pieces.into_iter().enumerate() {
            self.text += if at > 0 { ", " } else { "" };
            self.pieces.push((self.text.len()..self.text.len() + text.len(), key));
            self.text += &text;
        }
        if !line.guesses.is_empty() {
            self.text += &format!("  # guess: {}", line.guesses.join("; "));
            self.all.guesses.push(line.guesses.concat());
        }
        self.text.push('\n');
        self.all.sentences.extend(line.sentences);
        self.all.explained.extend(line.explained);
        self.all.relations.extend(line.relations);
        self.all.unnamed.extend(line.unnamed);
    }

    /// Writes a statement unless it has been contradicted, and says whether it did.
    fn offer(&mut self, text: String) -> bool {
        let is_sound = self.doubt(&text) == 0 && !self.pieces.iter().any(|(_, key)| *key == text);
        if is_sound {
            self.put(vec![Piece { key: text.clone(), text }]);
        }
        self.line = Grounds::default();
        is_sound
    }

    fn within(&mut self, opening: String, body: impl FnOnce(&mut Self)) {
        let visible = self.visible.len();
        self.put(vec![Piece { key: String::new(), text: format!("{opening} {{") }]);
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.visible.truncate(visible);
        self.put(vec![Piece { key: String::new(), text: "}".into() }]);
    }

    fn cite_clauses(&mut self, items: &[Item]) {
        let starts = |(_, sentence): &(usize, &Sentence)| {
            sentence.starts_clause && items.iter().any(|item| item.clause == sentence.clause)
        };
        self.line.sentences.extend(self.facts.sentences.iter().enumerate().filter(starts).map(|(number, _)| number));
    }

    fn parts(&mut self, parts: &'a [Part], placement: Placement) {
        for part in parts {
            match part {
                Part::Line(items) if placement == Placement::InRows && self.commands(items) => {}
                Part::Line(items) => {
                    self.cite_clauses(items);
                    let pieces = items.iter().map(|item| self.item(item)).collect();
                    self.put(pieces);
                    self.conditions(items, placement);
                }
                Part::Repeat(Count::Given(count), body)
                    if let [Part::Line(items)] = &body[..]
                        && self.structure(count, items) => {}
                Part::Repeat(count, body) => self.repeat(count, body),
            }
        }
    }

    fn repeat(&mut self, count: &Count, body: &'a [Part]) {
        let most = layout::items(body).first().map_or(0, |item| self.occurrences(&item.name).len());
        let range =
            if self.doubt("") == 0 { format!("1..{}", values::round_up(most as i128)) } else { "0..10^6".into() };
        let opening = match count {
            Count::Given(count) => format!("repeat {count}"),
            Count::Until(last) => format!("repeat {range} until {}", quoted(last)),
            Count::Eof => format!("repeat {range} until eof"),
        };
        match (count, body) {
            (Count::Until(_) | Count::Eof, _) => self.line.guesses.push("how many there are".into()),
            (Count::Given(count), [Part::Line(items)]) if items.len() > 1 && self.is_one_fewer(count) => {
                self.guess("that these need not be the edges of a tree".into());
            }
            _ => {}
        }
        let placement = if body.len() == 1 { Placement::InRows } else { Placement::Alone };
        self.within(opening, |writer| writer.parts(body, placement));
        self.sums(body);
    }
}

/// Puts a first line on a draft's spec, and lists at its end what was not understood.
fn with_notes(facts: &Facts<'_>, draft: Draft) -> Draft {
    let start = if draft.is_from_statement {
        "Drafted from the statement. Check it against the words that it cites, and then delete this line."
    } else if facts.sentences.is_empty() {
        "Drafted from no statement. Replace each guess with the true bounds, and then delete this line."
    } else {
        "Drafted from the samples, since the statement was not understood. Replace each guess with its bounds, and then delete this line."
    };
    let open: String =
        draft.not_understood.iter().take(30).map(|text| format!("# not understood: {}\n", citation(text))).collect();
    Draft { spec: format!("# {start}\n{}{open}", draft.spec), ..draft }
}

/// Where a spec is at fault, if it is.
fn fault(text: &str, inputs: &[&str]) -> Option<Span> {
    let spec = match Spec::parse(text, &[]) {
        Ok(spec) => spec,
        Err(error) => return Some(error.span),
    };
    let rejection = inputs.iter().find_map(|input| spec.read(input.as_bytes()).err()).map(|illegal| illegal.rule);
    rejection.or_else(|| spec.check_satisfiable().err().map(|error| error.span))
}

/// `None` unless some spec of this layout accepts every input.
pub(crate) fn write(proposal: &Proposal, facts: &Facts<'_>, samples: &[Sample<'_>], inputs: &[&str]) -> Option<Draft> {
    let &Proposal { ref parts, is_sure } = proposal;
    let found = layout::fit(parts, samples)?;
    let items = layout::items(parts);
    let mut doubts = Doubts::new();
    for _ in 0..MOST_RETREATS {
        let relations = bounds::in_names_of(&items, &facts.relations);
        let mut writer = Writer {
            facts,
            items: items.clone(),
            found: &found,
            doubts: &doubts,
            is_from_samples: !is_sure && facts.sentences.is_empty(),
            relations,
            counts: layout::counts(parts),
            visible: Vec::new(),
            depth: 0,
            line: Grounds::default(),
            all: Grounds::default(),
            text: String::new(),
            pieces: Vec::new(),
        };
        if !is_sure && !facts.sentences.is_empty() {
            writer.guess("the shape of the input".into());
        }
        writer.parts(parts, Placement::Alone);
        let Some(span) = fault(&writer.text, inputs) else {
            let is_from_statement = !writer.all.sentences.is_empty() || is_sure;
            let not_understood = writer.not_understood();
            let guesses = writer.all.guesses.len();
            return Some(with_notes(facts, Draft { spec: writer.text, is_from_statement, guesses, not_understood }));
        };

        let (_, key) = writer.pieces.into_iter().rfind(|(piece, _)| piece.start <= span.start)?;
        let times = doubts.entry(key).or_default();
        *times += 1;
        if *times > MOST_DOUBTS {
            return None;
        }
    }
    None
}

/// For samples that have no layout.
pub(crate) fn any_text(facts: &Facts<'_>, inputs: &[&str]) -> Draft {
    let symbols: BTreeSet<char> = inputs.concat().chars().filter(|symbol| !symbol.is_control()).chain([' ']).collect();
    let spec = match inputs {
        [] => "n: int(1..100)  # guess: everything\nints(n, 1..1000)\n".into(),
        _ => format!(
            "repeat 0..10^6 until eof {{\n  line(0..10^6, {})  # guess: everything\n}}\n",
            texts::guessed_class(&symbols)
        ),
    };
    let stated = facts.sentences.iter().filter(|sentence| sentence.section != Section::Story);
    let not_understood = stated.map(|sentence| sentence.text.clone()).collect();
    with_notes(facts, Draft { spec, is_from_statement: false, guesses: 1, not_understood })
}
