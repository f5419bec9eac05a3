//! The files that have people's links. The ledger has only their hashes.

use std::path::Path;

use judge_model::Error;

pub use crate::folder::{ACCESS_FILE, TEACHER_FILE};
use crate::ledger::Tables;
use crate::table::{Row, Table};

/// No name or id has a word this long.
const SHORTEST_TOKEN: usize = 41;

/// A row of [`ACCESS_FILE`].
pub struct ListedLink {
    pub name: String,
    pub id: String,
    pub token: String,
}

fn token_in(text: &str) -> Option<String> {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
    words.rfind(|word| word.len() >= SHORTEST_TOKEN).map(String::from)
}

/// However a spreadsheet has saved the file since.
pub fn listed_links(folder: &Path) -> Result<Vec<ListedLink>, Error> {
    let path = folder.join(ACCESS_FILE);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let table = Table::read(&path, &|heading| ["student", "id", "token", "url"].contains(&heading))?;
    let name = table.column(&["student"]).unwrap_or(0);
    let id = table.column(&["id"]);
    let link = |row: &Row| {
        let token = row.cells.iter().rev().find_map(|cell| token_in(cell))?;
        Some(ListedLink { name: row.cell(name).into(), id: row.cell(id).into(), token })
    };
    Ok(table.rows.iter().filter_map(link).collect())
}

/// Those that the ledger never made. They were given out after the backup that it is restored from.
pub fn unknown_links(folder: &Path, tables: &Tables<'_>) -> Result<Vec<ListedLink>, Error> {
    let mut unknown = Vec::new();
    for link in listed_links(folder)? {
        if !tables.has_made(&link.token)? {
            unknown.push(link);
        }
    }
    Ok(unknown)
}

/// The token in [`TEACHER_FILE`].
pub fn teachers_token(folder: &Path) -> Result<Option<String>, Error> {
    let path = folder.join(TEACHER_FILE);
    Ok(if path.exists() { token_in(&judge_files::read_text(&path)?) } else { None })
}
