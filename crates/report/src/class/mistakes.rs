//! Groups the students by the mistake that they share, for the teacher to go over in class.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use judge_model::{Class, ClassProblem, Counterexample, Grade, TestResult, Verdict};
use serde_json::{Value, json};

use crate::failure::Text;

/// What makes two failures one mistake.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Mistake<'a> {
    /// The same smallest input, and the same thing going wrong on it.
    Found { hash: &'a str, detail: &'a str },
    /// Without a search: the same failed tests, and the same thing going wrong on the smallest of them.
    Tests { failed: Vec<usize>, smallest: usize, verdict: Verdict, detail: &'a str },
}

/// The words for a limit hold what was measured, and so are never the same twice.
fn repeatable_detail(test: &TestResult) -> &str {
    if matches!(test.verdict, Verdict::TLE | Verdict::MLE) { "" } else { &test.detail }
}

impl<'a> Mistake<'a> {
    /// `None` unless it fails a test.
    fn of(grade: &'a Grade, problem: &ClassProblem) -> Option<Self> {
        let tests = &grade.judged.as_ref().filter(|judged| judged.verdict != Verdict::JE)?.tests;
        let failed: Vec<usize> = (0..tests.len()).filter(|at| tests[*at].verdict != Verdict::AC).collect();
        let smallest = failed.iter().copied().min_by_key(|at| problem.tests.get(*at).map(|test| test.size))?;
        let test = &tests[smallest];
        Some(match &grade.counterexample {
            Some(found) => Self::Found { hash: &found.hash, detail: repeatable_detail(&found.shown) },
            None => Self::Tests { failed, smallest, verdict: test.verdict, detail: repeatable_detail(test) },
        })
    }
}

fn describe(class: &Class, problem: usize, mistake: &Mistake<'_>, students: &[usize]) -> Value {
    if let Mistake::Tests { smallest, verdict, detail, .. } = mistake {
        return json!({ "problem": problem, "students": students, "verdict": verdict, "detail": detail, "test": smallest });
    }
    let found = |student: &usize| -> Option<&Counterexample> {
        class.students[*student].grades[problem].counterexample.as_deref()
    };
    let suspect = |student: &usize| Some(json!({ "student": student, "suspect": found(student)?.suspects.first()? }));
    let run = students.iter().find_map(found).map(|found| &found.shown);
    json!({
        "problem": problem,
        "students": students,
        "verdict": run.map(|run| run.verdict),
        "detail": run.map(|run| &run.detail),
        "input": run.and_then(|run| run.input.as_ref()).map(Text::input),
        "line": students.iter().find_map(suspect),
    })
}

/// All that its tests show of a program, and the size of its counterexample.
type Conduct<'a> = (usize, Vec<(Verdict, &'a str)>, &'a str);

fn conduct(problem: usize, grade: &Grade) -> Option<Conduct<'_>> {
    let tests = grade.judged.as_ref()?.tests.iter().map(|test| (test.verdict, repeatable_detail(test)));
    Some((problem, tests.collect(), &grade.counterexample.as_ref()?.size))
}

/// The most widely shared first. Each has its students, its smallest input or test, and one student's suspect line.
pub(super) fn mistakes(class: &Class) -> Vec<Value> {
    let mut groups: BTreeMap<(usize, Mistake<'_>), Vec<usize>> = BTreeMap::new();
    // A mistake may have several smallest inputs, and which of them a search ends on is chance.
    let mut first_with: BTreeMap<Conduct<'_>, &Grade> = BTreeMap::new();
    for (at, student) in class.students.iter().enumerate() {
        for (problem, grade) in student.grades.iter().enumerate() {
            let like = conduct(problem, grade).map_or(grade, |conduct| *first_with.entry(conduct).or_insert(grade));
            if let Some(mistake) = Mistake::of(like, &class.problems[problem]) {
                groups.entry((problem, mistake)).or_default().push(at);
            }
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, students)| (Reverse(students.len()), students[0]));
    groups.iter().map(|((problem, mistake), students)| describe(class, *problem, mistake, students)).collect()
}
