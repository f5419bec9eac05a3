//! Reads a download with the teacher's files, and enters it in a ledger: all of it, or none.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use judge_files::path_text;
use judge_model::{Class, Error, Grade, Skipped, natural_order, some_of};
use judge_problem::{Catalog, Listing, Problem};
use tempfile::TempDir;

use crate::Roster;
use crate::book::Book;
use crate::course::{Course, Opening, Purpose, refuse_draft};
use crate::folder::OVERRIDES;
use crate::identity::placing::place;
use crate::importing::{Import, add_times};
use crate::intake::{Depth, Download, Intake, Seat, collect};
use crate::ledger::{AttemptId, Enrolment, Ledger, PersonId, Scope, Tables};
use crate::remembered::{ClassSettings, Remembered, relative};
use crate::request::{Problems, Request};
use crate::rulings::sheets::Sheet;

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

fn roster_of_other_assignment(roster: &Roster, last_problems: &[String]) -> Error {
    let other = if last_problems.is_empty() { "the server".into() } else { last_problems.join(", ") };
    let file = roster.table.path.display();
    let remedy = "Give --roster with this assignment's, or --forget";
    Error::usage("usage", format!("the last run's roster, {file}, was for {other}. {remedy}"))
}

/// `people` has one for each seat.
fn with_work(seats: &[Seat], people: &[PersonId]) -> Vec<PersonId> {
    let has_work = |seat: &Seat| seat.work.iter().any(|attempts| !attempts.is_empty());
    seats.iter().zip(people).filter(|(seat, _)| has_work(seat)).map(|(_, person)| *person).collect()
}

/// Of work that has no owner on the roster, and of work whose owner was removed.
fn warnings_about_owners(tables: &Tables<'_>, seats: &[Seat], people: &[PersonId]) -> Result<Vec<String>, Error> {
    let everyone = tables.people()?;
    // Work that a roster has placed before stays placed.
    let with_stakes = BTreeSet::from_iter(tables.people_with_a_stake()?);
    let mut warnings = Vec::new();
    for (seat, id) in seats.iter().zip(people) {
        if with_stakes.contains(id) && everyone.get(*id).is_some_and(|person| person.enrolment == Enrolment::Unplaced) {
            warnings.extend(seat.warning.clone());
        }
    }
    for person in with_work(seats, people).into_iter().filter_map(|id| everyone.get(id)) {
        if !person.is_present() {
            warnings.push(format!(
                "{} was removed from the course, so their work is not graded. `judge course add` brings them back",
                person.describe()
            ));
        }
    }
    Ok(warnings)
}

/// A download with the teacher's files. Nothing has been run or written yet.
pub(crate) struct Delivery<'a> {
    opening: &'a Opening<'a>,
    request: &'a Request<'a>,
    pub(crate) path: &'a Path,
    pub(crate) download: Download,
    problems: Vec<Problem>,
    pub(crate) settings: ClassSettings,
    roster: Option<Roster>,
    overrides: Option<Sheet>,
    /// The problems of the last run into the folder.
    pub(crate) last_problems: Vec<String>,
    /// Where its zips lie unpacked.
    scratch: TempDir,
}

/// A download that is in the ledger.
pub(crate) struct Delivered {
    pub(crate) course: Course,
    attempts: BTreeSet<AttemptId>,
    /// Whose it is, under `--student`.
    pub(crate) student: Option<PersonId>,
    pub(crate) skipped: Vec<Skipped>,
    layouts: Vec<&'static str>,
    warnings: Vec<String>,
}

impl<'a> Delivery<'a> {
    /// `out` is `None` where no course's folder is looked at.
    pub(crate) fn read(
        opening: &'a Opening<'a>,
        out: Option<&Path>,
        request: &'a Request<'a>,
        problems: Problems<'a>,
    ) -> Result<Self, Error> {
        let engine = opening.engine;
        let mut settings = request.settings.clone();
        let last = match out {
            Some(out) if !request.forget => Remembered::read(out)?,
            _ => Remembered::default(),
        };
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
            if settings.assignment.is_none()
                && let Some(title) = last.settings.assignment
            {
                recalled.push(format!("--assignment {title}"));
                settings.assignment = Some(title);
            }
        } else if let Some(roster) = roster.as_ref().filter(|roster| roster.is_of_one_assignment())
            && settings.roster != request.settings.roster
        {
            return Err(roster_of_other_assignment(roster, &last.problems));
        }
        if !recalled.is_empty() {
            engine.context.warn(format!("as in the last run: {}. --forget drops that", recalled.join(", ")));
        }
        let path = problems.path;
        let problems: Vec<Problem> = if problems.given.is_empty() {
            download.problems.iter().map(|name| (problems.load)(name)).collect::<Result<_, _>>()?
        } else {
            problems.given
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
    pub(crate) fn deliver(&mut self, ledger: Ledger, purpose: Purpose) -> Result<Delivered, Error> {
        let ledger = Arc::new(ledger);
        let mut course = Course::load(self.opening, Arc::clone(&ledger), std::mem::take(&mut self.problems), purpose)?;
        let (attempts, people) = ledger.write(|tables| self.enter(tables, &mut course))?;
        let Download { seats, skipped, layouts, warnings, .. } = &mut self.download;
        warnings.extend(ledger.read(|tables| warnings_about_owners(tables, seats, &people))?);
        for warning in warnings.iter() {
            course.engine.context.warn(warning);
        }
        let student = self.request.student.and(with_work(seats, &people).first().copied());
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
            if self.request.forget {
                stored.assignment = None;
            }
        }
        if self.request.forget {
            for stored in &mut course.stored {
                stored.had_gradebook = false;
            }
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
    pub(crate) fn try_out(mut self, out: Option<&Path>) -> Result<(Class, Course), Error> {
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
    pub(crate) fn complete(&self, class: &mut Class, book: &Book) -> Result<(), Error> {
        self.course.fill_in_sources(class, book)?;
        class.layouts.clone_from(&self.layouts);
        for warning in &class.warnings {
            self.course.engine.context.warn(warning);
        }
        class.warnings.extend(self.warnings.iter().cloned());
        class.skipped = self.not_graded(class);
        self.warn_of_outranked(class, book);
        Ok(())
    }

    /// The download's files that no grade rests on, now that it is known which attempts count.
    fn not_graded(&self, class: &Class) -> Vec<Skipped> {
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
        all
    }

    /// Someone who grades the right download after a wrong one expects it to count.
    fn warn_of_outranked(&self, class: &Class, book: &Book) {
        let downloaded: BTreeSet<AttemptId> =
            book.attempts.iter().filter(|attempt| !attempt.is_upload()).map(|attempt| attempt.id).collect();
        let is_outranked = |grade: &Grade| {
            grade.attempt.is_some_and(|id| downloaded.contains(&id) && !self.attempts.contains(&id))
                && grade.other_attempts.iter().any(|(id, _)| self.attempts.contains(id))
        };
        let names =
            Vec::from_iter(class.grades().filter(|(.., grade)| is_outranked(grade)).map(|(student, ..)| &student.name));
        if !names.is_empty() {
            self.course.engine.context.warn(format!(
                "for {}, an attempt from another download counts, and not the one in this. If this download is the right one, give --replace",
                some_of(&names, 3)
            ));
        }
    }
}
