//! The part of a student's grades that goes into one cell of a platform's gradebook.

use judge_model::{Class, ClassProblem, Grade, Student, plain, rounded};

pub(super) struct Share<'a> {
    pub(super) parts: Vec<(&'a ClassProblem, &'a Grade)>,
}

impl<'a> Share<'a> {
    /// `problems` are places among the class's.
    pub(super) fn of(class: &'a Class, student: &'a Student, problems: &[usize]) -> Self {
        Self { parts: problems.iter().map(|at| (&class.problems[*at], &student.grades[*at])).collect() }
    }

    pub(super) fn is_excused(&self) -> bool {
        self.parts.iter().all(|(_, grade)| grade.excused)
    }

    /// Whether the cell that the platform has outweighs it: that excuses them, or it grades work that the judge never saw.
    pub(super) fn gives_way_to(&self, cell: &str) -> bool {
        let is_excusal = ["ex", "excused"].contains(&&*plain(cell));
        let handed_in = self.parts.iter().any(|(_, grade)| grade.submission.is_some());
        let is_overridden = self.parts.iter().any(|(_, grade)| grade.overridden.is_some());
        !is_overridden && (is_excusal || !handed_in && !["", "-"].contains(&cell))
    }

    /// On the platform's own scale. `None` where its cell, `old`, must stay as it is.
    pub(super) fn scaled(&self, most: f64, old: &str) -> Option<f64> {
        if self.gives_way_to(old) || self.is_excused() {
            return None;
        }
        let counted = || self.parts.iter().filter(|(_, grade)| !grade.excused);
        let total: f64 = counted().map(|(_, grade)| grade.points()).sum::<Option<f64>>()?;
        let full: f64 = counted().map(|(problem, _)| problem.max_points).sum();
        Some(rounded(if full > 0.0 { total * most / full } else { total }))
    }
}
