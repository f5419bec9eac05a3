//! The whole of grading a download: read it, add it to the ledger, judge what counts, and write the course's grades.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use judge_engine::{Engine, Language};
use judge_files::file_name;
use judge_grading::Service;
use judge_model::{Class, Effort, Error, Skipped, count, some_of};

use crate::course::{Course, Opening, Purpose};
use crate::delivery::Delivery;
use crate::exports::{Export, Wanted};
use crate::grading::{Grading, Reuse};
use crate::ledger::{Ledger, Opener, Scope};
use crate::output::Output;
use crate::remembered::Remembered;
use crate::request::{Problems, Request};
use crate::rulings::sheets::start_rubrics;
use crate::similarity;

/// Warnings about files stop after this many, or they would push the grades off the screen. The report has them all.
const MOST_WARNINGS: usize = 20;
/// Where the grades of a release that kept no attempts are saved, if they are not graded again.
const OLD_GRADES: &str = "grades-before-upgrade.csv";

pub struct Graded {
    pub class: Class,
    pub effort: Effort,
    /// The files in the output folder.
    pub written: BTreeSet<String>,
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
    class.similar = similarity::find(&course, &class, threshold)?;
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
    if opening.searching.accepted.is_some() {
        warn_of_unsearchable(course);
    }
    let effort = judge_what_counts(course, request, connect)?;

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

fn warn_of_unsearchable(course: &Course) {
    for at in course.current.iter().filter(|at| !course.assignments[**at].problem.makes_inputs()) {
        let name = &course.columns[*at].shown.name;
        course
            .engine
            .context
            .warn(format!("--stress has nothing to search `{name}` with. Give it a spec or a generator"));
    }
}

/// Stores an outcome for each attempt that a grade may rest on.
fn judge_what_counts(
    course: &Course,
    request: &Request<'_>,
    connect: impl FnOnce(&[Arc<Language>]) -> Result<Box<dyn Service>, Error>,
) -> Result<Effort, Error> {
    let book = course.book(Scope::Everyone)?;
    let contenders = course.contenders(&book, &course.class(&book, Scope::Everyone))?;
    let sources = contenders.iter().flat_map(|contender| &contender.source);
    let languages = BTreeMap::from_iter(sources.map(|source| (&source.language.name, Arc::clone(&source.language))));
    let service = connect(&Vec::from_iter(languages.into_values()))?;
    let context = &course.engine.context;
    let grading = Grading { course, service: &*service, context, names_workers: request.name_workers };
    grading.judge(&contenders, if request.rejudge { Reuse::Forbidden } else { Reuse::Allowed })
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
    let mut named = 0;
    for notable in skipped.iter().filter(|skipped| !skipped.routine).take(MOST_WARNINGS) {
        engine.context.warn(format!("not graded: {} {}", notable.file, notable.reason));
        named += 1;
    }
    let unnamed = skipped.iter().filter(|skipped| skipped.reason != crate::intake::LEFT_BY_TOOL).count() - named;
    if unnamed > 0 {
        let rest = count(unnamed, if named > 0 { "more file" } else { "file" });
        engine.context.warn(format!("not graded: {rest}, such as notes and earlier attempts. report.html and --dry-run give each with its reason"));
    }
}
