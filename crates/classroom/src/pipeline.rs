//! The whole of grading a download: read it, add it to the ledger, judge what counts, and write the course's grades.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use judge_engine::{Engine, Language};
use judge_files::{file_name, path_text};
use judge_grading::Service;
use judge_model::{Class, Effort, Error, Skipped, count, natural_order, some_of};
use judge_problem::{Catalog, Listing, Problem};
use tempfile::TempDir;

use crate::course::{Course, Opening, Purpose, refuse_draft};
use crate::exports::{Export, Wanted};
use crate::gradebook::Book;
use crate::grading::{Grading, Reuse};
use crate::identity::placing::place;
use crate::importing::{Import, Owners, add_times};
use crate::intake::{Depth, Download, Intake, collect};
use crate::ledger::{AttemptId, Enrolment, Ledger, Opener, PersonId, Scope, Tables};
use crate::output::Output;
use crate::remembered::{ClassSettings, Remembered, relative};
use crate::rulings::sheets::{OVERRIDES, Sheet, start_rubrics};
use crate::{Roster, similarity};

/// Warnings about files stop after this many. The report has them all.
const MOST_WARNINGS: usize = 20;
/// Where the grades of a release that kept no attempts are saved, if they are not graded again.
const OLD_GRADES: &str = "grades-before-upgrade.csv";

/// What a teacher has given. Each field is one of the flags of `judge grade`.
#[derive(Default)]
pub struct Request<'a> {
    pub settings: ClassSettings,
    /// Whether to take none of those from the last run.
    pub forget: bool,
    /// Whose every file is, if they are one person's.
    pub student: Option<&'a str>,
    pub owners: Option<Owners>,
    pub replace: bool,
    pub rejudge: bool,
    /// Whether results say which worker gave them.
    pub name_workers: bool,
}

/// A download, and the problems that it may be about.
pub struct Problems<'a> {
    /// A folder or a zip.
    pub path: &'a Path,
    /// Those that the teacher named. Without any, its problems are those that its files name.
    pub given: Vec<Problem>,
    /// The problem for files that name none.
    pub usual: Option<String>,
    /// Reads a problem that files name.
    pub load: &'a dyn Fn(&str) -> Result<Problem, Error>,
}

pub struct Graded {
    pub class: Class,
    pub effort: Effort,
    /// The files in the output folder.
    pub written: BTreeSet<String>,
}

/// The problems that paths may name, and those of them that the teacher named.
fn listings(catalog: &Catalog, given: &[Problem]) -> (Vec<Listing>, Vec<Listing>) {
    let listed = catalog.list();
    let listing = |problem: &Problem| {
        let aliases = listed.iter().find(|listing| listing.name == problem.name).map(|listing| listing.aliases.clone());
        Listing { aliases: aliases.unwrap_or_default(), ..Listing::of(problem) }
    };
    let given: Vec<Listing> = given.iter().map(listing).collect();
    let mut known = catalog.class_problems();
    known.retain(|listing| given.iter().all(|other| other.name != listing.name));
    known.extend(given.iter().cloned());
    (known, given)
}

/// A download with the teacher's files. Nothing has been run or written yet.
struct Delivery<'a> {
    opening: &'a Opening<'a>,
    request: &'a Request<'a>,
    path: &'a Path,
    download: Download,
    problems: Vec<Problem>,
    settings: ClassSettings,
    roster: Option<Roster>,
    overrides: Option<Sheet>,
    /// The problems of the last run into the folder.
    last_problems: Vec<String>,
    /// Where its zips lie unpacked.
    scratch: TempDir,
}

/// A download that is in the ledger.
struct Delivered {
    course: Course,
    attempts: BTreeSet<AttemptId>,
    /// Whose it is, under `--student`.
    student: Option<PersonId>,
    skipped: Vec<Skipped>,
    layouts: Vec<&'static str>,
    warnings: Vec<String>,
}

