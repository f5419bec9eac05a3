//! The class at a glance: a row for each student, narrowed and ordered as the address says, and a line for each problem.

use std::cmp::Ordering;

use jiff::Timestamp;
use judge_classroom::{Attempt, Book, Course, Membership, NOT_MARKED};
use judge_model::{Class, Grade, Student, Verdict, plain, unaccented};
use judge_problem::Reveal;
use serde::Deserialize;

use super::history::{Standing, view_for_staff};
use crate::address::escaped;

/// Someone who has tried this often, and has never passed every test, is stuck.
const TRIES_OF_STUCK: usize = 3;

/// Which students are wanted: its name in an address, its title, and its test.
pub(super) type Filter = (&'static str, &'static str, fn(&Cell<'_>) -> bool);

/// The first four are counted for each problem.
pub(super) const FILTERS: [Filter; 8] = [
    ("not-started", "Not started", |cell| cell.attempts == 0 && !cell.grade.excused),
    ("stuck", "Stuck", |cell| cell.stuck_on.is_some()),
    ("unmarked", "Unmarked", |cell| cell.grade.is_unmarked()),
    ("second-look", "Second look", |cell| cell.grade.wants_second_look()),
    ("accepted", "Accepted", |cell| cell.grade.verdict() == Some(Verdict::AC)),
    ("late", "Late", |cell| cell.grade.late || cell.grade.late_days > 0),
    ("extended", "With an extension", |cell| cell.grade.is_extended),
    ("empty", "Without a grade", |cell| cell.grade.points().is_none() && !cell.grade.excused),
];
pub(super) const COUNTED: usize = 4;

/// What the address asks for. An empty text asks for nothing.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Wish {
    pub(super) search: String,
    pub(super) section: String,
    pub(super) problem: String,
    pub(super) show: String,
    /// `total`, `attempts`, `latest` or a problem's place, with a minus for the greatest first.
    pub(super) sort: String,
}

pub(super) struct Cell<'a> {
    /// The place of its problem.
    pub(super) problem: usize,
    grade: &'a Grade,
    pub(super) attempts: usize,
    latest: Option<Timestamp>,
    /// What their latest attempt fails.
    pub(super) stuck_on: Option<String>,
}

pub(super) struct Row<'a> {
    pub(super) student: &'a Student,
    pub(super) section: &'a str,
    pub(super) cells: Vec<Cell<'a>>,
}

/// Whether a grade is empty for some other reason than that it waits for the judge or for a marker.
pub(super) fn is_in_doubt(grade: &Grade) -> bool {
    let is_failed_by_judge = grade.verdict() == Some(Verdict::JE) && grade.points().is_none();
    !grade.is_waiting() && (is_failed_by_judge || grade.open_steps().any(|step| step.public != NOT_MARKED))
}

/// When a problem opens and is revealed, in words for the staff.
pub(super) fn schedule(course: &Course, book: &Book, at: usize) -> Vec<String> {
    let policy = &course.columns[at].policy;
    let opens = policy.opens.filter(|opens| *opens > book.now);
    let mut facts = Vec::from_iter(opens.map(|time| format!("opens {}", policy.late.show(time))));
    facts.extend(course.columns[at].shown.deadline.as_ref().map(|time| format!("due {time}")));
    facts.extend(policy.reveal.map(|reveal| match course.time_of_revealing(book, at) {
        Some(time) if time <= book.now => "revealed".into(),
        Some(time) if reveal == Reveal::At(time) => format!("revealed from {}", policy.late.show(time)),
        Some(time) => format!("revealed from {}, when extensions and late days end", policy.late.show(time)),
        None if reveal == Reveal::Never => "not revealed".into(),
        None => "not revealed while an extension cannot be read".into(),
    }));
    facts
}

fn stuck_on(attempts: &[&Attempt]) -> Option<String> {
    let outcomes = attempts.iter().filter_map(|attempt| attempt.outcome.as_deref());
    let outcomes = Vec::from_iter(outcomes.filter(|outcome| outcome.judged.verdict != Verdict::JE));
    let has_passed = outcomes.iter().any(|outcome| outcome.judged.verdict == Verdict::AC);
    let latest = outcomes.last().filter(|_| outcomes.len() >= TRIES_OF_STUCK && !has_passed)?;
    Some(
        latest
            .first_failure
            .as_ref()
            .map_or_else(|| latest.judged.verdict.meaning().into(), |test| format!("test {test}")),
    )
}

