//! Reads a picture of the input, as AtCoder gives one: `N M`, then `a_1 b_1`, a line of dots, and `a_M b_M`.

use crate::layout::{Count, Item, Length, Part, Placement, items};
use crate::prose::Clause;
use crate::term::{Term, tidy_name};

/// A name with its indices, or a run of them along a line.
#[derive(Clone, PartialEq)]
struct Cell {
    base: String,
    indices: Vec<String>,
    length: Option<Term>,
}

#[derive(Clone, PartialEq)]
enum Row {
    Cells(Vec<Cell>),
    Dots,
    Repeat(Term, Vec<Row>),
}

/// What a block leaves open. Each reading is tried on the samples.
#[derive(Clone, Copy)]
struct Reading {
    /// Whether `c_{12}` has two indices.
    has_pairs: bool,
    /// Whether `a1` and `aN` have an index.
    has_bare_indices: bool,
}

/// The most literal first.
const READINGS: [Reading; 4] = [
    Reading { has_bare_indices: false, has_pairs: false },
    Reading { has_bare_indices: false, has_pairs: true },
    Reading { has_bare_indices: true, has_pairs: false },
    Reading { has_bare_indices: true, has_pairs: true },
];

impl Reading {
    fn indices(self, text: &str) -> Vec<String> {
        let text = text
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
            .filter(|inner| !inner.contains(')'))
            .unwrap_or(text);
        let pair = regex!(r"^(\([^()]*\)|[A-Za-z0-9](?:[-+]1)?) ?(\([^()]*\)|[A-Za-z0-9](?:_\{?\w\}?|[-+]1)?)$")
            .captures(text.trim());
        match pair {
            Some(pair) if self.has_pairs => vec![pair[1].into(), pair[2].into()],
            _ => text.split(',').map(|index| index.trim().to_owned()).filter(|index| !index.is_empty()).collect(),
        }
    }

    /// `None` stands for dots.
    fn cells(self, line: &str) -> Vec<Option<Cell>> {
        let token = regex!(
            r"([A-Za-z]+\d*'?)(?: ?_ ?(?:\{((?:[^{}]|\{[^{}]*\})*)\}|(\([^()]*\)|\d+(?:,[0-9A-Za-z]\b)?|[A-Za-z](?:[-+]\d|,[0-9A-Za-z]\b|\d)?))|((?:\[[^\]]*\])+)|\(([^()]*)\))?|…|\.\.|~"
        );
        // Two indices in other spellings: `s_1_2`, and `c1,2`.
        let line = regex!(r"([A-Za-z])_(\w)_(\d+|\{[^{}]*\}|[A-Za-z])")
            .replace_all(&line.replace("{}", ""), |found: &regex::Captures<'_>| {
                format!("{}_{{{},{}}}", &found[1], &found[2], found[3].trim_matches(['{', '}']))
            })
            .into_owned();
        let line = regex!(r"([A-Za-z])(\d+|[A-Z]),(\d+|[A-Za-z]\d?\b)")
            .replace_all(&line, if self.has_bare_indices { "${1}_{$2,$3}" } else { "$0" });
        let cell = |found: regex::Captures<'_>| {
            let mut base = found.get(1)?.as_str();
            let index = (2..=5).find_map(|group| found.get(group));
            let mut index =
                index.map_or(String::new(), |index| index.as_str().replace("][", ",").replace(['[', ']'], ""));
            let with_bare_index = regex!(r"^([A-Za-z]+?)(\d+|[A-Z]{1,2}|[nmkq]|\d[A-Za-z]|[A-Za-z]\d)$");
            if self.has_bare_indices
                && index.is_empty()
                && let Some(bare) = with_bare_index.captures(base)
            {
                base = &base[..bare[1].len()];
                index = bare[2].into();
            }
            Some(Cell { base: base.replace('\'', "2"), indices: self.indices(&index), length: None })
        };
        token.captures_iter(&line).map(cell).collect()
    }

    fn row(self, line: &str) -> Option<Row> {
        let cells = self.cells(line);
        let mut joined: Vec<Cell> = Vec::new();
        if cells.iter().all(Option::is_none) {
            return Some(Row::Dots);
        }
        let mut at = 0;
        while let Some(cell) = cells.get(at) {
            at += 1;
            if let Some(cell) = cell {
                joined.push(cell.clone());
                continue;
            }
            // What follows the dots, as far as it has the letters of what came before, ends the run.
            let is_known =
                |cell: &&Cell| !cell.indices.is_empty() && joined.iter().any(|other| other.base == cell.base);
            let after = Vec::from_iter(cells[at..].iter().flatten().take_while(is_known));

            join_run(&mut joined, &after)?;
            at += cells[at..].iter().take_while(|cell| cell.is_none()).count() + after.len();
        }
        // A short run is written out in full.
        if let [first, _, .., last] = &joined[..]
            && joined.iter().all(|cell| cell.base == first.base && cell.length.is_none())
            && let Some((axis, length @ Term::Whole(_))) = span(first, last)
        {
            joined = vec![Cell { length: Some(length), ..first.clone() }];
            joined[0].indices.remove(axis);
        }
        Some(Row::Cells(joined))
    }
}

