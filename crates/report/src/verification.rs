//! The result of `verify` on a terminal.

use judge_model::{Mutation, Standing, Survivor, TriedSubmission, Verdict, Verification, count, some_of};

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

fn mutants(Mutation { file, stopped, survivors, alike, share }: &Mutation) -> String {
    let percent = share.map_or(String::new(), |share| format!(" ({}%)", (share * 100.0).floor()));
    let all = count(stopped + survivors.len(), "mutant");
    let words =
        format!("The tests stop {stopped} of {all} of {file}{percent}. The search cannot tell {alike} more from it.");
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
    for check in &verification.checks {
        text += &format!("  {}  {:<11}  {}\n", label(check.status), check.check, inline(&check.message));
        text.extend(check.details.iter().take(MOST_DETAILS).map(|detail| block(detail, 13)));
        if check.details.len() > MOST_DETAILS {
            text += &block(&format!("and {} more", check.details.len() - MOST_DETAILS), 13);
        }
    }
    text.extend(verification.mutants.iter().map(mutants));
    let verdict = if verification.passed { painted(Verdict::AC, "passes") } else { painted(Verdict::WA, "fails") };
    format!("{text}\n{} {verdict}\n", inline(&verification.problem))
}
