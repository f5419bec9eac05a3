//! Searches for the layouts that fit every sample, the cheapest first. A layout pays for each way in which it departs from
//! the clauses, and where there are none, for each of its parts.

use std::collections::BTreeMap;

use crate::layout::{self, Count, Cursor, Item, Length, Occurrences, Part, Sample, commands, whole};
use crate::prose::{Clause, Prose};
use crate::term::Term;

const MOST_STEPS: usize = 1500;
/// How many words the candidates of one search may read in all.
const MOST_WORK: usize = 400_000;
const MOST_PARTS: usize = 14;
const MOST_ITEMS: usize = 10;
const MOST_LAYOUTS: usize = 4;
/// A layout that costs more than this is marked as a guess.
const SURE: u32 = 16;
/// The costs of a clause that describes no line, and of a line that has no clause while some are left.
const IDLE_CLAUSE: u32 = 15;
const IDLE_BARE_CLAUSE: u32 = 2;
const UNDESCRIBED: u32 = 8;
/// Of a count that the clause does not give, and of ignoring one that it does.
const UNSTATED: u32 = 9;
const IGNORED: u32 = 22;
/// Of an item that is a number in one place and text in another.
const MIXED: u32 = 30;

#[derive(Clone)]
struct State<'a> {
    parts: Vec<Part>,
    /// Where the parts of one case start, and how many cases there are. The cursors go through the first case only.
    cases: Option<(usize, Count)>,
    cursors: Vec<Cursor<'a>>,
    clause: usize,
    /// Whether that clause has described a line already.
    is_begun: bool,
    is_whole: bool,
}

struct Search<'a> {
    clauses: &'a [Clause],
    prose: &'a Prose,
    samples: &'a [Sample<'a>],
    /// By cost, and then by age.
    open: BTreeMap<(u32, usize), State<'a>>,
    made: usize,
    work: usize,
}

fn mixing(found: &Occurrences<'_>) -> u32 {
    let is_mixed = |all: &&Vec<layout::Occurrence<'_>>| {
        let are_numbers =
            || all.iter().filter(|own| own.words.len() == 1).map(|own| own.words[0].parse::<f64>().is_ok());
        are_numbers().any(|is| is) && are_numbers().any(|is| !is)
    };
    MIXED * found.values().filter(is_mixed).count() as u32
}

impl State<'_> {
    fn is_taken(&self, name: &str) -> bool {
        layout::items(&self.parts).iter().any(|item| item.name == name)
    }

    /// A clause's count, in the names of this layout.
    fn stated(&self, count: Option<&Term>) -> Option<Term> {
        count?.map(&|own| {
            let names = || self.cursors[0].known.iter().map(|(name, _)| name);
            let alike = || {
                names().find(|name| own.subject().is_some_and(|own| name.eq_ignore_ascii_case(&own.replace('_', ""))))
            };
            Some(
                names()
                    .find(|name| Some(name.as_str()) == own.subject())
                    .or_else(alike)
                    .map_or(own.clone(), |name| Term::name(name)),
            )
        })
    }

    /// What a count may be if no clause gives it, with its cost.
    fn counts(&self) -> Vec<(Term, u32)> {
        let known = &self.cursors[0].known;
        let mut all = Vec::new();
        let is_used = |name: &Term| {
            layout::items(&self.parts).iter().any(|item| item.length == Length::Counted(name.clone()))
                || self.parts.iter().any(|part| matches!(part, Part::Repeat(Count::Given(term), _) if term == name))
        };
        let own = known
            .iter()
            .filter(|(name, _)| !matches!(&self.cases, Some((_, Count::Given(Term::Name(cases)))) if cases == name));
        for (at, (name, _)) in own.enumerate().take(MOST_ITEMS) {
            let name = Term::name(name);
            all.extend([
                (name.clone(), u32::from(is_used(&name))),
                (name.clone().plus(-1), 7),
                (name.clone().plus(1), 18),
            ]);
            all.extend([(Term::Whole(2).with('*', name.clone()), 18), (Term::Whole(2).with('^', name.clone()), 24)]);
            all.extend(known[..at].iter().map(|(other, _)| (Term::name(other).with('+', name.clone()), 20)));
        }
        all
    }
}

impl<'a> Search<'a> {
    fn push(&mut self, cost: u32, state: State<'a>) {
        self.made += 1;
        self.open.insert((cost, self.made), state);
    }

