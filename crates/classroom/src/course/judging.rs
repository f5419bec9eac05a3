//! From an upload to its outcome.

use std::sync::Arc;

use judge_engine::{Subject, conclude};
use judge_model::{
    Blob, Context, Counterexample, Error, Grade, Judged, SourceFiles, Step, Submission, Tested, Verdict,
};
use serde::{Deserialize, Serialize};

use super::{Course, Upload};
use crate::grading::Unit;
use crate::policy::steps;

/// How much of each of a program's files is kept for reading.
const LONGEST_SOURCE: usize = 256 << 10;

/// What came of an attempt. A server stores this.
#[derive(Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub judged: Judged,
    /// The problem's, at the time.
    pub edition: String,
    /// Each check, with what the student is told of it.
    pub(super) checks: Vec<(Step, String)>,
    pub counterexample: Option<Arc<Counterexample>>,
    /// The program's text files by name, the main one first.
    pub files: Vec<(String, String)>,
}

impl Outcome {
    /// All that its points depend on, which is a small part.
    #[must_use]
    pub fn summary(&self) -> Self {
        let judged = Judged {
            tests: Vec::new(),
            hints: Vec::new(),
            groups: Vec::new(),
            message: String::new(),
            ..self.judged.clone()
        };
        Self { judged, counterexample: None, files: Vec::new(), ..self.clone() }
    }
}

/// An attempt that is being judged.
pub struct Progress {
    /// The course that started it, and that must finish it.
    pub course: Arc<Course>,
    problem: usize,
    upload: Upload,
    unit: Unit,
}

impl Progress {
    /// Those of the tests so far.
    pub fn verdicts(&self) -> Vec<Verdict> {
        self.unit.verdicts()
    }

    /// Judges for a few seconds. The last turn gives the outcome.
    pub fn take_turn(&mut self, context: Context) -> Result<Option<Outcome>, Error> {
        let (Course { classroom, assignments, settings, .. }, source) = (&*self.course, &self.upload.source);
        let engine = classroom.engine.in_context(context);
        let grading = classroom.grading(&engine, assignments);
        if !grading.take_turn(&mut self.unit, &settings[self.problem])? {
            return Ok(None);
        }
        let listed = SourceFiles { language: source.language.name.clone(), files: Vec::new() };
        let submission = Submission { file: source.name.clone(), helpers: Vec::new(), source: Ok(listed) };
        let mut grade = Grade { submission: Some(submission), ..Grade::default() };
        grading.finish(&self.unit, &mut grade)?;
        let mut files = Vec::new();
        for (name, blob) in source.listing() {
            files.push((name.to_owned(), judge_files::decode(&blob.head(LONGEST_SOURCE)?)));
        }
        if let Some(grammar) = source.language.grammar() {
            let as_kept = |(name, text): &(String, String)| (name.clone(), Blob::from_bytes(text.clone().into_bytes()));
            crate::similarity::prepare(&engine, grammar, &Vec::from_iter(files.iter().map(as_kept)));
        }
        Ok(grade.judged.map(|judged| Outcome {
            counterexample: grade.counterexample,
            files,
            ..self.course.outcome(self.problem, judged, grade.steps)
        }))
    }

    /// Looks for a counterexample to an attempt that has its verdict.
    pub fn search(self, outcome: &mut Outcome, context: Context) -> Result<(), Error> {
        let Course { classroom, assignments, settings, editions, .. } = &*self.course;
        if outcome.edition == editions[self.problem] {
            let engine = classroom.engine.in_context(context);
            outcome.counterexample = classroom.grading(&engine, assignments).search(
                self.unit,
                &settings[self.problem],
                &outcome.judged.tests,
            )?;
        }
        Ok(())
    }
}

impl Course {
    /// It starts with the results that are stored for the same program and tests.
    pub fn start(self: &Arc<Self>, problem: usize, upload: Upload) -> Result<Progress, Error> {
        let grading = self.classroom.grading(&self.classroom.engine, &self.assignments);
        let unit = grading.start(problem, &self.settings[problem], &upload.source)?;
        Ok(Progress { course: Arc::clone(self), problem, upload, unit })
    }

    fn outcome(&self, problem: usize, judged: Judged, checks: Vec<Step>) -> Outcome {
        let checks = checks.into_iter().map(|step| (step.clone(), step.public)).collect();
        Outcome { judged, edition: self.editions[problem].clone(), checks, counterexample: None, files: Vec::new() }
    }

    /// A `JE`, for an attempt that could not be judged.
    pub fn failure(&self, at: usize, file: &str, why: &Error) -> Result<Outcome, Error> {
        let (classroom, problem) = (&self.classroom, &self.problems[at]);
        let subject = Subject { file, source: None, sandbox: classroom.service.machines()[0].sandbox };
        let judged = conclude(
            &classroom.engine,
            problem,
            &self.assignments[at].suite,
            &subject,
            Tested::Fault(why.to_string().into()),
        )?;
        let checks = problem.policy.checks.iter().map(|check| steps::of_check(check, None, Verdict::JE)).collect();
        Ok(self.outcome(at, judged, checks))
    }

    /// Whether a search might add a counterexample to an outcome.
    pub fn can_search(&self, problem: usize, outcome: &Outcome) -> bool {
        self.classroom.search_time.is_some()
            && self.problems[problem].makes_inputs()
            && outcome.counterexample.is_none()
            && !matches!(outcome.judged.verdict, Verdict::AC | Verdict::CE | Verdict::JE)
    }
}
