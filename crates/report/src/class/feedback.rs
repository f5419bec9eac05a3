//! What one student is told, as plain text: what to do next, then the evidence, then how the points came about.

use std::collections::BTreeMap;

use judge_model::{Disclosure, LineComment, ProblemView, Step, StepKind, StudentView, SubmissionView, Verdict, count};

use crate::failure::terminal::{self, Arrangement};
use crate::failure::{Diagnosis, Failure};
use crate::layout::{block, inline, paragraph, table};
use crate::submission::groups;

/// A longer detail would push its row of the table past a mail's width, and goes below the table.
const LONGEST_DETAIL: usize = 70;
const EXCUSED: &str = "excused";
const WITHHELD: &str = "marks are not shown yet";

fn out_of(points: Option<f64>, most: f64) -> String {
    match points {
        Some(points) => format!("{points} of {}", judge_model::in_points(most)),
        None => "not graded yet".into(),
    }
}

/// For all of a student's problems.
pub fn feedback(view: &StudentView) -> String {
    let total = match &view.problems[..] {
        [] => "no problem has opened yet".into(),
        all if all.iter().all(|problem| problem.excused) => EXCUSED.into(),
        all if all.iter().any(|problem| problem.has_withheld_marks) => WITHHELD.into(),
        _ => out_of(view.points, view.max_points),
    };
    let mut text = format!("{}: {total}\n", inline(&view.name));
    for problem in &view.problems {
        text += &format!("\n{}", account(problem));
    }
    text
}

/// The same for one problem.
pub(super) fn account(problem: &ProblemView) -> String {
    let title = problem.title.as_ref().filter(|title| **title != problem.name);
    let title = title.map_or_else(|| problem.name.clone(), |title| format!("{title} ({})", problem.name));
    let late = if problem.late { ", late" } else { "" };
    let points = match &problem.disclosure {
        _ if problem.excused => EXCUSED.into(),
        Disclosure::Withheld(Some(time)) if problem.has_withheld_marks => format!("marks are shown from {time}"),
        _ if problem.has_withheld_marks => WITHHELD.into(),
        _ => out_of(problem.points, problem.max_points),
    };
    let mut text = format!("== {}: {points}{late}\n\n", inline(&title));
    text += &paragraph("Next:", &next_step(problem), 0);
    if problem.set_by_teacher {
        text += "\nYour teacher set these points.\n";
    }
    if !problem.comment.is_empty() {
        text += &format!("\nFrom your teacher:\n{}", block(&problem.comment, 4));
    }
    if !problem.line_comments.is_empty() {
        text += "\nOn your code:\n";
        text.extend(problem.line_comments.iter().map(line_comment));
    }
    if let Some(view) = &problem.submission {
        text += &format!("\n{}", submission(view));
    }
    if problem.trace.iter().any(|step| !matches!(step.kind, StepKind::Tests | StepKind::Override)) && !problem.excused {
        text += &trace(&problem.trace);
    }
    anstream::adapter::strip_str(&text).to_string()
}

fn line_comment(LineComment { file, line, text, points }: &LineComment) -> String {
    let points = if *points == 0.0 { String::new() } else { format!(" ({points:+})") };
    format!("  {}:{line}{points}\n{}", inline(file), block(text, 4))
}

fn next_step_without_program(problem: &ProblemView) -> &'static str {
    if problem.is_waiting {
        "wait. Your program has yet to be judged."
    } else if problem.excused || problem.set_by_teacher {
        "nothing. No program was found for this problem, and none is needed."
    } else {
        "if you handed this in, tell your teacher. No program was found for this problem."
    }
}

/// What the student should do next. It follows the word "Next:".
pub fn next_step(problem: &ProblemView) -> String {
    let Some(view) = &problem.submission else { return next_step_without_program(problem).into() };
    let failed_check = problem
        .trace
        .iter()
        .find(|step| step.kind == StepKind::Check && step.points == Some(0.0) && step.max_points != step.points);
    let sample = view.samples.iter().find(|test| test.verdict != Verdict::AC);
    let place = view.suspects.first().map_or(String::new(), |suspect| format!(" Start at line {}.", suspect.line));
    match (view.verdict, &view.counterexample, sample) {
        (Verdict::JE, ..) => {
            "wait. The judge could not grade this. That is not held against you: your teacher will look at it.".into()
        }
        (Verdict::CE, ..) => "mend the compiler's first error. Nothing could be run.".into(),
        (Verdict::AC, ..) => failed_check.map_or("nothing. Every test passes.".into(), |step| {
            format!("every test passes, so mend what the {} check found, below.", step.name)
        }),
        (_, _, Some(test)) if view.has_unit_tests => format!("mend what the test {} finds, below.", inline(&test.name)),
        (_, _, Some(sample)) => {
            let noun = if view.shows_all_tests { "test" } else { "sample" };
            let name = inline(&sample.name);
            let named = if name.to_lowercase().starts_with(noun) { name } else { format!("the {noun} {name}") };
            format!("run your program on {named}, which it fails.{place}")
        }
        (_, Some(found), _) => {
            format!("run your program on the input below, which it fails ({}).{place}", found.verdict.meaning())
        }
        _ if !view.hints.is_empty() => "read the hint below.".into(),
        (Verdict::TLE | Verdict::MLE | Verdict::OLE, ..) if view.has_unit_tests => {
            "look for a loop or a recursion that may never end, or that does far more work than it needs.".into()
        }
        _ if view.has_unit_tests => {
            "read the assignment again, and write a test of your own for each thing that it asks.".into()
        }
        (Verdict::TLE | Verdict::MLE | Verdict::OLE, ..) => {
            "try your program on the largest input that the problem allows.".into()
        }
        _ => "try the smallest and the largest inputs that the problem allows, and work out their answers by hand."
            .into(),
    }
}

