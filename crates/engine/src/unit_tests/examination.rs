//! One submission to a project: what each of its tests counts as, and what may be shown of it.

use std::sync::Mutex;

use judge_languages::first_match;
use judge_languages::testing::{ListedTest, Status, Work};
use judge_model::{Blob, CompileError, Error, Limits, Verdict, lock, some_of};
use judge_problem::Test;

use super::TestBed;
use super::building::TestBuild;
use super::explaining::{called_names, explained, follows_a_call, unwritten_test};
use super::placing::Placement;
use super::sitting::{Ended, Sitting};
use crate::build::BuildPlan;
use crate::{Built, CheckedRun, Decision, Engine, Program, Run, Source};

/// How a test fails when its box refuses what it needs: a socket, a link, a lock, or a place outside its folder.
const REFUSED_BY_BOX: &str = r"Function not implemented|\bENOSYS\b|Read-only file system|\bEROFS\b|Permission denied|Failed to create tmp file|disk I/O error|No such file or directory: '/autograder";

/// A solution may leave an optional part undone. A project that fails more than one test in this many is taken for a starter.
const TESTS_FOR_EACH_FAILURE: usize = 4;

fn refusal_in(text: &str) -> Option<&str> {
    first_match(REFUSED_BY_BOX, text)
}

fn refused(refusal: &str) -> String {
    format!(
        "it needs what the sandbox does not allow ({refusal}), such as a socket or a place outside its folder. Grade this by hand"
    )
}

pub(crate) struct Examination {
    /// With all the tests. Nothing that a submission can choose is shown to its author from this.
    graded: Mutex<Sitting>,
    /// Without the hidden ones. It is built when a visible test has failed, if it can be.
    shown: Mutex<Option<Option<Sitting>>>,
    /// On the starter alone. It is built when something is in doubt, if it can be.
    starter: Mutex<Option<Option<Sitting>>>,
    pub(super) build: TestBuild,
    suspicion: Option<String>,
    /// The names that tests have found missing.
    pub(super) missing: Mutex<Vec<String>>,
}

impl Engine {
    /// Builds a submission to a problem that has had its survey. `flags` are more for the compiler.
    pub(crate) fn build_in_project(&self, source: &Source, rules: &str, flags: &[String]) -> Result<Built, Error> {
        let Some(project) = source.interface.project() else { return Err(Error::Interrupted) };
        let bed = TestBed::new(self, project, &source.data, Some(&source.language), rules)?;
        let mut placement = bed.place(&source.code().files)?;
        placement.work.flags = flags.into();
        if let Some(message) = bed.misfit(&placement, source.language.title())? {
            return Ok(Built::Rejected(CompileError::certain(message)));
        }
        let build = match build_without_strays(&bed, &placement)? {
            Ok(build) => build,
            Err(error) if flags.is_empty() => {
                return Ok(Built::Rejected(without_hidden_tests(&bed, &placement.work, error)?));
            }
            Err(error) => return Ok(Built::Rejected(error)),
        };
        let entry = bed.entry(&build.work)?.map_err(|_| crate::cache::keeps_changing())?;
        let plan = BuildPlan {
            source: source.clone(),
            tools: bed.tools.clone(),
            variant: crate::Variant::Plain,
            flags: Vec::new(),
        };
        let mut program = Program::new(
            self,
            plan,
            rules,
            crate::cache::Entry { folder: entry.folder, facts: String::new(), seal: entry.seal },
        )?;
        program.examination = Some(Examination {
            graded: Sitting::new(build.clone()).into(),
            shown: Mutex::default(),
            starter: Mutex::default(),
            suspicion: build.assembled.suspicion.clone().or_else(|| bed.suspicion(&build.work)),
            missing: build.assembled.missing.clone().into(),
            build,
        });
        Ok(Built::Program(program.into()))
    }
}

/// A file that has no place in the project, and that the compiler objects to, must not cost its author the marks.
fn build_without_strays(bed: &TestBed, placement: &Placement) -> Result<Result<TestBuild, CompileError>, Error> {
    let error = match bed.build(placement.work.clone())? {
        Err(error) => error,
        built => return Ok(built),
    };
    let mut work = placement.work.clone();
    let is_stray = |path: &String| {
        !placement.expected.contains(path)
            && error.message.contains(&format!("{}:", judge_languages::testing::name_of(path)))
    };
    work.own.retain(|path| !is_stray(path));
    work.files.retain(|path, _| work.starter.contains_key(path) || work.own.contains(path));
    if work.own.len() == placement.work.own.len() || !work.own.iter().any(|path| bed.is_source(path)) {
        return Ok(Err(error));
    }
    Ok(bed.build(work)?.map_err(|_| error))
}

