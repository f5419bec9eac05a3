//! Decides who is who: the owners that paths name, against the roster.

use std::collections::{BTreeMap, BTreeSet};

use judge_files::Encoding;
use judge_model::{Platform, Student, natural_order, nearest, plain, some_of};

use super::placed::Placed;
use crate::roster::Match;
use crate::{Owner, Roster};

/// A student with their files.
pub(super) struct StudentFiles {
    pub(super) student: Student,
    pub(super) files: Vec<Placed>,
    /// The team whose files they are.
    pub(super) team: Option<String>,
}

/// Work that may belong to students who seem to have handed nothing in.
pub(super) struct Doubt {
    label: String,
    /// The paths of its files, which show the problems that it is for.
    files: BTreeSet<String>,
    /// Places in the roster.
    may_be: BTreeSet<usize>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Enrolled(usize),
    Numbered(Platform),
    Named(String),
}

impl StudentFiles {
    fn new(name: &str, row: Option<usize>, stranger: bool) -> Self {
        let student = Student { name: name.into(), id: None, platform: None, row, stranger, grades: Vec::new() };
        Self { student, files: Vec::new(), team: None }
    }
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

/// `encoding` is what the names were taken to be in, if they are not UTF-8.
pub(super) fn seat(
    files: Vec<Placed>,
    roster: Option<&Roster>,
    encoding: Option<Encoding>,
    warnings: &mut Vec<String>,
) -> (Vec<StudentFiles>, Vec<Doubt>) {
    let namesakes = namesakes(&files);
    let mut by_owner: BTreeMap<Owner, Vec<Placed>> = BTreeMap::new();
    files.into_iter().for_each(|file| by_owner.entry(file.owner.clone()).or_default().push(file));

    let mut by_student: BTreeMap<Identity, StudentFiles> = BTreeMap::new();
    for (row, person) in roster.iter().flat_map(|roster| roster.people.iter().enumerate()) {
        let mut own_files = StudentFiles::new(&person.name, Some(row), false);
        (own_files.student.id, own_files.student.platform) = (person.id.clone(), person.platform.clone());
        by_student.insert(Identity::Enrolled(row), own_files);
    }
    let (mut unmatched, mut for_others, mut doubts) = (Vec::new(), Vec::new(), Vec::new());
    for (owner, files) in by_owner {
        let has_namesake = namesakes.contains(&owner.label);
        let found =
            roster.map(|roster| roster.find(&owner, has_namesake, encoding.is_none() || owner.label.is_ascii()));
        if let (Some(roster), Some(found @ (Match::Unsure(_) | Match::ForOthersToo(_)))) = (roster, &found) {
            let is_open = |row: &usize| matches!(found, Match::ForOthersToo(_)) || roster.may_be(&owner, *row);
            let files = files.iter().map(|file| file.entry.path.clone()).collect();
            doubts.push(Doubt {
                label: owner.label.clone(),
                files,
                may_be: (0..roster.people.len()).filter(is_open).collect(),
            });
        }
        let identity = match (found, &owner.platform) {
            (Some(Match::One(row)), _) => Identity::Enrolled(row),
            (Some(Match::ForOthersToo(row)), _) => {
                for_others.push(format!("`{}`", owner.label));
                Identity::Enrolled(row)
            }
            (Some(Match::Team(members)), _) => {
                for row in members {
                    by_student.entry(Identity::Enrolled(row)).and_modify(|own_files| {
                        own_files.files.extend(files.clone());
                        own_files.team = Some(owner.label.clone());
                    });
                }
                continue;
            }
            (found, platform) => {
                if let Some(Match::Unsure(rows)) = found {
                    unmatched.push((owner.clone(), has_namesake, rows));
                }
                match platform {
                    Some(number) if has_namesake || !matches!(number, Platform::Moodle(_)) => {
                        Identity::Numbered(number.clone())
                    }
                    _ => Identity::Named(owner.label.to_lowercase()),
                }
            }
        };
        let own_files =
            by_student.entry(identity).or_insert_with(|| StudentFiles::new(&owner.label, None, roster.is_some()));
        own_files.student.platform = own_files.student.platform.take().or(owner.platform);
        own_files.files.extend(files);
    }
    let mut by_student: Vec<StudentFiles> = by_student.into_values().collect();
    let is_anyone_absent = by_student.iter().any(|own_files| own_files.files.is_empty());
    warnings.extend(
        unmatched
            .iter()
            .map(|(owner, has_namesake, rows)| not_on_roster(&by_student, owner, *has_namesake, rows.clone())),
    );
    if !for_others.is_empty() && is_anyone_absent {
        warnings.push(format!(
            "the files of {} are not called after the student who handed them in, and may be a group's. Say who is in each group with --groups FILE, or in a column of the roster called group",
            some_of(&for_others, 3)
        ));
    }
    if let Some(encoding) =
        encoding.filter(|_| roster.is_none() || unmatched.iter().any(|(owner, ..)| !owner.label.is_ascii()))
    {
        warnings.push(format!("the files' names are not UTF-8, and were read as {encoding}. If they look garbled, give their encoding, as in --encoding names=gbk"));
    }
    name_apart(&mut by_student);
    by_student.sort_by(|a, b| natural_order(&a.student.name.to_lowercase(), &b.student.name.to_lowercase()));
    (by_student, doubts)
}

/// The warning for a stranger, with those whom they are likeliest to be. A roster's rows are the first by_student.
fn not_on_roster(by_student: &[StudentFiles], owner: &Owner, has_namesake: bool, mut rows: Vec<usize>) -> String {
    if rows.is_empty() {
        let absent = by_student.iter().enumerate().filter(|(_, own_files)| own_files.files.is_empty());
        let names: Vec<(usize, String)> = absent
            .flat_map(|(row, own_files)| {
                [&own_files.student.name].into_iter().chain(&own_files.student.id).map(move |name| (row, plain(name)))
            })
            .collect();
        let near = nearest(&plain(&owner.label), names.iter().map(|(_, name)| name.as_str()));
        rows = names.iter().filter(|(_, name)| near.contains(&name.as_str())).map(|(row, _)| *row).collect();
        rows.dedup();
    }
    let describe = |row: &usize| {
        let Student { name, id, .. } = &by_student[*row].student;
        id.as_ref().map_or_else(|| name.clone(), |id| format!("{name} ({id})"))
    };
    let label = if has_namesake { owner.full_label() } else { owner.label.clone() };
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

/// Leaves a grade empty, where it would be a zero for missing work, while unmatched work for that problem may be theirs.
/// A name says little about who is behind it: it may be a nickname, in another script, or garbled.
pub(super) fn withhold_zeros(students: &mut [Student], doubts: &[Doubt]) {
    for problem in 0..students.first().map_or(0, |student| student.grades.len()) {
        let graded: BTreeSet<String> = students
            .iter()
            .filter_map(|student| Some(student.grades[problem].submission.as_ref()?.file.clone()))
            .collect();
        let open: Vec<&Doubt> = doubts.iter().filter(|doubt| !doubt.files.is_disjoint(&graded)).collect();
        for student in students.iter_mut().filter(|student| student.grades[problem].submission.is_none()) {
            let theirs = open.iter().filter(|doubt| student.row.is_some_and(|row| doubt.may_be.contains(&row)));
            let labels: Vec<String> =
                theirs.map(|doubt| format!("`{}`", doubt.label)).collect::<BTreeSet<_>>().into_iter().collect();
            if !labels.is_empty() {
                student.grades[problem].in_doubt = true;
                student.grades[problem]
                    .notes
                    .push(format!("the work of {} may be theirs. Say whose it is in the roster", some_of(&labels, 3)));
            }
        }
    }
}

/// Gives namesakes their numbers, so that no two rows look alike.
fn name_apart(by_student: &mut [StudentFiles]) {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    by_student.iter().for_each(|own_files| *counts.entry(own_files.student.name.to_lowercase()).or_default() += 1);
    let mut taken: BTreeSet<String> =
        counts.iter().filter(|(_, count)| **count == 1).map(|(name, _)| name.clone()).collect();
    for (at, StudentFiles { student, .. }) in by_student.iter_mut().enumerate() {
        student.id = student.id.take().or_else(|| Some(student.platform.as_ref()?.number().into()));
        if counts[&student.name.to_lowercase()] > 1 {
            let own = match (&student.id, student.stranger) {
                (Some(id), true) => Some(format!("unplaced {id}")),
                (None, true) => Some("unplaced".into()),
                (id, false) => id.clone(),
            };
            let mut names = own
                .into_iter()
                .chain((at + 1..).map(|number| format!("#{number}")))
                .map(|mark| format!("{} ({mark})", student.name));
            let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
            student.name = name;
        }
    }
}
