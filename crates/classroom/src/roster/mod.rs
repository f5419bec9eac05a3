//! Who is in the class: a plain list, a Canvas gradebook or a Moodle grading worksheet.

mod columns;
mod matching;
mod worksheet;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use judge_model::{Platform, RosterColumns, UsageError, plain};

use self::columns::Columns;
use self::worksheet::Worksheet;
use crate::table::{Row, Table};

pub use self::columns::ChosenColumns;
pub(crate) use self::matching::Match;

/// Rows of a Canvas gradebook, and of lists, that are no students.
const NOBODY: [&str; 7] = ["pointspossible", "studenttest", "teststudent", "total", "average", "합계", "평균"];

/// The headings of when work was handed in: anyone's, Moodle's, GitHub Classroom's and Gradescope's.
pub(crate) const SUBMITTED: &[&str] =
    &["submitted", "submittedat", "lastmodifiedsubmission", "submissiontimestamp", "submissiontime", "제출일시"];

pub(crate) struct Person {
    pub(crate) name: String,
    pub(crate) id: Option<String>,
    pub(crate) platform: Option<Platform>,
    pub(crate) late: bool,
    pub(crate) row: Row,
}

pub(crate) struct Roster {
    pub(crate) table: Table,
    pub(crate) people: Vec<Person>,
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
}

/// An id without the zeros that a spreadsheet would drop, or the `.0` that it would add.
fn id_key(id: &str) -> String {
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
        let has_digit = |row: &Row| row.cells.iter().any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
        // A header in another language is the one row without a number.
        if table.header.is_empty()
            && let Some(first) = table.rows.iter().position(has_digit).filter(|first| *first > 0)
            && table.rows[first..].iter().all(has_digit)
            && table.rows[first - 1].cells.len() > 1
        {
            table.header = table.rows.drain(..first).next_back().map(|row| row.cells).unwrap_or_default();
        }
        let worksheet = Worksheet::of(&table)?;
        let mut columns = Columns::of(&table, chosen)?;
        if let Some(worksheet) = &worksheet {
            worksheet.amend(&mut columns);
        }
        let mut roster = Self {
            columns,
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
        for Person { name, row, .. } in &groups.people {
            let ids = groups.columns.ids.iter().map(|column| row.cell(*column));
            let known = ids.chain([name.as_str()]).map(|text| (text, self.called(text)));
            // Two kinds of id can share a number, so a member's name must not speak against it.
            let named = self.called(name);
            let found = known
                .filter(|(text, rows)| !text.is_empty() && rows.len() == 1)
                .map(|(_, rows)| rows[0])
                .find(|own| named.is_empty() || named.contains(own));
            let message = format!(
                "`{name}` is no one student of {}. Write the name or the id as that has it",
                self.table.path.display()
            );
            let member = found.ok_or_else(|| groups.table.mistake(row, &message))?;
            groups.columns.teams.iter().for_each(|column| self.join(row.cell(*column), member));
        }
        Ok(())
    }

    fn join(&mut self, team: &str, member: usize) {
        if !plain(team).is_empty() {
            self.teams.entry(plain(team)).or_default().entry(team.to_lowercase()).or_default().insert(member);
        }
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

    /// Whether it says things that hold for one assignment only.
    pub(crate) fn is_of_one_assignment(&self) -> bool {
        self.worksheet.is_some() || self.times().is_some()
    }

    /// The members of the one team of this name.
    pub(crate) fn members(&self, team: &str) -> Vec<usize> {
        // `Team 1-1` and `Team 11` are alike without their punctuation.
        let Some(alike) = self.teams.get(&plain(team)) else { return Vec::new() };
        let own = alike.get(&team.to_lowercase()).or(alike.values().next().filter(|_| alike.len() == 1));
        own.into_iter().flatten().copied().collect()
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

    fn enrol(&mut self, row: Row) -> Result<(), UsageError> {
        let table = &self.table;
        let filled = |columns: &[usize]| -> Vec<&str> {
            columns.iter().map(|column| row.cell(*column)).filter(|cell| !cell.is_empty()).collect()
        };
        let (mut name, mut ids) = (filled(&self.columns.name).join(" "), filled(&self.columns.ids));
        if self.worksheet.is_none() && self.columns.ids.is_empty() && self.columns.name.is_empty() {
            // Without headings, a name is what has no digits, and a row's own number is no id.
            let counts =
                |cell: &&str| !cell.is_empty() && (row.cells.len() == 1 || cell.parse() != Ok(self.people.len() + 1));
            let cells = row.cells.iter().map(String::as_str).filter(counts);
            let (numbered, words): (Vec<&str>, Vec<&str>) =
                cells.partition(|cell| cell.contains(|c: char| c.is_ascii_digit() || c == '@'));
            (name, ids) = (words.first().copied().unwrap_or_default().into(), numbered);
        }
        if let Some(rounded) =
            ids.iter().find(|id| id.to_lowercase().contains("e+") && crate::table::number(id).is_some())
        {
            return Err(table.mistake(
                &row,
                &format!("a spreadsheet has rounded the id to {rounded}. Format the column as text, and save it again"),
            ));
        }
        let platform = match &self.worksheet {
            Some(worksheet) => worksheet.participant(&row).map(Platform::Moodle),
            None => Some(row.cell(table.column(&["id"])))
                .filter(|id| self.is_canvas() && !id.is_empty())
                .map(|id| Platform::Canvas(id.into())),
        };
        let is_remark =
            ids.is_empty() && platform.is_none() && (name.is_empty() || self.is_canvas() || self.worksheet.is_some());
        if is_remark || NOBODY.contains(&&*plain(&name)) {
            return Ok(());
        }
        let id = ids.first().map(|id| id.to_string());
        if let Some(twin) = self.people.iter().rev().take(5000).find(|person| person.row.cells == row.cells) {
            self.warnings.push(format!(
                "{}:{} repeats line {}, and counts once",
                table.path.display(),
                row.line,
                twin.row.line
            ));
            return Ok(());
        }
        let at = self.people.len();
        let spellings =
            ids.iter().flat_map(|id| id.split([';', ',']).flat_map(|id| [id, id.split('@').next().unwrap_or(id)]));
        for key in spellings.map(id_key).filter(|key| !key.is_empty()) {
            self.ids.entry(key).or_default().insert(at);
        }
        for key in name_keys(&name) {
            self.names.entry(key).or_default().insert(at);
        }
        let account = row.cell(table.column(&["githubusername"])).to_lowercase();
        self.accounts.extend((!account.is_empty()).then_some((account, at)));
        for column in self.columns.teams.clone() {
            self.join(row.cell(column), at);
        }
        let late = self.worksheet.as_ref().is_some_and(|worksheet| worksheet.is_late(&row));
        let name = if name.is_empty() { id.clone().unwrap_or_else(|| row.cell(0).into()) } else { name };
        self.people.push(Person { name, id, platform, late, row });
        Ok(())
    }
}
