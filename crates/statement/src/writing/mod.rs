//! Writes a layout as a spec, with the facts as its bounds. Each line cites its sentences, and says what it guesses.

mod bounds;
mod structures;
mod texts;
mod values;

use std::collections::{BTreeSet, HashMap};

use judge_testgen::{Span, Spec};

use crate::Draft;
use crate::facts::{Facts, Relation};
use crate::layout::{self, Count, Item, Length, Occurrence, Occurrences, Part, Sample};
use crate::prose::Section;

const MOST_RETREATS: usize = 40;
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

fn citation(text: &str) -> String {
    let end = text.char_indices().nth(LONGEST_CITATION).map_or(text.len(), |(at, _)| at);
    format!("\"{}{}\"", judge_model::printable(&text[..end]), if end < text.len() { "…" } else { "" })
}

impl<'a> Writer<'a> {
    fn occurrences(&self, name: &str) -> &'a [Occurrence<'a>] {
        self.found.get(name).map_or(&[], Vec::as_slice)
    }

    fn words(&self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.occurrences(name).iter().flat_map(|own| own.words).copied()
    }

    fn doubt(&self, key: &str) -> u8 {
        self.doubts.get(key).copied().unwrap_or(0)
    }

    fn guess(&mut self, what: String) {
        self.line.guesses.extend(Some(what).filter(|what| !self.line.guesses.contains(what)));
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
        let starts = |(_, own): &(usize, &crate::prose::Sentence)| {
            own.starts_clause && items.iter().any(|item| item.clause == own.clause)
        };
        self.line.sentences.extend(self.facts.sentences.iter().enumerate().filter(starts).map(|(number, _)| number));
    }

    fn parts(&mut self, parts: &'a [Part], in_rows: bool) {
        for part in parts {
            match part {
                Part::Line(items) if in_rows && self.commands(items) => {}
                Part::Line(items) => {
                    self.cite_clauses(items);
                    let pieces = items.iter().map(|item| self.item(item)).collect();
                    self.put(pieces);
                    self.conditions(items, in_rows);
                }
                Part::Repeat(Count::Given(count), body)
                    if let [Part::Line(items)] = &body[..]
                        && self.structure(count, items) => {}
                Part::Repeat(count, body) => {
                    let most = layout::items(body).first().map_or(0, |item| self.occurrences(&item.name).len());
                    let range = if self.doubt("") == 0 {
                        format!("1..{}", values::round_up(most as i128))
                    } else {
                        "0..10^6".into()
                    };
                    let opening = match count {
                        Count::Given(count) => format!("repeat {count}"),
                        Count::Until(last) => format!("repeat {range} until {}", quoted(last)),
                        Count::Eof => format!("repeat {range} until eof"),
                    };
                    self.line.guesses.extend((!matches!(count, Count::Given(_))).then(|| "how many there are".into()));
                    if matches!((count, &body[..]), (Count::Given(count), [Part::Line(items)]) if items.len() > 1 && self.is_one_fewer(count))
                    {
                        self.guess("that these need not be the edges of a tree".into());
                    }
                    self.within(opening, |own| own.parts(body, body.len() == 1));
                    self.sums(body);
                }
            }
        }
    }

    /// The sentences about the input that the spec may not do justice to.
    fn not_understood(&self) -> Vec<String> {
        let harmless = regex!(
            r"(?i)^(?:(?:all|each|every)\b[^<]{0,40}|[\w{}, ]+) (?:are|is) (?:all |an? )?integers?$|input is given|following format|整数(である)?$|与えられる$|정수(이다)?$|^(?:each|the|this|then|descriptions?)\b[a-z ,]*(?:test ?cases?|follows?|lines)$|^[^<]*(?:공백|빈 ?칸)[^,]*(?:구분|주어)[^,]*$|표준 입력|케이스로 (?:이루어|구성)"
        );
        let qualifies = regex!(
            r"(?i)guarante|\b(?:distinct|different|unique|always|never|no|none|exactly|sorted|(?:ing|ogical|wise) order|even|odd|prime|permutation|connected|a tree|valid|at least one|pairwise|only one|(?:first|last) (?:character|letter|digit)s?)\b|처음과 마지막|보장|항상|서로|중복|없|않는?[ 다]|오름차순|내림차순|홀수|짝수|배수|유일|하나 이상|경우만"
        );
        let is_open = |number: &usize| {
            let own = &self.facts.sentences[*number];
            let all = &self.all;
            let is_left = |(at, relation): (usize, &Relation)| {
                relation.sentence == *number && !all.relations.contains(&at) && self.is_about_items(relation)
            };
            let has_bounds = self.facts.unnamed.iter().any(|own| own.sentence == *number);
            let text =
                regex!(r"(?i)no (?:more|less|greater)|(?:넘지|초과하지|크지|작지) 않").replace_all(&own.text, "");
            // Some pages repeat the input section, and the copy counts as story.
            let is_promise = own.section == Section::Story
                && regex!(r"(?i)is guaranteed|are (?:all |pairwise )?distinct|보장|모두 다[른르]").is_match(&own.text)
                && !all.explained.contains(number)
                && self.facts.sentences[..*number].iter().all(|earlier| earlier.text != own.text);
            is_promise
                || own.section != Section::Story
                    && (self.relations.iter().enumerate().any(is_left)
                        || self.facts.unread.contains(number)
                        || self.facts.unnamed.iter().enumerate().any(|(at, own)| {
                            own.sentence == *number && !all.unnamed.contains(&at) && !self.is_named(own)
                        })
                        || qualifies.is_match(&text) && !all.explained.contains(number)
                        || !all.sentences.contains(number)
                            && !own.starts_clause
                            && !has_bounds
                            && !harmless.is_match(&own.text))
        };
        (0..self.facts.sentences.len())
            .filter(is_open)
            .map(|number| self.facts.sentences[number].text.clone())
            .collect()
    }
}

