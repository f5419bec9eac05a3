//! A class: who handed in what, and what it earned.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ClassProblem, Grade, SimilarPair, rounded};

#[derive(Default)]
pub struct Class {
    pub problems: Vec<ClassProblem>,
    pub students: Vec<Student>,
    pub skipped: Vec<Skipped>,
    /// The ways of naming files that were recognised, such as `Canvas`.
    pub layouts: Vec<&'static str>,
    pub roster: Option<RosterColumns>,
    pub warnings: Vec<String>,
    /// The most alike first.
    pub similar: Vec<SimilarPair>,
}

/// The headings of the roster's columns that were used.
#[derive(Serialize, JsonSchema)]
pub struct RosterColumns {
    pub file: String,
    pub name: Vec<String>,
    pub id: Vec<String>,
    pub group: Vec<String>,
}

/// A student's number on the platform that the files came from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
    /// The ledger's number for them, which never changes.
    pub person: i64,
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

/// A file, or a folder of litter, that was not graded.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Skipped {
    pub file: String,
    pub reason: String,
    /// Whether it is of the kind that every class has, and needs no warning.
    #[serde(skip)]
    pub routine: bool,
}

impl Student {
    /// Without what they are excused from. `None` while any other grade is empty.
    pub fn total(&self) -> Option<f64> {
        self.grades.iter().filter(|grade| !grade.excused).map(Grade::points).sum::<Option<f64>>().map(rounded)
    }

    pub fn is_excused(&self) -> bool {
        self.grades.iter().all(|grade| grade.excused)
    }

    pub fn is_late(&self) -> bool {
        self.grades.iter().any(|grade| grade.late)
    }
}

impl Class {
    pub fn max_points(&self) -> f64 {
        rounded(self.problems.iter().map(|problem| problem.max_points).sum())
    }

    /// What a student's total is out of.
    pub fn max_points_of(&self, student: &Student) -> f64 {
        let counted = self.problems.iter().zip(&student.grades).filter(|(_, grade)| !grade.excused);
        rounded(counted.map(|(problem, _)| problem.max_points).sum())
    }

    /// Every grade, by student and then by problem.
    pub fn grades(&self) -> impl Iterator<Item = (&Student, &ClassProblem, &Grade)> {
        self.students.iter().flat_map(|student| {
            self.problems.iter().zip(&student.grades).map(move |(problem, grade)| (student, problem, grade))
        })
    }
}

/// How much there was to do. Students who hand in the same program share its runs.
#[derive(Default, Serialize, JsonSchema)]
pub struct Effort {
    pub programs: usize,
    /// Those of them for which anything was run.
    pub judged: usize,
    pub tests_run: usize,
    pub tests_reused: usize,
}
