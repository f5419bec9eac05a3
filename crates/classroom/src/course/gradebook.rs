//! From the students' attempts and the teacher's rulings to a class, under the problems' policies.

use std::collections::BTreeMap;

use jiff::Timestamp;
use judge_model::{Blob, Class, Effort, Error, Grade, Judged, SourceFiles, Step, StepKind, Student, Submission};
use judge_problem::{Arrival, Problem};
use serde::{Deserialize, Serialize};

use super::{Course, Outcome};
use crate::exports::{self, Canvas, Export, WriteFile};
use crate::overrides::{apply_fields, points_in};
use crate::policy::{attempts, steps, times};
use crate::work::{HandIn, Work, Works};
use crate::{Roster, similarity};

#[derive(Clone)]
pub struct Attempt {
    pub id: i64,
    pub problem: String,
    /// The file's.
    pub name: String,
    pub arrived: Timestamp,
    /// While there is none, a grade that it may count for is empty.
    pub outcome: Option<Outcome>,
}

/// What the teacher has typed for one student and problem. The fields read as the columns of `overrides.csv` do.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ruling {
    pub points: String,
    pub adjustment: String,
    pub extension: String,
    pub note: String,
    /// By the name of the line.
    pub rubric: BTreeMap<String, String>,
}

/// All that is known of one student.
#[derive(Clone, Default)]
pub struct Record {
    pub name: String,
    pub id: Option<String>,
    /// The earliest first.
    pub attempts: Vec<Attempt>,
    /// By the name of the problem.
    pub rulings: BTreeMap<String, Ruling>,
}

impl Course {
    /// One attempt, before any policy.
    pub fn grade_of(&self, problem: usize, student: &str, Attempt { id, name, outcome, .. }: Attempt) -> Grade {
        let submission = |file: String, language: String, files: Vec<(String, String)>| {
            let files = files.into_iter().map(|(name, text)| (name, Blob::from_bytes(text.into_bytes()))).collect();
            Some(Submission { file, helpers: Vec::new(), source: Ok(SourceFiles { language, files }) })
        };
        let Some(Outcome { mut judged, checks, counterexample, files, .. }) = outcome else {
            let checks = &self.problems[problem].policy.checks;
            let open = |check| Step {
                detail: String::new(),
                public: String::new(),
                ..steps::of_check(check, None, judge_model::Verdict::JE)
            };
            let submission = submission(name, String::new(), Vec::new());
            return Grade {
                submission,
                attempt: Some(id),
                in_doubt: true,
                steps: checks.iter().map(open).collect(),
                ..Grade::default()
            };
        };
        // Results are told from each other by their places. In another suite, a hidden one could pass for a sample.
        if !judged.tests.iter().zip(self.assignments[problem].tests()).all(|(own, test)| own.name == test.name) {
            (judged.tests, judged.hints) = Default::default();
        }
        Grade {
            submission: submission(judged.file.clone(), judged.language.clone().unwrap_or_default(), files),
            judged: Some(Judged { student: Some(student.into()), ..judged }),
            attempt: Some(id),
            steps: checks.into_iter().map(|(step, public)| Step { public, ..step }).collect(),
            // What was found may since have become a hidden test.
            counterexample: counterexample.filter(|found| !self.settings[problem].withheld.contains(&found.hash)),
            ..Grade::default()
        }
    }

    fn apply(&self, problem: usize, ruling: &Ruling, grade: &mut Grade, work: &mut Work) -> Result<(), String> {
        let (policy, Ruling { points, adjustment, extension, note, rubric }) = (&self.problems[problem].policy, ruling);
        let fields = [("points", &**points), ("adjustment", adjustment), ("extension", extension), ("note", note)];
        apply_fields(&fields, self.columns[problem].max_points, &policy.late, grade, work)?;
        let given =
            |(line, most): &(String, f64)| match points_in(rubric.get(line).map_or("", |text| text.trim()), *most)? {
                Some(points) if points > *most => {
                    Err(format!("`{line}` has {points} points, of {most}. For a bonus, use the adjustment"))
                }
                points => Ok(points),
            };
        work.rubric = policy.rubric.iter().map(given).collect::<Result<_, _>>()?;
        Ok(())
    }

