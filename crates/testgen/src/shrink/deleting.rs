//! The passes that leave fewer values.

use std::ops::Range;

use super::{Pass, Shrinker, Stopped};
use crate::edit::{Dimension, with_numbers};
use crate::kind::Dependents;
use crate::space::{Purpose, Space};
use crate::value::Entry;

/// With more chunks than this in a dimension, only some are tried. Each costs a run, and a later pass gets what is missed.
const MOST_CHUNKS: usize = 48;
/// With more dimensions than this in an input, the later ones wait until the earlier have shrunk.
const MOST_DIMENSIONS: usize = 200;
/// The passes that try many variations are for inputs of at most this many values.
/// On larger ones they would spend the budget that cutting uses better.
pub(super) const SMALL: u64 = 300;
/// The sizes that every dimension is cut to at once, the smallest first. They thin out, since each costs four runs.
const CAPS: [usize; 7] = [1, 2, 3, 4, 6, 10, 24];
/// The most edits of the passes that try pairs, whose number grows by the square.
const MOST_MERGES: usize = 200;
const MOST_PAIRS: usize = 400;

/// How the numbers of an input are set once its sizes are cut.
#[derive(Clone, Copy)]
struct Refill {
    /// Indices count up from their least.
    numbers_indices: bool,
    /// Other numbers are as large as they can be.
    raises_others: bool,
}

const REFILLS: [Refill; 4] = [
    Refill { numbers_indices: false, raises_others: false },
    Refill { numbers_indices: true, raises_others: false },
    Refill { numbers_indices: false, raises_others: true },
    Refill { numbers_indices: true, raises_others: true },
];

fn refilled(space: &dyn Space, original: &[Entry], refill: Refill) -> Vec<Entry> {
    let mut tape = original.to_vec();
    for cells in space.cells_by_field(original) {
        match space.purpose(tape[cells[0].0].part) {
            Purpose::Index(base) if refill.numbers_indices => {
                let mut offsets = 0..;
                tape = with_numbers(&tape, &cells, |_| base.saturating_add(offsets.next().unwrap_or(0)));
            }
            Purpose::Data if refill.raises_others => tape = with_numbers(&tape, &cells, |_| i128::MAX),
            _ => {}
        }
    }
    tape
}

/// The sum of all the numbers that are free to change.
fn total(space: &dyn Space, tape: &[Entry]) -> i128 {
    let cells = space.cells_by_field(tape).concat();
    cells.iter().map(|(at, cell)| tape[*at].value.number(*cell)).fold(0, i128::saturating_add)
}

/// Positions to delete, and the end that other numbers go to.
struct Raise {
    gone: Range<usize>,
    /// `None` for all the fields.
    field: Option<usize>,
    end: i128,
}

/// Chunks of a length, from the end of `0..size` to its start.
pub(super) fn chunks(size: usize, length: usize) -> Vec<Range<usize>> {
    let count = size.div_ceil(length);
    let most = if size > 2000 { MOST_CHUNKS / 6 } else { MOST_CHUNKS };
    let mut chosen: Vec<usize> =
        (0..count.min(most)).map(|nth| if count > most { nth * (count - 1) / (most - 1) } else { nth }).collect();
    chosen.dedup();
    chosen.into_iter().map(|nth| size.saturating_sub((nth + 1) * length)..size - nth * length).collect()
}

/// The length, half of it, a quarter, and so on down to `least`.
pub(super) fn halvings(length: usize, least: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(length), |length| (*length > 1).then(|| length.div_ceil(2)))
        .take_while(move |length| *length >= least.max(1))
}

