//! Every file that grading writes. To add one, write a function that makes its content, call it in [`Export::write`], and
//! add its name to `WRITTEN` in `output.rs`.
//!
//! A format for a gradebook goes in a file here, since it may need the roster. A view that needs only the class goes in
//! the `report` crate. Whatever a student will read must be made from a [`StudentView`].

mod canvas;
mod cells;
mod grades;
mod moodle;
mod share;
mod workbook;

use judge_model::{Class, Effort, Error, StudentView};
use judge_report::ClassReport;

use self::canvas::Canvas;
use self::cells::amount;
pub use self::cells::csv;
use crate::book::Book;
use crate::ledger::{PersonId, Scope};
use crate::{Course, similarity};

/// All that a file may be made from.
pub(crate) struct Export<'a> {
    pub(crate) course: &'a Course,
    pub(crate) class: &'a Class,
    pub(crate) canvas: Option<Canvas>,
    pub(crate) effort: &'a Effort,
    /// What the class's folder or zip is called.
    pub(crate) title: &'a str,
    /// Whose work it is, if this is an autograder's run for one student.
    pub(crate) student: Option<PersonId>,
    pub(crate) warnings: &'a [String],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted<'a> {
    All,
    /// One of the files at the top.
    Only(&'a str),
}

impl Wanted<'_> {
    /// That takes far longer than the grades.
    pub fn compares_programs(self) -> bool {
        matches!(self, Self::All | Self::Only("grades.json" | "report.html"))
    }
}

/// Takes a file's name and its content.
pub type WriteFile<'a> = dyn FnMut(&str, &[u8]) -> Result<(), Error> + 'a;

/// Gives a file's content, unless the course has no such file.
type Make<'a> = &'a dyn Fn() -> Result<Option<Vec<u8>>, Error>;

impl Course {
    /// The class, with what the teacher should know before its grades go to a platform.
    pub(crate) fn class_for_export(&self, book: &Book) -> Result<(Class, Option<Canvas>), Error> {
        let mut class = self.class(book, Scope::Everyone);
        class.warnings.extend(self.columns.iter().filter_map(|column| column.absence()));
        class.warnings.extend(book.troubles.iter().map(|trouble| trouble.message.clone()));
        let canvas = Canvas::new(self, &mut class)?;
        Ok((class, canvas))
    }

    /// The same for the teacher's page, with the name of the platform's file if there is one.
    pub fn class_with_warnings(&self, book: &Book) -> Result<(Class, Option<&'static str>), Error> {
        let (class, canvas) = self.class_for_export(book)?;
        let has_worksheet = self.roster.as_ref().is_some_and(|roster| roster.worksheet.is_some());
        Ok((class, has_worksheet.then_some("moodle.csv").or(canvas.map(|_| "canvas.csv"))))
    }

    /// For a class that has its sources: adds what the report shows of each test, and the pairs that are too alike.
    pub(crate) fn compare_programs(&self, class: &mut Class) -> Result<(), Error> {
        crate::grading::show_tests(class, &self.assignments)?;
        let find = || similarity::find(self, class, similarity::THRESHOLD);
        class.similar = self.engine.context.extra("the search for similar programs", find)?.unwrap_or_default();
        Ok(())
    }

    /// Gives `write` the files that `judge grade` would write for the course as it is now.
    pub fn export(&self, wanted: Wanted<'_>, title: &str, write: &mut WriteFile<'_>) -> Result<(), Error> {
        self.notice_sheets()?;
        let mut book = self.book(Scope::Everyone)?;
        self.fill_in_outcomes(&mut book, Scope::Everyone)?;
        let (mut class, canvas) = self.class_for_export(&book)?;
        if wanted.compares_programs() {
            self.fill_in_sources(&mut class, &book)?;
            self.compare_programs(&mut class)?;
        }
        let effort = &Effort::default();
        Export { course: self, class: &class, canvas, effort, title, student: None, warnings: &class.warnings }
            .write(wanted, write)
    }
}

impl Export<'_> {
    pub(crate) fn write(&self, wanted: Wanted<'_>, write: &mut WriteFile<'_>) -> Result<(), Error> {
        let class = self.class;
        let report = || ClassReport::new(class, Some(self.effort), judge_engine::GENERATOR_VERSION);
        let files: [(&str, Make<'_>); 7] = [
            ("grades.json", &|| Ok(Some(judge_report::envelope(&report(), self.warnings)?.into()))),
            ("grades.csv", &|| grades::grades_csv(class).map(Some)),
            ("grades.xlsx", &|| workbook::workbook(class).map(Some)),
            ("junit.xml", &|| Ok(Some(judge_report::junit(class)?.into()))),
            ("report.html", &|| Ok(Some(judge_report::html(class, self.title).into()))),
            ("canvas.csv", &|| self.canvas.as_ref().map(|canvas| canvas.csv(self.course, class)).transpose()),
            ("moodle.csv", &|| moodle::moodle_csv(self.course, class)),
        ];
        for (name, make) in files.into_iter().filter(|(name, _)| [Wanted::All, Wanted::Only(name)].contains(&wanted)) {
            if let Some(content) = make()? {
                write(name, &content)?;
            }
        }
        if wanted == Wanted::All { self.write_folders(write) } else { Ok(()) }
    }

    fn write_folders(&self, write: &mut WriteFile<'_>) -> Result<(), Error> {
        let class = self.class;
        for (student, stem) in class.students.iter().zip(judge_report::file_stems(class)) {
            let view = StudentView::of(class, student);
            write(&format!("feedback/{stem}.txt"), judge_report::feedback(&view).as_bytes())?;
            // An autograder's results are for one assignment.
            let results = judge_report::gradescope(&StudentView::for_platform(class, student, &self.course.current));
            if self.student == Some(student.person) {
                write("results.json", results.as_bytes())?;
            }
            if self.student.is_none() || class.students.len() > 1 {
                write(&format!("gradescope/{stem}/results.json"), results.as_bytes())?;
            }
        }
        for breakage in judge_report::breakages(class) {
            let Some(name) = breakage.saved_as(class) else { continue };
            for (extension, text) in [("ans", &breakage.found.expected), ("in", &breakage.found.input)] {
                if let Some(text) = text {
                    write(&format!("{name}.{extension}"), text.as_bytes())?;
                }
            }
        }
        Ok(())
    }
}
