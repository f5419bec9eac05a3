//! Takes the teacher's sheets into the ledger: once for a download, and under a server whenever one has changed.

use std::path::{Path, PathBuf};

use judge_model::{Error, UsageError, count, lock};
use judge_sandbox::host::FileStamp;

use super::Course;
use crate::book::{Book, Trouble};
use crate::folder::{OVERRIDES, rubric_sheet};
use crate::ledger::{Origin, Scope, Tables};
use crate::remembered::relative;
use crate::rulings::recording::{Counted, Recorder};
use crate::rulings::sheets::Sheet;

#[derive(Default)]
pub(super) struct SheetState {
    /// Those of the files when they were last read. `None` before that.
    stamps: Option<Vec<Option<FileStamp>>>,
    troubles: Vec<Trouble>,
}

/// Where a sheet lies, if it is there.
struct SheetFile {
    path: PathBuf,
    /// The place of its problem, if it is a rubric's.
    rubric: Option<usize>,
}

/// What the rubrics' sheets are recorded against. Each is for a problem of its own, so none changes this for another.
struct Marking {
    book: Book,
    counted: Counted,
}

/// Takes in a course's sheets within one transaction. The overrides must come first, as they can change which attempt counts.
struct SheetReader<'a> {
    course: &'a Course,
    tables: &'a Tables<'a>,
    /// If they have been read already.
    overrides: Option<&'a Sheet>,
    /// What counted when the teacher last looked, where that is not what counts now.
    before: &'a Counted,
    /// `None` until a rubric's sheet needs it.
    marking: Option<Marking>,
}

impl SheetReader<'_> {
    fn take_in(&mut self, file: &SheetFile) -> Result<(), Error> {
        self.refuse_workbook(&file.path)?;
        let is_there = file.path.exists();
        match (file.rubric, self.overrides) {
            (Some(at), _) if is_there => self.record_marks(&Sheet::read_rubric(&file.path, &self.course.columns[at])?),
            (Some(_), _) => Ok(()),
            (None, Some(overrides)) => self.record_overrides(overrides),
            (None, None) if is_there || self.course.class_settings.overrides.is_some() => {
                self.record_overrides(&Sheet::read_overrides(&file.path)?)
            }
            (None, None) => self.record_no_overrides(&file.path),
        }
    }

    /// A spreadsheet program offers to save a sheet as a workbook, beside the file that is read.
    fn refuse_workbook(&self, sheet: &Path) -> Result<(), Error> {
        let workbook = sheet.with_extension("xlsx");
        if workbook == sheet || !workbook.exists() || self.course.class_settings.overrides.as_deref() == Some(sheet) {
            return Ok(());
        }
        let remedy = format!("Save it as CSV, in the place of {}, and move it away", sheet.display());
        Err(Error::usage("file", format!("{} is not read, and may hold rulings. {remedy}", workbook.display())))
    }

    fn record_overrides(&self, sheet: &Sheet) -> Result<(), Error> {
        let book = self.course.book_in(self.tables, Scope::Everyone)?;
        Recorder::new(self.tables, self.course, &book, &Counted::new(), sheet).record()
    }

    /// For a course that has no file of overrides. That is not the same as an empty one, which takes its rulings back.
    fn record_no_overrides(&self, path: &Path) -> Result<(), Error> {
        let mut held = self.tables.rulings(Scope::Everyone)?;
        held.retain(|entry| entry.origin == Origin::Overrides && entry.details.sheet == OVERRIDES);
        if !held.is_empty() {
            let rulings = count(held.len(), "ruling");
            let remedy = "Put it back or, to take them back, put an empty file in its place";
            let message = format!("{} is gone, and the course has {rulings} from it. {remedy}", path.display());
            return Err(Error::usage("file", message));
        }
        self.record_overrides(&Sheet { path: path.into(), origin: Origin::Overrides, problem: None, lines: Vec::new() })
    }

    fn record_marks(&mut self, sheet: &Sheet) -> Result<(), Error> {
        let marking = match &mut self.marking {
            Some(marking) => marking,
            unread @ None => {
                let book = self.course.book_in(self.tables, Scope::Everyone)?;
                let mut counted = self.course.counted(&book, Scope::Everyone);
                counted.extend(self.before.clone());
                unread.insert(Marking { book, counted })
            }
        };
        Recorder::new(self.tables, self.course, &marking.book, &marking.counted, sheet).record()
    }
}

impl Course {
    /// In the order in which they are taken in.
    fn sheet_files(&self) -> Vec<SheetFile> {
        let overrides = self.class_settings.overrides.clone().unwrap_or_else(|| self.out.join(OVERRIDES));
        let mut files = vec![SheetFile { path: overrides, rubric: None }];
        for (at, column) in self.columns.iter().enumerate() {
            if !column.policy.rubric.is_empty() {
                files.push(SheetFile { path: self.out.join(rubric_sheet(&column.shown.name)), rubric: Some(at) });
            }
        }
        files
    }

    /// For a download. `overrides` have been read already, if there are any.
    pub(crate) fn take_in_sheets(
        &self,
        tables: &Tables<'_>,
        overrides: Option<&Sheet>,
        before: &Counted,
    ) -> Result<(), Error> {
        let mut reader = SheetReader { course: self, tables, overrides, before, marking: None };
        self.sheet_files().iter().try_for_each(|file| reader.take_in(file))
    }

    /// Takes in each sheet whole or not at all, and returns what is wrong with the others.
    fn take_in_the_readable(&self, tables: &Tables<'_>, files: &[SheetFile]) -> Result<Vec<Trouble>, Error> {
        let mut reader = SheetReader { course: self, tables, overrides: None, before: &Counted::new(), marking: None };
        let mut troubles = Vec::new();
        for file in files {
            match tables.all_or_nothing(|| reader.take_in(file)) {
                Err(Error::Usage(UsageError { message, .. })) => {
                    self.engine.context.warn(&message);
                    let problem = file.rubric.map(|at| self.columns[at].shown.name.clone());
                    troubles.push(Trouble { problem, message });
                }
                other => other?,
            }
        }
        Ok(troubles)
    }

    /// For a server, which must go on whatever is in them: while a sheet cannot be read, the grades that it may rule on are empty.
    pub fn notice_sheets(&self) -> Result<(), Error> {
        let files = self.sheet_files();
        let paths = files.iter().flat_map(|file| [file.path.clone(), file.path.with_extension("xlsx")]);
        let stamps = Some(Vec::from_iter(paths.map(|path| FileStamp::of(&path).ok())));
        let mut state = lock(&self.sheets);
        if state.stamps != stamps {
            let troubles = self.ledger.write(|tables| self.take_in_the_readable(tables, &files))?;
            *state = SheetState { stamps, troubles };
        }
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
