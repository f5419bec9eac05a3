//! `judge course`: the teacher's changes to who and what is in a course.

use clap::{Args, Subcommand};
use judge_classroom::identity::{self, find};
use judge_classroom::{Enrolment, Ledger, Opener, People, Person, Role, Tables};
use judge_model::{Error, printable};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Status;
use crate::flags::CourseFlag;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge course list
  judge course merge annlee 'Ann Lee'
  judge course rename '#12' --id 0042
  judge course drop lab0

A student is given by name, by id, or by the number in the list, as '#12'.";

/// List, add, rename, merge and remove a course's students, or drop a problem
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Course {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    course: CourseFlag,
}

#[derive(Subcommand)]
enum Action {
    /// List everyone whom the course has ever had
    List,
    #[command(flatten)]
    Change(Change),
}

#[derive(Subcommand)]
enum Change {
    /// Add a student, or bring back one who was removed
    Add {
        /// Their name
        name: String,
        /// Their id, which tells namesakes apart
        #[arg(long)]
        id: Option<String>,
    },
    /// Change a student's name or id. Their work and their link stay theirs
    #[command(group = clap::ArgGroup::new("new").required(true).multiple(true))]
    Rename {
        /// Who
        student: String,
        /// Their new name
        #[arg(long, group = "new")]
        name: Option<String>,
        /// Their new id
        #[arg(long, group = "new")]
        id: Option<String>,
    },
    /// Say that two students are one. This cannot be undone
    Merge {
        /// Whose attempts, rulings and link move
        from: String,
        /// Who gets them, and stays
        into: String,
    },
    /// Take a student out of the gradebook, and end their link. Their work is kept
    Remove {
        /// Who
        student: String,
    },
    /// Take a problem out of the gradebook, until it is graded or served again. Its attempts are kept
    Drop {
        /// Its name
        problem: String,
    },
}

/// What `course list` prints.
#[derive(Serialize, JsonSchema)]
pub(super) struct CourseListResult<'a> {
    /// Everyone whom the course has ever had.
    students: Vec<ListedStudent<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct ListedStudent<'a> {
    /// The ledger's number for them, which never changes.
    number: i64,
    /// Their name as it is now.
    name: &'a str,
    /// Their student id, if it is known.
    id: Option<&'a str>,
    /// False for someone who was removed, or merged into another.
    present: bool,
}

/// What the actions of `course` that change it print.
#[derive(Serialize, JsonSchema)]
pub(super) struct CourseChangeResult<'a> {
    /// The change, in words.
    done: &'a str,
}

impl Change {
    /// Says what it did.
    fn make(&self, tables: &Tables<'_>) -> Result<String, Error> {
        let people = tables.people()?;
        Ok(match self {
            Self::Add { name, id } => {
                let person = identity::admit(tables, name, id.as_deref().unwrap_or_default())?;
                format!("{} is in the course, as #{}", person.describe(), person.id)
            }
            Self::Rename { student, name, id } => {
                let person = find(&people, student)?;
                let id = id.as_deref().or(person.roster_id.as_deref()).unwrap_or_default();
                let renamed = identity::rename(tables, person, name.as_ref().unwrap_or(&person.name), id)?;
                format!("{} is now {}", person.describe(), renamed.describe())
            }
            Self::Merge { from, into } => {
                let from = find(&people, from)?;
                let into = find(&people, into)?;
                identity::merge(tables, from, into)?;
                format!("The work of {} is now that of {}", from.describe(), into.describe())
            }
            Self::Remove { student } => {
                let person = find(&people, student)?;
                identity::remove(tables, person)?;
                format!("{} is out of the course", person.describe())
            }
            Self::Drop { problem } => {
                judge_classroom::drop_problem(tables, problem)?;
                format!("`{problem}` is out of the gradebook")
            }
        })
    }
}

fn status(person: &Person) -> String {
    match person.enrolment {
        Enrolment::Enrolled if person.role() == Role::Assistant => "assistant".into(),
        Enrolment::Enrolled if person.role() == Role::Teacher => "teacher".into(),
        Enrolment::Enrolled => "enrolled".into(),
        Enrolment::Unplaced => "known only from files".into(),
        Enrolment::Removed => "removed".into(),
        Enrolment::MergedInto(other) => format!("merged into #{other}"),
    }
}

fn list(session: &Session, people: &People) -> Result<(), Error> {
    let mut rows = vec![["number", "name", "id", "status"].map(String::from).to_vec()];
    let mut students = Vec::new();
    for person in people.iter() {
        let row = [
            format!("#{}", person.id),
            person.name.clone(),
            person.roster_id.clone().unwrap_or_default(),
            status(person),
        ];
        rows.push(row.iter().map(|cell| printable(cell).into_owned()).collect());
        students.push(ListedStudent {
            number: person.id,
            name: &person.name,
            id: person.roster_id.as_deref(),
            present: person.is_present(),
        });
    }
    session.console.result(CourseListResult { students }, || judge_report::table(&rows, 0, &[]))
}

impl Course {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let ledger = Ledger::open(&self.course.folder()?, Opener::Command, &session.context(&session.cancel))?;
        let Action::Change(change) = self.action else {
            list(session, &ledger.read(|tables| tables.people())?)?;
            return Ok(Status::Success);
        };
        let done = ledger.write(|tables| {
            tables.next_revision()?;
            change.make(tables)
        })?;
        let text = || {
            format!(
                "{}\nA server follows at once. The exported files do at the next `judge grade`.\n",
                printable(&done)
            )
        };
        session.console.result(CourseChangeResult { done: &done }, text)?;
        Ok(Status::Success)
    }
}
