//! Who is in the class: a plain list, a Canvas gradebook or a Moodle grading worksheet.

mod columns;
mod matching;
mod staff;
#[cfg(test)]
mod tests;
mod worksheet;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use judge_model::{Platform, RosterColumns, UsageError, plain};

use self::columns::Columns;
use self::worksheet::Worksheet;
use crate::ledger::{Listed, Role};
use crate::table::{Row, Table};

pub use self::columns::ChosenColumns;
pub(crate) use self::matching::{Match, Trust};

/// Rows of a Canvas gradebook, and of lists, that are no students.
const NOBODY: [&str; 7] = ["pointspossible", "studenttest", "teststudent", "total", "average", "합계", "평균"];

/// The headings of when work was handed in: anyone's, Moodle's, GitHub Classroom's and Gradescope's.
pub(crate) const SUBMITTED: &[&str] =
    &["submitted", "submittedat", "lastmodifiedsubmission", "submissiontimestamp", "submissiontime", "제출일시"];

/// How many rows back a repeated row is looked for. Each is compared with all of those, so a huge table needs a limit.
const REPEAT_WINDOW: usize = 5000;

/// One student's row.
pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) id: Option<String>,
    /// Every id of theirs, in lower case.
    keys: Vec<String>,
    pub(crate) platform: Option<Platform>,
    pub(crate) role: Role,
    pub(crate) row: Row,
}

pub(crate) struct Roster {
    pub(crate) table: Table,
    pub(crate) people: Vec<Member>,
    pub(crate) worksheet: Option<Worksheet>,
    pub(crate) warnings: Vec<String>,
    /// For each id and each name, made plain, the people who have it.
    ids: HashMap<String, BTreeSet<usize>>,
    names: HashMap<String, BTreeSet<usize>>,
    /// For each team's name made plain, the teams of that name, in lower case, with their members.
    teams: HashMap<String, BTreeMap<String, BTreeSet<usize>>>,
    /// GitHub accounts, in lower case.
    accounts: HashMap<String, usize>,
    columns: Columns,
    has_sections: bool,
    /// Those that cannot tell students apart, such as the term or the section. They matter only where there are no headings.
    alike_columns: BTreeSet<usize>,
}

fn is_like_id(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit() || c == '@')
}

/// The columns in which different rows have the same id, or all rows the same word.
fn alike_columns(table: &Table) -> BTreeSet<usize> {
    let rows: BTreeSet<&Vec<String>> = table.rows.iter().map(|row| &row.cells).collect();
    let is_alike = |column: &usize| {
        let cells: Vec<&String> =
            rows.iter().filter_map(|cells| cells.get(*column)).filter(|cell| !cell.is_empty()).collect();
        let different = BTreeSet::from_iter(&cells).len();
        // Namesakes are rare, and sections are few.
        different < cells.len()
            && (cells.iter().all(|cell| is_like_id(cell)) || different * 2 <= cells.len() && rows.len() > 2)
    };
    (0..rows.iter().map(|cells| cells.len()).max().unwrap_or(0)).filter(is_alike).collect()
}

/// Whether the first row has several words above a column of bare numbers, as in "Candidate number". No id is like that.
fn starts_with_heading_of_numbers(rows: &[Row]) -> bool {
    let [first, rest @ ..] = rows else { return false };
    let is_number = |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
    let heads_numbers = |(column, heading): (usize, &String)| {
        heading.contains(' ') && !is_like_id(heading) && rest.iter().all(|row| is_number(row.cell(column)))
    };
    !rest.is_empty() && first.cells.iter().enumerate().any(heads_numbers)
}

/// Takes a header from the rows of a table in which no heading is known.
fn find_unknown_header(table: &mut Table) {
    let has_digit = |row: &Row| row.cells.iter().any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
    // A header in another language is the one row without a number.
    if table.header.is_empty()
        && let Some(first) = table.rows.iter().position(has_digit).filter(|first| *first > 0)
        && table.rows[first..].iter().all(has_digit)
        && table.rows[first - 1].cells.len() > 1
    {
        table.header = table.rows.drain(..first).next_back().map(|row| row.cells).unwrap_or_default();
    }
    if table.header.is_empty() && starts_with_heading_of_numbers(&table.rows) {
        table.header = table.rows.remove(0).cells;
    }
}

/// An id without the zeros that a spreadsheet would drop, or the `.0` that it would add.
pub(crate) fn id_key(id: &str) -> String {
    let key = plain(id.strip_suffix(".0").unwrap_or(id));
    if key.bytes().all(|byte| byte.is_ascii_digit()) { key.trim_start_matches('0').into() } else { key }
}

/// A name with its words starting from each of them, since family names come first or last.
fn name_keys(name: &str) -> Vec<String> {
    let words: Vec<&str> = name.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    (0..words.len()).map(|first| plain(&[&words[first..], &words[..first]].concat().concat())).collect()
}

