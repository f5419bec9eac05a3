//! `moodle.csv`: the teacher's own grading worksheet, with the grades filled in.

use judge_model::{Class, Error, Student};

use super::csv;
use crate::Roster;
use crate::table::number;

/// `None` unless the roster is a worksheet. A grade that the judge has not got is left as it was.
pub(crate) fn moodle_csv(class: &Class, roster: &Roster) -> Result<Option<Vec<u8>>, Error> {
    let Some(worksheet) = &roster.worksheet else { return Ok(None) };
    let mut enrolled: Vec<(usize, &Student)> =
        class.students.iter().filter_map(|student| Some((student.row?, student))).collect();
    enrolled.sort_by_key(|(row, _)| *row);
    let rows = enrolled.into_iter().map(|(row, student)| {
        let mut cells = roster.people[row].row.cells.clone();
        cells.resize(roster.table.header.len().max(cells.len()), String::new());
        if let Some(grade) = number(&cells[worksheet.maximum])
            .and_then(|most| Some(class.scaled(student, most, &cells[worksheet.grade])?.min(most)))
        {
            // Moodle reads numbers as it wrote them, in the teacher's language.
            let point = if cells[worksheet.maximum].contains(',') { "," } else { "." };
            cells[worksheet.grade] = format!("{grade:.2}").replace('.', point);
            if let Some(column) = worksheet.comments.filter(|column| cells[*column].is_empty()) {
                cells[column] = summary(class, student);
            }
        }
        cells
    });
    csv([roster.table.header.clone()].into_iter().chain(rows)).map(Some)
}

/// Moodle shows a comment as HTML, so this holds nothing that a student wrote.
fn summary(class: &Class, student: &Student) -> String {
    let part = |(problem, grade): (&judge_model::ClassProblem, &judge_model::Grade)| {
        if grade.excused {
            return format!("{}: excused", problem.name);
        }
        let verdict = grade.verdict().map_or("not handed in", |verdict| verdict.meaning());
        format!(
            "{}: {verdict}{}, {} of {}",
            problem.name,
            if grade.late { ", late" } else { "" },
            super::amount(grade.points()),
            problem.max_points
        )
    };
    class.problems.iter().zip(&student.grades).map(part).collect::<Vec<String>>().join(". ")
}
