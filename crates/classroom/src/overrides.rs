//! `overrides.csv`: the teacher's last word. The judge reads it, and never changes it.

use std::collections::BTreeMap;
use std::path::Path;

use judge_model::{Class, Grade, UsageError, did_you_mean, nearest, plain, rounded};
use judge_problem::{Amount, LatePolicy, Later, Listing, Problem, WrittenTime};

use crate::Roster;
use crate::roster::SUBMITTED;
use crate::table::{Row, Table, as_thousands, number};
use crate::work::{Work, Works};

pub(crate) const STUDENT: &[&str] = &["student", "name", "id", "학생", "이름", "학번"];
const PROBLEM: &[&str] = &["problem", "문제"];
const POINTS: &[&str] = &["points", "grade", "점수"];
const SCORE: &[&str] = &["score", "percent"];
const LATE: &[&str] = &["late"];
const FILE: &[&str] = &["file"];
pub(crate) const NOTE: &[&str] = &["note", "comment", "reason", "비고"];
const EXTENSION: &[&str] = &["extension", "deadline", "extendedto"];
const ADJUSTMENT: &[&str] = &["adjustment", "adjust"];
/// The columns that change a grade.
const RULINGS: [&[&str]; 7] = [POINTS, SCORE, LATE, FILE, EXTENSION, ADJUSTMENT, SUBMITTED];

fn headings() -> impl Iterator<Item = &'static str> {
    RULINGS.into_iter().chain([STUDENT, PROBLEM, NOTE]).flatten().copied()
}

#[derive(Default)]
pub(crate) struct Overrides(Option<Table>);

impl Overrides {
    /// What a new output folder starts with.
    pub(crate) const BLANK: &str = "\u{feff}student,problem,points,late,file,note,extension,adjustment,submitted\r\n";

    pub(crate) fn read(path: &Path) -> Result<Self, UsageError> {
        let table = Table::read(path, &|heading| headings().any(|known| known == heading))?;
        let Some(first) = table.rows.first() else { return Ok(Self(None)) };
        if table.column(STUDENT).is_none() || RULINGS.iter().all(|headings| table.column(headings).is_none()) {
            return Err(table.mistake(
                first,
                &format!(
                    "the header is missing. Start the file with {}",
                    Self::BLANK.trim_matches(['\u{feff}', '\r', '\n'])
                ),
            ));
        }
        table.check_widths()?;
        Ok(Self(Some(table)))
    }

    fn rows(&self) -> impl Iterator<Item = (&Table, &Row)> {
        self.0.iter().flat_map(|table| table.rows.iter().map(move |row| (table, row)))
    }

    /// The files that are to count, each with its problem if the row gives one.
    pub(crate) fn picks<'a>(
        &self,
        files: impl Iterator<Item = &'a str> + Clone,
        known: &[Listing],
        given: &[Listing],
    ) -> Result<BTreeMap<String, Option<String>>, UsageError> {
        let mut picks = BTreeMap::new();
        for (table, row) in self.rows() {
            let (file, problem) = (row.cell(table.column(FILE)).replace('\\', "/"), row.cell(table.column(PROBLEM)));
            if file.is_empty()
                || !given.is_empty() && is_for_another(known, problem, |name| given.iter().any(|own| own.name == name))
            {
                continue;
            }
            if files.clone().all(|path| path != file) {
                let near = judge_model::nearest(&file, files.clone())
                    .first()
                    .map_or(String::new(), |near| format!(", such as {near}"));
                return Err(table.mistake(
                    row,
                    &format!("the class has no file {file}. Write its path as --dry-run shows it{near}"),
                ));
            }
            picks.insert(
                file,
                known.iter().find(|listing| listing.goes_by(problem)).map(|listing| listing.name.clone()),
            );
        }
        Ok(picks)
    }

    /// A row that fits nobody is an error, since it would cost someone their mark.
    pub(crate) fn apply(
        &self,
        class: &mut Class,
        works: &mut Works,
        problems: &[Problem],
        roster: Option<&Roster>,
        known: &[Listing],
    ) -> Result<(), UsageError> {
        for (table, heading) in self.0.iter().flat_map(|table| table.header.iter().map(move |heading| (table, heading)))
        {
            if let Some(near) = nearest(&plain(heading), headings()).first().filter(|near| **near != plain(heading)) {
                class.warnings.push(format!(
                    "{}: the column `{heading}` is not read. Did you mean `{near}`?",
                    table.path.display()
                ));
            }
        }
        let mut seen: BTreeMap<(usize, usize), usize> = BTreeMap::new();
        for (table, row) in self.rows() {
            let mistake = |message: String| table.mistake(row, &message);
            let named = row.cell(table.column(PROBLEM));
            if is_for_another(known, named, |name| problems.iter().any(|own| own.name == name)) {
                continue;
            }
            let students = find_students(class, roster, row.cell(table.column(STUDENT))).map_err(mistake)?;
            let problem = find_problem(class, known, named).map_err(mistake)?;
            for student in students {
                if let Some(line) = seen.insert((student, problem), row.line) {
                    return Err(mistake(format!("line {line} is for the same student and problem. Keep one")));
                }
                let mut ruling =
                    Ruling { table, row, most: class.problems[problem].max_points, warnings: &mut class.warnings };
                let work = &mut works[student][problem];
                ruling.on_points(&mut class.students[student].grades[problem], work).map_err(mistake)?;
                ruling.on_time(work, &problems[problem].policy.late).map_err(mistake)?;
            }
        }
        Ok(())
    }
}

