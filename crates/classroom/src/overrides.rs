//! `overrides.csv`: the teacher's last word. The judge reads it, and never changes it.

use std::collections::BTreeMap;
use std::path::Path;

use judge_model::{Class, UsageError, did_you_mean, plain, rounded};
use judge_problem::Listing;

use crate::Roster;
use crate::table::{Row, Table, as_thousands, number};

const STUDENT: &[&str] = &["student", "name", "id", "학생", "이름", "학번"];
const PROBLEM: &[&str] = &["problem", "문제"];
const POINTS: &[&str] = &["points", "grade", "점수"];
const SCORE: &[&str] = &["score", "percent"];
const LATE: &[&str] = &["late"];
const FILE: &[&str] = &["file"];
const NOTE: &[&str] = &["note", "comment", "reason", "비고"];

#[derive(Default)]
pub(crate) struct Overrides(Option<Table>);

impl Overrides {
    /// What a new output folder starts with.
    pub(crate) const BLANK: &str = "\u{feff}student,problem,points,late,file,note\r\n";

    pub(crate) fn read(path: &Path) -> Result<Self, UsageError> {
        let known = |heading: &str| {
            [STUDENT, PROBLEM, POINTS, SCORE, LATE, FILE, NOTE].iter().any(|list| list.contains(&heading))
        };
        let table = Table::read(path, &known)?;
        let Some(first) = table.rows.first() else { return Ok(Self(None)) };
        if table.column(STUDENT).is_none()
            || [POINTS, SCORE, LATE, FILE].iter().all(|headings| table.column(headings).is_none())
        {
            return Err(table.mistake(
                first,
                &format!(
                    "the header is missing. Start the file with {}",
                    Self::BLANK.trim_matches(['\u{feff}', '\r', '\n'])
                ),
            ));
        }
        if let Some(row) =
            table.rows.iter().find(|row| row.cells.iter().skip(table.header.len()).any(|cell| !cell.is_empty()))
        {
            return Err(
                table.mistake(row, "this row has more cells than the header. Put a cell that holds a comma in quotes")
            );
        }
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
    ) -> Result<BTreeMap<String, Option<String>>, UsageError> {
        let mut picks = BTreeMap::new();
        for (table, row) in self.rows() {
            let (file, problem) = (row.cell(table.column(FILE)).replace('\\', "/"), row.cell(table.column(PROBLEM)));
            if file.is_empty() {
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
        roster: Option<&Roster>,
        known: &[Listing],
    ) -> Result<(), UsageError> {
        let mut seen: BTreeMap<(usize, usize), usize> = BTreeMap::new();
        for (table, row) in self.rows() {
            let cell = |headings: &[&str]| row.cell(table.column(headings));
            let mistake = |message: String| table.mistake(row, &message);
            let student = find_student(class, roster, cell(STUDENT)).map_err(mistake)?;
            let problem = find_problem(class, known, cell(PROBLEM)).map_err(mistake)?;
            if let Some(line) = seen.insert((student, problem), row.line) {
                return Err(mistake(format!("line {line} is for the same student and problem. Keep one")));
            }
            let most = class.problems[problem].max_points;
            let (text, in_percent) =
                if cell(POINTS).is_empty() { (cell(SCORE), true) } else { (cell(POINTS), cell(POINTS).ends_with('%')) };
            let amount = number(text.trim_end_matches('%')).filter(|amount| *amount >= 0.0);
            if amount.is_none() && !text.is_empty() {
                return Err(mistake(format!("`{text}` is not a number of points. Write it as 7.5 or 75%")));
            }
            // With a point, it is three decimals unless the problem has that many points.
            if let Some((large, small)) =
                as_thousands(text).filter(|large| text.contains(',') || *large <= most).zip(amount)
            {
                return Err(mistake(format!(
                    "`{text}` is ambiguous: it could be {large} or {small}. Write one of those, with at most two decimals"
                )));
            }
            let points = amount.map(|amount| rounded(if in_percent { amount * most / 100.0 } else { amount }));
            if let Some(points) = points.filter(|points| *points > most) {
                class.warnings.push(format!("{}:{} gives {points} points, of {most}", table.path.display(), row.line));
            }
            let grade = &mut class.students[student].grades[problem];
            grade.late = match &*plain(cell(LATE)) {
                "" => grade.late,
                "yes" | "y" | "true" | "1" | "x" | "late" => true,
                "no" | "n" | "false" | "0" => false,
                _ => return Err(mistake(format!("`{}` does not say whether it is late. Write yes or no", cell(LATE)))),
            };
            (grade.overridden, grade.comment) = (points, cell(NOTE).into());
        }
        Ok(())
    }
}

fn find_student(class: &Class, roster: Option<&Roster>, text: &str) -> Result<usize, String> {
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
    let names = class.students.iter().map(|student| student.name.as_str());
    match found[..] {
        [one] => Ok(one),
        [] => Err(format!(
            "the class has no student `{text}`. Give the same --roster as before, if any, and write the name as grades.csv has it{}",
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
