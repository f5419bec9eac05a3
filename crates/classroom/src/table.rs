//! A teacher's table, from CSV or xlsx, as people save them.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use calamine::{Data, Reader, Style, Xlsx};
use judge_files::{Room, decode, path_text, read_limited};
use judge_model::{UsageError, plain};

// A table is held in memory whole, once for each way to read it. These limits are far above any class, and stop a file
// that was given by mistake.
const LARGEST: u64 = 16 << 20;
/// What a workbook may hold once unpacked.
const WORKBOOK: Room = Room { files: 1000, bytes: 128 << 20 };
const WIDEST: usize = 1000;
const MOST_ROWS: usize = 100_000;
/// Counting the empty ones before a row's last.
const MOST_CELLS: usize = 3_000_000;
/// How far down the header may be. A registrar's list starts with a title and a few lines about the course.
const TITLE_ROWS: usize = 30;
/// The last stands for a single column.
const SEPARATORS: [u8; 5] = [b'\t', b';', b',', b'|', 0];

/// How a line starts that is no row: Excel's hint, a comment, or the fence of text pasted from a chat.
const REMARKS: [&str; 3] = ["sep=", "# ", "```"];

#[derive(Clone)]
pub(crate) struct Row {
    /// From 1, as a spreadsheet or an editor counts.
    pub(crate) line: usize,
    pub(crate) cells: Vec<String>,
    /// The cells that had to be tidied, as they were written, by their places.
    untidied: Vec<(usize, String)>,
    /// Whether a quote opened on this line has swallowed the lines after it.
    has_open_quote: bool,
}

impl Row {
    pub(crate) fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }

    /// A cell with its spaces, quotes and marks, for giving it back to a platform.
    pub(crate) fn as_written(&self, column: usize) -> &str {
        self.untidied.iter().find(|(place, _)| *place == column).map_or(self.cell(column), |(_, text)| text)
    }
}

pub(crate) struct Table {
    pub(crate) path: PathBuf,
    /// Empty if no row has a known heading.
    pub(crate) header: Vec<String>,
    /// Those below the header that are not blank.
    pub(crate) rows: Vec<Row>,
}

/// Says whether a heading, made [`plain`], is one that the reader knows.
type Known<'a> = &'a dyn Fn(&str) -> bool;

impl Table {
    pub(crate) fn read(path: &Path, known: Known<'_>) -> Result<Self, UsageError> {
        let refuse = |why: String| UsageError::new("file", format!("{}: {why}", path.display()));
        let bytes = read_limited(path, LARGEST)?;
        let readings = match &bytes[..] {
            [b'P', b'K', 3, 4, ..] => sheets(path, &bytes).map_err(refuse)?,
            _ if judge_files::is_binary(&bytes) => {
                return Err(refuse("this is neither CSV nor xlsx. Save it as one of them".into()));
            }
            _ => splittings(&decode(&bytes)).map_err(refuse)?,
        };
        let fit = |rows: &Vec<Row>| {
            let (at, headings) = header(rows, known).unwrap_or((0, 0));
            let width = rows.get(at).map_or(0, |row| row.cells.len());
            (headings, rows[at..].iter().filter(|row| row.cells.len() == width).count(), width)
        };
        // Of equal readings, the first is taken.
        let mut rows = readings.into_iter().rev().max_by_key(fit).unwrap_or_default();
        if rows.len() > MOST_ROWS {
            return Err(refuse(format!("it has more than the limit of {MOST_ROWS} rows")));
        }
        if let Some(row) = rows.iter().find(|row| row.has_open_quote) {
            let message =
                format!("{}:{}: this line opens a quote that is not closed. Close it", path.display(), row.line);
            return Err(UsageError::new("file", message));
        }
        let above = header(&rows, known).map_or(0, |(at, _)| at + 1);
        let header = rows.drain(..above).next_back().map(|row| row.cells).unwrap_or_default();
        // A long list is sometimes printed with its header on each page.
        rows.retain(|row| row.cells != header);
        Ok(Self { path: path.into(), header, rows })
    }

    /// The column with the first of these headings that there is.
    pub(crate) fn column(&self, headings: &[&str]) -> Option<usize> {
        headings.iter().find_map(|wanted| self.header.iter().position(|heading| plain(heading) == *wanted))
    }

