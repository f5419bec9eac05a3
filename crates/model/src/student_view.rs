//! All that a student may see of their grades. Whatever is shown to students is made from this, and from nothing richer.
//!
//! It is an allow-list: a new field of a result stays hidden until it is copied here. Of a hidden test, a student learns the
//! verdict and the kind of failure. Its name, its texts and all that the program can choose stay out, because a program can
//! print its input, or spell it in the time and memory that it takes. A problem's [`Disclosure`] may show more, or less.

use crate::{
    Class, ClassProblem, Counterexample, Disclosure, Feedback, Fix, Grade, GroupScore, Hint, Judged, LimitsInForce,
    LineComment, SecondLook, Step, StepKind, Student, Suspect, TestResult, Verdict,
};

#[derive(Debug)]
#[non_exhaustive]
pub struct StudentView {
    pub name: String,
    /// `None` while any of their grades is empty.
    pub points: Option<f64>,
    pub max_points: f64,
    pub problems: Vec<ProblemView>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct ProblemView {
    pub name: String,
    pub title: Option<String>,
    pub points: Option<f64>,
    pub max_points: f64,
    pub late: bool,
    pub excused: bool,
    /// Whether their program has yet to be judged.
    pub is_waiting: bool,
    /// How the points came about.
    pub trace: Vec<Step>,
    pub set_by_teacher: bool,
    /// The teacher's own words.
    pub comment: String,
    pub line_comments: Vec<LineComment>,
    pub second_look: Option<SecondLook>,
    pub disclosure: Disclosure,
    /// Whether its points are `None` only because the marks are not shown yet.
    pub has_withheld_marks: bool,
    /// `None` if they handed in no program for it.
    pub submission: Option<SubmissionView>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct SubmissionView {
    pub file: String,
    pub verdict: Verdict,
    /// What the tests alone earn: from 0 to 100, and on the problem's scale.
    pub score: Option<f64>,
    pub points: Option<f64>,
    pub max_points: f64,
    /// Which attempt counted, and the like.
    pub notes: Vec<String>,
    /// Empty unless the verdict is `CE`. The reason for a `JE` may quote a hidden test.
    pub compiler_message: String,
    pub limits: LimitsInForce,
    pub groups: Vec<GroupScore>,
    /// Whether its tests are unit tests, which have no input to try.
    pub has_unit_tests: bool,
    /// Whether the hidden tests have been revealed, and so are among the samples.
    pub shows_all_tests: bool,
    pub samples: Vec<TestResult>,
    pub hidden: Vec<Verdict>,
    /// An input that it fails and that is none of the tests. An accepted submission never shows one.
    pub counterexample: Option<Counterexample>,
    pub suspects: Vec<Suspect>,
    pub fix: Option<Fix>,
    /// One of each kind, from an input that they may see where there is one.
    pub hints: Vec<Hint>,
}

impl ProblemView {
    pub fn of(problem: &ClassProblem, grade: &Grade) -> Self {
        let mut view = Self::with_marks(problem, grade);
        if matches!(problem.disclosure, Disclosure::Withheld(_)) {
            view.withhold_marks(grade);
        }
        view
    }

    fn with_marks(problem: &ClassProblem, grade: &Grade) -> Self {
        Self {
            name: problem.name.clone(),
            title: problem.title.clone(),
            points: grade.points(),
            max_points: problem.max_points,
            late: grade.late,
            excused: grade.excused,
            is_waiting: grade.is_waiting(),
            trace: grade.trace(problem).into_iter().map(|step| Step { detail: step.public.clone(), ..step }).collect(),
            set_by_teacher: grade.overridden.is_some(),
            comment: grade.comment.clone(),
            line_comments: grade.line_comments.clone(),
            second_look: grade.second_look.clone(),
            disclosure: problem.disclosure.clone(),
            has_withheld_marks: false,
            submission: grade.judged.as_ref().map(|judged| submission(problem, grade, judged)),
        }
    }

    /// Takes out all that the staff have given or written, and every number from which that could be worked out.
    fn withhold_marks(&mut self, grade: &Grade) {
        self.comment.clear();
        self.line_comments.clear();
        self.second_look = None;
        self.set_by_teacher = false;
        let is_by_hand = |step: &Step| match step.kind {
            StepKind::Rubric => grade.attempt.is_some(),
            StepKind::Comments | StepKind::Adjustment | StepKind::Override => true,
            StepKind::Tests | StepKind::Check | StepKind::Penalty | StepKind::Question => false,
        };
        if self.excused || !self.trace.iter().any(is_by_hand) {
            return;
        }
        self.points = None;
        self.has_withheld_marks = true;
        self.trace.retain(|step| step.kind == StepKind::Rubric || !is_by_hand(step));
        for step in &mut self.trace {
            match step.kind {
                StepKind::Rubric => *step = Step { points: None, detail: "not shown yet".into(), ..step.clone() },
                // It takes no more than was earned.
                StepKind::Penalty => step.points = None,
                _ => {}
            }
        }
    }
}

impl StudentView {
    /// With the problems that have opened.
    pub fn of(class: &Class, student: &Student) -> Self {
        let opened = class.problems.iter().zip(&student.grades).filter(|(problem, _)| !problem.is_unopened);
        Self::adding_up(student, opened.map(|(problem, grade)| ProblemView::of(problem, grade)).collect())
    }

    /// With the problems at some places, for a platform that needs the points and can itself keep them from the student.
    pub fn for_platform(class: &Class, student: &Student, places: &[usize]) -> Self {
        let view = |at: &usize| ProblemView::with_marks(&class.problems[*at], &student.grades[*at]);
        Self::adding_up(student, places.iter().map(view).collect())
    }

    fn adding_up(student: &Student, problems: Vec<ProblemView>) -> Self {
        let counted = || problems.iter().filter(|problem| !problem.excused);
        Self {
            name: student.name.clone(),
            points: counted().map(|problem| problem.points).sum::<Option<f64>>().map(crate::rounded),
            max_points: crate::rounded(counted().map(|problem| problem.max_points).sum()),
            problems,
        }
    }
}

fn submission(problem: &ClassProblem, grade: &Grade, judged: &Judged) -> SubmissionView {
    let tests = if judged.verdict == Verdict::JE { &[] } else { &judged.tests[..] };
    let shows_all_tests = problem.disclosure == Disclosure::Revealed;
    let (samples, hidden) =
        tests.split_at(if shows_all_tests { tests.len() } else { problem.samples.min(tests.len()) });
    let allows = |level: Feedback| problem.feedback >= level;
    let mut samples = samples.to_vec();
    let mut counterexample = None;
    let mut suspects = Vec::new();
    let mut fix = None;
    let mut hints = Vec::new();
    if allows(Feedback::Counterexample) {
        if let Some(found) = &grade.counterexample
            && judged.verdict != Verdict::AC
        {
            counterexample = unless_a_sample(found, &mut samples, problem);
            if allows(Feedback::Line) {
                suspects.clone_from(&found.suspects);
            }
            if allows(Feedback::Fix) {
                fix.clone_from(&found.fix);
            }
        }
        hints = one_hint_of_each_kind(&samples, counterexample.as_ref(), hidden);
    } else if !shows_all_tests {
        for sample in &mut samples {
            sample.drop_evidence();
            sample.detail.clear();
            sample.output.clear();
        }
    }
    SubmissionView {
        file: judged.file.clone(),
        verdict: judged.verdict,
        score: judged.score,
        points: judged.points,
        max_points: judged.max_points,
        notes: grade.notes.clone(),
        compiler_message: if judged.verdict == Verdict::CE { judged.message.clone() } else { String::new() },
        limits: judged.limits,
        groups: judged.groups.clone(),
        has_unit_tests: problem.has_unit_tests,
        shows_all_tests,
        samples,
        hidden: hidden.iter().map(|test| test.verdict).collect(),
        counterexample,
        suspects,
        fix,
        hints,
    }
}

/// What the search found may be a sample, which is then shown once, under its own name. Otherwise it is returned, without
/// its suspects and its fix.
fn unless_a_sample(
    found: &Counterexample,
    samples: &mut [TestResult],
    problem: &ClassProblem,
) -> Option<Counterexample> {
    for (sample, test) in samples.iter_mut().zip(&problem.tests) {
        if test.hash == found.hash && sample.verdict != Verdict::AC {
            *sample = TestResult { name: sample.name.clone(), hints: found.hints.clone(), ..found.shown.clone() };
            return None;
        }
    }
    Some(Counterexample { suspects: Vec::new(), fix: None, ..found.clone() })
}

/// A hidden test's hint gives only its public text.
fn one_hint_of_each_kind(samples: &[TestResult], found: Option<&Counterexample>, hidden: &[TestResult]) -> Vec<Hint> {
    let open = samples.iter().flat_map(|test| &test.hints).chain(found.iter().flat_map(|found| &found.hints));
    let public = |hint: &Hint| Hint { text: hint.public_text.clone(), ..hint.clone() };
    let mut hints: Vec<Hint> = Vec::new();
    for hint in open.cloned().chain(hidden.iter().flat_map(|test| &test.hints).map(public)) {
        if !hint.text.is_empty() && hints.iter().all(|known| known.code != hint.code) {
            hints.push(hint);
        }
    }
    hints
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn nothing_of_a_hidden_test_but_its_verdict_and_public_hint_is_in_the_view() {
        let test = |text: &str| {
            let hints = json!([{ "code": text.len().to_string(), "text": text, "public_text": "public" }]);
            json!({ "name": text, "verdict": "RE", "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1, "detail": text, "stderr": text, "output": text, "hints": hints })
        };
        for (verdict, shows_tests) in [("RE", true), ("JE", false)] {
            let judged = json!({
                "file": "a.c", "problem": "p", "verdict": verdict, "max_points": 1, "sandbox": "none", "rules": "", "message": "SECRET",
                "limits": LimitsInForce::from(crate::Limits::default()), "hints": [], "tests": [test("open"), test("SECRET")],
            });
            let problem = ClassProblem { samples: 1, feedback: Feedback::Fix, ..ClassProblem::default() };
            let view =
                format!("{:?}", submission(&problem, &Grade::default(), &serde_json::from_value(judged).unwrap()));
            assert!(!view.contains("SECRET"), "{view}");
            assert_eq!([view.contains("\"open\""), view.contains("hidden: [RE]")], [shows_tests; 2], "{view}");
        }
    }
}
