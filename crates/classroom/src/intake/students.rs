//! Decides who is who: the owners that paths name, against the roster.

use std::collections::{BTreeMap, BTreeSet};

use judge_files::Encoding;
use judge_model::{Platform, natural_order, nearest, plain, some_of};

use super::Seat;
use super::placed::Placed;
use crate::roster::{Match, Trust};
use crate::{Owner, Roster};

/// A student with their files.
#[derive(Default)]
pub(super) struct StudentFiles {
    pub(super) seat: Seat,
    pub(super) files: Vec<Placed>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Enrolled(usize),
    Numbered(Platform),
    Named(String),
}

/// An owner whom the roster does not have, or has more than once.
struct Stranger {
    identity: Identity,
    label: String,
    /// The rows that the roster could not choose among.
    rows: Vec<usize>,
}

/// The labels that more than one person has.
fn namesakes(files: &[Placed]) -> BTreeSet<String> {
    // Moodle numbers a student anew for each assignment, so two numbers mean two people only within one download.
    let mut numbers: BTreeMap<(&str, &str), BTreeSet<&Platform>> = BTreeMap::new();
    for file in files {
        numbers.entry((&file.above, &file.owner.label)).or_default().extend(&file.owner.platform);
    }
    numbers.iter().filter(|(_, all)| all.len() > 1).map(|((_, label), _)| label.to_string()).collect()
}

/// Everyone on the roster, in its order, and then the others. `encoding` is what the names were taken to be in, if they
/// are not UTF-8.
pub(super) fn seat(
    files: Vec<Placed>,
    roster: Option<&Roster>,
    encoding: Option<Encoding>,
    warnings: &mut Vec<String>,
) -> Vec<StudentFiles> {
    let namesakes = namesakes(&files);
    let mut by_owner: BTreeMap<Owner, Vec<Placed>> = BTreeMap::new();
    for file in files {
        by_owner.entry(file.owner.clone()).or_default().push(file);
    }
    let mut students: BTreeMap<Identity, StudentFiles> = BTreeMap::new();
    for row in 0..roster.map_or(0, |roster| roster.people.len()) {
        students.entry(Identity::Enrolled(row)).or_default().seat.row = Some(row);
    }
    let mut unmatched = Vec::new();
    for (owner, files) in by_owner {
        let has_namesake = namesakes.contains(&owner.label);
        let is_legible = encoding.is_none() || owner.label.is_ascii();
        let found = roster.map(|roster| roster.find(&owner, Trust { has_namesake, is_legible }));
        let identity = match (&found, &owner.platform) {
            (Some(Match::One(row) | Match::ForOthersToo(row)), _) => Identity::Enrolled(*row),
            (Some(Match::Team(members)), _) => {
                for row in members {
                    let member = students.entry(Identity::Enrolled(*row)).or_default();
                    member.files.extend(files.clone());
                    member.seat.team = Some(owner.label.clone());
                }
                continue;
            }
            (_, Some(number)) if has_namesake || !matches!(number, Platform::Moodle(_)) => {
                Identity::Numbered(number.clone())
            }
            _ => Identity::Named(owner.label.to_lowercase()),
        };
        let student = students.entry(identity.clone()).or_default();
        student.files.extend(files);
        match found {
            Some(Match::ForOthersToo(_)) => student.seat.may_be_shared = Some(owner.label.clone()),
            Some(Match::Unsure(rows)) => {
                let is_taken = has_namesake || roster.is_some_and(|roster| !roster.called(&owner.label).is_empty());
                let label = if is_taken { owner.full_label() } else { owner.label.clone() };
                unmatched.push(Stranger { identity, label, rows });
                student.seat.owners.push(owner);
            }
            _ => student.seat.owners.push(owner),
        }
    }
    let absent: Vec<usize> =
        students.values().filter(|student| student.files.is_empty()).filter_map(|student| student.seat.row).collect();
    let shared = students.values().filter_map(|student| student.seat.may_be_shared.as_ref());
    let shared: Vec<String> = shared.map(|label| format!("`{label}`")).collect();
    if !shared.is_empty() && !absent.is_empty() {
        warnings.push(format!(
            "the files of {} are not called after the student who handed them in, and may be a group's. Say who is in each group with --groups FILE, or in a column of the roster called group",
            some_of(&shared, 3)
        ));
    }
    let may_be_garbled = roster.is_none() || unmatched.iter().any(|stranger| !stranger.label.is_ascii());
    if may_be_garbled && let Some(encoding) = encoding {
        warnings.push(format!("the files' names are not UTF-8, and were read as {encoding}. If they look garbled, give their encoding, as in --encoding names=gbk"));
    }
    for Stranger { identity, label, rows } in unmatched {
        let seat = &mut students.entry(identity).or_default().seat;
        seat.warning = roster.map(|roster| {
            let is_possible = |row: &usize| seat.owners.iter().all(|owner| roster.may_be(owner, *row));
            let possible: Vec<usize> = absent.iter().copied().filter(is_possible).collect();
            not_on_roster(roster, &possible, &label, rows.into_iter().filter(is_possible).collect())
        });
    }
    let mut students: Vec<StudentFiles> = students.into_values().collect();
    let label = |student: &StudentFiles| student.seat.owners.first().map(Owner::full_label).unwrap_or_default();
    let enrolled = roster.map_or(0, |roster| roster.people.len());
    students[enrolled..].sort_by(|a, b| natural_order(&label(a), &label(b)));
    students
}

/// The warning for a stranger, with those whom they are likeliest to be: the `rows` that the roster could not choose among,
/// or else the nearest of those who are `absent`.
fn not_on_roster(roster: &Roster, absent: &[usize], label: &str, mut rows: Vec<usize>) -> String {
    if rows.is_empty() {
        let names_of = |row: &usize| [&roster.people[*row].name].into_iter().chain(&roster.people[*row].id);
        let names: Vec<(usize, String)> =
            absent.iter().flat_map(|row| names_of(row).map(|name| (*row, plain(name)))).collect();
        let near = nearest(&plain(label), names.iter().map(|(_, name)| name.as_str()));
        rows = names.iter().filter(|(_, name)| near.contains(&name.as_str())).map(|(row, _)| *row).collect();
        rows.dedup();
    }
    let describe = |row: &usize| {
        let member = &roster.people[*row];
        member.id.as_ref().map_or_else(|| member.name.clone(), |id| format!("{} ({id})", member.name))
    };
    match &rows.iter().map(describe).collect::<Vec<String>>()[..] {
        [] => format!(
            "`{label}` is not on the roster. Add it as a student, or to a student's row in a column called alias"
        ),
        names => format!(
            "`{label}` is not on the roster under that name, and may be {}. To say so, put it in a column called alias",
            names.join(" or ")
        ),
    }
}
