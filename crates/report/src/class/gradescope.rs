//! Gradescope's `results.json` for one student.

use judge_classroom::{Class, Student};
use judge_engine::Verdict;
use serde_json::{Value, json};

use super::feedback::account;

/// Each problem is one test. Without points there is no score and no test: Gradescope then reports
/// that the autograder failed, rather than a zero.
pub fn gradescope(class: &Class, student: &Student) -> String {
    let test = |(topic, grade): (&judge_classroom::Topic, &judge_classroom::Grade)| {
        json!({
            "name": topic.title.as_ref().unwrap_or(&topic.name),
            "score": grade.points(),
            "max_score": topic.max_points,
            "status": if grade.verdict() == Some(Verdict::AC) { "passed" } else { "failed" },
            "output": account(topic, grade),
            "visibility": "visible",
        })
    };
    let results = match student.total() {
        Some(score) => {
            let tests: Vec<Value> = class.problems.iter().zip(&student.grades).map(test).collect();
            json!({ "score": score, "output": format!("{score} of {} points", class.max_points()), "stdout_visibility": "hidden", "tests": tests })
        }
        None => json!({ "output": super::feedback(class, student), "stdout_visibility": "hidden" }),
    };
    format!("{results:#}\n")
}
