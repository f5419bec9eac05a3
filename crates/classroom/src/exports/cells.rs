//! Cells and CSV as spreadsheets take them.

use judge_model::{Error, printable};

/// Keeps a spreadsheet from taking text for a formula.
pub(super) fn as_text(cell: &str) -> String {
    let cell = printable(cell);
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && cell != "-" || cell.starts_with('\t');
    if is_formula { format!("'{cell}") } else { cell.into() }
}

pub(super) fn amount(number: Option<f64>) -> String {
    number.map_or(String::new(), |number| number.to_string())
}

/// No cell of it is a formula.
pub fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>, Error> {
    verbatim_csv(rows.into_iter().map(|row| row.iter().map(|cell| as_text(cell)).collect()))
}

/// For a platform, which would store a `'` as part of its cell. The byte order mark is what makes Excel read it as UTF-8,
/// and Canvas and Moodle pass over it.
pub(super) fn verbatim_csv(rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>, Error> {
    let failed = |error: csv::Error| Error::machine(format!("cannot write a table: {error}"));
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .terminator(csv::Terminator::CRLF)
        .from_writer("\u{feff}".as_bytes().to_vec());
    rows.into_iter().try_for_each(|row| writer.write_record(row)).map_err(failed)?;
    writer.into_inner().map_err(|error| failed(error.into_error().into()))
}
