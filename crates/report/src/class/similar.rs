//! Pairs of programs that are too alike, on a terminal.

use judge_model::{Class, ComparedProgram, Lines, SimilarPair, count, some_of};

use super::terminal::header;
use crate::layout::{BOLD, DIM, inline, styled, table};

/// The most columns of one side, and the most passages and lines of one pair.
const WIDEST: usize = 52;
const MOST_PASSAGES: usize = 3;
const MOST_LINES: usize = 30;
const CAUTION: &str = "It is evidence for you to weigh, and changes no grade";

/// The most alike, up to `most` of them.
fn pairs(class: &Class, most: usize) -> String {
    let row = |pair: &SimilarPair| {
        let tests = &pair.same_wrong_answers;
        let same = (!tests.is_empty()).then(|| format!("the same rare wrong answers on {}", some_of(tests, 2)));
        let others = pair.programs.iter().filter(|program| program.other_attempt.is_some());
        let others = others.map(|program| format!("{} is an attempt that does not count", program.file));
        let most =
            pair.shared_by_most.then(|| "most of the class has this. If you gave it out, name it as `starter`".into());
        let same = inline(&same.into_iter().chain(others).chain(most).collect::<Vec<String>>().join("; "));
        vec![format!("{:.2}", pair.similarity), inline(&pair.problem), inline(&pair.a), inline(&pair.b), same]
    };
    table(
        &[
            header(&["similarity", "problem", "student", "student", ""]),
            class.similar.iter().take(most).map(row).collect(),
        ]
        .concat(),
        0,
        &[],
    )
}

/// What `grade` says of them.
pub(super) fn summary(class: &Class) -> String {
    match class.similar.len() {
        0 => String::new(),
        all => format!(
            "\n{} too alike, which report.html shows side by side. {CAUTION}:\n{}",
            count(all, "pair"),
            pairs(class, 5)
        ),
    }
}

fn side_by_side(pair: &SimilarPair) -> String {
    let side = |name: &str, program: &ComparedProgram, lines: &Lines| -> Vec<String> {
        let mut files = program.files.iter().filter(|(name, _)| *name == lines.file);
        let bytes = files.find_map(|(_, file)| file.bytes().ok()).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let shown = (1..)
            .zip(text.lines())
            .skip(lines.first - 1)
            .take(lines.last + 1 - lines.first)
            .filter(|(_, line)| !line.trim().is_empty());
        let cut =
            |text: &str| text.chars().take(WIDEST).chain(text.chars().nth(WIDEST).map(|_| '…')).collect::<String>();
        let line = |(number, line): (usize, &str)| {
            format!("{} {}", styled(DIM, &format!("{number:3}")), cut(&inline(&line.replace('\t', "  "))))
        };
        [styled(BOLD, &cut(&inline(&format!("{}: {}", name, lines.file))))]
            .into_iter()
            .chain(shown.take(MOST_LINES).map(line))
            .collect()
    };
    let mut rows: Vec<Vec<String>> = Vec::new();
    for passage in pair.passages.iter().take(MOST_PASSAGES) {
        let sides = [side(&pair.a, &pair.programs[0], &passage.a), side(&pair.b, &pair.programs[1], &passage.b)];
        let row = |at: usize| sides.iter().map(|lines| lines.get(at).cloned().unwrap_or_default()).collect();
        rows.extend((0..=sides[0].len().max(sides[1].len())).map(row));
    }
    let given = [&pair.a, &pair.b].into_iter().zip(&pair.programs).filter(|(_, program)| !program.starter.is_empty());
    let note = |(name, program): (&String, &ComparedProgram)| {
        let spans: Vec<String> =
            program.starter.iter().map(|lines| format!("{} to {}", lines.first, lines.last)).collect();
        styled(DIM, &inline(&format!("{name}: lines {} are starter code, and are left out", some_of(&spans, 5)))) + "\n"
    };
    table(&rows, 0, &[]) + &given.map(note).collect::<String>()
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
