//! Reads what a program of Go tests prints with `-test.v`.

use std::collections::BTreeMap;

use crate::first_match;
use crate::testing::{Outcome, Progress, Report, Status};

/// Of a failure's lines. A table of cases may fail in every row.
const MOST_LINES: usize = 12;

fn outcome(status: Status, lines: &[String]) -> Outcome {
    let shown = &lines[..lines.len().min(MOST_LINES)];
    let without_place = |line: &String| first_match(r"^(?:\S+\.go:\d+: )?(.*)", line).unwrap_or_default().to_owned();
    let message = Vec::from_iter(shown.iter().map(without_place)).join("\n");
    let places = shown.iter().filter_map(|line| first_match(r"^\S+\.go:\d+", line));
    Outcome { status, message, trace: Vec::from_iter(places).join("\n"), ..Outcome::default() }
}

pub(super) fn read(group: &str, output: &str) -> Report {
    let mut report = Report::of_program();
    // By each test, with its subtests' among them.
    let mut logs: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    let mut current = "";
    let mut last_failed = None;
    for line in output.lines() {
        // A submission may have printed something without a line end.
        if let Some(name) = first_match(r"=== (?:RUN|CONT|NAME) +(\w+)", line) {
            current = name;
            last_failed = None;
            report.start(&format!("{group}/{name}"));
        } else if let Some(name) = first_match(r"--- (?:PASS|FAIL|SKIP): (\w+) \(", line) {
            let status = match first_match(r"--- (\w+):", line) {
                Some("PASS") => Status::Passed,
                Some("SKIP") => Status::Skipped,
                _ => Status::Failed,
            };
            last_failed = (status == Status::Failed).then(|| format!("{group}/{name}"));
            report.end(&format!("{group}/{name}"), outcome(status, logs.get(name).map_or(&[], Vec::as_slice)));
        } else if line == "PASS" || line == "FAIL" {
            report.progress = Progress::Done;
        } else if line.starts_with("    ") && !line.trim_start().starts_with("--- ") {
            logs.entry(current).or_default().push(line.trim().into());
        } else if let Some(known) =
            last_failed.as_ref().and_then(|id| report.outcomes.get_mut(id)).filter(|_| current.starts_with("Example"))
        {
            // An example's output follows its verdict.
            known.message = format!("{} {line}", known.message).trim().into();
        }
    }
    // A test that panics is said to have failed just before the program ends. Standard error has the cause.
    if let Some(id) = last_failed.filter(|_| report.progress != Progress::Done) {
        report.outcomes.remove(&id);
        report.progress = Progress::Running(id);
    }
    report
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subtests_belong_to_their_test_and_a_panic_leaves_one_running() {
        let output = "=== RUN   TestA\n=== RUN   TestA/x\n    a_test.go:7: got 1, want 2\n--- FAIL: TestA (0.00s)\n    \
            --- PASS: TestA/y (0.00s)\n=== RUN   TestB\nnoise--- PASS: TestB (0.00s)\n=== RUN   TestC\n--- FAIL: TestC (0.00s)\n";
        let report = read(".", output);
        let seen = Vec::from_iter(report.outcomes.values().map(|outcome| (outcome.status, outcome.message.as_str())));
        assert_eq!(seen, [(Status::Failed, "got 1, want 2"), (Status::Passed, "")]);
        assert_eq!((report.progress, report.started), (Progress::Running("./TestC".into()), 3));
    }
}