impl Cell<'_> {
    pub(super) fn standing(&self, class: &Class) -> Standing {
        let mut standing = Standing::of(&view_for_staff(&class.problems[self.problem], self.grade), self.grade);
        standing.tags.extend(self.grade.is_extended.then(|| "extension".into()));
        standing
    }
}

impl<'a> Row<'a> {
    pub(super) fn all(class: &'a Class, book: &Book, membership: &Membership<'a>) -> Vec<Self> {
        let by_owner = book.attempts_by_owner();
        let row = |student: &'a Student| {
            let cell = |(problem, grade): (usize, &'a Grade)| {
                let attempts =
                    by_owner.get(&(student.person, &class.problems[problem].name)).map_or(&[][..], Vec::as_slice);
                let latest = attempts.iter().filter_map(|attempt| attempt.time).max();
                Cell { problem, grade, attempts: attempts.len(), latest, stuck_on: stuck_on(attempts) }
            };
            Self {
                student,
                section: membership.section(student.person),
                cells: student.grades.iter().enumerate().map(cell).collect(),
            }
        };
        class.students.iter().map(row).collect()
    }

    pub(super) fn attempts(&self) -> usize {
        self.cells.iter().map(|cell| cell.attempts).sum()
    }

    pub(super) fn latest(&self) -> Option<Timestamp> {
        self.cells.iter().filter_map(|cell| cell.latest).max()
    }

    /// `None` comes before any number.
    fn key(&self, column: &str) -> Option<f64> {
        match column {
            "total" => self.student.total(),
            "attempts" => Some(self.attempts() as f64),
            "latest" => self.latest().map(|time| time.as_second() as f64),
            place => self.student.grades.get(place.parse::<usize>().ok()?)?.points(),
        }
    }
}

impl Wish {
    pub(super) fn has_section(&self, row: &Row<'_>) -> bool {
        self.section.is_empty() || self.section == row.section
    }

    /// The rows come in the order of their names.
    pub(super) fn apply<'a>(&self, mut rows: Vec<Row<'a>>, class: &Class) -> Vec<Row<'a>> {
        let bare = |text: &str| plain(&unaccented(text));
        let words = Vec::from_iter(self.search.split_whitespace().map(bare));
        let filter = FILTERS.iter().find(|(name, ..)| *name == self.show);
        rows.retain_mut(|row| {
            row.cells.retain(|cell| self.problem.is_empty() || class.problems[cell.problem].name == self.problem);
            let is_named = |word: &String| {
                [&row.student.name].into_iter().chain(&row.student.id).any(|text| bare(text).contains(word))
            };
            // Nobody is behind with a problem that has not opened.
            let mut opened = row.cells.iter().filter(|cell| !class.problems[cell.problem].is_unopened);
            self.has_section(row) && words.iter().all(is_named) && filter.is_none_or(|(.., fits)| opened.any(fits))
        });
        let column = self.sort.trim_start_matches('-');
        rows.sort_by(|a, b| a.key(column).partial_cmp(&b.key(column)).unwrap_or(Ordering::Equal));
        if self.sort.starts_with('-') {
            rows.reverse();
        }
        rows
    }

    fn address(&self) -> String {
        let Self { search, section, problem, show, sort } = self;
        let parts = [("search", search), ("section", section), ("problem", problem), ("show", show), ("sort", sort)];
        let parts =
            parts.iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| format!("{key}={}", escaped(value)));
        format!("/class?{}", Vec::from_iter(parts).join("&"))
    }

    /// The address for the order by a column, or for the reverse if that is the order now.
    pub(super) fn sorted_by(&self, column: &str) -> String {
        let sort = if self.sort == column { format!("-{column}") } else { column.into() };
        Self { sort, ..self.clone() }.address()
    }

    /// The value of `aria-sort` for a column.
    pub(super) fn order_of(&self, column: &str) -> &'static str {
        match self.sort.strip_suffix(column) {
            Some("") => "ascending",
            Some("-") => "descending",
            _ => "none",
        }
    }

    pub(super) fn narrowed_to(&self, problem: &str, show: &str) -> String {
        Self { problem: problem.into(), show: show.into(), search: String::new(), ..self.clone() }.address()
    }
}
