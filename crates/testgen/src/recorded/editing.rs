//! Makes the dimensions of a recorded tape shorter or longer. A replay comes after, and mends what is left.

use std::collections::HashMap;
use std::ops::Range;

use super::Recorded;
use super::layout::{Axis, Loop, head, lines, scope};
use super::sites::{LINE, Relation, Site};
use crate::edit::{Dimension, carried, mended_index};
use crate::kind::Dependents;
use crate::kinds::edges::heirs;
use crate::shapes::End;
use crate::space::Copies;
use crate::value::{Entry, Table, Value};

/// What one dimension sizes.
enum Sized {
    /// Where its repetitions start, and where the last ends.
    Run(Vec<usize>),
    /// The place of a text.
    Text(usize),
}

fn with_cells(text: &Value, cells: Vec<i128>) -> Value {
    Table { alphabet: text.table().and_then(|table| table.alphabet.clone()), ..Table::row(cells) }.into()
}

impl Recorded {
    /// The run of a loop that nothing counts, if one starts in the line at a mark: its lines if there are several, or else its values.
    fn free_run(&self, tape: &[Entry], mark: usize) -> Option<Vec<usize>> {
        let down = Loop { axis: Axis::Down, site: head(tape, mark)? };
        let line_before = || head(tape, tape[..mark].iter().rposition(|entry| entry.part == LINE)?);
        let layout = &self.layout;
        if layout.free.contains(&down) && line_before().is_none_or(|before| !layout.holds(down, before)) {
            let is_in_run = |line: &Range<usize>| head(tape, line.start).is_some_and(|site| layout.holds(down, site));
            let end = lines(tape, mark..tape.len()).take_while(is_in_run).last()?.end;
            let mut run = layout.runs(tape, mark..end, down).pop()?;
            // The line that ends the input is none of its repetitions.
            if self.site(down.site).is_some_and(|site| site.ending.is_some()) {
                run.pop();
            }
            if run.len() > 2 {
                return Some(run);
            }
        }
        let mut along = layout.free.iter().filter(|free| free.axis == Axis::Along);
        along.find_map(|free| layout.runs(tape, lines(tape, mark..tape.len()).next()?, *free).pop())
    }

    pub(super) fn dimension(&self, tape: &[Entry], at: usize) -> Option<Dimension> {
        let Entry { part, value } = tape.get(at)?;
        let size = match value {
            Value::None => self.free_run(tape, at)?.len() - 1,
            Value::Table(text) if self.layout.free.contains(&Loop { axis: Axis::Length, site: *part }) => {
                text.cells.len()
            }
            Value::Int(size) if self.site(*part)?.is_size => usize::try_from(*size).ok()?,
            _ => return None,
        };
        (size > 0).then_some(Dimension { at, size })
    }

