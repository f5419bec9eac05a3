//! `judge library`.

use clap::{Args, Subcommand};
use judge_files::path_text;
use judge_model::{Error, count, grouped, printable};
use judge_problem::Libraries;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Status;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge library add https://github.com/testcase-ac/testcase-ac
  judge library add ~/contests --name ours
  judge library list
  judge library update
  judge library remove ours";

/// Add repositories of problems, which -p can then name from anywhere
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Library {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Clone a repository, or take a folder where it lies. None of its code is run
    Add {
        /// An address for git, or a folder
        source: String,
        /// What to call it [default: the last part of its address]
        #[arg(long)]
        name: Option<String>,
    },
    /// List those that have been added
    List,
    /// Fetch the newest problems, and list them anew
    Update {
        /// Only this library [default: all]
        name: Option<String>,
    },
    /// Forget a library, and delete its clone. A folder of your own stays
    Remove {
        /// As `judge library list` has it
        name: String,
    },
}

/// What `library` did.
#[derive(Serialize, JsonSchema)]
pub(super) struct LibraryResult {
    /// Those that were added or updated. For `list` and `remove`, all that there now are.
    libraries: Vec<ListedLibrary>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ListedLibrary {
    /// What `update` and `remove` take.
    name: String,
    /// Its address, or its folder.
    source: String,
    /// Where its files are.
    dir: String,
    /// How many it had when it was last added or updated.
    problems: usize,
}

impl ListedLibrary {
    pub(super) fn of(library: &judge_problem::Library) -> Self {
        Self {
            name: library.name.clone(),
            source: library.source().into(),
            dir: path_text(&library.folder()),
            problems: library.problem_count(),
        }
    }

    pub(super) fn summary(&self) -> String {
        format!("`{}`, with {}", printable(&self.name), count(self.problems, "problem"))
    }
}

fn table(libraries: &[ListedLibrary]) -> String {
    if libraries.is_empty() {
        return "There is no library. Add one with `judge library add GIT_URL`.\n".into();
    }
    let row = |library: &ListedLibrary| {
        vec![printable(&library.name).into(), grouped(library.problems as u64), printable(&library.source).into()]
    };
    let heading = ["name", "problems", "from"].map(String::from).to_vec();
    judge_report::table(&Vec::from_iter([heading].into_iter().chain(libraries.iter().map(row))), 0, &[1])
}

fn update(libraries: &Libraries, name: Option<String>) -> Result<Vec<ListedLibrary>, Error> {
    let names =
        name.map_or_else(|| libraries.all().iter().map(|library| library.name.clone()).collect(), |name| vec![name]);
    names.iter().map(|name| Ok(ListedLibrary::of(&libraries.update(name)?))).collect()
}

impl Library {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let known = session.catalog.libraries();
        let all = || known.all().iter().map(ListedLibrary::of);
        let (libraries, text) = match self.action {
            Action::Add { source, name } => {
                session.context(&session.cancel).stage(format!("reading {source}"), None);
                let added = known.add(&source, name.as_deref())?;
                let first = printable(&added.problems()?[0].name).into_owned();
                let added = ListedLibrary::of(&added);
                let text = format!(
                    "added {}. Next:\n  judge list WORDS   to find a problem by its title\n  judge stress FILE -p {first}   to break a program\n",
                    added.summary()
                );
                (vec![added], text)
            }
            Action::List => {
                known.unread.iter().for_each(|why| session.console.warn(why));
                let libraries = Vec::from_iter(all());
                let text = table(&libraries);
                (libraries, text)
            }
            Action::Update { name } => {
                let libraries = update(known, name)?;
                let lines =
                    String::from_iter(libraries.iter().map(|library| format!("updated {}\n", library.summary())));
                let text = if libraries.is_empty() { table(&libraries) } else { lines };
                (libraries, text)
            }
            Action::Remove { name } => {
                known.remove(&name)?;
                (all().filter(|library| library.name != name).collect(), format!("removed `{}`\n", printable(&name)))
            }
        };
        session.console.result(LibraryResult { libraries }, || text)?;
        Ok(Status::Success)
    }
}
