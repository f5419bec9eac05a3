//! Gradescope's `results.json` for one student.

use judge_model::{Disclosure, ProblemView, StudentView, Verdict};
use serde_json::{Value, json};

use super::feedback::{account, feedback};

/// Each problem is one test. Without points there is no score and no test: Gradescope then reports
/// that the autograder failed, rather than a zero.
pub fn gradescope(view: &StudentView) -> String {
    // Gradescope then shows the student nothing of it until the teacher publishes the grades.
    let is_withheld = view.problems.iter().any(|problem| matches!(problem.disclosure, Disclosure::Withheld(_)));
    let visibility = if is_withheld { "after_published" } else { "visible" };
    let test = |problem: &ProblemView| {
        let is_accepted = problem.submission.as_ref().is_some_and(|submission| submission.verdict == Verdict::AC);
        json!({
            "name": problem.title.as_ref().unwrap_or(&problem.name),
            "score": problem.points.unwrap_or(0.0),
            "max_score": if problem.excused { 0.0 } else { problem.max_points },
            "status": if is_accepted || problem.excused { "passed" } else { "failed" },
            "output": account(problem),
            "visibility": visibility,
        })
    };
    let is_excused = view.problems.iter().all(|problem| problem.excused);
    let mut results = match view.points {
        Some(score) if !is_excused => {
            let tests: Vec<Value> = view.problems.iter().map(test).collect();
            json!({ "score": score, "output": format!("{score} of {}", judge_model::in_points(view.max_points)), "stdout_visibility": "hidden", "tests": tests })
        }
        _ => json!({ "output": feedback(view), "stdout_visibility": "hidden" }),
    };
    if is_withheld {
        results["visibility"] = visibility.into();
    }
    format!("{results:#}\n")
}
