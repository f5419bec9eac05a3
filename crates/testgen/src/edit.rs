//! Changes to a tape. None needs to be legal, since [`refit`](crate::refit) comes after.

use std::ops::Range;

use crate::expr::{Slot, Type};
use crate::kind::{Cut, Dependents};
use crate::model::{Field, Role, Spec};
use crate::shapes::End;
use crate::size::Size;
use crate::value::{Entry, Table, Value};

/// One number of an input: its entry on the tape, and its place in that entry's value.
pub(crate) type Cell = (usize, usize);

/// Something that can be made shorter: a size that the input states, a sequence that chooses its
/// own length, or a run of repetitions that does.
#[derive(Clone, Copy)]
pub struct Dimension {
    pub(crate) at: usize,
    pub(crate) size: usize,
}

pub(crate) fn with_numbers(tape: &[Entry], cells: &[Cell], mut number: impl FnMut(i128) -> i128) -> Vec<Entry> {
    let mut tape = tape.to_vec();
    for (at, cell) in cells {
        let value = &mut tape[*at].value;
        value.set_number(*cell, number(value.number(*cell)));
    }
    tape
}

/// Where `positions` of a size fall in something of another length that depends on it.
pub(crate) fn carried(positions: &Range<usize>, size: usize, length: usize) -> Range<usize> {
    if length > size && length.is_multiple_of(size) {
        return positions.start * (length / size)..positions.end * (length / size);
    }
    let end = positions.end.min(length);
    end.saturating_sub(positions.len())..end
}

impl Spec {
    /// How many entries at the start of `tape` are a part's own, or lie within it.
    pub(crate) fn extent(&self, tape: &[Entry], part: usize) -> usize {
        tape.iter().take_while(|entry| (part..=self.parts[part].last).contains(&entry.part)).count()
    }

    /// The same, but an entry of the part itself ends them, as the start of its next repetition does.
    pub(crate) fn inner_extent(&self, tape: &[Entry], part: usize) -> usize {
        tape.iter().take_while(|entry| (part + 1..=self.parts[part].last).contains(&entry.part)).count()
    }

    pub(crate) fn dimension_at(&self, tape: &[Entry], at: usize) -> Option<Dimension> {
        let Entry { part, value } = tape.get(at)?;
        let size = match &self.parts[*part].role {
            Role::Field(field) if field.is_size => usize::try_from(value.number(0)).ok()?,
            Role::Field(field) if field.sizes.iter().any(|size| size.free.is_some()) => value.count(),
            Role::Repeat(count) if count.free.is_some() && self.starts_repeating(tape, at) => {
                self.repetitions(tape, at).len() - 1
            }
            _ => return None,
        };
        (size > 0).then_some(Dimension { at, size })
    }

    pub(crate) fn starts_repeating(&self, tape: &[Entry], at: usize) -> bool {
        at == 0 || self.extent(&tape[at - 1..at], tape[at].part) == 0
    }

    /// Where each repetition starts, given the first, and then where the last ends.
    pub(crate) fn repetitions(&self, tape: &[Entry], first: usize) -> Vec<usize> {
        let part = tape[first].part;
        let end = first + self.extent(&tape[first..], tape[first].part);
        (first..end).filter(|at| tape[*at].part == part).chain([end]).collect()
    }

    /// Deletes positions of a dimension from everything that it sizes.
    pub(crate) fn without(
        &self,
        tape: &[Entry],
        Dimension { at, size }: Dimension,
        positions: Range<usize>,
        dependents: Dependents,
    ) -> Vec<Entry> {
        let mut tape = tape.to_vec();
        let cut = Cut { axis: 0, size, positions, dependents };
        match self.field(tape[at].part) {
            None => {
                let starts = self.repetitions(&tape, at);
                tape.drain(starts[cut.positions.start]..starts[cut.positions.end]);
            }
            Some(field) if !field.is_size => tape[at].value = field.kind.cut(&tape[at].value, &cut).0,
            Some(field) => {
                tape[at].value = Value::Int((size - cut.positions.len()) as i128);
                // Only the latest value of each: the earlier ones belong to other test cases.
                for part in (0..tape[at].part).filter(|part| self.is_floor_of(*part, field)) {
                    let Some(floor) = tape[..at].iter_mut().rfind(|entry| entry.part == part) else { continue };
                    floor.value = Value::Int(floor.value.number(0).min((size - cut.positions.len()) as i128));
                }
                self.cut_dependents(&mut tape, at, field.slot, &cut);
            }
        }
        tape
    }

    /// Whether a part is a number that keeps a size from falling, as `k` does in `n: int(k..100)`.
    pub(crate) fn is_floor_of(&self, part: usize, size: &Field) -> bool {
        let is_floor =
            |field: &Field| !field.is_size && field.kind.yields() == Type::Int && size.range[0].mentions(field.slot);
        size.is_size && self.field(part).is_some_and(is_floor)
    }