fn finished(
    facts: &Facts<'_>,
    body: &str,
    guesses: usize,
    not_understood: Vec<String>,
    is_from_statement: bool,
) -> Draft {
    let start = match () {
        () if is_from_statement => {
            "Drafted from the statement. Check it against the words that it cites, and then delete this line."
        }
        () if facts.sentences.is_empty() => {
            "Drafted from no statement. Replace each guess with the true bounds, and then delete this line."
        }
        () => {
            "Drafted from the samples, since the statement was not understood. Replace each guess with its bounds, and then delete this line."
        }
    };
    let open: String =
        not_understood.iter().take(30).map(|text| format!("# not understood: {}\n", citation(text))).collect();
    Draft { spec: format!("# {start}\n{body}{open}"), is_from_statement, guesses, not_understood }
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
pub(crate) fn write(
    parts: &[Part],
    is_sure: bool,
    facts: &Facts<'_>,
    samples: &[Sample<'_>],
    inputs: &[&str],
) -> Option<Draft> {
    let found = layout::fit(parts, samples)?;
    let items = layout::items(parts);
    let mut doubts = Doubts::new();
    for _ in 0..MOST_RETREATS {
        let (visible, line, all, text, pieces) = Default::default();
        let relations = bounds::in_names_of(&items, &facts.relations);
        let mut writer = Writer {
            facts,
            items: items.clone(),
            found: &found,
            doubts: &doubts,
            is_from_samples: !is_sure && facts.sentences.is_empty(),
            relations,
            counts: layout::counts(parts),
            visible,
            depth: 0,
            line,
            all,
            text,
            pieces,
        };
        writer.line.guesses.extend((!is_sure && !facts.sentences.is_empty()).then(|| "the shape of the input".into()));
        writer.parts(parts, false);
        let Some(span) = fault(&writer.text, inputs) else {
            let is_from_statement = !writer.all.sentences.is_empty() || is_sure;
            return Some(finished(
                facts,
                &writer.text,
                writer.all.guesses.len(),
                writer.not_understood(),
                is_from_statement,
            ));
        };
        let (_, key) = writer.pieces.into_iter().rfind(|(own, _)| own.start <= span.start)?;
        let times = doubts.entry(key).or_default();
        *times = Some(*times + 1).filter(|times| *times < 4)?;
    }
    None
}

/// For samples that have no layout.
pub(crate) fn any_text(facts: &Facts<'_>, inputs: &[&str]) -> Draft {
    let symbols: BTreeSet<char> = inputs.concat().chars().filter(|own| !own.is_control()).chain([' ']).collect();
    let body = match inputs {
        [] => "n: int(1..100)  # guess: everything\nints(n, 1..1000)\n".into(),
        _ => format!(
            "repeat 0..10^6 until eof {{\n  line(0..10^6, {})  # guess: everything\n}}\n",
            texts::guessed_class(&symbols)
        ),
    };
    let stated = facts.sentences.iter().filter(|own| own.section != Section::Story);
    finished(facts, &body, 1, stated.map(|own| own.text.clone()).collect(), false)
}

impl Item {
    fn is_single(&self) -> bool {
        self.length == Length::One
    }
}