/// Whether a row is for a problem of the course that is not being graded now, since one file may serve a whole term.
fn is_for_another(known: &[Listing], text: &str, is_graded: impl Fn(&str) -> bool) -> bool {
    known.iter().find(|listing| listing.goes_by(text)).is_some_and(|listing| !is_graded(&listing.name))
}

/// A cell's points, given as they are or as a percentage of `most`. `None` for an empty cell.
pub(crate) fn points_in(text: &str, most: f64) -> Result<Option<f64>, String> {
    let Some(amount) = number(text.trim_end_matches('%')).filter(|amount| *amount >= 0.0) else {
        return if text.is_empty() {
            Ok(None)
        } else {
            Err(format!("`{text}` is not a number of points. Write it as 7.5 or 75%"))
        };
    };
    // With a point, it is three decimals unless the problem has that many points.
    match as_thousands(text).filter(|large| text.contains(',') || *large <= most) {
        Some(large) => Err(format!(
            "`{text}` is ambiguous: it could be {large} or {amount}. Write one of those, with at most two decimals"
        )),
        None => Ok(Some(rounded(if text.ends_with('%') { amount * most / 100.0 } else { amount }))),
    }
}

/// Applies the fields of a form as it would a row with those headings.
pub(crate) fn apply_fields(
    fields: &[(&str, &str)],
    most: f64,
    policy: &LatePolicy,
    grade: &mut Grade,
    work: &mut Work,
) -> Result<(), String> {
    let table = Table::of_fields(fields);
    let mut ruling = Ruling { table: &table, row: &table.rows[0], most, warnings: &mut Vec::new() };
    ruling.on_points(grade, work).and_then(|()| ruling.on_time(work, policy))
}

/// One row, for one student.
struct Ruling<'a> {
    table: &'a Table,
    row: &'a Row,
    /// The problem's full points.
    most: f64,
    warnings: &'a mut Vec<String>,
}

