//! One submission on a terminal.

use std::time::Duration;

use judge_model::{Bytes, Excerpt, GroupScore, Judged, TestResult, Time, Verdict, count};

use crate::failure::Failure;
use crate::failure::terminal::{self, Arrangement, hints};
use crate::layout::{BOLD, DIM, block, inline, painted, styled, table};

pub(crate) fn time(milliseconds: f64) -> String {
    Time(Duration::from_secs_f64(milliseconds / 1000.0)).to_string()
}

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
    let row = |group: &judge_model::GroupScore| {
        let blocked =
            group.blocked_by.as_ref().map_or(String::new(), |other| format!("needs all of {}", inline(other)));
        let passed = format!("{}/{}", group.passed, judge_model::count(group.tests, "test"));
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

/// Every test, the first failure of each kind in full, the hints and the verdict.
pub fn submission(judged: &Judged) -> String {
    let row = |test: &TestResult| {
        let share = test.share.map(|share| format!("{:.0}%: ", (share * 100.0).floor()));
        let detail = share.unwrap_or_default()
            + &inline(if test.verdict == Verdict::AC && test.share.is_none() { "" } else { &test.detail });
        let note = format!(
            "{}{}",
            if test.borderline { "borderline, so run again alone. " } else { "" },
            &detail[..detail.floor_char_boundary(110)]
        );
        vec![
            painted(test.verdict, &test.verdict.to_string()),
            inline(&test.name),
            time(test.cpu_ms),
            Bytes(test.memory_kib << 10).to_string(),
            note,
        ]
    };
    let mut text =
        format!("{}\n{}", heading(judged), table(&judged.tests.iter().map(row).collect::<Vec<_>>(), 2, &[2, 3]));
    text += &groups(&judged.groups);
    text.extend(judged.tests.iter().map(|test| terminal::failure(&Failure::of(test), Arrangement::Diff)));
    text += &(block(&judged.message, 4) + &hints(&judged.hints));

    let summary = match judged.score.filter(|_| !judged.tests.is_empty()) {
        Some(score) => {
            let passed = judged.passed();
            let (slowest, memory) = judged.peaks();
            let memory = Bytes(memory);
            format!(
                ": {passed} of {} passed, score {score}; at most {} and {memory}",
                count(judged.tests.len(), "test"),
                time(slowest)
            )
        }
        None if judged.verdict == Verdict::JE => ": this is not the program's fault".into(),
        None => String::new(),
    };
    format!("{text}\n{}  {}{summary}\n", painted(judged.verdict, &judged.verdict.to_string()), judged.verdict.meaning())
}

/// A submission that was tried on one input. `output` is shown where there is no failure to show.
pub fn one_input(judged: &Judged, output: &Excerpt, compared: bool) -> String {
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
    let result = if compared {
        format!("{}  the output agrees with the reference", painted(Verdict::AC, "AC"))
    } else {
        "It ran. There is no reference to compare with".into()
    };
    format!("{}\n{shown}{printed}\n{result}; {used}\n", heading(judged))
}