/// Makes one cell of the run at the end of `joined`, which dots and then the cells `after` finish.
fn join_run(joined: &mut Vec<Cell>, after: &[&Cell]) -> Option<()> {
    let last = *after.last()?;
    let has_base = |member: &Cell| after.iter().any(|cell| cell.base == member.base);
    let start = joined.iter().position(has_base)?;
    let run = joined.split_off(start);
    let first = run.iter().find(|member| member.base == last.base)?;
    let width = std::collections::BTreeSet::from_iter(run.iter().map(|member| &member.base)).len() as i128;
    let (axis, length) = span(first, last)?;
    let mut cell =
        Cell { length: Some(if width > 1 { Term::Whole(width).with('*', length) } else { length }), ..run[0].clone() };
    if axis >= cell.indices.len() {
        return None;
    }
    cell.indices.remove(axis);
    joined.push(cell);

    Some(())
}

/// The last index in which two cells differ, and how many values it takes.
fn span(first: &Cell, last: &Cell) -> Option<(usize, Term)> {
    let axis = first.indices.iter().zip(&last.indices).rposition(|(from, to)| from != to)?;
    let from = Term::parse(&first.indices[axis])?;
    let to = Term::parse(&last.indices[axis])?;
    Some((axis, if let Term::Whole(from) = from { to.plus(1 - from) } else { to.with('-', from).plus(1) }))
}

impl Row {
    fn letters(&self) -> Vec<&str> {
        match self {
            Self::Cells(cells) => cells.iter().map(|cell| cell.base.as_str()).collect(),
            Self::Dots => vec!["…"],
            Self::Repeat(_, rows) => rows.iter().flat_map(Self::letters).chain(["}"]).collect(),
        }
    }

    fn first_indexed(&self) -> Option<&Cell> {
        match self {
            Self::Cells(cells) => cells.iter().find(|cell| !cell.indices.is_empty()),
            Self::Dots => None,
            Self::Repeat(_, rows) => rows.first()?.first_indexed(),
        }
    }
}

fn are_alike(some: &[Row], others: &[Row]) -> bool {
    some.iter().map(Row::letters).eq(others.iter().map(Row::letters))
}

/// Makes a repetition of the rows around the dots at `at`, if `period` rows repeat there.
fn fold(rows: &mut Vec<Row>, at: usize, period: usize) -> Option<()> {
    let mut start = at.checked_sub(period)?;
    let mut end = at + 1 + period;
    let body = rows.get(at + 1..end).filter(|body| are_alike(body, &rows[start..at]) && !body.contains(&Row::Dots))?;
    let is_more = |from: usize| {
        rows.get(from..from + period).is_some_and(|more| are_alike(more, body) && more[0].first_indexed().is_some())
    };
    while start >= period && is_more(start - period) {
        start -= period;
    }
    while is_more(end) {
        end += period;
    }
    let (_, count) = span(rows[start].first_indexed()?, rows[end - period].first_indexed()?)?;
    let repeat = Row::Repeat(count, rows[start..start + period].to_vec());
    rows.splice(start..end, [repeat]);
    Some(())
}

fn rows(block: &str, reading: Reading) -> Option<Vec<Row>> {
    let mut rows: Vec<Row> =
        block.lines().filter(|line| !line.trim().is_empty()).map(|line| reading.row(line)).collect::<Option<_>>()?;
    rows.dedup_by(|row, before| *row == Row::Dots && *before == Row::Dots);
    // A row for any index may stand between two lines of dots.
    while let Some(at) = rows.windows(4).position(|window| {
        window[1] == Row::Dots
            && window[3] == Row::Dots
            && window[0].letters() == window[2].letters()
            && window[2].first_indexed().is_some_and(|cell| cell.indices.iter().any(|index| index == "i"))
    }) {
        rows.drain(at + 2..at + 4);
    }
    // The innermost first.
    while rows.contains(&Row::Dots) {
        let dots = Vec::from_iter((0..rows.len()).filter(|at| rows[*at] == Row::Dots));
        (1..=4).find_map(|period| dots.iter().find_map(|at| fold(&mut rows, *at, period)))?;
    }
    let folded = rows.chunk_by(|row, next| row.letters() == next.letters()).flat_map(|run| {
        let is_table =
            run.len() > 2 || matches!(&run[0], Row::Cells(cells) if cells[0].length.is_some() && run.len() == 2);
        if is_table { vec![Row::Repeat(Term::Whole(run.len() as i128), run[..1].to_vec())] } else { run.to_vec() }
    });
    Some(folded.collect())
}

