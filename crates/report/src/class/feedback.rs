//! What one student is told, as plain text.

use judge_model::{Bytes, ProblemView, StudentView, SubmissionView, Verdict};

use crate::explanation;
use crate::layout::{block, hints, inline, paragraph, table};
use crate::submission::{failure, groups, time};

fn out_of(points: Option<f64>, most: f64) -> String {
    points.map_or("not graded yet".into(), |points| format!("{points} of {most} points"))
}

/// For all of a student's problems.
pub fn feedback(view: &StudentView) -> String {
    let heading = format!("{}: {}\n", inline(&view.name), out_of(view.points, view.max_points));
    view.problems.iter().fold(heading, |text, problem| format!("{text}\n{}", account(problem)))
}

/// The same for one problem.
pub(super) fn account(problem: &ProblemView) -> String {
    let title = problem.title.as_ref().filter(|title| **title != problem.name);
    let title = title.map_or_else(|| problem.name.clone(), |title| format!("{title} ({})", problem.name));
    let late = if problem.late { ", late" } else { "" };
    let mut text = format!("== {}: {}{late}\n\n", inline(&title), out_of(problem.points, problem.max_points));
    if problem.set_by_teacher {
        text += "Your teacher set these points.\n";
    }
    text += &block(&problem.comment, 0);
    text += if problem.set_by_teacher || !problem.comment.is_empty() { "\n" } else { "" };
    let rest = problem.submission.as_ref().map_or("No program was found for this problem.\n".into(), submission);
    anstream::adapter::strip_str(&(text + &rest)).to_string()
}

fn submission(view: &SubmissionView) -> String {
    let mut text = format!("{}  {}: {}\n", view.verdict, view.verdict.meaning(), inline(&view.file));
    if view.verdict == Verdict::JE {
        return text
            + "\nThe judge could not grade this. That is not held against you: your teacher will look at it.\n";
    }
    text.extend(view.notes.iter().map(|note| paragraph("Note:", &format!("{note}."), 0)));
    let verdicts: Vec<Verdict> =
        view.samples.iter().map(|test| test.verdict).chain(view.hidden.iter().copied()).collect();
    if verdicts.is_empty() {
        return format!("{text}\n{}", block(&view.compiler_message, 4));
    }
    let passed = verdicts.iter().filter(|verdict| **verdict == Verdict::AC).count();
    text += &format!("{passed} of {} tests passed. Limits: {}.\n{}", verdicts.len(), view.limits, groups(&view.groups));
    text.extend(view.samples.iter().map(|sample| failure(sample, false)));
    if let Some(found) = &view.counterexample {
        text +=
            &format!("\nA search found an input that is none of the hidden tests:\n{}", failure(&found.shown, false));
        if let Some(input) =
            found.input.as_ref().filter(|_| found.shown.input.as_ref().is_some_and(|shown| !shown.whole))
        {
            text += &format!("\nThe whole input:\n\n{}", block(input, 4));
        }
        text += &explanation::suspects(&found.suspects, 4);
        text.extend(found.fix.iter().map(|fix| format!("\n{}", explanation::fix(fix))));
    }
    let samples = view.samples.iter().map(|test| {
        vec![test.verdict.to_string(), inline(&test.name), time(test.cpu_ms), Bytes(test.memory_kib << 10).to_string()]
    });
    let hidden =
        (1..).zip(&view.hidden).map(|(number, verdict)| vec![verdict.to_string(), format!("hidden test {number}")]);
    format!("{text}{}\n{}", hints(&view.hints, 0), table(&samples.chain(hidden).collect::<Vec<_>>(), 2, &[2, 3]))
}
