//! A class as `--json` prints it, and as `grades.json` holds it.

use judge_model::{
    Class, ClassProblem, Effort, Fix, Grade, Hint, Judged, LineComment, RosterColumns, SimilarPair, Skipped, Status,
    Step, Student, Submission, Suspect, Verdict,
};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::breakages::{Breakage, breakages};

/// A class, graded. After `--dry-run` it has who was matched to what, and no results.
#[derive(Serialize, JsonSchema)]
pub struct ClassReport<'a> {
    /// A seed gives the same tests as long as this stays the same.
    generator_version: u32,
    /// The attempt that counts, by student and then by problem.
    #[schemars(with = "Vec<ClassSubmission<'a>>")]
    submissions: Submissions<'a>,
    /// Each problem for which a student has handed in nothing.
    missing: Vec<MissingSubmission<'a>>,
    /// Everyone in the gradebook.
    students: Vec<StudentTotal<'a>>,
    /// The problems in the gradebook.
    problems: &'a [ClassProblem],
    /// The files that were not graded.
    skipped: &'a [Skipped],
    /// The ways of naming files that were recognised, such as `Canvas`.
    layouts: &'a [&'a str],
    /// Absent without a roster.
    #[serde(skip_serializing_if = "Option::is_none")]
    roster: Option<&'a RosterColumns>,
    /// The inputs that break accepted submissions, with the most widely shared first.
    tests_to_add: Vec<TestToAdd<'a>>,
    /// The pairs of programs that are too alike, with the most alike first.
    similar: &'a [SimilarPair],
    /// Absent after a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    effort: Option<&'a Effort>,
}

/// Serialised one by one, since a large class would not fit in memory twice.
struct Submissions<'a> {
    class: &'a Class,
    is_dry_run: bool,
}

/// What one student handed in for one problem.
#[derive(Serialize, JsonSchema)]
struct ClassSubmission<'a> {
    #[serde(flatten)]
    judging: Judging<'a>,
    /// The other files of the program.
    helpers: &'a [String],
    /// Whether it was handed in late, and late days do not make up for that.
    late: bool,
    /// How many of the student's late days it takes. Absent if none.
    #[serde(skip_serializing_if = "Option::is_none")]
    late_days: Option<u16>,
    /// The markers' comments on its lines. Absent if there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    comments: Option<&'a [LineComment]>,
    /// When it was handed in, in RFC 3339, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    submitted: Option<&'a str>,
    /// How its points came about. The steps add up to them, unless an override replaces the rest. Absent after a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<Vec<Step>>,
    /// Absent after a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    /// Why it has no points.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// Its number in the ledger.
    #[serde(skip_serializing_if = "Option::is_none")]
    attempt: Option<i64>,
    /// The judge's notes for the teacher, and then the teacher's comment.
    notes: Vec<&'a String>,
    /// An input on which it fails, if a search found one.
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<FoundInput<'a>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Judging<'a> {
    Done(Box<Judged>),
    NotYet(Unjudged<'a>),
}

/// What is known of a submission before it is judged.
#[derive(Serialize, JsonSchema)]
// Without this, a judged submission with a wrong field could pass for one of these.
#[schemars(extend("not" = { "required": ["verdict"] }))]
struct Unjudged<'a> {
    /// Whose it is.
    student: &'a str,
    /// Its main file, from the top of the class.
    file: &'a str,
    /// What it was handed in for.
    problem: &'a str,
    /// `None` for a file that is no program.
    language: Option<&'a str>,
    /// Why it is no program.
    message: Option<&'a str>,
    /// What goes in the gradebook.
    points: Option<f64>,
}

/// An input on which a student's program fails.
#[derive(Serialize, JsonSchema)]
struct FoundInput<'a> {
    /// What the program gets on it.
    verdict: Verdict,
    /// The input in words: "a 2×3 map", or the like.
    size: &'a str,
    /// `None` if it is too long to keep, or is among the `tests_to_add`.
    input: Option<&'a str>,
    /// Its answer, if that is known and the input is given.
    expected: Option<&'a str>,
    /// The failure in words.
    detail: &'a str,
    /// What may be the cause.
    hints: &'a [Hint],
    /// The lines that there is evidence against, the best first.
    suspects: &'a [Suspect],
    /// An edit that mends the program, if one was sought and found.
    fix: Option<&'a Fix>,
}

/// A problem for which a student has handed in nothing.
#[derive(Serialize, JsonSchema)]
struct MissingSubmission<'a> {
    /// The student's name.
    student: &'a str,
    /// The problem's name.
    problem: &'a str,
    /// What goes in the gradebook.
    points: Option<f64>,
    /// `missing`, unless the teacher has said otherwise or has yet to.
    status: Status,
    /// Why it is ungraded.
    reason: Option<String>,
    /// The judge's notes and the teacher's comment, as one text.
    note: String,
}

/// A student, with their points for all the problems.
#[derive(Serialize, JsonSchema)]
struct StudentTotal<'a> {
    /// No two students of a class have the same one.
    name: &'a str,
    /// Their student id, if it is known.
    id: Option<&'a str>,
    /// Whether there is a roster, and it does not list them.
    stranger: bool,
    /// Whether any of their work is late.
    late: bool,
    /// `None` after a dry run, and while any of their grades is empty.
    points: Option<f64>,
    /// Without what they are excused from.
    max_points: f64,
}

