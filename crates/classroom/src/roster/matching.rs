//! Finds who on the roster is behind the name on some files.

use std::collections::{BTreeSet, HashMap};

use judge_model::{Platform, find_words, plain};

use super::{Roster, id_key, name_keys};
use crate::Owner;
use crate::spelling::are_alike;

/// Numbers are places in the roster.
pub(crate) enum Match {
    One(usize),
    /// Every member of the team that the files are called after.
    Team(Vec<usize>),
    /// This student handed the files in under another name, as Canvas does for a group. Its other members are unknown.
    ForOthersToo(usize),
    /// Any of these, or anyone else.
    Unsure(Vec<usize>),
}

/// How far the name on some files can be trusted.
#[derive(Clone, Copy)]
pub(crate) struct Trust {
    /// Whether other files have the same name, under another of the platform's numbers.
    pub(crate) has_namesake: bool,
    /// Whether its encoding is certain.
    pub(crate) is_legible: bool,
}

/// Whether a platform's spelling of a name is this one's. Canvas leaves out spaces, and in places all but ASCII.
fn is_spelling_of(label: &str, name: &str) -> bool {
    let ascii = |text: &str| text.chars().filter(char::is_ascii_alphabetic).collect::<String>();
    let label = ascii(&plain(label));
    name_keys(name).iter().any(|key| ascii(key) == label)
}

fn shares_a_word(label: &str, name: &str) -> bool {
    name.split([' ', ',']).any(|word| find_words(label, word).is_some()) || plain(label).contains(&plain(name))
}

/// For one whose id is right. A name may be short for another, as `Ann` is for `Annie`.
fn may_be_called(name: &str, label: &str) -> bool {
    let starts = |text: &str| {
        Vec::from_iter(
            text.split([' ', ','])
                .filter_map(|word| plain(word).get(..3).filter(|start| start.is_ascii()).map(String::from)),
        )
    };
    shares_a_word(label, name)
        || are_alike(label, name)
        || starts(name).iter().any(|start| starts(label).contains(start))
}

impl Roster {
    /// Whether a text is, whole, someone's name, id or repository, or a team's name.
    pub(crate) fn has(&self, text: &str) -> bool {
        !self.called(text).is_empty() || self.repository_of(text).is_some() || self.teams.contains_key(&plain(text))
    }

    /// Those whose name or id a text is.
    pub(crate) fn called(&self, text: &str) -> Vec<usize> {
        self.ids.get(&id_key(text)).or_else(|| self.names.get(&plain(text))).into_iter().flatten().copied().collect()
    }

    /// The ends of a label that follow a hyphen, the longest first. GitHub Classroom calls a repository `ASSIGNMENT-OWNER`.
    fn endings(label: &str) -> impl Iterator<Item = &str> {
        label.match_indices('-').map(|(at, _)| &label[at + 1..])
    }

    fn repository_of(&self, label: &str) -> Option<usize> {
        Self::endings(label).find_map(|ending| self.accounts.get(&ending.to_lowercase())).copied()
    }

    fn team(&self, label: &str) -> Option<Match> {
        let mut names = vec![label];
        if !self.accounts.is_empty() {
            names.extend(Self::endings(label));
        }
        let (name, alike) = names.into_iter().find_map(|name| Some((name, self.teams.get(&plain(name))?)))?;
        Some(match self.members(name) {
            members if members.is_empty() => Match::Unsure(alike.values().flatten().copied().collect()),
            members => Match::Team(members),
        })
    }

    /// By the platform's number, where the roster has those.
    fn by_number(&self, owner: &Owner) -> Option<Match> {
        let label = &owner.label;
        let platform = owner.platform.as_ref()?;
        // The number on a Moodle group's folder is the group's, and may be a participant's too.
        if matches!(platform, Platform::Moodle(_))
            && self.called(label).is_empty()
            && let Some(team) = self.team(label)
        {
            return Some(team);
        }
        let row = self.people.iter().position(|person| person.platform.as_ref() == Some(platform))?;
        let name = &self.people[row].name;
        match platform {
            Platform::Canvas(number) if label != number && !is_spelling_of(label, name) => {
                let has_them = |team: &Match| matches!(team, Match::Team(members) if members.contains(&row));
                Some(self.team(label).filter(has_them).unwrap_or(Match::ForOthersToo(row)))
            }

            _ => Some(Match::One(row)),
        }
    }

