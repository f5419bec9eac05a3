//! Finds the columns of a Moodle grading worksheet, whose headings are in the teacher's language.

use judge_model::{UsageError, find_words};

use super::columns::Columns;
use crate::table::{Row, Table, number};

pub(crate) const HEADINGS: &[&str] = &["identifier", "maximumgrade"];
/// Moodle adds this column once any student has a due date of their own.
pub(super) const DUE_DATE: &[&str] = &["duedate"];
/// In the status of a student who has one, before its date.
const EXTENSION: &str = "extension granted until:";
/// The fewest columns that a worksheet has: identifier, status, grade, maximum, whether it can change, two dates.
const FEWEST_COLUMNS: usize = 7;

pub(crate) struct Worksheet {
    identifier: usize,
    /// `None` under blind marking.
    name: Option<usize>,
    pub(crate) grade: usize,
    pub(crate) maximum: usize,
    pub(crate) comments: Option<usize>,
    status: Option<usize>,
    due_date: Option<usize>,
}

/// "Participant 42" as its word and its number.
fn split_identifier(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    (word.len() < cell.len() && word.contains(char::is_alphabetic)).then(|| (word, &cell[word.len()..]))
}

impl Worksheet {
    /// `None` for any other table.
    pub(crate) fn of(table: &Table) -> Result<Option<Self>, UsageError> {
        // People add a row of units or remarks under the header.
        let has_identifier = |row: &Row| row.cells.iter().take(2).any(|cell| split_identifier(cell).is_some());
        let skipped = table.rows.iter().take(3).position(has_identifier).unwrap_or(0);
        let Some(first) = table.rows.get(skipped) else { return Ok(None) };
        let rows = || table.rows[skipped..].iter().filter(|row| row.cells.len() >= FEWEST_COLUMNS / 2);
        let word = |row: &Row, column: usize| split_identifier(row.cell(column)).map(|(word, _)| word.to_owned());
        let is_identifier = |column: &usize| {
            word(first, *column).is_some() && rows().all(|row| word(row, *column) == word(first, *column))
        };
        let by_heading = table
            .column(&["identifier"])
            .filter(|column| word(first, *column).is_some() && table.column(&["grade"]).is_some());
        let first_filled = first.cells.iter().position(|cell| !cell.is_empty());
        let by_place = if table.header.len() >= FEWEST_COLUMNS { first_filled.filter(is_identifier) } else { None };
        let Some(identifier) = by_heading.or(by_place) else { return Ok(None) };
        // The maximum is the same number in every row, and only words and dates come after it.
        let is_maximum = |column: &usize| {
            number(first.cell(*column)).is_some_and(|most| most > 0.0)
                && rows().all(|row| row.cell(*column) == first.cell(*column))
        };
        let maximum = table
            .column(&["maximumgrade"])
            .or_else(|| (identifier + 3..table.header.len().saturating_sub(2)).rev().find(is_maximum));
        let Some(maximum) = maximum else {
            let scale = "this worksheet has no Maximum Grade. Have the assignment graded in points rather than on a scale, and download it again";
            return if by_heading.is_some() { Err(table.mistake(first, scale)) } else { Ok(None) };
        };
        // Other tables have numbered logins and a column of full points too. On Moodle, a yes or a no comes next.
        if by_heading.is_none() && rows().any(|row| row.cell(maximum + 1).contains(char::is_numeric)) {
            return Ok(None);
        }
        let grade = table.column(&["grade"]).unwrap_or(maximum.saturating_sub(1));
        if let Some(row) = rows().find(|row| word(row, identifier).is_some() && number(row.cell(maximum)).is_none()) {
            return Err(table.mistake(
                row,
                &format!("the maximum grade, `{}`, is not a number. Download the worksheet again", row.cell(maximum)),
            ));
        }
        let name = table.column(&["fullname"]).or(Some(identifier + 1).filter(|name| name + 2 <= grade));
        let comments = table.column(&["feedbackcomments"]);
        let status = table.column(&["status"]);
        Ok(Some(Self { identifier, name, grade, maximum, comments, status, due_date: table.column(DUE_DATE) }))
    }

    /// Corrects what the headings alone say. A worksheet's columns have fixed places, whatever their language.
    pub(super) fn amend(&self, columns: &mut Columns) {
        columns.name = Vec::from_iter(self.name);
        columns.lacks_half_a_name = false;
        columns.ids.retain(|column| *column != self.identifier);
        // The group stands between the status and the grade, unless a marker stands between those.
        if columns.teams.is_empty() && self.status.is_none() {
            let first = self.name.unwrap_or(self.identifier) + 2;
            columns.teams.extend(
                (first.max(self.grade.saturating_sub(3))..self.grade).filter(|column| !columns.ids.contains(column)),
            );
        }
    }

    /// Where the time of handing in stands, in any language.
    pub(super) fn usual_time_column(&self) -> usize {
        self.maximum + 2
    }

    pub(crate) fn participant(&self, row: &Row) -> Option<String> {
        split_identifier(row.cell(self.identifier)).map(|(_, number)| number.into())
    }

    /// Only a worksheet in English is known to say.
    pub(super) fn is_submitted(&self, row: &Row) -> bool {
        row.cell(self.status).to_lowercase().starts_with("submitted for grading")
    }

    /// Likewise.
    pub(crate) fn is_late(&self, row: &Row) -> bool {
        find_words(row.cell(self.status), "late").is_some()
    }

    /// The texts of the deadlines that Moodle has for this student alone: an extension, and a due date that is not the usual one.
    pub(crate) fn own_deadlines<'r>(&self, row: &'r Row, usual_due_date: &str) -> impl Iterator<Item = &'r str> {
        let status = row.cell(self.status);
        let start = status.to_ascii_lowercase().find(EXTENSION).map(|at| at + EXTENSION.len());
        let extension = start.and_then(|start| status[start..].lines().next()?.split(" - ").next());
        let due_date = Some(row.cell(self.due_date)).filter(|date| !["", "-", usual_due_date].contains(date));
        extension.map(str::trim).into_iter().chain(due_date)
    }

    /// The due date that most students have.
    pub(crate) fn usual_due_date<'t>(&self, table: &'t Table) -> &'t str {
        let mut dates: Vec<&str> = table.rows.iter().map(|row| row.cell(self.due_date)).collect();
        dates.sort_unstable();
        let groups: Vec<&[&str]> = dates.chunk_by(|a, b| a == b).collect();
        groups.into_iter().find(|group| group.len() * 2 > dates.len()).map_or("", |group| group[0])
    }
}
