//! Which problems a course has today: those that a command is given, and all others that the ledger has work for.

use std::collections::BTreeSet;

use judge_model::Error;
use judge_problem::{Listing, Problem};

use super::opening::{Opening, Purpose, refuse_draft};
use crate::ledger::{Ledger, StoredProblem};
use crate::recipe::{Place, Recipe};

/// A problem of the ledger's that cannot be read any more.
pub(super) struct Gone {
    pub(super) name: String,
    pub(super) why: String,
}

fn name_of(problem: &Result<Problem, Gone>) -> &str {
    match problem {
        Ok(problem) => &problem.name,
        Err(gone) => &gone.name,
    }
}

/// A problem that is to be in the course.
pub(super) struct Wanted {
    pub(super) problem: Result<Problem, Gone>,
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

/// What has become of a problem that the ledger has.
enum Fate {
    /// It is the given problem of this name.
    Given(String),
    /// It is in the course for the work that the ledger has.
    Earlier(Box<Result<Problem, Gone>>),
    LeftOut,
}

/// What a problem's fate is found from.
struct Today<'a> {
    opening: &'a Opening<'a>,
    given: &'a [Problem],
    listings: Vec<Listing>,
    with_work: Vec<String>,
}

impl Today<'_> {
    fn is_given(&self, name: &str) -> bool {
        self.given.iter().any(|problem| problem.name == name)
    }

    /// The given problem that has a name or, if no problem has that, has it as an alias.
    fn given_as<'n>(&'n self, name: &'n str) -> Option<&'n str> {
        if self.is_given(name) {
            return Some(name);
        }
        if self.listings.iter().any(|listing| listing.name == name) {
            return None;
        }
        let mut given = self.listings.iter().filter(|listing| self.is_given(&listing.name));
        given.find(|listing| listing.aliases.iter().any(|alias| alias == name)).map(|heir| heir.name.as_str())
    }

    /// A given problem comes first, since that brings back one which was dropped, or whose recipe no longer works.
    fn fate_of(&self, name: &str, stored: &StoredProblem) -> Result<Fate, Error> {
        if let Some(given) = self.given_as(name) {
            return Ok(Fate::Given(given.into()));
        }
        let has_work = stored.batch.is_some() || self.with_work.iter().any(|other| other == name);
        if stored.is_dropped || !has_work {
            return Ok(Fate::LeftOut);
        }
        Ok(match recall(self.opening, name, stored)? {
            Ok(problem) if self.is_given(&problem.name) => Fate::Given(problem.name),
            problem => Fate::Earlier(problem.map_err(|why| Gone { name: name.into(), why }).into()),
        })
    }
}

/// A problem that the command was given. `stored` is what the ledger has of it.
fn current(
    opening: &Opening<'_>,
    mut problem: Problem,
    mut stored: StoredProblem,
    purpose: Purpose,
) -> Result<Wanted, Error> {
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
    Ok(Wanted { problem: Ok(problem), stored, is_current: true })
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
        let today = Today { opening, given: &given, listings: opening.catalog.list(), with_work };
        let mut syllabus = Self { wanted: Vec::new(), renamed: Vec::new(), left_out: BTreeSet::new() };
        // What the ledger has of each problem, under today's name.
        let mut records: Vec<(String, StoredProblem)> = Vec::new();
        for (old_name, stored) in in_ledger {
            let name = match today.fate_of(&old_name, &stored)? {
                Fate::Given(name) => name,
                Fate::Earlier(problem) => {
                    let name = name_of(&problem).to_owned();
                    if records.iter().all(|(other, _)| *other != name) {
                        syllabus.wanted.push(Wanted { problem: *problem, stored: stored.clone(), is_current: false });
                    }
                    name
                }
                Fate::LeftOut => {
                    syllabus.left_out.insert(old_name);
                    continue;
                }
            };
            if name != old_name {
                syllabus.renamed.push((old_name, name.clone()));
            }
            records.push((name, stored));
        }
        let has_earlier = !syllabus.wanted.is_empty();
        let place = |name: &str| records.iter().position(|(other, _)| other == name);
        for problem in given {
            let stored = place(&problem.name).map(|at| records[at].1.clone()).unwrap_or_default();
            syllabus.wanted.push(current(opening, problem, stored, purpose)?);
        }
        if has_earlier {
            syllabus.wanted.sort_by_key(|wanted| place(name_of(&wanted.problem)).unwrap_or(usize::MAX));
        }
        Ok(syllabus)
    }
}
