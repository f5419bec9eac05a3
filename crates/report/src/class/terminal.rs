//! A class on a terminal.

use std::collections::{BTreeMap, BTreeSet};

use judge_model::{Bytes, Class, Effort, Grade, Status, Student, Verdict, count, printable};

use super::breakages;
use crate::layout::{DIM, block, inline, painted, paragraph, styled, table};
use crate::submission::time;

const LONGEST_NOTE: usize = 70;

/// Why a submission failed, in a few words.
fn first_failure(grade: &Grade) -> String {
    let Some(judged) = &grade.judged else { return String::new() };
    let error =
        judged.message.lines().find(|line| line.to_lowercase().contains("error")).or(judged.message.lines().next());
    let note = match (judged.hints.first(), judged.tests.iter().find(|test| test.verdict != Verdict::AC)) {
        (Some(hint), Some(test)) => format!("fails {} (hint: {})", test.name, hint.code),
        (None, Some(test)) => format!("fails {}", test.name),
        (_, None) => error.unwrap_or_default().into(),
    };
    let note = inline(&note);
    note.chars().take(LONGEST_NOTE).chain(note.chars().nth(LONGEST_NOTE).map(|_| '…')).collect()
}

fn flags(student: &Student, grade: &Grade) -> String {
    let flags = [
        (
            grade.late
                && !(grade.status() == Status::Graded
                    && grade.steps.iter().any(|step| step.kind == judge_model::StepKind::Penalty)),
            "[late] ",
        ),
        (student.stranger, "[not on the roster] "),
        (grade.overridden.is_some(), "[overridden] "),
        (grade.excused, "[excused] "),
    ];
    flags.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word).collect()
}