impl<'a> Delivery<'a> {
    /// `out` is `None` where no course's folder is looked at.
    fn read(
        opening: &'a Opening<'a>,
        out: Option<&Path>,
        request: &'a Request<'a>,
        problems: Problems<'a>,
    ) -> Result<Self, Error> {
        let engine = opening.engine;
        let mut settings = request.settings.clone();
        let last = out.filter(|_| !request.forget).map(Remembered::read).transpose()?.unwrap_or_default();
        let mut recalled = last.complete(&mut settings, opening.out)?;
        let roster = settings.read_roster()?;
        let usual_overrides = out.map(|out| out.join(OVERRIDES)).filter(|path| path.exists());
        let overrides =
            settings.overrides.clone().or(usual_overrides).map(|path| Sheet::read_overrides(&path)).transpose()?;
        let (known, given) = listings(opening.catalog, &problems.given);
        let scratch = engine.cache.temporary()?;
        engine.context.stage("reading the class", None);
        let mut download = collect(&Intake {
            path: problems.path,
            out: out.unwrap_or(Path::new("")),
            scratch: scratch.path(),
            languages: &engine.languages,
            known: &known,
            given: &given,
            usual: problems.usual.as_deref(),
            student: request.student,
            roster: roster.as_ref(),
            picks: &overrides.as_ref().map(|sheet| sheet.picks(&known, &given)).unwrap_or_default(),
            depth: Depth::Whole,
        })?;
        if download.problems == last.problems {
            let assignment = last.settings.assignment.filter(|_| settings.assignment.is_none());
            recalled.extend(assignment.iter().map(|title| format!("--assignment {title}")));
            settings.assignment = settings.assignment.or(assignment);
        } else if let Some(roster) = roster.as_ref().filter(|roster| roster.is_of_one_assignment())
            && settings.roster != request.settings.roster
        {
            let other = if last.problems.is_empty() { "the server".into() } else { last.problems.join(", ") };
            let file = roster.table.path.display();
            let message = format!(
                "the last run's roster, {file}, was for {other}. Give --roster with this assignment's, or --forget"
            );
            return Err(Error::usage("usage", message));
        }
        if !recalled.is_empty() {
            engine.context.warn(format!("as in the last run: {}. --forget drops that", recalled.join(", ")));
        }
        let path = problems.path;
        let problems: Vec<Problem> = match problems.given.is_empty() {
            true => download.problems.iter().map(|name| (problems.load)(name)).collect::<Result<_, _>>()?,
            false => problems.given,
        };
        if out.is_some() {
            problems.iter().try_for_each(refuse_draft)?;
            add_times(&mut download, &problems, roster.as_ref(), request.student.map(|_| path))?;
        }
        Ok(Self {
            opening,
            request,
            path,
            download,
            problems,
            settings,
            roster,
            overrides,
            last_problems: last.problems,
            scratch,
        })
    }

    /// All of it enters the ledger, with the roster and the sheets, or none.
    fn deliver(&mut self, ledger: Ledger, purpose: Purpose) -> Result<Delivered, Error> {
        let ledger = Arc::new(ledger);
        let mut course = Course::load(self.opening, Arc::clone(&ledger), std::mem::take(&mut self.problems), purpose)?;
        let (attempts, people) = ledger.write(|tables| self.enter(tables, &mut course))?;
        let Download { seats, skipped, layouts, warnings, .. } = &mut self.download;
        let everyone = ledger.read(|tables| tables.people())?;
        // Work that a roster has placed before stays placed.
        let with_stakes = BTreeSet::from_iter(ledger.read(|tables| tables.people_with_a_stake())?);
        let is_unplaced = |id: &PersonId| {
            with_stakes.contains(id) && everyone.get(*id).is_some_and(|person| person.enrolment == Enrolment::Unplaced)
        };
        warnings.extend(
            seats.iter().zip(&people).filter(|(_, id)| is_unplaced(id)).filter_map(|(seat, _)| seat.warning.clone()),
        );
        let with_work =
            seats.iter().zip(&people).filter(|(seat, _)| seat.work.iter().any(|attempts| !attempts.is_empty()));
        let with_work: Vec<PersonId> = with_work.map(|(_, person)| *person).collect();
        let removed = with_work.iter().filter_map(|id| everyone.get(*id)).filter(|person| !person.is_present());
        warnings.extend(removed.map(|person| {
            format!(
                "{} was removed from the course, so their work is not graded. `judge course add` brings them back",
                person.describe()
            )
        }));
        warnings.iter().for_each(|warning| course.engine.context.warn(warning));
        let student = self.request.student.and(with_work.first().copied());
        Ok(Delivered {
            course,
            attempts,
            student,
            skipped: std::mem::take(skipped),
            layouts: layouts.clone(),
            warnings: warnings.clone(),
        })
    }

    /// Returns the download's attempts, and a person for each of its seats.
    fn enter(
        &mut self,
        tables: &Tables<'_>,
        course: &mut Course,
    ) -> Result<(BTreeSet<AttemptId>, Vec<PersonId>), Error> {
        let batch = tables.next_revision()?;
        let was_known: BTreeSet<String> = tables.problems()?.into_iter().map(|(name, _)| name).collect();
        for at in &course.current {
            let name = &course.columns[*at].shown.name;
            let stored = &mut course.stored[*at];
            stored.is_unconfirmed =
                self.download.unconfirmed.contains(name) && (stored.is_unconfirmed || !was_known.contains(name));
            stored.batch.get_or_insert(batch);
            stored.assignment.take_if(|_| self.request.forget);
        }
        course.register(tables, self.settings.clone(), self.roster.take(), self.opening.match_by)?;
        let before = course.counted(&course.book_in(tables, Scope::Everyone)?, Scope::Everyone);
        let people = place(tables, &self.download.seats, &course.enrolled)?;
        let import = Import {
            context: &course.engine.context,
            place: path_text(&relative(&course.out, self.path).unwrap_or_else(|| self.path.into())),
            batch,
            student: self.request.student,
            owners: self.request.owners,
            replaces: self.request.replace,
        };
        let attempts = import.add(tables, &self.download, &people)?;
        if course.out != Path::new("") {
            course.take_in_sheets(tables, self.overrides.as_ref(), &before)?;
            course.class_for_export(&course.book_in(tables, Scope::Everyone)?)?;
        }
        Ok((attempts, people))
    }