    /// What the next line may be, each with its cost and the names of the clause that it leaves over.
    fn lines(&self, state: &State<'a>, clause: Option<&Clause>, in_rows: bool) -> Vec<(Vec<Item>, u32, usize)> {
        let Some(words) = state.cursors.iter().find_map(|cursor| cursor.lines.first()) else { return Vec::new() };
        let fresh = Vec::from_iter(clause.iter().flat_map(|own| &own.names).filter(|name| !state.is_taken(name)));
        let is_free = |name: &String| !state.is_taken(name) && !self.clauses.iter().any(|own| own.names.contains(name));
        let line = |singles: usize, last: Option<Length>| {
            let letters = |own: &'static str| {
                own.chars()
                    .map(String::from)
                    .chain((1..).map(move |number| format!("{}{number}", &own[..1])))
                    .filter(is_free)
            };
            let mut sizes = letters("nmkqrcdp");
            let mut values = letters("abxyzuvwefgh");
            let lengths = std::iter::repeat_n(Length::One, singles).chain(last).enumerate();
            Vec::from_iter(lengths.map(|(at, length)| {
                let is_size =
                    length == Length::One && !in_rows && words.get(at).is_some_and(|word| whole(word).is_some());
                let name = fresh
                    .get(at)
                    .map(|own| (*own).clone())
                    .or_else(|| if is_size { sizes.next() } else { values.next() });
                Item { name: name.unwrap_or_default(), length, clause: clause.and_then(|own| own.number) }
            }))
        };
        let size = words.len();
        let many = state.stated(clause.and_then(|own| own.many.as_ref()));
        let is_binding = !in_rows && !state.is_begun && clause.is_some_and(|own| !own.is_loose);
        let is_indexed = fresh.first().is_some_and(|name| clause.is_some_and(|own| own.indexed.contains(name)));
        let mut all = Vec::new();
        if size <= MOST_ITEMS {
            let cost = match (clause, fresh.len()) {
                (None, _) => 8 + 3 * size as u32 + size as u32 / 2,
                (_, names) if names >= size => 0,
                (_, 0) if many == Some(Term::Whole(size as i128)) => 1,
                (_, 0) => 1 + 3 * size as u32,
                (_, names) => 8 + 3 * (size - names) as u32,
            };
            let is_ignoring = is_binding
                && (is_indexed && fresh.len() == 1
                    || many
                        .as_ref()
                        .is_some_and(|term| term.value(&state.cursors[0].known).is_some() && !term.names().is_empty()));
            all.push((line(size, None), cost + u32::from(is_ignoring) * IGNORED / 2, fresh.len().saturating_sub(size)));
        }
        for singles in 0..=size.min(3) {
            let own = Vec::from_iter(line(singles, None).iter().map(|item| (Term::name(&item.name), UNSTATED + 2)));
            let counts = state.counts().into_iter().map(|(term, cost)| {
                (
                    term,
                    cost + if is_indexed {
                        2
                    } else if clause.is_some() {
                        5
                    } else {
                        UNSTATED
                    },
                )
            });
            let stated = many.clone().map(|term| {
                (
                    term.clone(),
                    if term.names().is_empty() && (fresh.len() > 1 || size < 5 && fresh.is_empty()) {
                        UNSTATED
                    } else {
                        0
                    },
                )
            });
            let fixed = (singles == 0 && size > 4).then_some((Term::Whole(size as i128), 24));
            for (term, cost) in
                stated.into_iter().chain(counts.filter(|_| size > 1 || clause.is_some())).chain(own).chain(fixed)
            {
                let is_glued =
                    size == singles + 1 && term.value(&state.cursors[0].known).is_some_and(|length| length > 1);
                let singles_cost = if fresh.len() > singles { 0 } else { 6 * singles as u32 };
                if !is_glued || cost == 0 {
                    all.push((
                        line(singles, Some(Length::Counted(term))),
                        cost + singles_cost,
                        fresh.len().saturating_sub(singles + 1),
                    ));
                }
            }
        }
        let rest = if clause.is_some_and(|own| own.has_spaces) { if size > 1 { 0 } else { 7 } } else { 32 };
        all.push((line(0, Some(Length::Rest)), rest, fresh.len().saturating_sub(1)));
        all
    }

    /// Each part that may come next, with its cost and the names that it leaves over.
    fn parts(&self, state: &State<'a>, clause: Option<&Clause>) -> Vec<(Part, u32, usize)> {
        let [rows, many] = [clause.and_then(|own| own.rows.as_ref()), clause.and_then(|own| own.many.as_ref())]
            .map(|own| state.stated(own));
        let is_cases = matches!(&state.cases, Some((_, Count::Given(term))) if Some(term) == rows.as_ref());
        let is_binding = rows.as_ref().is_some_and(|term| term.value(&state.cursors[0].known).is_some())
            && !is_cases
            && !state.is_begun
            && clause.is_some_and(|own| {
                !own.is_loose && (own.names.is_empty() || rows.as_ref().is_some_and(|term| !term.names().is_empty()))
            });
        let ignoring = if is_binding { IGNORED } else { 0 };
        let mut all = Vec::from_iter(
            self.lines(state, clause, false)
                .into_iter()
                .map(|(line, cost, left)| (Part::Line(line), cost + ignoring, left)),
        );
        let all_left =
            Some((Term::Whole(state.cursors[0].lines.len() as i128), 30)).filter(|_| state.cursors[0].lines.len() > 3);
        // A number alone on the line before is likelier a count than one more of the rows.
        let is_just_read = |term: &Term| matches!(state.parts.last(), Some(Part::Line(line)) if clause.is_none() && line.len() == 1 && Term::name(&line[0].name) == *term);
        let unstated = state.counts().into_iter().chain(all_left).map(|(term, cost)| {
            let likelier = if is_just_read(&term) { UNSTATED / 2 + 1 } else { 0 };
            (term, cost + UNSTATED + ignoring - likelier)
        });
        let counts =
            rows.map(|term| (term, 0)).into_iter().chain(many.map(|term| (term, 3 + ignoring))).chain(unstated);
        let lines = self.lines(state, clause, true);
        for (count, count_cost) in counts {
            let rows = |cursor: &Cursor<'a>| cursor.lines.get(..usize::try_from(count.value(&cursor.known)?).ok()?);
            let Some(rows) = state.cursors.iter().map(rows).collect::<Option<Vec<_>>>() else { continue };
            let rows = || rows.iter().flat_map(|own| own.iter().map(Vec::as_slice));
            // Any lines pass for commands if each starts with a word of its own.
            let as_commands =
                commands(rows()).filter(|_| rows().map(<[_]>::len).min() < rows().map(<[_]>::len).max()).map(|all| {
                    10 + 7 * all.iter().filter(|(word, uses)| uses.len() == 1 && whole(word).is_some()).count() as u32
                });
            for (line, cost, left) in &lines {
                let (cost, left) =
                    as_commands.filter(|_| line[0].length == Length::Rest).map_or((*cost, *left), |cost| (cost, 0));
                all.push((
                    Part::Repeat(Count::Given(count.clone()), vec![Part::Line(line.clone())]),
                    count_cost + cost,
                    left,
                ));
            }
        }
        all
    }

    /// The ways in which all that follows may be repeated.
    fn case_counts(&self, state: &State<'a>) -> Vec<(Count, u32)> {
        let Prose { has_cases, has_closing_line, runs_to_the_end, .. } = *self.prose;
        let known = &state.cursors[0].known;
        let is_stated = |name: &str| self.clauses[state.clause..].iter().any(|own| own.rows == Some(Term::name(name)));
        let cost = |name: &str| {
            if has_cases && known.len() == 1 {
                0
            } else if is_stated(name) {
                4
            } else {
                13
            }
        };
        let mut all = Vec::from_iter(known.iter().map(|(name, _)| (Count::Given(Term::name(name)), cost(name))));
        let last = self.samples[0].0.last().map(|words| words.join(" ")).unwrap_or_default();
        if regex!(r"(?i)^(?:(?:0|-1|0\.0) ?)+$|^(?:[#.*=]+|end\w*|# 0 0)$").is_match(&last) {
            all.push((Count::Until(last), if has_closing_line { 0 } else { 20 }));
        }
        all.push((Count::Eof, if runs_to_the_end && state.parts.is_empty() { 8 } else { 40 }));
        all
    }

    fn idle_cost(&self, clause: usize) -> u32 {
        let own = &self.clauses[clause];
        if own.names.is_empty() && own.rows.as_ref().is_none_or(|term| term.names().is_empty()) {
            IDLE_BARE_CLAUSE
        } else {
            IDLE_CLAUSE
        }
    }

    fn step(&mut self, cost: u32, state: &State<'a>) {
        let parts = match &state.cases {
            Some((start, count)) => {
                [&state.parts[..*start], &[Part::Repeat(count.clone(), state.parts[*start..].to_vec())]].concat()
            }
            None => state.parts.clone(),
        };
        if (state.cases.is_some() || state.cursors[0].lines.is_empty())
            && let Some(found) = layout::fit(&parts, self.samples)
        {
            let idle: u32 =
                (state.clause + usize::from(state.is_begun)..self.clauses.len()).map(|own| self.idle_cost(own)).sum();
            let mixed = if state.cases.is_some() { mixing(&found) } else { 0 };
            let lacks_cases =
                self.prose.has_cases && !parts.iter().take(2).any(|part| matches!(part, Part::Repeat(..)));
            self.push(
                cost + idle + mixed + u32::from(lacks_cases) * IGNORED,
                State { parts, is_whole: true, ..state.clone() },
            );
        }
        if state.parts.len() == MOST_PARTS {
            return;
        }
        for (count, more) in if state.cases.is_none() { self.case_counts(state) } else { Vec::new() } {
            self.push(cost + more, State { cases: Some((state.parts.len(), count)), ..state.clone() });
        }
        let clause = self.clauses.get(state.clause);
        if clause.is_some() && !state.is_begun {
            self.push(cost + self.idle_cost(state.clause), State { clause: state.clause + 1, ..state.clone() });
        }
        let described = clause.into_iter().flat_map(|own| self.parts(state, Some(own))).map(|own| (own, true));
        let all = Vec::from_iter(described.chain(self.parts(state, None).into_iter().map(|own| (own, false))));
        for ((part, more, left), is_described) in all {
            let mut cursors = state.cursors.clone();
            let mut found = Occurrences::new();
            let fits = cursors.iter_mut().all(|cursor| cursor.read(&part, &mut found).is_some());
            self.work += 2 + found.values().map(Vec::len).sum::<usize>();
            if !fits || found.is_empty() {
                continue;
            }
            let cost = cost + more + mixing(&found);
            let next =
                State { parts: [&state.parts[..], &[part]].concat(), cursors, cases: state.cases.clone(), ..*state };
            if is_described {
                // Names that are left over may be those of a later line, or of no line.
                self.push(
                    cost + left.min(3) as u32,
                    State { clause: state.clause + 1, is_begun: false, ..next.clone() },
                );
                self.push(cost + if left > 0 { 2 } else { UNDESCRIBED }, State { is_begun: true, ..next });
            } else {
                self.push(cost + if clause.is_some() { UNDESCRIBED } else { 0 }, next);
            }
        }
    }
}