pub(super) fn header(titles: &[&str]) -> Vec<Vec<String>> {
    vec![titles.iter().map(|title| styled(DIM, title)).collect()]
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
    let noted = class
        .grades()
        .flat_map(|(student, problem, grade)| grade.notes.iter().map(move |note| (student, problem, grade, note)));
    noted
        .map(|(student, problem, grade, note)| {
            let file = grade.submission.as_ref().map_or(String::new(), |submission| format!("{}: ", submission.file));
            inline(&format!("{}, {}: {file}{note}", student.name, problem.name)) + "\n"
        })
        .collect()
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

/// A row for each student and problem, the limits in force, and whatever needs the teacher.
pub fn class_table(class: &Class) -> String {
    let mut rows = header(&["student", "problem", "language", "verdict", "points", "tests", "time", "memory", "notes"]);
    let mut limits = BTreeSet::new();
    let mut faults = BTreeSet::new();
    let mut tiers = BTreeSet::new();
    for (student, problem, grade) in class.grades() {
        let points = grade.points().map_or("-".into(), |points| format!("{points:.2}"));
        let unjudged = styled(DIM, if grade.is_waiting() { "not judged" } else { "missing" });
        let mut row = vec![inline(&student.name), inline(&problem.name), "-".into(), unjudged, points];
        let mut measured = ["-"; 3].map(String::from);
        if let Some(judged) = &grade.judged {
            let language = judged.language.as_deref().unwrap_or("-");
            let (cpu, memory) = judged.peaks();
            row[2] = language.into();
            row[3] = painted(judged.verdict, &judged.verdict.to_string());
            if !judged.tests.is_empty() {
                measured =
                    [format!("{}/{}", judged.passed(), judged.tests.len()), time(cpu), Bytes(memory).to_string()];
                limits.insert(format!("{}, {language}: {}", judged.problem, judged.limits));
            }
            faults.extend(
                (judged.verdict == Verdict::JE && grade.status() == Status::Ungraded).then_some(&judged.message),
            );
            tiers.insert(judged.sandbox.to_string());
        }
        let losses = grade
            .steps
            .iter()
            .filter(|step| step.points.is_some() && step.points != step.max_points && grade.status() == Status::Graded);
        let losses: String = losses.map(|step| inline(&format!("[{} {}] ", step.name, step.amount()))).collect();
        row.extend(measured.into_iter().chain([flags(student, grade) + &losses + &first_failure(grade)]));
        rows.push(row);
    }
    let mut text = format!("{}\n", table(&rows, 0, &[4, 5, 6, 7]));
    text.extend(limits.iter().map(|line| styled(DIM, &format!("limits for {line}")) + "\n"));
    text += &(roster_columns(class) + &notes(class));
    let those = |test: fn(&Grade) -> bool| class.grades().filter(|(.., grade)| test(grade)).count();
    text += &format!(
        "{}, {} accepted",
        count(those(|grade| grade.submission.is_some()), "submission"),
        those(|grade| grade.verdict() == Some(Verdict::AC))
    );
    let others = [
        (those(|grade| grade.status() == Status::Missing), "missing"),
        (those(|grade| grade.excused), "excused"),
        (those(|grade| grade.status() == Status::Ungraded), "not graded yet"),
    ];
    text.extend(others.iter().filter(|(number, _)| *number > 0).map(|(number, what)| format!(", {number} {what}")));
    text += &format!(
        "; out of {}; sandbox: {}\n",
        judge_model::in_points(class.max_points()),
        Vec::from_iter(tiers).join(", ")
    );
    text.extend(
        faults.iter().map(|fault| format!("\n{}  not graded yet:\n{}", painted(Verdict::JE, "JE"), block(fault, 4))),
    );
    text += &open_steps(class);
    let hints = || class.grades().flat_map(|(.., grade)| &grade.judged).flat_map(|judged| &judged.hints);
    if hints().any(|hint| hint.code == "extra-output") {
        text += "\nSome print the right answer amid other text. To allow prompts, set checker = \"prompts\" in judge.toml.\n";
    }
    for breakage in breakages(class) {
        let names: Vec<&str> = breakage.students.iter().map(|at| class.students[*at].name.as_str()).collect();
        let test = breakage
            .saved_as(class)
            .map_or("The input is too long to keep".into(), |name| format!("Add {name}.in as a test"));
        let found = breakage.found;
        let problem = &class.problems[breakage.problem].name;
        let words = format!("on {}, although accepted for {problem}: {}. {test}", found.size, names.join(", "));
        text += &format!("\n{}", paragraph(&painted(found.verdict, &found.verdict.to_string()), &words, 0));
    }
    text + &super::similar::summary(class)
}

/// Who was matched to which file and problem, and what became of every other file.
pub fn matches_table(class: &Class) -> String {
    let mut rows = header(&["student", "problem", "language", "file"]);
    let mut faults = String::new();
    for (student, problem, grade) in class.grades() {
        let (language, file) = match &grade.submission {
            None => ("-", styled(DIM, "missing")),
            Some(submission) => {
                let helpers = if submission.helpers.is_empty() {
                    String::new()
                } else {
                    format!(" + {}", submission.helpers.join(", "))
                };
                if let Err((verdict, why)) = &submission.source {
                    faults += &format!(
                        "\n{}  {}, {}:\n{}",
                        painted(*verdict, &verdict.to_string()),
                        inline(&student.name),
                        inline(&problem.name),
                        block(why, 4)
                    );
                }
                (
                    submission.source.as_ref().map_or("-", |source| &source.language),
                    inline(&(submission.file.clone() + &helpers)),
                )
            }
        };
        rows.push(vec![
            inline(&student.name),
            inline(&problem.name),
            language.into(),
            format!("{file} {}", flags(student, grade)),
        ]);
    }
    let mut text = format!("{}\n{}{}", table(&rows, 0, &[]), roster_columns(class), notes(class));
    text.extend(class.skipped.iter().map(|skipped| {
        format!("{} {}\n", styled(DIM, "not graded:"), inline(&format!("{} {}", skipped.file, skipped.reason)))
    }));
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
        reused => format!("ran {}, and kept {reused} results from before\n", count(effort.tests_run, "test")),
    };
    format!("\n{reused}wrote in {}: {}\n", printable(out), names.join(", "))
}