    /// The error says what is wrong with it.
    pub fn check(&self, problem: usize, ruling: &Ruling) -> Result<(), String> {
        self.apply(problem, ruling, &mut Grade::default(), &mut Work::default())
    }

    fn work_on(&self, problem: usize, record: &mut Record) -> (Grade, Work) {
        let name = &self.columns[problem].name;
        let own = record.attempts.extract_if(.., |attempt| attempt.problem == *name);
        let entry = |attempt: Attempt| {
            let hand_in =
                HandIn { arrival: Arrival { time: Some(attempt.arrived), ..Arrival::default() }, ..HandIn::default() };
            (self.grade_of(problem, &record.name, attempt), hand_in)
        };
        let mut others: Vec<(Grade, HandIn)> = own.map(entry).collect();
        let (mut grade, counted) = others.pop().unwrap_or_default();
        others.reverse();
        if !others.is_empty() {
            grade.notes.push(format!("{} {} attempts counts", attempts::LATEST_COUNTS, others.len() + 1));
        }
        let mut work = Work { counted, others, ..Work::default() };
        if let Some(Err(why)) =
            record.rulings.get(name).map(|ruling| self.apply(problem, ruling, &mut grade, &mut work))
        {
            // The problem has changed since, as when its deadline has moved past an extension.
            let step = Step {
                public: "your teacher will look at it".into(),
                ..Step::new(StepKind::Adjustment, "ruling", None, &why)
            };
            let others = work.others.iter_mut().map(|(grade, _)| grade);
            [&mut grade].into_iter().chain(others).for_each(|grade| grade.steps.push(step.clone()));
        }
        (grade, work)
    }

    /// The students stay in their order.
    pub fn class(&self, records: Vec<Record>) -> Class {
        let roster = self.classroom.roster.as_ref();
        let student = |mut record: Record| {
            let (grades, works) = (0..self.columns.len()).map(|problem| self.work_on(problem, &mut record)).unzip();
            let listed = self.classroom.enrolled.get(&record.name);
            let (platform, row) = listed.map_or((None, None), |own| (own.platform.clone(), own.row));
            let stranger = roster.is_some() && listed.is_none();
            (Student { name: record.name, id: record.id, platform, row, stranger, grades }, works)
        };
        let (students, mut works): (Vec<Student>, Works) = records.into_iter().map(student).unzip();
        let (skipped, layouts, warnings, similar) = Default::default();
        let mut class = Class {
            problems: self.columns.clone(),
            students,
            roster: roster.map(Roster::columns),
            skipped,
            layouts,
            warnings,
            similar,
        };
        times::mark_late(&mut class, &mut works, &self.problems);
        attempts::choose_by_time(&mut class, &mut works, &self.problems);
        steps::add(&mut class, &mut works, &Vec::from_iter(self.problems.iter().map(|problem| &problem.policy)));
        attempts::choose_best(&mut class, &mut works);
        class.skipped.clear();
        let open = class.students.iter_mut().flat_map(|student| &mut student.grades).flat_map(|grade| &mut grade.steps);
        open.filter(|step| step.kind == StepKind::Rubric && step.points.is_none())
            .for_each(|step| step.detail = "fill it in, on the student's page".into());
        class
    }

    /// Gives `write` each file that `judge grade` would write for the class, with its name.
    pub fn export(&self, mut class: Class, title: &str, write: &mut WriteFile<'_>) -> Result<(), Error> {
        let (classroom, problems) = (&self.classroom, Vec::<&Problem>::from_iter(&self.problems));
        class.problems.iter_mut().for_each(|problem| problem.tests.clear());
        crate::grading::show_tests(&mut class, &self.assignments)?;
        class.similar = similarity::find_as_extra(&class, &problems, &classroom.engine)?;
        let (roster, effort) = (classroom.roster.as_ref(), &Effort::default());
        let canvas = Canvas::new(&mut class, roster, classroom.assignment.as_deref())?;
        let export = Export {
            class: &class,
            effort,
            title,
            roster,
            canvas: canvas.as_ref(),
            is_one_student: false,
            warnings: &class.warnings,
        };
        exports::write_all(&export, write)
    }
}
