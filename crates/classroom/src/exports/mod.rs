//! Every file that grading writes. To add one, write a function that makes its content, call it in [`write_all`], and
//! add its name to `WRITTEN` in `output.rs`.
//!
//! A format for a gradebook goes in a file here, since it may need the roster. A view that needs only the class goes in
//! the `report` crate. Whatever a student will read must be made from a [`StudentView`].

mod canvas;
mod cells;
mod grades;
mod moodle;
mod workbook;

pub(crate) use self::canvas::Canvas;
use judge_model::{Class, Effort, Error, StudentView};
use judge_report::ClassReport;

use self::cells::amount;
pub use self::cells::csv;
use crate::roster::Roster;

/// All that a file may be made from.
pub(crate) struct Export<'a> {
    pub(crate) class: &'a Class,
    pub(crate) effort: &'a Effort,
    /// What the class's folder or zip is called.
    pub(crate) title: &'a str,
    pub(crate) roster: Option<&'a Roster>,
    pub(crate) canvas: Option<&'a Canvas>,
    /// Whether this is an autograder's run for one student.
    pub(crate) is_one_student: bool,
    pub(crate) warnings: &'a [String],
}

/// Takes a file's name and its content.
pub type WriteFile<'a> = dyn FnMut(&str, &[u8]) -> Result<(), Error> + 'a;

pub(crate) fn write_all(export: &Export<'_>, write: &mut WriteFile<'_>) -> Result<(), Error> {
    let Export { class, roster, .. } = *export;
    let report = ClassReport::new(class, Some(export.effort), judge_engine::GENERATOR_VERSION);
    write("grades.json", judge_report::envelope(&report, export.warnings)?.as_bytes())?;
    write("grades.csv", &grades::grades_csv(class)?)?;
    write("grades.xlsx", &workbook::workbook(class)?)?;
    write("junit.xml", judge_report::junit(class)?.as_bytes())?;
    write("report.html", judge_report::html(class, export.title).as_bytes())?;
    if let Some(canvas) = export.canvas {
        write("canvas.csv", &canvas.csv(class, roster)?)?;
    }
    if let Some(worksheet) = roster.map(|roster| moodle::moodle_csv(class, roster)).transpose()?.flatten() {
        write("moodle.csv", &worksheet)?;
    }
    for (student, stem) in class.students.iter().zip(judge_report::file_stems(class)) {
        let view = StudentView::of(class, student);
        write(&format!("feedback/{stem}.txt"), judge_report::feedback(&view).as_bytes())?;
        let results =
            if export.is_one_student { "results.json".into() } else { format!("gradescope/{stem}/results.json") };
        write(&results, judge_report::gradescope(&view).as_bytes())?;
    }
    for breakage in judge_report::breakages(class) {
        let texts = [("ans", &breakage.found.expected), ("in", &breakage.found.input)];
        for (name, (extension, text)) in breakage.saved_as(class).iter().flat_map(|name| texts.map(|text| (name, text)))
        {
            text.iter().try_for_each(|text| write(&format!("{name}.{extension}"), text.as_bytes()))?;
        }
    }
    Ok(())
}
