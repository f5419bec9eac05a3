//! `overrides.csv` and `rubric/PROBLEM.csv`, as rows of fields. The judge starts each, and after that only reads it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_model::{Class, Error, UsageError, nearest, plain};
use judge_problem::Listing;

use crate::column::Column;
use crate::field::Field;
use crate::folder::rubric_sheet;
use crate::ledger::{AttemptId, Entry, Origin};
use crate::roster::SUBMITTED;
use crate::table::{Row, Table};

/// What a new course's `overrides.csv` has.
pub(crate) const BLANK_OVERRIDES: &str =
    "\u{feff}student,problem,points,late,file,note,extension,adjustment,submitted\r\n";

const STUDENT: &[&str] = &["student", "name", "id", "학생", "이름", "학번"];
const PROBLEM: &[&str] = &["problem", "문제"];
const ATTEMPT: &[&str] = &["attempt"];
/// Points as a percentage, with or without its sign.
const SCORE: &[&str] = &["score", "percent"];
const NOTE: &[&str] = &["note", "comment", "reason", "비고"];
const FIELDS: [(Field, &[&str]); 7] = [
    (Field::Points, &["points", "grade", "점수"]),
    (Field::Late, &["late"]),
    (Field::File, &["file"]),
    (Field::Extension, &["extension", "deadline", "extendedto"]),
    (Field::Adjustment, &["adjustment", "adjust"]),
    (Field::Submitted, SUBMITTED),
    (Field::Note, NOTE),
];

fn headings() -> impl Iterator<Item = &'static str> {
    FIELDS.into_iter().map(|(_, headings)| headings).chain([SCORE, STUDENT, PROBLEM, ATTEMPT]).flatten().copied()
}

/// One row that says something.
pub(crate) struct Line {
    pub(crate) number: usize,
    pub(crate) student: String,
    /// It may be empty.
    pub(crate) problem: String,
    /// The attempt that the row says it is for.
    pub(crate) attempt: Option<AttemptId>,
    /// Those that are filled in.
    pub(crate) fields: Vec<(Field, String)>,
}

pub(crate) struct Sheet {
    pub(crate) path: PathBuf,
    pub(crate) origin: Origin,
    /// The one that a rubric's sheet is for.
    pub(crate) problem: Option<String>,
    pub(crate) lines: Vec<Line>,
}

/// `None` for a row whose `fields` are all empty.
fn line(table: &Table, row: &Row, problem: &str, mut fields: Vec<(Field, String)>) -> Result<Option<Line>, UsageError> {
    fields.retain(|(_, text)| !text.is_empty());
    if fields.is_empty() {
        return Ok(None);
    }
    let attempt = match row.cell(table.column(ATTEMPT)) {
        "" => None,
        text => {
            let message = format!("`{text}` is not the number of an attempt. Write it as the judge gave it");
            Some(text.trim_start_matches('#').parse().map_err(|_| table.mistake(row, &message))?)
        }
    };
    let student = row.cell(table.column(STUDENT)).into();
    Ok(Some(Line { number: row.line, student, problem: problem.into(), attempt, fields }))
}

/// A column that is misspelt, or is there twice, would be passed over.
fn check_headings(table: &Table) -> Result<(), UsageError> {
    let read = FIELDS.into_iter().map(|(_, headings)| headings).chain([SCORE]);
    let read: Vec<usize> = read.filter_map(|headings| table.column(headings)).collect();
    for (column, heading) in table.header.iter().enumerate().filter(|(column, _)| !read.contains(column)) {
        let Some(row) = table.rows.iter().find(|row| !row.cell(column).is_empty()) else { continue };
        let is_ruling = |near: &&str| ![STUDENT, NOTE].concat().contains(near);
        let message = match nearest(&plain(heading), headings()).into_iter().next().filter(is_ruling) {
            Some(near) if near != plain(heading) => {
                format!(
                    "the column `{heading}` is not read. Did you mean `{near}`? If not, give it a name that is less like that"
                )
            }
            Some(_) if ![PROBLEM, ATTEMPT].concat().contains(&&*plain(heading)) => {
                format!("the column `{heading}` says what another column does. Keep one")
            }
            _ => continue,
        };
        return Err(table.mistake(row, &message));
    }
    Ok(())
}

impl Sheet {
    pub(crate) fn mistake(&self, line: &Line, message: &str) -> UsageError {
        UsageError::new("config", format!("{}:{}: {message}", self.path.display(), line.number))
    }