    /// The class as it would be, in a copy of the ledger in `out` or else in a new one.
    fn try_out(mut self, out: Option<&Path>) -> Result<(Class, Course), Error> {
        let folder = self.scratch.path().join("ledger");
        std::fs::create_dir(&folder)
            .map_err(|error| Error::machine(format!("cannot create {}: {error}", folder.display())))?;
        let ledger = Ledger::stand_in(out, &folder, &self.opening.engine.context)?;
        let delivered = self.deliver(ledger, Purpose::Looking)?;
        let book = delivered.course.book(Scope::Everyone)?;
        let (mut class, _) = delivered.course.class_for_export(&book)?;
        delivered.complete(&mut class, &book)?;
        Ok((class, delivered.course))
    }
}

impl Delivered {
    /// Adds what only the download knows, and the sources.
    fn complete(&self, class: &mut Class, book: &Book) -> Result<(), Error> {
        self.course.fill_in_sources(class, book)?;
        class.layouts.clone_from(&self.layouts);
        class.warnings.iter().for_each(|warning| self.course.engine.context.warn(warning));
        class.warnings.extend(self.warnings.iter().cloned());
        let counted = class.grades().filter(|(.., grade)| grade.attempt.is_some_and(|id| self.attempts.contains(&id)));
        let submissions = counted.filter_map(|(.., grade)| grade.submission.as_ref());
        let graded: BTreeSet<&String> =
            submissions.flat_map(|submission| submission.helpers.iter().chain([&submission.file])).collect();
        let mut skipped: BTreeMap<&String, Skipped> = BTreeMap::new();
        for (.., grade) in class.grades() {
            let Some(counts) = &grade.submission else { continue };
            let others = grade.other_attempts.iter().filter(|(id, _)| self.attempts.contains(id));
            for file in others.flat_map(|(_, other)| other.helpers.iter().chain([&other.file])) {
                let reason = format!("is another attempt than {}, which counts", counts.file);
                skipped.insert(file, Skipped { file: file.clone(), reason, routine: true });
            }
        }
        let listed: BTreeSet<&String> = self.skipped.iter().map(|skipped| &skipped.file).collect();
        skipped.retain(|file, _| !listed.contains(file) && !graded.contains(file));
        let is_graded_after_all =
            |skipped: &&Skipped| graded.contains(&skipped.file) && skipped.reason.starts_with(crate::intake::EARLIER);
        let mut all: Vec<Skipped> =
            self.skipped.iter().filter(|skipped| !is_graded_after_all(skipped)).cloned().collect();
        all.extend(skipped.into_values());
        all.sort_by(|a, b| natural_order(&a.file, &b.file));
        class.skipped = all;
        Ok(())
    }
}

/// Who would be matched to which file and problem. Nothing is run or written.
pub fn rehearse(opening: &Opening<'_>, request: &Request<'_>, problems: Problems<'_>) -> Result<Class, Error> {
    let (mut class, course) =
        Delivery::read(opening, Some(opening.out), request, problems)?.try_out(Some(opening.out))?;
    course.keep_current(&mut class);
    Ok(class)
}

/// Reads a download and finds the pairs that are at least this alike. Nothing is run or written, and `opening.out` is empty.
pub fn compare(
    opening: &Opening<'_>,
    request: &Request<'_>,
    problems: Problems<'_>,
    threshold: f64,
) -> Result<Class, Error> {
    let engine = opening.engine;
    let (mut class, course) = Delivery::read(opening, None, request, problems)?.try_out(None)?;
    class.similar = similarity::find(&class, &course.assignments, engine, threshold)?;
    let has_grammar = |name: &str| engine.languages.named(name).is_ok_and(|language| language.grammar().is_some());
    let submissions = class.grades().filter_map(|(.., grade)| grade.submission.as_ref());
    let left_out =
        submissions.filter(|submission| !submission.source.as_ref().is_ok_and(|source| has_grammar(&source.language)));
    let left_out: Vec<&String> = left_out.map(|submission| &submission.file).collect();
    if !left_out.is_empty() {
        let files = some_of(&left_out, 5);
        engine
            .context
            .warn(format!("not compared, being no one program in a language that the judge can parse: {files}"));
    }
    Ok(class)
}

