//! The whole of grading a class: read it, judge it, and write the results.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use judge_engine::{Engine, Language, Suite};
use judge_files::file_name;
use judge_grading::{Assignment, Service};
use judge_model::{Class, ClassProblem, Effort, Error, catch_fault, count};
use judge_problem::{Catalog, Group, Listing, Origin, Policy, Problem};
use tempfile::TempDir;

use crate::exports::{self, Canvas, Export};
use crate::grading::Grading;
use crate::intake::{Intake, collect};
use crate::output::Output;
use crate::overrides::Overrides;
use crate::policy::{attempts, rubric, steps, times};
use crate::remembered::{ClassSettings, Remembered};
use crate::roster::Roster;
use crate::similarity;
use crate::store::Store;
use crate::work::{Work, Works};

/// Warnings about files stop after this many. The report has them all.
const MOST_WARNINGS: usize = 20;

/// What a teacher has given. Each field is one of the flags of `judge grade`.
pub struct Request<'a> {
    /// A folder or a zip.
    pub path: &'a Path,
    pub out: &'a Path,
    pub settings: ClassSettings,
    /// Whether to take none of those from the last run.
    pub forget: bool,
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
    settings: ClassSettings,
    works: Works,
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

impl ClassSettings {
    /// Without a roster, the file of groups is one.
    pub(crate) fn read_roster(&self) -> Result<Option<Roster>, Error> {
        let Some(path) = self.roster.as_ref().or(self.groups.as_ref()) else { return Ok(None) };
        let mut roster = Roster::read(path, &self.columns.clone().unwrap_or_default())?;
        self.groups.iter().try_for_each(|groups| roster.add_teams(groups))?;
        Ok(Some(roster))
    }

    fn read_overrides(&self, out: &Path) -> Result<Overrides, Error> {
        let own = Some(out.join(Output::OVERRIDES)).filter(|path| path.exists());
        Ok(self.overrides.as_deref().or(own.as_deref()).map(Overrides::read).transpose()?.unwrap_or_default())
    }
}

/// Reads a class and finds the pairs that are at least this alike. Nothing is run or written.
pub fn compare(
    engine: &Engine,
    path: &Path,
    settings: &ClassSettings,
    problems: Problems<'_>,
    threshold: f64,
) -> Result<Class, Error> {
    let (scratch, roster) = (engine.cache.temporary()?, settings.read_roster()?);
    let download =
        Sorting { engine, path, out: Path::new(""), student: None, scratch: scratch.path(), roster: roster.as_ref() };
    let (mut class, _, problems) = download.sort(problems, &Overrides::default())?;
    class.similar = similarity::find(&class, &Vec::from_iter(&problems), engine, threshold)?;
    let sources = class.grades().filter_map(|(.., grade)| grade.submission.as_ref());
    let has_grammar = |name: &str| engine.languages.named(name).is_ok_and(|language| language.grammar().is_some());
    let left_out: Vec<&String> = sources
        .filter(|own| !own.source.as_ref().is_ok_and(|source| has_grammar(&source.language)))
        .map(|own| &own.file)
        .collect();
    class.warnings.iter().for_each(|warning| engine.context.warn(warning));
    if !left_out.is_empty() {
        engine.context.warn(format!(
            "not compared, being no one program in a language that the judge can parse: {}",
            judge_model::some_of(&left_out, 5)
        ));
    }
    Ok(class)
}

/// A problem as a gradebook knows it, but for its tests.
pub(crate) fn column_of(problem: &Problem) -> ClassProblem {
    let (test_points, late) = (problem.scoring.full_points(), &problem.policy.late);
    ClassProblem {
        name: problem.name.clone(),
        title: problem.title.clone(),
        feedback: problem.feedback,
        test_points,
        max_points: test_points + problem.policy.points(),
        deadline: late.deadline.as_ref().map(|(time, _)| late.show(*time)),
        ..ClassProblem::default()
    }
}

/// A download that is to be sorted into a class.
struct Sorting<'a> {
    engine: &'a Engine,
    path: &'a Path,
    out: &'a Path,
    student: Option<&'a str>,
    scratch: &'a Path,
    roster: Option<&'a Roster>,
}