/// A compiler quotes the tests, and can be made to, so its message comes from a build that has no hidden ones.
fn without_hidden_tests(bed: &TestBed, work: &Work, error: CompileError) -> Result<CompileError, Error> {
    if !bed.survey.tests.iter().any(ListedTest::is_hidden) {
        return Ok(error);
    }
    match judge_model::catch_fault(bed.build(bed.redacted(work)?))? {
        Ok(Err(shown)) => Ok(shown),
        _ => {
            let names = called_names(bed, &error.message);
            let about =
                if names.is_empty() { String::new() } else { format!(" The errors are about {}.", some_of(&names, 8)) };
            let message = format!(
                "error: it does not compile with the hidden tests.{about} Check its names, parameters and types against the assignment."
            );
            Ok(CompileError { message, ..error })
        }
    }
}

impl Examination {
    /// No other tests will be asked for.
    pub(crate) fn keep_only(&self, tests: &[Test]) {
        let ids: std::collections::HashSet<&String> =
            tests.iter().filter_map(|test| test.arguments.unit_test.as_ref()).collect();
        lock(&self.graded).keep_only(|test| ids.contains(&test.id));
    }

    /// Whether a test has been run already, with others.
    pub(crate) fn has_run(&self, test: &Test) -> bool {
        test.arguments.unit_test.as_ref().is_some_and(|id| lock(&self.graded).has_ended(id))
    }

    pub(crate) fn run_command(&self, line: &str, test: &Test, limits: &Limits) -> Result<Run, Error> {
        let mut run = self.build.run_command(line, &test.input, limits)?;
        let lacking = first_match(
            r"(?m)^(?:/bin/sh: \d+|make(?:\[\d+\])?): ([\w+-][\w.+-]*): (?:No such file or directory|(?:[Cc]ommand )?not found)$",
            &run.stderr,
        );
        if let Some(tool) = lacking.filter(|_| run.failure.is_some() && !run.stderr.contains("No rule to make")) {
            return Err(Error::machine(format!(
                "the test {} uses `{tool}`, which is not among the system's programs. Install it",
                test.name
            )));
        }
        if let Some(refusal) = refusal_in(&run.stderr).filter(|_| run.failure.or(run.thread_failure).is_some()) {
            return Err(Error::problem(format!("on {}, {}", test.name, refused(refusal))));
        }
        // A runner of tests says on standard output what has failed.
        if run.failure.is_some() && test.arguments.expected.output == judge_problem::Output::Unchecked {
            run.stderr = format!("{}\n{}", run.stderr.trim_end(), String::from_utf8_lossy(&run.output.head(1 << 20)?))
                .trim()
                .into();
        }
        Ok(run)
    }

    /// `None` if the starter cannot be tested.
    fn with_starter<T>(&self, ask: impl FnOnce(&mut Sitting) -> Result<T, Error>) -> Result<Option<T>, Error> {
        let mut sitting = lock(&self.starter);
        if sitting.is_none() {
            *sitting = Some(Sitting::on_starter(&self.build.bed)?);
        }
        sitting.iter_mut().flatten().next().map(ask).transpose()
    }

    fn on_starter(&self, id: &str, limits: &Limits) -> Result<Option<Ended>, Error> {
        self.with_starter(|sitting| sitting.ended(id, limits))
    }

    /// Why a submission that passes a test may owe that to the project, if the teacher has named one with the solution in it.
    fn borrowed_solution(&self, limits: &Limits) -> Result<Option<String>, Error> {
        let TestBuild { bed, work, .. } = &self.build;
        let Some(stub) = work.stubs.iter().find(|stub| bed.is_source(stub) && !work.own.contains(stub)) else {
            return Ok(None);
        };
        let key = bed
            .engine
            .compiler
            .toolchain_key(&bed.language, &bed.tools)?
            .with(bed.starter.key()?.name())
            .with_value(limits)
            .name();
        if bed.engine.cache.recall("unsolved", &key).is_some() {
            return Ok(None);
        }
        let most = bed.survey.counted().count() / TESTS_FOR_EACH_FAILURE;
        if self.with_starter(|sitting| sitting.fails_at_most(most, limits))? != Some(true) {
            bed.engine.cache.remember("unsolved", &key, &Blob::empty());
            return Ok(None);
        }
        Ok(Some(format!(
            "the project passes most of its tests as it is, so its {stub} may be the solution, and this submission has none of its own. \
            Name the starter that students get or, if that file is given to them all, list it in `provide`"
        )))
    }

