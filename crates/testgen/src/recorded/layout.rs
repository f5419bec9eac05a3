//! The loops of a validator, and the sizes that count them, as its tapes show them.
//!
//! A loop is known by the site that starts each of its repetitions. A size counts it if the two agree in every input.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::sites::{Kind, LINE, Site, size_of};
use crate::value::{Entry, Input};

/// The way in which something is repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Axis {
    /// Lines, each time with this site first.
    Down,
    /// Values within a line.
    Along,
    /// The letters of a text.
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Loop {
    pub(super) axis: Axis,
    pub(super) site: usize,
}

/// A size, and a loop that it counts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) size: usize,
    pub(super) counted: Loop,
    /// The loop has this many repetitions more, as a tree has one edge less than vertices.
    pub(super) offset: i128,
}

/// How much there is to learn from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Evidence {
    /// Many inputs, whose sites are exact.
    Recordings,
    /// One input, whose sites are guessed. A validator passes on whatever is made of it.
    OneText,
}

#[derive(Default)]
pub(super) struct Layout {
    pub(super) links: Vec<Link>,
    /// The loops that nothing counts, and that are not always of one length.
    pub(super) free: Vec<Loop>,
    /// The other sites that a repetition may have: for lines, those that start them.
    bodies: BTreeMap<Loop, BTreeSet<usize>>,
}

/// The lines of a part of a tape, each with its mark. The first may be the rest of one.
pub(super) fn lines(tape: &[Entry], within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = within.start;
    tape[within].chunk_by(|_, next| next.part != LINE).map(move |line| {
        start += line.len();
        start - line.len()..start
    })
}

/// The first site of the line that starts at a place.
pub(super) fn head(tape: &[Entry], at: usize) -> Option<usize> {
    match tape.get(at..at + 2)? {
        [mark, first] if mark.part == LINE && first.part != LINE => Some(first.part),
        _ => None,
    }
}

/// What a size may count: all that follows it, until it is read again.
pub(super) fn scope(tape: &[Entry], at: usize) -> Range<usize> {
    let next = tape[at + 1..].iter().position(|entry| entry.part == tape[at].part);
    let end = next.map_or(tape.len(), |next| at + 1 + next);
    at + 1..if next.is_some() && end > at + 1 && tape[end - 1].part == LINE { end - 1 } else { end }
}

/// How often each loop repeats in a part of a tape: once for all its lines, and once for each line or text.
fn counts(tape: &[Entry], within: Range<usize>) -> Vec<(Loop, i128)> {
    let mut counts = Vec::new();
    let mut heads: BTreeMap<usize, i128> = BTreeMap::new();
    for line in lines(tape, within) {
        if let Some(site) = head(tape, line.start) {
            *heads.entry(site).or_default() += 1;
        }
        let mut sites: BTreeMap<usize, i128> = BTreeMap::new();
        for entry in tape[line].iter().filter(|entry| entry.part != LINE) {
            *sites.entry(entry.part).or_default() += 1;
            if entry.value.table().is_some() {
                counts.push((Loop { axis: Axis::Length, site: entry.part }, size_of(entry)));
            }
        }
        counts.extend(sites.into_iter().map(|(site, count)| (Loop { axis: Axis::Along, site }, count)));
    }
    counts.extend(heads.into_iter().map(|(site, count)| (Loop { axis: Axis::Down, site }, count)));
    counts
}

/// The offset with which each size gives its count, or a multiple of it.
fn agreement(pairs: &[(i128, i128)], evidence: Evidence) -> Option<i128> {
    let sizes = BTreeSet::from_iter(pairs.iter().map(|(size, _)| *size));
    let share = |holds: &dyn Fn(i128, i128) -> bool| {
        pairs.iter().filter(|(size, count)| holds(*size, *count)).count() as f64 / pairs.len() as f64
    };
    let is_offset = |offset: &i128| match evidence {
        Evidence::Recordings => sizes.len() > 1 && share(&|size, count| count == size + offset) == 1.0,
        Evidence::OneText => {
            pairs.iter().any(|(size, count)| *count > 1 && *count == size + offset)
                && share(&|size, count| count == size + offset) > 2.0 / 3.0
        }
    };
    let is_multiple = evidence == Evidence::Recordings
        && sizes.range(2..).count() > 2
        && pairs.iter().any(|(_, count)| *count != pairs[0].1)
        && share(&|size, count| size > 0 && count % size == 0) == 1.0;
    [0, -1, 1, -2, 2]
        .into_iter()
        .take(if evidence == Evidence::Recordings { 5 } else { 3 })
        .find(is_offset)
        .or(is_multiple.then_some(0))
}

