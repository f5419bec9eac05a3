//! Finds the person behind the name on some files, where the roster does not have that name, or there is no roster.

use std::collections::{BTreeSet, HashMap};

use judge_model::{Error, Platform, plain};

use crate::Owner;
use crate::intake::Seat;
use crate::ledger::{Enrolment, People, Person, PersonId, Tables};

/// Moodle numbers a student anew for each assignment, and so does Canvas under anonymous grading.
fn is_lasting(platform: &Platform) -> bool {
    !matches!(platform, Platform::Moodle(_)) && !platform.number().starts_with("anon")
}

/// From the surest sign that two downloads mean the same person to the weakest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sign {
    Number,
    Label,
    Name,
}

fn signs_of_label(owner: &Owner) -> [(Sign, Option<String>); 3] {
    [
        (
            Sign::Number,
            owner.platform.as_ref().filter(|platform| is_lasting(platform)).map(|platform| format!("{platform:?}")),
        ),
        (Sign::Label, Some(owner.full_label().to_lowercase())),
        (Sign::Name, Some(plain(&owner.label)).filter(|name| !name.is_empty())),
    ]
}

fn has_other_number(person: &Person, owner: &Owner) -> bool {
    let Some(number) = owner.platform.as_ref().filter(|platform| is_lasting(platform)) else { return false };
    let mut of_kind =
        person.platforms().filter(|other| std::mem::discriminant(*other) == std::mem::discriminant(number));
    of_kind.any(|other| is_lasting(other) && other != number)
}

fn index(people: &People, on_roster: &BTreeSet<PersonId>) -> HashMap<(Sign, String), BTreeSet<PersonId>> {
    let mut index: HashMap<(Sign, String), BTreeSet<PersonId>> = HashMap::new();
    for person in people.iter().filter(|person| people.survivor(person.id) == person.id) {
        let mut signs: Vec<(Sign, Option<String>)> = person.labels.iter().flat_map(signs_of_label).collect();
        signs.extend(person.platforms().map(|platform| (Sign::Number, Some(format!("{platform:?}")))));
        signs.extend([&person.name].into_iter().chain(&person.roster_id).map(|name| (Sign::Name, Some(plain(name)))));
        // The roster has had its say on names, and was not sure.
        signs.retain(|(sign, _)| *sign != Sign::Name || !on_roster.contains(&person.id));
        for (sign, text) in signs {
            index.entry((sign, text.unwrap_or_default())).or_default().insert(person.id);
        }
    }
    index
}

/// Fills in the seats that are still open, wherever exactly one of them and exactly one person have the same sign of a kind.
fn match_by_sign(
    wanted: Sign,
    seats: &[Seat],
    found: &mut [Option<PersonId>],
    people: &People,
    index: &HashMap<(Sign, String), BTreeSet<PersonId>>,
) {
    let taken: BTreeSet<PersonId> = found.iter().flatten().copied().collect();
    let mut open: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, seat) in seats.iter().enumerate().filter(|(at, _)| found[*at].is_none()) {
        let mut signs = seat.owners.first().into_iter().flat_map(signs_of_label);
        if let Some((_, Some(text))) = signs.find(|(sign, _)| *sign == wanted) {
            open.entry(text).or_default().push(at);
        }
    }
    for (text, places) in open {
        let [at] = places[..] else { continue };
        let only = index.get(&(wanted, text)).filter(|candidates| candidates.len() == 1).and_then(BTreeSet::first);
        let Some(person) = only.and_then(|id| people.get(*id)) else { continue };
        let is_free = wanted != Sign::Name || !taken.contains(&person.id);
        if is_free && (wanted == Sign::Number || !has_other_number(person, &seats[at].owners[0])) {
            found[at] = Some(person.id);
        }
    }
}

/// Who each seat is. `enrolled` has a person for each row of the roster. Whoever is not known is added, as unplaced.
pub(crate) fn place(tables: &Tables<'_>, seats: &[Seat], enrolled: &[PersonId]) -> Result<Vec<PersonId>, Error> {
    let mut people = tables.people()?;
    let index = index(&people, &enrolled.iter().map(|id| people.survivor(*id)).collect());
    let mut found: Vec<Option<PersonId>> =
        seats.iter().map(|seat| Some(people.survivor(enrolled[seat.row?]))).collect();
    for sign in [Sign::Number, Sign::Label, Sign::Name] {
        match_by_sign(sign, seats, &mut found, &people, &index);
    }
    let mut placed = Vec::new();
    for (seat, found) in seats.iter().zip(found) {
        let known = found.and_then(|id| people.0.remove(&id));
        let label = seat.owners.first().map_or("", |owner| &owner.label);
        let mut person = known.clone().unwrap_or_else(|| Person::new(label, None, Enrolment::Unplaced));
        for owner in &seat.owners {
            if !person.labels.contains(owner) {
                person.labels.push(owner.clone());
            }
        }
        if known.as_ref() != Some(&person) {
            tables.keep_person(&mut person)?;
        }
        placed.push(person.id);
        people.0.insert(person.id, person);
    }
    Ok(placed)
}
