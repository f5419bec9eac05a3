//! Adds a download's attempts to the ledger. One that is there already is left alone, so the same download again changes
//! nothing. Where a download corrects what was said of an attempt, the old entry is withdrawn, and a new one made.

mod incoming;
mod times;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::str::FromStr;

use jiff::Timestamp;
use judge_model::{Context, Error, Verdict, count, some_of};

use self::incoming::{Incoming, absent_work, incoming};
pub(crate) use self::times::add_times;
use crate::intake::Download;
use crate::ledger::{Attempt, AttemptId, Enrolment, Imported, NewAttempt, People, PersonId, Scope, Tables};
use crate::program::Form;

/// The teacher's word on work that the ledger has as one student's, and that a download would now give to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owners {
    Keep,
    Move,
}

impl FromStr for Owners {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "keep" => Ok(Self::Keep),
            "move" => Ok(Self::Move),
            _ => Err("write keep or move"),
        }
    }
}

pub(crate) struct Import<'a> {
    pub(crate) context: &'a Context,
    /// Where the download lies, from the course's folder.
    pub(crate) place: String,
    pub(crate) batch: i64,
    pub(crate) student: Option<&'a str>,
    pub(crate) owners: Option<Owners>,
    /// Whether to withdraw what earlier downloads had for the same problems, and this one lacks.
    pub(crate) replaces: bool,
}

fn describe(people: &People, owners: &BTreeSet<PersonId>) -> String {
    Vec::from_iter(owners.iter().filter_map(|id| people.get(*id)).map(crate::Person::describe)).join(" and ")
}

impl Import<'_> {
    /// `people` has one for each seat. Returns the numbers of the download's attempts.
    pub(crate) fn add(
        &self,
        tables: &Tables<'_>,
        download: &Download,
        people: &[PersonId],
    ) -> Result<BTreeSet<AttemptId>, Error> {
        let stored = tables.attempts(Scope::Everyone)?;
        let everyone = tables.people()?;
        let mut added = BTreeSet::new();
        for (at, problem) in download.problems.iter().enumerate() {
            let earlier: Vec<&Attempt> = stored.iter().filter(|attempt| attempt.problem == *problem).collect();
            let mut incoming = incoming(download, people, at)?;
            let absent = absent_work(download, people, &incoming, &earlier)?;
            incoming.extend(absent);
            let earlier = earlier.into_iter().filter_map(|attempt| Some((attempt, attempt.imported.as_ref()?)));
            let mut merging = Merging { import: self, tables, people: &everyone, problem, left: earlier.collect() };
            added.extend(merging.merge(incoming)?);
        }
        Ok(added)
    }
}

/// The import of one problem's attempts.
struct Merging<'a> {
    import: &'a Import<'a>,
    tables: &'a Tables<'a>,
    people: &'a People,
    problem: &'a str,
    /// What earlier downloads gave for it, and this one has not been found to have.
    left: Vec<(&'a Attempt, &'a Imported)>,
}

impl<'a> Merging<'a> {
    fn merge(&mut self, incoming: Vec<Incoming>) -> Result<Vec<AttemptId>, Error> {
        let known = self.take_known(&incoming);
        let present: BTreeSet<PersonId> = incoming.iter().flat_map(|attempt| attempt.owners.iter().copied()).collect();
        // For each person, the attempt that their next must come after. A folder that is put back as it was has the last word.
        let mut latest: HashMap<PersonId, AttemptId> = HashMap::new();
        let mut ids = Vec::new();
        let last_places: HashMap<PersonId, usize> = incoming
            .iter()
            .enumerate()
            .flat_map(|(at, attempt)| attempt.owners.iter().map(move |owner| (*owner, at)))
            .collect();
        let mut replaced: HashMap<PersonId, AttemptId> = HashMap::new();
        for (attempt, _) in self.left.iter().filter(|(_, imported)| imported.download == self.import.place) {
            replaced.extend(attempt.owners.iter().map(|owner| (*owner, attempt.id)));
        }
        for (at, (attempt, known)) in incoming.into_iter().zip(known).enumerate() {
            let floor = |owner: &PersonId| {
                let is_their_last = last_places[owner] == at;
                let replaced = if is_their_last { replaced.get(owner) } else { None };
                latest.get(owner).max(replaced).copied()
            };
            let after = attempt.owners.iter().filter_map(floor).max().unwrap_or(0);
            let id = self.store(&attempt, known, after)?;
            latest.extend(attempt.owners.into_iter().map(|owner| (owner, id)));
            ids.push(id);
        }
        self.settle_the_rest(&present).map(|()| ids)
    }

