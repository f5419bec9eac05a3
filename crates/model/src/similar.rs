//! Two programs that are more alike than the rest of their class. It is evidence for a person, and never changes a grade.

use schemars::JsonSchema;
use serde::Serialize;

use crate::Blob;

/// Two programs that are more alike than the rest of their class.
#[derive(Serialize, JsonSchema)]
pub struct SimilarPair {
    /// The students' names.
    pub a: String,
    pub b: String,
    pub problem: String,
    /// From 0 to 1.
    pub similarity: f64,
    /// The tests on which both give a wrong answer that hardly anyone else gives.
    pub same_wrong_answers: Vec<String>,
    /// The longest first.
    pub passages: Vec<Passage>,
    /// Whether most of the class has this code, though it is not known to be starter code.
    pub shared_by_most: bool,
    /// Whether `b` is of an earlier term, and not of this class.
    pub earlier_term: bool,
    /// What was compared of each.
    pub programs: [ComparedProgram; 2],
    /// The places of those of the two who are among the class's students.
    #[serde(skip)]
    pub student_places: Vec<usize>,
    /// The place of the problem among the class's.
    #[serde(skip)]
    pub problem_place: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct ComparedProgram {
    pub file: String,
    /// The number of its attempt, if that is not the one that counts.
    pub other_attempt: Option<i64>,
    /// Its lines that every student was given. No passage lies in them.
    pub starter: Vec<Lines>,
    #[serde(skip)]
    pub files: Vec<(String, Blob)>,
}

/// Code that both have.
#[derive(Serialize, JsonSchema)]
pub struct Passage {
    pub a: Lines,
    pub b: Lines,
}

#[derive(Serialize, JsonSchema)]
pub struct Lines {
    pub file: String,
    /// From 1.
    pub first: usize,
    pub last: usize,
}
