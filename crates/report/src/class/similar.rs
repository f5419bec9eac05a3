//! Pairs of programs that are too alike, on a terminal.

use judge_model::{Class, Lines, SimilarPair, count, some_of};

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
        let same = match &pair.same_wrong_answers[..] {
            [] => String::new(),
            tests => inline(&format!("the same rare wrong answers on {}", some_of(tests, 2))),
        };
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

fn side_by_side(class: &Class, pair: &SimilarPair) -> String {
    let (students, problem) = pair.places;
    let side = |student: usize, lines: &Lines| -> Vec<String> {
        let own = &class.students[student];
        let files = own.grades[problem].submission.iter().flat_map(|own| &own.source).flat_map(|source| &source.files);
        let bytes =
            files.filter(|(name, _)| *name == lines.file).find_map(|(_, file)| file.bytes().ok()).unwrap_or_default();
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
        [styled(BOLD, &cut(&inline(&format!("{}: {}", own.name, lines.file))))]
            .into_iter()
            .chain(shown.take(MOST_LINES).map(line))
            .collect()
    };
    let mut rows: Vec<Vec<String>> = Vec::new();
    for passage in pair.passages.iter().take(MOST_PASSAGES) {
        let sides = [side(students[0], &passage.a), side(students[1], &passage.b)];
        let row = |at: usize| sides.iter().map(|lines| lines.get(at).cloned().unwrap_or_default()).collect();
        rows.extend((0..=sides[0].len().max(sides[1].len())).map(row));
    }
    table(&rows, 0, &[])
}

/// What `judge similar` prints: every pair, and the longest passages of the first few.
pub fn similar(class: &Class, threshold: f64, shown: usize) -> String {
    let compared = count(class.grades().filter(|(.., grade)| grade.submission.is_some()).count(), "submission");
    if class.similar.is_empty() {
        let short = "Very short programs, and code that most of the class shares, count for nothing.";
        return format!("No pair among {compared} has a similarity of {threshold} or more. {short}\n");
    }
    let code: String = class.similar.iter().take(shown).map(|pair| side_by_side(class, pair)).collect();
    format!("{code}{}\n{} among {compared}. {CAUTION}\n", pairs(class, usize::MAX), count(class.similar.len(), "pair"))
}
