//! `rubric/PROBLEM.csv` in the output folder: the points that the teacher gives by hand. The judge starts it, and then only reads it.

use std::collections::BTreeMap;
use std::path::Path;

use judge_model::{Class, Error, UsageError, plain};
use judge_problem::Problem;

use crate::Roster;
use crate::overrides::{NOTE, STUDENT, find_students, points_in};
use crate::table::Table;
use crate::work::Works;

pub(crate) const FOLDER: &str = "rubric";

/// From the output folder.
pub(crate) fn sheet(problem: &str) -> String {
    format!("{FOLDER}/{}.csv", judge_report::file_stem(problem))
}

/// A heading may end with its line's points, which the teacher may have changed since.
fn line_of(heading: &str) -> String {
    let split = heading.rsplit_once(['(', '（']).filter(|(_, points)| plain(points).starts_with("of"));
    plain(split.filter(|(_, points)| points.contains(char::is_numeric)).map_or(heading, |(name, _)| name))
}

/// Writes the sheets that are not there yet, with a row for each student who handed something in.
pub(crate) fn start(class: &Class, problems: &[&Problem], out: &Path) -> Result<(), Error> {
    for (at, problem) in problems.iter().enumerate().filter(|(_, problem)| !problem.policy.rubric.is_empty()) {
        let lines = problem.policy.rubric.iter().map(|(name, most)| format!("{name} (of {most})"));
        let header: Vec<String> = ["student".into()].into_iter().chain(lines).chain(["note".into()]).collect();
        let takers = class.students.iter().filter(|student| student.grades[at].submission.is_some());
        let rows = takers.map(|student| [vec![student.name.clone()], vec![String::new(); header.len() - 1]].concat());
        let path = out.join(sheet(&problem.name));
        if path.symlink_metadata().is_err() {
            judge_files::write_whole(&path, &crate::exports::csv([header.clone()].into_iter().chain(rows))?)?;
        }
    }
    Ok(())
}

pub(crate) fn read(
    class: &mut Class,
    works: &mut Works,
    problems: &[Problem],
    roster: Option<&Roster>,
    out: &Path,
) -> Result<(), UsageError> {
    for (at, problem) in problems.iter().enumerate() {
        let (path, lines) = (out.join(sheet(&problem.name)), &problem.policy.rubric);
        if lines.is_empty() || !path.exists() {
            continue;
        }
        let is_line = |heading: &str| lines.iter().any(|(name, _)| heading.starts_with(&plain(name)));
        let table = Table::read(&path, &|heading| STUDENT.contains(&heading) || is_line(heading))?;
        let lacks = |name: &str| {
            UsageError::new(
                "config",
                format!("{} has no column `{name}`. Add it, or delete the file to get a new one", path.display()),
            )
        };
        let column = |(name, _): &(String, f64)| {
            table.header.iter().position(|heading| line_of(heading) == plain(name)).ok_or_else(|| lacks(name))
        };
        let columns: Vec<usize> = lines.iter().map(column).collect::<Result<_, _>>()?;
        let (who, mut seen) = (table.column(STUDENT).ok_or_else(|| lacks("student"))?, BTreeMap::new());
        table.check_widths()?;
        for row in table.rows.iter().filter(|row| columns.iter().any(|column| !row.cell(*column).is_empty())) {
            let mistake = |message: String| table.mistake(row, &message);
            let given = |(column, (name, most)): (&usize, &(String, f64))| match points_in(row.cell(*column), *most) {
                Ok(Some(points)) if points > *most => Err(mistake(format!(
                    "`{name}` has {points} points, of {most}. For a bonus, use `adjustment` in overrides.csv"
                ))),
                other => other.map_err(mistake),
            };
            let points: Vec<Option<f64>> = columns.iter().zip(lines).map(given).collect::<Result<_, _>>()?;
            for student in find_students(class, roster, row.cell(who)).map_err(mistake)? {
                if let Some(line) = seen.insert(student, row.line) {
                    return Err(mistake(format!("line {line} is for the same student. Keep one")));
                }
                works[student][at].rubric.clone_from(&points);
                let comment = &mut class.students[student].grades[at].comment;
                *comment = [comment, row.cell(table.column(NOTE))]
                    .into_iter()
                    .filter(|own| !own.is_empty())
                    .collect::<Vec<&str>>()
                    .join("\n");
            }
        }
    }
    Ok(())
}
