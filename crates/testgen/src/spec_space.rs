//! A spec as a [`Space`].

use std::ops::Range;

use crate::edit::Dimension;
use crate::enumerate::Enumerator;
use crate::expr::Type;
use crate::interval::Interval;
use crate::kind::Dependents;
use crate::model::{Role, Spec};
use crate::recipe::Recipe;
use crate::space::{Column, Copies, Enumeration, Outline, Purpose, Space};
use crate::survey::NamedMeasure;
use crate::twist::Twist;
use crate::value::{Entry, Input, Value};

impl Spec {
    pub fn space(&self) -> &dyn Space {
        self
    }

    /// Whether a size counts repetitions that hold sizes of their own, and nothing else has a size.
    fn counts_cases(&self, sizer: usize) -> bool {
        let repeat = (sizer..self.parts.len()).find(|part| matches!(self.parts[*part].role, Role::Repeat(_)));
        let others = &self.sizers()[1..];
        repeat.is_some_and(|repeat| {
            !others.is_empty() && others.iter().all(|part| (repeat + 1..=self.parts[repeat].last).contains(part))
        })
    }

    fn twists(&self) -> Vec<Twist> {
        let data = || self.fields().filter(|(_, field)| !field.is_size);
        let has_shape = |name: &str| data().any(|(_, field)| field.kind.shapes().contains(&name));
        let mut twists = Twist::opposing(data().map(|(part, _)| part));
        if has_shape("star") || has_shape("hub") {
            twists.push(Twist::Unshuffled);
        }
        if data().any(|(_, field)| field.sizes.len() == 1) {
            twists.extend(Twist::OF_SEQUENCES);
        }
        twists
    }
}

impl Enumeration for Enumerator<'_> {
    fn complete_below(&self) -> u64 {
        self.complete_below()
    }

    fn is_exhaustive(&self) -> bool {
        self.is_exhaustive()
    }
}

impl Space for Spec {
    fn least_size(&self) -> u64 {
        self.least_size()
    }

    fn full_size(&self) -> u64 {
        self.full_size()
    }

    fn outline(&self) -> Outline {
        let data = self.fields().filter(|(_, field)| !field.is_size);
        let name =
            |part: usize| self.field(part).and_then(|field| field.name.clone()).unwrap_or_else(|| "count".into());
        let sizers = self.sizers();
        Outline {
            shapes: data.map(|(_, field)| field.kind.shapes().len()).max().unwrap_or(1),
            cases: sizers.first().copied().filter(|part| self.counts_cases(*part)),
            sizers: sizers.into_iter().map(|part| (part, name(part))).collect(),
            has_repetitions: self.parts.iter().any(|part| matches!(part.role, Role::Repeat(_))),
            twists: self.twists(),
            pinned: Vec::new(),
        }
    }

    fn make(&self, recipe: &Recipe) -> Option<(Input, &'static str)> {
        self.generate_named(recipe).ok()
    }

