//! The values of an input, and the tape that holds them in order.

use std::sync::Arc;

use crate::collection::Collection;
use crate::recorded::Recording;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    /// No value yet. On a tape, the start of a repetition.
    #[default]
    None,
    /// A whole number. Also a condition (0 or 1) and, on a tape, the arm of a choice.
    Int(i128),
    /// All the digits, and how many of them follow the point.
    Decimal(i128, u8),
    /// Which of its field's words it is, and its text.
    Word(u32, Arc<str>),
    Table(Arc<Table>),
    /// Never on a tape.
    Collection(Arc<Collection>),
}

/// Rows of cells. A sequence is one row; a graph has a row for each edge.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Table {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) cells: Vec<i128>,
    /// When present, the cells are positions in it.
    pub(crate) alphabet: Option<Arc<[char]>>,
}

impl Table {
    pub(crate) fn row(cells: Vec<i128>) -> Self {
        Self { rows: 1, columns: cells.len(), cells, alphabet: None }
    }

    pub(crate) fn with_columns(columns: usize, cells: Vec<i128>) -> Self {
        Self { rows: cells.len() / columns, columns, cells, alphabet: None }
    }

    /// The place of a cell, by its row and column from 1.
    pub(crate) fn position(&self, row: i128, column: i128) -> Option<usize> {
        let within = |at: i128, size: usize| usize::try_from(at.checked_sub(1)?).ok().filter(|at| *at < size);
        Some(within(row, self.rows)? * self.columns + within(column, self.columns)?)
    }

    pub(crate) fn line(&self, row: usize) -> &[i128] {
        &self.cells[row * self.columns..][..self.columns]
    }
}

impl From<Table> for Value {
    fn from(table: Table) -> Self {
        Self::Table(Arc::new(table))
    }
}

impl Value {
    pub(crate) fn table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    pub(crate) fn collection(&self) -> Option<&Collection> {
        if let Self::Collection(collection) = self { Some(collection) } else { None }
    }

    /// The same for values that compare as equal, such as 0.5 and 0.50, or a word and a string.
    pub(crate) fn canonical(&self) -> Self {
        match *self {
            Self::Decimal(digits, 0) => Self::Int(digits),
            Self::Decimal(digits, places) if digits % 10 == 0 => Self::Decimal(digits / 10, places - 1).canonical(),
            _ => self.text().map_or_else(|| self.clone(), |text| Self::Word(0, text.into())),
        }
    }

    /// The cells of a table, or none.
    pub(crate) fn cells(&self) -> &[i128] {
        self.table().map_or(&[], |table| &table.cells)
    }

    /// How many values this counts as: a cell or a character is one.
    pub(crate) fn count(&self) -> usize {
        match self {
            Self::None => 0,
            Self::Table(table) => table.cells.len(),
            _ => 1,
        }
    }

    /// Every value can be seen as `count` numbers, of which those nearer zero are simpler.
    pub(crate) fn number(&self, at: usize) -> i128 {
        match self {
            Self::None | Self::Collection(_) => 0,
            Self::Int(number) | Self::Decimal(number, _) => *number,
            Self::Word(index, _) => (*index).into(),
            Self::Table(table) => table.cells[at],
        }
    }

    /// Changes one of those numbers. The result may need its kind's `fit` to be legal.
    pub(crate) fn set_number(&mut self, at: usize, to: i128) {
        match self {
            Self::None | Self::Collection(_) => {}
            Self::Int(number) | Self::Decimal(number, _) => *number = to,
            Self::Word(index, _) => *index = to.clamp(0, u32::MAX.into()) as u32,
            Self::Table(table) => Arc::make_mut(table).cells[at] = to,
        }
    }

    /// The text of a word or a string.
    pub(crate) fn text(&self) -> Option<String> {
        match self {
            Self::Word(_, text) => Some(text.to_string()),
            Self::Table(table) => {
                let alphabet = table.alphabet.as_ref()?;
                // An edited tape may hold anything.
                table.cells.iter().map(|cell| alphabet.get(*cell as usize)).collect()
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The field, repetition or choice of the spec that this belongs to, or the validator's site.
    pub(crate) part: usize,
    pub(crate) value: Value,
}

/// A legal input of some [`Space`](crate::Space).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    pub(crate) tape: Vec<Entry>,
    pub(crate) values: u64,
    /// What a validator said of it.
    pub(crate) recording: Option<Arc<Recording>>,
}

impl Input {
    /// How many values it holds. A cell or a character is a value.
    pub fn values(&self) -> u64 {
        self.values
    }

    /// Smaller means fewer values, then values nearer zero.
    pub fn weight(&self) -> (u64, u128) {
        let numbers = self.tape.iter().flat_map(|entry| (0..entry.value.count()).map(|at| entry.value.number(at)));
        let distance = |number: i128| number.unsigned_abs().saturating_mul(2).saturating_add((number < 0).into());
        (self.values, numbers.map(distance).fold(0, u128::saturating_add))
    }
}