/// Each with whether the prose bears it out. Each of the guides is a list of clauses.
pub(crate) fn layouts(guides: &[Vec<Clause>], prose: &Prose, samples: &[Sample<'_>]) -> Vec<(Vec<Part>, bool)> {
    let mut found: Vec<(u32, bool, Vec<Part>)> = Vec::new();
    for (rank, clauses) in guides.iter().map(Vec::as_slice).chain([&[][..]]).enumerate().filter(|_| !samples.is_empty())
    {
        let mut search = Search { clauses, prose, samples, open: BTreeMap::new(), made: 0, work: 0 };
        let cursors = samples.iter().map(Cursor::new).collect();
        search.push(0, State { parts: Vec::new(), cases: None, cursors, clause: 0, is_begun: false, is_whole: false });
        let before = found.len();
        let is_prose = clauses.first().is_some_and(|own| own.number.is_some());
        for _ in 0..MOST_STEPS {
            match search.open.pop_first().filter(|_| found.len() < before + MOST_LAYOUTS) {
                // An earlier guide has the statement's own names, and so wins unless it fits badly.
                Some(((cost, _), state)) if state.is_whole => {
                    found.push((cost + 40 * rank as u32, is_prose && cost <= SURE, state.parts))
                }
                Some(((cost, _), state)) if search.work < MOST_WORK => search.step(cost, &state),
                Some(_) => {}
                None => break,
            }
        }
        if found.iter().any(|(_, is_sure, _)| *is_sure) {
            break;
        }
    }
    found.sort_by_key(|(cost, ..)| *cost);
    found.into_iter().map(|(_, is_sure, parts)| (parts, is_sure)).collect()
}
