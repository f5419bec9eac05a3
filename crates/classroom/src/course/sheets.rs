//! Takes the teacher's sheets into the ledger: once for a download, and under a server whenever one has changed.

use std::path::{Path, PathBuf};

use judge_model::{Error, UsageError, count, lock};
use judge_sandbox::host::FileStamp;

use super::Course;
use crate::gradebook::Trouble;
use crate::ledger::{Origin, Scope, Tables};
use crate::remembered::relative;
use crate::rulings::recording::{Counted, Recorder};
use crate::rulings::sheets::{OVERRIDES, Sheet, rubric_sheet};

#[derive(Default)]
pub(super) struct SheetState {
    /// Those of the files when they were last read. `None` before that.
    stamps: Option<Vec<Option<FileStamp>>>,
    troubles: Vec<Trouble>,
}

impl Course {
    /// The path of each sheet, with the place of its problem if it is a rubric's. Overrides come first, as they can change
    /// which attempt counts.
    fn sheet_paths(&self) -> Vec<(PathBuf, Option<usize>)> {
        let overrides = self.class_settings.overrides.clone().unwrap_or_else(|| self.out.join(OVERRIDES));
        let rubrics = self.columns.iter().enumerate().filter(|(_, column)| !column.policy.rubric.is_empty());
        let rubrics = rubrics.map(|(at, column)| (self.out.join(rubric_sheet(&column.shown.name)), Some(at)));
        [(overrides, None)].into_iter().chain(rubrics).collect()
    }

    /// `before` has what counted when the teacher last looked, where that is not what counts now.
    fn record_sheet(&self, tables: &Tables<'_>, sheet: &Sheet, before: &Counted) -> Result<(), Error> {
        let book = self.book_in(tables, Scope::Everyone)?;
        let mut counted = Counted::new();
        if sheet.origin == Origin::RubricSheet {
            counted = self.counted(&book, Scope::Everyone);
            counted.extend(before.clone());
        }
        Recorder::new(tables, self, &book, &counted, sheet).record()
    }

    /// For a course that has no file of overrides. That is not the same as an empty one, which takes its rulings back.
    fn record_no_overrides(&self, tables: &Tables<'_>, before: &Counted) -> Result<(), Error> {
        let path = self.out.join(OVERRIDES);
        let held = tables.rulings(Scope::Everyone)?;
        match held.iter().filter(|entry| entry.origin == Origin::Overrides && entry.details.sheet == OVERRIDES).count()
        {
            0 => self.record_sheet(
                tables,
                &Sheet { path, origin: Origin::Overrides, problem: None, lines: Vec::new() },
                before,
            ),
            rulings => {
                let remedy = "Put it back or, to take them back, put an empty file in its place";
                let message = format!(
                    "{} is gone, and the course has {} from it. {remedy}",
                    path.display(),
                    count(rulings, "ruling")
                );
                Err(UsageError::new("file", message).into())
            }
        }
    }

    fn take_in(
        &self,
        tables: &Tables<'_>,
        (path, rubric): &(PathBuf, Option<usize>),
        before: &Counted,
    ) -> Result<(), Error> {
        match rubric {
            Some(_) if !path.exists() => Ok(()),
            Some(at) => self.record_sheet(tables, &Sheet::read_rubric(path, &self.columns[*at])?, before),
            None if !path.exists() && self.class_settings.overrides.is_none() => {
                self.record_no_overrides(tables, before)
            }
            None => self.record_sheet(tables, &Sheet::read_overrides(path)?, before),
        }
    }

    /// A spreadsheet program offers to save a sheet as a workbook, beside the file that is read.
    fn refuse_workbook(&self, sheet: &Path) -> Result<(), Error> {
        let workbook = sheet.with_extension("xlsx");
        if workbook == sheet || !workbook.exists() || self.class_settings.overrides.as_deref() == Some(sheet) {
            return Ok(());
        }
        let remedy = format!("Save it as CSV, in the place of {}, and move it away", sheet.display());
        Err(Error::usage("file", format!("{} is not read, and may hold rulings. {remedy}", workbook.display())))
    }

    /// For a download. `overrides` have been read already, if there are any.
    pub(crate) fn take_in_sheets(
        &self,
        tables: &Tables<'_>,
        overrides: Option<&Sheet>,
        before: &Counted,
    ) -> Result<(), Error> {
        self.sheet_paths().iter().try_for_each(|(path, _)| self.refuse_workbook(path))?;
        self.sheet_paths().iter().try_for_each(|sheet| match overrides.filter(|_| sheet.1.is_none()) {
            Some(overrides) => self.record_sheet(tables, overrides, before),
            None => self.take_in(tables, sheet, before),
        })
    }

    /// For a server, which must go on whatever is in them: while a sheet cannot be read, the grades that it may rule on are empty.
    pub fn notice_sheets(&self) -> Result<(), Error> {
        let paths = self.sheet_paths();
        let files = paths.iter().flat_map(|(path, _)| [path.clone(), path.with_extension("xlsx")]);
        let stamps = Some(Vec::from_iter(files.map(|path| FileStamp::of(&path).ok())));
        let mut state = lock(&self.sheets);
        if state.stamps == stamps {
            return Ok(());
        }
        let mut troubles = Vec::new();
        for sheet in &paths {
            let take_in = |()| self.ledger.write(|tables| self.take_in(tables, sheet, &Counted::new()));
            match self.refuse_workbook(&sheet.0).and_then(take_in) {
                Err(Error::Usage(UsageError { message, .. })) => {
                    self.engine.context.warn(&message);
                    troubles.push(Trouble { problem: sheet.1.map(|at| self.columns[at].shown.name.clone()), message });
                }
                other => other?,
            }
        }
        *state = SheetState { stamps, troubles };
        Ok(())
    }

    /// Has the next look read them again, since whom they name has changed.
    pub fn forget_sheets(&self) {
        lock(&self.sheets).stamps = None;
    }

    pub(super) fn troubles(&self) -> Vec<Trouble> {
        lock(&self.sheets).troubles.clone()
    }

    /// A sheet in the current folder that the teacher may think is read.
    pub fn unread_overrides(&self) -> Option<String> {
        let here = PathBuf::from(OVERRIDES);
        let is_unread =
            self.class_settings.overrides.is_none() && relative(&self.out, &here).is_some_and(|path| path != here);
        is_unread.then(|| {
            format!("{OVERRIDES} is not read where it lies. Move it to {}, or give --overrides", self.out.display())
        })
    }
}
