//! A download's attempts at one problem, each once and with all of its owners.

use std::collections::{BTreeSet, HashMap};

use judge_model::Error;

use crate::intake::{Download, Found};
use crate::ledger::{Attempt, PersonId};

/// One attempt of the download.
pub(super) struct Incoming {
    pub(super) found: Found,
    pub(super) code: String,
    pub(super) owners: BTreeSet<PersonId>,
    pub(super) team: Option<String>,
    pub(super) may_be_shared: Option<String>,
}

/// In an order in which each student's attempts are the earliest first. A team's is there once, with one time: the latest
/// that any member has.
pub(super) fn incoming(download: &Download, people: &[PersonId], problem: usize) -> Result<Vec<Incoming>, Error> {
    let mut all: Vec<Incoming> = Vec::new();
    let mut places: HashMap<(&str, String), usize> = HashMap::new();
    for (seat, person) in download.seats.iter().zip(people) {
        for found in &seat.work[problem] {
            let code = found.program.code()?;
            let at = *places.entry((&found.file, code.clone())).or_insert(all.len());
            if at == all.len() {
                all.push(Incoming {
                    found: found.clone(),
                    code,
                    owners: BTreeSet::new(),
                    team: None,
                    may_be_shared: None,
                });
            }
            let attempt = &mut all[at];
            attempt.owners.insert(*person);
            attempt.team = attempt.team.take().or_else(|| seat.team.clone());
            attempt.may_be_shared = attempt.may_be_shared.take().or_else(|| seat.may_be_shared.clone());
            attempt.found.time = attempt.found.time.max(found.time);
            attempt.found.extension = attempt.found.extension.max(found.extension);
            attempt.found.is_marked_late = attempt.found.is_marked_late.max(found.is_marked_late);
        }
    }
    Ok(all)
}

/// What stands for work that the roster tells of, and that neither the download has nor the ledger.
pub(super) fn absent_work(
    download: &Download,
    people: &[PersonId],
    incoming: &[Incoming],
    stored: &[&Attempt],
) -> Result<Vec<Incoming>, Error> {
    let mut absent = Vec::new();
    for (seat, person) in download.seats.iter().zip(people) {
        let Some(found) = &seat.absent_work else { continue };
        let may_be_it = |attempt: &&Attempt| {
            let is_placeholder = attempt.imported.as_ref().is_some_and(|imported| imported.is_placeholder);
            let is_older = attempt.time.zip(found.time).is_some_and(|(stored, listed)| stored < listed);
            attempt.owners.contains(person) && !is_placeholder && !is_older
        };
        if !stored.iter().any(may_be_it) && !incoming.iter().any(|attempt| attempt.owners.contains(person)) {
            // The ledger tells a download's attempts apart by their names.
            let found = Found { file: format!("{}#{person}", found.file), ..found.clone() };
            let code = found.program.code()?;
            absent.push(Incoming { found, code, owners: [*person].into(), team: None, may_be_shared: None });
        }
    }
    Ok(absent)
}
