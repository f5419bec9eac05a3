//! Lays out one failing run, as `judge_report` has built it. The page's script draws those of its texts that are grids.

use askama::Template;
use judge_report::failure::{Failure, Role, Text};

#[derive(Template)]
#[template(path = "failure.html")]
pub(super) struct FailureView {
    pub(super) failure: Failure,
}

impl From<Failure> for FailureView {
    fn from(failure: Failure) -> Self {
        Self { failure }
    }
}

fn json(text: &Text) -> String {
    serde_json::json!(text).to_string()
}

/// A part of an input would be of no use.
fn is_worth_copying(text: &Text) -> bool {
    text.role == Role::Input && text.excerpt.whole
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn whatever_a_program_prints_stays_text() {
        let sly = "\"><img>";
        let text = json!({ "first_line": 1, "first_column": 1, "lines": [sly], "whole": true });
        let difference = json!({ "line": 1, "column": 1, "answer_line": 1, "expected": "1", "actual": sly });
        let test = json!({
            "name": sly, "verdict": "WA", "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1, "detail": sly, "stderr": sly, "transcript": sly,
            "input": text, "mismatch": { "expected": text, "actual": text, "difference": difference, "accepted_by": sly },
        });
        let html = FailureView::from(Failure::of(&serde_json::from_value(test).unwrap())).render().unwrap();
        assert!(!html.contains("<img") && html.contains("<mark>"), "{html}");
    }
}