    pub(crate) fn read_overrides(path: &Path) -> Result<Self, UsageError> {
        let mut table = Table::read(path, &|heading| headings().any(|known| known == heading))?;
        let mut sheet = Self { path: path.into(), origin: Origin::Overrides, problem: None, lines: Vec::new() };
        let Some(first) = table.rows.first() else { return Ok(sheet) };
        let columns = FIELDS.map(|(field, headings)| (field, table.column(headings)));
        if table.column(STUDENT).is_none() || columns.iter().all(|(_, column)| column.or(table.column(SCORE)).is_none())
        {
            let header = BLANK_OVERRIDES.trim_matches(['\u{feff}', '\r', '\n']);
            return Err(table.mistake(first, &format!("the header is missing. Start the file with {header}")));
        }
        table.check_widths()?;
        check_headings(&table)?;
        let dates = columns.iter().filter(|(field, _)| matches!(field, Field::Extension | Field::Submitted));
        table.settle_dates(&Vec::from_iter(dates.filter_map(|(_, column)| *column)));
        for row in &table.rows {
            let mut fields = columns.clone().map(|(field, column)| (field, row.cell(column).to_owned()));
            let [(_, points), ..] = &mut fields;
            match row.cell(table.column(SCORE)) {
                score if score.is_empty() || !points.is_empty() => {}
                score if score.ends_with(|last: char| last.is_ascii_digit()) => *points = format!("{score}%"),
                score => *points = score.into(),
            }
            sheet.lines.extend(line(&table, row, row.cell(table.column(PROBLEM)), fields.into())?);
        }
        Ok(sheet)
    }

    pub(crate) fn read_rubric(path: &Path, column: &Column) -> Result<Self, UsageError> {
        let lines = &column.policy.rubric;
        let is_line = |heading: &str| lines.iter().any(|(name, _)| heading.starts_with(&plain(name)));
        let table = Table::read(path, &|heading| STUDENT.contains(&heading) || is_line(heading))?;
        let lacks = |name: &str| {
            let remedy = "Add it or, if a line of the rubric has a new name, change its heading";
            UsageError::new("config", format!("{} has no column `{name}`. {remedy}", path.display()))
        };
        let mut columns = vec![(Field::Note, table.column(NOTE))];
        for (name, _) in lines {
            let place = table.header.iter().position(|heading| line_of(heading) == plain(name));
            columns.push((Field::Mark(name.clone()), Some(place.ok_or_else(|| lacks(name))?)));
        }
        table.column(STUDENT).ok_or_else(|| lacks("student"))?;
        table.check_widths()?;
        let name = &column.shown.name;
        let read = |row: &Row| {
            let fields = columns.iter().map(|(field, column)| (field.clone(), row.cell(*column).to_owned()));
            line(&table, row, name, fields.collect()).transpose()
        };
        let lines = table.rows.iter().filter_map(read).collect::<Result<_, _>>()?;
        Ok(Self { path: path.into(), origin: Origin::RubricSheet, problem: Some(name.clone()), lines })
    }

    /// The files that are to count, each with its problem if its row gives one. Rows for problems other than those `given`
    /// are passed over.
    pub(crate) fn picks(&self, known: &[Listing], given: &[Listing]) -> BTreeMap<String, Option<String>> {
        let pick = |line: &Line| {
            let (_, file) = line.fields.iter().find(|(field, _)| *field == Field::File)?;
            let problem =
                known.iter().find(|listing| listing.goes_by(&line.problem)).map(|listing| listing.name.clone());
            let is_other = |name: &String| !given.is_empty() && given.iter().all(|listing| listing.name != *name);
            if problem.as_ref().is_some_and(is_other) { None } else { Some((file.replace('\\', "/"), problem)) }
        };
        self.lines.iter().filter_map(pick).collect()
    }
}

/// A heading may end with its line's points, which the teacher may have changed since.
fn line_of(heading: &str) -> String {
    let split = heading.rsplit_once(['(', '（']).filter(|(_, points)| plain(points).starts_with("of"));
    plain(split.filter(|(_, points)| points.contains(char::is_numeric)).map_or(heading, |(name, _)| name))
}

/// Writes the rubric's sheets that are not there, with a row for each student who handed something in. One that was
/// deleted comes back with the marks that it had.
pub(crate) fn start_rubrics(class: &Class, columns: &[Column], rulings: &[Entry], out: &Path) -> Result<(), Error> {
    for (at, column) in columns.iter().enumerate().filter(|(_, column)| !column.policy.rubric.is_empty()) {
        let path = out.join(rubric_sheet(&column.shown.name));
        if path.symlink_metadata().is_ok() {
            continue;
        }
        let marks =
            column.policy.rubric.iter().map(|(name, most)| (Field::Mark(name.clone()), format!("{name} (of {most})")));
        let (fields, headings): (Vec<Field>, Vec<String>) = marks.chain([(Field::Note, "note".into())]).unzip();
        let held =
            rulings.iter().filter(|entry| entry.origin == Origin::RubricSheet && entry.problem == column.shown.name);
        let held: BTreeMap<_, &str> = held.map(|entry| ((entry.person, &entry.field), entry.value.as_str())).collect();
        let mut rows = vec![[vec!["student".to_owned()], headings].concat()];
        for student in &class.students {
            let cells = fields.iter().map(|field| held.get(&(student.person, field)).copied().unwrap_or_default());
            let row: Vec<String> = [student.name.as_str()].into_iter().chain(cells).map(String::from).collect();
            if student.grades[at].submission.is_some() || row[1..].iter().any(|cell| !cell.is_empty()) {
                rows.push(row);
            }
        }
        judge_files::write_whole(&path, &crate::exports::csv(rows)?)?;
    }
    Ok(())
}
