//! `canvas.csv`, for the gradebook's Import.
//!
//! Canvas finds a column's assignment by the number in its heading or else by its title, and a row's student by their ids
//! or else by the first of that name. It stores every cell that differs from its own, so an empty one erases a grade.

use std::collections::BTreeMap;

use judge_model::{Class, Error, Platform, Student, did_you_mean, plain};

use super::cells::{as_text, verbatim_csv};
use super::share::Share;
use crate::table::{Table, number};
use crate::{Course, Roster};

/// Canvas wants these first, in this order.
const STUDENT_COLUMNS: [&str; 5] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];

/// One assignment on Canvas, and the problems whose points go to it.
struct Target {
    /// `Title (id)` for one that exists. Canvas offers to create any other.
    heading: String,
    /// `None` takes the problems' own.
    points: Option<f64>,
    /// Its place in the gradebook that is the roster, if it has one.
    column: Option<usize>,
    problems: Vec<usize>,
}

pub(crate) struct Canvas(Vec<Target>);

/// The title and the id in `Title (123)`. An East Asian keyboard may have made the brackets wide.
fn title_and_id(heading: &str) -> Option<(&str, u64)> {
    let (title, id) = heading.strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    Some((title.strip_suffix(' ')?, id.parse().ok()?))
}

/// The assignments of the gradebook that is the roster, if it is one.
struct Gradebook<'a>(Option<&'a Table>);

impl<'a> Gradebook<'a> {
    fn of(course: &'a Course) -> Self {
        Self(course.roster.as_ref().filter(|roster| roster.is_canvas()).map(|roster| &roster.table))
    }

    fn assignments(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let headings = self.0.into_iter().flat_map(|table| table.header.iter().enumerate());
        headings.filter_map(|(at, heading)| Some((at, title_and_id(heading)?.0)))
    }

    /// Only a whole title will do. One that merely has a problem's name in it may be a quiz on the same subject.
    fn called(&self, names: &[&str]) -> Vec<usize> {
        let Some(table) = self.0 else { return Vec::new() };
        let fits = |text: &str| names.iter().any(|name| plain(name) == plain(text));
        self.assignments().filter(|(at, title)| fits(title) || fits(&table.header[*at])).map(|(at, _)| at).collect()
    }

    fn target(&self, column: usize, problems: Vec<usize>) -> Result<Option<Target>, Error> {
        let Some(table) = self.0 else { return Ok(None) };
        let possible = table.rows.iter().find(|row| row.cells.iter().any(|cell| plain(cell) == "pointspossible"));
        let Some(row) = possible else {
            let message = "there is no row `Points Possible`, which says what the grades are out of. Download the gradebook again";
            return Err(table.mistake(&table.rows[0], message).into());
        };
        if !row.cell(column).is_empty() && number(row.cell(column)).is_none() {
            let message = format!("`{}` is no number of points. Download the gradebook again", row.cell(column));
            return Err(table.mistake(row, &message).into());
        }
        let points = number(row.cell(column)).filter(|points| *points > 0.0);
        let heading = title_and_id(&table.header[column]).map(|(title, id)| format!("{title} ({id})"));
        Ok(heading.map(|heading| Target { heading, points, column: Some(column), problems }))
    }
}

/// Problems that go to one assignment.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Group<'a> {
    /// The teacher has said which.
    Named(&'a str),
    /// The gradebook has a column with the problem's own name.
    Column(usize),
    /// They came in one download, or through the server.
    Together(Option<i64>),
}

fn groups<'a>(course: &'a Course, gradebook: &Gradebook<'_>) -> Vec<(Group<'a>, Vec<usize>)> {
    let mut groups: BTreeMap<Group<'_>, Vec<usize>> = BTreeMap::new();
    for (at, (column, stored)) in course.columns.iter().zip(&course.stored).enumerate() {
        let problem = &column.shown;
        let aliases =
            course.known.iter().filter(|listing| listing.name == problem.name).flat_map(|listing| &listing.aliases);
        let names: Vec<&str> = problem.title.iter().chain([&problem.name]).chain(aliases).map(String::as_str).collect();
        let group = match (&stored.assignment, &gradebook.called(&names)[..]) {
            (Some(title), _) => Group::Named(title),
            (None, [column]) => Group::Column(*column),
            (None, _) => Group::Together(stored.batch),
        };
        groups.entry(group).or_default().push(at);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, problems)| problems[0]);
    groups
}

impl Canvas {
    /// `None` if nothing points to Canvas. A gradebook given as the roster supplies each assignment's id and points.
    /// The class is given warnings for what is left out, and notes for the cells that are kept.
    pub(super) fn new(course: &Course, class: &mut Class) -> Result<Option<Self>, Error> {
        let is_on_canvas = |student: &Student| matches!(student.platform, Some(Platform::Canvas(_)));
        if course.stored.iter().all(|stored| stored.assignment.is_none()) && !class.students.iter().any(is_on_canvas) {
            return Ok(None);
        }
        let gradebook = Gradebook::of(course);
        if gradebook.0.is_none() && course.stored.iter().any(|stored| stored.had_gradebook) {
            let why = "there is no canvas.csv, since only Canvas's gradebook says what it would overwrite. Give that as --roster";
            class.warnings.push(why.into());
            return Ok(None);
        }
        let mut targets: Vec<Target> = Vec::new();
        for (group, problems) in groups(course, &gradebook) {
            let Some(target) = Self::target(course, &gradebook, &group, problems, &mut class.warnings)? else {
                continue;
            };
            match targets.iter_mut().find(|other| other.heading == target.heading) {
                Some(same) => same.problems.extend(target.problems),
                None => targets.push(target),
            }
        }
        for target in &targets {
            target.note_kept_cells(class, course.roster.as_ref());
        }
        Ok(Some(Self(targets)))
    }