impl Sorting<'_> {
    fn sort(&self, problems: Problems<'_>, overrides: &Overrides) -> Result<(Class, Works, Vec<Problem>), Error> {
        let (&Self { engine, path, out, student, scratch, roster }, (known, given)) = (self, problems.listings());
        engine.context.stage("reading the class", None);
        let (languages, include, usual) = (&engine.languages, &engine.include, problems.usual.as_deref());
        let intake = Intake {
            path,
            out,
            scratch,
            languages,
            include,
            known: &known,
            given: &given,
            usual,
            student,
            roster,
            overrides,
            depth: crate::intake::Depth::Whole,
        };
        let (mut class, works) = collect(&intake)?;
        let problems: Vec<Problem> = match problems.given.is_empty() {
            true => class.problems.iter().map(|named| (problems.load)(&named.name)).collect::<Result<_, _>>()?,
            false => problems.given,
        };
        for (column, problem) in class.problems.iter_mut().zip(&problems) {
            engine.languages.rules(&problem.rules, "")?;
            *column = column_of(problem);
        }
        Ok((class, works, problems))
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
        let (&Request { path, out, student, .. }, mut settings) = (request, request.settings.clone());
        let last = if request.forget || student.is_some() { Remembered::default() } else { Remembered::read(out)? };
        let mut recalled = last.complete(&mut settings, out)?;
        let (scratch, (known, _)) = (engine.cache.temporary()?, problems.listings());
        let (roster, overrides) = (settings.read_roster()?, settings.read_overrides(out)?);
        let download = Sorting { engine, path, out, student, scratch: scratch.path(), roster: roster.as_ref() };
        let (mut class, mut works, problems) = download.sort(problems, &overrides)?;
        if problems.iter().map(|problem| &problem.name).eq(&last.problems) {
            let assignment = last.settings.assignment.filter(|_| settings.assignment.is_none());
            recalled.extend(assignment.iter().map(|title| format!("--assignment {title}")));
            settings.assignment = settings.assignment.or(assignment);
        } else if let Some(roster) =
            roster.as_ref().filter(|own| own.is_of_one_assignment() && settings.roster != request.settings.roster)
        {
            let (file, problems) = (roster.table.path.display(), last.problems.join(", "));
            return Err(Error::usage(
                "usage",
                format!(
                    "the last run's roster, {file}, was for {problems}. Give --roster with this assignment's, or --forget"
                ),
            ));
        }
        problems.iter().try_for_each(refuse_draft)?;
        let names = Vec::from_iter(problems.iter().map(|problem| &problem.name));
        let replaced = Vec::from_iter(last.problems.iter().filter(|name| !names.contains(name)));
        if !replaced.is_empty() {
            engine.context.warn(format!(
                "this replaces the gradebook and the feedback of {} in {}. To keep both, give each assignment its own --out",
                judge_model::some_of(&replaced, 3),
                out.display()
            ));
        }
        if !recalled.is_empty() {
            engine.context.warn(format!("as in the last run: {}. --forget drops that", recalled.join(", ")));
        }
        overrides.apply(&mut class, &mut works, &problems, roster.as_ref(), &known)?;
        rubric::read(&mut class, &mut works, &problems, roster.as_ref(), out)?;
        times::fill_in(&mut class, &mut works, &problems, roster.as_ref(), student.map(|_| path))?;
        times::mark_late(&mut class, &mut works, &problems);
        attempts::choose_by_time(&mut class, &mut works, &problems);
        let canvas = Canvas::new(&mut class, roster.as_ref(), settings.assignment.as_deref())?;
        class.warnings.iter().for_each(|warning| engine.context.warn(warning));
        Ok(Self { class, engine, request, settings, works, problems, roster, canvas, scratch })
    }

    /// Has the service that `connect` gives for the class's languages do the judging, and writes the output folder.
    /// `warnings` gives all that have been shown, for `grades.json`.
    pub fn grade(
        self,
        connect: impl FnOnce(&[Arc<Language>]) -> Result<Box<dyn Service>, Error>,
        warnings: impl FnOnce() -> Vec<String>,
    ) -> Result<Graded, Error> {
        let Self { mut class, engine, request, settings, mut works, problems, roster, canvas, scratch: _scratch } =
            self;
        warn_of_skipped(engine, &class);
        let sources = works.iter().flatten().flat_map(Work::hand_ins).filter_map(|own| own.source.as_ref());
        let languages = sources.map(|source| (&source.language.name, Arc::clone(&source.language)));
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
            warn_of_generated(engine, assignment);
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
        let effort = grading.grade(&mut class, &mut works)?;
        let problems: Vec<&Problem> = assignments.iter().map(|assignment| &assignment.problem).collect();
        steps::add(&mut class, &mut works, &problems.iter().map(|problem| &problem.policy).collect::<Vec<&Policy>>());
        attempts::choose_best(&mut class, &mut works);
        crate::grading::show_tests(&mut class, &assignments)?;
        class.similar = similarity::find_as_extra(&class, &problems, engine)?;
        rubric::start(&class, &problems, request.out)?;
        let export = Export {
            class: &class,
            effort: &effort,
            title: &file_name(&request.path.canonicalize().unwrap_or_else(|_| request.path.into())),
            roster: roster.as_ref(),
            canvas: canvas.as_ref(),
            is_one_student: request.student.is_some() && class.students.len() == 1,
            warnings: &warnings(),
        };
        exports::write_all(&export, &mut |name, content| output.write(name, content))?;
        Remembered::write(settings, problems.iter().map(|problem| problem.name.clone()).collect(), request.out)?;
        Ok(Graded { class, effort, written: output.finish(&store)? })
    }
}

/// Tests that are made from a spec which nobody has checked may be illegal, and fail a right program.
pub(crate) fn refuse_draft(problem: &Problem) -> Result<(), Error> {
    let makers = problem.test_makers()?;
    let from_spec = makers.iter().filter(|(_, maker)| maker.reference.is_some() && maker.generator.is_none());
    let Some(file) = from_spec.flat_map(|(_, maker)| &maker.spec).find(|file| file.is_draft()) else { return Ok(()) };
    let remedy = "Check it and delete its first line. Or, to grade on your own tests alone, set generated_tests = 0";
    let path = file.path.display();
    Err(Error::usage("spec", format!("{path} is still a draft, so its tests could fail a right program. {remedy}")))
}

/// A teacher who adds a spec for the sake of counterexamples may not expect it to change the grades.
pub(crate) fn warn_of_generated(engine: &Engine, assignment: &Assignment) {
    let Problem { name, tests, generated_tests, folder, scoring, .. } = &assignment.problem;
    let made = assignment.tests().iter().filter(|test| test.origin == Origin::Generated).count();
    let is_asked_for = generated_tests.is_some() || scoring.groups.iter().any(Group::makes_tests);
    if made > 0 && !tests.is_empty() && folder.is_some() && assignment.problem.makes_inputs() && !is_asked_for {
        engine.context.warn(format!(
            "the spec or generator of `{name}` adds {} to the grade. To keep it for feedback only, set generated_tests = 0 under [problems.{name}] in judge.toml",
            count(made, "generated test")
        ));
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
