//! Pairs a roster's rows with the people of the ledger, from the surest sign to the weakest. It changes nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::str::FromStr;

use judge_model::plain;

use crate::ledger::{Enrolment, Listed, People, Person, PersonId};
use crate::roster::id_key;
use crate::spelling::{are_alike, words};

/// Beyond this many pairs of a new row and someone who has left, they are not compared for alike names. That is 500 of
/// each, and every pair costs an edit distance.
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
        match text {
            "name" => Ok(Self::Name),
            "id" => Ok(Self::Id),
            _ => Err("write name or id"),
        }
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

pub(super) fn index<T: Ord + Copy>(items: impl Iterator<Item = (T, Vec<String>)>) -> HashMap<String, BTreeSet<T>> {
    let mut index: HashMap<String, BTreeSet<T>> = HashMap::new();
    for (item, texts) in items {
        for text in texts {
            index.entry(text).or_default().insert(item);
        }
    }
    index
}

/// A row and a person who have a text in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    row: usize,
    person: PersonId,
    /// Whether no other row and nobody else has that text.
    is_only: bool,
}

struct Matcher<'a> {
    rows: &'a [Listed],
    /// Who each row is, once that is known.
    found: Vec<Option<PersonId>>,
    /// Those whom no row has been found for yet.
    left: BTreeMap<PersonId, Vec<Listed>>,
}

impl Matcher<'_> {
    /// The rows and the people that are left and share a text.
    fn sharing(&self, texts: Texts) -> Vec<Candidate> {
        let rows = self.rows.iter().enumerate().filter(|(row, _)| self.found[*row].is_none());
        let rows = index(rows.map(|(row, listed)| (row, texts(listed))));
        let people = index(self.left.iter().map(|(id, all)| (*id, all.iter().flat_map(texts).collect())));
        let mut pairs = Vec::new();
        for (text, rows) in &rows {
            let Some(people) = people.get(text) else { continue };
            let is_only = rows.len() == 1 && people.len() == 1;
            pairs.extend(rows.iter().zip(people.iter().cycle()).map(|(row, person)| Candidate {
                row: *row,
                person: *person,
                is_only,
            }));
            pairs.extend(people.iter().zip(rows.iter().cycle()).map(|(person, row)| Candidate {
                row: *row,
                person: *person,
                is_only,
            }));
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    fn pair_off(&mut self, texts: Texts, allows: impl Fn(&Listed, PersonId, &[Listed]) -> bool) {
        for Candidate { row, person, is_only } in self.sharing(texts) {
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
        let pairs = |texts: Texts| self.sharing(texts).into_iter().map(|candidate| (candidate.row, candidate.person));
        let mut questions: BTreeSet<(usize, PersonId)> = BTreeSet::new();
        if by != Some(MatchBy::Id) {
            questions.extend(pairs(NAME));
        }
        if by != Some(MatchBy::Name) {
            questions.extend(pairs(ID));
        }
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

pub(super) struct Pairing {
    /// Who each row is. `None` for one who is new, or in question.
    pub(super) found: Vec<Option<PersonId>>,
    /// The same without the teacher's word.
    pub(super) certain: Vec<Option<PersonId>>,
    /// Each row that may or may not be someone, with that person.
    pub(super) questions: BTreeSet<(usize, PersonId)>,
}

/// `stakes` are those who have something that could go to the wrong person.
pub(super) fn pair(rows: &[Listed], people: &People, stakes: &BTreeSet<PersonId>, by: Option<MatchBy>) -> Pairing {
    let was_enrolled = |person: &&Person| match person.enrolment {
        Enrolment::Enrolled => true,
        Enrolment::Unplaced => false,
        Enrolment::Removed | Enrolment::MergedInto(_) => person.listed.is_some() || person.labels.is_empty(),
    };
    let left = people.iter().filter(was_enrolled).map(|person| (person.id, identities(person))).collect();
    let mut matcher = Matcher { rows, found: vec![None; rows.len()], left };
    // One who was merged into another is only a second name for them, and must not stand in their way.
    let is_merged = |id: &PersonId| people.survivor(*id) != *id;
    let merged: BTreeMap<_, _> = matcher.left.extract_if(.., |id, _| is_merged(id)).collect();
    matcher.pair_off_the_certain(stakes);
    let others = std::mem::replace(&mut matcher.left, merged);
    matcher.pair_off(NAME_AND_ID, |_, _, _| true);
    matcher.pair_off(SPELLING, |row, _, _| row.id.is_none());
    matcher.left = others;
    let certain = matcher.found.clone();
    match by {
        Some(MatchBy::Name) => matcher.pair_off(NAME, |_, _, _| true),
        Some(MatchBy::Id) => {
            matcher.pair_off(ID, |_, _, _| true);
            matcher.pair_off(LOGIN, |_, _, _| true);
        }
        None => {}
    }
    matcher.left.retain(|person, _| stakes.contains(person));
    Pairing { questions: matcher.questions(by), found: matcher.found, certain }
}
