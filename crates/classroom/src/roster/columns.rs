//! Which of a roster's columns hold the names, the ids, the teams, the roles and the sections.

use std::str::FromStr;

use judge_model::{UsageError, did_you_mean, plain};

use crate::table::Table;

// Headings, as `plain` leaves them, with spaces between. In each list the likelier come first.
const NAME: &str = "fullname studentname name student displayname 성명 이름 학생명 학생 전체이름 vollständigername nomcomplet \
    nombrecompleto 氏名 姓名";
const GIVEN: &str = "firstname givenname forename first vorname prénom nombre voornaam nome förnamn imię имя 名";
const FAMILY: &str = "lastname surname familyname last nachname familienname zuname nom nomdefamille apellidos apellido \
    achternaam cognome sobrenome efternamn nazwisko фамилия 성 姓";
const ID: &str = "학번 studentid studentnumber studentno sisuserid idnumber sid candidatenumber matrikelnummer 学籍番号 学号 id identifier \
    rosteridentifier userid sisloginid loginid login username user netid 아이디 사용자id handle github githubusername alias \
    aliases folder email emailaddress 이메일 이메일주소 mail canvasuserid";
const TEAM: &str =
    "groupname teamname group team gruppe groupe grupo gruppo groep группа 그룹 모둠 팀 조 グループ 小组";
const ROLE: &str = "role roles rolle rôle rol 역할";
const SECTION: &str = "section sections 분반";
const ROLES: [&str; 7] = ["name", "given", "family", "id", "group", "role", "section"];

/// What `--columns` says: for some roles, a heading or a column's number.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct ChosenColumns(Vec<(String, String)>);

impl FromStr for ChosenColumns {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pair =
            |part: &str| match part.split_once('=').map(|(role, heading)| (role.trim().to_lowercase(), heading.trim()))
            {
                Some((role, heading)) if ROLES.contains(&role.as_str()) => Ok((role, heading.to_owned())),
                _ => Err(format!(
                    "`{part}` names no column. Write ROLE=HEADING or ROLE=NUMBER, where ROLE is one of {}",
                    ROLES.join(", ")
                )),
            };
        text.split(',').map(pair).collect::<Result<_, _>>().map(Self)
    }
}

impl ChosenColumns {
    /// Whether a heading, made [`plain`], helps to find the header.
    pub(super) fn knows(&self, heading: &str) -> bool {
        [NAME, GIVEN, FAMILY, ID].iter().flat_map(|list| list.split(' ')).any(|known| known == heading)
            || self.0.iter().any(|(_, chosen)| chosen.parse::<usize>().is_err() && plain(chosen) == heading)
    }

    fn find(&self, table: &Table, role: &str) -> Result<Vec<usize>, UsageError> {
        let width = table.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let column = |(_, heading): &(String, String)| {
            let numbered =
                heading.parse::<usize>().ok().filter(|number| (1..=width).contains(number)).map(|number| number - 1);
            table.column(&[&plain(heading)]).or(numbered).ok_or_else(|| {
                let advice = did_you_mean(heading, table.header.iter().map(String::as_str));
                UsageError::new(
                    "usage",
                    format!("--columns: {} has no column `{heading}`. {advice}", table.path.display()),
                )
            })
        };
        self.0.iter().filter(|(chosen_for, _)| chosen_for == role).map(column).collect()
    }
}

#[derive(Default)]
pub(super) struct Columns {
    /// A name is these cells joined.
    pub(super) name: Vec<usize>,
    /// The first that is filled in is the student's id. Any may name their files.
    pub(super) ids: Vec<usize>,
    pub(super) teams: Vec<usize>,
    pub(super) role: Option<usize>,
    pub(super) section: Option<usize>,
    /// Whether a given name was found without a family name, or the reverse.
    pub(super) lacks_half_a_name: bool,
}

impl Columns {
    pub(super) fn of(table: &Table, chosen: &ChosenColumns) -> Result<Self, UsageError> {
        let usual = |headings: &str| table.column(&headings.split(' ').collect::<Vec<&str>>());
        let chosen_name = chosen.find(table, "name")?;
        let chosen_given = chosen.find(table, "given")?.first().copied();
        let chosen_family = chosen.find(table, "family")?.first().copied();
        let whole = usual(NAME);
        let given = chosen_given.or_else(|| usual(GIVEN));
        let family = chosen_family.or_else(|| usual(FAMILY));
        let name = match (whole, given, family) {
            _ if !chosen_name.is_empty() => chosen_name.clone(),
            (_, Some(given), Some(family)) if whole.is_none() || chosen_given.or(chosen_family).is_some() => {
                vec![given, family]
            }
            // Beside a column of given names, `Name` holds the family names.
            (Some(whole), Some(given), None) => vec![given, whole],
            (Some(whole), None, Some(family)) => vec![whole, family],
            _ => Vec::from_iter(whole.or(given).or(family)),
        };
        let lacks_half_a_name = chosen_name.is_empty() && whole.is_none() && name.len() == 1;
        let mut ids = chosen.find(table, "id")?;
        for column in ID.split(' ').filter_map(usual) {
            if !ids.contains(&column) && !name.contains(&column) {
                ids.push(column);
            }
        }
        let mut teams = chosen.find(table, "group")?;
        if teams.is_empty() {
            teams.extend(usual(TEAM));
        }
        // A column of that name may be about something else, such as who leads a team.
        let has_roles =
            |column: &usize| table.rows.iter().any(|row| super::staff::role_named(row.cell(*column)).is_some());
        let role = chosen.find(table, "role")?.first().copied().or_else(|| usual(ROLE).filter(has_roles));
        let section = chosen.find(table, "section")?.first().copied().or_else(|| usual(SECTION));
        Ok(Self { name, ids, teams, role, section, lacks_half_a_name })
    }

    /// The headings for each role, or numbers where there is no header.
    pub(super) fn headings(&self, table: &Table) -> [Vec<String>; 3] {
        let heading =
            |column: &usize| table.header.get(*column).cloned().unwrap_or_else(|| format!("column {}", column + 1));
        [&self.name, &self.ids, &self.teams].map(|columns| columns.iter().map(heading).collect())
    }
}