impl Layout {
    /// `sites` are in the order in which they first come.
    pub(super) fn learn(inputs: &[Input], sites: &[Site], evidence: Evidence) -> Self {
        let mut layout = Self::default();
        let mut pairs: BTreeMap<(usize, Loop), Vec<(i128, i128)>> = BTreeMap::new();
        let mut lengths: BTreeMap<Loop, BTreeSet<i128>> = BTreeMap::new();
        let is_whole = |key: usize| sites.iter().any(|site| site.key() == key && site.report.kind == Kind::Whole);
        for Input { tape, .. } in inputs {
            for (at, entry) in tape.iter().enumerate().filter(|(_, entry)| is_whole(entry.part)) {
                for (repeated, count) in counts(tape, scope(tape, at)) {
                    pairs.entry((entry.part, repeated)).or_default().push((size_of(entry), count));
                }
            }
            for (repeated, count) in counts(tape, 0..tape.len()) {
                lengths.entry(repeated).or_default().insert(count);
            }
        }
        let axes = [Axis::Down, Axis::Along, Axis::Length];
        for repeated in axes.into_iter().flat_map(|axis| sites.iter().map(move |site| Loop { axis, site: site.key() }))
        {
            let agreeing = sites.iter().filter_map(|site| {
                let offset = agreement(pairs.get(&(site.key(), repeated))?, evidence)?;
                Some(Link { size: site.key(), counted: repeated, offset })
            });
            let varies = lengths.get(&repeated).is_some_and(|lengths| match evidence {
                Evidence::Recordings => lengths.len() > 1,
                Evidence::OneText => lengths.last().is_some_and(|longest| *longest > 1),
            });
            layout.add(repeated, agreeing.collect(), varies, inputs, evidence);
        }
        layout
    }

    /// Takes in one loop, with the sizes that agree with it, unless it is only a part of an earlier one's repetition.
    fn add(&mut self, repeated: Loop, mut links: Vec<Link>, varies: bool, inputs: &[Input], evidence: Evidence) {
        let is_within =
            |outer: &Loop| outer.axis == repeated.axis && self.body(*outer).any(|site| site == repeated.site);
        let outer_sizes =
            Vec::from_iter(self.links.iter().filter(|link| is_within(&link.counted)).map(|link| link.size));
        let is_inner = !outer_sizes.is_empty() || self.free.iter().any(is_within);
        links.retain(|link| !outer_sizes.contains(&link.size));
        if evidence == Evidence::OneText {
            // Of equal sizes, the first counts the first loop, and so on.
            let is_unused = |link: &&Link| self.links.iter().all(|used| used.size != link.size);
            let exact = Vec::from_iter(links.iter().filter(|link| link.offset == 0));
            let choices = if exact.is_empty() { links.iter().collect() } else { exact };
            links = choices.iter().copied().find(is_unused).or(choices.last().copied()).copied().into_iter().collect();
        }
        let follows_itself = || {
            let is_twice = |tape: &[Entry]| {
                let heads = Vec::from_iter(lines(tape, 0..tape.len()).map(|line| head(tape, line.start)));
                heads.windows(2).any(|pair| pair == [Some(repeated.site); 2])
            };
            repeated.axis == Axis::Down && inputs.iter().any(|input| is_twice(&input.tape))
        };
        if let Some(innermost) = links.last() {
            self.bodies.insert(repeated, body(inputs, repeated, Some(innermost.size)));
            self.links.extend(links);
        } else if varies && !is_inner {
            self.bodies.insert(repeated, body(inputs, repeated, None));
            self.free.push(repeated);
        } else if varies && follows_itself() {
            self.free.push(repeated);
        }
    }

    pub(super) fn body(&self, repeated: Loop) -> impl Iterator<Item = usize> {
        self.bodies.get(&repeated).into_iter().flatten().copied()
    }

    /// Whether a site may start a line, or be a value, of a loop's repetitions.
    pub(super) fn holds(&self, repeated: Loop, site: usize) -> bool {
        site == repeated.site || self.bodies.get(&repeated).is_some_and(|body| body.contains(&site))
    }

    pub(super) fn links_of(&self, size: usize) -> impl Iterator<Item = &Link> {
        self.links.iter().filter(move |link| link.size == size)
    }

    /// Each run of a loop of lines or values in a part of a tape: where its repetitions start, and where the last ends.
    pub(super) fn runs(&self, tape: &[Entry], within: Range<usize>, repeated: Loop) -> Vec<Vec<usize>> {
        let mut runs: Vec<Vec<usize>> = Vec::new();
        let mut add = |site: Option<usize>, place: Range<usize>| {
            let is_next = |run: &&mut Vec<usize>| run.last() == Some(&place.start);
            match runs.last_mut().filter(is_next) {
                Some(run) if site == Some(repeated.site) => run.push(place.end),
                None if site == Some(repeated.site) => runs.push(vec![place.start, place.end]),
                Some(run) if site.is_some_and(|site| self.holds(repeated, site)) => {
                    run.pop();
                    run.push(place.end);
                }
                _ => {}
            }
        };
        match repeated.axis {
            Axis::Down => lines(tape, within).for_each(|line| add(head(tape, line.start), line)),
            Axis::Along => within.for_each(|at| add(Some(tape[at].part), at..at + 1)),
            Axis::Length => {}
        }
        runs
    }
}

/// The sites that come between two repetitions of a loop, while its `size` is not read again.
fn body(inputs: &[Input], repeated: Loop, size: Option<usize>) -> BTreeSet<usize> {
    let mut body = BTreeSet::new();
    for Input { tape, .. } in inputs {
        let mut since_last: Option<Vec<usize>> = None;
        for (at, entry) in tape.iter().enumerate() {
            let site = if repeated.axis == Axis::Down { head(tape, at) } else { Some(entry.part) };
            if Some(entry.part) == size || site == Some(LINE) || repeated.axis == Axis::Length {
                since_last = None;
            } else if site == Some(repeated.site) {
                body.extend(since_last.replace(Vec::new()).into_iter().flatten());
            } else if let Some(between) = &mut since_last {
                between.extend(site);
            }
        }
    }
    body
}
