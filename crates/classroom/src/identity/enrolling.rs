//! Matches a roster to the people of the ledger.

use std::collections::BTreeSet;

use judge_model::{Context, Error, some_of};

use super::changing::join;
use super::pairing::{MatchBy, Pairing, index, pair};
use crate::ledger::{Enrolment, Listed, People, Person, PersonId, Tables};
use crate::roster::{Match, Roster, Trust};

/// How many of the open questions a message lists. A roster of another course would ask one for every row.
const MOST_SHOWN: usize = 8;

fn ask(roster: &Roster, people: &People, questions: &BTreeSet<(usize, PersonId)>) -> Error {
    let line = |(row, person): &(usize, PersonId)| {
        let row = &roster.people[*row];
        let listed = Person::new(&row.name, row.id.clone(), Enrolment::Enrolled).describe();
        let known = people.get(*person).map(Person::describe).unwrap_or_default();
        format!("  line {}: {listed} may or may not be {known}, who is #{person}\n", row.row.line)
    };
    let mut lines: String = questions.iter().take(MOST_SHOWN).map(line).collect();
    if questions.len() > MOST_SHOWN {
        lines += &format!("  and {} more\n", questions.len() - MOST_SHOWN);
    }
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
    let stakes = BTreeSet::from_iter(tables.people_with_a_stake()?);
    let Pairing { found, certain, questions } = pair(&rows, &people, &stakes, by);
    if !questions.is_empty() {
        return Err(ask(roster, &people, &questions));
    }
    let mut enrolled = Vec::new();
    let mut changes = Vec::new();
    for ((listed, found), certain) in rows.iter().zip(found).zip(certain) {
        let known = found.and_then(|id| people.get(id));
        let mut person = known.cloned().unwrap_or_else(|| Person::new(&listed.name, None, Enrolment::Enrolled));
        follow(&mut person, listed);
        if known != Some(&person) {
            tables.keep_person(&mut person)?;
        }
        if let Some(known) = known
            && certain.is_none()
        {
            let change = format!("{} is now {}", known.describe(), person.describe());
            tables.note_change_to_person(person.id, &format!("{change}, by --match-by"))?;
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
        let trust = |label: &String| Trust { has_namesake: labels[label].len() > 1, is_legible: true };
        let rows = person.labels.iter().find_map(|owner| match roster.find(owner, trust(&owner.label)) {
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