    /// For each, the entry of the same file with the same code; or else of the same code, where its file has been renamed
    /// for another student.
    fn take_known(&mut self, incoming: &[Incoming]) -> Vec<Option<(&'a Attempt, &'a Imported)>> {
        let mut by_file = BTreeMap::new();
        for (attempt, imported) in
            self.left.iter().filter(|(_, imported)| imported.student.as_deref() == self.import.student)
        {
            by_file.insert((attempt.name.as_str(), attempt.code.as_str()), (*attempt, *imported));
        }
        let mut known = Vec::from_iter(
            incoming.iter().map(|new| by_file.get(&(new.found.file.as_str(), new.code.as_str())).copied()),
        );
        let taken: BTreeSet<AttemptId> = known.iter().flatten().map(|(attempt, _)| attempt.id).collect();
        self.left.retain(|(attempt, _)| !taken.contains(&attempt.id));
        let files: BTreeSet<&str> = incoming.iter().map(|new| new.found.file.as_str()).collect();
        for (new, known) in incoming.iter().zip(&mut known).filter(|(_, known)| known.is_none()) {
            let is_moved = |(attempt, imported): &(&Attempt, &Imported)| {
                attempt.code == new.code
                    && !imported.is_placeholder
                    && imported.download == self.import.place
                    && imported.serial.is_none()
                    && attempt.time.is_none_or(|time| Some(time) == new.found.time)
                    && !files.contains(attempt.name.as_str())
                    && attempt.owners.iter().all(|owner| !new.owners.contains(owner))
            };
            *known = self.left.iter().position(is_moved).map(|at| self.left.remove(at));
        }
        known
    }

    /// Whose a known attempt is to be, and whom it is not for. It leaves an enrolled student only on the teacher's word.
    fn owners(
        &self,
        new: &Incoming,
        old: &Attempt,
        imported: &Imported,
    ) -> Result<(BTreeSet<PersonId>, Vec<PersonId>), Error> {
        let before = BTreeSet::from_iter(old.owners.iter().copied());
        let is_unplaced =
            |id: &PersonId| self.people.get(*id).is_some_and(|person| person.enrolment == Enrolment::Unplaced);
        let was_of_unknown_team = imported.may_be_shared.is_some() && imported.not_for.is_empty();
        if before.is_subset(&new.owners) && was_of_unknown_team
            || before == new.owners
            || before.iter().all(is_unplaced)
        {
            return Ok((new.owners.clone(), Vec::new()));
        }
        let was = describe(self.people, &before);
        let now = describe(self.people, &new.owners);
        let is_settled = new.owners.iter().eq(&imported.not_for) || new.owners.iter().all(is_unplaced);
        match self.import.owners {
            Some(Owners::Move) => {
                let words = format!("{} at `{}` went from {was} to {now}, by --owners move", old.name, self.problem);
                before.union(&new.owners).try_for_each(|person| self.tables.note_change_to_person(*person, &words))?;
                Ok((new.owners.clone(), Vec::new()))
            }
            _ if is_settled => Ok((before, imported.not_for.clone())),
            Some(Owners::Keep) => Ok((before, new.owners.iter().copied().collect())),
            None => Err(Error::usage(
                "roster",
                format!(
                    "{} was graded as the work of {was}, and would now be that of {now}, so nothing was changed. If it is theirs, give --owners move. To leave such work where it is, give --owners keep",
                    old.name
                ),
            )),
        }
    }

