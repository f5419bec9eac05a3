//! Decides who is who: the owners that paths name, against the roster.

use std::collections::{BTreeMap, BTreeSet};

use judge_files::{natural_order, nearest, plain};

use super::layouts::{Owner, Placed};
use crate::roster::Match;
use crate::{Platform, Roster, Student};

/// A student with their files.
pub(super) struct Desk {
    pub(super) student: Student,
    pub(super) files: Vec<Placed>,
    /// Why work that is missing may not be.
    pub(super) doubt: Option<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Enrolled(usize),
    Numbered(Platform),
    Named(String),
}

pub(super) fn seat(files: Vec<Placed>, roster: Option<&Roster>, warnings: &mut Vec<String>) -> Vec<Desk> {
    // Moodle numbers a student anew for each assignment, so two numbers mean two people only within one download.
    let mut numbers: BTreeMap<(String, String), BTreeSet<Platform>> = BTreeMap::new();
    for file in &files {
        numbers.entry((file.above.clone(), file.owner.label.clone())).or_default().extend(file.owner.platform.clone());
    }
    let namesakes: BTreeSet<&String> =
        numbers.iter().filter(|(_, all)| all.len() > 1).map(|((_, label), _)| label).collect();
    let mut by_owner: BTreeMap<Owner, Vec<Placed>> = BTreeMap::new();
    files.into_iter().for_each(|file| by_owner.entry(file.owner.clone()).or_default().push(file));

    let mut desks: BTreeMap<Identity, Desk> = BTreeMap::new();
    for (row, person) in roster.iter().flat_map(|roster| roster.people.iter().enumerate()) {
        let student = Student {
            name: person.name.clone(),
            id: person.id.clone(),
            platform: person.platform.clone(),
            row: Some(row),
            stranger: false,
            grades: Vec::new(),
        };
        desks.insert(Identity::Enrolled(row), Desk { student, files: Vec::new(), doubt: None });
    }
    let mut unplaced: Vec<(String, Vec<usize>)> = Vec::new();
    for (owner, files) in by_owner {
        let has_namesake = namesakes.contains(&owner.label);
        let identity = match (roster.map(|roster| roster.find(&owner, has_namesake)), &owner.platform) {
            (Some(Match::One(row)), _) => Identity::Enrolled(row),
            (found, platform) => {
                unplaced.extend(found.map(|found| (owner.label.clone(), found.rows())));
                match platform {
                    Some(number) if has_namesake || matches!(number, Platform::Canvas(_)) => {
                        Identity::Numbered(number.clone())
                    }
                    _ => Identity::Named(owner.label.to_lowercase()),
                }
            }
        };
        let desk = desks.entry(identity).or_insert_with(|| {
            let student = Student {
                name: owner.label.clone(),
                id: None,
                platform: None,
                row: None,
                stranger: roster.is_some(),
                grades: Vec::new(),
            };
            Desk { student, files: Vec::new(), doubt: None }
        });
        desk.student.platform = desk.student.platform.take().or(owner.platform);
        desk.files.extend(files);
    }
    let mut desks: Vec<Desk> = desks.into_values().collect();
    for (label, rows) in unplaced {
        warnings.push(cast_doubt(&mut desks, &label, rows));
    }
    name_apart(&mut desks);
    desks.sort_by(|a, b| natural_order(&a.student.name.to_lowercase(), &b.student.name.to_lowercase()));
    desks
}

/// Marks those who may be behind a stranger's name, and words the warning. A roster's rows are the first desks.
fn cast_doubt(desks: &mut [Desk], label: &str, mut rows: Vec<usize>) -> String {
    if rows.is_empty() {
        let absent = desks.iter().enumerate().filter(|(_, desk)| desk.files.is_empty());
        let names: Vec<(usize, String)> = absent
            .flat_map(|(row, desk)| {
                [&desk.student.name].into_iter().chain(&desk.student.id).map(move |name| (row, plain(name)))
            })
            .collect();
        let near = nearest(&plain(label), names.iter().map(|(_, name)| name.as_str()));
        rows = names.iter().filter(|(_, name)| near.contains(&name.as_str())).map(|(row, _)| *row).collect();
        rows.dedup();
    }
    for row in &rows {
        desks[*row].doubt = Some(format!("the work of `{label}` may be theirs"));
    }
    let describe = |row: &usize| {
        let Student { name, id, .. } = &desks[*row].student;
        id.as_ref().map_or_else(|| name.clone(), |id| format!("{name} ({id})"))
    };
    match &rows.iter().map(describe).collect::<Vec<String>>()[..] {
        [] => format!("`{label}` is not on the roster"),
        names => format!(
            "`{label}` is not on the roster under that name, and may be {}. To say so, put it in a column called alias",
            names.join(" or ")
        ),
    }
}

/// Gives namesakes their numbers.
fn name_apart(desks: &mut [Desk]) {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    desks.iter().for_each(|desk| *counts.entry(desk.student.name.to_lowercase()).or_default() += 1);
    for (at, Desk { student, .. }) in desks.iter_mut().enumerate() {
        if let Some(Platform::Canvas(number) | Platform::Moodle(number)) =
            student.platform.as_ref().filter(|_| student.id.is_none())
        {
            student.id = Some(number.clone());
        }
        if counts[&student.name.to_lowercase()] > 1 {
            let mark = student
                .id
                .clone()
                .unwrap_or_else(|| if student.stranger { "unplaced".into() } else { format!("#{}", at + 1) });
            student.name = format!("{} ({mark})", student.name);
        }
    }
}
