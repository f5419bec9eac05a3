//! A class: who handed in what, and what it earned.

use std::sync::Arc;

use serde::Serialize;

use crate::{Blob, Counterexample, Judged, Verdict, plain, rounded};

pub struct Class {
    pub problems: Vec<ClassProblem>,
    pub students: Vec<Student>,
    pub skipped: Vec<Skipped>,
    /// The ways of naming files that were recognised, such as `Canvas`.
    pub layouts: Vec<&'static str>,
    pub roster: Option<RosterColumns>,
    pub warnings: Vec<String>,
}

/// The headings of the roster's columns that were used.
#[derive(Serialize)]
pub struct RosterColumns {
    pub file: String,
    pub name: Vec<String>,
    pub id: Vec<String>,
    pub group: Vec<String>,
}

/// A problem as a gradebook knows it.
#[derive(Clone, Serialize)]
pub struct ClassProblem {
    pub name: String,
    pub title: Option<String>,
    pub max_points: f64,
    /// The samples come first among its tests.
    pub samples: usize,
    pub feedback: crate::Feedback,
}

/// A student's number on the platform that the files came from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Platform {
    Canvas(String),
    Moodle(String),
    /// Their student id or, without one, their address.
    Gradescope(String),
}

impl Platform {
    pub fn number(&self) -> &str {
        let (Self::Canvas(number) | Self::Moodle(number) | Self::Gradescope(number)) = self;
        number
    }
}

pub struct Student {
    /// No two students of a class have the same one.
    pub name: String,
    pub id: Option<String>,
    pub platform: Option<Platform>,
    /// A place in the roster.
    pub row: Option<usize>,
    /// Whether there is a roster, and it does not list them.
    pub stranger: bool,
    /// One for each problem of the class.
    pub grades: Vec<Grade>,
}

pub struct Submission {
    /// Its main file, from the top of the class.
    pub file: String,
    /// The other files of the program.
    pub helpers: Vec<String>,
    /// Or the verdict for what is no program, and why.
    pub source: Result<SourceFiles, (Verdict, String)>,
}

/// A program as a reader sees it.
pub struct SourceFiles {
    pub language: String,
    /// Each text file with its author's name for it, the main one first.
    pub files: Vec<(String, Blob)>,
}

#[derive(Default)]
pub struct Grade {
    pub submission: Option<Submission>,
    pub judged: Option<Judged>,
    pub late: bool,
    /// Whether work that could not be placed may be theirs.
    pub in_doubt: bool,
    /// For the teacher: which attempt counted, and the like.
    pub notes: Vec<String>,
    /// The teacher's points, and the words that go with them.
    pub overridden: Option<f64>,
    pub comment: String,
    /// For a submission that fails a test, an input that its author may see. For one that is
    /// accepted, a test that the suite lacks.
    pub counterexample: Option<Arc<Counterexample>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Graded,
    Overridden,
    Missing,
    /// It has no points, and needs the teacher.
    Ungraded,
}

/// A file, or a folder of litter, that was not graded.
#[derive(Serialize)]
pub struct Skipped {
    pub file: String,
    pub reason: String,
    /// Whether it is of the kind that every class has, and needs no warning.
    #[serde(skip)]
    pub routine: bool,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::Overridden => "overridden",
            Self::Missing => "missing",
            Self::Ungraded => "ungraded",
        }
    }
}

impl Grade {
    /// What goes in the gradebook.
    pub fn points(&self) -> Option<f64> {
        let earned = self.judged.as_ref().map_or((!self.in_doubt).then_some(0.0), |judged| judged.points);
        self.overridden.or(earned)
    }

    /// The same from 0 to 100.
    pub fn score(&self, problem: &ClassProblem) -> Option<f64> {
        match (self.overridden, &self.judged) {
            (Some(points), _) if problem.max_points > 0.0 => {
                Some(rounded(100.0 * points / problem.max_points).min(100.0))
            }
            (_, Some(judged)) => judged.score,
            (_, None) => self.points().map(|_| 0.0),
        }
    }

    pub fn status(&self) -> Status {
        match (self.overridden, self.points(), &self.submission) {
            (Some(_), ..) => Status::Overridden,
            (_, None, _) => Status::Ungraded,
            (.., None) => Status::Missing,
            _ => Status::Graded,
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.judged.as_ref().map(|judged| judged.verdict)
    }

    /// An input that breaks it although it passed every test.
    pub fn broken_by(&self) -> Option<&Counterexample> {
        self.counterexample.as_deref().filter(|_| self.verdict() == Some(Verdict::AC))
    }

    /// The notes and the teacher's comment, as one text.
    pub fn remarks(&self) -> String {
        let all: Vec<&str> =
            self.notes.iter().chain([&self.comment]).map(String::as_str).filter(|note| !note.is_empty()).collect();
        all.join("; ")
    }
}

impl Student {
    /// `None` while any of their grades is empty.
    pub fn total(&self) -> Option<f64> {
        self.grades.iter().map(Grade::points).sum::<Option<f64>>().map(rounded)
    }

    /// Whether a gradebook's cell outweighs their total: it excuses them, or it grades work that the judge never saw.
    pub fn keeps(&self, cell: &str) -> bool {
        let is_excusal = ["ex", "excused"].contains(&&*plain(cell));
        let handed_in = self.grades.iter().any(|grade| grade.submission.is_some());
        self.grades.iter().all(|grade| grade.overridden.is_none())
            && (is_excusal || !handed_in && !["", "-"].contains(&cell))
    }

    pub fn is_late(&self) -> bool {
        self.grades.iter().any(|grade| grade.late)
    }
}

impl Class {
    pub fn max_points(&self) -> f64 {
        rounded(self.problems.iter().map(|problem| problem.max_points).sum())
    }

    /// A student's total on a platform's own scale. `None` where the cell that the platform has, `old`, must stay as it is.
    pub fn scaled(&self, student: &Student, most: f64, old: &str) -> Option<f64> {
        let own = self.max_points();
        student
            .total()
            .filter(|_| !student.keeps(old))
            .map(|total| if own > 0.0 { rounded(total * most / own) } else { total })
    }

    /// Every grade, by student and then by problem.
    pub fn grades(&self) -> impl Iterator<Item = (&Student, &ClassProblem, &Grade)> {
        self.students.iter().flat_map(|student| {
            self.problems.iter().zip(&student.grades).map(move |(problem, grade)| (student, problem, grade))
        })
    }
}

/// How much there was to do. Students who hand in the same program share its runs.
#[derive(Default, Serialize)]
pub struct Effort {
    pub programs: usize,
    /// Those of them for which anything was run.
    pub judged: usize,
    pub tests_run: usize,
    pub tests_reused: usize,
}
