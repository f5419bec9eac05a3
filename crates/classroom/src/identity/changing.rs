//! The teacher's changes to people: add, rename, merge and remove. Each is noted in the ledger, and none deletes any work.

use judge_model::{Error, nearest, plain, printable};

use super::looks::{has_unseen, is_disguised, look_alike};
use crate::field::Field;
use crate::ledger::{Enrolment, Entry, People, Person, PersonId, Scope, Tables};

/// In characters. Anyone may join an open server, and their name must fit everyone's scoreboard. The forms have the same limit.
const LONGEST_NAME: usize = 60;

fn refuse<T>(message: String) -> Result<T, Error> {
    Err(Error::usage("usage", message))
}

/// The one person whom a name, an id or `#N` means.
pub fn find<'a>(people: &'a People, text: &str) -> Result<&'a Person, Error> {
    let by_number = text.strip_prefix('#').and_then(|number| people.get(number.parse().ok()?));
    let present = || people.iter().filter(|person| person.is_present());
    let exact = |person: &&Person| {
        person.name == text || person.roster_id.as_deref() == Some(text) || person.describe() == text
    };
    let mut found: Vec<&Person> = by_number.map_or_else(|| present().filter(exact).collect(), |person| vec![person]);
    if found.is_empty() {
        found.extend(present().filter(|person| plain(&person.name) == plain(text)));
    }
    match found[..] {
        [person] if person.is_present() => Ok(person),
        [person] => refuse(format!("{} has been removed, or merged into someone else", person.describe())),
        [] => {
            let near = nearest(text, present().map(|person| person.name.as_str()));
            let advice = near
                .first()
                .map_or("`judge course list` has them all".into(), |near| format!("Did you mean `{near}`?"));
            refuse(format!("the course has no student `{text}`. {advice}"))
        }
        _ => {
            let all: Vec<String> =
                found.iter().map(|person| format!("#{} for {}", person.id, person.describe())).collect();
            refuse(format!("several students are `{text}`. Write {}", all.join(", or ")))
        }
    }
}

/// A name and an id with their spaces tidied, unless someone other than `except` could not be told from them.
fn checked(people: &People, name: &str, id: &str, except: Option<PersonId>) -> Result<(String, Option<String>), Error> {
    let [name, id] = [name, id].map(|text| text.split_whitespace().collect::<Vec<&str>>().join(" "));
    let is_fit = |text: &str| text.chars().count() <= LONGEST_NAME && printable(text) == text && !has_unseen(text);
    if plain(&name).is_empty() || !is_fit(&name) || !is_fit(&id) {
        return refuse(format!("give a name with a letter or a digit in it, of up to {LONGEST_NAME} characters"));
    }
    let id = Some(id).filter(|id| !id.is_empty());
    // Namesakes are told apart by their ids.
    let is_twin = |other: &&Person| match id.as_ref() {
        Some(id) => other.roster_id.as_ref() == Some(id),
        None => look_alike(&other.name, &name),
    };
    match people.iter().filter(|other| other.is_present() && Some(other.id) != except).find(is_twin) {
        Some(twin) => Err(Error::usage(
            "taken",
            format!("{} is here already. Choose another name, or tell them apart by an id", twin.describe()),
        )),
        None => Ok((name, id)),
    }
}

/// Adds someone who has picked their own name, which must not pass for another.
pub fn join_by_name(tables: &Tables<'_>, name: &str) -> Result<Person, Error> {
    if ["teacher", "the teacher", "assistant"].iter().any(|staff| look_alike(staff, name)) {
        return Err(Error::usage("taken", "that name is kept for the staff. Choose another"));
    }
    if is_disguised(name) {
        return refuse("that name mixes letters of two alphabets that look alike. Type it again in one".into());
    }
    add(tables, name, "")
}

/// `id` may be empty.
fn add(tables: &Tables<'_>, name: &str, id: &str) -> Result<Person, Error> {
    let (name, id) = checked(&tables.people()?, name, id, None)?;
    let mut person = Person::new(&name, id, Enrolment::Enrolled);
    tables.keep_person(&mut person).map(|()| person)
}

