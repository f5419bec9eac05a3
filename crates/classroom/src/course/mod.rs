//! A class whose work comes in one attempt at a time. It is judged and graded by the same code as a download is.
//!
//! A [`Classroom`] lasts as long as its server. A [`Course`] adds the problems as they were when it was loaded, and is
//! replaced when the teacher has changed them. It reads an [`Upload`], judges that in turns to an [`Outcome`], and makes a
//! class of the students' [`Record`]s.

mod gradebook;
mod judging;
mod upload;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use judge_engine::{Cache, Engine, Suite};
use judge_grading::{Assignment, Service};
use judge_model::{Blob, ClassProblem, Error, Key, Located, ShownTest, Student, catch_fault};
use judge_problem::{Origin, Problem};
use tempfile::TempDir;

pub use self::gradebook::{Attempt, Record, Ruling};
pub use self::judging::{Outcome, Progress};
pub use self::upload::Upload;
use crate::exports::Canvas;
use crate::grading::{Grading, Setting};
use crate::pipeline::{column_of, warn_of_generated};
use crate::remembered::Remembered;
use crate::{ClassSettings, Roster, Store};

pub struct Classroom {
    pub engine: Engine,
    pub service: Box<dyn Service>,
    /// Those on the roster, by name.
    pub enrolled: BTreeMap<String, Student>,
    roster: Option<Roster>,
    /// The Canvas assignment that the grades are for.
    assignment: Option<String>,
    store: Store,
    search_time: Option<Duration>,
    fix_time: Duration,
}

impl Classroom {
    /// What `settings` lacks is as it was the last time in the folder `out`. The times are for a search and for a fix.
    pub fn open(
        engine: &Engine,
        service: Box<dyn Service>,
        out: &Path,
        mut settings: ClassSettings,
        (search_time, fix_time): (Option<Duration>, Duration),
    ) -> Result<Self, Error> {
        let last = Remembered::read(out)?;
        last.complete(&mut settings, out)?;
        settings.assignment = settings.assignment.or(last.settings.assignment);
        let (roster, assignment) = (settings.read_roster()?, settings.assignment.clone());
        roster.iter().flat_map(|roster| &roster.warnings).for_each(|warning| engine.context.warn(warning));
        let enrolled =
            crate::intake::enrolled(roster.as_ref()).into_iter().map(|own| (own.name.clone(), own)).collect();
        Remembered::write(settings, Vec::new(), out)?;
        Ok(Self {
            engine: engine.clone(),
            service,
            enrolled,
            roster,
            assignment,
            store: Store::open(out, false)?,
            search_time,
            fix_time,
        })
    }

    fn grading<'a>(&'a self, engine: &'a Engine, assignments: &'a [Arc<Assignment>]) -> Grading<'a> {
        Grading {
            engine,
            service: &*self.service,
            store: &self.store,
            assignments,
            search_failing: self.search_time,
            search_accepted: None,
            fix_time: self.fix_time,
            name_workers: true,
        }
    }
}

/// Each list has an entry for each problem.
pub struct Course {
    pub classroom: Arc<Classroom>,
    pub columns: Vec<ClassProblem>,
    pub assignments: Vec<Arc<Assignment>>,
    /// A name for the problem's tests, limits, checks and points. It changes when they do.
    pub editions: Vec<String>,
    problems: Vec<Problem>,
    settings: Vec<Setting>,
    _copies: TempDir,
}

impl Course {
    pub fn load(classroom: &Arc<Classroom>, mut problems: Vec<Problem>) -> Result<Self, Error> {
        let (engine, mut assignments) = (&classroom.engine, Vec::new());
        let copies = engine.cache.temporary()?;
        for problem in &mut problems {
            engine.languages.rules(&problem.rules, "")?;
            crate::pipeline::refuse_draft(problem)?;
            judge_engine::infer_time_limit(engine, problem)?;
            let mut suite = catch_fault(Suite::new(engine, problem))?;
            match &mut suite {
                Ok(suite) => copy_tests(suite, &engine.cache, copies.path())?,
                Err(fault) => engine.context.warn(format!("`{}` cannot be judged: {fault}", problem.name)),
            }
            assignments.push(Arc::new(Assignment { problem: problem.clone(), suite }));
        }
        let grading = classroom.grading(engine, &assignments);
        let settings: Vec<Setting> = assignments.iter().map(|own| grading.setting(own)).collect::<Result<_, _>>()?;
        let edition = |(Problem { limits, rules, scoring, policy, .. }, setting): (&Problem, &Setting)| {
            Key::default()
                .with_all(&setting.keys.tests)
                .with_value(&(limits, rules, scoring.full_points(), &policy.checks))
                .name()
        };
        let editions = problems.iter().zip(&settings).map(edition).collect();
        let mut columns: Vec<ClassProblem> = problems.iter().map(column_of).collect();
        for (column, assignment) in columns.iter_mut().zip(&assignments) {
            warn_of_generated(engine, assignment);
            column.samples = assignment.tests().iter().take_while(|test| test.origin == Origin::Sample).count();
            for test in &assignment.tests()[..column.samples] {
                column.tests.push(ShownTest { size: test.input.len(), hash: test.input.hash()?.into(), texts: None });
            }
        }
        let course = Self {
            classroom: Arc::clone(classroom),
            columns,
            assignments,
            editions,
            problems,
            settings,
            _copies: copies,
        };
        // A gradebook without the assignment's column is better found out now than at the end of term.
        let records = classroom.enrolled.keys().map(|name| Record { name: name.clone(), ..Record::default() });
        Canvas::new(&mut course.class(records.collect()), classroom.roster.as_ref(), classroom.assignment.as_deref())?;
        Ok(course)
    }

    /// A problem's place in the lists.
    pub fn place(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    pub fn is_hidden_test(&self, problem: usize, input: &Blob) -> Result<bool, Error> {
        Ok(self.settings[problem].withheld.contains(input.hash()?))
    }
}

/// The teacher may edit a test's file at any time, and nobody must be judged on half of the change.
/// The copies are held open, since anyone may delete the cache.
fn copy_tests(suite: &mut Suite, cache: &Cache, folder: &Path) -> Result<(), Error> {
    for test in &mut suite.tests {
        let files = test.files.values_mut().chain(test.writes.values_mut());
        for blob in [&mut test.input].into_iter().chain(&mut test.answer).chain(files) {
            if let Some(file) = blob.file() {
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
