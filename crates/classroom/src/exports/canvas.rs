//! `canvas.csv`, for the gradebook's Import.

use judge_model::{Class, Error, Platform, Student, did_you_mean, find_words, plain};

use super::csv;
use crate::Roster;
use crate::table::number;

/// Canvas wants these first, in this order.
const STUDENT_COLUMNS: [&str; 5] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];

/// The assignment that the totals are for.
pub(crate) struct Canvas {
    /// `Title (id)` for one that exists. Canvas offers to create any other.
    heading: String,
    points: f64,
    /// Its place in the gradebook that is the roster, if it has one.
    column: Option<usize>,
}

/// The title in `Title (123)`.
fn title(heading: &str) -> Option<&str> {
    let (title, id) = heading.strip_suffix(')')?.rsplit_once(" (")?;
    id.parse::<u64>().is_ok().then_some(title)
}

impl Canvas {
    /// `None` if nothing points to Canvas. A gradebook given as the roster supplies the assignment's id and points.
    pub(crate) fn new(class: &mut Class, roster: Option<&Roster>, given: Option<&str>) -> Result<Option<Self>, Error> {
        if given.is_none()
            && !class.students.iter().any(|student| matches!(student.platform, Some(Platform::Canvas(_))))
        {
            return Ok(None);
        }
        let names: Vec<&str> =
            class.problems.iter().map(|problem| problem.title.as_deref().unwrap_or(&problem.name)).collect();
        let own = Self {
            heading: given.map_or_else(|| names.join(" + "), String::from),
            points: class.max_points(),
            column: None,
        };
        let Some(table) = roster.filter(|roster| roster.is_canvas()).map(|roster| &roster.table) else {
            return Ok(Some(own));
        };
        let all: Vec<(usize, &str)> =
            table.header.iter().enumerate().filter_map(|(at, heading)| Some((at, title(heading)?))).collect();
        let fits = |(at, title): &&(usize, &str)| match given {
            Some(given) => plain(title) == plain(given) || plain(&table.header[*at]) == plain(given),
            None => {
                all.len() == 1
                    || class
                        .problems
                        .iter()
                        .flat_map(|problem| problem.title.iter().chain([&problem.name]))
                        .any(|name| find_words(title, name).is_some())
            }
        };
        let advice = did_you_mean(&own.heading, all.iter().map(|(_, title)| *title));
        let column = match (&all.iter().filter(fits).collect::<Vec<_>>()[..], given) {
            ([(column, _)], _) => *column,
            _ if all.is_empty() => return Ok(Some(own)),
            (_, Some(given)) => {
                return Err(Error::usage(
                    "usage",
                    format!("{} has no one assignment called `{given}`. {advice}", table.path.display()),
                ));
            }
            (_, None) => {
                class.warnings.push(format!(
                    "canvas.csv is for a new assignment, `{}`. To fill in one that exists, give --assignment. {advice}",
                    own.heading
                ));
                return Ok(Some(own));
            }
        };
        let possible = table.rows.iter().find(|row| row.cells.iter().any(|cell| plain(cell) == "pointspossible"));
        if let Some(row) = possible.filter(|row| !row.cell(column).is_empty() && number(row.cell(column)).is_none()) {
            return Err(table
                .mistake(row, &format!("`{}` is no number of points. Download the gradebook again", row.cell(column)))
                .into());
        }
        let points = possible.and_then(|row| number(row.cell(column))).filter(|points| *points > 0.0);
        let canvas =
            Self { heading: table.header[column].clone(), points: points.unwrap_or(own.points), column: Some(column) };
        for student in &mut class.students {
            let old = canvas.old_cell(student, roster);
            if student.keeps(old) {
                student
                    .grades
                    .iter_mut()
                    .for_each(|grade| grade.notes.push(format!("Canvas has {old}, which canvas.csv keeps")));
            }
        }
        Ok(Some(canvas))
    }

    fn old_cell<'r>(&self, student: &Student, roster: Option<&'r Roster>) -> &'r str {
        roster.zip(student.row).map_or("", |(roster, row)| roster.people[row].row.cell(self.column))
    }

    pub(crate) fn csv(&self, class: &Class, roster: Option<&Roster>) -> Result<Vec<u8>, Error> {
        let line = |first: [&str; 5], last: String| first.map(String::from).into_iter().chain([last]).collect();
        // A roster's ids are Canvas's own if they are for everyone who handed something in.
        let known = class.students.iter().filter_map(|student| match (&student.platform, &student.id, student.row) {
            (Some(Platform::Canvas(id)), Some(own), Some(_)) => Some(id == own),
            _ => None,
        });
        let has_canvas_ids = known.reduce(|a, b| a && b).unwrap_or(false);
        let students = class.students.iter().map(|student| {
            let listed =
                |heading: &str| Some(roster?.people[student.row?].row.cell(roster?.table.column(&[&plain(heading)])?));
            let (id, sis) = match &student.platform {
                Some(Platform::Canvas(id)) => (id.as_str(), student.id.as_deref().filter(|own| own != id)),
                _ if has_canvas_ids => (student.id.as_deref().unwrap_or_default(), None),
                _ => ("", student.id.as_deref()),
            };
            let [_, _, user, login, section] = STUDENT_COLUMNS.map(listed);
            let first = [
                // Without the number that tells namesakes apart in the judge's own files.
                roster.zip(student.row).map_or(&student.name, |(roster, row)| &roster.people[row].name),
                id,
                user.or(sis).unwrap_or_default(),
                login.unwrap_or_default(),
                section.unwrap_or_default(),
            ];
            let old = if student.is_excused() { "EX" } else { self.old_cell(student, roster) };
            line(first, class.scaled(student, self.points, old).map_or_else(|| old.into(), |points| points.to_string()))
        });
        let head = [
            line(STUDENT_COLUMNS, self.heading.clone()),
            line(["    Points Possible", "", "", "", ""], self.points.to_string()),
        ];
        csv(head.into_iter().chain(students))
    }
}
