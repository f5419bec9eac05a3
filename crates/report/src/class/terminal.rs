//! A class on a terminal.

use std::collections::{BTreeMap, BTreeSet};

use judge_model::{Bytes, Class, ClassProblem, Effort, Grade, Status, StepKind, Student, Verdict, count, printable};

use super::breakages::{Breakage, breakages};
use crate::layout::{DIM, badge, block, cut, header, inline, paragraph, styled, table, time};

/// A note ends a row of the table, and a compiler's message may have any length.
const LONGEST_NOTE: usize = 70;

/// Why a submission failed, in a few words.
fn first_failure(grade: &Grade) -> String {
    let Some(judged) = &grade.judged else { return String::new() };
    let error =
        judged.message.lines().find(|line| line.to_lowercase().contains("error")).or(judged.message.lines().next());
    let note = match (judged.hints.first(), judged.tests.iter().find(|test| test.verdict != Verdict::AC)) {
        _ if let Some(test) = judged.tests.iter().find(|test| test.verdict == Verdict::JE) => test.detail.clone(),
        (Some(hint), Some(test)) => format!("fails {} (hint: {})", test.name, hint.code),
        (None, Some(test)) => format!("fails {}", test.name),
        (_, None) => error.unwrap_or_default().into(),
    };
    cut(&inline(&note), LONGEST_NOTE)
}

fn flags(student: &Student, grade: &Grade) -> String {
    // A penalty is shown with its points, which says as much.
    let shows_penalty =
        grade.status() == Status::Graded && grade.steps.iter().any(|step| step.kind == StepKind::Penalty);
    let flags = [
        (grade.late && !shows_penalty, "[late] "),
        (student.stranger, "[not on the roster] "),
        (grade.overridden.is_some(), "[overridden] "),
        (grade.excused, "[excused] "),
    ];
    flags.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word).collect()
}

/// The steps that gave less than they could.
fn losses(grade: &Grade) -> String {
    if grade.status() != Status::Graded {
        return String::new();
    }
    let losses = grade.steps.iter().filter(|step| step.points.is_some() && step.points != step.max_points);
    losses.map(|step| inline(&format!("[{} {}] ", step.name, step.amount()))).collect()
}

/// Which of the roster's columns were used.
fn roster_columns(class: &Class) -> String {
    let Some(roster) = &class.roster else { return String::new() };
    let roles = [("names", &roster.name), ("ids", &roster.id), ("groups", &roster.group)];
    let used = roles.iter().filter(|(_, headings)| !headings.is_empty());
    let used: Vec<String> = used.map(|(role, headings)| format!("{role} from `{}`", headings.join("`, `"))).collect();
    let used = if used.is_empty() {
        "no known headings, so cells with digits are ids and the first other is the name".into()
    } else {
        used.join("; ")
    };
    styled(DIM, &inline(&format!("roster {}: {used}. --columns changes that", roster.file))) + "\n"
}

fn notes(class: &Class) -> String {
    let mut text = String::new();
    for (student, problem, grade) in class.grades() {
        let file = grade.submission.as_ref().map_or(String::new(), |submission| format!("{}: ", submission.file));
        for note in &grade.notes {
            text += &(inline(&format!("{}, {}: {file}{note}", student.name, problem.name)) + "\n");
        }
    }
    text
}

/// The steps that leave grades empty, each with who is waiting for it.
fn open_steps(class: &Class) -> String {
    let mut open: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (student, problem, grade) in class.grades() {
        for step in grade.open_steps().filter(|step| !step.detail.is_empty()) {
            open.entry(format!("{}, {}: {}", problem.name, step.name, step.detail)).or_default().push(&student.name);
        }
    }
    open.iter()
        .map(|(what, who)| format!("\nnot graded yet: {}\n{}", inline(&judge_model::some_of(who, 5)), block(what, 4)))
        .collect()
}

fn grade_row(student: &Student, problem: &ClassProblem, grade: &Grade) -> Vec<String> {
    let mut row = vec![inline(&student.name), inline(&problem.name)];
    match &grade.judged {
        Some(judged) => row.extend([judged.language.as_deref().unwrap_or("-").into(), badge(judged.verdict)]),
        None => row.extend(["-".into(), styled(DIM, if grade.is_waiting() { "not judged" } else { "missing" })]),
    }
    row.push(grade.points().map_or("-".into(), |points| format!("{points:.2}")));
    match &grade.judged {
        Some(judged) if !judged.tests.is_empty() && judged.verdict != Verdict::JE => {
            let (cpu, memory) = judged.peaks();
            row.extend([format!("{}/{}", judged.passed(), judged.tests.len()), time(cpu), Bytes(memory).to_string()]);
        }
        _ => row.extend(["-"; 3].map(String::from)),
    }
    row.push(flags(student, grade) + &losses(grade) + &first_failure(grade));
    row
}

/// A line for each problem and language in which anything ran.
fn limits(class: &Class) -> String {
    let mut lines = BTreeSet::new();
    for judged in class.grades().flat_map(|(.., grade)| &grade.judged).filter(|judged| !judged.tests.is_empty()) {
        let language = judged.language.as_deref().unwrap_or("-");
        lines.insert(format!("limits for {}, {language}: {}", judged.problem, judged.limits));
    }
    lines.iter().map(|line| styled(DIM, line) + "\n").collect()
}

