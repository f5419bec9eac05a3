//! `grades.csv`.

use judge_engine::{Judged, Verdict};

/// Keeps a spreadsheet from taking text for a formula.
fn as_text(cell: &str) -> String {
    let cell = judge_files::printable(cell);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with('\t') {
        format!("'{cell}")
    } else {
        cell.into()
    }
}

/// One row for each submission. The byte order mark is what makes Excel read it as UTF-8.
pub fn grades_csv(all: &[Judged]) -> Result<Vec<u8>, csv::Error> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer("\u{feff}".as_bytes().to_vec());
    writer.write_record(["student", "problem", "verdict", "score", "passed", "tests", "language", "file"])?;
    for judged in all {
        writer.write_record([
            as_text(judged.student.as_deref().unwrap_or_default()),
            as_text(&judged.problem),
            judged.verdict.to_string(),
            judged.score.map_or(String::new(), |score| score.to_string()),
            judged.tests.iter().filter(|test| test.verdict == Verdict::AC).count().to_string(),
            judged.tests.len().to_string(),
            judged.language.clone().unwrap_or_default(),
            as_text(&judged.file),
        ])?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}
