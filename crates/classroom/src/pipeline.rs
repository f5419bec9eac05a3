//! The whole of grading a class: read it, judge it, and write the results.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use judge_engine::{Engine, Language, Suite};
use judge_files::file_name;
use judge_grading::{Assignment, Service};
use judge_model::{Class, Effort, Error, catch_fault, count};
use judge_problem::{Catalog, Listing, Origin, Problem};
use tempfile::TempDir;

use crate::ChosenColumns;
use crate::exports::{self, Canvas, Export};
use crate::grading::Grading;
use crate::intake::{Intake, Sources, collect};
use crate::output::Output;
use crate::overrides::Overrides;
use crate::roster::Roster;
use crate::store::Store;

/// Warnings about files stop after this many. The report has them all.
const MOST_WARNINGS: usize = 20;

/// What a teacher has given. Each field is one of the flags of `judge grade`.
pub struct Request<'a> {
    /// A folder or a zip.
    pub path: &'a Path,
    pub out: &'a Path,
    pub roster: Option<&'a Path>,
    pub columns: ChosenColumns,
    pub groups: Option<&'a Path>,
    /// `None` takes the one in the output folder.
    pub overrides: Option<&'a Path>,
    /// The Canvas assignment that the grades are for.
    pub assignment: Option<&'a str>,
    /// Whose every file is, if they are one person's.
    pub student: Option<&'a str>,
    /// How long to search for a counterexample to a submission that fails a test, and to one that fails none.
    pub search_failing: Option<Duration>,
    pub search_accepted: Option<Duration>,
    /// How long to look for a fix, where a problem's feedback has one.
    pub fix_time: Duration,
    pub rejudge: bool,
    /// Whether results say which worker gave them.
    pub name_workers: bool,
}

/// The problems that a class may be about.
pub struct Problems<'a> {
    pub catalog: &'a Catalog,
    /// Those that the teacher named. Without any, the class's problems are those that its files name.
    pub given: Vec<Problem>,
    /// The problem for files that name none.
    pub usual: Option<String>,
    /// Reads a problem that files name.
    pub load: &'a dyn Fn(&str) -> Result<Problem, Error>,
}

/// A class as it was handed in. Nothing has been run or written yet.
pub struct Download<'a> {
    pub class: Class,
    engine: &'a Engine,
    request: &'a Request<'a>,
    sources: Sources,
    problems: Vec<Problem>,
    roster: Option<Roster>,
    canvas: Option<Canvas>,
    /// Where its zips lie unpacked.
    scratch: TempDir,
}

pub struct Graded {
    pub class: Class,
    pub effort: Effort,
    /// The files in the output folder.
    pub written: BTreeSet<String>,
}

impl Request<'_> {
    /// Without a roster, the file of groups is one.
    fn read_roster(&self) -> Result<Option<Roster>, Error> {
        let Some(path) = self.roster.or(self.groups) else { return Ok(None) };
        let mut roster = Roster::read(path, &self.columns)?;
        self.groups.iter().try_for_each(|groups| roster.add_teams(groups))?;
        Ok(Some(roster))
    }

    fn read_overrides(&self) -> Result<Overrides, Error> {
        let own = Some(self.out.join(Output::OVERRIDES)).filter(|path| path.exists());
        Ok(self.overrides.or(own.as_deref()).map(Overrides::read).transpose()?.unwrap_or_default())
    }
}

impl Problems<'_> {
    /// The problems that paths may name, and those of them that the teacher named.
    fn listings(&self) -> (Vec<Listing>, Vec<Listing>) {
        let (mut known, listed) = (self.catalog.class_problems(), self.catalog.list());
        let listing = |problem: &Problem| {
            let aliases =
                listed.iter().find(|listing| listing.name == problem.name).map(|listing| listing.aliases.clone());
            Listing { aliases: aliases.unwrap_or_default(), ..Listing::of(problem) }
        };
        let given: Vec<Listing> = self.given.iter().map(listing).collect();
        known.retain(|listing| given.iter().all(|own| own.name != listing.name));
        known.extend(given.iter().cloned());
        (known, given)
    }
}