fn totals(class: &Class) -> String {
    let those = |test: fn(&Grade) -> bool| class.grades().filter(|(.., grade)| test(grade)).count();
    let submissions = count(those(|grade| grade.submission.is_some()), "submission");
    let mut text = format!("{submissions}, {} accepted", those(|grade| grade.verdict() == Some(Verdict::AC)));
    let others = [
        (those(|grade| grade.status() == Status::Missing), "missing"),
        (those(|grade| grade.excused), "excused"),
        (those(|grade| grade.status() == Status::Ungraded), "not graded yet"),
    ];
    for (number, what) in others {
        if number > 0 {
            text += &format!(", {number} {what}");
        }
    }
    let tiers: BTreeSet<String> =
        class.grades().flat_map(|(.., grade)| &grade.judged).map(|judged| judged.sandbox.to_string()).collect();
    let points = judge_model::in_points(class.max_points());
    format!("{text}; out of {points}; sandbox: {}\n", Vec::from_iter(tiers).join(", "))
}

/// Each reason for a `JE` that leaves a grade empty, once.
fn faults(class: &Class) -> String {
    let ungraded = class.grades().filter(|(.., grade)| grade.status() == Status::Ungraded);
    let failed = ungraded.flat_map(|(.., grade)| &grade.judged).filter(|judged| judged.verdict == Verdict::JE);
    let messages: BTreeSet<&String> = failed.map(|judged| &judged.message).collect();
    messages.iter().map(|message| format!("\n{}  not graded yet:\n{}", badge(Verdict::JE), block(message, 4))).collect()
}

fn test_to_add(class: &Class, breakage: &Breakage<'_>) -> String {
    let names: Vec<&str> = breakage.students.iter().map(|at| class.students[*at].name.as_str()).collect();
    let advice = match breakage.saved_as(class) {
        Some(name) => format!("Add {name}.in as a test"),
        None => "The input is too long to keep".into(),
    };
    let found = breakage.found;
    let problem = &class.problems[breakage.problem].name;
    let words = format!("on {}, although accepted for {problem}: {}. {advice}", found.size, names.join(", "));
    format!("\n{}", paragraph(&badge(found.verdict), &words, 0))
}

/// A row for each student and problem, the limits in force, and whatever needs the teacher.
pub fn class_table(class: &Class) -> String {
    let mut rows =
        vec![header(&["student", "problem", "language", "verdict", "points", "tests", "time", "memory", "notes"])];
    rows.extend(class.grades().map(|(student, problem, grade)| grade_row(student, problem, grade)));
    let mut text = format!("{}\n", table(&rows, 0, &[4, 5, 6, 7]));
    for part in [limits, roster_columns, notes, totals, faults, open_steps] {
        text += &part(class);
    }
    let mut hints = class.grades().flat_map(|(.., grade)| &grade.judged).flat_map(|judged| &judged.hints);
    if hints.any(|hint| hint.code == "extra-output") {
        text += "\nSome print the right answer amid other text. To allow prompts, set checker = \"prompts\" in judge.toml.\n";
    }
    for breakage in breakages(class) {
        text += &test_to_add(class, &breakage);
    }
    text + &super::similar::summary(class)
}

fn match_row(student: &Student, problem: &ClassProblem, grade: &Grade) -> Vec<String> {
    let mut language = "-";
    let mut files = styled(DIM, "missing");
    if let Some(submission) = &grade.submission {
        language = submission.source.as_ref().map_or("-", |source| &source.language);
        files = inline(&submission.file);
        if !submission.helpers.is_empty() {
            files += &inline(&format!(" + {}", submission.helpers.join(", ")));
        }
    }
    vec![inline(&student.name), inline(&problem.name), language.into(), format!("{files} {}", flags(student, grade))]
}

/// Who was matched to which file and problem, and what became of every other file.
pub fn matches_table(class: &Class) -> String {
    let mut rows = vec![header(&["student", "problem", "language", "file"])];
    let mut faults = String::new();
    for (student, problem, grade) in class.grades() {
        rows.push(match_row(student, problem, grade));
        if let Some(Err((verdict, why))) = grade.submission.as_ref().map(|submission| &submission.source) {
            let whose = inline(&format!("{}, {}", student.name, problem.name));
            faults += &format!("\n{}  {whose}:\n{}", badge(*verdict), block(why, 4));
        }
    }
    let mut text = format!("{}\n{}{}", table(&rows, 0, &[]), roster_columns(class), notes(class));
    for skipped in &class.skipped {
        text +=
            &format!("{} {}\n", styled(DIM, "not graded:"), inline(&format!("{} {}", skipped.file, skipped.reason)));
    }
    let layouts =
        if class.layouts.is_empty() { String::new() } else { format!("; named as by {}", class.layouts.join(" and ")) };
    format!(
        "{text}{faults}\n{}, {}{layouts}. Nothing was run or written\n",
        count(class.students.len(), "student"),
        count(class.problems.len(), "problem")
    )
}

/// How much was run, and what was written in the output folder.
pub fn closing(out: &str, effort: &Effort, written: &BTreeSet<String>) -> String {
    let mut names: Vec<&str> = written.iter().map(|path| path.split_inclusive('/').next().unwrap_or(path)).collect();
    names.dedup();
    let reused = match effort.tests_reused {
        0 => String::new(),
        reused => {
            format!("ran {}, and kept {} from before\n", count(effort.tests_run, "test"), count(reused, "result"))
        }
    };
    format!("\n{reused}wrote in {}: {}\n", printable(out), names.join(", "))
}
