//! Matches a roster to the people of the ledger.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::str::FromStr;

use judge_model::{Context, Error, plain, some_of};

use super::changing::join;
use super::{are_alike, words};
use crate::ledger::{Enrolment, Listed, People, Person, PersonId, Tables};
use crate::roster::{Match, Roster, id_key};

/// How many of the open questions a message lists.
const MOST_SHOWN: usize = 8;
/// Beyond this many pairs of a new row and someone who has left, they are not compared for alike names.
const MOST_PAIRS: usize = 250_000;

/// The teacher's word on what to go by, where a roster's names and ids disagree with the ledger's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchBy {
    Name,
    Id,
}

impl FromStr for MatchBy {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        [("name", Self::Name), ("id", Self::Id)]
            .into_iter()
            .find(|(name, _)| *name == text)
            .map(|(_, by)| by)
            .ok_or("write name or id")
    }
}

/// Gives the texts by which a row and a person are taken for the same, if nobody else that is left has that text.
type Texts = fn(&Listed) -> Vec<String>;

fn name_of(listed: &Listed) -> String {
    Some(words(&listed.name).join(" ")).filter(|name| !name.is_empty()).unwrap_or_else(|| listed.name.clone())
}

/// Every id, and the platform's number, which an id may once have stood for.
fn keys_of(listed: &Listed) -> impl Iterator<Item = String> {
    let id = listed.id.iter().map(|id| id.to_lowercase());
    id.chain(listed.keys.iter().cloned()).chain(listed.platform.iter().map(|platform| platform.number().into()))
}

fn addresses(listed: &Listed) -> Vec<String> {
    listed.keys.iter().filter(|key| key.contains('@')).cloned().collect()
}

const NAME_AND_ADDRESS: Texts =
    |listed| addresses(listed).iter().map(|key| format!("{}\n{key}", name_of(listed))).collect();
const NAME_AND_ID: Texts = |listed| listed.id.iter().map(|id| format!("{}\n{id}", name_of(listed))).collect();
const NAME_AND_KEY: Texts = |listed| keys_of(listed).map(|key| format!("{}\n{key}", name_of(listed))).collect();
const NAME_AND_LOGIN: Texts =
    |listed| LOGIN(listed).iter().map(|login| format!("{}\n{login}", name_of(listed))).collect();
const SPELLING: Texts = |listed| vec![listed.name.clone()];
const NAME: Texts = |listed| vec![name_of(listed)];
const ID: Texts = |listed| listed.id.iter().map(|id| id_key(id)).collect();
const KEY: Texts = |listed| keys_of(listed).collect();
/// One list has `ann@example.edu` where another has the login `ann`.
const LOGIN: Texts = |listed| {
    let logins = listed.keys.iter().filter_map(|key| key.split('@').next());
    logins.filter(|login| login.contains(char::is_alphabetic)).map(String::from).collect()
};

/// Someone as the last roster had them, and as the teacher has named them since.
fn identities(person: &Person) -> Vec<Listed> {
    let named = Listed { name: person.name.clone(), id: person.roster_id.clone(), ..Listed::default() };
    person.listed.iter().cloned().chain([named]).collect()
}

fn index<T: Ord + Copy>(items: impl Iterator<Item = (T, Vec<String>)>) -> HashMap<String, BTreeSet<T>> {
    let mut index: HashMap<String, BTreeSet<T>> = HashMap::new();
    for (item, texts) in items {
        texts.into_iter().for_each(|text| _ = index.entry(text).or_default().insert(item));
    }
    index
}

struct Matcher<'a> {
    rows: &'a [Listed],
    /// Who each row is, once that is known.
    found: Vec<Option<PersonId>>,
    /// Those whom no row has been found for yet.
    left: BTreeMap<PersonId, Vec<Listed>>,
}

