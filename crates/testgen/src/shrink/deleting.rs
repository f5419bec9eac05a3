//! The passes that leave fewer values.

use std::ops::Range;

use super::{Pass, Shrinker, Stopped};
use crate::edit::{Dimension, with_numbers};
use crate::model::Spec;
use crate::value::Entry;

/// With more chunks than this in a dimension, only some are tried.
const MOST_CHUNKS: usize = 48;
/// With more dimensions than this in an input, the later ones wait until the earlier have shrunk.
const MOST_DIMENSIONS: usize = 200;
/// The passes that try many variations are for inputs of at most this many values.
pub(super) const SMALL: u64 = 300;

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
            if let Some(dimension) = self.spec.dimension_at(self.tape(), at) {
                pass(self, dimension)?;
                met += 1;
            }
            at += 1;
        }
        Ok(())
    }

    /// Cuts every size at once. A filter may want each index used, and the failure may need the other numbers large.
    pub(super) fn cap_all_sizes(&mut self) -> Pass {
        let largest = self.spec.largest_size(&self.best);
        for most in [1, 2, 3, 4, 6, 10, 24].into_iter().take_while(|most| *most < largest) {
            let Some(capped) = self.spec.capped(&self.best, most) else { continue };
            let found = self.attempt(
                [(false, false), (true, false), (false, true), (true, true)],
                |spec, _, (numbered, raised)| {
                    spec.cells_by_field(&capped.tape).iter().fold(capped.tape.clone(), |tape, cells| {
                        let part = tape[cells[0].0].part;
                        let field = spec.field(part);
                        let mut next = 0..;
                        let is_floor = spec.fields().any(|(_, size)| spec.is_floor_of(part, size));
                        match field
                            .filter(|field| !field.indexes.is_empty())
                            .map(|field| field.range[0].bounds(&spec.bounds).low)
                        {
                            Some(base) if *numbered => {
                                with_numbers(&tape, cells, |_| base.saturating_add(next.next().unwrap_or(0)))
                            }
                            None if *raised && !is_floor => with_numbers(&tape, cells, |_| i128::MAX),
                            _ => tape,
                        }
                    })
                },
            )?;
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
            let keep = |spec: &Spec, tape: &[Entry], kept: &Range<usize>| {
                let shorter = spec.without(tape, dimension, kept.end..size, true);
                spec.without(&shorter, Dimension { at, size: kept.end }, 0..kept.start, true)
            };
            let places = if size <= 16 { chunks(size, 1) } else { vec![0..1, size - 1..size] };
            shrinker.attempt(places, keep).map(drop)
        })
    }

    pub(super) fn delete_large_chunks(&mut self) -> Pass {
        self.each_dimension(|shrinker, Dimension { at, size }| {
            for length in halvings(size, size / 4) {
                if shrinker.delete(at, length, true)? {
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
                while shrinker.delete(at, length, true)?
                    || shrinker.best.values <= SMALL && shrinker.delete(at, length, false)?
                {}
            }
            Ok(())
        })
    }

    fn delete(&mut self, at: usize, length: usize, mend: bool) -> Result<bool, Stopped> {
        let Some(dimension) = self.spec.dimension_at(self.tape(), at) else { return Ok(false) };
        let mut places = chunks(dimension.size, length);
        if dimension.size <= MOST_CHUNKS && length <= 3 {
            places = (length..=dimension.size).rev().map(|end| end - length..end).collect();
        }
        Ok(self.attempt(places, |spec, tape, gone| spec.without(tape, dimension, gone.clone(), mend))?.is_some())
    }

    /// Fewer values may fail only if they are larger, as when a sum overflows.
    pub(super) fn delete_and_raise_others(&mut self) -> Pass {
        self.each_dimension(|shrinker, dimension| {
            let Dimension { size, .. } = dimension;
            let fields = shrinker.spec.cells_by_field(shrinker.tape()).len();
            let lengths: Vec<usize> = halvings(size - 1, 1).collect();
            let raises = (0..=fields.min(6)).flat_map(|field| [(field, i128::MAX), (field, i128::MIN)]);
            let edits = raises.flat_map(|raise| {
                lengths.iter().flat_map(move |length| [(raise, size - length..size), (raise, 0..*length)])
            });
            let raised = shrinker.attempt(edits, |spec, tape, ((field, end), gone)| {
                let shorter = spec.without(tape, dimension, gone.clone(), true);
                let groups = spec.cells_by_field(&shorter);
                let cells =
                    if *field == 0 { groups.concat() } else { groups.get(field - 1).cloned().unwrap_or_default() };
                with_numbers(&shorter, &cells, |_| *end)
            })?;
            if raised.is_some() || shrinker.best.values > SMALL / 4 {
                return Ok(());
            }
            // What is deleted may be needed by one other value: add it on.
            let cells = shrinker.spec.cells_by_field(shrinker.tape()).concat();
            let edits = (0..size.min(MOST_CHUNKS)).flat_map(|gone| (0..cells.len()).map(move |cell| (gone, cell)));
            let total = |spec: &Spec, tape: &[Entry]| {
                spec.cells_by_field(tape)
                    .concat()
                    .iter()
                    .map(|(at, cell)| tape[*at].value.number(*cell))
                    .fold(0, i128::saturating_add)
            };
            let merged = shrinker.attempt(edits.take(200), |spec, tape, (gone, cell)| {
                let shorter = spec.without(tape, dimension, *gone..gone + 1, true);
                let lost = total(spec, tape).saturating_sub(total(spec, &shorter));
                let heir: Vec<(usize, usize)> =
                    spec.cells_by_field(&shorter).concat().get(*cell).copied().into_iter().collect();
                with_numbers(&shorter, &heir, |number| number.saturating_add(lost))
            });
            merged.map(drop)
        })
    }

    /// Two sizes may have to fall together: a row with a column, or a letter from each of two strings.
    pub(super) fn delete_from_two(&mut self) -> Pass {
        if self.best.values > SMALL / 4 {
            return Ok(());
        }
        let all: Vec<Dimension> =
            (0..self.tape().len()).filter_map(|at| self.spec.dimension_at(self.tape(), at)).collect();
        let places = |dimension: &Dimension| {
            chunks(dimension.size, 1).into_iter().map(|gone| (*dimension, gone)).collect::<Vec<_>>()
        };
        let singles: Vec<(Dimension, Range<usize>)> = all.iter().flat_map(places).collect();
        let pairs = singles.iter().flat_map(|first| {
            singles
                .iter()
                .filter(|second| (second.0.at, second.1.start) > (first.0.at, first.1.start))
                .map(move |second| [second, first])
        });
        let both = self.attempt(pairs.take(400), |spec, tape, pair| {
            pair.iter().fold(tape.to_vec(), |tape, (dimension, gone)| match spec.dimension_at(&tape, dimension.at) {
                Some(now) if gone.end <= now.size => spec.without(&tape, now, gone.clone(), true),
                _ => tape,
            })
        });
        both.map(drop)
    }
}