/// A term in the names of the items so far. Two letters that are no name are a product, as `NM` is.
fn resolved(term: &Term, names: &[String]) -> Option<Term> {
    term.map(&|leaf| {
        let name = leaf.subject()?;
        let spellings = [name.replace('_', ""), crate::term::split(name).0.into()];
        let exact = spellings.iter().find(|spelling| names.contains(spelling));
        match exact.or_else(|| names.iter().find(|known| known.eq_ignore_ascii_case(name))) {
            Some(known) => Some(Term::name(known)),
            None if name.len() == 2 => Some(Term::name(&name[..1]).with('*', Term::name(&name[1..]))),
            None => None,
        }
    })
}

fn parts(rows: &[Row], placement: Placement, names: &mut Vec<String>) -> Option<Vec<Part>> {
    let mut all = Vec::new();
    for row in rows {
        all.push(match row {
            Row::Dots => return None,
            Row::Repeat(count, body) => {
                Part::Repeat(Count::Given(resolved(count, names)?), parts(body, Placement::InRows, names)?)
            }
            Row::Cells(cells) => {
                let mut line = Vec::new();
                for cell in cells {
                    let is_twin = cells.iter().filter(|other| other.base == cell.base).count() > 1;
                    let index = if is_twin || placement == Placement::Alone && cell.length.is_none() {
                        tidy_name(&cell.indices.concat())
                    } else {
                        String::new()
                    };
                    let mut name =
                        format!("{}{}", cell.base, index.replace(|letter: char| !letter.is_ascii_alphanumeric(), ""));
                    while names.contains(&name) {
                        name.push('_');
                    }
                    let length = match &cell.length {
                        Some(term) => Length::Counted(resolved(term, names)?),
                        None => Length::One,
                    };
                    names.push(name.clone());
                    line.push(Item { name, length, clause: None });
                }
                Part::Line(line)
            }
        });
    }
    Some(all)
}

/// The ways of reading a statement's blocks, the likeliest first. The first block may have a line for each case or query,
/// which the second describes.
pub(crate) fn layouts(blocks: &[String]) -> Vec<Vec<Part>> {
    let mut all: Vec<Vec<Part>> = Vec::new();
    for reading in READINGS {
        let mut names = Vec::new();
        let mut read = |block: &String| parts(&rows(block, reading)?, Placement::Alone, &mut names);
        let Some(first) = blocks.first().and_then(&mut read).filter(|parts| !parts.is_empty()) else { continue };
        let mut found = vec![first.clone()];
        let second = if blocks.len() == 2 { read(&blocks[1]) } else { None };
        match (first.split_last(), second) {
            (Some((Part::Repeat(count, body), before)), case)
                if let [Part::Line(line)] = &body[..]
                    && line.len() == 1 =>
            {
                let rest = vec![Part::Line(vec![Item { length: Length::Rest, ..line[0].clone() }])];
                let others = case.into_iter().chain([rest]);
                found.extend(others.map(|body| [before, &[Part::Repeat(count.clone(), body)]].concat()));
                found.swap(0, usize::from(blocks.len() == 2));
            }
            (Some((Part::Line(line), [])), Some(case)) if line.len() == 1 => {
                found.push([first.clone(), vec![Part::Repeat(Count::Given(Term::name(&line[0].name)), case)]].concat());
            }
            _ => {}
        }
        found.retain(|layout| !all.contains(layout));
        all.extend(found);
    }
    all
}

/// A layout that does not fit as it is can still lend its names to a search.
pub(crate) fn clauses(parts: &[Part]) -> Vec<Clause> {
    let clause = |part: &Part| {
        let within = items(std::slice::from_ref(part));
        let many = within.iter().find_map(|item| item.count().cloned());
        let rows = if let Part::Repeat(Count::Given(term), _) = part { Some(term.clone()) } else { None };
        Clause { names: within.iter().map(|item| item.name.clone()).collect(), rows, many, ..Clause::default() }
    };
    parts.iter().map(clause).collect()
}