    /// What this download says of an attempt.
    fn imported(&self, new: &Incoming, not_for: Vec<PersonId>) -> Imported {
        let found = &new.found;
        Imported {
            download: self.import.place.clone(),
            batch: self.import.batch,
            student: self.import.student.map(String::from),
            helpers: found.helpers.clone(),
            serial: found.serial,
            is_marked_late: found.is_marked_late,
            extension: found.extension.map(Timestamp::as_second),
            also_tried: found.also_tried.iter().map(|time| time.as_second()).collect(),
            team: new.team.clone(),
            may_be_shared: new.may_be_shared.clone(),
            ordered_by: found.ordered_by.map(String::from),
            note: found.note.clone(),
            is_placeholder: matches!(found.program.form, Form::Unusable(Verdict::JE, _) | Form::Undecided(_)),
            not_for,
        }
    }

    /// Its number, which is above `after`.
    fn store(
        &self,
        new: &Incoming,
        known: Option<(&Attempt, &Imported)>,
        after: AttemptId,
    ) -> Result<AttemptId, Error> {
        let (owners, not_for) = match known {
            Some((old, imported)) => self.owners(new, old, imported)?,
            None => (new.owners.clone(), Vec::new()),
        };
        let found = &new.found;
        let mut imported = self.imported(new, not_for);
        // The ledger keeps whole seconds.
        let mut time = found.time.and_then(|time| Timestamp::from_second(time.as_second()).ok());
        let mut received = Timestamp::now();
        if let Some((old, before)) = known {
            imported.download.clone_from(&before.download);
            imported.batch = before.batch;
            received = old.received;
            // A run without the roster that gave its time does not unsay that.
            if time.is_none() {
                time = old.time;
                imported.is_marked_late = imported.is_marked_late.or(before.is_marked_late);
                imported.extension = imported.extension.or(before.extension);
            }
            if owners != new.owners {
                imported.team.clone_from(&before.team);
            }
            let is_as_before =
                imported == *before && time == old.time && owners.iter().eq(&old.owners) && old.name == found.file;
            if is_as_before && old.id > after && old.program == found.program.hash()? {
                return Ok(old.id);
            }
            self.tables.withdraw(old.id)?;
        }
        self.tables.add_attempt(&NewAttempt {
            id: None,
            owners: owners.into_iter().collect(),
            problem: self.problem,
            name: &found.file,
            program: &found.program,
            time,
            received,
            imported: Some(imported),
        })
    }

    /// What this download lacks still counts, unless it only stood for files that have been sorted out since.
    fn settle_the_rest(&self, present: &BTreeSet<PersonId>) -> Result<(), Error> {
        let mut absent = Vec::new();
        let mut withdrawn = Vec::new();
        for (attempt, imported) in &self.left {
            let has_other_work = attempt.owners.iter().any(|owner| present.contains(owner));
            let is_of_this_download = imported.download == self.import.place;
            let is_replaced = self.import.replaces && (self.import.student.is_none() || has_other_work);
            let is_present = |owner: &PersonId| self.people.get(*owner).is_some_and(crate::Person::is_present);
            if is_replaced
                || imported.is_placeholder && (has_other_work || is_of_this_download && self.import.student.is_none())
            {
                self.tables.withdraw(attempt.id)?;
                if is_replaced {
                    withdrawn.push(&attempt.name);
                }
            } else if is_of_this_download
                && !has_other_work
                && self.import.student.is_none()
                && attempt.owners.iter().any(is_present)
            {
                absent.push(&attempt.name);
            }
        }
        if !withdrawn.is_empty() {
            self.import.context.warn(format!(
                "withdrawn by --replace: {} at `{}` ({}). Grading their download again brings them back",
                count(withdrawn.len(), "attempt"),
                self.problem,
                some_of(&withdrawn, 3)
            ));
        }
        if !absent.is_empty() {
            self.import.context.warn(format!(
                "kept, though no longer in the download: {} at `{}` ({}). To withdraw what the download lacks, give --replace",
                count(absent.len(), "attempt"),
                self.problem,
                some_of(&absent, 3)
            ));
        }
        Ok(())
    }
}
