//! One student's grade for one problem, and how it came about.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Blob, ClassProblem, Counterexample, Judged, LineComment, SecondLook, Verdict, percent, rounded};

#[derive(Clone)]
pub struct Submission {
    /// Its main file, from the top of the class.
    pub file: String,
    /// The other files of the program.
    pub helpers: Vec<String>,
    /// Or the verdict for what is no program, and why.
    pub source: Result<SourceFiles, (Verdict, String)>,
}

/// A program as a reader sees it.
#[derive(Clone, Default)]
pub struct SourceFiles {
    pub language: String,
    /// Each text file with its author's name for it, the main one first.
    pub files: Vec<(String, Blob)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StepKind {
    Tests,
    Check,
    Rubric,
    /// The points of the comments on its lines.
    Comments,
    Penalty,
    Adjustment,
    Override,
    /// Something that only the teacher can settle. It never has points.
    Question,
}

/// One line of the sum that gives a grade.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub kind: StepKind,
    pub name: String,
    /// What it adds, or takes if it is negative. `None` until the teacher has settled it.
    pub points: Option<f64>,
    pub max_points: Option<f64>,
    pub detail: String,
    /// What the student is told in place of the detail.
    #[serde(skip)]
    pub public: String,
}

impl Step {
    /// One whose detail the student may see.
    pub fn new(kind: StepKind, name: &str, points: Option<f64>, detail: &str) -> Self {
        Self {
            kind,
            name: name.into(),
            points: points.map(rounded),
            max_points: None,
            detail: detail.into(),
            public: detail.into(),
        }
    }

    /// One that leaves the grade empty. `why` is for the teacher, and says how to settle it.
    pub fn question(name: &str, why: &str, for_student: &str) -> Self {
        Self { public: for_student.into(), ..Self::new(StepKind::Question, name, None, why) }
    }

    /// "2 of 5", "-1.5" or "+2", with a question mark for points that are not settled.
    pub fn amount(&self) -> String {
        match (self.points, self.max_points) {
            (Some(points), Some(most)) => format!("{points} of {most}"),
            (Some(points), None) => format!("{points:+}"),
            (None, Some(most)) => format!("? of {most}"),
            (None, None) => "?".into(),
        }
    }
}

#[derive(Default)]
pub struct Grade {
    pub submission: Option<Submission>,
    pub judged: Option<Judged>,
    /// Work that late days pay for is not.
    pub late: bool,
    /// How many of the student's late days it takes.
    pub late_days: u16,
    /// Whether they have a later deadline than the class.
    pub is_extended: bool,
    /// When it was handed in, in RFC 3339, if that is known.
    pub submitted: Option<String>,
    /// The ledger's number for the attempt that counts.
    pub attempt: Option<i64>,
    /// The student's other programs for the problem, each with its attempt's number. They are only compared.
    pub other_attempts: Vec<(i64, Submission)>,
    /// For the teacher: which attempt counted, and the like.
    pub notes: Vec<String>,
    /// What is added to the tests' points or taken from them: checks, the rubric, a penalty, an adjustment.
    pub steps: Vec<Step>,
    /// The teacher's points, and the words that go with them.
    pub overridden: Option<f64>,
    pub comment: String,
    /// Those on the attempt that counts, in the order of its lines.
    pub line_comments: Vec<LineComment>,
    pub second_look: Option<SecondLook>,
    /// Whether the problem is left out of their total.
    pub excused: bool,
    /// For a submission that fails a test, an input that its author may see. For one that is
    /// accepted, a test that the suite lacks.
    pub counterexample: Option<Arc<Counterexample>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Graded,
    Overridden,
    Missing,
    Excused,
    /// It has no points, and needs the teacher.
    Ungraded,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::Overridden => "overridden",
            Self::Missing => "missing",
            Self::Excused => "excused",
            Self::Ungraded => "ungraded",
        }
    }
}

impl Grade {
    fn test_points(&self) -> Option<f64> {
        match &self.judged {
            Some(judged) => judged.points,
            None if self.attempt.is_some() => None,
            None => Some(0.0),
        }
    }

