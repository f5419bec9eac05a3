//! Opens a course: makes its problems' tests, notes the problems in the ledger, and matches the roster.

use std::path::Path;
use std::sync::Arc;

use judge_engine::{Cache, Engine, Suite};
use judge_grading::Assignment;
use judge_model::{ClassProblem, Error, Fault, Located, ShownTest, catch_fault, count};
use judge_problem::{Origin, Problem};

use super::Course;
use super::opening::{Faults, Opening, Purpose, refuse_draft};
use super::syllabus::{Gone, Syllabus, Wanted};
use crate::column::{Column, Doubt};
use crate::folder::rubric_sheet;
use crate::grading::Basis;
use crate::identity::MatchBy;
use crate::identity::enrolling::enrol;
use crate::ledger::{Ledger, Scope, Tables};
use crate::remembered::Remembered;
use crate::{ClassSettings, Roster};

fn column_of(assignment: &Assignment) -> Column {
    let problem = &assignment.problem;
    let test_points = problem.scoring.full_points();
    let late = &problem.policy.late;
    let shown = ClassProblem {
        name: problem.name.clone(),
        title: problem.title.clone(),
        feedback: problem.feedback,
        test_points,
        has_unit_tests: problem.interface.unit_tests.is_some(),
        max_points: test_points + problem.policy.points(),
        deadline: late.deadline.as_ref().map(|due| late.show(due.time())),
        ..ClassProblem::default()
    };
    let mut guesses = problem.guesses();
    guesses.extend(assignment.suite.iter().flat_map(|suite| suite.guesses.clone()));
    Column { guesses, ..Column::new(shown, problem.policy.clone()) }
}

/// The problem with its tests, unless they are not wanted.
fn assign(engine: &Engine, mut problem: Problem, purpose: Purpose, copies: &Path) -> Result<Assignment, Error> {
    engine.languages.rules(&problem.rules, "")?;
    // Unit tests may say themselves what the problem is worth.
    if purpose != Purpose::Looking || problem.interface.project().is_some() {
        judge_engine::settle(engine, &mut problem)?;
    }
    if purpose == Purpose::Looking {
        return Ok(Assignment { problem, suite: Err(Fault::from(String::new())) });
    }
    let mut suite = catch_fault(Suite::new(engine, &problem))?;
    if purpose == Purpose::Serving {
        match &mut suite {
            Ok(suite) => copy_tests(suite, &engine.cache, copies)?,
            Err(fault) => engine.context.warn(format!("`{}` cannot be judged: {fault}", problem.name)),
        }
    }
    Ok(Assignment { problem, suite })
}

impl Course {
    /// It writes nothing. [`Self::register`] does, and must follow.
    pub(crate) fn load(
        opening: &Opening<'_>,
        ledger: Arc<Ledger>,
        problems: Vec<Problem>,
        purpose: Purpose,
    ) -> Result<Self, Error> {
        let engine = opening.engine;
        let revision = ledger.read(|tables| tables.revision())?;
        let Syllabus { wanted, renamed, left_out } = Syllabus::new(opening, &ledger, problems, purpose)?;
        let mut course = Self {
            engine: engine.clone(),
            ledger,
            columns: Vec::new(),
            assignments: Vec::new(),
            current: Vec::new(),
            revision,
            bases: Vec::new(),
            stored: Vec::new(),
            out: opening.out.into(),
            class_settings: ClassSettings::default(),
            roster: None,
            enrolled: Vec::new(),
            on_worksheet: Vec::new(),
            known: opening.catalog.class_problems(),
            left_out,
            renamed,
            summaries: Default::default(),
            whole_book: Default::default(),
            sheets: Default::default(),
            _copies: engine.cache.temporary()?,
        };
        for problem in wanted {
            course.add_problem(opening, problem, purpose)?;
        }
        course.on_worksheet.clone_from(&course.current);
        Ok(course)
    }

    fn add_problem(&mut self, opening: &Opening<'_>, wanted: Wanted, purpose: Purpose) -> Result<(), Error> {
        let Wanted { problem, mut stored, is_current } = wanted;
        // Each problem has the folders of headers that it was graded with, and not those of this command.
        let mut engine = opening.engine.clone();
        let given = opening.flags.iter().filter(|flag| flag.name == "include").count();
        engine.include.splice(..given, stored.recipe.to_use(opening.out).include());
        let (mut column, assignment) = match problem {
            Ok(problem) => {
                let assignment = assign(&engine, problem, purpose, self._copies.path())?;
                (column_of(&assignment), assignment)
            }
            Err(Gone { name, why }) => {
                let shown = ClassProblem {
                    name,
                    max_points: stored.max_points,
                    test_points: stored.max_points,
                    ..ClassProblem::default()
                };
                let assignment = Assignment { problem: Problem::named(&shown.name), suite: Err(why.clone().into()) };
                (Column { doubt: Some(Doubt::Gone(why)), ..Column::new(shown, Default::default()) }, assignment)
            }
        };
        if let Some(why) = column.absence() {
            engine.context.warn(why);
        }
        let samples = assignment.tests().iter().take_while(|test| test.origin == Origin::Sample);
        for test in samples {
            column.shown.tests.push(ShownTest { size: test.input.len(), hash: test.input.hash()?.into(), texts: None });
        }
        column.shown.samples = column.shown.tests.len();
        stored.max_points = column.shown.max_points;
        let mut searching = opening.searching;
        if is_current {
            warn_of_generated(&engine, &assignment);
            self.current.push(self.columns.len());
        } else {
            searching.accepted = None;
        }
        self.bases.push(Basis::new(&engine, &assignment, searching)?);
        self.columns.push(column);
        self.assignments.push(assignment.into());
        self.stored.push(stored);
        Ok(())
    }

