//! How large an input is in each of the ways that its spec allows.

use judge_model::count;

use crate::expr::Type;
use crate::model::{Role, Spec};
use crate::value::{Entry, Input, Value};

/// One of [`Space::measures`](crate::Space::measures) that has a name.
pub struct NamedMeasure<'a> {
    pub name: &'a str,
    /// Whether it says how many values there are, rather than how large one is.
    pub is_size: bool,
}

pub(crate) fn grid_in_words(rows: usize, columns: usize, name: Option<&str>) -> String {
    let article = if rows.to_string().starts_with('8') || rows == 11 || rows == 18 { "an" } else { "a" };
    format!("{article} {rows}×{columns} {}", name.unwrap_or("grid"))
}

/// Each of the `sizes` is such as "n = 5".
pub(crate) fn sizes_in_words(sizes: &[String], input: &Input) -> String {
    if sizes.is_empty() {
        format!("an input of {}", count(input.values, "value"))
    } else {
        format!("an input with {}", sizes.join(", "))
    }
}

impl Spec {
    /// The number of values, then for each part of the spec its largest number or length.
    pub(crate) fn measures(&self, input: &Input) -> Vec<u128> {
        let mut measures = vec![0; self.parts.len()];
        for entry in &input.tape {
            let measure = &mut measures[entry.part];
            match &self.parts[entry.part].role {
                Role::Field(field) if field.sizes.iter().any(|size| size.free.is_some()) => {
                    *measure = (entry.value.count() as u128).max(*measure)
                }
                Role::Field(field) if matches!(field.kind.yields(), Type::Int | Type::Numbers) => {
                    *measure = (0..entry.value.count())
                        .map(|at| entry.value.number(at).unsigned_abs())
                        .fold(*measure, u128::max);
                }
                Role::Repeat(count) if count.free.is_some() => *measure += 1,
                _ => {}
            }
        }
        measures.insert(0, input.values.into());
        measures
    }

    /// Whether one of [`Self::measures`] is a size of its own, rather than a number or the total.
    pub(crate) fn is_size_measure(&self, index: usize) -> bool {
        index > 0 && self.sizers().contains(&(index - 1))
    }

    /// The name of one of [`Self::measures`], if it has one.
    pub(crate) fn measure_name(&self, index: usize) -> Option<NamedMeasure<'_>> {
        let field = self.field(index.checked_sub(1)?)?;
        let is_size = field.is_size || field.sizes.iter().any(|size| size.free.is_some());
        Some(NamedMeasure { name: field.name.as_deref()?, is_size })
    }

    /// A few words on an input's size: "a 2×3 map", "n = 5, q = 1" or "7 values".
    pub fn describe(&self, input: &Input) -> String {
        if let Some((part, field)) = self.only_grid()
            && let Some(table) =
                input.tape.iter().find(|entry| entry.part == part).and_then(|entry| entry.value.table())
        {
            return grid_in_words(table.rows, table.columns, field.name.as_deref().filter(|name| name.len() > 2));
        }
        let named = |(index, measure): (usize, &u128)| {
            let name = self.measure_name(index).filter(|measure| measure.is_size)?.name;
            let repeated = input.tape.iter().filter(|entry| entry.part + 1 == index).nth(1).is_some();
            let name = if self.field(index - 1)?.is_size { name.into() } else { format!("len({name})") };
            Some(format!("{name} {} {measure}", if repeated { "≤" } else { "=" }))
        };
        let mut sizes: Vec<String> = self.measures(input).iter().enumerate().filter_map(named).take(4).collect();
        if sizes.is_empty() && input.tape.len() <= 3 {
            let number = |entry: &Entry| match (&self.field(entry.part)?.name, &entry.value) {
                (Some(name), Value::Int(number)) => Some(format!("{name} = {number}")),
                _ => None,
            };
            sizes = input.tape.iter().map(number).collect::<Option<_>>().unwrap_or_default();
        }
        sizes_in_words(&sizes, input)
    }

    /// The grid, if the input is nothing but one grid and its sizes.
    fn only_grid(&self) -> Option<(usize, &crate::model::Field)> {
        let mut others = (0..self.parts.len()).filter(|part| self.field(*part).is_none_or(|field| !field.is_size));
        let part = others.next()?;
        if others.next().is_some() {
            return None;
        }
        self.field(part)
            .filter(|field| field.sizes.len() == 2 && field.kind.yields() != Type::Graph)
            .map(|field| (part, field))
    }

    /// A number of values in a reader's terms: "14 cells" for a grid, otherwise "16 values".
    pub(crate) fn describe_count(&self, values: u64) -> String {
        match self.only_grid() {
            Some(_) => count(values.saturating_sub(self.parts.len() as u64 - 1), "cell"),
            None => count(values, "value"),
        }
    }
}