/// Has the service that `connect` gives for the class's languages do the judging, and writes the course's folder.
/// `warnings` gives all that have been shown, for `grades.json`.
pub fn grade(
    opening: &Opening<'_>,
    request: &Request<'_>,
    problems: Problems<'_>,
    connect: impl FnOnce(&[Arc<Language>]) -> Result<Box<dyn Service>, Error>,
    warnings: impl FnOnce() -> Vec<String>,
) -> Result<Graded, Error> {
    let Opening { engine, out, .. } = *opening;
    let mut delivery = Delivery::read(opening, Some(out), request, problems)?;
    let is_new = out.symlink_metadata().is_err();
    let delivered = delivery.deliver(Ledger::open(out, Opener::Command, &engine.context)?, Purpose::Grading);
    // A first run that is refused leaves no folder behind.
    let delivered = delivered.inspect_err(|error| {
        if is_new && matches!(error, Error::Usage(_)) {
            Ledger::remove_if_blank(out, &engine.context);
        }
    })?;
    let course = &delivered.course;
    save_old_grades(course, &delivery.last_problems);
    Remembered::write(delivery.settings.clone(), delivery.download.problems.clone(), out)?;
    let mut output = Output::open(out)?;
    warn_of_skipped(engine, &delivered.skipped);
    for at in course.current.iter().filter(|at| !course.assignments[**at].problem.makes_inputs()) {
        if opening.searching.accepted.is_some() {
            let name = &course.columns[*at].shown.name;
            engine.context.warn(format!("--stress has nothing to search `{name}` with. Give it a spec or a generator"));
        }
    }

    let book = course.book(Scope::Everyone)?;
    let contenders = course.contenders(&book, &course.class(&book, Scope::Everyone))?;
    let sources = contenders.iter().flat_map(|contender| &contender.source);
    let languages = BTreeMap::from_iter(sources.map(|source| (&source.language.name, Arc::clone(&source.language))));
    let service = connect(&Vec::from_iter(languages.into_values()))?;
    let grading = Grading { course, service: &*service, context: &engine.context, names_workers: request.name_workers };
    let effort = grading.judge(&contenders, if request.rejudge { Reuse::Forbidden } else { Reuse::Allowed })?;
    drop(contenders);

    let mut book = course.book(Scope::Everyone)?;
    course.fill_in_outcomes(&mut book, Scope::Everyone)?;
    let (mut class, canvas) = course.class_for_export(&book)?;
    delivered.complete(&mut class, &book)?;
    course.compare_programs(&mut class)?;
    start_rubrics(&class, &course.columns, &book.rulings, out)?;
    let title = file_name(&delivery.path.canonicalize().unwrap_or_else(|_| delivery.path.into()));
    let export = Export {
        course,
        class: &class,
        canvas,
        effort: &effort,
        title: &title,
        student: delivered.student,
        warnings: &warnings(),
    };
    export.write(Wanted::All, &mut |name, content| output.write(name, content))?;
    Ok(Graded { class, effort, written: output.finish(&course.ledger, &engine.context)? })
}

/// A release before format 2 kept the grades of its last run only in the files that it wrote, which are about to be replaced.
fn save_old_grades(course: &Course, last_problems: &[String]) {
    let is_unknown = |name: &&String| {
        let is_renamed =
            course.known.iter().any(|listing| listing.goes_by(name) && course.column_of(&listing.name).is_some());
        course.column_of(name).is_none() && !course.left_out.contains(*name) && !is_renamed
    };
    let unknown: Vec<&String> = last_problems.iter().filter(is_unknown).collect();
    let saved = course.out.join(OLD_GRADES);
    if !unknown.is_empty() && std::fs::copy(course.out.join("grades.csv"), &saved).is_ok() {
        course.engine.context.warn(format!(
            "an earlier release graded {} here, and kept no attempts. Grade that download again to have it in the gradebook. Its grades are in {}",
            some_of(&unknown, 3),
            saved.display()
        ));
    }
}

fn warn_of_skipped(engine: &Engine, skipped: &[Skipped]) {
    let notable = skipped.iter().filter(|skipped| !skipped.routine).take(MOST_WARNINGS);
    let named =
        notable.map(|skipped| engine.context.warn(format!("not graded: {} {}", skipped.file, skipped.reason))).count();
    if skipped.len() > named {
        let rest = count(skipped.len() - named, if named > 0 { "more file" } else { "file" });
        engine.context.warn(format!("not graded: {rest}, such as notes and earlier attempts. report.html and --dry-run give each with its reason"));
    }
}
