//! Who is in the class: a plain list, a Canvas gradebook or a Moodle grading worksheet.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use judge_files::{find_words, plain};
use judge_problem::Error;

use crate::Platform;
use crate::intake::Owner;
use crate::table::{Row, Table};
use crate::worksheet::Worksheet;

// Headings, as `plain` leaves them. In each list the likelier come first.
const NAME: &[&str] = &[
    "fullname",
    "studentname",
    "name",
    "student",
    "displayname",
    "성명",
    "이름",
    "학생명",
    "학생",
    "전체이름",
    "vollständigername",
    "nomcomplet",
    "nombrecompleto",
    "氏名",
    "姓名",
];
const GIVEN: &[&str] = &["firstname", "givenname", "forename", "first", "vorname", "prénom", "nombre"];
const FAMILY: &[&str] = &["lastname", "surname", "familyname", "last", "nachname", "nom", "apellidos", "apellido"];
const ID: &[&str] = &[
    "학번",
    "studentid",
    "studentnumber",
    "studentno",
    "sisuserid",
    "idnumber",
    "sid",
    "matrikelnummer",
    "学籍番号",
    "学号",
    "id",
    "userid",
    "sisloginid",
    "loginid",
    "login",
    "username",
    "user",
    "netid",
    "아이디",
    "사용자id",
    "handle",
    "github",
    "githubusername",
    "alias",
    "aliases",
    "folder",
    "email",
    "emailaddress",
    "이메일",
    "이메일주소",
    "mail",
];
/// Rows of a Canvas gradebook, and of lists, that are no students.
const NOBODY: [&str; 7] = ["pointspossible", "studenttest", "teststudent", "total", "average", "합계", "평균"];

pub(crate) struct Person {
    pub(crate) name: String,
    pub(crate) id: Option<String>,
    pub(crate) platform: Option<Platform>,
    pub(crate) late: bool,
    pub(crate) row: Row,
}

pub struct Roster {
    pub(crate) table: Table,
    pub(crate) people: Vec<Person>,
    pub(crate) worksheet: Option<Worksheet>,
    pub(crate) warnings: Vec<String>,
    /// For each id and each name, made plain, the people who have it.
    ids: HashMap<String, BTreeSet<usize>>,
    names: HashMap<String, BTreeSet<usize>>,
}

pub(crate) enum Match {
    One(usize),
    /// Any of these, or nobody.
    Unsure(Vec<usize>),
}

impl Match {
    pub(crate) fn rows(self) -> Vec<usize> {
        match self {
            Self::One(row) => vec![row],
            Self::Unsure(rows) => rows,
        }
    }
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
    pub fn read(path: &Path) -> Result<Self, Error> {
        let known = |heading: &str| {
            [NAME, GIVEN, FAMILY, ID, crate::worksheet::HEADINGS].iter().any(|list| list.contains(&heading))
        };
        let mut table = Table::read(path, &known)?;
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
        let mut roster = Self {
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
            return Err(Error::new(
                "config",
                format!("{} lists no students. Give it a column called name or id", path.display()),
            ));
        }
        Ok(roster)
    }

    pub(crate) fn is_canvas(&self) -> bool {
        self.table.column(&["id"]).is_some_and(|id| id <= 2)
            && self.table.column(&["section"]).is_some()
            && self.table.column(&["sisloginid", "sisuserid"]).is_some()
    }

    fn enrol(&mut self, row: Row) -> Result<(), Error> {
        let table = &self.table;
        let [whole, given, family] = [NAME, GIVEN, FAMILY].map(|headings| table.column(headings));
        let columns: Vec<usize> = ID.iter().filter_map(|heading| table.column(&[heading])).collect();
        let mut ids: Vec<&str> = columns.iter().map(|column| row.cell(*column)).filter(|id| !id.is_empty()).collect();
        let mut name = match (&self.worksheet, given, family) {
            (Some(worksheet), ..) => row.cell(worksheet.name).to_owned(),
            (_, Some(_), _) | (_, _, Some(_)) if whole.is_none() || given.is_none() != family.is_none() => {
                format!("{} {}", row.cell(given.or(whole)), row.cell(family.or(whole))).trim().into()
            }
            _ => row.cell(whole).into(),
        };
        if self.worksheet.is_none() && columns.is_empty() && [whole, given, family] == [None; 3] {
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
        let late = self.worksheet.as_ref().is_some_and(|worksheet| worksheet.is_late(&row));
        let name = if name.is_empty() { id.clone().unwrap_or_else(|| row.cell(0).into()) } else { name };
        self.people.push(Person { name, id, platform, late, row });
        Ok(())
    }

    /// Whether a text is, whole, someone's name or id.
    pub(crate) fn has(&self, text: &str) -> bool {
        self.ids.contains_key(&id_key(text)) || self.names.contains_key(&plain(text))
    }

    /// Those whose name or id a text is.
    pub(crate) fn called(&self, text: &str) -> Vec<usize> {
        self.ids.get(&id_key(text)).or_else(|| self.names.get(&plain(text))).into_iter().flatten().copied().collect()
    }

    /// A platform's number is trusted most, then the whole label, then an id within it, then a name within it.
    pub(crate) fn find(&self, owner: &Owner, has_namesake: bool) -> Match {
        let numbered = |person: &Person| owner.platform.is_some() && person.platform == owner.platform;
        if let Some(row) = self.people.iter().position(numbered) {
            return Match::One(row);
        }
        let label = &owner.label;
        let within = |keys: &HashMap<String, BTreeSet<usize>>, text: &str| -> BTreeSet<usize> {
            let found: Vec<&String> = keys
                .keys()
                .filter(|key| {
                    key.len() > 2
                        && text.contains(*key)
                        && (find_words(label, key).is_some()
                            || label.split(|c: char| !c.is_ascii_digit()).any(|digits| id_key(digits) == **key))
                })
                .collect();
            let longest =
                found.iter().filter(|key| !found.iter().any(|other| other != *key && other.contains(key.as_str())));
            longest.flat_map(|key| keys[*key].iter().copied()).collect()
        };
        let mut rows = self.called(label);
        if rows.is_empty() {
            let (by_id, by_name) = (within(&self.ids, &plain(label)), within(&self.names, &plain(label)));
            rows = match by_id.intersection(&by_name).copied().collect::<Vec<usize>>() {
                // One student's id beside another's name is a slip that only the teacher can mend.
                both if both.is_empty() => by_id.union(&by_name).copied().collect(),
                both => both,
            };
        }
        let is_other = |row: &usize| {
            matches!(
                (&owner.platform, &self.people[*row].platform),
                (Some(Platform::Canvas(_)), Some(Platform::Canvas(_)))
            )
        };
        match rows[..] {
            [row] if !has_namesake && !is_other(&row) => Match::One(row),
            _ => Match::Unsure(rows),
        }
    }
}