    /// What the dimension at a place sizes along one axis.
    fn sized(&self, tape: &[Entry], at: usize, axis: Axis) -> Vec<Sized> {
        match (&tape[at].value, axis) {
            (Value::None, Axis::Down) => self.free_run(tape, at).map(Sized::Run).into_iter().collect(),
            (Value::Table(_), Axis::Length) => vec![Sized::Text(at)],
            (Value::Int(_), _) => {
                let within = scope(tape, at);
                let mut sized = Vec::new();
                for link in self.layout.links_of(tape[at].part).filter(|link| link.counted.axis == axis) {
                    sized.extend(self.layout.runs(tape, within.clone(), link.counted).into_iter().map(Sized::Run));
                    let is_text = |place: &usize| axis == Axis::Length && tape[*place].part == link.counted.site;
                    sized.extend(within.clone().filter(is_text).map(Sized::Text));
                }
                sized
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn cut(
        &self,
        tape: &[Entry],
        dimension: Dimension,
        gone: Range<usize>,
        dependents: Dependents,
    ) -> Vec<Entry> {
        let Dimension { at, size } = dimension;
        let mut tape = tape.to_vec();
        if gone.is_empty() || at >= tape.len() {
            return tape;
        }
        let mut kept = vec![true; tape.len()];
        let has_cut_edges = self.cut_indices(&mut tape, &mut kept, at, &gone, dependents);
        let axes = [Axis::Down, Axis::Along, Axis::Length].into_iter().skip(has_cut_edges.into());
        for sized in Vec::from_iter(axes.flat_map(|axis| self.sized(&tape, at, axis))) {
            match sized {
                Sized::Run(starts) => {
                    let gone = carried(&gone, size, starts.len() - 1);
                    kept[starts[gone.start]..starts[gone.end]].fill(false);
                }
                Sized::Text(place) => {
                    let mut cells = tape[place].value.cells().to_vec();
                    cells.drain(carried(&gone, size, cells.len()));
                    tape[place].value = with_cells(&tape[place].value, cells);
                }
            }
        }
        if let Value::Int(stated) = &mut tape[at].value {
            *stated = size.saturating_sub(gone.len()) as i128;
        }
        let mut kept = kept.into_iter();
        tape.retain(|_| kept.next().unwrap_or(true));
        tape
    }

    /// Whether a site is the second end of the edges between the positions of a size.
    pub(super) fn is_edge_end(&self, site: &Site) -> bool {
        let Some(size) = site.index_of else { return false };
        let before = site.neighbours.first().and_then(|key| self.site(*key));
        let is_of_tree =
            || self.layout.links_of(size).any(|link| link.offset == -1 && site.heads.contains(&link.counted.site));
        before.is_some_and(|before| before.index_of == Some(size)) && (site.partner().is_some() || is_of_tree())
    }

    /// Makes the indices into a size follow what they pointed at. Says whether that took out lines that the size counts.
    fn cut_indices(
        &self,
        tape: &mut [Entry],
        kept: &mut [bool],
        at: usize,
        gone: &Range<usize>,
        dependents: Dependents,
    ) -> bool {
        let size = tape[at].part;
        let indices = Vec::from_iter(self.sites.iter().filter(|site| site.index_of == Some(size)));
        let mut has_cut_own_lines = false;
        let mut ends = Vec::new();
        for second in indices.iter().filter(|site| self.is_edge_end(site)) {
            ends.extend([second.key(), second.neighbours[0]]);
            let lost = self.cut_vertices(tape, kept, scope(tape, at), second, gone, dependents);
            let counter = second
                .scope
                .and_then(|counter| tape[..scope(tape, at).end].iter().rposition(|entry| entry.part == counter));
            has_cut_own_lines |= second.scope == Some(size);
            if let Some(Value::Int(edges)) = counter.map(|counter| &mut tape[counter].value) {
                *edges -= lost;
            }
        }
        for place in scope(tape, at).filter(|_| dependents == Dependents::Mended && !indices.is_empty()) {
            let part = tape[place].part;
            if let Some(site) = indices.iter().find(|site| site.key() == part && !ends.contains(&part)) {
                let is_second =
                    site.neighbours.first().is_some_and(|first| indices.iter().any(|site| site.key() == *first));
                let is_high = is_second && !site.has(Relation::Differs);
                let index = mended_index(tape[place].value.number(0), base(site), gone, is_high.then_some(End::High));
                tape[place].value = Value::Int(index);
            }
        }
        has_cut_own_lines
    }

    /// Deletes vertices, or contracts each into a neighbour. Gives how many edges went with them.
    fn cut_vertices(
        &self,
        tape: &mut [Entry],
        kept: &mut [bool],
        within: Range<usize>,
        second: &Site,
        gone: &Range<usize>,
        dependents: Dependents,
    ) -> i128 {
        let base = base(second);
        let vertex = |entry: &Entry| usize::try_from(entry.value.number(0).saturating_sub(base)).unwrap_or(0);
        let edge_in = |line: Range<usize>| {
            let at = line
                .clone()
                .skip(1)
                .find(|at| tape[*at].part == second.key() && tape[at - 1].part == second.neighbours[0])?;
            Some((line, at, [vertex(&tape[at - 1]), vertex(&tape[at])]))
        };
        let edges = Vec::from_iter(lines(tape, within).filter_map(edge_in));
        let heirs = match dependents {
            Dependents::Mended => heirs(edges.iter().map(|(_, _, ends)| *ends), gone),
            Dependents::Ignored => HashMap::new(),
        };
        let mut lost = 0;
        for (line, at, ends) in edges {
            let moved = ends.map(|end| heirs.get(&end).copied().unwrap_or(end));
            if moved != ends && moved[0] == moved[1] || moved.iter().any(|end| gone.contains(end)) {
                kept[line].fill(false);
                lost += 1;
            }
            for (place, end) in [at - 1, at].into_iter().zip(moved) {
                tape[place].value = Value::Int(mended_index(end as i128 + base, base, gone, None));
            }
        }
        lost
    }

    pub(super) fn lengthen(&self, tape: &mut Vec<Entry>, dimension: Dimension, added: i128, copies: Copies<'_>) {
        let repeated = |count: usize| (0..count).flat_map(move |nth| std::iter::repeat_n(nth, 1 + copies(nth, count)));
        // From the inside out, so that the copy of a line is of one that has grown.
        for axis in [Axis::Length, Axis::Along, Axis::Down] {
            let mut runs = Vec::new();
            for sized in self.sized(tape, dimension.at, axis) {
                match sized {
                    Sized::Run(starts) => runs.push(starts),
                    Sized::Text(at) => {
                        let old = tape[at].value.cells();
                        tape[at].value = with_cells(&tape[at].value, repeated(old.len()).map(|nth| old[nth]).collect());
                    }
                }
            }
            runs.sort_unstable();
            let mut longer = Vec::with_capacity(tape.len());
            let mut done = 0;
            for starts in runs {
                let Some(before) = tape.get(done..starts[0]) else { continue };
                longer.extend_from_slice(before);
                longer.extend(repeated(starts.len() - 1).flat_map(|nth| &tape[starts[nth]..starts[nth + 1]]).cloned());
                done = starts[starts.len() - 1];
            }
            longer.extend_from_slice(&tape[done..]);
            *tape = longer;
        }
        if let Value::Int(stated) = &mut tape[dimension.at].value {
            *stated = dimension.size as i128 + added;
        }
    }
}

/// What an index counts from.
pub(super) fn base(site: &Site) -> i128 {
    site.range().low.clamp(0, 1)
}
