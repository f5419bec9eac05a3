//! Pairs of programs that are too alike, on a terminal.

use judge_model::{Class, ComparedProgram, Lines, SimilarPair, count, some_of};

use crate::layout::{BOLD, DIM, cut, header, inline, styled, table};

/// The most columns of one side, so that two fit in a terminal of 120 with their line numbers.
const WIDEST: usize = 52;
/// A terminal shows enough of a pair to see what kind of likeness it is. The report has all of it.
const MOST_PASSAGES: usize = 3;
const MOST_LINES: usize = 30;
/// The summary of `grade` is about the grades, and only points to the pairs.
const PAIRS_IN_SUMMARY: usize = 5;
const CAUTION: &str = "It is evidence for you to weigh, and changes no grade";

fn remarks(pair: &SimilarPair) -> String {
    let mut remarks = Vec::new();
    if !pair.same_wrong_answers.is_empty() {
        remarks.push(format!("the same rare wrong answers on {}", some_of(&pair.same_wrong_answers, 2)));
    }
    for program in pair.programs.iter().filter(|program| program.other_attempt.is_some()) {
        remarks.push(format!("{} is an attempt that does not count", program.file));
    }
    if pair.earlier_term {
        remarks.push(format!("{} is of the earlier term", pair.b));
    }
    if pair.shared_by_most {
        remarks.push("most of the class has this. If you gave it out, name it as `starter`".into());
    }
    remarks.join("; ")
}

/// The most alike, up to `most` of them.
fn pairs(class: &Class, most: usize) -> String {
    let mut rows = vec![header(&["similarity", "problem", "student", "student", ""])];
    for pair in class.similar.iter().take(most) {
        let similarity = format!("{:.2}", pair.similarity);
        rows.push(vec![similarity, inline(&pair.problem), inline(&pair.a), inline(&pair.b), inline(&remarks(pair))]);
    }
    table(&rows, 0, &[])
}

/// What `grade` says of them.
pub(super) fn summary(class: &Class) -> String {
    match class.similar.len() {
        0 => String::new(),
        all => format!(
            "\n{} too alike, which report.html shows side by side. {CAUTION}:\n{}",
            count(all, "pair"),
            pairs(class, PAIRS_IN_SUMMARY)
        ),
    }
}

/// One student's part of a passage, under their name.
fn side(student: &str, program: &ComparedProgram, lines: &Lines) -> Vec<String> {
    let mut files = program.files.iter().filter(|(name, _)| *name == lines.file);
    let bytes = files.find_map(|(_, file)| file.bytes().ok()).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let passage = (1..).zip(text.lines()).take(lines.last).skip(lines.first - 1);
    let mut column = vec![styled(BOLD, &cut(&inline(&format!("{student}: {}", lines.file)), WIDEST))];
    for (number, line) in passage.filter(|(_, line)| !line.trim().is_empty()).take(MOST_LINES) {
        let code = cut(&inline(&line.replace('\t', "  ")), WIDEST);
        column.push(format!("{} {code}", styled(DIM, &format!("{number:3}"))));
    }
    column
}

fn starter_note(student: &str, program: &ComparedProgram) -> String {
    if program.starter.is_empty() {
        return String::new();
    }
    let spans: Vec<String> = program.starter.iter().map(|lines| format!("{} to {}", lines.first, lines.last)).collect();
    styled(DIM, &inline(&format!("{student}: lines {} are starter code, and are left out", some_of(&spans, 5)))) + "\n"
}

fn side_by_side(pair: &SimilarPair) -> String {
    let [first, second] = &pair.programs;
    let mut rows: Vec<Vec<String>> = Vec::new();
    for passage in pair.passages.iter().take(MOST_PASSAGES) {
        let sides = [side(&pair.a, first, &passage.a), side(&pair.b, second, &passage.b)];
        // The last row is empty, and parts it from the next passage.
        for at in 0..=sides[0].len().max(sides[1].len()) {
            rows.push(sides.iter().map(|lines| lines.get(at).cloned().unwrap_or_default()).collect());
        }
    }
    table(&rows, 0, &[]) + &starter_note(&pair.a, first) + &starter_note(&pair.b, second)
}

/// What `judge similar` prints: every pair, and the longest passages of the first few.
pub fn similar(class: &Class, threshold: f64, shown: usize) -> String {
    let compared = count(class.grades().filter(|(.., grade)| grade.submission.is_some()).count(), "submission");
    if class.similar.is_empty() {
        let short = "Very short programs, and idioms that most of the class shares, count for nothing.";
        return format!("No pair among {compared} has a similarity of {threshold} or more. {short}\n");
    }
    let code: String = class.similar.iter().take(shown).map(side_by_side).collect();
    format!("{code}{}\n{} among {compared}. {CAUTION}\n", pairs(class, usize::MAX), count(class.similar.len(), "pair"))
}