impl Roster {
    pub(crate) fn read(path: &Path, chosen: &ChosenColumns) -> Result<Self, UsageError> {
        let mut table = Table::read(path, &|heading| chosen.knows(heading) || worksheet::HEADINGS.contains(&heading))?;
        find_unknown_header(&mut table);
        let worksheet = Worksheet::of(&table)?;
        let mut columns = Columns::of(&table, chosen)?;
        if let Some(worksheet) = &worksheet {
            worksheet.amend(&mut columns);
        }
        let dates = [table.column(SUBMITTED), table.column(worksheet::DUE_DATE)];
        table.settle_dates(&Vec::from_iter(dates.into_iter().flatten()));
        let has_headings = !columns.ids.is_empty() || !columns.name.is_empty();
        let mut roster = Self {
            alike_columns: if has_headings { BTreeSet::new() } else { alike_columns(&table) },
            columns,
            has_sections: false,
            teams: HashMap::new(),
            accounts: HashMap::new(),
            table,
            people: Vec::new(),
            worksheet,
            warnings: Vec::new(),
            ids: HashMap::new(),
            names: HashMap::new(),
        };
        for row in roster.table.rows.clone() {
            roster.enrol(row)?;
        }
        if roster.people.is_empty() {
            return Err(UsageError::new(
                "config",
                format!("{} lists no students. Give it a column called name or id", path.display()),
            ));
        }
        roster.settle_sections();
        if roster.columns.lacks_half_a_name {
            let [name, ..] = roster.columns.headings(&roster.table);
            roster.warnings.push(format!(
                "{}: names are taken from `{}` alone. If another column has the rest of them, say which is which, as in --columns given=HEADING,family=HEADING",
                path.display(), name.concat()
            ));
        }
        Ok(roster)
    }

    /// Takes teams from a second table, which has a row for each member.
    pub(crate) fn add_teams(&mut self, path: &Path) -> Result<(), UsageError> {
        let groups = Self::read(path, &ChosenColumns::default())?;
        if groups.columns.teams.is_empty() {
            return Err(UsageError::new(
                "config",
                format!("{} names no teams. Give it a column called group", path.display()),
            ));
        }
        for Member { name, row, .. } in &groups.people {
            let ids = groups.columns.ids.iter().map(|column| row.cell(*column));
            let known = ids.chain([name.as_str()]).map(|text| (text, self.called(text)));
            // Two kinds of id can share a number, so a member's name must not speak against it.
            let named = self.called(name);
            let found = known
                .filter(|(text, rows)| !text.is_empty() && rows.len() == 1)
                .map(|(_, rows)| rows[0])
                .find(|member| named.is_empty() || named.contains(member));
            let message = format!(
                "`{name}` is no one student of {}. Write the name or the id as that has it",
                self.table.path.display()
            );
            let member = found.ok_or_else(|| groups.table.mistake(row, &message))?;
            for column in &groups.columns.teams {
                self.join(row.cell(*column), member);
            }
        }
        Ok(())
    }

    fn join(&mut self, team: &str, member: usize) {
        if !plain(team).is_empty() && self.people[member].role == Role::Student {
            self.teams.entry(plain(team)).or_default().entry(team.to_lowercase()).or_default().insert(member);
        }
    }

    /// Each row as the ledger keeps it. Namesakes without ids are known by the rest of their rows.
    pub(crate) fn listings(&self) -> Vec<Listed> {
        let listed = |member: &Member| {
            let has_namesake = self.names.get(&plain(&member.name)).is_some_and(|rows| rows.len() > 1);
            let mut keys = member.keys.clone();
            if has_namesake && keys.is_empty() && member.platform.is_none() {
                keys.push(member.row.cells.join(","));
            }
            Listed {
                name: member.name.clone(),
                id: member.id.clone(),
                keys,
                platform: member.platform.clone(),
                role: member.role,
            }
        };
        self.people.iter().map(listed).collect()
    }

    /// The columns that were used.
    pub(crate) fn columns(&self) -> RosterColumns {
        let [name, id, group] = self.columns.headings(&self.table);
        RosterColumns { file: judge_files::path_text(&self.table.path), name, id, group }
    }

    /// The column that says when each student handed their work in.
    pub(crate) fn times(&self) -> Option<usize> {
        self.table.column(SUBMITTED)
    }

    /// Whether it says that one of its people has handed something in.
    pub(crate) fn has_handed_in(&self, member: usize) -> bool {
        let column = self.times().or(self.worksheet.as_ref().map(Worksheet::usual_time_column));
        let row = &self.people[member].row;
        row.cell(column).contains(char::is_numeric)
            || self.worksheet.as_ref().is_some_and(|sheet| sheet.is_submitted(row))
    }

    /// Whether it says things that hold for one assignment only.
    pub(crate) fn is_of_one_assignment(&self) -> bool {
        self.worksheet.is_some() || self.times().is_some()
    }

    /// The members of the one team of this name.
    pub(crate) fn members(&self, team: &str) -> Vec<usize> {
        // `Team 1-1` and `Team 11` are alike without their punctuation.
        let Some(alike) = self.teams.get(&plain(team)) else { return Vec::new() };
        let only = if alike.len() == 1 { alike.values().next() } else { None };
        alike.get(&team.to_lowercase()).or(only).into_iter().flatten().copied().collect()
    }

