//! Lines that are more than their items: grids, trees, graphs and commands.

use super::values::PERMITS;
use super::{Grounds, Piece, Writer, flags_text, quoted};
use crate::comparisons::Comparison;
use crate::layout::{self, Item, Length, Occurrence, Occurrences, whole};
use crate::prose::Section;
use crate::term::{NAME, Term, tidy_name};

impl Writer<'_> {
    /// Writes so many rows of some items as one thing, if they are one.
    pub(super) fn structure(&mut self, count: &Term, items: &[Item]) -> bool {
        let before = self.line.clone();
        self.cite_clauses(items);
        let piece = match items {
            [item] => self.grid(count, item).map(|text| Piece { key: item.name.clone(), text }),
            [_, _] | [_, _, _] => self
                .edges(count, items)
                .filter(|text| self.doubt(text) == 0)
                .map(|text| Piece { key: text.clone(), text }),
            _ => None,
        };
        let Some(piece) = piece else {
            self.line = before;
            return false;
        };
        self.put(vec![piece]);
        if let [item] = items {
            self.single_cells(item);
        }
        true
    }

    /// The characters of which a grid has just one.
    fn single_cells(&mut self, item: &Item) {
        let once = regex!(
            r"exactly one (?:\w+ )?`(.)`(?: and (?:exactly )?one `(.)`)?|`(.)`(?: and `(.)`)?[a-z ]* exactly once"
        );
        for (number, sentence) in self.facts.sentences.iter().enumerate() {
            for found in once.captures_iter(&sentence.text) {
                for cell in found.iter().skip(1).flatten() {
                    self.explain(number);
                    self.offer(format!("require count({}, {}) == 1", item.name, quoted(cell.as_str())));
                }
            }
        }
    }

    /// Whether there is one line fewer than some earlier value, as a tree has edges.
    pub(super) fn is_one_fewer(&self, count: &Term) -> bool {
        self.visible.iter().any(|name| Term::name(name).plus(-1) == *count)
    }

    fn grid(&mut self, rows: &Term, item: &Item) -> Option<String> {
        let is_text = self.is_text(&item.name);
        let occurrences = self.occurrences(&item.name);
        let is_spaced = occurrences.iter().any(|occurrence| occurrence.words.len() > 1);
        let columns = match &item.length {
            _ if is_text && is_spaced || !is_text && self.is_fraction(&item.name) => return None,
            Length::Counted(term) => term.to_string(),
            Length::One if is_text && self.said_of(item, regex!(r"(?i)distinct|different|서로 다")).is_none() => {
                Some(self.length(item)).filter(|length| !length.contains(".."))?
            }
            _ => return None,
        };
        let cells = if is_text { self.alphabet(item) } else { self.range(item) };
        Some(format!("{}: grid({rows}, {columns}, {cells})", item.name))
    }

    /// A sentence that promises something of the edges.
    fn says(&mut self, pattern: &regex::Regex) -> bool {
        let promises = |text: &str| pattern.is_match(text) && !regex!(PERMITS).is_match(&text.replace("can be no", ""));
        let Some(number) = self.facts.sentences.iter().position(|sentence| promises(&sentence.text)) else {
            return false;
        };
        self.explain(number);
        if self.facts.sentences[number].section == Section::Story {
            self.guess("that the story is about these edges".into());
        }
        true
    }

    /// Notes the relations between the ends of an edge that a kind of graph keeps.
    fn settle(&mut self, ends: &[Term; 2], comparison: Comparison) -> bool {
        let is_between = |sides: &[Term; 2]| sides.iter().all(|side| ends.contains(side)) && sides[0] != sides[1];
        let found = self
            .relations
            .iter()
            .enumerate()
            .filter(|(_, relation)| relation.comparison == comparison && is_between(&relation.sides));
        let found = Vec::from_iter(found.map(|(at, _)| at));
        self.line.relations.extend(&found);
        !found.is_empty()
    }

    fn edges(&mut self, count: &Term, items: &[Item]) -> Option<String> {
        let are_whole =
            items.iter().all(|item| item.is_single() && !self.is_text(&item.name) && !self.is_fraction(&item.name));
        let ends = [0, 1].map(|at| Term::name(&items[at].name));
        let guesses = self.line.guesses.len();
        if !are_whole {
            return None;
        }
        let base = items[..2].iter().flat_map(|item| self.words(&item.name)).filter_map(whole).min()?;
        let ranges = [self.range(&items[0]), self.range(&items[1])];
        let is_tree = self.is_one_fewer(count)
            && (self.is_from_samples
                || self.says(regex!(r"(?i)\btree\b|트리|木|\bconnected\b|\b(?:from|between) (?:any|every|each)\b")));
        let mut text = if is_tree {
            self.line.guesses.truncate(guesses);
            if self.is_from_samples {
                self.line.guesses.push("that it is a tree".into());
            }
            format!("tree({}", count.clone().plus(1))
        } else {
            let vertices = self
                .visible
                .iter()
                .find(|name| ranges[1].ends_with(&format!("..{name}")) && ranges[0].contains(&format!("..{name}")))?
                .clone();

            format!("graph({vertices}, {count}{}", self.graph_flags(&ends)?)
        };
        self.settle(&ends, Comparison::Unequal);
        if base == 0 {
            text += ", base = 0";
        }
        if let Some(weight) = items.get(2) {
            text += &format!(", weight = {}", self.range(weight));
        }
        Some(text + ")")
    }

    /// What the statement promises of a graph. `None` if it is nothing that plain rows would not keep.
    fn graph_flags(&mut self, ends: &[Term; 2]) -> Option<String> {
        let is_connected = self.says(regex!(
            r"(?i)graph is (?:\w+ and |(?:also )?guaranteed to be )?connected|connected (?:\w+ )?graph|연결 그래프|連結"
        ));
        let is_simple = self.says(regex!(r"(?i)simple (?:\w+ ){0,2}graph|is simple|(?:no|not|without|neither)\b.*(?:multi\w*|parallel|double)[ -]?edges|at most one (?:edge|road)|(?:no more than|at most) one [a-z ]{1,30}between|unordered pair.*at most once|같은 간선은 한 번|최대 한 개의 간선|単純"));
        let is_directed = is_simple && self.says(regex!(r"(?i)\bdirected\b|有向"));
        let mut flags = flags_text(&[("connected", is_connected), ("simple", is_simple), ("directed", is_directed)]);
        if flags.is_empty() {
            return None;
        }
        if !is_simple
            && (self.settle(ends, Comparison::Unequal) || self.says(regex!(r"(?i)(?:no|not|without)\b.*loops")))
        {
            flags += ", no_loops";
        }

        Some(flags)
    }

    /// The names that the statement gives to what follows a command, as in "`2 l r`".
    fn arguments_of(&self, command: &str, count: usize) -> Vec<String> {
        let pattern = crate::compile(&format!(
            r#"(?:^|[ `"']){}`?((?: {NAME}){{{count}}})(?:$|[`"':,)]| [^A-Za-z]| [a-z]{{2}})"#,
            regex::escape(command)
        ));
        let found = self.facts.sentences.iter().find_map(|sentence| pattern.captures(&sentence.text));
        let stated = found.map(|found| {
            found[1]
                .split_whitespace()
                .map(|name| crate::term::split(&tidy_name(name)).0.to_owned())
                .collect::<Vec<String>>()
        });
        let is_new = |names: &Vec<String>| {
            names.iter().enumerate().all(|(at, name)| !self.visible.contains(name) && !names[..at].contains(name))
        };
        stated.filter(is_new).unwrap_or_else(|| (1..=count).map(|number| format!("x{number}")).collect())
    }

    /// Writes a line whose first word says what follows, if it is one.
    pub(super) fn commands(&mut self, items: &[Item]) -> bool {
        let [item @ Item { length: Length::Rest, .. }] = items else { return false };
        let occurrences = self.occurrences(&item.name);
        let Some(commands) = layout::commands(occurrences.iter().map(|occurrence| occurrence.words)) else {
            return false;
        };
        self.cite_clauses(items);
        self.guess("that the samples have every kind of line".into());
        self.within("one of".into(), |writer| {
            for (command, uses) in commands {
                writer.command(item, command, uses[0].len());
            }
        });
        true
    }

    /// Writes one arm of the `one of`. Its arguments are items that the layout lacks, so another writer words them.
    fn command(&mut self, line: &Item, command: &str, argument_count: usize) {
        let names = self.arguments_of(command, argument_count);
        let arguments =
            Vec::from_iter(names.into_iter().map(|name| Item { name, length: Length::One, clause: line.clause }));
        let mut found = Occurrences::new();
        for (at, argument) in arguments.iter().enumerate() {
            let uses = self.occurrences(&line.name).iter().filter(|occurrence| occurrence.words[0] == command);
            let column = uses
                .map(|Occurrence { words, known }| Occurrence { words: &words[at + 1..at + 2], known: known.clone() });
            found.insert(argument.name.clone(), column.collect());
        }

        let items = Vec::from_iter(self.items.iter().copied().filter(|item| item.name != line.name).chain(&arguments));
        let mut arm = Writer {
            relations: super::bounds::in_names_of(&items, &self.facts.relations),
            items,
            found: &found,
            visible: self.visible.clone(),
            counts: self.counts.clone(),
            line: Grounds::default(),
            all: Grounds::default(),
            text: String::new(),
            pieces: Vec::new(),
            ..*self
        };
        let mut pieces = vec![Piece { key: String::new(), text: quoted(command) }];
        pieces.extend(arguments.iter().map(|argument| arm.item(argument)));

        // The arm has numbered the relations in its own way.
        let is_met = |at: &usize| {
            arm.line.relations.iter().any(|met| arm.relations[*met].sentence == self.relations[*at].sentence)
        };
        self.line = Grounds { relations: (0..self.relations.len()).filter(is_met).collect(), ..arm.line.clone() };
        self.put(pieces);
    }
}