    /// Why no verdict can be given for an outcome, if none can.
    fn doubt(&self, id: &str, ended: &Ended, limits: &Limits) -> Result<Option<String>, Error> {
        let outcome = &ended.outcome;
        let earns = outcome.status == Status::Passed || outcome.share.is_some_and(|share| share > 0.0);
        let message = outcome.message.lines().next().unwrap_or_default();
        Ok(match outcome.status {
            _ if earns && let Some(sign) = self.suspicion.as_ref().or(outcome.suspicion.as_ref()) => {
                Some(format!("the grade is held for the teacher: {sign}. Read it, and give the points by hand"))
            }
            _ if earns => self.borrowed_solution(limits)?,
            Status::Broken => Some(format!("the test itself cannot run: {message}")),
            Status::Skipped
                if !self.build.bed.survey.has_reference
                    && !follows_a_call(&self.build, outcome)
                    && self.on_starter(id, limits)?.is_none_or(|ended| ended.outcome.status == Status::Skipped) =>
            {
                let reason = if message.is_empty() { String::new() } else { format!(" ({message})") };
                Some(format!(
                    "the test skips itself{reason}, and nothing says whether it would for a right submission. Give the problem a reference"
                ))
            }
            _ if let Some(refusal) = refusal_in(&outcome.message).or(refusal_in(&ended.run.stderr)) => {
                Some(refused(refusal))
            }
            _ if let Some(place) = unwritten_test(&self.build.work, outcome) => Some(format!(
                "the test is itself unwritten, at {place}. Name a copy of the project in which it is written, or list the tests that count in `tests`"
            )),
            _ if ended.lacks_memory() && self.on_starter(id, limits)?.is_some_and(|ended| ended.lacks_memory()) => {
                Some(
                    "the test runs out of memory with the starter too. Give the problem a larger `memory_limit`".into(),
                )
            }
            _ => None,
        })
    }

    /// The same failure from a run that has no hidden test in its box, or else only its kind.
    fn for_student(&self, test: &ListedTest, graded: &Run, limits: &Limits) -> Result<Run, Error> {
        let bed = &self.build.bed;
        let bare = Run { failure: graded.failure, limits: graded.limits, ..Run::of_output(Blob::empty()) };
        let Some(verdict) = graded.failure else { return Ok(bare) };
        if matches!(verdict, Verdict::WA | Verdict::RE) {
            let mut shown = lock(&self.shown);
            if shown.is_none() {
                let built =
                    judge_model::catch_fault(bed.build(bed.redacted(&self.build.work)?))?.ok().and_then(Result::ok);
                *shown = Some(built.map(Sitting::new));
                shown.iter_mut().flatten().for_each(|sitting| sitting.keep_only(|test| !test.is_hidden()));
            }
            if let Some(sitting) = shown.iter_mut().flatten().next()
                && let Ok(ended) = judge_model::catch_fault(sitting.ended(&test.id, limits))?
                && let run = explained(&sitting.build, test, ended)
                && run.failure == graded.failure
            {
                return Ok(run);
            }
            return Ok(bare.failing(verdict, "it fails this test, but only in a run with the hidden ones".into()));
        }
        Ok(bare.failing(verdict, "it was stopped at the limit".into()))
    }

    pub(crate) fn check(&self, test: &Test, id: &str, limits: &Limits) -> Result<CheckedRun, Error> {
        let ended: Ended = lock(&self.graded).ended(id, limits)?;
        if let Some(why) = self.doubt(id, &ended, limits)? {
            return Ok(CheckedRun::unchecked(test, ended.run.failing(Verdict::JE, why)));
        }
        let survey = &self.build.bed.survey;
        let Some(listed) = survey.tests.iter().find(|listed| listed.id == id) else { return Err(Error::Interrupted) };
        lock(&self.missing).extend(ended.outcome.missing.clone());
        let share = ended.outcome.share.map(|share| share.clamp(0.0, 1.0));
        let mut run = explained(&self.build, listed, ended);
        if !listed.is_hidden() && survey.tests.iter().any(ListedTest::is_hidden) {
            run = self.for_student(listed, &run, limits)?;
        }
        let decision = share.map(|share| Decision {
            verdict: run.failure.unwrap_or(Verdict::AC),
            message: run.detail(),
            share: Some(share),
        });
        Ok(CheckedRun::new(test, run, decision, None))
    }
}