impl<'a> Ruling<'a> {
    fn cell(&self, headings: &[&str]) -> &'a str {
        self.row.cell(self.table.column(headings))
    }

    fn warn(&mut self, words: &str) {
        self.warnings.push(format!("{}:{} {words}", self.table.path.display(), self.row.line));
    }

    fn on_points(&mut self, grade: &mut Grade, work: &mut Work) -> Result<(), String> {
        let (points, score, mut adjustment) = (self.cell(POINTS), self.cell(SCORE), self.cell(ADJUSTMENT));
        let is_excusal = |text: &str| ["ex", "excused"].contains(&&*plain(text));
        grade.comment = self.cell(NOTE).into();
        if [points, score, adjustment].into_iter().any(is_excusal) {
            grade.excused = true;
            return Ok(());
        }
        if points.starts_with(['-', '\u{2212}']) && points.ends_with('%') && adjustment.is_empty() {
            adjustment = points;
        } else if points.starts_with('-') && number(points).is_some() {
            return Err(format!("`{points}` is not a number of points. To take points off, put it under `adjustment`"));
        } else if points.is_empty() && !score.is_empty() {
            grade.overridden = points_in(&format!("{}%", score.trim_end_matches('%')), self.most)?;
        } else {
            grade.overridden = points_in(points, self.most)?;
        }
        match grade.overridden {
            Some(_) if !adjustment.is_empty() => {
                return Err("this row has both points and an adjustment. Keep one".into());
            }
            Some(given) if points.starts_with('+') => {
                self.warn(&format!("sets the points to {given}. To add them, put `{points}` under `adjustment`"))
            }
            Some(given) if given > self.most => {
                self.warn(&format!("gives {given} points, of {}. For a percentage, write {given}%", self.most))
            }
            _ => {}
        }
        if self.table.is_workbook && number(adjustment).is_some_and(|own| own != 0.0 && own.abs() < 1.0) {
            return Err(format!(
                "`{adjustment}` is ambiguous: a workbook keeps a percentage as such a number. Write `points` or `percent` after the amount"
            ));
        }
        work.adjustment = (!adjustment.is_empty()).then(|| adjustment.parse::<Amount>()).transpose()?;
        Ok(())
    }

    fn on_time(&mut self, work: &mut Work, policy: &LatePolicy) -> Result<(), String> {
        let (arrival, extension, submitted) = (&mut work.counted.arrival, self.cell(EXTENSION), self.cell(SUBMITTED));
        arrival.ruling = match &*plain(self.cell(LATE)) {
            "" => None,
            "yes" | "y" | "true" | "1" | "x" | "late" => Some(true),
            "no" | "n" | "false" | "0" => Some(false),
            _ => return Err(format!("`{}` does not say whether it is late. Write yes or no", self.cell(LATE))),
        };
        let Some((deadline, zone)) = &policy.deadline else {
            if !extension.is_empty() || !submitted.is_empty() {
                self.warn("gives a time, which does nothing until the problem has a `deadline` in judge.toml");
            }
            return Ok(());
        };
        if !submitted.is_empty() {
            arrival.time = Some(submitted.parse::<WrittenTime>()?.instant(zone)?);
        }
        if !extension.is_empty() {
            arrival.extension = policy.after(&extension.parse::<Later>()?).transpose()?;
        }
        match arrival.extension.is_some_and(|own| own < *deadline) {
            true => Err(format!(
                "the extension, `{extension}`, is before the deadline, {}. Check the date",
                policy.show(*deadline)
            )),
            false => Ok(()),
        }
    }
}

/// The one student whom a text names, or the members of a team.
pub(crate) fn find_students(class: &Class, roster: Option<&Roster>, text: &str) -> Result<Vec<usize>, String> {
    let rows = roster.map(|roster| roster.called(text)).unwrap_or_default();
    let those = |test: &dyn Fn(&judge_model::Student) -> bool| -> Vec<usize> {
        (0..class.students.len()).filter(|at| test(&class.students[*at])).collect()
    };
    let mut found = those(&|student| student.name == text);
    if found.is_empty() {
        let goes_by = |name: &String| plain(name) == plain(text);
        found = those(&|student| {
            goes_by(&student.name)
                || student.id.iter().any(goes_by)
                || student.row.is_some_and(|row| rows.contains(&row))
        });
    }
    let members = roster.map(|roster| roster.members(text)).unwrap_or_default();
    let names = class.students.iter().map(|student| student.name.as_str());
    match found[..] {
        [_] => Ok(found),
        [] if !members.is_empty() => Ok(those(&|student| student.row.is_some_and(|row| members.contains(&row)))),
        [] => Err(format!(
            "the class has no student `{text}`. Write the name as grades.csv has it{}",
            judge_model::nearest(text, names).first().map_or(String::new(), |near| format!(", such as `{near}`"))
        )),
        _ => Err(format!("several students are called `{text}`. Write the name as grades.csv has it")),
    }
}

fn find_problem(class: &Class, known: &[Listing], text: &str) -> Result<usize, String> {
    let named = known.iter().find(|listing| listing.goes_by(text)).map_or(text, |listing| &listing.name);
    let names = || class.problems.iter().map(|problem| problem.name.as_str());
    let found = names()
        .position(|name| plain(name) == plain(named))
        .or((text.is_empty() && class.problems.len() == 1).then_some(0));
    found.ok_or_else(|| format!("`{text}` is not one of this class's problems. {}", did_you_mean(text, names())))
}
