//! `grades.xlsx`: a sheet of students by problem, one with the rows of `grades.csv`, and one with each grade's trace.

use judge_model::{Class, Error};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use super::{amount, grades};

/// Excel refuses a cell of over 32,767 characters, and one that is spelled out takes up to six.
const LONGEST_CELL: usize = 5000;

pub(crate) fn workbook(class: &Class) -> Result<Vec<u8>, Error> {
    let heading = |name: &str, most: f64| format!("{name} (of {most})");
    let problems = class.problems.iter().map(|problem| heading(&problem.name, problem.max_points));
    let header: Vec<String> = ["student".into(), "id".into()]
        .into_iter()
        .chain(problems)
        .chain([heading("total", class.max_points()), "late".into(), "note".into()])
        .collect();
    let totals = class.students.iter().map(|student| {
        let missing = student.grades.iter().all(|grade| grade.submission.is_none());
        let excused = format!("excused from some, so out of {}", class.max_points_of(student));
        let note = [
            (student.grades.iter().any(|grade| grade.excused), if student.is_excused() { "excused" } else { &excused }),
            (student.stranger, "not on the roster"),
            (missing, "nothing handed in"),
            (student.total().is_none(), "needs a look"),
        ];
        let mut row = vec![student.name.clone(), student.id.clone().unwrap_or_default()];
        let cells = student
            .grades
            .iter()
            .map(|grade| (grade.excused, grade.points()))
            .chain([(student.is_excused(), student.total())]);
        row.extend(cells.map(|(is_excused, points)| if is_excused { "EX".into() } else { amount(points) }));
        row.push(if student.is_late() { "late".into() } else { String::new() });
        row.push(note.iter().filter(|(holds, _)| *holds).map(|(_, words)| *words).collect::<Vec<&str>>().join("; "));
        row
    });
    let build = || {
        let mut workbook = Workbook::new();
        let numbers: Vec<usize> = (2..header.len() - 2).collect();
        fill(workbook.add_worksheet().set_name("Grades")?, &header, totals, &numbers)?;
        fill(
            workbook.add_worksheet().set_name("Submissions")?,
            &grades::HEADER.map(String::from),
            grades::rows(class),
            &grades::NUMBERS,
        )?;
        let steps = class.grades().flat_map(|(student, problem, grade)| {
            let row = |step: judge_model::Step| {
                vec![
                    student.name.clone(),
                    problem.name.clone(),
                    step.name,
                    amount(step.points),
                    amount(step.max_points),
                    step.detail,
                ]
            };
            grade.trace(problem).into_iter().filter(|_| !grade.excused).map(row)
        });
        let header = ["student", "problem", "step", "points", "max_points", "detail"].map(String::from);
        fill(workbook.add_worksheet().set_name("Trace")?, &header, steps, &[3, 4])?;
        workbook.save_to_buffer()
    };
    build().map_err(|error: XlsxError| Error::machine(format!("cannot make grades.xlsx: {error}")))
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
