//! What one student is told.
//!
//! Of a hidden test they learn the verdict and the kind of failure. Its name, its texts, and all that the program
//! can choose stay out: a program can print its input, or spell it in the time and memory that it takes.

use judge_classroom::{Class, Grade, Student, Topic};
use judge_engine::{Hint, Judged, TestResult, Verdict};
use judge_problem::Bytes;

use crate::layout::{block, hints, inline, paragraph, table};
use crate::submission::{failure, groups, time};

/// A test's name as a student sees it.
fn public_name(topic: &Topic, at: usize, test: &TestResult) -> String {
    if at < topic.samples { inline(&test.name) } else { format!("hidden test {}", at + 1 - topic.samples) }
}

fn out_of(points: Option<f64>, most: f64) -> String {
    points.map_or("not graded yet".into(), |points| format!("{points} of {most} points"))
}

/// Plain text, for all of a student's problems.
pub fn feedback(class: &Class, student: &Student) -> String {
    let mut text = format!("{}: {}\n", inline(&student.name), out_of(student.total(), class.max_points()));
    for (topic, grade) in class.problems.iter().zip(&student.grades) {
        text += &format!("\n{}", account(topic, grade));
    }
    text
}

/// The same for one problem.
pub(super) fn account(topic: &Topic, grade: &Grade) -> String {
    let title = topic
        .title
        .as_ref()
        .filter(|title| **title != topic.name)
        .map_or_else(|| topic.name.clone(), |title| format!("{title} ({})", topic.name));
    let late = if grade.late { ", late" } else { "" };
    let mut text = format!("== {}: {}{late}\n\n", inline(&title), out_of(grade.points(), topic.max_points));
    if grade.overridden.is_some() {
        text += "Your teacher set these points.\n";
    }
    text += &block(&grade.comment, 0);
    text += if grade.overridden.is_some() || !grade.comment.is_empty() { "\n" } else { "" };
    let Some(judged) = &grade.judged else { return text + "No program was found for this problem.\n" };
    text += &format!("{}  {}: {}\n", judged.verdict, judged.verdict.meaning(), inline(&judged.file));
    if judged.verdict == Verdict::JE {
        // The reason may quote a hidden test.
        return text
            + "\nThe judge could not grade this. That is not held against you: your teacher will look at it.\n";
    }
    text.extend(grade.notes.iter().map(|note| paragraph("Note:", &format!("{note}."), 0)));
    if judged.tests.is_empty() {
        return format!("{text}\n{}", block(&judged.message, 4));
    }
    text += &format!("{} of {} tests passed. Limits: {}.\n", judged.passed(), judged.tests.len(), judged.limits);
    text += &groups(judged);
    text.extend(judged.tests.iter().take(topic.samples).map(|sample| failure(sample, false)));
    let found = grade.counterexample.as_deref().filter(|_| grade.broken_by().is_none());
    if let Some(found) = found {
        text +=
            &format!("\nA search found an input that is none of the hidden tests:\n{}", failure(&found.shown, false));
        if let Some(input) =
            found.input.as_ref().filter(|_| found.shown.input.as_ref().is_some_and(|shown| !shown.whole))
        {
            text += &format!("\nThe whole input:\n\n{}", block(input, 4));
        }
    }
    text += &hints(&public_hints(topic, judged, found.map_or(&[], |found| &found.hints)), 0);
    let row = |(at, test): (usize, &TestResult)| {
        let figures =
            [time(test.cpu_ms), Bytes(test.memory_kib << 10).to_string()].into_iter().filter(|_| at < topic.samples);
        [test.verdict.to_string(), public_name(topic, at, test)].into_iter().chain(figures).collect()
    };
    let tests = table(&judged.tests.iter().enumerate().map(row).collect::<Vec<_>>(), 2, &[2, 3]);
    anstream::adapter::strip_str(&format!("{text}\n{tests}")).to_string()
}

/// One hint of each kind, from an input that the student may see where there is one.
fn public_hints(topic: &Topic, judged: &Judged, searched: &[Hint]) -> Vec<Hint> {
    let (samples, hidden) = judged.tests.split_at(topic.samples.min(judged.tests.len()));
    let open = samples.iter().flat_map(|test| &test.hints).chain(searched).cloned();
    let mut all: Vec<Hint> = Vec::new();
    let public =
        hidden.iter().flat_map(|test| &test.hints).map(|hint| Hint { text: hint.public_text.clone(), ..hint.clone() });
    for hint in open.chain(public) {
        if !hint.text.is_empty() && all.iter().all(|known| known.code != hint.code) {
            all.push(hint);
        }
    }
    all
}