/// The same, but one of this name and id who was removed comes back, with their work.
pub fn admit(tables: &Tables<'_>, name: &str, id: &str) -> Result<Person, Error> {
    let people = tables.people()?;
    let tidied = checked(&people, name, id, None)?;
    let is_them = |person: &&Person| {
        person.enrolment == Enrolment::Removed && (&person.name, &person.roster_id) == (&tidied.0, &tidied.1)
    };
    let Some(removed) = people.iter().filter(is_them).last() else { return add(tables, name, id) };
    let mut person = Person { enrolment: Enrolment::Enrolled, ..removed.clone() };
    tables.keep_person(&mut person)?;
    tables.note_change_to_person(person.id, "was added again").map(|()| person)
}

/// `id` may be empty.
pub fn rename(tables: &Tables<'_>, person: &Person, name: &str, id: &str) -> Result<Person, Error> {
    // An id may be another's for a while, when several are corrected one after the other.
    let nobody = People::default();
    let people = tables.people()?;
    let (name, roster_id) = checked(if id.trim().is_empty() { &people } else { &nobody }, name, id, Some(person.id))?;
    let mut renamed = Person { name, roster_id, enrolment: Enrolment::Enrolled, ..person.clone() };
    tables.keep_person(&mut renamed)?;
    tables.note_change_to_person(person.id, &format!("{} was renamed {}", person.describe(), renamed.describe()))?;
    Ok(renamed)
}

pub fn remove(tables: &Tables<'_>, person: &Person) -> Result<(), Error> {
    tables.keep_person(&mut Person { enrolment: Enrolment::Removed, ..person.clone() })?;
    tables.end_access(person.id)?;
    tables.note_change_to_person(person.id, "was removed")
}

/// The attempts, rulings and links of `from` become those of `into`.
pub fn merge(tables: &Tables<'_>, from: &Person, into: &Person) -> Result<(), Error> {
    if from.id == into.id {
        return refuse(format!("{} cannot be merged into themselves. Name two students", from.describe()));
    }
    if let Some(staff) = [from, into].into_iter().find(|person| !person.is_student()) {
        return refuse(format!("{} is of the staff, and only students can be merged", staff.describe()));
    }
    join(tables, from.id, &[into.id], "the teacher")
}

/// The same where `from` may turn out to be a team. `authority` is who says so.
pub(super) fn join(tables: &Tables<'_>, from: PersonId, members: &[PersonId], authority: &str) -> Result<(), Error> {
    let Some(mut merged) = tables.person(from)? else { return Ok(()) };
    let mut rulings = tables.rulings(Scope::One(from))?;
    rulings.retain(|entry| entry.person == from);
    for id in members {
        let Some(mut member) = tables.person(*id)? else { continue };
        copy_rulings(tables, &rulings, &merged, &member)?;
        if members.len() == 1 {
            member.labels.extend(merged.labels.iter().cloned());
            if merged.enrolment == Enrolment::Enrolled && member.enrolment == Enrolment::Unplaced {
                member.enrolment = Enrolment::Enrolled;
            }
            tables.keep_person(&mut member)?;
            tables.move_access(from, *id)?;
        }
        tables.note_change_to_person(*id, &format!("has the work of {}, says {authority}", merged.describe()))?;
    }
    rulings.iter().try_for_each(|entry| tables.retract(entry))?;
    tables.move_attempts(from, members)?;
    tables.end_access(from)?;
    merged.enrolment = Enrolment::MergedInto(members[0]);
    tables.keep_person(&mut merged)
}

/// Gives `member` the rulings on `merged`. Two notes are joined, and any other disagreement is refused.
fn copy_rulings(tables: &Tables<'_>, rulings: &[Entry], merged: &Person, member: &Person) -> Result<(), Error> {
    let theirs = tables.rulings(Scope::One(member.id))?;
    for entry in rulings {
        let is_rival = |other: &&Entry| {
            other.person == member.id
                && (&other.problem, &other.field, other.origin) == (&entry.problem, &entry.field, entry.origin)
        };
        let value = match theirs.iter().find(is_rival).filter(|other| other.value != entry.value) {
            None => entry.value.clone(),
            Some(other) if entry.field == Field::Note => format!("{}\n{}", other.value, entry.value),
            Some(other) => {
                let what = format!("`{}` at `{}` in {}", entry.field.title(), entry.problem, entry.place());
                let a = merged.describe();
                let b = member.describe();
                return refuse(format!(
                    "{a} is {b}, but {what} is `{}` for one and `{}` for the other. Clear one first",
                    entry.value, other.value
                ));
            }
        };
        tables.add_ruling(&Entry { person: member.id, value, ..entry.clone() })?;
    }
    Ok(())
}