    /// Moodle numbers its participants anew for each assignment, so there the name must agree too.
    fn name_speaks_against(&self, owner: &Owner, found: &Match) -> bool {
        let Match::One(row) = found else { return false };
        matches!(owner.platform, Some(Platform::Moodle(_)))
            && self.has_names()
            && !shares_a_word(&owner.label, &self.people[*row].name)
    }

    /// By an id that came with the files.
    fn by_id(&self, owner: &Owner) -> Option<Match> {
        let label = &owner.label;
        let row_of = |id: &String| self.ids.get(&id_key(id)).filter(|rows| rows.len() == 1)?.first().copied();
        let row = owner.ids.iter().find_map(row_of)?;
        let has_address = owner.ids.iter().any(|id| id.contains('@') && row_of(id) == Some(row));
        let has_name = owner.ids.contains(label)
            || self.called(label).contains(&row)
            || may_be_called(&self.people[row].name, label);
        // Students type their own ids, and another year's may be the same.
        Some(if has_address || has_name || !self.has_names() { Match::One(row) } else { Match::Unsure(vec![row]) })
    }

    /// Those whose key stands in a label as whole words. A key within a longer one does not count.
    fn within(keys: &HashMap<String, BTreeSet<usize>>, label: &str) -> BTreeSet<usize> {
        let text = plain(label);
        let stands = |key: &&String| {
            key.len() > 2
                && text.contains(*key)
                && (find_words(label, key).is_some()
                    || label.split(|c: char| !c.is_ascii_digit()).any(|digits| id_key(digits) == **key))
        };
        let found: Vec<&String> = keys.keys().filter(stands).collect();
        let longest =
            found.iter().filter(|key| !found.iter().any(|other| other != *key && other.contains(key.as_str())));
        longest.flat_map(|key| keys[*key].iter().copied()).collect()
    }

    /// A platform's number is trusted most, then an id that came with the files, then the whole label, then a team
    /// of that name, then an id or a name within the label.
    pub(crate) fn find(&self, owner: &Owner, Trust { has_namesake, is_legible }: Trust) -> Match {
        let label = &owner.label;
        let number = owner.platform.as_ref().map(Platform::number);
        if let [row] = self.called(&owner.full_label())[..]
            && number.is_some()
        {
            return Match::One(row);
        }
        if let Some(found) = self.by_number(owner)
            && !(is_legible && self.name_speaks_against(owner, &found))
        {
            return found;
        }
        if let Some(found) = self.by_id(owner) {
            return found;
        }
        let mut rows = self.called(label);
        if rows.is_empty() {
            if let Some(found) = self.repository_of(label).map(Match::One).or_else(|| self.team(label)) {
                return found;
            }
            let by_id = Self::within(&self.ids, label);
            let by_name = Self::within(&self.names, label);
            rows = match by_id.intersection(&by_name).copied().collect::<Vec<usize>>() {
                // One student's id beside another's name is a slip that only the teacher can mend.
                both if both.is_empty() => by_id.union(&by_name).copied().collect(),
                both => both,
            };
        }
        let is_canvas = matches!(owner.platform, Some(Platform::Canvas(_)));
        // A plain roster's ids may be Canvas's own.
        if let Some(row) = rows.iter().find(|row| is_canvas && self.people[**row].id.as_deref() == number) {
            return Match::One(*row);
        }
        match rows[..] {
            [row] if !has_namesake && self.may_be(owner, row) && !self.has_other_id(owner, row) => Match::One(row),
            _ => Match::Unsure(rows),
        }
    }

    /// For one whom no id has matched: whether the files and the roster each have a number for them.
    fn has_other_id(&self, owner: &Owner, row: usize) -> bool {
        let digits = |id: &String| id.chars().all(|c| c.is_ascii_digit()).then(|| id_key(id).len());
        // A number of another length is of another kind, such as a row's or a platform's own.
        let listed = self.people[row].id.as_ref().and_then(digits);
        listed.is_some() && owner.ids.iter().any(|id| digits(id) == listed)
    }

    /// Whether files that matched nobody could still be this student's. Only Canvas's numbers rule that out.
    pub(crate) fn may_be(&self, owner: &Owner, row: usize) -> bool {
        !matches!((&owner.platform, &self.people[row].platform), (Some(Platform::Canvas(number)), Some(Platform::Canvas(_))) if !number.starts_with("anon"))
    }
}
