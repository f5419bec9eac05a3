//! What came of a batch of tests, and the lines in which the judge's own drivers tell it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::Survey;

/// Where in its working folder a driver finds what to do. It deletes that before a submission's code runs.
pub(crate) const ORDER: &str = "judge-order";
/// Where it writes, a line at a time, so that a crash loses nothing that came before.
pub const REPORT: &str = "judge-report";

/// From the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Passed,
    /// By the teacher's code, for a reason that may be the submission's or the machine's.
    Skipped,
    /// An assertion does not hold.
    Failed,
    Crashed,
    /// The test itself is at fault.
    Broken,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub status: Status,
    /// What was expected and what came, or the exception.
    pub message: String,
    /// Places as `FILE:LINE`, the innermost first, among whatever else the framework says.
    pub trace: String,
    pub exception: Option<String>,
    /// A name that the test uses, and that the submission lacks.
    pub missing: Option<String>,
    /// The part of its weight that it earns, if it says so itself.
    pub share: Option<f64>,
    /// What the submission did that honest code does not.
    pub suspicion: Option<String>,
}

/// What a process was at when it ended.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    /// Nothing of the submission's had run.
    #[default]
    NotStarted,
    /// This file of tests, or all of them if it is empty.
    Loading(String),
    /// This test, by its id.
    Running(String),
    Done,
}

#[derive(Debug, Default)]
pub struct Report {
    /// By the tests' ids.
    pub outcomes: BTreeMap<String, Outcome>,
    pub progress: Progress,
    /// How many tests were started.
    pub started: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    Loading(String),
    Started(String),
    Ended(String, Outcome),
    Done(()),
}

impl Report {
    /// For a program whose own code may run before its framework does.
    pub(crate) fn of_program() -> Self {
        Self { progress: Progress::Loading(String::new()), ..Self::default() }
    }

    pub(crate) fn start(&mut self, id: &str) {
        let running = Progress::Running(id.into());
        self.started += usize::from(self.progress != running);
        self.progress = running;
    }

    /// A test may end more than once, as with subtests or a failed clean-up. The first of its worst outcomes counts.
    pub(crate) fn end(&mut self, id: &str, outcome: Outcome) {
        if self.outcomes.get(id).is_none_or(|known| known.status < outcome.status) {
            self.outcomes.insert(id.into(), outcome);
        }
    }

    pub(crate) fn of_events(text: &str, token: &str) -> Self {
        let mut report = Self::default();
        let mut is_under_way = false;
        for event in text.lines().filter_map(|line| serde_json::from_str(line.strip_prefix(token)?).ok()) {
            is_under_way = matches!(event, Event::Started(_));
            match event {
                Event::Loading(file) => report.progress = Progress::Loading(file),
                Event::Started(id) => report.start(&id),
                Event::Ended(id, outcome) => report.end(&id, outcome),
                Event::Done(()) => report.progress = Progress::Done,
            }
        }
        // A test that is run with several arguments has not passed until it has passed with the last.
        if is_under_way && let Progress::Running(id) = &report.progress {
            report.outcomes.remove(id);
        }
        report
    }
}

/// The survey that a driver has written in a workspace. `said` is what it printed, in case it wrote none.
pub(crate) fn heard_survey(workspace: &Path, said: &str) -> Survey {
    let text = std::fs::read_to_string(workspace.join(REPORT)).unwrap_or_default();
    serde_json::from_str(&text).unwrap_or_else(|_| Survey::failed(said.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_with_the_token_count_and_the_worst_outcome_stays() {
        let lines = [
            r#"T{"started": "a"}"#,
            r#"T{"ended": ["a", {"status": "failed"}]}"#,
            r#"T{"ended": ["a", {"status": "passed"}]}"#,
            r#"{"ended": ["c", {"status": "passed"}]}"#,
            r#"T{"started": "b"}"#,
            r#"T{"ended": ["b", {"status": "passed"}]}"#,
            r#"T{"started": "b"}"#,
            r#"T{"ended": ["b", {"stat"#,
        ];
        let report = Report::of_events(&lines.join("\n"), "T");
        let statuses = Vec::from_iter(report.outcomes.iter().map(|(id, outcome)| (id.as_str(), outcome.status)));
        assert_eq!(statuses, [("a", Status::Failed)]);
        assert_eq!((report.progress, report.started), (Progress::Running("b".into()), 2));
    }
}
