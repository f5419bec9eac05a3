//! `grades.xlsx`: a sheet of students by problem, one with the rows of `grades.csv`, and one with each grade's trace.

use judge_model::{Class, Error, Student};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use super::{amount, grades};

/// Excel refuses a cell of over 32,767 characters, and one that is spelled out takes up to six.
const LONGEST_CELL: usize = 5000;

pub(crate) fn workbook(class: &Class) -> Result<Vec<u8>, Error> {
    build(class).map_err(|error| Error::machine(format!("cannot make grades.xlsx: {error}")))
}

fn build(class: &Class) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    fill_totals(workbook.add_worksheet().set_name("Grades")?, class)?;
    let header = grades::HEADER.map(String::from);
    fill(workbook.add_worksheet().set_name("Submissions")?, &header, grades::rows(class), &grades::NUMBERS)?;
    fill_traces(workbook.add_worksheet().set_name("Trace")?, class)?;
    workbook.save_to_buffer()
}

fn note(class: &Class, student: &Student) -> String {
    let excused = format!("excused from some, so out of {}", class.max_points_of(student));
    let notes = [
        (student.grades.iter().any(|grade| grade.excused), if student.is_excused() { "excused" } else { &excused }),
        (student.stranger, "not on the roster"),
        (student.grades.iter().all(|grade| grade.submission.is_none()), "nothing handed in"),
        (student.total().is_none(), "needs a look"),
    ];
    notes.iter().filter(|(holds, _)| *holds).map(|(_, words)| *words).collect::<Vec<&str>>().join("; ")
}

fn fill_totals(sheet: &mut Worksheet, class: &Class) -> Result<(), XlsxError> {
    let heading = |name: &str, most: f64| format!("{name} (of {most})");
    let mut header: Vec<String> = vec!["student".into(), "id".into()];
    header.extend(class.problems.iter().map(|problem| heading(&problem.name, problem.max_points)));
    header.push(heading("total", class.max_points()));
    let numbers: Vec<usize> = (2..header.len()).collect();
    header.extend(["late".into(), "note".into()]);
    let row = |student: &Student| {
        let mut row = vec![student.name.clone(), student.id.clone().unwrap_or_default()];
        for grade in &student.grades {
            row.push(if grade.excused { "EX".into() } else { amount(grade.points()) });
        }
        row.push(if student.is_excused() { "EX".into() } else { amount(student.total()) });
        row.push(if student.is_late() { "late".into() } else { String::new() });
        row.push(note(class, student));
        row
    };
    fill(sheet, &header, class.students.iter().map(row), &numbers)
}

fn fill_traces(sheet: &mut Worksheet, class: &Class) -> Result<(), XlsxError> {
    let mut rows = Vec::new();
    for (student, problem, grade) in class.grades().filter(|(.., grade)| !grade.excused) {
        for step in grade.trace(problem) {
            let points = amount(step.points);
            let most = amount(step.max_points);
            rows.push(vec![student.name.clone(), problem.name.clone(), step.name, points, most, step.detail]);
        }
    }
    let header = ["student", "problem", "step", "points", "max_points", "detail"].map(String::from);
    fill(sheet, &header, rows.into_iter(), &[3, 4])
}

/// Every cell is written as a number or as text, and so is never a formula.
fn fill(
    sheet: &mut Worksheet,
    header: &[String],
    rows: impl Iterator<Item = Vec<String>>,
    numbers: &[usize],
) -> Result<(), XlsxError> {
    sheet.write_row_with_format(0, 0, header, &Format::new().set_bold())?;
    let mut last = 0;
    for (row, cells) in (1..).zip(rows) {
        for (column, cell) in (0_u16..).zip(&cells).filter(|(_, cell)| !cell.is_empty()) {
            match cell.parse::<f64>() {
                Ok(number) if numbers.contains(&column.into()) => sheet.write_number(row, column, number)?,
                _ => sheet.write_string(
                    row,
                    column,
                    judge_model::printable(&cell[..cell.floor_char_boundary(LONGEST_CELL)]),
                )?,
            };
        }
        last = row;
    }
    sheet.set_freeze_panes(1, 1)?.autofilter(0, 0, last, header.len() as u16 - 1)?.autofit();
    Ok(())
}
