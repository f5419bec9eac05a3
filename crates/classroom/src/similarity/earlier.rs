//! The programs of an earlier term, from its course's folder or from one of its downloads. Nothing there is changed.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use judge_model::{Error, Submission};
use judge_problem::Listing;

use crate::course::Course;
use crate::intake::{Depth, Intake, collect};
use crate::ledger::{Ledger, Scope};

pub(crate) struct EarlierProgram {
    pub(super) author: String,
    /// A place among today's problems.
    pub(super) problem: usize,
    pub(super) submission: Submission,
}

impl Course {
    /// Today's problems, with their aliases.
    fn listings(&self) -> Vec<Listing> {
        let listing = |assignment: &std::sync::Arc<judge_grading::Assignment>| {
            let known = self.known.iter().find(|listing| listing.name == assignment.problem.name);
            Listing {
                aliases: known.map(|known| known.aliases.clone()).unwrap_or_default(),
                ..Listing::of(&assignment.problem)
            }
        };
        self.assignments.iter().map(listing).collect()
    }

    fn programs_in_ledger(&self, folder: &Path, scratch: &Path) -> Result<Vec<EarlierProgram>, Error> {
        let listings = self.listings();
        Ledger::stand_in(Some(folder), scratch, &self.engine.context)?.read(|tables| {
            let people = tables.people()?;
            let mut seen = HashSet::new();
            let mut programs = Vec::new();
            for attempt in tables.attempts(Scope::Everyone)?.iter().rev() {
                let Some(problem) = listings.iter().position(|listing| listing.goes_by(&attempt.problem)) else {
                    continue;
                };
                if seen.insert((attempt.owners[0], attempt.code.clone())) {
                    let author = people.get(attempt.owners[0]).map(|person| person.name.clone()).unwrap_or_default();
                    let submission = self.submission_of(tables, attempt, problem)?;
                    programs.extend(submission.map(|submission| EarlierProgram { author, problem, submission }));
                }
            }
            Ok(programs)
        })
    }

    fn programs_in_download(&self, path: &Path, scratch: &Path) -> Result<Vec<EarlierProgram>, Error> {
        let listings = self.listings();
        let given = Vec::from_iter(self.current.iter().map(|at| listings[*at].clone()));
        let download = collect(&Intake {
            path,
            out: Path::new(""),
            scratch,
            languages: &self.engine.languages,
            known: &listings,
            given: &given,
            usual: None,
            student: None,
            roster: None,
            picks: &BTreeMap::new(),
            depth: Depth::Whole,
        })?;
        let mut programs = Vec::new();
        for seat in &download.seats {
            let author = seat.owners.first().map_or("", |owner| &owner.label);
            for (problem, found) in
                self.current.iter().zip(&seat.work).flat_map(|(at, all)| all.iter().map(|found| (*at, found)))
            {
                let Some(source) = found.program.listing()? else { continue };
                let submission = Submission { file: found.file.clone(), helpers: Vec::new(), source };
                programs.push(EarlierProgram { author: author.into(), problem, submission });
            }
        }
        Ok(programs)
    }

    /// Those of `--earlier`, with each author's together.
    pub(crate) fn earlier_programs(&self) -> Result<Vec<EarlierProgram>, Error> {
        let Some(path) = &self.class_settings.earlier else { return Ok(Vec::new()) };
        let scratch = self.engine.cache.temporary()?;
        let mut programs = match path.join(Ledger::FILE).is_file() {
            true => self.programs_in_ledger(path, scratch.path())?,
            false => self.programs_in_download(path, scratch.path())?,
        };
        programs.retain(|program| program.submission.source.as_ref().is_ok_and(|source| !source.files.is_empty()));
        if programs.is_empty() {
            let remedy = "If a problem had another name then, give it that under `aliases`";
            let message = format!("--earlier: {} has no program for any of these problems. {remedy}", path.display());
            return Err(Error::usage("usage", message));
        }
        programs.sort_by(|a, b| a.author.cmp(&b.author));
        Ok(programs)
    }
}