/// An input that breaks programs which pass every test.
#[derive(Serialize, JsonSchema)]
struct TestToAdd<'a> {
    /// The problem that lacks it.
    problem: &'a str,
    /// What the first of those programs gets on it.
    verdict: Verdict,
    /// Whose programs it breaks.
    students: Vec<&'a str>,
    /// Its file in the course's folder. `None` if it was too long to keep.
    input: Option<String>,
}

impl<'a> Judging<'a> {
    fn of(student: &'a Student, problem: &'a ClassProblem, grade: &Grade, submission: &'a Submission) -> Self {
        match &grade.judged {
            // The points are the gradebook's, which the policy and the teacher may have changed.
            Some(judged) => Self::Done(Box::new(Judged {
                score: if judged.verdict == Verdict::JE { None } else { grade.score(problem) },
                points: grade.points(),
                max_points: problem.max_points,
                ..judged.clone()
            })),
            None => Self::NotYet(Unjudged {
                student: &student.name,
                file: &submission.file,
                problem: &problem.name,
                language: submission.source.as_ref().ok().map(|source| source.language.as_str()),
                message: submission.source.as_ref().err().map(|(_, why)| why.as_str()),
                points: grade.points(),
            }),
        }
    }
}

impl<'a> FoundInput<'a> {
    fn of(grade: &'a Grade) -> Option<Self> {
        let found = grade.counterexample.as_deref()?;
        // An input that breaks an accepted program is among the tests to add, once for all whom it breaks.
        let input = if grade.broken_by().is_some() { None } else { found.input.as_deref() };
        Some(Self {
            verdict: found.verdict,
            size: &found.size,
            input,
            expected: input.and(found.expected.as_deref()),
            detail: &found.shown.detail,
            hints: &found.hints,
            suspects: &found.suspects,
            fix: found.fix.as_ref(),
        })
    }
}

impl<'a> ClassSubmission<'a> {
    fn of(student: &'a Student, problem: &'a ClassProblem, grade: &'a Grade) -> Option<Self> {
        let submission = grade.submission.as_ref()?;
        Some(Self {
            judging: Judging::of(student, problem, grade, submission),
            helpers: &submission.helpers,
            late: grade.late,
            late_days: Some(grade.late_days).filter(|days| *days > 0),
            comments: Some(&grade.line_comments[..]).filter(|comments| !comments.is_empty()),
            submitted: grade.submitted.as_deref(),
            trace: Some(grade.trace(problem)),
            status: Some(grade.status()),
            reason: grade.reason(),
            attempt: grade.attempt,
            notes: grade.notes.iter().chain([&grade.comment]).filter(|note| !note.is_empty()).collect(),
            counterexample: FoundInput::of(grade),
        })
    }
}

impl Serialize for Submissions<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let all =
            self.class.grades().filter_map(|(student, problem, grade)| ClassSubmission::of(student, problem, grade));
        serializer.collect_seq(all.map(|submission| {
            if self.is_dry_run {
                ClassSubmission { trace: None, status: None, reason: None, attempt: None, ..submission }
            } else {
                submission
            }
        }))
    }
}

impl<'a> MissingSubmission<'a> {
    fn of(student: &'a Student, problem: &'a ClassProblem, grade: &Grade) -> Self {
        Self {
            student: &student.name,
            problem: &problem.name,
            points: grade.points(),
            status: grade.status(),
            reason: grade.reason(),
            note: grade.remarks(),
        }
    }
}

impl<'a> TestToAdd<'a> {
    fn of(class: &'a Class, breakage: &Breakage<'_>) -> Self {
        Self {
            problem: &class.problems[breakage.problem].name,
            verdict: breakage.found.verdict,
            students: breakage.students.iter().map(|at| class.students[*at].name.as_str()).collect(),
            input: breakage.saved_as(class).map(|name| name + ".in"),
        }
    }
}

impl<'a> ClassReport<'a> {
    /// There is no effort for a dry run.
    pub fn new(class: &'a Class, effort: Option<&'a Effort>, generator_version: u32) -> Self {
        let missing = class.grades().filter(|(.., grade)| grade.submission.is_none());
        let students = class.students.iter().map(|student| StudentTotal {
            name: &student.name,
            id: student.id.as_deref(),
            stranger: student.stranger,
            late: student.is_late(),
            points: effort.and(student.total()),
            max_points: class.max_points_of(student),
        });
        Self {
            generator_version,
            submissions: Submissions { class, is_dry_run: effort.is_none() },
            missing: missing.map(|(student, problem, grade)| MissingSubmission::of(student, problem, grade)).collect(),
            students: students.collect(),
            problems: &class.problems,
            skipped: &class.skipped,
            layouts: &class.layouts,
            roster: class.roster.as_ref(),
            tests_to_add: breakages(class).iter().map(|breakage| TestToAdd::of(class, breakage)).collect(),
            similar: &class.similar,
            effort,
        }
    }
}