    /// Spells out the dates in some columns whose order only the other rows show.
    pub(crate) fn settle_dates(&mut self, columns: &[usize]) {
        let cells = self.rows.iter_mut().flat_map(|row| row.cells.iter_mut().enumerate());
        let dates = cells.filter(|(column, _)| columns.contains(column)).map(|(_, cell)| cell);
        judge_problem::settle_date_order(&mut Vec::from_iter(dates));
    }

    /// For a table of numbers, in which a decimal comma would move the cells after it.
    pub(crate) fn check_widths(&self) -> Result<(), UsageError> {
        let wide = self.rows.iter().find(|row| row.cells.iter().skip(self.header.len()).any(|cell| !cell.is_empty()));
        wide.map_or(Ok(()), |row| {
            Err(self.mistake(row, "this row has more cells than the header. Put a cell that holds a comma in quotes"))
        })
    }

    pub(crate) fn mistake(&self, row: &Row, message: &str) -> UsageError {
        UsageError::new("config", format!("{}:{}: {message}", self.path.display(), row.line))
    }
}

/// The first of the rows with the most known headings, and how many it has.
fn header(rows: &[Row], known: Known<'_>) -> Option<(usize, usize)> {
    let headings = |(at, row): (usize, &Row)| (at, row.cells.iter().filter(|cell| known(&plain(cell))).count());
    rows.iter()
        .enumerate()
        .take(TITLE_ROWS)
        .map(headings)
        .rev()
        .max_by_key(|(_, count)| *count)
        .filter(|(_, count)| *count > 0)
}

fn tidy(line: usize, cells: impl Iterator<Item = String>) -> Option<Row> {
    let clean = |cell: &String| {
        let text = path_text(Path::new(
            cell.replace('\u{a0}', " ").trim_matches(|c: char| c.is_whitespace() || "\u{200b}\u{feff}".contains(c)),
        ));
        // `="007"` and `'007` are how spreadsheets are made to keep a number as text.
        let bare = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
        let bare = bare.or_else(|| {
            text.strip_prefix('\'').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || "=+-@".contains(c)))
        });
        let quoted = || text.strip_prefix('"')?.strip_suffix('"');
        bare.or_else(quoted).unwrap_or(&text).to_owned()
    };
    let written: Vec<String> = cells.take(WIDEST).collect();
    let cells: Vec<String> = written.iter().map(clean).collect();
    let untidied = written.into_iter().enumerate().filter(|(column, text)| *text != cells[*column]).collect();
    cells.iter().any(|cell| !cell.is_empty()).then_some(Row { line, cells, untidied, has_open_quote: false })
}

fn too_many_cells() -> String {
    format!(
        "it has more than the limit of {} cells. Keep only the rows and columns of the class",
        judge_model::grouped(MOST_CELLS as u64)
    )
}

/// Whether each quote that opens a cell of a record is closed where a cell ends.
fn is_well_quoted(record: &str, separator: char) -> bool {
    let mut rest = record.trim_matches('\n');
    while !rest.is_empty() {
        if let Some(mut quoted) = rest.strip_prefix('"') {
            rest = loop {
                let Some((_, after)) = quoted.split_once('"') else { return false };
                let Some(more) = after.strip_prefix('"') else { break after.trim_start_matches(' ') };
                quoted = more;
            };
            if !rest.is_empty() && !rest.starts_with(separator) {
                return false;
            }
        }
        rest = rest.split_once(separator).map_or("", |(_, after)| after);
    }
    true
}