    /// Each team's name, in lower case, with its members.
    pub(crate) fn teams(&self) -> impl Iterator<Item = (&String, &BTreeSet<usize>)> {
        self.teams.values().flatten()
    }

    /// False for a worksheet under blind marking.
    fn has_names(&self) -> bool {
        !self.columns.name.is_empty()
    }

    pub(crate) fn is_canvas(&self) -> bool {
        self.table.column(&["id"]).is_some_and(|id| id <= 2)
            && self.table.column(&["section"]).is_some()
            && self.table.column(&["sisloginid", "sisuserid"]).is_some()
    }

    /// Without headings, a name is what has no digits. A row's own number is no id, nor is what other rows have too.
    fn guess_name_and_ids<'r>(&self, row: &'r Row) -> Result<(String, Vec<&'r str>), UsageError> {
        let is_telling = |(column, cell): &(usize, &String)| {
            let is_row_number = row.cells.len() > 1 && cell.parse() == Ok(self.people.len() + 1);
            !cell.is_empty() && !is_row_number && !self.alike_columns.contains(column)
        };
        let (numbered, words): (Vec<_>, Vec<_>) =
            row.cells.iter().enumerate().filter(is_telling).partition(|(_, cell)| is_like_id(cell));
        if let [(first, _), (second, _), ..] = words[..] {
            let columns =
                format!("--columns name={},id=N or --columns family={},given={}", first + 1, first + 1, second + 1);
            let message =
                format!("there are no headings, and several cells could be the name. Add headings, or give {columns}");
            return Err(self.table.mistake(row, &message));
        }
        let name = words.first().map(|(_, cell)| String::clone(cell)).unwrap_or_default();
        Ok((name, numbered.into_iter().map(|(_, cell)| cell.as_str()).collect()))
    }

    fn name_and_ids<'r>(&self, row: &'r Row) -> Result<(String, Vec<&'r str>), UsageError> {
        if self.worksheet.is_none() && self.columns.ids.is_empty() && self.columns.name.is_empty() {
            return self.guess_name_and_ids(row);
        }
        let filled = |columns: &[usize]| -> Vec<&str> {
            columns.iter().map(|column| row.cell(*column)).filter(|cell| !cell.is_empty()).collect()
        };
        Ok((filled(&self.columns.name).join(" "), filled(&self.columns.ids)))
    }

    fn platform_of(&self, row: &Row) -> Option<Platform> {
        if let Some(worksheet) = &self.worksheet {
            return worksheet.participant(row).map(Platform::Moodle);
        }
        let id = row.cell(self.table.column(&["id"]));
        // A spreadsheet may have made it `101.0`. What is no number rules nobody out.
        let number: u64 = id.strip_suffix(".0").unwrap_or(id).parse().ok()?;
        self.is_canvas().then(|| Platform::Canvas(number.to_string()))
    }

    /// Has the next member be found by their name, their ids and their account.
    fn index_next(&mut self, row: &Row, name: &str, ids: &[&str]) {
        let at = self.people.len();
        let spellings =
            ids.iter().flat_map(|id| id.split([';', ',']).flat_map(|id| [id, id.split('@').next().unwrap_or(id)]));
        for key in spellings.map(id_key).filter(|key| !key.is_empty()) {
            self.ids.entry(key).or_default().insert(at);
        }
        for key in name_keys(name) {
            self.names.entry(key).or_default().insert(at);
        }
        let account = row.cell(self.table.column(&["githubusername"])).to_lowercase();
        if !account.is_empty() {
            self.accounts.insert(account, at);
        }
    }

    fn enrol(&mut self, row: Row) -> Result<(), UsageError> {
        let (name, ids) = self.name_and_ids(&row)?;
        if let Some(rounded) =
            ids.iter().find(|id| id.to_lowercase().contains("e+") && crate::table::number(id).is_some())
        {
            let message =
                format!("a spreadsheet has rounded the id to {rounded}. Format the column as text, and save it again");
            return Err(self.table.mistake(&row, &message));
        }
        let platform = self.platform_of(&row);
        let is_remark =
            ids.is_empty() && platform.is_none() && (name.is_empty() || self.is_canvas() || self.worksheet.is_some());
        if is_remark || NOBODY.contains(&&*plain(&name)) {
            return Ok(());
        }
        if let Some(twin) = self.people.iter().rev().take(REPEAT_WINDOW).find(|person| person.row.cells == row.cells) {
            let path = self.table.path.display();
            self.warnings.push(format!("{path}:{} repeats line {}, and counts once", row.line, twin.row.line));
            return Ok(());
        }
        let role = self.role_in(&row)?;
        self.index_next(&row, &name, &ids);
        let id = ids.first().map(|id| id.to_string());
        let name = if name.is_empty() { id.clone().unwrap_or_else(|| row.cell(0).into()) } else { name };
        let keys = ids.iter().map(|id| id.to_lowercase()).collect();
        self.people.push(Member { name, id, keys, platform, role, row });
        for column in self.columns.teams.clone() {
            let member = self.people.len() - 1;
            let team = self.people[member].row.cell(column).to_owned();
            self.join(&team, member);
        }
        Ok(())
    }
}