impl<'a> Download<'a> {
    pub fn read(engine: &'a Engine, request: &'a Request<'a>, problems: Problems<'_>) -> Result<Self, Error> {
        let (scratch, (known, given)) = (engine.cache.temporary()?, problems.listings());
        let (roster, overrides) = (request.read_roster()?, request.read_overrides()?);
        engine.context.stage("reading the class", None);
        let (mut class, sources) = collect(&Intake {
            path: request.path,
            out: request.out,
            scratch: scratch.path(),
            languages: &engine.languages,
            include: &engine.include,
            known: &known,
            given: &given,
            usual: problems.usual.as_deref(),
            student: request.student,
            roster: roster.as_ref(),
            overrides: &overrides,
        })?;
        let problems = match problems.given.is_empty() {
            true => class.problems.iter().map(|named| (problems.load)(&named.name)).collect::<Result<_, _>>()?,
            false => problems.given,
        };
        for (column, problem) in class.problems.iter_mut().zip(&problems) {
            engine.languages.rules(&problem.rules, "")?;
            (column.title, column.max_points) = (problem.title.clone(), problem.scoring.full_points());
            column.feedback = problem.feedback;
        }
        overrides.apply(&mut class, roster.as_ref(), &known)?;
        let canvas = Canvas::new(&mut class, roster.as_ref(), request.assignment)?;
        class.warnings.iter().for_each(|warning| engine.context.warn(warning));
        Ok(Self { class, engine, request, sources, problems, roster, canvas, scratch })
    }

    /// Has the service that `connect` gives for the class's languages do the judging, and writes the output folder.
    /// `warnings` gives all that have been shown, for `grades.json`.
    pub fn grade(
        self,
        connect: impl FnOnce(&[Arc<Language>]) -> Result<Box<dyn Service>, Error>,
        warnings: impl FnOnce() -> Vec<String>,
    ) -> Result<Graded, Error> {
        let Self { mut class, engine, request, sources, problems, roster, canvas, scratch: _scratch } = self;
        warn_of_skipped(engine, &class);
        let languages =
            sources.iter().flatten().flatten().map(|source| (&source.language.name, Arc::clone(&source.language)));
        let service = connect(&Vec::from_iter(BTreeMap::from_iter(languages).into_values()))?;
        // A folder that cannot be written is better found out before the work than after.
        let mut output = Output::open(request.out, engine)?;
        let store = Store::open(request.out, request.rejudge)?;
        let assign = |mut problem: Problem| {
            judge_engine::infer_time_limit(engine, &mut problem)?;
            Ok(Arc::new(Assignment { suite: catch_fault(Suite::new(engine, &problem))?, problem }))
        };
        let assignments: Vec<Arc<Assignment>> = problems.into_iter().map(assign).collect::<Result<_, Error>>()?;
        for (column, assignment) in class.problems.iter_mut().zip(&assignments) {
            column.samples = assignment.tests().iter().take_while(|test| test.origin == Origin::Sample).count();
            if request.search_accepted.is_some() && !assignment.problem.makes_inputs() {
                engine.context.warn(format!(
                    "--stress has nothing to search `{}` with. Give it a spec or a generator",
                    column.name
                ));
            }
        }
        let Request { search_failing, search_accepted, name_workers, .. } = *request;
        let grading = Grading {
            engine,
            service: &*service,
            store: &store,
            assignments: &assignments,
            search_failing,
            search_accepted,
            fix_time: request.fix_time,
            name_workers,
        };
        let effort = grading.grade(&mut class, &sources)?;
        let export = Export {
            class: &class,
            effort: &effort,
            title: &file_name(&request.path.canonicalize().unwrap_or_else(|_| request.path.into())),
            roster: roster.as_ref(),
            canvas: canvas.as_ref(),
            is_one_student: request.student.is_some() && class.students.len() == 1,
            warnings: &warnings(),
        };
        exports::write_all(&export, &mut output)?;
        Ok(Graded { class, effort, written: output.finish(&store)? })
    }
}

fn warn_of_skipped(engine: &Engine, class: &Class) {
    let notable = class.skipped.iter().filter(|skipped| !skipped.routine).take(MOST_WARNINGS);
    let named =
        notable.map(|skipped| engine.context.warn(format!("not graded: {} {}", skipped.file, skipped.reason))).count();
    if class.skipped.len() > named {
        let rest = count(class.skipped.len() - named, if named > 0 { "more file" } else { "file" });
        engine.context.warn(format!("not graded: {rest}, such as notes and earlier attempts. report.html and --dry-run give each with its reason"));
    }
}