impl Shrinker<'_> {
    /// A cut changes only what comes after its dimension, so one sweep of the tape meets them all.
    fn each_dimension(&mut self, mut pass: impl FnMut(&mut Self, Dimension) -> Pass) -> Pass {
        let mut at = 0;
        let mut met = 0;
        while at < self.tape().len() && met < MOST_DIMENSIONS {
            if let Some(dimension) = self.space.dimension_at(self.tape(), at) {
                pass(self, dimension)?;
                met += 1;
            }
            at += 1;
        }
        Ok(())
    }

    /// Cuts every size at once. A filter may want each index used, and the failure may need the other numbers large.
    pub(super) fn cap_all_sizes(&mut self) -> Pass {
        let largest = self.space.largest_size(&self.best);
        for most in CAPS.into_iter().take_while(|most| *most < largest) {
            let Some(capped) = self.space.capped(&self.best, most) else { continue };
            let found = self.try_edits(REFILLS, |space, _, refill| refilled(space, &capped.tape, *refill))?;
            if found.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Keeps one case, row or element and drops all the others.
    pub(super) fn isolate_one(&mut self) -> Pass {
        self.each_dimension(|shrinker, dimension| {
            let Dimension { at, size } = dimension;
            let keep = |space: &dyn Space, tape: &[Entry], kept: &Range<usize>| {
                let shorter = space.without(tape, dimension, kept.end..size, Dependents::Mended);
                space.without(&shorter, Dimension { at, size: kept.end }, 0..kept.start, Dependents::Mended)
            };
            let places = if size <= 16 { chunks(size, 1) } else { vec![0..1, size - 1..size] };
            shrinker.try_edits(places, keep).map(drop)
        })
    }

    pub(super) fn delete_large_chunks(&mut self) -> Pass {
        self.each_dimension(|shrinker, Dimension { at, size }| {
            for length in halvings(size, size / 4) {
                if shrinker.delete(at, length, Dependents::Mended)? {
                    break;
                }
            }
            Ok(())
        })
    }

    pub(super) fn delete_chunks(&mut self) -> Pass {
        self.each_dimension(|shrinker, Dimension { at, size }| {
            // Some structures, such as pairs of brackets, go only two or three at a time.
            for length in halvings(size, 4).chain([3, 2, 1]) {
                while shrinker.delete(at, length, Dependents::Mended)?
                    || shrinker.best.values <= SMALL && shrinker.delete(at, length, Dependents::Ignored)?
                {
                }
            }
            Ok(())
        })
    }

    fn delete(&mut self, at: usize, length: usize, dependents: Dependents) -> Result<bool, Stopped> {
        let Some(dimension) = self.space.dimension_at(self.tape(), at) else { return Ok(false) };
        let mut places = chunks(dimension.size, length);
        if dimension.size <= MOST_CHUNKS && length <= 3 {
            places = (length..=dimension.size).rev().map(|end| end - length..end).collect();
        }
        Ok(self
            .try_edits(places, |space, tape, gone| space.without(tape, dimension, gone.clone(), dependents))?
            .is_some())
    }

    /// Fewer values may fail only if they are larger, as when a sum overflows.
    pub(super) fn delete_and_raise_others(&mut self) -> Pass {
        self.each_dimension(|shrinker, dimension| {
            if shrinker.delete_and_raise(dimension)? || shrinker.best.values > SMALL / 4 {
                return Ok(());
            }
            shrinker.delete_and_merge(dimension)
        })
    }

    /// Says whether it helped.
    fn delete_and_raise(&mut self, dimension: Dimension) -> Result<bool, Stopped> {
        let size = dimension.size;
        let fields = self.space.cells_by_field(self.tape()).len();
        let mut edits = Vec::new();
        for field in std::iter::once(None).chain((0..fields.min(6)).map(Some)) {
            for end in [i128::MAX, i128::MIN] {
                for length in halvings(size - 1, 1) {
                    edits.push(Raise { gone: size - length..size, field, end });
                    edits.push(Raise { gone: 0..length, field, end });
                }
            }
        }
        let raised = self.try_edits(edits, |space, tape, Raise { gone, field, end }| {
            let shorter = space.without(tape, dimension, gone.clone(), Dependents::Mended);
            let groups = space.cells_by_field(&shorter);
            let cells = match field {
                Some(field) => groups.get(*field).cloned().unwrap_or_default(),
                None => groups.concat(),
            };
            with_numbers(&shorter, &cells, |_| *end)
        })?;
        Ok(raised.is_some())
    }

    /// What is deleted may be needed by one other value, so this adds it on.
    fn delete_and_merge(&mut self, dimension: Dimension) -> Pass {
        let cells = self.space.cells_by_field(self.tape()).concat().len();
        let edits = (0..dimension.size.min(MOST_CHUNKS)).flat_map(|gone| (0..cells).map(move |heir| (gone, heir)));
        let merged = self.try_edits(edits.take(MOST_MERGES), |space, tape, (gone, heir)| {
            let shorter = space.without(tape, dimension, *gone..gone + 1, Dependents::Mended);
            let lost = total(space, tape).saturating_sub(total(space, &shorter));
            let heir = space.cells_by_field(&shorter).concat().get(*heir).copied();
            with_numbers(&shorter, heir.as_slice(), |number| number.saturating_add(lost))
        });
        merged.map(drop)
    }

    /// Two sizes may have to fall together: a row with a column, or a letter from each of two strings.
    pub(super) fn delete_from_two(&mut self) -> Pass {
        if self.best.values > SMALL / 4 {
            return Ok(());
        }
        let all: Vec<Dimension> = self.space.dimensions(self.tape()).collect();
        let places = |dimension: &Dimension| {
            chunks(dimension.size, 1).into_iter().map(|gone| (*dimension, gone)).collect::<Vec<_>>()
        };
        let singles: Vec<(Dimension, Range<usize>)> = all.iter().flat_map(places).collect();
        let order = |(dimension, gone): &(Dimension, Range<usize>)| (dimension.at, gone.start);
        // The later is deleted first, so that the earlier keeps its place.
        let pairs = singles.iter().flat_map(|earlier| {
            singles.iter().filter(move |later| order(later) > order(earlier)).map(move |later| [later, earlier])
        });
        let both = self.try_edits(pairs.take(MOST_PAIRS), |space, tape, pair| {
            pair.iter().fold(tape.to_vec(), |tape, (dimension, gone)| match space.dimension_at(&tape, dimension.at) {
                Some(now) if gone.end <= now.size => space.without(&tape, now, gone.clone(), Dependents::Mended),
                _ => tape,
            })
        });
        both.map(drop)
    }
}
