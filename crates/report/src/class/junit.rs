//! A class as JUnit XML: a suite for each problem, and a case for each student.

use std::time::Duration;

use judge_model::{Class, Error, Grade, Verdict, printable};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

/// XML has no place for control characters, or for these two.
fn xml(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn skipped(why: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(xml(why));
    status
}

fn status(grade: &Grade) -> TestCaseStatus {
    if grade.excused {
        return skipped("excused");
    }
    let Some(judged) = &grade.judged else {
        return skipped(grade.reason().as_deref().unwrap_or("nothing was handed in"));
    };
    let mut status = match judged.verdict {
        Verdict::AC => return TestCaseStatus::success(),
        Verdict::JE => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let failures = judged
        .tests
        .iter()
        .filter(|test| test.verdict != Verdict::AC)
        .map(|test| format!("{} {}: {}\n", test.verdict, test.name, test.detail));
    let description = judged.message.clone() + &failures.collect::<String>();
    status
        .set_type(judged.verdict.to_string())
        .set_message(judged.verdict.meaning())
        .set_description(xml(&description));
    status
}

pub fn junit(class: &Class) -> Result<String, Error> {
    let mut report = Report::new("judge");
    for (at, problem) in class.problems.iter().enumerate() {
        let mut suite = TestSuite::new(xml(&problem.name));
        for student in &class.students {
            let grade = &student.grades[at];
            let mut case = TestCase::new(xml(&student.name), status(grade));
            let milliseconds: f64 = grade.judged.iter().flat_map(|judged| &judged.tests).map(|test| test.cpu_ms).sum();
            case.set_classname(xml(&problem.name)).set_time(Duration::from_millis(milliseconds as u64));
            let points = grade.points().map_or(String::new(), |points| points.to_string());
            case.add_properties([
                ("points", points.as_str()),
                ("max_points", &problem.max_points.to_string()),
                ("late", &grade.late.to_string()),
            ]);
            suite.add_test_case(case);
        }
        report.add_test_suite(suite);
    }
    report.to_string().map_err(|error| Error::machine(format!("cannot make junit.xml: {error}")))
}
