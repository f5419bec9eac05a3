//! Which problems a course has today: those that a command is given, and all others that the ledger has work for.

use std::collections::BTreeSet;

use judge_model::Error;
use judge_problem::Problem;

use super::loading::{Opening, Purpose, refuse_draft};
use crate::ledger::{Ledger, StoredProblem};
use crate::recipe::{Place, Recipe};

/// A problem that is to be in the course.
pub(super) struct Wanted {
    /// Or its name, and why it cannot be read.
    pub(super) problem: Result<Problem, (String, String)>,
    pub(super) stored: StoredProblem,
    pub(super) is_current: bool,
}

/// Reads a problem of the ledger's again. The error says why it has gone.
fn recall(opening: &Opening<'_>, name: &str, stored: &StoredProblem) -> Result<Result<Problem, String>, Error> {
    let is_built_in = |problem: &Problem| Recipe::of(problem, &[], opening.catalog).place == Place::Catalog;
    match (opening.recall)(name, &stored.recipe.to_use(opening.out)) {
        Ok(problem) if stored.recipe.place == Place::Project && is_built_in(&problem) => {
            Ok(Err("judge.toml no longer has it".into()))
        }
        Ok(problem) => Ok(refuse_draft(&problem).map(|()| problem).map_err(|error| error.to_string())),
        Err(Error::Interrupted) => Err(Error::Interrupted),
        Err(error) => Ok(Err(error.to_string())),
    }
}

/// The problems of a course in their order, and each old name with its new one.
pub(super) struct Syllabus {
    pub(super) wanted: Vec<Wanted>,
    pub(super) renamed: Vec<(String, String)>,
    pub(super) left_out: BTreeSet<String>,
}

impl Syllabus {
    pub(super) fn new(
        opening: &Opening<'_>,
        ledger: &Ledger,
        given: Vec<Problem>,
        purpose: Purpose,
    ) -> Result<Self, Error> {
        let (in_ledger, with_work) = ledger.read(|tables| Ok((tables.problems()?, tables.problems_with_work()?)))?;
        let mut syllabus = Self { wanted: Vec::new(), renamed: Vec::new(), left_out: BTreeSet::new() };
        let is_given = |name: &str| given.iter().any(|problem| problem.name == name);
        let listings = opening.catalog.list();
        // What the ledger has of each problem, under today's name.
        let mut records: Vec<(String, StoredProblem)> = Vec::new();
        for (mut name, stored) in in_ledger {
            let heir = listings.iter().find(|listing| is_given(&listing.name) && listing.aliases.contains(&name));
            if let Some(heir) = heir.filter(|_| listings.iter().all(|listing| listing.name != name) && !is_given(&name))
            {
                syllabus.renamed.push((std::mem::replace(&mut name, heir.name.clone()), heir.name.clone()));
            }
            if !is_given(&name) {
                if stored.is_dropped || stored.batch.is_none() && !with_work.contains(&name) {
                    syllabus.left_out.insert(name);
                    continue;
                }
                let problem = recall(opening, &name, &stored)?.map_err(|why| (name.clone(), why));
                if let Some(problem) = problem.as_ref().ok().filter(|problem| problem.name != name) {
                    syllabus.renamed.push((std::mem::replace(&mut name, problem.name.clone()), problem.name.clone()));
                }
                if !is_given(&name) && records.iter().all(|(other, _)| *other != name) {
                    syllabus.wanted.push(Wanted { problem, stored: stored.clone(), is_current: false });
                }
            }
            records.push((name, stored));
        }
        let has_earlier = !syllabus.wanted.is_empty();
        for mut problem in given {
            let record = records.iter().find(|(name, _)| *name == problem.name);
            let mut stored = record.map(|(_, stored)| stored.clone()).unwrap_or_default();
            // A server that is given no flags does not change how a download was graded.
            let keeps_flags = purpose == Purpose::Serving && opening.flags.is_empty() && stored.batch.is_some();
            if keeps_flags
                && !stored.recipe.flags.is_empty()
                && let Ok(as_graded) = recall(opening, &problem.name, &stored)?
            {
                problem = as_graded;
            } else {
                stored.recipe = Recipe::of(&problem, opening.flags, opening.catalog).to_store(opening.out);
            }
            stored.is_dropped = false;
            syllabus.wanted.push(Wanted { problem: Ok(problem), stored, is_current: true });
        }
        let place = |wanted: &Wanted| {
            let name = wanted.problem.as_ref().map_or_else(|(name, _)| name, |problem| &problem.name);
            records.iter().position(|(other, _)| other == name).unwrap_or(usize::MAX)
        };
        if has_earlier {
            syllabus.wanted.sort_by_key(place);
        }
        Ok(syllabus)
    }
}