    fn enumerate(&self) -> Box<dyn Enumeration + '_> {
        Box::new(self.enumerate())
    }

    fn parse(&self, text: &[u8]) -> Option<Input> {
        self.read(text).ok().map(|reading| reading.input)
    }

    fn write(&self, input: &Input) -> Vec<u8> {
        self.write(input)
    }

    fn measures(&self, input: &Input) -> Vec<u128> {
        self.measures(input)
    }

    fn is_size_measure(&self, index: usize) -> bool {
        self.is_size_measure(index)
    }

    fn measure_name(&self, index: usize) -> Option<NamedMeasure<'_>> {
        self.measure_name(index)
    }

    fn describe(&self, input: &Input) -> String {
        self.describe(input)
    }

    fn describe_count(&self, values: u64) -> String {
        self.describe_count(values)
    }

    fn refit(&self, tape: &[Entry], budget: u64) -> Option<Input> {
        self.refit(tape, budget)
    }

    fn purpose(&self, part: usize) -> Purpose {
        match &self.parts[part].role {
            Role::Choice => Purpose::Choice,
            Role::Repeat(_) => Purpose::Structure,
            Role::Field(field) if field.kind.fixed_text().is_some() => Purpose::Structure,
            Role::Field(field) if field.is_size => Purpose::Size,
            Role::Field(field) if !field.indexes.is_empty() => Purpose::Index(self.range(part).low),
            Role::Field(_) if self.fields().any(|(_, size)| self.is_floor_of(part, size)) => Purpose::Floor,
            Role::Field(_) => Purpose::Data,
        }
    }

    fn range(&self, part: usize) -> Interval {
        let ends = self.field(part).map(|field| field.range.each_ref().map(|end| end.bounds(&self.bounds)));
        ends.map_or(Interval::point(0), |[low, high]| Interval::new(low.low, high.high.max(low.low)))
    }

    fn columns(&self, input: &Input) -> Vec<Column> {
        let tape = &input.tape;
        let mut columns = Vec::new();
        for cells in self.space().cells_by_field(tape) {
            let Entry { part, value } = &tape[cells[0].0];
            let number = |(at, cell): &(usize, usize)| tape[*at].value.number(*cell);
            let range = self.range(*part);
            let is_graph = self.field(*part).is_some_and(|field| field.kind.yields() == Type::Graph);
            if is_graph && let Some(table) = value.table() {
                let [from, to, weights] = [0, 1, 2].map(|column| {
                    Vec::from_iter(cells.iter().copied().filter(|(_, cell)| cell % table.columns == column))
                });
                let ends = || from.iter().chain(&to).map(number);
                let vertices = Interval::new(ends().min().unwrap_or(1).min(1), ends().max().unwrap_or(1));
                columns.extend(
                    [(from, vertices), (to, vertices), (weights, range)].map(|(cells, range)| Column { cells, range }),
                );
            } else if let Some(alphabet) = value.table().and_then(|table| table.alphabet.as_ref()) {
                columns.push(Column { cells, range: Interval::new(0, alphabet.len() as i128 - 1) });
            } else {
                // An index is bounded by a size of this input, which is about the most that any has.
                let is_index = matches!(self.purpose(*part), Purpose::Index(_));
                let high = cells.iter().map(number).max().filter(|_| is_index).unwrap_or(range.high);
                columns.push(Column { cells, range: Interval::new(range.low, high) });
            }
        }
        columns.retain(|column| !column.cells.is_empty());
        columns
    }

    fn simpler(&self, entry: &Entry) -> Vec<Entry> {
        let values = match &self.parts[entry.part].role {
            Role::Field(field) => field.kind.simpler(&entry.value),
            Role::Choice => (0..entry.value.number(0)).map(Value::Int).collect(),
            Role::Repeat(_) => Vec::new(),
        };
        values.into_iter().map(|value| Entry { part: entry.part, value }).collect()
    }

    fn dimension_at(&self, tape: &[Entry], at: usize) -> Option<Dimension> {
        self.dimension_at(tape, at)
    }

    fn longest(&self, tape: &[Entry], dimension: Dimension) -> Option<i128> {
        let most = match &self.parts[tape[dimension.at].part].role {
            Role::Field(field) if field.is_size => &field.range[1],
            Role::Field(field) if let [size] = &field.sizes[..] => &size.exact,
            Role::Repeat(count) => &count.exact,
            _ => return None,
        };
        Some(most.bounds(&self.bounds).high)
    }

    fn without(&self, tape: &[Entry], dimension: Dimension, gone: Range<usize>, dependents: Dependents) -> Vec<Entry> {
        self.without(tape, dimension, gone, dependents)
    }

    fn with_copies(&self, tape: &mut Vec<Entry>, dimension: Dimension, added: i128, copies: Copies<'_>) {
        self.with_copies(tape, dimension, added, copies);
    }

    fn repeating(&self, input: &Input, seed: u64, budget: u64) -> Option<Input> {
        self.repeating(input, seed, budget)
    }
}
