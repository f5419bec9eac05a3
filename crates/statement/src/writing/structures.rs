//! Lines that are more than their items: grids, trees, graphs and commands.

use super::values::PERMITS;
use super::{Grounds, Piece, Writer, quoted};
use crate::facts::Comparison;
use crate::layout::{self, Item, Length, Occurrence, Occurrences, whole};
use crate::prose::Section;
use crate::term::{NAME, Term, tidy_name};

impl Writer<'_> {
    /// Writes so many rows of some items as one thing, if they are one.
    pub(super) fn structure(&mut self, count: &Term, items: &[Item]) -> bool {
        let before = self.line.clone();
        self.cite_clauses(items);
        let text = match items {
            [item] => self.grid(count, item).map(|text| Piece { key: item.name.clone(), text }),
            [_, _] | [_, _, _] => self
                .edges(count, items)
                .map(|text| Piece { key: text.clone(), text })
                .filter(|own| self.doubt(&own.key) == 0),
            _ => None,
        };
        let is_one = text.is_some();
        match text {
            Some(piece) => self.put(vec![piece]),
            None => self.line = before,
        }
        if let ([item], true) = (items, is_one) {
            self.single_cells(item);
        }
        is_one
    }

    /// The characters of which a grid has just one.
    fn single_cells(&mut self, item: &Item) {
        let once = regex!(
            r"exactly one (?:\w+ )?`(.)`(?: and (?:exactly )?one `(.)`)?|`(.)`(?: and `(.)`)?[a-z ]* exactly once"
        );
        for (number, sentence) in self.facts.sentences.iter().enumerate() {
            for own in once.captures_iter(&sentence.text) {
                for cell in own.iter().skip(1).flatten() {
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
        let is_spaced = occurrences.iter().any(|own| own.words.len() > 1);
        let columns = match &item.length {
            _ if is_text && is_spaced || !is_text && self.is_fraction(&item.name) => return None,
            Length::Counted(term) => term.to_string(),
            Length::One if is_text && self.said_of(item, regex!(r"(?i)distinct|different|서로 다")).is_none() => {
                Some(self.length(item)).filter(|own| !own.contains(".."))?
            }
            _ => return None,
        };
        let cells = if is_text { self.alphabet(item) } else { self.range(item) };
        Some(format!("{}: grid({rows}, {columns}, {cells})", item.name))
    }

    /// A sentence that promises something of the edges.
    fn says(&mut self, pattern: &regex::Regex) -> bool {
        let found = self.facts.sentences.iter().position(|own| {
            pattern.is_match(&own.text) && !regex!(PERMITS).is_match(&own.text.replace("can be no", ""))
        });
        found.inspect(|number| self.explain(*number));
        let is_in_story = found.is_some_and(|number| self.facts.sentences[number].section == Section::Story);
        self.line.guesses.extend(
            is_in_story
                .then(|| "that the story is about these edges".into())
                .filter(|own| !self.line.guesses.contains(own)),
        );
        found.is_some()
    }

    /// Notes the relations between the ends of an edge that a kind of graph keeps.
    fn settle(&mut self, ends: &[Term; 2], comparison: Comparison) -> bool {
        let is_between = |sides: &[Term; 2]| sides.iter().all(|side| ends.contains(side)) && sides[0] != sides[1];
        let found =
            self.relations.iter().enumerate().filter(|(_, own)| own.comparison == comparison && is_between(&own.sides));
        let found = Vec::from_iter(found.map(|(at, _)| at));
        self.line.relations.extend(&found);
        !found.is_empty()
    }

    fn edges(&mut self, count: &Term, items: &[Item]) -> Option<String> {
        let are_whole =
            items.iter().all(|item| item.is_single() && !self.is_text(&item.name) && !self.is_fraction(&item.name));
        let ends = [0, 1].map(|at| Term::name(&items[at].name));
        let guesses = self.line.guesses.len();
        let base =
            items[..2].iter().flat_map(|item| self.words(&item.name)).filter_map(whole).min().filter(|_| are_whole)?;
        let ranges = [0, 1].map(|at| self.range(&items[at]));
        let is_tree = self.is_one_fewer(count)
            && (self.is_from_samples
                || self.says(regex!(r"(?i)\btree\b|트리|木|\bconnected\b|\b(?:from|between) (?:any|every|each)\b")));
        let mut text = if is_tree {
            self.line.guesses.truncate(guesses);
            self.line.guesses.extend(self.is_from_samples.then(|| "that it is a tree".into()));
            format!("tree({}", count.clone().plus(1))
        } else {
            let vertices = self
                .visible
                .iter()
                .find(|name| ranges[1].ends_with(&format!("..{name}")) && ranges[0].contains(&format!("..{name}")))?
                .clone();
            let is_connected =
                self.says(regex!(r"(?i)graph is (?:\w+ and |(?:also )?guaranteed to be )?connected|connected (?:\w+ )?graph|연결 그래프|連結"));
            let is_simple = self.says(regex!(r"(?i)simple (?:\w+ ){0,2}graph|is simple|(?:no|not|without|neither)\b.*(?:multi\w*|parallel|double)[ -]?edges|at most one (?:edge|road)|(?:no more than|at most) one [a-z ]{1,30}between|unordered pair.*at most once|같은 간선은 한 번|최대 한 개의 간선|単純"));
            let is_directed = is_simple && self.says(regex!(r"(?i)\bdirected\b|有向"));
            let flags = [(is_connected, ", connected"), (is_simple, ", simple"), (is_directed, ", directed")];
            let mut flags = Some(flags.map(|(holds, flag)| if holds { flag } else { "" }).concat())
                .filter(|flags| !flags.is_empty())?;
            if !is_simple
                && (self.settle(&ends, Comparison::Unequal) || self.says(regex!(r"(?i)(?:no|not|without)\b.*loops")))
            {
                flags += ", no_loops";
            }
            format!("graph({vertices}, {count}{flags}")
        };
        self.settle(&ends, Comparison::Unequal);
        text += if base == 0 { ", base = 0" } else { "" };
        text.extend(items.get(2).map(|weight| format!(", weight = {}", self.range(weight))));
        Some(text + ")")
    }

    /// The names that the statement gives to what follows a command, as in "`2 l r`".
    fn arguments_of(&self, command: &str, count: usize) -> Vec<String> {
        let pattern = crate::compile(&format!(
            r#"(?:^|[ `"']){}`?((?: {NAME}){{{count}}})(?:$|[`"':,)]| [^A-Za-z]| [a-z]{{2}})"#,
            regex::escape(command)
        ));
        let found = self.facts.sentences.iter().find_map(|own| pattern.captures(&own.text));
        let stated = found.map(|own| {
            own[1]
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
        let Some(commands) = layout::commands(occurrences.iter().map(|own| own.words)) else { return false };
        self.cite_clauses(items);
        self.guess("that the samples have every kind of line".into());
        self.within("one of".into(), |writer| {
            for (command, uses) in commands {
                let names = writer.arguments_of(command, uses[0].len());
                let arguments = Vec::from_iter(names.into_iter().map(|name| Item {
                    name,
                    length: Length::One,
                    clause: item.clause,
                }));
                let column = |(at, argument): (usize, &Item)| {
                    let own = occurrences.iter().filter(|own| own.words[0] == command);
                    (
                        argument.name.clone(),
                        own.map(|own| Occurrence { words: &own.words[at + 1..at + 2], known: own.known.clone() })
                            .collect(),
                    )
                };
                let found: Occurrences<'_> = arguments.iter().enumerate().map(column).collect();
                let items =
                    Vec::from_iter(writer.items.iter().copied().filter(|own| own.name != item.name).chain(&arguments));
                let relations = super::bounds::in_names_of(&items, &writer.facts.relations);
                let visible = writer.visible.clone();
                let counts = writer.counts.clone();
                let all = Grounds::default();
                let mut arm = Writer {
                    items,
                    found: &found,
                    relations,
                    visible,
                    counts,
                    line: Grounds::default(),
                    all,
                    text: String::new(),
                    pieces: Vec::new(),
                    ..*writer
                };
                let word = Piece { key: String::new(), text: quoted(command) };
                let pieces = Vec::from_iter([word].into_iter().chain(arguments.iter().map(|own| arm.item(own))));
                // The arm has numbered the relations in its own way.
                let is_met = |at: &usize| {
                    arm.line.relations.iter().any(|own| arm.relations[*own].sentence == writer.relations[*at].sentence)
                };
                writer.line =
                    Grounds { relations: (0..writer.relations.len()).filter(is_met).collect(), ..arm.line.clone() };
                writer.put(pieces);
            }
        });
        true
    }
}