    /// Notes the problems in the ledger, and matches the roster to its people.
    pub(crate) fn register(
        &mut self,
        tables: &Tables<'_>,
        settings: ClassSettings,
        roster: Option<Roster>,
        match_by: Option<MatchBy>,
    ) -> Result<(), Error> {
        for (old, new) in &self.renamed {
            tables.rename_problem(old, new)?;
            let [old_sheet, new_sheet] = [old, new].map(|name| self.out.join(rubric_sheet(name)));
            if old_sheet.exists() && !new_sheet.exists() && self.ledger.lies_in(&self.out) {
                std::fs::rename(&old_sheet, &new_sheet).at("rename", &old_sheet)?;
            }
            self.engine.context.warn(format!("the work for `{old}` now counts for `{new}`, which has that alias"));
        }
        for (at, (column, stored)) in self.columns.iter_mut().zip(&mut self.stored).enumerate() {
            if self.current.contains(&at) && settings.assignment.is_some() {
                stored.assignment.clone_from(&settings.assignment);
            }
            stored.had_gradebook |= roster.as_ref().is_some_and(Roster::is_canvas);
            if column.doubt.is_none() {
                column.doubt = stored.is_unconfirmed.then_some(Doubt::Unconfirmed);
                tables.fill_in_full_points(&column.shown.name, column.shown.max_points)?;
            }
            tables.keep_problem(&column.shown.name, stored)?;
        }
        if let Some(roster) = &roster {
            for warning in &roster.warnings {
                self.engine.context.warn(warning);
            }
            self.enrolled = enrol(tables, roster, match_by, &self.engine.context)?;
        }
        self.roster = roster;
        self.class_settings = settings;
        Ok(())
    }

    /// For a server. What `settings` lacks is as it was the last time in the course's folder.
    pub fn open(
        opening: &Opening<'_>,
        ledger: &Arc<Ledger>,
        problems: Vec<Problem>,
        given: &ClassSettings,
        faults: Faults,
    ) -> Result<Self, Error> {
        let mut settings = given.clone();
        let last = Remembered::read(opening.out)?;
        last.complete(&mut settings, opening.out)?;
        if last.problems.is_empty() {
            settings.assignment = settings.assignment.or(last.settings.assignment);
        }
        let roster = settings.read_roster()?;
        problems.iter().try_for_each(refuse_draft)?;
        let mut course = Self::load(opening, Arc::clone(ledger), problems, Purpose::Serving)?;
        let fault = course.current.iter().find_map(|at| course.assignments[*at].suite.as_ref().err());
        if let Some(fault) = fault
            && faults == Faults::Refused
        {
            return Err(Error::Fault(fault.clone()));
        }
        for at in &course.current {
            course.stored[*at].is_unconfirmed = false;
        }
        // A worksheet that came with a download is still that download's.
        let downloaded = if given.roster.is_none() { last.problems } else { Vec::new() };
        if !downloaded.is_empty() {
            course.on_worksheet = downloaded.iter().filter_map(|name| course.column_of(name)).collect();
        }
        ledger.write(|tables| {
            course.register(tables, settings.clone(), roster, opening.match_by)?;
            course.refuse_double_teams()?;
            // A gradebook without the assignment's column is better found out now than at the end of term.
            course.class_for_export(&course.book_in(tables, Scope::Everyone)?).map(drop)
        })?;
        course.notice_sheets()?;
        Remembered::write(settings, downloaded, opening.out)?;
        Ok(course)
    }
}

/// A teacher who adds a spec for the sake of counterexamples may not expect it to change the grades.
fn warn_of_generated(engine: &Engine, assignment: &Assignment) {
    let Problem { name, tests, folder, .. } = &assignment.problem;
    let made = assignment.tests().iter().filter(|test| test.origin == Origin::Generated).count();
    let is_asked_for = assignment.problem.asks_for_generated_tests() || assignment.problem.draws_tests;
    if made > 0 && !tests.is_empty() && folder.is_some() && assignment.problem.makes_inputs() && !is_asked_for {
        engine.context.warn(format!(
            "the spec or generator of `{name}` adds {} to the grade. To keep it for feedback only, set generated_tests = 0 under [problems.{name}] in judge.toml",
            count(made, "generated test")
        ));
    }
}

/// The teacher may edit a test's file at any time, and nobody must be judged on half of the change.
/// The copies are held open, since anyone may delete the cache.
fn copy_tests(suite: &mut Suite, cache: &Cache, folder: &Path) -> Result<(), Error> {
    for test in &mut suite.tests {
        let files = test.files.values_mut().chain(test.writes.values_mut());
        for blob in [&mut test.input].into_iter().chain(&mut test.answer).chain(files) {
            // What the judge has generated is held already, and nobody edits it.
            if let Some(file) = blob.file().filter(|file| !file.starts_with(cache.root())) {
                let copy = folder.join(blob.hash()?);
                if !copy.exists() {
                    std::fs::copy(file, &copy).at("copy", file)?;
                }
                *blob = cache.hold(&copy)?;
            }
        }
    }
    Ok(())
}