    /// `None` where a new column could be taken for an assignment that is not the judge's.
    fn target(
        course: &Course,
        gradebook: &Gradebook<'_>,
        group: &Group<'_>,
        problems: Vec<usize>,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Target>, Error> {
        let name = |at: &usize| course.columns[*at].shown.title.as_deref().unwrap_or(&course.columns[*at].shown.name);
        let heading = match group {
            Group::Column(column) => return gradebook.target(*column, problems),
            Group::Named(title) => (*title).to_owned(),
            Group::Together(_) => Vec::from_iter(problems.iter().map(name)).join(" + "),
        };
        let advice = || did_you_mean(&heading, gradebook.assignments().map(|(_, title)| title));
        let (Some(table), Some(_)) = (gradebook.0, gradebook.assignments().next()) else {
            return Ok(Some(Target { heading, points: None, column: None, problems }));
        };
        let lacks = || format!("{} has no one assignment called `{heading}`. {}", table.path.display(), advice());
        match (&gradebook.called(&[&heading])[..], group) {
            ([column], _) => gradebook.target(*column, problems),
            (_, Group::Named(title)) if course.class_settings.assignment.as_deref() == Some(title) => {
                Err(Error::usage("usage", lacks()))
            }
            ([], Group::Together(_)) => {
                warnings.push(format!("canvas.csv is for a new assignment, `{heading}`. To fill in one that exists, give --assignment. {}", advice()));
                Ok(Some(Target { heading, points: None, column: None, problems }))
            }
            _ => {
                warnings
                    .push(format!("canvas.csv leaves `{heading}` out: {} Give --assignment with the heading", lacks()));
                Ok(None)
            }
        }
    }

    pub(super) fn csv(&self, course: &Course, class: &Class) -> Result<Vec<u8>, Error> {
        let roster = course.roster.as_ref();
        let points = |target: &Target| {
            let total = || judge_model::rounded(target.problems.iter().map(|at| class.problems[*at].max_points).sum());
            target.points.unwrap_or_else(total)
        };
        let line = |first: [&str; 5], cells: Vec<String>| first.map(as_text).into_iter().chain(cells).collect();
        let mut rows: Vec<Vec<String>> = vec![
            line(STUDENT_COLUMNS, self.0.iter().map(|target| target.heading.clone()).collect()),
            line(
                ["    Points Possible", "", "", "", ""],
                self.0.iter().map(|target| points(target).to_string()).collect(),
            ),
        ];
        let roster_ids = RosterIds::of(class);
        for student in &class.students {
            let cell = |target: &Target| {
                let share = Share::of(class, student, &target.problems);
                let old = if share.is_excused() { Some("EX") } else { target.old_cell(student, roster) };
                share
                    .scaled(points(target), old.unwrap_or_default())
                    .map(|points| points.to_string())
                    .or(old.map(String::from))
            };
            // A row that would erase a grade which the judge has not seen is left out.
            let Some(cells) = self.0.iter().map(cell).collect::<Option<Vec<String>>>() else { continue };
            rows.push(line(identity(student, roster, roster_ids), cells));
        }
        verbatim_csv(rows)
    }
}

impl Target {
    fn note_kept_cells(&self, class: &mut Class, roster: Option<&Roster>) {
        for at in 0..class.students.len() {
            let student = &class.students[at];
            let old = self.old_cell(student, roster).unwrap_or_default();
            if Share::of(class, student, &self.problems).gives_way_to(old) {
                for problem in &self.problems {
                    class.students[at].grades[*problem].notes.push(format!("Canvas has {old}, which canvas.csv keeps"));
                }
            }
        }
    }

    /// What Canvas has. `None` if that is not known.
    fn old_cell<'r>(&self, student: &Student, roster: Option<&'r Roster>) -> Option<&'r str> {
        let (roster, row) = roster.filter(|roster| roster.is_canvas()).zip(student.row)?;
        Some(roster.people[row].row.cell(self.column))
    }
}

/// Whose numbers a roster's ids are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RosterIds {
    Canvas,
    School,
}

impl RosterIds {
    /// They are Canvas's if they are for everyone who handed something in there.
    fn of(class: &Class) -> Self {
        let agreements =
            class.students.iter().filter_map(|student| match (&student.platform, &student.id, student.row) {
                (Some(Platform::Canvas(id)), Some(listed), Some(_)) => Some(id == listed),
                _ => None,
            });
        if agreements.reduce(|a, b| a && b) == Some(true) { Self::Canvas } else { Self::School }
    }
}

/// The cells under [`STUDENT_COLUMNS`].
fn identity<'a>(student: &'a Student, roster: Option<&'a Roster>, roster_ids: RosterIds) -> [&'a str; 5] {
    let listed = |heading: &str| Some(roster?.people[student.row?].row.cell(roster?.table.column(&[&plain(heading)])?));
    let (id, sis) = match &student.platform {
        Some(Platform::Canvas(id)) => (id.as_str(), student.id.as_deref().filter(|other| other != id)),
        _ if roster_ids == RosterIds::Canvas && student.row.is_some() => {
            (student.id.as_deref().unwrap_or_default(), None)
        }
        _ => ("", student.id.as_deref()),
    };
    let [_, _, user, login, section] = STUDENT_COLUMNS.map(listed);
    // Namesakes keep the numbers that tell them apart, unless Canvas has its own. It then asks which is meant.
    let name = match roster.zip(student.row) {
        Some((roster, row)) if !id.is_empty() => &roster.people[row].name,
        _ => &student.name,
    };
    [name, id, user.or(sis).unwrap_or_default(), login.unwrap_or_default(), section.unwrap_or_default()]
}
