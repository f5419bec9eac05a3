//! A class on a terminal.

use judge_engine::{Judged, Verdict};
use judge_problem::Bytes;

use crate::layout::{DIM, block, count, inline, painted, styled, table};
use crate::submission::time;

/// Why a submission failed, in a few words.
fn note(judged: &Judged) -> String {
    let failing = judged.tests.iter().find(|test| test.verdict != Verdict::AC);
    let error =
        judged.message.lines().find(|line| line.to_lowercase().contains("error")).or(judged.message.lines().next());
    let note = match (judged.hints.first(), failing) {
        (Some(hint), Some(test)) => format!("{} (hint: {})", test.name, hint.code),
        (None, Some(test)) => test.name.clone(),
        (_, None) => error.unwrap_or_default().into(),
    };
    let note = inline(&note);
    note.chars().take(70).chain(note.chars().nth(70).map(|_| '…')).collect()
}

/// A row for each submission, the limits in force, and each distinct `JE` in full.
pub fn class_table(all: &[Judged]) -> String {
    let titles = ["student", "problem", "language", "verdict", "score", "tests", "time", "memory", "first failure"];
    let mut rows = vec![titles.map(|title| styled(DIM, title)).to_vec()];
    let (mut limits, mut faults): (Vec<String>, Vec<&str>) = (Vec::new(), Vec::new());
    for judged in all {
        let language = judged.language.as_deref().unwrap_or("-");
        let passed = judged.tests.iter().filter(|test| test.verdict == Verdict::AC).count();
        let measured = |text: String| if judged.tests.is_empty() { "-".into() } else { text };
        rows.push(vec![
            inline(judged.student.as_deref().unwrap_or(&judged.file)),
            inline(&judged.problem),
            language.into(),
            painted(judged.verdict, &judged.verdict.to_string()),
            judged.score.map_or("-".into(), |score| format!("{score:.1}")),
            measured(format!("{passed}/{}", judged.tests.len())),
            measured(time(judged.tests.iter().map(|test| test.cpu_ms).fold(0.0, f64::max))),
            measured(Bytes(judged.tests.iter().map(|test| test.memory_kib << 10).max().unwrap_or(0)).to_string()),
            note(judged),
        ]);
        limits.extend((!judged.tests.is_empty()).then(|| format!("{}, {language}: {}", judged.problem, judged.limits)));
        faults.extend((judged.verdict == Verdict::JE).then_some(judged.message.as_str()));
    }
    limits.sort();
    limits.dedup();
    faults.sort_unstable();
    faults.dedup();
    let accepted = all.iter().filter(|judged| judged.verdict == Verdict::AC).count();
    let sandbox = all.first().map_or(String::new(), |judged| format!("; sandbox: {}", judged.sandbox));
    let mut text = format!("{}\n", table(&rows, 0, &[4, 5, 6, 7]));
    text.extend(limits.iter().map(|line| styled(DIM, &format!("limits for {line}")) + "\n"));
    text += &format!("{}, {accepted} accepted{sandbox}\n", count(all.len(), "submission"));
    text.extend(
        faults
            .iter()
            .map(|fault| format!("\n{}  left without a score:\n{}", painted(Verdict::JE, "JE"), block(fault, 4))),
    );
    text
}