/// The text as it reads with each separator.
fn splittings(text: &str) -> Result<Vec<Vec<Row>>, String> {
    if text.bytes().filter(|byte| SEPARATORS.contains(byte)).count() > MOST_CELLS {
        return Err(too_many_cells());
    }
    let split = |separator: u8| {
        // A space after the separator would hide the quote that follows it.
        let text = text.replace(&format!("{} \"", char::from(separator)), &format!("{}\"", char::from(separator)));
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(text.as_bytes());
        let row = |record: &csv::StringRecord, end: u64| {
            let position = record.position()?;
            let blank_lines =
                text.as_bytes()[position.byte() as usize..].iter().take_while(|byte| **byte == b'\n').count();
            let is_remark = record.get(0).is_some_and(|first| REMARKS.iter().any(|start| first.starts_with(start)));
            let whole = text.get(position.byte() as usize..end as usize)?;
            let has_open_quote = record.as_slice().contains('\n') && !is_well_quoted(whole, separator.into());
            if is_remark && !has_open_quote {
                return None;
            }
            let row = tidy(position.line() as usize + blank_lines, record.iter().map(String::from))?;
            Some(Row { has_open_quote, ..row })
        };
        let mut rows = Vec::new();
        let mut record = csv::StringRecord::new();
        while rows.len() <= MOST_ROWS && reader.read_record(&mut record).unwrap_or(false) {
            rows.extend(row(&record, reader.position().byte()));
        }
        rows
    };
    Ok(SEPARATORS.map(split).into())
}

/// Whether a format shows a number as hundredths. A sign in quotes, or after a backslash, is only printed.
fn is_percentage(style: &Style) -> bool {
    let code = style.number_format.as_ref().map_or("", |format| &format.format_code);
    code.split('"').step_by(2).any(|unquoted| unquoted.replace("\\%", "").contains('%'))
}

fn cell_text(data: Data, style: Option<&Style>) -> String {
    match data {
        // A workbook keeps 75% as 0.75.
        Data::Float(share) if style.is_some_and(is_percentage) => format!("{}%", (share * 1e10).round() / 1e8),
        Data::Int(share) if style.is_some_and(is_percentage) => format!("{share}00%"),
        Data::DateTime(time) if time.is_datetime() => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => other.to_string(),
    }
}

/// Each sheet of a workbook. Cells are read one by one, since a stray one may lie a million rows down.
fn sheets(path: &Path, bytes: &[u8]) -> Result<Vec<Vec<Row>>, String> {
    let members =
        judge_files::unpack(path, WORKBOOK, &mut |_| None).map_err(|refusal| format!("it {refusal}"))?.members;
    if members.iter().map(|member| u128::from(member.size)).sum::<u128>() > WORKBOOK.bytes.into() {
        return Err(format!(
            "it unpacks to more than the limit of {} MB. Keep only the class in it",
            WORKBOOK.bytes >> 20
        ));
    }
    let unreadable =
        |error: calamine::XlsxError| format!("it is not an xlsx workbook ({error}). Save it again as xlsx or CSV");
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = Vec::new();
    let mut room = MOST_CELLS;
    for name in workbook.sheet_names() {
        let Ok(mut cells) = workbook.worksheet_cells_reader(&name) else { continue };
        let mut rows: std::collections::BTreeMap<u32, Vec<String>> = std::collections::BTreeMap::new();
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)?
            && rows.len() <= MOST_ROWS
        {
            let (row, column) = cell.get_position();
            let text = cell_text(Data::from(cell.get_value().clone()), cells.styles().get(style));
            if !text.is_empty() && (column as usize) < WIDEST {
                let row = rows.entry(row).or_default();
                room = room.checked_sub((column as usize + 1).saturating_sub(row.len())).ok_or_else(too_many_cells)?;
                row.resize(row.len().max(column as usize + 1), String::new());
                row[column as usize] = text;
            }
        }
        sheets.push(rows.into_iter().filter_map(|(row, cells)| tidy(row as usize + 1, cells.into_iter())).collect());
    }
    Ok(sheets)
}

/// A number with either a point or a comma before its decimals. If it has both, the first groups its thousands.
pub(crate) fn number(text: &str) -> Option<f64> {
    let grouping = match (text.find(','), text.find('.')) {
        (Some(comma), Some(point)) => Some(if comma < point { ',' } else { '.' }),
        _ => None,
    };
    let digits: String = text.trim().chars().filter(|c| Some(*c) != grouping).collect();
    digits.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// What a text such as `1,000` means if its one mark groups thousands, where it could.
pub(crate) fn as_thousands(text: &str) -> Option<f64> {
    let (before, after) = text.trim().split_once([',', '.'])?;
    let fits = (1..=3).contains(&before.len()) && !before.starts_with('0') && after.len() == 3;
    if fits { format!("{before}{after}").parse::<u32>().ok().map(f64::from) } else { None }
}
