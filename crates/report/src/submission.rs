//! One submission on a terminal.

use judge_model::{Bytes, Excerpt, GroupScore, Judged, TestResult, Verdict, count};

use crate::failure::Failure;
use crate::failure::terminal::{self, Arrangement, hints};
use crate::layout::{BOLD, DIM, badge, block, inline, styled, table, time};

/// In bytes. A checker's message may be long, and the first failure of each kind has all of it below the table.
const LONGEST_NOTE: usize = 110;

fn heading(judged: &Judged) -> String {
    let facts = format!(
        "{} on {}; {} rules; {}sandbox: {}",
        judged.language.as_deref().unwrap_or("file"),
        judged.problem,
        judged.rules,
        judged.checker.as_ref().map_or(String::new(), |checker| format!("checker: {checker}; ")),
        judged.sandbox
    );
    format!(
        "{}  {}\n{}\n",
        styled(BOLD, &inline(&judged.file)),
        styled(DIM, &facts),
        styled(DIM, &format!("limits: {}", judged.limits))
    )
}

/// What each group earned, if the problem has groups.
pub(crate) fn groups(groups: &[GroupScore]) -> String {
    let row = |group: &GroupScore| {
        let blocked =
            group.blocked_by.as_ref().map_or(String::new(), |other| format!("needs all of {}", inline(other)));
        let passed = format!("{}/{}", group.passed, count(group.tests, "test"));
        vec![
            format!("group {}", inline(&group.name)),
            passed,
            format!("{} of {}", group.points, group.max_points),
            blocked,
        ]
    };
    if groups.is_empty() {
        String::new()
    } else {
        format!("\n{}", table(&groups.iter().map(row).collect::<Vec<_>>(), 2, &[1, 2]))
    }
}

fn test_row(test: &TestResult) -> Vec<String> {
    let detail = match test.share {
        Some(share) => format!("{:.0}%: {}", (share * 100.0).floor(), inline(&test.detail)),
        None if test.verdict == Verdict::AC => String::new(),
        None => inline(&test.detail),
    };
    let borderline = if test.borderline { "borderline, so run again alone. " } else { "" };
    let note = format!("{borderline}{}", &detail[..detail.floor_char_boundary(LONGEST_NOTE)]);
    vec![badge(test.verdict), inline(&test.name), time(test.cpu_ms), Bytes(test.memory_kib << 10).to_string(), note]
}

/// Every test, the first failure of each kind in full, the hints and the verdict.
pub fn submission(judged: &Judged) -> String {
    let rows: Vec<Vec<String>> = judged.tests.iter().map(test_row).collect();
    let mut text = format!("{}\n{}", heading(judged), table(&rows, 2, &[2, 3]));
    text += &groups(&judged.groups);
    for test in &judged.tests {
        text += &terminal::failure(&Failure::of(test), Arrangement::Diff);
    }
    text += &(block(&judged.message, 4) + &hints(&judged.hints));

    let summary = match judged.score {
        Some(score) if !judged.tests.is_empty() => {
            let passed = judged.passed();
            let (slowest, memory) = judged.peaks();
            let memory = Bytes(memory);
            format!(
                ": {passed} of {} passed, score {score}; at most {} and {memory}",
                count(judged.tests.len(), "test"),
                time(slowest)
            )
        }
        _ if judged.verdict == Verdict::JE => ": this is not the program's fault".into(),
        _ => String::new(),
    };
    format!("{text}\n{}  {}{summary}\n", badge(judged.verdict), judged.verdict.meaning())
}

/// Whether there was an answer to hold an output against.
#[derive(Clone, Copy)]
pub enum OutputCheck {
    Compared,
    NoReference,
}

/// A submission that was tried on one input. `output` is shown where there is no failure to show.
pub fn one_input(judged: &Judged, output: &Excerpt, check: OutputCheck) -> String {
    let Some(test) = judged.tests.first() else { return submission(judged) };
    let used = format!("{}, {}", time(test.cpu_ms), Bytes(test.memory_kib << 10));
    let mut failure = Failure::of(test);
    // Whoever runs one input may be reading their debugging prints, so none of those is left out.
    let printed = failure.stderr.take().map(|stderr| terminal::section(&stderr)).unwrap_or_default();
    if test.verdict != Verdict::AC {
        let fault = if judged.message.is_empty() { String::new() } else { format!("\n{}", block(&judged.message, 4)) };
        let shown = terminal::failure(&failure, Arrangement::SideBySide);
        return format!("{}{shown}{printed}{fault}{}", heading(judged), hints(&judged.hints));
    }
    let shown = block(&(output.lines.join("\n") + if output.whole { "" } else { "\n…" }), 4);
    let result = match check {
        OutputCheck::Compared => format!("{}  the output agrees with the reference", badge(Verdict::AC)),
        OutputCheck::NoReference => "It ran. There is no reference to compare with".into(),
    };
    format!("{}\n{shown}{printed}\n{result}; {used}\n", heading(judged))
}