fn submission(view: &SubmissionView) -> String {
    // One file stands for a whole project, and need not be the one at fault.
    let with = if view.has_unit_tests { "your work, with " } else { "" };
    let mut text = format!("{}  {}: {with}{}\n", view.verdict, view.verdict.meaning(), inline(&view.file));
    if view.verdict == Verdict::JE {
        return text;
    }
    text.extend(view.notes.iter().map(|note| paragraph("Note:", &format!("{note}."), 0)));
    if view.samples.is_empty() && view.hidden.is_empty() {
        return format!("{text}\n{}", block(&view.compiler_message, 4));
    }
    for sample in view.samples.iter().filter(|_| !view.has_unit_tests) {
        text += &terminal::failure(&Failure::of(sample), Arrangement::SideBySide);
    }
    text += &diagnosis(&Diagnosis::for_student(view));
    text += "\n";
    let failed = view.samples.iter().filter(|test| test.verdict != Verdict::AC);
    let verdicts = view.samples.iter().map(|test| test.verdict);
    if view.has_unit_tests {
        // Each says something of its own, and no input stands for it.
        text += &tally(if view.shows_all_tests { "test" } else { "visible test" }, verdicts);
        text.extend(failed.map(|test| {
            format!(
                "  {}  {}\n{}",
                test.verdict,
                inline(&test.name),
                block(&format!("{}\n{}", test.detail, test.stderr), 6)
            )
        }));
    } else {
        let failed: Vec<Vec<String>> = failed.map(|test| vec![test.verdict.to_string(), inline(&test.name)]).collect();
        text += &(tally(if view.shows_all_tests { "test" } else { "sample" }, verdicts) + &table(&failed, 2, &[]));
    }
    format!(
        "{text}{}Limits: {}.\n{}",
        tally("hidden test", view.hidden.iter().copied()),
        view.limits,
        groups(&view.groups)
    )
}

fn diagnosis(diagnosis: &Diagnosis) -> String {
    let mut text = String::new();
    if let Some(found) = &diagnosis.counterexample {
        text += "\nA search found an input that is none of the hidden tests:\n";
        text += &terminal::failure(found, Arrangement::SideBySide);
    }
    if let Some(suspects) = &diagnosis.suspects {
        text += &terminal::suspects(suspects);
    }
    if let Some(fix) = &diagnosis.fix {
        text += &format!("\n{}", terminal::fix(fix));
    }
    for hint in &diagnosis.hints {
        text += &terminal::hint(hint, 0);
    }
    text
}

/// "7 of 10 hidden tests passed: wrong answer on 2, runtime error on 1."
fn tally(noun: &str, verdicts: impl Iterator<Item = Verdict>) -> String {
    let mut numbers: BTreeMap<Verdict, usize> = BTreeMap::new();
    for verdict in verdicts {
        *numbers.entry(verdict).or_default() += 1;
    }
    let all = numbers.values().sum();
    let passed = numbers.remove(&Verdict::AC).unwrap_or(0);
    let failures: Vec<String> =
        numbers.iter().map(|(verdict, number)| format!("{} on {number}", verdict.meaning())).collect();
    match (all, &failures[..]) {
        (0, _) => String::new(),
        (_, []) => format!("{passed} of {} passed.\n", count(all, noun)),
        _ => format!("{passed} of {} passed: {}.\n", count(all, noun), failures.join(", ")),
    }
}

fn trace(steps: &[Step]) -> String {
    let mut rows = Vec::new();
    let mut below = String::new();
    for step in steps {
        let name = inline(&step.name);
        if step.detail.contains('\n') || step.detail.len() > LONGEST_DETAIL {
            below += &format!("\n{name}:\n{}", block(&step.detail, 4));
            rows.push(vec![name, step.amount(), "see below".into()]);
        } else {
            rows.push(vec![name, step.amount(), inline(&step.detail)]);
        }
    }
    format!("\nYour points:\n{}{below}", table(&rows, 2, &[1]))
}
