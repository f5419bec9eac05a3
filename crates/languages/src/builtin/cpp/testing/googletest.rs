//! Lists GoogleTest's tests, and reads what they print.

use judge_model::Error;
use serde_json::Value;

use super::UNIT_TESTING;
use super::building::Builder;
use crate::first_match;
use crate::patterns::all_matches;
use crate::testing::{ListedTest, Outcome, Progress, REPORT, Report, Status, TestPlace, Work};

fn listed(suite: &str, name: &str, places: Vec<TestPlace>) -> ListedTest {
    let name_for_people = format!("{suite}/{name}");
    ListedTest {
        id: format!("{suite}.{name}"),
        is_skipped: name_for_people.split('/').any(|part| part.starts_with("DISABLED_")),
        name: name_for_people,
        places,
        ..ListedTest::default()
    }
}

/// Each suite has a line that ends with a dot, and its tests are indented below that. A comment may follow either.
fn printed_list(work: &Work, text: &str) -> Vec<ListedTest> {
    let files = work.test_files(&UNIT_TESTING);
    let mut suite = None;
    let mut tests = Vec::new();
    for line in text.lines() {
        suite = first_match(r"^([\w/]+)\.(?:\s+#.*)?$", line).or(suite);
        let Some((suite, name)) = suite.zip(first_match(r"^  ([\w/]+)(?:\s+#.*)?$", line)) else { continue };
        let [suites, names] = [suite, name].map(|parts| parts.replace('/', "|"));
        let mut places =
            work.places_of(&format!(r"TEST\w*\s*\(\s*(?:{suites})\s*,\s*(?:{names})\s*\)"), files.iter().copied());
        if places.is_empty() {
            places.extend(files.iter().map(|file| TestPlace { file: (*file).clone(), line: 0 }));
        }
        tests.push(listed(suite, name, places));
    }
    tests
}

/// The inner error is what the program said instead.
pub(super) fn list(builder: &Builder<'_>, program: &str) -> Result<Result<Vec<ListedTest>, String>, Error> {
    let command = vec![format!("./{program}"), "--gtest_list_tests".into(), format!("--gtest_output=json:{REPORT}")];
    let heard = builder.hear(command, &[])?;
    let report = std::fs::read(builder.folder().join(REPORT)).unwrap_or_default();
    let report = match serde_json::from_slice::<Value>(&report) {
        _ if !heard.is_success => return Ok(Err(heard.text)),
        Ok(report) => report,
        // Releases before 1.8.1 write none.
        Err(_) => return Ok(Ok(printed_list(builder.work, &heard.text))),
    };
    let mut tests = Vec::new();
    for suite in report["testsuites"].as_array().into_iter().flatten() {
        for test in suite["testsuite"].as_array().into_iter().flatten() {
            let [suite, name, file] =
                [&suite["name"], &test["name"], &test["file"]].map(|text| text.as_str().unwrap_or_default());
            let place = TestPlace {
                file: file.trim_start_matches("./").into(),
                line: test["line"].as_u64().unwrap_or(0) as usize,
            };
            tests.push(listed(suite, name, vec![place]));
        }
    }
    Ok(Ok(tests))
}

pub(super) fn arguments(names: &[&str]) -> Vec<String> {
    vec!["--gtest_color=no".into(), format!("--gtest_filter={}", names.join(":"))]
}

fn failure(log: &str) -> Outcome {
    let places = all_matches(r"(?m)^(?:\./)?(\S+:\d+): Failure$", log);
    let first = log.split(": Failure\n").nth(1).unwrap_or(log);
    let lines = first
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !places.iter().any(|place| line.ends_with(place)));
    let message = Vec::from_iter(lines).join("\n");
    let status = if message.contains("thrown in ") { Status::Crashed } else { Status::Failed };
    Outcome { status, message, trace: places.join("\n"), ..Outcome::default() }
}

pub(super) fn read(group: &str, output: &str) -> Report {
    let mut report = Report::of_program();
    for part in output.split("[ RUN      ] ").skip(1) {
        let Some((name, rest)) = part.split_once('\n') else { continue };
        let id = format!("{group}:{name}");
        report.start(&id);
        let log_before = |verdict: &str| {
            let (log, after) = rest.split_once(&format!("[{verdict}] {name}"))?;
            (after.starts_with([' ', ',']) && !log.contains("[==========]")).then_some(log)
        };
        if let Some(log) = log_before("  FAILED  ") {
            report.end(&id, failure(log));
        } else if let Some(log) = log_before("  SKIPPED ") {
            report.end(&id, Outcome { status: Status::Skipped, message: log.trim().into(), ..Outcome::default() });
        } else if log_before("       OK ").is_some() {
            report.end(&id, Outcome::default());
        }
    }
    if first_match(r"(?m)^\[==========\] .* ran\.", output).is_some() {
        report.progress = Progress::Done;
    }
    report
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_release_only_prints_its_list() {
        let text = "WARNING: unrecognized output format \"json\" ignored.\nS.\n  a\n  DISABLED_b\nAll/P.  # TypeParam = int\n  c/0  # GetParam() = 2\n";
        let tests = printed_list(&Work::default(), text);
        let seen = Vec::from_iter(tests.iter().map(|test| (test.id.as_str(), test.is_skipped)));
        assert_eq!(seen, [("S.a", false), ("S.DISABLED_b", true), ("All/P.c/0", false)]);
    }

    #[test]
    fn a_test_fails_with_its_first_message_even_if_it_printed_a_pass() {
        let output = "[ RUN      ] S.a\n[       OK ] S.a (0 ms)\n./t.cpp:4: Failure\nValue of: f()\n  Actual: false\n./t.cpp:5: Failure\nmore\n\
            [  FAILED  ] S.a (0 ms)\n[ RUN      ] S.b\n[       OK ] S.b (0 ms)\n[ RUN      ] S.c\n";
        let report = read("g", output);
        let seen = Vec::from_iter(report.outcomes.values().map(|outcome| (outcome.status, outcome.message.as_str())));
        assert_eq!(seen, [(Status::Failed, "Value of: f()\nActual: false"), (Status::Passed, "")]);
        assert_eq!(report.progress, Progress::Running("g:S.c".into()));
    }
}
