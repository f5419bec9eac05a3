//! The result of `verify` on a terminal.

use judge_model::{GroupVerdict, Mutation, Standing, Survivor, TriedSubmission, Verdict, Verification, count, some_of};

use crate::layout::{BOLD, DIM, badge, block, header, inline, painted, paragraph, styled, table, time};

/// How many details of a check are shown. The JSON has them all.
const MOST_DETAILS: usize = 12;

fn label(status: Standing) -> String {
    match status {
        Standing::Passed => painted(Verdict::AC, "ok     "),
        Standing::Warning => painted(Verdict::TLE, "warning"),
        Standing::Failed => painted(Verdict::WA, "FAILED "),
    }
}

fn file_name(tried: &TriedSubmission) -> String {
    inline(tried.file.trim_start_matches("submissions/"))
}

fn submissions(verification: &Verification) -> String {
    if verification.submissions.is_empty() {
        return String::new();
    }
    let mut rows = vec![header(&["", "submission", "verdict", "points", "time", "caught by"])];
    for tried in &verification.submissions {
        let mut caught = some_of(&tried.caught_by, 2);
        if (1..verification.tests).contains(&tried.tests_run) && tried.verdict != Some(Verdict::JE) {
            caught += &format!(" (stopped after {})", count(tried.tests_run, "test"));
        }
        rows.push(vec![
            label(tried.status),
            file_name(tried),
            tried.verdict.map_or("-".into(), badge),
            tried.points.map_or("-".into(), |points| points.to_string()),
            if tried.tests_run > 0 { time(tried.cpu_ms) } else { "-".into() },
            inline(&caught),
        ]);
    }
    table(&rows, 2, &[3, 4]) + "\n"
}

fn group_cell(group: &GroupVerdict) -> String {
    let verdict = group.verdict.map_or("-".into(), badge);
    match &group.expected {
        Some(expected) if !group.is_as_expected => format!("{verdict}, not {}", inline(expected)),
        _ => verdict,
    }
}

/// The submissions by the groups.
fn groups(all: &[TriedSubmission]) -> String {
    let judged = Vec::from_iter(all.iter().filter(|tried| !tried.groups.is_empty()));
    let Some(first) = judged.first() else { return String::new() };
    let mut titles = header(&["submission"]);
    titles.extend(first.groups.iter().map(|group| styled(DIM, &inline(&group.name))));
    let mut rows = vec![titles];
    for tried in judged {
        let mut row = vec![file_name(tried)];
        row.extend(tried.groups.iter().map(group_cell));
        rows.push(row);
    }
    table(&rows, 2, &[]) + "\n"
}

fn mutants(Mutation { file, stopped, survivors, alike, share }: &Mutation) -> String {
    let percent = share.map_or(String::new(), |share| format!(" ({}%)", (share * 100.0).floor()));
    let all = count(stopped + survivors.len(), "mutant");
    let others = if *alike > 0 { format!(" The search cannot tell {alike} more from it.") } else { String::new() };
    let words = format!("The tests stop {stopped} of {all} of {file}{percent}.{others}");
    let row = |Survivor { line, code, verdict, size }: &Survivor| {
        block(&format!("line {line}: `{code}` passes, but gets {verdict} on {size}"), 4)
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
    if !verification.added.is_empty() {
        text += "\n";
    }
    text += &submissions(verification);
    text += &groups(&verification.submissions);
    for check in &verification.checks {
        text += &format!("  {}  {:<11}  {}\n", label(check.status), check.check, inline(&check.message));
        text.extend(check.details.iter().take(MOST_DETAILS).map(|detail| block(detail, 13)));
        if check.details.len() > MOST_DETAILS {
            text += &block(&format!("and {} more", check.details.len() - MOST_DETAILS), 13);
        }
    }
    if let Some(mutation) = &verification.mutants {
        text += &mutants(mutation);
    }
    if let Some(proposed) =
        verification.proposed_time_limit_ms.filter(|proposed| *proposed != verification.limits.cpu_ms)
    {
        let time = judge_model::Time(std::time::Duration::from_millis(proposed));
        text += &format!("\n  The submissions' times suggest a limit of {time}. --save-time-limit sets it.\n");
    }
    let verdict = if !verification.passed {
        painted(Verdict::WA, "fails")
    } else if verification.checks.iter().any(|check| check.check == "support") {
        painted(Verdict::TLE, "passes only as far as it could be checked")
    } else {
        painted(Verdict::AC, "passes")
    };
    format!("{text}\n{} {verdict}\n", inline(&verification.problem))
}
