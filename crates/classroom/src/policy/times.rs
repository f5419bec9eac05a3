//! When each program was handed in, and whether that is late. A file's own time says when it was saved or copied, and is never used.

use std::path::Path;

use jiff::Timestamp;
use judge_model::{Class, Grade, UsageError, count};
use judge_problem::{LatePolicy, Problem, WrittenTime};

use crate::Roster;
use crate::work::{HandIn, Works};

pub(crate) const REMEDY: &str = "Give the time in overrides.csv, under `submitted`";

/// The time that Gradescope leaves for its autograder, beside the submission's folder.
fn autograders(submission: &Path) -> Option<Timestamp> {
    let file =
        judge_files::read_text(&submission.canonicalize().ok()?.with_file_name("submission_metadata.json")).ok()?;
    serde_json::from_str::<serde_json::Value>(&file).ok()?["created_at"].as_str()?.parse().ok()
}

/// Gives each latest attempt that has no time yet the roster's or, for one student's folder, the autograder's.
pub(crate) fn fill_in(
    class: &mut Class,
    works: &mut Works,
    problems: &[Problem],
    roster: Option<&Roster>,
    only: Option<&Path>,
) -> Result<(), UsageError> {
    let deadlines: Vec<_> = problems.iter().filter_map(|problem| problem.policy.late.deadline.as_ref()).collect();
    let mut timed = roster.and_then(|roster| Some((roster, roster.times()?, &deadlines.first()?.1)));
    if let Some((roster, ..)) = timed.take_if(|_| deadlines.iter().any(|(due, _)| *due != deadlines[0].0)) {
        class.warnings.push(format!(
            "{} has one time for each student, but the problems have different deadlines, so it is not used. Grade them one at a time",
            roster.table.path.display()
        ));
    }
    let autograders = only.and_then(autograders);
    for (student, works) in class.students.iter().zip(works) {
        let mut time = autograders;
        if let Some(((roster, column, zone), row)) = timed.zip(student.row) {
            let row = &roster.people[row].row;
            if !["", "-"].contains(&row.cell(column)) {
                let read = row.cell(column).parse().and_then(|written: WrittenTime| written.instant(zone));
                time = Some(read.map_err(|why| roster.table.mistake(row, &why))?);
            }
        }
        for work in works {
            work.counted.arrival.time = work.counted.arrival.time.or(time);
        }
    }
    Ok(())
}

fn mark(grade: &mut Grade, hand_in: &HandIn, policy: &LatePolicy) {
    if grade.submission.is_some() || hand_in.arrival.ruling.is_some() {
        grade.late = policy.is_late(&hand_in.arrival);
        grade.submitted = hand_in.arrival.time.map(|time| policy.show(time));
    }
}

/// Marks every attempt, and says where a deadline has no time to go by.
pub(crate) fn mark_late(class: &mut Class, works: &mut Works, problems: &[Problem]) {
    for (at, problem) in problems.iter().enumerate() {
        let (policy, mut unknown, mut marked) = (&problem.policy.late, 0, 0);
        for (student, works) in class.students.iter_mut().zip(&mut *works) {
            let (grade, work) = (&mut student.grades[at], &mut works[at]);
            mark(grade, &work.counted, policy);
            let latest = work.counted.arrival;
            for (other, hand_in) in &mut work.others {
                hand_in.arrival.extension = latest.extension;
                if hand_in.arrival.time.is_none() && !hand_in.would_be_marked {
                    // All that is known is that it came no later.
                    hand_in.arrival = latest;
                }
                mark(other, hand_in, policy);
            }
            let Some(extension) = latest.extension.filter(|_| grade.submission.is_some()) else {
                let lacks_time = grade.submission.is_some() && latest.time.is_none() && latest.ruling.is_none();
                *(if work.counted.would_be_marked || grade.late { &mut marked } else { &mut unknown }) +=
                    usize::from(lacks_time);
                continue;
            };
            let doubt = if latest.time.is_none() && latest.ruling.is_none() {
                ", and nothing says that it came after that"
            } else {
                ""
            };
            grade.notes.push(format!("the deadline was extended to {}{doubt}", policy.show(extension)));
        }
        let name = &problem.name;
        if policy.deadline.is_some() && unknown > 0 {
            class.warnings.push(format!(
                "`{name}` has a deadline, but there is no time for {}, so no penalty is taken there. {REMEDY}, or in a column of the roster of that name",
                count(unknown, "submission")
            ));
        }
        if policy.deadline.is_some() && marked > 0 {
            class.warnings.push(format!(
                "the platform gives no time for {} to `{name}`, and only marks those that are late. The judge goes by that mark, and not by the deadline",
                count(marked, "submission")
            ));
        }
    }
}
