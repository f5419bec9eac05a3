//! The result of `verify` on a terminal.

use judge_model::{GroupVerdict, Mutation, Standing, Survivor, TriedSubmission, Verdict, Verification, count, some_of};

use crate::layout::{BOLD, DIM, block, inline, painted, paragraph, styled, table};
use crate::submission::time;

/// How many details of a check are shown. The JSON has them all.
const MOST_DETAILS: usize = 12;

fn label(status: Standing) -> String {
    match status {
        Standing::Passed => painted(Verdict::AC, "ok     "),
        Standing::Warning => painted(Verdict::TLE, "warning"),
        Standing::Failed => painted(Verdict::WA, "FAILED "),
    }
}

fn submissions(verification: &Verification) -> String {
    let row = |tried: &TriedSubmission| {
        let stopped = (1..verification.tests).contains(&tried.tests_run) && tried.verdict != Some(Verdict::JE);
        let caught = some_of(&tried.caught_by, 2)
            + &if stopped { format!(" (stopped after {})", count(tried.tests_run, "test")) } else { String::new() };
        vec![
            label(tried.status),
            inline(tried.file.trim_start_matches("submissions/")),
            tried.verdict.map_or("-".into(), |verdict| painted(verdict, &verdict.to_string())),
            tried.points.map_or("-".into(), |points| points.to_string()),
            if tried.tests_run > 0 { time(tried.cpu_ms) } else { "-".into() },
            inline(&caught),
        ]
    };
    let header = ["", "submission", "verdict", "points", "time", "caught by"].map(|title| styled(DIM, title)).to_vec();
    let rows: Vec<Vec<String>> = [header].into_iter().chain(verification.submissions.iter().map(row)).collect();
    if rows.len() > 1 { table(&rows, 2, &[3, 4]) + "\n" } else { String::new() }
}

/// The submissions by the groups.
fn groups(all: &[TriedSubmission]) -> String {
    let judged = Vec::from_iter(all.iter().filter(|tried| !tried.groups.is_empty()));
    let Some(first) = judged.first() else { return String::new() };
    let cell = |group: &GroupVerdict| {
        let verdict = group.verdict.map_or("-".into(), |verdict| painted(verdict, &verdict.to_string()));
        verdict
            + &group
                .expected
                .as_ref()
                .filter(|_| !group.is_as_expected)
                .map_or(String::new(), |own| format!(", not {}", inline(own)))
    };
    let header = ["submission"]
        .into_iter()
        .chain(first.groups.iter().map(|group| group.name.as_str()))
        .map(|title| styled(DIM, &inline(title)));
    let row = |tried: &&TriedSubmission| {
        [inline(tried.file.trim_start_matches("submissions/"))]
            .into_iter()
            .chain(tried.groups.iter().map(cell))
            .collect()
    };
    table(&Vec::from_iter([header.collect()].into_iter().chain(judged.iter().map(row))), 2, &[]) + "\n"
}

fn mutants(Mutation { file, stopped, survivors, alike, share }: &Mutation) -> String {
    let percent = share.map_or(String::new(), |share| format!(" ({}%)", (share * 100.0).floor()));
    let all = count(stopped + survivors.len(), "mutant");
    let others = if *alike > 0 { format!(" The search cannot tell {alike} more from it.") } else { String::new() };
    let words = format!("The tests stop {stopped} of {all} of {file}{percent}.{others}");
    let row = |own: &Survivor| {
        block(&format!("line {}: `{}` passes, but gets {} on {}", own.line, own.code, own.verdict, own.size), 4)
    };
    let advice = if survivors.is_empty() { "" } else { "  With --strengthen, such inputs become tests.\n" };
    format!(
        "\n{}{}{advice}",
        paragraph("", &words, 2),
        survivors.iter().take(MOST_DETAILS).map(row).collect::<String>()
    )
}

pub fn verification(verification: &Verification) -> String {
    let facts = format!("{}; limits: {}", count(verification.tests, "test"), verification.limits);
    let mut text = format!("{}  {}\n\n", styled(BOLD, &inline(&verification.problem)), styled(DIM, &facts));
    for added in &verification.added {
        text += &format!(
            "  added {}: {}, on which {} gets {}\n",
            inline(&added.input),
            inline(&added.size),
            inline(&added.against),
            added.verdict
        );
    }
    text += if verification.added.is_empty() { "" } else { "\n" };
    text += &submissions(verification);
    text += &groups(&verification.submissions);
    for check in &verification.checks {
        text += &format!("  {}  {:<11}  {}\n", label(check.status), check.check, inline(&check.message));
        text.extend(check.details.iter().take(MOST_DETAILS).map(|detail| block(detail, 13)));
        if check.details.len() > MOST_DETAILS {
            text += &block(&format!("and {} more", check.details.len() - MOST_DETAILS), 13);
        }
    }
    text.extend(verification.mutants.iter().map(mutants));
    if let Some(proposed) = verification.proposed_time_limit_ms.filter(|own| *own != verification.limits.cpu_ms) {
        let time = judge_model::Time(std::time::Duration::from_millis(proposed));
        text += &format!("\n  The submissions' times suggest a limit of {time}. --save-time-limit sets it.\n");
    }
    let verdict = match verification.passed {
        true if verification.checks.iter().any(|check| check.check == "support") => {
            painted(Verdict::TLE, "passes only as far as it could be checked")
        }
        true => painted(Verdict::AC, "passes"),
        false => painted(Verdict::WA, "fails"),
    };
    format!("{text}\n{} {verdict}\n", inline(&verification.problem))
}
