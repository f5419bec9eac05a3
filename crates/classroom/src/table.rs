//! A teacher's table, from CSV or xlsx, as people save them.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use calamine::{Data, Reader, Xlsx};
use judge_files::{Room, decode, path_text, plain, read_limited};
use judge_problem::Error;

const LARGEST: u64 = 16 << 20;
/// What a workbook may hold once unpacked.
const WORKBOOK: Room = Room { files: 1000, bytes: 128 << 20 };
const WIDEST: usize = 1000;
const MOST_ROWS: usize = 100_000;
/// How far down the header may be.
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
}

impl Row {
    pub(crate) fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", String::as_str)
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
    pub(crate) fn read(path: &Path, known: Known<'_>) -> Result<Self, Error> {
        let refuse = |why: String| Error::new("file", format!("{}: {why}", path.display()));
        let bytes = read_limited(path, LARGEST)?;
        let readings = match &bytes[..] {
            [b'P', b'K', 3, 4, ..] => {
                sheets(path, &bytes).map_err(|why| refuse(format!("{why}. Save it again as xlsx or CSV")))?
            }
            _ if judge_files::is_binary(&bytes) => {
                return Err(refuse("this is neither CSV nor xlsx. Save it as one of them".into()));
            }
            _ => splittings(&decode(&bytes)),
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
        let above = header(&rows, known).map_or(0, |(at, _)| at + 1);
        let header = rows.drain(..above).next_back().map(|row| row.cells).unwrap_or_default();
        if let Some(row) = rows.iter().find(|row| row.cells.iter().any(|cell| cell.matches('\n').count() > 20)) {
            return Err(refuse(format!("line {} opens a quote that is not closed. Close it", row.line)));
        }
        // A long list is sometimes printed with its header on each page.
        rows.retain(|row| row.cells != header);
        Ok(Self { path: path.into(), header, rows })
    }

    /// The column with the first of these headings that there is.
    pub(crate) fn column(&self, headings: &[&str]) -> Option<usize> {
        headings.iter().find_map(|wanted| self.header.iter().position(|heading| plain(heading) == *wanted))
    }

    pub(crate) fn mistake(&self, row: &Row, message: &str) -> Error {
        Error::new("config", format!("{}:{}: {message}", self.path.display(), row.line))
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
    let clean = |cell: String| {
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
    let cells: Vec<String> = cells.take(WIDEST).map(clean).collect();
    cells.iter().any(|cell| !cell.is_empty()).then_some(Row { line, cells })
}

/// The text as it reads with each separator.
fn splittings(text: &str) -> Vec<Vec<Row>> {
    let split = |separator: u8| {
        // A space after the separator would hide the quote that follows it.
        let text = text.replace(&format!("{} \"", char::from(separator)), &format!("{}\"", char::from(separator)));
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(text.as_bytes());
        let row = |record: csv::StringRecord| {
            let position = record.position()?;
            let blank_lines =
                text.as_bytes()[position.byte() as usize..].iter().take_while(|byte| **byte == b'\n').count();
            let is_remark = record.get(0).is_some_and(|first| REMARKS.iter().any(|start| first.starts_with(start)));
            tidy(position.line() as usize + blank_lines, record.iter().map(String::from)).filter(|_| !is_remark)
        };
        reader.records().flatten().filter_map(row).take(MOST_ROWS + 1).collect()
    };
    SEPARATORS.map(split).into()
}

/// Each sheet of a workbook. Cells are read one by one, since a stray one may lie a million rows down.
fn sheets(path: &Path, bytes: &[u8]) -> Result<Vec<Vec<Row>>, String> {
    let members = judge_files::unpack(path, WORKBOOK, &mut |_| None).map_err(|refusal| format!("it {refusal}"))?;
    if members.iter().map(|member| u128::from(member.size)).sum::<u128>() > WORKBOOK.bytes.into() {
        return Err(format!("it unpacks to more than the limit of {} MB", WORKBOOK.bytes >> 20));
    }
    let unreadable = |error: calamine::XlsxError| format!("it is not an xlsx workbook ({error})");
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let Ok(mut cells) = workbook.worksheet_cells_reader(&name) else { continue };
        let mut rows: std::collections::BTreeMap<u32, Vec<String>> = std::collections::BTreeMap::new();
        while let Some(cell) = cells.next_cell().map_err(unreadable)?.filter(|_| rows.len() <= MOST_ROWS) {
            let ((row, column), text) = (cell.get_position(), Data::from(cell.get_value().clone()).to_string());
            if !text.is_empty() && (column as usize) < WIDEST {
                let row = rows.entry(row).or_default();
                row.resize(row.len().max(column as usize + 1), String::new());
                row[column as usize] = text;
            }
        }
        sheets.push(rows.into_iter().filter_map(|(row, cells)| tidy(row as usize + 1, cells.into_iter())).collect());
    }
    Ok(sheets)
}

/// A number with either a point or a comma before its decimals.
pub(crate) fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}