    /// The tests and the steps so far, added up.
    pub fn earned(&self) -> Option<f64> {
        self.steps.iter().map(|step| step.points).chain([self.test_points()]).sum::<Option<f64>>().map(rounded)
    }

    /// What goes in the gradebook.
    pub fn points(&self) -> Option<f64> {
        if self.excused { None } else { self.overridden.or_else(|| self.earned()) }
    }

    /// The same from 0 to 100.
    pub fn score(&self, problem: &ClassProblem) -> Option<f64> {
        let points = self.points()?;
        match &self.judged {
            // Points on a small scale have lost digits that the tests' own score still has.
            Some(judged) if self.overridden.is_none() && self.steps.is_empty() || problem.max_points == 0.0 => {
                judged.score
            }
            _ => Some(if points > 0.0 { percent(points / problem.max_points) } else { 0.0 }),
        }
    }

    /// How the points came about. The lines add up to them, unless the last is an override, which replaces the rest.
    pub fn trace(&self, problem: &ClassProblem) -> Vec<Step> {
        let detail = match &self.judged {
            None if self.attempt.is_some() => "it is being judged".into(),
            None => "nothing was handed in".into(),
            Some(judged) if judged.tests.is_empty() || judged.points.is_none() => judged.verdict.meaning().into(),
            Some(judged) => format!("{} of {} passed", judged.passed(), judged.tests.len()),
        };
        let tests = Step {
            max_points: Some(problem.test_points),
            ..Step::new(StepKind::Tests, "tests", self.test_points(), &detail)
        };
        let set = self.overridden.map(|points| Step {
            max_points: Some(problem.max_points),
            ..Step::new(StepKind::Override, "override", Some(points), "set by the teacher, in place of the above")
        });
        [tests].into_iter().chain(self.steps.iter().cloned()).chain(set).collect()
    }

    pub fn status(&self) -> Status {
        if self.excused {
            Status::Excused
        } else if self.overridden.is_some() {
            Status::Overridden
        } else if self.points().is_none() {
            Status::Ungraded
        } else if self.submission.is_none() {
            Status::Missing
        } else {
            Status::Graded
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.judged.as_ref().map(|judged| judged.verdict)
    }

    /// An input that breaks it although it passed every test.
    pub fn broken_by(&self) -> Option<&Counterexample> {
        if self.verdict() == Some(Verdict::AC) { self.counterexample.as_deref() } else { None }
    }

    /// The steps that keep it from having points.
    pub fn open_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.points.is_none() && self.status() == Status::Ungraded)
    }

    /// Whether a marker has yet to do something before it can have points.
    pub fn is_unmarked(&self) -> bool {
        self.open_steps().any(|step| matches!(step.kind, StepKind::Rubric | StepKind::Comments))
    }

    pub fn wants_second_look(&self) -> bool {
        self.second_look.as_ref().is_some_and(|look| look.reply.is_none())
    }

    /// Whether the attempt that counts has no result for the problem as it is today.
    pub fn is_waiting(&self) -> bool {
        self.attempt.is_some() && self.judged.is_none()
    }

    /// Why it is empty, in words for the teacher. `None` if it is not.
    pub fn reason(&self) -> Option<String> {
        if self.status() != Status::Ungraded {
            return None;
        }
        let mut reasons: Vec<String> = Vec::new();
        if self.is_waiting() {
            reasons.push("it has not been judged on the problem as it is now".into());
        }
        if let Some(judged) = self.judged.as_ref().filter(|judged| judged.verdict == Verdict::JE) {
            reasons.push(judged.message.lines().next().unwrap_or("the judge failed on it").into());
        }
        for step in self.open_steps() {
            if let Some(first_line) = step.detail.lines().next() {
                reasons.push(format!("{}: {first_line}", step.name));
            }
        }
        Some(reasons.join("; "))
    }

    /// The notes and the teacher's comment, as one text.
    pub fn remarks(&self) -> String {
        let all: Vec<&str> =
            self.notes.iter().chain([&self.comment]).map(String::as_str).filter(|note| !note.is_empty()).collect();
        all.join("; ")
    }
}
