//! Two programs that are more alike than the rest of their class. It is evidence for a person, and never changes a grade.

use serde::Serialize;

/// The serialised form is what `--json` prints.
#[derive(Serialize)]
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
    /// The places of the two among the class's students, and of the problem among its problems.
    #[serde(skip)]
    pub places: ([usize; 2], usize),
}

/// Code that both have.
#[derive(Serialize)]
pub struct Passage {
    pub a: Lines,
    pub b: Lines,
}

#[derive(Serialize)]
pub struct Lines {
    pub file: String,
    /// From 1.
    pub first: usize,
    pub last: usize,
}
