//! What a roster, or an autograder's metadata, says of when each student's latest attempt came and when it was due.

use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use judge_model::UsageError;
use judge_problem::{Due, Problem, WrittenTime};
use serde_json::Value;

use crate::Roster;
use crate::intake::{Download, Found};
use crate::table::Row;

#[derive(Clone, Copy, Default)]
struct Times {
    submitted: Option<Timestamp>,
    extension: Option<Timestamp>,
    is_marked_late: bool,
}

/// Gradescope leaves these for its autograder, beside the submission's folder.
fn of_autograder(submission: &Path) -> Option<Times> {
    let file = submission.canonicalize().ok()?.with_file_name("submission_metadata.json");
    let metadata: Value = serde_json::from_str(&judge_files::read_text(&file).ok()?).ok()?;
    let time = |value: &Value| value.as_str()?.parse::<Timestamp>().ok();
    // Every user has a due date. One that is later than the assignment's is an extension.
    let usual = time(&metadata["assignment"]["due_date"]);
    let latest = metadata["users"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|user| time(&user["assignment"]["due_date"]))
        .max();
    Some(Times {
        submitted: time(&metadata["created_at"]),
        extension: latest.filter(|due| Some(*due) > usual),
        is_marked_late: false,
    })
}

/// Times are read only if there is a `zone` to read them in.
fn of_row(roster: &Roster, row: &Row, usual_due_date: &str, zone: Option<&TimeZone>) -> Result<Times, UsageError> {
    let is_marked_late = roster.worksheet.as_ref().is_some_and(|worksheet| worksheet.is_late(row));
    let Some(zone) = zone else { return Ok(Times { is_marked_late, ..Times::default() }) };
    let read = |text: &str| {
        let time = text.parse().and_then(|written: WrittenTime| written.instant(zone));
        time.map_err(|why| roster.table.mistake(row, &why))
    };
    let submitted = Some(row.cell(roster.times())).filter(|text| !["", "-"].contains(text)).map(read).transpose()?;
    let deadlines = roster.worksheet.iter().flat_map(|worksheet| worksheet.own_deadlines(row, usual_due_date));
    let extension = deadlines.map(read).collect::<Result<Vec<Timestamp>, _>>()?.into_iter().max();
    Ok(Times { submitted, extension, is_marked_late })
}

/// `submission` is the download's path, if it is all one student's.
pub(crate) fn add_times(
    download: &mut Download,
    problems: &[Problem],
    roster: Option<&Roster>,
    submission: Option<&Path>,
) -> Result<(), UsageError> {
    let deadlines: Vec<&Due> = problems.iter().filter_map(|problem| problem.policy.late.deadline.as_ref()).collect();
    let mut zone = deadlines.first().map(|deadline| deadline.zone());
    if let Some(roster) = roster.filter(|roster| roster.times().is_some())
        && deadlines.iter().any(|deadline| deadline.time() != deadlines[0].time())
    {
        zone = None;
        download.warnings.push(format!(
            "the times in {} are not used, since the problems have different deadlines. Grade one at a time with -p, or give the times in overrides.csv",
            roster.table.path.display()
        ));
    }
    if let Some(roster) = roster.filter(|roster| roster.worksheet.is_some() && roster.times().is_none())
        && !deadlines.is_empty()
    {
        download.warnings.push(format!(
            "the times in {} are not used, since only a worksheet in English is understood. Set Moodle to English, and download it again",
            roster.table.path.display()
        ));
    }
    let of_autograder = submission.and_then(of_autograder).unwrap_or_default();
    let usual_due_date = roster.and_then(|roster| Some(roster.worksheet.as_ref()?.usual_due_date(&roster.table)));
    for seat in &mut download.seats {
        let listed = |(roster, row): (&Roster, usize)| {
            of_row(roster, &roster.people[row].row, usual_due_date.unwrap_or_default(), zone)
        };
        let listed = roster.zip(seat.row).map(listed).transpose()?.unwrap_or_default();
        let is_without_work = submission.is_none() && seat.work.iter().all(Vec::is_empty);
        if is_without_work
            && let Some((roster, row)) = roster.zip(seat.row)
            && roster.has_handed_in(row)
        {
            seat.absent_work = Some(Found::absent(&roster.table.path, listed.submitted));
        }
        for latest in seat.work.iter_mut().filter_map(|attempts| attempts.last_mut()) {
            latest.time = latest.time.or(of_autograder.submitted).or(listed.submitted);
            latest.extension = of_autograder.extension.max(listed.extension);
            if listed.is_marked_late {
                latest.is_marked_late = Some(true);
            }
        }
    }
    Ok(())
}