    /// Repeats positions of a dimension in everything that it sizes. The size grows by `added`. `copies` is told a
    /// position and how many there are, and says how many copies of it to add.
    pub(crate) fn with_copies(
        &self,
        tape: &mut Vec<Entry>,
        Dimension { at: source, size }: Dimension,
        added: i128,
        copies: impl Fn(usize, usize) -> usize,
    ) {
        let sizer = self.field(tape[source].part).filter(|field| field.is_size);
        if sizer.is_some() {
            tape[source].value = Value::Int(size as i128 + added);
        }
        let follows = |at: usize, size: &Size| sizer.map_or(at == source, |sizer| size.exact.mentions(sizer.slot));
        let end = source + 1 + sizer.map_or(0, |_| self.inner_extent(&tape[source + 1..], tape[source].part));
        let repeated = |count: usize| {
            let copies = &copies;
            (0..count).flat_map(move |nth| std::iter::repeat_n(nth, 1 + copies(nth, count)))
        };
        // From the end, so that what is added moves nothing that is still to come.
        for at in (source..end).rev() {
            match (&self.parts[tape[at].part].role, tape[at].value.table()) {
                (Role::Repeat(count), _) if follows(at, count) && self.starts_repeating(tape, at) => {
                    let starts = self.repetitions(tape, at);
                    let each = repeated(starts.len() - 1).flat_map(|nth| &tape[starts[nth]..starts[nth + 1]]);
                    let all: Vec<Entry> = each.cloned().collect();
                    tape.splice(at..starts[starts.len() - 1], all);
                }
                (Role::Field(field), Some(table))
                    if table.rows == 1 && matches!(&field.sizes[..], [size] if follows(at, size)) =>
                {
                    let cells = repeated(table.columns).map(|nth| table.cells[nth]).collect();
                    tape[at].value = Table { alphabet: table.alphabet.clone(), ..Table::row(cells) }.into();
                }
                _ => {}
            }
        }
    }

    fn cut_dependents(&self, tape: &mut Vec<Entry>, source: usize, slot: Slot, cut: &Cut) {
        let end = source + 1 + self.inner_extent(&tape[source + 1..], tape[source].part);
        let mut kept = vec![true; tape.len()];
        for at in source + 1..end {
            match &self.parts[tape[at].part].role {
                Role::Field(field) if kept[at] => self.cut_field(tape, at, field, slot, cut),
                Role::Repeat(count) if count.exact.mentions(slot) && self.starts_repeating(tape, at) => {
                    let starts = self.repetitions(tape, at);
                    let gone = carried(&cut.positions, cut.size, starts.len() - 1);
                    kept[starts[gone.start]..starts[gone.end]].fill(false);
                }
                _ => {}
            }
        }
        let mut kept = kept.into_iter();
        tape.retain(|_| kept.next().unwrap_or(true));
    }

    fn cut_field(&self, tape: &mut [Entry], at: usize, field: &Field, slot: Slot, cut: &Cut) {
        let is_graph = field.kind.yields() == Type::Graph;
        for axis in (0..field.sizes.len()).filter(|axis| field.sizes[*axis].exact.mentions(slot)) {
            let Some(table) = tape[at].value.table() else { continue };
            let length = match (is_graph, field.sizes.len(), axis) {
                (true, _, 0) => cut.size,
                (true, _, _) | (false, 2, 0) => table.rows,
                _ => table.columns,
            };
            let positions = carried(&cut.positions, cut.size, length);
            let (value, other) =
                field.kind.cut(&tape[at].value, &Cut { axis, size: length, positions, dependents: cut.dependents });
            tape[at].value = value;
            let states_it = |entry: &&mut Entry| {
                self.field(entry.part).is_some_and(|sizer| field.sizes[1 - axis].exact.mentions(sizer.slot))
            };
            if let Some(other) = other
                && let Some(entry) = tape[..at].iter_mut().rev().find(states_it)
            {
                entry.value = Value::Int(other as i128);
            }
        }
        if field.indexes.contains(&slot) && !field.is_size && !is_graph && cut.dependents == Dependents::Mended {
            self.mend_indices(&mut tape[at].value, field, &cut.positions);
        }
    }

    /// Makes indices follow what they pointed at. One that pointed at what is gone moves towards its interval's other end.
    fn mend_indices(&self, value: &mut Value, field: &Field, gone: &Range<usize>) {
        let base = i128::from(field.range[0].bounds(&self.bounds).low > 0);
        for cell in 0..value.count() {
            value.set_number(cell, mended_index(value.number(cell), base, gone, field.end));
        }
    }
}

/// Where an index points once some positions are gone. Indices count from `base`.
pub(crate) fn mended_index(index: i128, base: i128, gone: &Range<usize>, end: Option<End>) -> i128 {
    let first_gone = gone.start as i128 + base;
    if index >= gone.end as i128 + base {
        index - gone.len() as i128
    } else if index >= first_gone {
        first_gone - i128::from(end == Some(End::High))
    } else {
        index
    }
}
