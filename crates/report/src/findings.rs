//! The results of `stress` and `shrink`.

use std::time::Duration;

use judge_model::{
    Bytes, FindingReport, Minimal, Resource, SearchReport, Time, UndefinedReport, Verdict, WorstReport, grouped,
};

use crate::layout::{DIM, block, hints, inline, painted, paragraph, styled};
use crate::submission::{stderr, time};
use crate::{comparison, explanation};

/// An input of more bytes than this is too long to work through by hand.
const LARGE: usize = 300;

fn finding(found: &FindingReport) -> String {
    let (what, does) = match (found.verdict, &found.cause) {
        (_, Some(cause)) => (format!("crash with {cause}"), "crashes this way"),
        (Verdict::WA, _) => ("wrong answer".into(), "gives a wrong answer"),
        (other, _) => (other.meaning().into(), "does that"),
    };
    let claim = match found.minimal {
        _ if found.unstable => "The result changes from run to run, so it was not shrunk.".into(),
        Minimal::Proven if found.simplest => format!("No smaller input {does}."),
        Minimal::Proven => format!("No input with fewer values {does}."),
        Minimal::Local if found.input.len() > LARGE => "It is still large, and shrinks no further.".into(),
        Minimal::Local => "It shrinks no further.".into(),
        Minimal::No => "It was not shrunk in full, so a smaller input may fail too.".into(),
    };
    let mut text = format!(
        "{}  {} on {}. {claim}\n\n",
        painted(found.verdict, &found.verdict.to_string()),
        inline(&what),
        inline(&found.size)
    );
    text += &comparison::evidence(&found.shown, false, 4);
    if found.shown.mismatch.as_ref().is_none_or(|mismatch| mismatch.in_words) && found.cause.is_none() {
        text += &format!("\n{}", block(&found.detail, 4));
    }
    if found.hints.is_empty() {
        text += &stderr(&found.shown.stderr, 4);
    }
    text += &hints(&found.hints, 4);
    text += &explanation::suspects(&found.suspects, 4);
    text.extend(found.advice.iter().map(|advice| format!("\n{}", paragraph("", advice, 4))));
    text + &saved(&found.saved_as, &found.replay)
}

fn undefined(found: &UndefinedReport) -> String {
    let place = found.line.map_or(String::new(), |line| format!(" on line {line}"));
    let words =
        format!("the program passes {}, but only by luck. A sanitizer reports `{}`{place}.", found.size, found.what);
    let input = found.shown.input.as_ref().map_or(String::new(), |input| comparison::input(input, 4));
    format!(
        "{}\n{input}{}",
        paragraph(&painted(Verdict::TLE, "Undefined behaviour:"), &words, 0),
        saved(&found.saved_as, &None)
    )
}

fn saved(path: &Option<String>, replay: &Option<String>) -> String {
    let lines = path.iter().map(|path| format!("\n    saved as {}\n", inline(path)));
    lines.chain(replay.iter().map(|replay| format!("    {} {}\n", styled(DIM, "replay:"), inline(replay)))).collect()
}

fn costliest(worst: &WorstReport) -> String {
    let which = if worst.resource == Resource::Time { "slowest" } else { "hungriest" };
    let input = worst.shown.input.as_ref().map_or(String::new(), |input| comparison::input(input, 4));
    let used = format!("{} and {}", time(worst.cpu_ms), Bytes(worst.memory_kib << 10));
    format!(
        "The {which} input found is {}. It takes {used}.\n\n{input}{}",
        inline(&worst.size),
        saved(&worst.saved_as, &worst.replay)
    )
}

/// The findings alone, as `shrink` shows them.
pub fn findings(report: &SearchReport) -> String {
    report
        .findings
        .iter()
        .map(finding)
        .chain(report.findings.iter().find_map(|found| found.fix.as_ref()).map(explanation::fix))
        .chain(report.no_fix.iter().map(|why| paragraph("No fix:", &format!("{why}."), 0)))
        .chain(report.undefined.iter().map(undefined))
        .chain(report.worst.iter().map(costliest))
        .map(|text| text + "\n")
        .collect()
}

pub fn search_limits(report: &SearchReport) -> String {
    styled(DIM, &format!("limits: {}; sandbox: {}", report.limits, report.sandbox)) + "\n"
}

pub fn inconclusive(report: &SearchReport) -> String {
    let render = |why: &String| {
        let (words, input) = why.split_once('\n').unwrap_or((why, ""));
        paragraph(&painted(Verdict::JE, "No result."), words, 0) + &block(input, 4)
    };
    report.inconclusive.iter().map(render).collect()
}

/// That nothing was found, and what that rests on.
fn all_clear(report: &SearchReport) -> String {
    let words = if report.undefined.is_empty() { "No failure" } else { "No other fault" };
    let (clear, coverage) = (painted(Verdict::AC, words), &report.coverage);
    match report.compared {
        None => format!("{clear} in {coverage}. That rules out only crashes and limits: no output was checked."),
        Some(compared) if compared == report.trials => format!("{clear} in {coverage}."),
        Some(compared) if compared * 2 >= report.trials => {
            format!("{clear} in {coverage}. The reference answered {} of them.", grouped(compared))
        }
        Some(compared) => format!(
            "{} The reference answered only {} of the {} inputs. The program was right on those, and ran on the rest.",
            painted(Verdict::TLE, "Little was checked."),
            grouped(compared),
            grouped(report.trials)
        ),
    }
}

pub fn search(report: &SearchReport) -> String {
    let mut text = findings(report);
    let tried = format!(
        "{} in {} with seed {}",
        judge_model::count(report.trials, "trial"),
        Time(Duration::from_millis(report.search_ms)),
        report.seed
    );
    let stopped = if report.interrupted { ", until interrupted" } else { "" };
    text += &match report.findings.len() {
        0 if report.trials == 0 && report.inconclusive.is_none() => format!("Nothing was tried{stopped}.\n"),
        0 if report.inconclusive.is_some() => format!("{}{tried}{stopped}.\n", inconclusive(report)),
        0 => format!("{}\n{tried}{stopped}.\n", all_clear(report)),
        found => format!("{} from {tried}{stopped}.\n", judge_model::count(found, "finding")),
    };
    text.extend(
        report
            .reference_ceiling
            .iter()
            .filter(|_| report.inconclusive.is_none())
            .map(|ceiling| paragraph("", ceiling, 0)),
    );
    if let Some(number @ 1..) = report.passed_over {
        let inputs = judge_model::count(number, "input");
        text += &paragraph("", &format!("Passed over: {inputs} on which the reference raises, or gives no result."), 0);
    }
    if let Some(spec) = &report.implied_spec {
        let words = "the inputs come from the signature alone. If the statement rules some out, narrow this spec and give it with --spec:";
        text += &(paragraph("Note:", words, 0) + &block(spec, 4));
    }
    text.extend(report.filter.iter().map(|filter| paragraph("Note:", &format!("{filter}."), 0)));
    text + &search_limits(report)
}
