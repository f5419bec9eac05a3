//! Groups the students by the mistake that they share, for the teacher to go over in class.

use std::collections::BTreeMap;

use judge_model::{Class, Verdict};
use serde_json::{Value, json};

use crate::failure::Text;

/// What makes two failures one mistake.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Mistake<'a> {
    /// The same smallest input, and the same thing going wrong on it.
    Found(&'a str, &'a str),
    /// Without a search: the same failed tests, and the same thing going wrong on the smallest of them.
    Tests(Vec<usize>, usize, Verdict, &'a str),
}

/// The most widely shared first. Each has its students, its smallest input or test, and one student's suspect line.
pub(super) fn mistakes(class: &Class) -> Vec<Value> {
    let mut groups: BTreeMap<(usize, Mistake<'_>), Vec<usize>> = BTreeMap::new();
    for (at, student) in class.students.iter().enumerate() {
        for (problem, grade) in student.grades.iter().enumerate() {
            let Some(judged) = grade.judged.as_ref().filter(|own| own.verdict != Verdict::JE) else { continue };
            let failed: Vec<usize> =
                (0..judged.tests.len()).filter(|test| judged.tests[*test].verdict != Verdict::AC).collect();
            let size = |test: &usize| class.problems[problem].tests.get(*test).map(|test| test.size);
            let Some(smallest) = failed.iter().copied().min_by_key(size) else { continue };
            // The words for a limit hold what was measured.
            let words = |test: &'_ judge_model::TestResult| !matches!(test.verdict, Verdict::TLE | Verdict::MLE);
            let test = &judged.tests[smallest];
            let found = grade.counterexample.as_deref();
            let mistake = match found {
                Some(found) => Mistake::Found(&found.hash, if words(&found.shown) { &found.shown.detail } else { "" }),
                None => Mistake::Tests(failed, smallest, test.verdict, if words(test) { &test.detail } else { "" }),
            };
            groups.entry((problem, mistake)).or_default().push(at);
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, students)| (std::cmp::Reverse(students.len()), students[0]));
    let describe = |((problem, mistake), students): ((usize, Mistake<'_>), Vec<usize>)| {
        let found = || {
            students.iter().filter_map(|at| Some((*at, class.students[*at].grades[problem].counterexample.as_deref()?)))
        };
        let line =
            found().find_map(|(student, own)| Some(json!({ "student": student, "suspect": own.suspects.first()? })));
        match (mistake, found().next()) {
            (Mistake::Tests(_, test, verdict, detail), _) => {
                json!({ "problem": problem, "students": students, "verdict": verdict, "detail": detail, "test": test })
            }
            (_, own) => {
                let shown = own.map(|(_, own)| &own.shown);
                let verdict = shown.map(|own| own.verdict);
                let detail = shown.map(|own| &own.detail);
                let input = shown.and_then(|shown| shown.input.as_ref()).map(Text::input);
                json!({ "problem": problem, "students": students, "verdict": verdict, "detail": detail, "input": input, "line": line })
            }
        }
    };
    groups.into_iter().map(describe).collect()
}