impl Matcher<'_> {
    /// The rows and the people that are left and share a text. Each pair says whether it is the only one with that text.
    fn sharing(&self, texts: Texts) -> Vec<(usize, PersonId, bool)> {
        let rows = self.rows.iter().enumerate().filter(|(row, _)| self.found[*row].is_none());
        let rows = index(rows.map(|(row, listed)| (row, texts(listed))));
        let people = index(self.left.iter().map(|(id, all)| (*id, all.iter().flat_map(texts).collect())));
        let mut pairs = Vec::new();
        for (text, rows) in &rows {
            let Some(people) = people.get(text) else { continue };
            let is_only = rows.len() == 1 && people.len() == 1;
            pairs.extend(rows.iter().zip(people.iter().cycle()).map(|(row, person)| (*row, *person, is_only)));
            pairs.extend(people.iter().zip(rows.iter().cycle()).map(|(person, row)| (*row, *person, is_only)));
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    fn pair_off(&mut self, texts: Texts, allows: impl Fn(&Listed, PersonId, &[Listed]) -> bool) {
        for (row, person, is_only) in self.sharing(texts) {
            let is_free = is_only && self.found[row].is_none();
            if is_free && self.left.get(&person).is_some_and(|known| allows(&self.rows[row], person, known)) {
                self.found[row] = Some(person);
                self.left.remove(&person);
            }
        }
    }

    /// Pairs off all that can mean only one thing.
    fn pair_off_the_certain(&mut self, stakes: &BTreeSet<PersonId>) {
        let row_names = index(self.rows.iter().enumerate().map(|(row, listed)| (row, NAME(listed))));
        let known_names = index(self.left.iter().map(|(id, all)| (*id, all.iter().flat_map(NAME).collect())));
        for texts in [NAME_AND_ADDRESS, NAME_AND_ID, NAME_AND_KEY, NAME_AND_LOGIN] {
            self.pair_off(texts, |_, _, _| true);
        }
        let lacks_id =
            |row: &Listed, known: &[Listed]| row.id.is_none() || known.iter().all(|listed| listed.id.is_none());
        self.pair_off(SPELLING, |row, _, known| row.id.is_none() && known.iter().all(|listed| listed.id.is_none()));
        self.pair_off(NAME, |row, person, known| lacks_id(row, known) || !stakes.contains(&person));
        // A name has changed only if the old one is gone and the new one is new. Otherwise the ids have moved.
        let is_renaming = |row: &Listed, known: &[Listed]| {
            !known_names.contains_key(&name_of(row))
                && known.iter().all(|listed| !row_names.contains_key(&name_of(listed)))
        };
        self.pair_off(addresses, |row, _, known| is_renaming(row, known));
        let has_no_name = |listed: &Listed| listed.id.as_deref().is_some_and(|id| plain(id) == plain(&listed.name));
        for texts in [KEY, LOGIN] {
            self.pair_off(texts, |row, _, known| {
                let is_respelt =
                    |listed: &Listed| has_no_name(listed) || has_no_name(row) || are_alike(&listed.name, &row.name);
                is_renaming(row, known) && known.iter().any(is_respelt)
            });
        }
    }

    /// The rows that are left and may yet be someone who is left.
    fn questions(&self, by: Option<MatchBy>) -> BTreeSet<(usize, PersonId)> {
        let pairs = |texts: Texts| self.sharing(texts).into_iter().map(|(row, person, _)| (row, person));
        let mut questions: BTreeSet<(usize, PersonId)> = BTreeSet::new();
        questions.extend(pairs(NAME).filter(|_| by != Some(MatchBy::Id)));
        questions.extend(pairs(ID).filter(|_| by != Some(MatchBy::Name)));
        // `--match-by name` says that the ids were given out anew. It says nothing of logins.
        let by_id: BTreeSet<(usize, PersonId)> = pairs(ID).collect();
        questions.extend(pairs(LOGIN).filter(|pair| !by_id.contains(pair)));
        let rows: Vec<usize> = (0..self.rows.len()).filter(|row| self.found[*row].is_none()).collect();
        if by.is_none() && rows.len() * self.left.len() <= MOST_PAIRS {
            for (person, known) in &self.left {
                let is_alike =
                    |row: &&usize| known.iter().any(|listed| are_alike(&listed.name, &self.rows[**row].name));
                questions.extend(rows.iter().filter(is_alike).map(|row| (*row, *person)));
            }
        }
        questions
    }
}

fn ask(roster: &Roster, people: &People, questions: &BTreeSet<(usize, PersonId)>) -> Error {
    let line = |(row, person): &(usize, PersonId)| {
        let row = &roster.people[*row];
        let listed = Person::new(&row.name, row.id.clone(), Enrolment::Enrolled).describe();
        let known = people.get(*person).map(Person::describe).unwrap_or_default();
        format!("  line {}: {listed} may or may not be {known}, who is #{person}\n", row.row.line)
    };
    let mut lines: String = questions.iter().take(MOST_SHOWN).map(line).collect();
    lines.extend((questions.len() > MOST_SHOWN).then(|| format!("  and {} more\n", questions.len() - MOST_SHOWN)));
    let message = format!(
        "{} does not agree with the course on who is who, so nothing was changed:\n{lines}\
        If these are the same people under other ids, give --match-by name. If each id is still the same person, under another name, give --match-by id.\n\
        A roster of another course needs another --out.\n\
        For one student, say who they are now with `judge course rename '#N' --name NAME --id ID`, or that they are new with \
        `judge course add NAME --id ID`. Namesakes need a column of ids",
        roster.table.path.display()
    );
    Error::usage("roster", message)
}

/// Who each row of the roster is. Those who are new are added, and whoever was known only by the name on their files is
/// joined to the row that has that name.
pub(crate) fn enrol(
    tables: &Tables<'_>,
    roster: &Roster,
    by: Option<MatchBy>,
    context: &Context,
) -> Result<Vec<PersonId>, Error> {
    let people = tables.people()?;
    let rows = roster.listings();
    let was_enrolled = |person: &&Person| match person.enrolment {
        Enrolment::Enrolled => true,
        Enrolment::Unplaced => false,
        Enrolment::Removed | Enrolment::MergedInto(_) => person.listed.is_some() || person.labels.is_empty(),
    };
    let left = people.iter().filter(was_enrolled).map(|person| (person.id, identities(person))).collect();
    let mut matcher = Matcher { rows: &rows, found: vec![None; rows.len()], left };
    let stakes = BTreeSet::from_iter(tables.people_with_a_stake()?);
    // One who was merged into another is only a second name for them, and must not stand in their way.
    let is_merged = |id: &PersonId| people.survivor(*id) != *id;
    let merged: BTreeMap<_, _> = matcher.left.extract_if(.., |id, _| is_merged(id)).collect();
    matcher.pair_off_the_certain(&stakes);
    let others = std::mem::replace(&mut matcher.left, merged);
    matcher.pair_off(NAME_AND_ID, |_, _, _| true);
    matcher.pair_off(SPELLING, |row, _, _| row.id.is_none());
    matcher.left = others;
    let certain = matcher.found.clone();
    match by {
        Some(MatchBy::Name) => matcher.pair_off(NAME, |_, _, _| true),
        Some(MatchBy::Id) => [ID, LOGIN].into_iter().for_each(|texts| matcher.pair_off(texts, |_, _, _| true)),
        None => {}
    }
    matcher.left.retain(|person, _| stakes.contains(person));
    let questions = matcher.questions(by);
    if !questions.is_empty() {
        return Err(ask(roster, &people, &questions));
    }
    let mut enrolled = Vec::new();
    let mut changes = Vec::new();
    for ((listed, found), certain) in rows.iter().zip(matcher.found).zip(certain) {
        let known = found.and_then(|id| people.get(id));
        let mut person = known.cloned().unwrap_or_else(|| Person::new(&listed.name, None, Enrolment::Enrolled));
        follow(&mut person, listed);
        if known != Some(&person) {
            tables.keep_person(&mut person)?;
        }
        if let Some(known) = known.filter(|_| certain.is_none()) {
            let change = format!("{} is now {}", known.describe(), person.describe());
            tables.note_ruling_on_person(person.id, &format!("{change}, by --match-by"))?;
            changes.push(change);
        }
        enrolled.push(person.id);
    }
    if !changes.is_empty() {
        context.warn(format!("by --match-by, with their work and their links: {}", some_of(&changes, MOST_SHOWN)));
    }
    place_the_unplaced(tables, roster, &enrolled)?;
    Ok(enrolled)
}

/// Takes over what the roster has changed. What it has not changed stays as the teacher has it.
fn follow(person: &mut Person, listed: &Listed) {
    let before = person.listed.replace(listed.clone());
    if before.as_ref().is_none_or(|before| before.name != listed.name) {
        person.name.clone_from(&listed.name);
    }
    // A list that has only their address, as a worksheet may, says nothing of their id.
    let is_address = |id: &Option<String>| id.as_ref().map(|id| id.contains('@'));
    let is_poorer = is_address(&listed.id) == Some(true) && is_address(&person.roster_id) == Some(false);
    if listed.id.is_some() && !is_poorer && before.is_none_or(|before| before.id != listed.id) {
        person.roster_id.clone_from(&listed.id);
    }
}

fn place_the_unplaced(tables: &Tables<'_>, roster: &Roster, enrolled: &[PersonId]) -> Result<(), Error> {
    let people = tables.people()?;
    let unplaced: Vec<&Person> = people.iter().filter(|person| person.enrolment == Enrolment::Unplaced).collect();
    let labels = index(
        unplaced.iter().map(|person| (person.id, person.labels.iter().map(|owner| owner.label.clone()).collect())),
    );
    for person in unplaced {
        let rows =
            person.labels.iter().find_map(|owner| match roster.find(owner, labels[&owner.label].len() > 1, true) {
                Match::One(row) => Some(vec![row]),
                Match::Team(members) => Some(members),
                Match::ForOthersToo(_) | Match::Unsure(_) => None,
            });
        let targets: BTreeSet<PersonId> = rows.iter().flatten().map(|row| people.survivor(enrolled[*row])).collect();
        if !targets.is_empty() && !targets.contains(&person.id) {
            join(tables, person.id, &Vec::from_iter(targets), "the roster")?;
        }
    }
    Ok(())
}
