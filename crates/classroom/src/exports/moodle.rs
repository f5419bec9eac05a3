//! `moodle.csv`: the teacher's own grading worksheet, with the grades filled in.
//!
//! Moodle reads four of its columns: the identifier, the grade, when that was last changed, and the comments. It passes
//! over an empty grade, and stores any comment that differs from its own.

use std::collections::HashMap;
use std::sync::LazyLock;

use judge_model::{Class, ClassProblem, Error, Grade, Student};
use regex::Regex;

use super::cells::{as_text, verbatim_csv};
use super::share::Share;
use crate::Course;
use crate::table::number;

/// A whole comment that is one [`summary`]. Moodle's editor may have put a paragraph round it.
static SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    let part = r"(?:[^:.\n]|\.\S)+: (?:excused|(?:accepted|wrong answer|not handed in|[a-z ]+ (?:error|exceeded))(?:, late)?, [\d.]+ of [\d.]+)";
    Regex::new(&format!(r"^(?:<p>)?{part}(?:\. {part})*(?:</p>)?$")).expect("a pattern in the source")
});

/// `None` unless the roster is a worksheet. A grade that the judge has not got is left as it was, and so is a comment of the teacher's.
pub(super) fn moodle_csv(course: &Course, class: &Class) -> Result<Option<Vec<u8>>, Error> {
    let Some((roster, worksheet)) =
        course.roster.as_ref().and_then(|roster| Some((roster, roster.worksheet.as_ref()?)))
    else {
        return Ok(None);
    };
    let students: HashMap<usize, &Student> =
        class.students.iter().filter_map(|student| Some((student.row?, student))).collect();
    let rows = roster.people.iter().enumerate().filter_map(|(at, member)| {
        let row = &member.row;
        let share = Share::of(class, students.get(&at)?, &course.on_worksheet);
        // Students can write in other cells, such as their name and their online text.
        let cell = |column| {
            if Some(column) == worksheet.comments { row.as_written(column).into() } else { as_text(row.cell(column)) }
        };
        let mut cells: Vec<String> = (0..roster.table.header.len().max(row.cells.len())).map(cell).collect();
        let most = number(row.cell(worksheet.maximum));
        if let Some(grade) = most.and_then(|most| Some(share.scaled(most, row.cell(worksheet.grade))?.min(most))) {
            // Moodle reads numbers as it wrote them, in the teacher's language.
            let point = if row.cell(worksheet.maximum).contains(',') { "," } else { "." };
            cells[worksheet.grade] = format!("{grade:.2}").replace('.', point);
            let is_the_judges = |column: &usize| row.cell(*column).is_empty() || SUMMARY.is_match(row.cell(*column));
            if let Some(column) = worksheet.comments.filter(is_the_judges) {
                cells[column] = as_text(&summary(&share));
            }
        }
        Some(cells)
    });
    let header = roster.table.header.iter().map(|heading| as_text(heading)).collect();
    verbatim_csv([header].into_iter().chain(rows)).map(Some)
}

/// Moodle shows a comment as HTML, so this holds nothing that a student wrote.
fn summary(share: &Share<'_>) -> String {
    let part = |(problem, grade): &(&ClassProblem, &Grade)| {
        if grade.excused {
            return format!("{}: excused", problem.name);
        }
        let verdict = grade.verdict().map_or("not handed in", |verdict| verdict.meaning());
        let late = if grade.late { ", late" } else { "" };
        format!("{}: {verdict}{late}, {} of {}", problem.name, super::amount(grade.points()), problem.max_points)
    };
    share.parts.iter().map(part).collect::<Vec<String>>().join(". ")
}

#[cfg(test)]
mod tests {
    use judge_model::Verdict::{AC, CE, JE, MLE, OLE, RE, TLE, WA};

    use super::*;

    #[test]
    fn the_judges_own_comment_is_told_from_one_that_the_teacher_has_added_to() {
        for verdict in [AC, WA, TLE, MLE, OLE, RE, CE, JE] {
            assert!(
                SUMMARY.is_match(&format!("a: excused. lab 2: {}, late, 7.5 of 10", verdict.meaning())),
                "{verdict}"
            );
        }
        for comment in ["a: accepted, 10 of 10. Well done", "See me. a: accepted, 1 of 1", "style: good names, 3 of 5"]
        {
            assert!(!SUMMARY.is_match(comment), "{comment}");
        }
    }
}
