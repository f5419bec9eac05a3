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

/// Who each seat is. `enrolled` has a person for each row of the roster. Whoever is not known is added, as unplaced.
pub(crate) fn place(tables: &Tables<'_>, seats: &[Seat], enrolled: &[PersonId]) -> Result<Vec<PersonId>, Error> {
    let mut people = tables.people()?;
    let index = index(&people, &enrolled.iter().map(|id| people.survivor(*id)).collect());
    let mut found: Vec<Option<PersonId>> =
        seats.iter().map(|seat| Some(people.survivor(enrolled[seat.row?]))).collect();
    for wanted in [Sign::Number, Sign::Label, Sign::Name] {
        let taken: BTreeSet<PersonId> = found.iter().flatten().copied().collect();
        let text = |seat: &Seat| signs_of_label(seat.owners.first()?).into_iter().find(|(sign, _)| *sign == wanted)?.1;
        let texts: Vec<Option<String>> =
            seats.iter().zip(&found).map(|(seat, found)| text(seat).filter(|_| found.is_none())).collect();
        let mut uses: HashMap<&String, usize> = HashMap::new();
        texts.iter().flatten().for_each(|text| *uses.entry(text).or_default() += 1);
        for ((seat, text), found) in seats.iter().zip(&texts).zip(&mut found) {
            let Some(text) = text.as_ref().filter(|text| uses[text] == 1) else { continue };
            let is_it = |id: &PersonId| {
                let is_free = wanted != Sign::Name || !taken.contains(id);
                is_free
                    && people
                        .get(*id)
                        .is_some_and(|person| wanted == Sign::Number || !has_other_number(person, &seat.owners[0]))
            };
            let candidates = index.get(&(wanted, text.clone())).filter(|candidates| candidates.len() == 1);
            *found = candidates.and_then(|candidates| candidates.first().copied()).filter(is_it);
        }
    }
    let mut placed = Vec::new();
    for (seat, found) in seats.iter().zip(found) {
        let known = found.and_then(|id| people.0.remove(&id));
        let label = seat.owners.first().map_or("", |owner| &owner.label);
        let mut person = known.clone().unwrap_or_else(|| Person::new(label, None, Enrolment::Unplaced));
        for owner in &seat.owners {
            person.labels.extend((!person.labels.contains(owner)).then(|| owner.clone()));
        }
        if known.as_ref() != Some(&person) {
            tables.keep_person(&mut person)?;
        }
        placed.push(person.id);
        people.0.insert(person.id, person);
    }
    Ok(placed)
}
