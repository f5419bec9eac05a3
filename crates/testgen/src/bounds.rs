//! The fixed ends of a spec's ranges, and whether an input reaches them.

use crate::Span;
use crate::expr::{Expr, Type};
use crate::model::Spec;
use crate::value::Input;

/// One end of a range, for a whole number or a length.
pub struct Bound {
    /// "n = 1000" or "len(s) = 1".
    pub text: String,
    pub span: Span,
    part: usize,
    bounded: Bounded,
    value: i128,
}

#[derive(Clone, Copy)]
enum Bounded {
    Cells,
    Length,
}

impl Spec {
    /// Every end that does not depend on the input.
    pub fn bounds(&self) -> Vec<Bound> {
        let mut bounds = Vec::new();
        for (part, field) in self.fields() {
            let name = field.name.as_deref().unwrap_or("a value");
            let mut add_ends = |range: &[Expr; 2], bounded: Bounded| {
                let mut ends: Vec<i128> = range.iter().filter_map(Expr::constant).collect();
                ends.dedup();
                for value in ends {
                    let text = match bounded {
                        Bounded::Cells => format!("{name} = {value}"),
                        Bounded::Length => format!("len({name}) = {value}"),
                    };
                    bounds.push(Bound { text, span: field.span.clone(), part, bounded, value });
                }
            };
            if matches!(field.kind.yields(), Type::Int | Type::Numbers) && field.kind.places().is_none() {
                add_ends(&field.range, Bounded::Cells);
            }
            if let [size] = &field.sizes[..]
                && let Some((_, lengths)) = &size.free
            {
                add_ends(lengths, Bounded::Length);
            }
        }
        bounds
    }
}

impl Bound {
    pub fn is_reached_by(&self, input: &Input) -> bool {
        input.tape.iter().filter(|entry| entry.part == self.part).any(|entry| match self.bounded {
            Bounded::Length => entry.value.count() as i128 == self.value,
            Bounded::Cells => (0..entry.value.count()).any(|at| entry.value.number(at) == self.value),
        })
    }
}
