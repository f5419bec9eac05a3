//! Reads what Rust's test harness prints when it runs one test at a time.

use crate::first_match;
use crate::patterns::all_matches;
use crate::testing::{Outcome, Progress, Report, Status};

/// From the part that the harness prints of a failed test, once all have run.
fn failure(section: &str) -> Outcome {
    let Some(place) = all_matches(r"panicked at ([^\n]*:\d+):\d+:\n", section).pop() else {
        return Outcome { status: Status::Failed, message: section.trim().into(), ..Outcome::default() };
    };
    let said = section.rsplit_once(place).and_then(|(_, rest)| rest.split_once('\n')).map_or("", |(_, said)| said);
    let lines = said.lines().filter(|line| !line.starts_with("note: run with") && !line.trim().is_empty());
    let message = Vec::from_iter(lines.map(str::trim)).join("\n");
    let status = if message.starts_with("assertion") { Status::Failed } else { Status::Crashed };
    let exception = first_match(r"^[^\n:\d]*[^\n:\d ]", &message).map(String::from);
    Outcome { status, message, trace: place.into(), exception, ..Outcome::default() }
}

pub(super) fn read(group: &str, output: &str) -> Report {
    let mut report = Report::of_program();
    let id_of = |name: &str| {
        let name = ["should panic", "compile fail", "compile"]
            .iter()
            .fold(name, |name, note| name.trim_end_matches(note).trim_end_matches(" - "));
        format!("{group}::{name}")
    };
    // rustdoc may print several runs of the harness.
    for run in output.split("\nrunning ").skip(1) {
        let (verdicts, failures) = run.split_once("\nfailures:\n").unwrap_or((run, ""));
        for entry in verdicts.split("\ntest ").skip(1) {
            let Some((name, rest)) = entry.split_once(" ... ") else { continue };
            report.start(&id_of(name));
            if rest.trim_end().ends_with("ok") {
                report.end(&id_of(name), Outcome::default());
            } else if rest.starts_with("ignored") {
                report.end(&id_of(name), Outcome { status: Status::Skipped, ..Outcome::default() });
            } else if rest.trim_end().ends_with("FAILED") && run.contains("\ntest result: ") {
                let heading = format!("---- {} stdout ----\n", &id_of(name)[group.len() + 2..]);
                let section = failures.split_once(&heading).map_or("", |(_, section)| section);
                let end = ["\n---- ", "\nfailures:\n"].iter().filter_map(|next| section.find(next)).min();
                report.end(&id_of(name), failure(&section[..end.unwrap_or(section.len())]));
            }
        }
        if run.contains("\ntest result: ") {
            report.progress = Progress::Done;
        }
    }
    report
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_has_its_message_and_its_place() {
        let output = "\nrunning 2 tests\ntest a - should panic ... ok\ntest m::b ... FAILED\n\nfailures:\n\n---- m::b stdout ----\n\n\
            thread 'm::b' panicked at tests/t.rs:7:5:\nassertion `left == right` failed\n  left: 1\n right: 2\n\nfailures:\n    m::b\n\ntest result: FAILED.";
        let report = read("t", output);
        let failed = &report.outcomes["t::m::b"];
        assert_eq!(
            (report.outcomes["t::a"].status, failed.status, &*failed.trace),
            (Status::Passed, Status::Failed, "tests/t.rs:7")
        );
        assert_eq!(failed.message, "assertion `left == right` failed\nleft: 1\nright: 2");
        assert_eq!(
            read("t", "\nrunning 2 tests\ntest a ... FAILED\ntest b ... ").progress,
            Progress::Running("t::b".into())
        );
    }
}
